"""SARSA (Sutton & Barto, §6.4): move Q toward the reward plus the Q of the action taken next."""

from ...support import inline, kernel
from ..machinery import ControlOptions, Notation, Table, Target, Transition, move_toward, value_of
from ..machinery.episode_loop import Agent, choose_next_action, has_next_step, is_over, take_step
from ..machinery.options import Lookahead
from .eligibility_traces import Traced, note_visit, trace_update
from .n_step import N_STEPS, n_step_update


@inline
def update(Q: Table, t: Transition, next_action: int, gamma: float) -> None:
    target = Target(t.reward, gamma, value_of(Q, t.next_state, next_action))  # R + γ Q(S′, A′)
    move_toward(Q, t.state, t.action, target)


@kernel
def sarsa(agent: Agent, n: int, lam: float, accumulating: bool) -> None:
    Q, episode, gamma = agent.Q, agent.episode, agent.gamma
    while has_next_step(agent):
        t = take_step(agent)
        next_action = choose_next_action(agent, t)
        if n > 1:
            n_step_update(Q, episode, t, next_action, gamma, n, is_over(agent))
        elif lam > 0:
            note_visit(episode, gamma * lam, accumulating)
            trace_update(Q, episode, t, next_action, gamma, lam)
        else:
            update(Q, t, next_action, gamma)


class Sarsa(Traced):
    name, title, rival = "sarsa", "SARSA", "q-learning"
    rule = "Q(S,A) ← Q(S,A) + α [R + γ Q(S′,A′) − Q(S,A)]"

    class Options(Lookahead, ControlOptions):
        pass

    def play(self) -> None:
        sarsa(self.agent, self.options.n, self.options.lam, self.accumulates)

    def notation(self, source: int) -> Notation:
        return Notation("Q(S',A')") if self.options.n == 1 else Notation("Q(S_n,A_n)", *N_STEPS)
