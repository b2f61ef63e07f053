"""No order of Open, Save, a crash and outside edits loses a version."""

import subprocess
import sys

import pytest
from PySide6.QtWidgets import QMessageBox
from rlgui.engine.experiments.experiment import load_experiment
from rlgui.engine.runs.world_file import load_setup

from rlgui.app.window import Window
from tests.engine.example_worlds import ROOT

Answer = QMessageBox.StandardButton
TYPED = '# For week 3\nmap = """\n' + ".....\n" * 5 + '"""\n'

# Paints a wall every 100 ms, with never a pause, and is killed after the 25th.
STEADY = """
import os, sys
from pathlib import Path
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from rlgui.app.launch import open_window
from rlgui.worker import compiler

compiler.start = lambda: None  # or it would outlive the kill
app, window = open_window(sys.argv[2], Path(sys.argv[1]))
window.grid.brushes.buttons["Wall"].click()
cells = iter([(r, c) for r in range(1, 6) for c in range(5)])

def paint():
    if (cell := next(cells, None)) is None:
        os._exit(9)
    window.repaint()
    canvas = window.grid.canvas
    point = canvas.cells.box(cell).center().toPoint()
    QTest.mouseClick(canvas.viewport(), Qt.LeftButton, pos=point)

timer = QTimer(interval=100, timeout=paint)
timer.start()
app.exec()
"""


@pytest.fixture
def mine(hand, tmp_path):
    (path := tmp_path / "mine.toml").write_text(TYPED)
    hand.open(path)
    hand.tool("Wall")
    hand.drag((2, 0), (2, 1))
    return path


def walls(setup):
    return setup.world.map.count("#")


def after_a_crash(hand, document, home):
    """A new window that finds this document's draft, as a killed one would have left it."""
    draft = document.drafts.path
    hand.until(
        lambda: (
            draft.exists() and document.read(draft, draft.read_text("utf-8")) == document.content
        )
    )
    home.mkdir()
    (home / draft.name).write_bytes(draft.read_bytes())
    window = Window(home)
    window.files.recover()
    return window


def test_a_drawing_comes_back_after_a_kill_in_the_middle_of_steady_work_and_stays(hand, tmp_path):
    (path := tmp_path / "mine.toml").write_text(TYPED.replace(".....\n", ".....\n" * 2, 1))
    home = tmp_path / "killed"
    assert subprocess.run([sys.executable, "-c", STEADY, home, path], cwd=ROOT).returncode == 9
    window = Window(home)
    window.files.recover()
    recovered = window.bench.document.setup
    assert walls(recovered) >= 10  # a timer that every edit restarts would have kept none
    hand.answer = Answer.Save
    window.files.open(path)
    assert window.bench.document.setup == recovered == load_setup(path)
    assert path.read_text("utf-8").startswith("# For week 3")
    assert window.close() and len(hand.questions) == 1
    assert not list(home.glob("grid-*"))


def test_opening_the_same_world_and_answering_save_keeps_the_drawing(hand, mine):
    hand.answer = Answer.Save
    hand.open(mine)
    assert walls(hand.bench.document.setup) == walls(load_setup(mine)) == 2


def test_opening_the_same_experiment_and_answering_save_keeps_the_change(hand, tmp_path):
    (path := tmp_path / "race.toml").write_text(
        'world = "cliff"  # 6.6\nruns = [{ algorithm = "sarsa" }]'
    )
    hand.open(path)
    hand.fill(hand.window.compare.form, seeds=7)
    hand.answer = Answer.Save
    hand.open(path)
    assert hand.window.compare.experiment.seeds == load_experiment(path).seeds == 7
    assert 'world = "cliff"  # 6.6' in path.read_text("utf-8")


def test_a_draft_is_not_taken_from_a_live_window(hand, mine):
    hand.until(hand.bench.document.drafts.path.exists)
    second = Window(hand.bench.document.drafts.path.parent)
    second.files.recover()
    assert not second.bench.document.unsaved
    assert second.close() and hand.bench.document.drafts.path.exists()


def test_an_experiment_and_a_strategy_have_drafts_too(hand, tmp_path):
    hand.menu("Blackjack")
    hand.settle()
    hand.window.worlds["Blackjack"].own.threshold.setValue(15)
    hand.menu("Compare")
    hand.fill(hand.window.compare.form, seeds=7)
    for name in "Blackjack", "Compare":
        document = hand.window.pages[name].document
        window = after_a_crash(hand, document, tmp_path / name)
        assert window.document.content == document.content and window.document.unsaved
        assert window.close()


def test_a_draft_of_the_last_release_opens_and_one_that_cannot_is_named_and_kept(hand, tmp_path):
    (tmp_path / "grid-old.toml").write_text('format = 1\nmap = "S#G"\n')
    (broken := tmp_path / "experiment-a.toml").write_text(
        'world = "gone.toml"\nruns = [{ algorithm = "sarsa" }]'
    )
    window = Window(tmp_path)
    window.files.recover()
    assert window.grid.document.setup.world.map == "S#G\n"
    assert "gone.toml" in window.compare.runner.banner.text.text()
    assert window.close() and broken.exists()


@pytest.mark.parametrize("crashed", [False, True])
def test_saving_over_an_outside_change_asks_and_can_keep_both(hand, mine, tmp_path, crashed):
    window = after_a_crash(hand, hand.bench.document, tmp_path / "new") if crashed else hand.window
    mine.write_text(theirs := "gamma = 0.5\n" + TYPED)
    hand.answer = Answer.Cancel
    assert not window.files.save()
    hand.answer, hand.file = Answer.Save, tmp_path / "copy.toml"
    assert window.files.save()
    assert ["changed outside" in question for question in hand.questions] == [True, True]
    assert mine.read_text() == theirs
    assert walls(load_setup(hand.file)) == 2 and "# For week 3" in hand.file.read_text("utf-8")
    assert not crashed or window.close()


def test_replacing_an_outside_change_keeps_its_comments(hand, mine):
    mine.write_text("# Added later\n" + TYPED)
    hand.answer = Answer.Yes
    hand.menu("Save")
    hand.drag((4, 4))
    hand.menu("Save")
    assert mine.read_text("utf-8").startswith("# Added later\n# For week 3\n")
    assert (walls(load_setup(mine)), len(hand.questions)) == (3, 1)


def test_a_read_only_file_is_not_saved_over_and_the_work_stays(hand, mine):
    mine.chmod(0o444)
    hand.menu("Save")
    assert "read-only" in hand.message
    assert mine.read_text() == TYPED and hand.bench.document.unsaved


def test_a_change_to_an_experiment_can_be_undone(hand):
    hand.menu("Compare")
    hand.fill(hand.window.compare.form, seeds=7)
    assert hand.window.isWindowModified()
    hand.menu("Undo")
    assert hand.window.compare.form.fields["seeds"].editor.text() == "20"
    assert not hand.window.isWindowModified()
