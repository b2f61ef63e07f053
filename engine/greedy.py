"""From action values to a policy that earns them."""

from functools import reduce

import numpy as np

from engine import graph
from engine.mdp import MDP, Array

TIE = 1e-10  # relative: action values this close differ only by rounding


def largest(Q: Array) -> Array:
    """Each state's largest action value, ignoring NaN."""
    return reduce(np.fmax, Q.T)


def ties(Q: Array, slack: float = TIE) -> Array:
    """Which actions are the best, or as good."""
    best = largest(Q)
    margin = np.where(np.isfinite(best), slack * np.abs(best), 0)
    return (best - margin)[:, None] <= Q


def greedy(mdp: MDP, links: graph.Links, Q: Array, tied: Array | None = None) -> Array:
    """A best action for each state, or -1 where nothing is known."""
    tied = ties(Q) if tied is None else tied
    first = graph.first_action(tied)
    choice = avoid_cycles(mdp, links, first, tied, largest(Q))
    return np.where(np.isnan(Q[np.arange(len(Q)), choice]), first, choice)  # never one untried


def avoid_cycles(mdp: MDP, links: graph.Links, choice: Array, tied: Array, values: Array) -> Array:
    """Where the chosen actions never lead to an ending, take a tied one that does.

    Without discount, walking into a wall ties with walking to the goal: both keep the promise
    of the reward, but only one collects it.
    """
    done = graph.endings(mdp)
    done = graph.search(mdp, links, graph.only(mdp, choice), done).depth >= 0
    if done.all():
        return choice
    found = graph.search(mdp, links, tied, done)
    choice = np.where(found.via >= 0, found.via, choice)
    done = found.depth >= 0
    if mdp.gamma == 1 and not done.all():
        # No ending is on offer, so head for a loop that rightly promises nothing.
        nothing = mdp.with_endings(np.abs(values) <= TIE) | graph.endings(mdp)
        rest = graph.first_action(graph.resting(mdp, links, nothing))
        rest[done[: mdp.n_states]] = -1
        via = graph.search(mdp, links, tied, done | mdp.with_endings(rest >= 0)).via
        choice = np.where(rest >= 0, rest, np.where(via >= 0, via, choice))
    return choice
