"""Batch TD(0) (Sutton & Barto, §6.3): after each episode, go over all the steps so far, again and
again, until V no longer changes.

The TD errors of a state's steps add up to their number times the error of their mean target. So a
learned model is all that it needs to keep, and a pass moves each V to that mean. The result does
not depend on a step size.
"""

import numpy as np

from ...exact import Solution
from ...mdp import Array
from ...support import inline, kernel, record
from ..machinery import EXPECTED, Notation, PolicyOptions, Table, Transition, move_by, value_of
from ..machinery.episode_loop import Agent, has_next_step, is_over, take_step
from ..machinery.options import LearnerOptions
from ..machinery.tables import NO_ACTION
from .learned_model import LearnedModel, expected_target, remember
from .model_learner import ModelLearner

PASSES = record("", "due made unsettled")
MOST_PASSES, SETTLED = 10_000, 1e-9  # after one episode; a change, relative to the largest value


@inline
def go_over(V: Table, batch: LearnedModel, gamma: float) -> bool:
    """One pass. Returns whether V has settled."""
    change = largest = 0.0
    for s in batch.states[: batch.sizes[0]]:
        old = value_of(V, s, NO_ACTION)
        move_by(V, s, NO_ACTION, expected_target(batch, V, s, 0, gamma), 1.0, V.source)
        change = max(change, abs(value_of(V, s, NO_ACTION) - old))
        largest = max(largest, abs(value_of(V, s, NO_ACTION)))
    return change <= SETTLED * largest


@kernel
def batch_td(agent: Agent, batch: LearnedModel, all_passes: Array) -> None:
    passes, now, counts = all_passes[0], agent.now[0], agent.Q.counts[0]
    while True:
        while passes.due and now.tick < counts.last_tick:  # a tick each
            now.tick, passes.made = now.tick + 1, passes.made + 1
            passes.unsettled = not go_over(agent.Q, batch, agent.gamma)
            passes.due = passes.unsettled and passes.made < MOST_PASSES
        if not has_next_step(agent):
            return
        t = take_step(agent)
        remember(batch, Transition(t.state, 0, t.reward, t.next_state, t.terminated), 1.0)
        passes.due, passes.made = is_over(agent), 0


class BatchTD(ModelLearner):
    name, title, rival = "batch-td", "Batch TD", "mc-prediction"
    rule = "Until V settles: V(s) ← the mean of R + γ V(S′) over all steps from s so far"
    controls, source = False, EXPECTED

    class Options(PolicyOptions, LearnerOptions):
        @property
        def unused_options(self) -> tuple[str, ...]:
            return "alpha", "alpha_halves"

    def prepare(self) -> None:
        super().prepare()
        self.passes = np.zeros(1, PASSES)

    def play(self) -> None:
        batch_td(self.agent, self.learned, self.passes)

    def episode_budget(self) -> int:
        """Each takes passes over all that came before."""
        length = self.reach or 1 / (1 - self.mdp.gamma + 1e-9)
        passes = length + 2 if self.model.world.short_episodes else min(20 * length, MOST_PASSES)
        room = 4e9 / passes  # for episodes times the transitions seen
        episodes = max(room / len(self.mdp.reward), (room / length) ** 0.5)
        return int(np.clip(float(f"{episodes:.0g}"), 10, 100_000))

    @property
    def due(self) -> bool:
        return bool(self.passes["due"].item())

    count = property(lambda self: self.now("episodes") - self.due)

    @property
    def done(self) -> bool:  # type: ignore[override]
        return self.diverged or (super().done and not self.due)

    def completed(self, unit: str) -> tuple[int, bool]:
        return self.count, self.due or bool(self.now("playing"))

    def narrate(self, earlier: int) -> str:
        if not (made := self.passes["made"].item()) or self.now("playing") or self.diverged:
            return super().narrate(earlier)
        how = "V still changes" if self.passes["unsettled"].item() else "V has settled"
        episode = earlier + self.now("episodes")
        return f"After episode {episode:,}, pass {made:,} over all steps so far: {how}."

    def notes(self, values: Array, target: Solution | None) -> list[str]:
        stopped = self.passes["unsettled"].item() and not self.due
        unsettled = f"V had not settled after {MOST_PASSES:,} passes, the most for one episode."
        return super().notes(values, target) + [unsettled] * stopped

    def notation(self, source: int) -> Notation:
        return Notation(r"\overline{V(S')}", r"\overline{R}")
