"""Presenting, and folding panels away."""

from dataclasses import replace
from math import inf

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication

from rlgui.app.window import Window
from tests.gui.clipping import faults_in, painted_texts


def press(hand, *keys):
    """As the keyboard does: to the window, with its shortcuts."""
    hand.window.activateWindow()
    hand.until(lambda: QApplication.activeWindow() is hand.window)
    for key in keys:
        hand.qtbot.keyClick(hand.window.windowHandle(), getattr(Qt.Key, f"Key_{key}"))
        hand.settle()


def present(hand):
    press(hand, "F11")
    assert hand.window.presentation.on
    hand.window.appearance.present(768)  # the tests' own screen has another size
    hand.window.showNormal()
    hand.window.resize(1366, 768)
    hand.qtbot.wait(20)
    hand.settle()


@pytest.mark.parametrize("world", ["cliff", "blackjack"])
def test_the_picture_has_two_thirds_of_the_screen_and_large_letters(hand, world):
    hand.open(world)
    hand.use("value-iteration")
    hand.press("Finish")
    present(hand)
    view = hand.window.world_tab.view
    assert view.width() * view.height() >= 2 / 3 * 1366 * 768
    text = {"cliff": "−13", "blackjack": "H"}[world]
    heights = [
        ink.height() for said, ink, _ in painted_texts(hand.window)[view.viewport()] if said == text
    ]
    assert min(heights) >= 18
    assert faults_in(hand.window) == []
    press(hand, "I", "C")
    assert faults_in(hand.window) == []


def test_closing_in_mid_presentation_keeps_the_windows_usual_place(hand):
    place = hand.window.saveGeometry()
    press(hand, "F11")
    assert hand.window.close() and hand.window.settings.value("place") == place


def test_f11_fills_the_screen_and_gives_it_back(hand):
    size = hand.window.size()
    for _ in range(2):
        press(hand, "F11")
        assert hand.window.isFullScreen()
        press(hand, "F11")
        assert hand.window.size() == size and not hand.window.isFullScreen()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def test_a_clicker_steps_plays_and_reveals_the_exact_answer(hand):
    hand.menu("Hide the exact answer")
    present(hand)
    press(hand, "PageDown", "Right", "PageDown", "PageUp")
    assert hand.snapshot.count == 2 and hand.canvas.picture.layer.exact is None
    press(hand, "B")
    assert hand.canvas.picture.layer.exact is not None
    hand.qtbot.keyClick(hand.window.windowHandle(), Qt.Key_Space)
    assert hand.bench.player.playing
    press(hand, "End")
    assert hand.snapshot.algorithm.done


def test_the_inspector_and_each_curve_are_called_up_and_escape_puts_all_back(hand):
    hand.press("Step")
    panels, size = hand.bench.panels, QApplication.font().pointSizeF()
    present(hand)
    assert not any(w.isVisible() for w in (panels.inspector, panels.curves, hand.window.menuBar()))
    press(hand, "I")
    assert panels.inspector.diagram.isVisible()
    shown = []
    for _ in range(3):
        press(hand, "C")
        shown.append([plot.graph.y_title for plot in panels.plots if plot.isVisible()])
    assert shown == [["Largest change"], ["RMS error vs exact"], []]
    press(hand, "Escape")
    assert sum(plot.isVisible() for plot in panels.plots) == 2 and hand.bench.presets.isVisible()
    assert QApplication.font().pointSizeF() == size and hand.window.menuBar().isVisible()
    press(hand, "PageDown")
    assert hand.snapshot.count == 1
    assert faults_in(hand.window) == []


def test_walking_keeps_the_arrow_keys_in_a_presentation(hand):
    hand.open("cliff")
    hand.tool("Walk")
    present(hand)
    press(hand, "Up", "Right")
    assert hand.canvas.picture.marks.trail[-1] == (2, 1) and hand.snapshot.algorithm.tick == 0


def test_folded_panels_and_their_sizes_come_back_at_the_next_launch(hand, tmp_path):
    before = hand.canvas.width()
    press(hand, "F7")
    assert hand.canvas.width() > before + 200
    splitter = hand.bench.frame.splitters["inspector"]
    splitter.moveSplitter(splitter.width() - 450, 1)
    hand.window.arrangement.keep()
    again = Window(tmp_path / "home")
    again.resize(hand.window.size())
    again.show()
    hand.until(lambda: again.bench.settled)
    assert not again.bench.presets.isVisible() and not again.menus.commands["Controls"].isChecked()
    assert again.bench.panels.inspector.width() == pytest.approx(442, abs=12)
    again.menus.commands["Usual layout"].trigger()
    assert again.bench.presets.isVisible()
    again.close()
    again.deleteLater()


def test_no_plot_shows_before_there_is_a_curve(hand):
    assert not hand.bench.panels.curves.isVisible()
    hand.press("Step")
    assert all(plot.drawing.points.size for plot in hand.bench.panels.plots if plot.isVisible())
    assert hand.bench.panels.curves.isVisible()


def test_every_button_has_its_caption_even_behind_an_icon(hand):
    for page in hand.window.pages.values():
        hand.window.tabs.setCurrentWidget(page)
        buttons = [b for b in hand.window.findChildren(QAbstractButton) if b.isVisible()]
        assert all(b.text() or b.accessibleName() for b in buttons if not b.icon().isNull())
    captions = {b.text() for b in hand.window.grid.findChildren(QAbstractButton)}
    assert captions >= {"Play", "Finish", "Reset", "Back", "Step", "Wall", "New grid…", "Resize…"}


def test_a_panel_that_a_lesson_asks_for_shows_in_a_presentation(hand):
    hand.menu("Lessons")
    hand.window.lessons.go_to(2)
    present(hand)
    assert hand.bench.panels.inspector.isVisible()


def test_a_click_on_a_slide_paints_nothing_and_hidden_views_are_skipped(hand):
    before = hand.world
    hand.tool("Wall")
    hand.menu("Hide the exact answer")
    present(hand)
    hand.drag((2, 2))
    assert hand.world == before
    seen = []
    for _ in range(3):
        press(hand, "V")
        seen.append(hand.bench.view)
    assert seen == ["q", "3d", "values"]


def test_the_cards_stay_in_sight_without_the_inspector(hand):
    hand.open("blackjack")
    table = hand.window.world_tab.table
    press(hand, "F9")
    assert table.deal.isVisible()
    present(hand)
    assert not table.isVisible()
    press(hand, "PageDown")
    assert table.view.isVisible() and faults_in(hand.window) == []


def test_six_sweeps_on_a_slide_keep_the_books_decimal(hand):
    hand.open("corners-4x4")
    hand.bench.change(lambda setup: replace(setup, pins=(0, 1, 2, 3, 10, inf)), "pins")
    present(hand)
    texts = {text for text, _, _ in painted_texts(hand.window)[hand.canvas.viewport()]}
    assert texts >= {"−2.4", "−2.9", "−6.1", "−14"}


def test_compare_presents_its_plot_alone(hand):
    hand.menu("Compare")
    hand.until(lambda: hand.window.runner.view.results and not hand.window.runner.job.busy)
    present(hand)
    runner = hand.window.runner
    assert not (runner.view.table.isVisible() or runner.button.isVisible())
    hand.click(runner.extras.buttons[-1])
    assert runner.view.table.isVisible() and not hand.window.presentation.on
