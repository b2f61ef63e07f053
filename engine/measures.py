"""Numbers that say how good an estimate is."""

import numpy as np

from engine.algorithms.base import Algorithm
from engine.algorithms.learner import Learner
from engine.jit import kernel
from engine.mdp import Array, start_value

_EVEN = np.zeros(0, np.int64)


def rms_error(values: Array, target: Array, weights: Array | None = None) -> float:
    """Over the states that have both an estimate and a finite target."""
    return _rms_error(values, target, _EVEN if weights is None else weights)


@kernel
def _rms_error(values: Array, target: Array, weights: Array) -> float:
    squares = total = 0.0
    for s in range(len(values)):
        if np.isfinite(values[s] - target[s]):
            weight = weights[s] if len(weights) else 1
            squares += weight * (values[s] - target[s]) ** 2
            total += weight
    return np.sqrt(squares / total)


def value_at_start(algorithm: Algorithm, values: Array) -> float:
    """The expected return of one of this run's episodes, according to `values`."""
    if isinstance(algorithm, Learner) and algorithm.start >= 0:
        return float(values[algorithm.start])
    return start_value(algorithm.mdp, values)


class Earnings:
    """What a run's greedy policy really earns an episode. Where it knows nothing, it is random."""

    def __init__(self) -> None:
        self.policy, self.earned = np.zeros(0), np.nan

    def of(self, algorithm: Algorithm) -> float:
        if not np.array_equal(policy := algorithm.greedy_mix(), self.policy):
            exact = algorithm.model.evaluate(policy)
            self.policy, self.earned = policy, value_at_start(algorithm, exact.values)
        return self.earned
