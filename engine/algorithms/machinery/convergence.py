"""Where the textbook's start of 0 or its tolerance would not end on the exact answer."""

import math

import numpy as np

from ...exact import TINY, Solution, Survey, free_to_quit
from ...mdp import Array, action_values, circling, largest, may_circle_for_free, ties
from ...support import power_above
from ...worlds import Model

OVERALL = 1e-4  # of the largest value: how far any value may be off


def balanced_loops(model: Model) -> Array:
    """The states from which, at γ = 1, going round for ever costs next to nothing although there
    are both gains and costs. Such a loop holds on to any value that is too high."""
    mdp = model.mdp
    if not (may_circle_for_free(mdp) and mdp.reward.min() < 0 < mdp.reward.max()):
        return np.zeros(model.n_states, bool)
    Q = model.optimal().centred_q()
    return circling(mdp, model.links, ties(Q, 1e-5) & np.isfinite(Q))


def safe_start(model: Model, land: Survey) -> float:
    """0, or else a round number below all values. Sweeps from 0 find what the agent would get if
    time ran out at the best moment, and in a balanced loop it can wait for that moment."""
    if not (loops := balanced_loops(model)).any():
        return 0.0
    V = model.optimal().values
    quitting = free_to_quit(model.mdp, model.links, land.usable, model.check).climb()[0]
    if np.all(quitting[loops] <= V[loops] + 1e-9 * np.abs(V[loops])):
        return 0.0
    return -power_above(-V.min(where=np.isfinite(V), initial=0), TINY)


def agrees(exact: Solution, centred: Array, actions: Array, precision: float) -> bool:
    """Whether the actions are all greedy for the exact values, and each value is near its own:
    relative to the terms that add up to it, however small they are."""
    mdp, known = exact.mdp, np.isfinite(exact.centred)
    sizes = mdp._replace(mean_reward=np.abs(mdp.mean_reward))
    terms = action_values(sizes, mdp.with_terminal(np.abs(exact.centred)))
    size = np.fmax(largest(np.where(exact.optimal_actions, terms, 0)), np.abs(exact.centred))[known]
    Q = exact.centred_q()[known]
    if np.any(actions[known] & ((largest(Q) - 1e-9 * np.nan_to_num(size) - TINY)[:, None] > Q)):
        return False
    plain = np.abs(exact.values[known])
    size = np.minimum(size, plain + abs(mdp.usual_reward)) if mdp.baseline else size
    overall = plain.max(initial=0) or np.abs(mdp.mean_reward).max() or 1.0
    size[size < TINY] = overall  # 0 has no digits of its own to get right
    allowed = np.minimum(precision * size, OVERALL * overall) + TINY
    return bool(np.all(np.abs(centred[known] - exact.centred[known]) <= allowed))


def sweeps_to_go(gap: float, change: float, tolerance: float) -> float:
    """If the change goes on shrinking in step with the gap to the answer."""
    return gap / change * math.log(min(max(change / tolerance, 1e3), 1e16)) if change else 0.0
