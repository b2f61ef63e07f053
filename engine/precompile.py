"""Compiles every kernel into the cache. Run as a program, it prints each algorithm's name as soon
as that can run, and ends when all can."""

from pathlib import Path

from .algorithms import ALGORITHMS
from .experiments import Experiment, run_experiment
from .runs import Result, Run, Setup, load_setup
from .support import cache_folder
from .worlds import Model

FIRST = "mc-control", "q-learning", "sarsa"  # of the learners: those that the tabs open on


def marker() -> Path:
    return cache_folder() / "complete"


def precompile(name: str) -> None:
    model = Model(load_setup("corners-4x4").world)
    run = Run(Setup.of(model.world, {"algorithm": name}), model, watched=True)
    run.solve()
    run.advance(count=1)
    Result.of(run.snapshot())


def precompile_the_rest() -> None:
    """Measuring, and the solver's methods that a small grid does not need."""
    runs = [{"algorithm": "value-iteration"}]
    for world in "random-walk-19", "teleport-5x5", {"kind": "car-rental", "cars": 9}:
        run_experiment(Experiment.parse({"world": world, "runs": runs}))


if __name__ == "__main__":
    planners = [name for name, algorithm in ALGORITHMS.items() if not algorithm.samples]
    for name in dict.fromkeys([*planners, *FIRST, *ALGORITHMS]):
        precompile(name)
        print(name, flush=True)
        if name == FIRST[0]:
            precompile_the_rest()
    marker().touch()
