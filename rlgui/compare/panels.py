"""Several experiments' plots or pictures side by side, as the panels of a figure."""

import math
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
    return 1.0 if panel.view == "plot" else 0.75 * math.sqrt(len(panel.runs))


@dataclass(frozen=True)
class Panels:
    """For a file."""

    pictures: Sequence[Any]
    widths: Sequence[float]

    @classmethod
    def of(cls, panels: Sequence[Results]) -> Self:
        return cls(list(map(panel_picture, panels)), [width_of(each.experiment) for each in panels])

    def for_export(self) -> Self:
        return replace(self, pictures=[picture.for_export() for picture in self.pictures])

    def paint(self, p: QPainter, rect: QRectF, ink: Ink) -> None:
        left = rect.left()
        for picture, width in zip(self.pictures, self.widths, strict=True):
            part = QRectF(left, rect.top(), rect.width() * width / sum(self.widths), rect.height())
            p.save()
            picture.paint(p, part, ink)
            p.restore()
            left = part.right()
