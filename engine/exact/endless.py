"""Episodes that never end. At γ = 1 they are worth 0 if no reward ever comes again, and have no
finite value otherwise. Sweeping would never find that out, so it is settled first."""

from typing import NamedTuple

import numpy as np

from ..mdp import MDP, TIE, Array, Links, first_action, largest, resting, search, terminal_mask
from ..mdp.reachability import staying_within
from ..support import Check, carry_on
from .ascent import STOP, Ascent


class Survey(NamedTuple):
    endless: Array  # per state: +∞, -∞, or 0 where the value is finite
    usable: Array  # the actions that keep it finite
    rest: Array  # per state, an action after which no reward need ever come, or -1
    floor: Array  # a pessimistic value to climb from
    choice: Array  # a policy that ends, or comes to rest


def survey(mdp: MDP, links: Links, check: Check = carry_on) -> Survey:
    n, usable = mdp.n_states, mdp.allowed
    rest = first_action(resting(mdp, links))
    endless = np.zeros(n)
    if mdp.gamma < 1:
        # Grabbing the best reward at hand returns at least this.
        rewards = np.where(usable, mdp.mean_reward[:-1].reshape(n, -1), -np.inf)
        floor = min(largest(rewards).min(), 0) / (1 - mdp.gamma)
        choice = rewards.argmax(axis=1).astype(np.int32)
    else:
        paying = _reach_a_paying_loop(mdp, links, check)
        safe = terminal_mask(mdp) | mdp.with_terminal((rest >= 0) & ~paying)
        inside = ~mdp.with_terminal(paying)
        while True:  # keep the states that reach safety without any risk of losing that probability
            usable = staying_within(mdp, links, usable, inside)
            found = search(mdp, links, usable, safe)
            if np.array_equal(inside, found.depth >= 0):
                break
            inside = found.depth >= 0
        endless[~inside[:n]] = -np.inf
        endless[paying] = np.inf
        floor, choice = -10.0 * n * np.abs(mdp.mean_reward).max() - 1, found.via
    stops = (rest >= 0) | np.isinf(endless)
    return Survey(endless, usable, rest, np.where(stops, 0, floor), np.where(stops, STOP, choice))


def free_to_quit(mdp: MDP, links: Links, usable: Array, check: Check) -> Ascent:
    """The solver for an agent that may take 0 and stop whenever it likes."""
    n, mdp = mdp.n_states, mdp.with_rewards(mdp.reward - TIE * np.abs(mdp.reward))  # less rounding
    return Ascent(mdp, links, usable, np.zeros(n), np.full(n, STOP, np.int32), check)


def _reach_a_paying_loop(mdp: MDP, links: Links, check: Check) -> Array:
    """If the agent prefers a loop to quitting, that loop pays."""
    n = mdp.n_states
    paying = np.zeros(n, bool)
    if not np.any((mdp.reward > 0) & (mdp.next_state < n)):
        return paying
    endless = staying_within(mdp, links, mdp.allowed, ~terminal_mask(mdp))
    while (usable := endless & ~paying[:, None]).any():
        loops = free_to_quit(mdp, links, usable, check).find_loops()
        if not loops.any():
            break
        paying = search(mdp, links, None, mdp.with_terminal(paying | loops)).depth >= 0
        paying = paying[:n]
    return paying
