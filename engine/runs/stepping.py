"""Moving runs on and back, one alone or several side by side. Each function yields between slices
of its work: whether that is a moment to show."""

from collections.abc import Iterator, Sequence
from time import perf_counter

from ..algorithms.machinery import FOREVER
from .run import SLICE, Run

Slices = Iterator[bool]


def to_tick(runs: Sequence[Run], tick: int) -> Slices:
    for run in runs:
        yield from _advance(run, tick=tick, show=False)


def to_count(runs: Sequence[Run], count: float = FOREVER, show: bool = True) -> Slices:
    """To a number of sweeps or episodes. Several runs go in strides, so that whenever they are
    shown, all have done as many."""
    count, stride = int(min(count, FOREVER)), 1
    if len(runs) == 1:
        yield from _advance(runs[0], count=count, show=show)
        return
    for run in runs:
        run.approach(count=count)
    while behind := [r for r in runs if r.algorithm.count < count and not r.algorithm.done]:
        mark = min(count, min(run.algorithm.count for run in behind) + stride)
        began = perf_counter()
        for run in behind:
            while not run.advance(count=mark, seconds=SLICE):
                if perf_counter() > began + 10 * SLICE:  # one episode may take for ever
                    yield show
        stride = 2 * stride if perf_counter() < began + SLICE else max(stride // 2, 1)
        yield show


def step(runs: Sequence[Run], size: int, steps: int) -> Slices:
    """`size` is an index into each algorithm's `step_units`."""
    if size == 1:
        yield from to_count(runs, max(run.algorithm.count for run in runs) + steps)
        return
    for run in runs:
        if size == 0:
            yield from _advance(run, tick=run.algorithm.tick + steps, show=len(runs) == 1)
            continue
        unit = run.algorithm.step_units[size]  # of several sweeps
        goal = run.algorithm.completed(unit)[0] + steps
        while run.algorithm.completed(unit)[0] < goal and not run.algorithm.done:
            yield from _advance(run, count=run.algorithm.count + 1)
            yield True


def step_back(runs: Sequence[Run], size: int, steps: int) -> Slices:
    def begun(run: Run) -> int:
        algorithm = run.algorithm
        return sum(algorithm.completed(algorithm.step_units[size])) if size else algorithm.tick

    furthest = max(map(begun, runs))
    if size == 1:
        # Back from the one that is least far, or it would have to go forward to meet the others.
        least = min((begun(run) for run in runs if not run.algorithm.done), default=furthest)
        yield from to_count(runs, max(least - steps, 0), show=False)
        return
    for run in runs:
        # One that has finished waits until the others are back where it stopped.
        goal = max((furthest if run.algorithm.done else begun(run)) - steps, 0)
        if size == 0:
            yield from to_tick([run], goal)
            continue
        unit = run.algorithm.step_units[size]
        earlier = (c.tick for c in run.checkpoints if c.completed(unit)[0] < goal)
        run.approach(max(earlier, default=0))
        yield from (False for _ in step([run], size, goal - run.algorithm.completed(unit)[0]))


def _advance(run: Run, tick: int = FOREVER, count: int = FOREVER, show: bool = True) -> Slices:
    run.approach(tick, count)
    while not run.advance(tick, count, SLICE / 2):
        yield show
