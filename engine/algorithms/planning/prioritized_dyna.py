"""Prioritized sweeping on a learned model (Sutton & Barto, §8.4): update the state and action whose
TD error is the largest, and then look again at those that lead there.

Where an action has had several results, its update is the expected one over all of them.
"""

import numpy as np

from ...mdp import Array
from ...support import inline, kernel, option
from ..machinery import EXPECTED, Notation, Policy, Table, entry_of, move_toward, value_of
from ..machinery.episode_loop import Agent, has_next_step, take_step
from ..machinery.priority_queue import empty_queue, most_urgent, priority_of, set_priority
from .learned_model import LearnedModel, expected_target, remember, still_leads
from .model_learner import ModelLearner, PlanningOptions


@kernel
def prioritized_dyna(agent: Agent, model: LearnedModel, queue: Array, n: int, theta: float) -> None:
    Q, gamma = agent.Q, agent.gamma
    while has_next_step(agent):
        t = take_step(agent)
        remember(model, t, 1.0)
        if not consider(queue, model, Q, t.state, t.action, gamma, theta):
            entry = entry_of(Q, t.state, t.action)
            entry.noise = entry.noise or 1.0  # its starting value was right, so it is an estimate
        for _ in range(n):
            if queue[1] == 0:  # empty
                break
            s, a = divmod(most_urgent(queue), Q.entries.shape[1])
            set_priority(queue, s * Q.entries.shape[1] + a, 0.0)
            move_toward(Q, s, a, expected_target(model, Q, s, a, gamma))
            i = model.latest_lead[s]
            while i:  # for all that is predicted to lead to s
                lead = model.leads[i]
                if still_leads(model, lead, s):
                    consider(queue, model, Q, lead.state, lead.action, gamma, theta)
                i = lead.earlier


@inline
def consider(
    queue: Array, model: LearnedModel, Q: Table, s: int, a: int, gamma: float, theta: float
) -> bool:
    """Queue it, if its TD error is above θ. Of two priorities the higher one stays."""
    target, pair = expected_target(model, Q, s, a, gamma), s * Q.entries.shape[1] + a
    priority = abs(target.reward + gamma * target.next_value - value_of(Q, s, a))
    if priority <= theta:
        return False
    # An error that is no number goes first, so that its update stops the run.
    set_priority(queue, pair, max(priority if priority > 0 else np.inf, priority_of(queue, pair)))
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
        self.queue, given = (
            empty_queue(self.mdp.n_states * self.mdp.n_actions),
            self.options.threshold,
        )
        self.threshold = 1e-9 * self.model.reward_span if given is None else given

    def play(self) -> None:
        prioritized_dyna(
            self.agent, self.learned, self.queue, self.options.planning, self.threshold
        )

    def halving(self, acting: Policy) -> float:
        return float("inf")  # the model has done the averaging

    def step_budget(self) -> int:
        """An update looks again at all the transitions of all that leads there."""
        leads = self.width * self.mdp.n_actions
        return int(super().step_budget() / 4 * min(1, 30 / leads / min(self.width, 40)))

    def automatic(self) -> dict[str, str]:
        alpha = {} if self.options.alpha_halves else {"alpha": "1"}
        return super().automatic() | {"threshold": f"{self.threshold:.2g}"} | alpha

    def notation(self, source: int) -> Notation:
        return Notation(r"\max_a Q(S',a)") if self.keeps_last else MEANS


MEANS = Notation(r"\overline{\max_a Q(S',a)}", r"\overline{R}")
