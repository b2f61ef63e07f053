"""Prioritized sweeping on a learned model (Sutton & Barto, §8.4): update the state and action whose
TD error is the largest, and then look again at those that lead there.

Where an action has had several results, its update is the expected one over all of them. Each TD
error is kept up to date, as working it out afresh would take a pass over those results.
"""

from typing import NamedTuple

import numpy as np

from ...mdp import Array
from ...support import inline, kernel, option
from ..machinery import (
    EXPECTED,
    Notation,
    Policy,
    Table,
    Target,
    defaults,
    entry_of,
    max_value,
    move_toward,
    value_of,
)
from ..machinery.episode_loop import Agent, has_next_step, take_step
from ..machinery.priority_queue import empty_queue, most_urgent, priority_of, set_priority
from .learned_model import LearnedModel, expected_target, probability_of_lead, remember
from .model_learner import ModelLearner, PlanningOptions


class Queue(NamedTuple):
    priorities: Array
    td_errors: Array  # per state and action, by the model
    threshold: float  # θ


@kernel
def prioritized_dyna(agent: Agent, model: LearnedModel, queue: Queue, n: int) -> None:
    Q, gamma = agent.Q, agent.gamma
    while has_next_step(agent):
        t = take_step(agent)
        remember(model, t, 1.0)
        s, a = t.state, t.action
        queue.td_errors[s, a] = td_error(Q, s, a, expected_target(model, Q, s, a, gamma))
        if not consider(queue, s, a):
            entry = entry_of(Q, s, a)
            entry.noise = entry.noise or 1.0  # its starting value was right, so it is an estimate
        for _ in range(n):
            if queue.priorities[1] == 0:  # empty
                break
            pair = most_urgent(queue.priorities)
            set_priority(queue.priorities, pair, 0.0)
            update(Q, model, queue, pair // Q.entries.shape[1], pair % Q.entries.shape[1], gamma)


@inline
def update(Q: Table, model: LearnedModel, queue: Queue, s: int, a: int, gamma: float) -> None:
    before, target = max_value(Q, s), expected_target(model, Q, s, a, gamma)
    move_toward(Q, s, a, target)
    queue.td_errors[s, a], change = td_error(Q, s, a, target), max_value(Q, s) - before
    i = model.latest_lead[s]
    while i:  # for all that is predicted to lead to s
        lead = model.leads[i]
        share = gamma * probability_of_lead(model, lead, s)
        queue.td_errors[lead.state, lead.action] += share * change
        i = lead.earlier
    i = model.latest_lead[s]
    while i:  # only now, as an action may lead here in several ways
        lead = model.leads[i]
        if probability_of_lead(model, lead, s):
            consider(queue, lead.state, lead.action)
        i = lead.earlier


@inline
def td_error(Q: Table, s: int, a: int, target: Target) -> float:
    return target.reward + target.discount * target.next_value - value_of(Q, s, a)


@inline
def consider(queue: Queue, s: int, a: int) -> bool:
    """Queue it, if its TD error is above θ. Of two priorities the higher one stays."""
    priority, pair = abs(queue.td_errors[s, a]), s * queue.td_errors.shape[1] + a
    if priority <= queue.threshold:
        return False
    priority = priority if priority > 0 else np.inf  # no number: first, so that it stops the run
    set_priority(queue.priorities, pair, max(priority, priority_of(queue.priorities, pair)))
    return True


class PrioritizedDyna(ModelLearner):
    name, title, rival = "prioritized-dyna", "Prioritized sweeping, learned model", "dyna-q"
    rule = (
        "For the n most urgent S, A of its model: Q(S,A) ← Q(S,A) + α [R + γ max Q(S′,·) − Q(S,A)]"
    )
    on_policy, source = False, EXPECTED

    class Options(PlanningOptions):
        planning: int = option(
            5, "Planning steps n", "At most, after a real step.", ge=1, le=10_000
        )
        threshold: float | None = option(
            None,
            "Threshold θ",
            "A smaller TD error is not worth an update. Auto: a billionth of the rewards' range.",
            ge=0,
        )

    def prepare(self) -> None:
        super().prepare()
        shape, given = (self.mdp.n_states, self.mdp.n_actions), self.options.threshold
        threshold = 1e-9 * self.model.reward_span if given is None else given
        self.queue = Queue(empty_queue(shape[0] * shape[1]), np.zeros(shape), threshold)

    def play(self) -> None:
        prioritized_dyna(self.agent, self.learned, self.queue, self.options.planning)

    def halving(self, acting: Policy) -> float:
        return float("inf")  # the model has done the averaging

    def step_budget(self) -> int:
        """An update looks at all that leads to its state."""
        leads = len(self.mdp.reward) / self.mdp.n_states
        return int(defaults.STEPS / 10 * np.clip(20 / leads, 0.1, 1))

    def automatic(self) -> dict[str, str]:
        alpha = {} if self.options.alpha_halves else {"alpha": "1"}
        return super().automatic() | {"threshold": f"{self.queue.threshold:.2g}"} | alpha

    def notation(self, source: int) -> Notation:
        return Notation(r"\max_a Q(S',a)") if self.keeps_last else MEANS


MEANS = Notation(r"\overline{\max_a Q(S',a)}", r"\overline{R}")
