"""The registry. An algorithm listed here gets its form, flags, file keys and contract tests."""

from .dynamic_programming.policy_evaluation import PolicyEvaluation
from .dynamic_programming.policy_iteration import PolicyIteration
from .dynamic_programming.prioritized_sweeping import PrioritizedSweeping
from .dynamic_programming.value_iteration import ValueIteration
from .machinery.algorithm import Algorithm
from .monte_carlo.off_policy_control import OffPolicyControl
from .monte_carlo.off_policy_prediction import OffPolicyPrediction
from .monte_carlo.on_policy import MonteCarloControl, MonteCarloPrediction
from .planning.batch_td import BatchTD
from .planning.dyna_q import DynaQ
from .planning.prioritized_dyna import PrioritizedDyna
from .policy_gradient.actor_critic import ActorCritic
from .policy_gradient.reinforce import Reinforce
from .temporal_difference.double_q_learning import DoubleQ
from .temporal_difference.expected_sarsa import ExpectedSarsa
from .temporal_difference.q_learning import QLearning
from .temporal_difference.sarsa import Sarsa
from .temporal_difference.td_prediction import TDPrediction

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
    BatchTD,
    Sarsa,
    ExpectedSarsa,
    QLearning,
    DoubleQ,
    DynaQ,
    PrioritizedDyna,
    Reinforce,
    ActorCritic,
)
ALGORITHMS = {algorithm.name: algorithm for algorithm in _ALL}
