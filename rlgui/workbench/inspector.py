"""The panel that answers "why?" for the selected state."""

from html import escape

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QTextOption
from PySide6.QtWidgets import QWidget

from rlgui.engine.runs import Snapshot
from rlgui.widgets import Plot, column, em, ink_of
from rlgui.widgets.controls import page
from rlgui.workbench.graphs import history_graph, weights_graph
from rlgui.workbench.inspector_text import state_html


class Inspector(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.text, self.hint = page("Inspector"), "Select a state to see why it has its value."
        self.text.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.text.setWordWrapMode(QTextOption.WrapMode.WordWrap)
        self.history, self.weights = Plot(), Plot()
        self.html = ""
        self.setLayout(column(self.text, self.history, self.weights))
        self.history.hide()
        self.weights.hide()

    def minimumSizeHint(self) -> QSize:
        return QSize(em(self, 16.5), 0)

    def show_text(self, snapshot: Snapshot | None, s: int | None, remark: str, brief: bool) -> None:
        """`brief` leaves out the sums, which nobody can read at speed."""
        ink, parts = ink_of(self), [f"<p>{escape(self.hint)}</p>"]
        if snapshot and s is not None:
            parts = state_html(snapshot, s, brief)
        said = filter(None, [remark, *(snapshot.notes if snapshot else ())])
        notes = [f'<p class="note">{escape(note)}</p>' for note in said]
        style = (
            f".faint {{color: {ink.faint}}} .note {{color: {ink.accent}}} "
            "p {margin: 4px 0} h4 {margin: 8px 0 2px 0} td {padding-right: 4px}"
        )
        if (html := f"<style>{style}</style>{''.join(notes + parts)}") != self.html:
            self.html, place = html, self.text.verticalScrollBar().value()
            self.text.setHtml(html)
            self.text.verticalScrollBar().setValue(place)

    def show_plots(self, snapshot: Snapshot | None, s: int | None) -> None:
        weights = snapshot.algorithm.weights_of(s) if snapshot and s is not None else None
        for plot, wanted in (self.history, snapshot and s is not None), (self.weights, weights):
            plot.setVisible(bool(wanted))
            plot.setFixedHeight(em(self, 6.5 if weights else 8))
        if snapshot and s is not None:
            self.history.show_graph(history_graph(snapshot, s))
        if weights:
            self.weights.show_graph(weights_graph(*weights))
