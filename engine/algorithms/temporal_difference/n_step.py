"""n-step TD and n-step SARSA (Sutton & Barto, §7.1 and §7.2): wait for n rewards, then use an
estimate for the rest."""

from ...support import inline
from ..machinery import Table, Target, Trajectory, Transition, length_of, move_toward, value_of
from ..machinery.experience import work_out_returns

N_STEPS = (
    r"R_1 + \gamma R_2 + \dots",
    r"\gamma^n",
)  # its rewards and its discount, as they are shown


@inline
def n_step_update(
    Q: Table, episode: Trajectory, t: Transition, next_action: int, gamma: float, n: int, over: bool
) -> None:
    """Update the step τ that is n steps back; when the episode is over, all later ones too."""
    T, next_value = length_of(episode), value_of(Q, t.next_state, next_action)
    first, end = max(T - n, 0), T if over else T - n + 1
    if first >= end:
        return
    work_out_returns(episode, first, 0.0, gamma)
    for tau in range(first, end):
        step, discount = episode.steps[tau], 1.0 if gamma == 1 else gamma ** (T - tau)
        move_toward(Q, step.state, step.action, Target(step.G, discount, next_value))
