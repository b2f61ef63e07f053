"""A world changes on its schedule, and a learner carries on unaware."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from rlgui.engine import api
from rlgui.engine.support import InputError
from rlgui.engine.worlds import Model

from tests.engine.example_worlds import begin, grid, random_grid, state_of


def steps_of(run):
    while not run.algorithm.done:
        before = run.algorithm.work()["steps"]
        run.advance(run.algorithm.tick + 1)
        if run.algorithm.work()["steps"] > before:
            yield run.algorithm.steps[-1]


def test_the_blocking_maze_changes_right_after_step_1000():
    for steps, shortest in (999, 10), (1000, 16):
        result = api.run("dyna-q", "blocking-maze", steps=steps)
        assert result.snapshot.algorithm.start_value(result.exact) == pytest.approx(
            0.95 ** (shortest - 1)
        )
    assert "The world changed after step 1,000." in result.snapshot.story
    assert "for how it begins" in api.solve("blocking-maze").notes[0]


def test_each_step_is_paid_by_the_rules_of_its_moment():
    world = grid("S....G", changes=[{"after": 7, "step": -2}, {"after": 20, "step": -3}])
    rewards = [step["reward"].item() for step in steps_of(begin("sarsa", world, steps=30))]
    assert rewards == [-1] * 7 + [-2] * 13 + [-3] * 10


def test_up_to_the_change_a_run_is_that_of_the_world_that_stays():
    changing = api.load("aima-4x3", changes=[{"after": 500, "slip": 0.6}])
    runs = [begin("q-learning", world, steps=500, alpha=0.5) for world in ("aima-4x3", changing)]
    assert all(run.advance() for run in runs) and state_of(runs[0]) == state_of(runs[1])


@pytest.mark.parametrize("seed", range(25))
def test_each_phase_has_the_exact_values_of_its_own_world(seed):
    first = random_grid(seed, gammas=(0.9,)).but(legend={s: {"reward": 2} for s in "ABC"})
    random = np.random.default_rng(seed)
    cells = {"{},{}".format(*random.integers(first.shape)): symbol for symbol in "#.G#"}
    try:
        later = api.solve(first.changed({"cells": cells}))
    except InputError:  # nowhere to stand
        return
    model = Model(first.but(changes=[{"after": 5, "cells": cells}]))
    for phase, own in zip(model.phases, (api.solve(first), later), strict=True):
        states = [phase.labels.index(label) for label in own.states]
        assert_allclose(phase.optimal().values[states], own.values, atol=1e-9)


def test_an_agent_leaves_a_cell_that_closes_under_it_and_never_returns():
    world = grid("S..G/....", changes=[{"after": 1, "cells": {"0,1": "#"}}], gamma=0.9)
    run = begin("td-prediction", world, policy="right", steps=40, max_steps=10)
    labels = [run.model.label(step["state"]) for step in steps_of(run)]
    assert labels == ["0,0", "0,1", "0,2"] + ["0,0"] * 37


def test_the_timeline_goes_back_through_a_change():
    run = begin("dyna-q", "blocking-maze", watched=True, steps=3000, alpha=1)
    run.solve()
    run.advance(900)
    then = state_of(run), run.snapshot().target.values.tolist()
    run.advance()
    assert run.snapshot().model.world.symbol((3, 8)) == "#" and run.snapshot().curves.changes
    run.approach(900)
    run.advance(900)
    assert (state_of(run), run.snapshot().target.values.tolist()) == then


def test_after_an_edit_the_schedule_goes_on_from_where_it_was():
    world = api.load("blocking-maze")
    (first := begin("q-learning", world, watched=True, steps=990)).advance()
    edited = begin("q-learning", world.but(step=-0.1), True, first.snapshot(), steps=20)
    assert [edited.algorithm.phase for _ in steps_of(edited)] == [0] * 9 + [1] * 11


def test_a_bandit_can_be_drawn_anew_in_mid_run():
    result = api.run(
        "q-learning", "bandit", changes=[{"after": 50, "draw": 3}], alpha=0.02, steps=40_000
    )
    assert result.q[0] == pytest.approx(api.solve("bandit", draw=3).q[0], abs=0.45)


@pytest.mark.parametrize(
    ("world", "change", "complaint"),
    [
        ("cliff", {"step": 1}, "number 1 needs 'after'"),
        ("cliff", {"after": 5}, "does not say what changes"),
        ("cliff", {"after": 5, "gamma": 0.5}, "'gamma' cannot change"),
        ("cliff", {"after": 5, "moves": "king"}, "actions must stay the same"),
        ("cliff", {"after": 5, "cells": {"9,9": "#"}}, "number 1: cell 9,9 is outside"),
        ("cliff", {"after": 5, "cells": {"1,1": "?"}}, "unknown symbol"),
        ("cliff", {"after": 5, "slep": 0.1}, "number 1: unknown key 'slep'"),
        ("forest", {"after": 5, "ages": 5}, "states must stay the same"),
    ],
)
def test_a_change_that_cannot_be_made_is_refused(world, change, complaint):
    with pytest.raises(InputError, match=complaint):
        api.run("sarsa", world, changes=[change], steps=1)
