"""The panel that answers "why?" for the selected state."""

from html import escape

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QTextOption
from PySide6.QtWidgets import QFrame, QTextBrowser, QWidget

from engine.algorithms.off_policy_prediction import OffPolicyPrediction
from engine.snapshot import Snapshot
from rlgui.controls.parts import column, having
from rlgui.theme import em, ink_of
from rlgui.views.graphs import history_graph, weights_graph
from rlgui.views.plot import Plot
from rlgui.views.sums import state_html


class Inspector(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.text = having(QTextBrowser(openLinks=False), frameShape=QFrame.Shape.NoFrame)
        self.text.setAccessibleName("Inspector")
        self.text.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.text.setWordWrapMode(QTextOption.WrapMode.WordWrap)
        self.history, self.weights = Plot(), Plot()
        self.html = ""
        self.setLayout(column(self.text, self.history, self.weights))
        self.history.hide()
        self.weights.hide()

    def minimumSizeHint(self) -> QSize:
        return QSize(em(self, 16.5), 0)

    def show_text(
        self, snapshot: Snapshot | None, s: int | None, otherwise: str, remark: str, brief: bool
    ) -> None:
        """`brief` leaves out the sums, which nobody can read at speed."""
        ink, parts = ink_of(self), []
        if snapshot and s is not None:
            parts = state_html(snapshot, s, brief)
        else:
            parts = [f"<p>{escape(otherwise)}</p>"]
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
        weighed = snapshot is not None and isinstance(snapshot.algorithm, OffPolicyPrediction)
        for plot, wanted in (self.history, True), (self.weights, weighed):
            plot.setVisible(wanted and snapshot is not None and s is not None)
            plot.setFixedHeight(em(self, 6.5 if weighed else 8))
        if snapshot and s is not None:
            self.history.show_graph(history_graph(snapshot, s))
            if isinstance(snapshot.algorithm, OffPolicyPrediction):
                self.weights.show_graph(weights_graph(snapshot.algorithm, s))
