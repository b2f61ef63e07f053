"""With no option touched, a planner ends on the exact answer."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from rlgui.engine import api
from rlgui.engine.runs.layers import layer_of
from rlgui.engine.runs.result import Result
from rlgui.engine.worlds.grid.tiles import MOVES

from tests.engine.example_worlds import INPUTS, begin, distances, earned, grid, grids, rescaled

PLANNERS = ["policy-evaluation", "value-iteration", "policy-iteration", "prioritized-sweeping"]
seekers = pytest.mark.parametrize("name", PLANNERS[1:])


def arrows(result, view="values"):
    return layer_of(result.snapshot, view).arrows(np.arange(len(result.values)))


def leads_to_the_goal(world, result, view="values"):
    """Whether each cell has one arrow, and that to a cell one step nearer."""
    left, drawn = distances(world), arrows(result, view)
    cells = np.array([label.split(",") for label in result.states], int)
    after = cells + np.array([MOVES[action] for action in result.actions])[drawn.argmax(axis=1)]
    nearer = [
        left.get(tuple(b)) == left[tuple(a)] - 1
        for a, b in zip(cells.tolist(), after.tolist(), strict=True)
    ]
    return all(nearer) and (drawn.sum(axis=1) == 1).all()


@pytest.mark.parametrize(
    "world",
    [
        "aima-4x3",
        "blackjack",
        "bridge",
        "cliff",
        "corners-4x4",
        "dyna-maze",
        "four-rooms",
        "frozen-lake-4x4",
        "frozen-lake-8x8",
        "teleport-5x5",
        "windy",
    ],
)
def test_on_the_textbooks_worlds_auto_is_the_textbooks_choice(world):
    for name in PLANNERS:
        auto, book = (
            api.run(name, world),
            api.run(name, world, initial=0, tolerance=1e-6, solve_after=10**9),
        )
        assert (auto.work, auto.notes) == (book.work, []), name


@pytest.mark.parametrize("name", ["policy-iteration", "policy-evaluation"])
def test_a_random_walk_through_a_maze_is_solved_instead_of_swept(name):
    result = api.run(name, INPUTS / "maze31.toml")
    assert result.start_value == pytest.approx(-116 if name == "policy-iteration" else -99_912)
    assert result.work["sweeps"] < 1000
    assert "solved directly" in result.notes[0]


def test_a_number_of_sweeps_is_never_cut_short_by_solving():
    assert api.run(
        "policy-evaluation", INPUTS / "maze31.toml", sweeps=110
    ).start_value == pytest.approx(-110)


@seekers
@pytest.mark.parametrize("coin", [1, 0.9999999])
def test_a_loop_whose_rewards_balance_does_not_hold_the_values_up(name, coin):
    world = api.load(INPUTS / "coin.toml", legend={"R": {"reward": coin}})
    result = api.run(name, world)
    assert result.start_value == pytest.approx(-3)
    assert result.policy == ["right"] * 5
    assert leads_to_the_goal(world, result) and leads_to_the_goal(world, result, "exact")


def test_a_start_that_swings_is_noticed_at_once_and_explained():
    result = api.run("value-iteration", INPUTS / "coin.toml", initial=0)
    assert result.work["sweeps"] < 10
    assert "swing for ever" in result.notes[0]


def test_a_balanced_loop_that_0_is_safe_for_keeps_the_start_from_0():
    world = api.load(
        INPUTS / "coin.toml", legend={"R": {"reward": 1}, "G": {"reward": 50, "ends": True}}
    )
    assert set(api.run("value-iteration", world, sweeps=0).values) == {0}
    assert (
        api.run("value-iteration", world).work == api.run("value-iteration", world, initial=0).work
    )


def test_values_from_before_an_edit_do_not_hold_a_balanced_loop_up():
    before = api.run(
        "value-iteration",
        grid("S.R..G", gamma=1, legend={"R": {"reward": 1}, "G": {"reward": 50, "ends": True}}),
    )
    after = begin("value-iteration", api.load(INPUTS / "coin.toml"), before=before.snapshot)
    after.advance(count=1000)
    assert Result.of(after.snapshot()).start_value == -3


@seekers
def test_tiny_values_are_worked_out_to_all_their_digits(name):
    result = api.run(name, INPUTS / "lake50.toml")
    assert (result.start_value, result.notes) == (pytest.approx(4.606685e-6, rel=2e-7), [])


def test_a_given_tolerance_is_absolute_and_a_note_says_when_it_is_too_coarse():
    result = api.run("value-iteration", INPUTS / "lake50.toml", tolerance=1e-6)
    assert result.start_value == pytest.approx(1.19e-6, rel=0.01)
    assert "smaller tolerance" in result.notes[0]


@seekers
@pytest.mark.parametrize("slip", [0, 0.1])
def test_a_long_discounted_maze_has_one_arrow_a_cell(name, slip):
    world = api.load(INPUTS / "maze61.toml", slip=slip)
    result = api.run(name, world)
    assert leads_to_the_goal(world, result) and leads_to_the_goal(world, result, "exact")
    assert (arrows(result).argmax(axis=1) == result.choice).all()


def test_a_long_discounted_maze_has_the_values_of_the_closed_form():
    world = api.load(INPUTS / "maze61.toml")
    result, left = api.solve(world), distances(world)
    moves = np.array([left[tuple(map(int, label.split(",")))] for label in result.states])
    assert_allclose(result.values, -10 * (1 - 0.9**moves), rtol=1e-13)


@seekers
def test_a_corridor_is_solved_as_far_as_a_float_reaches_and_then_has_a_note(name):
    within, beyond = (grid("S" + "." * n + "G", gamma=0.5) for n in (1000, 1200))
    result = api.run(name, within)
    assert leads_to_the_goal(within, result) and result.notes == []
    assert "too far from any reward" in api.run(name, beyond).notes[0]


@pytest.mark.parametrize("name", PLANNERS)
def test_a_discount_next_to_1_ends_on_the_exact_answer(name):
    result = api.run(name, "teleport-5x5", gamma=0.999999)
    assert_allclose(result.values, result.exact, rtol=1e-9)


@seekers
def test_a_huge_prize_does_not_blur_the_cost_of_a_step(name):
    world = grid("S...G", gamma=1, legend={"G": {"reward": 1e9, "ends": True}})
    assert leads_to_the_goal(world, api.run(name, world))


@pytest.mark.parametrize("name", PLANNERS)
@settings(max_examples=50)
@given(
    grids(most_cells=14, gammas=(0.1, 0.9, 0.999, 1.0, 1.0)),
    st.sampled_from([2.0**-60, 1, 2.0**60]),
)
def test_the_scale_of_the_rewards_does_not_matter(name, world, factor):
    result = api.run(name, rescaled(world, factor))
    truth = api.solve(world, "random" if name == "policy-evaluation" else "optimal").values
    size = np.abs(truth).max(where=np.isfinite(truth), initial=1)
    assert_allclose(result.values / factor, truth, atol=1e-4 * size)
    if name != "policy-evaluation":
        finite = np.isfinite(truth)
        assert_allclose(earned(result)[finite] / factor, truth[finite], atol=1e-6 * size)
    assert not any("settled" in note for note in result.notes)


@seekers
def test_rounding_in_a_paying_loop_does_not_keep_a_planner_going(name):
    result = api.run(name, grid("SR" + "." * 250 + "G", legend={"R": {"reward": 1}}))
    assert result.work["sweeps"] < 3000 and result.notes == []


def test_the_baseline_allows_for_the_cost_of_slipping_into_walls():
    world = grid("S" + "." * 400 + "G", slip=0.2, bump=-1.5)
    assert leads_to_the_goal(world, api.solve(world))


def test_actions_that_only_look_alike_get_a_note():
    world = grid("G" + "." * 400 + "M" * 600 + "S", bump=-3, legend={"M": {"reward": -2}})
    assert "agree to ten digits" in api.solve(world).notes[0]


def test_ties_that_only_circle_for_free_get_no_note():
    assert api.run("value-iteration", "frozen-lake-4x4", gamma=1).notes == []
