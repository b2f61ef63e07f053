"""Policy gradient and the learners that solve a learned model reach their targets by default."""

import numpy as np
import pytest
from rlgui.engine import api
from rlgui.engine.runs import GreedyReturn, latest_update, layer_of
from rlgui.engine.support import InputError

from tests.engine.example_worlds import begin, grid, rescaled

PIT = {"P": {"reward": -5, "ends": True}, "G": {"reward": 3, "ends": True}}
ROOM = grid("S..#./.#.P./....G", slip=0.2, legend=PIT, step=-0.1)
GRADIENTS = pytest.mark.parametrize("name", ["reinforce", "actor-critic"])


@GRADIENTS
@pytest.mark.parametrize("size", [1e-6, 1, 1e6])
def test_a_policy_gradient_finds_the_optimal_policy_with_rewards_of_any_size(name, size):
    result = api.run(name, rescaled(ROOM, size), episodes=40_000, scout_after=1000)
    optimal = result.snapshot.algorithm.start_value(result.exact)
    assert GreedyReturn().of(result.snapshot.algorithm) == pytest.approx(optimal, rel=0.02)
    assert result.start_value == pytest.approx(optimal, rel=0.1)


@GRADIENTS
def test_a_policy_gradient_comes_back_to_the_cliffs_edge_after_it_has_shunned_it(name):
    result = api.run(name, "cliff", episodes=150_000, scout_after=1000)
    assert GreedyReturn().of(result.snapshot.algorithm) == pytest.approx(-13, abs=0.2)


def test_reinforce_finds_the_short_corridors_stochastic_policy():
    result = api.run("reinforce", "short-corridor", episodes=100_000)
    assert result.values == pytest.approx(result.exact, rel=0.03)
    assert result.probabilities[:, 1] == pytest.approx(2 - 2**0.5, abs=0.03)
    assert result.snapshot.algorithm.best_return()[1] == pytest.approx(-11.657, abs=1e-3)


@pytest.mark.parametrize("name", ["batch-td", "prioritized-dyna"])
def test_solving_a_learned_model_comes_near_the_exact_values(name):
    result = api.run(name, ROOM, episodes=20_000, exploring_starts=True)
    assert result.values == pytest.approx(result.exact, abs=0.1)


@GRADIENTS
@pytest.mark.parametrize("block", [1, 2])
def test_the_update_on_show_is_that_of_the_action_taken(name, block):
    run = begin(name, ROOM, alpha=0.5, block=block)
    run.advance(count=3)
    snapshot = run.snapshot()
    s, a = snapshot.algorithm.steps[["state", "action"]][-1].item()
    step = latest_update(snapshot, s).ascent
    assert step.action == a and 0 < step.gradient < 1
    assert step.new == snapshot.algorithm.entries()["value"][s, a]
    assert step.new == pytest.approx(step.old + 0.5 * step.error * step.gradient)
    pi = layer_of(snapshot, "policy").q(np.array([s]))[0]
    weights = np.exp(snapshot.algorithm.entries()["value"][s])
    assert pi == pytest.approx(weights / weights.sum())


@pytest.mark.parametrize("name", ["mc-control", "sarsa", "dyna-q", "actor-critic"])
def test_a_budget_in_steps_ends_within_an_episode(name):
    assert api.run(name, "windy", steps=777).work["steps"] == 777
    assert api.run(name, "bandit", steps=777, episodes=5).work == {"episodes": 5, "steps": 5}


def test_an_option_that_makes_no_difference_is_named():
    assert "Temperature τ has no effect" in api.run("sarsa", ROOM, temperature=3, steps=1).notes[0]
    with pytest.raises(InputError, match="unknown key 'selection'"):
        api.run("off-policy-control", ROOM, selection="ucb")


def test_it_says_that_epsilon_has_no_effect_beside_a_behaviour_policy():
    notes = api.run("off-policy-control", ROOM, behavior="random", epsilon=0.2, steps=1).notes
    assert "ε has no effect, as the behaviour policy chooses the actions." in notes
