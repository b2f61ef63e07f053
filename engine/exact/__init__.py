"""The truth: optimal values, and those of a given policy."""

from .aggregation import Episodes, Method, best_shared_policy, shared_fixed_point
from .baseline import centred
from .endless import Survey, free_to_quit, survey
from .policy_mixing import blend
from .softmax_policy import softmax_fixed_point
from .solution import TINY, WHY_NOT_FINITE, Solution, evaluate, optimal, optimal_soft
