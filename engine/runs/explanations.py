"""Why a state has its value: the terms of its Bellman backup, or a learner's latest update."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..algorithms.machinery import Algorithm
from ..algorithms.machinery import update_log as log
from ..mdp import MDP, Array, action_values, ties
from .snapshot import Snapshot

MOST_ACTIONS, MOST_TERMS = 9, 12  # of more, only the first few are listed
FEW = 5


class Term(NamedTuple):
    probability: float
    reward: float
    next_state: int
    value: float
    others: int = 0  # if it stands for that many transitions, with their mean reward and value


@dataclass(frozen=True)
class Backup:
    terms: dict[int, list[Term]]  # for each allowed action, or for the few that matter most
    q: Array
    greedy: Array  # per action
    lead: float  # of the largest over the next, which may be too small to show in `q`
    probabilities: Array | None  # the policy's, if the backup is its average and not the maximum
    happened: bool  # True: this made the value on show. False: this is what a backup would do now
    left_out: int  # allowed actions that have no terms


def backup_terms(snapshot: Snapshot, s: int) -> Backup:
    mdp, (V, happened) = snapshot.algorithm.mdp, snapshot.algorithm.read_by(s)
    policy = snapshot.algorithm.backup_policy()
    Q = action_values(mdp, V, np.array([s]))
    allowed = np.flatnonzero(allowed_in(mdp, s))
    actions = leading(allowed, Q[0] if policy is None else policy[s])
    terms = {a: _terms(mdp, V, mdp.transitions(s, a)) for a in actions}
    greedy = ties(Q)[0]
    lead = float(np.nanmax(Q)) - float(Q[0].max(where=~greedy & np.isfinite(Q[0]), initial=-np.inf))
    probabilities = None if policy is None else policy[s]
    return Backup(
        terms, Q[0] + mdp.baseline, greedy, lead, probabilities, happened, len(allowed) - len(terms)
    )


def allowed_in(mdp: MDP, s: int) -> Array:
    return np.diff(mdp.first[s * mdp.n_actions : (s + 1) * mdp.n_actions + 1]) > 0


def leading(actions: Array, weights: Array) -> list[int]:
    """All of a few actions; of many, those with the largest weights, in their own order."""
    if len(actions) > MOST_ACTIONS:
        actions = np.sort(actions[np.argsort(-weights[actions], kind="stable")[:FEW]])
    return actions.tolist()


def _terms(mdp: MDP, V: Array, k: slice) -> list[Term]:
    p, rewards, states = mdp.probability[k], mdp.reward[k], mdp.next_state[k]
    values = V[states] + mdp.baseline * (states < mdp.n_states)
    order = np.arange(len(p)) if len(p) <= MOST_TERMS else np.argsort(-p, kind="stable")
    listed, rest = np.split(order, [len(p) if len(p) <= MOST_TERMS else FEW])
    terms = list(map(Term, *(column[listed].tolist() for column in (p, rewards, states, values))))
    if len(rest):
        with np.errstate(invalid="ignore"):
            reward, value = (float(np.average(c[rest], weights=p[rest])) for c in (rewards, values))
        terms.append(Term(float(p[rest].sum()), reward, -1, value, len(rest)))
    return terms


class Ascent(NamedTuple):
    """The taken action's preference: new = old + step_size × error × gradient."""

    action: int
    old: float
    error: float  # times γᵗ
    gradient: float  # of ln π, which for this action is 1 − π
    step_size: float
    new: float


@dataclass(frozen=True)
class Update:
    """new = old + step_size × (reward + discount × next_value − old)"""

    action: int  # or -1 for a V whose action is no longer known
    next_state: int | None  # that `next_value` belongs to, where it is known
    old: float
    reward: float
    discount: float
    next_value: float
    step_size: float
    new: float
    source: int  # as in the update log
    of_q: bool
    steps_ago: int
    replayed: int = 0  # how often planning has updated the same entry since
    ascent: "Ascent | None" = None  # of a policy gradient method, which this update of V went with

    @classmethod
    def usual(cls, learner: Algorithm) -> "Update":
        """One without numbers, of the kind that it makes."""
        nan, of_q = np.nan, learner.controls and learner.has_q
        return cls(-1, None, nan, nan, nan, nan, nan, nan, learner.main_source, of_q, 0)

    @property
    def target(self) -> float:
        return self.reward + self.discount * self.next_value

    @property
    def reads(self) -> int | None:
        """The state whose estimate is in its target. A whole return has none."""
        return None if self.source in log.WHOLE_RETURNS else self.next_state

    @property
    def error(self) -> float:
        return self.target - self.old


def latest_update(snapshot: Snapshot, s: int) -> Update | None:
    """That of a state, if the log still has one. Of one step's, the one from real experience."""
    algorithm, lines = snapshot.algorithm, snapshot.algorithm.updates()
    own = lines[algorithm.sharing_with(lines["state"]) == algorithm.sharing_with(np.array([s]))]
    if not len(of_values := np.flatnonzero(own["source"] != log.PREFERENCE)):
        return None
    after = own[of_values[-1] + 1 :][: np.count_nonzero(allowed_in(algorithm.mdp, s))]
    ascent, own = _ascent(after), own[of_values]
    own = own[own["step"] == own["step"][-1]]
    real = own[np.isin(own["source"], (algorithm.main_source, *log.BOOTSTRAPS))]
    line = (real if len(real) else own)[-1]
    source, ago = int(line["source"]), algorithm.work()["steps"] - int(line["step"])
    planned = (own["source"] == log.PLANNED) & (own["action"] == line["action"])
    (action, next_state), of_q = _branch(algorithm, line, ago), bool(line["action"] >= 0)
    numbers = dict(zip(line.dtype.names[:6], line.item(), strict=False))
    replayed = 0 if source == log.PLANNED else int(planned.sum())
    if ascent and action != ascent.action:
        action, next_state = ascent.action, None
    facts: Any = {"steps_ago": ago, "replayed": replayed, "ascent": ascent}
    return Update(action, next_state, **numbers, source=source, of_q=of_q, **facts)


def _ascent(lines: Array) -> Ascent | None:
    """From the updates of all of a state's preferences. Only one has a gradient that is not −π."""
    if not len(lines):
        return None
    line = lines[np.signbit(lines["next_value"]).argmin()]
    numbers = line[["old", "discount", "next_value", "step_size", "new"]].item()
    return Ascent(int(line["action"]), *numbers)


def _branch(algorithm: Algorithm, line: Any, ago: int) -> tuple[int, int | None]:
    """An update's action and next state, as far as they can still be told."""
    mdp, episode = algorithm.model.dynamics, algorithm.episode()
    s, action, k = int(line["state"]), int(line["action"]), int(line["transition"])
    if line["source"] in log.BOOTSTRAPS:  # from where the step of that moment arrived
        if algorithm.steps_ahead == 1:
            action = int(np.searchsorted(mdp.first, np.uint32(k), "right") - 1) % mdp.n_actions
        return action, int(mdp.next_state[k])
    if line["source"] == log.RETURN and episode and episode.over and ago == 0:
        steps = episode.steps[episode.steps["state"] == s]
        # Monte Carlo goes backward through an episode, and REINFORCE forward.
        visit = steps[(steps["action"] == action) | (action < 0)][-algorithm.learns_policy]
        return int(visit["action"]), int(mdp.next_state[visit["transition"]])
    if line["source"] in (log.PLANNED, log.EXPECTED):
        seen = algorithm.learned_transitions(np.array([s]))
        assert seen is not None
        held = seen[seen[:, 1] == max(action, 0), 2].tolist()
        return action, held[0] if len(held) == 1 and held[0] < mdp.n_states else None
    return action, None


def neighbours(mdp: MDP, s: int) -> list[int]:
    """The other states, terminal ones too, that a backup of s reads."""
    read = {t for a in range(mdp.n_actions) for t in mdp.next_state[mdp.transitions(s, a)].tolist()}
    return sorted(read - {s})
