"""The episode loop: begin an episode, take a step, end it. Only this file touches the world.

All that changes lives in arrays, so a kernel can stop after any step and go on later.
"""

from typing import Any, NamedTuple

import numpy as np

from ...mdp import MDP, Array, sample
from ...support import inline, record
from .action_selection import Policy, choose, decay_epsilon, random_action
from .batch import COUNTED, IN_SHARE, Batch, case_of, go_on
from .experience import Trajectory, Transition, append, length_of
from .random_numbers import gaussian, random_below, random_bits
from .tables import Table

NOW = record(
    "G discount total lowest highest reward",  # of the returns and rewards, for display
    "tick episodes last_episode last_step step_mark earlier_episodes playing scouting start phase "
    "state action explored truncated scored wins losses counted shared",
)
UNDECIDED = -1


class Starts(NamedTuple):
    state: int  # or -1 for the world's own start
    anywhere: bool
    any_action: bool  # whether the first action is random too
    scout_after: int  # episodes, after which every second one is an exploring start


class Agent(NamedTuple):
    Q: Table
    gamma: float
    policy: Policy
    episode: Trajectory
    rng: Array
    now: Array  # one NOW record
    starts: Starts
    step_limits: Array  # per state, the length at which an episode is truncated there
    mdp: MDP  # the world, which only this file draws from; its phases one after another
    aliases: Array
    changes: Array  # the steps after which its next phase begins
    given: Array  # the steps of episodes to play instead, over and over; see worlds/given_episodes
    batch: Batch


@inline
def has_next_step(agent: Agent) -> bool:
    """Whether there is budget for another step. Begins episodes as needed, a tick each."""
    now, counts = agent.now[0], agent.episode.counts[0]
    while now.tick < counts.last_tick:
        if counts.steps >= now.step_mark or (
            not now.playing and (now.episodes >= now.last_episode or counts.steps >= now.last_step)
        ):
            parts = agent.now, agent.episode.counts, agent.Q.rows, agent.rng, agent.mdp.reward
            if len(agent.batch.marks) and go_on(agent.batch, *parts):
                continue
            break
        now.tick += 1
        if now.playing:
            return True
        begin_episode(agent)
    return False


@inline
def take_step(agent: Agent) -> Transition:
    now, mdp = agent.now[0], agent.mdp
    s, a, explored, last = now.state, now.action, now.explored, False
    if len(agent.given):
        given = next_given(agent)
        k: Any = np.uint32(given.transition)
        a, reward, last = given.action, given.reward, given.last > 0
    else:
        if a == UNDECIDED:
            a, explored = choose(agent.policy, agent.Q, s, agent.rng)
        k = draw_transition(agent, s, a)
        reward = mdp.reward[k]
        if len(mdp.noise) and mdp.noise[k]:
            reward += mdp.noise[k] * gaussian(agent.rng)
    next_state: Any = min(np.int64(mdp.next_state[k]), mdp.n_states)
    t = Transition(s, a, reward, next_state, next_state == mdp.n_states)
    step = append(agent.episode, agent.Q, t)
    step.transition, step.explored, agent.episode.counts[0].transition = k, explored, k
    keep_score(agent, t)
    now.state, now.action = next_state, UNDECIDED
    if now.phase < len(agent.changes):
        now.phase += agent.episode.counts[0].steps >= agent.changes[now.phase]
    # A terminal state's step limit is 0.
    if last or length_of(agent.episode) >= agent.step_limits[np.uint32(next_state)]:
        now.truncated += not t.terminated
        end_episode(agent)
    return t


@inline
def draw_transition(agent: Agent, s: int, a: int) -> int:
    if len(agent.changes):
        s += agent.now[0].phase * (agent.mdp.n_states + 1)
    return sample(agent.mdp, agent.aliases, s, a, random_bits(agent.rng))


@inline
def next_given(agent: Agent) -> Any:
    return agent.given[agent.episode.counts[0].steps % len(agent.given)]


@inline
def keep_score(agent: Agent, t: Transition) -> None:
    """The return; and in a batch also the reward, and the share of some actions."""
    now, kinds = agent.now[0], agent.batch.truth.action_kinds
    now.G, now.discount = now.G + now.discount * t.reward, now.discount * agent.gamma
    if len(kinds):
        case = np.uint32(case_of(agent.batch, now.phase))
        kind = kinds[case, np.uint32(t.state), np.uint32(t.action)]
        now.counted += kind & COUNTED
        now.shared += kind // IN_SHARE
        now.reward += t.reward


@inline
def choose_next_action(agent: Agent, t: Transition) -> int:
    """A′, which the next step then takes."""
    if t.terminated:
        return 0
    now = agent.now[0]
    if len(agent.given) and now.playing:
        return next_given(agent).action
    now.action, now.explored = choose(agent.policy, agent.Q, t.next_state, agent.rng)
    return now.action


@inline
def is_over(agent: Agent) -> bool:
    """Whether the last step ended its episode: terminated, or truncated."""
    return not agent.now[0].playing


@inline
def has_exploring_start(agent: Agent) -> bool:
    return agent.starts.any_action or agent.now[0].scouting


@inline
def begin_episode(agent: Agent) -> None:
    now, starts, mdp = agent.now[0], agent.starts, agent.mdp
    now.playing, agent.episode.counts[0].t, now.G, now.discount = True, 0, 0.0, 1.0
    now.action, now.state = UNDECIDED, starts.state
    n = now.earlier_episodes + now.episodes
    decay_epsilon(agent.policy, n)
    now.scouting = n >= starts.scout_after and n % 2 == 1
    if len(agent.given):
        now.state, now.explored = next_given(agent).state, False
    elif now.scouting or (starts.state < 0 and starts.anywhere):
        now.state = random_below(agent.rng, mdp.n_states)
    elif starts.state < 0:
        now.start = draw_transition(agent, mdp.n_states, 0)
        now.state, now.G = min(mdp.next_state[now.start], mdp.n_states), mdp.reward[now.start]
    if now.state == mdp.n_states:  # over before it began, as with a natural in Blackjack
        end_episode(agent)
    elif has_exploring_start(agent):
        now.action, now.explored = random_action(agent.Q, now.state, agent.rng), True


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
