"""Policy evaluation: a state's value is the policy's average of its backups."""

from typing import Any

import numpy as np

from engine.algorithms.base import policy_option
from engine.algorithms.planner import Planner, change_between
from engine.algorithms.planner_options import SweepOptions
from engine.jit import kernel
from engine.mdp import MDP, Array, expect
from engine.model import Model


@kernel
def evaluate(
    mdp: MDP,
    policy: Array,
    every_action: bool,
    old: Array,
    V: Array,
    start: int,
    stop: int,
    noise: float,
) -> tuple[float, int]:
    """In place, `old` and `V` are the same array."""
    change, backups = 0.0, 0
    for s in range(start, stop):
        if np.isinf(V[s]):
            continue
        value = 0.0
        for a in range(mdp.n_actions):
            if policy[s, a] > 0 or every_action:
                q = expect(mdp, old, s, a)
                backups += q > -np.inf
                if policy[s, a] > 0:
                    value += policy[s, a] * q
        change = max(change, change_between(V[s], value, noise))
        V[s] = value
    return change, backups


class EvaluationOptions(SweepOptions):
    policy: str = policy_option("random")


class PolicyEvaluation(Planner):
    name, title = "policy-evaluation", "Policy evaluation"
    rule = "V(s) ← Σ π(a|s) Σ p(s′,r|s,a) [r + γ V(s′)]"
    Options = EvaluationOptions
    controls = False
    policy: Array

    def __init__(self, model: Model, options: Any, painted: str = "") -> None:
        super().__init__(model, options, painted)
        self.policy = self.resolve(options.policy)
        self.set_aside_endless(self.policy)

    def update(self, start: int, stop: int) -> tuple[float, int]:
        return evaluate(self.mdp, self.policy, False, self.source, self.V, start, stop, self.noise)
