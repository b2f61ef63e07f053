"""The exact solver against brute force, and on episodes that never end."""

import numpy as np
import pytest
from hypothesis import given, settings
from numpy.testing import assert_allclose
from rlgui.engine import api
from rlgui.engine.exact.solution import termination_probability
from rlgui.engine.support.cancellation import Cancelled
from rlgui.engine.worlds.grid.world import generate
from rlgui.engine.worlds.model import Model

from tests.engine import slow
from tests.engine.example_worlds import action, earned, grid, grids, value

inf = np.inf


@settings(max_examples=150)
@given(grids(most_cells=4, gammas=(1.0, 1.0, 1.0, 0.9), moves="four"))
def test_the_optimal_values_are_the_largest_of_all_policies(world):
    assert_allclose(Model(world).optimal().values, slow.best_values(world), atol=1e-8)


@given(grids())
def test_a_mixed_policy_has_the_values_of_its_chain(world):
    model = Model(world)
    policy = model.evenly(np.random.default_rng(0).random(model.mdp.allowed.shape) < 0.3)
    assert_allclose(model.evaluate(policy).values, slow.policy_values(world, policy), atol=1e-8)


@settings(max_examples=300)
@given(grids(most_cells=30, gammas=(1.0, 1.0, 0.9, 0.0)))
def test_the_optimal_policys_expected_returns_are_the_optimal_values(world):
    result = api.solve(world)
    finite = np.isfinite(result.values)
    assert not np.isnan(result.values).any()
    assert_allclose(earned(result)[finite], result.values[finite], atol=1e-8)
    assert_allclose(result.q[finite].max(axis=1), result.values[finite], atol=1e-8)


@given(grids(gammas=(0.9,)))
def test_the_optimal_epsilon_soft_policy_is_greedy_for_its_own_values(world):
    soft = Model(world).optimal_soft(0.2)
    assert_allclose(0.8 * soft.q.max(axis=1) + 0.2 * soft.q.mean(axis=1), soft.values, atol=1e-8)


def test_a_walled_off_pocket_has_no_value_and_the_rest_is_right():
    result = api.solve(grid(".#..G", gamma=1))
    assert result.values.tolist() == [-inf, -2, -1]
    assert "1 of 3 states" in result.notes[0] and "never finish" in result.notes[0]


def test_a_loop_that_pays_has_no_value_and_the_rest_is_right():
    result = api.solve(grid("R.#.G", gamma=1, legend={"R": {"reward": 3}}))
    assert result.values.tolist() == [inf, inf, -1]
    assert "pays for ever" in result.notes[0]


@pytest.mark.parametrize(("rows", "values"), [("AB", [-inf, -inf]), ("ABG", [-6, -5])])
def test_a_loop_that_balances_is_no_way_to_rest(rows, values):
    legend = {"A": {"reward": 1}, "B": {"reward": -1}, "G": {"reward": -5, "ends": True}}
    assert api.solve(grid(rows, gamma=1, legend=legend)).values.tolist() == values


def test_rounding_does_not_make_a_balanced_loop_pay():
    legend = {"A": {"reward": 1}, "B": {"reward": -1}}
    world = grid("BA/..", gamma=1, slip=0.5, slip_to="any-other", step=0.5, bump=-1, legend=legend)
    assert api.solve(world).values.tolist() == slow.best_values(world).tolist() == [-inf] * 4


def test_going_on_for_ever_without_rewards_may_be_optimal():
    result = api.solve(grid("SP", gamma=1, step=0, legend={"P": {"reward": -1, "ends": True}}))
    assert (value(result, "0,0"), action(result, "0,0")) == (0, "up")


def test_a_tie_goes_to_the_first_action():
    assert action(api.solve(grid("../.G")), "0,0") == "right"


def test_a_tie_does_not_go_to_walking_into_a_wall_for_ever():
    lake = api.load("frozen-lake-4x4", slip=0, gamma=1)
    result, cell = api.solve(lake), (0, 0)
    for _ in range(6):
        cell, _, _ = slow.move(lake, cell, action(result, "{},{}".format(*cell)), 0)
    assert cell == (3, 3)


def test_arrows_lead_along_a_way_of_3632_steps():
    result = api.solve(grid("S" + "." * 3631 + "G", gamma=1))
    assert result.start_value == -3632
    assert set(result.policy) == {"right"}


def test_a_large_slippery_maze_satisfies_the_bellman_equation():
    result = api.solve(generate("rocks", 60, 60))
    assert_allclose(result.q.max(axis=1), result.values, rtol=1e-10)


def test_a_long_random_walk_takes_its_known_time():
    result = api.solve(grid("G" + "." * 499 + "G", gamma=1), "random")
    k = np.arange(1, 500)
    assert_allclose(result.values, -2 * k * (500 - k), rtol=1e-8)


def test_a_random_walk_terminates_at_the_nearer_side_more_often():
    model = Model(grid("G...G"))
    probabilities = termination_probability(model.mdp, model.always(np.full(3, -1)), np.array([1]))
    assert_allclose(probabilities, [0.25, 0.5, 0.75])


def test_a_solve_can_be_cancelled():
    def cancel():
        raise Cancelled

    with pytest.raises(Cancelled):
        Model(grid("..G"), cancel).optimal()
