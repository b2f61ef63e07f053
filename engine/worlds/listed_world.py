"""The simplest way to make a world: list its transitions."""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from ..mdp import MDP, Array, NextStates, Transitions, TransitionTable, build_mdp
from ..support import number
from .world import Printed, Sheet, World

if TYPE_CHECKING:
    from .model import Model


class TabledWorld(World):
    """One whose MDP is built from a table of named states."""

    axes: ClassVar[tuple[str, ...]] = ()  # with one, states are numbers; with two, pairs of them

    def listing(self) -> tuple[MDP, list[Any]]:
        """The MDP and its states, the terminal ones last."""
        raise NotImplementedError

    def compile(self) -> tuple[MDP, Array]:
        mdp, states = self.listing()
        return mdp, np.arange(len(states))

    def label(self, key: int) -> str:
        state = self.listing()[1][key]
        return ",".join(map(str, state)) if type(state) is tuple else str(state)

    def observations(self, model: "Model") -> tuple[Array, int]:
        """States that are named 0, 1, 2, … keep those numbers."""
        names = [*model.labels, *map(self.label, model.terminal_keys.tolist())]
        own = np.array([int(name) if name.isdecimal() and len(name) < 10 else -1 for name in names])
        numbered = np.sort(own[own >= 0])
        if own[: model.n_states].min() < 0 or np.any(numbered != np.arange(len(numbered))):
            return super().observations(model)
        own[own < 0] = np.arange(len(numbered), len(own))
        return own, len(own)

    def sheets(self, keys: Array) -> list[Sheet]:
        n = len(keys)
        if not self.axes:
            width = math.ceil(math.sqrt(n))
            padded = np.pad(keys, (0, -n % width), constant_values=-1)
            return [Sheet(padded.reshape(-1, width), smooth=False)]
        places = [s if len(self.axes) == 2 else ("", s) for s in self.listing()[1][:n]]
        down, across = zip(*places, strict=True)
        (rows, r), (columns, c) = (np.unique(x, return_inverse=True) for x in (down, across))
        states = np.full((len(rows), len(columns)), -1)
        states[r, c] = keys
        return [
            Sheet(states, self.axes, rows.tolist(), columns.tolist(), smooth=len(self.axes) == 2)
        ]

    def printed(self, model: "Model", values: Array, policies: dict[str, Array]) -> Printed:
        if len(self.axes) != 2:
            yield from super().printed(model, values, policies)
            return
        sheet, names = model.sheets[0], {t: model.action_names(p) for t, p in policies.items()}
        for title, texts in ({"Values": list(map(number, values))} | names).items():
            rows = np.c_[sheet.rows, np.take([*texts, ""], sheet.states)].tolist()
            yield "{}: {} down, {} across".format(title, *self.axes)
            yield [["", *map(str, sheet.columns)], *rows]


class ListedWorld(TabledWorld):
    def transitions(self) -> Transitions:
        """State, action, next state, probability, reward, and perhaps the reward's noise. States
        are named by `str`."""
        raise NotImplementedError

    def table(self) -> TransitionTable:
        """Those, with equal transitions as one."""
        merged = defaultdict[tuple[Any, ...], float](float)
        for state, action, next_state, probability, *paid in self.transitions():
            merged[state, action, next_state, probability < 0, *paid] += probability
        rows = ((*key[:3], probability, *key[4:]) for key, probability in merged.items())
        return TransitionTable.of(rows, self.actions)

    def terminal_states(self) -> Iterable[Any]:
        return ()

    def starts(self) -> NextStates:
        """State, probability and reward. With none, episodes start evenly in all states."""
        return ()

    def listing(self) -> tuple[MDP, list[Any]]:
        return _listing(self)

    @property
    def actions(self) -> tuple[str, ...]:
        return _actions(self)


@lru_cache(8)
def _listing(world: ListedWorld) -> tuple[MDP, list[Any]]:
    if world.gamma != 1:  # so that dragging γ builds nothing anew
        mdp, states = _listing(world.model_copy(update={"gamma": 1.0}))
        return mdp._replace(gamma=float(world.gamma)), states
    return build_mdp(world.table(), world.starts(), list(world.terminal_states()), 1.0)


@lru_cache(32)
def _actions(world: ListedWorld) -> tuple[str, ...]:
    return tuple(dict.fromkeys(str(action) for _, action, *_ in world.transitions()))
