"""The world that some episodes imply (Sutton & Barto, Example 6.4): each transition is as likely
as it was frequent. Its exact values are the certainty-equivalence estimate."""

from collections import Counter
from collections.abc import Iterable
from typing import ClassVar, Literal

from ...mdp import NextStates, Transitions
from ...support import count, place
from ..episode_text import Step, is_number, read_episodes
from ..world import undiscounted
from .small import Small

END, ONLY_ACTION = "end", "step"


class Implied(Small):
    usual_run: ClassVar = {"algorithm": "batch-td"}
    keeps_estimates = False

    kind: Literal["episodes"] = "episodes"
    title: str = "You are the predictor (Sutton & Barto, Example 6.4)"
    gamma: float = undiscounted()
    given: str = "A, 0, B, 0\nB, 1  x6\nB, 0\n"

    def episodes(self) -> list[list[Step]]:
        with place("given"):
            return read_episodes(self.given, lambda word: not is_number(word), str.isdecimal)

    def read_given(self, model: object) -> list[list[Step]]:
        return self.episodes()

    @property
    def task(self) -> str:
        return f"All that is known of this world is {count(len(self.episodes()), 'episode')}."

    def verify(self) -> None:
        self.listing()

    def transitions(self) -> Transitions:
        given = [step for episode in self.episodes() for step in episode]
        end = f"({END})" if any(step.state == END for step in given) else END
        steps = [(s.state, s.action or ONLY_ACTION, s.next_state or end, s.reward) for s in given]
        tries = Counter(step[:2] for step in steps)
        for (state, action, next_state, reward), n in Counter(steps).items():
            yield state, action, next_state, n / tries[state, action], reward

    def terminal_states(self) -> Iterable[str]:
        """Those that no step leaves."""
        rows = list(self.transitions())
        left = {row[0] for row in rows}
        return dict.fromkeys(row[2] for row in rows if row[2] not in left)

    def starts(self) -> NextStates:
        firsts = Counter(episode[0].state for episode in self.episodes())
        return [(state, n / firsts.total(), 0) for state, n in firsts.items()]
