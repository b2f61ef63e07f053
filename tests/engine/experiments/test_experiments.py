"""Races, sweeps, flips, experiment files and `rlgui compare`."""

import csv
import json

import numpy as np
import pytest
from rlgui.engine import api
from rlgui.engine.experiments.experiment import Experiment, load_experiment, save_experiment
from rlgui.engine.experiments.race import run_experiment
from rlgui.engine.experiments.summary import outcome
from rlgui.engine.support.cancellation import Cancelled
from scipy import stats

PLANNER = {"algorithm": "value-iteration"}
SAMPLER = {"algorithm": "mc-prediction", "episodes": 20, "start": "1,1"}
CORRIDOR = {
    "map": "NS...F",
    "step": 0,
    "legend": {"N": {"reward": 1, "ends": True}, "F": {"reward": 10, "ends": True}},
}


def experiment(world, *runs, **keys):
    return Experiment.parse({"world": world, "runs": runs, **keys})


def swept(world, option, values, run=PLANNER):
    return run_experiment(experiment(world, run, sweep={"option": option, "values": values}))


def column(results, name):
    return [row[name] for row in results.table()]


def test_results_do_not_depend_on_the_number_of_threads():
    learners = ({"algorithm": name, "episodes": 40} for name in ("sarsa", "dyna-q"))
    race = experiment("slippery-4x4", PLANNER, *learners, seeds=6)
    one, many = (run_experiment(race, threads).to_json() for threads in (1, 5))
    for row in one["table"] + many["table"]:
        del row["seconds"]
    assert one == many


def test_a_line_is_the_mean_of_single_runs_with_students_band():
    (line,) = run_experiment(experiment("corners-4x4", SAMPLER, seeds=5)).lines
    options = {"episodes": 20, "start": "1,1"}
    runs = [api.run("mc-prediction", "corners-4x4", seed=seed, **options) for seed in range(5)]
    estimates = np.array([run.start_value for run in runs])
    low, high = stats.ttest_1samp(estimates, 0).confidence_interval()
    assert line.final("estimate") == pytest.approx(estimates.mean())
    assert line.measure("estimate")[1][-1] == pytest.approx((high - low) / 2)
    assert line.final("bias") == pytest.approx(estimates.mean() + 18)
    assert line.final("variance") == pytest.approx(estimates.var(ddof=1))
    assert line.final("squared-error") == pytest.approx(np.mean((estimates + 18) ** 2))
    np.testing.assert_array_equal(line.values, runs[0].values)


def test_return_and_length_are_per_episode():
    run = {"algorithm": "td-prediction", "policy": "optimal", "episodes": 250, "step": -2}
    (line,) = run_experiment(experiment("cliff", run, seeds=2)).lines
    assert set(line.measure("length")[0]) == {13}
    assert set(line.measure("return")[0]) == {-26}


def test_a_planner_and_a_learner_share_a_plot_of_backups():
    results = run_experiment(experiment("corners-4x4", PLANNER, SAMPLER, seeds=3))
    assert results.axis == "backups"
    assert column(results, "seeds") == [1, 3]
    assert all(np.isfinite(curve.x).all() for curve in results.race_curves())


def test_off_policy_prediction_gives_two_lines_with_their_own_values():
    run = {"label": "is", "algorithm": "off-policy-prediction", "episodes": 300}
    ordinary, weighted = run_experiment(experiment("blackjack", run, seeds=1)).lines
    assert (ordinary.label, weighted.label) == ("is: ordinary", "is: weighted")
    assert np.nanmax(np.abs(weighted.values)) <= 1 < np.nanmax(np.abs(ordinary.values))


def test_stopping_keeps_the_trials_that_are_done():
    reports = []

    def report(results):
        reports.append(results)
        if results.finished >= 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        run_experiment(experiment("corners-4x4", SAMPLER, seeds=50_000), report=report)
    whole = run_experiment(experiment("corners-4x4", SAMPLER, seeds=reports[-1].finished))
    assert reports[-1].finished < 50_000
    assert column(reports[-1], "error") == column(whole, "error")


def test_a_sweep_of_size_generates_each_world():
    run = PLANNER | {"gamma": 0.9, "order": "in-place"}
    results = swept("corners-4x4", "size", [4, 8, 16], run)
    assert results.sweep_curves("backups")[0].mean.tolist() == [224, 1984, 16256]


def test_a_flip_is_found_where_the_two_prizes_are_worth_the_same():
    results = swept(CORRIDOR, "gamma", [0.3, 0.4, 0.9])
    (flip,) = results.flips
    assert flip.value == pytest.approx(0.1 ** (1 / 3), abs=1e-5)
    assert flip.changes == (("0,1", "left", "right"),)
    assert flip.below.world.gamma < flip.value < flip.above.world.gamma
    assert column(results, "policy changed") == [None, False, True]


def test_several_flips_between_two_swept_values_are_all_found():
    flips = swept(CORRIDOR, "gamma", [0.9, 0.05]).flips
    assert [flip.value for flip in flips] == pytest.approx([0.1, 0.1 ** (1 / 3)], abs=1e-5)


@pytest.mark.parametrize(
    ("option", "values"), [("slip", [0, 0.1, 0.2]), ("gamma", [0, 0.5, 1])], ids=str
)
def test_a_tie_is_not_a_flip(option, values):
    results = swept("corners-4x4", option, values)
    assert results.flips == ()
    assert not any(column(results, "policy changed"))
    assert [row["policy changed"] for row in results.shown_table()] == [None, "only in ties", False]


def test_a_flip_through_a_tie_at_a_swept_value_counts_once():
    (flip,) = swept(CORRIDOR | {"map": "NS.F"}, "gamma", [0.05, 0.1, 0.2]).flips
    assert flip.value == pytest.approx(0.1, abs=1e-5)


def test_an_experiment_file_round_trips(tmp_path):
    keys = {"title": "γ from −1", "measure": "bias", "state": "0,2", "seeds": 3, "log_x": True}
    sweep = {"option": "gamma", "values": [0.5, 1]}
    saved = experiment(CORRIDOR, PLANNER, {"algorithm": "sarsa", "label": "ε"}, sweep=sweep, **keys)
    save_experiment(tmp_path / "e.toml", saved)
    assert load_experiment(tmp_path / "e.toml") == saved


def test_worlds_and_policies_are_found_beside_the_experiment(tmp_path):
    (tmp_path / "short.toml").write_text('gamma = 1\nmap = "S.G"')
    (tmp_path / "long.toml").write_text('gamma = 1\nmap = "S...G"')
    (tmp_path / "go.txt").write_text("→ → → → .", encoding="utf-8")
    other = {"algorithm": "policy-evaluation", "world": "long.toml", "policy": "go.txt"}
    save_experiment(tmp_path / "e.toml", experiment("short.toml", PLANNER, other))
    assert column(run_experiment(load_experiment(tmp_path / "e.toml")), "estimate") == [-2, -4]


def test_compare_prints_where_the_agent_stops_crossing_the_bridge(cli):
    result = cli("compare", "bridge", "value-iteration", "--sweep", "slip=0.01,0.02")
    assert "flips at 0.0169" in result.stdout
    assert "1,1: right → left" in result.stdout


def test_compare_saves_a_file_that_gives_the_same_curves(cli, tmp_path):
    words = "corners-4x4", "mc-prediction,start=1,1,episodes=10", "--seeds", 3, "--json"
    first = json.loads(cli("compare", *words, "--out", tmp_path / "e.toml").stdout)
    again = json.loads(cli("compare", tmp_path / "e.toml", "--json").stdout)
    assert first["table"][0]["exact"] == pytest.approx(-18)
    assert again["curves"] == first["curves"]


@pytest.mark.parametrize("show", ["table", "curves"])
def test_a_title_that_looks_like_a_formula_stays_text_in_csv(cli, tmp_path, show):
    cli(
        "compare",
        "cliff",
        "value-iteration,label==1+1",
        "--out",
        tmp_path / "t.csv",
        "--show",
        show,
    )
    rows = csv.DictReader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines())
    assert {row["run"] for row in rows} == {"'=1+1"}


CLIFF, RUNS = 'world = "cliff"\n', 'runs = [{ algorithm = "sarsa" }]\n'


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("world = ", "is not valid TOML"),
        ('map = "S.G"', "is not an experiment"),
        (CLIFF, "'runs' is missing"),
        (CLIFF + "runs = []", "runs: needs at least one"),
        (CLIFF + "runs = [{ alpha = 1 }]", "run 1: 'algorithm' is missing"),
        (CLIFF + 'runs = [{ algorithm = "sarsa", alpah = 1 }]', "did you mean 'alpha'"),
        (CLIFF + RUNS + "seed = 3", "did you mean 'seeds'"),
        (CLIFF + RUNS + 'state = "9,9"', "outside the 4 × 12 map"),
        (CLIFF + RUNS + 'sweep = { option = "gama", values = [1] }', "did you mean 'gamma'"),
        (CLIFF + RUNS + 'sweep = { option = "gamma", values = [2] }', "sweep: gamma: should be"),
        (CLIFF + RUNS + 'sweep = { option = "gamma", values = ["x"] }', "should be a valid number"),
        (CLIFF + RUNS + 'sweep = { option = "size", values = [4.5] }', "a size is a whole number"),
        (CLIFF + RUNS + "plot = { x_min = 2, x_max = 1 }", "plot: the x axis should run from"),
        (CLIFF + RUNS + 'plot = { titel = "a" }', "did you mean 'title'"),
        (CLIFF + RUNS + "plot = 3", "plot: should be a table"),
        ('world = "clif"\n' + RUNS, "did you mean 'cliff'"),
        ("world = 3\n" + RUNS, "world: should be a name"),
    ],
)
def test_a_bad_experiment_file_gets_one_clear_sentence(cli, tmp_path, text, complaint):
    (tmp_path / "e.toml").write_text(text)
    result = cli("compare", tmp_path / "e.toml")
    assert result.exit_code == 2
    assert complaint in result.stderr
    assert result.stderr.count("\n") == 1


def test_compare_with_only_a_world_asks_for_algorithms(cli):
    result = cli("compare", "cliff")
    assert result.exit_code == 2
    assert "name the algorithms" in result.stderr


def test_only_a_file_with_a_plot_table_has_format_2(tmp_path):
    for plot, version in ({}, 1), ({"bands": True}, 1), ({"y_min": 0}, 2):
        save_experiment(tmp_path / "e.toml", experiment("cliff", PLANNER, plot=plot))
        assert (tmp_path / "e.toml").read_text().startswith(f"format = {version}")


def test_compare_draws_the_saved_looks_but_no_label_of_another_measure(cli, tmp_path):
    plot = {"title": "Heading", "x_label": "Along", "y_label": "Upward"}
    save_experiment(tmp_path / "e.toml", experiment("cliff", PLANNER, plot=plot))
    out = tmp_path / "e.svg"
    cli("compare", tmp_path / "e.toml", "--out", out)
    assert all(text in out.read_text("utf-8") for text in (*plot.values(), "Value iteration"))
    cli("compare", tmp_path / "e.toml", "--out", out, "--measure", "estimate")
    assert "Along" in out.read_text("utf-8") and "Upward" not in out.read_text("utf-8")


def test_plain_names_leave_the_labels_of_files_and_checks_alone():
    run = {"algorithm": "td-prediction", "lam": "0.9", "exploring_starts": True, "gamma": 0.5}
    sweep = {"option": "alpha", "values": [0.25]}
    results = run_experiment(experiment("corners-4x4", run | {"episodes": 2}, seeds=1, sweep=sweep))
    label = "td-prediction, lam 0.9, exploring_starts True, gamma 0.5"
    assert results.table()[0]["run"] == label
    assert results.to_json()["curves"][0]["run"] == f"{label}, alpha 0.25"
    name = "TD prediction, λ 0.9, exploring starts, γ 0.5, α 0.25"
    assert results.title_of(results.lines[0]) == name


FEW, MANY = SAMPLER | {"label": "few", "episodes": 3}, SAMPLER | {"label": "many", "episodes": 900}


@pytest.mark.parametrize(
    ("runs", "keys", "said"),
    [
        ((FEW, MANY), {}, "“many” has the lower RMS error"),
        ((FEW, FEW | {"seed": 50}), {}, "too close to call"),
        ((FEW, MANY), {"seeds": 1}, "With a single seed, that may be luck."),
        ((FEW, MANY), {"measure": "estimate"}, "The exact value is −14."),
        ((PLANNER, PLANNER), {"measure": "estimate"}, "both have the same estimate"),
        ((PLANNER, {"algorithm": "policy-iteration"}), {}, "lower number of sweeps"),
        (
            (PLANNER,),
            {"measure": "backups", "sweep": {"option": "size", "values": [8, 4]}},
            "With size from 4 to 8, the number of backups goes from 224 to 1984.",
        ),
    ],
)
def test_the_outcome_claims_no_more_than_the_results_show(runs, keys, said):
    keys = {"seeds": 8, "state": "0,1"} | keys
    assert said in outcome(run_experiment(experiment("corners-4x4", *runs, **keys)))
