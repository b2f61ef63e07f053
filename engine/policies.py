"""From the name of a policy to its table of chances π(a | s)."""

from pathlib import Path

import numpy as np

from engine.errors import InputError, place, unknown
from engine.files.paths import is_file
from engine.files.policy import read_policy
from engine.files.text import read_text
from engine.mdp import Array
from engine.model import Model
from engine.worlds.blackjack import Blackjack, Spot


def policy_names(actions: tuple[str, ...]) -> list[str]:
    """The policies to offer in a world with these actions."""
    thresholds = [f"stick:{n}" for n in (20, 18, 17)] if "stick" in actions else []
    return ["random", "optimal", "painted", *thresholds, *actions]


def resolve_policy(model: Model, name: str, painted: str = "") -> tuple[Array, list[str]]:
    """The policy, and notes on what had to be filled in."""
    n, word = model.n_states, name.strip().lower()
    if word == "random":
        return model.always(np.full(n, -1)), []
    if word == "optimal":
        return model.always(model.best().policy), []
    if word in model.actions:
        a = model.actions.index(word)
        barred = n - np.count_nonzero(model.mdp.allowed[:, a])
        note = f"'{word}' is not allowed in {barred:,} states; there the policy is random."
        return model.always(np.full(n, a)), [note] if barred else []
    if word.startswith("stick:"):
        return model.always(_stick_on(model, word.removeprefix("stick:").strip())), []
    if word == "painted" and not painted.strip():
        return model.always(np.full(n, -1)), ["Nothing is painted yet, so the policy is random."]
    if word != "painted" and not is_file(name):
        raise unknown("policy or file", name, policy_names(model.actions))
    with place(name):
        text = painted if word == "painted" else read_text(Path(name))
        if not text.strip():
            raise InputError("is empty.")
        actions, notes = read_policy(model, text)
    return model.evenly(actions), notes


def _stick_on(model: Model, threshold: str) -> Array:
    if not isinstance(model.world, Blackjack):
        raise InputError("stick:N is a Blackjack policy, and this world is a grid.")
    if not (threshold.isdecimal() and len(threshold) < 3 and int(threshold) <= 22):
        raise InputError(f"stick:N needs a total from 0 to 22, not '{threshold}'.")
    totals = np.array([Spot.from_key(key).hand.total for key in model.keys])
    return np.where(
        totals >= int(threshold), model.actions.index("stick"), model.actions.index("hit")
    )
