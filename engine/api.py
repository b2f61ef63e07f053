"""The Python API: load a world, solve it, or run an algorithm on it."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from time import perf_counter
from typing import Any

from engine.algorithms.exact import Exact
from engine.files.world import load_setup
from engine.model import Model
from engine.result import Result
from engine.run import Run
from engine.setup import Setup
from engine.worlds import Grid, World

Source = str | Path | World


def load(source: str | Path, **changes: Any) -> World:
    """A built-in world or a world file, with any of its keys changed, as in `gamma=0.5`."""
    return load_setup(source).world.but(**changes)


def solve(world: Source, policy: str = "optimal", **changes: Any) -> Result:
    """The exact values of the best policy, or of the one named."""
    setup = _setup(world, None)
    setup = replace(setup, algorithm=Exact, options=Exact.Options.parse({"policy": str(policy)}))
    setup = setup.but(**changes)
    _load_solver()
    model, began = Model(setup.world), perf_counter()
    solved = Run(setup, model)
    solved.solve()
    solved.seconds = perf_counter() - began
    return Result.of(solved.snapshot())


def run(algorithm: str, world: Source, **options: Any) -> Result:
    """One run to its end. Options are those of the command line, and the world's own."""
    return finish(start(algorithm, world, options))


def start(algorithm: str, world: Source, options: dict[str, Any], watched: bool = False) -> Run:
    setup = _setup(world, algorithm).but(**options)
    started = Run(setup, Model(setup.world), watched)
    started.solve()
    return started


def finish(started: Run, progress: Callable[[int], None] = lambda count: None) -> Result:
    while not started.advance(seconds=0.1):
        progress(started.algorithm.count)
    return Result.of(started.snapshot())


def _setup(world: Source, algorithm: str | None) -> Setup:
    if isinstance(world, str | Path):
        return load_setup(world, algorithm)
    return Setup.of(world, {"algorithm": algorithm} if algorithm else {})


@cache
def _load_solver() -> None:
    """Use every kernel of the solver once, so that loading them is not timed as solving."""
    model = Model(Grid(map="..G", gamma=1))
    model.evaluate(model.always(model.best().policy))
