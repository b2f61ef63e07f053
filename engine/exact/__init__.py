"""The truth: optimal values, and those of a given policy."""

from .baseline import centred
from .endless import Survey, free_to_quit, survey
from .policy_mixing import blend
from .solution import TINY, WHY_NOT_FINITE, Solution, evaluate, optimal, optimal_soft
