"""A compiled world: its MDP, the names of its states, and what is worked out only once."""

from collections.abc import Callable, Hashable
from contextlib import nullcontext
from functools import cached_property, partial
from itertools import compress
from threading import Lock
from typing import Any, TypeVar

import numpy as np

from ..exact import Solution, centred, evaluate, optimal, optimal_soft
from ..mdp import MDP, Array, Links, alias_table, links_on_demand, only
from ..support import Check, InputError, carry_on, place
from .changes import on_the_same_states, one_after_another
from .given_episodes import given_steps
from .world import Sheet, World

T = TypeVar("T")


class Model:
    def __init__(
        self, world: World, check: Check = carry_on, compiled: tuple[MDP, Array] | None = None
    ) -> None:
        """Of a world that changes, this is the first phase."""
        self.world, self.actions, self.check = world, world.actions, check
        self._phases: list[Model] = []
        self._known: dict[Hashable, Any] = {}
        if compiled is None and world.changes:
            worlds = world.phases()
            (first, *later), keys = _compiled_together(worlds)
            pairs = zip(worlds[1:], later, strict=True)
            self._phases = [self, *(Model(each, check, (mdp, keys)) for each, mdp in pairs)]
            for phase in self._phases:
                phase._phases = self._phases
            compiled = first, keys
        self.mdp, self.all_keys = compiled or world.compile()  # with the terminal states' keys
        self.n_states = self.mdp.n_states
        self.keys, self.terminal_keys = np.split(self.all_keys, [self.n_states])
        self.find_links = links_on_demand(self.mdp)
        self.centred = centred(self.mdp, self.find_links)  # what is solved and swept
        self._optimal: Solution | None = None
        self._evaluated: tuple[Array, Solution] | None = None

    @property
    def links(self) -> Links:
        return self.find_links()

    @property
    def phases(self) -> list["Model"]:
        return self._phases or [self]

    @cached_property
    def changes(self) -> Array:
        """The steps after which each later phase begins."""
        return np.array([change["after"] for change in self.phases[0].world.changes], np.int64)

    @cached_property
    def dynamics(self) -> MDP:
        """What learners draw from: the transitions of all phases."""
        if self.phases[0] is not self:
            return self.phases[0].dynamics
        return one_after_another([each.mdp for each in self.phases]) if self._phases else self.mdp

    @cached_property
    def aliases(self) -> Array:
        return alias_table(self.dynamics)

    @cached_property
    def given(self) -> Array:
        return given_steps(self) if self.phases[0] is self else self.phases[0].given

    @property
    def given_episodes(self) -> int:
        return int(self.given["last"].sum())

    @cached_property
    def is_deterministic(self) -> bool:
        return not len(self.mdp.noise) and self.mdp.first[-2] == self.n_allowed.sum()

    def once(self, key: Hashable, work: Callable[[], T]) -> T:
        """The result of this work, which the runs of an experiment may all ask for."""
        if len(self._known) > 32:
            self._known.clear()
        lock, done = self._known.setdefault(key, (Lock(), []))
        with lock:
            done += [] if done else [work()]
        return done[0]

    def shared_rows(self, block: int, by_actions: bool) -> Array:
        """For each state, and for the terminal ones, the first state of its block; or nothing, for
        blocks of one. `by_actions` keeps apart states that allow different actions."""
        if block == 1:
            return np.zeros(0, np.uint32)
        return self.once((block, by_actions), lambda: self._shared_rows(block, by_actions))

    def _shared_rows(self, block: int, by_actions: bool) -> Array:
        n = self.n_states
        blocks = np.c_[np.full(n, -1), np.arange(n), np.zeros(n, int)]  # alone, if it lies nowhere
        for i, sheet in enumerate(self.sheets):
            r, c = np.nonzero((sheet.states >= 0) & (sheet.states < n))
            states = sheet.states[r, c]
            r, c = (r, c) if sheet.axes else (0 * r, states)
            blocks[states] = np.c_[np.full(len(r), i), r // block, c // block]
        kinds = np.c_[blocks, np.packbits(self.mdp.allowed & by_actions, axis=1)]
        _, first, which = np.unique(kinds, axis=0, return_index=True, return_inverse=True)
        return np.append(first[which.ravel()], n).astype(np.uint32)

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
        solve = partial(optimal_soft, self.centred, self.find_links, epsilon, self.check)
        return self.once(("soft", epsilon), solve)

    def evenly(self, actions: Array) -> Array:
        """The policy that mixes a mask's actions evenly, or all allowed ones where it has none."""
        allowed = self.mdp.allowed
        actions = actions & allowed
        actions = np.where(actions.any(axis=1, keepdims=True), actions, allowed)
        return actions / actions.sum(axis=1, keepdims=True)

    def always(self, choice: Array) -> Array:
        """The policy that takes one action a state, and any where the choice is -1."""
        return self.evenly(only(self.mdp, choice))


def _compiled_together(worlds: list[World]) -> tuple[list[MDP], Array]:
    compiled: list[tuple[MDP, Array]] = []

    def labels(number: int) -> list[str]:
        return list(map(worlds[number].label, compiled[number][1].tolist()))

    for number, world in enumerate(worlds):
        with place(f"changes: number {number}") if number else nullcontext():
            compiled.append(world.compile())
            if not world.stable_keys and labels(number) != labels(0):
                raise InputError("the states must stay the same, and in the same order.")
    mdps, keys = on_the_same_states(compiled)
    for number, mdp in enumerate(mdps):
        if not np.array_equal(mdp.allowed, mdps[0].allowed):
            raise InputError(f"changes: number {number}: each state must keep its actions.")
    return mdps, keys
