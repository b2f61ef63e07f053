"""An episode that reaches the step limit is truncated, not terminated."""

import pytest
from numpy.testing import assert_allclose
from rlgui.engine import api
from rlgui.engine.algorithms import ALGORITHMS

from tests.engine.example_worlds import grid

LEARNERS = [name for name, algorithm in ALGORITHMS.items() if algorithm.unit == "episode"]


@pytest.mark.parametrize("name", LEARNERS)
def test_estimates_from_truncated_episodes_approach_the_exact_values(name):
    world = grid("....G", gamma=1, slip=0.2)
    n = 30_000 if name == "batch-td" else 1_500_000  # which goes over them all, each time
    result = api.run(name, world, episodes=n, max_steps=3, exploring_starts=True)
    assert_allclose(result.values, result.exact, rtol=0.03)
    assert any(f"of {n:,} episodes were truncated" in note for note in result.notes)


@pytest.mark.parametrize("options", [{}, {"visits": "every"}, {"max_steps": 5}], ids=str)
def test_monte_carlo_converges_in_a_world_that_never_ends(options):
    episodes = 2_000_000 // options.get("max_steps", 200)
    result = api.run("mc-prediction", "teleport-5x5", episodes=episodes, **options)
    assert_allclose(result.values, result.exact, atol=0.15)


@pytest.mark.parametrize("world", ["corners-4x4", "cliff", "windy", "frozen-lake-8x8"])
def test_by_default_even_a_random_walk_is_seldom_truncated(world):
    assert api.run("mc-prediction", world, episodes=50).snapshot.algorithm.now("truncated") <= 1


def test_a_limit_that_is_never_reached_changes_nothing():
    a, b = (api.run("mc-prediction", "corners-4x4", episodes=50, max_steps=n) for n in (None, 999))
    assert a.values.tobytes() == b.values.tobytes()


@pytest.mark.parametrize("name", ["mc-control", "off-policy-control", "sarsa", "q-learning"])
def test_an_agent_that_never_explores_still_finishes_its_episodes(name):
    result = api.run(name, "cliff", epsilon=0, episodes=200)
    assert result.work["episodes"] == 200 and result.work["steps"] < 200 * 200
