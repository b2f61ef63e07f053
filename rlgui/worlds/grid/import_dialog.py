"""A preview of an imported map, with its legend to correct."""

import numpy as np
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from rlgui.engine.support import InputError
from rlgui.engine.worlds.grid import KINDS, Draft, Grid, describe, parse_cell
from rlgui.widgets import Buttons, PictureView, SidePanel, closing_buttons, column, em, row
from rlgui.widgets.controls import Choice, heading, label
from rlgui.worlds.grid.picture import GridPicture

MOST_LABELLED = 1600  # cells; any more are too small to write on


class ImportDialog(QDialog):
    def __init__(self, parent: QWidget, draft: Draft) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import a map")
        self.draft = draft
        self.grid: Grid | None = None
        self.choices: dict[str, Choice] = {}
        self.places = {name: QLineEdit(placeholderText="row, column") for name in ("Start", "Goal")}
        legend = QFormLayout()
        for symbol, cells in draft.symbols.items():
            guess = draft.guesses[symbol]
            kinds = dict.fromkeys([guess or "", *KINDS])
            choice = self.choices[symbol] = Choice(symbol, {k: k or "choose…" for k in kinds})
            choice.currentIndexChanged.connect(self._rebuild)
            legend.addRow(label(f"{symbol}  ({cells:,})"), choice)
        for name, field in self.places.items():
            field.editingFinished.connect(self._rebuild)
            legend.addRow(f"{name} at", field)
        self.preview, self.status = PictureView(), label(wrap=True)
        self.buttons = closing_buttons(self)
        side = SidePanel(heading("What each symbol means"), legend)
        self.setLayout(column(row(side, self.preview), self.status, self.buttons, margin=8))
        self.resize(em(self, 50), em(self, 30))
        self._rebuild()

    def _rebuild(self) -> None:
        kinds = {symbol: choice.currentData() for symbol, choice in self.choices.items()}
        unclear = [symbol for symbol, kind in kinds.items() if not kind]
        self.grid, symbols, index = None, list(self.draft.symbols), self.draft.index
        # Stand-ins for the preview, never for the import: floor to write the symbol on or, where
        # that would not fit, walls for all but the commonest, so that the shape shows.
        labelled = index.size <= MOST_LABELLED
        commonest = max(symbols, key=lambda symbol: self.draft.symbols[symbol])
        stand_ins = {s: "floor" if labelled or s == commonest else "wall" for s in unclear}
        cells = np.ndenumerate(index) if labelled else ()
        labels = {(r, c): symbols[i] for (r, c), i in cells if symbols[i] in stand_ins}
        try:
            texts = (field.text().strip() for field in self.places.values())
            ends = (parse_cell(text) if text else None for text in texts)
            grid = self.draft.build(kinds | stand_ins, *ends)
        except InputError as error:
            self.status.setText(str(error))
        else:
            self.grid = None if unclear else grid
            self.preview.show_picture(GridPicture(None, None, grid=grid, unclear=labels))
            question = f"Choose a meaning for {', '.join(unclear)}."
            notes = " ".join(self.draft.notes + describe(grid))
            self.status.setText(question if unclear else notes)
        self.buttons.button(Buttons.Ok).setEnabled(self.grid is not None)

    def accept(self) -> None:
        self._rebuild()
        if self.grid is not None:
            super().accept()
