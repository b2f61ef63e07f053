"""Any MDP, as its file lists it. In the editor it may be unfinished, and is still kept whole."""

import math
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from numbers import Real
from typing import Annotated, Any, Literal, Self, cast
from weakref import WeakKeyDictionary

import numpy as np
from pydantic import (
    BeforeValidator,
    Field,
    PlainSerializer,
    PlainValidator,
    field_validator,
    model_validator,
)

from ...mdp import MDP, TransitionTable, build_mdp
from ...support import InputError, count, place, read_number
from ...support.text_tables import plain_text
from ..listed_world import TabledWorld

LONGEST_NAME = 100
COLUMNS = "state", "action", "next state", "probability", "reward", "noise"


def read_name(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | Real):
        raise InputError(f"a name should be text or a number, not {repr(value)[:40]}.")
    name = unicodedata.normalize("NFC", " ".join(plain_text(str(value)).split()))
    if not name:
        raise InputError("a name is missing.")
    if len(name) > LONGEST_NAME or not name.replace("\u200d", "").isprintable():  # as in emoji
        raise InputError(f"{name[:40]!r} should be at most {LONGEST_NAME} visible characters.")
    return name


def read_quantity(value: Any) -> float:
    """A probability or a reward, also as 1/3 or 25%."""
    number: Any = value
    if isinstance(value, str) and not re.search(r"\d +\d+ */", value):  # 1 1/2 is not 11/2
        number = read_number(value.removesuffix("%"))
        number = number / 100 if value.endswith("%") and not isinstance(number, str) else number
    if (
        isinstance(number, bool)
        or not isinstance(number, Real)
        or not -1e308 < cast(float, number) < 1e308
    ):
        raise InputError(f"{repr(value)[:40]} is not a number.")
    return float(number)


def _table(rows: Any) -> TransitionTable:
    if isinstance(rows, TransitionTable):
        return rows
    if not isinstance(rows, list | tuple):
        raise InputError("should be a list of rows.")
    name, read = lru_cache(None, True)(read_name), []
    try:
        for row in rows:
            if not isinstance(row, list | tuple) or len(row) not in (5, 6):
                raise InputError(f"should be [{', '.join(COLUMNS[:5])}], not {repr(row)[:60]}.")
            numbers = (
                n if type(n) is float and math.isfinite(n) else read_quantity(n) for n in row[3:]
            )
            names = (name(n) if isinstance(n, str | int) else read_name(n) for n in row[:3])
            read.append((*names, *numbers))
    except InputError as error:
        where = f", state {row[0]!r}, action {row[1]!r}" if "is not a number" in str(error) else ""
        raise InputError(f"row {len(read) + 1}{where}: {error}") from None
    return TransitionTable.of(read)


Name = Annotated[str, BeforeValidator(read_name)]
Coordinate = Annotated[float, Field(ge=-1e6, le=1e6)]
Point = tuple[Coordinate, Coordinate]
_built: WeakKeyDictionary[TransitionTable, Any] = WeakKeyDictionary()


class Graph(TabledWorld):
    keeps_estimates = True

    kind: Literal["mdp"] = "mdp"
    start: str | dict[str, float] | None = None
    terminal: tuple[Name, ...] = ()
    transitions: Annotated[TransitionTable, PlainValidator(_table), PlainSerializer(lambda t: t)]
    positions: dict[Name, Point] = Field(default_factory=dict)
    action_positions: dict[Name, dict[Name, Point]] = Field(default_factory=dict)  # from its state
    read_with: tuple[str, ...] = Field((), exclude=True)  # the notes of another format's reader

    @model_validator(mode="before")
    @classmethod
    def _ordered(cls, keys: Any) -> Any:
        if not (isinstance(keys, dict) and {"action_order", "transitions"} <= keys.keys()):
            return keys
        keys, order = dict(keys), keys["action_order"]
        table = _table(keys["transitions"])
        with place("action_order"):
            order = list(map(read_name, order if isinstance(order, list | tuple) else [order]))
            if len(set(order)) < len(order) or not set(table.actions) <= set(order):
                raise InputError("should list every action once.")
        del keys["action_order"]
        rank = np.array([order.index(action) for action in table.actions], np.int32)
        columns = table.state, rank[table.action], *table.columns[2:]
        return keys | {"transitions": TransitionTable(table.names, order, *columns)}

    def written(self) -> dict[str, Any]:
        order = {"action_order": list(self.actions)} if self.transitions.needs_order else {}
        return super().written() | order

    @field_validator("terminal", mode="before")
    @classmethod
    def _each_once(cls, names: Any) -> Any:
        names = names if isinstance(names, list | tuple) else [names]
        return tuple(dict.fromkeys(map(read_name, names)))

    @field_validator("start", mode="plain")
    @classmethod
    def _one_or_some(cls, start: Any) -> Any:
        if isinstance(start, list | tuple):
            names = dict.fromkeys(map(read_name, start))
            start = dict.fromkeys(names, 1 / max(len(names), 1))
        if not isinstance(start, dict):
            return None if start is None else read_name(start)
        start = {read_name(name): read_quantity(p) for name, p in start.items()}
        return next(iter(start)) if list(start.values()) == [1] else start or None

    @property
    def start_probabilities(self) -> dict[str, float]:
        return {self.start: 1.0} if isinstance(self.start, str) else self.start or {}

    @property
    def names(self) -> list[str]:
        """Of all its states, also those that are only drawn so far."""
        return list(dict.fromkeys((*self.transitions.names, *self.terminal, *self.positions)))

    @property
    def actions(self) -> tuple[str, ...]:
        return self.transitions.actions

    @property
    def task(self) -> str:
        table = self.transitions
        if not len(table):
            return "Draw states and connect them, or type or paste a table of transitions."
        if len(self.names if len(table) < 1000 else table.names) > table.n_states + len(
            self.terminal
        ):
            return "Give each state an action, or make it terminal."
        size = f"{count(table.n_states, 'state')}, {count(len(table), 'transition')}."
        if len(table.actions) == 1:
            return f"A Markov reward process: there is nothing to choose. {size}"
        return f"{super().task} {size}"

    def listing(self) -> tuple[MDP, list[Any]]:
        """Kept for as long as its table is, as a large one takes seconds to build."""
        rest, built = _built.get(self.transitions, (None, None))
        if rest != (self.start, self.terminal):
            starts = [(name, p, 0.0) for name, p in self.start_probabilities.items()]
            built = build_mdp(self.transitions, starts, self.terminal, 1.0)
            _built[self.transitions] = (self.start, self.terminal), built
        return built[0]._replace(gamma=float(self.gamma)), built[1]

    @property
    def notes(self) -> list[str]:
        return list(self.read_with)

    def verify(self) -> None:
        self.listing()

    def label(self, key: int) -> str:
        n = self.transitions.n_states
        return self.transitions.names[key] if key < n else self.terminal[key - n]

    @property
    def places(self) -> Mapping[str, tuple[float, float]]:
        return self.positions

    def without_looks(self) -> Self:
        return self.model_copy(update={"positions": {}, "action_positions": {}})

    @property
    def drawing(self) -> tuple[Any, ...]:
        return self.transitions, self.terminal, self.start, self.positions, self.action_positions

    @property
    def pace(self) -> float:
        return 5 if self.transitions.n_states < 10 else super().pace

    @property
    def is_large(self) -> bool:
        return len(self.transitions) > 200_000
