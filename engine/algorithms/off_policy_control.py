"""Off-policy Monte Carlo control: behave with exploration, and learn about the greedy policy."""

import numpy as np

from engine.algorithms.agent import (
    ORDINARY,
    Agent,
    act,
    best_value,
    first_action_is_forced,
    learn,
    next_move,
    next_step,
)
from engine.algorithms.base import policy_option
from engine.algorithms.importance import LARGEST_WEIGHT, OffPolicy, Sampling, learn_weighted
from engine.algorithms.learner_options import ControlOptions
from engine.jit import inline, kernel
from engine.mdp import MDP, Array
from engine.worlds import Blackjack

# An action without an estimate ranks last. If it could be greedy, as walking into a wall would be
# at 0, no tail might ever hold it and correct it.
UNTRIED = -1e300


@kernel
def control(mdp: MDP, agent: Agent, weighted: bool, initial: float, bound: float) -> None:
    """The target is greedy for Q, so only the greedy tail of an episode has any weight."""
    Q, now = agent.table, agent.now[0]
    while next_move(mdp, agent):
        s, a, _, _ = act(mdp, agent)
        agent.episode[now.t - 1].chance = behaviour_chance(agent, s, a)
        if now.playing:
            continue
        G, W = best_value(Q, now.state), 1.0
        # An ordinary estimate can pass any real value, and fed back at each cut it would overflow.
        G = initial if G == UNTRIED else min(max(G, -bound), bound)
        for t in range(now.t - 1, -1, -1):
            move = agent.episode[t]
            G = move.reward + mdp.gamma * G
            s, a = move.state, move.action
            was_greedy = is_greedy(Q, s, a)
            if Q[s, a].value == UNTRIED:
                Q[s, a].value = initial
            if weighted:
                learn_weighted(agent, Q, s, a, next_step(agent, Q, s, a), W, G)
            else:
                learn(agent, Q, s, a, 0.0, W, G, ORDINARY)
            # The book asks only afterwards. A lucky return then makes its own action greedy and is
            # passed back with that rare action's large weight, which can spoil a whole run.
            fits = was_greedy and (is_greedy(Q, s, a) or not weighted)
            W = min(W * fits / move.chance, LARGEST_WEIGHT)
            if W == 0 and weighted:
                break


@inline
def is_greedy(Q: Array, s: int, a: int) -> bool:
    """The target takes the first of the best actions."""
    choice, best = -1, UNTRIED
    for other in range(Q.shape[1]):
        if Q[s, other].value > best:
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
    if first_action_is_forced(agent) and agent.now[0].t == 1:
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
        return None if greedy else self.covering(self.mdp.allowed, self.options.behavior)

    def default_halving(self) -> float:
        return 1.0 if isinstance(self.model.world, Blackjack) else 5.0

    def default_cut(self) -> int:
        # Only tails count, so in long episodes nothing would be learned off the greedy circuit.
        return 20

    def prepare(self) -> None:
        self.agent.table["value"][:-1][self.mdp.allowed] = UNTRIED
        largest = np.abs(self.mdp.reward).max() / max(1 - self.mdp.gamma, 1e-9)
        self.bound = float(max(largest, abs(self.initial)))
        if self.options.sampling == "ordinary" and not isinstance(self.model.world, Blackjack):
            self.remarks.append(
                "Ordinary sampling scores an episode that leaves the greedy path as 0, so where "
                "moves cost something, going round in circles can look best for ever."
            )

    def play(self) -> None:
        control(self.mdp, self.agent, self.options.sampling == "weighted", self.initial, self.bound)
