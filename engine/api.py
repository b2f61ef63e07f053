"""The Python API: load a world, solve it, run an algorithm on it, or check an answer."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from .grading.value_tables import Table, read_table
from .grading.verdict import CheckOptions, Verdict, check_values
from .mdp import Array
from .runs import Result, Run, Setup, load_setup, setup_text, solve_exactly
from .support import InputError, write_text
from .worlds import Model, World, exchange
from .worlds.exchange.arrays import MOST_DENSE
from .worlds.graph import as_graph

if TYPE_CHECKING:
    from .worlds.gym_environment import WorldEnv

Source = str | Path | World | Any  # or a Gymnasium environment


def load(source: Source, **changes: Any) -> World:
    """A built-in world, a file or an environment, with any of its keys changed: `gamma=0.5`."""
    (world := _setup(source, None).world.but(**changes)).verify()
    return world


def from_arrays(P: Any, R: Any, **keys: Any) -> World:
    """P is [s, a, s′], or a list of each action's matrix [s, s′]. R is [s], [s, a] or like P."""
    return exchange.from_arrays(P, R, **keys)


def to_arrays(world: Source, sparse: bool = False) -> tuple[Any, Array]:
    """P[s, a, s′] and the mean rewards R[s, a]; with `sparse`, P is a matrix for each action."""
    P, R = exchange.to_arrays(as_graph(load(world)))
    if not sparse and R.size * len(R) > MOST_DENSE * 10:
        raise InputError(f"P would have {R.size * len(R):,} entries; pass sparse=True.")
    return P if sparse else np.stack([matrix.toarray() for matrix in P], axis=1), R


def save(world: Source, path: str | Path) -> list[str]:
    """As a world file, or as transitions (.csv, .txt) or arrays (.npz). Gives notes on the file."""
    if (path := Path(path)).suffix.lower() != ".toml":
        return exchange.export_world(path, load(world))
    write_text(path, setup_text(path, _setup(world, None)))
    return []


def solve(world: Source, policy: str = "optimal", **changes: Any) -> Result:
    """The exact values of the optimal policy, or of the one named."""
    setup = _setup(world, None)
    _load_solver()
    return Result.of(solve_exactly(setup.world.but(**changes), str(policy), setup.painted))


def run(algorithm: str, world: Source, **options: Any) -> Result:
    """One run to its end. Options are those of the command line, and the world's own."""
    return finish(start(algorithm, world, options))


def check(
    world: Source,
    values: Any,
    policy: str = "optimal",
    sweeps: int | None = None,
    order: str = "synchronous",
    *,
    tolerance: float | None = None,
    partial: bool = False,
    **changes: Any,
) -> Verdict:
    """Compare an array of values, or a file that holds them, with the right ones."""
    setup = _setup(world, None)
    setup = replace(setup, world=setup.world.but(**changes))
    table = read_table(Path(values)) if isinstance(values, str | Path) else Table.of(values)
    asked = {"sweeps": sweeps, "order": order, "tolerance": tolerance, "partial": partial}
    return check_values(setup, table, CheckOptions.parse({"policy": str(policy), **asked}))


def figure(name: str | Path, **settings: Any) -> dict[str, Any]:
    """One of the textbook's figures, or a file's, as `rlgui figure --json` has it."""
    from .experiments import load_figure, run_panels

    own = load_figure(name).changed(settings)
    return own.to_json(run_panels(own.panels))


def gym_env(world: Source, **changes: Any) -> "WorldEnv":
    """The world as a Gymnasium environment, with the table `P` of its transitions."""
    if find_spec("gymnasium") is None:
        raise ImportError("gym_env needs Gymnasium: install rlgui with its extra, rlgui[gym].")
    from .worlds.gym_environment import WorldEnv

    return WorldEnv(_setup(world, None).world.but(**changes))


def start(algorithm: str, world: Source, options: dict[str, Any], watched: bool = False) -> Run:
    setup = _setup(world, algorithm)
    if setup.algorithm.samples and options.keys() & {"episodes", "steps"}:
        options = {"episodes": None, "steps": None} | options  # one budget replaces the file's
    setup = setup.but(**options)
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
    if hasattr(world, "unwrapped"):
        world = exchange.from_gymnasium(world)
    if not isinstance(world, World):
        raise InputError(f"{repr(world)[:60]} is not a world, a name, a path or an environment.")
    return Setup.of(world, {"algorithm": algorithm} if algorithm else {})


@cache
def _load_solver() -> None:
    """Use every kernel of the solver once, so that loading them is not timed as solving."""
    model = Model(load("corners-4x4"))
    model.evaluate(model.always(model.optimal().policy))
