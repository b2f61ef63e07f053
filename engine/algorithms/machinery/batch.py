"""Many runs in one call of a kernel.

Whenever the episode loop reaches a mark, it comes here to be measured and is given the next mark.
After the last, all that the learner has changed is put back, and it begins again with the next
seed. So a run of a batch is the same code on the same bits as that run alone.
"""

from typing import Any, NamedTuple

import numpy as np

from ...mdp import Array
from ...support import inline, kernel, record, seldom
from .estimates import largest_known_in
from .random_numbers import reseed

# What is measured at a mark. A return, a length and a share are of the stretch since the last.
ROW = record(
    "sweeps backups episodes steps seconds error error-all estimate bias squared-error return "
    "length reward share counted earned coverage",
    "",
)
MARK = record("", "episodes steps")  # whichever comes first
PROGRESS = record(
    "total",  # this, `scored`, `episodes` and `steps` are as they were at the last mark
    "scored episodes steps run mark under_way first_seed looked_at look_from",
)
COUNTED, IN_SHARE = 1, 2  # an action in a state: whether it counts toward the share, and is of it


class Truth(NamedTuple):
    """What estimates are held against: a row for each phase of the world, and each draw of it."""

    target: Array  # what the method should converge to
    true: Array  # the values themselves, which shared estimates can only come near
    exact: Array  # the target's own "estimate"
    action_kinds: Array  # per state and action: 0, COUNTED or COUNTED + IN_SHARE
    states: Array  # the estimate is these states' values, weighted, and a constant more
    weights: Array  # per phase, with the constant last
    initial: float
    keeps_initial: bool  # whether a state with no estimate counts with its starting value


class Batch(NamedTuple):
    progress: Array  # one PROGRESS record
    marks: Array  # empty for a run alone
    rows: Array  # by run, table and mark
    truth: Truth
    tables: tuple[Array, Array]  # the entries to measure; the second only if rows has room for it
    values: Array  # room for a table's
    memory: Array  # all that the learner changes,
    fresh: Array  # and as it was at first
    payoffs: Array  # per run, the rewards of its own draw of the world; or none


def no_batch(entries: Array) -> Batch:
    line, table, kinds = np.zeros(0), np.zeros((0, 0)), np.zeros((0, 0, 0), np.uint8)
    truth = Truth(table, table, line, kinds, np.zeros(0, np.int64), table, 0.0, False)
    plan = np.zeros(1, PROGRESS), np.zeros(0, MARK), np.zeros((0, 0, 0), ROW)
    memory, no_entries = np.zeros(0, np.uint64), np.zeros((0, 0), entries.dtype)
    return Batch(*plan, truth, (no_entries, no_entries), line, memory, memory, table)


@inline
def case_of(batch: Batch, phase: int) -> int:
    """The row of the truth that holds now. A world that is drawn afresh has one phase."""
    return batch.progress[0].run if len(batch.payoffs) else phase


@seldom
def go_on(
    batch: Batch, nows: Array, all_counts: Array, table_rows: Array, rng: Array, rewards: Array
) -> bool:
    """At a mark. False if the batch is done, or its owner wants a look at this run first."""
    at, now, counts = batch.progress[0], nows[0], all_counts[0]
    if at.under_way:
        measure_run(batch, now, counts, table_rows)
        counts.last_tick -= len(batch.values)  # that took time too
        at.under_way, at.mark = False, at.mark + 1
        if at.run < at.looked_at and at.mark > at.look_from:
            return False
    if at.mark == len(batch.marks):
        at.run, at.mark = at.run + 1, 0
        if at.run == len(batch.rows):
            return False
        at.total = at.scored = at.episodes = at.steps = 0
        ticks_left = counts.last_tick - now.tick
        for i in range(len(batch.memory)):
            batch.memory[i] = batch.fresh[i]
        counts.last_tick = ticks_left
        reseed(rng, at.first_seed + at.run)
        for k in range(batch.payoffs.shape[1]):
            rewards[k] = batch.payoffs[at.run, k]
    now.last_episode, now.step_mark = batch.marks[at.mark].episodes, batch.marks[at.mark].steps
    at.under_way = True
    return True


@inline
def measure_run(batch: Batch, now: Any, counts: Any, table_rows: Array) -> None:
    at, values = batch.progress[0], batch.values
    episodes, steps = now.episodes - at.episodes, counts.steps - at.steps
    for i in range(batch.rows.shape[1]):
        entries = batch.tables[1] if i else batch.tables[0]
        for s in range(len(values)):
            values[s] = largest_known_in(entries, table_rows[s] if len(table_rows) else s)
        row = batch.rows[at.run, i, at.mark]
        measure_values(row, values, batch.truth, case_of(batch, now.phase), now.phase)
        row.episodes, row.steps, row.backups = now.episodes, counts.steps, counts.updates
        row["return"] = (now.total - at.total) / (now.scored - at.scored)  # NaN if there were none
        row.length = steps / max(episodes, 1) if episodes or not steps else np.nan
        row.reward, row.counted = now.reward, now.counted
        row.share = 100 * now.shared / now.counted
        row.sweeps = row.earned = np.nan
    at.total, at.scored, at.episodes, at.steps = now.total, now.scored, now.episodes, counts.steps
    now.shared = now.counted = 0


@inline
def measure_values(row: Any, values: Array, truth: Truth, case: int, phase: int) -> None:
    """The errors are root mean squares, over the states whose exact value is finite."""
    squares = all_squares = 0.0
    measured = all_measured = known = 0
    for s in range(len(values)):
        error = values[s] - truth.target[case, s]
        if np.isfinite(error):
            squares, measured = squares + error * error, measured + 1
        known += not np.isnan(values[s])
        error = (truth.initial if np.isnan(values[s]) else values[s]) - truth.true[case, s]
        if np.isfinite(error):
            all_squares, all_measured = all_squares + error * error, all_measured + 1
    estimate = truth.weights[phase, -1]
    for i, s in enumerate(truth.states):
        if truth.weights[phase, i]:
            value = truth.initial if truth.keeps_initial and np.isnan(values[s]) else values[s]
            estimate += truth.weights[phase, i] * value
    row.error, row["error-all"] = np.sqrt(squares / measured), np.sqrt(all_squares / all_measured)
    row.estimate, row.bias = estimate, estimate - truth.exact[case]
    row["squared-error"], row.coverage = row.bias**2, known / len(values)


@kernel
def measure_planner(rows: Array, values: Array, truth: Truth) -> None:
    measure_values(rows[0], values, truth, 0, 0)
