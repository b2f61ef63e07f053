"""Who can reach whom: questions about an MDP that its numbers do not affect.

`usable` is a mask over states and actions. Sets are masks over all states, terminal ones too.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from ..support import inline, kernel
from .arrays import MDP, Array, expected_reward, is_allowed, terminal_mask, transitions_of


class Links(NamedTuple):
    """The states that can lead to t are source[first[t]] … source[first[t + 1] - 1]."""

    first: Array
    source: Array


FindLinks = Callable[[], Links]


class Search(NamedTuple):
    order: Array  # what was reached, nearest first
    depth: Array  # steps to the goal, or -1
    via: Array  # per state, an action that may lead one step nearer, or -1


@inline
def links_to(links: Links, t: int) -> range:
    return range(np.uint64(links.first[t]), np.uint64(links.first[t + 1]))


def predecessors(mdp: MDP) -> Links:
    nodes = mdp.n_states + mdp.n_terminal
    links = Links(np.zeros(nodes + 2, np.uint32), np.empty(len(mdp.next_state), np.uint32))
    _link(mdp, links, np.full(nodes, -1, np.int32))
    return links


def links_on_demand(mdp: MDP) -> FindLinks:
    """Finding them can take longer than solving the MDP, which often needs none."""
    return cache(partial(predecessors, mdp))


@kernel
def _link(mdp: MDP, links: Links, seen: Array) -> None:
    """A counting sort: the first pass counts, the second places."""
    for placing in range(2):
        for s in range(mdp.n_states):
            for k in range(mdp.first[s * mdp.n_actions], mdp.first[(s + 1) * mdp.n_actions]):
                t = mdp.next_state[k]
                if seen[t] != 2 * s + placing:
                    seen[t] = 2 * s + placing
                    if placing:
                        links.source[links.first[t + 1]] = s
                    links.first[t + 2 - placing] += 1
        if not placing:
            for t in range(1, len(links.first)):
                links.first[t] += links.first[t - 1]


def search(mdp: MDP, links: Links, usable: Array | None, goal: Array) -> Search:
    """Breadth first, backward from the goal. With `usable` None any link counts, which is
    quicker but leaves `via` empty."""
    usable = np.zeros((0, 0), bool) if usable is None else usable
    order, seeds = np.empty(len(goal), np.int64), np.flatnonzero(goal)
    order[: len(seeds)] = seeds
    found = Search(order, goal.astype(np.int32) - 1, np.full(mdp.n_states, -1, np.int32))
    return found._replace(order=order[: _search(mdp, links, usable, found, len(seeds))])


@kernel
def _search(mdp: MDP, links: Links, usable: Array, found: Search, end: int) -> int:
    done = 0
    while done < end:
        t = found.order[done]
        done += 1
        for link in links_to(links, t):
            s = links.source[link]
            if found.depth[s] >= 0:
                continue
            likeliest = 0.0  # an action that gets there only by slipping would take for ever
            for a in range(usable.shape[1]):
                if usable[s, a]:
                    for k in transitions_of(mdp, s, a):
                        if mdp.next_state[k] == t and mdp.probability[k] > likeliest:
                            likeliest, found.via[s] = mdp.probability[k], a
            if likeliest > 0 or len(usable) == 0:
                found.depth[s], found.order[end] = found.depth[t] + 1, s
                end += 1
    return end


def staying_within(mdp: MDP, links: Links, usable: Array, inside: Array) -> Array:
    """The usable actions with which the agent can stay inside for ever, or until it terminates."""
    usable = usable & inside[: mdp.n_states, None]
    inside = inside & (mdp.with_terminal(np.asarray(usable.any(axis=1))) | terminal_mask(mdp))
    if usable.any():
        lost, outside = np.empty(len(inside), np.int64), np.flatnonzero(~inside)
        lost[: len(outside)] = outside
        _retreat(mdp, links, usable, inside, lost, len(outside))
    return usable


@kernel
def _retreat(mdp: MDP, links: Links, usable: Array, inside: Array, lost: Array, n: int) -> None:
    while n > 0:
        n -= 1
        t = lost[n]
        for link in links_to(links, t):
            s = links.source[link]
            if inside[s]:
                inside[s] = False
                for a in range(mdp.n_actions):
                    if usable[s, a]:
                        for k in transitions_of(mdp, s, a):
                            usable[s, a] &= mdp.next_state[k] != t
                    inside[s] |= usable[s, a]
                if not inside[s]:
                    lost[n] = s
                    n += 1


def resting(mdp: MDP, links: Links, inside: Array | None = None) -> Array:
    """The actions with which the agent can be sure never to get a reward again: worth 0."""
    silent = np.empty((mdp.n_states, mdp.n_actions), bool)
    _find_silent(mdp, silent)
    everywhere = np.ones(mdp.n_states + mdp.n_terminal, bool)
    return staying_within(mdp, links, silent, everywhere if inside is None else inside)


@kernel
def _find_silent(mdp: MDP, silent: Array) -> None:
    for s in range(mdp.n_states):
        for a in range(mdp.n_actions):
            silent[s, a] = is_allowed(mdp, s, a)
            silent[s, a] &= expected_reward(mdp, s, a) == 0
            if silent[s, a] and mdp.gamma == 1:  # then rewards that only cancel have no sum
                for k in transitions_of(mdp, s, a):
                    silent[s, a] &= mdp.reward[k] == 0


def circling(mdp: MDP, links: Links, usable: Array) -> Array:
    """The states from which the usable actions can go on for ever."""
    return np.asarray(staying_within(mdp, links, usable, ~terminal_mask(mdp)).any(axis=1))


def approaching(mdp: MDP, usable: Array, depth: Array) -> Array:
    """The usable actions that may lead nearer to the goal of a search."""
    nearer = np.zeros_like(usable)
    _find_nearer(mdp, depth, nearer)
    return nearer & usable


@kernel
def _find_nearer(mdp: MDP, depth: Array, nearer: Array) -> None:
    for s in range(mdp.n_states):
        for a in range(mdp.n_actions):
            for k in transitions_of(mdp, s, a):
                nearer[s, a] |= 0 <= depth[mdp.next_state[k]] < depth[s]
