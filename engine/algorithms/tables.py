"""Reading a learner's table. An entry that was never updated is NaN: unvisited is not 0."""

import numpy as np

from engine.jit import kernel
from engine.mdp import Array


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
        values[s] = np.nan
        for entry in table[s]:
            if entry.noise > 0 and not entry.value <= values[s]:
                values[s] = entry.value
