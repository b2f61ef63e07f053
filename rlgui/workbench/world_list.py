"""The list of built-in worlds: grouped by their source, each with a thumbnail."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionComboBox, QStylePainter

from rlgui.engine.runs import load_setup
from rlgui.engine.worlds import World
from rlgui.widgets import GAP, Choice, Ink, em, ink_of
from rlgui.widgets.painting import LEFT, fit_font, set_font

UNCLIPPED = int(Qt.TextFlag.TextDontClip)  # a J begins left of its box
Thumbnail = Callable[[QPainter, QRectF, Any, Ink], None]  # of a world


def _parts(title: str) -> tuple[str, str]:
    """A world's name, and what its title adds in brackets or after a comma."""
    found = re.fullmatch(r"(.+?) \((.+)\)|(.+?), (.+)", title)
    return (found[1] or found[3], found[2] or found[4]) if found else (title, "")


class WorldList(Choice):
    def __init__(
        self,
        presets: Iterable[str],
        thumbnail: Thumbnail,
        name: str = "Preset",
        drawn: Mapping[str, Any] = {},
    ) -> None:
        """`drawn` has the documents of other tabs, by title, whose worlds it offers too."""
        super().__init__(name)
        self.drawn = drawn
        self.thumbnail, self.worlds = thumbnail, {name: load_setup(name).world for name in presets}
        self.open: tuple[World, str] | None = None
        sources = {name: _parts(w.title)[1].split(",")[0] for name, w in self.worlds.items()}
        sizes = Counter(sources.values())
        groups = {name: s if s and sizes[s] > 1 else "" for name, s in sources.items()}
        groups = dict.fromkeys(drawn, "Open now") | groups
        for group in sorted(dict.fromkeys(groups.values()), key=lambda group: not group):
            if any(groups.values()):
                self.addItem(group or "More worlds")
                model: Any = self.model()
                model.item(self.count() - 1).setEnabled(False)
            for name in filter(lambda name: groups[name] == group, groups):
                self.addItem(name if name in drawn else self.worlds[name].title or name, name)
        self.setItemDelegate(Rows(self))

    def world_of(self, name: str) -> World:
        return self.drawn[name].setup.world if name in self.drawn else self.worlds[name]

    def show_world(self, world: World, title: str, preset: str | None) -> None:
        """The one that is open, which may be the user's own."""
        self.open = world, title
        self.setPlaceholderText(title)
        self.select(preset or "")
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(em(self, 8), em(self, 3.3))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        look, size = QStyleOptionComboBox(), em(self, 0.9)
        self.initStyleOption(look)
        p = QStylePainter(self)
        p.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, look)
        self.paint_chevron(p)
        if self.open:
            self.paint_world(p, QRectF(self.rect()).adjusted(0, 0, -size, 0), *self.open)
        p.end()

    def paint_world(self, p: QPainter, box: QRectF, world: World, title: str) -> None:
        ink, line = ink_of(), em(self)
        p.setRenderHint(QPainter.RenderHint.Antialiasing)
        box = box.adjusted(1.5 * GAP, 1.5 * GAP, -1.5 * GAP, -1.5 * GAP)
        p.save()
        self.thumbnail(p, QRectF(box.left(), box.top(), 3.2 * line, box.height()), world, ink)
        p.restore()
        box.setLeft(box.left() + 3.7 * line)
        name, source = _parts(title)
        for text, size, colour, down in (name, 0.88, ink.text, -1), (source, 0.74, ink.faint, 1):
            if fit_font(p, text, box.width(), size * line, down < 0) < 0.55 * line:
                set_font(p, 0.6 * line, down < 0)  # only a user's own title is ever so long
                text = p.fontMetrics().elidedText(
                    text, Qt.TextElideMode.ElideMiddle, int(box.width())
                )
            p.setPen(QColor(colour))
            p.drawText(box.translated(0, 0.55 * line * down * bool(source)), LEFT | UNCLIPPED, text)


class Rows(QStyledItemDelegate):
    def __init__(self, worlds: WorldList) -> None:
        super().__init__(worlds)
        self.list = worlds

    def sizeHint(self, option: Any, index: Any) -> QSize:
        is_world = index.data(Qt.ItemDataRole.UserRole)
        return QSize(em(self.list, 21), em(self.list, 2.9 if is_world else 1.7))

    def paint(self, p: QPainter, option: Any, index: Any) -> None:
        ink, box, name = ink_of(), QRectF(option.rect), index.data(Qt.ItemDataRole.UserRole)
        p.save()
        chosen = name and option.state & QStyle.StateFlag.State_Selected
        p.fillRect(box, QColor(ink.wash if chosen else ink.paper if name else ink.window))
        if name:
            self.list.paint_world(p, box, self.list.world_of(name), index.data())
        else:
            set_font(p, 0.76 * em(self.list), True)
            p.setPen(QColor(ink.faint))
            p.drawText(box.adjusted(2 * GAP, 0, 0, 0), LEFT, index.data())
        p.restore()
