"""The exact solver's method for an MDP that is not a map: modified policy iteration.

Two things make it quick. Evaluation follows each sweep by adding the constant that sweeps alone
would take longest to find. And improvement skips each action whose last value, plus the most that
any value has risen since, is still too low (Hastings' test).
"""

import numpy as np

from ..mdp import MDP, TIE, Array, FindLinks, action_values, expect, is_allowed, terminal_mask
from ..mdp.arrays import (
    LONG_ROW,
    blank,
    expected_next_value,
    expected_reward,
    is_absorbing,
    states_of,
    staying_put,
)
from ..mdp.reachability import staying_within
from ..support import Check, inline, kernel
from .found import Found
from .linear_systems import FEW_STATES, NARROW, bandwidths, solve_chain
from .shape import is_local

SETTLED = 1e-13  # of the largest value: a change this small is rounding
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
            # Errors are a share of the largest value, times the horizon: too much for small ones.
            faint = min(1e-5 / (1 - mdp.gamma), 0.1) if mdp.gamma < 1 else 0.01
            has_digits = faintest > faint or not _has_faint_values(mdp, V, faint)
            return Found(V[:n], choice, not tied) if has_digits else None
        tolerance = ROUGHLY * gain
    return None


class Evaluation:
    """Of the policy `choice`, which changes between calls."""

    def __init__(self, mdp: MDP, choice: Array, absorbing: Array, check: Check) -> None:
        self.mdp, self.choice, self.absorbing, self.check = mdp, choice, absorbing, check
        n, slots = mdp.n_states, np.zeros(2 * mdp.n_states + 2, np.uint32)
        room = _make_room(mdp, slots)
        # The chosen rows, copied so that a sweep reads memory in order. Its action 1 is padding.
        self.chain = blank(mdp.gamma, n, 2, mdp.n_terminal, room)._replace(first=slots)
        self.copied = np.full(n, -1, np.int32)
        self.V, self.kept, self.spare = np.zeros((3, n + mdp.n_terminal))
        # Long rows average so well that all error but a constant goes, unless a sweep is in place.
        self.in_place = room < n * LONG_ROW
        self.boost = np.empty(n)
        below, above = bandwidths(mdp, self.rows(), NARROW)
        # The sweeps that take about as long as solving the equations directly.
        self.most_sweeps = 16 + below * above // 16 if below * above <= NARROW else 300
        self.local: bool | None = None  # asked once sweeps have been too slow

    def rows(self) -> Array:
        states = np.arange(self.mdp.n_states)
        return np.where(self.absorbing, -1, states * self.mdp.n_actions + self.choice)

    def refine(self, tolerance: float) -> bool | None:
        """Until no value changes by more. Whether V is then exact; None if that cannot be had."""
        mdp, V, n = self.mdp, self.V, self.mdp.n_states
        if self.local is None:
            chain, boost, kept = self.chain, self.boost, self.kept
            changed = _copy_rows(mdp, self.choice, self.absorbing, self.copied, chain, boost)
            if 100 * changed > n:  # else the old one is near enough
                kept[:n] = ~self.absorbing
                self.lost = _sweep_ones(chain, boost, kept if self.in_place else kept.copy(), kept)
            values = V if self.in_place else self.spare, V, self.in_place
            close, exact = _sweep(
                chain, boost, kept, self.lost, values, tolerance, self.most_sweeps
            )
            if close:
                return exact
            self.local = n <= FEW_STATES or is_local(mdp)
        solved, doubtful = solve_chain(
            mdp, self.rows(), np.nan_to_num(V[:n]), self.local, self.check
        )
        V[:n] = solved
        return None if doubtful.any() else True


@inline
def larger(a: float, b: float) -> float:
    return a if a > b else b  # one instruction, where `max` tests for NaN; NaN in b comes through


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
def _make_room(mdp: MDP, slots: Array) -> int:
    """For each state's longest row."""
    for s in range(mdp.n_states):
        longest = 0
        for row in range(s * mdp.n_actions, (s + 1) * mdp.n_actions):
            longest = max(longest, np.int64(mdp.first[row + 1]) - mdp.first[row])
        slots[2 * s + 2] = slots[2 * s] + longest
    return slots[-2]


@kernel
def _copy_rows(
    mdp: MDP, choice: Array, absorbing: Array, copied: Array, chain: MDP, boost: Array
) -> int:
    """Those that have changed. `boost` sums the series of staying put."""
    changed = 0
    for s in range(mdp.n_states):
        a = choice[s]
        if copied[s] != a:
            row, to = s * mdp.n_actions + a, np.uint64(chain.first[2 * s])
            start = np.uint64(mdp.first[row])
            length = np.uint64(mdp.first[row + 1]) - start
            for i in range(length):
                chain.next_state[to + i] = mdp.next_state[start + i]
                chain.probability[to + i] = mdp.probability[start + i]
            chain.first[2 * s + 1], chain.mean_reward[2 * s] = to + length, mdp.mean_reward[row]
            stay, go = (0.0, 1.0) if length >= LONG_ROW else staying_put(mdp, s, a)
            boost[s] = 0 if absorbing[s] else 1 / (go + (1 - mdp.gamma) * stay)
            copied[s], changed = a, changed + 1
    return changed


@kernel
def _sweep_ones(chain: MDP, boost: Array, old: Array, kept: Array) -> float:
    """From an error of 1 in all values, `kept` is what a sweep leaves. Returns what it removes."""
    lost = 0.0
    for s in states_of(chain):
        step = boost[s] * (chain.gamma * expected_next_value(chain, old, s, 0) - old[s])
        kept[s], lost = kept[s] + step, lost - step
    return lost


@kernel
def _sweep(
    chain: MDP,
    boost: Array,
    kept: Array,
    lost: float,
    values: tuple[Array, Array, bool],
    tolerance: float,
    most_sweeps: int,
) -> tuple[bool, bool]:
    """Whether it got within the tolerance, and whether to the end. It gives up as soon as its
    pace shows that it would need more than `most_sweeps` further sweeps."""
    (old, V, in_place), earlier = values, np.inf
    for sweep in range(1, 4 * most_sweeps):
        for s in range(0 if in_place else len(V)):
            old[s] = V[s]
        total = change = scale = 0.0
        for s in states_of(chain):
            step = boost[s] * (expect(chain, old, s, 0) - old[s])
            V[s] += step
            total, change, scale = total + step, larger(change, abs(step)), larger(scale, abs(V[s]))
        error = total / lost  # the constant that would explain these steps
        for s in states_of(chain):
            V[s] += error * kept[s] if V[s] else 0.0  # a 0 has not heard of any reward yet
        goal = max(tolerance, SETTLED * scale)
        if change <= goal:
            return True, change <= SETTLED * scale
        if sweep % 4 == 0:
            if not change * (change / earlier) ** (most_sweeps / 4) <= goal:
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
    for t in range(len(V)):
        rise, scale, before[t] = larger(rise, V[t] - before[t]), larger(scale, abs(V[t])), V[t]
    risen += mdp.gamma * rise
    gain, tied, margin = 0.0, False, TIE * scale
    for s in states_of(mdp):
        if absorbing[s]:
            continue
        own, best, second = choice[s], V[s], -np.inf
        faintest = abs(best) if abs(best) < faintest else faintest
        bounds[s, np.uint32(own)] = -np.inf
        for a in range(mdp.n_actions):
            if bounds[s, np.uint32(a)] + risen >= best - margin:
                q = expect(mdp, V, s, a)
                bounds[s, a], second = q - risen, larger(second, q if q < best else best)
                if q > best + 10 * SETTLED * scale:
                    best, choice[s] = q, a
        if choice[s] != own:  # V[s] only stood in for the old action's q
            q = expect(mdp, V, s, own)
            bounds[s, own] = q - risen
            if q + 10 * SETTLED * scale >= best:
                choice[s], second = own, best
            else:
                gain = max(gain, best - q)
        tied |= second >= best - margin
    return gain, risen, tied, faintest / scale


def _has_faint_values(mdp: MDP, V: Array, faint: float) -> bool:
    """A value near 0 is fine if it is exactly 0, or if larger terms cancel in it."""
    least = faint * np.abs(V).max()
    states = np.flatnonzero(np.abs(V[: mdp.n_states]) < least)
    greedy = np.nanargmax(action_values(mdp, V, states), axis=1)
    terms = action_values(mdp._replace(mean_reward=np.abs(mdp.mean_reward)), np.abs(V), states)
    sizes = terms[np.arange(len(states)), greedy]
    return bool(np.any((sizes > 0) & (sizes < least)))
