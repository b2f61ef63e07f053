"""The one model of every world: a Markov decision process in flat arrays.

States are 0 … S-1. Terminal states follow them as S, S+1, …, so an array of values has a 0 for each
after its S states, and no loop has to ask whether an episode is over.

Row s·A + a lists the transitions of action a in state s. It is empty if a is not allowed there.
One last row lists how episodes start.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..support import aside, fused, inline, kernel

Array = NDArray[Any]
ROUNDING = 1e-14  # relative: what adding up a row may leave of a difference that is really 0
LONG_ROW = 24  # transitions
FEW_ACTIONS = 16  # up to which NumPy is quicker by columns than by rows


class MDP(NamedTuple):
    gamma: float
    n_states: int
    n_actions: int
    n_terminal: int
    first: Array  # row i's transitions are first[i] … first[i + 1] - 1
    next_state: Array  # these three have an entry for each transition
    probability: Array
    reward: Array
    mean_reward: Array  # per row, less what the baseline accounts for
    usual_reward: float = 0.0  # backups give V − baseline; see exact/baseline.py
    noise: Array = np.zeros(0)  # the deviation of each reward's Gaussian noise, if any has one

    @property
    def baseline(self) -> float:
        """What getting the usual reward for ever is worth."""
        return self.usual_reward and self.usual_reward / (1 - self.gamma)

    @property
    def allowed(self) -> Array:
        return (self.first[1:-1] > self.first[:-2]).reshape(self.n_states, self.n_actions)

    def transitions(self, s: int, a: int) -> slice:
        row = s * self.n_actions + a
        return slice(int(self.first[row]), int(self.first[row + 1]))

    @property
    def starts(self) -> slice:
        return self.transitions(self.n_states, 0)

    def columns(self) -> tuple[Array, ...]:
        """For each transition: state, action, next state, probability, reward and noise."""
        pairs = np.repeat(np.arange(len(self.first) - 2, dtype=np.int32), np.diff(self.first[:-1]))
        rest = self.next_state, self.probability, self.reward, self.noise
        return *np.divmod(pairs, self.n_actions), *(column[: len(pairs)] for column in rest)

    def with_terminal(self, values: Array) -> Array:
        return np.concatenate([values, np.zeros(self.n_terminal, values.dtype)])

    def with_rewards(self, reward: Array) -> "MDP":
        mdp = self._replace(reward=reward, mean_reward=np.empty(len(self.first) - 1))
        _average_rewards(mdp)
        return mdp


@kernel
def _average_rewards(mdp: MDP) -> None:
    usual = mdp.usual_reward
    usual_at_end = usual / (1 - mdp.gamma) if usual else 0.0  # which forgoes all later ones
    for row in range(len(mdp.mean_reward)):
        total = 0.0
        for k in range(mdp.first[row], mdp.first[row + 1]):
            ends = mdp.next_state[k] >= mdp.n_states
            total += mdp.probability[k] * (mdp.reward[k] - (usual_at_end if ends else usual))
        mdp.mean_reward[row] = total if abs(total) > ROUNDING * abs(usual) else 0.0


@inline
def row_of(mdp: MDP, s: int, a: int) -> Any:
    return np.uint64(np.int64(s) * mdp.n_actions + a)  # unsigned: Numba then skips a test


@inline
def states_of(mdp: MDP) -> range:
    return range(np.uint64(mdp.n_states))


@inline
def transitions_of(mdp: MDP, s: int, a: int) -> range:
    row = row_of(mdp, s, a)
    return range(np.uint64(mdp.first[row]), np.uint64(mdp.first[row + np.uint64(1)]))


@inline
def is_allowed(mdp: MDP, s: int, a: int) -> bool:
    row = row_of(mdp, s, a)
    return mdp.first[row] != mdp.first[row + np.uint64(1)]


@inline
def expected_reward(mdp: MDP, s: int, a: int) -> float:
    return mdp.mean_reward[row_of(mdp, s, a)]


@fused
def expected_next_value(mdp: MDP, V: Array, s: int, a: int) -> float:
    """Σ p(s′ | s, a) V(s′), for an action that is allowed."""
    row, one, total = row_of(mdp, s, a), np.uint64(1), 0.0
    k, end = np.uint64(mdp.first[row]), np.uint64(mdp.first[row + one])
    if end - k >= LONG_ROW:
        return _long_sum(mdp.probability, mdp.next_state, V, k, end)
    while True:
        total += mdp.probability[k] * V[mdp.next_state[k]]
        k += one
        # NaN is final, and a second way out keeps the compiler from unrolling so short a loop.
        if k == end or total != total:
            return total


@aside
def _long_sum(probability: Array, next_state: Array, V: Array, start: Any, end: Any) -> float:
    """A dense row's next states follow each other, and their values can be read in one go."""
    total, lowest, gaps = 0.0, np.uint64(next_state[start]), np.uint32(0)
    if next_state[end - np.uint64(1)] == lowest + (end - start) - np.uint64(1):
        for i in range(end - start):
            total += probability[start + i] * V[lowest + i]
            gaps |= next_state[start + i] ^ np.uint32(lowest + i)
        if not gaps:
            return total
    total = 0.0
    for k in range(start, end):
        total += probability[k] * V[next_state[k]]
    return total


@inline
def staying_put(mdp: MDP, s: int, a: int) -> tuple[float, float]:
    """The probabilities that the action leads back to s, and that it leads elsewhere."""
    stay = go = 0.0
    for k in transitions_of(mdp, s, a):
        stay += mdp.probability[k] * (mdp.next_state[k] == s)
        go += mdp.probability[k] * (mdp.next_state[k] != s)
    return stay, go


@inline
def is_absorbing(mdp: MDP, s: int) -> bool:
    """Whether nothing ever happens there again, which is how arrays write a terminal state."""
    for k in range(mdp.first[s * mdp.n_actions], mdp.first[(s + 1) * mdp.n_actions]):
        if mdp.next_state[k] != s or mdp.reward[k] != 0:
            return False
    return not mdp.usual_reward


def blank(gamma: float, n_states: int, n_actions: int, n_terminal: int, room: int) -> MDP:
    """An MDP to fill row by row with `add_transition`, and then to `finish`."""
    rows = n_states * n_actions + 1
    first, next_state = np.zeros(rows + 1, np.uint32), np.empty(room, np.uint32)
    sizes = int(n_states), int(n_actions), int(n_terminal)
    probability, reward = np.empty((2, room))
    return MDP(float(gamma), *sizes, first, next_state, probability, reward, np.zeros(rows))


@inline
def begin_row(mdp: MDP, row: int) -> None:
    mdp.first[row + 1] = mdp.first[row]


@inline
def add_transition(mdp: MDP, row: int, next_state: int, probability: float, reward: float) -> None:
    """Add a transition to the row being written, or add its probability to its twin."""
    if probability <= 0:
        return
    end = mdp.first[row + 1]
    for k in range(mdp.first[row], end):
        if mdp.next_state[k] == next_state and mdp.reward[k] == reward:
            mdp.probability[k] += probability
            return
    mdp.next_state[end], mdp.probability[end], mdp.reward[end] = next_state, probability, reward
    mdp.first[row + 1] = end + 1


def finish(mdp: MDP, starts: Array, p: Any, rewards: Any) -> MDP:
    """Write the row of starts, and give back the room that was not needed."""
    end = mdp.first[-1] = int(mdp.first[-2]) + len(starts)
    row = mdp.starts
    mdp.next_state[row], mdp.probability[row], mdp.reward[row] = starts, p, rewards
    mdp = mdp._replace(next_state=mdp.next_state[:end], probability=mdp.probability[:end])
    return mdp.with_rewards(mdp.reward[:end])


def terminal_mask(mdp: MDP) -> Array:
    return np.arange(mdp.n_states + mdp.n_terminal) >= mdp.n_states


def only(mdp: MDP, choice: Array) -> Array:
    """The mask that holds one action a state, or none where the choice is -1."""
    return np.arange(mdp.n_actions) == choice[:, None]


def first_action(usable: Array) -> Array:
    """Per state the first usable action, or -1."""
    if usable.shape[1] > FEW_ACTIONS:
        return np.where(usable.any(axis=1), usable.argmax(axis=1), -1).astype(np.int32)
    choice = np.full(len(usable), -1, np.int32)
    for a in reversed(range(usable.shape[1])):
        choice[usable[:, a]] = a
    return choice
