"""A seeded monkey works the window, always in mid-run. MONKEY_ACTIONS=20000 makes it a long day."""

import gc
import os
import random

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QInputDialog,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
)
from rlgui.engine.experiments import built_in_figures
from rlgui.engine.runs.world_file import built_in_worlds

from rlgui.widgets.controls import Choice
from rlgui.widgets.form import Field
from rlgui.widgets.picture_view import PictureView
from rlgui.widgets.table import LongTable

ACTIONS = int(os.environ.get("MONKEY_ACTIONS", 400))
TYPED = ["0", "1", "0.5", "3", "12", "-1", "", "nan", "1e99", "x", "1,1", "random", "painted"]
TEXTS = ["", "A, 1, B, 0 x3", "(0,0), up, 1, (0,0)", "changes = [{ after = 9, slip = 0.5 }]", "x"]
KEYS = ["Up", "Down", "Left", "Right", "Return", "Delete", "Escape", "Plus", "Minus", "Home"]


class Monkey:
    def __init__(self, hand, folder, seed):
        self.hand, self.window, self.folder, self.dice = (
            hand,
            hand.window,
            folder,
            random.Random(seed),
        )

    def some(self, kind, parent=None):
        widgets = (parent or self.window).findChildren(kind)
        widgets = [w for w in widgets if w.isVisibleTo(parent or self.window) and w.isEnabled()]
        return self.dice.choice(widgets) if widgets else None

    def stroke(self):
        if stack := getattr(self.window.world_tab, "stack", None):
            view, dice = stack.currentWidget(), self.dice
            graph = getattr(view, "graph", None)
            spots = (
                [*graph.routes.part.places.values(), *graph.routes.dots.values()] if graph else []
            )
            points = [
                graph.point(dice.choice(spots))
                if spots and dice.random() < 0.7
                else QPointF(dice.uniform(-9, view.width()), dice.uniform(-9, view.height()))
                for _ in range(dice.randint(1, 3))
            ]
            self.hand.mouse(view, points, dice.choice([Qt.NoModifier] * 3 + [Qt.ShiftModifier]))

    def wheel(self):
        if view := self.some(PictureView):
            at, turn = QPointF(view.rect().center()), QPoint(0, self.dice.choice([-120, 360]))
            notch = QPoint(), turn, Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False
            QApplication.sendEvent(view.viewport(), QWheelEvent(at, view.mapToGlobal(at), *notch))

    def key(self):
        key = getattr(Qt.Key, f"Key_{self.dice.choice(KEYS)}")
        view = getattr(self.window.world_tab, "view", self.hand.canvas)
        self.hand.qtbot.keyClick(view, key, self.dice.choice([Qt.NoModifier, Qt.ShiftModifier]))

    def cell(self):
        if table := self.some(LongTable):
            model, dice = table.model(), self.dice
            table.setCurrentIndex(model.index(dice.randint(0, model.rowCount()), dice.randrange(4)))
            if (index := table.currentIndex()).flags() & Qt.ItemIsEditable:
                model.setData(index, dice.choice(TYPED))
            model.sort(dice.randrange(4))
        if (quick := self.window.mdp.tools.quick).isVisible():
            self.hand.type(self.some(QLineEdit, quick), self.dice.choice(TYPED))

    def button(self):
        if button := self.some(QAbstractButton, self.window.tabs.currentWidget()):
            button.click()

    def choice(self):
        if (choice := self.some(Choice)) and (
            key := choice.itemData(self.dice.randrange(max(choice.count(), 1)))
        ):
            self.hand.choose(choice, key)

    def field(self, parent=None):
        if (field := self.some(Field, parent)) and hasattr(field.editor, "selectAll"):
            self.hand.type(field.editor, self.dice.choice(TYPED))

    def view(self):
        if bench := self.window.bench:
            bench.views.setCurrentIndex(self.dice.randrange(bench.views.count()))

    def scrub(self):
        if bench := self.window.bench:
            slider = self.dice.choice([bench.transport.timeline, bench.transport.speed])
            slider.setValue(self.dice.randint(0, slider.maximum()))

    def play(self):
        if self.window.bench and not self.window.bench.player.playing:
            self.window.bench.toggle()

    def figure(self):
        if self.window.figures.isVisible():
            self.window.figures.open(self.dice.choice(list(built_in_figures())))

    def preset(self):
        self.window.files.open(self.dice.choice(list(built_in_worlds())))

    def menu(self):
        forms = ["toml"] * 4 + ["csv", "png", "svg", "txt"]
        self.hand.file = self.folder / f"file.{self.dice.choice(forms)}"
        name = self.dice.choice(
            [*self.window.menus.commands, *["Undo", "Grid world", "Any MDP", "Split"] * 4]
        )
        # Quitting is tried, and then thought better of, only when there is work to ask about.
        self.hand.answer = QMessageBox.Cancel if name == "Quit" else QMessageBox.Discard
        if name != "Quit" or self.window.grid.bench.document.unsaved:
            self.hand.menu(name)

    def presenting_key(self):
        self.dice.choice(self.window.presentation.keys).trigger()

    def dialog(self, dialog):
        for _ in range(3):
            self.field(dialog)
        if editor := self.some(QPlainTextEdit, dialog):
            editor.setPlainText(self.dice.choice(TEXTS))
        dialog.accept()
        return dialog.result()

    def act(self):
        habits = {
            self.stroke: 6, self.key: 3, self.button: 6, self.choice: 3, self.field: 2,
            self.view: 2, self.scrub: 2, self.play: 2, self.preset: 0.5, self.menu: 4,
            self.wheel: 1, self.cell: 3, self.presenting_key: 1, self.figure: 1,
        }  # fmt: skip
        self.dice.choices(list(habits), list(habits.values()))[0]()


@pytest.mark.timeout(180 + ACTIONS)
def test_the_monkey_breaks_nothing(hand, tmp_path, monkeypatch, capsys):
    monkey = Monkey(hand, tmp_path, int(os.environ.get("MONKEY_SEED", 1)))
    monkeypatch.setattr(QDialog, "exec", lambda dialog: monkey.dialog(dialog))
    monkeypatch.setattr(QMessageBox, "about", lambda *arguments: None)
    monkeypatch.setattr(QInputDialog, "getInt", lambda *arguments: (7, True))
    pins = ["0 1 2 3 10 end", "2", "", "x", "5 1e9"]
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: (monkey.dice.choice(pins), True))
    QApplication.clipboard().setText("S..#\n.#..\n...G")
    (tmp_path / "file.txt").write_text("SFFF\nFHFH\nFFFG")
    widgets = 0
    for step in range(ACTIONS):
        monkey.act()
        hand.qtbot.wait(2)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if step % 100 == 0:
            gc.collect(1)  # as the app's timer does
        widgets = max(widgets, len(QApplication.allWidgets())) if step < ACTIONS / 2 else widgets
        if "Traceback" in (errors := capsys.readouterr().err):
            pytest.fail(f"after {step} actions:\n{errors}")
    assert len(QApplication.allWidgets()) < 1.5 * widgets
    hand.answer = QMessageBox.Discard
    hand.open("cliff")
    hand.use("value-iteration")
    hand.press("Finish")
    assert hand.value("3,0") == -13
