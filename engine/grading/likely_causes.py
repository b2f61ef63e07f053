"""Why a table of values is wrong: make each usual mistake, and see which one gives that table."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..algorithms.dynamic_programming.policy_evaluation import PolicyEvaluation
from ..algorithms.dynamic_programming.value_iteration import ValueIteration
from ..algorithms.machinery import FOREVER, Planner
from ..mdp import Array, action_values, largest
from ..support import InputError, count
from ..worlds import Model, resolve_policy

ORDERS = ("synchronous", "in-place")
SETTLED = 1e-4  # how near sweeps with a usual tolerance get to the exact values
COARSE = 0.1  # of the largest value
MOST_SWEEPS, MOST_UPDATES = 2000, 20_000_000  # in the search for an early stop
Suspects = Iterator[tuple[str, Array]]  # a cause, and the values that it leads to


@dataclass(frozen=True, eq=False)
class Answer:
    values: Array  # per state
    rounding: Array
    cells: Array | None = None  # both, for every cell, if they came in the shape of the map
    tolerance: float | None = None  # given by the user, in place of all other slack

    def is_coarse(self, right: Array) -> Array:
        """Rounding that is large beside the right values would fit almost any answer."""
        return self.rounding > COARSE * np.abs(right).max(where=np.isfinite(right), initial=0)

    def differs(self, right: Array, settled: bool, strict: bool = True) -> Array:
        """Unless `strict` is off, numbers that are rounded too coarsely are taken at their word."""
        size = np.where(np.isfinite(right), np.abs(right), 0)
        slack = np.where(strict & self.is_coarse(right), 0, self.rounding) + 1e-6 * size
        slack += (1e-12 + settled * SETTLED) * min(1, size.max())
        with np.errstate(invalid="ignore"):  # ∞ - ∞ is NaN, which like a gap differs from nothing
            gaps = np.abs(self.values - right)
        return gaps > (slack if self.tolerance is None else self.tolerance)

    def fits(self, right: Array, settled: bool) -> bool:
        compared = ~np.isnan(self.values) & ~np.isnan(right)
        telling = np.any(self.values[compared] != 0)  # zeros are what any mistake starts from
        return bool(telling) and not self.differs(right, settled).any()


@dataclass(frozen=True)
class Question:
    """Which values were to be worked out."""

    model: Model
    policy: str
    painted: str
    sweeps: int | None
    order: str

    @property
    def settled(self) -> bool:
        return self.sweeps is None

    def __str__(self) -> str:
        names = {"optimal": "the optimal policy", "random": "the random policy"}
        policy = names.get(self.policy, f"the policy '{self.policy}'")
        if self.sweeps is None:
            return f"the exact values of {policy}"
        method = "value iteration" if self.policy == "optimal" else f"evaluating {policy}"
        return f"{count(self.sweeps, f'{self.order} sweep')} of {method}"

    def probabilities(self) -> Array:
        return resolve_policy(self.model, self.policy, self.painted)[0]

    def planner(self) -> Planner:
        options = {"order": self.order, "sweeps": self.sweeps}
        if self.policy == "optimal":
            return ValueIteration(self.model, ValueIteration.Options.parse(options))
        options["policy"] = self.policy
        return PolicyEvaluation(self.model, PolicyEvaluation.Options.parse(options), self.painted)

    def values(self) -> Array:
        if self.sweeps is None:
            if self.policy == "optimal":
                return self.model.optimal().values
            return self.model.evaluate(self.probabilities()).values
        planner = self.planner()
        while not planner.done and planner.change != 0:
            self.model.check()
            planner.advance(FOREVER, planner.count + 1)
        return planner.values()

    def values_if(self, **changes: Any) -> Array:
        """The values in a world with other rules; NaN for the states that it lacks."""
        other = Model(self.model.world.but(**changes), self.model.check)
        states = other.find(self.model.keys)
        return np.where(states >= 0, replace(self, model=other).values()[states], np.nan)


def likely_cause(question: Question, answer: Answer) -> str:
    right = question.values()
    for cause, turned in _turned(question, answer):
        if turned.fits(right, question.settled):
            return f"Likely cause: {cause}."
    for suspects in (_other_sweeps, _other_rules, _other_gammas, _other_policies, _early_stops):
        with suppress(InputError):  # the mistake makes no world here
            for cause, values in suspects(question, answer):
                question.model.check()
                if answer.fits(values, question.settled and suspects is not _early_stops):
                    return f"Likely cause: {cause}."
    return "None of the usual causes gives this table."


def _turned(question: Question, answer: Answer) -> Iterator[tuple[str, Answer]]:
    model = question.model
    if (cells := answer.cells) is not None:
        for cause, other in (
            ("the rows are flipped, and row 0 should be the top one", cells[::-1]),
            ("the columns are flipped, and column 0 should be the left one", cells[:, ::-1]),
            ("the table is transposed, with its rows as columns", cells.swapaxes(0, 1)),
        ):
            if other.shape == cells.shape:
                at = model.world.observations(model)[0][: model.n_states]
                values, rounding = other.reshape(-1, 2)[at].T
                yield cause, replace(answer, values=values, rounding=rounding)


def _other_sweeps(question: Question, answer: Answer) -> Suspects:
    if not question.settled:
        order = ORDERS[question.order == ORDERS[0]]
        cause = f"the other sweep order; these sweeps were {order}, not {question.order}"
        yield cause, replace(question, order=order).values()


def _other_rules(question: Question, answer: Answer) -> Suspects:
    for cause, changes in question.model.world.usual_mistakes():
        yield cause, question.values_if(**changes)


def _other_gammas(question: Question, answer: Answer) -> Suspects:
    """Solving for every γ would be slow, so first see which best balance the Bellman equation."""
    mdp, V = question.model.mdp, np.where(np.isfinite(answer.values), answer.values, np.nan)
    now = action_values(mdp, mdp.with_terminal(np.zeros(mdp.n_states)))
    later = action_values(mdp._replace(gamma=1.0), mdp.with_terminal(V)) - now
    some = slice(None, None, 1 + mdp.n_states // 5000)
    pi = None if question.policy == "optimal" else question.probabilities()[some]

    def imbalance(gamma: float) -> float:
        Q = now[some] + gamma * later[some]
        backup = largest(Q) if pi is None else np.where(pi > 0, pi * Q, 0).sum(1)
        return float(np.nansum(np.abs(backup - V[some])))

    nearest = sorted([*(n / 100 for n in range(101)), 0.995, 0.999], key=imbalance)[:3]
    usual = [1, 0.9, 0.99, 0.95, 0.8, 0.5]  # first, as rounding may let a neighbour fit too
    for gamma in dict.fromkeys([*(g for g in usual if g in nearest), *nearest, *usual]):
        if gamma != mdp.gamma:
            cause = f"another discount; these are the values for γ = {gamma:g}, not {mdp.gamma:g}"
            yield cause, question.values_if(gamma=gamma)


def _other_policies(question: Question, answer: Answer) -> Suspects:
    others = [replace(question, policy=policy) for policy in ("optimal", "random")]
    for other in [*others, replace(question, sweeps=None)]:
        if other != question:
            yield f"another question was answered; the table agrees with {other}", other.values()


def _early_stops(question: Question, answer: Answer) -> Suspects:
    most = min(MOST_SWEEPS, MOST_UPDATES // question.model.n_states)
    orders = sorted(ORDERS, key=lambda order: order != question.order)
    for order in orders:
        planner = replace(question, sweeps=most, order=order).planner()
        while not planner.done and planner.change != 0:
            planner.advance(FOREVER, planner.count + 1)
            early = question.sweeps is None or planner.count < question.sweeps
            cause = "stopped early" if early else "another number of sweeps"
            done = count(planner.count, f"{order} sweep")
            yield f"{cause}; these are the values after {done}", planner.values()
