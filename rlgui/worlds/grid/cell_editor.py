"""Exact numbers for one cell."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from rlgui.engine.support import InputError
from rlgui.engine.worlds.grid import FLOOR, Tile
from rlgui.widgets import Form, column, label, row, text_field


class CellEditor(QWidget):
    changed = Signal(object)  # a Tile
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.tile = FLOOR
        self.form = Form(("reward", "when", "slip", "ends", "start", "wall"))
        self.target = text_field("Teleports to", "row, column")
        self.form.changed.connect(self._set)
        self.target.editingFinished.connect(self._retarget)
        self.setLayout(column(self.form, row(label("Teleports to"), self.target)))

    def show_tile(self, tile: Tile) -> None:
        self.tile = tile
        self.form.show_values(tile)
        self.target.setText("{}, {}".format(*tile.to) if tile.to else "")

    def _retarget(self) -> None:
        if self.target.isModified():
            self._set("to", self.target.text().strip("[]() ").replace(",", " ").split() or None)

    def _set(self, name: str, value: object) -> None:
        try:
            self.changed.emit(self.tile.but(**{name: value}))
        except InputError as error:
            self.show_tile(self.tile)
            self.refused.emit(str(error))
