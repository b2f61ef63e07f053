"""For holding a run against a box of the book: its steps, some worlds, and comparisons."""

import numpy as np
from numpy.testing import assert_allclose
from rlgui.engine import api
from rlgui.engine.algorithms.machinery.update_log import SECOND_TABLE

from tests.engine.algorithms import boxes
from tests.engine.example_worlds import begin, grid


class Inside:
    """A run. All that these tests know of the engine's internals is in this class."""

    def __init__(self, name, world, **options):
        self.run = begin(name, world, **options)
        self.engine, self.mdp = self.run.algorithm, self.run.model.mdp
        self.allowed, self.gamma = self.mdp.allowed, self.mdp.gamma
        self.actions = [np.flatnonzero(row).tolist() for row in self.allowed]
        self.labels, self.action_names = self.run.model.labels, self.run.model.actions
        self.probabilities = self.engine.probabilities
        self.values, self.q, self.work = self.engine.values, self.engine.q, self.engine.work
        self.done = lambda: self.engine.done
        self.visits = lambda: self.engine.entries()["visits"].copy()
        self.both_tables = lambda: np.array(self.engine.halves)["value"][:, :-1]
        self.policy = lambda: self.engine.policy.tolist()
        self.state_just_updated = lambda: self.engine.last_state

    def tick(self):
        self.run.advance(self.engine.tick + 1)

    def advance_to(self, episodes_or_sweeps):
        self.run.advance(count=episodes_or_sweeps)

    def steps(self, with_updates=False):
        while not self.done():
            before = self.work()
            self.tick()
            if self.work()["steps"] == before["steps"]:
                continue  # that tick began an episode, or was a pass of batch TD
            s, a, reward, k = self.engine.steps[["state", "action", "reward", "transition"]][
                -1
            ].item()
            next_state = (
                int(self.mdp.next_state[k]) if self.mdp.next_state[k] < self.mdp.n_states else None
            )
            next_action, last = self.engine.now("action"), not self.engine.now("playing")
            step = boxes.Step(before["episodes"], s, a, reward, next_state, next_action, last)
            yield step._replace(**self.updates()) if with_updates else step

    def updates(self):
        log = self.engine.updates(1)
        targets = (log["reward"] + log["discount"] * log["next_value"]).tolist()
        made = zip(log["state"].tolist(), log["action"].tolist(), targets, strict=True)
        return {"coin": int(SECOND_TABLE in log["source"]), "targets": tuple(made)}


# Rewards, γ and initial values are short binary fractions, so that rounding seldom decides a tie.
PIT = {"P": {"reward": -3, "ends": True}, "G": {"reward": 2, "ends": True}}
SLIPPERY = grid("S../..P/..G", gamma=0.875, slip=0.3, step=-0.25, bump=-0.5, legend=PIT)
CASINO = api.load("blackjack-casino")


def assert_same(estimates, table, step, others=np.nan):
    """In every entry. One that was never updated must have no estimate."""
    expected = np.full(estimates.shape, others)
    for key, value in table.items():
        expected[key] = value
    same = np.abs(estimates - expected) < 1e-9
    if not (same | (np.isnan(estimates) & np.isnan(expected))).all():  # the next line is slow
        assert_allclose(estimates, expected, rtol=1e-9, atol=1e-9, err_msg=f"after {step}")


def bandit(up, right, down, left, **rules):
    """One state, from which each action leads to a terminal state with its reward."""
    rewards = zip("ABCD", (up, right, down, left), strict=True)
    legend = {symbol: {"reward": reward, "ends": True} for symbol, reward in rewards}
    return grid("#A#/DSB/#C#", legend=legend, **rules)


def assert_drawn_with(counts, probabilities):
    """`probabilities` has a row for each draw. A fair count is 4.5 standard deviations off once in
    150,000 seeds."""
    p = np.asarray(probabilities)
    assert np.all(np.abs(counts - p.sum(axis=0)) <= 4.5 * np.sqrt((p * (1 - p)).sum(axis=0)))
