"""Putting widgets in rows, columns and panels."""

from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLayout,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QWidget,
)

from rlgui.widgets.theme import GAP, em

Policy, Direction = QSizePolicy.Policy, QBoxLayout.Direction
W = TypeVar("W", bound=QObject)


def row(
    *items: QWidget | QLayout | None, margin: int = 0, spacing: int = GAP, down: bool = False
) -> QBoxLayout:
    """None is a stretch."""
    layout = QBoxLayout(Direction.TopToBottom if down else Direction.LeftToRight)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch()
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


column = partial(row, down=True)


def having(widget: W, **properties: Any) -> W:
    """Set inherited Qt properties, which PySide's type hints leave out of constructors."""
    for name, value in properties.items():
        widget.setProperty(name, value)
    return widget


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def card(*items: QWidget | QLayout | None, margin: int = 2 * GAP) -> QFrame:
    """A group that reads as one."""
    frame = having(QFrame(), role="card")
    frame.setLayout(column(*items, margin=margin))
    return frame


class Scrolling(QScrollArea):
    """A column that scrolls if the screen is low."""

    def __init__(self, *items: QWidget | QLayout) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        content = having(holding(column(*items, None, spacing=2 * GAP)), role="content")
        content.setSizePolicy(Policy.Ignored, Policy.Preferred)
        self.setWidget(content)


class SidePanel(Scrolling):
    """One as wide as its text needs."""

    def __init__(self, *items: QWidget | QLayout) -> None:
        super().__init__(*items)
        self.setSizePolicy(Policy.Fixed, Policy.Expanding)

    def sizeHint(self) -> QSize:
        return QSize(em(self, 19.4), 0)

    def changeEvent(self, event: QEvent) -> None:
        self.updateGeometry()
        super().changeEvent(event)


def split(orientation: Qt.Orientation, first: Any, second: Any, share: float) -> QSplitter:
    splitter = QSplitter(orientation, handleWidth=2 * GAP)
    for widget in first, second:
        splitter.addWidget(holding(widget) if isinstance(widget, QLayout) else widget)
    splitter.setCollapsible(0, False)
    splitter.setSizes([round(10_000 * share), round(10_000 * (1 - share))])
    return splitter
