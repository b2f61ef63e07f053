"""Prioritized sweeping: always update the state whose value may be the most out of date.

A state's priority bounds the change that a backup could make to it. For the counters, a sweep
is as many updates as there are states.
"""

from typing import Any

import numpy as np

from engine import graph
from engine.algorithms.planner import Planner, change_between
from engine.algorithms.planner_options import PlannerOptions
from engine.jit import inline, kernel
from engine.mdp import MDP, Array, best_action, outcomes_of
from engine.model import Model


@kernel
def update_most_urgent(
    mdp: MDP,
    links: graph.Links,
    choices: Array,
    queue: Array,
    V: Array,
    tolerance: float,
    noise: float,
    n: int,
) -> tuple[float, int, int, float]:
    """Returns the largest change, the backups, and the last state updated with its old value."""
    change, backups, s, old = 0.0, 0, -1, 0.0
    for _ in range(n):
        if queue[1] < tolerance:
            break
        s = most_urgent(queue)
        set_priority(queue, s, 0.0)
        old = V[s]
        if np.isinf(old):
            continue
        _, V[s] = best_action(mdp, V, s)
        backups += choices[s]
        moved = change_between(old, V[s], noise)
        change = max(change, moved)
        for link in graph.links_to(links, s):
            p: Any = np.int64(links.source[link])
            news = mdp.gamma * likeliest(mdp, p, s) * moved
            set_priority(queue, p, queue[len(queue) // 2 + p] + news)
    return change, backups, s, old


@inline
def likeliest(mdp: MDP, s: int, following: int) -> float:
    """The largest chance that any action gives of going from s to `following`."""
    most = 0.0
    for a in range(mdp.n_actions):
        chance = 0.0
        for k in outcomes_of(mdp, s, a):
            chance += mdp.prob[k] * (mdp.next[k] == following)
        most = max(most, chance)
    return most


# The queue is a tournament: its second half holds the priorities, and node i the larger of
# nodes 2i and 2i + 1.
@inline
def most_urgent(queue: Array) -> int:
    node = 1
    while node < len(queue) // 2:
        node = 2 * node + (queue[2 * node + 1] > queue[2 * node])
    return node - len(queue) // 2


@inline
def set_priority(queue: Array, s: int, priority: float) -> None:
    node = len(queue) // 2 + s
    while node > 0 and queue[node] != priority:
        queue[node] = priority
        priority = max(priority, queue[node ^ 1])
        node //= 2


class PrioritizedSweeping(Planner):
    name, title = "prioritized-sweeping", "Prioritized sweeping"
    rule = "For the most urgent s: V(s) ← maxₐ Σ p(s′,r|s,a) [r + γ V(s′)]"
    Options = PlannerOptions

    def __init__(self, model: Model, options: Any, painted: str = "") -> None:
        super().__init__(model, options, painted)
        self.start_safely(self.set_aside_endless())
        self.queue = np.zeros(2 << model.n_states.bit_length())
        self.last, self.old = -1, 0.0
        self._make_all_urgent()

    def _make_all_urgent(self) -> None:
        leaves = len(self.queue) // 2
        for level in range(leaves.bit_length()):
            self.queue[leaves >> level : (leaves + self.mdp.n_states - 1 >> level) + 1] = np.inf

    def begin_sweep(self) -> None:
        if self.shortcut(self.count, None):
            self._make_all_urgent()

    def update(self, start: int, stop: int) -> tuple[float, int]:
        model, tolerance = self.model, self.tolerance
        change, backups, s, old = update_most_urgent(
            self.mdp,
            model.links,
            model.n_choices,
            self.queue,
            self.V,
            tolerance,
            self.noise,
            stop - start,
        )
        if s >= 0:
            self.last, self.old = s, old
        return change, backups

    @property
    def unsettled(self) -> float:
        return float(self.queue[1])

    @property
    def last_state(self) -> int | None:
        return self.last if self.last >= 0 else None

    def read_by(self, s: int) -> tuple[Array, bool]:
        V = self.V.copy()
        if s == self.last:
            V[s] = self.old
        return V, s == self.last
