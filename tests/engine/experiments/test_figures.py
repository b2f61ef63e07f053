"""The textbook's figures. CI runs all of them whole; here the quick ones stand for the rest."""

import csv
import json

import pytest
from rlgui.engine.experiments import built_in_figures, load_figure, run_panels
from rlgui.engine.support import InputError

NAMES = """2.2 2.3 2.4 2.5 2.6 3.2 3.5 4.1 4.2 4.3 5.1 5.2 5.3 5.4 example-6.2 6.2 6.3
example-6.5 6.5 example-6.6 7.2 8.2 example-8.4 8.4 8.5 9.1 9.2 12.6 13.1
13.2"""
OWN = """kind = "figure"
title = "Mine"
world = "cliff"
runs = [{ algorithm = "value-iteration" }]
[[checks]]
says = "The start is worth {{v}}."
figures.v = { equals = %s }
"""


def test_there_are_thirty_and_each_has_a_caption_and_checks():
    assert list(built_in_figures()) == NAMES.split()
    assert all((figure := load_figure(name)).caption and figure.checks for name in NAMES.split())


@pytest.mark.parametrize("name", ["3.2", "4.1", "4.3", "example-6.2", "example-6.5", "8.4"])
def test_a_quick_figure_passes(name, cli):
    result = cli("figure", name)
    assert result.exit_code == 0 and "  ok  " in result.stdout and "FAIL" not in result.stdout


def test_figure_7_2_is_won_by_a_middle_n_and_its_json_has_a_curve_for_each(cli):
    (figure,) = json.loads(cli("figure", "7.2", "--seeds", "30", "--json").stdout)["figures"]
    curves = figure["panels"][0]["curves"]
    assert (
        figure["name"] == "7.2"
        and figure["passed"]
        and "fewer than the book's 100" in figure["caption"]
    )
    assert [curve["run"] for curve in curves] == [f"n = {2**i}" for i in range(10)]
    assert min(curves, key=lambda curve: min(curve["mean"]))["run"] == "n = 4"
    assert {len(curve[key]) for curve in curves for key in ("x", "mean", "half_width")} == {13}


def test_panels_of_the_same_runs_share_them():
    reward, share = run_panels(load_figure("2.2").changed({"seeds": 20}).panels)
    assert reward.lines[0].sums is share.lines[0].sums
    assert (reward.y_title, share.y_title) == ("return per episode", "% optimal action")


def test_the_checks_notice_a_figure_that_is_slightly_wrong():
    figure = load_figure("example-6.5")
    wrong = run_panels(figure.changed({"alpha": 0.4}).panels)
    assert [finding.passed for finding in figure.judge(wrong)] == [False]


def test_a_changed_setting_reaches_all_runs_and_drops_the_labels_that_named_it(cli):
    figure = load_figure("8.2").changed({"gamma": 0.5, "planning": 2})
    setups = figure.panels[0].setups()
    assert {(each.world.gamma, each.options.planning) for each in setups} == {(0.5, 2)}
    assert not any("50 planning" in name for name in figure.panels[0].names(setups))
    assert figure.heading == "Figure 8.2: Dyna-Q in a maze, but with γ 0.5, planning steps 2"
    (panel,) = load_figure("8.4").changed({"bonus": 0.01}).panels
    assert [(e.label, e.setup.options.bonus) for e in panel.entries()] == [
        ("Dyna-Q+", 0.01),
        ("Dyna-Q", 0),
    ]
    (panel,) = load_figure("2.3").changed({"initial": 2}).panels
    assert panel.labels() == ["optimistic and greedy, Q₁ = 2", "realistic, Q₁ = 0, ε = 0.1"]
    result = cli("figure", "3.5", "--set", "gamma=0.5")
    assert result.exit_code == 0 and "Not checked" in result.stdout
    with pytest.raises(InputError, match="unknown setting 'plan'"):
        figure.changed({"plan": 2})


@pytest.mark.parametrize(("expected", "code"), [(-13, 0), (-12, 1)])
def test_a_figure_of_ones_own_exits_1_if_its_check_fails(expected, code, cli, tmp_path):
    (path := tmp_path / "mine.toml").write_text(OWN % expected)
    assert cli("figure", path).exit_code == code


def test_csv_has_every_line_of_every_panel(cli, tmp_path):
    cli("figure", "4.3", "--out", tmp_path / "f.csv")
    rows = list(csv.DictReader((tmp_path / "f.csv").read_text("utf-8-sig").splitlines()))
    at_50 = {row["run"]: float(row["mean"]) for row in rows if float(row["x"]) == 50}
    assert at_50 == pytest.approx(dict.fromkeys(at_50, 0.4) | {"stake": 50}) and len(at_50) == 7


def test_csv_of_a_picture_names_its_states_and_actions(cli, tmp_path):
    cli("figure", "3.5", "--out", tmp_path / "f.csv")
    rows = list(csv.DictReader((tmp_path / "f.csv").read_text("utf-8-sig").splitlines()))
    assert (rows[0]["state"], rows[0]["action"], rows[0]["mean"][:5]) == ("0,0", "right", "21.97")


def test_the_books_limits_go_with_the_books_world():
    (panel,) = load_figure("7.2").panels
    assert (
        panel.changed(seeds=5).plot.y_max == 0.55
        and panel.changed(world="cliff").plot.y_max is None
    )


@pytest.mark.parametrize("words", [["9.9"], [], ["2.2", "--all"], ["2.2", "--seeds", "0"]])
def test_a_wrong_command_gets_one_sentence(words, cli):
    result = cli("figure", *words)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
