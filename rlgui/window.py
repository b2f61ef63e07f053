"""The main window: four tabs."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QTabWidget

from rlgui.document import Document
from rlgui.exporting import Exporting
from rlgui.filing import Filing
from rlgui.look import Look
from rlgui.menus import Menus
from rlgui.tabs.bench import Bench
from rlgui.tabs.blackjack import BlackjackTab
from rlgui.tabs.compare import CompareTab
from rlgui.tabs.grid import GridTab
from rlgui.tabs.lessons import LessonsTab
from rlgui.tabs.runner import Runner


class Window(QMainWindow):
    def __init__(self, home: Path) -> None:
        """`home` is the folder for settings and for drafts."""
        super().__init__()
        self.settings = QSettings(str(home / "settings.ini"), QSettings.Format.IniFormat, self)
        self.look = Look(self.settings)
        self.grid, self.blackjack = GridTab(home), BlackjackTab(home)
        self.benches = self.grid.bench, self.blackjack.bench
        self.compare = CompareTab(
            {
                "The Grid world tab's world": lambda: self.grid.bench.document.setup,
                "The Blackjack tab's rules": lambda: self.blackjack.bench.document.setup,
            },
            home,
        )
        self.editors: tuple[Any, ...] = self.grid, self.blackjack, self.compare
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
        self.menus = Menus(self)
        self.tabs.currentChanged.connect(self._update)
        for document in (tab.document for tab in self.editors):
            for signal in document.edited, document.replaced, document.saved:
                signal.connect(self._update)
            document.history.indexChanged.connect(self._update)
        for bench in self.benches:
            self.look.changed.connect(bench.refresh)
        self.setAcceptDrops(True)
        self._update()

    @property
    def bench(self) -> Bench | None:
        return getattr(self.tabs.currentWidget(), "bench", None)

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
        for part in (*self.benches, self.compare.runner, self.lessons):
            part.conceal(concealed)

    def _update(self) -> None:
        self.menus.update()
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

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        self.filing.receive(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        if not all(map(self.filing.may_drop, self.editors)):
            event.ignore()
            return
        parts: tuple[Any, ...] = (self.filing, self.exporting, *self.pages.values())
        for part in parts:
            part.shut_down()
        event.accept()
