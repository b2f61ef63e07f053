"""The list of figures, by chapter."""

from itertools import groupby

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from rlgui.engine.experiments import built_in_figures
from rlgui.engine.experiments.book_figure import chapter_of
from rlgui.engine.support import parse_toml, read_text
from rlgui.widgets import Policy, em

NAME = Qt.ItemDataRole.UserRole


class Contents(QListWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Figures")
        self.setWordWrap(True)
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(Policy.Fixed, Policy.Expanding)
        self.currentItemChanged.connect(self._choose)

    def fill(self) -> None:
        """Not before the tab is seen: reading thirty files would hold up the launch."""
        figures = built_in_figures()
        for chapter, names in groupby(figures, chapter_of):
            self.addItem(heading := QListWidgetItem(chapter))
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            for name in names:
                title = parse_toml(read_text(figures[name]))["title"]
                self.addItem(
                    item := QListWidgetItem(f"{name.replace('example-', 'Ex. ')}  {title}")
                )
                item.setData(NAME, name)
        self._fit()

    def select(self, name: str) -> None:
        rows = (i for i in range(self.count()) if self.item(i).data(NAME) == name)
        with QSignalBlocker(self):
            self.setCurrentRow(next(rows, -1))
        self.viewport().update()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit()
        super().changeEvent(event)

    def _fit(self) -> None:
        self.setFixedWidth(em(self, 16.5))
        (bold := self.font()).setBold(True)
        for item in map(self.item, range(self.count())):
            if not item.data(NAME):
                item.setFont(bold)

    def _choose(self, item: QListWidgetItem | None) -> None:
        if item and item.data(NAME):
            self.chosen.emit(item.data(NAME))
