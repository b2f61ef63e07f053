"""Backward induction. Where no state can be returned to once it is left, one backup of each is
exact, if those that it leads to come first."""

from typing import Any

import numpy as np

from ..mdp import MDP, TIE, Array, expect, is_allowed
from ..mdp.arrays import is_absorbing, staying_put
from ..support import inline, kernel
from .found import Found

NEW, OPEN, DONE = range(3)


def backward_induction(mdp: MDP) -> Found | None:
    """None as soon as it meets a cycle."""
    n = mdp.n_states
    V, status = np.zeros(n + mdp.n_terminal), np.zeros(n + mdp.n_terminal, np.uint8)
    status[n:] = DONE
    choice, path = np.zeros(n, np.int32), np.empty((n, 3), np.uint32)
    solved, tied = _induce(mdp, V, choice, status, path)
    return Found(V[:n], choice, not tied) if solved else None


@kernel
def _induce(mdp: MDP, V: Array, choice: Array, status: Array, path: Any) -> tuple[bool, bool]:
    """Depth first. The path holds states, the transition that each has got to, and whether it has
    one to itself."""
    n, tied = mdp.n_states, False
    forward = mdp.next_state[mdp.first[(n // 2 + 1) * mdp.n_actions] - 1] > n // 2
    for i in range(n):
        root = n - 1 - i if forward else i  # most such MDPs are numbered in order, one way round
        if status[root] == DONE:
            continue
        depth, path[0, 0], path[0, 1], path[0, 2] = 0, root, mdp.first[root * mdp.n_actions], 0
        while depth >= 0:
            s: Any = np.int64(path[depth, 0])
            k = np.int64(path[depth, 1])
            status[s], end = OPEN, mdp.first[(s + 1) * mdp.n_actions]
            while k < end and status[mdp.next_state[np.uint32(k)]] == DONE:
                k += 1
            if k == end:
                if not is_absorbing(mdp, s):
                    V[s], choice[s], second = _backup(mdp, V, s, path[depth, 2] > 0)
                    tied |= second >= V[s] - TIE * abs(V[s])
                    if V[s] != V[s]:
                        return False, tied
                while not is_allowed(mdp, s, choice[s]):
                    choice[s] += 1
                status[s], depth = DONE, depth - 1
                continue
            t, path[depth, 1] = mdp.next_state[k], k + 1
            if t == s:
                path[depth, 2] = 1
            elif status[t] == OPEN:
                return False, tied
            else:
                depth += 1
                path[depth, 0], path[depth, 1], path[depth, 2] = t, mdp.first[t * mdp.n_actions], 0
    return True, tied


@inline
def _backup(mdp: MDP, V: Array, s: int, loops: bool) -> tuple[float, int, float]:
    """The largest q, its action, and the next largest. NaN if an action never leaves s at γ = 1."""
    best, action, second = -np.inf, 0, -np.inf
    for a in range(mdp.n_actions):
        q = expect(mdp, V, s, a)  # V[s] is still 0
        if loops and is_allowed(mdp, s, a):
            stay, go = staying_put(mdp, s, a)
            if go == 0 and mdp.gamma == 1:
                return np.nan, 0, np.nan
            q /= go + (1 - mdp.gamma) * stay  # from q = r + γ stay q + rest
        second, action = max(second, min(q, best)), a if q > best else action
        best = max(best, q)
    return best, action, second
