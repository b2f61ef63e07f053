"""The exact solver's method for an MDP that is not a map: modified policy iteration.

Two things make it quick. Evaluation sweeps in place, and then adds the constant that sweeps alone
would take longest to find. And improvement skips each action whose last value, plus the most that
any value has risen since, is still too low (Hastings' test).
"""

from typing import Any

import numpy as np

from ..mdp import MDP, TIE, Array, FindLinks, action_values, expect, is_allowed, terminal_mask
from ..mdp.arrays import LONG_ROW, expected_next_value, expected_reward, is_absorbing, staying_put
from ..mdp.reachability import staying_within
from ..support import Check, kernel
from .found import Found
from .linear_systems import FEW_STATES, NARROW, bandwidths, solve_chain
from .shape import is_local

SETTLED = 1e-13  # of the largest value: a change this small is rounding
FAINT = 1e-7  # of the largest value: a smaller one would have too few digits right
ROUGHLY = 0.02  # of an improvement's largest gain: how far the next evaluation goes
MOST_ROUNDS = 100


def modified_policy_iteration(mdp: MDP, links: FindLinks, check: Check) -> Found | None:
    """None if an episode may never end at γ = 1, or if the MDP turns out to be a map after all."""
    n = mdp.n_states
    bounds, choice, absorbing = (
        np.empty((n, mdp.n_actions)),
        np.empty(n, np.int32),
        np.empty(n, bool),
    )
    _grab_rewards(mdp, bounds, choice, absorbing)
    going = ~(terminal_mask(mdp) | mdp.with_terminal(absorbing)) if mdp.gamma == 1 else None
    if going is not None and staying_within(mdp, links(), mdp.allowed, going).any():
        return None
    evaluation = Evaluation(mdp, choice, absorbing, check)
    V, before, risen = evaluation.V, np.zeros(len(evaluation.V)), 0.0
    tolerance = ROUGHLY * float(np.ptp(mdp.mean_reward)) * (mdp.n_actions > 1)
    for _ in range(MOST_ROUNDS):
        check()
        if (exact := evaluation.refine(tolerance)) is None:
            return None
        gain, risen, tied, faintest = _improve(mdp, V, before, bounds, risen, choice, absorbing)
        if exact and not gain:
            has_digits = faintest > FAINT or not _has_faint_values(mdp, V)
            return Found(V[:n], choice, not tied) if has_digits else None
        tolerance = ROUGHLY * gain
    return None


class Evaluation:
    """Of the policy `choice`, which changes between calls."""

    def __init__(self, mdp: MDP, choice: Array, absorbing: Array, check: Check) -> None:
        self.mdp, self.choice, self.absorbing, self.check = mdp, choice, absorbing, check
        self.V, self.kept = np.zeros((2, mdp.n_states + mdp.n_terminal))
        self.boost = np.empty(mdp.n_states)
        self.prepared = np.full(mdp.n_states, -1, np.int32)  # the choices that `boost` is for
        below, above = bandwidths(mdp, self.rows(), NARROW)
        # The sweeps that take about as long as solving the equations directly.
        self.patience = 16 + below * above // 16 if below * above <= NARROW else 300
        self.local: bool | None = None  # asked once sweeps have been too slow

    def rows(self) -> Array:
        states = np.arange(self.mdp.n_states)
        return np.where(self.absorbing, -1, states * self.mdp.n_actions + self.choice)

    def refine(self, tolerance: float) -> bool | None:
        """Until no value changes by more. Whether V is then exact; None if that cannot be had."""
        mdp, V, n = self.mdp, self.V, self.mdp.n_states
        if self.local is None:
            parts = self.choice, self.boost, self.kept
            lost = _prepare(mdp, *parts, self.absorbing, self.prepared)
            close, exact = _sweep(mdp, *parts, V, lost, tolerance, self.patience)
            if close:
                return exact
            self.local = n <= FEW_STATES or is_local(mdp)
        values, doubtful = solve_chain(
            mdp, self.rows(), np.nan_to_num(V[:n]), self.local, self.check
        )
        V[:n] = values
        return None if doubtful.any() else True


@kernel
def _grab_rewards(mdp: MDP, bounds: Array, choice: Array, absorbing: Array) -> None:
    """The first policy is greedy for V = 0."""
    for s in range(mdp.n_states):
        best, action = -np.inf, 0
        for a in range(mdp.n_actions):
            q = bounds[s, a] = expected_reward(mdp, s, a) if is_allowed(mdp, s, a) else -np.inf
            action, best = a if q > best else action, max(best, q)
        choice[s], absorbing[s] = action, best == 0 and is_absorbing(mdp, s)


@kernel
def _prepare(
    mdp: MDP, choice: Array, boost: Array, kept: Array, absorbing: Array, prepared: Array
) -> float:
    """`boost` sums the series of staying put. `kept` is what one sweep leaves of an error of 1 in
    all values; the result is the total that it removes."""
    changed = 0
    for s in range(mdp.n_states):
        a = choice[s]
        if prepared[s] != a:
            row, changed = s * mdp.n_actions + a, changed + 1
            is_long = mdp.first[row + 1] - mdp.first[row] >= LONG_ROW
            stay, go = (0.0, 1.0) if is_long else staying_put(mdp, s, a)
            boost[s], prepared[s] = 0 if absorbing[s] else 1 / (go + (1 - mdp.gamma) * stay), a
    if 100 * changed > mdp.n_states:  # else the old one is near enough
        for s in range(mdp.n_states):
            kept[s] = not absorbing[s]
        for s in range(np.uint64(mdp.n_states)):
            kept[s] += boost[s] * (
                mdp.gamma * expected_next_value(mdp, kept, s, choice[s]) - kept[s]
            )
    lost = 0.0
    for s in range(mdp.n_states):
        lost += (not absorbing[s]) - kept[s]
    return lost


@kernel
def _sweep(
    mdp: MDP,
    choice: Array,
    boost: Array,
    kept: Array,
    V: Array,
    lost: float,
    tolerance: float,
    patience: int,
) -> tuple[bool, bool]:
    """Whether it got within the tolerance, and whether to the end. It gives up as soon as its
    pace shows that it would need more than `patience` further sweeps."""
    earlier = np.inf
    for sweep in range(1, 4 * patience):
        total = change = scale = 0.0
        s: Any
        for s in range(np.uint64(mdp.n_states)):
            step = boost[s] * (expect(mdp, V, s, choice[s]) - V[s])
            V[s] += step
            total, change, scale = total + step, max(change, abs(step)), max(scale, abs(V[s]))
        error = total / lost  # the constant that would explain these steps
        for s in range(mdp.n_states):
            V[s] += error * kept[s] if V[s] else 0.0  # a 0 has not heard of any reward yet
        goal = max(tolerance, SETTLED * scale)
        if change <= goal:
            return True, change <= SETTLED * scale
        if sweep % 4 == 0:
            if not change * (change / earlier) ** (patience / 4) <= goal:
                break
            earlier = change
    return False, False


@kernel
def _improve(
    mdp: MDP, V: Array, before: Array, bounds: Array, risen: float, choice: Array, absorbing: Array
) -> tuple[float, float, bool, float]:
    """q(s, a) is at most bounds[s, a] + risen. Returns the largest gain, the new `risen`, whether
    any actions tie, and the smallest value as a share of the largest."""
    rise, scale, faintest = -np.inf, 0.0, np.inf
    for s in range(len(V)):
        rise, scale, before[s] = max(rise, V[s] - before[s]), max(scale, abs(V[s])), V[s]
    risen += mdp.gamma * rise
    gain, tied, margin = 0.0, False, TIE * scale
    for s in range(mdp.n_states):
        if absorbing[s]:
            continue
        own, best, second, faintest = choice[s], V[s], -np.inf, min(faintest, abs(V[s]))
        for a in range(mdp.n_actions):
            if bounds[s, a] + risen >= best - margin and a != own:
                q = expect(mdp, V, s, a)
                bounds[s, a], second = q - risen, max(second, min(q, best))
                if q > best + 10 * SETTLED * scale:
                    best, choice[s] = q, a
        if choice[s] != own:  # V[s] only stood in for the old action's q
            q = expect(mdp, V, s, own)
            bounds[s, own] = q - risen
            if q + 10 * SETTLED * scale >= best:
                choice[s] = own
            else:
                gain = max(gain, best - q)
        tied |= second >= best - margin
    return gain, risen, tied, faintest / scale


def _has_faint_values(mdp: MDP, V: Array) -> bool:
    """A value near 0 is fine if it is exactly 0, or if larger terms cancel in it."""
    least = FAINT * np.abs(V).max()
    states = np.flatnonzero(np.abs(V[: mdp.n_states]) < least)
    greedy = np.nanargmax(action_values(mdp, V, states), axis=1)
    terms = action_values(mdp._replace(mean_reward=np.abs(mdp.mean_reward)), np.abs(V), states)
    sizes = terms[np.arange(len(states)), greedy]
    return bool(np.any((sizes > 0) & (sizes < least)))
