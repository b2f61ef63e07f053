"""Off-policy Monte Carlo control: behave with exploration, and learn about the greedy policy."""

import numpy as np

from engine.algorithms.agent import ORDINARY, Agent, act, best_value, learn, next_move, next_step
from engine.algorithms.base import policy_option
from engine.algorithms.importance import LARGEST_WEIGHT, OffPolicy, Sampling, learn_weighted
from engine.algorithms.learner_options import ControlOptions
from engine.jit import inline, kernel
from engine.mdp import MDP, Array
from engine.worlds import Blackjack


@kernel
def control(mdp: MDP, agent: Agent, weighted: bool, bound: float) -> None:
    """The target is greedy for Q, so only the greedy tail of an episode has any weight."""
    Q, now = agent.table, agent.now[0]
    while next_move(mdp, agent):
        s, a, _, _ = act(mdp, agent)
        agent.episode[now.t - 1].chance = behaviour_chance(agent, s, a)
        if now.playing:
            continue
        # An ordinary estimate can pass any real value, and fed back at each cut it would overflow.
        G, W = min(max(best_value(Q, now.state), -bound), bound), 1.0
        for t in range(now.t - 1, -1, -1):
            move = agent.episode[t]
            G = move.reward + mdp.gamma * G
            if weighted:
                alpha = next_step(agent, Q, move.state, move.action)
                learn_weighted(agent, Q, move.state, move.action, alpha, W, G)
                fits = is_best_tried(Q, move.state, move.action)
            else:  # asked afterwards, a large W would make its own action best, and so grow again
                fits = is_best_tried(Q, move.state, move.action)
                learn(agent, Q, move.state, move.action, 0.0, W, G, ORDINARY)
            W = min(W * fits / move.chance, LARGEST_WEIGHT)
            if W == 0 and weighted:
                break


@inline
def is_best_tried(Q: Array, s: int, a: int) -> bool:
    """The target takes the first best action among those with an estimate. If it could prefer
    one without, such as walking into a wall, no tail might ever hold that action and correct it."""
    choice, best = -1, -np.inf
    for other in range(Q.shape[1]):
        if Q[s, other].noise > 0 and Q[s, other].value > best:
            choice, best = other, Q[s, other].value
    return choice == a


@inline
def greedy_chance(Q: Array, s: int, a: int) -> float:
    best, tied = best_value(Q, s), 0
    for other in range(Q.shape[1]):
        tied += Q[s, other].value == best
    return (Q[s, a].value == best) / tied


@inline
def behaviour_chance(agent: Agent, s: int, a: int) -> float:
    epsilon = agent.now[0].epsilon
    if agent.rules.force_action and agent.now[0].t == 1:
        return 1 / agent.choices[s]
    if len(agent.policy):
        return agent.policy[s, a]
    return epsilon / agent.choices[s] + (1 - epsilon) * greedy_chance(agent.table, s, a)


class OffPolicyControl(OffPolicy):
    name, title = "off-policy-control", "Off-policy control"
    rule = "Q(S,A) ← Q(S,A) + (W / ΣW) [G − Q(S,A)],  while A is greedy"

    class Options(Sampling, ControlOptions):
        behavior: str = policy_option(
            "epsilon-greedy", "Behaviour b", "The policy that plays, epsilon-greedy on its own Q or"
        )

    def acting_policy(self) -> Array | None:
        greedy = self.options.behavior == "epsilon-greedy"
        return None if greedy else self.covering(self.mdp.allowed)

    def default_halving(self) -> float:
        return 1.0 if isinstance(self.model.world, Blackjack) else 5.0

    def prepare(self) -> None:
        largest = np.abs(self.mdp.reward).max() / max(1 - self.mdp.gamma, 1e-9)
        self.bound = float(max(largest, abs(self.options.initial)))
        if self.options.sampling == "ordinary" and not isinstance(self.model.world, Blackjack):
            self.remarks.append(
                "Ordinary sampling scores an episode that leaves the greedy path as 0, so where "
                "moves cost something, going round in circles can look best for ever."
            )

    def play(self) -> None:
        control(self.mdp, self.agent, self.options.sampling == "weighted", self.bound)
