"""What the inspector and the picture are told of a learner: its latest update, its traces and its
model. Each is held against a record of the steps that it took."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from rlgui.engine.algorithms.machinery.update_log import BOOTSTRAP, PLANNED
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


@pytest.mark.parametrize("name", ["sarsa", "td-prediction"])
def test_an_n_step_update_names_the_state_that_it_bootstraps_from(name):
    checked = 0
    for snapshot, _, _, next_state in steps_of(started(name, n=3), 200):
        steps, s = snapshot.algorithm.steps, snapshot.algorithm.last_updated()
        if len(steps) >= 3 and next_state < LAKE.n_states:
            update, checked = latest_update(snapshot, s), checked + 1
            assert (s, update.reads, update.steps_ago) == (steps["state"][-3], next_state, 0)
            assert update.reward == pytest.approx(steps["reward"][-3:] @ 0.99 ** np.arange(3))
    assert checked > 50


@pytest.mark.parametrize(("name", "visits"), [("mc-prediction", "every"), ("mc-control", "first")])
def test_a_return_follows_its_own_step_and_reads_no_estimate(name, visits):
    (run := started(name, visits=visits)).advance(count=6)
    snapshot, steps = run.snapshot(), run.algorithm.steps
    update = latest_update(snapshot, snapshot.algorithm.last_updated())
    assert (update.action, update.next_state) == (
        steps["action"][0],
        LAKE.mdp.next_state[steps["transition"][0]],
    )
    assert update.target == pytest.approx(steps["reward"] @ 0.99 ** np.arange(len(steps)))
    assert update.reads is None


@pytest.mark.parametrize(
    ("name", "options"), [("sarsa", {"lam": 0.8}), ("dyna-q", {}), ("off-policy-control", {})]
)
def test_no_other_update_names_a_transition_that_did_not_happen(name, options):
    happened, others = set(), 0
    for snapshot, *transition in steps_of(started(name, **options), 200):
        happened.add(tuple(transition))
        for s in range(LAKE.n_states):
            if (update := latest_update(snapshot, s)) and update.source != BOOTSTRAP:
                others += 1
                assert update.next_state is None or (
                    update.source == PLANNED and (s, update.action, update.next_state) in happened
                )
    assert others > 10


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
