"""REINFORCE (Sutton & Barto, §13.3 and §13.4): after an episode, make each action likelier in
proportion to the return that followed it, less a baseline. In a world of one state and one step
it is the gradient bandit of §2.8.

Without a baseline V is still learned, but only to be shown and to complete truncated episodes.
"""

from ...support import inline, kernel, option
from ..machinery import RETURN, Policy, Table, Target, Trajectory, defaults, length_of
from ..machinery.episode_loop import Agent, has_next_step, is_over, take_step
from ..machinery.experience import work_out_returns
from ..machinery.tables import NO_ACTION, move_toward, next_step_size, value_of
from .preferences import GradientOptions, PolicyGradient, ascend, scaled, was_forced


@inline
def update(
    agent: Agent, V: Table, episode: Trajectory, end: float, baseline: bool, auto: bool
) -> None:
    """`end` is the value of where the episode stopped: 0, unless it was truncated."""
    H, gamma, T, discount = agent.Q, agent.gamma, length_of(episode), 1.0
    work_out_returns(episode, 0, end, gamma)
    for t in range(T):
        step, later = episode.steps[t], episode.steps[t + 1].G if t + 1 < T else end
        error = step.G - (value_of(V, step.state, NO_ACTION) if baseline else 0.0)
        if not was_forced(agent, t):
            move_toward(V, step.state, NO_ACTION, Target(step.reward, gamma, later))
        alpha = next_step_size(H, step.state, 0)
        alpha = (
            scaled(alpha, H, step.state, step.action, error, was_forced(agent, t))
            if auto
            else alpha
        )
        ascend(H, agent.policy, step.state, step.action, alpha, discount * error)
        discount *= gamma


@kernel
def reinforce(agent: Agent, V: Table, baseline: bool, auto: bool) -> None:
    while has_next_step(agent):
        t = take_step(agent)
        if is_over(agent):
            update(agent, V, agent.episode, value_of(V, t.next_state, NO_ACTION), baseline, auto)


class Reinforce(PolicyGradient):
    name, title, rival = "reinforce", "REINFORCE", "actor-critic"
    rule = "H ← H + α γᵗ [G − V(S)] ∇ ln π(A|S)"
    source, usual_alpha = RETURN, defaults.REINFORCE_STEP_SIZE

    class Options(GradientOptions):
        baseline: bool = option(True, "Baseline", "Subtract the estimate V(S) from each return.")

    def play(self) -> None:
        reinforce(self.agent, self.critic(), self.options.baseline, self.options.alpha is None)

    def halving(self, acting: Policy) -> float:
        return defaults.baseline_halving(self.model)
