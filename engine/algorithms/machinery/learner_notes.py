"""What the user must know about a learner's estimates, going by what its own tables show."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ...exact import Solution
from ...mdp import Array
from ...support import count, number
from .action_selection import SOFTMAX
from .convergence import balanced_loops
from .defaults import SCOUT_AFTER
from .estimates import standard_error
from .update_log import BOOTSTRAP, EXPECTED

if TYPE_CHECKING:
    from .learner import Learner


def notes_on(learner: "Learner", values: Array, target: Solution | None) -> Iterator[str]:
    if learner.diverged:
        yield divergence(learner)
        return
    if given := learner.model.given_episodes:
        again = ", over and over" * (learner.count > given)
        yield f"It learns from {count(given, 'given episode')}{again}, and plays none of its own."
        return
    if len(learner.agent.Q.rows):
        yield _about_blocks(learner)
    if learner.on_policy and learner.has_q and learner.agent.policy.selection == SOFTMAX:
        yield (
            "With softmax this method approaches a policy that is the softmax of its own Q, "
            "not the optimal policy; the error is measured against that."
        )
    elif epsilon := learner.lasting_epsilon:
        yield (
            f"With a fixed ε this method approaches the optimal ε-soft policy for ε {epsilon:g}, "
            "not the optimal policy; the error is measured against that."
        )
    if learner.agent.starts.scout_after < learner.count and learner.options.scout_after is None:
        yield (
            f"After the first {SCOUT_AFTER:,} episodes, every second one began in a "
            "random state, with a random action. The returns shown are those of the others."
        )
    if truncated := learner.now("truncated"):
        yield (
            f"{truncated:,} of {learner.count:,} episodes were truncated at the step limit and "
            "completed with the current estimate."
        )
    if learner.done and (missing := np.count_nonzero(np.isnan(values))):
        yield f"{missing:,} of {len(values):,} states have no estimate yet."
    if learner.done and target is not None and (advice := advise(learner, values, target)):
        yield advice


def _about_blocks(learner: "Learner") -> str:
    if not learner.learns_policy:
        return (
            "States share their estimates in blocks, so the exact answer beside them is this "
            "method's own fixed point, and not the true values."
        )
    biased = (
        " A critic that cannot tell a block's states apart misjudges the actions there, so this "
        "method may well end elsewhere."
    )
    return (
        "States share their policy and their V in blocks. The exact answer is the shared V of the "
        "policy that the true gradient leads to." + biased * (learner.source == BOOTSTRAP)
    )


def divergence(learner: "Learner") -> str:
    if not learner.diverged:
        return ""
    state, steps = learner.model.label(learner.now("diverged") - 1), learner.now("steps")
    return (
        f"The run stopped after {count(steps, 'step')}, because its estimate of {state} diverged. "
        "A smaller step size α keeps estimates stable."
    )


def advise(learner: "Learner", values: Array, target: Solution) -> str:
    """Nothing, unless the error where the agent goes is over a tenth of the values' size."""
    finite = np.isfinite(target.values)
    visits, truth = learner.visits() * finite, np.where(finite, target.values, 0)
    error = np.where(finite, np.nan_to_num(values, nan=learner.initial) - truth, 0)
    blame = visits * error**2
    if blame.sum() <= 0.01 * (visits @ truth**2):
        return ""
    cause = _cause(learner, target, error, blame / blame.sum(), visits / blame.sum())
    return f"The estimates are still far from their target. {cause}".strip()


def _cause(learner: "Learner", target: Solution, error: Array, blame: Array, weight: Array) -> str:
    """`blame` is each state's share of the error, and `weight` turns a square into such a share."""
    entries, Q, visits = learner.value_entries(), learner.agent.Q, learner.visits()
    scatter = np.nan_to_num(standard_error(entries))
    explore = "" if learner.options.exploring_starts else ", or exploring starts,"

    def typical(numbers: Array) -> float:
        """The median, by blame."""
        order = np.argsort(numbers)
        return float(numbers[order[np.searchsorted(np.cumsum(blame[order]), 0.5)]])

    if learner.now("lowest") == learner.now("highest") == 0:
        return f"No episode has met a reward yet. More episodes{explore} would find one."
    if learner.now("phase"):
        return "The world has changed, and they follow only where the agent has been since."
    if learner.learns_policy:
        return (
            "Its policy is not optimal yet. A policy gradient is noisy, and flat wherever one "
            "action has all the probability: try more episodes, or another step size."
        )
    if learner.controls and typical(error) > 0 and balanced_loops(learner.model).any():
        return (
            "They are too high, and with γ = 1 a loop whose rewards add up to nothing keeps them "
            "so. Use a starting value below all the exact ones."
        )
    if learner.weighs_returns:
        with np.errstate(divide="ignore"):
            effective = typical(np.where(entries["noise"] > 0, 1 / entries["noise"], 0))
        if effective < typical(visits) / 20:
            return (
                f"Importance weights are so uneven here that {typical(visits):,.0f} visits to a "
                f"state count for about {effective:,.0f}. A behaviour nearer to the target policy "
                "helps, and one-step methods need no weights."
            )
    noise = weight @ scatter**2
    settled = not Q.alpha_decay and typical(entries["count"]) * Q.alpha > 10
    if settled and (noise > 0.01 or Q.alpha == 1):  # a step of 1 keeps no spread to measure
        return (
            f"The step size stays at {Q.alpha:g}, so each estimate follows its last "
            f"{count(round(2 / Q.alpha - 1), 'target')} and never settles. "
            "Use a smaller α, or let it decay."
        )
    if noise > 0.25 and learner.weighs_returns and typical(visits) > 1000:
        return (
            "A few returns with huge importance weights keep throwing them off, however many "
            "episodes there are. Weighted sampling, or a behaviour nearer to the target, helps."
        )
    if noise > 0.25:
        return (
            f"That is the luck of few samples: half of the error lies in states with at most "
            f"{count(int(typical(visits)), 'visit')}. Such rare states need more episodes."
        )
    if learner.controls:
        tries = (learner.entries()["visits"] * target.optimal_actions).sum(axis=1)
        if blame @ (tries < visits / 10) > 0.5:
            where = "Most of the error lies in states where the" if len(visits) > 1 else "The"
            remedy = f"A larger ε{explore} would try it more."
            return f"{where} optimal action is hardly ever tried. {remedy}"
    to_start = learner.initial - np.nan_to_num(target.values, posinf=0, neginf=0)
    if blame @ (error * to_start > 0) > 0.75:
        return (
            f"They still lean toward their starting value, {number(learner.initial)}. "
            f"More episodes{', or a larger step size,' * (learner.source != EXPECTED)} would carry "
            "them further."
        )
    return ""
