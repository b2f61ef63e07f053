"""From action values to a policy that earns them."""

from functools import reduce

import numpy as np

from engine import graph
from engine.mdp import MDP, Array

TIE = 1e-10  # relative: action values this close differ only by rounding


def largest(Q: Array) -> Array:
    """Each state's largest action value, ignoring NaN."""
    return reduce(np.fmax, Q.T)


def ties(Q: Array, slack: float = TIE, at_most: float = np.inf) -> Array:
    """Which actions are the best, or as good: within a relative `slack`, but beyond rounding by
    no more than `at_most`."""
    best = largest(Q)
    size = np.where(np.isfinite(best), np.abs(best), 0)
    margin = np.maximum(TIE * size, np.minimum(slack * size, at_most))
    return (best - margin)[:, None] <= Q


def may_circle_for_free(mdp: MDP) -> bool:
    """A quick test. If false, no loop can be as good as getting on."""
    return mdp.gamma == 1 and bool(np.any((mdp.reward >= 0) & (mdp.next < mdp.n_states)))


def without_circling(mdp: MDP, links: graph.Links, tied: Array, choice: Array) -> Array:
    """The tied actions, less those that only go round: any mix of the rest earns the values."""
    nearer = graph.approaching(mdp, tied, graph.search(mdp, links, tied, graph.endings(mdp)).depth)
    onward = np.where(nearer.any(axis=1, keepdims=True), nearer, graph.only(mdp, choice))
    return np.where(graph.circling(mdp, links, tied)[:, None], onward, tied)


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
        nothing = mdp.with_endings(
            np.abs(values) <= TIE * np.abs(mdp.mean_reward).max()
        ) | graph.endings(mdp)
        rest = graph.first_action(graph.resting(mdp, links, nothing))
        rest[done[: mdp.n_states]] = -1
        via = graph.search(mdp, links, tied, done | mdp.with_endings(rest >= 0)).via
        choice = np.where(rest >= 0, rest, np.where(via >= 0, via, choice))
    return choice
