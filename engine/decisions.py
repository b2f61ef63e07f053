"""Judging a run's greedy policy: which decisions are right, and what it really earns."""

from dataclasses import dataclass

import numpy as np

from engine import graph
from engine.algorithms.tables import half_width
from engine.exact import Solution, chance_of_ending
from engine.mdp import Array
from engine.measures import value_at_start
from engine.snapshot import Snapshot
from engine.worlds.chart import chart_blocks


@dataclass(frozen=True)
class Decisions:
    choice: Array  # per state; -1 for none yet, or for a mix
    differs: Array  # from the exact best
    unsure: Array  # the two best estimates are too close to call


def decisions(snapshot: Snapshot, policy: Array | None = None) -> Decisions:
    """Of the greedy policy, or of the one given. For worlds small enough for a chart."""
    states = np.arange(snapshot.model.n_states)
    Q, learner = snapshot.algorithm.q(), snapshot.learner
    choice = graph.first_action(snapshot.arrows(states) if policy is None else policy == 1)
    differs, unsure = np.zeros((2, len(states)), bool)
    if snapshot.best is not None:
        differs = (choice >= 0) & ~snapshot.best.best_actions[states, choice]
    if learner and learner.has_q and policy is None:
        top = np.argsort(-Q, axis=1)[:, :2]
        first, second = np.take_along_axis(Q, top, axis=1).T
        widths = half_width(np.take_along_axis(learner.entries(), top, axis=1), 0)
        unsure = (choice >= 0) & ~(first - second > np.hypot(*widths.T))
    return Decisions(choice, differs, unsure)


def earned_and_best(snapshot: Snapshot, policy: Array | None = None) -> tuple[float, float]:
    """The exact return per episode of the greedy policy, or of the one given, and of the best."""
    model = snapshot.model
    mine = model.evaluate(snapshot.algorithm.greedy_mix() if policy is None else policy)
    earned, best = (value_at_start(snapshot.algorithm, s.values) for s in (mine, model.best()))
    return earned, best


def verdict(snapshot: Snapshot, policy: Array | None = None) -> str:
    """How many of a strategy card's decisions are right, and what the strategy really costs."""
    card = decisions(snapshot, policy)
    squares = np.concatenate(list(chart_blocks(snapshot.model.keys).values()))
    right = np.count_nonzero((card.choice >= 0)[squares] & ~card.differs[squares])
    earned, best = earned_and_best(snapshot, policy)
    learner = snapshot.learner
    hand = (
        f"from {snapshot.model.label(learner.start)}"
        if learner and learner.start >= 0
        else "a hand"
    )
    gap = (
        f"{best - earned:.3%} less than the best"
        if best - earned > 1e-12
        else "as much as the best"
    )
    worth = f"This strategy earns {earned:+.3%} of a bet {hand}, {gap}.".replace("-", "−")
    return f"{right} of {squares.size} decisions right. {worth}"


def greedy_route(snapshot: Snapshot, exact: Solution | None = None) -> list[int]:
    """From the first start, the greedy actions' likeliest outcomes, to an ending or a loop. The
    actions are greedy for the estimates, unless exact values are given."""
    model, learner = snapshot.model, snapshot.learner
    mdp, values = model.mdp, snapshot.values if exact is None else exact.values
    policy = snapshot.algorithm.greedy_mix() if exact is None else model.always(exact.policy)
    node = learner.start if learner and learner.start >= 0 else int(mdp.next[mdp.starts][0])
    route: dict[int, None] = {}
    while node not in route and node < mdp.n_states and not np.isnan(values[node]):
        route[node] = None
        k = mdp.outcomes(node, int(policy[node].argmax()))
        chances = mdp.prob[k] - (mdp.next[k] == node)  # staying put only delays
        node = int(mdp.next[k][chances.argmax()])
    return [*route, node]


def ending_chances(snapshot: Snapshot, key: int | None) -> tuple[str, Array]:
    """The chance of finishing in the ending with this key, or else in one that pays the most.
    The policy is the one being evaluated, or else the greedy one."""
    model, algorithm = snapshot.model, snapshot.algorithm
    mdp = model.mdp
    endings = np.flatnonzero(model.ending_keys == key)
    if not len(endings):
        ends = mdp.next >= mdp.n_states
        best = ends & (mdp.reward == mdp.reward.max(where=ends, initial=-np.inf))
        endings = np.unique(mdp.next[best]) - mdp.n_states
    policy = snapshot.algorithm.greedy_mix() if algorithm.controls else algorithm.policy
    assert policy is not None
    name = model.label(mdp.n_states + endings[0]) if len(endings) == 1 else "a goal"
    return f"chance of ending in {name}", chance_of_ending(mdp, policy, endings, model.check)
