"""The exact solver in the shape of an algorithm, so that its answer is shown and saved like any."""

from typing import Any

from ..exact import Solution
from ..mdp import Array, ties
from ..worlds import Model
from .machinery import Algorithm, PolicyOptions


class Exact(Algorithm):
    name, title = "exact", "Exact answer"
    rule = "Solves the Bellman equations"
    Options = PolicyOptions
    tick, count, done = 0, 0, True

    def __init__(self, model: Model, options: Any, painted: str = "") -> None:
        super().__init__(model, options, painted)
        if options.policy != "optimal":
            self.policy, self.controls = self.resolve(options.policy), False
        self.solution = model.optimal() if self.policy is None else model.evaluate(self.policy)
        if self.policy is not None:
            self.remarks += model.world.remarks_on(model, self.policy)

    def values(self) -> Array:
        return self.solution.values.copy()

    def q(self, states: Array | None = None) -> Array:
        return self.solution.q_of(states)

    def greedy_actions(self, states: Array | None = None) -> Array:
        return ties(self.solution.centred_q(states))

    def final_arrows(self) -> Array | None:
        return self.solution.onward_arrows

    def greedy_mix(self) -> Array:
        return self.model.always(self.greedy())

    def greedy(self) -> Array:
        return self.solution.policy

    def target(self) -> Solution:
        return self.solution

    def shared(self) -> dict[int, Any]:
        return super().shared() | {id(self.solution): self.solution}
