"""Worlds from arrays and from Gymnasium."""

from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import rlgui

TAXI = max(name for name in gymnasium.registry if name.startswith("Taxi-v"))


@given(st.integers(0, 2**32))
def test_every_form_of_the_arrays_has_the_values_of_plain_value_iteration(seed):
    random = np.random.default_rng(seed)
    n, k = random.integers(1, 5, 2)
    P = (
        random.random((n, k, n)) * (random.random((n, k, n)) < 0.6)
        + np.eye(n)[random.integers(n, size=(n, k))]
    )
    P /= P.sum(axis=2, keepdims=True)
    full = random.normal(size=P.shape)
    for R in full[:, 0, 0], full[..., 0], full:
        V, each = np.zeros(n), R.reshape(R.shape + (1,) * (3 - R.ndim))
        for _ in range(45):
            V = (P * (each + 0.5 * V)).sum(axis=2).max(axis=1)
        for form in np.array, sparse.csr_matrix, sparse.coo_array, np.ndarray.tolist:
            by_action = (
                [form(P[:, a]) for a in range(k)],
                [form(R[:, a]) for a in range(k)] if R is full else R,
            )
            assert rlgui.solve(rlgui.from_arrays(*by_action, gamma=0.5)).values == pytest.approx(V)
        result = rlgui.solve(rlgui.from_arrays(P, R), gamma=0.5)
        assert result.values == pytest.approx(V)
    assert (result.states, result.actions) == ([*map(str, range(n))], [*map(str, range(k))])


def test_an_empty_row_or_a_reward_of_minus_infinity_bars_an_action():
    P = np.array([[[0, 0], [0, 1], [0, 1]], [[0, 0]] * 3])
    world = rlgui.from_arrays(P, [[9, -np.inf, -1], [0, 0, 0]])
    result = rlgui.solve(world)
    assert (world.gamma, result.values.tolist(), result.policy[0]) == (0.9, [-1, 0], "2")
    assert rlgui.gym_env(world).P[0][0] == [(1, 1, -1, False)]


@pytest.mark.parametrize(
    ("P", "R", "complaint"),
    [
        (np.ones((2, 1, 2)), np.zeros(2), "state '0', action '0': the probabilities sum to 2"),
        (np.ones((2, 3, 3)) / 3, np.zeros(3), r"not \(2, 3, 3\); for \[a, s, s′\], pass list"),
        (np.ones((2, 1, 2)) / 2, np.zeros(3), r"R has the shape \(3,\)"),
        ([np.eye(2), np.eye(3)], np.zeros(2), r"P\[1\] has the shape"),
        (np.ones((1, 1, 1)), [np.nan], "a reward should be"),
        (np.array(None), 0, "not an array of real numbers"),
        ("P", 0, "not an array of real numbers"),
        ([sparse.eye_array(6_000_000)], 0, "past the limit of 5,000,000"),
    ],
)
def test_bad_arrays_are_refused(P, R, complaint):
    with pytest.raises(rlgui.InputError, match=complaint):
        rlgui.from_arrays(P, R)


def plain_values(P, gamma=0.9):
    V = dict.fromkeys(P, 0)
    for _ in range(170):
        for s, actions in P.items():
            V[s] = max(
                sum(p * (r + gamma * V[t] * (not done)) for p, t, r, done in each)
                for each in actions.values()
            )
    return V


@pytest.mark.parametrize(
    ("name", "settings", "kind"),
    [
        ("FrozenLake-v1", {}, "grid"),
        ("FrozenLake8x8-v1", {"is_slippery": False}, "grid"),
        ("FrozenLake-v1", {"desc": ["SFH", "SFG"]}, "grid"),
        ("CliffWalking-v1", {}, "grid"),
        ("CliffWalking-v1", {"is_slippery": True}, "grid"),
        (TAXI, {}, "taxi"),
        (TAXI, {"is_rainy": True}, "mdp"),
    ],
    ids=str,
)
def test_an_environment_has_the_values_and_the_action_numbers_of_its_table(name, settings, kind):
    env = gymnasium.make(name, **settings)
    P, result = env.unwrapped.P, rlgui.solve(env)
    model, V = result.snapshot.model, plain_values(P)
    assert model.world.kind == kind
    for s, value, a in zip(
        model.world.observations(model)[0], result.values, result.choice, strict=False
    ):
        assert value == pytest.approx(V[s], abs=1e-5)
        assert sum(p * (r + 0.9 * V[t] * (not done)) for p, t, r, done in P[s][a]) == pytest.approx(
            value, abs=1e-5
        )
    assert rlgui.check(env, list(V.values()), tolerance=1e-4).ok


def test_a_lake_whose_table_was_changed_is_no_longer_a_grid():
    env = gymnasium.make("FrozenLake-v1")
    env.unwrapped.P[0][0] = [(1.0, 15, 7, True)]
    world = rlgui.load(env, gamma=1)
    assert (world.kind, rlgui.solve(world).start_value) == ("mdp", 7)
    assert set(world.terminal) == {"5", "7", "11", "12", "15"}
    assert rlgui.gym_env(world).P[0][0] == [(1, 15, 7, True)]


def test_blackjack_with_and_without_naturals():
    assert rlgui.load(gymnasium.make("Blackjack-v1")).but(title="") == rlgui.load(
        "blackjack", title=""
    )
    plain = rlgui.solve(gymnasium.make("Blackjack-v1", sab=False))
    assert plain.values == pytest.approx(rlgui.solve("blackjack").values)
    assert plain.start_value == pytest.approx(-0.04656, abs=1e-5)


@pytest.mark.parametrize(
    ("env", "complaint"),
    [
        (gymnasium.make("CartPole-v1"), "has no table P"),
        (gymnasium.make("Blackjack-v1", natural=True, sab=False), "3:2"),
        (gymnasium.make(TAXI, fickle_passenger=True), "fickle"),
        (
            gymnasium.wrappers.TransformReward(gymnasium.make("FrozenLake-v1"), abs),
            "TransformReward",
        ),
        (SimpleNamespace(unwrapped=SimpleNamespace(P={0: {0: [(1, 0)]}})), "should list"),
        ("FrozenLak-v1", "did you mean 'FrozenLake-v1'"),
        ("os:Lake-v1", "unknown world"),
        (3, "is not a world"),
    ],
)
def test_what_has_no_exact_answer_is_refused(env, complaint):
    with pytest.raises(rlgui.InputError, match=complaint):
        rlgui.load(env)


def test_the_command_imports_an_environment(cli, tmp_path):
    settings = "--with", "is_slippery=false", "--with", "map_name=8x8"
    assert (
        cli(
            "import", "FrozenLake-v1", "-o", tmp_path / "w.toml", "--gamma", 0.5, *settings
        ).exit_code
        == 0
    )
    assert rlgui.solve(tmp_path / "w.toml").start_value == 0.5**13
    assert (
        "cannot make it"
        in cli("import", "FrozenLake-v1", "-o", tmp_path / "w.toml", "--with", "x=1").output
    )


@pytest.mark.parametrize("world", ["student", "gambler", "bandit", "taxi", "random-walk-19"])
def test_a_new_world_passes_gymnasiums_checks_and_comes_back(world):
    check_env(env := rlgui.gym_env(world), skip_render_check=True)
    assert rlgui.load(env) == rlgui.load(world)


@pytest.mark.parametrize("world", ["gambler", "taxi", "cliff", "random-walk-19", "FrozenLake-v1"])
def test_values_worked_out_from_the_arrays_are_checked_in_their_order(world):
    P, R = rlgui.to_arrays(world)
    V = rlgui.solve(rlgui.from_arrays(P, R, gamma=rlgui.load(world).gamma)).values
    assert rlgui.check(world, V).ok
    assert not rlgui.check(world, np.roll(V, 3)).ok


@pytest.mark.parametrize(
    "keys",
    [
        {"terminal": [0], "start": 2},
        {"terminal": [True, False, False], "start": [0, 0, 1]},
        {"terminal": ["0"], "start": "2"},
    ],
)
def test_terminal_states_and_the_start_by_number_or_by_name(keys):
    result = rlgui.solve(rlgui.from_arrays([np.eye(3)[[2, 0, 1]]], np.ones(3), gamma=1, **keys))
    assert (result.states, result.start_value) == (["1", "2"], 2)


@pytest.mark.parametrize(
    "text",
    [
        "cool 15.5\nwarm 14.5",
        "V(warm) = 14.5\nV(cool) = 15.5",
        "cool: 15.5, warm: 14.5",
        "cool,15.5\nwarm,14.5\noverheated,0",
    ],
)
def test_values_by_name_are_checked_as_people_type_them(text, tmp_path):
    (tmp_path / "v.txt").write_text(text)
    assert rlgui.check("racing-car", tmp_path / "v.txt").ok
    assert not rlgui.check("racing-car", tmp_path / "v.txt", gamma=0.8).ok


def test_the_commands_set_a_worlds_options(cli):
    for command in ["solve"], ["run", "value-iteration"]:
        assert "0.0625" in cli(*command, "gambler", "--set", "heads=0.25", "--set", "goal=4").output
