"""Experience: all that an update sees, whoever has made it."""

from typing import Any, NamedTuple

import numpy as np

from ...mdp import Array
from ...support import inline, record
from .tables import Table, entry_of

# `previous` is the step of this episode that last visited the same entry, and negative if none
# did. `transition` and `explored` are for display. An algorithm may fill in the behaviour's
# `probability` of the action, the return `G` that followed, and the entry's eligibility `trace`.
STEP = record("reward probability G trace", "state action previous transition explored")


class Transition(NamedTuple):
    state: int
    action: int
    reward: float
    next_state: int  # the table's row of zeros, if `terminated`
    terminated: bool


class Trajectory(NamedTuple):
    """The episode so far."""

    steps: Array
    counts: Array  # shared with the tables


@inline
def length_of(episode: Trajectory) -> int:
    return episode.counts[0].t


@inline
def backward(episode: Trajectory) -> range:
    return range(length_of(episode) - 1, -1, -1)


@inline
def last_visit(episode: Trajectory, entry: Any) -> int:
    """The step of this episode that last visited a table's entry; negative if none has."""
    return entry.last - 1 - (episode.counts[0].steps - length_of(episode))


@inline
def is_first_visit(step: Any) -> bool:
    return step.previous < 0


@inline
def work_out_returns(episode: Trajectory, first: int, G: float, gamma: float) -> None:
    """For each step from `first` on. G is what follows the last one."""
    for t in range(length_of(episode) - 1, first - 1, -1):
        episode.steps[t].G = G = episode.steps[t].reward + gamma * G


@inline
def append(episode: Trajectory, Q: Table, t: Transition) -> Any:
    counts, entry = episode.counts[0], entry_of(Q, t.state, t.action)
    length, steps = counts.t, counts.steps
    step = episode.steps[np.uint32(length)]
    step.state, step.action, step.reward = t.state, t.action, t.reward
    step.previous = last_visit(episode, entry)
    counts.t, counts.steps, entry.last = length + 1, steps + 1, steps + 1
    entry.visits += 1
    return step
