"""Several runs in one picture, and the pinned moments of one."""

import csv
import json
from dataclasses import replace
from math import inf

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QInputDialog, QMessageBox
from rlgui.engine.runs import PlotStyle, Setup

import rlgui
from rlgui.compare.results_view import Opening
from rlgui.widgets.painting import ORANGE


def split(hand, *methods):
    for i, (algorithm, options) in enumerate(methods):
        if i:
            hand.click(hand.bench.side.add)
        hand.use(algorithm, **options)


def cliff_pair(hand, episodes=60):
    hand.open("cliff")
    split(hand, ("q-learning", {"episodes": episodes}), ("sarsa", {}))


def click(hand, pane, cell):
    hand.settle()
    hand.mouse(hand.canvas, [hand.canvas.shown[pane].cells.box(cell).center()])


def counts(hand):
    hand.settle()
    return [each.count for each in hand.bench.snapshots]


@pytest.fixture
def pin(hand, monkeypatch):
    def pin(text):
        monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: (text, True))
        hand.menu("Pin moments")
        hand.settle()

    return pin


def test_each_of_four_runs_is_bit_identical_to_the_same_run_alone(hand):
    hand.open("frozen-lake-8x8")
    learners = [(name, {"episodes": 3000}) for name in ("sarsa", "dyna-q", "mc-control")]
    split(hand, *learners, ("policy-iteration", {}))
    assert not hand.bench.side.add.isEnabled()
    hand.bench.player.step(7)
    hand.bench.player.go_to(500)
    hand.settle()
    hand.press("Back")
    hand.press("Finish")
    for snapshot, (name, options) in zip(
        hand.bench.snapshots, [*learners, ("policy-iteration", {})], strict=True
    ):
        alone = rlgui.run(name, "frozen-lake-8x8", **options)
        assert snapshot.algorithm.q().tobytes() == alone.snapshot.algorithm.q().tobytes(), name
        assert snapshot.algorithm.work() == alone.work


def test_one_transport_moves_all_runs(hand):
    cliff_pair(hand)
    hand.press("Step")
    hand.press("Step")
    assert [each.algorithm.work()["steps"] for each in hand.bench.snapshots] == [1, 1]
    hand.choose(hand.bench.transport.unit, "episode")
    hand.press("Step")
    assert counts(hand) == [1, 1]
    hand.press("Finish")
    hand.bench.transport.timeline.setValue(25)
    assert counts(hand) == [25, 25]
    hand.press("Back")
    assert counts(hand) == [24, 24]
    assert hand.bench.transport.position.text() == "24 episodes"


def test_flat_out_they_are_shown_after_as_many_episodes_unless_one_stride_drags_on(hand):
    cliff_pair(hand, 400_000)
    shown = []
    hand.bench.player.arrived.connect(
        lambda: shown.append({s.count for s in hand.bench.player.snapshots})
    )
    hand.press("Finish")
    assert len(shown) > 2 and sum(len(both) > 1 for both in shown) <= len(shown) // 4


def test_panes_share_their_colours_zoom_selection_and_plots(hand):
    cliff_pair(hand)
    hand.press("Finish")
    one, other = hand.canvas.picture.pictures
    assert hand.bench.snapshots[0].value_range != hand.bench.snapshots[1].value_range
    assert (one.layer.low, one.layer.high) == (other.layer.low, other.layer.high)
    hand.canvas.zoom(3, hand.canvas.shown[1].cells.box((1, 9)).center())
    start = hand.canvas.shown[0].panel.area.center()
    before = hand.canvas.shown[1].viewRect()
    hand.mouse(
        hand.canvas, [start, start + QPointF(20, 0), start + QPointF(40, 0)], button=Qt.RightButton
    )
    hand.settle()
    left, right = (box.viewRect() for box in hand.canvas.shown)
    assert left == right != before and left.width() < 6
    hand.menu("Fit the picture")
    click(hand, 0, (2, 5))
    assert [picture.marks.selected for picture in hand.canvas.picture.pictures] == [(2, 5)] * 2
    assert hand.bench.algorithm.choice.currentData() == "q-learning"
    assert "Cell 2,5" in hand.inspected()
    assert [series.name for series in hand.bench.panels.plots[1].graph.series] == [
        "Q-learning",
        "SARSA",
    ]


def test_an_edit_reaches_all_and_an_option_only_its_own_run(hand):
    cliff_pair(hand)
    hand.press("Finish")
    hand.tool("Wall")
    click(hand, 1, (1, 4))
    assert counts(hand) == [60, 60]
    assert all("1,4" not in each.model.labels for each in hand.bench.snapshots)
    hand.fill(hand.bench.algorithm.form, alpha=0.25)
    assert [run.options.alpha for run in hand.bench.document.setup.runs] == [None, 0.25]
    hand.click(hand.bench.side.remove)
    assert counts(hand) == [0] and hand.snapshot.algorithm.name == "q-learning"
    hand.menu("Undo")
    assert counts(hand) == [0, 0]


def test_runs_of_one_algorithm_are_named_by_what_differs(hand):
    hand.open("cliff")
    split(hand, ("sarsa", {"alpha": 0.1}), ("sarsa", {"alpha": 0.5}))
    assert [title.name for title in hand.canvas.picture.titles] == ["SARSA, α 0.1", "SARSA, α 0.5"]


def test_blackjack_has_a_chart_for_each_run(hand):
    hand.open("blackjack")
    split(hand, ("mc-control", {"episodes": 1000}), ("value-iteration", {}))
    hand.press("Finish")
    sampled, planned = (picture.decisions for picture in hand.window.world_tab.picture().pictures)
    assert sampled.differs.any() and not planned.differs.any()
    box, states = hand.window.world_tab.picture().pictures[0].boxes[0]
    hand.mouse(hand.window.world_tab.view, [box.topLeft() + QPointF(2, 2)])
    assert (hand.bench.side.focus, hand.bench.state) == (0, states[0, 0])


def test_it_is_saved_and_opens_with_its_names_and_plots(hand, tmp_path):
    cliff_pair(hand)
    hand.press("Finish")
    plot = hand.bench.panels.plots[1]

    def restyle(dialog):
        hand.fill(dialog.form, title="Falls", y_min=-100)
        hand.type(dialog.names[1], "careful")

    hand.in_dialog(restyle)
    hand.click(plot.settings)
    assert counts(hand) == [60, 60] and hand.bench.document.unsaved
    hand.file, before = tmp_path / "pair.toml", hand.bench.document.setup
    hand.menu("Save")
    hand.open("windy")
    hand.open(hand.file)
    hand.press("Finish")
    assert hand.bench.document.setup == before
    assert (plot.graph.style.title, plot.graph.series[1].name) == ("Falls", "careful")


def test_its_tables_and_curves_are_exported_run_by_run(hand, tmp_path):
    cliff_pair(hand)
    hand.press("Finish")
    for command, name in (
        ("table", "t.csv"),
        ("table", "t.json"),
        ("table", "t.npy"),
        ("curves", "c.csv"),
        ("picture", "p.svg"),
    ):
        hand.file = tmp_path / name
        hand.menu(f"Export {command}")
        hand.until(lambda: not hand.window.exports.job.busy)
    values = [each.values for each in hand.bench.snapshots]
    rows = list(csv.DictReader((tmp_path / "t.csv").read_text("utf-8").splitlines()))
    assert [float(row["value"]) for row in rows if row["run"] == "SARSA"] == values[1].tolist()
    assert [run["run"] for run in json.loads((tmp_path / "t.json").read_text())["runs"]] == [
        "Q-learning",
        "SARSA",
    ]
    assert np.array_equal(np.load(tmp_path / "t.npy"), values)
    assert (tmp_path / "c.csv").read_text().count("\nQ-learning,") == 61
    assert all(name in (tmp_path / "p.svg").read_text("utf-8") for name in ("Q-learning", "SARSA"))


def test_an_animation_has_its_range_and_pace_and_both_agents_walk(hand, tmp_path):
    cliff_pair(hand, 300)
    hand.file = tmp_path / "walk.gif"
    hand.export_animation(first=299, last=300, frames="steps", pace=4)
    hand.until(lambda: not hand.window.exports.job.busy)
    hand.press("Finish")
    places = []
    with Image.open(hand.file) as gif:
        assert gif.n_frames == 2 + max(len(each.algorithm.steps) for each in hand.bench.snapshots)
        assert gif.info["duration"] == 250
        for frame in 2, 10:
            gif.seek(frame)
            agents = (
                np.abs(np.array(gif.convert("RGB"), int) - QColor(ORANGE).getRgb()[:3]).max(axis=2)
                < 20
            )
            places.append(
                [half.nonzero()[1].mean() for half in np.split(agents, [gif.height // 2 + 20])]
            )
    assert (np.diff(places, axis=0) > 50).all()


def test_six_pinned_sweeps_are_the_books_figure(hand, pin):
    hand.open("corners-4x4")
    pin("0, 1, 2, 3, 10, ∞")
    beside_a_goal = [each.values[each.model.state("0,1")] for each in hand.bench.snapshots]
    assert beside_a_goal == pytest.approx([0, -1, -1.7, -2.4, -6.1, -14], abs=0.06)  # Figure 4.1
    assert [title.name for title in hand.canvas.picture.titles][:2] == ["0 sweeps", "1 sweep"]
    hand.fill(hand.bench.rules, gamma=0.5)
    hand.settle()
    assert hand.bench.snapshots[2].values.min() == -1.5


def test_the_pin_button_keeps_a_moment_beside_the_live_run(hand):
    hand.press("Step")
    hand.click(hand.bench.transport.pin)
    assert counts(hand) == [1] and hand.bench.transport.pin.text() == "Unpin"
    hand.press("Step")
    hand.press("Step")
    assert counts(hand) == [1, 3] and hand.canvas.picture.titles[1].name == "Now: 3 sweeps"
    hand.press("Finish")
    hand.click(hand.bench.transport.pin)
    assert hand.bench.document.setup.pins == (1, inf)
    click(hand, 0, (0, 1))
    assert hand.value("0,1") == 10
    hand.click(hand.bench.transport.pin)
    assert hand.bench.document.setup.pins == (inf,)


@pytest.mark.parametrize(
    ("text", "why"),
    [("1 2 3 4 5 6 7", "At most 6"), ("1.5", "whole numbers"), ("soon", "whole numbers")],
)
def test_bad_pins_are_refused_and_the_old_ones_stay(hand, pin, text, why):
    pin("1 2")
    pin(text)
    assert why in hand.message and counts(hand) == [1, 2]


def test_a_pin_set_before_the_run_has_caught_up_with_an_edit_is_of_the_edited_world(hand):
    hand.press("Step")
    hand.bench.edit(lambda setup: setup.but(gamma=0.5), "gamma")
    hand.click(hand.bench.transport.pin)
    assert counts(hand) == [1] and hand.snapshot.model.world.gamma == 0.5
    assert "afresh" in hand.message


def test_two_pins_past_the_end_are_both_exported(hand, pin, tmp_path):
    hand.open("corners-4x4")
    hand.use("value-iteration")
    pin("1 10 20")
    hand.file = tmp_path / "t.npy"
    hand.menu("Export table")
    hand.until(hand.file.exists)
    assert len(np.load(hand.file)) == 3


def test_a_run_that_cannot_start_is_named(hand):
    cliff_pair(hand)
    hand.use("sarsa", start="9,99")
    assert hand.message.startswith("SARSA: start: ")


def test_opening_a_run_from_compare_asks_before_it_drops_named_runs(hand):
    cliff_pair(hand)
    hand.bench.edit(lambda run: replace(run, label="careful"), "name")
    hand.use("expected-sarsa")
    hand.answer = QMessageBox.Cancel
    hand.window.files.open_run(Opening(Setup.of(hand.world)))
    assert len(hand.questions) == 1 and hand.bench.side.names == ["Q-learning", "careful"]


def test_runs_with_as_many_episodes_keep_as_many(hand):
    cliff_pair(hand)
    hand.use("sarsa", episodes=9)
    hand.press("Finish")
    assert counts(hand) == [9, 9]


def test_a_name_given_on_a_plot_that_is_behind_the_runs_reaches_the_right_one(hand):
    cliff_pair(hand)
    hand.press("Finish")
    hand.bench.focus_on(0)
    hand.click(hand.bench.side.remove)
    hand.bench.panels.plots[1].restyled.emit(PlotStyle(), ["Q-learning", "careful"])
    assert hand.bench.side.names == ["careful"] and hand.bench.setup.algorithm.name == "sarsa"
