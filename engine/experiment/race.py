"""Running an experiment on all cores. Each trial has its own seed and they are combined in a
fixed order, so the results do not depend on the number of threads."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from engine.algorithms.learner import Learner
from engine.errors import Cancelled, Check, carry_on, place
from engine.experiment.flips import find_flips
from engine.experiment.plan import Experiment
from engine.experiment.results import Results
from engine.experiment.trial import Trial, run_trial
from engine.jit import STACK_BYTES
from engine.model import Model


def run_experiment(
    experiment: Experiment,
    threads: int | None = None,
    report: Callable[[Results], None] = lambda results: None,
    check: Check = carry_on,
) -> Results:
    """`report` gets the results so far after every trial."""
    entries = experiment.entries()
    models: dict[str, Model] = {}
    jobs = []
    ended = False

    def still_wanted() -> None:
        check()
        if ended:
            raise Cancelled

    for index, entry in enumerate(entries):
        setup, key = entry.setup, repr(entry.setup.world)
        with place(entry.label):
            model = models[key] = models.get(key) or Model(setup.world, check)
            target = setup.start(model).target()
        with place("state"):
            state = None if experiment.state is None else model.state(experiment.state)
        for seed in range(experiment.seeds if issubclass(setup.algorithm, Learner) else 1):
            job = partial(
                run_trial,
                setup.reseeded(seed),
                model,
                target,
                state,
                log_x=experiment.log_x,
                earnings=experiment.measure == "earned",
                keep=seed == 0,
                check=still_wanted,
            )
            jobs.append((seed, index, job))
    jobs.sort(key=lambda job: job[:2])  # seed by seed, so that all lines fill in together

    trials: list[tuple[Trial, ...]] = [() for _ in entries]
    threading.stack_size(STACK_BYTES)
    with ThreadPoolExecutor(threads or os.cpu_count()) as pool:
        try:
            finished = pool.map(lambda job: job[2](), jobs)
            for (_, index, _), trial in zip(jobs, finished, strict=True):
                trials[index] += (trial,)
                report(Results(experiment, entries, tuple(trials), len(jobs)))
        finally:
            ended = True  # after an error or Ctrl+C the other trials must stop too
            pool.shutdown(cancel_futures=True)
    results = Results(experiment, entries, tuple(trials), len(jobs), find_flips(experiment, check))
    report(results)
    return results
