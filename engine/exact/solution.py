"""Exact values: of the optimal policy, of a given one, or of the optimal ε-soft one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..mdp import TIE, FindLinks, action_values, circling, links_on_demand, start_value
from ..mdp.arrays import MDP, Array, first_action, only
from ..mdp.greedy_actions import avoid_cycles, largest, may_circle_for_free, ties, without_circling
from ..support import Check, carry_on
from .ascent import Ascent
from .backward_induction import backward_induction
from .endless import survey
from .found import Found
from .modified_policy_iteration import modified_policy_iteration
from .policy_mixing import blend, room_to_blend
from .shape import is_map

WHY_NOT_FINITE = (
    (np.isposinf, "with γ = 1 the agent can reach a loop that pays for ever"),
    (np.isneginf, "with γ = 1 the agent may never finish, and the costs or rewards never stop"),
    (np.isnan, "episodes take so long to end that floating point cannot add them up"),
)
TINY = float(np.finfo(float).tiny)  # below this a float loses its digits
MOST_IMPROVEMENTS = 100  # rounding could make two policies outdo each other for ever
MOST_BLENDED = 10  # times the transitions of the world itself


@dataclass(frozen=True)
class Solution:
    """Exact values: ±∞ where none is finite, NaN where floating point cannot tell."""

    mdp: MDP
    links: FindLinks
    centred: Array  # the values less the MDP's baseline
    proven: Array | None = None  # actions known to be optimal, even if rounding says otherwise
    after: Array | None = None  # the same from the second step on, if that is different
    unique: bool = False  # whether those proven are the only optimal actions
    true: Array | None = None  # the true values, if these only come as near as shared ones can

    @cached_property
    def values(self) -> Array:
        return self.centred + self.mdp.baseline if self.mdp.baseline else self.centred

    def centred_q(self, states: Array | None = None) -> Array:
        """Actions are compared on these, as adding the baseline may round their leads away."""
        return action_values(self.mdp, self._later, states)

    @cached_property
    def _later(self) -> Array:
        return self.mdp.with_terminal(self.centred if self.after is None else self.after)

    def q_of(self, states: Array | None) -> Array:
        return self.centred_q(states) + self.mdp.baseline

    @cached_property
    def q(self) -> Array:
        return self.q_of(None)

    def with_greedy_first_step(self) -> "Solution":
        """The same Q, with each state worth its largest Q."""
        return Solution(self.mdp, self.links, largest(self.centred_q()), after=self.centred)

    @cached_property
    def notes(self) -> list[str]:
        """Why some values are not finite, or cannot be told apart."""
        states = {why: np.count_nonzero(is_so(self.values)) for is_so, why in WHY_NOT_FINITE}
        total = len(self.values)
        causes = ((why, n) for why, n in states.items() if n)
        notes = [f"No finite value in {n:,} of {total:,} states: {why}." for why, n in causes]
        faded = self.centred[np.abs(self.centred) < TINY]
        if faded.any():
            notes.append(
                f"Up to {len(faded):,} of {total:,} states are too far from any reward for a float "
                "to hold γ to the power of the distance, so their arrows mean nothing. "
                "A γ nearer to 1 reaches further."
            )
        if self._has_blurred_ties():
            notes.append(
                "In some states the actions' values agree to ten digits, so all count as tied and "
                "the arrows may not lead on. A γ nearer to 1, or rewards more alike in size, help."
            )
        return notes

    def _has_blurred_ties(self) -> bool:
        """Whether the agent could go in circles on actions that only look as good as the best."""
        if self.unique or may_circle_for_free(self.mdp):  # `onward_arrows` sees to free loops
            return False
        Q = self.centred_q()
        best = np.nan_to_num(largest(Q), posinf=0, neginf=0, copy=False)
        tied, strict = ((best - slack * np.abs(best))[:, None] <= Q for slack in (TIE, TIE / 1000))
        if np.array_equal(tied, strict):
            return False
        loose, tight = (circling(self.mdp, self.links(), each) for each in (tied, strict))
        return bool(np.any(loose & ~tight))

    @cached_property
    def optimal_actions(self) -> Array:
        """Per state and action, whether it is greedy for these values."""
        tied = ties(self.centred_q(), 10 * TIE)
        return tied if self.proven is None else tied | only(self.mdp, self.proven)

    @cached_property
    def policy(self) -> Array:
        if self.unique and self.proven is not None:
            return self.proven
        Q = self.centred_q()
        tied = ties(Q) if self.proven is None else ties(Q) | only(self.mdp, self.proven)
        choice = first = first_action(tied)
        if self.mdp.n_terminal or self.mdp.gamma == 1:
            choice = avoid_cycles(self.mdp, self.links(), first, tied, largest(Q))
        return np.where(np.isnan(Q[np.arange(len(Q)), choice]), first, choice)

    def arrows(self, states: Array) -> Array:
        """The greedy actions that are worth drawing, for a few states."""
        if self.onward_arrows is not None:
            return self.onward_arrows[states]
        return ties(Q := self.centred_q(states)) & np.isfinite(Q)

    @cached_property
    def onward_arrows(self) -> Array | None:
        """If some greedy actions may only go round, all the others."""
        if self.unique or not may_circle_for_free(self.mdp):
            return None
        tied = ties(Q := self.centred_q()) & np.isfinite(Q)
        return without_circling(self.mdp, self.links(), tied, self.policy)

    @cached_property
    def value_range(self) -> tuple[float, float]:
        """Of the finite values; never a single point."""
        finite = self.values[np.isfinite(self.values)]
        low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0, 0)
        even = high - low <= 1e-9 * abs(high)
        return (min(low, 0), max(high, 0) if low else 1) if even else (low, high)

    @cached_property
    def start_value(self) -> float:
        return start_value(self.mdp, self.values)


def optimal(mdp: MDP, links: FindLinks, check: Check = carry_on) -> Solution:
    """v*: the optimal policy's expected return from each state."""
    values, choice, unique = _solve(mdp, links, check)
    return Solution(mdp, links, values, choice if unique or mdp.gamma == 1 else None, None, unique)


def evaluate(mdp: MDP, links: FindLinks, policy: Array, check: Check = carry_on) -> Solution:
    """v_π, for a table of π(a | s): the optimal value of a world that leaves no choice."""
    chain = blend(mdp, policy)
    return Solution(mdp, links, _solve(chain, links_on_demand(chain), check).values)


def optimal_soft(mdp: MDP, links: FindLinks, epsilon: float, check: Check = carry_on) -> Solution:
    """The optimal ε-soft policy: the optimal one in a world that overrules a share ε of choices."""
    allowed = mdp.allowed
    exploring = epsilon * allowed / allowed.sum(axis=1, keepdims=True)
    if room_to_blend(mdp, mdp.n_actions) <= max(MOST_BLENDED * len(mdp.next_state), 10**7):
        shaky = blend(mdp, exploring, 1 - epsilon)
        return Solution(mdp, links, _solve(shaky, links, check).values)
    # With many actions that world is too large to write down, so improve policy by policy.
    choice = optimal(mdp, links, check).policy
    for _ in range(MOST_IMPROVEMENTS):
        solution = evaluate(mdp, links, exploring + (1 - epsilon) * only(mdp, choice), check)
        tied = ties(solution.centred_q())
        outdone = tied.any(axis=1) & ~(tied & only(mdp, choice)).any(axis=1)
        if not outdone.any():
            break
        choice = np.where(outdone, first_action(tied), choice)
    return solution


def termination_probability(mdp: MDP, policy: Array, ends: Array, check: Check = carry_on) -> Array:
    """From each state, the probability that the policy finishes in one of these terminal states."""
    paid = np.isin(mdp.next_state, mdp.n_states + ends).astype(float)
    lottery = mdp._replace(gamma=1.0, usual_reward=0.0).with_rewards(paid)
    return evaluate(lottery, links_on_demand(lottery), policy, check).values


def _solve(mdp: MDP, links: FindLinks, check: Check) -> Found:
    """By the first method that suits the MDP's shape."""
    check()
    found = backward_induction(mdp)
    if found is None and not is_map(mdp):
        found = modified_policy_iteration(mdp, links, check)
    return found or ascend(mdp, links, check)


def ascend(mdp: MDP, links: FindLinks, check: Check) -> Found:
    """Settle what has no finite value, and let the rest climb from a pessimistic start."""
    land = survey(mdp, links(), check)
    values, choice = Ascent(mdp, links(), land.usable, land.floor, land.choice, check).climb()
    return Found(np.where(np.isinf(land.endless), land.endless, values), choice)
