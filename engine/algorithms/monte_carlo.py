"""Monte Carlo: an estimate is the mean of the returns that followed it.

Prediction follows a given policy and averages into V. Control acts ε-greedily on Q and averages
into Q. The loop is the same.
"""

from typing import Literal

from engine.algorithms.agent import RETURN, Agent, act, expected_value, learn, next_move
from engine.algorithms.learner import Learner
from engine.algorithms.learner_options import ControlOptions, PredictionOptions
from engine.declare import Declared, option
from engine.jit import inline, kernel
from engine.mdp import MDP, Array
from engine.worlds import Blackjack


@kernel
def monte_carlo(mdp: MDP, agent: Agent, first_only: bool) -> None:
    while next_move(mdp, agent):
        act(mdp, agent)
        if not agent.now[0].playing:
            average_returns(agent, mdp.gamma, first_only)


@inline
def average_returns(agent: Agent, gamma: float, first_only: bool) -> None:
    now = agent.now[0]
    G = expected_value(agent, now.state)  # 0 at an ending; the estimate, if the episode was cut
    for t in range(now.t - 1, -1, -1):
        move = agent.episode[t]
        if move.first_visit or not first_only:
            learn(agent, agent.table, move.state, move.action, move.reward, gamma, G, RETURN)
        G = move.reward + gamma * G


class Visits(Declared):
    visits: Literal["first", "every"] = option(
        "first",
        "Visits counted",
        "Average the return after an episode's first visit, or every one.",
    )


class MonteCarloPrediction(Learner):
    name, title = "mc-prediction", "Monte Carlo prediction"
    rule = "V(S) ← V(S) + α [G − V(S)]"
    controls = False
    policy: Array

    class Options(Visits, PredictionOptions):
        pass

    def default_halving(self) -> float:
        return self.averaging(self.policy)

    def averages_true_returns(self) -> bool:
        return self.options.visits == "first" or isinstance(self.model.world, Blackjack)

    def play(self) -> None:
        monte_carlo(self.mdp, self.agent, self.options.visits == "first")


class MonteCarloControl(Learner):
    name, title = "mc-control", "Monte Carlo control"
    rule = "Q(S,A) ← Q(S,A) + α [G − Q(S,A)]"

    class Options(Visits, ControlOptions):
        pass

    def default_epsilon(self) -> float:
        return 0.0 if self.options.exploring_starts else 0.1

    def default_halving(self) -> float:
        # On a grid the first policies wander, and their returns are best forgotten.
        return 1.0 if isinstance(self.model.world, Blackjack) else 5.0

    def averages_true_returns(self) -> bool:
        # A hand is so short that later mistakes hardly count, if all actions go on being tried.
        explores = self.options.exploring_starts or self.lasting_epsilon >= 0.1
        return explores and isinstance(self.model.world, Blackjack)

    def play(self) -> None:
        monte_carlo(self.mdp, self.agent, self.options.visits == "first")
