"""The exact solver on MDPs of every shape, against plain solvers."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from rlgui.engine.exact import solution
from rlgui.engine.exact.backward_induction import backward_induction
from rlgui.engine.exact.linear_systems import solve_chain
from rlgui.engine.exact.modified_policy_iteration import modified_policy_iteration
from rlgui.engine.exact.shape import is_map
from rlgui.engine.mdp import action_values, links_on_demand
from rlgui.engine.support import carry_on
from rlgui.engine.worlds import Model
from rlgui.engine.worlds.grid import generate
from scipy import sparse

import rlgui
from tests.engine import slow
from tests.engine.example_worlds import earned
from tests.engine.random_mdps import family, graph, plain_optimum, random_rows

seeds = st.integers(0, 2**32)
SHAPES = "sparse", "dense", "banded", "ring", "acyclic", "clusters"


def solved(mdp):
    return solution.optimal(mdp, links_on_demand(mdp))


@settings(max_examples=400)
@given(seeds, st.sampled_from([1, 1, 1, 0.9, 0]))
def test_each_method_gives_the_best_of_all_policies_or_declines(seed, gamma):
    rows = random_rows(seed, most_states=4)
    model, right = Model(graph(rows, gamma=gamma)), slow.best_of_rows(rows, gamma)
    assert_allclose(model.optimal().values, right, atol=1e-9)
    mdp, links = model.mdp, model.find_links
    methods = (
        backward_induction(mdp),
        modified_policy_iteration(mdp, links, carry_on),
        solution.ascend(mdp, links, carry_on),
    )
    for found in filter(None, methods):
        assert_allclose(found.values, right, atol=1e-9)
    assert gamma == 1 or methods[1]


@settings(max_examples=200)
@given(seeds, st.sampled_from([1, 1, 0.95]))
def test_the_policy_is_allowed_and_earns_the_optimal_values(seed, gamma):
    result = rlgui.solve(graph(random_rows(seed, most_states=30), gamma=gamma))
    finite = np.isfinite(result.values)
    assert result.snapshot.model.mdp.allowed[np.flatnonzero(finite), result.choice[finite]].all()
    assert_allclose(earned(result)[finite], result.values[finite], atol=1e-8)


@pytest.mark.parametrize(
    "algorithm", ["value-iteration", "policy-iteration", "prioritized-sweeping"]
)
@settings(max_examples=60)
@given(seed=seeds, gamma=st.sampled_from([1, 1, 0.9]))
def test_a_planner_ends_on_the_best_of_all_policies(algorithm, seed, gamma):
    rows = random_rows(seed, most_states=4)
    result = rlgui.run(algorithm, graph(rows, gamma=gamma))
    assert_allclose(result.values, slow.best_of_rows(rows, gamma), rtol=2e-3, atol=1e-3)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("gamma", "more"),
    [(0.5, {}), (0.9999, {}), (1, {"ending": 0.01}), (0.9, {"rewarded": 0.02})],
    ids=str,
)
def test_a_family_has_the_values_and_the_policy_of_plain_policy_iteration(shape, gamma, more):
    mdp = family(shape, 150 if shape == "dense" else 700, gamma, seed=1, **more)
    (V, Q), found = plain_optimum(mdp), solved(mdp)
    assert_allclose(found.values, V, rtol=0, atol=1e-10 * np.abs(V).max())
    assert_allclose(Q[np.arange(len(V)), found.policy], V, rtol=0, atol=1e-10 * np.abs(V).max())


@pytest.mark.parametrize("gamma", [0.5, 0.99])
def test_hundreds_of_actions_with_and_without_exploring(gamma):
    mdp = family("sparse", 120, gamma, actions=400)
    assert_allclose(solved(mdp).values, plain_optimum(mdp)[0], rtol=1e-10)
    soft = solution.optimal_soft(mdp, links_on_demand(mdp), 0.3)
    assert solution.room_to_blend(mdp, 400) > 10**7  # so it went policy by policy
    assert_allclose(0.7 * soft.q.max(axis=1) + 0.3 * soft.q.mean(axis=1), soft.values, rtol=1e-10)


@pytest.mark.parametrize(
    ("shape", "gamma"), [("sparse", 0.99), ("clusters", 0.99999), ("exits", 1), ("ring", 0.999)]
)
def test_a_large_mdp_satisfies_the_bellman_equation(shape, gamma):
    mdp = family(shape, 12_000, gamma)
    V = solved(mdp).values
    assert_allclose(action_values(mdp, mdp.with_terminal(V)).max(axis=1), V, rtol=1e-11, atol=1e-11)


@pytest.mark.parametrize(
    ("shape", "n", "local"),
    [("banded", 900, True), ("ring", 900, True), ("sparse", 900, False), ("sparse", 90, False)],
)
def test_each_way_to_solve_a_chain_agrees_with_dense_elimination(shape, n, local):
    mdp = family(shape, n, 0.99, actions=1)
    values, doubtful = solve_chain(mdp, np.arange(n), np.zeros(n), local, carry_on)
    assert_allclose(values, plain_optimum(mdp)[0], rtol=1e-11)
    assert not doubtful.any()


def test_only_maps_are_taken_for_maps():
    assert is_map(generate("rooms", 80, 80).but(moves="king", slip=0.2).compile()[0])
    assert not is_map(family("sparse", 5000, 0.9, rewarded=0.01))
    assert not is_map(family("banded", 5000, 0.9))


def test_a_far_state_of_a_well_mixed_mdp_keeps_its_digits():
    n, tail = 300, 100
    P, R = rlgui.to_arrays(
        graph([[s, "a", (s * k + 1) % n, 0.25, s % 7] for s in range(n) for k in (2, 3, 5, 7)])
    )
    chain = np.zeros((n + 1 + tail,) * 2)
    chain[: n + 1, : n + 1] = P[:, 0]
    chain[np.arange(n + 1, len(chain)), [0, *range(n + 1, len(chain) - 1)]] = 1
    V = rlgui.solve(
        rlgui.from_arrays([sparse.csr_array(chain)], np.r_[R[:, 0], np.zeros(tail)], gamma=0.5)
    ).values
    assert_allclose(V[n + 1 :], V[0] * 0.5 ** np.arange(1, tail + 1), rtol=1e-9)
    assert V[n] == 0


def test_a_long_row_out_of_order_is_not_read_as_dense():
    order = [0, 2, 1, *range(3, 40)]
    rows = [[s, "a", "end", 1, s] for s in range(40)] + [
        ["hub", "a", t, (t + 1) / 820, 0] for t in order
    ]
    assert rlgui.solve(graph(rows, gamma=1)).values[-1] == pytest.approx(
        sum(t * (t + 1) for t in order) / 820
    )


def test_gains_and_costs_that_cancel_under_a_policy_are_not_a_rest():
    world = graph([["s", "gain", "s", 1, 1], ["s", "lose", "s", 1, -1]], gamma=1)
    assert rlgui.solve(world, "random").values.tolist() == [-np.inf]


@pytest.mark.parametrize(("n", "gamma"), [(30, 0.99), (100, 0.99999), (700, 0.9999)])
def test_a_huge_value_elsewhere_costs_the_others_no_digits(n, gamma):
    random = np.random.default_rng(12)
    P, R = random.dirichlet(np.full(n, 0.1), (n, 2)), random.normal(size=(n, 2))
    alone = plain_optimum(rlgui.from_arrays(P, R, gamma=gamma).compile()[0])[0]
    P, R = np.pad(P, ((0, 1), (0, 0), (0, 1))), np.r_[R, [[-1e6] * 2]]
    P[n, :, n] = 1
    assert_allclose(rlgui.solve(rlgui.from_arrays(P, R, gamma=gamma)).values[:n], alone, rtol=1e-8)
