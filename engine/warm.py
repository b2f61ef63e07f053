"""Compiles every kernel into the cache: `python -m engine.warm`. It prints a line when planners
can run, and ends when all can."""

from pathlib import Path

from engine.algorithms import ALGORITHMS
from engine.algorithms.planner import Planner
from engine.jit import cache_folder
from engine.model import Model
from engine.result import Result
from engine.run import Run
from engine.setup import Setup
from engine.worlds import Grid


def marker() -> Path:
    return cache_folder() / "complete"


def warm(planners: bool) -> None:
    model = Model(Grid(map="..G", gamma=1))
    for name, algorithm in ALGORITHMS.items():
        if issubclass(algorithm, Planner) == planners:
            run = Run(Setup.of(model.world, {"algorithm": name}), model, watched=True)
            run.solve()
            run.advance(count=1)
            Result.of(run.snapshot())


if __name__ == "__main__":
    warm(planners=True)
    print(flush=True)
    warm(planners=False)
    marker().touch()
