"""The runs of one entry of an experiment, measured at points that are the same for every seed."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from time import perf_counter
from typing import Any, cast

import numpy as np

from ..algorithms.machinery import FOREVER, Algorithm, Learner
from ..algorithms.machinery.batch import MARK, PROGRESS, ROW, measure_planner
from ..algorithms.machinery.learner import ALONE
from ..mdp import Array
from ..runs import SLICE, GreedyReturn, Run, Setup, Snapshot
from ..runs.greedy_policy import route_of
from ..support import Check, InputError, read_number
from ..worlds import Model
from .experiment import BY_STATE, Experiment
from .truth import for_payoffs, truth_of

GLIMPSE_SECONDS = 0.2
MOST_TICKS = 2**20  # in one call of a kernel
EARNED_SEEDS = 50  # whose greedy policy is evaluated at the end, unless that is the measure


@dataclass(frozen=True)
class Trials:
    """Of some seeds in a row."""

    rows: Array  # a ROW for each seed, each of the algorithm's estimates and each point
    by_state: Array  # likewise a number for each state, if that is the measure
    snapshot: Snapshot | None  # how the first seed of all ended
    seconds: float


Glimpse = Callable[[Trials], None]


class Contender:
    """One setup, ready to run with any seeds. Several threads may do that at once."""

    def __init__(
        self, setup: Setup, model: Model, experiment: Experiment, until: int = FOREVER
    ) -> None:
        """It stops `until` so many sweeps or episodes."""
        self.experiment, self.until, self.run = experiment, until, Run(setup, model)
        self.run.algorithm.stop_logging()
        # A copy has no room for long episodes, and thousands of these may wait for their turn.
        self.algorithm = algorithm = self.run.algorithm = self.run.algorithm.copy()
        self.run.solve()
        self.run.find_optimal()
        self.truth = truth_of(algorithm, self.run.targets, experiment)
        self.names = list(algorithm.estimates())
        self.marks = self._marks() if algorithm.samples else np.zeros(0, MARK)
        self.drawn = experiment.redraw and draws_quickly(setup)

    def trials(
        self, seeds: range, check: Check, allowed: float = np.inf, glimpse: Glimpse | None = None
    ) -> Trials:
        """No seed begins after the seconds `allowed`. Seeds count from the setup's own. `glimpse`
        gets the very first of them now and then, while that is still under way."""
        if not self.algorithm.samples:
            return self._plan(check)
        progress, shape = np.zeros(1, PROGRESS), (len(seeds), len(self.names), len(self.marks))
        world = self.run.setup.world
        payoffs = world.drawn_payoffs(seeds) if self.drawn else None
        batch = ALONE._replace(
            progress=progress,
            marks=self.marks,
            rows=np.empty(shape, ROW),
            truth=self.truth
            if payoffs is None
            else for_payoffs(self.truth, payoffs, self.experiment),
            values=np.empty(self.run.model.n_states),
            payoffs=ALONE.payoffs if payoffs is None else payoffs,
        )
        first = (self.algorithm.options.seed + seeds.start) % 2**64
        progress["first_seed"] = np.uint64(first).astype(np.int64)
        progress["run"], progress["mark"] = -1, len(self.marks)
        run = copy(self.run)
        run.algorithm = cast(Learner, self.algorithm).in_batch(batch)
        return _Playing(self, run, seeds).play(check, allowed, None if seeds.start else glimpse)

    def _marks(self) -> Array:
        options, experiment = self.algorithm.options, self.experiment
        episodes = min(FOREVER if options.episodes is None else options.episodes, self.until)
        steps = FOREVER if options.steps is None else options.steps
        by_steps = steps < FOREVER and (episodes == FOREVER or experiment.against == "steps")
        points = _points(steps if by_steps else options.episodes or episodes, experiment)
        points = points if by_steps else sorted({min(point, episodes) for point in points})
        if experiment.solved_within:  # it is looked at after each episode, and only the end counts
            points = points[-1:]
        return np.array([(episodes, n) if by_steps else (n, steps) for n in points], MARK)

    def _plan(self, check: Check) -> Trials:
        run, greedy, rows = self.run, GreedyReturn(), []
        planner, each_time = run.algorithm, self.experiment.measure == "earned"
        for mark in _sweeps(self.experiment.points):
            check()
            while not run.advance(count=min(mark, self.until), seconds=0.05):
                check()
            rows.append(row := np.full(len(ROW), np.nan).view(ROW))
            measure_planner(row, planner.values(), self.truth)
            row["sweeps"], row["backups"], row["seconds"] = (
                planner.count,
                planner.backups,
                run.seconds,
            )
            ended = planner.done or mark >= self.until
            if ended or each_time:
                row["earned"] = greedy.of(planner)
            if planner.diverged:
                _give_up(row)
            if ended:
                break
        by_state = self.by_state(planner)[None]
        return Trials(np.concatenate(rows)[None, None], by_state, run.snapshot(), run.seconds)

    def by_state(self, algorithm: Algorithm) -> Array:
        """A row for each of its estimates; empty unless the measure has a number for each state."""
        measure, numbers = self.experiment.measure, np.zeros(0)
        if measure == "values":
            values = np.array(list(algorithm.estimates().values()))
            keeps = self.truth.keeps_initial
            return np.where(np.isnan(values), algorithm.initial, values) if keeps else values
        if measure == "visits":
            numbers = algorithm.visits() / max(algorithm.work().get("steps", 0), 1)
        elif measure == "choice":
            named = [read_number(name) for name in algorithm.model.actions]
            ranks = [a if isinstance(n, str) else n for a, n in enumerate(named)]
            numbers = np.array([*ranks, np.nan])[algorithm.greedy()]
        return np.tile(numbers, (len(self.names), 1))


class _Playing:
    """A batch under way. Its kernel comes back only for what Python has to look at."""

    def __init__(self, contender: Contender, run: Run, seeds: range) -> None:
        self.contender, self.experiment, self.run, self.seeds = (
            contender,
            contender.experiment,
            run,
            seeds,
        )
        self.learner = learner = cast(Learner, run.algorithm)
        self.batch, self.at = learner.agent.batch, learner.agent.batch.progress[0]
        self.by_state: list[Array] = []
        self.snapshot: Snapshot | None = None
        self.greedy, self.last = GreedyReturn(), len(self.batch.marks) - 1
        self.follows = learner.has_policy and self.experiment.measure == "earned"
        all_of_them = self.follows or self.experiment.measure in BY_STATE
        some = EARNED_SEEDS if learner.controls else 1
        self.at["looked_at"] = len(seeds) if all_of_them else some - seeds.start
        self.at["look_from"] = 0 if self.follows else self.last

    def play(self, check: Check, allowed: float, glimpse: Glimpse | None) -> Trials:
        at, agent, pace, seconds = self.at, self.learner.agent, 2048, 0.0
        runs, deadline = len(self.seeds), perf_counter() + allowed
        due = GLIMPSE_SECONDS
        by_episode = bool(self.experiment.solved_within and self.learner.has_policy)
        while at["run"] < runs:
            check()
            began = perf_counter()
            if by_episode and at["under_way"]:
                self._one_episode(pace)
            else:
                agent.Q.counts["last_tick"] = self.learner.tick + (1 if by_episode else pace)
                self.learner.play()
            seconds += (took := perf_counter() - began)
            if self.learner.diverged and at["under_way"]:
                self._skip_the_rest()
            elif at["under_way"]:
                pace = max(1, min(int(pace * SLICE / max(took, 1e-7)), 16 * pace, MOST_TICKS))
            if not at["under_way"] and at["run"] < min(runs, at["looked_at"]):
                self._look()
            if glimpse and seconds > due and at["run"] == 0 and at["under_way"]:
                glimpse(self._so_far(seconds))
                due = seconds + max(GLIMPSE_SECONDS, 10 * (perf_counter() - began))
            if began > deadline:
                runs = min(runs, max(at["run"], 0) + 1)
                at["looked_at"] = min(at["looked_at"], runs)
                self.learner.agent = agent = agent._replace(
                    batch=agent.batch._replace(rows=self.batch.rows[:runs])
                )
        rows = self.batch.rows[:runs]
        work = rows["steps"] + rows["backups"]  # a kernel has no clock, so its time is shared out
        rows["seconds"] = work * (seconds / max(work[:, 0, -1].sum(), 1))
        return Trials(rows, np.array(self.by_state), self.snapshot, seconds)

    def _so_far(self, seconds: float) -> Trials:
        rows = self.batch.rows[:1].copy()
        rows[..., self.at["mark"] :], rows["seconds"] = (np.nan,) * len(ROW), np.nan
        self.learner.follow_the_world()
        return Trials(
            rows, self.contender.by_state(self.learner)[None], self.run.snapshot(), seconds
        )

    def _one_episode(self, pace: int) -> None:
        """And make it the last, if the greedy route is short enough by then."""
        learner, agent = self.learner, self.learner.agent
        goal, mark = learner.count + 1, self.batch.marks[-1]
        learner.agent = agent._replace(batch=agent.batch._replace(marks=ALONE.marks))
        agent.now["last_episode"] = min(goal, mark["episodes"])
        agent.Q.counts["last_tick"] = learner.tick + pace
        learner.play()
        learner.agent = agent
        learner.follow_the_world()
        spent = learner.count >= mark["episodes"] or learner.now("steps") >= mark["steps"]
        if spent or (learner.count == goal and self._is_solved()):
            agent.now["step_mark"], agent.Q.counts["last_tick"] = 0, learner.tick + 1
            learner.play()

    def _is_solved(self) -> bool:
        learner, model = self.learner, self.learner.model
        optimal = model.optimal()
        best = model.once(
            ("route", learner.start),
            lambda: route_of(learner, model.always(optimal.policy), optimal.values),
        )
        if best[-1] < model.n_states:
            raise InputError("solved_within: the optimal route does not end, so it has no length.")
        route = route_of(learner, learner.greedy_mix(), learner.values())
        most = (self.experiment.solved_within or 1) * (len(best) - 1)
        return route[-1] >= model.n_states and len(route) - 1 <= most

    def _skip_the_rest(self) -> None:
        """A run that has diverged counts as infinite from there on."""
        at, learner = self.at, self.learner
        rows, marks = self.batch.rows[at["run"], :, at["mark"] :], self.batch.marks[at["mark"] :]
        rows[...] = (np.nan,) * len(ROW)
        _give_up(rows)
        rows["backups"] = learner.backups
        for name in "episodes", "steps":
            rows[name] = np.where(marks[name] < FOREVER, marks[name], learner.now(name))
        at["mark"], at["under_way"], learner.agent.now["step_mark"] = self.last + 1, False, 0

    def _look(self) -> None:
        at, learner, batch = self.at, self.learner, self.batch
        learner.follow_the_world()
        ended = at["mark"] > self.last
        if self.follows or (ended and learner.controls):
            if len(batch.payoffs):
                earned = learner.greedy_mix()[0] @ batch.payoffs[at["run"]]
            else:
                earned = self.greedy.of(learner)
            if self.follows or self.seeds[at["run"]] < EARNED_SEEDS:
                batch.rows["earned"][at["run"], :, at["mark"] - 1] = earned
        if ended:
            self.by_state.append(self.contender.by_state(learner))
        if ended and self.seeds[at["run"]] == 0:
            self.snapshot = self.run.snapshot()


def draws_quickly(setup: Setup) -> bool:
    """Whether its draws differ only in numbers that a batch can put in as it goes."""
    world, by_the_truth = setup.world, "optimal" in setup.options.written().values()
    simple = setup.algorithm.controls and not (by_the_truth or world.changes or world.given)
    return simple and world.drawn_payoffs(range(1)) is not None


def _give_up(rows: Any) -> None:
    for name in "error", "error-all", "estimate", "bias", "squared-error":
        rows[name] = np.inf


def _points(last: int, experiment: Experiment) -> list[int]:
    """The episodes or steps after which to measure."""
    n = experiment.points
    if not experiment.log_x or experiment.sweep:
        return sorted({-(-last * i // n) for i in range(1, n + 1)})
    each = max(n // 10, 1)  # points to each power of ten, so that round numbers are among them
    powers = np.arange(each * np.log10(max(last, 1))) / each
    return sorted({*np.rint(10**powers).astype(int).tolist(), last})


def _sweeps(points: int) -> Iterator[int]:
    mark = 1
    while True:
        yield mark
        mark += 1 + mark // points
