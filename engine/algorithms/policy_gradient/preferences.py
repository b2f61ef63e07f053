"""A softmax policy with a preference H(s, a) for each action (Sutton & Barto, §2.8 and §13.1), and
what the methods that learn one share."""

import math
from typing import Any, ClassVar

import numpy as np

from ...exact import Solution, best_shared_policy
from ...mdp import Array, first_action, ties
from ...support import inline, number, option
from ..machinery import PREFERENCE, Estimate, Policy, Table, Target, defaults, known, policy_option
from ..machinery.action_selection import SOFTMAX, find_probabilities
from ..machinery.aggregation import Aggregating
from ..machinery.episode_loop import Agent
from ..machinery.options import Aggregation, Episodes, LearnerOptions, scouting_option
from ..machinery.tables import actions_of, entry_of, max_value, move_by, value_of

GIVEN_UP = 10.0  # a preference this far behind: a probability of 1 in 20,000


@inline
def ascend(H: Table, policy: Policy, s: int, action: int, alpha: float, error: float) -> None:
    """H ← H + α × error × ∇ ln π(A | S). That gradient is 1 − π for A, and −π for the others."""
    pi = policy.pi
    find_probabilities(policy, H, s, 0.0, pi)
    for a in actions_of(H):
        if value_of(H, s, a) > -np.inf:  # allowed
            step = Target(value_of(H, s, a), error, 1 - pi[a] if a == action else -pi[a])
            move_by(H, s, a, step, alpha, PREFERENCE)


@inline
def was_forced(agent: Agent, t: int) -> bool:
    """Whether step t took a scout's random first action. That shows how good an action is which the
    policy may have given up on, but says nothing of the policy's own V."""
    return t == 0 and agent.now[0].scouting


@inline
def scaled(alpha: float, H: Table, s: int, a: int, error: float, forced: bool) -> float:
    """No one α suits rewards of any size. So on auto it is divided by the root mean square of the
    latest errors in that state, this one included. Those of forced actions may only lower that,
    or one disaster would drown what the others have to say."""
    entry = entry_of(H, s, 0)
    squares = entry.weight + max(1 / entry.count, 0.01) * (error * error - entry.weight)
    entry.weight = min(squares, entry.weight) if forced else squares
    # Scouts would push a bad action ever further down, and it could not return if it became good.
    given_up = forced and error < 0 and value_of(H, s, a) < max_value(H, s) - GIVEN_UP
    return alpha / math.sqrt(squares) if squares > 1e-200 and not given_up else 0.0


class GradientOptions(Aggregation, LearnerOptions):
    alpha: float | None = option(
        None,
        "Step size α",
        "Of the preferences. Auto: a small one, over the usual size of the errors in that state.",
        gt=0,
        le=1e6,
    )
    value_alpha: float | None = option(
        None, "Step size of V", "Constant. Auto: decay from 1.", gt=0, le=1
    )
    policy: str = policy_option(
        "random", "First policy π", "What to start from, with a tenth of the actions random"
    )
    scout_after: Episodes | None = scouting_option()


class PolicyGradient(Aggregating):
    """Its agent acts by the table H. The values that it shows are those of its table V."""

    has_q, learns_policy = False, True
    usual_alpha: ClassVar[float]

    def selection(self) -> tuple[int, float]:
        return SOFTMAX, 1.0

    def step_sizes(self, acting: Policy) -> tuple[float, float]:
        """A shared policy may have to stay random, and then only a decaying step lets it settle."""
        options = self.options
        usual = (
            defaults.SHARED_POLICY_HALVING if options.block > 1 and not options.alpha else np.inf
        )
        return options.alpha or self.usual_alpha, 1 / (options.alpha_halves or usual)

    def prepare(self) -> None:
        first = 0.9 * self.resolve(self.options.policy) + 0.1 * self.resolve("random")
        with np.errstate(divide="ignore"):
            self.first = np.log(first / first.max(axis=1, keepdims=True))
        self.agent.Q.entries["value"][:-1], self.V = self.first, self.new_entries(False)
        alpha = self.options.value_alpha
        self.value_steps = (alpha, 0.0) if alpha else (1.0, 1 / self.halving(self.agent.policy))

    def usual_limit(self) -> int | None:
        return defaults.discounted_limit(self.model)

    def inherit(self, old: Any, states: Array, theirs: Array) -> None:
        """A policy that was sure of itself could never find out what has changed."""
        super().inherit(old, states, theirs)
        H = self.agent.Q.entries["value"][:-1]
        least = H.max(axis=1, keepdims=True) - defaults.CARRIED_LEAD
        np.maximum(H, least, out=H, where=-np.inf < H)

    def critic(self) -> Table:
        alpha, decay = self.value_steps
        return self.table(self.V, self.source)._replace(alpha=alpha, alpha_decay=decay)

    def all_entries(self) -> list[Array]:
        return [self.agent.Q.entries, self.V]

    def measured(self) -> dict[str, Array]:
        return {"": self.V}

    def value_entries(self) -> Array:
        return self.by_state(self.V)[:, 0]

    def probabilities(self, states: Array | None = None) -> Array:
        probabilities = super().probabilities(states)
        assert probabilities is not None
        return probabilities

    def greedy_actions(self, states: Array | None = None) -> Array:
        visited = self.by_state(self.V, states)["noise"] > 0
        return ties(self.entries(states)["value"]) & visited

    def greedy(self) -> Array:
        return first_action(self.greedy_actions())

    def greedy_mix(self) -> Array:
        """Its own policy, which is what it is judged by."""
        return self.probabilities()

    def best_policy(self) -> Array:
        model, rows, starts = self.model, self.agent.Q.rows[:-1], self.episodes().starts
        facts = model.optimal(), self.first, rows, starts, model.check
        key = self.options.block, self.first.tobytes(), starts.tobytes()
        return model.once(key, lambda: best_shared_policy(*facts))

    def target(self) -> Solution:
        return self.fixed_point(self.best_policy()) if self.shares else self.model.optimal()

    def best_return(self) -> tuple[str, float]:
        if not self.shares:
            return super().best_return()
        return "best shared policy", self.start_value(self.true_values(self.target()))

    def shared(self) -> dict[int, Any]:
        return super().shared() | {id(self.first): self.first}

    def automatic(self) -> dict[str, str]:
        return super().automatic() | {
            "alpha": f"{number(self.agent.Q.alpha, 2)} / RMS δ",
            "value_alpha": "1/n" if self.value_steps[1] == 1 else "decays",
        }

    def estimates_of(self, s: int) -> tuple[list[Estimate], str]:
        states = np.array([s])
        entry, pi, H = (
            self.by_state(self.V, states)[0, 0],
            self.probabilities(states),
            self.entries(states),
        )
        names = zip(self.model.actions, pi[0], H[0]["value"], strict=True)
        said = [f"{name} {number(p, 3)} (H {number(h, 3)})" for name, p, h in names if h > -np.inf]
        remark = "π: " + ", ".join(said[:12]) + ", …" * (len(said) > 12)
        return [Estimate("V", -1, float(known(entry)), None, int(H["visits"].sum()))], remark
