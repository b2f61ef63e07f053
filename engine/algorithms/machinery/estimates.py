"""A learner's estimates and how far to trust them. Unvisited is NaN, not 0."""

import numpy as np

from ...mdp import Array
from ...support import inline, kernel


def known(entries: Array) -> Array:
    return np.where(entries["noise"] > 0, entries["value"], np.nan)


def largest_known(table: Array) -> Array:
    """Each state's value: V, or its largest Q."""
    values = np.empty(len(table) - 1)
    _largest_known(table, values)
    return values


@kernel
def _largest_known(table: Array, values: Array) -> None:
    for s in range(len(values)):
        values[s] = largest_known_in(table, s)


@inline
def largest_known_in(table: Array, row: int) -> float:
    largest = -np.inf
    for a in range(table.shape[1]):
        entry = table[np.uint32(row), a]
        value = entry.value if entry.noise > 0 else -np.inf
        largest = value if value > largest else largest
    return largest if largest > -np.inf else np.nan


def standard_error(entries: Array) -> Array:
    """How much each estimate would scatter if its targets were independent. NaN with too few."""
    with np.errstate(divide="ignore", invalid="ignore"):
        freedom = 1 / entries["noise"] - 1  # the effective sample size, less one
        usable = (freedom > 0) & (freedom < np.inf)
        return np.where(usable, np.sqrt(entries["spread"] / freedom), np.nan)


def half_width(entries: Array, span: float) -> Array:
    """Half of the 95% interval of unbiased estimates whose targets may lie `span` apart."""
    from scipy.special import stdtrit

    with np.errstate(divide="ignore", invalid="ignore"):
        n = 1 / entries["noise"]
        # Student's alone is far too narrow while a rare return has come seldom or never. By the
        # rule of three, its probability may still be 3/n.
        width = np.hypot(stdtrit(n - 1, 0.975) * standard_error(entries), 3 * span / n)
        return np.where(n > 1.99, width, np.nan)
