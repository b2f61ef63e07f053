"""The main window: four tabs, and the menus that act on the one in front."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import (
    QAction,
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QFont,
    QKeyEvent,
    QKeySequence,
)
from PySide6.QtWidgets import QApplication, QLineEdit, QMainWindow, QMenu, QMessageBox, QTabWidget

from rlgui.exporting import Exporting
from rlgui.filing import Filing
from rlgui.tabs.bench import Bench
from rlgui.tabs.blackjack import BlackjackTab
from rlgui.tabs.compare import CompareTab
from rlgui.tabs.grid import GridTab
from rlgui.tabs.lessons import LessonsTab
from rlgui.tabs.runner import Runner
from rlgui.theme import DARK, LIGHT, apply_theme

Standard = QKeySequence.StandardKey
KEYS = """\
Space or F5: play or pause.  Ctrl+Right, Ctrl+Left: step, step back.
Ctrl+End: finish.  Ctrl+R: reset.

On the grid, the arrow keys move the selection and Enter paints it with the current brush. \
Shift+arrows mark a rectangle for Enter to fill. A teleporter takes Enter at its source, then at \
its target. With the Policy brush, Shift+arrow toggles that arrow. Delete makes floor, + and − \
zoom, and Esc drops a stroke. Each brush's letter is in its tooltip.

Walking with a king's moves: Home, Page Up, End and Page Down go diagonally; a full stop stays.

Mouse: the wheel zooms, and the right button pans."""


class Window(QMainWindow):
    def __init__(self, home: Path) -> None:
        """`home` is the folder for settings and for drafts."""
        super().__init__()
        self.settings = QSettings(str(home / "settings.ini"), QSettings.Format.IniFormat, self)
        self.usual_font = QApplication.font()
        self._look()
        self.grid, self.blackjack = GridTab(home), BlackjackTab(home)
        self.benches = self.grid.bench, self.blackjack.bench
        self.compare = CompareTab(
            {
                "The Grid world tab's world": lambda: self.grid.bench.document.setup,
                "The Blackjack tab's rules": lambda: self.blackjack.bench.document.setup,
            }
        )
        self.lessons = LessonsTab()
        self.tabs = QTabWidget(documentMode=True)
        self.pages = {
            "Grid world": self.grid,
            "Blackjack": self.blackjack,
            "Compare": self.compare,
            "Lessons": self.lessons,
        }
        for title, page in self.pages.items():
            self.tabs.addTab(page, title)
        self.setCentralWidget(self.tabs)
        self.filing, self.exporting = Filing(self), Exporting(self)
        self.commands: dict[str, QAction] = {}
        self._needs_run: list[QAction] = []
        self._build_menus()
        self.tabs.currentChanged.connect(self._update)
        for bench in self.benches:
            for signal in bench.document.edited, bench.document.replaced, bench.document.saved:
                signal.connect(self._update)
            bench.document.history.indexChanged.connect(self._update)
        self.setAcceptDrops(True)
        self._update()

    @property
    def bench(self) -> Bench | None:
        return getattr(self.tabs.currentWidget(), "bench", None)

    @property
    def runner(self) -> Runner | None:
        return getattr(self.tabs.currentWidget(), "runner", None)

    def say(self, message: str) -> None:
        front = self.bench or self.runner
        assert front
        front.banner.say(message)

    def _build_menus(self) -> None:
        filing, exporting, bar = self.filing, self.exporting, self.menuBar()
        file, edit, view, run, about = (
            bar.addMenu(name) for name in ("&File", "&Edit", "&View", "&Run", "&Help")
        )
        add = self._add
        add(file, "&New grid…", filing.new_grid, Standard.New)
        add(file, "&Open or import…", filing.open_dialog, Standard.Open)
        self.recent = file.addMenu("Open &recent")
        self.recent.aboutToShow.connect(self._list_recent)
        add(file, "&Save", filing.save, Standard.Save)
        add(file, "Save &as…", partial(filing.save, ask=True), "Ctrl+Shift+S")
        file.addSeparator()
        add(file, "Import a policy or Blackjack c&hart…", filing.import_policy, needs_run=True)
        add(file, "&Check my answer…", filing.check_answer, "Ctrl+K", needs_run=True)
        file.addSeparator()
        add(file, "Export &picture…", exporting.save_picture, "Ctrl+E")
        add(file, "Export c&urves…", exporting.save_curves)
        add(file, "Export &table…", exporting.save_table)
        add(file, "Export ani&mation…", exporting.save_animation, needs_run=True)
        exporting.white = add(file, "Export on &white", lambda: None)
        exporting.white.setCheckable(True)
        file.addSeparator()
        add(file, "&Quit", self.close, "Ctrl+Q")

        add(edit, "&Undo", self._on_bench(lambda b: b.document.history.undo()), Standard.Undo)
        add(
            edit,
            "&Redo",
            self._on_bench(lambda b: b.document.history.redo()),
            Standard.Redo,
            "Ctrl+Y",
            "Ctrl+Shift+Z",
        )
        edit.addSeparator()
        add(edit, "&Copy picture", exporting.copy_picture, "Ctrl+Shift+C")
        add(edit, "Copy curves", exporting.copy_curves)
        add(edit, "&Paste a map", filing.paste, Standard.Paste)
        add(edit, "Resize &grid…", self.grid.resize_grid)

        add(view, "&Hide the exact answer", self._conceal, "Ctrl+H").setCheckable(True)
        view.addSeparator()
        add(view, "Zoom &in", partial(self.grid.canvas.zoom, 1.4))
        add(view, "Zoom &out", partial(self.grid.canvas.zoom, 1 / 1.4))
        add(view, "&Fit the grid", partial(self.grid.canvas.zoom, 0), "Ctrl+0")
        view.addSeparator()
        add(view, "&Larger text", partial(self._enlarge, 1), "Ctrl++", "Ctrl+=")
        add(view, "&Smaller text", partial(self._enlarge, -1), "Ctrl+-")
        themes = QActionGroup(self)
        for name in "System", "Light", "Dark":
            action = themes.addAction(
                add(view, f"{name} colours", partial(self._set, "theme", name))
            )
            action.setCheckable(True)
            action.setChecked(self.settings.value("theme", "System") == name)
        view.addSeparator()
        for i, title in enumerate(self.pages):
            add(view, title, partial(self.tabs.setCurrentIndex, i), f"Ctrl+{i + 1}")

        add(run, "&Play or pause", self._toggle, "F5")
        add(run, "&Step", self._on_bench(lambda b: b.player.step(1)), "Ctrl+Right", needs_run=True)
        add(
            run,
            "Step &back",
            self._on_bench(lambda b: b.player.step(-1)),
            "Ctrl+Left",
            needs_run=True,
        )
        add(run, "Take &k steps…", self._on_bench(Bench.take_steps), needs_run=True)
        add(run, "&Finish", self._on_bench(Bench.finish), "Ctrl+End", needs_run=True)
        add(run, "&Reset", self._on_bench(Bench.restart), "Ctrl+R", needs_run=True)

        add(about, "&Keys and mouse", lambda: QMessageBox.about(self, "Keys and mouse", KEYS), "F1")
        add(about, "&About rlgui", self._about)

    def _add(
        self,
        menu: QMenu,
        text: str,
        act: Callable[[], object],
        *keys: str | Standard,
        needs_run: bool = False,
    ) -> QAction:
        action = self.commands[text.replace("&", "").rstrip("…")] = menu.addAction(text)
        action.setShortcuts(
            list({QKeySequence(key).toString(): QKeySequence(key) for key in keys}.values())
        )
        action.triggered.connect(lambda: self._command(act))
        self._needs_run += [action] * needs_run
        return action

    def _command(self, act: Callable[[], object]) -> None:
        if isinstance(field := self.focusWidget(), QLineEdit) and field.isModified():
            field.editingFinished.emit()  # a number typed without Enter counts too
        self.filing.guarded(act)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Not a shortcut, or Space could no longer press the button that has the focus.
        if event.key() == Qt.Key.Key_Space:
            self._toggle()
        else:
            super().keyPressEvent(event)

    def _on_bench(self, act: Callable[[Bench], object]) -> Callable[[], object]:
        return lambda: self.bench and act(self.bench)

    def _toggle(self) -> None:
        front = self.bench or self.runner
        assert front
        front.toggle()

    def _update(self) -> None:
        bench, on_grid = self.bench, self.tabs.currentWidget() is self.grid
        for action in self._needs_run:
            action.setEnabled(bench is not None)
        for name in "Resize grid", "Zoom in", "Zoom out", "Fit the grid":
            self.commands[name].setEnabled(on_grid)
        for name in "Save", "Save as":
            self.commands[name].setEnabled(self.tabs.currentWidget() is not self.lessons)
        self.commands["Undo"].setEnabled(bench is not None and bench.document.history.canUndo())
        self.commands["Redo"].setEnabled(bench is not None and bench.document.history.canRedo())
        name = bench.document.name if bench else self.tabs.tabText(self.tabs.currentIndex())
        self.setWindowTitle(f"{name.replace('[*]', '')}[*] – rlgui")
        self.setWindowModified(bench is not None and bench.document.unsaved)

    def _list_recent(self) -> None:
        self.recent.clear()
        for name in self.filing.recent():
            action = self.recent.addAction(name.replace("&", "&&"))
            action.triggered.connect(partial(self.filing.open, Path(name)))
        if self.recent.isEmpty():
            self.recent.addAction("No files yet").setEnabled(False)

    def _conceal(self) -> None:
        for part in (*self.benches, self.compare.runner, self.lessons):
            part.conceal(self.commands["Hide the exact answer"].isChecked())

    def _enlarge(self, steps: int) -> None:
        self._set("text", self._text_steps() + steps)

    def _text_steps(self) -> int:
        steps = str(self.settings.value("text", 0))
        return min(max(int(steps), -2), 8) if steps.removeprefix("-").isdecimal() else 0

    def _set(self, name: str, value: object) -> None:
        self.settings.setValue(name, value)
        self._look()
        for bench in self.benches:
            bench.refresh()

    def _look(self) -> None:
        system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        theme = self.settings.value("theme")
        apply_theme(DARK if theme == "Dark" or (theme != "Light" and system_is_dark) else LIGHT)
        font = QFont(self.usual_font)
        font.setPointSizeF(font.pointSizeF() * 1.12 ** self._text_steps())
        if font != QApplication.font():
            QApplication.setFont(font)

    def _about(self) -> None:
        text = "See reinforcement learning work, with the exact answer beside every estimate."
        QMessageBox.about(
            self, "About rlgui", f"rlgui {version('rlgui')}\n\n{text}\n\nMIT licence."
        )

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        self.filing.receive(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        if not all(map(self.filing.may_drop, (self.grid, self.blackjack, self.compare))):
            event.ignore()
            return
        for part in (
            self.filing,
            self.exporting,
            self.grid,
            self.blackjack,
            self.compare,
            self.lessons,
        ):
            part.shut_down()
        event.accept()
