"""A world that changes on a schedule. Between two changes it is in one *phase*.

All phases have the same states, so a learner carries on with its table, unaware. A state that a
phase lacks, such as a cell that has become a wall, cannot be entered then; an agent that is still
there leaves it by the rules of the latest phase that had it, or else of the next that has it.
"""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator

from ..mdp import MDP, Array
from ..support import InputError

MOST_CHANGES = 100


class Change(dict[str, Any]):
    """`after`, a number of steps, and the keys of the world that are different from then on."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(repr(self))


def _in_order(changes: tuple[dict[str, Any], ...]) -> tuple[Change, ...]:
    if len(changes) > MOST_CHANGES:
        raise InputError(f"there may be at most {MOST_CHANGES}, not {len(changes):,}.")
    last = 0
    for number, change in enumerate(changes, 1):
        after = change.get("after")
        after = int(after) if isinstance(after, float) and after.is_integer() else after
        if type(after) is not int or not last < after <= 10**15:
            raise InputError(f"number {number} needs 'after', a number of steps above {last:,}.")
        if len(change) == 1:
            raise InputError(f"number {number} does not say what changes.")
        for key in {"kind", "gamma", "changes", "given"} & change.keys():
            raise InputError(f"number {number}: '{key}' cannot change during a run.")
        last = after
    return tuple(Change(change, after=int(change["after"])) for change in changes)


Changes = Annotated[tuple[dict[str, Any], ...], AfterValidator(_in_order)]


def on_the_same_states(compiled: Sequence[tuple[MDP, Array]]) -> tuple[list[MDP], Array]:
    """Each phase's MDP over the states of all, and the keys of those."""
    own = [np.split(keys, [mdp.n_states]) for mdp, keys in compiled]
    states, terminal = (np.unique(np.concatenate(keys)) for keys in zip(*own, strict=True))
    if all(np.array_equal(keys, compiled[0][1]) for _, keys in compiled):
        return [mdp for mdp, _ in compiled], compiled[0][1]
    n, k = len(states), compiled[0][0].n_actions
    renumbered = []
    for (mdp, _), (mine, ends) in zip(compiled, own, strict=True):
        numbers = np.r_[np.searchsorted(states, mine), n + np.searchsorted(terminal, ends)]
        renumbered.append(mdp._replace(next_state=numbers[mdp.next_state].astype(np.uint32)))
    whole, mdps = one_after_another(renumbered), []
    offsets = np.cumsum([0, *(mdp.n_states + 1 for mdp in renumbered)])
    for phase in range(len(compiled)):
        source = np.full(n + 1, offsets[phase + 1] - 1)  # the last is the row of starts
        for other in sorted(range(len(own)), key=lambda i: (i <= phase, -abs(i - phase))):
            mine = own[other][0]
            source[np.searchsorted(states, mine)] = offsets[other] + np.arange(len(mine))
        rows = (source[:, None] * k + np.arange(k)).ravel()[: n * k + 1]
        mdps.append(_with_rows(whole, rows)._replace(n_states=n, n_terminal=len(terminal)))
    return [mdp.with_rewards(mdp.reward) for mdp in mdps], np.r_[states, terminal]


def _with_rows(mdp: MDP, rows: Array) -> MDP:
    lengths = (mdp.first[rows + 1] - mdp.first[rows]).astype(np.int64)
    first = np.r_[0, np.cumsum(lengths)]
    kept = np.arange(first[-1]) + np.repeat(mdp.first[rows] - first[:-1], lengths)
    return mdp._replace(
        first=first.astype(np.uint32),
        next_state=mdp.next_state[kept],
        probability=mdp.probability[kept],
        reward=mdp.reward[kept],
        noise=mdp.noise[kept] if len(mdp.noise) else mdp.noise,
    )


def one_after_another(mdps: Sequence[MDP]) -> MDP:
    """Only to draw from. Each has rows for its states, and for one more: that of the starts."""
    lengths = [np.r_[np.diff(mdp.first), np.zeros(mdp.n_actions - 1, np.uint32)] for mdp in mdps]
    noisy = any(len(mdp.noise) for mdp in mdps)
    noise = [mdp.noise if len(mdp.noise) else np.zeros(len(mdp.reward) * noisy) for mdp in mdps]
    return mdps[0]._replace(
        first=np.r_[0, np.cumsum(np.concatenate(lengths))].astype(np.uint32),
        next_state=np.concatenate([mdp.next_state for mdp in mdps]),
        probability=np.concatenate([mdp.probability for mdp in mdps]),
        reward=np.concatenate([mdp.reward for mdp in mdps]),
        noise=np.concatenate(noise),
    )
