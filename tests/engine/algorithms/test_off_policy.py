"""Importance sampling."""

import numpy as np
import pytest
from rlgui.engine import api
from rlgui.engine.runs.measures import rms_error
from rlgui.engine.support.errors import InputError
from rlgui.engine.worlds.blackjack.world import Blackjack

from tests.engine.example_worlds import begin, grid, q, value


@pytest.mark.parametrize(("sampling", "V", "Q"), [("ordinary", 4, 2), ("weighted", 1, 1)])
def test_q_leaves_out_the_ratio_of_its_own_action(sampling, V, Q):
    options = {"policy": "stick:21", "start": "soft 20 v 6", "episodes": 1, "sampling": sampling}
    for seed in range(500):  # until a hand hits, sticks on 21 and wins: two ratios of 2
        result = api.run("off-policy-prediction", Blackjack(), seed=seed, **options)
        moves = result.snapshot.algorithm.steps[["state", "action", "reward"]].tolist()
        if moves[1:] == [(result.states.index("soft 21 v 6"), 0, 1)]:
            break
    assert (value(result, "soft 20 v 6"), q(result, "soft 20 v 6", "hit")) == (V, Q)


def test_an_episode_of_weight_0_still_counts_in_the_ordinary_mean():
    options = {"policy": "right", "episodes": 20_000, "visits": "first", "sampling": "ordinary"}
    result = api.run("off-policy-prediction", grid("S.G", gamma=1), **options)
    assert result.snapshot.algorithm.V["ordinary"]["count"][0, 0] == 20_000
    assert result.values[0] == pytest.approx(-2, abs=0.2)


def test_both_estimates_come_from_the_same_episodes():
    ordinary, weighted = (
        api.run("off-policy-prediction", "blackjack", episodes=2000, sampling=sampling)
        for sampling in ("ordinary", "weighted")
    )
    kept = ordinary.snapshot.algorithm.estimates()["weighted"]
    assert kept.tobytes() == weighted.values.tobytes() != ordinary.values.tobytes()


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("off-policy-prediction", "never takes 'stick' in hard 12 v 4"),
        ("off-policy-control", "never takes 'stick' in hard 12 v 2"),
    ],
)
def test_a_behaviour_that_misses_a_needed_action_is_refused(name, complaint):
    with pytest.raises(InputError, match=complaint):
        begin(name, "blackjack", behavior="stick:20")


@pytest.mark.parametrize("name", ["off-policy-prediction", "off-policy-control"])
@pytest.mark.parametrize("sampling", ["ordinary", "weighted"])
@pytest.mark.parametrize(
    ("world", "options"),
    [
        ("teleport-5x5", {"episodes": 10_000}),
        ("teleport-5x5", {"episodes": 20, "max_steps": 50_000}),
        (grid("../..", gamma=1, step=1), {"episodes": 50_000, "max_steps": 5, "alpha": 1}),
    ],
)
def test_weights_never_overflow(name, sampling, world, options):
    result = api.run(name, world, sampling=sampling, **options)
    for table in result.snapshot.algorithm.all_entries():
        assert np.isfinite(table["value"]).all() and np.isfinite(table["spread"]).all()


def test_ordinary_control_learns_blackjack_and_warns_on_a_grid():
    cards = api.run(
        "off-policy-control",
        "blackjack",
        sampling="ordinary",
        episodes=1_000_000,
        exploring_starts=True,
    )
    assert rms_error(cards.values, cards.exact) < 0.06
    room = api.run("off-policy-control", "corners-4x4", sampling="ordinary", episodes=10)
    assert "going round in circles" in room.notes[0]


def test_off_policy_prediction_converges_in_a_world_that_never_ends():
    result = api.run("off-policy-prediction", "teleport-5x5", episodes=30_000)
    assert result.values == pytest.approx(result.exact, abs=0.1)
