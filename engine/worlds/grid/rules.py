"""The rules of one move on a grid, and the MDP that they add up to."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...mdp.arrays import MDP, Array, add_transition, begin_row, blank, finish
from ...support import InputError, inline, kernel
from .tiles import MOVES, Tile

if TYPE_CHECKING:
    from .world import Grid

MAX_TRANSITIONS = 300_000_000  # before twins are merged

TILE = np.dtype(
    [(name, "?") for name in ("wall", "ends", "on_leaving", "pays")]
    + [("reward", "f8"), ("footing", "i8"), ("to_row", "i8"), ("to_column", "i8")],
    align=True,
)


class Board(NamedTuple):
    tiles: Array  # the legend, as TILE records
    kind: Array  # per cell: which tile,
    state: Array  # its state or -1,
    terminal: Array  # and the terminal state that is reached here
    moves: Array  # per direction: rows and columns
    headings: Array  # [footing, a, b]: the probability that action a goes in direction b
    wind: Array
    gusts: bool
    wrap: bool
    step: float
    bump: float


def compile_grid(grid: "Grid") -> tuple[MDP, Array]:
    tiles = list(grid.tiles.values())
    is_state = grid.per_cell([tile.is_state for tile in tiles])
    is_terminal = grid.per_cell([tile.ends and not tile.wall for tile in tiles])
    n, n_terminal = int(is_state.sum()), int(is_terminal.sum())
    if n == 0:
        raise InputError("the map has no cell where the agent can stand.")
    state, terminal = np.full((2, *grid.shape), -1, np.int32)
    state[is_state], terminal[is_terminal] = np.arange(n), n + np.arange(n_terminal)

    footings = {slip: i for i, slip in enumerate(dict.fromkeys(tile.slip for tile in tiles))}
    legend = np.array([_record(tile, footings[tile.slip]) for tile in tiles], TILE)
    kind = grid.per_cell(np.arange(len(tiles), dtype=np.uint32))
    moves = np.array([MOVES[name] for name in dict.fromkeys((*grid.actions, *MOVES))])
    headings = np.array([_headings(grid, moves, slip) for slip in footings])
    used = headings.any(axis=(0, 1))
    ways = moves[used], np.ascontiguousarray(headings[:, :, used])
    wind = np.array(grid.wind or [0] * grid.shape[1]), grid.gusts
    rewards = grid.step, grid.step if grid.bump is None else grid.bump
    board = Board(legend, kind, state, terminal, *ways, *wind, grid.wrap, *rewards)

    widest = int(np.count_nonzero(headings, axis=(1, 2)).max())
    room = n * widest * (3 if grid.gusts and any(grid.wind) else 1)
    if room > MAX_TRANSITIONS:
        raise InputError(
            f"these rules give up to {room:,} transitions, past the limit of {MAX_TRANSITIONS:,}; "
            "use a smaller map, four moves, sideways slips or no gusts."
        )
    mdp = blank(grid.gamma, n, len(grid.actions), n_terminal, room + n)
    _fill(board, mdp)
    starts: Array = state[grid.per_cell([tile.start for tile in tiles])]
    starts = starts if len(starts) else np.arange(n)
    keys = np.concatenate([grid.key(*np.nonzero(cells)) for cells in (is_state, is_terminal)])
    return finish(mdp, starts, 1 / len(starts), 0.0), keys


def _record(tile: Tile, footing: int) -> tuple[float, ...]:
    flags = tile.wall, tile.ends, tile.when == "leave", tile.reward is not None
    return *flags, tile.reward or 0.0, footing, *(tile.to or (-1, -1))


def _headings(grid: "Grid", moves: Array, ice: float | None) -> Array:
    """For each action, the probability of each of the `moves`, which begin with the actions' own.
    A cell's own slip replaces all of the world's."""
    slip, own = (grid.slip, grid.own_slips) if ice is None else (ice, (0.0,) * 4)
    n, headings = len(grid.actions), np.zeros((len(grid.actions), len(moves)))
    sideways = grid.slip_to == "sideways" and n > 2  # of two, it can only be the other
    for a, (down, right) in enumerate(moves[:n].tolist()):
        if not (down or right):  # "stay" never slips
            headings[a, a] = 1
            continue
        others = moves[:n] @ (down, right) == 0 if sideways else np.arange(n) != a
        others &= moves[:n].any(axis=1)
        headings[a, :n] = slip * (others / others.sum())
        left = 1 - slip - sum(own)
        headings[a, a] = left if left > 1e-12 else 0
        turned = (-right, down), (right, -down), (-down, -right), (0, 0)
        for move, probability in zip(turned, own, strict=True):
            headings[a, (moves == move).all(axis=1)] += probability
    return headings


@kernel
def _fill(board: Board, mdp: MDP) -> None:
    for r in range(board.state.shape[0]):
        for c in range(board.state.shape[1]):
            if board.state[r, c] < 0:
                continue
            footing = board.tiles[board.kind[r, c]].footing
            gust = 1 if board.gusts and board.wind[c] != 0 else 0
            for a in range(mdp.n_actions):
                row = board.state[r, c] * mdp.n_actions + a
                begin_row(mdp, row)
                for b in range(len(board.moves)):
                    p = board.headings[footing, a, b]
                    if p > 0:
                        for wind in range(board.wind[c] - gust, board.wind[c] + gust + 1):
                            down, right = board.moves[b, 0] - wind, board.moves[b, 1]
                            next_state, reward = _move(board, r, c, down, right)
                            add_transition(mdp, row, next_state, p / (2 * gust + 1), reward)


@inline
def _move(board: Board, r: int, c: int, down: int, right: int) -> tuple[int, float]:
    """Where a push from (r, c) leads, and its reward."""
    here = board.tiles[board.kind[r, c]]
    paid = here.on_leaving and here.pays
    reward = here.reward if paid else 0.0
    if here.on_leaving and here.ends:
        return board.terminal[r, c], reward if paid else board.step
    if here.on_leaving and here.to_row >= 0:
        r, c = here.to_row, here.to_column
    else:
        to_r, to_c, blocked = _slide(board, r, c, down, right)
        if to_r == r and to_c == c:
            unpaid = board.bump if blocked else board.step
            return board.state[r, c], reward if paid else unpaid
        r, c = to_r, to_c
    for _ in range(2):  # the cell entered and, if that teleports, its target
        there = board.tiles[board.kind[r, c]]
        if there.on_leaving:
            break
        reward += there.reward
        paid |= there.pays
        if there.to_row < 0:
            break
        r, c = there.to_row, there.to_column
    next_state = board.state[r, c] if board.state[r, c] >= 0 else board.terminal[r, c]
    return next_state, reward if paid else board.step


@inline
def _slide(board: Board, r: int, c: int, down: int, right: int) -> tuple[int, int, bool]:
    """Left or right first, then up or down, each as far as walls and edges allow. Also says
    whether they stopped it."""
    r, c, blocked = _step(board, r, c, 0, right)
    for _ in range(abs(down)):
        r, c, stopped = _step(board, r, c, 1 if down > 0 else -1, 0)
        if stopped:
            return r, c, True
    return r, c, blocked


@inline
def _step(board: Board, r: int, c: int, down: int, right: int) -> tuple[int, int, bool]:
    (rows, columns), to_r, to_c = board.kind.shape, r + down, c + right
    if board.wrap:
        to_r, to_c = (to_r + rows) % rows, (to_c + columns) % columns
    if 0 <= to_r < rows and 0 <= to_c < columns and not board.tiles[board.kind[to_r, to_c]].wall:
        return to_r, to_c, False
    return r, c, True
