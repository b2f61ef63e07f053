"""Off-policy Monte Carlo control (Sutton & Barto, §5.7): behave with exploration, and learn about
the greedy policy. Only the greedy tail of an episode has any weight.

It differs from the book in two ways. An untried action ranks last: if it could be greedy, as
walking into a wall would be at 0, no tail might ever hold it and correct it. And an action must be
greedy before its update too: else a lucky return makes its own rare action greedy, and is passed
back with that action's large weight, which can spoil a whole run.
"""

from ...mdp import Array
from ...support import inline, kernel
from ..machinery import LARGEST_WEIGHT, Policy, defaults, policy_option
from ..machinery.action_selection import probability_of
from ..machinery.episode_loop import Agent, has_exploring_start, has_next_step, is_over, take_step
from ..machinery.experience import Trajectory, Transition, backward, length_of
from ..machinery.options import EpsilonOptions
from ..machinery.tables import Table, actions_of, entry_of, max_value, next_step_size, value_of
from .importance_sampling import OffPolicy, Sampling, average_ordinary, average_weighted

UNTRIED = -1e300


@inline
def update(
    Q: Table, episode: Trajectory, G: float, gamma: float, weighted: bool, initial: float
) -> None:
    """G begins as the value of where the episode stopped: 0, unless it was truncated."""
    W = 1.0
    for t in backward(episode):
        step = episode.steps[t]
        s, a, G = step.state, step.action, step.reward + gamma * G
        greedy = is_greedy(Q, s, a)
        if value_of(Q, s, a) == UNTRIED:
            entry_of(Q, s, a).value = initial
        if weighted:
            average_weighted(Q, s, a, W, G, next_step_size(Q, s, a))
            if not (greedy and is_greedy(Q, s, a)):
                break
        else:  # which goes on, since a return of weight 0 counts too
            average_ordinary(Q, s, a, W, G, next_step_size(Q, s, a))
        W = min(W * greedy / step.probability, LARGEST_WEIGHT)


@kernel
def off_policy_control(agent: Agent, weighted: bool, initial: float, bound: float) -> None:
    Q, episode = agent.Q, agent.episode
    while has_next_step(agent):
        t = take_step(agent)
        episode.steps[length_of(episode) - 1].probability = behaviour_probability(agent, t)
        if is_over(agent):
            # Fed back at each truncation, an ordinary estimate could grow beyond any real value.
            G = max_value(Q, t.next_state)
            G = initial if G == UNTRIED else min(max(G, -bound), bound)
            update(Q, episode, G, agent.gamma, weighted, initial)


@inline
def is_greedy(Q: Table, s: int, a: int) -> bool:
    """The target policy takes the first of the greedy actions."""
    choice, largest = -1, UNTRIED
    for other in actions_of(Q):
        if value_of(Q, s, other) > largest:
            choice, largest = other, value_of(Q, s, other)
    return choice == a


@inline
def behaviour_probability(agent: Agent, t: Transition) -> float:
    """b(A | S)"""
    if has_exploring_start(agent) and length_of(agent.episode) == 1:
        return 1 / agent.policy.n_allowed[t.state]
    return probability_of(agent.policy, agent.Q, t.state, t.action)


class OffPolicyControl(OffPolicy):
    name, title = "off-policy-control", "Off-policy control"
    rule = "Q(S,A) ← Q(S,A) + (W / ΣW) [G − Q(S,A)],  while A is greedy"
    endless_limit = defaults.TAIL_STEP_LIMIT

    class Options(Sampling, EpsilonOptions):
        behavior: str = policy_option(
            "epsilon-greedy", "Behaviour b", "The policy that plays, epsilon-greedy on its own Q or"
        )

    def behaviour(self) -> Array | None:
        greedy = self.options.behavior == "epsilon-greedy"
        return None if greedy else self.covering(self.mdp.allowed, self.options.behavior)

    def ending_policy(self, behaviour: Array | None) -> Array | None:
        return defaults.endless_optimum(self.model)

    def halving(self, acting: Policy) -> float:
        return defaults.control_halving(self.model)

    def prepare(self) -> None:
        self.entries()["value"][self.mdp.allowed] = UNTRIED
        self.bound = max(defaults.largest_return(self.model), abs(self.initial))
        if self.options.sampling == "ordinary" and not self.model.world.short_episodes:
            self.remarks.append(
                "Ordinary sampling scores an episode that leaves the greedy path as 0, so where "
                "steps cost something, going round in circles can stay greedy for ever."
            )

    def play(self) -> None:
        weighted = self.options.sampling == "weighted"
        off_policy_control(self.agent, weighted, self.initial, self.bound)
