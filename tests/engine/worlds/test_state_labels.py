"""What is printed, drawn or tabulated is what its label says."""

import csv
import json

import numpy as np
import pytest
from rlgui.engine import api
from rlgui.engine.experiments.experiment import Experiment
from rlgui.engine.experiments.lesson import load_lesson
from rlgui.engine.experiments.race import run_experiment
from rlgui.engine.runs import expected_returns

from tests.engine.example_worlds import INPUTS


def test_a_given_policys_values_are_printed_beside_that_policy(cli):
    text = cli("solve", INPUTS / "tiny.toml", "--policy", INPUTS / "detour.txt").output
    assert "The policy evaluated\n↓  ←  ↓\n→  →  G\n" in text
    assert "Greedy for these values\n" in text
    text = cli("solve", "blackjack", "--policy", "stick:20").output
    assert "19  H -0.73" in text and "S -0.73" not in text


def test_exports_name_the_evaluated_and_the_greedy_policy_apart(cli, tmp_path):
    out = tmp_path / "out.csv"
    data = json.loads(
        cli(
            "solve", INPUTS / "tiny.toml", "--policy", INPUTS / "detour.txt", "--json", "--out", out
        ).output
    )
    assert (data["evaluated"][1], data["policy"][1]) == (["left"], "right")
    row = list(csv.DictReader(out.read_text("utf-8").splitlines()))[1]
    assert (row["policy"], row["greedy"]) == ("left", "right")
    assert api.solve(INPUTS / "tiny.toml", out).values.tolist() == data["values"]


def test_the_random_policys_picture_has_its_own_arrows():
    results = run_experiment(load_lesson("1").experiments[0])
    random, best = (results.layer_of(line) for line in results.lines)
    assert random.arrows(np.arange(25)).all() and random.arrows_name == "the policy π"
    assert best.arrows(np.array([0])).tolist() == [[False, True, False, False]]


def test_policy_changed_describes_the_arrows_shown():
    results = run_experiment(load_lesson("2").experiments[0])
    # In the book's Figure 4.1 the greedy policy changes up to the third sweep, and then stays.
    assert [row["policy changed"] for row in results.table()] == [
        None,
        True,
        True,
        False,
        False,
        False,
    ]


def test_a_seed_that_never_finishes_is_counted_and_left_out_of_the_mean():
    runs = [{"algorithm": "sarsa", "alpha": 0.5, "episodes": 170}]
    results = run_experiment(Experiment.parse({"world": "windy", "runs": runs, "seeds": 30}))
    alone = (api.run("sarsa", "windy", alpha=0.5, episodes=170, seed=seed) for seed in range(30))
    earned = np.array([expected_returns(run.snapshot)[0] for run in alone])
    (row,) = results.shown_table()
    assert 0 < row["seeds at ±∞"] == np.isinf(earned).sum() < 30
    assert row["earned"] == pytest.approx(earned[np.isfinite(earned)].mean())


def test_csv_has_a_byte_order_mark_only_where_excel_needs_one(cli, tmp_path):
    cli("compare", "cliff", "value-iteration", "--out", tmp_path / "race.csv")
    cli("solve", "cliff", "--out", tmp_path / "values.csv")
    assert (tmp_path / "race.csv").read_bytes().startswith(b"\xef\xbb\xbfrun,")
    assert (tmp_path / "values.csv").read_bytes().startswith(b"state,")


def test_left_and_right_are_printed_pointing_apart(cli):
    assert "←→" in cli("solve", "random-walk", "--policy", "random").output
