"""Mouse and keyboard on the grid: selecting, painting, and walking the world yourself."""

from collections.abc import Callable
from dataclasses import replace
from typing import cast

import numpy as np
from PySide6.QtCore import QObject, Qt

from rlgui.engine.runs import Play, Setup
from rlgui.engine.support import InputError
from rlgui.engine.worlds.grid import FLOOR, MOVES, Cell, Grid, Tile, editing, read_drawing
from rlgui.workbench import Bench
from rlgui.worlds.grid.brushes import Brushes
from rlgui.worlds.grid.canvas import GridCanvas, Touch
from rlgui.worlds.grid.strokes import Stroke, grid_of, toggle_arrow


class GridTools(QObject):
    def __init__(self, bench: Bench, canvas: GridCanvas, brushes: Brushes) -> None:
        super().__init__(bench)
        self.bench, self.canvas, self.brushes = bench, canvas, brushes
        self.stroke: Stroke | None = None
        self.play: Play | None = None
        canvas.pressed.connect(self._press)
        canvas.dragged.connect(self._drag)
        canvas.released.connect(self._release)
        canvas.steered.connect(self._steer)
        canvas.confirmed.connect(self._confirm)
        canvas.erased.connect(lambda: self.set_tile(FLOOR))
        canvas.escaped.connect(self._drop_stroke)
        brushes.changed.connect(self._change_tool)
        bench.document.replaced.connect(self._drop_stroke)

    @property
    def grid(self) -> Grid:
        return grid_of(self.bench.document.setup)

    @property
    def cell(self) -> Cell:
        """The selected one, which is the keyboard's cursor too."""
        (r, c), (rows, columns) = Grid.cell(self.bench.selected or 0), self.grid.shape
        return min(r, rows - 1), min(c, columns - 1)

    def set_tile(self, tile: Tile) -> None:
        grid = editing.paint(self.grid, *self.cell, tile)
        self._paint(lambda setup: replace(setup, world=grid), self.cell, "cell")

    def _paint(
        self, make: Callable[[Setup], Setup], cell: Cell, text: str, stroke: object = None
    ) -> None:
        """Brushes paint the map that the world begins with. Where a scheduled change covers that,
        nobody would see what they did."""

        def checked(setup: Setup) -> Setup:
            new, snapshot = make(setup), self.bench.snapshot
            if snapshot and snapshot.algorithm.phase and text not in ("policy", "wind"):
                first, shown = grid_of(setup), cast(Grid, snapshot.model.world)
                covered = np.ones(first.shape, bool)
                if shown.shape == first.shape == grid_of(snapshot.setup).shape:
                    covered = grid_of(snapshot.setup).codes() != shown.codes()
                if covered[cell] or np.any(covered & (grid_of(new).codes() != first.codes())):
                    raise InputError(
                        "A scheduled change has set this cell. Reset to paint the map that the "
                        "world begins with, or see Edit › Schedule changes of the world."
                    )
            return new

        self.bench.edit(checked, text, stroke)

    def walk(self) -> Play | None:
        """The user's own episode, begun anew whenever the world is."""
        self.play = self.bench.own_episode(self.play) if self.brushes.tool == "Walk" else None
        return self.play

    def redraw_policy(self) -> None:
        """A file may hold its policy as a table; the brush and Resize need it as a drawing."""

        def as_drawing(setup: Setup) -> Setup:
            if not (setup.painted and snapshot and snapshot.setup.world == setup.world):
                return setup
            actions, _ = setup.world.read_policy(snapshot.model, setup.painted)
            return replace(setup, painted=setup.world.write_policy(snapshot.model, actions))

        snapshot = self.bench.snapshot
        try:
            read_drawing(self.bench.document.setup.painted, self.grid.shape)
        except InputError:
            self.bench.edit(as_drawing, "policy")

    def _change_tool(self) -> None:
        if self.brushes.tool == "Policy":
            self.redraw_policy()
        self.canvas.drag_pans = self.brushes.tool in ("Inspect", "Walk")
        self.canvas.steers = self.brushes.tool == "Walk"
        arrow, cross = Qt.CursorShape.ArrowCursor, Qt.CursorShape.CrossCursor
        self.canvas.viewport().setCursor(arrow if self.canvas.drag_pans else cross)
        self.canvas.setFocus()
        self._drop_stroke()

    def _drop_stroke(self) -> None:
        self.stroke = None
        self.bench.refresh()

    def _press(self, touch: Touch) -> None:
        if not self.grid.holds(touch.cell):
            return
        if not self.canvas.drag_pans:
            try:
                self.stroke = Stroke(self.brushes.tool, self.brushes.amount(), self.grid, touch)
            except InputError as error:
                self.bench.banner.say(str(error))
            self._extend(touch.cell)
        else:
            self.bench.pick(Grid.key(*touch.cell))

    def _drag(self, touch: Touch) -> None:
        if self.stroke and touch.cell != self.stroke.last:
            self._extend(touch.cell)

    def _extend(self, cell: Cell) -> None:
        stroke, before = self.stroke, self.bench.document.setup
        if stroke and all(map(self.grid.holds, (cell, stroke.last))):  # an undo may have shrunk it
            self._paint(lambda setup: stroke.extend(setup, cell), cell, stroke.tool.lower(), stroke)
        if self.bench.document.setup is before:
            self.bench.refresh()

    def _release(self) -> None:
        stroke, self.stroke = self.stroke, None
        if stroke and all(map(self.grid.holds, (stroke.first.cell, stroke.last))):
            self._paint(stroke.finish, stroke.last, stroke.tool.lower(), stroke)
        self.bench.refresh()

    def _steer(self, direction: str, shift: bool) -> None:
        if play := self.walk():
            actions = play.model.actions
            if direction in actions and play.allows(actions.index(direction)):
                play.act(actions.index(direction), None)
            self.bench.refresh()
        elif shift and self.brushes.tool == "Policy":
            self.bench.edit(lambda setup: toggle_arrow(setup, self.cell, direction), "policy")
        else:
            if shift and self.stroke is None:
                self._press(Touch(self.cell, True, (0, 0)))
            (r, c), (down, right) = self.cell, MOVES[direction]
            if self.grid.holds(cell := (r + down, c + right)):
                self.canvas.reveal(cell)
                self._drag(Touch(cell, shift, (0, 0)))
                self.bench.select(Grid.key(*cell))

    def _confirm(self) -> None:
        """Enter paints. A teleporter takes two: one at its source, one at its target."""
        if play := self.walk():
            play.begin()
        elif self.stroke is None and self.brushes.tool != "Policy":
            self._press(Touch(self.cell, False, (0, 0)))
            if self.brushes.tool == "Teleport":
                return
        self._release()
