"""TD(λ) and SARSA(λ) with replacing eligibility traces (Sutton & Barto, §12.2 and §12.7).

A visit sets an entry's trace to 1, and each step multiplies it by γλ. So an entry last visited k
steps ago has the trace (γλ)ᵏ, and walking back along the episode finds all that are not 0.
"""

import numpy as np

from ...mdp import Array
from ...support import inline
from ..machinery import (
    SMALLEST_TRACE,
    TRACE,
    Learner,
    Trajectory,
    Transition,
    last_visit,
    length_of,
)
from ..machinery.tables import Table, Target, entry_of, move_by, move_toward, step_size, value_of


@inline
def trace_update(
    Q: Table, episode: Trajectory, t: Transition, next_action: int, gamma: float, lam: float
) -> None:
    next_value = value_of(Q, t.next_state, next_action)
    td_error = t.reward + gamma * next_value - value_of(Q, t.state, t.action)
    move_toward(Q, t.state, t.action, Target(t.reward, gamma, next_value))  # its trace is 1
    eligibility = 1.0
    for i in range(length_of(episode) - 2, -1, -1):
        eligibility *= gamma * lam
        if eligibility < SMALLEST_TRACE:
            break
        s, a = episode.steps[i].state, episode.steps[i].action
        entry = entry_of(Q, s, a)
        if last_visit(episode, entry) == i:  # Q(s, a) ← Q(s, a) + α × eligibility × TD error
            alpha = step_size(Q, entry.count) * eligibility
            move_by(Q, s, a, Target(entry.value, 1.0, td_error), alpha, TRACE)


class Traced(Learner):
    """A learner with the options n and λ, whose traces can be looked at."""

    steps_ahead = property(lambda self: self.options.n)

    @property
    def layers(self) -> tuple[str, ...]:
        return super().layers + ("traces",) * (self.options.lam > 0)

    def traces(self) -> Array | None:
        if not self.options.lam:
            return None
        age = self.now("steps") - self.entries()["last"]  # steps since the entry's last visit
        visited = age < len(self.steps)
        traces = np.zeros(age.shape)
        traces[visited] = (self.mdp.gamma * self.options.lam) ** age[visited]
        return np.where(traces < SMALLEST_TRACE, 0, traces)
