"""Where a workbench's parts lie, and which of them are folded away."""

from collections.abc import Collection

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from rlgui.widgets import GAP, column, em, row

PANELS = "controls", "inspector", "curves"
USUAL_SIZES = {"inspector": 21.0, "curves": 11.0}  # in lines of text


class Frame(QWidget):
    changed = Signal()

    def __init__(self, stage: QWidget, transport: QWidget, **panels: QWidget) -> None:
        super().__init__()
        self.panels = panels
        self.wishes: dict[str, bool] = {}  # the others show where there is room
        self.sizes = dict(USUAL_SIZES)
        self.called_up: set[str] | None = None  # while presenting, all that shows
        self.needed: set[str] = set()  # even while presenting
        self.has_curves = False
        self.splitters = {
            "curves": (middle := QSplitter(Qt.Orientation.Vertical)),
            "inspector": QSplitter(Qt.Orientation.Horizontal),
        }
        for (name, splitter), first in zip(self.splitters.items(), (stage, middle), strict=True):
            splitter.addWidget(first)
            splitter.addWidget(panels[name])
            splitter.setChildrenCollapsible(False)
            splitter.setHandleWidth(2 * GAP)
            splitter.setStretchFactor(0, 1)
            splitter.splitterMoved.connect(self._dragged)
        above = row(panels["controls"], self.splitters["inspector"], spacing=2 * GAP)
        layout = column(above, transport, margin=2 * GAP)
        layout.setContentsMargins(2 * GAP, GAP, 2 * GAP, GAP)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    @property
    def presenting(self) -> bool:
        return self.called_up is not None

    @property
    def stage_width(self) -> int:
        widths = {
            "controls": self.panels["controls"].sizeHint().width(),
            "inspector": em(self, self.sizes["inspector"]),
        }
        return self.width() - sum(width for name, width in widths.items() if self.shows(name))

    def shows(self, name: str) -> bool:
        if self.called_up is not None:
            return name in self.called_up
        fits = {
            "controls": True,
            "inspector": self.width() > em(self, 74),
            "curves": self.height() > em(self, 36) and self.has_curves,
        }
        return self.wishes.get(name, fits[name])

    def fold(self, name: str, shown: bool) -> None:
        if self.called_up is None:
            self.wishes[name] = shown
        else:
            self.called_up = self.called_up | {name} if shown else self.called_up - {name}
        self.arrange()

    def show_only(self, names: Collection[str]) -> None:
        self.wishes.update({name: name in names for name in PANELS})
        self.needed = set(names)
        self.called_up = set(names) if self.presenting else None
        self.arrange()

    def reset(self) -> None:
        self.wishes.clear()
        self.sizes.update(USUAL_SIZES)
        self.arrange()

    def present(self, presenting: bool) -> None:
        if presenting != self.presenting:
            self.called_up = set(self.needed) if presenting else None
            self.arrange()

    def arrange(self) -> None:
        for name, panel in self.panels.items():
            panel.setVisible(self.shows(name))
        for name, splitter in self.splitters.items():
            whole = self.height() if name == "curves" else self.width()
            size = min(em(self, self.sizes[name]), round(0.6 * whole))
            room = splitter.height() if name == "curves" else splitter.width()
            splitter.setSizes([max(room - size - 2 * GAP, 1), size])
        self.changed.emit()

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() in (QEvent.Type.Resize, QEvent.Type.FontChange, QEvent.Type.Show):
            self.arrange()
        return handled

    def _dragged(self) -> None:
        for name, splitter in self.splitters.items():
            if self.shows(name) and not self.presenting:
                self.sizes[name] = splitter.sizes()[1] / em(self)
        self.changed.emit()
