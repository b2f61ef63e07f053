"""From the name of a policy to its table of probabilities π(a | s)."""

from pathlib import Path

import numpy as np

from ..mdp import Array
from ..support import InputError, is_file, place, read_text, unknown
from .model import Model
from .world import World


def policy_names(world: World) -> list[str]:
    return ["random", "optimal", "painted", *world.named_policies, *world.actions]


def resolve_policy(model: Model, name: str, painted: str = "") -> tuple[Array, list[str]]:
    """The policy, and notes on what had to be filled in."""
    n, word = model.n_states, name.strip().lower()
    if word == "random":
        return model.always(np.full(n, -1)), []
    if word == "optimal":
        return model.always(model.optimal().policy), []
    if word in (actions := [action.lower() for action in model.actions]):
        a = model.actions.index(name) if name in model.actions else actions.index(word)
        barred = n - np.count_nonzero(model.mdp.allowed[:, a])
        note = f"'{word}' is not allowed in {barred:,} states; there the policy is random."
        return model.always(np.full(n, a)), [note] if barred else []
    if (choice := model.world.policy_named(model, word)) is not None:
        return model.always(choice), []
    if word == "painted" and not painted.strip():
        return model.always(np.full(n, -1)), ["Nothing is painted yet, so the policy is random."]
    if word != "painted" and not is_file(name):
        raise unknown("policy or file", name, policy_names(model.world))
    with place(name):
        text = painted if word == "painted" else read_text(Path(name))
        if not text.strip():
            raise InputError("is empty.")
        mask, notes = model.world.read_policy(model, text)
    return model.evenly(mask), notes
