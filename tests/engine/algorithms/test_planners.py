"""The planners: their answers, their counts of work, and the traps of γ = 1."""

import numpy as np
import pytest
from hypothesis import given, settings
from numpy.testing import assert_allclose
from rlgui.engine import api
from rlgui.engine.worlds.grid.world import generate

from tests.engine import slow
from tests.engine.example_worlds import earned, grid, grids, value

IN_PLACE = {"order": "in-place", "tolerance": 1e-6}
SEEKERS = [
    ("value-iteration", {}),
    ("value-iteration", {"order": "in-place"}),
    ("prioritized-sweeping", {}),
    ("policy-iteration", {}),
    ("policy-iteration", {"evaluation_sweeps": 3, "order": "in-place"}),
    ("policy-iteration", {"evaluation": "restart", "backup": "all", "ties": "keep"}),
]


def slow_values(world, result):
    """The expected returns of the policy that was evaluated or found, without the engine."""
    chosen = result.evaluated or [[action or result.actions[0]] for action in result.policy]
    policy = np.array([[action in actions for action in result.actions] for actions in chosen])
    return slow.policy_values(world, policy / policy.sum(axis=1, keepdims=True))


def slow_optimal_backups(world, values):
    """With a discount, only the optimal values are left as they are by these."""
    P, R, _ = slow.tables(world)
    return (R + world.gamma * P[:, :, :-1] @ values).max(axis=1)


@pytest.mark.parametrize(("name", "options"), [*SEEKERS, ("policy-evaluation", {})], ids=str)
@settings(max_examples=40)
@given(grids(gammas=(0.0, 0.5, 0.9)))
def test_with_a_discount_a_planner_agrees_with_the_exact_solver(name, options, world):
    result = api.run(name, world, tolerance=1e-10, **options)
    assert_allclose(result.values, result.exact, atol=1e-7)
    if name == "policy-evaluation":
        assert_allclose(result.values, slow_values(world, result), atol=1e-7)
    else:
        assert_allclose(result.values, slow_optimal_backups(world, result.values), atol=1e-8)
    assert result.notes == []


@pytest.mark.parametrize(("name", "options"), SEEKERS, ids=str)
@settings(max_examples=60)
@given(grids(most_cells=12, gammas=(1.0,)))
def test_without_discount_a_planners_values_and_policy_are_optimal(name, options, world):
    result = api.run(name, world, tolerance=1e-10, **options)
    finite = np.isfinite(result.exact)
    assert np.array_equal(result.values[~finite], result.exact[~finite])
    assert_allclose(result.values, result.exact, atol=1e-5)
    assert_allclose(earned(result)[finite], result.exact[finite], atol=1e-5)
    assert_allclose(result.values[finite], slow_values(world, result)[finite], atol=1e-5)


@pytest.mark.parametrize("policy", ["random", "optimal", "left"])
@settings(max_examples=40)
@given(grids(most_cells=12, gammas=(1.0,)))
def test_without_discount_evaluation_is_always_right(policy, world):
    result = api.run("policy-evaluation", world, policy=policy, tolerance=1e-10, initial=3)
    assert_allclose(result.values, slow_values(world, result), atol=1e-5)
    assert_allclose(result.values, result.exact, atol=1e-5)


@pytest.mark.parametrize(
    ("order", "second", "sweeps"), [("synchronous", -1.75, 173), ("in-place", -1.9375, 114)]
)
def test_evaluation_sweeps_as_in_the_textbook(order, second, sweeps):
    early = api.run("policy-evaluation", "corners-4x4", order=order, sweeps=2)
    late = api.run("policy-evaluation", "corners-4x4", order=order, tolerance=1e-4)
    assert (value(early, "0,1"), late.work["sweeps"]) == (second, sweeps)
    assert "before the values had settled" in early.notes[0]


@pytest.mark.parametrize("gamma", [0.5, 0.7, 0.9, 0.99, 1])
def test_a_low_discount_saves_no_sweeps_between_two_exits(gamma):
    result = api.run("value-iteration", "corners-4x4", gamma=gamma, **IN_PLACE)
    assert (result.work["sweeps"], value(result, "0,1")) == (4, -1)
    assert result.policy == api.solve("corners-4x4").policy


@pytest.mark.parametrize(
    ("size", "backups"),
    [(4, [224, 3864, 3584]), (8, [1984, 23064, 20832]), (16, [16256, 113792, 96520])],
)
def test_backups_are_counted_exactly(size, backups):
    def count(name, **options):
        result = api.run(name, generate("two-exits", size, size), gamma=0.9, **IN_PLACE, **options)
        assert_allclose(result.values, -(1 - 0.9**steps) / (1 - 0.9), atol=1e-4)
        return result.work["backups"]

    diagonals = np.indices((size, size)).sum(axis=0).ravel()[1:-1]
    steps = np.minimum(diagonals, 2 * (size - 1) - diagonals)  # to the nearer exit
    wasteful = {"evaluation": "restart", "backup": "all"}
    counts = [count("policy-iteration", ties=ties, **wasteful) for ties in ("first", "keep")]
    assert [count("value-iteration"), *counts] == backups
    assert count("policy-iteration") < min(counts)


@pytest.mark.parametrize(("name", "options"), SEEKERS, ids=str)
def test_a_number_of_sweeps_is_kept_to_past_convergence(name, options):
    result = api.run(name, "corners-4x4", sweeps=500, **options)
    assert result.work["sweeps"] == 500
    if options.get("evaluation") != "restart":  # which may stop partway through an evaluation
        assert result.values.tolist() == [-min(r + c, 6 - r - c) for r, c in np.ndindex(4, 4)][1:-1]


def test_policy_iteration_stops_where_actions_tie():
    result = api.run("policy-iteration", grid("..../..../..../...G", slip=0.2))
    assert result.values[0] == pytest.approx(-5.340640, abs=1e-5)
    assert result.work["sweeps"] < 500


def test_evaluating_a_policy_that_never_terminates_ends_at_once_and_says_so():
    result = api.run("policy-evaluation", grid("..G", gamma=1), policy="left")
    assert result.work["sweeps"] == 1 and np.isneginf(result.values).all()
    assert "never finish" in result.notes[0]


def test_policy_iteration_recovers_from_a_policy_that_never_terminates():
    result = api.run("policy-iteration", grid("..G", gamma=1), policy="left")
    assert result.values.tolist() == [-2, -1]


def test_policy_iteration_recovers_where_every_action_is_worth_minus_infinity():
    world = grid("......G", gamma=1, slip=0.2)
    result = api.run("policy-iteration", world, policy="left")
    assert_allclose(result.values, np.arange(-6, 0) / 0.8, atol=1e-5)


def test_a_planner_that_settles_on_a_wrong_value_says_so():
    legend = {"T": {"reward": 1, "to": [0, 3]}, "P": {"when": "leave", "reward": -2, "ends": True}}
    world = grid("ST#P", gamma=1, step=0, legend=legend)
    assert api.run("value-iteration", world).values[0] == 0
    result = api.run("value-iteration", world, initial=0)
    assert (result.values[0], result.exact[0]) == (1, 0)
    assert "from the exact answer" in result.notes[0]
    assert api.run("policy-iteration", world).values[0] == 0


SHORT_ROUNDS = {"evaluation_sweeps": 3, "order": "in-place"}
RESTARTS = {"evaluation": "restart", "ties": "keep"}
TRAP = {"T": {"when": "leave", "reward": -1, "to": [0, 2]}}
TELEPORTERS = {"A": {"reward": -3, "to": [1, 2]}, "B": {"reward": 1, "to": [0, 0]}}
GUSTY = {"moves": "king", "wind": [0, 1, 0], "gusts": True, "legend": TELEPORTERS}


@pytest.mark.parametrize(
    ("world", "options", "optimal"),
    [
        pytest.param(
            grid("G.T", gamma=1, legend=TRAP),
            SHORT_ROUNDS,
            [-1, -np.inf],
            id="the first policy risks a trap",
        ),
        pytest.param(
            grid("SG", gamma=1, bump=0), SHORT_ROUNDS, [0], id="resting keeps an old cost"
        ),
        pytest.param(
            grid("././.", gamma=1, step=0, bump=-1),
            RESTARTS,
            [0, 0, 0],
            id="resting beats a policy that never finishes",
        ),
        pytest.param(
            grid(".../A.G/.#B", gamma=1, step=-0.04, bump=0, **GUSTY),
            RESTARTS,
            [0.8, 0.76, 0.8, 0.84, 0],
            id="resting wins by a hair",
        ),
    ],
)
def test_policy_iteration_is_not_held_back_by_an_earlier_policy(world, options, optimal):
    assert_allclose(api.run("policy-iteration", world, **options).values, optimal, atol=1e-4)


def test_policy_iteration_that_restarts_short_evaluations_says_why_it_is_off():
    result = api.run("policy-iteration", "cliff", evaluation="restart", evaluation_sweeps=2)
    assert "never sees more than its 2 sweeps ahead" in result.notes[0]
