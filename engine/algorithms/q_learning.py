"""One-step methods that differ only in what they take the next state to be worth."""

import numpy as np

from engine.algorithms.agent import (
    BOOTSTRAP,
    FIRST_TABLE,
    SECOND_TABLE,
    Agent,
    act,
    best_value,
    expected_value,
    greedy_action,
    learn,
    next_move,
    random_below,
)
from engine.algorithms.learner import Learner
from engine.jit import kernel
from engine.mdp import MDP, Array


@kernel
def q_learning(mdp: MDP, agent: Agent) -> None:
    Q = agent.table
    while next_move(mdp, agent):
        s, a, reward, following = act(mdp, agent)
        learn(agent, Q, s, a, reward, mdp.gamma, best_value(Q, following), BOOTSTRAP)


@kernel
def expected_sarsa(mdp: MDP, agent: Agent) -> None:
    Q = agent.table
    while next_move(mdp, agent):
        s, a, reward, following = act(mdp, agent)
        learn(agent, Q, s, a, reward, mdp.gamma, expected_value(agent, following), BOOTSTRAP)


@kernel
def double_q(mdp: MDP, agent: Agent, halves: Array) -> None:
    """One table picks the next action and the other values it, so luck is not counted twice."""
    while next_move(mdp, agent):
        s, a, reward, following = act(mdp, agent)
        turn = random_below(agent, 2)
        Q, other = halves[turn], halves[1 - turn]
        after = other[following, greedy_action(agent, Q, following)].value
        learn(agent, Q, s, a, reward, mdp.gamma, after, SECOND_TABLE if turn else FIRST_TABLE)
        # The agent acts by the mean of the two.
        one, two, mean = Q[s, a], other[s, a], agent.table[s, a]
        mean.value, mean.spread = (one.value + two.value) / 2, (one.spread + two.spread) / 2
        mean.noise = (one.noise + two.noise) / 4


class QLearning(Learner):
    name, title = "q-learning", "Q-learning"
    rule = "Q(S,A) ← Q(S,A) + α [R + γ maxₐ Q(S′,a) − Q(S,A)]"
    on_policy = False

    def play(self) -> None:
        q_learning(self.mdp, self.agent)


class ExpectedSarsa(Learner):
    name, title = "expected-sarsa", "Expected SARSA"
    rule = "Q(S,A) ← Q(S,A) + α [R + γ Σ π(a|S′) Q(S′,a) − Q(S,A)]"

    def play(self) -> None:
        expected_sarsa(self.mdp, self.agent)


class DoubleQ(Learner):
    name, title = "double-q", "Double Q-learning"
    rule = "Q₁(S,A) ← Q₁(S,A) + α [R + γ Q₂(S′, argmaxₐ Q₁(S′,a)) − Q₁(S,A)], or the reverse"
    on_policy = False

    def prepare(self) -> None:
        self.halves = np.stack([self.agent.table] * 2)

    def play(self) -> None:
        double_q(self.mdp, self.agent, self.halves)

    def tables(self) -> list[Array]:
        return [self.agent.table, *self.halves]

    def default_halving(self) -> float:
        # Noise makes it undervalue as it makes Q-learning overvalue, but by far more.
        return min(super().default_halving(), max(25, 0.6 / max(1 - self.mdp.gamma, 1e-3)))
