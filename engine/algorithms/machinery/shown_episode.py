"""An episode to show and to tell, whether a learner plays it or a person."""

from dataclasses import dataclass
from typing import Any

from ...mdp import Array
from ...support import count, number
from ...worlds import Model


@dataclass(frozen=True)
class Episode:
    model: Model
    number: int
    first: int  # the state that it began in, which is terminal if it was over at once
    steps: Array
    over: bool
    G: float  # its return so far
    has_greedy_steps: bool = False

    def path(self, most: int) -> list[int]:
        """The latest states, the terminal one included."""
        reached = self.model.dynamics.next_state[self.steps["transition"][-most:]]
        return [self.first, *reached.tolist()][-most:]

    def action_of(self, step: Any) -> str:
        why = " (exploring)" if step["explored"] else " (greedy)" * self.has_greedy_steps
        return self.model.actions[step["action"]] + why

    def story(self, earlier: int) -> str:
        name, n, end = f"Episode {earlier + self.number:,}", len(self.steps), self.path(1)[0]
        label, result = self.model.label, f"return {number(self.G)}"
        if n == 0:
            at_once = f"{name} was over at once: {label(end)}, {result}."
            return at_once if self.over else f"{name} begins in {label(end)}."
        step = self.steps[-1]
        last = f"{self.action_of(step)} from {label(step['state'])} led to {label(end)}"
        last += f" with reward {number(step['reward'])}."
        if not self.over:
            return f"{name}, step {n:,}: {last}"
        how = "was truncated" if end < self.model.n_states else "ended"
        return f"{name} {how} after {count(n, 'step')} with {result}. Last: {last}"
