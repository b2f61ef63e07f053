"""From a table of transitions to a validated MDP. States may be anything hashable."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..support import InputError, place, unknown
from ..support.errors import nearest
from .arrays import MDP, Array, blank, finish
from .transition_table import TransitionTable

MAX_REWARD = 1e100  # so that sums and their squares stay finite
SLACK = 1.001e-3  # how far from 1 probabilities may sum: three times 0.333 will do
Transitions = Iterable[tuple[Any, ...]]  # s, a, s′, probability, reward, and perhaps its noise
NextStates = Iterable[tuple[Any, float, float]]  # s′, probability, reward


class Fault(NamedTuple):
    column: str
    rows: Array  # a mask over the table's
    why: Callable[[int], str]  # for one of them


def faults_in(table: TransitionTable, terminal: Iterable[Any]) -> list[Fault]:
    """All that keeps the table from being an MDP."""
    p, r, noise, names = table.probability, table.reward, table.noise, table.names
    ends = np.zeros(len(names), bool)
    ends[[table.index[name] for name in terminal if name in table.index]] = True
    known = ends | (np.arange(len(names)) < table.n_states)
    lengths, sums = table.totals

    def dead_end(i: int) -> str:
        name, others = names[table.next_state[i]], [*names[: min(table.n_states, 5000)], *terminal]
        hint = f"; did you mean '{near}'?" if (near := nearest(name, [*map(str, others)])) else "."
        return f"the next state '{name}' has no actions and is not terminal{hint}"

    faults = [
        Fault(
            "probability",
            ~(p >= 0),
            lambda i: f"a probability should be from 0 to 1, not {p[i]:g}.",
        ),
        Fault(
            "reward",
            ~((r >= -MAX_REWARD) & (r <= MAX_REWARD)),
            lambda i: f"a reward should be within ±{MAX_REWARD:g}, not {r[i]:g}.",
        ),
        Fault(
            "noise",
            ~((noise >= 0) & (noise <= MAX_REWARD)),
            lambda i: f"the noise should be from 0 to {MAX_REWARD:g}, not {noise[i]:g}.",
        ),
        Fault(
            "state",
            _rows_with(ends[: table.n_states], table.state),
            lambda i: f"the terminal state '{names[table.state[i]]}' has transitions of its own.",
        ),
        Fault("next_state", _rows_with(~known, table.next_state), dead_end),
        Fault(
            "probability",
            _rows_with(~(np.abs(sums - 1) <= SLACK) & (lengths > 0), table.pair),
            lambda i: f"the probabilities sum to {sums[table.pair[i]]:.6g}, not to 1.",
        ),
    ]
    return [fault for fault in faults if fault.rows.any()]


def _rows_with(marked: Array, column: Array) -> Array:
    return marked[column] if marked.any() else marked[:0]


def complaint(table: TransitionTable, fault: Fault, row: int) -> str:
    state, action = table.names[table.state[row]], table.actions[table.action[row]]
    return f"state '{state}', action '{action}': {fault.why(row)}"


def build_mdp(
    table: TransitionTable, starts: NextStates, terminal: Sequence[Any], gamma: float
) -> tuple[MDP, list[Any]]:
    """The MDP, and its states in the order of their first transitions, then the terminal ones."""
    if not len(table):
        raise InputError("there are no transitions.")
    for fault in faults_in(table, terminal):
        raise InputError(complaint(table, fault, int(fault.rows.argmax())))
    n, k = table.n_states, len(table.actions)
    names = [*table.names[:n], *terminal]
    with place("start"):
        first = _starts(list(starts), names, n)

    rows: Any = slice(None)
    lengths, sums = table.totals
    if not table.probability.all() or np.any(table.pair[1:] < table.pair[:-1]):
        rows = np.flatnonzero(table.probability)
        rows = rows[np.argsort(table.pair[rows], kind="stable")]
        lengths = np.bincount(table.pair[rows], minlength=n * k)
    pair = table.pair[rows]
    mdp, end = blank(gamma, n, k, len(terminal), len(pair) + len(first[0])), len(pair)
    mdp.first[1:-1] = np.cumsum(lengths)
    ends = {name: i for i, name in enumerate(terminal, n)}
    renumbered = np.r_[:n, [ends[name] for name in table.names[n:]]].astype(np.uint32)
    to = table.next_state[rows]
    mdp.next_state[:end] = renumbered[to] if len(terminal) else to
    mdp.probability[:end], mdp.reward[:end] = table.probability[rows], table.reward[rows]
    if np.any(rounded := (np.abs(sums - 1) > 1e-13) & (sums > 0)):
        mdp.probability[:end] /= np.where(rounded, sums, 1)[pair]
    if len(table.noise):
        mdp = mdp._replace(noise=np.append(table.noise[rows], np.zeros(len(first[0]))))
    return finish(mdp, *first), names


def _starts(starts: list[Any], names: list[Any], n: int) -> tuple[Array, Any, Any]:
    """States, probabilities and rewards. With none given, all states are equally likely."""
    if not starts:
        return np.arange(n), 1 / n, 0.0
    index, merged = {name: i for i, name in enumerate(names)}, dict[tuple[int, float], float]()
    for state, probability, reward in starts:
        if state not in index:
            raise unknown("state", state, map(str, names[:5000]))
        if not probability >= 0:
            raise InputError(f"a probability should be from 0 to 1, not {probability:g}.")
        if probability:
            merged[index[state], reward] = merged.get((index[state], reward), 0) + probability
    if not abs((total := sum(merged.values())) - 1) <= SLACK:
        raise InputError(f"the probabilities sum to {total:.6g}, not to 1.")
    states, rewards = zip(*merged, strict=True)
    return np.array(states), np.array(list(merged.values())) / total, rewards
