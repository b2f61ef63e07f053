"""A real window, and a hand to work it with real mouse and key events."""

import gc
import os
import threading

import pytest
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer
from PySide6.QtGui import QFont, QMouseEvent, QTextDocument
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QLineEdit, QMessageBox

from rlgui.app.window import Window

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Hand:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.canvas = qtbot, window, window.grid.canvas
        self.answer, self.questions, self.file = QMessageBox.StandardButton.Discard, [], ""

    @property
    def bench(self):
        return self.window.bench

    @property
    def snapshot(self):
        return self.bench.snapshot

    @property
    def world(self):
        return self.bench.document.setup.world

    @property
    def message(self):
        banner = (self.bench or self.window.runner).banner
        return banner.text.text() if banner.isVisible() else ""

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=120_000)

    def settle(self):
        self.until(lambda: self.bench.settled if self.bench else not self.window.runner.job.busy)
        self.window.repaint()

    def click(self, widget):
        self.qtbot.mouseClick(widget, LEFT)

    def press(self, name):
        self.click(self.bench.transport.buttons[name])
        self.settle()

    def menu(self, name):
        self.window.menus.commands[name].trigger()

    def open(self, source):
        self.window.files.open(source)
        self.settle()

    def choose(self, choice, key):
        assert choice.findData(key) >= 0, key
        choice.setCurrentIndex(choice.findData(key))
        choice.activated.emit(choice.currentIndex())

    def type(self, editor, text):
        editor.selectAll()
        self.qtbot.keyClick(editor, Qt.Key.Key_Delete)
        self.qtbot.keyClicks(editor, str(text))
        self.qtbot.keyClick(editor, Qt.Key.Key_Return)

    def fill(self, form, **values):
        for name, value in values.items():
            editor = form.fields[name].editor
            if isinstance(editor, QLineEdit):
                self.type(editor, value)
            elif isinstance(value, bool):
                if editor.isChecked() != value:
                    editor.click()
            elif editor.isEditable():
                self.type(editor.lineEdit(), value)
            else:
                self.choose(editor, value)

    def use(self, algorithm, **options):
        self.choose(self.bench.algorithm.choice, algorithm)
        self.fill(self.bench.algorithm.form, **options)
        self.settle()

    def tool(self, name, amount=None):
        self.click(self.window.grid.brushes.buttons[name])
        if amount is not None:
            self.type(self.window.grid.brushes.amount_field, amount)

    def mouse(self, widget, points, modifiers=PLAIN, button=LEFT):
        """Press at the first point, move through the others, and release at the last."""
        widget = widget.viewport()
        kinds = [QEvent.Type.MouseButtonPress] + [QEvent.Type.MouseMove] * (len(points) - 1)
        steps = [*zip(kinds, points, strict=True), (QEvent.Type.MouseButtonRelease, points[-1])]
        for kind, point in steps:
            changed = Qt.MouseButton.NoButton if kind == QEvent.Type.MouseMove else button
            held = Qt.MouseButton.NoButton if kind == QEvent.Type.MouseButtonRelease else button
            point = QPointF(point)
            event = QMouseEvent(kind, point, widget.mapToGlobal(point), changed, held, modifiers)
            QApplication.sendEvent(widget, event)

    def drag(self, *cells, modifiers=PLAIN):
        self.window.repaint()
        self.mouse(self.canvas, [self.canvas.cells.box(cell).center() for cell in cells], modifiers)

    def keys(self, *keys, modifiers=PLAIN):
        for key in keys:
            self.qtbot.keyClick(self.canvas, getattr(Qt.Key, f"Key_{key}"), modifiers)

    def in_dialog(self, act):
        """Do this to the next dialog that opens. If it fails, the dialog is closed."""

        def attend():
            if (dialog := QApplication.activeModalWidget()) is None:
                QTimer.singleShot(5, attend)
                return
            try:
                act(dialog)
            finally:
                dialog.isVisible() and dialog.reject()

        QTimer.singleShot(0, attend)

    def new_grid(self, **settings):
        self.in_dialog(lambda dialog: (self.fill(dialog.form, **settings), dialog.accept()))
        self.menu("New grid")
        self.settle()

    def export_animation(self, **settings):
        self.in_dialog(lambda dialog: (self.fill(dialog.form, **settings), dialog.accept()))
        self.menu("Export animation")

    def value(self, label):
        return self.snapshot.values[self.snapshot.model.state(label)]

    def inspected(self):
        """All that the inspector says, with its folds open."""
        inspector, page = self.bench.panels.inspector, QTextDocument()
        for fold in inspector.folds.values():
            fold.toggle.setChecked(True)
        self.settle()
        texts = []
        for label in inspector.findChildren(QLabel):
            if label.isVisible():
                rich = label.textFormat() == Qt.TextFormat.RichText
                (page.setHtml if rich else page.setPlainText)(label.text())
                texts.append(page.toPlainText())
        return "\n".join(texts)


@pytest.fixture
def hand(qtbot, qapp, tmp_path, monkeypatch):
    threads, font = threading.active_count(), qapp.font()
    gc.disable()  # as in the app: the worker must never be the one to free a Qt object
    qapp.setStyle("Fusion")
    if os.name == "nt":  # where the offscreen platform takes the first font that it finds
        qapp.setFont(QFont(["Segoe UI", "DejaVu Sans"], 9))
    (tmp_path / "home").mkdir()
    window = Window(tmp_path / "home")
    hand = Hand(qtbot, window)

    def answer(box):
        hand.questions.append(box.text())
        return hand.answer

    monkeypatch.setattr(QMessageBox, "exec", answer)
    for name in "getSaveFileName", "getOpenFileName":
        monkeypatch.setattr(QFileDialog, name, lambda *arguments: (str(hand.file), ""))
    window.resize(1366, 740)
    window.show()
    hand.settle()
    yield hand
    hand.answer = QMessageBox.StandardButton.Discard
    assert window.close()
    assert not any(bench.player._worker.isRunning() for bench in window.benches)
    qtbot.waitUntil(lambda: threading.active_count() <= threads)
    for widget in qapp.topLevelWidgets():  # a test's second one would slow down all later styling
        if isinstance(widget, Window):
            widget.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    qapp.setStyleSheet("")
    qapp.setFont(font)
    gc.collect(0)
    gc.enable()
