"""What every learner does: begin an episode, choose, move, and nudge an estimate.

A table has a row for each state and one of zeros for all endings. It has a column for each
action, or a single column if it holds V. All that changes lives in arrays, so a kernel can stop
after any move and go on later.
"""

from typing import Any, NamedTuple

import numpy as np

from engine.jit import inline
from engine.mdp import BITS, MDP, Array, sample


def record(floats: str, integers: str) -> np.dtype:
    return np.dtype([(n, "f8") for n in floats.split()] + [(n, "i8") for n in integers.split()])


# `spread` is the variance of an entry's targets and `noise` the sum of their squared shares in
# the estimate; together they give its standard error. `last` is the step of the latest visit.
ENTRY = record("value spread noise weight", "count visits last")
MOVE = record("reward chance", "state action outcome explored first_visit")
# One line of the trace: new = old + step × (reward + discount × after − old).
UPDATE = record("old reward discount after step new", "tick state action source")
RETURN, BOOTSTRAP, TRACE, PLANNED, ORDINARY, WEIGHTED, FIRST_TABLE, SECOND_TABLE = range(8)
NOW = record(
    "epsilon G discount total lowest highest",
    "rng tick last_tick episodes last_episode steps last_step updates cuts scored wins losses "
    "earlier_episodes scouting playing t deal state action explored",
)
TRACE_LENGTH = 512
UNDECIDED = -1


class Rules(NamedTuple):
    """The options that kernels read. A decay of 0 keeps ε or α constant."""

    epsilon: float
    epsilon_decay: float
    alpha: float
    alpha_decay: float
    start: int  # a state, or -1 for the world's own start
    start_anywhere: bool
    force_action: bool  # whether the first action is random too, after a start anywhere
    scout_after: int  # episodes, after which every second one starts anywhere


class Agent(NamedTuple):
    now: Array  # one NOW record
    table: Array
    episode: Array
    trace: Array  # the latest updates; empty if nobody is going to ask
    policy: Array  # the chances to act by; empty for ε-greedy on the table
    choices: Array  # per state, how many actions are allowed
    patience: Array  # per state, the length at which an episode is cut there
    dice: Array
    rules: Rules


@inline
def random_bits(agent: Agent) -> Any:
    """32 of them, by PCG32: its whole state is one number, so a run can be copied."""
    now = agent.now[0]
    x = np.uint64(now.rng)
    now.rng = x * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    mixed, turn = np.uint32((x >> np.uint64(18) ^ x) >> np.uint64(27)), np.int64(x >> np.uint64(59))
    return np.int64(np.uint32((np.int64(mixed) << 32 | np.int64(mixed)) >> turn))


@inline
def random(agent: Agent) -> float:
    return random_bits(agent) * 2.0**-BITS


@inline
def random_below(agent: Agent, n: int) -> int:
    return random_bits(agent) * n >> BITS


@inline
def entry_of(table: Array, s: int, a: int) -> Any:
    return table[np.uint32(s), np.uint32(a if table.shape[1] > 1 else 0)]


@inline
def last_move(agent: Agent, entry: Any) -> int:
    """The move of this episode that last visited an entry; negative if none has."""
    now = agent.now[0]
    return entry.last - 1 - (now.steps - now.t)


@inline
def next_move(mdp: MDP, agent: Agent) -> bool:
    """Whether there is budget for another move. Begins episodes as needed, a tick each."""
    now = agent.now[0]
    while now.tick < now.last_tick:
        if not now.playing and (now.episodes >= now.last_episode or now.steps >= now.last_step):
            break
        now.tick += 1
        if now.playing:
            return True
        begin_episode(mdp, agent)
    return False


@inline
def begin_episode(mdp: MDP, agent: Agent) -> None:
    now, rules = agent.now[0], agent.rules
    now.playing, now.t, now.G, now.discount, now.deal = True, 0, 0.0, 1.0, -1
    now.action, now.state = UNDECIDED, rules.start
    n = now.earlier_episodes + now.episodes
    if rules.epsilon_decay:
        now.epsilon = rules.epsilon / (1 + rules.epsilon_decay * n)
    now.scouting = n >= rules.scout_after and n % 2 == 1
    if now.scouting or (rules.start < 0 and rules.start_anywhere):
        now.state = random_below(agent, mdp.n_states)
    elif rules.start < 0:
        now.deal = sample(mdp, agent.dice, mdp.n_states, 0, random_bits(agent))
        now.state, now.G = min(mdp.next[now.deal], mdp.n_states), mdp.reward[now.deal]
    if now.state == mdp.n_states:  # over before it began: a natural
        end_episode(agent)
    elif first_action_is_forced(agent):
        now.action, now.explored = any_action(agent, now.state), True


@inline
def first_action_is_forced(agent: Agent) -> bool:
    return agent.rules.force_action or agent.now[0].scouting


@inline
def end_episode(agent: Agent) -> None:
    now = agent.now[0]
    now.playing = False
    now.episodes += 1
    now.lowest, now.highest = min(now.lowest, now.G), max(now.highest, now.G)
    if not now.scouting:  # its return says nothing about the run's own start
        now.scored += 1
        now.total += now.G
        now.wins += now.G > 0
        now.losses += now.G < 0


@inline
def act(mdp: MDP, agent: Agent) -> tuple[int, int, float, int]:
    """Make one move and log it. Returns S, A, R, S′."""
    now = agent.now[0]
    s = now.state
    a = choose(agent, s) if now.action == UNDECIDED else now.action
    k = sample(mdp, agent.dice, s, a, random_bits(agent))
    reward = mdp.reward[k]
    following: Any = min(np.int64(mdp.next[k]), mdp.n_states)

    entry, move = entry_of(agent.table, s, a), agent.episode[np.uint32(now.t)]
    move.state, move.action, move.reward, move.outcome = s, a, reward, k
    move.explored, move.first_visit = now.explored, last_move(agent, entry) < 0
    now.steps += 1
    now.t += 1
    entry.last = now.steps
    entry.visits += 1

    now.G += now.discount * reward
    now.discount *= mdp.gamma
    now.state, now.action = following, UNDECIDED
    if now.t >= agent.patience[np.uint32(following)]:  # an ending has no patience at all
        now.cuts += following < mdp.n_states
        end_episode(agent)
    return s, a, reward, following


@inline
def choose(agent: Agent, s: int) -> int:
    """Decide the next action: by the given policy, or ε-greedily."""
    now = agent.now[0]
    now.explored = now.epsilon > 0 and random_bits(agent) < now.epsilon * 2.0**BITS
    if now.explored:
        now.action = any_action(agent, s)
    elif len(agent.policy):
        now.action = draw(agent.policy, s, random(agent))
    else:
        now.action = greedy_action(agent, agent.table, s)
    return now.action


@inline
def draw(policy: Array, s: int, uniform: float) -> int:
    action, below = 0, 0.0
    for a in range(policy.shape[1] - 1):
        below += policy[np.uint32(s), a]
        action += below <= uniform
    return action


@inline
def any_action(agent: Agent, s: int) -> int:
    while True:
        a = random_below(agent, agent.table.shape[1])
        if entry_of(agent.table, s, a).value > -np.inf:  # else it is not allowed
            return a


@inline
def greedy_action(agent: Agent, Q: Array, s: int) -> int:
    """Ties are broken at random, or an agent that knows nothing yet would only ever go up."""
    best, action, second = Q[np.uint32(s), 0].value, 0, -np.inf
    for a in range(1, Q.shape[1]):
        value = Q[np.uint32(s), a].value
        action = a if value > best else action
        lower = value if value < best else best
        second = lower if lower > second else second
        best = value if value > best else best
    while second == best:
        action = any_action(agent, s)
        if Q[s, action].value == best:
            break
    return action


@inline
def best_value(Q: Array, s: int) -> float:
    best = Q[np.uint32(s), 0].value
    for a in range(1, Q.shape[1]):
        value = Q[np.uint32(s), a].value
        best = value if value > best else best
    return best


@inline
def expected_value(agent: Agent, s: int) -> float:
    """The value of s under the ε-greedy policy; for a table of V, just V(s)."""
    if s == len(agent.choices):  # an ending
        return 0.0
    best, epsilon, total = best_value(agent.table, s), agent.now[0].epsilon, 0.0
    for a in range(agent.table.shape[1]):
        if agent.table[s, a].value > -np.inf:
            total += agent.table[s, a].value
    return best + epsilon * (total / agent.choices[s] - best)


@inline
def step_size(agent: Agent, count: int) -> float:
    """For an entry's n-th update. With α = 1 and a decay of 1 it is 1/n: the plain average."""
    return agent.rules.alpha / (1 + agent.rules.alpha_decay * (count - 1))


@inline
def learn(
    agent: Agent,
    table: Array,
    s: int,
    a: int,
    reward: float,
    discount: float,
    after: float,
    source: int,
) -> None:
    """Move an estimate toward the target  reward + discount × after."""
    nudge(agent, table, s, a, reward, discount, after, next_step(agent, table, s, a), source)


@inline
def next_step(agent: Agent, table: Array, s: int, a: int) -> float:
    """Count an update of this entry, and give its step size."""
    entry = entry_of(table, s, a)
    entry.count += 1
    return step_size(agent, entry.count)


@inline
def nudge(
    agent: Agent,
    table: Array,
    s: int,
    a: int,
    reward: float,
    discount: float,
    after: float,
    step: float,
    source: int,
) -> None:
    """The one place where an estimate changes."""
    entry, now = entry_of(table, s, a), agent.now[0]
    old = entry.value
    error = reward + discount * after - old
    entry.value = new = old + step * error
    # Where nothing is random the spread would fade into subnormal numbers, which are slow.
    entry.spread = (1 - step) * (entry.spread + step * error * error) + 1e-200
    entry.noise = (1 - step) * (1 - step) * entry.noise + step * step

    now.updates += 1
    if len(agent.trace):
        line = agent.trace[(now.updates - 1) & (TRACE_LENGTH - 1)]
        line.tick, line.state, line.source = now.tick, s, source
        line.action = a if table.shape[1] > 1 else -1
        line.old, line.step, line.new = old, step, new
        line.reward, line.discount, line.after = reward, discount, after
