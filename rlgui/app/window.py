"""The main window: a tab for each kind of world, Compare, Lessons and Figures."""

from pathlib import Path
from typing import Any, cast

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QCloseEvent, QContextMenuEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QMainWindow

from rlgui.app.appearance import Appearance
from rlgui.app.arrangement import Arrangement
from rlgui.app.export_commands import ExportCommands
from rlgui.app.file_commands import FileCommands
from rlgui.app.menus import Menus
from rlgui.app.presentation import Presentation
from rlgui.app.tabs import Tabs
from rlgui.compare.runner import Runner
from rlgui.compare.tab import CompareTab
from rlgui.figures.tab import FiguresTab
from rlgui.lessons.tab import LessonsTab
from rlgui.widgets import Plot
from rlgui.workbench import PANELS, Bench, Document, WorldTab
from rlgui.worlds import GRID, MDP, new_tabs
from rlgui.worlds.graph.tab import GraphTab
from rlgui.worlds.grid.tab import GridTab


class Window(QMainWindow):
    def __init__(self, home: Path) -> None:
        """`home` is the folder for settings and for drafts."""
        super().__init__()
        self.settings = QSettings(str(home / "settings.ini"), QSettings.Format.IniFormat, self)
        self.appearance = Appearance(self.settings)
        self.worlds = new_tabs(home)
        self.grid = cast(GridTab, self.worlds[GRID])
        self.mdp = cast(GraphTab, self.worlds[MDP])
        self.benches = [tab.bench for tab in self.worlds.values()]
        drawn = {f"The {title} tab's world": tab.document for title, tab in self.worlds.items()}
        self.compare, self.lessons = CompareTab(drawn, home), LessonsTab(self.settings)
        self.editors: list[Any] = [*self.worlds.values(), self.compare]
        self.figures = FiguresTab()
        others = {"Compare": self.compare, "Lessons": self.lessons, "Figures": self.figures}
        self.pages: dict[str, Any] = self.worlds | others
        self.tabs = Tabs(self.pages)
        self.setCentralWidget(self.tabs)
        self.files, self.exports = FileCommands(self), ExportCommands(self)
        self.arrangement, self.presentation = Arrangement(self), Presentation(self)
        self.menus = Menus(self)
        switches = "Hide the exact answer", *map(str.capitalize, PANELS), "Present"
        self.tabs.offer([self.menus.commands[name] for name in switches])
        self.tabs.currentChanged.connect(self._update)
        for document in (tab.document for tab in self.editors):
            for signal in document.edited, document.replaced, document.saved:
                signal.connect(self._update)
            document.history.indexChanged.connect(self._update)
        self.appearance.apply()  # last: under a style sheet, nesting widgets is many times slower
        for bench in self.benches:
            self.appearance.changed.connect(bench.refresh)
            bench.frame.changed.connect(self.menus.update)
        self.lessons.stage.rearranged.connect(self._update)
        self.appearance.changed.connect(self.lessons.stage.refresh)
        self.setAcceptDrops(True)
        self._update()

    @property
    def world_tab(self) -> WorldTab | None:
        return getattr(self.tabs.currentWidget(), "world_tab", None)

    @property
    def bench(self) -> Bench | None:
        return self.world_tab.bench if self.world_tab else None

    @property
    def document(self) -> Document | None:
        return getattr(self.tabs.currentWidget(), "document", None)

    @property
    def runner(self) -> Runner | None:
        return getattr(self.tabs.currentWidget(), "runner", None)

    @property
    def front(self) -> Bench | Runner:
        front = self.bench or self.runner
        assert front
        return front

    def say(self, message: str) -> None:
        self.front.banner.say(message)

    def conceal(self, concealed: bool) -> None:
        parts: tuple[Any, ...] = *self.benches, self.compare.runner, self.lessons, self.figures
        for part in parts:
            part.conceal(concealed)

    def _update(self) -> None:
        self.menus.update()
        self.presentation.follow()
        document = self.document
        name = document.name if document else self.tabs.tabText(self.tabs.currentIndex())
        self.setWindowTitle(f"{name.replace('[*]', '')}[*] – rlgui")
        self.setWindowModified(document is not None and document.unsaved)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Not a shortcut, or Space could no longer press the button that has the focus.
        if event.key() == Qt.Key.Key_Space:
            self.front.toggle()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        under = self.childAt(event.pos())
        if under and isinstance(plot := under.parent(), Plot):
            self.exports.offer_plot(plot, event.globalPos())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.receive(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        if not all(map(self.files.may_drop, self.editors)):
            event.ignore()
            return
        self.arrangement.keep()
        parts: tuple[Any, ...] = (self.files, self.exports, *self.pages.values())
        for part in parts:
            part.shut_down()
        event.accept()
