"""Exact answers where states share an estimate, or a policy (Sutton & Barto, §9.4 and §13.2)."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..mdp import MDP, Array
from ..support import Check, InputError
from .softmax_policy import softmax_of
from .solution import Solution, evaluate

MOST_DENSE = 50_000_000  # states times blocks
MOST_WORK = 2e10  # multiplications, in following truncated episodes step by step
RARELY = 100_000  # a step limit that episodes which can end are taken never to reach
FARTHEST = 12.0  # a preference; further apart, a probability is as good as 0


class Episodes(NamedTuple):
    starts: Array  # the probability of each state
    limits: Array  # the length at which one is truncated in each state


class Method(NamedTuple):
    n: float  # the steps that its targets look ahead,
    lam: float  # each of which counts λ times as much as the last
    initial: float  # what a weight keeps if nothing pulls it anywhere


class Chain(NamedTuple):
    """A policy's steps between the states that are not terminal."""

    onward: Any  # sparse: the probability of [next state, state]
    reward: Array  # expected, of a step from each state

    @classmethod
    def of(cls, mdp: MDP, policy: Array) -> "Chain":
        from scipy.sparse import csr_array

        n, (s, a, to, p, reward, _) = mdp.n_states, mdp.columns()
        p = p * policy[s, a]
        kept = (to < n) & (p > 0)
        return cls(csr_array((p[kept], (to[kept], s[kept])), (n, n)), np.bincount(s, p * reward, n))

    def spread(self, mass: Array, decay: float) -> Array:
        """Σₖ (decay × onward)ᵏ mass: all that it ever comes to, in each state."""
        from scipy.sparse import eye_array
        from scipy.sparse.linalg import splu

        # A trifle less, so that loops which the mass never reaches leave the equations solvable.
        return splu((eye_array(len(mass)) - decay * (1 - 1e-14) * self.onward).tocsc()).solve(mass)


def shared_fixed_point(
    true: Solution, policy: Array, rows: Array, episodes: Episodes, method: Method, check: Check
) -> Solution:
    """The weights at which a method's updates cancel out. `rows` names each state's block.

    Over an episode, any of these methods moves a weight by the sum of the TD errors, each times
    that weight's eligibility: which fades by γλ a step, and ends after n. So with Z[s, block] the
    eligibility that is summed over all visits to s, the fixed point is where Zᵀδ = 0.
    """
    from scipy.sparse import csr_array, diags_array
    from scipy.sparse.linalg import spsolve

    mdp, (_, block) = true.mdp, np.unique(rows, return_inverse=True)
    chain, gamma = Chain.of(mdp, policy), mdp.gamma
    features = csr_array((np.ones(len(block)), (np.arange(len(block)), block)))
    reached = chain.spread(episodes.starts, 1.0) > 1e-250
    if not np.isfinite(true.values[reached]).all():
        return true
    (n, lam, initial), here = method, episodes.starts
    Z, visits, going = csr_array(features.shape), np.zeros(len(block)), chain
    if (limit := int(episodes.limits[reached].min(initial=RARELY))) < RARELY:
        Z, visits, here = _truncated(chain, features, here, limit, n, gamma * lam, check)
        # Some episodes may go on in states that have no such limit, as if they began there.
        unlimited = diags_array(1.0 * (episodes.limits > limit))
        here, going = unlimited @ here, chain._replace(onward=unlimited @ chain.onward)
    visits = visits + (later := going.spread(here, 1.0) * reached)
    seen, shares = features.T @ visits > 0, features.T @ visits
    if limit >= RARELY and n == np.inf and lam == 1:  # whole returns: the mean of the true values
        weights = (features.T @ (visits * np.where(reached, true.values, 0)))[seen] / shares[seen]
    else:
        if later.any():
            Z += csr_array(
                _eligibility(going, diags_array(later) @ features, n, gamma * lam, check)
            )
        A = (Z.T @ (features - gamma * chain.onward.T @ features)).tocsr()[seen][:, seen]
        pull = 1e-14 * shares[seen]
        weights = spsolve(
            (A + diags_array(pull)).tocsc(), (Z.T @ chain.reward)[seen] + pull * initial
        )
    # A block that is never visited has no estimate, and its true values stand in.
    values = np.where(seen[block], weights[np.cumsum(seen)[block] - 1], true.values)
    return replace(true, centred=values - mdp.baseline, proven=None, unique=False, true=true.values)


def _eligibility(chain: Chain, visited: Any, n: float, decay: float, check: Check) -> Any:
    if n == 1:
        return visited
    Z = visited = _dense(visited)
    if n == np.inf:
        return chain.spread(visited, decay)
    onward = chain.onward
    if onward.nnz > onward.shape[0] ** 2 / 20:  # so full that an array is quicker
        onward = onward.toarray()
    for _ in range(int(n) - 1):
        check()
        Z = visited + decay * (onward @ Z)
    return Z


def _truncated(
    chain: Chain, features: Any, starts: Array, limit: int, n: float, decay: float, check: Check
) -> tuple[Any, Array, Array]:
    """The eligibility, by Horner's rule, and the visits up to a step limit; and where the episodes
    are by then."""
    from scipy.sparse import csr_array, diags_array

    looks_ahead = min(n, limit, np.log(1e-12) / np.log(decay) if 0 < decay < 1 else np.inf)
    if chain.onward.nnz * (limit + (n > 1) * looks_ahead * features.shape[1]) > MOST_WORK:
        raise InputError(_TOO_MANY)
    here, visits, Z = starts, np.zeros(len(starts)), _dense(features) * 0 if n > 1 else None
    for t in range(limit):
        check()
        visits, here = visits + here, chain.onward @ here
        if Z is not None and limit - t <= max(looks_ahead, 1):
            Z = diags_array(visits) @ features + decay * (chain.onward @ Z)
    return csr_array(diags_array(visits) @ features if Z is None else Z), visits, here


_TOO_MANY = (
    "block: so many blocks are too many to work out this method's fixed point for; "
    "use larger blocks, or one-step TD."
)


def _dense(matrix: Any) -> Array:
    if matrix.shape[0] * matrix.shape[1] > MOST_DENSE:
        raise InputError(_TOO_MANY)
    return matrix.toarray()


def best_shared_policy(
    optimal: Solution, first: Array, rows: Array, starts: Array, check: Check
) -> Array:
    """Where the exact policy gradient leads from the `first` preferences, if blocks share them."""
    from scipy.optimize import minimize

    mdp, (own, block) = optimal.mdp, np.unique(rows, return_inverse=True)
    allowed, scale = mdp.allowed[own], np.abs(mdp.mean_reward).max() or 1.0

    def policy_of(flat: Array) -> Array:
        return softmax_of(np.where(allowed, flat.reshape(allowed.shape), np.nan))[block]

    def loss(flat: Array) -> tuple[float, Array]:
        check()
        solution = evaluate(mdp, optimal.links, policy := policy_of(flat), check)
        V, gradient = solution.centred, np.zeros(allowed.shape)
        if not np.isfinite(expected := starts[starts > 0] @ V[starts > 0] / scale):
            return 1e6, gradient.ravel()
        with np.errstate(invalid="ignore"):
            advantage = np.nan_to_num(solution.centred_q() - V[:, None], posinf=0, neginf=0)
        visits = Chain.of(mdp, policy).spread(starts, mdp.gamma)
        np.add.at(gradient, block, visits[:, None] * policy * advantage / scale)
        # The same maximum, but returns of a million do not throw the search.
        return -np.arcsinh(expected), -gradient.ravel() / np.hypot(expected, 1)

    start = np.where(allowed, first[own], 0).ravel()
    settings = {"maxfun": 300, "ftol": 1e-14, "gtol": 1e-10}
    bounds = [(-FARTHEST, FARTHEST)] * len(start)
    return policy_of(minimize(loss, start, jac=True, bounds=bounds, options=settings).x)
