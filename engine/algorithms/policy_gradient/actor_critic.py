"""One-step actor–critic (Sutton & Barto, §13.5): the critic learns V by TD(0), and the actor makes
each action likelier in proportion to the TD error that followed it."""

from ...support import inline, kernel
from ..machinery import Notation, Table, Transition, defaults, length_of
from ..machinery.episode_loop import Agent, has_next_step, take_step
from ..machinery.tables import NO_ACTION, next_step_size, value_of
from ..temporal_difference import td_prediction
from .preferences import GradientOptions, PolicyGradient, ascend, scaled, was_forced


@inline
def update(agent: Agent, V: Table, t: Transition, discount: float, auto: bool) -> None:
    """`discount` is γᵗ, for the t-th step of its episode."""
    next_value = value_of(V, t.next_state, NO_ACTION)
    td_error = t.reward + agent.gamma * next_value - value_of(V, t.state, NO_ACTION)
    forced = was_forced(agent, length_of(agent.episode) - 1)
    if not forced:
        td_prediction.update(V, t, agent.gamma)
    alpha = next_step_size(agent.Q, t.state, 0)
    alpha = scaled(alpha, agent.Q, t.state, t.action, td_error, forced) if auto else alpha
    ascend(agent.Q, agent.policy, t.state, t.action, alpha, discount * td_error)


@kernel
def actor_critic(agent: Agent, V: Table, auto: bool) -> None:
    while has_next_step(agent):
        discount = agent.now[0].discount
        update(agent, V, take_step(agent), discount, auto)


class ActorCritic(PolicyGradient):
    name, title, rival = "actor-critic", "Actor–critic", "reinforce"
    rule = "δ = R + γ V(S′) − V(S);  V(S) ← V(S) + α δ;  H ← H + α γᵗ δ ∇ ln π(A|S)"
    Options, usual_alpha = GradientOptions, defaults.ACTOR_STEP_SIZE

    def play(self) -> None:
        actor_critic(self.agent, self.critic(), self.options.alpha is None)

    def lookahead(self) -> tuple[float, float]:
        return 1, 1.0

    def notation(self, source: int) -> Notation:
        return Notation("V(S')")
