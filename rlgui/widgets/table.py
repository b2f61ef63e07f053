"""What the long tables share: plain rows of one height, from a model that makes them on demand."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from rlgui.widgets.theme import em

Role, Align = Qt.ItemDataRole, Qt.AlignmentFlag


class Rows(QAbstractTableModel):
    headings: tuple[str, ...]
    numeric: tuple[int, ...]  # the columns that are aligned to the right
    length = 0

    def rowCount(self, parent: Any = None) -> int:
        return 0 if parent and parent.isValid() else self.length

    def columnCount(self, parent: Any = None) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Horizontal and role == Role.DisplayRole:
            return self.headings[section]
        return self.alignment(section) if role == Role.TextAlignmentRole else None

    def alignment(self, column: int) -> Any:
        return Align.AlignVCenter | (
            Align.AlignRight if column in self.numeric else Align.AlignLeft
        )

    def show_rows(self, length: int) -> None:
        """Without a reset, which would lose the cursor and close its editor."""
        if length > self.length:
            self.beginInsertRows(QModelIndex(), self.length, length - 1)
            self.length = length
            self.endInsertRows()
        elif length < self.length:
            self.beginRemoveRows(QModelIndex(), length, self.length - 1)
            self.length = length
            self.endRemoveRows()
        self.dataChanged.emit(self.index(0, 0), self.index(length - 1, len(self.headings) - 1))


class LongTable(QTableView):
    def __init__(self, name: str, rows: Rows) -> None:
        super().__init__()
        rows.setParent(self)
        self.setModel(rows)
        self.setAccessibleName(name)
        self.setProperty("role", "long")
        self.setWordWrap(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setMinimumSectionSize(1)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.needs = [1] * len(rows.headings)  # each column's width; 0 hides it

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.fit()
        return super().viewportEvent(event)

    def fit(self) -> None:
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(em(self, 1.45))
        spare = max(self.viewport().width() - sum(self.needs), 0) / sum(self.needs)
        for column, need in enumerate(self.needs):
            self.setColumnHidden(column, not need)
            self.setColumnWidth(column, int(need * (1 + spare)))

    def measure(self, texts: Sequence[Sequence[str]]) -> None:
        """Give each column room for its texts; with none, hide it. The table scrolls if need be."""
        self.texts = texts
        width, rows = self.fontMetrics().horizontalAdvance, self.model()
        headings = (rows.headerData(i, Qt.Orientation.Horizontal) for i in range(len(texts)))
        longest = (max(column, key=len, default="") for column in texts)
        self.needs = [
            min(max(width(text), width(heading)) + em(self, 0.8), em(self, 12)) if text else 0
            for text, heading in zip(longest, headings, strict=True)
        ]
        self.fit()

    def needed_width(self) -> int:
        return sum(self.needs)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange and hasattr(self, "texts"):
            self.measure(self.texts)
        super().changeEvent(event)
