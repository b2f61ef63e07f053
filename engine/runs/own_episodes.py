"""An episode that a person plays, with the exact answer as their coach."""

import numpy as np

from ..algorithms.machinery import STEP, Episode
from ..exact import Solution
from ..support import count, number
from ..worlds import Model


class Play:
    def __init__(self, model: Model, seed: int | None = None) -> None:
        self.model, self.random = model, np.random.default_rng(seed)
        self.number = int(self.random.integers(2**40))  # so that the cards look new each time
        self.finished, self.total, self.lost = 0, 0.0, 0.0
        self.begin()

    def begin(self) -> None:
        self.number += 1
        self.steps: list[tuple[int, int, int, float]] = []  # state, action, transition, reward
        self.G, self.discount = 0.0, 1.0
        self._draw(self.model.mdp.starts)
        self.first = self.state

    @property
    def over(self) -> bool:
        return self.state >= self.model.n_states

    def allows(self, action: int) -> bool:
        k = slice(0, 0) if self.over else self.model.mdp.transitions(self.state, action)
        return k.stop > k.start

    def act(self, action: int, optimal: Solution | None) -> None:
        state = self.state
        if optimal is not None and np.isfinite(cost := _cost(optimal, state, action)):
            self.lost += cost
        self.steps.append((state, action, *self._draw(self.model.mdp.transitions(state, action))))
        self.discount *= self.model.mdp.gamma

    def _draw(self, row: slice) -> tuple[int, float]:
        mdp = self.model.mdp
        k = row.start + int(self.random.choice(len(mdp.probability[row]), p=mdp.probability[row]))
        self.state: int = int(mdp.next_state[k])
        reward = self.random.normal(mdp.reward[k], mdp.noise[k] if len(mdp.noise) else 0)
        self.G += self.discount * reward
        if self.over:
            self.finished, self.total = self.finished + 1, self.total + self.G
        return k, reward

    def episode(self) -> Episode:
        steps, taken = np.zeros(len(self.steps), STEP), np.array(self.steps).reshape(-1, 4)
        steps["state"], steps["action"], steps["transition"], steps["reward"] = taken.T
        return Episode(self.model, self.number, self.first, steps, self.over, self.G)

    def score(self, optimal: Solution | None) -> str:
        text = f"Your return after {count(len(self.steps), 'step')}: {number(self.G)}."
        if optimal is not None and self.first < self.model.n_states:
            expected = number(optimal.values[self.first])
            text += f" The optimal expected return from that start is {expected}."
        return text

    def advice(self, optimal: Solution | None) -> str:
        """The price of the last decision."""
        if optimal is None or not self.steps:
            return ""
        state, action, *_ = self.steps[-1]
        mine, cost = self.model.actions[action].capitalize(), _cost(optimal, state, action)
        if not cost > 1e-9:
            return f"{mine} was an optimal action."
        better = self.model.actions[int(np.nanargmax(optimal.q_of(np.array([state]))))]
        price = f"costs {number(cost, 3)} on average"
        return f"{mine} was a mistake that {price}: {better} was optimal."


def _cost(optimal: Solution, state: int, action: int) -> float:
    Q = optimal.q_of(np.array([state]))[0].tolist()
    return float(np.nanmax(Q)) - Q[action]
