"""Any world as a Gymnasium environment. Only this file needs the `gym` extra."""

from functools import cached_property
from typing import Any

import gymnasium
import numpy as np

from .model import Model
from .world import World

PEntry = tuple[float, int, float, bool]  # probability, next observation, reward, terminated


class WorldEnv(gymnasium.Env[Any, Any]):
    def __init__(self, world: World) -> None:
        self.model = model = Model(world)
        self.gamma, self.actions, self.mdp = world.gamma, world.actions, model.mdp
        self._seen_as, self.nS = world.observations(model)
        if world.table_shape:
            self.nrow, self.ncol = self.shape = world.table_shape
        self.nA = len(world.actions)
        self.observation_space = gymnasium.spaces.Discrete(self.nS)
        self.action_space = gymnasium.spaces.Discrete(self.nA)
        self._state = model.observed_states
        self._allowed = self.mdp.allowed

        starts = self._transitions(self.mdp.starts)
        self._first = np.array([seen for _, seen, _, _ in starts])
        self._first_probabilities = self.mdp.probability[self.mdp.starts]
        self.initial_state_distrib = np.bincount(self._first, self._first_probabilities, self.nS)
        # reset() cannot end an episode, so one that is over at its start pays on its first step.
        self._settled = {seen: reward for _, seen, reward, ended in starts if ended}
        self.s: int | None = None

    @cached_property
    def P(self) -> dict[int, dict[int, list[PEntry]]]:
        return {s: {a: self._row(s, a) for a in range(self.nA)} for s in range(self.nS)}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self.s = int(self.np_random.choice(self._first, p=self._first_probabilities))
        return self.s, self._info(self.s)

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if self.s is None:
            raise gymnasium.error.ResetNeeded("Call reset() before step().")
        if not self.action_space.contains(action):
            raise ValueError(f"action {action!r} is not a whole number from 0 to {self.nA - 1}.")
        row, dart = self._row(self.s, int(action)), self.np_random.random()
        i = 0
        while (dart := dart - row[i][0]) >= 0 and i < len(row) - 1:
            i += 1
        s, (_, self.s, reward, ended) = self._state[self.s], row[i]
        if len(self.mdp.noise) and s >= 0:
            noise = self.mdp.noise[self._taken(s, int(action))][i]
            reward = float(self.np_random.normal(reward, noise))
        return self.s, reward, ended, False, self._info(self.s)

    def _row(self, seen: int, a: int) -> list[PEntry]:
        if seen in self._settled:
            return [(1.0, self.model.n_states, self._settled[seen], True)]
        if (s := int(self._state[seen])) < 0:
            return [(1.0, seen, 0.0, True)]
        return self._transitions(self._taken(s, a))

    def _taken(self, s: int, a: int) -> slice:
        """An action that is not allowed does what the first allowed one does."""
        return self.mdp.transitions(s, a if self._allowed[s, a] else self._allowed[s].argmax())

    def _transitions(self, row: slice) -> list[PEntry]:
        mdp, states = self.mdp, self.mdp.next_state[row]
        ended = states >= mdp.n_states
        columns = mdp.probability[row], self._seen_as[states], mdp.reward[row], ended
        return list(zip(*(column.tolist() for column in columns), strict=True))

    def _info(self, seen: int) -> dict[str, Any]:
        s = self._state[seen]
        allowed = self._allowed[s] if s >= 0 else np.ones(self.nA, bool)
        return {"action_mask": allowed.astype(np.int8)}
