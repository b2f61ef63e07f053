"""Any world as a Gymnasium environment. Only this file needs the `gym` extra."""

from functools import cached_property
from typing import Any

import gymnasium
import numpy as np

from engine.files.labels import has_exits
from engine.mdp import Array
from engine.model import Model
from engine.worlds import Grid, World

Outcome = tuple[float, int, float, bool]  # chance, next observation, reward, terminated


class WorldEnv(gymnasium.Env[Any, Any]):
    """A grid's observation is row × columns + column. In Blackjack it is the state's position,
    and the ways in which a hand ends follow the states."""

    def __init__(self, world: World) -> None:
        self.model = model = Model(world)
        self.gamma, self.actions, self.mdp = world.gamma, world.actions, model.mdp
        keys = np.concatenate([model.keys, model.ending_keys])
        if isinstance(world, Grid):
            self.nrow, self.ncol = self.shape = world.shape
            self._seen_as: Array = np.asarray(np.ravel_multi_index(Grid.cell(keys), world.shape))
            # An exit that acts on leaving is a state too, so its ending needs a number of its own.
            exits = model.n_states + np.flatnonzero(model.find(model.ending_keys) >= 0)
            self._seen_as[exits] = self.nrow * self.ncol
            self.nS = self.nrow * self.ncol + has_exits(model)
        else:
            self.nS, self._seen_as = len(keys), np.arange(len(keys))
        self.nA = len(world.actions)
        self.observation_space = gymnasium.spaces.Discrete(self.nS)
        self.action_space = gymnasium.spaces.Discrete(self.nA)
        self._state = np.full(self.nS, -1)  # per observation
        self._state[self._seen_as[: model.n_states]] = np.arange(model.n_states)
        self._allowed = self.mdp.allowed

        starts = self._outcomes(self.mdp.starts)
        self._first = np.array([seen for _, seen, _, _ in starts])
        self._first_chances = self.mdp.prob[self.mdp.starts]
        self.initial_state_distrib = np.bincount(self._first, self._first_chances, self.nS)
        # reset() cannot end an episode, so a hand settled by the deal pays on its first step.
        self._settled = {seen: reward for _, seen, reward, ended in starts if ended}
        self.s: int | None = None

    @cached_property
    def P(self) -> dict[int, dict[int, list[Outcome]]]:
        return {s: {a: self._row(s, a) for a in range(self.nA)} for s in range(self.nS)}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self.s = int(self.np_random.choice(self._first, p=self._first_chances))
        return self.s, self._info(self.s)

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if self.s is None:
            raise gymnasium.error.ResetNeeded("Call reset() before step().")
        if not self.action_space.contains(action):
            raise ValueError(f"action {action!r} is not a whole number from 0 to {self.nA - 1}.")
        row, dart = self._row(self.s, int(action)), self.np_random.random()
        for outcome in row:
            if (dart := dart - outcome[0]) < 0:
                break
        _, self.s, reward, ended = outcome
        return self.s, reward, ended, False, self._info(self.s)

    def _row(self, seen: int, a: int) -> list[Outcome]:
        if seen in self._settled:
            return [(1.0, self.model.n_states, self._settled[seen], True)]
        if (s := int(self._state[seen])) < 0:
            return [(1.0, seen, 0.0, True)]
        return self._outcomes(self.mdp.outcomes(s, a if self._allowed[s, a] else 0))

    def _outcomes(self, row: slice) -> list[Outcome]:
        mdp, following = self.mdp, self.mdp.next[row]
        columns = (
            mdp.prob[row],
            self._seen_as[following],
            mdp.reward[row],
            following >= mdp.n_states,
        )
        return list(zip(*(column.tolist() for column in columns), strict=True))

    def _info(self, seen: int) -> dict[str, Any]:
        s = self._state[seen]
        allowed = self._allowed[s] if s >= 0 else np.ones(self.nA, bool)
        return {"action_mask": allowed.astype(np.int8)}
