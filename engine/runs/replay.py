"""A run played again from its start: for its pinned moments, and for an animation."""

from collections.abc import Iterator, Sequence
from itertools import count as counting
from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from ..algorithms.machinery import FOREVER
from ..support import Check, Declared, InputError, carry_on, option
from ..worlds import Model
from .run import Run
from .setup import Setup
from .snapshot import Snapshot
from .stepping import Slices, step, to_count

FRAMES, MOST_FRAMES, WALKED = 40, 300, 40


class Animation(Declared):
    first: int = option(0, "From sweep or episode", "How many are done in the first frame.", ge=0)
    last: int | None = option(
        None, "To sweep or episode", "How many are done in the last. Auto: the run's end.", ge=0
    )
    frames: Literal["steps", "evenly", "ever-faster"] | None = option(
        None,
        "Frames",
        "One for each step or state, for each sweep or episode, or at growing intervals. "
        "Auto: at growing intervals, and then a learner's last episode step by step.",
    )
    pace: float = option(6.0, "Frames a second", "How fast it plays.", ge=0.1, le=50)

    @model_validator(mode="after")
    def _runs_forward(self) -> Self:
        if self.last is not None and self.last < self.first:
            raise InputError(f"it cannot run from {self.first:,} back to {self.last:,}.")
        return self


def pinned(setup: Setup, model: Model, check: Check = carry_on) -> Iterator[Snapshot]:
    """The run at each of its pins."""
    (run,) = _started(setup.runs, model)
    for pin in setup.pins:
        _work(to_count([run], pin), check)
        yield run.snapshot().prepared()


def animated(
    setups: Sequence[Setup], model: Model, animation: Animation, check: Check = carry_on
) -> Iterator[list[Snapshot]]:
    """For each frame, a snapshot of each run."""
    runs = _started(setups, model)
    _work(to_count(runs, FOREVER if animation.last is None else animation.last), check)
    first, last = animation.first, max(run.algorithm.count for run in runs)
    if first > last:
        raise InputError(f"The run ends after {last:,}, so it never gets to {first:,}.")
    ends = [run.algorithm.tick for run in runs]

    def at(count: int) -> list[Snapshot]:
        _work(to_count(runs, count), check)
        return [run.snapshot() for run in runs]

    def walk(most: int, to_the_end: bool) -> Iterator[list[Snapshot]]:
        longest = max(end - run.algorithm.tick for run, end in zip(runs, ends, strict=True))
        stride = -(-longest // most) if to_the_end else 1
        for _ in counting() if to_the_end else range(most):
            left = [(run, end - run.algorithm.tick) for run, end in zip(runs, ends, strict=True)]
            if not any(ticks for _, ticks in left):
                return
            for run, ticks in left:
                _work(step([run], 0, min(stride, ticks)), check)
            yield [run.snapshot() for run in runs]
        yield at(last)

    if animation.frames == "steps":
        yield at(first)
        yield from walk(MOST_FRAMES, True)
    elif animation.frames == "evenly":
        yield from map(at, sorted({*np.linspace(first, last, MOST_FRAMES).round().astype(int)}))
    else:
        walks = not animation.frames and last > first and any(r.algorithm.samples for r in runs)
        span = last - walks - first
        later = np.geomspace(1, max(span, 1), FRAMES).round().astype(int).tolist()
        yield from (at(first + i) for i in sorted({*range(10), *later}) if i <= span)
        yield from walk(WALKED, False) if walks else ()


def _started(setups: Sequence[Setup], model: Model) -> list[Run]:
    runs = [Run(setup, model, watched=True) for setup in setups]
    for run in runs:
        run.solve()
    return runs


def _work(slices: Slices, check: Check) -> None:
    check()
    for _ in slices:
        check()
