"""An experiment's table: a row for each line, as it ended."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from rlgui.engine.experiments import INFINITE, Results
from rlgui.engine.experiments.summary import NEEDS_EXACT
from rlgui.engine.runs.plain_names import capitalised
from rlgui.engine.support import cell_text, number
from rlgui.widgets import GAP, em

SHORT = {
    "error": "RMS error",
    "earned": "Greedy return",
    "estimate": "Estimate",
    INFINITE: "Seeds left out",
}
MEANINGS = {
    "± 95%": "Half the width of the 95% confidence interval of the mean to its left",
    "estimate": "The final estimate of the measured state, or of the start",
    "exact": "What that estimate should converge to",
    "error": "Root mean square over the states that have an estimate",
    "earned": "The greedy policy's expected return from the start",
    INFINITE: "Left out of the means: a greedy policy that may circle for ever is worth −∞",
    "backups": "A planner's expected values of one state and action, or a learner's updates",
    "policy changed": "Whether its picture's arrows differ from those at the swept value before",
}
Align = Qt.AlignmentFlag


class ResultsTable(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAccessibleName("Results")
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)

    def show_results(self, results: Results | None, concealed: bool) -> None:
        rows = results.shown_table() if results else []
        hidden = ("exact", "policy changed", "± 95%", INFINITE, *NEEDS_EXACT) * concealed
        keys = [key for key in (rows[0] if rows else ()) if key not in hidden]
        self.setRowCount(len(rows))
        self.setColumnCount(len(keys))
        if results is None:
            return
        experiment = results.experiment
        titles = {experiment.measure: results.y_title} | SHORT
        titles |= {experiment.sweep.option: results.x_title} if experiment.sweep else {}
        for c, key in enumerate(keys):
            side = (Align.AlignRight if c else Align.AlignLeft) | Align.AlignVCenter
            header = QTableWidgetItem(capitalised(titles.get(key, key)))
            header.setToolTip(
                MEANINGS.get(key, "At the end of a run, averaged over seeds" * (c > 1))
            )
            header.setTextAlignment(side)
            self.setHorizontalHeaderItem(c, header)
            digits = 2 if key == "± 95%" else 4 * (c > 1)  # a swept value is given in full
            for r, (values, line) in enumerate(zip(rows, results.lines, strict=True)):
                text = (
                    number(values[key], digits)
                    if digits and isinstance(values[key], float)
                    else cell_text(values[key])
                )
                item = QTableWidgetItem(text if c else line.title)
                item.setTextAlignment(side)
                self.setItem(r, c, item)

    def fit(self) -> None:
        """Size the rows and columns to their text."""
        self.verticalHeader().setDefaultSectionSize(em(self) + 2 * GAP)
        advance, widths = self.fontMetrics().horizontalAdvance, []
        for c in range(self.columnCount()):
            items = self.horizontalHeaderItem(c), *(self.item(r, c) for r in range(self.rowCount()))
            widths.append(
                min(max(advance(i.text()) for i in items if i), em(self, 24)) + 4 * GAP + 2
            )
        spare = max(self.width() - sum(widths) - 3 * GAP, 0)
        for c, width in enumerate(widths):
            self.setColumnWidth(c, width + min(spare // len(widths), em(self, 3)))

    def whole_height(self) -> int:
        bars = self.horizontalHeader(), self.horizontalScrollBar()
        return self.verticalHeader().length() + sum(bar.sizeHint().height() for bar in bars)
