"""Runs that move together, pinned moments, animations, and the keys that a file has for them."""

import random
from dataclasses import replace
from math import inf

import pytest
from rlgui.engine.algorithms import ALGORITHMS
from rlgui.engine.runs import Animation, Run, Setup, animated, load_setup, pinned, stepping
from rlgui.engine.runs.world_file import read_setup, setup_text
from rlgui.engine.support import InputError
from rlgui.engine.worlds import Model

import rlgui

LAKE = Model(rlgui.load("frozen-lake-4x4"))


def started(name):
    options = {"episodes": 60} if ALGORITHMS[name].samples else {"sweeps": 25}
    return Run(Setup.of(LAKE.world, {"algorithm": name, **options}), LAKE, watched=True)


@pytest.mark.parametrize("seed", range(12))
def test_after_any_moves_each_run_is_where_it_would_be_alone(seed):
    dice = random.Random(seed)
    names = dice.choices(list(ALGORITHMS), k=dice.randint(2, 4))
    runs = list(map(started, names))
    for _ in range(15):
        size, n = dice.randrange(2), dice.randint(1, 30)
        before = max(run.algorithm.count for run in runs)
        move = dice.choice([stepping.step, stepping.step, stepping.step_back])
        ticks = [run.algorithm.tick for run in runs]
        list(move(runs, size, n))
        moved = [run.algorithm.tick - tick for run, tick in zip(runs, ticks, strict=True)]
        assert min(moved) >= 0 if move is stepping.step else max(moved) <= 0
        if size and move is stepping.step:
            assert all(r.algorithm.count == before + n or r.algorithm.done for r in runs)
        for name, run in zip(names, runs, strict=True):
            (alone := started(name)).advance(tick=run.algorithm.tick)
            assert run.algorithm.values().tobytes() == alone.algorithm.values().tobytes()


def test_a_run_that_has_finished_waits_until_the_others_are_back_at_its_end():
    runs = [started("value-iteration"), started("sarsa")]
    list(stepping.to_count(runs))
    list(stepping.step_back(runs, 1, 30))
    assert [run.algorithm.count for run in runs] == [25, 30]
    list(stepping.step_back(runs, 1, 10))
    assert [run.algorithm.count for run in runs] == [20, 20]


def test_pinned_moments_are_those_of_runs_that_stop_there():
    setup = replace(load_setup("cliff").but(episodes=50), pins=(0, 7, 900, inf))
    moments = list(pinned(setup, Model(setup.world)))
    assert [moment.count for moment in moments] == [0, 7, 50, 50]
    assert (
        moments[1].values.tobytes() == rlgui.run("q-learning", "cliff", episodes=7).values.tobytes()
    )


def frames(name, **settings):
    animation = Animation.parse(settings)
    return [each.algorithm for (each,) in animated([started(name).setup], LAKE, animation)]


def test_an_animation_keeps_to_its_range():
    assert [a.count for a in frames("value-iteration", first=3, last=6, frames="evenly")] == [
        3,
        4,
        5,
        6,
    ]
    assert [a.tick for a in frames("value-iteration", first=2, last=3, frames="steps")] == list(
        range(22, 34)
    )
    counts = [a.count for a in frames("sarsa", first=5, frames="ever-faster")]
    assert counts == sorted(set(counts)) and (counts[0], counts[-1]) == (5, 60) and len(counts) < 56


def test_by_default_a_learner_walks_its_last_episode():
    last = frames("sarsa", last=9)
    steps = len(last[-1].steps)
    assert last[-1].count == 9 and [len(a.steps) for a in last[-steps:]] == list(
        range(1, steps + 1)
    )


@pytest.mark.parametrize(
    ("settings", "why"), [({"first": 26}, "ends after 25"), ({"first": 3, "last": 2}, "back to 2")]
)
def test_a_range_that_the_run_does_not_have_is_refused(settings, why):
    with pytest.raises(InputError, match=why):
        frames("value-iteration", **settings)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("pins = 3", "should be a list"),
        ("pins = [-1]", "whole number"),
        ("pins = [nan]", "whole number"),
        ("pins = [true]", "whole number"),
        ("pins = [1, 2, 3, 4, 5, 6, 7]", "At most 6"),
        ("[beside]\nalgorithm = 'sarsa'", r"\[\[beside\]\]"),
        ("[[beside]]\nalgorithm = 'sarsa'\n" * 4, "At most 4"),
        ("[[beside]]\nalgorithm = 'sarsa'\nalpha = 2", "beside 1: alpha"),
        ("pins = [1]\n[[beside]]\nalgorithm = 'sarsa'", "one run"),
        ("[plots.eror]\ntitle = 'x'", "error"),
        ("[plots.error]\nx_min = 2\nx_max = 1", "lower number to a higher"),
        ("[run]\nlabel = 3", "label: should be text"),
    ],
)
def test_a_bad_file_is_told_why(text, why, tmp_path):
    with pytest.raises(InputError, match=why):
        read_setup(tmp_path / "w.toml", f'map = "S.G"\n{text}')


def test_a_file_has_the_oldest_format_that_holds_it(tmp_path):
    setup = load_setup("cliff")
    assert setup_text(tmp_path / "w.toml", setup).startswith("format = 1")
    assert setup_text(tmp_path / "w.toml", replace(setup, pins=(1,))).startswith("format = 2")


def test_a_command_takes_the_options_of_the_run_that_it_names(tmp_path):
    (file := tmp_path / "w.toml").write_text(
        'map = "S.G"\n[[beside]]\nalgorithm = "sarsa"\nepisodes = 7'
    )
    assert rlgui.run("sarsa", file).work["episodes"] == 7
