"""An episode that a person plays, with the exact answer as their coach."""

from dataclasses import dataclass

import numpy as np

from engine.algorithms.agent import MOVE
from engine.algorithms.learner import Learner
from engine.exact import Solution
from engine.mdp import Array
from engine.model import Model
from engine.words import count, number


@dataclass(frozen=True)
class Episode:
    """One to show, whether a learner plays it or a person."""

    model: Model
    number: int
    first: int  # the state that it began in, or the ending if it was over at once
    moves: Array
    over: bool

    @classmethod
    def of(cls, learner: Learner) -> "Episode | None":
        if learner.tick == 0:
            return None
        moves, playing = learner.moves, learner.now("playing")
        first = moves["state"][0] if len(moves) else learner.now("state")
        if not playing and not len(moves):
            first = learner.mdp.next[learner.now("deal")]
        return cls(learner.model, learner.count + playing, int(first), moves, not playing)

    def path(self, most: int) -> list[int]:
        """The latest states, and the ending if there is one."""
        return [self.first, *self.model.mdp.next[self.moves["outcome"][-most:]].tolist()][-most:]


class Play:
    def __init__(self, model: Model, seed: int | None = None) -> None:
        self.model, self.random = model, np.random.default_rng(seed)
        self.number = int(self.random.integers(2**40))  # so that the cards look new each time
        self.finished, self.total, self.lost = 0, 0.0, 0.0
        self.begin()

    def begin(self) -> None:
        self.number += 1
        self.moves: list[tuple[int, int, int]] = []  # state, action, outcome
        self.G, self.discount = 0.0, 1.0
        self._draw(self.model.mdp.starts)
        self.first = self.state

    @property
    def over(self) -> bool:
        return self.state >= self.model.n_states

    def allows(self, action: int) -> bool:
        k = slice(0, 0) if self.over else self.model.mdp.outcomes(self.state, action)
        return k.stop > k.start

    def act(self, action: int, best: Solution | None) -> None:
        state = self.state
        if best is not None and np.isfinite(cost := _cost(best, state, action)):
            self.lost += cost
        self.moves.append((state, action, self._draw(self.model.mdp.outcomes(state, action))))
        self.discount *= self.model.mdp.gamma

    def _draw(self, outcomes: slice) -> int:
        mdp = self.model.mdp
        k = outcomes.start + int(self.random.choice(len(mdp.prob[outcomes]), p=mdp.prob[outcomes]))
        self.state: int = int(mdp.next[k])
        self.G += self.discount * mdp.reward[k]
        if self.over:
            self.finished, self.total = self.finished + 1, self.total + self.G
        return k

    def episode(self) -> Episode:
        moves = np.zeros(len(self.moves), MOVE)
        moves["state"], moves["action"], moves["outcome"] = (
            np.array(self.moves, int).reshape(-1, 3).T
        )
        moves["reward"] = self.model.mdp.reward[moves["outcome"]]
        return Episode(self.model, self.number, self.first, moves, self.over)

    def score(self, best: Solution | None) -> str:
        text = f"Your return after {count(len(self.moves), 'move')}: {number(self.G)}."
        if best is not None and self.first < self.model.n_states:
            text += f" The best policy expects {number(best.values[self.first])} from that start."
        return text

    def advice(self, best: Solution | None) -> str:
        """The price of the last decision."""
        if best is None or not self.moves:
            return ""
        state, action, _ = self.moves[-1]
        mine, cost = self.model.actions[action].capitalize(), _cost(best, state, action)
        if not cost > 1e-9:
            return f"{mine} was a best move."
        better = self.model.actions[int(np.nanargmax(best.q_of(np.array([state]))))]
        return f"{mine} was a mistake that costs {number(cost, 3)} on average: {better} was best."


def _cost(best: Solution, state: int, action: int) -> float:
    Q = best.q_of(np.array([state]))[0].tolist()
    return float(np.nanmax(Q)) - Q[action]
