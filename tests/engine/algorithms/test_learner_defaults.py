"""Learners know only what they have experienced, and work with no option touched."""

from dataclasses import replace

import numpy as np
import pytest
from rlgui.engine import api
from rlgui.engine.runs.measures import rms_error
from rlgui.engine.runs.result import Result

from tests.engine.example_worlds import INPUTS, begin, grid, q, value


def test_a_learners_policy_comes_from_its_own_table_alone():
    result = api.run("q-learning", "dyna-maze", episodes=1, seed=1)
    assert np.count_nonzero(np.nan_to_num(result.values)) == 1
    seen = np.isfinite(result.values)
    assert (result.choice[seen] == np.nanargmax(result.q[seen], axis=1)).all()


@pytest.mark.parametrize("name", ["mc-prediction", "td-prediction"])
def test_a_learner_of_v_has_no_greedy_policy(name):
    assert set(api.run(name, "corners-4x4", episodes=50).policy) == {None}
    assert set(api.run(name, grid("..G"), episodes=5, policy="right").policy) == {"right"}


def test_a_learner_knows_nothing_of_a_pocket_that_it_never_entered():
    assert np.isnan(value(api.run("q-learning", grid("SG#.", gamma=1), episodes=5), "0,3"))


# The hardest pairs. The benchmark `defaults` has all learners on all worlds, over five seeds.
@pytest.mark.parametrize(
    ("name", "world"),
    [
        *(
            ("off-policy-control", world)
            for world in ("cliff", "windy", "teleport-5x5", "two-prizes")
        ),
        *(("td-prediction", world) for world in ("cliff", "windy")),
        *(
            ("off-policy-prediction", world)
            for world in ("cliff", "windy", "dyna-maze", "four-rooms", "frozen-lake-8x8")
        ),
        *(("double-q", world) for world in ("windy", "frozen-lake-8x8")),
        *(("mc-control", world) for world in ("windy", "cliff", "dyna-maze")),
        ("q-learning", INPUTS / "coin.toml"),
    ],
    ids=lambda part: getattr(part, "stem", part),
)
def test_the_defaults_end_within_5_percent_of_the_target(name, world):
    result = api.run(name, world, seed=int(name == "mc-control" and world == "cliff"))
    target = result.snapshot.algorithm.start_value(result.exact)
    assert result.start_value == pytest.approx(target, rel=0.05)
    assert not any("far from" in note for note in result.notes)


def test_scouting_is_left_out_of_the_returns_and_out_of_runs_of_a_given_length():
    world = grid("S...G#.G", gamma=1)  # the last cell can only be reached by starting there
    options = {"episodes": 3000, "epsilon": 0, "alpha": 1}
    assert np.isnan(value(api.run("q-learning", world, **options), "0,6"))
    result = api.finish(api.start("q-learning", world, options | {"scout_after": 100}, True))
    assert value(result, "0,6") == -1
    returns = result.snapshot.curves.points["mean_return"][-200:]
    assert set(returns[~np.isnan(returns)]) == {-4}


def advice(name, world, **options):
    result = api.run(name, world, **options)
    return " ".join(note for note in result.notes if "far from" in note), rms_error(
        result.values, result.exact
    )


@pytest.mark.parametrize(
    ("name", "world", "options", "words", "remedy"),
    [
        (
            "q-learning",
            "frozen-lake-4x4",
            {"gamma": 0.95, "episodes": 15_000, "alpha": 0.8},
            "step size stays at 0.8",
            {"alpha": 0.05},
        ),
        ("sarsa", "cliff", {"episodes": 2000, "alpha": 1}, "step size stays at 1", {"alpha": 0.1}),
        ("mc-prediction", "blackjack", {"episodes": 10_000}, "rare states", {"episodes": 100_000}),
        ("q-learning", "blackjack", {"episodes": 10_000}, "rare states", {"episodes": 100_000}),
        ("q-learning", "frozen-lake-8x8", {"episodes": 20}, "met a reward", {"episodes": 20_000}),
        (
            "td-prediction",
            "cliff",
            {"episodes": 100, "alpha": 0.1},
            "starting value",
            {"episodes": 2000},
        ),
        (
            "q-learning",
            INPUTS / "coin.toml",
            {"episodes": 50, "initial": 0, "max_steps": 500},
            "loop",
            {"initial": -10},
        ),
    ],
    ids=lambda part: part if isinstance(part, str) else "",
)
def test_advice_names_the_runs_own_trouble_and_following_it_helps(
    name, world, options, words, remedy
):
    said, error = advice(name, world, **options)
    assert words in said
    assert advice(name, world, **options | remedy)[1] < 0.6 * error


def test_importance_sampling_over_long_slippery_episodes_says_why_it_is_off():
    assert "weights are so uneven" in advice("off-policy-control", "frozen-lake-8x8")[0]


@pytest.mark.parametrize(
    ("name", "world", "options", "seeds"),
    [
        ("mc-prediction", "frozen-lake-8x8", {"episodes": 5000}, 20),
        ("mc-prediction", "four-rooms", {"episodes": 30}, 20),
        ("mc-prediction", "aima-4x3", {"episodes": 50, "policy": "optimal"}, 60),
        ("mc-prediction", "cliff", {"episodes": 10}, 60),
        ("mc-control", "blackjack", {"episodes": 100_000}, 4),
        ("mc-control", "blackjack-casino", {"episodes": 500_000, "exploring_starts": True}, 2),
        ("off-policy-prediction", "blackjack", {"episodes": 10_000, "policy": "stick:20"}, 4),
        (
            "off-policy-prediction",
            "blackjack",
            {"episodes": 10_000, "policy": "stick:20", "sampling": "ordinary"},
            4,
        ),
    ],
    ids=str,
)
def test_an_interval_that_is_shown_covers_at_least_90_percent(name, world, options, seeds):
    covered = []
    for seed in range(seeds):
        snapshot = api.run(name, world, seed=seed, **options).snapshot
        learner, target = snapshot.algorithm, snapshot.target
        entries, truth = learner.entries(), target.q if learner.has_q else target.values[:, None]
        widths = learner.half_widths(entries)
        assert np.nanmin(widths) > 1e-6
        covered += list((np.abs(entries["value"] - truth) <= widths)[np.isfinite(widths)])
    assert np.mean(covered) >= 0.9


def test_intervals_are_no_wider_than_they_need_to_be_once_there_are_many_returns():
    covered = []
    for seed in range(10):
        result = api.run("mc-prediction", "blackjack", episodes=300_000, seed=seed)
        learner = result.snapshot.algorithm
        covered.append(
            np.abs(result.values - result.exact) <= learner.half_widths(learner.entries())[:, 0]
        )
    assert np.mean(covered) == pytest.approx(0.95, abs=0.015)  # three standard errors


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *(
            ("mc-prediction", options)
            for options in ({"visits": "every"}, {"alpha": 0.1}, {"max_steps": 2})
        ),
        *(
            (name, {"alpha_halves": 1})
            for name in ("td-prediction", "q-learning", "mc-control", "off-policy-prediction")
        ),
    ],
    ids=str,
)
def test_an_estimate_that_may_be_biased_has_no_interval(name, options):
    learner = api.run(name, "slippery-4x4", episodes=50, **options).snapshot.algorithm
    assert learner.half_widths(learner.entries()) is None


def edited(before, rows):
    setup = replace(
        before.snapshot.setup, world=before.snapshot.setup.world.but(map=rows.replace("/", "\n"))
    )
    return begin("dyna-q", setup.world, before=before.snapshot, **setup.options.written())


def test_after_an_edit_epsilon_goes_on_decaying():
    before = api.run("dyna-q", grid("S..G/...."), episodes=90, epsilon=0.5, epsilon_halves=10)
    after = edited(before, "S.#G/....")
    after.advance(1)
    assert after.algorithm.agent.policy.epsilon[0] == pytest.approx(0.05)


def test_dyna_keeps_its_model_through_an_edit_and_meets_the_wall_by_experience():
    options = {"episodes": 300, "planning": 200, "alpha": 0.5, "epsilon": 0.3, "gamma": 1}
    before = api.run("dyna-q", grid("S....G/......"), **options)
    after = edited(before, "S...#G/......")
    after.advance(2)  # the episode begins, and one step is taken, far from the wall
    replayed = after.algorithm.updates()
    assert len(set(replayed["state"])) == 10
    assert q(api.Result.of(after.snapshot()), "0,3", "right") == pytest.approx(-2)
    after.advance()
    assert Result.of(after.snapshot()).start_value == pytest.approx(-7, abs=0.1)


def test_estimates_follow_their_actions_when_the_moves_change():
    before = api.run("q-learning", grid("S.G"), episodes=200)
    after = begin("q-learning", grid("S.G", moves="left-right"), before=before.snapshot)
    assert after.algorithm.q()[0].tolist() == [
        q(before, "0,0", action) for action in ("left", "right")
    ]


def test_the_random_walk_is_the_books():
    result = api.run("td-prediction", "random-walk", episodes=20_000)
    assert result.actions == ["left", "right"]
    assert result.work["steps"] / 20_000 == pytest.approx(9, abs=0.2)
    assert result.exact == pytest.approx(np.arange(1, 6) / 6)
    assert api.load_setup("random-walk").algorithm.name == "td-prediction"


@pytest.mark.parametrize("seed", [1, 2])
def test_monte_carlo_control_does_not_spend_its_budget_driving_in_circles(seed):
    result = api.run("mc-control", "taxi", seed=seed)
    target = result.snapshot.algorithm.start_value(result.exact)
    assert result.start_value == pytest.approx(target, rel=0.1)
