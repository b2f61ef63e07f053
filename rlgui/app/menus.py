"""The menus. Each command acts on the tab in front."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence, QUndoStack
from PySide6.QtWidgets import QLineEdit, QMessageBox

from rlgui.app.appearance import THEMES
from rlgui.app.text_dialogs import ask_for_changes
from rlgui.widgets import SHORTCUTS, icon, key_for
from rlgui.workbench import PANELS, Bench

if TYPE_CHECKING:
    from rlgui.app.window import Window

Standard = QKeySequence.StandardKey
KEYS = """\
Space: play or pause.  {step}, {back}: step, step back.
{finish}: finish.  {reset}: reset.  {hide}: hide the exact answer.

On the grid, the arrow keys move the selection and Enter paints it with the current brush. \
Shift+arrows mark a rectangle for Enter to fill. A teleporter takes Enter at its source, then at \
its target. With the Policy brush, Shift+arrow toggles that arrow. Delete makes floor, + and − \
zoom, and Esc drops a stroke. Each brush's letter is in its tooltip.

On a graph, the arrow keys move the selection, Enter or a double click edits it, and Delete \
removes it. In the taxi, Walk drives with the arrow keys, and Enter picks up and drops off.

Walking with a king's moves: 7, 9, 1 and 3 go diagonally, as on a number pad; 5 stays.

Presenting ({present}): the arrow and page keys step, Home resets and End finishes. X, or a \
clicker's blank button, hides and reveals the exact answer. I calls up the inspector, C each \
curve, V the next view and R the route. Esc leaves.

Mouse: the wheel zooms, and the right button pans. Touchpad: pinch zooms, and two fingers pan."""


class Menus(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window = window
        self.commands: dict[str, QAction] = {}
        self._nothing = QUndoStack(self)  # to undo, where there is no document
        self._on_benches: list[QAction] = []
        fillers = self._file, self._edit, self._view, self._run, self._help
        for name, fill in zip(("&File", "&Edit", "&View", "&Run", "&Help"), fillers, strict=True):
            self.menu = window.menuBar().addMenu(name)
            fill()

    def update(self) -> None:
        window, bench, front = self.window, self.window.bench, self.window.tabs.currentWidget()
        history = self._history
        for action in self._on_benches:
            action.setEnabled(bench is not None)
        self.commands["Resize grid"].setEnabled(front is window.grid)
        for name in "Zoom in", "Zoom out", "Fit the picture":
            self.commands[name].setEnabled(front in (window.grid, window.mdp))
        for name in "Save", "Save as":
            self.commands[name].setEnabled(front not in (window.lessons, window.figures))
        for name in PANELS:
            self.commands[name.capitalize()].setChecked(
                bench is not None and bench.frame.shows(name)
            )
        self.commands["Undo"].setEnabled(history.canUndo())
        self.commands["Redo"].setEnabled(history.canRedo())

    @property
    def _history(self) -> QUndoStack:
        document = self.window.bench.document if self.window.bench else self.window.document
        return document.history if document else self._nothing

    def _file(self) -> None:
        files, exports, add = self.window.files, self.window.exports, self._add
        add("&New grid…", files.new_grid, Standard.New)
        add("New M&DP", files.new_mdp, "Ctrl+Shift+N")
        add("&Open or import…", files.open_dialog, Standard.Open)
        add("Import from &Gymnasium…", files.import_environment)
        self.recent = self.menu.addMenu("Open &recent")
        self.recent.aboutToShow.connect(self._list_recent)
        add("&Save", files.save, Standard.Save)
        add("Save &as…", partial(files.save, ask=True), "Ctrl+Shift+S")
        self.menu.addSeparator()
        self._for_bench("Import a policy or Blackjack c&hart…", lambda _: files.import_policy())
        self._for_bench("&Learn from given episodes…", lambda _: files.give_episodes())
        self._for_bench("&Check my answer…", lambda _: files.check_answer(), "Ctrl+K")
        self.menu.addSeparator()
        add("Export &picture…", exports.save_picture, "Ctrl+E")
        add("Export c&urves…", exports.save_curves)
        add("Export &table…", exports.save_table)
        self._for_bench("Export ani&mation…", lambda _: exports.save_animation())
        self._for_bench("Export transitions or arra&ys…", lambda _: exports.save_world())
        exports.white = add("Export on &white", lambda: None)
        exports.white.setCheckable(True)
        self.menu.addSeparator()
        add("&Quit", self.window.close, "Ctrl+Q")

    def _edit(self) -> None:
        window = self.window
        self._add("&Undo", lambda: self._history.undo(), Standard.Undo)
        self._add("&Redo", lambda: self._history.redo(), "Ctrl+Shift+Z", "Ctrl+Y")
        self.menu.addSeparator()
        self._add("&Copy picture", window.exports.copy_picture, "Ctrl+Shift+C")
        self._add("Copy curves", window.exports.copy_curves)
        self._add("&Paste a map or an MDP", window.files.paste, Standard.Paste)
        self._add("Resize &grid…", window.grid.resize_grid)
        self._for_bench("&Schedule changes of the world…", partial(ask_for_changes, window))

    def _view(self) -> None:
        window, look, add = self.window, self.window.appearance, self._add
        keys = SHORTCUTS["hide"]
        hide = add("&Hide the exact answer", lambda: window.conceal(hide.isChecked()), *keys)
        self._switch(hide, "eye-off")
        present = add(
            "&Present",
            lambda: window.presentation.switch(present.isChecked()),
            *SHORTCUTS["present"],
        )
        self._switch(present, "presentation")
        self.menu.addSeparator()
        for name, key, side in zip(
            PANELS, ("F7", "F9", "F8"), ("left", "right", "bottom"), strict=True
        ):
            self._switch(
                self._for_bench(name.capitalize(), partial(self._fold, name), key), f"panel-{side}"
            )
        add("&Usual layout", window.arrangement.reset)
        self.menu.addSeparator()
        add("Zoom &in", partial(self._zoom, 1.4))
        add("Zoom &out", partial(self._zoom, 1 / 1.4))
        add("&Fit the picture", partial(self._zoom, 0), "Ctrl+0")
        self.menu.addSeparator()
        add("&Larger text", partial(look.enlarge, 1), "Ctrl++", "Ctrl+=")
        add("&Smaller text", partial(look.enlarge, -1), "Ctrl+-")
        themes = QActionGroup(self)
        for name in THEMES:
            action = themes.addAction(add(f"{name} colours", partial(look.choose_theme, name)))
            action.setCheckable(True)
            action.setChecked(look.theme == name)
        self.menu.addSeparator()
        for i, title in enumerate(window.pages):
            add(title, partial(window.tabs.setCurrentIndex, i), f"Ctrl+{i + 1}")

    def _run(self) -> None:
        self._add("&Play or pause", lambda: self.window.front.toggle(), "F5")
        self._for_bench("&Step", lambda bench: bench.step(1), *SHORTCUTS["step"])
        self._for_bench("Step &back", lambda bench: bench.step(-1), *SHORTCUTS["back"])
        self._for_bench("Take &k steps…", Bench.take_steps)
        self._for_bench("&Finish", Bench.finish, *SHORTCUTS["finish"])
        self._for_bench("&Reset", Bench.restart, *SHORTCUTS["reset"])
        self.menu.addSeparator()
        self._for_bench("Sp&lit", lambda bench: bench.side.split(), "Ctrl+D")
        self._for_bench(
            "Pi&n or unpin this moment", lambda bench: bench.side.pins.toggle(), "Ctrl+P"
        )
        self._for_bench("Pin &moments…", lambda bench: bench.side.pins.ask())

    def _help(self) -> None:
        def about() -> str:
            text = "See reinforcement learning work, with the exact answer beside every estimate."
            return f"rlgui {version('rlgui')}\n\n{text}\n\nMIT licence."

        keys = KEYS.format_map({command: key_for(command) for command in SHORTCUTS})
        self._add("&Keys and mouse", lambda: QMessageBox.about(self.window, "Keys", keys), "F1")
        self._add("&About rlgui", lambda: QMessageBox.about(self.window, "About rlgui", about()))

    def _add(self, text: str, act: Callable[[], object], *keys: str | Standard) -> QAction:
        action = self.commands[text.replace("&", "").rstrip("…")] = self.menu.addAction(text)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.triggered.connect(lambda: self._command(act))
        self.window.addAction(action)  # so that its keys work while the menus are hidden
        return action

    def _switch(self, action: QAction, picture: str) -> None:
        """One that has a button too."""
        action.setCheckable(True)
        action.setIcon(icon(picture))
        action.setIconVisibleInMenu(False)
        key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{action.iconText()} ({key})")

    def _zoom(self, factor: float) -> None:
        window = self.window
        (window.mdp if window.world_tab is window.mdp else window.grid).canvas.zoom(factor)

    def _fold(self, name: str, bench: Bench) -> None:
        self.window.arrangement.fold(name, not bench.frame.shows(name))
        self.update()

    def _for_bench(
        self, text: str, act: Callable[[Bench], object], *keys: str | Standard
    ) -> QAction:
        """A command of the worlds' tabs."""
        self._on_benches.append(self._add(text, lambda: (b := self.window.bench) and act(b), *keys))
        return self._on_benches[-1]

    def _command(self, act: Callable[[], object]) -> None:
        if isinstance(field := self.window.focusWidget(), QLineEdit) and field.isModified():
            field.editingFinished.emit()  # a number typed without Enter counts too
        self.window.files.guarded(act)

    def _list_recent(self) -> None:
        self.recent.clear()
        for name in self.window.files.recent():
            action = self.recent.addAction(name.replace("&", "&&"))
            action.triggered.connect(partial(self.window.files.open, Path(name)))
        if self.recent.isEmpty():
            self.recent.addAction("No files yet").setEnabled(False)
