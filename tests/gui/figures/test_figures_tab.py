"""The Figures tab, and the workbench on what the figures need."""

import numpy as np
import pytest
from PySide6.QtGui import QImage
from rlgui.engine import api
from rlgui.engine.runs import Result

from tests.gui.clipping import faults_in


def show(hand, name):
    """With a click, and before the tab can begin on its first figure."""
    tab = hand.window.figures
    tab.open("3.5")
    hand.window.tabs.setCurrentWidget(tab)
    item = tab.contents.items[name]
    tab.contents.scrollToItem(item)
    hand.mouse(tab.contents, [tab.contents.visualItemRect(item).center()])
    hand.settle()
    return tab


def test_a_click_makes_a_figure_and_a_what_if_changes_it(hand, tmp_path):
    tab = show(hand, "8.4")
    assert tab.title.text() == "Figure 8.4: The blocking maze"
    assert "agrees with the reference" in tab.checks.toggle.text()
    (graph,) = tab.runner.graphs()
    assert [each.name for each in graph.series] == ["Dyna-Q+", "Dyna-Q"]
    assert (graph.x_title, graph.events[1]) == ("Steps", [1000]) and not faults_in(hand.window)

    hand.choose(tab.what_if.choice, "steps")
    hand.type(tab.what_if.field.editor, "-3")
    assert "steps: should be at least 0" in hand.message and not tab.figure.settings
    hand.type(tab.what_if.field.editor, "600")
    hand.settle()
    assert tab.runner.graphs()[0].series[0].x[-1] == 600
    assert "settings were changed" in tab.checks.toggle.text()
    hand.click(tab.what_if.undo)
    hand.settle()
    assert np.array_equal(tab.runner.graphs()[0].series[1].y, graph.series[1].y)

    hand.file = tmp_path / "figure.png"
    hand.menu("Export picture")
    assert QImage(str(hand.file)).width() > 1000
    hand.click(tab.change)
    hand.settle()
    assert np.array_equal(
        hand.window.compare.runner.view.graphs()[0].series[1].y, graph.series[1].y
    )


def test_a_single_run_of_a_figure_opens_with_its_own_draw_of_the_world(hand):
    tab = show(hand, "4.3")
    hand.menu("Present")
    hand.window.presentation.keys[1].trigger()
    assert tab.figure.name == "4.2"
    hand.window.presentation.keys[0].trigger()
    hand.menu("Present")
    hand.settle()
    hand.menu("Hide the exact answer")
    assert "true value" not in [each.name for each in tab.runner.graphs()[0].series]
    hand.menu("Hide the exact answer")
    assert "true value" in [each.name for each in tab.runner.graphs()[0].series]
    tab.open("2.4")
    hand.type(tab.what_if.field.editor, "9")
    hand.settle()
    hand.choose(tab.line, 1)
    tab.seed.setValue(5)
    hand.click(tab.open_run)
    hand.settle()
    alone = api.run("mc-control", "bandit", draw=5, seed=5, epsilon=0.1, steps=1000)
    assert Result.of(hand.snapshot).q.tolist() == alone.q.tolist()


def test_the_picture_follows_a_scheduled_change_and_the_timeline_goes_back(hand):
    hand.open("blocking-maze")
    assert "It changes after 1,000 steps." in hand.bench.task.text()
    hand.press("Finish")
    assert hand.canvas.picture.grid.symbol((3, 8)) == "#"
    hand.tool("Wall")
    hand.drag((3, 0))  # which is open now, and would be erased from the first map
    assert "scheduled change has set this cell" in hand.message and hand.world.symbol((3, 0)) == "#"
    hand.bench.transport.timeline.setValue(0)
    hand.settle()
    assert hand.canvas.picture.grid.symbol((3, 8)) == "." and not hand.snapshot.curves.edits

    def reschedule(dialog):
        dialog.editor.setPlainText(dialog.editor.toPlainText().replace("3,8", "9,8"))
        dialog.accept()
        assert "cell 9,8 is outside" in dialog.banner.text.text()
        dialog.editor.setPlainText("changes = [{ after = 5, step = -1 }]")
        dialog.accept()

    hand.in_dialog(reschedule)
    hand.menu("Schedule changes of the world")
    hand.press("Finish")
    assert hand.snapshot.model.world.step == -1 and hand.world.step == 0


def test_typed_episodes_are_learned_from_in_their_own_world_or_the_open_one(hand):
    def give(text, own):
        def fill(dialog):
            dialog.editor.setPlainText(text)
            (dialog.own if own else dialog.implied).click()
            dialog.accept()

        hand.in_dialog(fill)
        hand.menu("Learn from given episodes")
        hand.settle()
        hand.press("Finish")

    hand.open("corners-4x4")
    give("(0,2), left, -1, (0,1), left, -5", own=True)
    assert hand.snapshot.algorithm.name == "td-prediction" and hand.value("0,1") == -5
    give("A, 1, B, 2\nB, 4", own=False)
    assert hand.value("A") == pytest.approx(4) and "from all that it has seen" in hand.inspected()
    hand.use("mc-prediction")
    hand.press("Finish")
    assert hand.value("A") == 3


def test_the_inspector_explains_a_policy_gradient_step(hand):
    hand.open("bandit")
    hand.use("reinforce", alpha=0.5, episodes=1)
    hand.press("Finish")
    reward = hand.snapshot.algorithm.steps["reward"][0]
    assert f"× 0.9 = {0.45 * reward:.4g}".replace("-", "−") in hand.inspected()
    assert hand.window.mdp.canvas.picture.probabilities.tolist() != [0.1] * 10
    hand.open("aima-4x3")
    hand.use("actor-critic", episodes=50)
    hand.press("Finish")
    hand.bench.choose_view("policy")
    hand.settle()
    assert hand.canvas.picture.layer.q(np.arange(9)).sum(axis=1) == pytest.approx(1)
    assert not faults_in(hand.window)
