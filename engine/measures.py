"""Numbers that say how good an estimate is."""

import numpy as np

from engine.algorithms.base import Algorithm
from engine.algorithms.learner import Learner
from engine.mdp import Array, start_value


def rms_error(values: Array, target: Array, weights: Array | None = None) -> float:
    """Over the states that have both an estimate and a finite target."""
    with np.errstate(invalid="ignore", over="ignore"):
        squares = (values - target) ** 2
    counted = np.isfinite(squares)
    if weights is None:
        total, weight = squares.sum(where=counted), np.count_nonzero(counted)
    else:
        total, weight = squares[counted] @ weights[counted], weights[counted].sum()
    return float(np.sqrt(total / weight)) if weight else np.nan


def value_at_start(algorithm: Algorithm, values: Array) -> float:
    """The expected return of one of this run's episodes, according to `values`."""
    if isinstance(algorithm, Learner) and algorithm.start >= 0:
        return float(values[algorithm.start])
    return start_value(algorithm.mdp, values)


class Earnings:
    """What a run's greedy policy really earns an episode. Where it knows nothing, it is random."""

    def __init__(self) -> None:
        self.choice, self.earned = np.zeros(0), np.nan

    def of(self, algorithm: Algorithm) -> float:
        choice, model = algorithm.greedy(), algorithm.model
        if not np.array_equal(choice, self.choice):
            exact = model.evaluate(model.always(choice))
            self.choice, self.earned = choice, value_at_start(algorithm, exact.values)
        return self.earned


def half_width(entries: Array) -> Array:
    """Half of each estimate's 95% confidence interval. NaN with too few targets to tell."""
    from scipy.special import stdtrit

    with np.errstate(divide="ignore", invalid="ignore"):
        freedom = 1 / entries["noise"] - 1  # the effective sample size, less one
        width = stdtrit(freedom, 0.975) * np.sqrt(entries["spread"] / freedom)
    return np.where(np.isfinite(freedom) & (freedom > 0.99), width, np.nan)


def intervals_are_exact(algorithm: Algorithm) -> bool:
    """Only first-visit prediction averages independent returns from one fixed policy."""
    return (
        isinstance(algorithm, Learner)
        and algorithm.name == "mc-prediction"
        and algorithm.options.visits == "first"
        and algorithm.agent.rules.alpha == algorithm.agent.rules.alpha_decay == 1
        and not algorithm.now("cuts")
    )
