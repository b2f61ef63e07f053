"""View › Present: the picture fills the screen, and the keyboard or a clicker works it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence

from rlgui.widgets import icon
from rlgui.workbench import Bench, WorldTab, plots_of

if TYPE_CHECKING:
    from rlgui.app.window import Window


class Presentation(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window, self.on, self.before = window, False, Qt.WindowState.WindowNoState
        self.size = window.size()
        self.tab: WorldTab | None = None  # that is presenting
        self.keys: list[QAction] = []
        # A clicker sends the page keys or the arrows, and B or a full stop for its "blank" button.
        on = self._key("Step", lambda bench: bench.step(1), "PgDown", "Right", "Down")
        back = self._key("Back", lambda bench: bench.step(-1), "PgUp", "Left", "Up")
        on.triggered.connect(lambda: window.figures.turn(1))
        back.triggered.connect(lambda: window.figures.turn(-1))
        self._key("Finish", Bench.finish, "End")
        self._key("Reset", Bench.restart, "Home")
        self._key("Next view", Bench.next_view, "V")
        self._key("Route", self._toggle_route, "R")
        reveal = self._key("Show or hide the exact answer", None, "X", "B", ".")
        self.buttons = [
            self._key("Inspector", self._inspect, "I", picture="panel-right"),
            self._key("Next curve", self._next_curve, "C", picture="chart-line"),
            leave := self._key("Stop presenting", None, "Esc", picture="minimize"),
        ]
        reveal.triggered.connect(lambda: window.menus.commands["Hide the exact answer"].trigger())
        leave.triggered.connect(lambda: self.switch(False))

    def switch(self, on: bool) -> None:
        if on == self.on:
            return
        window = self.window
        if on:
            window.arrangement.keep()
        self.on = on
        window.menus.commands["Present"].setChecked(on)
        for action in self.keys:
            action.setEnabled(on)
        # Large text and the panels never show together, or they would widen the window for good.
        if not on:
            window.appearance.present(0)
            window.setWindowState(self.before)
        window.menuBar().setVisible(not on)
        window.tabs.show_bar(not on)
        self.follow()
        if on:
            self.before, self.size = window.windowState(), window.size()
            window.setWindowState(Qt.WindowState.WindowFullScreen)
            screen = window.screen().size()
            window.appearance.present(min(screen.height(), screen.width() * 9 // 16))
        elif self.before == Qt.WindowState.WindowNoState:
            window.resize(self.size)  # and again, once no large text holds it open
            QTimer.singleShot(100, self, lambda: None if self.on else window.resize(self.size))

    def follow(self) -> None:
        """To the workbench in front."""
        tab = self.window.world_tab if self.on else None
        hide = self.window.menus.commands["Hide the exact answer"]
        if tab is not self.tab:
            if self.tab:
                self.tab.bench.present([])
            self.tab = tab
            if tab:
                tab.put_down("Walk")  # a click now points at a cell, and should not paint it
                tab.bench.present([hide, *self.buttons])
                tab.view.setFocus()
        for page in self.window.compare, self.window.figures:
            page.present([hide, self.buttons[-1]] if self.on else [])

    def _key(
        self, text: str, act: Callable[[Bench], object] | None, *keys: str, picture: str = ""
    ) -> QAction:
        action = QAction(text, self, enabled=False, toolTip=f"{text} ({keys[0]})")
        action.setShortcuts([QKeySequence(key) for key in keys])
        if picture:
            action.setIcon(icon(picture))
        action.triggered.connect(lambda: act and self.window.bench and act(self.window.bench))
        self.window.addAction(action)
        self.keys.append(action)
        return action

    def _toggle_route(self, bench: Bench) -> None:
        assert self.window.world_tab
        self.window.world_tab.toggle_route()

    def _inspect(self, bench: Bench) -> None:
        bench.frame.fold("inspector", not bench.frame.shows("inspector"))

    def _next_curve(self, bench: Bench) -> None:
        """Each in turn, and then none."""
        following = (bench.panels.single or 0) + 1 if bench.frame.shows("curves") else 0
        bench.panels.single = following % len(plots_of(bench.document.setup))
        bench.frame.fold("curves", following == bench.panels.single)
