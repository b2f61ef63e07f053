"""Compiles every kernel into the cache: run as a program, it prints a line when planners can run,
and ends when all can."""

from pathlib import Path

from ..algorithms import ALGORITHMS
from ..support import cache_folder
from ..worlds import Model
from .result import Result
from .run import Run
from .setup import Setup
from .world_file import load_setup


def marker() -> Path:
    return cache_folder() / "complete"


def precompile(planners: bool) -> None:
    model = Model(load_setup("corners-4x4").world)
    for name, algorithm in ALGORITHMS.items():
        if algorithm.samples != planners:
            run = Run(Setup.of(model.world, {"algorithm": name}), model, watched=True)
            run.solve()
            run.advance(count=1)
            Result.of(run.snapshot())


def precompile_other_shapes() -> None:
    """The solver's methods that a small grid does not need."""
    Model(load_setup("car-rental").world.but(cars=9)).optimal()
    Model(load_setup("random-walk-19").world).optimal()
    Model(load_setup("teleport-5x5").world).optimal()


if __name__ == "__main__":
    precompile(planners=True)
    print(flush=True)
    precompile(planners=False)
    precompile_other_shapes()
    marker().touch()
