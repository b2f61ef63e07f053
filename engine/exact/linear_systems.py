"""A policy's values from its equations V = r + γ P V, by the method that suits their shape.

A policy is given as `rows`: for each state its row of the MDP, or -1 where it takes 0 and stops.
"""

from typing import Any

import numpy as np

from ..mdp import MDP, Array
from ..support import Check, kernel

NARROW = 100 * 100  # a band's width below the diagonal, times that above it
MOST_BAND_ENTRIES = 40_000_000
FEW_STATES, DENSE_STATES = 500, 2_000


def solve_chain(
    mdp: MDP, rows: Array, guess: Array, local: bool, check: Check
) -> tuple[Array, Array]:
    """The values, and where rounding has ruined them."""
    n, sides = mdp.n_states, np.zeros((2, mdp.n_states))
    _right_sides(mdp, rows, sides)
    below, above = bandwidths(mdp, rows, max(NARROW, FEW_STATES**2))
    fits = below * above <= NARROW and n * (below + above + 1) <= MOST_BAND_ENTRIES
    if fits or n <= FEW_STATES:
        _solve_band(mdp, rows, np.zeros((n, below + above + 1)), below, sides)
    else:
        sides = _solve_sparse(mdp, rows, sides, guess, local, check)
    # To end or to be discounted away has probability 1. Where it comes out otherwise, so will V.
    return sides[0], ~(np.abs(sides[1] - 1) < 1e-5)


@kernel
def _right_sides(mdp: MDP, rows: Array, sides: Array) -> None:
    """The mean reward, and the share of the future that a step leaves behind."""
    for s, row in enumerate(rows):
        sides[0, s], sides[1, s] = (0.0, 1.0) if row < 0 else (mdp.mean_reward[row], 1 - mdp.gamma)
        if row >= 0 and mdp.n_terminal:
            for k in range(mdp.first[row], mdp.first[row + 1]):
                sides[1, s] += mdp.gamma * mdp.probability[k] * (mdp.next_state[k] >= mdp.n_states)


@kernel
def bandwidths(mdp: MDP, rows: Array, most: int) -> tuple[int, int]:
    """How far back and ahead a step can go. It gives up once their product passes `most`."""
    below = above = 0
    for s, row in enumerate(rows):
        for k in range(mdp.first[row], mdp.first[row + 1] if row >= 0 else 0):
            ahead: Any = np.int64(mdp.next_state[k]) - s if mdp.next_state[k] < mdp.n_states else 0
            below, above = max(below, -ahead), max(above, ahead)
        if below * above > most:
            break
    return below, above


@kernel
def _solve_band(mdp: MDP, rows: Array, band: Array, below: int, sides: Array) -> None:
    """Gaussian elimination on I − γP, whose entry (s, t) is band[s, below + t − s]. The diagonal
    dominates, so it needs no pivoting, which would cost the smallest values their digits."""
    n, above = mdp.n_states, band.shape[1] - below - 1
    for s, row in enumerate(rows):
        line = band[s]
        line[below] = 1
        for k in range(mdp.first[row], mdp.first[row + 1] if row >= 0 else 0):
            if mdp.next_state[k] < n:
                line[below + mdp.next_state[k] - s] -= mdp.gamma * mdp.probability[k]
        for t in range(max(s - below, 0), s):
            share = line[below + t - s]
            if share:
                mine, theirs = line[below + t - s + 1 :], band[t, below + 1 :]
                for i in range(np.uint64(min(above, n - 1 - t))):
                    mine[i] -= share * theirs[i]
                sides[0, s] -= share * sides[0, t]
                sides[1, s] -= share * sides[1, t]
        scale = 1 / line[below]
        sides[0, s], sides[1, s] = scale * sides[0, s], scale * sides[1, s]
        for i in range(np.uint64(below + 1), np.uint64(len(line))):
            line[i] *= scale
    for s in range(n - 2, -1, -1):
        value, ends = sides[0, s], sides[1, s]
        for i in range(min(above, n - 1 - s), 0, -1):
            share = band[s, below + i]
            if share:
                value, ends = value - share * sides[0, s + i], ends - share * sides[1, s + i]
        sides[0, s], sides[1, s] = value, ends


def _solve_sparse(
    mdp: MDP, rows: Array, sides: Array, guess: Array, local: bool, check: Check
) -> Array:
    """Factors stay sparse only on a map. Elsewhere they fill in, but Krylov's methods do well."""
    from scipy import linalg, sparse
    from scipy.sparse.linalg import splu

    n, end = mdp.n_states, mdp.first[-1]
    first = np.append(mdp.first, end)  # so that row -1 is empty
    arrays = mdp.probability[:end], mdp.next_state[:end].view(np.int32), first.view(np.int32)
    P = sparse.csr_array(arrays, (len(first) - 1, n + mdp.n_terminal))[rows]
    system = sparse.eye_array(n, format="csr") - mdp.gamma * P[:, :n]
    if not local and (values := _iterate(system, sides[0], guess, check)) is not None:
        return np.array([values, np.ones(n)])
    try:
        if not local and n <= DENSE_STATES:
            return linalg.lapack.dgesv(system.toarray(), sides.T)[2].T
        # With no pivoting, and no blocks of columns, which such sparse factors do not repay.
        factors = splu(system.tocsc(), "MMD_AT_PLUS_A", 0.0, 1, 1, {"SymmetricMode": True})
    except RuntimeError:  # singular, as far as floating point can tell
        return np.zeros((2, n))
    return factors.solve(sides.T).T


def _iterate(system: Any, rewards: Array, values: Array, check: Check) -> Array | None:
    """BiCGSTAB, begun again from the true residual until only rounding is left of that."""
    from scipy.sparse.linalg import bicgstab

    most = 60 if len(rewards) <= DENSE_STATES else 2_000
    sizes, good = abs(system), None
    for _ in range(6):
        residual = rewards - system @ values
        rounding = 1e-15 * (
            sizes @ np.abs(values)
        )  # each state's own, so that small ones get right
        if np.abs(residual).max() <= 5 * rounding.max():
            good = values if np.abs(values).max() <= 1e9 * np.abs(rewards).max() else None
        residual[np.abs(residual) <= rounding] = 0
        if not 0 < (size := np.abs(residual).max()) < np.inf:
            break
        settings = {"rtol": 1e-8, "maxiter": most, "callback": lambda _: check()}
        with np.errstate(all="ignore"):
            values = values + size * bicgstab(system, residual / size, **settings)[0]
        if not np.isfinite(values).all():
            break
    return good
