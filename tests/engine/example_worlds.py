"""Worlds for the tests: random ones, and short ways to write and read the others."""

from pathlib import Path

import numpy as np
from hypothesis import strategies as st
from rlgui.engine import api
from rlgui.engine.algorithms import ALGORITHMS
from rlgui.engine.runs.run import Run
from rlgui.engine.runs.setup import Setup
from rlgui.engine.support.errors import InputError
from rlgui.engine.worlds.grid.world import Grid
from rlgui.engine.worlds.model import Model

ROOT = Path(__file__).parents[2]
INPUTS = ROOT / "tests" / "inputs"


def grid(rows, **rules):
    """A grid whose rows are separated by slashes."""
    return Grid.parse({"map": rows.replace("/", "\n"), **rules})


def value(result, label):
    return result.values[result.states.index(label)]


def q(result, label, action):
    return result.q[result.states.index(label), result.actions.index(action)]


def action(result, label):
    return result.policy[result.states.index(label)]


def earned(result):
    """The exact values of the policy that a result returned."""
    model = result.snapshot.model
    return model.evaluate(model.always(result.choice)).values


def rescaled(world, factor):
    """The same grid with every reward multiplied."""
    legend = {s: t.but(reward=t.reward and t.reward * factor) for s, t in world.legend.items()}
    return world.but(
        step=world.step * factor, bump=world.bump and world.bump * factor, legend=legend
    )


def distances(world):
    """Steps to the goal on a firm floor, for each cell that has a way: by a plain search."""
    rows = world.map.split()
    found = {(r, row.index("G")): 0 for r, row in enumerate(rows) if "G" in row}
    for r, c in (queue := list(found)):
        for cell in (r - 1, c), (r, c + 1), (r + 1, c), (r, c - 1):
            if world.holds(cell) and world.symbol(cell) != "#" and cell not in found:
                found[cell] = found[r, c] + 1
                queue.append(cell)
    return found


def begin(algorithm, world, watched=False, before=None, **options):
    """A run that has not moved yet."""
    world = api.load(world) if isinstance(world, str) else world
    return Run(Setup.of(world, {"algorithm": algorithm, **options}), Model(world), watched, before)


def random_grid(seed, most_cells=20, gammas=(0.0, 0.5, 0.9, 1.0), moves=None):
    """Any valid grid: every rule of the world file turns up, and they often meet."""
    random = np.random.default_rng(seed)

    def pick(*choices):
        return choices[random.integers(len(choices))]

    def tile():
        effect = pick({}, {}, {"ends": True}, {"to": random.integers([rows, columns]).tolist()})
        return effect | {
            "reward": pick(None, 0, 1, 1, -1, -1, 2, -3),
            "when": pick("enter", "leave"),
            "slip": pick(None, None, 0, 0.5, 1),
        }

    while True:
        rows = int(random.integers(1, int(most_cells**0.5) + 2))
        columns = int(random.integers(1, most_cells // rows + 1))
        cells = random.choice(list("....#SGAABBC"), (rows, columns))
        try:
            world = grid(
                "/".join(map("".join, cells)),
                gamma=pick(*gammas),
                step=pick(-1, 0, 0, -0.04, -1, 0, 0.5),
                bump=pick(None, None, 0, -1),
                moves=moves or pick("four", "four", "king", "king-stay"),
                slip=pick(0, 0, 0, 0.2, 0.5, 1),
                slip_to=pick("sideways", "any-other"),
                wind=pick([], [], random.integers(-2, 3, columns).tolist()),
                gusts=pick(False, True),
                legend={symbol: tile() for symbol in "ABC"},
                wrap=pick(False, False, False, True),
                **pick(
                    {},
                    {},
                    {},
                    {"slip_left": 0.25, "slip_stay": 0.125},
                    {"slip_right": 0.125, "slip_back": 0.25},
                ),
            )
        except InputError:  # a teleporter without a proper target, or too much slip
            continue
        if any(world.tiles[symbol].is_state for symbol in cells.flat):
            return world


def grids(**limits):
    return st.integers(0, 2**32).map(lambda seed: random_grid(seed, **limits))


def brief(algorithm):
    """The options for a short run."""
    if ALGORITHMS[algorithm].unit == "sweep":
        return {"sweeps": 30}
    return {"episodes": 30, "max_steps": 200}


def state_of(run):
    """A run's or a snapshot's estimates and work, to compare bit for bit."""
    algorithm = run.algorithm
    return algorithm.tick, algorithm.work(), algorithm.values().tobytes(), algorithm.q().tobytes()
