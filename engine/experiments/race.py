"""Running an experiment on all cores. Seeds go to the threads in batches, and are added up in
their own order, so the results do not depend on the number of threads or on their speed."""

import os
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace

from ..support import STACK_BYTES, Cancelled, Check, carry_on, place
from ..worlds import Model
from .experiment import Entry, Experiment
from .lines import Line, lines_of
from .policy_flips import find_flips
from .results import Results
from .trial import GLIMPSE_SECONDS, Contender, Trials, draws_quickly

BATCH_SECONDS = 0.1
MOST_ROWS = 40_000  # in a batch, which makes 5 MB


class Lane:
    """One entry's way through its seeds."""

    def __init__(self, entry: Entry, model: Model, experiment: Experiment, check: Check) -> None:
        self.entry, self.model, self.experiment, self.check = entry, model, experiment, check
        self.contender: Contender | None = None
        self.lines: tuple[Line, ...] = ()
        self.glimpse: tuple[Line, ...] = ()  # of its first seed, until that has finished
        self.claimed, self.pace = 0, 0.0  # seeds; the seconds that one takes, once that is known
        self.under_way: deque[Future[Trials]] = deque()
        self.scouting, self.lock = False, threading.Lock()
        # Each seed has a model of its own, if its world is drawn afresh and that takes work.
        self.singly = experiment.redraw and not draws_quickly(entry.setup)

    def claim(self, may_scout: bool) -> tuple[range, float]:
        """The next seeds, and the time allowed. While its pace is unknown it either goes alone for
        as many as that time allows, or takes one."""
        points = len(self.contender.marks) if self.contender else self.experiment.points
        most = 1 if self.singly else MOST_ROWS // max(points, 1)
        self.scouting, left = may_scout and not self.pace, self.entry.seeds - self.claimed
        n = most if self.scouting else 1
        if self.pace:  # a lone entry's last batches are shorter, so that the threads end together
            seconds = BATCH_SECONDS if may_scout else min(BATCH_SECONDS, left * self.pace / 4)
            n = int(max(seconds, BATCH_SECONDS / 8) / self.pace)
        seeds = range(self.claimed, self.claimed + min(max(min(n, most), 1), left))
        self.claimed = seeds.stop
        return seeds, BATCH_SECONDS / 3 if self.scouting else float("inf")

    def work(self, seeds: range, allowed: float) -> Trials:
        with place(self.entry.label):
            if self.singly and seeds.start:
                setup = self.experiment.seeded(self.entry, seeds.start)
                own = Contender(setup, Model(setup.world, self.check), self.experiment)
                return replace(own.trials(range(1), self.check), snapshot=None)
            with self.lock:
                setup = self.entry.setup
                self.contender = self.contender or Contender(setup, self.model, self.experiment)
            return self.contender.trials(seeds, self.check, allowed, self._glimpse)

    def _glimpse(self, trials: Trials) -> None:
        assert self.contender
        lines = (line.plus(trials) for line in lines_of(self.entry, self.contender, trials))
        self.glimpse = tuple(replace(line, seeds=0) for line in lines)

    def collect(self) -> bool:
        """Add up the batches that are done, as far as they are next. Whether there were any."""
        before = self.lines
        while self.under_way and self.under_way[0].done():
            trials = self.under_way.popleft().result()
            assert self.contender
            self.lines = self.lines or lines_of(self.entry, self.contender, trials)
            self.lines = tuple(line.plus(trials) for line in self.lines)
            self.pace = max(trials.seconds, 1e-6) / len(trials.rows)
            if self.scouting:
                self.scouting, self.claimed = False, len(trials.rows)
        if self.lines and self.lines[0].seeds == self.entry.seeds:
            self.contender = None
        return self.lines is not before

    def is_ready(self, threads: int) -> bool:
        busy = self.scouting or len(self.under_way) >= 4 * threads
        return self.claimed < self.entry.seeds and not busy


def run_experiment(
    experiment: Experiment,
    threads: int | None = None,
    report: Callable[[Results], None] = lambda results: None,
    check: Check = carry_on,
) -> Results:
    """`report` gets the results so far after every batch, and during a long first run."""
    entries, threads = experiment.entries(), threads or os.cpu_count() or 1
    planned, ended = sum(entry.seeds for entry in entries), False

    def still_wanted() -> None:
        check()
        if ended:
            raise Cancelled

    models: dict[str, list[Model]] = {}  # by how their worlds print, which some may share
    lanes = []
    for entry in entries:
        alike = models.setdefault(repr(world := entry.setup.world), [])
        if not (model := next((each for each in alike if each.world == world), None)):
            with place(entry.label):
                alike.append(model := Model(world, check))
        lanes.append(Lane(entry, model, experiment, still_wanted))

    def so_far() -> Results:
        lines = [line for lane in lanes for line in lane.lines or lane.glimpse]
        return Results(experiment, entries, lines, planned)

    waiting, running = deque(lanes), dict[Future[Trials], Lane]()  # in turns: all fill in together
    threading.stack_size(STACK_BYTES)
    with ThreadPoolExecutor(threads) as pool:
        try:
            while waiting or running:
                while waiting and len(running) < 2 * threads:
                    lane = waiting.popleft()
                    future = pool.submit(lane.work, *lane.claim(len(lanes) >= 2 * threads))
                    lane.under_way.append(future)
                    running[future] = lane
                    waiting += [lane] * lane.is_ready(threads)
                done = wait(running, GLIMPSE_SECONDS / 2, FIRST_COMPLETED).done
                if not done and any(lane.glimpse and not lane.lines for lane in running.values()):
                    report(so_far())
                for future in done:
                    was_waiting = (lane := running.pop(future)).is_ready(threads)
                    future.result()
                    if lane.collect():
                        report(so_far())
                    waiting += [lane] * (lane.is_ready(threads) and not was_waiting)
        finally:
            ended = True  # after an error or Ctrl+C the other batches must stop too
            pool.shutdown(cancel_futures=True)
    results = replace(so_far(), flips=find_flips(experiment, check))
    report(results)
    return results
