"""Off-policy Monte Carlo prediction (Sutton & Barto, §5.5 and §5.6) of V and Q, ordinary and
weighted, all four from the same episodes."""

from typing import Any, NamedTuple

import numpy as np

from ...mdp import Array
from ...support import inline, kernel, number
from ..machinery import LARGEST_WEIGHT, RETURN, Estimate, Policy, defaults, known
from ..machinery.episode_loop import Agent, has_next_step, is_over, take_step
from ..machinery.experience import Trajectory, backward, is_first_visit, last_visit, length_of
from ..machinery.options import LearnerOptions, Visits, policy_option, visits_option
from ..machinery.tables import NO_ACTION, Table, entry_of, next_step_size, value_of
from .importance_sampling import OffPolicy, Sampling, average_ordinary, average_weighted

WEIGHT_BINS = 16  # 0, then below 2⁻⁴, and so on by doubling, to 2⁹ and more
LOWEST_POWER = -5


class Pair(NamedTuple):
    ordinary: Table
    weighted: Table


@inline
def update(
    V: Pair,
    Q: Pair,
    episode: Trajectory,
    end: int,
    gamma: float,
    ratio: Array,
    first_only: bool,
    histogram: Array,
) -> None:
    """`ratio` is π(a | s) / b(a | s), and `end` the state where the episode stopped."""
    if first_only:
        mark_first_visits(V.ordinary, episode)
    # The two returns differ only if it was truncated: each is completed by its own estimate.
    G, W = (value_of(V.ordinary, end, NO_ACTION), value_of(V.weighted, end, NO_ACTION)), 1.0
    for t in backward(episode):
        step = episode.steps[t]
        s, a = step.state, step.action
        G = step.reward + gamma * G[0], step.reward + gamma * G[1]
        if is_first_visit(step) or not first_only:  # Q takes its action as given: W is as it was
            average_both(Q, s, a, W, G)
        W = min(W * ratio[np.uint32(s), np.uint32(a)], LARGEST_WEIGHT)
        if not first_only or last_visit(episode, entry_of(V.ordinary, s, NO_ACTION)) == t:
            average_both(V, s, NO_ACTION, W, G)
            histogram[np.uint32(s), weight_bin(W)] += 1


@kernel
def off_policy_prediction(
    agent: Agent, V: Pair, Q: Pair, ratio: Array, first_only: bool, histogram: Array
) -> None:
    while has_next_step(agent):
        t = take_step(agent)
        if is_over(agent):
            update(V, Q, agent.episode, t.next_state, agent.gamma, ratio, first_only, histogram)


@inline
def average_both(pair: Pair, s: int, a: int, W: float, G: tuple[float, float]) -> None:
    alpha = next_step_size(pair.ordinary, s, a)
    average_ordinary(pair.ordinary, s, a, W, G[0], alpha)
    average_weighted(pair.weighted, s, a, W, G[1], alpha)


@inline
def mark_first_visits(V: Table, episode: Trajectory) -> None:
    """Note only the first visit of each state, so that `last_visit` finds that one."""
    for t in range(length_of(episode)):
        entry = entry_of(V, episode.steps[t].state, NO_ACTION)
        if last_visit(episode, entry) < 0:
            entry.last = episode.counts[0].steps - length_of(episode) + t + 1


@inline
def weight_bin(W: float) -> int:
    power: Any = (np.float64(W).view(np.int64) >> 52) - 1023  # ⌊log₂ W⌋, read off the float
    return min(max(power - LOWEST_POWER + 1, int(W > 0)), WEIGHT_BINS - 1)


class OffPolicyPrediction(OffPolicy):
    name, title = "off-policy-prediction", "Off-policy prediction"
    rule = "W = Π π(A|S) / b(A|S);  ordinary V = Σ W·G / n,  weighted V = Σ W·G / Σ W"
    controls, has_q, has_two_estimates = False, True, True
    policy: Array
    endless_limit = defaults.TAIL_STEP_LIMIT
    straying = 1.0  # the share of random actions in a behaviour on auto

    class Options(Sampling, LearnerOptions):
        policy: str = policy_option("optimal", "Target policy π")
        behavior: str = policy_option(
            "auto",
            "Behaviour b",
            "The policy that plays. Auto is random where episodes are short, and elsewhere "
            "the target with a few random actions. Or",
        )
        visits: Visits = visits_option("every")

    def behaviour(self) -> Array:
        if self.options.behavior != "auto":
            return self.covering(self.policy > 0, self.options.behavior)
        if not np.array_equal(random := self.resolve("random"), self.policy):
            self.straying = defaults.straying(self.model, self.policy)
        if self.straying < 1:
            self.remarks.append(
                f"The behaviour is the target policy with a share {self.straying:g} of random "
                "actions. Random play would all but never match a whole episode of it."
            )
        return (1 - self.straying) * self.policy + self.straying * random

    def ending_policy(self, behaviour: Array | None) -> Array | None:
        return self.policy if self.mdp.gamma < 1 else behaviour

    def automatic(self) -> dict[str, str]:
        return super().automatic() | {"behavior": "near π" if self.straying < 1 else "random"}

    def halving(self, acting: Policy) -> float:
        limit = self.options.max_steps
        return defaults.prediction_halving(self.model, self.policy, acting.probabilities, limit)

    def prepare(self) -> None:
        self.ratio = self.policy / np.where(self.policy > 0, self.agent.policy.probabilities, 1)
        self.V = {name: self.new_entries(False) for name in ("ordinary", "weighted")}
        self.Q = {name: self.new_entries(True) for name in self.V if name != self.options.sampling}
        self.Q[self.options.sampling] = self.agent.Q.entries
        self.histogram = np.zeros((self.mdp.n_states, WEIGHT_BINS), np.int64)

    def play(self) -> None:
        V, Q = (Pair(*(self.table(t[name], RETURN) for name in self.V)) for t in (self.V, self.Q))
        first_only = self.options.visits == "first"
        off_policy_prediction(self.agent, V, Q, self.ratio, first_only, self.histogram)

    def shared(self) -> dict[int, Any]:
        return super().shared() | {id(self.ratio): self.ratio}

    def all_entries(self) -> list[Array]:
        return [*self.V.values(), *self.Q.values()]

    def value_entries(self) -> Array:
        return self.V[self.options.sampling][:-1, 0]

    def measured(self) -> dict[str, Array]:
        return self.V

    def averages_true_returns(self) -> bool:
        return self.model.world.short_episodes  # over longer ones the weights run wild

    def estimates(self) -> dict[str, Array]:
        return {name: known(entries[:-1, 0]) for name, entries in self.V.items()}

    def values(self) -> Array:
        return known(self.value_entries())

    def estimates_of(self, s: int) -> tuple[list[Estimate], str]:
        n, noise = self.V["ordinary"][s, 0]["count"], self.V["weighted"][s, 0]["noise"]
        both = [self.estimate(name, -1, entries[s, 0], n) for name, entries in self.V.items()]
        size = f"Effective sample size: {number(1 / noise, 3)} of {n:,} returns." if noise else ""
        return both + super().estimates_of(s)[0], size

    def weights_of(self, s: int) -> tuple[Array, Array]:
        return np.append(0, 2.0 ** (LOWEST_POWER + np.arange(WEIGHT_BINS - 1))), self.histogram[s]
