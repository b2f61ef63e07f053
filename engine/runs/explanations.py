"""Why a state has its value: the terms of its Bellman backup."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..mdp import MDP, Array, action_values, ties
from .snapshot import Snapshot


class Term(NamedTuple):
    probability: float
    reward: float
    next_state: int
    value: float


@dataclass(frozen=True)
class Backup:
    terms: dict[int, list[Term]]  # for each allowed action
    q: Array
    greedy: Array  # per action
    lead: float  # of the largest over the next, which may be too small to show in `q`
    probabilities: Array | None  # the policy's, if the backup is its average and not the maximum
    happened: bool  # True: this made the value on show. False: this is what a backup would do now


def backup_terms(snapshot: Snapshot, s: int) -> Backup:
    mdp, (V, happened) = snapshot.algorithm.mdp, snapshot.algorithm.read_by(s)
    terms = {}
    for a in range(mdp.n_actions):
        k = mdp.transitions(s, a)
        if k.stop > k.start:
            values = V[mdp.next_state[k]] + mdp.baseline * (mdp.next_state[k] < mdp.n_states)
            columns = mdp.probability[k], mdp.reward[k], mdp.next_state[k], values
            terms[a] = [Term(*row) for row in zip(*(c.tolist() for c in columns), strict=True)]
    policy = snapshot.algorithm.backup_policy()
    Q = action_values(mdp, V, np.array([s]))
    greedy = ties(Q)[0]
    lead = float(np.nanmax(Q)) - float(Q[0].max(where=~greedy & np.isfinite(Q[0]), initial=-np.inf))
    probabilities = None if policy is None else policy[s]
    return Backup(terms, Q[0] + mdp.baseline, greedy, lead, probabilities, happened)


def neighbours(mdp: MDP, s: int) -> list[int]:
    """The other states, terminal ones too, that a backup of s reads."""
    read = {t for a in range(mdp.n_actions) for t in mdp.next_state[mdp.transitions(s, a)].tolist()}
    return sorted(read - {s})
