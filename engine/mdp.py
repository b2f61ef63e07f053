"""The one model of every world: a Markov decision process in flat arrays.

States are 0 … S-1. Endings follow them as S, S+1, …, so an array of values has one 0 per ending
after its S states, and no loop has to ask whether an episode is over.

Row s·A + a lists the outcomes of action a in state s. It is empty if a is not allowed there.
One last row lists how episodes start.

Planners call `expect`, learners call `sample`, and nothing else touches the dynamics.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.jit import fused, inline, kernel

Array = NDArray[Any]
ROUNDING = 1e-14  # relative: what adding up a row may leave of a difference that is really 0


class MDP(NamedTuple):
    gamma: float
    n_states: int
    n_actions: int
    n_endings: int
    first: Array  # row i's outcomes are first[i] … first[i + 1] - 1
    next: Array  # per outcome: the state or ending that it leads to,
    prob: Array  # its chance,
    reward: Array  # and its reward
    mean_reward: Array  # per row, less what the baseline accounts for
    usual_reward: float = 0.0  # backups give V − baseline; see exact/baseline.py

    @property
    def baseline(self) -> float:
        """What getting the usual reward for ever is worth."""
        return self.usual_reward and self.usual_reward / (1 - self.gamma)

    @property
    def allowed(self) -> Array:
        return (self.first[1:-1] > self.first[:-2]).reshape(self.n_states, self.n_actions)

    def outcomes(self, s: int, a: int) -> slice:
        row = s * self.n_actions + a
        return slice(int(self.first[row]), int(self.first[row + 1]))

    @property
    def starts(self) -> slice:
        return self.outcomes(self.n_states, 0)

    def with_endings(self, values: Array) -> Array:
        return np.concatenate([values, np.zeros(self.n_endings, values.dtype)])

    def with_rewards(self, reward: Array) -> "MDP":
        mdp = self._replace(reward=reward, mean_reward=np.empty(len(self.first) - 1))
        _average_rewards(mdp)
        return mdp


def blank(gamma: float, n_states: int, n_actions: int, n_endings: int, room: int) -> MDP:
    """An MDP to fill row by row with `add_outcome`, and then to `finish`."""
    rows = n_states * n_actions + 1
    first, following = np.zeros(rows + 1, np.uint32), np.empty(room, np.uint32)
    sizes = int(n_states), int(n_actions), int(n_endings)
    prob, reward = np.empty((2, room))
    return MDP(float(gamma), *sizes, first, following, prob, reward, np.zeros(rows))


@inline
def begin_row(mdp: MDP, row: int) -> None:
    mdp.first[row + 1] = mdp.first[row]


@inline
def add_outcome(mdp: MDP, row: int, following: int, prob: float, reward: float) -> None:
    """Add an outcome to the row being written, or add its chance to its twin."""
    if prob <= 0:
        return
    end = mdp.first[row + 1]
    for k in range(mdp.first[row], end):
        if mdp.next[k] == following and mdp.reward[k] == reward:
            mdp.prob[k] += prob
            return
    mdp.next[end], mdp.prob[end], mdp.reward[end] = following, prob, reward
    mdp.first[row + 1] = end + 1


def finish(mdp: MDP, starts: Array, probs: Any, rewards: Any) -> MDP:
    """Write the row of starts, and give back the room that was not needed."""
    end = mdp.first[-1] = int(mdp.first[-2]) + len(starts)
    mdp.next[mdp.starts], mdp.prob[mdp.starts], mdp.reward[mdp.starts] = starts, probs, rewards
    return mdp._replace(next=mdp.next[:end], prob=mdp.prob[:end]).with_rewards(mdp.reward[:end])


@kernel
def _average_rewards(mdp: MDP) -> None:
    usual = mdp.usual_reward
    usual_at_end = usual / (1 - mdp.gamma) if usual else 0.0  # an ending forgoes all later ones
    for row in range(len(mdp.mean_reward)):
        total = 0.0
        for k in range(mdp.first[row], mdp.first[row + 1]):
            ends = mdp.next[k] >= mdp.n_states
            total += mdp.prob[k] * (mdp.reward[k] - (usual_at_end if ends else usual))
        mdp.mean_reward[row] = total if abs(total) > ROUNDING * abs(usual) else 0.0


@inline
def outcomes_of(mdp: MDP, s: int, a: int) -> range:
    # Unsigned indices spare Numba its test for negative ones.
    row = np.uint32(s * mdp.n_actions + a)
    return range(np.uint64(mdp.first[row]), np.uint64(mdp.first[np.uint32(row + 1)]))


@fused
def expect(mdp: MDP, V: Array, s: int, a: int) -> float:
    """One backup: Σ p(s′, r | s, a) · (r + γ V(s′)), or -∞ if the action is not allowed."""
    row, one = np.uint64(np.int64(s) * mdp.n_actions + a), np.uint64(1)
    k, end = np.uint64(mdp.first[row]), np.uint64(mdp.first[row + one])
    if k == end:
        return -np.inf
    after = 0.0
    while True:
        after += mdp.prob[k] * V[mdp.next[k]]
        k += one
        # NaN is final, and a second way out keeps the compiler from unrolling so short a loop.
        if k == end or after != after:
            return mdp.mean_reward[row] + mdp.gamma * after


@inline
def best_action(mdp: MDP, V: Array, s: int) -> tuple[int, float]:
    """The first action with the largest backup, and that backup."""
    choice, best = 0, -np.inf
    for a in range(mdp.n_actions):
        q = expect(mdp, V, s, a)
        choice = a if q > best else choice
        best = q if q > best else best
    return choice, best


def action_values(mdp: MDP, values: Array, states: Array | None = None) -> Array:
    """Q from the values of states and endings, one step ahead. NaN where not allowed."""
    states = np.arange(mdp.n_states) if states is None else np.array(states, np.int64)
    Q = np.empty((len(states), mdp.n_actions))
    _look_ahead(mdp, values, states, Q)
    return Q


@kernel
def _look_ahead(mdp: MDP, V: Array, states: Array, Q: Array) -> None:
    for i, s in enumerate(states):
        for a in range(mdp.n_actions):
            Q[i, a] = expect(mdp, V, s, a) if len(outcomes_of(mdp, s, a)) else np.nan


@kernel
def start_value(mdp: MDP, values: Array) -> float:
    """The expected return of an episode, according to the states' `values`."""
    total = 0.0
    for k in outcomes_of(mdp, mdp.n_states, 0):
        after = values[mdp.next[k]] if mdp.next[k] < mdp.n_states else 0.0
        total += mdp.prob[k] * (mdp.reward[k] + after)
    return total


# Walker's alias method: throw a dart at a row's outcomes as if they were equally likely, then
# keep that outcome or swap it for its alias. One random number, however long the row.
DIE = np.dtype([("keep", "u4"), ("alias", "u4")], align=True)
BITS = 32  # in a random number; chances are scaled to 2³² to match


@inline
def sample(mdp: MDP, dice: Array, s: int, a: int, bits: int) -> int:
    """Draw an outcome of action a in state s. The start is action 0 of state S."""
    row = np.uint32(s * mdp.n_actions + a)
    first = np.int64(mdp.first[row])
    n = np.int64(mdp.first[np.uint32(row + 1)]) - first
    dart = bits * n
    k: Any = np.uint32(first)
    if n == 1:
        return k
    k = np.uint32(first + (dart >> BITS))
    alias = dice[k].alias
    return k if np.uint32(dart) < dice[k].keep else alias


def make_dice(mdp: MDP) -> Array:
    dice, longest = np.empty(len(mdp.next), DIE), np.diff(mdp.first).max()
    _fill_dice(mdp, dice, np.empty(longest), np.empty(longest, np.int64))
    return dice


@kernel
def _fill_dice(mdp: MDP, dice: Array, share: Array, piles: Array) -> None:
    """Top up each outcome that has less than an even share from one that has more."""
    for row in range(len(mdp.first) - 1):
        first = np.int64(mdp.first[row])
        n = np.int64(mdp.first[row + 1]) - first
        small, large = 0, n  # the two piles grow from opposite ends
        for i in range(n):
            share[i] = mdp.prob[first + i] * n
            dice[first + i].keep, dice[first + i].alias = 0, first + i
            if share[i] < 1:
                piles[small] = i
                small += 1
            else:
                large -= 1
                piles[large] = i
        while small > 0 and large < n:
            poor, rich = piles[small - 1], piles[large]
            dice[first + poor].keep = max(share[poor], 0) * 2.0**BITS
            dice[first + poor].alias = first + rich
            share[rich] -= 1 - share[poor]
            if share[rich] < 1:
                piles[small - 1] = rich
                large += 1
            else:
                small -= 1
