"""Iterative policy evaluation (Sutton & Barto, §4.1): a state's value is the policy's average of
its Bellman backups."""

import numpy as np

from ...mdp import MDP, Array, expect
from ...support import kernel
from ..machinery import Planner, PolicyOptions, SweepOptions, replace_value, states_between


@kernel
def policy_evaluation(
    mdp: MDP, pi: Array, old: Array, V: Array, start: int, stop: int, noise: float, every: bool
) -> tuple[float, int]:
    """Part of a sweep, which is in place if `old` is V. Returns Δ and the number of backups.
    With `every`, it backs up the actions that π never takes too."""
    delta, backups = 0.0, 0
    for s in states_between(start, stop):
        if not np.isinf(V[s]):
            value = 0.0
            for a in range(mdp.n_actions):
                if pi[s, a] > 0 or every:
                    q = expect(mdp, old, s, a)
                    value += pi[s, a] * q if pi[s, a] > 0 else 0.0
                    backups += q > -np.inf
            delta = max(delta, replace_value(V, s, value, noise))
    return delta, backups


class PolicyEvaluation(Planner):
    name, title, rival = "policy-evaluation", "Policy evaluation", "value-iteration"
    rule = "V(s) ← Σ π(a|s) Σ p(s′,r|s,a) [r + γ V(s′)]"
    controls = False
    policy: Array

    class Options(PolicyOptions, SweepOptions):
        pass

    def prepare(self) -> None:
        self.policy = self.resolve(self.options.policy)
        self.set_aside_endless(self.policy)

    def update(self, start: int, stop: int) -> tuple[float, int]:
        part = self.source, self.V, start, stop, self.noise
        return policy_evaluation(self.mdp, self.policy, *part, False)
