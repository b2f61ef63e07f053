"""The panel that answers "why?" for the selected state."""

from typing import Any

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QLabel, QStackedWidget, QTabBar, QWidget

from rlgui.engine.exact import WHY_NOT_FINITE
from rlgui.engine.runs import Snapshot
from rlgui.engine.support import number
from rlgui.widgets import (
    GAP,
    Graph,
    Plot,
    Scrolling,
    column,
    em,
    having,
    heading,
    holding,
    ink_of,
    label,
    row,
)
from rlgui.widgets.controls import Fold
from rlgui.widgets.equation import Equation
from rlgui.workbench.backup_diagram import BackupDiagram
from rlgui.workbench.graphs import weights_graph
from rlgui.workbench.inspector_text import estimates_html, sums_html
from rlgui.workbench.one_update import Explainer


class Inspector(QFrame):
    def __init__(self) -> None:
        super().__init__()
        having(self, role="card", accessibleName="Inspector")
        self.hint = "Select a state to see why it has its value."
        self.asked: tuple[Snapshot | None, int | None, str, bool] = None, None, "", False
        self.scale = 0.0, 1.0  # of the picture's colours
        self.opened: tuple[int | None, int] = None, 0  # a state, and its action that was clicked
        self.title, self.notes = label(wrap=True, role="title"), label(wrap=True, role="note")
        self.mine, self.exact = label(role="number"), label(role="number")
        self.mine_name, self.exact_name = label(role="faint"), label(role="faint")
        pairs = (self.mine_name, self.mine), (self.exact_name, self.exact)
        self.values = holding(row(*(column(*pair, spacing=0) for pair in pairs)))
        self.about, self.diagram = having(heading(""), wordWrap=True), BackupDiagram()
        self.lines = [(Equation(), _rich()) for _ in range(4)]
        equations = column(*(part for line in self.lines for part in line), spacing=0)
        self.estimates, self.sums = _rich(), _rich()
        self.history, self.weights = Plot(), Plot()
        self.folds = {
            "Its value over time": Fold("Its value over time", self.history),
            "Visits and intervals": Fold(
                "Visits and intervals", holding(column(self.estimates, self.weights))
            ),
            "All the sums": Fold("All the sums", self.sums),
        }
        self.above = column()
        head = column(self.title, self.values, spacing=2)
        update = column(self.about, self.diagram, equations)
        folds = column(*self.folds.values(), spacing=0)
        self.pages, self.stack = (
            having(QTabBar(expanding=False, autoHide=True), accessibleName="Panel"),
            QStackedWidget(),
        )
        self.pages.currentChanged.connect(self.stack.setCurrentIndex)
        self.add_page("Inspector", Scrolling(self.above, head, update, self.notes, folds))
        self.setLayout(column(self.pages, self.stack, margin=2 * GAP))
        self.folds["Its value over time"].toggle.setChecked(True)
        self.diagram.opened.connect(self._open)
        for fold in self.folds.values():
            fold.toggle.toggled.connect(lambda: self.explain(*self.asked))
        self.explain(*self.asked)
        self.show_plots(None, None, None)

    def minimumSizeHint(self) -> QSize:
        return QSize(em(self, 18), 0)

    def add_page(self, title: str, page: QWidget) -> None:
        self.stack.addWidget(page)
        self.pages.addTab(title)

    def put_above(self, *widgets: QWidget) -> None:
        for widget in widgets:
            self.above.addWidget(widget)

    def explain(
        self, snapshot: Snapshot | None, s: int | None, remark: str, at_speed: bool
    ) -> None:
        self.asked, ink, explanation = (snapshot, s, remark, at_speed), ink_of(), None
        said = [remark, *(snapshot.notes if snapshot else ())]
        estimates = sums = ""
        if snapshot and s is not None:
            self._show_values(snapshot, s)
            if snapshot.target and snapshot.target.true is not None:
                said.insert(0, f"This state's true value is {number(snapshot.target.true[s])}.")
            if np.isinf(value := snapshot.values[s]):
                why = next(why for is_so, why in WHY_NOT_FINITE if is_so(value))
                said.insert(0, f"No finite value: {why}.")
            else:
                opened = self.opened[1] if self.opened[0] == s else None
                explanation = Explainer(snapshot, s, self.scale, ink).explain(opened, at_speed)
                estimates = estimates_html(snapshot, s) if self.estimates.isVisible() else ""
                sums = sums_html(snapshot, s, at_speed) if self.sums.isVisible() else ""
        self.title.setVisible(s is not None)
        self.values.setVisible(s is not None)
        self.notes.setText("\n\n".join(filter(None, said)))
        self.notes.setVisible(any(said))
        self.about.setText(explanation.title if explanation else self.hint * (s is None))
        self.diagram.show_tree(explanation.tree if explanation else None)
        lines: Any = explanation.lines if explanation else ()
        for (equation, numbers), (latex, html) in zip(
            self.lines, [*lines, *[("", "")] * 4], strict=False
        ):
            equation.show_latex(latex)
            equation.setVisible(bool(latex))
            numbers.setText(html)
            numbers.setVisible(bool(html))
            numbers.setContentsMargins(em(self), 0, 0, GAP)
        margins = "p {margin: 4px 0} h4 {margin: 8px 0 2px 0}"
        style = f"<style>.faint {{color: {ink.faint}}} {margins}</style>"
        self.estimates.setText(style + estimates)
        self.sums.setText(style + sums)
        history, visits, all_sums = self.folds.values()
        history.setVisible(s is not None)
        visits.setVisible(bool(explanation and snapshot and snapshot.algorithm.samples))
        all_sums.setVisible(bool(explanation))

    def show_plots(self, history: Graph | None, snapshot: Snapshot | None, s: int | None) -> None:
        weights = snapshot.algorithm.weights_of(s) if snapshot and s is not None else None
        self.weights.setVisible(bool(weights))
        for plot, graph in (
            (self.history, history),
            (self.weights, weights and weights_graph(*weights)),
        ):
            plot.setFixedHeight(em(self, 9))
            if graph:
                plot.show_graph(graph)

    def _show_values(self, snapshot: Snapshot, s: int) -> None:
        value, target, initial = snapshot.values[s], snapshot.target, snapshot.algorithm.initial
        self.title.setText(snapshot.model.world.state_noun + snapshot.model.label(s))
        unknown = np.isnan(value)
        self.mine_name.setText(
            f"V starts at {number(initial)}" if unknown and initial else "Estimate V"
        )
        self.mine.setText("none yet" if unknown else number(value, 6))
        name = "Exact optimal" if target and target is snapshot.optimal else "Exact"
        if target and target.true is not None:
            name = "Fixed point"
        self.exact_name.setText(name)
        missing = "hidden" if snapshot.concealed else "pending"
        self.exact.setText(number(target.values[s], 6) if target else missing)

    def _open(self, action: int) -> None:
        self.opened = self.asked[1], action
        self.explain(*self.asked)


def _rich() -> QLabel:
    """For HTML of our own, in which a user's words are escaped."""
    return QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
