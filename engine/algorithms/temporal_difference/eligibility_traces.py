"""TD(λ) and SARSA(λ) (Sutton & Barto, §12.2, §12.6 and §12.7).

A visit sets an entry's eligibility trace to 1 (replacing) or adds 1 to it (accumulating), and each
step multiplies it by γλ. So k steps after an entry's last visit, its trace is (γλ)ᵏ times what it
was then, and walking back along the episode finds all that are not 0.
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
from ..machinery.tables import Table, Target, entry_of, move_by, next_step_size, step_size, value_of


@inline
def note_visit(episode: Trajectory, decay: float, accumulating: bool) -> None:
    """The latest step's trace."""
    t = length_of(episode) - 1
    step = episode.steps[t]
    step.trace = 1.0
    if accumulating and step.previous >= 0:
        step.trace += episode.steps[step.previous].trace * decay ** (t - step.previous)


@inline
def trace_update(
    Q: Table, episode: Trajectory, t: Transition, next_action: int, gamma: float, lam: float
) -> None:
    """Q(s, a) ← Q(s, a) + α × eligibility × TD error, for every entry with a trace."""
    target = Target(t.reward, gamma, value_of(Q, t.next_state, next_action))
    td_error = t.reward + gamma * target.next_value - value_of(Q, t.state, t.action)
    alpha = next_step_size(Q, t.state, t.action) * episode.steps[length_of(episode) - 1].trace
    move_by(Q, t.state, t.action, target, alpha, Q.source)
    fading = 1.0
    for i in range(length_of(episode) - 2, -1, -1):
        fading *= gamma * lam
        if fading < SMALLEST_TRACE:
            break
        step = episode.steps[i]
        entry = entry_of(Q, step.state, step.action)
        if last_visit(episode, entry) == i:
            alpha = step_size(Q, entry.count) * step.trace * fading
            move_by(Q, step.state, step.action, Target(entry.value, 1.0, td_error), alpha, TRACE)


class Traced(Learner):
    """A learner with the options n and λ, whose traces can be looked at."""

    steps_ahead = property(lambda self: self.options.n)

    @property
    def accumulates(self) -> bool:
        """The gradients of a shared estimate add up."""
        return self.options.traces == "accumulating" or len(self.agent.Q.rows) > 0

    @property
    def layers(self) -> tuple[str, ...]:
        return super().layers + ("traces",) * (self.options.lam > 0)

    def traces(self) -> Array | None:
        if not self.options.lam:
            return None
        age = self.now("steps") - self.entries()["last"]  # steps since the entry's last visit
        visited = age < len(self.steps)
        traces = np.zeros(age.shape)
        fading = (self.mdp.gamma * self.options.lam) ** age[visited]
        traces[visited] = (
            self.steps["trace"][-1 - age[visited]] * fading * (fading >= SMALLEST_TRACE)
        )
        return traces
