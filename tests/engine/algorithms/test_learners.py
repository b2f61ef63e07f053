"""The learners reach their targets, and are each other where theory says so."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from rlgui.engine import api
from rlgui.engine.algorithms import ALGORITHMS
from rlgui.engine.runs.measures import rms_error
from rlgui.engine.worlds.model import Model

from tests.engine.example_worlds import begin, grid

ROOM = grid("S../..G", slip=0.2)
# With longer ways or more slip, importance sampling has no finite variance to bound it by.
NOOK = grid("S./.G", slip=0.1)
NO_MEANS = "batch-td", "prioritized-dyna", "reinforce", "actor-critic"
LEARNERS = [
    # The others keep no running mean of sampled targets; test_other_learners.py has their targets.
    *((name, {}) for name, each in ALGORITHMS.items() if each.samples and name not in NO_MEANS),
    ("mc-prediction", {"visits": "every"}),
    ("off-policy-prediction", {"sampling": "ordinary", "visits": "first"}),
    ("off-policy-control", {"behavior": "random"}),
    ("td-prediction", {"n": 3}),
    ("td-prediction", {"lam": 0.7}),
    ("sarsa", {"n": 3}),
    ("sarsa", {"lam": 0.7}),
]


def trained(name, world, options, episodes, seed=0):
    options = options | ({"epsilon": 0.3} if ALGORITHMS[name].controls else {})
    result = api.run(name, world, episodes=episodes, exploring_starts=True, seed=seed, **options)
    assert not np.isnan(result.values).any()
    return result


def errors(result):
    learner, target = result.snapshot.algorithm, result.snapshot.target
    return learner.entries()["value"] - (target.q if learner.has_q else target.values[:, None])


def standard_errors_off(result):
    """The RMS, over the estimates, of each one's error as a multiple of its standard error."""
    learner = result.snapshot.algorithm
    entries = learner.entries()
    shares = entries["noise"]
    if learner.name == "dyna-q":  # replays are no new samples: the model's own error adds to theirs
        shares = shares + 1 / entries["visits"]
    return np.sqrt(np.nanmean(errors(result) ** 2 / (entries["spread"] * shares + 1e-8)))


@pytest.mark.parametrize(("name", "options"), LEARNERS, ids=str)
def test_on_blackjack_the_errors_are_as_large_as_sampling_makes_them(name, options):
    """The RMS of 200 or more independent standard scores is 1, give or take 0.05. Eligibility
    traces and replays use a sample more than once, which was measured to raise it to 1.15."""
    result = trained(name, "blackjack", options, 1_000_000)
    assert rms_error(result.values, result.exact) < 0.04
    reuses_samples = "lam" in options or name == "dyna-q"
    assert 0.75 < standard_errors_off(result) < (1.4 if reuses_samples else 1.3)


@pytest.mark.parametrize(("name", "options"), LEARNERS, ids=str)
def test_on_a_grid_the_mean_of_many_runs_is_on_target(name, options):
    """Here states recur, so targets are not independent, and a run's own standard errors are too
    small by up to 2.2 times. The scatter between seeds needs no such assumption."""
    results = [trained(name, NOOK, options, 80_000, seed) for seed in range(16)]
    each = np.array([errors(result) for result in results])
    t = each.mean(axis=0) / (each.std(axis=0, ddof=1) / np.sqrt(len(each)))
    # Under a random policy the few estimates err together, as one Student's t, which passes 4.5
    # once in 2,400 tries. Control has twelve freer ones, but also what is left of its early bias.
    plays_at_random = not ALGORITHMS[name].controls or "behavior" in options
    assert np.sqrt(np.mean(t**2)) < (4.5 if plays_at_random else 3.5)
    own = np.sqrt(np.mean([standard_errors_off(result) ** 2 for result in results]))
    assert own < (3 if plays_at_random else 2)
    mean = np.mean([result.values for result in results], axis=0)
    assert rms_error(mean, results[0].exact) < (0.06 if name.startswith("off-policy") else 0.025)


@pytest.mark.parametrize("name", ["mc-control", "sarsa", "expected-sarsa"])
def test_with_a_fixed_epsilon_the_target_is_the_optimal_epsilon_soft_policy(name):
    fixed, fading = (api.run(name, ROOM, episodes=1, epsilon_halves=h) for h in (None, 10))
    assert_allclose(fixed.exact, Model(ROOM).optimal_soft(0.1).q.max(axis=1))
    assert "ε-soft policy for ε 0.1" in fixed.notes[0]
    assert_array_equal(fading.exact, api.solve(ROOM).values)


def test_monte_carlo_with_exploring_starts_finds_the_blackjack_strategy():
    result = api.run("mc-control", "blackjack", episodes=3_000_000, exploring_starts=True)
    assert np.count_nonzero(result.choice != api.solve("blackjack").choice) <= 5


def test_q_learning_finds_the_edge_of_the_cliff_and_sarsa_keeps_off_it():
    bold, wary = (api.run(name, "cliff", episodes=5000) for name in ("q-learning", "sarsa"))
    model = bold.snapshot.model
    earned = [model.evaluate(model.always(result.choice)).start_value for result in (bold, wary)]
    assert earned in ([-13, -15], [-13, -17])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("expected-sarsa", {"epsilon": 0}), ("q-learning", {"epsilon": 0})),
        (("dyna-q", {"planning": 0}), ("q-learning", {})),
        (("td-prediction", {"lam": 1e-9}), ("td-prediction", {})),
        (("sarsa", {"lam": 1e-9}), ("sarsa", {})),
        (("td-prediction", {"n": 1000}), ("mc-prediction", {"visits": "every"})),
        (("off-policy-prediction", {"policy": "random"}), ("mc-prediction", {"visits": "every"})),
        (("off-policy-prediction", {"policy": "random", "visits": "first"}), ("mc-prediction", {})),
    ],
    ids=str,
)
def test_one_method_reduces_to_another(one, other):
    a, b = (api.run(n, ROOM, episodes=200, alpha_halves=1, **o).values for n, o in (one, other))
    assert_allclose(a, b, rtol=1e-9)


def test_lambda_1_is_monte_carlo_where_no_state_comes_twice():
    options = {"policy": "right", "episodes": 5, "alpha": 0.3}
    traces = api.run("td-prediction", grid("S...G"), lam=1, **options)
    assert_allclose(traces.values, api.run("mc-prediction", grid("S...G"), **options).values)


@pytest.mark.parametrize(("visits", "mean"), [("first", -2), ("every", -1.5)])
def test_first_visit_means_the_first(visits, mean):
    runs = (
        api.run("mc-prediction", grid("SG", gamma=1), episodes=1, visits=visits, seed=seed)
        for seed in range(100)
    )
    assert next(run for run in runs if run.work["steps"] == 2).values[0] == mean


def test_epsilon_is_spread_over_all_actions_the_greedy_one_included():
    result = api.run("q-learning", grid("SG"), epsilon=0.4, episodes=50_000)
    visits = result.snapshot.algorithm.entries()["visits"][0]
    assert_allclose(visits / visits.sum(), [0.1, 0.7, 0.1, 0.1], atol=0.007)


def test_a_seed_decides_the_run():
    a, b, c = (api.run("sarsa", ROOM, episodes=50, seed=seed).q for seed in (1, 1, 2))
    assert a.tobytes() == b.tobytes() != c.tobytes()


def test_a_natural_counts_as_an_episode_that_visits_no_state():
    run = begin("mc-prediction", "blackjack", policy="stick", episodes=200_000)
    run.advance()
    assert 1 - run.algorithm.work()["steps"] / 200_000 == pytest.approx(8 / 169, abs=0.002)
