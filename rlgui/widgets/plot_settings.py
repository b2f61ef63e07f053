"""The dialog for a plot's looks and its runs' names."""

from itertools import pairwise

from PySide6.QtWidgets import QLineEdit, QWidget

from rlgui.widgets.controls import heading, text_field
from rlgui.widgets.dialogs import Settings
from rlgui.widgets.graph import Graph
from rlgui.widgets.layouts import Scrolling, card, row
from rlgui.widgets.theme import GAP, em


class PlotSettings(Settings):
    def __init__(self, parent: QWidget, graph: Graph) -> None:
        super().__init__(parent, "Plot settings", graph.style)
        own = {"title": "none", "x_label": graph.x_title, "y_label": graph.y_title}
        self.form.explain_auto(own, ())
        self.form.setMinimumWidth(em(self, 19))
        self.names: list[QLineEdit] = []
        for number, name in enumerate(graph.run_names, 1):
            self.names.append(text_field(f"Name of run {number}", "auto: from its options"))
            self.names[-1].setText(name)
            self.names[-1].setCursorPosition(0)
        cards = [card(heading("Plot"), self.form, None)]
        if self.names:
            (names := Scrolling(*self.names)).setMinimumWidth(em(self, 15))
            cards.append(card(heading("Names of the runs"), names))
        self.layout().insertLayout(0, row(*cards, spacing=2 * GAP))  # type: ignore[union-attr]
        fields = [*self.form.fields.values(), *self.names]
        for before, after in pairwise(fields):
            self.setTabOrder(before, after)
        fields[0].setFocus()
