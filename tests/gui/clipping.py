"""Looks for text that is cut off, shortened or written over other text: in Qt's own widgets, and
in all that the app paints itself."""

from itertools import combinations
from unittest.mock import patch

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QLabel,
    QLineEdit,
    QScrollArea,
    QTabBar,
    QToolButton,
    QWidget,
)

from rlgui.workbench.world_list import WorldList


def faults_in(window):
    widgets = [w for w in window.findChildren(QWidget) if w.isVisible() and w.window() is window]
    with_text = [(w, text) for w in widgets if (text := _text_of(w))]
    faults = [
        f"{text!r} does not fit its {type(w).__name__}" for w, text in with_text if not _fits(w)
    ]
    faults += [f"{text!r} sticks out" for w, text in with_text if _sticks_out(w)]
    seen = [(w, text, _in_sight(w, window)) for w, text in with_text]
    for (a, first, one), (b, second, other) in combinations(seen, 2):
        if one.intersects(other) and not (a.isAncestorOf(b) or b.isAncestorOf(a)):
            faults.append(f"{first!r} overlaps {second!r}")
    for device, texts in painted_texts(window).items():
        room = QRectF(device.rect()).adjusted(-1, -1, 1, 1)
        faults += [
            f"{text!r} is cut off"
            for text, ink, clip in texts
            if not (room.contains(ink) and clip.contains(ink))
        ]
        faults += [
            f"{text!r} is shortened"
            for text, _, _ in texts
            if "…" in text[1:].replace("(…)", "") and not text.endswith(("pending…", "out…"))
        ]
        for (first, one, _), (second, other, _) in combinations(texts, 2):
            if (both := one & other).width() > 1 and both.height() > 1:
                faults.append(f"{first!r} is painted over {second!r}")
    return faults


def painted_texts(window):
    """By widget: each text, where its ink is, and the box that it was given."""
    found, draw = {}, QPainter.drawText

    def note(p, *arguments):
        if isinstance(p.device(), QWidget) and len(arguments) == 3 and arguments[2].strip():
            box, flags, text = arguments
            ink = p.boundingRect(QRectF(box), int(flags), text)
            if ink.height() < 1.5 * p.fontMetrics().height():  # one line: just its letters
                tight = QRectF(p.fontMetrics().tightBoundingRect(text))
                ink = tight.translated(ink.left(), ink.top() + p.fontMetrics().ascent())
            on_screen = p.worldTransform().mapRect if p.worldMatrixEnabled() else QRectF
            room = on_screen(QRectF(box)).adjusted(-1.5, -1.5, 1.5, 1.5)
            found.setdefault(p.device(), []).append((text, on_screen(ink), room))
        draw(p, *arguments)

    with patch.object(QPainter, "drawText", note):
        window.grab()
    return found


def _text_of(w):
    if isinstance(w, QToolButton) and w.toolButtonStyle() == Qt.ToolButtonIconOnly:
        return ""
    if isinstance(w, QTabBar):
        return " | ".join(map(w.tabText, range(w.count())))
    if isinstance(w, QComboBox):
        return "" if isinstance(w, WorldList) or w.isEditable() else w.currentText()
    if isinstance(w, QLineEdit):
        return w.text() or w.placeholderText()
    return w.text() if isinstance(w, QLabel | QAbstractButton) else ""


def _fits(w):
    wide = w.fontMetrics().horizontalAdvance(_text_of(w))
    if isinstance(w, QLabel) and w.wordWrap():
        plain = w.textFormat() == Qt.PlainText
        wrapped = w.fontMetrics().boundingRect(0, 0, w.width(), 0, Qt.TextWordWrap, w.text())
        if plain:
            return wrapped.height() <= w.height() and wrapped.width() <= w.width()
        return (
            w.heightForWidth(w.width()) <= w.height() and w.minimumSizeHint().width() <= w.width()
        )
    if isinstance(w, QComboBox):
        return wide <= w.width() - 2 * w.fontMetrics().height()
    if isinstance(w, QLineEdit):
        return wide <= w.contentsRect().width() - (0 if isinstance(w.parent(), QComboBox) else 10)
    if isinstance(w, QToolButton):
        beside = w.toolButtonStyle() == Qt.ToolButtonTextBesideIcon
        return w.sizeHint().width() <= w.width() + 4 if beside else wide <= w.width() - 2
    return w.sizeHint().width() <= w.width() and w.fontMetrics().height() <= w.height()


def _sticks_out(w):
    """Of what holds it. Up and down is allowed in a column that scrolls."""
    scrolls, holder = False, w.parentWidget()
    while holder:
        box = QRect(w.mapTo(holder, QPoint()), w.size())
        scrolls |= isinstance(holder.parentWidget(), QScrollArea)
        if (
            box.left() < 0
            or box.right() > holder.width()
            or (box.bottom() > holder.height() and not scrolls)
        ):
            return True
        holder = holder.parentWidget()
    return False


def _in_sight(w, window):
    return w.visibleRegion().boundingRect().translated(w.mapTo(window, QPoint()))
