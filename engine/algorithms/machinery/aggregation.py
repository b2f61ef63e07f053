"""State aggregation (Sutton & Barto, §9.3): the states of a block share one estimate.

The gradient of a shared estimate is 1, so the updates of the tabular methods are already the
gradient and semi-gradient ones. What changes is where they lead.
"""

import numpy as np

from ...exact import Episodes, Method, Solution, shared_fixed_point
from ...mdp import Array
from .learner import Learner


class Aggregating(Learner):
    """A learner of V with the option `block`."""

    @property
    def shares(self) -> bool:
        return len(self.agent.Q.rows) > 0

    def lookahead(self) -> tuple[float, float]:
        """The n and λ of its targets, each step of which counts λ times as much as the last."""
        return np.inf, 1.0

    def episodes(self) -> Episodes:
        mdp, starts = self.mdp, np.zeros(self.mdp.n_states + self.mdp.n_terminal)
        if self.start >= 0:
            starts[self.start] = 1
        elif self.agent.starts.anywhere:
            starts[:] = 1 / mdp.n_states
        else:
            np.add.at(starts, mdp.next_state[mdp.starts], mdp.probability[mdp.starts])
        return Episodes(starts[: mdp.n_states], self.agent.step_limits[:-1])

    def fixed_point(self, policy: Array) -> Solution:
        """Where the shared estimates of this policy's values come to rest."""
        model, rows, episodes = self.model, self.agent.Q.rows[:-1], self.episodes()

        method = Method(*self.lookahead(), self.initial)

        def solve() -> Solution:
            true = model.evaluate(policy)
            return shared_fixed_point(true, policy, rows, episodes, method, model.check)

        arrays = (part.tobytes() for part in (policy, rows, *episodes))
        return model.once((method, *arrays), solve)

    def target(self) -> Solution:
        if not self.shares or self.policy is None:
            return super().target()
        return self.fixed_point(self.policy)

    def true_values(self, target: Solution) -> Array:
        return target.values if target.true is None else target.true
