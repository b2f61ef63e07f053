"""Where shared estimates, shared policies and softmax learners come to rest."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pytest
from numpy.testing import assert_allclose
from rlgui.engine import api

from tests.engine.example_worlds import value
from tests.engine.random_mdps import graph

STATES, BLOCK, ACTIONS = 7, 3, "ab"


def target(algorithm, world, **options):
    """What a run is held against, without running it."""
    return api.start(algorithm, world, options).target


@pytest.mark.parametrize(
    ("algorithm", "first", "last"),
    [("mc-prediction", -0.8301, 0.8301), ("td-prediction", -0.6932, 0.7305)],
)
def test_the_outer_blocks_of_the_long_walk_rest_where_figures_9_1_and_9_2_have_them(
    algorithm, first, last
):
    exact = target(algorithm, "random-walk-1000", block=100)
    assert_allclose(exact.values[:100], first, rtol=0, atol=5e-5)
    assert_allclose(exact.values[-100:], last, rtol=0, atol=5e-5)
    assert exact.true[-1] == pytest.approx(0.9220, abs=5e-5)


GRADIENT_STEPS = {"alpha": 2**-13, "value_alpha": 2**-9}


@pytest.mark.parametrize("first", ["left", "random", "right"])
@pytest.mark.parametrize("algorithm", ["reinforce", "actor-critic"])
def test_the_best_shared_policy_of_the_short_corridor_is_that_of_example_13_1(algorithm, first):
    run = api.start(algorithm, "short-corridor", GRADIENT_STEPS | {"block": 3, "policy": first})
    p = 2 - 2**0.5
    assert_allclose(run.algorithm.best_policy(), [[1 - p, p]] * 3, rtol=0, atol=1e-5)
    assert run.algorithm.best_return()[1] == pytest.approx(-11.657, abs=5e-4)


def test_reinforce_comes_to_the_best_shared_policy_of_the_short_corridor():
    result = api.run("reinforce", "short-corridor", block=3, episodes=20_000, **GRADIENT_STEPS)
    assert result.probabilities[0, 1] == pytest.approx(2 - 2**0.5, abs=0.03)


class Dense(NamedTuple):
    world: object
    P: np.ndarray  # [state, action, next state]; what a row lacks of 1 ends the episode
    R: np.ndarray  # [state, action]


@cache
def random_mdp(seed, gamma, ending):
    """Each step ends the episode with a probability of `ending` to twice that. It mostly goes to a
    neighbour, as the methods' fixed points would hardly differ in a world that mixed quickly."""
    random, shape = np.random.default_rng(seed), (STATES, len(ACTIONS))
    s = np.arange(STATES)
    P = random.random((*shape, STATES)) * (1e-3 + (abs(s[:, None, None] - s) == 1))
    P *= (1 - ending * random.uniform(1, 2, (*shape, 1))) / P.sum(axis=2, keepdims=True)
    R = random.random(shape) + s[:, None]
    rows = [[s, ACTIONS[a], to, P[s, a, to], R[s, a]] for s, a, to in np.ndindex(P.shape)]
    if ending:
        rows += [[s, ACTIONS[a], "end", 1 - P[s, a].sum(), R[s, a]] for s, a in np.ndindex(shape)]
    return Dense(graph(rows, gamma=gamma, start=0, terminal=["end"] * bool(ending)), P, R)


def plain_fixed_point(P, r, gamma, starts, limit, n, lam):
    """By the forward view: the w at which Σₜ E[(Gₜ − v̂(Sₜ)) x(Sₜ)] = 0, over an episode of at most
    `limit` steps. A return is linear in w, and is kept as a matrix to multiply (w, 1) by."""
    X = np.eye(-(-STATES // BLOCK))[np.arange(STATES) // BLOCK]
    estimate, reward = np.c_[X, 0 * r], np.c_[0 * X, r]
    returns = [estimate]  # by the number of steps that they may look ahead
    for _ in range(min(n, limit)):
        returns.append(reward + gamma * P @ ((1 - lam) * estimate + lam * returns[-1]))
    total, here = 0, starts
    for t in range(limit):
        total += X.T @ (here[:, None] * (returns[min(n, limit - t)] - estimate))
        here = here @ P
    return X @ np.linalg.solve(total[:, :-1], -total[:, -1])


LONG = 400  # steps, which an episode that can end does not reach
METHODS = {  # an algorithm, its options, and the n and λ of its return
    "TD(0)": ("td-prediction", {}, 1, 1),
    "3-step TD": ("td-prediction", {"n": 3}, 3, 1),
    "TD(0.7)": ("td-prediction", {"lam": 0.7}, LONG, 0.7),
    "TD(1)": ("td-prediction", {"lam": 1}, LONG, 1),
    "Monte Carlo": ("mc-prediction", {}, LONG, 1),
}
CASES = {  # γ, the probability of ending, options, and the step limit that they come to
    "undiscounted": (1, 0.1, {}, LONG),
    "discounted": (0.8, 0.1, {}, LONG),
    "myopic": (0, 0.1, {}, LONG),
    "truncated": (0.9, 0.1, {"max_steps": 5}, 5),
    "truncated before n, undiscounted": (1, 0.1, {"max_steps": 2}, 2),
    "never ending": (0.75, 0, {}, 100),
    "never ending, truncated": (0.75, 0, {"max_steps": 6}, 6),
    "another start": (0.9, 0.1, {"start": "4"}, LONG),
    "exploring starts": (0.9, 0.1, {"exploring_starts": True}, LONG),
    "exploring starts, truncated": (0.9, 0.1, {"exploring_starts": True, "max_steps": 3}, 3),
    "one action": (0.9, 0.1, {"policy": "b"}, LONG),
}


def problem(method, case, seed):
    """An algorithm, a world, options, and the plain answer."""
    (algorithm, own, n, lam), (gamma, ending, options, limit) = METHODS[method], CASES[case]
    world, P, R = random_mdp(seed, gamma, ending)
    pi = np.array([0, 1] if options.get("policy") == "b" else [0.5, 0.5])
    starts = np.eye(STATES)[int(options.get("start", 0))]
    starts = np.full(STATES, 1 / STATES) if options.get("exploring_starts") else starts
    plain = plain_fixed_point(pi @ P, R @ pi, gamma, starts, limit, n, lam)
    return algorithm, world, own | options | {"block": BLOCK}, plain


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("method", METHODS)
def test_the_fixed_point_of_shared_estimates_is_that_of_plain_linear_algebra(method, case):
    for seed in range(2):
        algorithm, world, options, plain = problem(method, case, seed)
        assert_allclose(target(algorithm, world, **options).values, plain, rtol=0, atol=1e-8)


@pytest.mark.parametrize(
    "case", ["undiscounted", "never ending", "exploring starts", "exploring starts, truncated"]
)
@pytest.mark.parametrize("method", ["TD(0)", "3-step TD", "TD(0.7)", "Monte Carlo"])
def test_a_long_run_with_shared_estimates_comes_to_the_fixed_point(method, case):
    algorithm, world, options, plain = problem(method, case, seed=0)
    halving = 2 if method == "Monte Carlo" else 10  # TD has its early targets to forget
    result = api.run(algorithm, world, steps=3_000_000, alpha=1, alpha_halves=halving, **options)
    assert_allclose(result.values, plain, rtol=0.015)


def test_a_block_that_is_never_reached_has_its_true_values_and_leaves_the_others_alone():
    rows = [[0, "a", 1, 1, 1], [1, "a", "end", 1, 2], [2, "a", 3, 1, 5], [3, "a", "end", 1, 7]]
    world = graph(rows, gamma=1, start=0)
    assert_allclose(target("mc-prediction", world, block=2).values, [2.5, 2.5, 12, 7])
    assert_allclose(target("td-prediction", world, block=2).values, [3, 3, 12, 7])


def test_a_step_limit_that_holds_only_in_a_trap_does_not_cut_short_the_visits_before_it():
    # From 0 it takes 200 steps on average to reach 1. One episode in a billion is then trapped.
    rows = [[0, "a", 0, 0.995, 0], [0, "a", 1, 0.005, 0], [1, "a", 1, 0.995, 1]]
    rows += [[1, "a", "end", 0.005 - 5e-12, 1], [1, "a", 2, 5e-12, 1], [2, "a", 2, 1, 0]]
    result = api.run("mc-prediction", graph(rows, gamma=0.5, start=0), block=2, episodes=0)
    true = api.solve(result.snapshot.model.world)
    evenly = (value(true, "0") + value(true, "1")) / 2  # both are visited 200 times an episode
    assert result.exact[0] == pytest.approx(evenly, abs=1e-3)


def softmax(Q, temperature, epsilon):
    weights = np.exp((Q - Q.max(axis=1, keepdims=True)) / temperature)
    return (1 - epsilon) * weights / weights.sum(axis=1, keepdims=True) + epsilon / Q.shape[1]


@pytest.mark.parametrize("epsilon", [0, 0.2])
@pytest.mark.parametrize("temperature", [0.05, 1, 20])
@pytest.mark.parametrize(("gamma", "ending"), [(1, 0.1), (0.9, 0)])
def test_the_softmax_fixed_point_is_the_q_of_its_own_softmax(gamma, ending, temperature, epsilon):
    options = {"selection": "softmax", "temperature": temperature, "epsilon": epsilon}
    for seed in range(2):
        world, P, R = random_mdp(seed, gamma, ending)
        exact = target("sarsa", world, **options)
        V = (softmax(exact.q, temperature, epsilon) * exact.q).sum(axis=1)
        assert_allclose(exact.q, R + gamma * P @ V, rtol=0, atol=1e-7)
        assert_allclose(exact.values, exact.q.max(axis=1))


@pytest.mark.parametrize("algorithm", ["sarsa", "expected-sarsa", "mc-control"])
def test_a_long_run_by_softmax_comes_to_the_softmax_fixed_point(algorithm):
    world, options = random_mdp(0, 0.9, 0.1).world, {"selection": "softmax", "temperature": 2}
    result = api.run(algorithm, world, steps=3_000_000, alpha=1, alpha_halves=5, **options)
    assert_allclose(result.values, result.exact, rtol=0.02)
    assert np.all(api.solve(world).values > 1.04 * result.exact)  # so the test can tell them apart


def test_q_learning_by_softmax_is_still_held_against_the_optimal_values():
    world = random_mdp(0, 0.9, 0.1).world
    exact = target("q-learning", world, selection="softmax")
    assert_allclose(exact.values, api.solve(world).values)
