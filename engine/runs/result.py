"""The result of a solve or a run, in the one shape that the API and the command line share."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from ..mdp import Array
from .snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class Result:
    """Arrays follow the order of `states`. NaN means no estimate, ±∞ no finite value."""

    snapshot: Snapshot
    values: Array
    choice: Array  # per state, the index of a greedy action, or -1
    exact: Array  # what `values` should converge to
    start_value: float
    work: dict[str, int]
    seconds: float
    notes: list[str]

    @cached_property
    def q(self) -> Array:
        Q = self.snapshot.algorithm.q()
        if self.snapshot.algorithm.samples:
            Q[np.isinf(self.values)] = np.nan  # they only tell how long it has run
        return Q

    @property
    def states(self) -> list[str]:
        return self.snapshot.model.labels

    @property
    def actions(self) -> list[str]:
        return list(self.snapshot.model.actions)

    @property
    def policy(self) -> list[str | None]:
        names = [*self.actions, None]
        return [names[a] for a in self.choice.tolist()]

    @property
    def evaluated(self) -> list[list[str]] | None:
        """If the values are those of a given policy, the actions that it mixes in each state."""
        algorithm, actions = self.snapshot.algorithm, self.actions
        if algorithm.policy is None or algorithm.controls:
            return None
        return [list(compress(actions, row)) for row in (algorithm.policy > 0).tolist()]

    @property
    def probabilities(self) -> Array | None:
        """π(a | s), if it acts by softmax, as the policy gradient methods do."""
        return self.snapshot.algorithm.probabilities()

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Result":
        algorithm, target = snapshot.algorithm, snapshot.target
        exact = np.full(len(snapshot.values), np.nan) if target is None else target.values
        choice = np.where(np.isfinite(snapshot.values), snapshot.policy, -1)
        facts = algorithm.start_value(snapshot.values), algorithm.work(), snapshot.seconds
        return cls(snapshot, snapshot.values, choice, exact, *facts, snapshot.notes)

    def to_json(self) -> dict[str, Any]:
        return {
            "states": self.states,
            "actions": self.actions,
            "values": plain(self.values),
            "q": plain(self.q),
            "policy": self.policy,
            "evaluated": self.evaluated,
            "probabilities": None if (pi := self.probabilities) is None else plain(pi),
            "start_value": plain(self.start_value),
            "exact": plain(self.exact),
            **dict.fromkeys(("sweeps", "backups", "episodes", "steps")),
            **self.work,
            "seconds": self.seconds,
            "notes": self.notes,
        }


def plain(numbers: Any) -> Any:
    """Numbers as strict JSON holds them: None for those that are not finite."""
    return np.where(np.isfinite(numbers), numbers, np.array(None)).tolist()
