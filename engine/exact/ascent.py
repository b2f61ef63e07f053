"""The exact solver's method for maps, and for what the others leave: values rise from below.

Good news travels outward from the best reward, so states are renumbered and swept in that order,
and only the band that has not settled yet is swept at all. Where that crawls, a linear solve
jumps to the exact values of the current choices, as in policy iteration.
"""

from typing import Any

import numpy as np

from ..mdp import Links, links_to, max_backup, predecessors, search
from ..mdp.arrays import MDP, Array, blank, expected_reward, only, terminal_mask, transitions_of
from ..support import Check, kernel
from .linear_systems import solve_chain
from .shape import is_local

STOP = -1  # the choice to take 0 and go no further
SETTLED = 1e-13  # a relative rise this small is rounding
SLICE = 300_000  # state updates between two checks: about 10 ms
MOST_ROUNDS = 200


class Ascent:
    def __init__(
        self, mdp: MDP, links: Links, usable: Array, floor: Array, choice: Array, check: Check
    ) -> None:
        n = mdp.n_states
        self.check, self.discounted = check, mdp.gamma < 1
        order, self.depth = outward(mdp, links)
        check()
        self.rank = np.full(n + mdp.n_terminal, n, np.uint32)  # all terminal states become one
        self.rank[order] = np.arange(n)
        self.mdp = blank(1.0, n, mdp.n_actions, 1, len(mdp.next_state))
        _renumber(mdp, usable, order, self.rank, self.mdp)
        self.links = predecessors(self.mdp)
        self.floor, self.choice = floor[order], choice[order].astype(np.int32)
        self.V = np.append(self.floor, 0.0)
        self.local = is_local(mdp)
        self.sweeps = 80 + n**0.5 / 16 if self.local else 6  # else news is everywhere at once

    def climb(self) -> tuple[Array, Array]:
        """The optimal values and the choices that achieve them, in the world's own order."""
        n, doubtful = self.mdp.n_states, np.zeros(self.mdp.n_states, bool)
        jumped = np.full(n, np.nan)
        for _ in range(MOST_ROUNDS):
            before = self.choice.copy()
            settled = self._sweep()
            # Without discount the floor is only a guess, and a state still on it proves nothing.
            guessed = not self.discounted and np.any((self.V[:n] == self.floor) & (self.floor < 0))
            if settled and not guessed:
                doubtful[:] = False
                break
            trapped = self._trapped()
            self.choice[trapped] = before[trapped]
            previous, (jumped, doubtful) = jumped, self._evaluate()
            self.V[:n] = np.where(doubtful, self.V[:n], jumped)
            if np.allclose(jumped[~doubtful], previous[~doubtful], rtol=1e-10, atol=0):
                break
        else:
            doubtful |= ~np.isclose(jumped, previous, rtol=1e-7)
        self.V[:n][doubtful] = np.nan
        return self.V[self.rank[:n]], self.choice[self.rank[:n]]

    def find_loops(self) -> Array:
        """States whose choices go round for ever. Each choice was a gain, so such a loop pays."""
        for _ in range(MOST_ROUNDS):
            settled = self._sweep()
            trapped = self._trapped()
            if settled or trapped.any():
                break
            values, doubtful = self._evaluate()
            self.V[:-1] = np.where(doubtful, self.V[:-1], values)
        return trapped[self.rank[: self.mdp.n_states]]

    def _sweep(self) -> bool:
        """Sweep for about as long as a linear solve would take. True if all has settled."""
        n = self.mdp.n_states
        front = _, band = np.ones(n, bool), np.zeros(2, np.int64)  # stale states, and their range
        budget = int(n * self.sweeps) + 5_000
        # Once they have failed to settle, they only need to spread the news.
        self.sweeps = min(self.sweeps, 25 + n**0.5 / 16)
        for spent in range(0, budget, SLICE):
            self.check()
            work = min(SLICE, budget - spent)
            _raise_values(self.mdp, self.links, self.depth, self.V, self.choice, front, work)
            if band[0] == n:
                return True
        return False

    def _trapped(self) -> Array:
        if self.discounted:
            return np.zeros(self.mdp.n_states, bool)
        exits = np.append(self.choice == STOP, True)
        chosen = only(self.mdp, self.choice)
        return search(self.mdp, self.links, chosen, exits).depth[:-1] < 0

    def _evaluate(self) -> tuple[Array, Array]:
        """The values of the current choices, and where rounding has ruined them."""
        mdp, n = self.mdp, self.mdp.n_states
        rows = np.where(self.choice == STOP, -1, np.arange(n) * mdp.n_actions + self.choice)
        guess = np.where(self.V[:n] > self.floor, self.V[:n], 0)
        values, doubtful = solve_chain(mdp, rows, guess, self.local, self.check)
        return values, doubtful & (not self.discounted)


def outward(mdp: MDP, links: Links) -> tuple[Array, Array]:
    """States by their distance from the best reward (a final one, if it can be), and distances."""
    n = mdp.n_states
    top = np.zeros(n + mdp.n_terminal, bool)
    _mark_best_rewards(mdp, top)
    order, depth, _ = search(mdp, links, None, top & terminal_mask(mdp) if top[n:].any() else top)
    if depth[:n].min() < 0:  # those cut off from it come last, nearest to terminating first
        later, further, _ = search(mdp, links, None, terminal_mask(mdp) | (depth >= 0))
        order = np.concatenate([order, later[depth[later] < 0], np.flatnonzero(further < 0)])
        depth = np.where(depth < 0, depth.max() + np.maximum(further, 0), depth)
    order = order[order < n]
    return order, depth[order]


@kernel
def _mark_best_rewards(mdp: MDP, top: Array) -> None:
    best = -np.inf
    for k in range(mdp.first[-2]):
        best = max(best, mdp.reward[k])
    for k in range(mdp.first[-2]):
        top[mdp.next_state[k]] |= mdp.reward[k] == best


@kernel
def _renumber(mdp: MDP, usable: Array, order: Array, rank: Array, new: MDP) -> None:
    """Copy the MDP in sweeping order, with γ and every probability of staying put folded in:
    v = r + γ p v + rest  gives  v = (r + rest) / (1 - γ p)."""
    end = 0
    for i, s in enumerate(order):
        for a in range(mdp.n_actions):
            row = i * mdp.n_actions + a
            if usable[s, a]:
                start, stay, go = end, 0.0, 0.0
                for k in transitions_of(mdp, s, a):
                    p, moves = mdp.probability[k], mdp.next_state[k] != s
                    new.next_state[np.uint32(end)] = rank[mdp.next_state[k]]
                    new.probability[np.uint32(end)] = mdp.gamma * p
                    end += moves  # or the next one overwrites it
                    stay, go = stay + p * (not moves), go + p * moves
                escape = go + (1 - mdp.gamma) * stay
                scale = 1 / escape if stay and escape else 1.0
                new.mean_reward[row] = scale * expected_reward(mdp, s, a)
                for j in range(start, end if stay else 0):
                    new.probability[j] *= scale
                if go == 0:  # a pure loop: summed already if discounted, else kept as it is
                    new.next_state[end] = mdp.n_states if escape > 0 else i
                    new.probability[end] = 1.0
                    end += 1
            new.first[row + 1] = end
    new.first[-1] = end


@kernel
def _raise_values(
    mdp: MDP, links: Links, depth: Array, V: Array, choice: Array, front: Any, work: int
) -> None:
    """Sweep the band of states from `low` to `high`, which moves outward as it settles."""
    stale, band = front
    low, high = band[0], band[1]
    while low < mdp.n_states and work > 0:
        edge = depth[min(high, mdp.n_states - 1)] + 2
        while high < mdp.n_states and depth[high] < edge:
            high += 1
        start, low = low, high
        work -= 1 + (high - start) // 32
        for s in range(start, high):
            if stale[s]:
                stale[s] = False
                work -= 1
                a, value = max_backup(mdp, V, s)
                if value > V[s] + SETTLED * abs(value):
                    V[s], choice[s] = value, a
                    for link in links_to(links, s):
                        stale[links.source[link]] = True
                        low = min(low, links.source[link])
    band[0], band[1] = low, high
