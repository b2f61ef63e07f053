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
    + [("reward", "f8"), ("slip", "f8"), ("to_row", "i8"), ("to_column", "i8")],
    align=True,
)


class Board(NamedTuple):
    tiles: Array  # the legend, as TILE records
    kind: Array  # per cell: which tile,
    state: Array  # its state or -1,
    terminal: Array  # and the terminal state that is reached here
    moves: Array  # per action: rows and columns
    astray: Array  # [a, b]: the probability that a slip turns action a into b
    wind: Array
    gusts: bool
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

    legend = np.array([_record(tile, grid.slip) for tile in tiles], TILE)
    kind = grid.per_cell(np.arange(len(tiles), dtype=np.uint32))
    moves = np.array([MOVES[action] for action in grid.actions])
    wind = np.array(grid.wind or [0] * grid.shape[1]), grid.gusts
    rewards = grid.step, grid.step if grid.bump is None else grid.bump
    board = Board(legend, kind, state, terminal, moves, _astray(grid, moves), *wind, *rewards)
    slips = int(np.count_nonzero(board.astray)) if board.tiles["slip"].any() else 0
    room = n * (len(grid.actions) + slips) * (3 if grid.gusts and any(grid.wind) else 1)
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


def _record(tile: Tile, slip: float) -> tuple[float, ...]:
    flags = tile.wall, tile.ends, tile.when == "leave", tile.reward is not None
    slip = slip if tile.slip is None else tile.slip
    return *flags, tile.reward or 0.0, slip, *(tile.to or (-1, -1))


def _astray(grid: "Grid", moves: Array) -> Array:
    moving = np.abs(moves).sum(axis=1) > 0
    sideways = grid.slip_to == "sideways" and len(moves) > 2  # of two, it can only be the other
    other = moves @ moves.T == 0 if sideways else ~np.eye(len(moves), dtype=bool)
    other &= moving[:, None] & moving
    other[~moving, ~moving] = True  # "stay" never slips
    return other / other.sum(axis=1, keepdims=True)


@kernel
def _fill(board: Board, mdp: MDP) -> None:
    for r in range(board.state.shape[0]):
        for c in range(board.state.shape[1]):
            if board.state[r, c] < 0:
                continue
            slip = board.tiles[board.kind[r, c]].slip
            gust = 1 if board.gusts and board.wind[c] != 0 else 0
            for a in range(mdp.n_actions):
                row = board.state[r, c] * mdp.n_actions + a
                begin_row(mdp, row)
                for b in range(mdp.n_actions):
                    p = (1 - slip) * (a == b) + slip * board.astray[a, b]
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
        to_r, to_c = _slide(board, r, c, down, right)
        if to_r == r and to_c == c:
            unpaid = board.bump if down or right else board.step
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
def _slide(board: Board, r: int, c: int, down: int, right: int) -> tuple[int, int]:
    """Left or right first, then up or down, each as far as walls and edges allow."""
    if _is_open(board, r, c + right):
        c += right
    direction = 1 if down > 0 else -1
    for _ in range(abs(down)):
        if not _is_open(board, r + direction, c):
            break
        r += direction
    return r, c


@inline
def _is_open(board: Board, r: int, c: int) -> bool:
    rows, columns = board.kind.shape
    return 0 <= r < rows and 0 <= c < columns and not board.tiles[board.kind[r, c]].wall
