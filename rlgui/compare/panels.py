"""Several experiments' plots or pictures side by side, as the panels of a figure."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from rlgui.compare.gallery import Gallery
from rlgui.compare.graphs import experiment_graphs
from rlgui.engine.experiments import Experiment, Results
from rlgui.widgets import Graph, GraphPicture, Ink


def panel_graph(results: Results, concealed: bool = False) -> Graph:
    graph = experiment_graphs(results, concealed)[0]
    title = graph.style.title or results.experiment.title or None
    return replace(graph, style=graph.style.but(title=title), run_names=())


def panel_picture(results: Results) -> Any:
    if results.experiment.view == "plot":
        return GraphPicture([panel_graph(results)])
    return Gallery.of_results(results)


def width_of(panel: Experiment) -> float:
    """Against that of a plot."""
    return 1.0 if panel.view == "plot" else 0.95 * len(panel.runs) ** 0.3


@dataclass(frozen=True)
class Panels:
    """For a file."""

    pictures: Sequence[Any]
    widths: Sequence[float]
    stacked: bool

    @classmethod
    def of(cls, panels: Sequence[Results], stacked: bool) -> Self:
        return cls(
            list(map(panel_picture, panels)),
            [width_of(each.experiment) for each in panels],
            stacked,
        )

    def for_export(self) -> Self:
        return replace(self, pictures=[picture.for_export() for picture in self.pictures])

    def paint(self, p: QPainter, rect: QRectF, ink: Ink) -> None:
        x, y, w, h, start = rect.x(), rect.y(), rect.width(), rect.height(), 0.0
        for picture, width in zip(self.pictures, self.widths, strict=True):
            share = width / sum(self.widths)
            across = QRectF(x + start * w, y, share * w, h)
            p.save()
            picture.paint(
                p, QRectF(x, y + start * h, w, share * h) if self.stacked else across, ink
            )
            p.restore()
            start += share
