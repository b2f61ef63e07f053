"""A compiled world: its MDP, the names of its states, and what is worked out only once."""

from functools import cached_property
from itertools import compress

import numpy as np

from ..exact import Solution, centred, evaluate, optimal, optimal_soft
from ..mdp import Array, Links, alias_table, links_on_demand, only
from ..support import Check, carry_on
from .world import Sheet, World


class Model:
    def __init__(self, world: World, check: Check = carry_on) -> None:
        self.world, self.actions, self.check = world, world.actions, check
        self.mdp, self.all_keys = world.compile()  # with those of the terminal states
        self.n_states = self.mdp.n_states
        self.keys, self.terminal_keys = np.split(self.all_keys, [self.n_states])
        self.find_links = links_on_demand(self.mdp)
        self.centred = centred(self.mdp, self.find_links)  # what is solved and swept
        self._optimal: Solution | None = None
        self._evaluated: tuple[Array, Solution] | None = None

    @property
    def links(self) -> Links:
        return self.find_links()

    @cached_property
    def aliases(self) -> Array:
        return alias_table(self.mdp)

    @cached_property
    def n_allowed(self) -> Array:
        """Per state, how many actions are allowed."""
        return self.mdp.allowed.sum(axis=1, dtype=np.uint32)

    @cached_property
    def reward_span(self) -> float:
        return float(self.mdp.reward.max(initial=0) - self.mdp.reward.min(initial=0))

    @cached_property
    def labels(self) -> list[str]:
        return [self.world.label(key) for key in self.keys.tolist()]

    def label(self, node: int) -> str:
        """The name of a state, which may be terminal."""
        return self.world.label(int(self.all_keys[node]))

    def action_names(self, actions: Array) -> list[str]:
        """For each row of a mask over actions, their names."""
        return [" ".join(compress(self.actions, row)) for row in actions.tolist()]

    def find(self, keys: Array | int) -> Array:
        """The states that have these keys, or -1."""
        states = np.minimum(np.searchsorted(self.keys, keys), self.n_states - 1)
        return np.where(self.keys[states] == keys, states, -1)

    @cached_property
    def sheets(self) -> list[Sheet]:
        return self.world.sheets(self.keys)

    @cached_property
    def observed_states(self) -> Array:
        """For each of Gymnasium's observations, its state or -1."""
        numbers, n = self.world.observations(self)
        states = np.full(n, -1)
        states[numbers[: self.n_states]] = np.arange(self.n_states)
        return states

    def state(self, label: str) -> int:
        return self.world.state_named(self, label)

    @cached_property
    def states_by_name(self) -> dict[str, int]:
        """In lower case too, where that is no other state's name."""
        exact = {label: s for s, label in enumerate(self.labels)}
        return {label.lower(): s for label, s in exact.items()} | exact

    def optimal(self) -> Solution:
        # Not a cached_property: on Python 3.11 that would make every other model wait too.
        if self._optimal is None:
            self._optimal = optimal(self.centred, self.find_links, self.check)
        return self._optimal

    def evaluate(self, policy: Array) -> Solution:
        last = self._evaluated
        if last is None or not np.array_equal(last[0], policy):
            solution = evaluate(self.centred, self.find_links, policy, self.check)
            last = self._evaluated = policy, solution
        return last[1]

    def optimal_soft(self, epsilon: float) -> Solution:
        if epsilon == 0:
            return self.optimal()
        return optimal_soft(self.centred, self.find_links, epsilon, self.check)

    def evenly(self, actions: Array) -> Array:
        """The policy that mixes a mask's actions evenly, or all allowed ones where it has none."""
        allowed = self.mdp.allowed
        actions = actions & allowed
        actions = np.where(actions.any(axis=1, keepdims=True), actions, allowed)
        return actions / actions.sum(axis=1, keepdims=True)

    def always(self, choice: Array) -> Array:
        """The policy that takes one action a state, and any where the choice is -1."""
        return self.evenly(only(self.mdp, choice))
