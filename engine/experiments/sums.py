"""Running sums over seeds, so that an experiment's memory does not grow with their number."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..mdp import Array
from ..support import kernel

SHIFT, COUNT, ABOVE, BELOW, POWERS = range(5)  # the rows of the totals; the powers from 1 upward


@dataclass(frozen=True)
class Sums:
    """Of each number's finite samples, less the first of them so that no digits are lost."""

    totals: Array

    @classmethod
    def empty(cls, size: int, powers: int = 2) -> Self:
        return cls(np.zeros((POWERS + powers, size)))

    def plus(self, samples: Array) -> Self:
        """A row for each seed. They are added one by one, so batches make no difference."""
        _add(totals := self.totals.copy(), np.ascontiguousarray(samples).reshape(len(samples), -1))
        return type(self)(totals)

    def part(self, which: slice) -> Self:
        return type(self)(self.totals[:, which])

    @property
    def infinite(self) -> Array:
        return (self.totals[ABOVE] + self.totals[BELOW]).astype(int)

    def mean(self) -> tuple[Array, Array]:
        """With half its 95% interval. With no finite sample, it is that of the infinite ones."""
        shift, n, above, below, total, squares = self.totals[: POWERS + 2]
        with np.errstate(all="ignore"):
            endless = np.where(above > 0, np.inf, 0) - np.where(below > 0, np.inf, 0)
            mean = np.where((n == 0) & (above + below > 0), endless, shift + total / n)
            return mean, _half_width(squares - total**2 / n, n)

    def variance(self) -> tuple[Array, Array]:
        """The same for the samples' variance, which needs four powers."""
        n = self.totals[COUNT]
        with np.errstate(all="ignore"):
            m1, m2, m3, m4 = self.totals[POWERS:] / n
            second, fourth = m2 - m1**2, m4 - 4 * m1 * m3 + 6 * m1**2 * m2 - 3 * m1**4
            unbiased = n / np.maximum(n - 1, 1)
            variance = np.where(n > 0, np.maximum(second, 0) * unbiased, np.abs(self.mean()[0]))
            return variance, _half_width(n * (fourth - second**2), n) * unbiased


def _half_width(squared_deviations: Array, n: Array) -> Array:
    from scipy.special import stdtrit

    sizes, which = np.unique(n, return_inverse=True)  # mostly one, and the quantile is slow
    quantile = stdtrit(sizes - 1, 0.975)[which]
    return quantile * np.sqrt(np.maximum(squared_deviations, 0) / (n - 1) / n)


def median(samples: Array) -> tuple[Array, Array]:
    """Over the seeds that have a number, with half the width of its 95% interval by ranks."""
    ordered, n = np.sort(samples, axis=0), np.count_nonzero(~np.isnan(samples), axis=0)

    def at(rank: Array) -> Array:
        return np.take_along_axis(ordered, np.clip(rank, 0, np.maximum(n - 1, 0))[None], 0)[0]

    reach = np.ceil(0.98 * np.sqrt(n) - 0.5).astype(int)
    with np.errstate(invalid="ignore"):
        width = np.where(n > 5, at(n // 2 + reach) - at((n - 1) // 2 - reach), np.nan)
        return at((n - 1) // 2) / 2 + at(n // 2) / 2, np.where(
            np.isfinite(width), width / 2, np.nan
        )


@kernel
def _add(totals: Array, samples: Array) -> None:
    for seed in range(len(samples)):
        for i in range(samples.shape[1]):
            sample = samples[seed, i]
            if np.isfinite(sample):
                if totals[COUNT, i] == 0:
                    totals[SHIFT, i] = sample
                totals[COUNT, i] += 1
                deviation = sample - totals[SHIFT, i]
                totals[POWERS, i] += deviation
                totals[POWERS + 1, i] += deviation * deviation
                if len(totals) > POWERS + 2:
                    totals[POWERS + 2, i] += deviation**3
                    totals[POWERS + 3, i] += deviation**4
            elif not np.isnan(sample):
                totals[ABOVE if sample > 0 else BELOW, i] += 1
