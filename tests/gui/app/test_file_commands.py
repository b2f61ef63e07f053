"""Saving, opening, importing and exporting from the window."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QMessageBox
from rlgui.engine.runs.world_file import load_setup

from rlgui.app.window import Window
from rlgui.widgets.dialogs import Buttons

Answer = QMessageBox.StandardButton


def scribble(hand):
    for tool, cells in ("Wall", [(2, 0), (2, 1)]), ("Ice", [(3, 3)]), ("Policy", [(4, 4), (4, 2)]):
        hand.tool(tool)
        hand.drag(*cells)


def test_save_and_reopen_loses_nothing(hand, tmp_path):
    scribble(hand)
    hand.use("td-prediction", policy="painted", lam=0.5, seed=7, episodes=50)
    hand.press("Finish")
    setup, values, hand.file = hand.bench.document.setup, hand.snapshot.values, tmp_path / "mine"
    hand.menu("Save")
    hand.open("cliff")
    hand.window.menus.recent.aboutToShow.emit()
    hand.window.menus.recent.actions()[0].trigger()
    hand.press("Finish")
    assert hand.bench.document.setup == setup
    assert np.array_equal(hand.snapshot.values, values)
    assert hand.questions == []


def test_closing_asks_about_unsaved_work(hand, tmp_path):
    scribble(hand)
    hand.answer = Answer.Cancel
    assert not hand.window.close()
    hand.answer, hand.file = Answer.Save, tmp_path / "no such folder" / "mine.toml"
    assert not hand.window.close()
    assert "cannot be written" in hand.message
    hand.file = tmp_path / "mine.toml"
    assert hand.window.close()
    assert "##" in load_setup(hand.file).world.map


def test_damaged_settings_and_a_missing_home_do_not_stop_the_window(hand, tmp_path):
    (tmp_path / "settings.ini").write_bytes(b"[General\ntext=@Variant(\xff\x00\nrecent=\x01,,")
    for home in tmp_path, tmp_path / "settings.ini" / "not a folder":
        window = Window(home)
        window.show()
        hand.until(lambda window=window: window.bench.snapshot)
        window.menus.recent.aboutToShow.emit()
        assert window.close()


def test_a_bad_file_leaves_the_open_work_alone(hand, tmp_path):
    scribble(hand)
    setup = hand.bench.document.setup
    (tmp_path / "bad.toml").write_text('map = "..G"\ngama = 1')
    hand.open(tmp_path / "bad.toml")
    assert "did you mean 'gamma'" in hand.message
    assert hand.bench.document.setup == setup


def test_a_dropped_file_opens(hand, tmp_path):
    (tmp_path / "hall.toml").write_text('map = "S.G"')
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(tmp_path / "hall.toml")])
    hand.window.dropEvent(QDropEvent(QPointF(), Qt.CopyAction, data, Qt.LeftButton, Qt.NoModifier))
    hand.until(lambda: hand.world.map == "S.G\n")


def test_a_pasted_map_asks_about_its_unclear_symbol(hand):
    def explain(dialog):
        assert not dialog.buttons.button(Buttons.Ok).isEnabled()
        assert dialog.preview.picture.unclear == {(0, 2): "Z", (1, 2): "Z"}
        dialog.repaint()
        hand.choose(dialog.choices["Z"], "wall")
        dialog.accept()

    QApplication.clipboard().setText("S.Z.\n..ZG\n....\n")
    hand.in_dialog(explain)
    hand.menu("Paste a map or an MDP")
    hand.until(lambda: hand.world.shape == (3, 4))
    hand.press("Finish")
    assert hand.value("0,0") == -6


def test_check_my_answer_marks_the_wrong_cell(hand):
    def check(dialog):
        dialog.text.setPlainText("0 -1 -2 -3\n-1 -2 -3 -2\n-2 -3 -9 -1\n-3 -2 -1 0")
        hand.click(dialog.check_button)
        hand.until(lambda: dialog.view.picture)
        dialog.repaint()
        assert dialog.view.picture.flagged == [dialog.view.picture.model.state("2,2")]

    hand.open("corners-4x4")
    hand.use("value-iteration")
    hand.in_dialog(check)
    hand.menu("Check my answer")


@pytest.mark.parametrize("form", ["png", "svg", "pdf"])
@pytest.mark.parametrize("command", ["Export picture", "Export curves"])
def test_exports_hold_the_picture_and_keep_a_title_as_text(hand, tmp_path, command, form):
    (tmp_path / "w.toml").write_text('title = "<b>x</b>"\nmap = "S.G"')
    hand.open(tmp_path / "w.toml")
    hand.press("Finish")
    hand.menu("Dark colours")
    hand.menu("Export on white")
    hand.file = tmp_path / f"out.{form}"
    hand.menu(command)
    if form == "svg":
        text = " ".join(ElementTree.parse(hand.file).getroot().itertext())
        assert "<b>x</b>" in text
        for group in ElementTree.parse(hand.file).iter():  # scaled pens draw as blots
            scale = re.match(r"matrix\(([^,]+),", group.get("transform", "matrix(1,"))[1]
            stroked = [part for part in group if not part.tag.endswith("image")]
            is_icon = (group.get("stroke-width"), group.get("stroke-linecap")) == ("2", "round")
            assert abs(float(scale)) < 2 or is_icon or group.get("stroke") == "none" or not stroked
        assert ("−1.90" if command == "Export picture" else "sweeps") in text
    elif form == "png":
        image = Image.open(hand.file).convert("RGB")
        assert image.getpixel((2, 2)) == (255, 255, 255)
        assert len(image.getcolors(10**6)) > 100
    else:
        assert hand.file.read_bytes().startswith(b"%PDF")


def test_the_picture_goes_to_the_clipboard_and_the_table_to_a_file(hand, tmp_path):
    hand.press("Finish")
    hand.menu("Copy picture")
    assert QApplication.clipboard().image().width() == 1920
    hand.file = tmp_path / "values.npy"
    hand.menu("Export table")
    hand.until(hand.file.exists)
    assert np.array_equal(np.load(hand.file), hand.snapshot.values)


def test_an_animation_is_written_unless_cancelled(hand, tmp_path):
    hand.open("corners-4x4")
    hand.use("value-iteration")
    hand.file = tmp_path / "run.gif"
    hand.export_animation()
    hand.until(lambda: not hand.window.exports.job.busy)
    with Image.open(hand.file) as gif:
        assert gif.n_frames == 5  # before the first of four sweeps, and after each
    written = hand.file.read_bytes()
    hand.use("sarsa", episodes="1e12")
    hand.export_animation()
    hand.window.exports.progress.canceled.emit()
    hand.window.exports.shut_down()
    assert hand.file.read_bytes() == written


@pytest.mark.parametrize(
    "words",
    [
        "solve blackjack-casino --out x.png",
        "solve cliff --show q --out x.svg",
        "run sarsa cliff --episodes 30 --show curves --out x.pdf",
        "run mc-prediction blackjack --episodes 3 --show 3d --out x.gif",
        "compare cliff sarsa q-learning --seeds 2 --show pictures --out x.png",
    ],
)
def test_the_command_line_draws_with_the_same_code(qapp, cli, tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    assert cli(*words.split()).exit_code == 0
    assert (tmp_path / words.split()[-1]).stat().st_size > 5000


def test_a_number_typed_without_enter_is_saved(hand, tmp_path):
    editor, hand.file = hand.bench.rules.fields["gamma"].editor, tmp_path / "typed.toml"
    editor.setFocus()
    editor.selectAll()
    hand.qtbot.keyClicks(editor, "0.5")
    hand.menu("Save")
    assert load_setup(hand.file).world.gamma == 0.5


def test_the_rules_of_a_new_grid_are_work_but_those_of_a_preset_are_not(hand):
    hand.fill(hand.bench.rules, gamma=0.5)
    hand.new_grid(shape="maze")
    assert hand.questions == []
    hand.fill(hand.bench.rules, gamma=0.5)
    hand.open("cliff")
    assert len(hand.questions) == 1
