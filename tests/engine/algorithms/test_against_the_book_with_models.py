"""Batch TD, Dyna and prioritized sweeping use what they have seen as the book says."""

from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose
from rlgui.engine import api

from tests.engine.algorithms.boxes_with_models import BatchTD, DynaQ, PrioritizedSweeping
from tests.engine.algorithms.side_by_side import (
    CASINO,
    SLIPPERY,
    Inside,
    assert_drawn_with,
    assert_same,
)
from tests.engine.random_mdps import graph

FIRM = SLIPPERY.but(slip=0)
BATCHES = {
    "grid": (SLIPPERY, {}),
    "grid, truncated, exploring starts": (SLIPPERY, {"max_steps": 3, "exploring_starts": True}),
    "undiscounted walk": (api.load("random-walk"), {}),
    "noisy rewards": (api.load("maximization-bias"), {}),
    "casino": (CASINO, {"start": "hard 5 v 6"}),
}


@pytest.mark.parametrize(("world", "options"), BATCHES.values(), ids=list(BATCHES))
def test_batch_td_has_the_values_that_repeated_small_updates_converge_to(world, options):
    run = Inside("batch-td", world, initial=0.5, episodes=12, **options)
    box = BatchTD(run.actions, run.gamma, {"initial": 0.5})
    for step in run.steps():
        box.see(step)
        if step.last:
            run.advance_to(step.episode + 1)
        expected = [box.V.get(s, np.nan) for s in range(len(run.actions))]
        assert_allclose(run.values(), expected, rtol=0, atol=1e-6, err_msg=f"after {step}")
    assert run.work()["episodes"] == 12


def test_batch_td_gives_both_states_of_example_6_4_three_quarters():
    result = api.run("batch-td", "episodes")
    assert dict(zip(result.states, result.values, strict=True)) == pytest.approx(
        {"A": 0.75, "B": 0.75}
    )


SWEEPS = {
    "firm grid": (FIRM, {"model": "last", "alpha": 0.5}),
    "firm grid, one update a step": (FIRM, {"model": "last", "alpha": 1, "planning": 1}),
    "firm grid, UCB": (
        FIRM,
        {"model": "last", "alpha": 0.5, "selection": "ucb", "confidence": 1, "epsilon": 0},
    ),
    "slippery grid, counts": (SLIPPERY, {"model": "counts", "alpha": 0.5, "max_steps": 6}),
    "slippery grid, the last transition": (SLIPPERY, {"model": "last", "alpha": 0.5}),
    "casino, counts": (CASINO, {"model": "counts", "alpha": 1, "start": "hard 5 v 6"}),
}


@pytest.mark.parametrize(("world", "options"), SWEEPS.values(), ids=list(SWEEPS))
def test_prioritized_dyna_empties_the_queue_of_its_box_from_the_top(world, options):
    options = {"initial": 0.5, "epsilon": 0.5, "planning": 4, "threshold": 0.01} | options
    run = Inside("prioritized-dyna", world, episodes=1000, **options)
    box, updates = PrioritizedSweeping(run.actions, run.gamma, options), []
    for step in islice(run.steps(with_updates=True), 200):
        assert box.policy(step.state, step.episode)[step.action] > 0
        box.see(step)
        assert_same(np.nan_to_num(run.q(), nan=0.5), box.Q, step, others=0.5)
        updates.append(len(step.targets))
    assert min(updates) < max(updates) == options["planning"]  # the queue ran both empty and over


def test_a_model_of_the_last_transition_replays_the_last_of_noisy_rewards():
    options = {"initial": 0, "alpha": 0.5, "epsilon": 0.5, "planning": 3, "model": "last"}
    run = Inside("dyna-q", api.load("bandit", arms=3), episodes=30, **options)
    box = DynaQ(run.actions, run.gamma, options)
    for step in run.steps(with_updates=True):
        box.see(step)
        assert_same(run.q(), box.Q, step)


def test_dyna_replays_a_state_then_an_action_tried_there_then_a_transition_as_often_as_seen():
    # Nothing follows a reward, so a target tells which transition it was.
    rows = [["one", "a", "end", 0.25, 0], ["one", "a", "end", 0.75, 1]]
    rows += [["three", a, "end", p, r] for a in "abc" for p, r in ((0.625, 0), (0.375, 1))]
    run = Inside("dyna-q", graph(rows), planning=200, exploring_starts=True, episodes=100)
    seen, replayed, probabilities = np.zeros((2, 3, 2)), np.zeros((2, 3, 2)), []
    for step in run.steps(with_updates=True):
        seen[step.state, step.action, int(step.reward)] += 1
        tries = seen.sum(axis=2, keepdims=True)
        actions = np.count_nonzero(tries, axis=1, keepdims=True)
        probabilities += [seen / np.maximum(tries * actions, 1) / np.count_nonzero(actions)] * 200
        for state, action, target in step.targets[1:]:
            replayed[state, action, int(target)] += 1
    assert np.count_nonzero(seen) == 8
    assert_drawn_with(replayed, probabilities)
