"""A compiled world: its MDP, the names of its states, and what is worked out only once."""

import re
from functools import cached_property

import numpy as np

from engine import exact, graph
from engine.errors import Check, InputError, carry_on, unknown
from engine.exact.baseline import centred
from engine.mdp import Array, make_dice
from engine.worlds import Grid, World
from engine.worlds.blackjack import compile_blackjack
from engine.worlds.grid_moves import compile_grid


class Model:
    def __init__(self, world: World, check: Check = carry_on) -> None:
        self.world, self.actions, self.check = world, world.actions, check
        self.mdp, keys = (
            compile_grid(world) if isinstance(world, Grid) else compile_blackjack(world)
        )
        self.n_states = self.mdp.n_states
        self.keys, self.ending_keys = keys[: self.n_states], keys[self.n_states :]
        self.links = graph.predecessors(self.mdp)
        self.centred = centred(self.mdp, self.links)  # what is solved and swept
        self._best: exact.Solution | None = None
        self._evaluated: tuple[Array, exact.Solution] | None = None

    @cached_property
    def dice(self) -> Array:
        return make_dice(self.mdp)

    @cached_property
    def n_choices(self) -> Array:
        """Per state, how many actions are allowed."""
        return self.mdp.allowed.sum(axis=1, dtype=np.uint8)

    @cached_property
    def reward_span(self) -> float:
        return float(self.mdp.reward.max(initial=0) - self.mdp.reward.min(initial=0))

    @cached_property
    def labels(self) -> list[str]:
        return [self.world.label(key) for key in self.keys.tolist()]

    def label(self, node: int) -> str:
        """The name of a state or of an ending."""
        if node < self.n_states:
            return self.world.label(int(self.keys[node]))
        return self.world.ending_label(int(self.ending_keys[node - self.n_states]))

    def find(self, keys: Array | int) -> Array:
        """The states that have these keys, or -1."""
        states = np.minimum(np.searchsorted(self.keys, keys), self.n_states - 1)
        return np.where(self.keys[states] == keys, states, -1)

    @cached_property
    def cell_states(self) -> Array:
        """For a grid: each cell's state, or -1."""
        assert isinstance(self.world, Grid)
        states = np.full(self.world.shape, -1, np.int32)
        states[Grid.cell(self.keys)] = np.arange(self.n_states)
        return states

    def state(self, label: str) -> int:
        """The state that a user means by this label."""
        if isinstance(self.world, Grid):
            match = re.fullmatch(r"\W?\s*(\d{1,9})\s*[,; ]\s*(\d{1,9})\s*\W?", label.strip())
            if not match or label.strip().startswith("-"):
                raise InputError(f"'{label}' is not a cell; write its row and column, as in 2,3.")
            cell = int(match[1]), int(match[2])
            if not self.world.holds(cell):
                raise InputError(
                    "cell {} is outside the {} × {} map.".format(label, *self.world.shape)
                )
            if (state := int(self.find(Grid.key(*cell)))) < 0:
                raise InputError(f"the agent cannot rest in cell {label}, so it is not a state.")
            return state
        tidy = " ".join(label.lower().replace(" vs ", " v ").split())
        if tidy not in self._states:
            raise unknown("state", label, self.labels)
        return self._states[tidy]

    @cached_property
    def _states(self) -> dict[str, int]:
        return {label.lower(): s for s, label in enumerate(self.labels)}

    def best(self) -> exact.Solution:
        # Not a cached_property: on Python 3.11 that would make every other model wait too.
        if self._best is None:
            self._best = exact.best(self.centred, self.links, self.check)
        return self._best

    def evaluate(self, policy: Array) -> exact.Solution:
        last = self._evaluated
        if last is None or not np.array_equal(last[0], policy):
            solution = exact.evaluate(self.centred, self.links, policy, self.check)
            last = self._evaluated = policy, solution
        return last[1]

    def best_exploring(self, epsilon: float) -> exact.Solution:
        if epsilon == 0:
            return self.best()
        return exact.best_exploring(self.centred, self.links, epsilon, self.check)

    def evenly(self, actions: Array) -> Array:
        """The policy that mixes a mask's actions evenly, or all allowed ones where it has none."""
        allowed = self.mdp.allowed
        actions = actions & allowed
        actions = np.where(actions.any(axis=1, keepdims=True), actions, allowed)
        return actions / actions.sum(axis=1, keepdims=True)

    def always(self, choice: Array) -> Array:
        """The policy that takes one action a state, and any where the choice is -1."""
        return self.evenly(graph.only(self.mdp, choice))
