"""Why a state has its value: the terms of its Bellman backup, or a learner's latest update."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..algorithms.machinery import update_log as log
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


@dataclass(frozen=True)
class Update:
    """new = old + step_size × (reward + discount × next_value − old)"""

    action: int  # or -1 for a V whose action is no longer known
    next_state: int | None  # where it is known
    old: float
    reward: float
    discount: float
    next_value: float
    step_size: float
    new: float
    source: int  # as in the update log
    of_q: bool
    steps_ago: int

    @classmethod
    def usual(cls, learner: Any) -> "Update":
        """One without numbers, of the kind that it makes."""
        sampled = {"weighted": log.WEIGHTED, "ordinary": log.ORDINARY}
        source = sampled.get(getattr(learner.options, "sampling", ""), learner.source)
        nan = np.nan
        return cls(-1, None, nan, nan, nan, nan, nan, nan, source, learner.controls, 0)

    @property
    def target(self) -> float:
        return self.reward + self.discount * self.next_value

    @property
    def error(self) -> float:
        return self.target - self.old


def latest_update(snapshot: Snapshot, s: int) -> Update | None:
    """That of a state, if the log still has one. Of one step's, the one from real experience."""
    algorithm, mdp = snapshot.algorithm, snapshot.model.mdp
    lines, episode = algorithm.updates(), algorithm.episode()
    if not len(own := lines[lines["state"] == s]) or episode is None:
        return None
    own = own[own["step"] == own["step"][-1]]
    unshown = (
        log.ORDINARY if getattr(algorithm.options, "sampling", "") == "weighted" else log.WEIGHTED
    )
    real = own[~np.isin(own["source"], (log.PLANNED, log.TRACE, unshown))]
    line = (real if len(real) else own)[-1]
    action, source, next_state = int(line["action"]), int(line["source"]), None
    ago, steps = algorithm.work()["steps"] - int(line["step"]), episode.steps
    steps = steps[: max(len(steps) - ago, 0)]
    visits = steps[(steps["state"] == s) & ((steps["action"] == action) | (action < 0))]
    first = getattr(algorithm.options, "visits", "") == "first"
    at_once = source not in log.WHOLE_RETURNS and getattr(algorithm.options, "n", 1) == 1
    if source != log.PLANNED and len(visits) and (first or at_once or len(visits) == 1):
        visit = visits[0 if first else -1]
        action, next_state = int(visit["action"]), int(mdp.next_state[visit["transition"]])
    elif action >= 0:  # an earlier episode's, or the model's: known if no other fits
        k, one_reward = (
            mdp.transitions(s, action),
            source == log.RETURN or (at_once and source not in (log.TRACE, log.PLANNED)),
        )
        possible = set(
            mdp.next_state[k][(mdp.reward[k] == line["reward"]) | (not one_reward)].tolist()
        )
        if (
            source == log.PLANNED
            and (seen := algorithm.learned_transitions(np.array([s]))) is not None
        ):
            held = set(seen[seen[:, 1] == action, 2].tolist())
            possible = possible if held == {min(node, mdp.n_states) for node in possible} else set()
        next_state = possible.pop() if len(possible) == 1 else None
    old, reward, discount, next_value, step_size, new = line.item()[:6]
    of_q = bool(line["action"] >= 0)
    return Update(
        action, next_state, old, reward, discount, next_value, step_size, new, source, of_q, ago
    )


def neighbours(mdp: MDP, s: int) -> list[int]:
    """The other states, terminal ones too, that a backup of s reads."""
    read = {t for a in range(mdp.n_actions) for t in mdp.next_state[mdp.transitions(s, a)].tolist()}
    return sorted(read - {s})
