"""From action values to a policy that achieves them."""

from functools import reduce

import numpy as np

from .arrays import FEW_ACTIONS, MDP, Array, first_action, only, terminal_mask
from .reachability import Links, approaching, circling, resting, search

TIE = 1e-10  # relative: action values this close differ only by rounding


def largest(Q: Array) -> Array:
    """Each state's largest action value, ignoring NaN."""
    return reduce(np.fmax, Q.T) if Q.shape[1] <= FEW_ACTIONS else np.fmax.reduce(Q, axis=1)


def ties(Q: Array, slack: float = TIE, at_most: float = np.inf) -> Array:
    """Which actions are greedy, or as good: within a relative `slack`, but beyond rounding by
    no more than `at_most`."""
    best = largest(Q)
    size = np.where(np.isfinite(best), np.abs(best), 0)
    margin = np.maximum(TIE * size, np.minimum(slack * size, at_most))
    return (best - margin)[:, None] <= Q


def may_circle_for_free(mdp: MDP) -> bool:
    """A quick test. If false, no loop can be as good as getting on."""
    return mdp.gamma == 1 and bool(np.any((mdp.reward >= 0) & (mdp.next_state < mdp.n_states)))


def without_circling(mdp: MDP, links: Links, tied: Array, choice: Array) -> Array:
    """The tied actions, less those that only go round: any mix of the rest achieves the values."""
    nearer = approaching(mdp, tied, search(mdp, links, tied, terminal_mask(mdp)).depth)
    onward = np.where(nearer.any(axis=1, keepdims=True), nearer, only(mdp, choice))
    return np.where(circling(mdp, links, tied)[:, None], onward, tied)


def avoid_cycles(mdp: MDP, links: Links, choice: Array, tied: Array, values: Array) -> Array:
    """Where the chosen actions never terminate, take a tied one that does.

    Without discount, walking into a wall ties with walking to the goal: both keep the promise
    of the reward, but only one collects it.
    """
    done = terminal_mask(mdp)
    done = search(mdp, links, only(mdp, choice), done).depth >= 0
    if done.all():
        return choice
    found = search(mdp, links, tied, done)
    choice = np.where(found.via >= 0, found.via, choice)
    done = found.depth >= 0
    if mdp.gamma == 1 and not done.all():
        # No terminal state is in reach, so head for a loop that rightly promises nothing.
        worthless = np.abs(values) <= TIE * np.abs(mdp.mean_reward).max()
        nothing = mdp.with_terminal(worthless) | terminal_mask(mdp)
        rest = first_action(resting(mdp, links, nothing))
        rest[done[: mdp.n_states]] = -1
        via = search(mdp, links, tied, done | mdp.with_terminal(rest >= 0)).via
        choice = np.where(rest >= 0, rest, np.where(via >= 0, via, choice))
    return choice
