"""The registry. An algorithm listed here gets its form, flags, file keys and contract tests."""

from engine.algorithms.base import Algorithm
from engine.algorithms.dyna import DynaQ
from engine.algorithms.monte_carlo import MonteCarloControl, MonteCarloPrediction
from engine.algorithms.off_policy_control import OffPolicyControl
from engine.algorithms.off_policy_prediction import OffPolicyPrediction
from engine.algorithms.policy_evaluation import PolicyEvaluation
from engine.algorithms.policy_iteration import PolicyIteration
from engine.algorithms.prioritized_sweeping import PrioritizedSweeping
from engine.algorithms.q_learning import DoubleQ, ExpectedSarsa, QLearning
from engine.algorithms.sarsa import Sarsa, TDPrediction
from engine.algorithms.value_iteration import ValueIteration

_ALL: tuple[type[Algorithm], ...] = (
    PolicyEvaluation,
    ValueIteration,
    PolicyIteration,
    PrioritizedSweeping,
    MonteCarloPrediction,
    MonteCarloControl,
    OffPolicyPrediction,
    OffPolicyControl,
    TDPrediction,
    Sarsa,
    ExpectedSarsa,
    QLearning,
    DoubleQ,
    DynaQ,
)
ALGORITHMS = {algorithm.name: algorithm for algorithm in _ALL}
