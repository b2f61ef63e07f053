"""Where the optimal policy changes as an option of the world is swept. A tie is not a flip."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..mdp import Array
from ..runs import Setup, Snapshot, solve_exactly
from ..support import Check
from ..worlds import Model
from .experiment import Experiment, at

MOST_FLIPS = 40
PRECISION = 1e-6  # as a share of the swept range


@dataclass(frozen=True)
class Flip:
    value: float
    changes: tuple[tuple[str, str, str], ...]  # state, optimal action below, optimal action above
    below: Setup
    above: Setup
    solved: tuple[Snapshot, ...]  # the exact answer on each side

    def __str__(self) -> str:
        shown = "; ".join(f"{s}: {old} → {new}" for s, old, new in self.changes[:3])
        return shown + (f"; and {len(self.changes) - 3:,} more" if len(self.changes) > 3 else "")


def differ(one: Array, other: Array) -> Array:
    """The states in which two masks of optimal actions have none in common."""
    return np.asarray(one.any(axis=1) & other.any(axis=1) & ~(one & other).any(axis=1))


def find_flips(experiment: Experiment, check: Check) -> tuple[Flip, ...]:
    """Bisect between the swept values, holding on to the actions that were optimal all along."""
    if experiment.sweep is None:
        return ()
    setup = experiment.entries()[0].setup
    declared = setup.world.options().get(experiment.sweep.option)
    if declared is None or declared.type is not float:  # nothing lies between whole numbers
        return ()

    def optimal_at(value: float) -> Array:
        check()
        return Model(at(experiment.sweep, setup, value).world, check).optimal().optimal_actions

    values, model = sorted(experiment.sweep.values), Model(setup.world)
    held, most = optimal_at(values[0]), MOST_FLIPS if model.n_states < 20_000 else 3
    flips: list[Flip] = []
    for low, end in pairwise(values):
        at_end = optimal_at(end)
        while differ(held, at_end).any() and len(flips) < most:
            high = end
            while high - low > PRECISION * (values[-1] - values[0]):
                middle = (low + high) / 2
                flips_below = differ(held, optimal_at(middle)).any()
                low, high = (low, middle) if flips_below else (middle, high)
            now = optimal_at(high)
            flipped = differ(held, now)
            changes = tuple(
                (model.label(s), model.actions[held[s].argmax()], model.actions[now[s].argmax()])
                for s in np.flatnonzero(flipped).tolist()
            )
            # Far enough apart that the two actions no longer look tied.
            margin = 100 * (high - low)
            sides = max(low - margin, values[0]), min(high + margin, values[-1])
            below, above = (at(experiment.sweep, setup, value) for value in sides)
            solved = solve_exactly(below.world), solve_exactly(above.world)
            flips.append(Flip((low + high) / 2, changes, below, above, solved))
            held, low = np.where(flipped[:, None], now, held & now), high
        held = np.where((held & at_end).any(axis=1, keepdims=True), held & at_end, at_end)
    return tuple(flips)
