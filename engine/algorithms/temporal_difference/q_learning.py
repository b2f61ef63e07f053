"""Q-learning (Sutton & Barto, §6.5): move Q toward the reward plus the best next action value."""

from ...support import inline, kernel
from ..machinery import Learner, Notation, Table, Target, Transition, max_value, move_toward
from ..machinery.episode_loop import Agent, has_next_step, take_step


@inline
def update(Q: Table, t: Transition, gamma: float) -> None:
    target = Target(t.reward, gamma, max_value(Q, t.next_state))  # R + γ maxₐ Q(S′, a)
    move_toward(Q, t.state, t.action, target)  # by α times the TD error, target − Q(S, A)


@kernel
def q_learning(agent: Agent) -> None:
    while has_next_step(agent):
        update(agent.Q, take_step(agent), agent.gamma)


class QLearning(Learner):
    name, title, rival = "q-learning", "Q-learning", "sarsa"
    rule = "Q(S,A) ← Q(S,A) + α [R + γ maxₐ Q(S′,a) − Q(S,A)]"
    on_policy = False

    def play(self) -> None:
        q_learning(self.agent)

    def notation(self, source: int) -> Notation:
        return Notation(r"\max_a Q(S',a)")
