"""TD prediction and SARSA: learn from the next reward and the next estimate, on policy.

TD prediction is SARSA on a table with one column. Both can look n steps ahead, or share each
error among the recent moves with λ.
"""

from typing import Self

from pydantic import model_validator

from engine.algorithms.agent import (
    BOOTSTRAP,
    TRACE,
    Agent,
    act,
    choose,
    entry_of,
    last_move,
    learn,
    next_move,
    nudge,
    step_size,
)
from engine.algorithms.learner import Learner
from engine.algorithms.learner_options import ControlOptions, PredictionOptions
from engine.declare import Declared, option
from engine.errors import InputError
from engine.jit import inline, kernel
from engine.mdp import MDP

FADED = 1e-4  # a smaller trace is dropped


@kernel
def sarsa(mdp: MDP, agent: Agent, n: int, lam: float) -> None:
    Q, now = agent.table, agent.now[0]
    while next_move(mdp, agent):
        s, a, reward, following = act(mdp, agent)
        after = 0.0
        if following < mdp.n_states:
            after = entry_of(Q, following, choose(agent, following)).value
        error = reward + mdp.gamma * after - entry_of(Q, s, a).value
        if now.t >= n:
            learn_from(agent, mdp.gamma, now.t - n, after)
        if not now.playing:  # the last moves have fewer than n steps ahead of them
            for t in range(max(now.t - n + 1, 0), now.t):
                learn_from(agent, mdp.gamma, t, after)
        if lam > 0:
            share_error(agent, mdp.gamma * lam, error)


@inline
def learn_from(agent: Agent, gamma: float, start: int, after: float) -> None:
    """Update the move at `start` toward the rewards since, and the estimate after them."""
    rewards, discount = 0.0, 1.0
    for t in range(start, agent.now[0].t):
        rewards += discount * agent.episode[t].reward
        discount *= gamma
    move = agent.episode[start]
    learn(agent, agent.table, move.state, move.action, rewards, discount, after, BOOTSTRAP)


@inline
def share_error(agent: Agent, fading: float, error: float) -> None:
    """Replacing traces: an entry last visited k moves ago gets (γλ)ᵏ of the error."""
    now, trace = agent.now[0], fading
    for t in range(now.t - 2, -1, -1):
        if trace < FADED:
            break
        s, a = agent.episode[t].state, agent.episode[t].action
        entry = entry_of(agent.table, s, a)
        if last_move(agent, entry) == t:
            step = step_size(agent, entry.count) * trace
            # The target is the entry's own value plus the error.
            nudge(agent, agent.table, s, a, entry.value, 1.0, error, step, TRACE)
        trace *= fading


class Lookahead(Declared):
    n: int = option(
        1, "Steps ahead n", "Rewards to wait for before using an estimate.", ge=1, le=1000
    )
    lam: float = option(
        0.0, "Trace decay λ", "The share of each error that passes to the move before.", ge=0, le=1
    )

    @model_validator(mode="after")
    def _one_or_the_other(self) -> Self:
        if self.n > 1 and self.lam > 0:
            raise InputError("n and lam are two ways to look ahead; set n to 1 or lam to 0.")
        return self


class Sarsa(Learner):
    name, title = "sarsa", "SARSA"
    rule = "Q(S,A) ← Q(S,A) + α [R + γ Q(S′,A′) − Q(S,A)]"

    class Options(Lookahead, ControlOptions):
        pass

    def play(self) -> None:
        sarsa(self.mdp, self.agent, self.options.n, self.options.lam)


class TDPrediction(Learner):
    name, title = "td-prediction", "TD prediction"
    rule = "V(S) ← V(S) + α [R + γ V(S′) − V(S)]"
    controls = False

    class Options(Lookahead, PredictionOptions):
        pass

    def default_halving(self) -> float:
        # The starting value fades as n^(-h/L), where L is the length of an episode.
        return max(super().default_halving(), 1.5 * self.reach)

    def play(self) -> None:
        sarsa(self.mdp, self.agent, self.options.n, self.options.lam)
