"""The classic worlds against their sources."""

import gymnasium
import numpy as np
import pytest
from scipy.stats import poisson

import rlgui
from tests.engine.example_worlds import action, value


@pytest.mark.parametrize(
    ("world", "values", "policy"),
    [
        ("student", [6, 6, 8, 10], ["quit", "study", "study", "study"]),
        ("recycling-robot", [25.4237, 22.8814], ["search", "recharge"]),
        ("racing-car", [15.5, 14.5], ["fast", "slow"]),
        ("forest", [26.244, 29.484, 33.484], ["wait"] * 3),
        ("maximization-bias", [0, -0.1], ["right", "1"]),
        ("infinite-variance", [1], ["left"]),
        ("short-corridor", [-3, -2, -1], ["right", "left", "right"]),
        ("random-walk-19", np.arange(-9, 10) / 10, ["step"] * 19),
    ],
)
def test_a_small_world_has_its_known_answer(world, values, policy):
    result = rlgui.solve(world)
    assert result.values == pytest.approx(values, abs=5e-5)
    assert result.policy == policy


def test_given_policies_and_first_sweeps():
    assert rlgui.solve("student", "random").values == pytest.approx(
        np.array([-30, -17, 35, 96]) / 13
    )
    assert rlgui.solve("short-corridor", "random").start_value == pytest.approx(-12)
    sweeps = [
        rlgui.run("value-iteration", "racing-car", gamma=1, sweeps=k).values.tolist()
        for k in (1, 2)
    ]
    assert sweeps == [[2, 1], [3.5, 2.5]]


def test_the_gambler():
    result = rlgui.solve("gambler")
    assert result.states == [str(capital) for capital in range(1, 100)]
    assert result.values[[0, 24, 49, 74, 98]] == pytest.approx(
        [0.002066, 0.16, 0.4, 0.64, 0.964333], abs=5e-7
    )
    for snapshot in result.snapshot, rlgui.run("value-iteration", "gambler").snapshot:
        assert snapshot.model.action_names(snapshot.arrows(np.array([50]))) == ["1 49"]
    assert action(result, "51") == "1"
    assert value(rlgui.solve("gambler", heads=0.55, goal=10), "1") == pytest.approx(
        (1 - 9 / 11) / (1 - (9 / 11) ** 10)
    )
    assert rlgui.check("gambler", [0, *result.values, 0]).ok


def test_the_car_rental():
    result = rlgui.solve("car-rental")
    values = [value(result, state) for state in ("0,0", "10,10", "20,20")]
    assert values == pytest.approx([421.414, 574.948, 636.990], abs=5e-4)
    assert (action(result, "20,0"), action(result, "0,20")) == ("5", "-4")
    run = rlgui.run("policy-iteration", "car-rental", policy="0")
    assert run.snapshot.algorithm.rounds == 4 + 1  # the last changes nothing
    assert rlgui.check("car-rental", result.values.reshape(21, 21)).ok


def test_a_small_car_rental_against_a_sum_over_all_requests_and_returns():
    rules = {"requests_1": 1.5, "requests_2": 0.5, "returns_1": 0.7, "returns_2": 2, "move_cost": 3}
    P, R = rlgui.to_arrays(rlgui.load("car-rental", cars=2, most_moved=1, **rules))
    asked_1, asked_2, back_1, back_2 = counts = np.ogrid[:20, :20, :20, :20]
    p = np.prod(np.broadcast_arrays(*map(poisson.pmf, counts, list(rules.values())[:4])), axis=0)
    first, second = 1, 2  # from 2,2 after moving one car, which is lost
    to = 3 * np.minimum(np.maximum(first - asked_1, 0) + back_1, 2) + np.minimum(
        np.maximum(second - asked_2, 0) + back_2, 2
    )
    assert P[8, 2] == pytest.approx(np.bincount(np.broadcast_to(to, p.shape).ravel(), p.ravel()))
    assert R[8, 2] == pytest.approx(
        10 * (p * (np.minimum(asked_1, first) + np.minimum(asked_2, second))).sum() - 3
    )
    assert R[0].tolist() == [-np.inf, 0, -np.inf]


def test_the_taxi_is_gymnasiums_transition_by_transition():
    name = max(name for name in gymnasium.registry if name.startswith("Taxi-v"))
    theirs, ours = gymnasium.make(name).unwrapped, rlgui.gym_env("taxi")
    assert ours.P == theirs.P
    assert ours.initial_state_distrib == pytest.approx(theirs.initial_state_distrib)
    assert rlgui.solve("taxi").start_value == pytest.approx(6.327464, abs=1e-6)
    assert rlgui.solve("taxi", gamma=1).start_value == pytest.approx(7.93)


def test_the_long_walk():
    result = rlgui.solve("random-walk-1000")
    assert value(result, "1000") == pytest.approx(0.9220, abs=5e-5)
    assert result.start_value == value(result, "500")


def test_a_bandits_rewards_have_its_means_and_its_noise():
    world = rlgui.load("bandit", arms=3, noise=2, draw=5)
    result = rlgui.run("mc-control", world, episodes=60_000, epsilon=1)
    assert result.q[0] == pytest.approx(rlgui.solve(world).q[0], abs=0.05)
    assert result.snapshot.algorithm.entries()["spread"][0] == pytest.approx([4] * 3, rel=0.05)
    env = rlgui.gym_env(world)
    rewards = [env.step(1)[1] for seed in range(3000) if env.reset(seed=seed)]
    assert (np.mean(rewards), np.std(rewards)) == pytest.approx((result.q[0, 1], 2), abs=0.12)
    assert rlgui.solve(world, draw=6).values != rlgui.solve(world).values


def test_q_learning_is_fooled_by_noise_and_double_q_learning_less():
    def lefts(algorithm):
        runs = (
            rlgui.run(algorithm, "maximization-bias", alpha=0.1, episodes=40, seed=s)
            for s in range(60)
        )
        return np.mean([run.snapshot.algorithm.action_visits(0)[0] for run in runs]) / 40

    assert lefts("q-learning") > 0.75 > 0.45 > lefts("double-q")


def test_dyna_averages_noisy_rewards_instead_of_keeping_each():
    result = rlgui.run("dyna-q", "bandit", episodes=50_000, epsilon=1)
    assert result.snapshot.algorithm.learned.length.tolist() == [[1] * 10]
    assert result.q == pytest.approx(rlgui.solve("bandit").q, abs=0.06)


@pytest.mark.parametrize(
    ("algorithm", "world"),
    [
        (
            "off-policy-prediction",
            "racing-car",
        ),  # whose optimal policy never ends, though others do
        ("off-policy-control", "racing-car"),
        ("off-policy-prediction", "car-rental"),
        ("q-learning", "gambler"),  # with fifty noisy actions
        ("double-q", "car-rental"),
    ],
)
def test_a_learners_defaults_reach_the_target(algorithm, world):
    result = rlgui.run(algorithm, world)
    assert result.start_value == pytest.approx(
        result.snapshot.algorithm.start_value(result.exact), rel=0.05
    )
