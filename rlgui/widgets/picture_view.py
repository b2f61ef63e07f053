"""A picture of values in a pyqtgraph view: panels, captions, a colour bar and a key."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple, Self

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QPaintEvent

from rlgui.engine.runs import Layer
from rlgui.widgets.painting import (
    LEFT,
    WRAPPED,
    colour_map,
    fit_font,
    render,
    scale_ticks,
    set_font,
)
from rlgui.widgets.panel import Panel, PanelBox
from rlgui.widgets.theme import Ink, ink_of

Key = Qt.Key
ARROWS = {Key.Key_Up: (-1, 0), Key.Key_Right: (0, 1), Key.Key_Down: (1, 0), Key.Key_Left: (0, -1)}


class Caption(NamedTuple):
    """Always plain text, since a user's words may be in it."""

    text: str
    centre: QPointF
    room: float
    size: float = 0.72  # of a line
    upright: bool = False
    series: int | None = None  # a run's, whose colour it has as a dot
    look: str = ""  # "faint", "bold", or "chosen" among others
    aside: str = ""  # faint, after the text


class Picture:
    """What to show. It holds nothing of Qt's scene, so any thread may make one."""

    layer: Layer | None
    aspect = 1.4  # its width over its height, if there is a choice

    def scale(self, area: QRectF, em: int) -> Layer | None:
        """The layer that needs a colour bar."""
        return None if self.layer and self.layer.scale == "flat" else self.layer

    def arrange(self, area: QRectF, em: int) -> Iterator[Panel | Caption]:
        raise NotImplementedError

    def for_export(self) -> Self:
        """A copy with the details last shown, and nothing that needs a mouse."""
        return self

    def paint(self, p: QPainter, rect: QRectF, ink: Ink) -> None:
        view = PictureView(ink)
        view.show_picture(self)
        render(view, p, rect, view.prepare)


class PictureView(pg.GraphicsView):
    def __init__(self, ink: Ink | None = None) -> None:
        self.fixed_ink, self.message, self.arranged = ink, "", None
        self.picture: Any = None
        self.boxes: list[PanelBox] = []
        self.captions: list[Caption] = []
        self.bar: Any = None
        self.bar_style: object = None
        self.leader = 0  # the panel whose zoom the others follow
        super().__init__()
        # Items are moved just before they are painted, which must not ask for another painting.
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # or the background would keep its theme
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.setMouseTracking(False)

    @property
    def ink(self) -> Ink:
        return self.fixed_ink or ink_of()

    @property
    def shown(self) -> list[PanelBox]:
        """The panels, arranged for the present picture."""
        state: Any = self.size(), self.ink, self.font()
        if state != self.arranged:
            self.arranged = state
            self._arrange(self.fontMetrics().height(), self.ink)
        return [box for box in self.boxes if box.isVisible()]

    @property
    def key(self) -> list[str]:
        """To what was last painted."""
        return list(dict.fromkeys(entry for box in self.shown for entry in box.key))

    def show_picture(self, picture: Picture | None, message: str = "") -> None:
        self.picture, self.message, self.arranged = picture, message, None
        self.redraw()

    def redraw(self) -> None:
        self.viewport().update()

    def lead(self, leader: PanelBox) -> None:
        self.leader = self.boxes.index(leader)
        self.redraw()

    def prepare(self) -> None:
        for box in (shown := self.shown):
            leader = shown[min(self.leader, len(shown) - 1)]
            linked = (
                box is not leader and box.panel.zoomable and box.panel.shape == leader.panel.shape
            )
            if linked and box.viewRect() != leader.viewRect():
                box.look(leader.zoom, leader.viewRect().center())
            box.follow(self.font(), self.fontMetrics().height())

    def _key_box(self, em: int) -> QRectF:
        height = em * (1.3 if self.width() > 56 * em else 2.1)
        return QRectF(0, self.height() - height, self.width(), height)

    def _arrange(self, em: int, ink: Ink) -> None:
        area = QRectF(self.rect()).adjusted(em / 3, em / 3, -em / 3, -self._key_box(em).height())
        if layer := self.picture and self.picture.scale(area, em):
            (font := self.font()).setPixelSize(round(0.72 * em))
            widths = map(QFontMetrics(font).horizontalAdvance, scale_ticks(layer).values())
            width = 1.3 * em + max(2 * em, *widths)
            area.setRight(area.right() - width - 1.3 * em)
        parts = list(self.picture.arrange(area, em)) if self.picture else []
        panels = [p for p in parts if isinstance(p, Panel) and not p.area.isEmpty()]
        self.captions = [part for part in parts if isinstance(part, Caption)]
        while len(self.boxes) < len(panels):
            self.boxes.append(PanelBox(self.scene()))
        for box, panel in zip_longest(self.boxes, panels):
            box.show_panel(panel, ink)
        if layer:
            height = min(area.height() - 2 * em, 18 * em)
            bar = QRectF(area.right() + 1.6 * em, area.center().y() - height / 2, width, height)
            title = QPointF(bar.left() - 0.55 * em, bar.center().y())
            self.captions.append(
                Caption(layer.title, title, area.height(), upright=True, look="faint")
            )
            self._show_bar(layer, QRectF(bar.topLeft(), QSizeF(0.7 * em, height)))
            for share, text in scale_ticks(layer).items():  # its own axis now and then drops them
                x = bar.left() + em + QFontMetrics(font).horizontalAdvance(text) / 2
                self.captions.append(
                    Caption(text, QPointF(x, bar.bottom() - share * height), width, look="faint")
                )
        if self.bar:
            self.bar.setVisible(bool(layer))

    def _show_bar(self, layer: Layer, rect: QRectF) -> None:
        if self.bar is None:
            self.bar = pg.ColorBarItem((0, 1), interactive=False, colorMapMenu=False)
            for side in "left", "top", "right", "bottom":
                self.bar.hideAxis(side)
            self.bar.layout.setContentsMargins(0, 0, 0, 0)
            self.scene().addItem(self.bar)
        if (style := (layer.scale, rect)) != self.bar_style:
            self.bar_style = style
            self.bar.setColorMap(colour_map(layer.scale))
            self.bar.layout.setColumnFixedWidth(1, rect.width())
            self.bar.setGeometry(rect)
            self.bar.layout.activate()

    def paintEvent(self, event: QPaintEvent) -> None:
        self.prepare()
        super().paintEvent(event)

    def drawBackground(self, p: QPainter, rect: QRectF) -> None:
        p.fillRect(rect, QColor(self.ink.paper))

    def drawForeground(self, p: QPainter, rect: QRectF) -> None:
        em, ink = self.fontMetrics().height(), self.ink
        p.setFont(self.font())
        p.setRenderHint(QPainter.RenderHint.Antialiasing)
        p.setClipRect(rect)  # Qt's SVG writer would go on with the last item's
        for caption in self.captions:
            reach = QSizeF(caption.room, 1.4 * em)
            (box := QRectF(QPointF(), reach.transposed() if caption.upright else reach)).moveCenter(
                caption.centre
            )
            if box.intersects(rect):
                p.save()
                _write(p, caption, em, ink)
                p.restore()
        layer = self.picture and self.picture.layer
        if message := self.message or (layer and layer.missing):
            notice(p, QRectF(self.rect()), ink, message)
        box, key = self._key_box(em), "   ·   ".join(self.key)
        fit_font(p, key, box.width() * (0.98 if box.height() < 2 * em else 1.8), 0.72 * em)
        p.setPen(QColor(ink.faint))
        p.drawText(box, WRAPPED, key)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)  # as in a plain widget, where two quick clicks are two

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # the window may want it; the scene does not


def _write(p: QPainter, caption: Caption, em: int, ink: Ink) -> None:
    """A long one shrinks a little before it is cut."""
    text, bold = caption.text, caption.look in ("bold", "chosen")
    aside, dot = f"  {caption.aside}" * bool(caption.aside), em * (caption.series is not None)
    room = caption.room - dot
    pixels = max(fit_font(p, text + aside, room, caption.size * em, bold), 0.55 * em)
    set_font(p, pixels)
    aside = p.fontMetrics().elidedText(aside, Qt.TextElideMode.ElideRight, int(0.75 * room))
    after = p.fontMetrics().horizontalAdvance(aside)
    set_font(p, pixels, bold)
    if p.fontMetrics().horizontalAdvance(text) > room - after:
        text = p.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, int(room - after))
    half = (p.fontMetrics().horizontalAdvance(text) + dot + after) / 2
    p.translate(caption.centre)
    p.rotate(-90 * caption.upright)
    p.setPen(Qt.PenStyle.NoPen)
    if caption.look == "chosen":
        p.setBrush(QColor(ink.wash))
        p.drawRoundedRect(QRectF(-half - em / 2, -0.65 * em, 2 * half + em, 1.3 * em), 6, 6)
    if caption.series is not None:
        p.setBrush(QColor(ink.series[caption.series]))
        p.drawEllipse(QPointF(0.3 * em - half, 0), 0.3 * em, 0.3 * em)
    p.setPen(QColor(ink.faint if caption.look == "faint" else ink.text))
    p.drawText(QRectF(dot - half, -em, 2 * half + em, 2 * em), LEFT, text)
    set_font(p, pixels)
    p.setPen(QColor(ink.faint))
    p.drawText(QRectF(half - after, -em, after + em, 2 * em), LEFT, aside)


def notice(p: QPainter, rect: QRectF, ink: Ink, text: str) -> None:
    """A sentence on a plate in the middle of a picture."""
    em = p.fontMetrics().height()
    box = p.boundingRect(rect.adjusted(2 * em, 0, -2 * em, 0), WRAPPED, text)
    p.setPen(QColor(ink.line))
    p.setBrush(QColor(ink.window))
    p.drawRoundedRect(box.adjusted(-em, -em / 2, em, em / 2), 6, 6)
    p.setPen(QColor(ink.text))
    p.drawText(box.adjusted(-1, -1, 1, 1), WRAPPED, text)
