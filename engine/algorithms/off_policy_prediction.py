"""Off-policy prediction of V and Q, ordinary and weighted, all four from the same episodes."""

from typing import Any, Literal, NamedTuple

import numpy as np

from engine.algorithms.agent import ORDINARY, Agent, act, last_move, next_move, next_step, nudge
from engine.algorithms.base import policy_option
from engine.algorithms.importance import LARGEST_WEIGHT, OffPolicy, Sampling, learn_weighted
from engine.algorithms.learner_defaults import horizon
from engine.algorithms.learner_options import LearnerOptions
from engine.algorithms.tables import known
from engine.declare import option
from engine.jit import inline, kernel
from engine.mdp import MDP, Array
from engine.worlds import Blackjack

WEIGHT_BINS = 16  # 0, then below 2⁻⁴, and so on by doubling, to 2⁹ and more
LOWEST_POWER = -5
SHORT = 4  # moves, below which random play often matches a whole episode of the target


class Tables(NamedTuple):
    V_ordinary: Array
    V_weighted: Array
    Q_ordinary: Array
    Q_weighted: Array
    weights: Array  # per state, a histogram of W


@kernel
def predict(mdp: MDP, agent: Agent, ratio: Array, tables: Tables, first_only: bool) -> None:
    while next_move(mdp, agent):
        act(mdp, agent)
        if not agent.now[0].playing:
            weigh_returns(agent, mdp.gamma, ratio, tables, first_only)


@inline
def weigh_returns(
    agent: Agent, gamma: float, ratio: Array, tables: Tables, first_only: bool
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
            alpha = next_step(agent, tables.Q_ordinary, s, a)
            nudge(agent, tables.Q_ordinary, s, a, 0.0, W, G, alpha, ORDINARY)
            learn_weighted(agent, tables.Q_weighted, s, a, alpha, W, G_weighted)
        W = min(W * ratio[s, a], LARGEST_WEIGHT)
        if not first_only or last_move(agent, tables.V_ordinary[s, 0]) == t:
            alpha = next_step(agent, tables.V_ordinary, s, a)
            nudge(agent, tables.V_ordinary, s, a, 0.0, W, G, alpha, ORDINARY)
            learn_weighted(agent, tables.V_weighted, s, a, alpha, W, G_weighted)
            tables.weights[s, weight_bin(W)] += 1


@inline
def weight_bin(W: float) -> int:
    power: Any = (np.float64(W).view(np.int64) >> 52) - 1023  # ⌊log₂ W⌋, read off the float
    return min(max(power - LOWEST_POWER + 1, int(W > 0)), WEIGHT_BINS - 1)


class OffPolicyPrediction(OffPolicy):
    name, title = "off-policy-prediction", "Off-policy prediction"
    rule = "W = Π π(A|S) / b(A|S);  ordinary V = Σ W·G / n,  weighted V = Σ W·G / Σ W"
    controls, has_q = False, True
    policy: Array
    straying = 1.0  # the share of random moves in a behaviour on auto

    class Options(Sampling, LearnerOptions):
        policy: str = policy_option("optimal", "Target policy π")
        behavior: str = policy_option(
            "auto",
            "Behaviour b",
            "The policy that plays. Auto is random where episodes are short, and elsewhere "
            "the target with a few random moves. Or",
        )
        visits: Literal["first", "every"] = option(
            "every",
            "Visits counted",
            "Use the return after an episode's first visit, or every one.",
        )

    def acting_policy(self) -> Array:
        if self.options.behavior != "auto":
            return self.covering(self.policy > 0, self.options.behavior)
        random, length = self.resolve("random"), horizon(self.model, self.policy, 1.0)
        if length < SHORT or np.array_equal(random, self.policy):
            return random
        # The weights' variance grows as e^(ε × length), so stray about once in two episodes.
        self.straying = float(f"{0.5 / length:.1g}")
        self.remarks.append(
            f"The behaviour is the target policy with a share {self.straying:g} of random moves. "
            "Random play would all but never match a whole episode of it."
        )
        return (1 - self.straying) * self.policy + self.straying * random

    def automatic(self) -> dict[str, str]:
        behaviour = "near π" if self.straying < 1 else "random"
        return super().automatic() | {"behavior": behaviour}

    def default_halving(self) -> float:
        # Where nothing ends, only the tails before each cut count, and those lean on estimates.
        leaning = self.mdp.n_endings == 0 and not np.array_equal(self.policy, self.acting)  # type: ignore[arg-type]
        return max(self.averaging(self.policy), 20.0 if leaning else 1.0)

    def prepare(self) -> None:
        self.ratio = self.policy / np.where(self.policy > 0, self.agent.policy, 1)  # π / b
        mine, other = self.agent.table, self.new_table(True)
        Q = (other, mine) if self.options.sampling == "weighted" else (mine, other)
        histogram = np.zeros((self.mdp.n_states, WEIGHT_BINS), np.int64)
        self.all = Tables(self.new_table(False), self.new_table(False), *Q, histogram)

    def play(self) -> None:
        predict(self.mdp, self.agent, self.ratio, self.all, self.options.visits == "first")

    def shared(self) -> dict[int, Any]:
        return super().shared() | {id(self.ratio): self.ratio}

    def tables(self) -> list[Array]:
        return list(self.all[:4])

    def state_tables(self) -> dict[str, Array]:
        return {"ordinary": self.all.V_ordinary[:-1, 0], "weighted": self.all.V_weighted[:-1, 0]}

    def value_entries(self) -> Array:
        return self.state_tables()[self.options.sampling]

    def averages_true_returns(self) -> bool:
        return isinstance(self.model.world, Blackjack)  # over longer episodes the weights run wild

    def estimates(self) -> dict[str, Array]:
        return {name: known(table) for name, table in self.state_tables().items()}

    def values(self) -> Array:
        return known(self.state_tables()[self.options.sampling])
