"""The simplest way to make a world: list its transitions."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np

from ..mdp import MDP, Array, NextStates, Transitions, build_mdp
from .world import Sheet, World


class ListedWorld(World):
    axes: ClassVar[tuple[str, ...]] = ()  # with one, states are numbers; with two, pairs of them

    def transitions(self) -> Transitions:
        """State, action, next state, probability and reward. States are named by `str`."""
        raise NotImplementedError

    def terminal_states(self) -> Iterable[Any]:
        return ()

    def starts(self) -> NextStates:
        """State, probability and reward. With none, episodes start evenly in all states."""
        return ()

    @property
    def actions(self) -> tuple[str, ...]:
        return _actions(self)

    def compile(self) -> tuple[MDP, Array]:
        mdp, states = listing(self)
        return mdp, np.arange(len(states))

    def label(self, key: int) -> str:
        state = listing(self)[1][key]
        return ",".join(map(str, state)) if type(state) is tuple else str(state)

    def sheets(self, keys: Array) -> list[Sheet]:
        n = len(keys)
        if not self.axes:
            width = math.ceil(math.sqrt(n))
            padded = np.pad(keys, (0, -n % width), constant_values=-1)
            return [Sheet(padded.reshape(-1, width), smooth=False)]
        places = [s if len(self.axes) == 2 else ("", s) for s in listing(self)[1][:n]]
        down, across = zip(*places, strict=True)
        (rows, r), (columns, c) = (np.unique(x, return_inverse=True) for x in (down, across))
        states = np.full((len(rows), len(columns)), -1)
        states[r, c] = keys
        return [
            Sheet(states, self.axes, rows.tolist(), columns.tolist(), smooth=len(self.axes) == 2)
        ]


@lru_cache(32)
def listing(world: ListedWorld) -> tuple[MDP, list[Any]]:
    ends = world.terminal_states()
    return build_mdp(world.transitions(), world.starts(), ends, world.actions, world.gamma)


@lru_cache(32)
def _actions(world: ListedWorld) -> tuple[str, ...]:
    return tuple(dict.fromkeys(str(action) for _, action, *_ in world.transitions()))
