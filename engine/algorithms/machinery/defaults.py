"""Default step sizes and limits: what the options on auto come to.

They may look at the world; a learner never does. A *halving* h makes an entry's n-th step size
h / (h + n − 1), so that early targets are forgotten at the rate n^-h and 1 is the plain average.
"""

from typing import Any

import numpy as np

from ...exact import TINY, evaluate, survey
from ...mdp import Array, search, terminal_mask
from ...support import power_above
from ...worlds import Model
from .convergence import balanced_loops, safe_start

FOREVER = 2**62

# Planners. The textbook's tolerance stands unless a value would be off by a share NEAR of itself;
# ROUGH for a given policy, whose far values decide nothing.
TOLERANCE, NEAR, ROUGH = 1e-6, 1e-3, 3e-2
EXACT = 1e-8  # the aim of a finer tolerance
NOISE = 1e-12  # a relative change that is only rounding
MOST_SWEEPS = 1_000_000
MOST_BACKUPS = 5e9  # in one evaluation: about half a minute
SOLVE_AFTER = 100, 1_000, 10_000, 100_000, MOST_SWEEPS - 100  # sweeps, if they would take too long

# Learners.
EPISODES, STEPS = 10_000_000, 20_000_000
EPSILON = 0.1
REINFORCE_STEP_SIZE, ACTOR_STEP_SIZE = 0.03, 0.05  # of preferences, for an error of the usual size
SHARED_POLICY_HALVING = 10_000
SCOUT_AFTER = 1_000  # episodes
CARRIED_COUNT = 10  # after an edit, old estimates weigh as much as this many new targets
CARRIED_LEAD = 4.0  # and an action's preference is at most this far behind
SMALLEST_TRACE = 1e-4  # a smaller eligibility trace is dropped
LARGEST_WEIGHT = 1e50  # importance weights have mean 1, so pass this once in 1e50 episodes
TAIL_STEP_LIMIT = 20  # of off-policy methods whose target never ends, and so matches only tails


def first_tolerance(model: Model) -> float:
    """In step with the rewards, where all of them are small."""
    small = 0 < model.reward_span < 0.01
    return TOLERANCE * power_above(model.reward_span, TINY) if small else TOLERANCE


def can_end(model: Model, policy: Array | None) -> Array:
    """Per state, whether the policy may terminate from there. None allows every action."""
    usable = model.mdp.allowed if policy is None else policy > 0
    return (
        search(model.mdp, model.links, usable, terminal_mask(model.mdp)).depth[: len(usable)] >= 0
    )


def is_endless(model: Model, policy: Array) -> bool:
    return not can_end(model, policy).all()


def endless_optimum(model: Model) -> Array | None:
    """The optimal policy, if it may prefer going round for ever to terminating."""
    mdp = model.mdp
    if not (
        mdp.n_terminal and mdp.gamma < 1 and np.any(mdp.reward[mdp.next_state < mdp.n_states] > 0)
    ):
        return None
    return policy if is_endless(model, policy := model.always(model.optimal().policy)) else None


def horizon(model: Model, policy: Array, gamma: float) -> float:
    """The longest expected length of an episode from any state, discounted by γ."""
    clock = model.mdp._replace(gamma=gamma).with_rewards(np.ones(len(model.mdp.reward)))
    steps = evaluate(clock, model.find_links, policy, model.check).values
    return float(steps.max(where=np.isfinite(steps), initial=0))


def reach(model: Model, policy: Array | None) -> float:
    """How far ahead a given policy's rewards count, if the discount hardly limits that."""
    if policy is None or model.mdp.gamma <= 0.999:
        return 0.0
    n = model.n_states
    return horizon(model, policy, model.mdp.gamma) if n <= 50_000 else n  # too slow to solve


def td_halving(model: Model) -> float:
    """The further news has to travel, the faster early targets must be forgotten."""
    far = min(10 * model.n_states, 5 / max(1 - model.mdp.gamma, 1e-3))
    if model.world.short_episodes:
        return 2.0
    return far if first_step_size(model) == 1 else 10 / first_step_size(model)


def first_step_size(model: Model) -> float:
    """Of TD control. The largest of many noisy first targets is far too high, and at γ = 1 nothing
    wears it down again, so there estimates begin with small steps."""
    mdp, pairs = model.mdp, int(model.n_allowed.sum())
    if model.world.short_episodes or pairs <= 9 * mdp.n_states or mdp.first[-2] < 1.5 * pairs:
        return 1.0
    return 0.03 if mdp.gamma == 1 else 0.3


def td_prediction_halving(model: Model, reach: float) -> float:
    """The starting value fades as n^(-h/L), where L is the length of an episode."""
    return max(td_halving(model), 1.5 * reach)


def shared_halving(model: Model, reach: float) -> float:
    """A shared estimate is its own target on most steps, and learns only from those that leave."""
    return max(td_prediction_halving(model, reach), 10.0)


def double_q_halving(model: Model) -> float:
    """Noise makes it undervalue as it makes Q-learning overvalue, but by far more."""
    most = max(25, 0.6 / max(1 - model.mdp.gamma, 1e-3))
    return min(td_halving(model), most / first_step_size(model))


def control_halving(model: Model) -> float:
    """In long episodes the first policies wander, and their returns are best forgotten."""
    return 1.0 if model.world.short_episodes else 5.0


def baseline_halving(model: Model) -> float:
    """The policy keeps changing, so its early returns must be forgotten."""
    return 1.0 if model.n_states == 1 and model.world.short_episodes else 20.0


def prediction_halving(model: Model, policy: Array, behaviour: Array, limit: int | None) -> float:
    """1, unless most returns are completed with early estimates: if the step limit truncates them,
    or if nothing ends and only the tails that fit the target policy count."""
    least = 20.0 if not np.array_equal(policy, behaviour) and has_only_tails(model, policy) else 1.0
    return max(least, 2 * horizon(model, policy, model.mdp.gamma) / limit) if limit else least


def has_only_tails(model: Model, policy: Array) -> bool:
    return model.mdp.gamma < 1 and is_endless(model, policy)


def straying(model: Model, policy: Array) -> float:
    """The share of random actions in a behaviour. The weights' variance grows as e^(share ×
    length), so it strays about once in two episodes, unless those are short."""
    length = TAIL_STEP_LIMIT if has_only_tails(model, policy) else horizon(model, policy, 1.0)
    return 1.0 if length < 4 else float(f"{0.5 / length:.1g}")


def largest_return(model: Model) -> float:
    return float(np.abs(model.mdp.reward).max() / max(1 - model.mdp.gamma, 1e-9))


def step_budget(reach: float) -> int:
    """Where a given policy's episodes are very long, enough for ten thousand of them."""
    return int(np.clip(10_000 * reach, STEPS, 5 * STEPS))


def scout_after(options: Any) -> int:
    """ε alone seldom strays far from the first good way that it finds, however long it runs."""
    if options.exploring_starts:
        return FOREVER
    if options.scout_after is not None:
        return options.scout_after
    on_auto = options.episodes is options.steps is options.start is None
    shares = getattr(options, "block", 1) > 1  # then other starts would make another policy best
    return SCOUT_AFTER if on_auto and not shares else FOREVER


def start_for_largest_q(model: Model) -> float:
    """The largest Q is held up by a balanced loop just as in value iteration."""
    if not balanced_loops(model).any():
        return 0.0
    land = survey(model.mdp, model.links, model.check)
    return 0.0 if np.any(land.rest >= 0) else safe_start(model, land)  # resting is worth 0


def wandering_limit(model: Model) -> int | None:
    """Of Monte Carlo control, whose policy cannot leave a loop before the episode is over. Where
    each step costs and the discount hides the rest, walking on would only use up the budget."""
    mdp = model.mdp
    going = mdp.next_state[: mdp.first[-2]] < mdp.n_states
    if mdp.gamma > 0.999 or not np.all(mdp.reward[: mdp.first[-2]][going] < 0):
        return None
    return max(100, 4 * mdp.n_states, round(20 / (1 - mdp.gamma)))


def discounted_limit(model: Model) -> int | None:
    """Of policy gradient, whose updates fade as γᵗ: later steps would only use up the budget."""
    gamma = model.mdp.gamma
    return None if gamma > 0.999 else max(100, round(10 / (1 - gamma)))


def step_limits(
    model: Model,
    behaviour: Array | None,
    greedy: bool,
    endless: int | None,
    usual: int | None,
    given: int | None,
) -> Array:
    """Per state, the length at which an episode is truncated there: the `given` one, or else the
    algorithm's `usual` one. With neither, where an episode cannot end it is `endless`, or else when
    the discount has made the rest all but moot."""
    mdp, n = model.mdp, model.n_states
    if len(model.given):  # each of them ends by itself
        given = len(model.given)
    # A greedy agent may walk in circles for ever.
    long = max(100, 4 * n) if greedy else int(np.clip(100 * n, 100_000, 1_000_000))
    short = endless or int(np.clip(20 / max(1 - mdp.gamma, 1e-9), 100, 2000))
    ends = np.any([can_end(phase, behaviour) for phase in model.phases], axis=0)
    limits = np.where(ends, given or usual or long, given or usual or short)
    return np.append(limits, 0).astype(np.int32)
