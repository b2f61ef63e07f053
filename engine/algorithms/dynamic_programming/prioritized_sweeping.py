"""Prioritized sweeping as asynchronous value iteration (Sutton & Barto, §4.5): always update the
state whose value may be the most out of date. The box of §8.4 is planning/prioritized_dyna.py.

A state's priority bounds the change that a backup could make to it. For the counters, a sweep
is as many updates as there are states.
"""

from typing import Any

import numpy as np

from ...mdp import MDP, Array, Links, links_to, max_backup, transitions_of
from ...support import kernel
from ..machinery import Planner, replace_value
from ..machinery.options import PlannerOptions
from ..machinery.priority_queue import empty_queue, most_urgent, priority_of, set_priority


@kernel
def update_most_urgent(
    mdp: MDP,
    links: Links,
    likeliest: Array,
    n_allowed: Array,
    queue: Array,
    V: Array,
    limits: Any,
    n: int,
) -> tuple[float, int, int, float]:
    """Returns the largest change, the backups, and the last state updated with its old value."""
    tolerance, noise = limits
    change, backups, s, old = 0.0, 0, -1, 0.0
    for _ in range(n):
        if queue[1] < tolerance:
            break
        s = most_urgent(queue)
        set_priority(queue, s, 0.0)
        old = V[s]
        if np.isinf(old):
            continue
        moved = replace_value(V, s, max_backup(mdp, V, s)[1], noise)
        backups += n_allowed[s]
        change = max(change, moved)
        for link in links_to(links, s):
            p: Any = np.int64(links.source[link])
            news = mdp.gamma * likeliest[link] * moved
            set_priority(queue, p, priority_of(queue, p) + news)
    return change, backups, s, old


@kernel
def weigh_links(mdp: MDP, likeliest: Array, link_from: Array, sums: Array) -> None:
    """For each link, the largest probability that any action gives of taking it. The links to a
    state are in the order of their sources, so `link_from` only has to move on."""
    for s in range(mdp.n_states):
        for a in range(mdp.n_actions):
            for k in transitions_of(mdp, s, a):
                t = mdp.next_state[k]
                sums[t] += mdp.probability[k]
                likeliest[link_from[t]] = max(likeliest[link_from[t]], sums[t])
            for k in transitions_of(mdp, s, a):
                sums[mdp.next_state[k]] = 0
        for k in range(mdp.first[s * mdp.n_actions], mdp.first[(s + 1) * mdp.n_actions]):
            link_from[mdp.next_state[k]] += sums[mdp.next_state[k]] == 0
            sums[mdp.next_state[k]] = 1
        for k in range(mdp.first[s * mdp.n_actions], mdp.first[(s + 1) * mdp.n_actions]):
            sums[mdp.next_state[k]] = 0


class PrioritizedSweeping(Planner):
    name, title, rival = "prioritized-sweeping", "Prioritized sweeping", "value-iteration"
    rule = "For the most urgent s: V(s) ← maxₐ Σ p(s′,r|s,a) [r + γ V(s′)]"
    Options = PlannerOptions

    def prepare(self) -> None:
        super().prepare()
        self.queue = empty_queue(self.mdp.n_states)
        self.last, self.old = -1, 0.0
        self._make_all_urgent()
        links = self.model.links
        self.likeliest = np.zeros(links.first[-1])
        weigh_links(self.mdp, self.likeliest, links.first.copy(), np.zeros(len(self.V)))

    def shared(self) -> dict[int, Any]:
        return super().shared() | {id(self.likeliest): self.likeliest}

    def _make_all_urgent(self) -> None:
        leaves = len(self.queue) // 2
        for level in range(leaves.bit_length()):
            self.queue[leaves >> level : (leaves + self.mdp.n_states - 1 >> level) + 1] = np.inf

    def begin_sweep(self) -> None:
        if self.shortcut(self.count, None):
            self._make_all_urgent()

    def update(self, start: int, stop: int) -> tuple[float, int]:
        world = self.mdp, self.model.links, self.likeliest, self.model.n_allowed
        limits, n = (self.tolerance, self.noise), stop - start
        change, backups, s, old = update_most_urgent(*world, self.queue, self.V, limits, n)
        if s >= 0:
            self.last, self.old = s, old
        return change, backups

    @property
    def unsettled(self) -> float:
        return float(self.queue[1])

    @property
    def last_state(self) -> int | None:
        return self.last if self.last >= 0 else None

    def story(self, sweep: str, whole: bool) -> str:
        return super().story(sweep, False)

    def read_by(self, s: int) -> tuple[Array, bool]:
        V = self.V.copy()
        if s == self.last:
            V[s] = self.old
        return V, s == self.last
