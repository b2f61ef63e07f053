"""A learner's table of estimates, and the one function that changes an estimate.

A table has a row for each state, and one of zeros for all terminal states. It has a column for each
action, with −∞ where that is not allowed, or a single column if it holds V. States that share an
estimate all use the row of the first of them.
"""

from typing import Any, NamedTuple

import numpy as np

from ...mdp import Array
from ...support import inline, record
from .update_log import LOG_LENGTH

# `spread` is the variance of an entry's targets and `noise` the sum of their squared shares in
# the estimate; together they give its standard error. `last` is the step of the latest visit.
ENTRY = record("value spread noise weight", "count visits last")
# `t` counts the steps of this episode, and `transition` is the world's latest, for the log.
COUNTS = record("", "t steps updates last_tick diverged transition")
NO_ACTION = -1
DIVERGED = 1e150  # an estimate this large means nothing, and its square would soon overflow


class Table(NamedTuple):
    entries: Array
    alpha: float
    alpha_decay: float  # 0 keeps the step size constant
    counts: Array  # one COUNTS record, which all of a learner's tables share
    log: Array  # empty if nobody is going to ask
    source: int  # what the log calls an update of this table
    rows: Array  # each state's; empty unless states share estimates


class Target(NamedTuple):
    """reward + discount × next_value. It is kept in parts so that the log can show the sum."""

    reward: float
    discount: float
    next_value: float


@inline
def row_of(Q: Table, s: int) -> Any:
    return Q.rows[np.uint32(s)] if len(Q.rows) else np.uint32(s)


@inline
def entry_of(Q: Table, s: int, a: int) -> Any:
    return Q.entries[row_of(Q, s), np.uint32(a if Q.entries.shape[1] > 1 else 0)]


@inline
def value_of(Q: Table, s: int, a: int) -> float:
    return entry_of(Q, s, a).value


@inline
def actions_of(Q: Table) -> range:
    return range(Q.entries.shape[1])


@inline
def max_value(Q: Table, s: int) -> float:
    """maxₐ Q(s, a)"""
    row = row_of(Q, s)
    largest = Q.entries[row, 0].value
    for a in range(1, Q.entries.shape[1]):
        value = Q.entries[row, a].value
        largest = value if value > largest else largest
    return largest


@inline
def step_size(Q: Table, count: int) -> float:
    """For an entry's n-th update. With α = 1 and a decay of 1 it is 1/n: the plain average."""
    return Q.alpha / (1 + Q.alpha_decay * (count - 1))


@inline
def next_step_size(Q: Table, s: int, a: int) -> float:
    entry = entry_of(Q, s, a)
    entry.count += 1
    return step_size(Q, entry.count)


@inline
def move_toward(Q: Table, s: int, a: int, target: Target) -> None:
    """Q(s, a) ← Q(s, a) + α [target − Q(s, a)], with the step size α that is due."""
    move_by(Q, s, a, target, next_step_size(Q, s, a), Q.source)


@inline
def move_by(Q: Table, s: int, a: int, target: Target, alpha: float, source: int) -> None:
    entry, counts = entry_of(Q, s, a), Q.counts[0]
    old = entry.value
    error = target.reward + target.discount * target.next_value - old
    new = old + alpha * error
    if not abs(new) < DIVERGED:  # NaN too
        counts.diverged, counts.last_tick = s + 1, 0  # which stops the episode loop
        return
    entry.value = new
    # Where nothing is random the spread would fade into subnormal numbers, which are slow.
    entry.spread = (1 - alpha) * (entry.spread + alpha * error * error) + 1e-200
    entry.noise = (1 - alpha) * (1 - alpha) * entry.noise + alpha * alpha
    counts.updates += 1
    if len(Q.log):
        line = Q.log[(counts.updates - 1) & (LOG_LENGTH - 1)]
        line.step, line.state, line.source = counts.steps, s, source
        line.transition = counts.transition
        line.action = a if Q.entries.shape[1] > 1 else NO_ACTION
        line.old, line.step_size, line.new = old, alpha, new
        line.reward, line.discount, line.next_value = target
