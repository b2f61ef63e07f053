"""What the long tables share: plain rows of one height, from a model that makes them on demand."""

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
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setMinimumSectionSize(1)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.shares: list[float] = [1.0] * len(rows.headings)  # of the width

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.fit()
        return super().viewportEvent(event)

    def fit(self) -> None:
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(em(self, 1.45))
        for column, share in enumerate(self.shares):
            self.setColumnHidden(column, not share)
            self.setColumnWidth(column, int(self.viewport().width() * share / sum(self.shares)))
