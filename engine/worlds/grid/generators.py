"""Seeded worlds of any size. In each, the goal can be reached from the start."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...mdp import Array
from ...support import InputError, unknown
from .tiles import check_size, map_text

FLOOR, WALL, START, GOAL, HOLE = map(ord, ".#SGH")
Generator = np.random.Generator


def generated_keys(shape: str, rows: int, columns: int, seed: int) -> dict[str, Any]:
    """Those of a world file."""
    if shape not in GENERATORS:
        raise unknown("shape", shape, GENERATORS)
    check_size(rows, columns)
    if min(rows, columns) < 3:
        raise InputError("a generated world needs at least 3 rows and 3 columns.")
    draw, rules = GENERATORS[shape]
    codes = draw(np.full((rows, columns), FLOOR), np.random.default_rng(seed))
    title = f"{shape.capitalize().replace('-', ' ')} {rows}×{columns}"
    return {"title": title, "map": map_text(codes), **rules}


def _two_exits(codes: Array, _: Generator) -> Array:
    codes[0, 0] = codes[-1, -1] = GOAL
    return codes


def _maze(codes: Array, random: Generator) -> Array:
    """Corridors along a random spanning tree of the cells in even rows and columns."""
    codes[:] = WALL
    codes[::2, ::2] = FLOOR
    (r1, c1), (r2, c2) = _spanning_tree(codes[::2, ::2].shape, random)
    codes[r1 + r2, c1 + c2] = FLOOR
    codes[0, 0], codes[::2, ::2][-1, -1] = START, GOAL
    return codes


def _rooms(codes: Array, random: Generator) -> Array:
    """A lattice of rooms, with a door in every wall between two."""
    side = max(2, min(8, min(codes.shape) // 2))
    for view in (codes, codes.T):
        view[side : -1 : side + 1] = WALL
    for view in (codes, codes.T):
        length = view.shape[1]
        lefts = np.array([0, *range(side + 1, length, side + 1)])
        widths = np.append(np.diff(lefts) - 1, length - lefts[-1])
        for wall in view[side : -1 : side + 1]:
            wall[lefts + random.integers(widths)] = FLOOR
    codes[0, 0], codes[-1, -1] = START, GOAL
    return codes


def _scatter(obstacle: int) -> Callable[[Array, Generator], Array]:
    def draw(codes: Array, random: Generator) -> Array:
        """A fifth of the cells at random, but none on one random way to the goal."""
        codes[random.random(codes.shape) < 0.2] = obstacle
        down = random.permutation(np.repeat([1, 0], np.array(codes.shape) - 1))
        codes[np.cumsum(down), np.cumsum(1 - down)] = FLOOR
        codes[0, 0], codes[-1, -1] = START, GOAL
        return codes

    return draw


def _spanning_tree(shape: tuple[int, ...], random: Generator) -> list[tuple[Array, ...]]:
    from scipy import sparse
    from scipy.sparse.csgraph import minimum_spanning_tree

    index = np.arange(np.prod(shape), dtype=np.int32).reshape(shape)  # older SciPy takes no other
    one = np.concatenate([index[:, :-1].ravel(), index[:-1].ravel()])
    other = np.concatenate([index[:, 1:].ravel(), index[1:].ravel()])
    edges = sparse.coo_array((1 + random.random(len(one)), (one, other)), (index.size, index.size))
    return [np.unravel_index(ends, index.shape) for ends in minimum_spanning_tree(edges).nonzero()]


_HOLES = {"G": {"reward": 1, "ends": True}, "H": {"ends": True}}
_LAKE = {"gamma": 0.99, "step": 0, "slip": 2 / 3, "legend": _HOLES}
GENERATORS: dict[str, tuple[Callable[[Array, Generator], Array], dict[str, object]]] = {
    "maze": (_maze, {"gamma": 1}),
    "rooms": (_rooms, {"gamma": 1}),
    "rocks": (_scatter(WALL), {"gamma": 0.999, "slip": 0.2}),
    "frozen-lake": (_scatter(HOLE), _LAKE),
    "two-exits": (_two_exits, {"gamma": 1}),
}
