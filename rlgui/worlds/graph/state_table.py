"""The sortable table of states, for an MDP that is too large to draw whole."""

from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal

from rlgui.engine.mdp import Array, first_action
from rlgui.engine.runs import Layer
from rlgui.engine.support import number
from rlgui.engine.worlds import Model
from rlgui.widgets import BLACK, colours_of, ink_of
from rlgui.widgets.painting import colour
from rlgui.widgets.table import LongTable, Role, Rows

ALWAYS_SORTED = 20_000  # states; more are sorted again only once the run rests


class States(Rows):
    headings, numeric = ("State", "Value", "Exact", "Action"), (1, 2, 3)

    def __init__(self) -> None:
        super().__init__()
        self.shown: tuple[Model, Layer] | None = None
        self.order, self.by = np.zeros(0, int), (0, False)  # a column, and whether descending

    def show_layer(self, model: Model, layer: Layer, resting: bool) -> None:
        before, self.shown = self.shown, (model, layer)
        if (
            not before
            or before[0] is not model
            or (self.by[0] and (resting or model.n_states <= ALWAYS_SORTED))
        ):
            self._sort()
        self.show_rows(model.n_states)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.by = column, order == Qt.SortOrder.DescendingOrder
        if self.shown:
            self._sort()
            self.show_rows(self.length)

    def _sort(self) -> None:
        assert self.shown
        (model, layer), (column, descending) = self.shown, self.by
        keys: Array | None = np.arange(model.n_states)
        if column:
            keys = (
                first_action(layer.arrows(np.arange(model.n_states)))
                if column == 3
                else (layer.values, layer.exact)[column - 1]
            )
        keys = np.arange(model.n_states) if keys is None else keys
        self.order = np.argsort(-keys if descending else keys, kind="stable")  # NaN last

    def data(self, index: Any, role: int = 0) -> Any:
        column = index.column()
        if role == Role.TextAlignmentRole or not self.shown or index.row() >= len(self.order):
            return self.alignment(column) if role == Role.TextAlignmentRole else None
        (model, layer), state = self.shown, self.order[index.row() : index.row() + 1]
        if role == Role.DisplayRole:
            if column in (1, 2):
                numbers = (layer.values, layer.exact)[column - 1]
                return (
                    ""
                    if numbers is None
                    else number(numbers[state[0]], 4 if abs(numbers[state[0]]) > 0.1 else 2)
                )
            if column == 0:
                return model.label(state[0])
            chosen = [model.actions[a] for a in np.flatnonzero(layer.arrows(state)[0])]
            return ", ".join(chosen) if len(chosen) < 3 else f"{len(chosen)} actions"
        if column == 1 and role == Role.BackgroundRole:
            return colour(int(colours_of(layer, layer.shown(state), ink_of())[0]))
        return BLACK if column == 1 and role == Role.ForegroundRole else None


class StatesView(LongTable):
    picked = Signal(int)

    def __init__(self) -> None:
        self.rows, self.following = States(), False
        super().__init__("States", self.rows)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.horizontalHeader().setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self.selectionModel().currentRowChanged.connect(self._moved)
        self.clicked.connect(self._moved)
        self.horizontalHeader().sortIndicatorChanged.connect(self._mark)
        self.marked: int | None = None

    def follow(self, model: Model, layer: Layer, state: int | None, resting: bool) -> None:
        self.following = True
        if not self.rows.shown or self.rows.shown[0] is not model:
            labels = list(map(model.label, range(max(model.n_states - 300, 0), model.n_states)))
            self.measure(
                [
                    ["State  ", *labels],
                    ["−0.0000"],
                    ["−0.0000"],
                    ["9 actions", *model.actions[:300]],
                ]
            )
        self.rows.show_layer(model, layer, resting)
        moved, self.marked = state != self.marked, state
        self._mark()
        if moved:
            self.scrollTo(self.currentIndex())

    def _mark(self) -> None:
        """Without scrolling, so that a sort shows its first rows."""
        row, order, self.following = self.currentIndex().row(), self.rows.order, True
        if self.marked is not None and (row < 0 or order[row] != self.marked):
            self.setAutoScroll(False)
            self.selectRow(int(np.argmax(order == self.marked)))
            self.setAutoScroll(True)
        self.following = False

    def _moved(self, index: Any) -> None:
        if index.isValid() and not self.following and index.row() < len(self.rows.order):
            self.picked.emit(int(self.rows.order[index.row()]))
