"""From any table of transitions to a validated MDP. States may be anything hashable."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, product
from typing import Any

import numpy as np

from ..support import InputError, place, unknown
from .arrays import MDP, blank, finish

MAX_REWARD = 1e100  # so that sums and their squares stay finite
SLACK = 1.001e-3  # how far from 1 probabilities may sum: three times 0.333 will do
Transitions = Iterable[tuple[Any, Any, Any, float, float]]  # s, a, s′, probability, reward
NextStates = Iterable[tuple[Any, float, float]]  # s′, probability, reward


def build_mdp(
    transitions: Transitions, starts: NextStates, ends: Iterable[Any], actions: Any, gamma: float
) -> tuple[MDP, list[Any]]:
    """The MDP, and its states in the order of their first transitions, then the terminal `ends`."""
    table = defaultdict[Any, Any](lambda: defaultdict(list))
    for transition in transitions:
        table[transition[0]][str(transition[1])].append(transition[2:])
    for action in set(chain(*table.values())) - set(actions):
        raise unknown("action", action, actions)
    if not table:
        raise InputError("there are no transitions.")
    index = {state: i for i, state in enumerate(table)}
    for state in ends:
        if index.setdefault(state, len(index)) < len(table):
            raise InputError(f"the terminal state '{state}' has transitions of its own.")
    rows = []
    for (state, row), action in product(table.items(), actions):
        with place(f"state '{state}', action '{action}'"):
            rows.append(_checked(row[action], index) if action in row else [])
    with place("start"):
        first = _checked(list(starts) or [(state, 1 / len(table), 0) for state in table], index)
    flat = np.array([*chain(*rows), *first]).T
    mdp = blank(gamma, len(table), len(actions), len(index) - len(table), flat.shape[1])
    mdp.first[1:-1] = np.cumsum([len(row) for row in rows])
    mdp.next_state[:], mdp.probability[:], mdp.reward[:] = flat
    return finish(mdp, *np.transpose(first)), list(index)


def _checked(row: NextStates, index: dict[Any, int]) -> list[tuple[int, float, float]]:
    """One row by numbers, with equal transitions merged and its probabilities summing to 1."""
    merged = defaultdict[tuple[int, float], float](float)
    for next_state, probability, reward in row:
        if next_state not in index:
            raise unknown("next state", next_state, map(str, index))
        if not probability >= 0:
            raise InputError(f"a probability should be from 0 to 1, not {probability}.")
        if not abs(reward) <= MAX_REWARD:
            raise InputError(f"a reward should be within ±{MAX_REWARD:g}, not {reward}.")
        if probability:
            merged[index[next_state], reward] += probability
    if not abs((total := sum(merged.values())) - 1) <= SLACK:
        raise InputError(f"the probabilities sum to {total:.6g}, not to 1.")
    scale = total if abs(total - 1) > 1e-9 else 1
    return [(next_state, p / scale, reward) for (next_state, reward), p in merged.items()]
