"""Numbers that say how good an estimate is."""

import numpy as np

from ..algorithms.machinery import Algorithm
from ..mdp import Array
from ..support import kernel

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


class GreedyReturn:
    """The expected return of a run's greedy policy, which is random where it knows nothing."""

    def __init__(self) -> None:
        self.policy, self.phase, self.value = np.zeros(0), 0, np.nan

    def of(self, algorithm: Algorithm) -> float:
        policy = algorithm.greedy_mix()
        if algorithm.phase != self.phase or not np.array_equal(policy, self.policy):
            self.policy, self.phase = policy, algorithm.phase
            self.value = algorithm.start_value(algorithm.model.evaluate(policy).values)
        return self.value


class MeanReturn:
    """Of the episodes since it was last asked; NaN if there were none."""

    episodes, total = 0, 0.0

    def of(self, algorithm: Algorithm) -> float:
        episodes, total = algorithm.score()[:2]
        new, gain = episodes - self.episodes, total - self.total
        self.episodes, self.total = episodes, total
        return gain / new if new else np.nan
