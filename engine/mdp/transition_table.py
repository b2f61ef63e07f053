"""The dynamics p(s′, r | s, a) as people list them: a row for each transition, with names."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from ..support import InputError, as_typed
from .arrays import Array

MAX_STATES, MAX_PAIRS, MAX_TRANSITIONS = 5_000_000, 20_000_000, 50_000_000


class Listed(NamedTuple):
    state: Any
    action: str
    next_state: Any
    probability: float
    reward: float
    noise: float = 0.0  # the standard deviation of the reward


class TransitionTable:
    """It never changes, and need not be a valid MDP yet. Its columns hold numbers, and the states
    that have rows come first among the names."""

    def __init__(self, names: Sequence[Any], actions: Sequence[str], *columns: Any) -> None:
        self.names, self.actions = tuple(names), tuple(actions)
        self.state, self.action, self.next_state = (np.asarray(c, np.int32) for c in columns[:3])
        self.probability, self.reward = (np.asarray(c, float) for c in columns[3:5])
        noise = np.asarray(columns[5] if len(columns) > 5 else (), float)
        self.noise = noise if noise.any() else np.zeros(0)
        self.n_states = int(self.state.max(initial=-1)) + 1
        check_size(len(self.names), len(self.actions), len(self))

    @classmethod
    def of(cls, rows: Iterable[Sequence[Any]], actions: Iterable[str] = ()) -> Self:
        """States and actions are ordered by their first row, after any `actions` that are given."""
        columns: list[Any] = list(zip(*((*row, 0.0)[:6] for row in rows), strict=True)) or [()] * 6
        states, chosen, next_states, *numbers = columns
        chosen = list(map(str, chosen))
        names = {name: i for i, name in enumerate(dict.fromkeys((*states, *next_states)))}
        known = {name: i for i, name in enumerate(dict.fromkeys((*actions, *chosen)))}
        named = (names, states), (known, chosen), (names, next_states)
        indices = (list(map(index.__getitem__, column)) for index, column in named)
        return cls(list(names), list(known), *indices, *numbers)

    @property
    def columns(self) -> tuple[Array, ...]:
        return self.state, self.action, self.next_state, self.probability, self.reward, self.noise

    @cached_property
    def index(self) -> dict[Any, int]:
        return {name: i for i, name in enumerate(self.names)}

    @cached_property
    def pair(self) -> Array:
        """Each row's state and action, as the number of their row in the MDP."""
        return self.state * np.int32(len(self.actions)) + self.action

    @cached_property
    def totals(self) -> tuple[Array, Array]:
        """By those numbers: how many rows each has, and the sum of their probabilities."""
        pairs, size = self.pair.astype(np.intp), self.n_states * len(self.actions)
        return np.bincount(pairs, minlength=size), np.bincount(pairs, self.probability, size)

    def rows(self, which: Any = slice(None)) -> list[Listed]:
        columns = self.columns[: 6 if len(self.noise) else 5]
        state, action, next_state, *numbers = (column[which].tolist() for column in columns)
        named = (self.names, state), (self.actions, action), (self.names, next_state)
        words = (map(names.__getitem__, column) for names, column in named)
        return list(map(Listed, *words, *numbers))

    @property
    def needs_order(self) -> bool:
        """Whether its actions are ordered otherwise than by their first rows."""
        return _by_first_use(list(self.actions), self.action)[1] != list(self.actions)

    def rows_of(self, state: Any, action: str | None = None) -> Array:
        """A mask over the rows."""
        own = self.state == self.index.get(state, -1)
        if action is not None:
            own &= self.action == (self.actions.index(action) if action in self.actions else -1)
        return own

    def spliced(self, removed: Any, at: int = 0, new: Sequence[Listed] = ()) -> Self:
        """Without the rows that `removed` indexes, and with new ones before the row `at`."""
        added, kept = self.of(new), np.ones(len(self), bool)
        kept[removed] = False
        names, actions = dict(self.index), {name: a for a, name in enumerate(self.actions)}
        states, chosen = (
            np.array([index.setdefault(name, len(index)) for name in own], np.int32)
            for index, own in ((names, added.names), (actions, added.actions))
        )
        theirs = (
            states[added.state],
            chosen[added.action],
            states[added.next_state],
            *added.columns[3:],
        )
        columns = [
            np.insert(
                np.resize(mine, len(self))[kept], kept[:at].sum(), np.resize(other, len(added))
            )
            for mine, other in zip(self.columns, theirs, strict=True)
        ]
        (state, next_state), ordered = _by_first_use(list(names), columns[0], columns[2])
        used, action = np.unique(columns[1], return_inverse=True)  # actions keep their order
        known = list(map(list(actions).__getitem__, used.tolist()))
        return type(self)(ordered, known, state, action, next_state, *columns[3:])

    def typed_rows(self) -> Iterator[list[Any]]:
        """As a person would type them."""
        typed = cache(as_typed) if len(self) < 10_000 else float
        for *names, probability, reward, noise in self.rows():
            yield [*names, *map(typed, (probability, reward, noise)[: 3 if noise else 2])]

    def __len__(self) -> int:
        return len(self.state)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, TransitionTable)
            and (self.names, self.actions) == (other.names, other.actions)
            and all(map(np.array_equal, self.columns, other.columns))
        )

    def __hash__(self) -> int:
        return hash((len(self), self.names[:20], self.reward[:20].sum()))

    def __repr__(self) -> str:
        return f"<{len(self):,} transitions>"


def _by_first_use(names: list[Any], *columns: Array) -> tuple[list[Array], list[Any]]:
    """The columns numbered anew, and the names that they still use."""
    uses = np.concatenate(columns)
    first = np.full(len(names), len(uses))
    np.minimum.at(first, uses, np.arange(len(uses)))
    order = np.argsort(first)
    rank, used = np.argsort(order), order[: np.count_nonzero(first < len(uses))]
    return [rank[column] for column in columns], [names[i] for i in used.tolist()]


def check_size(states: int, actions: int, transitions: int) -> None:
    for n, limit, what in (
        (states, MAX_STATES, "states"),
        (states * actions, MAX_PAIRS, "states times differently named actions"),
        (transitions, MAX_TRANSITIONS, "transitions"),
    ):
        if n > limit:
            raise InputError(f"{n:,} {what} are past the limit of {limit:,}.")
