"""What a planner's options on auto come to.

They are the textbook's wherever those end on the exact answer: start from 0, and sweep until no
value changes by a millionth. The exact solver tells where they would not.
"""

import math

import numpy as np

from engine import graph
from engine.exact import TINY, Solution
from engine.exact.endless import Survey, free_to_quit
from engine.greedy import largest, may_circle_for_free, ties
from engine.mdp import Array, action_values
from engine.model import Model
from engine.scales import power_above

TOLERANCE = 1e-6
# Relative errors. That tolerance stands if no value is off by more than a share OVERALL of the
# largest, nor by NEAR of itself; ROUGH for a given policy, whose far values decide nothing.
OVERALL, NEAR, ROUGH = 1e-4, 1e-3, 3e-2
EXACT = 1e-8  # the aim of a finer tolerance
NOISE = 1e-12  # a change that is only rounding
MOST_SWEEPS = 1_000_000
MOST_BACKUPS = 5e9  # in one evaluation: about half a minute


def balanced_loops(model: Model) -> Array:
    """The states from which, at γ = 1, going round for ever costs next to nothing although there
    are both gains and costs. Such a loop holds on to any value that is too high."""
    mdp = model.mdp
    if not (may_circle_for_free(mdp) and mdp.reward.min() < 0 < mdp.reward.max()):
        return np.zeros(model.n_states, bool)
    Q = model.best().centred_q()
    return graph.circling(mdp, model.links, ties(Q, 1e-5) & np.isfinite(Q))


def safe_start(model: Model, land: Survey) -> float:
    """0, or else a round number below all values. Sweeps from 0 find what the agent would get if
    time ran out at the best moment, and in a balanced loop it can wait for that moment."""
    if not (loops := balanced_loops(model)).any():
        return 0.0
    V = model.best().values
    quitting = free_to_quit(model.mdp, model.links, land.usable, model.check).climb()[0]
    if np.all(quitting[loops] <= V[loops] + 1e-9 * np.abs(V[loops])):
        return 0.0
    return -power_above(-V.min(where=np.isfinite(V), initial=0), TINY)


def first_tolerance(model: Model) -> float:
    """In step with the rewards, where all of them are small."""
    small = 0 < model.reward_span < 0.01
    return TOLERANCE * power_above(model.reward_span, TINY) if small else TOLERANCE


def agrees(exact: Solution, centred: Array, actions: Array, precision: float) -> bool:
    """Whether the actions are all greedy for the exact values, and each value is near its own:
    relative to the terms that add up to it, however small they are."""
    mdp, known = exact.mdp, np.isfinite(exact.centred)
    sizes = mdp._replace(mean_reward=np.abs(mdp.mean_reward))
    terms = action_values(sizes, mdp.with_endings(np.abs(exact.centred)))
    size = np.fmax(largest(np.where(exact.best_actions, terms, 0)), np.abs(exact.centred))[known]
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
