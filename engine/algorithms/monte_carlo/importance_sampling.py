"""Importance sampling (Sutton & Barto, §5.5 and §5.6): learn about one policy from the episodes
of another.

A return is weighted by W, how much likelier its actions are under the target π than under the
behaviour b. Ordinary sampling averages W·G; weighted sampling divides by the sum of W instead
of by the number of returns.
"""

from typing import Literal

import numpy as np

from ...mdp import Array
from ...support import Declared, InputError, inline, option
from ..machinery import ORDINARY, WEIGHTED, Learner, Table, Target, entry_of, move_by


@inline
def average_ordinary(Q: Table, s: int, a: int, W: float, G: float, alpha: float) -> None:
    """Q ← Q + α [W·G − Q]"""
    move_by(Q, s, a, Target(0.0, W, G), alpha, ORDINARY)


@inline
def average_weighted(Q: Table, s: int, a: int, W: float, G: float, alpha: float) -> None:
    """Q ← Q + (W / C) [G − Q], where C = ΣW. Keeping the mean of W allows any α, not only 1/n."""
    entry = entry_of(Q, s, a)
    entry.weight = (1 - alpha) * entry.weight + alpha * W
    if W > 1e-200:  # a smaller weight counts for nothing, and its share might be 0 / 0
        share, error = alpha * W / entry.weight, G - entry.value
        # The heaviest returns are often the most unusual, so the spread weighs them by W².
        variance = (1 - share) * ((1 - share) * entry.noise * entry.spread + (share * error) ** 2)
        move_by(Q, s, a, Target(0.0, 1.0, G), share, WEIGHTED)
        entry.spread = variance / entry.noise


class Sampling(Declared):
    sampling: Literal["weighted", "ordinary"] = option(
        "weighted", "Sampling", "Divide by the sum of the importance weights, or by their number."
    )


class OffPolicy(Learner):
    on_policy, weighs_returns = False, True

    @property
    def main_source(self) -> int:  # type: ignore[override]
        return WEIGHTED if self.options.sampling == "weighted" else ORDINARY

    def covering(self, needed: Array, name: str) -> Array:
        """The behaviour policy, if it tries every action that the target may take."""
        behaviour = self.resolve(name)
        for s, a in np.argwhere(needed & (behaviour == 0))[:1]:
            raise InputError(
                f"behavior: it never takes '{self.model.actions[a]}' in {self.model.label(s)}, "
                "which the target policy needs, so nothing could be learned about that."
            )
        return behaviour
