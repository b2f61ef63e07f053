"""TD(0) (Sutton & Barto, §6.1): move V toward the reward plus the next state's V."""

import math

from ...support import inline, kernel
from ..machinery import Notation, Policy, PolicyOptions, Transition, defaults
from ..machinery.aggregation import Aggregating
from ..machinery.episode_loop import Agent, has_next_step, is_over, take_step
from ..machinery.options import Aggregation, LearnerOptions, Lookahead
from ..machinery.tables import NO_ACTION, Table, Target, move_toward, value_of
from .eligibility_traces import Traced, note_visit, trace_update
from .n_step import N_STEPS, n_step_update


@inline
def update(V: Table, t: Transition, gamma: float) -> None:
    target = Target(t.reward, gamma, value_of(V, t.next_state, NO_ACTION))  # R + γ V(S′)
    move_toward(V, t.state, NO_ACTION, target)


@kernel
def td_prediction(agent: Agent, n: int, lam: float, accumulating: bool) -> None:
    V, episode, gamma = agent.Q, agent.episode, agent.gamma
    while has_next_step(agent):
        t = take_step(agent)
        if n > 1:
            n_step_update(V, episode, t, NO_ACTION, gamma, n, is_over(agent))
        elif lam > 0:
            note_visit(episode, gamma * lam, accumulating)
            trace_update(V, episode, t, NO_ACTION, gamma, lam)
        else:
            update(V, t, gamma)


class TDPrediction(Traced, Aggregating):
    name, title, rival = "td-prediction", "TD prediction", "mc-prediction"
    rule = "V(S) ← V(S) + α [R + γ V(S′) − V(S)]"
    controls = False

    class Options(Lookahead, Aggregation, PolicyOptions, LearnerOptions):
        @property
        def unused_options(self) -> tuple[str, ...]:
            return ("traces",) * (self.lam == 0 or self.block > 1)

    def play(self) -> None:
        td_prediction(self.agent, self.options.n, self.options.lam, self.accumulates)

    def lookahead(self) -> tuple[float, float]:
        return (math.inf, self.options.lam) if self.options.lam else (self.options.n, 1.0)

    def halving(self, acting: Policy) -> float:
        if self.options.block > 1:
            return defaults.shared_halving(self.model, self.reach)
        return defaults.td_prediction_halving(self.model, self.reach)

    def notation(self, source: int) -> Notation:
        return Notation("V(S')") if self.options.n == 1 else Notation("V(S_n)", *N_STEPS)
