"""What an experiment's runs are held against, as arrays that a kernel can read."""

from collections.abc import Sequence

import numpy as np

from ..algorithms.machinery import Algorithm
from ..algorithms.machinery.batch import COUNTED, IN_SHARE, Truth
from ..exact import Solution
from ..mdp import Array, start_value, ties
from ..support import place, unknown
from .experiment import Experiment


def truth_of(algorithm: Algorithm, targets: Sequence[Solution], experiment: Experiment) -> Truth:
    model, phases = algorithm.model, algorithm.in_each_phase()
    with place("state"):
        state = None if experiment.state is None else model.state(experiment.state)
    one = algorithm.start if state is None else state
    states, weights = ([one], [[1.0, 0.0]] * len(phases)) if one >= 0 else _starts(phases)
    exact = [
        target.values[one] if one >= 0 else each.start_value(target.values)
        for each, target in zip(phases, targets, strict=True)
    ]
    counted = np.ones(model.n_states, bool) if state is None else np.arange(model.n_states) == state
    in_share = np.array([_in_share(each, experiment.action) for each in phases])
    return Truth(
        np.array([target.values for target in targets]),
        np.array([algorithm.true_values(target) for target in targets]),
        np.where(np.abs(exact) < 1e-14 * model.reward_span, 0.0, exact),  # 0, but for rounding
        (counted[:, None] * (COUNTED + IN_SHARE * in_share)).astype(np.uint8),
        np.array(states, np.int64),
        np.array(weights),
        float(algorithm.initial),
        experiment.unvisited == "initial",
    )


def for_payoffs(truth: Truth, payoffs: Array, experiment: Experiment) -> Truth:
    """The same for each draw of a bandit, whose value is that of its best arm."""
    best = payoffs.max(axis=1, keepdims=True)
    kinds = truth.action_kinds.repeat(len(payoffs), axis=0)
    if experiment.action is None:
        kinds[:, 0] = COUNTED + IN_SHARE * ties(payoffs)
    return truth._replace(target=best, true=best, exact=best[:, 0].copy(), action_kinds=kinds)


def _starts(phases: Sequence[Algorithm]) -> tuple[Array, Array]:
    """The states that episodes begin in; each phase's probabilities, and its first reward."""
    n = phases[0].model.n_states
    weights = np.zeros((len(phases), n + 1))
    for row, mdp in zip(weights, (each.model.mdp for each in phases), strict=True):
        np.add.at(row, np.minimum(mdp.next_state[mdp.starts], n), mdp.probability[mdp.starts])
        row[n] = start_value(mdp, np.zeros(n))
    states = np.flatnonzero(weights[:, :n].any(axis=0))
    return states, np.ascontiguousarray(weights[:, [*states, n]])


def _in_share(algorithm: Algorithm, action: str | None) -> Array:
    model = algorithm.model
    if action is None:
        return model.optimal().optimal_actions
    if action not in model.actions:
        with place("action"):
            raise unknown("action", action, model.actions)
    return np.tile(np.array(model.actions) == action, (model.n_states, 1))
