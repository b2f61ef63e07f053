"""Off-policy Monte Carlo: learn about one policy from the episodes of another.

A return is weighted by W, how much likelier its actions are under the target π than under the
behaviour b. Ordinary sampling averages W·G; weighted sampling divides by the sum of W instead
of by the number of returns.
"""

from typing import Any, Literal, NamedTuple

import numpy as np

from engine.algorithms.agent import (
    ORDINARY,
    WEIGHTED,
    Agent,
    act,
    best_value,
    entry_of,
    last_move,
    learn,
    next_move,
    nudge,
    step_size,
)
from engine.algorithms.base import policy_option
from engine.algorithms.learner import ControlOptions, Learner, LearnerOptions
from engine.algorithms.tables import known
from engine.declare import Declared, option
from engine.errors import InputError
from engine.jit import inline, kernel
from engine.mdp import MDP, Array
from engine.worlds import Blackjack

# W has mean 1, so it passes this less than once in 1e50 episodes. The cap keeps even that finite.
LARGEST_WEIGHT = 1e50
WEIGHT_BINS = 16  # 0, then below 2⁻⁴, and so on by doubling, to 2⁹ and more
LOWEST_POWER = -5


class Tables(NamedTuple):
    V_ordinary: Array
    V_weighted: Array
    Q_ordinary: Array
    Q_weighted: Array
    weights: Array  # per state, a histogram of W


@kernel
def predict(mdp: MDP, agent: Agent, target: Array, tables: Tables, first_only: bool) -> None:
    while next_move(mdp, agent):
        act(mdp, agent)
        if not agent.now[0].playing:
            weigh_returns(agent, mdp.gamma, target, tables, first_only)


@inline
def weigh_returns(
    agent: Agent, gamma: float, target: Array, tables: Tables, first_only: bool
) -> None:
    now = agent.now[0]
    # The two returns differ only if the episode was cut: each is completed by its own estimate.
    G, G_weighted = tables.V_ordinary[now.state, 0].value, tables.V_weighted[now.state, 0].value
    W = 1.0
    for t in range(now.t if first_only else 0):  # mark each state's first visit
        entry = tables.V_ordinary[agent.episode[t].state, 0]
        if last_move(agent, entry) < 0:
            entry.last = now.steps - now.t + t + 1
    for t in range(now.t - 1, -1, -1):
        move = agent.episode[t]
        s: Any = np.uint32(move.state)
        a: Any = np.uint32(move.action)
        G, G_weighted = move.reward + gamma * G, move.reward + gamma * G_weighted
        if move.first_visit or not first_only:  # Q takes its own action as given, so W is as it was
            learn(agent, tables.Q_ordinary, s, a, 0.0, W, G, ORDINARY)
            learn_weighted(agent, tables.Q_weighted, s, a, W, G_weighted)
        W = min(W * target[s, a] / agent.policy[s, a], LARGEST_WEIGHT)
        if not first_only or last_move(agent, tables.V_ordinary[s, 0]) == t:
            learn(agent, tables.V_ordinary, s, a, 0.0, W, G, ORDINARY)
            learn_weighted(agent, tables.V_weighted, s, a, W, G_weighted)
            tables.weights[s, weight_bin(W)] += 1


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
                learn_weighted(agent, Q, move.state, move.action, W, G)
                fits = is_best_tried(Q, move.state, move.action)
            else:  # asked afterwards, a large W would make its own action best, and so grow again
                fits = is_best_tried(Q, move.state, move.action)
                learn(agent, Q, move.state, move.action, 0.0, W, G, ORDINARY)
            W = min(W * fits / move.chance, LARGEST_WEIGHT)
            if W == 0 and weighted:
                break


@inline
def learn_weighted(agent: Agent, table: Array, s: int, a: int, W: float, G: float) -> None:
    """`weight` is the running mean of W, so with steps of 1/n this one is W / ΣW."""
    entry = entry_of(table, s, a)
    entry.count += 1
    alpha = step_size(agent, entry.count)
    entry.weight = (1 - alpha) * entry.weight + alpha * W
    if W > 1e-200:  # a smaller weight counts for nothing, and its step might be 0 / 0
        step, error = alpha * W / entry.weight, G - entry.value
        # The heaviest returns are often the most unusual, so the spread weighs them by W².
        variance = (1 - step) * ((1 - step) * entry.noise * entry.spread + (step * error) ** 2)
        nudge(agent, table, s, a, 0.0, 1.0, G, step, WEIGHTED)
        entry.spread = variance / entry.noise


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


@inline
def weight_bin(W: float) -> int:
    power: Any = (np.float64(W).view(np.int64) >> 52) - 1023  # ⌊log₂ W⌋, read off the float
    return min(max(power - LOWEST_POWER + 1, W > 0), WEIGHT_BINS - 1)


class Sampling(Declared):
    sampling: Literal["weighted", "ordinary"] = option(
        "weighted", "Importance sampling", "Divide by the sum of the weights, or by their number."
    )


class OffPolicy(Learner):
    on_policy = False
    caveat = (
        "Off-policy Monte Carlo learns only from the tails of episodes in which every action fits "
        "the target policy, and in long episodes those are rare. Q-learning has no such trouble."
    )

    def covering(self, needed: Array) -> Array:
        """The behaviour policy, if it tries every action that the target may take."""
        behaviour = self.resolve(self.options.behavior)
        for s, a in np.argwhere(needed & (behaviour == 0))[:1]:
            raise InputError(
                f"behavior: it never takes '{self.model.actions[a]}' in {self.model.label(s)}, "
                "which the target policy needs, so nothing could be learned about that."
            )
        return behaviour


class OffPolicyPrediction(OffPolicy):
    name, title = "off-policy-prediction", "Off-policy prediction"
    rule = "W = Π π(A|S) / b(A|S);  ordinary V = Σ W·G / n,  weighted V = Σ W·G / Σ W"
    controls, learns_q = False, True
    policy: Array

    class Options(Sampling, LearnerOptions):
        policy: str = policy_option("optimal", "Target policy π")
        behavior: str = policy_option("random", "Behaviour b", "The policy that plays")
        visits: Literal["first", "every"] = option(
            "every",
            "Visits counted",
            "Use the return after an episode's first visit, or every one.",
        )

    def acting_policy(self) -> Array:
        return self.covering(self.policy > 0)

    def default_halving(self) -> float:
        return self.averaging(self.policy)

    def prepare(self) -> None:
        self.weighted = self.options.sampling == "weighted"
        mine, other = self.agent.table, self.new_table(True)
        Q = (other, mine) if self.weighted else (mine, other)
        histogram = np.zeros((self.mdp.n_states, WEIGHT_BINS), np.int64)
        self.all = Tables(self.new_table(False), self.new_table(False), *Q, histogram)

    def play(self) -> None:
        predict(self.mdp, self.agent, self.policy, self.all, self.options.visits == "first")

    def tables(self) -> list[Array]:
        return list(self.all[:4])

    def state_tables(self) -> dict[str, Array]:
        return {"ordinary": self.all.V_ordinary[:-1, 0], "weighted": self.all.V_weighted[:-1, 0]}

    def estimates(self) -> dict[str, Array]:
        return {name: known(table) for name, table in self.state_tables().items()}

    def values(self) -> Array:
        return known(self.state_tables()[self.options.sampling])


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
