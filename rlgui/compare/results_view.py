"""An experiment's results: the plot, the final pictures, the flips and the table."""

from typing import Any, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QSpinBox, QTableWidget, QTableWidgetItem, QTabWidget, QWidget

from rlgui.compare.gallery import Gallery
from rlgui.compare.graphs import NEEDS_EXACT, experiment_graphs
from rlgui.engine.experiments import INFINITE, Results
from rlgui.engine.runs import Setup
from rlgui.engine.support import cell_text, number
from rlgui.widgets import Choice, Graph, GraphPicture, PictureView, Plot, label, named
from rlgui.widgets.layouts import Policy, column, having, holding, row, split

MEANINGS = {
    "estimate": "The final estimate of the measured state, or of the start",
    "exact": "What that estimate should converge to",
    "error": "Root mean square over the states that have an estimate",
    "earned": "The greedy policy's expected return from the start",
    INFINITE: "Left out of the means: a greedy policy that may circle for ever is worth −∞",
    "backups": "A planner's expected values of one state and action, or a learner's updates",
    "policy changed": "Whether its picture's arrows differ from those at the swept value before",
}


class Opening(NamedTuple):
    """A single run to open, and how its experiment looked at it."""

    setup: Setup
    key: int | None = None  # of the state to select
    greedy: bool = False  # arrows


class GalleryView(PictureView):
    opened = Signal(int)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        for i, box in enumerate(self.picture.boxes if self.shown else ()):
            if box.contains(event.position()):
                self.opened.emit(i)


class ResultsView(QWidget):
    opened = Signal(object)  # an Opening

    def __init__(self) -> None:
        super().__init__()
        self.results: Results | None = None
        self.concealed, self.message = False, ""
        self.plots, self.gallery, self.sides = [Plot(), Plot()], GalleryView(), GalleryView()
        self.flips = Choice("Flip")
        self.table = named("Results", QTableWidget())
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        (rows := self.table.verticalHeader()).hide()
        rows.setSectionResizeMode(rows.ResizeMode.ResizeToContents)
        self.seed = having(QSpinBox(), accessibleName="Seed to open")
        self.gallery.setSizePolicy(Policy.Expanding, Policy.Expanding)
        self.sides.setSizePolicy(Policy.Expanding, Policy.Expanding)
        self.pages = QTabWidget(documentMode=True)
        self.pages.addTab(holding(row(*self.plots)), "Plot")
        self.pages.addTab(self.gallery, "Final pictures")
        self.pages.addTab(holding(column(self.flips, self.sides)), "Policy flips")
        hint = label("Double-click a row or a picture to open that run, with seed")
        below = column(self.table, row(hint, self.seed, None))
        self.setLayout(column(split(Qt.Orientation.Vertical, self.pages, below, 0.74)))
        self.table.cellActivated.connect(self._open)
        self.gallery.opened.connect(self._open)
        self.sides.opened.connect(self._open_side)
        self.flips.activated.connect(self._show_flip)

    def show_results(self, results: Results | None, message: str = "") -> None:
        self.results, self.message = results, message
        empty = Graph("work", "measure", message=message)
        graphs = experiment_graphs(results, self.concealed) if results else [empty]
        for i, plot in enumerate(self.plots):
            plot.setVisible(i < len(graphs))
            if i < len(graphs):
                plot.show_graph(graphs[i])
        gallery = Gallery.of_results(results, self.concealed) if results else None
        self.gallery.show_picture(gallery, message)
        flips = results.flips if results and not self.concealed else ()
        self.pages.setTabVisible(2, bool(flips))
        self.flips.offer({i: f"At {number(f.value, 5)}:  {f}" for i, f in enumerate(flips)})
        self._show_flip()
        self.seed.setMaximum(results.experiment.seeds - 1 if results else 0)
        self._fill_table()

    def conceal(self, concealed: bool) -> None:
        self.concealed = concealed
        self.show_results(self.results, self.message)

    def picture(self) -> Any:
        if self.results is None or self.pages.currentIndex():
            return (self.sides if self.pages.currentIndex() == 2 else self.gallery).picture
        return GraphPicture(experiment_graphs(self.results, self.concealed))

    def _fill_table(self) -> None:
        rows = self.results.shown_table() if self.results else []
        hidden = ("exact", "policy changed", "± 95%", INFINITE, *NEEDS_EXACT) * self.concealed
        names = [name for name in (rows[0] if rows else ()) if name not in hidden]
        self.table.setRowCount(len(rows))
        self.table.setColumnCount(len(names))
        self.table.setHorizontalHeaderLabels(names)
        for c, name in enumerate(names):
            if header := self.table.horizontalHeaderItem(c):
                header.setToolTip(MEANINGS.get(name, "At the end of a run, averaged over seeds"))
        for r, values in enumerate(rows):
            for c, name in enumerate(names):
                item = QTableWidgetItem(cell_text(values[name]))
                side = Qt.AlignmentFlag.AlignRight if c else Qt.AlignmentFlag.AlignLeft
                item.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
                self.table.setItem(r, c, item)
        self.table.resizeColumnsToContents()

    def _show_flip(self) -> None:
        if self.results and self.flips.count():
            flip = self.results.flips[self.flips.currentIndex()]
            self.sides.show_picture(Gallery.of_flip(flip))

    def _open(self, index: int) -> None:
        assert self.results
        line, experiment = self.results.lines[index], self.results.experiment
        setup, model = line.entry.setup.reseeded(self.seed.value()), line.snapshot.model
        setup = setup.but(sampling=line.name) if line.name else setup
        state = experiment.state or getattr(setup.options, "start", None)
        key = int(model.keys[model.state(state)]) if state else None
        self.opened.emit(Opening(setup, key, experiment.arrows == "greedy"))

    def _open_side(self, index: int) -> None:
        assert self.results
        flip = self.results.flips[self.flips.currentIndex()]
        self.opened.emit(Opening((flip.below, flip.above)[index]))
