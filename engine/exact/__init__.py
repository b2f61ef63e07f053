"""The truth: optimal values, and those of a given policy."""

from .baseline import centred
from .blend import blend
from .endless import Survey, free_to_quit, survey
from .solution import (
    TINY,
    WHY_NOT_FINITE,
    Solution,
    evaluate,
    optimal,
    optimal_soft,
    termination_probability,
)
