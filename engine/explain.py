"""Why a number is what it is. Nothing here repeats an update: it reads what the kernels left."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from engine.algorithms import agent
from engine.algorithms.learner import Learner
from engine.algorithms.planner import Planner
from engine.algorithms.policy_iteration import PolicyIteration
from engine.algorithms.prioritized_sweeping import PrioritizedSweeping
from engine.greedy import ties
from engine.mdp import MDP, Array, action_values
from engine.model import Model
from engine.snapshot import Snapshot
from engine.words import count, number


class Term(NamedTuple):
    chance: float
    reward: float
    following: int
    value: float


@dataclass(frozen=True)
class Backup:
    terms: dict[int, list[Term]]  # for each allowed action
    q: Array
    best: Array  # per action
    lead: float  # of the best over the next best, which may be too small to show in `q`
    chances: Array | None  # the policy's, if the backup is its average and not the best
    happened: bool  # True: this made the value on show. False: this is what a backup would do now


def backup(snapshot: Snapshot, s: int) -> Backup:
    algorithm, mdp = snapshot.algorithm, snapshot.model.mdp
    if isinstance(algorithm, Planner):
        (V, happened), mdp = algorithm.read_by(s), algorithm.mdp
    else:
        V, happened = (
            mdp.with_endings(
                np.where(np.isnan(snapshot.values), algorithm.initial, snapshot.values)
            ),
            False,
        )
    terms = {}
    for a in range(mdp.n_actions):
        k = mdp.outcomes(s, a)
        if k.stop > k.start:
            values = V[mdp.next[k]] + mdp.baseline * (mdp.next[k] < mdp.n_states)
            columns = mdp.prob[k], mdp.reward[k], mdp.next[k], values
            terms[a] = [Term(*row) for row in zip(*(c.tolist() for c in columns), strict=True)]
    improving = isinstance(algorithm, PolicyIteration) and algorithm.improving
    chances = None if algorithm.policy is None or improving else algorithm.policy[s]
    Q = action_values(mdp, V, np.array([s]))
    best = ties(Q)[0]
    lead = float(np.nanmax(Q)) - float(Q[0].max(where=~best & np.isfinite(Q[0]), initial=-np.inf))
    return Backup(terms, Q[0] + mdp.baseline, best, lead, chances, happened)


def neighbours(mdp: MDP, s: int) -> list[int]:
    """The other states, and the endings, that a backup of s reads."""
    read = {t for a in range(mdp.n_actions) for t in mdp.next[mdp.outcomes(s, a)].tolist()}
    return sorted(read - {s})


def narrate(snapshot: Snapshot) -> str:
    """What just happened, in a sentence."""
    algorithm = snapshot.algorithm
    if algorithm.tick == 0 and snapshot.curves.edits:
        return "The world was edited, and the run goes on from its estimates."
    if algorithm.tick == 0:
        return "Nothing has happened yet. Press Play, or Step."
    if isinstance(algorithm, Planner):
        ending = " The values have settled." if algorithm.done and algorithm.converged else ""
        return _planner_story(algorithm, snapshot.count) + ending
    assert isinstance(algorithm, Learner)
    return _learner_story(algorithm, snapshot.count)


def _planner_story(planner: Planner, sweeps: int) -> str:
    model, s = planner.model, planner.last_state or 0
    whole = planner.tick % model.n_states == 0
    sweep = f"Sweep {sweeps + (not whole):,}"
    if isinstance(planner, PolicyIteration):
        if planner.round_is_over:
            flips = int(planner.flipped.sum())
            how = f"changed in {count(flips, 'state')}" if flips else "stayed the same"
            return f"Round {planner.rounds}, improvement: the policy {how}."
        if planner.improving:
            best = " or ".join(np.compress(planner.tied[s], model.actions))
            return f"Round {planner.rounds + 1}, improvement: in {model.label(s)}, {best} is best."
        sweep = f"Round {planner.rounds + 1}, evaluation. {sweep}"
    if whole and not isinstance(planner, PrioritizedSweeping):
        return f"{sweep} updated every state; the largest change was {number(planner.change)}."
    old, new = (V[s] + planner.mdp.baseline for V in (planner.read_by(s)[0], planner.V))
    return f"{sweep}: the value of {model.label(s)} went from {number(old)} to {number(new)}."


def _learner_story(learner: Learner, episodes: int) -> str:
    model, moves, playing = learner.model, learner.moves, learner.now("playing")
    episode = f"Episode {episodes + playing:,}"
    if not len(moves) and playing:
        return f"{episode} begins in {model.label(learner.now('state'))}."
    result = f"return {number(learner.now('G'))}"
    if not len(moves):
        ending = model.label(model.mdp.next[learner.now("deal")])
        return f"{episode} was over at once: {ending}, {result}."
    last = f"{describe_move(model, moves[-1], learner.epsilon > 0)}."
    if playing:
        return f"{episode}, move {len(moves):,}: {last}"
    how = "was cut" if learner.now("state") < model.n_states else "ended"
    return f"{episode} {how} after {count(len(moves), 'move')} with {result}. Last: {last}"


def describe_move(model: Model, move: Any, or_greedy: bool) -> str:
    why = " (exploring)" if move["explored"] else " (greedy)" if or_greedy else ""
    return (
        f"{model.actions[move['action']]}{why} from {model.label(move['state'])} led to "
        f"{model.label(model.mdp.next[move['outcome']])} with reward {number(move['reward'])}"
    )


def describe_update(model: Model, update: Any) -> tuple[str, str, str]:
    """From one line of a learner's trace: what was updated, its target, and the sum."""
    old, reward, discount, after, step, new = (
        term(update[name]) for name in ("old", "reward", "discount", "after", "step", "new")
    )
    target = term(update["reward"] + update["discount"] * update["after"])
    source = update["source"]
    table = {agent.FIRST_TABLE: "Q₁", agent.SECOND_TABLE: "Q₂"}.get(source, "Q")
    what = f"V({model.label(update['state'])})"
    if update["action"] >= 0:
        what = f"{table}({model.label(update['state'])}; {model.actions[update['action']]})"
    kind, why = {
        agent.RETURN: ("", f"return = {reward} + {discount} × {after}"),
        agent.TRACE: (", by its trace", f"target = {old} + the latest error {after}"),
        agent.PLANNED: (", from memory", f"target = {reward} + {discount} × {after}"),
        agent.ORDINARY: (", ordinary", f"weight × return = {discount} × {after}"),
        agent.WEIGHTED: (", weighted", "the step is its share of the weights; return"),
    }.get(source, ("", f"target = {reward} + {discount} × {after}"))
    return (
        what + kind,
        f"{why} = {target}",
        f"{old} + {step} × ({target} − {old}) = {new.strip('()')}",
    )


def term(value: float) -> str:
    """A number inside a sum."""
    return f"({number(value)})" if value < 0 else number(value)


def latest_updates(learner: Learner) -> Array:
    """Those of the latest move that made any, as far as the trace reaches back."""
    updates = learner.updates
    return updates[updates["tick"] == updates["tick"][-1]] if len(updates) else updates


def returns_along(learner: Learner) -> list[tuple[int, float]]:
    """States with the returns that they have just learned from, from the episode's end back."""
    updates = learner.updates
    updates = updates[updates["tick"] == learner.tick]
    updates = updates[np.isin(updates["source"], (agent.RETURN, agent.WEIGHTED))]
    targets = updates["reward"] + updates["discount"] * updates["after"]
    return list(zip(updates["state"].tolist(), targets.tolist(), strict=True))
