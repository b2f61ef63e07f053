"""More of the book's boxes, as in `boxes`: those that work from a model or from stored steps."""

from collections import Counter, defaultdict
from math import inf, sqrt

import numpy as np

from tests.engine.algorithms.boxes import Learner, QLearning, maximisers, nearest


class BatchTD(Learner):
    """Section 6.3: after each episode, the increments of all steps so far are summed and V is
    changed once by the sum, over and over with a small α until it converges."""

    def prepare(self):
        self.batch = []

    def learn(self, step):
        terminal = len(self.actions)
        next_state = terminal if step.next_state is None else step.next_state
        self.batch.append((step.state, step.reward, next_state))
        if not step.last:
            return
        S, R, next_S = map(np.array, zip(*self.batch, strict=True))
        V, alpha = np.array([*map(self.v, range(terminal)), 0.0]), 0.9 / np.bincount(S).max()
        increments = inf
        while np.max(np.abs(increments)) > 1e-10:
            increments = np.bincount(S, alpha * (R + self.gamma * V[next_S] - V[S]), len(V))
            V += increments
        self.V.update({s: V[s] for s in S.tolist()})


class DynaQ(QLearning):
    """Section 8.2. Unless `model` is "last", as in the box, it keeps every transition seen.

    With a bonus it is Dyna-Q+ of section 8.3. As in the footnote there, it may also plan with an
    action never tried in a visited state, which is taken to stay there with no reward.
    """

    def prepare(self):
        self.model, self.last_tried, self.time = {}, Counter(), 0

    def learn(self, step):
        super().learn(step)
        self.time += 1
        self.last_tried[step.state, step.action] = self.time
        seen = self.model.setdefault(step.state, {}).setdefault(step.action, set())
        if self.options.get("model") == "last":
            seen.clear()
        seen.add((step.reward, step.next_state))

        kappa, replays = self.options.get("bonus", 0), step.targets[1:]
        assert len(replays) == self.options["planning"]
        for state, action, target in replays:
            assert action in (self.actions if kappa else self.model)[state]
            bonus = kappa * sqrt(self.time - self.last_tried[state, action])
            candidates = [
                reward + bonus + self.gamma * self.max_q(next_state)
                for reward, next_state in self.model[state].get(action, [(0, state)])
            ]
            self.update(self.Q, (state, action), nearest(candidates, target))


class PrioritizedSweeping(Learner):
    """Section 8.4. Unless `model` is "last", as in the box, it counts the transitions and makes
    expected updates, as the text after the box has it. A pair that is queued twice keeps the higher
    priority. The engine says which pair it took from the queue, which must be a first one."""

    def prepare(self):
        self.model, self.queue = defaultdict(Counter), {}

    def target(self, pair):
        seen = self.model[pair]
        total = sum(n * (r + self.gamma * self.max_q(s)) for (r, s), n in seen.items())
        return total / seen.total()

    def insert(self, pair):
        P = abs(self.target(pair) - self.Q[pair])
        if self.options["threshold"] < P:
            self.queue[pair] = max(P, self.queue.get(pair, 0))

    def learn(self, step):
        if self.options["model"] == "last":
            self.model[step.state, step.action].clear()
        self.model[step.state, step.action][step.reward, step.next_state] += 1
        self.insert((step.state, step.action))
        taken = [(state, action) for state, action, _ in step.targets]
        for S, A in taken:
            assert (S, A) in maximisers(self.queue or {None: 0}), f"{S, A} leads {self.queue}?"
            del self.queue[S, A]
            self.update(self.Q, (S, A), self.target((S, A)))
            for pair, seen in self.model.items():
                if any(next_state == S for _, next_state in seen):
                    self.insert(pair)
        n = self.options["planning"]
        assert len(taken) == n or (len(taken) < n and not self.queue)


class Planner:
    """`dynamics[s][a]` lists the transitions as (probability, reward, next state or None)."""

    def __init__(self, dynamics, gamma, initial, in_place=True):
        self.dynamics, self.gamma, self.in_place = dynamics, gamma, in_place
        self.states, self.V = range(len(dynamics)), [initial] * len(dynamics)

    def backups(self, V, state):
        return {
            action: sum(p * (r + (0 if s is None else self.gamma * V[s])) for p, r, s in listed)
            for action, listed in enumerate(self.dynamics[state])
        }

    def sweep(self, combine):
        old = list(self.V)
        for s in self.states:
            self.V[s] = combine(s, self.backups(self.V if self.in_place else old, s))
        return max(abs(self.V[s] - old[s]) for s in self.states)

    def evaluation_sweep(self, policy):
        """Section 4.1. Returns Δ."""
        return self.sweep(lambda s, q: sum(policy[s][a] * q[a] for a in q))

    def value_iteration_sweep(self):
        """Section 4.4. Returns Δ."""
        return self.sweep(lambda s, q: max(q.values()))

    def policy_iteration(self, policy, theta, most_sweeps=inf):
        """Section 4.3, or with `most_sweeps` the truncated evaluation of 4.4. Ties go to the first
        action. Yields each round's number of evaluation sweeps and its improved policy."""
        while True:
            sweeps, delta = 0, inf
            while delta >= theta and sweeps < most_sweeps:
                sweeps, delta = sweeps + 1, self.evaluation_sweep(policy)
            old, backups = policy, [self.backups(self.V, s) for s in self.states]
            policy = [[float(a == maximisers(q)[0]) for a in q] for q in backups]
            yield sweeps, policy
            if policy == old and delta < theta:
                return

    def prioritized_update(self, priorities, state):
        """After section 8.4, on V and with a given model. A priority is not a TD error as there,
        but a bound on it: the sum of what each change since could have passed back."""
        old, self.V[state] = self.V[state], max(self.backups(self.V, state).values())
        priorities[state] = 0
        for s in self.states:
            probability = max(
                sum(p for p, _, next_state in listed if next_state == state)
                for listed in self.dynamics[s]
            )
            priorities[s] += self.gamma * probability * abs(self.V[state] - old)
