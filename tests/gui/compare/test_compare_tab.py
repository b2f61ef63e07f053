"""The Compare and Lessons tabs."""

import pytest
from PySide6.QtCore import Qt
from rlgui.engine.runs.result import Result

from rlgui.worlds.grid.picture import cells_of


@pytest.fixture
def tab(hand):
    hand.menu("Compare")
    return hand.window.compare


def run(hand):
    hand.click(hand.window.runner.button)
    hand.settle()
    return hand.window.runner.view


def test_a_race_fills_in_and_a_double_click_opens_one_run(hand, tab):
    hand.fill(tab.form, seeds=4)
    view = run(hand)
    assert [len(line.rows) for line in view.results.lines] == [4, 4]
    assert len(view.plots[0].graph.series) == view.table.rowCount() == 2
    view.seed.setValue(3)
    cell = view.table.visualItemRect(view.table.item(1, 0)).center()
    hand.qtbot.mouseClick(view.table.viewport(), Qt.LeftButton, pos=cell)
    hand.qtbot.mouseDClick(view.table.viewport(), Qt.LeftButton, pos=cell)
    hand.settle()
    assert hand.snapshot.algorithm.name == "q-learning"
    assert Result.of(hand.snapshot).start_value == view.results.lines[1].rows["estimate"][3, -1]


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


def test_a_lesson_runs_and_states_its_conclusions(hand):
    hand.menu("Lessons")
    lessons = hand.window.lessons
    assert lessons.choice.count() == 14
    run(hand)
    hand.until(lambda: lessons.findings)
    assert "✓ Under the random policy A is worth 8.789" in lessons.text.toPlainText()
    hand.menu("Hide the exact answer")
    assert "8.789" not in lessons.text.toPlainText()
    hand.click(lessons.change)
    assert hand.window.tabs.currentWidget().experiment == lessons.lesson.experiments[0]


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
    assert tab.runner.view.plots[0].graph.y_title == "steps per episode"


def borrow(hand, number):
    hand.menu("Lessons")
    hand.window.lessons.choice.setCurrentIndex(number - 1)
    hand.click(hand.window.lessons.change)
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
    assert tab.runs.item(0).text() == "sarsa, alpha 0.5, epsilon 0.2"
