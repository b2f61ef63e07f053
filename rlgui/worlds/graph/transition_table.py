"""The table of transitions beside the graph. It takes typing, and a paste from a spreadsheet."""

from html import escape
from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QWidget

from rlgui.engine.mdp import Listed
from rlgui.engine.support import InputError, as_typed, csv_text, number, place
from rlgui.engine.worlds.exchange import pasted_rows
from rlgui.engine.worlds.exchange.imported import some
from rlgui.engine.worlds.graph import Graph, editing, read_name, read_quantity
from rlgui.widgets import button, column, ink_of, label
from rlgui.widgets.painting import faded
from rlgui.widgets.table import LongTable, Role, Rows
from rlgui.worlds.graph.editor import GraphEditor
from rlgui.worlds.graph.picture import Hit

Standard = QKeySequence.StandardKey


def with_cells(graph: Graph, top: int, left: int, block: list[list[str]]) -> Graph:
    """A new row begins as a certain loop, so that every keystroke is in the document at once."""
    rows = graph.transitions.rows(slice(top, top + len(block)))
    for i, cells in enumerate(block):
        if i == len(rows):
            last = rows[-1:] or graph.transitions.rows(slice(-1, None))
            state = read_name(cells[0] if left == 0 else last[0].state if last else "s1")
            rows.append(editing.new_row(editing.set_terminal(graph, state, False), state, state))
        for key, text in zip(Listed._fields[left:], cells, strict=False):
            with place(f"Row {top + i + 1}, {key.replace('_', ' ')}"):
                is_name = key in Listed._fields[:3]
                value: Any = (
                    read_name(text)
                    if is_name
                    else read_quantity(text.strip() or (0 if key == "noise" else text))
                )
            rows[i] = rows[i]._replace(**{key: value})
    return editing.set_rows(graph, top, rows)


def _short(value: float) -> str:
    return typed if len(typed := str(as_typed(value))) < 7 else number(value, 3)


class Transitions(Rows):
    headings, numeric = ("State", "Action", "Next", "p", "r", "σ"), (3, 4, 5)

    def __init__(self, editor: GraphEditor) -> None:
        super().__init__()
        self.editor, self.editable = editor, True
        self.graph = editing.blank_graph()

    def show_graph(self, graph: Graph, editable: bool) -> None:
        self.graph, self.editable = graph, editable
        self.show_rows(len(graph.transitions) + editable)

    def flags(self, index: Any) -> Qt.ItemFlag:
        return super().flags(index) | (
            Qt.ItemFlag.ItemIsEditable if self.editable else Qt.ItemFlag.NoItemFlags
        )

    def data(self, index: Any, role: int = 0) -> Any:
        row, column, table = index.row(), index.column(), self.graph.transitions
        if role == Role.TextAlignmentRole:
            return self.alignment(column)
        if row >= len(table):
            looks = {
                Role.DisplayRole: "add…" * (column == 0),
                Role.ForegroundRole: QColor(ink_of().faint),
            }
            return looks.get(Role(role))
        if role in (Role.DisplayRole, Role.EditRole):
            value: Any = table.rows(slice(row, row + 1))[0][column]
            if column not in self.numeric:
                return value
            return (
                str(as_typed(value))
                if role == Role.EditRole
                else _short(value) * bool(value or column < 5)
            )
        fault = self.editor.faults.get(row) if self.graph is self.editor.graph else None
        if fault and role == Role.ToolTipRole:
            return f"<p>{escape(self.editor.complaint(row))}</p>"
        if fault and fault.column == Listed._fields[column]:
            return {
                Role.BackgroundRole: faded(ink_of().bad, 0.18),
                Role.ForegroundRole: QColor(ink_of().bad),
            }.get(Role(role))
        return None

    def setData(self, index: Any, value: Any, role: int = 0) -> bool:
        if str(value) == (self.data(index, Role.EditRole) or ""):
            return False
        return self.editor.attempt(
            lambda graph: with_cells(graph, index.row(), index.column(), [[str(value)]]), "edit"
        )


class TransitionsView(LongTable):
    def __init__(self, editor: GraphEditor) -> None:
        self.editor, self.rows = editor, Transitions(editor)
        super().__init__("Transitions", self.rows)
        self.clicked.connect(self._select)

    def _select(self, index: Any) -> None:
        for row in self.rows.graph.transitions.rows(slice(index.row(), index.row() + 1)):
            self.editor.select(Hit(row.state, row.action, index.row()))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            plain = (
                not event.modifiers() & ~Qt.KeyboardModifier.ShiftModifier
                and event.text().isprintable()
            )
            if (plain and event.text()) or event.matches(Standard.Paste):  # not the window's keys
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        table, editable = self.rows.graph.transitions, self.rows.editable
        if event.matches(Standard.Copy):
            self._copy()
        elif event.matches(Standard.Paste) and editable:
            self.paste(QApplication.clipboard().text())
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and editable and len(table):
            self.editor.attempt(lambda graph: editing.spliced(graph, self._chosen()), "delete")
        elif (
            event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            and self.state() != self.State.EditingState
        ):
            self.edit(self.currentIndex(), self.EditTrigger.AllEditTriggers, event)
        else:
            super().keyPressEvent(event)

    def _chosen(self) -> list[int]:
        spans: Any = self.selectionModel().selection()
        end = len(self.rows.graph.transitions)
        return sorted(
            {row for span in spans for row in range(span.top(), min(span.bottom() + 1, end))}
        )

    def _copy(self) -> None:
        """Whole rows, as a spreadsheet takes them."""
        table = self.rows.graph.transitions
        rows = [row[: 6 if len(table.noise) else 5] for row in table.rows(self._chosen())]
        if rows:
            QApplication.clipboard().setText(csv_text(rows[0], rows[1:], "\t").lstrip("\ufeff"))

    def paste(self, text: str) -> None:
        """Whole rows replace those selected, or else are added. A narrower block fills cells."""
        chosen, here, ends = self._chosen(), self.currentIndex(), list[str]()
        block = [line.split("\t") for line in text.strip("\r\n").splitlines()]
        whole = len(chosen) > 1 or len(self.selectedIndexes()) > 1

        def pasted(graph: Graph) -> Graph:
            if not block:
                raise InputError("there is nothing to paste.")
            if not (rows := pasted_rows(text)):
                return with_cells(graph, max(here.row(), 0), max(here.column(), 0), block)
            graph, ends[:] = editing.with_pasted(graph, rows, chosen if whole else [])
            return graph

        if self.editor.attempt(pasted, "paste") and ends:
            self.editor.bench.banner.say(f"Terminal, as no row starts there: {some(ends)}.")


class TransitionsPage(QWidget):
    def __init__(self, editor: GraphEditor) -> None:
        super().__init__()
        self.editor, self.view = editor, TransitionsView(editor)
        self.shown: object = None
        self.note, self.dead_end = label(wrap=True, role="faint"), ""
        self.mend = button("Make it terminal", self._make_terminal)
        self.setLayout(column(self.view, self.note, self.mend))

    def follow(self, editable: bool) -> None:
        graph, faults, hit = self.editor.graph, self.editor.faults, self.editor.selected
        if graph is None or (id(graph), editable, hit) == self.shown:
            return
        self.shown = id(graph), editable, hit
        self.view.rows.show_graph(graph, editable)
        table, noise = graph.transitions, ["0.000"] * bool(len(graph.transitions.noise))
        states, actions = ("add… ", *table.names[-300:]), ("action", *table.actions[-300:])
        numbers = (
            ["0.25", *map(_short, c[:60].tolist())] for c in (table.probability, table.reward)
        )
        self.view.measure(
            [("add… ", *table.names[: table.n_states][-300:]), actions, states, *numbers, noise]
        )
        if hit and hit.row is not None and hit.row != self.view.currentIndex().row():
            self.view.setCurrentIndex(self.view.rows.index(hit.row, 3))
        ends = [row for row, fault in faults.items() if fault.column == "next_state"]
        self.dead_end = graph.transitions.rows(ends[:1])[0].next_state if ends else ""
        self.mend.setVisible(bool(ends))
        usual = (
            "p: probability; r: reward"
            + "; σ: its noise" * bool(len(graph.transitions.noise))
            + "."
        )
        usual += (
            " Type in a cell, or paste rows from a spreadsheet. Delete removes a row." * editable
        )
        self.note.setText(
            self.editor.complaint(ends[0] if ends else min(faults)) if faults else usual
        )

    def _make_terminal(self) -> None:
        self.editor.attempt(
            lambda graph: editing.set_terminal(graph, self.dead_end, True), "terminal"
        )
