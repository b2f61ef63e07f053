"""One setting of a figure, chosen from all that it has, to change in all its runs."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from rlgui.engine.experiments import BookFigure
from rlgui.engine.worlds import policy_names
from rlgui.widgets import Choice, IconButton, em, label, row
from rlgui.widgets.form import Field

FIRST = "seeds", "epsilon", "alpha", "planning", "steps", "episodes", "gamma"


class WhatIf(QWidget):
    changed = Signal(str, object)
    undone = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.figure: BookFigure | None = None
        self.choice, self.slot = Choice("Setting"), row()
        self.field: Field | None = None
        self.undo = IconButton("Back to the book's settings", "rotate-ccw", self.undone.emit)
        self.setLayout(row(label("What if"), self.choice, self.slot, self.undo, None))
        self.choice.activated.connect(self._show_field)

    def show_figure(self, figure: BookFigure) -> None:
        same = self.figure is not None and self.figure.name == figure.name
        self.figure, self.options, chosen = figure, figure.options(), self.choice.currentData()
        order = [key for key in dict.fromkeys((*FIRST, *self.options)) if key in self.options]
        order = [key for key in order if not figure.tells_lines_apart(key)]  # those are for Compare
        self.choice.offer({key: self.options[key].title for key in order})
        self.choice.select(chosen if same and chosen in order else order[0])
        self.choice.setFixedWidth(em(self, 10))
        self.undo.setEnabled(bool(figure.settings))
        self._show_field()

    def _show_field(self) -> None:
        assert self.figure
        if self.field:
            self.field.blockSignals(True)
            self.field.hide()
            self.field.deleteLater()  # not at once: it may be the one that is signalling
        key, world = self.choice.currentData(), self.figure.panels[0].shared_world()
        option, values = self.options[key], self.figure.values_of(key)
        self.field = Field(
            option, policy_names(world) * (key in ("policy", "behavior")), slides=False
        )
        self.field.show_value(values[0] if len(values) == 1 or option.type is bool else None)
        if len(values) > 1:
            self.field.explain("differs by line")
        if option.type is bool:
            self.field.editor.setText("")  # the list beside it has its title
        self.field.setFixedWidth(em(self, 7.5))
        self.field.changed.connect(self._changed)
        self.slot.addWidget(self.field)

    def _changed(self, key: str, value: object) -> None:
        self.changed.emit(key, value)
