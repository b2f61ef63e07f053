"""An experiment's results: the plot, the final pictures, the flips and the table."""

from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QSpinBox, QTabWidget, QWidget

from rlgui.compare.gallery import Gallery
from rlgui.compare.graphs import experiment_graphs
from rlgui.compare.results_table import ResultsTable
from rlgui.engine.experiments import Results
from rlgui.engine.experiments.summary import outcome, subject
from rlgui.engine.runs import Setup
from rlgui.engine.support import number
from rlgui.widgets import (
    GAP,
    Choice,
    Graph,
    GraphPicture,
    PictureView,
    Plot,
    heading,
    label,
    link_x,
)
from rlgui.widgets.layouts import Policy, card, column, having, holding, row, split


class Opening(NamedTuple):
    """A single run to open, and how its experiment looked at it."""

    setup: Setup
    key: int | None = None  # of the state to select
    greedy: bool = False  # arrows

    @classmethod
    def of(cls, results: Results, index: int, seed: int) -> "Opening":
        """One of its lines. A line with fewer seeds opens its last."""
        line, experiment = results.lines[index], results.experiment
        setup = experiment.seeded(line.entry, min(seed, line.entry.seeds - 1))
        setup, model = setup.but(sampling=line.name) if line.name else setup, line.snapshot.model
        state = experiment.state or getattr(setup.options, "start", None)
        key = int(model.keys[model.state(state)]) if state else None
        return cls(setup, key, experiment.arrows == "greedy")


class GalleryView(PictureView):
    opened = Signal(int)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        for i, box in enumerate(self.picture.boxes if self.shown else ()):
            if box.contains(event.position()):
                self.opened.emit(i)


class ResultsView(QWidget):
    opened = Signal(object)  # an Opening
    restyled = Signal(object, object)  # as a Plot's

    def __init__(self) -> None:
        super().__init__()
        self._refit = QTimer(self, singleShot=True)
        self._refit.timeout.connect(self._fit_table)
        self.results: Results | None = None
        self.concealed, self.editable, self.message = False, False, ""
        self.plots, self.gallery, self.sides = [Plot(), Plot()], GalleryView(), GalleryView()
        self.has_table = True
        self.flips = Choice("Flip")
        self.table = ResultsTable()
        self.subject, self.outcome = label(wrap=True, role="title"), label(wrap=True)
        self.outcome.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        link_x(self.plots)
        self.seed = having(QSpinBox(), accessibleName="Seed to open")
        self.gallery.setSizePolicy(Policy.Expanding, Policy.Expanding)
        self.sides.setSizePolicy(Policy.Expanding, Policy.Expanding)
        self.pages = QTabWidget(documentMode=True)
        self.pages.addTab(holding(row(*self.plots, margin=GAP, spacing=4 * GAP)), "Plot")
        self.pages.addTab(self.gallery, "Final pictures")
        self.pages.addTab(holding(column(self.flips, self.sides, margin=GAP)), "Policy flips")
        hint = label("Double-click a row or a picture to open that run, with seed", True, "faint")
        hint.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        hint.setSizePolicy(Policy.Expanding, Policy.Preferred)
        self.table_top = row(heading("At the end"), hint, self.seed, spacing=2 * GAP)
        self.below = card(self.table_top, self.table)
        words = column(self.subject, self.outcome, margin=GAP)
        self.pages.setSizePolicy(Policy.Ignored, Policy.Expanding)
        above = card(words, self.pages)
        self.setLayout(column(split(Qt.Orientation.Vertical, above, self.below, 0.72)))
        self.plots[0].restyled.connect(self.restyled)
        self.table.cellActivated.connect(self._open)
        self.gallery.opened.connect(self._open)
        self.sides.opened.connect(self._open_side)
        self.flips.activated.connect(self._show_flip)

    def show_results(self, results: Results | None, message: str = "") -> None:
        view = results.experiment.view if results else None
        if view and view != (self.results.experiment.view if self.results else "plot"):
            self.pages.setCurrentIndex(view != "plot")
        self.results, self.message = results, message
        self.subject.setText(subject(results) if results else "")
        self.outcome.setText(outcome(results, self.concealed) if results else "")
        self.below.setVisible(self.has_table and results is not None)
        self.plots[0].editable = self.editable and results is not None
        empty = Graph(" ", "", message=message)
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
        self.seed.setMaximum(max(e.seeds for e in results.entries) - 1 if results else 0)
        self.table.show_results(results, self.concealed)
        self._refit.start()

    def conceal(self, concealed: bool) -> None:
        self.concealed = concealed
        self.show_results(self.results, self.message)

    def picture(self) -> Any:
        if self.results is None or self.pages.currentIndex():
            return (self.sides if self.pages.currentIndex() == 2 else self.gallery).picture
        return GraphPicture(self.graphs())

    def graphs(self) -> list[Graph]:
        """As they are on screen, zoom included."""
        return [plot.shown_graph() for plot in self.plots if not plot.isHidden()]

    def _fit_table(self) -> None:
        """It leaves the plot whatever room its rows do not need."""
        self.table.fit()
        top = self.table_top.heightForWidth(self.below.width() - 4 * GAP)
        self.below.setMaximumHeight(self.table.whole_height() + top + 6 * GAP)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.Resize):
            self._refit.start()  # once the table has its new font or size too
        return super().event(event)

    def _show_flip(self) -> None:
        if self.results and self.flips.count():
            flip = self.results.flips[self.flips.currentIndex()]
            self.sides.show_picture(Gallery.of_flip(flip))

    def _open(self, index: int) -> None:
        assert self.results
        self.opened.emit(Opening.of(self.results, index, self.seed.value()))

    def _open_side(self, index: int) -> None:
        assert self.results
        flip = self.results.flips[self.flips.currentIndex()]
        self.opened.emit(Opening((flip.below, flip.above)[index]))
