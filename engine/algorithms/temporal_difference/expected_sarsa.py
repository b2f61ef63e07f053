"""Expected SARSA (Sutton & Barto, §6.6): look ahead to the policy's average of the next Q."""

from ...support import inline, kernel
from ..machinery import (
    Agent,
    Learner,
    Notation,
    Policy,
    Transition,
    expected_value,
    has_next_step,
    take_step,
)
from ..machinery.tables import Table, Target, move_toward


@inline
def update(Q: Table, t: Transition, policy: Policy, gamma: float) -> None:
    target = Target(t.reward, gamma, expected_value(policy, Q, t.next_state))
    move_toward(Q, t.state, t.action, target)


@kernel
def expected_sarsa(agent: Agent) -> None:
    while has_next_step(agent):
        update(agent.Q, take_step(agent), agent.policy, agent.gamma)


class ExpectedSarsa(Learner):
    name, title, rival = "expected-sarsa", "Expected SARSA", "sarsa"
    rule = "Q(S,A) ← Q(S,A) + α [R + γ Σ π(a|S′) Q(S′,a) − Q(S,A)]"

    def play(self) -> None:
        expected_sarsa(self.agent)

    def notation(self, source: int) -> Notation:
        return Notation(r"\sum_a \pi(a|S')\,Q(S',a)")
