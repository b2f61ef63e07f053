"""Pictures as PNG, SVG, PDF and animated GIF. The window and the command line share this."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QRectF, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from rlgui.compare.gallery import Gallery
from rlgui.compare.graphs import experiment_graphs
from rlgui.compare.panels import Panels
from rlgui.engine.experiments import BookFigure, Results
from rlgui.engine.runs import Animation, Snapshot, animated, layer_of
from rlgui.engine.support import Check, InputError, carry_on, replacing
from rlgui.widgets import LIGHT, ON_WHITE, WRAPPED, GraphPicture, Ink, Picture, set_font
from rlgui.workbench import SurfacePicture, WorldPicture, plots_of, run_graph
from rlgui.worlds import picture_of

SIZE = QSize(1280, 720)  # a slide's shape
GIF_SCALE = 0.75
_NOT_XML = re.compile(rb"[\0-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")  # which Qt writes as it is


@dataclass(frozen=True)
class Figure:
    title: str
    picture: Picture | GraphPicture | Panels
    ink: Ink

    def paint_on(self, device: QPaintDevice, scale: float = 1) -> None:
        with QPainter(device) as p:
            p.scale(scale, scale)
            page = QRectF(0, 0, SIZE.width(), SIZE.height())
            p.fillRect(page, QColor(self.ink.paper))
            p.setPen(QColor(self.ink.text))
            p.setFont(QApplication.font())
            set_font(p, 22, bold=True)
            p.drawText(QRectF(20, 4, page.width() - 40, 56), WRAPPED, self.title)
            set_font(p, 18)
            self.picture.paint(p, page.adjusted(12, 60, -12, -8), self.ink)

    def image(self, scale: float = 1.5) -> QImage:
        image = QImage(SIZE * scale, QImage.Format.Format_RGB32)
        self.paint_on(image, scale)
        return image

    def save(self, path: Path) -> None:
        # Into memory first: Qt's writers say nothing when the disk is full.
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        if path.suffix.lower() == ".svg":
            svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # which can clip
            svg.setOutputDevice(buffer)
            svg.setSize(SIZE)
            svg.setResolution(96)
            svg.setViewBox(QRect(0, 0, SIZE.width(), SIZE.height()))
            self.paint_on(svg)
        elif path.suffix.lower() == ".pdf":
            pdf = QPdfWriter(buffer)
            pdf.setResolution(96)
            pdf.setPageSize(QPageSize(QSizeF(SIZE) * 0.75, QPageSize.Unit.Point))
            pdf.setPageMargins(QMarginsF())
            self.paint_on(pdf)
        else:
            self.image().save(buffer, "PNG")  # type: ignore[call-overload]
        data = bytes(buffer.data().data())
        with replacing(path) as draft:
            draft.write_bytes(_NOT_XML.sub(b" ", data) if path.suffix.lower() == ".svg" else data)


def figure_of(snapshot: Snapshot, show: str, ink: Ink, walking: bool = False) -> Figure:
    picture: Picture | GraphPicture
    if show == "curves":
        setup = replace(snapshot.setup, beside=())
        picture = GraphPicture([run_graph(name, setup, [snapshot]) for name in plots_of(setup)])
    elif (layer := layer_of(snapshot, show)).missing:
        raise InputError(layer.missing)
    elif show == "3d":
        picture = SurfacePicture(snapshot.model.sheets, layer)
    elif show == "values":
        picture = picture_of(snapshot.model, layer).with_policy_of(snapshot)
    else:
        picture = picture_of(snapshot.model, layer)
    if walking and isinstance(picture, WorldPicture):
        picture = picture.with_agent_of(snapshot)
    return Figure(snapshot.title, picture, ink)


def title_of(snapshots: Sequence[Snapshot]) -> str:
    """Each of several panes says for itself how far it is."""
    first, world = snapshots[0], snapshots[0].setup.world
    if len(snapshots) == 1:
        return first.title
    one_run = all(each.setup == first.setup for each in snapshots)
    method = f": {first.algorithm.title}" * one_run
    return f"{world.title or world.kind.capitalize()}{method}, γ {world.gamma:g}"


def gif_frame(image: QImage) -> Any:
    from PIL import Image

    frame = Image.frombytes("RGB", image.size().toTuple(), bytes(image.constBits()), "raw", "BGRX")
    return frame.quantize(method=Image.Quantize.FASTOCTREE)


def save_gif(path: Path, frames: list[Any], pace: float, check: Check = carry_on) -> None:
    pauses = [round(1000 / pace)] * (len(frames) - 1) + [2500]
    with replacing(path) as draft:
        first, *rest = frames
        first.save(draft, "GIF", save_all=True, append_images=rest, duration=pauses, loop=0)
        check()  # a cancelled export leaves the old file


def save_snapshot(
    path: Path, snapshot: Snapshot, show: str, white: bool, animation: Animation
) -> None:
    ink, snapshot = _without_window(white), replace(snapshot, optimal=snapshot.model.optimal())
    if path.suffix.lower() == ".gif":
        moments = (moment for (moment,) in animated([snapshot.setup], snapshot.model, animation))
        images = (figure_of(moment, show, ink, True).image(GIF_SCALE) for moment in moments)
        save_gif(path, list(map(gif_frame, images)), animation.pace)
    else:
        figure_of(snapshot, show, ink).save(path)


def save_comparison(path: Path, results: Results, show: str, white: bool) -> None:
    ink = _without_window(white)
    plot = GraphPicture(experiment_graphs(results))
    picture = Gallery.of_results(results) if show == "pictures" else plot
    Figure(results.title, picture, ink).save(path)


def save_panels(path: Path, figure: BookFigure, panels: Sequence[Results], white: bool) -> None:
    ink = _without_window(white)
    Figure(figure.heading, Panels.of(panels, figure.stacked), ink).save(path)


def _without_window(white: bool) -> Ink:
    if QApplication.instance() is None:
        # Windows always has a display, and its offscreen platform finds no fonts.
        QApplication(["rlgui"] + ["-platform", "offscreen"] * (os.name != "nt"))
    return ON_WHITE if white else LIGHT
