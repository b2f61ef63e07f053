"""What a learner's options on auto come to. They may look at the world; the learner never does."""

from typing import Any

import numpy as np

from engine import exact, graph
from engine.algorithms.base import FOREVER
from engine.algorithms.planner_defaults import balanced_loops, safe_start
from engine.exact.endless import survey
from engine.mdp import Array
from engine.model import Model

EPISODES, STEPS = 10_000_000, 20_000_000
SCOUT_AFTER = 1_000  # episodes


def horizon(model: Model, policy: Array, gamma: float) -> float:
    """The longest expected length of an episode from any state, discounted by γ."""
    clock = model.mdp._replace(gamma=gamma).with_rewards(np.ones(len(model.mdp.reward)))
    moves = exact.evaluate(clock, model.links, policy, model.check).values
    return float(moves.max(where=np.isfinite(moves), initial=0))


def reach(model: Model, policy: Array | None) -> float:
    """How far ahead a given policy's rewards count, if the discount hardly limits that."""
    if policy is None or model.mdp.gamma <= 0.999:
        return 0.0
    n = model.n_states
    return horizon(model, policy, model.mdp.gamma) if n <= 50_000 else n  # too slow to solve


def steps(reach: float) -> int:
    """Where a given policy's episodes are very long, enough for ten thousand of them."""
    return int(np.clip(10_000 * reach, STEPS, 5 * STEPS))


def scout_after(options: Any) -> int:
    """ε alone seldom strays far from the first good way that it finds, however long it runs."""
    if options.exploring_starts:
        return FOREVER
    if options.scout_after is not None:
        return options.scout_after
    return SCOUT_AFTER if options.episodes is None and options.start is None else FOREVER


def start_for_largest_q(model: Model) -> float:
    """The largest Q is held up by a balanced loop just as in value iteration."""
    if not balanced_loops(model).any():
        return 0.0
    land = survey(model.mdp, model.links, model.check)
    return 0.0 if np.any(land.rest >= 0) else safe_start(model, land)  # resting is worth 0


def patience(
    model: Model, acting: Array | None, greedy: bool, short: int, given: int | None
) -> Array:
    """Per state, the length at which an episode is cut there: `short` where it cannot end."""
    mdp, n = model.mdp, model.n_states
    # A greedy agent may walk in circles for ever.
    long = max(100, 4 * n) if greedy else int(np.clip(100 * n, 100_000, 1_000_000))
    usable = mdp.allowed if acting is None else acting > 0
    can_end = graph.search(mdp, model.links, usable, graph.endings(mdp)).depth[:n] >= 0
    return np.append(np.where(can_end, given or long, given or short), 0).astype(np.int32)
