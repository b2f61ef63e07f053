"""Any table of transitions becomes a valid MDP, or is refused with the place and the cause."""

from typing import ClassVar

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rlgui.engine.worlds.listed_world import ListedWorld
from rlgui.engine.worlds.model import Model

import rlgui

CAR = (
    ("cool", "slow", "cool", 1, 1),
    ("cool", "fast", "cool", 0.5, 2),
    ("cool", "fast", "warm", 0.5, 2),
    ("warm", "slow", "cool", 0.5, 1),
    ("warm", "slow", "warm", 0.5, 1),
    ("warm", "fast", "overheated", 1, -10),
)


class Listed(ListedWorld):
    kind: str = "listed"
    rows: tuple = CAR

    def transitions(self):
        return self.rows

    def terminal_states(self):
        return ["overheated"]


def test_the_racing_car_has_the_values_worked_out_by_hand():
    # V(cool) − V(warm) = 1, and their mean m = 1.5 + 0.9 m.
    result = rlgui.solve(Listed())
    assert (result.states, result.policy) == (["cool", "warm"], ["fast", "slow"])
    assert [*result.values, result.start_value] == pytest.approx([15.5, 14.5, 15])


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        (("cool", "slow", "warm", 0.1, 0), "state 'cool', action 'slow': .* sum to 1.1,"),
        (("cool", "slow", "cool", -0.5, 1), "action 'slow': a probability should be .* not -0.5"),
        (("cool", "slow", "cool", np.nan, 1), "a probability should be .* not nan"),
        (("cool", "wait", "cool", 0, 1), "action 'wait': the probabilities sum to 0,"),
        (("cool", "wait", "cool", 1, np.inf), "a reward should be within"),
        (
            ("cool", "wait", "wram", 1, 0),
            "next state 'wram' has no actions .*; did you mean 'warm'",
        ),
        (("overheated", "slow", "cool", 1, 0), "'overheated' has transitions of its own"),
    ],
)
def test_a_bad_transition_is_refused_by_name(row, complaint):
    with pytest.raises(rlgui.InputError, match=complaint):
        rlgui.solve(Listed(rows=(*CAR, row)))


def test_three_times_a_rounded_third_is_a_whole():
    rows = tuple(("a", "go", "overheated", 0.333, reward) for reward in (1, 2, 3))
    assert rlgui.solve(Listed(rows=rows)).values == pytest.approx([2], abs=1e-12)


@pytest.mark.parametrize("gamma", [0.9, 1])
def test_an_action_past_the_255th_can_be_the_optimal_one(gamma):
    world = Listed(
        rows=tuple(("a", n, "overheated", 1, -abs(n - 290)) for n in range(300)), gamma=gamma
    )
    for result in rlgui.solve(world), rlgui.run("policy-iteration", world):
        assert result.policy == ["290"]
    assert rlgui.run("value-iteration", world, sweeps=1).work["backups"] == 300
    assert rlgui.run("q-learning", world, episodes=20_000).policy == ["290"]


@given(st.integers(0, 2**32))
def test_a_random_table_has_the_values_of_plain_value_iteration(seed):
    random = np.random.default_rng(seed)
    n, rows = int(random.integers(1, 6)), []
    for s in range(n):
        for a in random.choice(4, random.integers(1, 4), replace=False).tolist():
            for p in random.dirichlet(np.ones(random.integers(1, 4))).tolist():
                to = [*range(n), "overheated"][random.integers(n + 1)]
                rows.append((s, a, to, p, int(random.integers(-1, 2))))
    V = dict.fromkeys([*range(n), "overheated"], 0)
    for _ in range(50):
        Q = dict.fromkeys((row[:2] for row in rows), 0)
        for s, a, to, p, reward in rows:
            Q[s, a] += p * (reward + 0.5 * V[to])
        V |= {s: max(q for (t, _), q in Q.items() if t == s) for s in range(n)}
    result = rlgui.solve(Listed(rows=tuple(rows), gamma=0.5))
    assert result.values == pytest.approx([V[s] for s in range(n)], abs=1e-9)


def test_states_with_two_axes_lie_in_a_plane():
    class Plane(Listed):
        axes: ClassVar = ("first", "second")

    rows = tuple((state, "go", "overheated", 1, 0) for state in [(5, 2), (0, 1), (0, 2)])
    model = Model(Plane(rows=rows))
    assert model.sheets[0].states.tolist() == [[1, 2], [-1, 0]]
    assert (model.sheets[0].rows, model.state("5,2")) == ([0, 5], 0)


def test_states_named_by_numbers_are_found_by_name_in_a_table(tmp_path):
    world = Listed(rows=tuple((n, "go", "overheated", 1, n) for n in (1, 2, 3)))
    (tmp_path / "v.csv").write_text("state,value\n3,3\n2,2\n1,1\n")
    assert rlgui.check(world, tmp_path / "v.csv").ok
    (tmp_path / "v.csv").write_text("state,value\n2,2\noverheated,0\n")
    assert rlgui.check(world, tmp_path / "v.csv", partial=True).ok
