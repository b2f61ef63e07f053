"""What the inspector and the picture are told of a learner: its latest update, its traces and its
model. Each is held against a record of the steps that it took."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from rlgui.engine.algorithms import ALGORITHMS
from rlgui.engine.runs import Run, Setup, latest_update, layer_of
from rlgui.engine.worlds import Model

import rlgui

LAKE = Model(rlgui.load("frozen-lake-4x4", step=-0.1))


def steps_of(run, n):
    """After each step: the snapshot, and the step's state, action and next state."""
    for tick in range(1, n):
        run.advance(tick=tick)
        if len(steps := run.algorithm.steps):
            s, a, k = (int(steps[name][-1]) for name in ("state", "action", "transition"))
            yield run.snapshot(), s, a, int(run.model.mdp.next_state[k])


def started(name, model=LAKE, **options):
    return Run(Setup.of(model.world, {"algorithm": name, **options}), model, watched=True)


@pytest.mark.parametrize(
    "name", ["td-prediction", "sarsa", "expected-sarsa", "q-learning", "double-q", "dyna-q"]
)
def test_a_td_update_has_the_branch_that_was_sampled(name):
    for snapshot, s, a, next_state in steps_of(started(name), 120):
        update = latest_update(snapshot, s)
        assert (update.action, update.next_state, update.steps_ago) == (a, next_state, 0)
        assert update.new == pytest.approx(update.old + update.step_size * update.error)


@pytest.mark.parametrize(
    ("name", "options"),
    [(name, {}) for name, algorithm in ALGORITHMS.items() if algorithm.samples]
    + [("sarsa", {"n": 3}), ("sarsa", {"lam": 0.8}), ("mc-prediction", {"visits": "every"})],
)
def test_no_update_names_a_transition_that_did_not_happen(name, options):
    happened, named = set(), 0
    for snapshot, *transition in steps_of(started(name, **options), 300):
        happened.add(tuple(transition))
        for s in range(LAKE.n_states):
            if (update := latest_update(snapshot, s)) and update.next_state is not None:
                assert (s, update.action, update.next_state) in happened
                named += 1
    assert named > 10


@pytest.mark.parametrize("name", ["sarsa", "td-prediction"])
def test_the_traces_shown_are_the_books_replacing_traces(name):
    z = np.zeros((LAKE.n_states, 4 if name == "sarsa" else 1))
    for snapshot, s, a, _ in steps_of(started(name, lam=0.7), 300):
        z *= 0.99 * 0.7 * (len(snapshot.algorithm.steps) > 1)
        z[s, a * (name == "sarsa")] = 1
        assert snapshot.algorithm.traces() == pytest.approx(z, abs=1e-4)
        assert layer_of(snapshot, "traces").values == pytest.approx(z.max(axis=1), abs=1e-4)


def test_dynas_model_is_what_it_has_seen():
    seen = Counter()
    for snapshot, s, a, next_state in steps_of(started("dyna-q"), 400):  # noqa: B007
        seen[s, a, min(next_state, LAKE.n_states)] += 1
    rows = snapshot.algorithm.learned_transitions(np.arange(LAKE.n_states))
    assert {(s, a, to): n for s, a, to, n in rows.tolist()} == seen


def test_the_part_of_a_model_that_an_edit_has_made_false_is_marked():
    world = rlgui.load("dyna-maze")
    (run := started("dyna-q", Model(world))).advance(count=5)
    windy = Model(world.but(wind=[1] + [0] * 8))
    after = Run(replace(run.setup, world=windy.world), windy, True, run.snapshot())
    rows = layer_of(after.snapshot(), "model").links(np.arange(windy.n_states))
    false = {windy.label(s) for s, _, _, true in rows.tolist() if not true}
    assert false and all(label.endswith(",0") for label in false)
