"""Running an experiment on all cores. Each trial has its own seed and they are combined in a
fixed order, so the results do not depend on the number of threads."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from ..support import STACK_BYTES, Cancelled, Check, carry_on, place
from ..worlds import Model
from .experiment import Experiment
from .policy_flips import find_flips
from .results import Results
from .trial import Trial, run_trial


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
        for seed in range(experiment.seeds if setup.algorithm.samples else 1):
            trial = setup.reseeded(seed), model, experiment, target, seed == 0, still_wanted
            job = partial(run_trial, *trial)
            jobs.append((seed, index, job))
    jobs.sort(key=lambda job: job[:2])  # seed by seed, so that all lines fill in together

    trials: list[tuple[Trial, ...]] = [() for _ in entries]
    threading.stack_size(STACK_BYTES)
    with ThreadPoolExecutor(threads or os.cpu_count()) as pool:
        try:
            finished = pool.map(lambda job: job[2](), jobs)
            for (_, index, _), result in zip(jobs, finished, strict=True):
                trials[index] += (result,)
                report(Results(experiment, entries, tuple(trials), len(jobs)))
        finally:
            ended = True  # after an error or Ctrl+C the other trials must stop too
            pool.shutdown(cancel_futures=True)
    results = Results(experiment, entries, tuple(trials), len(jobs), find_flips(experiment, check))
    report(results)
    return results
