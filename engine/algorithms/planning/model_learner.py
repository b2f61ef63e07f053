"""What the learners with a model share outside their kernels."""

from typing import Any, Literal

import numpy as np

from ...mdp import Array
from ...support import option
from ..machinery import ControlOptions, Learner
from .learned_model import LearnedModel, carry_over, empty_model, listed


class PlanningOptions(ControlOptions):
    planning: int = option(5, "Planning steps n", "After each real step.", ge=0, le=10_000)
    model: Literal["counts", "last"] | None = option(
        None,
        "The model keeps",
        "How often each transition has happened, or only the last of each state and action. "
        "Auto: the last where nothing in the world is random.",
    )


class ModelLearner(Learner):
    def prepare(self) -> None:
        self.learned = self._empty_model(0)

    @property
    def keeps_last(self) -> bool:
        if kept := getattr(self.options, "model", "counts"):
            return kept == "last"
        return all(phase.is_deterministic for phase in self.model.phases)

    def _empty_model(self, carried: Array | int) -> LearnedModel:
        lengths = sum(np.diff(phase.mdp.first[:-1]).astype(np.int64) for phase in self.model.phases)
        room = np.reshape(lengths, (self.mdp.n_states, -1))
        noisy = len(self.model.dynamics.noise) > 0 or len(self.model.given) > 0
        if not self.has_q:  # one column, as in its table
            room = room.sum(axis=1, keepdims=True)
        return empty_model(room + carried, noisy, self.keeps_last)

    def automatic(self) -> dict[str, str]:
        return super().automatic() | {"model": "last" if self.keeps_last else "counts"}

    @property
    def width(self) -> float:
        """How many next states an action has."""
        return len(self.mdp.reward) / self.model.n_allowed.sum()

    def step_budget(self) -> int:
        """A replay takes as long as its action has next states."""
        return int(super().step_budget() * min(1, 40 / self.width))

    def inherit(self, old: Any, states: Array, theirs: Array) -> None:
        super().inherit(old, states, theirs)
        renumbered = np.full(old.mdp.n_states + 1, self.mdp.n_states)
        renumbered[theirs], actions = states, np.full(old.learned.length.shape[1], -1)
        carried = np.zeros(self.learned.length.shape, np.int64)
        for a, before in self.same_actions(old) if self.has_q else [(0, 0)]:
            actions[before], carried[states, a] = a, old.learned.length[theirs, before]
        self.learned, allowed = self._empty_model(carried), np.isfinite(self.entries()["value"])
        learned = old.learned, old.agent.Q, old.agent.gamma
        carry_over(*learned, self.learned, renumbered, actions, allowed)

    @property
    def layers(self) -> tuple[str, ...]:
        return super().layers + ("model",) * self.has_q

    def tried(self) -> Array:
        return self.learned.length > 0

    def learned_transitions(self, states: Array) -> Array:
        return listed(self.learned, states)
