"""Double Q-learning (Sutton & Barto, §6.7): one table picks the next action and the other values
it, so that luck is not counted twice."""

from ...mdp import Array
from ...support import inline, kernel
from ..machinery import (
    Agent,
    Learner,
    Notation,
    Transition,
    defaults,
    has_next_step,
    random_below,
    take_step,
)
from ..machinery.action_selection import Policy, greedy_action
from ..machinery.tables import Table, Target, entry_of, move_toward, value_of
from ..machinery.update_log import FIRST_TABLE, SECOND_TABLE


@inline
def update(Q: Table, other: Table, t: Transition, gamma: float, rng: Array) -> None:
    next_action = greedy_action(Q, t.next_state, rng)
    target = Target(t.reward, gamma, value_of(other, t.next_state, next_action))
    move_toward(Q, t.state, t.action, target)


@kernel
def double_q_learning(agent: Agent, Q1: Table, Q2: Table) -> None:
    while has_next_step(agent):
        t = take_step(agent)
        Q, other = (Q2, Q1) if random_below(agent.rng, 2) else (Q1, Q2)
        update(Q, other, t, agent.gamma, agent.rng)
        average(agent.Q, Q1, Q2, t.state, t.action)  # which is what the agent acts by


@inline
def average(Q: Table, Q1: Table, Q2: Table, s: int, a: int) -> None:
    mean, one, two = entry_of(Q, s, a), entry_of(Q1, s, a), entry_of(Q2, s, a)
    mean.value, mean.spread = (one.value + two.value) / 2, (one.spread + two.spread) / 2
    mean.noise = (one.noise + two.noise) / 4


class DoubleQ(Learner):
    name, title, rival = "double-q", "Double Q-learning", "q-learning"
    rule = "Q₁(S,A) ← Q₁(S,A) + α [R + γ Q₂(S′, argmaxₐ Q₁(S′,a)) − Q₁(S,A)], or the reverse"
    on_policy = False

    def prepare(self) -> None:
        self.halves = self.new_entries(True), self.new_entries(True)

    def play(self) -> None:
        double_q_learning(self.agent, *map(self.table, self.halves, (FIRST_TABLE, SECOND_TABLE)))

    def all_entries(self) -> list[Array]:
        return [self.agent.Q.entries, *self.halves]

    def halving(self, acting: Policy) -> float:
        return defaults.double_q_halving(self.model)

    def notation(self, source: int) -> Notation:
        own, other = (2, 1) if source == SECOND_TABLE else (1, 2)
        return Notation(rf"Q_{other}(S',\mathrm{{argmax}}_a\,Q_{own}(S',a))")
