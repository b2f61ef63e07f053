"""A run's timeline and curves, and estimates carried over an edit."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from rlgui.engine import api
from rlgui.engine.algorithms import ALGORITHMS
from rlgui.engine.runs.measures import rms_error
from rlgui.engine.worlds.grid import editing
from rlgui.engine.worlds.grid.tiles import FLOOR, GOAL, WALL

from tests.engine.example_worlds import begin, grid, state_of

PLANNERS = [name for name, algorithm in ALGORITHMS.items() if algorithm.unit == "sweep"]
LEARNERS = [name for name in ALGORITHMS if name not in PLANNERS]
ROOM = grid("S.#./..../...G", slip=0.2, gamma=1)
EDITS = {
    "a new wall": editing.paint(ROOM, 1, 1, WALL),
    "a wall less": editing.paint(ROOM, 0, 2, FLOOR),
    "a new goal": editing.paint(ROOM, 2, 0, GOAL),
    "a pocket": editing.paint(ROOM, 1, 3, WALL),
    "larger": editing.resize(ROOM, 4, 5),
    "king's moves": ROOM.but(moves="king"),
    "free bumps": ROOM.but(bump=0),
    "a discount": ROOM.but(gamma=0.5),
}


@pytest.mark.parametrize("name", ALGORITHMS)
@pytest.mark.parametrize("clock", ["tick", "count"])
def test_going_back_and_forward_gives_the_same_bits(name, clock):
    options = {f"{ALGORITHMS[name].unit}s": 60}
    run, seen = begin(name, "aima-4x3", watched=True, **options), {}
    run.checkpoint_gap = run.checkpoint_due = 0  # one after every slice
    for moment in range(51):
        run.advance(**{clock: moment})
        seen[moment] = state_of(run)
        run.advance(run.algorithm.tick + 1)  # so that some checkpoints lie inside an episode
    for moment in (30, 0, 50, 7, 8, 49):
        run.approach(**{clock: moment})
        run.advance(**{clock: moment})
        assert state_of(run) == seen[moment]


@pytest.mark.parametrize("name", ["policy-iteration", "q-learning"])
def test_curves_do_not_depend_on_the_pace_or_on_going_back(name):
    runs = [begin(name, ROOM, watched=True, **{f"{ALGORITHMS[name].unit}s": 300}) for _ in "ab"]
    for run in runs:
        run.solve()
    for tick in range(0, 1000, 7):
        runs[0].advance(tick)
    runs[0].approach(count=20)
    runs[0].advance(count=20)
    assert runs[0].snapshot().curves.points["count"].tolist() == list(range(21))
    ends = [api.finish(run) for run in runs]
    slow, fast = (end.snapshot.curves.points for end in ends)
    assert slow.tobytes() == fast.tobytes()
    assert (fast["count"][-1], fast["error"][-1]) == (300, rms_error(ends[1].values, ends[1].exact))


def after_edit(name, old, new, **options):
    first = api.finish(api.start(name, old, options))
    run = begin(name, new, before=first.snapshot, **options)
    run.solve()
    return first, run


@pytest.mark.parametrize("name", PLANNERS)
@pytest.mark.parametrize("change", EDITS)
def test_a_planner_is_right_after_an_edit_and_after_its_undoing(name, change):
    for old, new in [(ROOM, EDITS[change]), (EDITS[change], ROOM)]:
        result = api.finish(after_edit(name, old, new)[1])
        assert_allclose(result.values, result.exact, atol=1e-3)


@pytest.mark.parametrize("name", LEARNERS)
def test_a_learner_keeps_its_estimates_over_an_edit_and_then_corrects_them(name):
    old = grid("S..G", gamma=0.8)
    new = editing.paint(editing.resize(old, 2, 4), 0, 0, GOAL)
    first, run = after_edit(name, old, new, episodes=50_000, exploring_starts=True)
    assert_array_equal(run.snapshot().values[:2], first.values[1:])
    result = api.finish(run)
    assert rms_error(result.values, result.exact) < 0.05


@pytest.mark.parametrize("name", ["value-iteration", "q-learning"])
def test_a_loop_without_rewards_does_not_keep_the_value_of_a_lost_prize(name):
    old = grid("S.G", gamma=1, step=0, legend={"G": {"reward": 1, "ends": True}})
    options = {"episodes": 200} if name in LEARNERS else {}
    result = api.finish(after_edit(name, old, old.but(legend={}), **options)[1])
    assert result.values.tolist() == [0, 0]
    assert "afresh" in result.notes[0]


def test_curves_go_on_across_an_edit():
    first = begin("value-iteration", ROOM, watched=True)
    first.advance(count=5)
    second = begin("value-iteration", EDITS["larger"], watched=True, before=first.snapshot())
    second.advance(count=3)
    curves = second.snapshot().curves
    assert curves.edits == (5,)
    assert_array_equal(np.unique(curves.points["count"]), range(9))
