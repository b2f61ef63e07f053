"""One algorithm at work on one world: forward in slices, and back through checkpoints."""

from bisect import bisect_right
from time import perf_counter

import numpy as np

from ..algorithms.exact_answer import Exact
from ..algorithms.machinery import FOREVER, Algorithm
from ..exact import Solution
from ..worlds import Model, World
from .curves import Curves, Recorder
from .setup import Setup
from .snapshot import Snapshot

SLICE = 0.01  # seconds in one call of a kernel
CHECKPOINT_BYTES = 128 * 2**20
MOST_CHECKPOINTS = 512


class Run:
    """With `watched`, it also keeps curves and checkpoints. `before` is the last snapshot before
    an edit of the world; its estimates carry over."""

    def __init__(
        self, setup: Setup, model: Model, watched: bool = False, before: Snapshot | None = None
    ) -> None:
        self.setup, self.model = setup, model
        self.algorithm = setup.start(model)
        past = Curves()
        if before is not None:
            self._carry_over(before)
            past = before.curves.edited(before.algorithm.count)
        self.algorithm.warm_up()
        self.recorder = Recorder(model.n_states, past) if watched else None
        self.checkpoints = [self.algorithm.copy()] if watched else []
        self.checkpoint_gap, self.checkpoint_due = 0.04, 0.04
        self.targets: list[Solution] = []  # what the estimates should converge to, in each phase
        self.knows_optimal = False
        self.frontier = self.furthest = 0  # the highest tick so far, and the highest count
        self.seconds = 0.0  # spent on getting there
        self.pace = 256  # ticks in a slice

    def _carry_over(self, before: Snapshot) -> None:
        if not self.algorithm.can_inherit():
            self.algorithm.remarks.append(
                "The estimates start afresh after the edit: with γ = 1, a loop whose rewards add "
                "up to nothing would keep an outdated value for ever."
            )
            return
        theirs = self.model.world.same_states(self.model, before.model)
        states = np.flatnonzero(theirs >= 0)
        self.algorithm.inherit(before.algorithm, states, theirs[states])

    def solve(self) -> None:
        """Find the exact answers. It only reads the run, so another thread may do it."""
        first = self.checkpoints[0] if self.checkpoints else self.algorithm
        self.targets = [each.target() for each in first.in_each_phase()]
        if self.recorder:
            self.find_optimal()

    def find_optimal(self) -> None:
        for phase in self.model.phases:
            phase.optimal()
        self.knows_optimal = True

    @property
    def target(self) -> Solution | None:
        return self.targets[self.algorithm.phase] if self.targets else None

    def advance(self, tick: int = FOREVER, count: int = FOREVER, seconds: float = np.inf) -> bool:
        """Work toward a tick, or a number of sweeps or episodes. False if time ran out first."""
        deadline = perf_counter() + seconds
        algorithm = self.algorithm
        self._record()
        while not algorithm.done and algorithm.tick < tick and algorithm.count < count:
            if (began := perf_counter()) > deadline:
                return False
            start, due = algorithm.tick, self.recorder.due if self.recorder else FOREVER
            algorithm.advance(min(tick, start + self.pace), min(count, due))
            took = perf_counter() - began
            if algorithm.tick == start + self.pace or took > SLICE:
                fits = int((algorithm.tick - start) * SLICE / max(took, 1e-7))
                self.pace = max(1, min(fits, 4 * self.pace))
            if algorithm.tick > self.frontier:
                self.frontier, self.furthest = algorithm.tick, algorithm.count
                self.seconds += took
                self._record()
        return True

    def _record(self) -> None:
        algorithm = self.algorithm
        if self.recorder is None:
            return
        if self.recorder.unmeasured and self.target is not None:
            self.recorder.catch_up(self.target.values)
        if algorithm.count >= self.recorder.due or (algorithm.done and not self.recorder.complete):
            self.recorder.sample(algorithm, None if self.target is None else self.target.values)
        if self.seconds >= self.checkpoint_due:
            self.checkpoints.append(algorithm.copy())
            size = sum(checkpoint.size for checkpoint in self.checkpoints)
            if size > CHECKPOINT_BYTES or len(self.checkpoints) > MOST_CHECKPOINTS:
                self.checkpoints = self.checkpoints[::2]
                self.checkpoint_gap *= 2
            self.checkpoint_due = self.seconds + self.checkpoint_gap

    def approach(self, tick: int = FOREVER, count: int = FOREVER) -> None:
        """Jump, back or forward, to the last known point from which `advance` gets there."""

        def is_past(algorithm: Algorithm) -> bool:
            # Later in the same episode the count is the same, so an equal one may be too late.
            return algorithm.tick > tick or algorithm.count >= count

        index = bisect_right(self.checkpoints, False, key=is_past)
        checkpoint = self.checkpoints[max(index - 1, 0)]
        if is_past(self.algorithm) or checkpoint.tick > self.algorithm.tick:
            self.algorithm = checkpoint.copy()

    def snapshot(self) -> Snapshot:
        self._record()
        algorithm = self.algorithm.copy()
        curves = self.recorder.until(algorithm) if self.recorder else Curves()
        values, target = algorithm.values(), self.target
        if target is not None and algorithm.samples and not self.setup.world.given:
            # Where the truth is infinite, a learner's number only tells how long it has run.
            np.copyto(values, target.values, where=np.isinf(target.values) & ~np.isnan(values))
        progress = curves, self.frontier, self.furthest, self.seconds
        optimal = algorithm.model.optimal() if self.knows_optimal else None
        return Snapshot(self.setup, algorithm, values, target, optimal, *progress)


def solve_exactly(world: World, policy: str = "optimal", painted: str = "") -> Snapshot:
    setup = Setup(world, Exact, Exact.Options.parse({"policy": policy}), painted)
    model, began = Model(world), perf_counter()
    solved = Run(setup, model)
    solved.solve()
    solved.seconds = perf_counter() - began
    return solved.snapshot()
