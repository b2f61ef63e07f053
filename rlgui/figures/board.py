"""A figure's panels as they fill in."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QStackedWidget

from rlgui.compare.gallery import Gallery
from rlgui.compare.panels import Panels, panel_graph, width_of
from rlgui.compare.results_view import GalleryView, Opening
from rlgui.compare.runner import Runner
from rlgui.engine.experiments import Experiment, Results
from rlgui.engine.support import InputError
from rlgui.widgets import GAP, Graph, GraphPicture, Plot, Policy, holding, row
from rlgui.widgets.layouts import Direction


class PanelView(QStackedWidget):
    opened = Signal(object)  # an Opening

    def __init__(self) -> None:
        super().__init__()
        self.results: Results | None = None
        self.concealed, self.message = False, ""
        self.plot, self.gallery = Plot(), GalleryView()
        self.addWidget(self.plot)
        self.addWidget(self.gallery)
        self.setSizePolicy(Policy.Ignored, Policy.Ignored)
        self.gallery.opened.connect(self._open)

    def show_results(self, results: Results | None, message: str = "") -> None:
        self.results, self.message = results, message
        if results and results.experiment.view == "plot":
            self.plot.show_graph(panel_graph(results, self.concealed))
            self.setCurrentWidget(self.plot)
        else:
            self.gallery.show_picture(
                Gallery.of_results(results, self.concealed) if results else None, message
            )
            self.setCurrentWidget(self.gallery)

    def conceal(self, concealed: bool) -> None:
        self.concealed = concealed
        self.show_results(self.results, self.message)

    def picture(self) -> Any:
        if self.currentWidget() is self.plot:
            return GraphPicture([self.plot.shown_graph()])
        return self.gallery.picture

    def _open(self, index: int) -> None:
        assert self.results
        self.opened.emit(Opening.of(self.results, index, 0))


class Board(Runner):
    """Its experiments are all in sight at once, and are exported together."""

    def __init__(self) -> None:
        super().__init__("Run")
        self.title, self.panels = "", row(spacing=4 * GAP)
        self.pages.addTab(holding(self.panels), "")

    def new_view(self) -> PanelView:
        self.panels.addWidget(view := PanelView())
        return view

    def arrange(self, titles: Sequence[str]) -> None:
        for i, view in enumerate(self.views):
            view.setVisible(i < len(titles))

    def stack(self, stacked: bool) -> None:
        self.panels.setDirection(Direction.TopToBottom if stacked else Direction.LeftToRight)

    def start(self, experiments: Sequence[Experiment]) -> None:
        super().start(experiments)
        for i, experiment in enumerate(experiments):
            self.panels.setStretch(i, round(100 * width_of(experiment)))

    def present(self, actions: Sequence[QAction]) -> None:
        self.presenting = bool(actions)
        self.extras.offer(actions)

    @property
    def view(self) -> "Board":
        return self

    @property
    def results(self) -> Results | None:
        return self.views[0].results if self.views else None

    @property
    def shown(self) -> list[PanelView]:
        return [view for view in self.views if view.results]

    def picture(self) -> Panels:
        widths = [width_of(view.results.experiment) for view in self.shown if view.results]
        stacked = self.panels.direction() == Direction.TopToBottom
        return Panels([view.picture() for view in self.shown], widths, stacked)

    def graphs(self) -> list[Graph]:
        plots = [view.plot for view in self.shown if view.currentWidget() is view.plot]
        if not plots:
            raise InputError("This figure has no plot. Export its picture, or its table.")
        return [plot.shown_graph() for plot in plots]
