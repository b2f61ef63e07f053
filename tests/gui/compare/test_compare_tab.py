"""The Compare tab."""

import pytest
from PySide6.QtCore import Qt
from rlgui.engine import api
from rlgui.engine.experiments import Experiment, built_in_lessons, load_lesson
from rlgui.engine.experiments.experiment import load_experiment
from rlgui.engine.runs import PlotStyle
from rlgui.engine.runs.result import Result

from rlgui.worlds.grid.picture import cells_of


@pytest.fixture
def tab(hand):
    """Before it has run."""
    tab = hand.window.compare
    tab.borrow(tab.experiment, run=False)
    hand.menu("Compare")
    return tab


def run(hand):
    hand.click(hand.window.runner.button)
    hand.settle()
    return hand.window.runner.view


def test_a_race_fills_in_and_a_double_click_opens_one_run(hand, tab):
    hand.fill(tab.form, seeds=4)
    view = run(hand)
    assert [line.seeds for line in view.results.lines] == [4, 4]
    assert len(view.plots[0].graph.series) == view.table.rowCount() == 2
    view.seed.setValue(3)
    cell = view.table.visualItemRect(view.table.item(1, 0)).center()
    hand.qtbot.mouseClick(view.table.viewport(), Qt.LeftButton, pos=cell)
    hand.qtbot.mouseDClick(view.table.viewport(), Qt.LeftButton, pos=cell)
    hand.settle()
    assert hand.snapshot.algorithm.name == "q-learning"
    assert (
        Result.of(hand.snapshot).start_value
        == api.run("q-learning", "cliff", alpha=0.5, episodes=500, seed=3).start_value
    )


def test_stop_keeps_what_is_done(hand, tab):
    hand.fill(tab.form, seeds=10_000)
    hand.click(tab.runner.button)
    hand.until(lambda: tab.runner.latest)
    results = run(hand).results
    assert 0 < results.finished < results.planned


def test_a_sweep_finds_where_the_drawn_bridge_is_crossed(hand, tab):
    hand.open("bridge")
    hand.menu("Compare")
    hand.choose(tab.worlds, "The Grid world tab's world")
    hand.click(tab.remove)
    hand.choose(tab.algorithm.choice, "value-iteration")
    hand.choose(tab.swept, "slip")
    hand.type(tab.values, "0, 0.01, 0.02")
    view = run(hand)
    (flip,) = view.results.flips
    assert 0.0169 < flip.value < 0.0170
    view.pages.setCurrentIndex(2)
    hand.until(lambda: view.sides.picture)
    hand.window.repaint()
    assert [cells_of(p.model, p.flagged) for p in view.sides.picture.pictures] == [[(1, 1)]] * 2


def test_an_experiment_saves_and_reopens(hand, tab, tmp_path):
    hand.choose(tab.swept, "epsilon")
    experiment, hand.file = tab.experiment, tmp_path / "race.toml"
    hand.menu("Save")
    hand.choose(tab.swept, "")
    hand.open(hand.file)
    assert tab.experiment == experiment
    assert len(hand.questions) == 1


def test_a_race_uses_the_policy_as_it_is_painted_now(hand, tab):
    hand.choose(tab.worlds, "The Grid world tab's world")
    hand.choose(tab.algorithm.choice, "policy-evaluation")
    hand.fill(tab.algorithm.form, policy="painted")
    hand.menu("Grid world")
    hand.tool("Policy")
    hand.drag((4, 1), (0, 1))
    hand.menu("Compare")
    hand.fill(tab.form, seeds=1)
    assert run(hand).results.lines[0].values[1] == pytest.approx(24.419428, abs=1e-4)


def test_editing_a_run_changes_only_what_was_touched(hand, tab):
    tab.document.replace(
        tab.experiment.but(runs=[{"algorithm": "sarsa", "label": "mine", "slip": 0.1}])
    )
    hand.fill(tab.algorithm.form, alpha=0.2)
    assert tab.experiment.runs == (
        {"algorithm": "sarsa", "label": "mine", "slip": 0.1, "alpha": 0.2},
    )


def test_another_measure_is_plotted_from_the_same_runs(hand, tab):
    hand.fill(tab.form, seeds=2)
    hand.click(tab.runner.button)
    hand.fill(tab.form, measure="length")
    hand.settle()
    assert tab.runner.view.plots[0].graph.y_title == "Steps per episode"


def borrow(hand, number):
    lesson = load_lesson(list(built_in_lessons())[number - 1])
    hand.window.compare.borrow(lesson.experiments[0], run=False)
    hand.menu("Compare")
    hand.fill(hand.window.compare.form, seeds=4)
    return hand.window.compare


def test_another_algorithms_options_stay_folded(hand, tab):
    hand.choose(tab.algorithm.choice, "td-prediction")
    hand.qtbot.wait(30)
    assert not tab.algorithm.form.fields["lam"].isVisible()


def test_a_measure_with_both_signs_is_not_put_on_a_logarithmic_axis(hand):
    tab = borrow(hand, 7)
    assert run(hand).plots[0].graph.log_y
    hand.fill(tab.form, measure="bias")
    assert not tab.runner.view.plots[0].graph.log_y


def test_another_world_drops_the_states_that_it_lacks(hand):
    tab = borrow(hand, 7)
    hand.choose(tab.worlds, "slippery-4x4")
    assert tab.experiment.state == tab.experiment.runs[0]["start"] == "1,1"
    hand.choose(tab.worlds, "blackjack")
    assert len(run(hand).results.lines) == 2


def test_an_opened_run_shows_the_estimate_and_the_state_that_were_plotted(hand):
    hand.fill(borrow(hand, 9).algorithm.form, episodes=100)
    run(hand).gallery.opened.emit(0)
    hand.settle()
    assert hand.snapshot.setup.options.sampling == "ordinary"
    assert hand.snapshot.model.label(hand.bench.state) == "soft 13 v 2"


def test_a_saved_label_goes_when_the_number_in_it_changes(hand, tab):
    run = {"algorithm": "sarsa", "label": "α 0.05", "alpha": 0.05}
    tab.document.replace(tab.experiment.but(runs=[run]))
    hand.fill(tab.algorithm.form, epsilon=0.2)
    assert tab.runs.item(0).text() == "α 0.05"
    hand.fill(tab.algorithm.form, alpha=0.5)
    assert tab.runs.item(0).text() == "SARSA, α 0.5, ε 0.2"


def small(**keys):
    runs = [{"algorithm": "q-learning", "episodes": 20, "alpha_halves": n} for n in (5, 50)]
    return Experiment.parse({"world": "corners-4x4", "seeds": 3, "runs": runs} | keys)


def show(hand, experiment):
    hand.window.compare.borrow(experiment)
    hand.menu("Compare")
    hand.settle()
    return hand.window.compare.runner.view


def restyle(hand, plot, names=(), **style):
    def act(dialog):
        for key, value in style.items():
            dialog.form.fields[key].editor.setText(str(value))
        for field, name in zip(dialog.names, names, strict=False):
            field.setText(name)
        dialog.accept()

    hand.in_dialog(act)
    hand.click(plot.settings)


def test_it_runs_by_itself_when_first_shown_and_not_before(hand):
    runner = hand.window.compare.runner
    assert not runner.job.busy and not runner.latest
    hand.menu("Compare")
    assert runner.button.text() == "Stop"
    hand.settle()
    assert runner.view.subject.text() == "Cliff walking: SARSA against Q-learning"
    assert "“SARSA, α 0.5” has the higher return per episode" in runner.view.outcome.text()
    hand.menu("Grid world")
    hand.menu("Compare")
    assert not runner.job.busy


def test_an_edit_stops_a_run_that_nobody_asked_for(hand, tab):
    tab.borrow(small(seeds=5000))
    assert tab.runner.job.busy
    hand.fill(tab.form, seeds=2)
    assert tab.runner.button.text() == "Run"


def test_a_huge_experiment_waits_to_be_asked(hand):
    view = show(hand, small(seeds=30_000, sweep={"option": "alpha", "values": [0.1, 0.2]}))
    assert view.plots[0].graph.message == "This is 120,000 runs. Press Run to start them."


def test_no_internal_name_is_shown(hand):
    sweep = {"option": "epsilon_halves", "values": [5, 10]}
    view, tab = show(hand, small(measure="earned", sweep=sweep)), hand.window.compare
    graph, table = view.plots[0].graph, view.table
    names = ["Q-learning, α halves after 5", "Q-learning, α halves after 50"]
    assert [tab.runs.item(i).text() for i in range(2)] == [s.name for s in graph.series] == names
    assert view.gallery.picture.titles[0].name == f"{names[0]}, ε halves after 5"
    texts = [table.horizontalHeaderItem(c).text() for c in range(table.columnCount())]
    texts += [graph.x_title, graph.y_title, table.item(0, 0).text(), view.outcome.text()]
    texts += [view.subject.text(), tab.form.fields["measure"].editor.currentText()]
    assert not [text for text in texts if "_" in text or "earned" in text.lower()]


def test_the_outcome_is_hidden_with_the_exact_answer(hand):
    view = show(hand, small())
    assert "RMS error" in view.outcome.text()
    hand.menu("Hide the exact answer")
    assert view.outcome.text() == "What came out is hidden with the exact answer."


def test_a_restyled_plot_needs_no_new_runs_and_is_saved_and_undone(hand, tmp_path):
    view = show(hand, small())
    plot, trials = view.plots[0], view.results.lines[0].sums
    restyle(hand, plot, ["quick"], title="Mine", y_max=9)
    assert plot.graph.style == PlotStyle(title="Mine", y_max=9)
    assert [s.name for s in plot.graph.series] == ["quick", "Q-learning, α halves after 50"]
    assert view.results.lines[0].sums is trials and not hand.message
    hand.file = tmp_path / "mine.toml"
    hand.menu("Save")
    saved = load_experiment(hand.file)
    assert saved.plot == plot.graph.style
    assert [run.get("label") for run in saved.runs] == ["quick", None]
    hand.menu("Undo")
    assert plot.graph.style == PlotStyle() and plot.graph.series[0].name != "quick"


def test_stale_results_say_so_until_the_change_is_undone(hand):
    view, tab = show(hand, small()), hand.window.compare
    hand.click(tab.remove)
    assert "Run again" in hand.message
    restyle(hand, view.plots[0], ["first"])
    assert "not renamed" in hand.message and "label" not in tab.experiment.runs[0]
    hand.menu("Undo")
    assert not hand.message


def test_a_sweeps_second_plot_shares_only_the_x_axis_and_an_export_has_the_zoom(hand):
    style, sweep = {"title": "T", "x_label": "X", "y_min": 0}, {"option": "size", "values": [4, 8]}
    runs = [{"algorithm": "value-iteration"}]
    view = show(hand, small(runs=runs, sweep=sweep, plot=style, measure="estimate"))
    assert view.plots[1].graph.style == PlotStyle(x_label="X")
    middle = view.plots[0].drawing.frame.area.center()
    hand.mouse(view.plots[0], [middle, middle * 0.8])
    first, second = view.picture().graphs
    assert first.style.x_min == second.style.x_min > 4


def test_the_controls_fold_away(tab):
    tab.show_controls(False)
    assert not tab.runs.isVisible() and tab.runner.button.isVisible()
