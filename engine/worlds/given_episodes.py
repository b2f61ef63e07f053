"""Given episodes, as steps of a world. A learner plays these instead of its own."""

from typing import TYPE_CHECKING

import numpy as np

from ..mdp import Array
from ..support import InputError, place, record, unknown
from .episode_text import Step

if TYPE_CHECKING:
    from .model import Model

GIVEN = record("reward", "state action transition last")
ENDS = "end", "terminal", "terminate", "t", "x", "done"  # names for any terminal state


def given_steps(model: "Model") -> Array:
    if not model.world.given.strip():
        return np.zeros(0, GIVEN)
    actions = {name.lower(): a for a, name in enumerate(model.actions)}
    actions |= {name: a for a, name in enumerate(model.actions)}
    found: dict[tuple[object, ...], tuple[float, ...]] = {}
    rows = []
    with place("given"):
        for episode in model.world.read_given(model):
            for step in episode:
                if step[1:] not in found:
                    with place(f"line {step.line}"):
                        found[step[1:]] = _find(model, step, actions)
                rows.append((*found[step[1:]], step is episode[-1]))
    return np.array(rows, GIVEN)


def _find(model: "Model", step: Step, actions: dict[str, int]) -> tuple[float, int, int, int]:
    """Of the transitions that fit, one that pays what is written. The written reward counts."""
    mdp, s = model.mdp, model.state(step.state)
    if step.action is None:
        taken = list(range(mdp.n_actions))
    elif (named := actions.get(step.action, actions.get(step.action.lower()))) is None:
        raise unknown("action", step.action, model.actions)
    else:
        taken = [named]
    to = _next_states(model, step.next_state)
    fits = [
        (mdp.reward[k] != step.reward, -mdp.probability[k], a, k)
        for a in taken
        for k in range(mdp.transitions(s, a).start, mdp.transitions(s, a).stop)
        if mdp.next_state[k] in to
    ]
    if not fits:
        how = f"'{step.action}'" if step.action else "a step"
        where = f"lead to {step.next_state}" if step.next_state else "end the episode"
        hint = "" if step.next_state else " If it stops short, end the line with the state reached."
        raise InputError(f"in this world {how} from {step.state} cannot {where}.{hint}")
    return step.reward, s, *min(fits)[2:]


def _next_states(model: "Model", name: str | None) -> range | list[int]:
    terminal = range(model.n_states, len(model.all_keys))
    if name is None:
        return terminal
    named = [s for s in terminal if model.label(s).replace(" ", "") == name.replace(" ", "")]
    try:
        return [model.state(name), *named]
    except InputError:
        if named or name.lower() in ENDS:
            return named or terminal
        raise
