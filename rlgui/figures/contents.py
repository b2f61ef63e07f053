"""The list of figures, by chapter."""

from itertools import groupby

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from rlgui.engine.experiments import built_in_figures
from rlgui.engine.experiments.book_figure import chapter_of
from rlgui.engine.support import parse_toml, read_text
from rlgui.widgets import GAP, Policy, em

NAME = Qt.ItemDataRole.UserRole


class Contents(QTreeWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__(columnCount=2)
        self.items: dict[str, QTreeWidgetItem] = {}
        self.setAccessibleName("Figures")
        self.setHeaderHidden(True)
        self.setIndentation(0)
        self.setAllColumnsShowFocus(True)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(Policy.Fixed, Policy.Expanding)
        self.currentItemChanged.connect(self._choose)

    def fill(self) -> None:
        """Not before the tab is seen: reading thirty files would hold up the launch."""
        figures = built_in_figures()
        for chapter, names in groupby(figures, chapter_of):
            heading = self.items[chapter] = QTreeWidgetItem(self, [chapter])
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            heading.setFirstColumnSpanned(True)
            for name in names:
                title = parse_toml(read_text(figures[name]))["title"]
                self.items[name] = QTreeWidgetItem(self, [name.replace("example-", "Ex. "), title])
                self.items[name].setData(0, NAME, name)
        self._fit()

    def select(self, name: str) -> None:
        with QSignalBlocker(self):
            self.setCurrentIndex(self.indexFromItem(self.items.get(name)))  # type: ignore[arg-type]
        self.viewport().update()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit()
        super().changeEvent(event)

    def _fit(self) -> None:
        (bold := self.font()).setBold(True)
        for item in self.items.values():
            if not item.data(0, NAME):
                item.setFont(0, bold)
                item.setTextAlignment(0, Qt.AlignmentFlag.AlignBottom)
                item.setSizeHint(0, QSize(0, em(self, 1.9)))
        advance = self.fontMetrics().horizontalAdvance
        self.setColumnWidth(0, numbers := advance("Ex. 8.4") + 4 * GAP)
        titles = max((advance(item.text(1)) for item in self.items.values()), default=0)
        self.setFixedWidth(numbers + titles + em(self) + 3 * GAP)

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        if item and item.data(0, NAME):
            self.chosen.emit(item.data(0, NAME))
