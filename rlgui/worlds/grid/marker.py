"""Which marks lie on the grid: what a planner read, and where an agent went."""

from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from rlgui.engine.algorithms.machinery import Algorithm
from rlgui.engine.algorithms.machinery.update_log import returns_in
from rlgui.engine.runs import Snapshot, latest_update, neighbours
from rlgui.engine.support import number
from rlgui.engine.worlds.grid import Cell
from rlgui.workbench import Bench
from rlgui.worlds.grid.marks import Marks
from rlgui.worlds.grid.picture import LONGEST_TRAIL, cells_of
from rlgui.worlds.grid.tools import GridTools

FLOW_FRAMES = 15


class Marker(QObject):
    changed = Signal()  # the returns have flowed a little further

    def __init__(self, bench: Bench, tools: GridTools) -> None:
        super().__init__(bench)
        self.bench, self.tools = bench, tools
        self._frame, self._tick = 0, -1
        self._timer = QTimer(self, singleShot=True, interval=60)
        self._timer.timeout.connect(self._flow_on)

    def marks(self, snapshot: Snapshot | None) -> Marks:
        marks, stroke = Marks(self.tools.cell), self.tools.stroke
        if stroke and stroke.spans:
            marks = replace(marks, span=(stroke.first.cell, stroke.last))
        elif stroke and stroke.tool == "Teleport":
            marks = replace(marks, link=(stroke.first.cell, stroke.last))
        if play := self.tools.walk():
            return replace(marks, trail=cells_of(play.model, play.episode().path(LONGEST_TRAIL)))
        if snapshot is None:
            return marks
        explained = snapshot is self.bench.snapshot and self.bench.frame.shows("inspector")
        algorithm, model, s = (
            snapshot.algorithm,
            snapshot.model,
            self.bench.state if explained else None,
        )
        if not algorithm.samples and s is not None:
            return replace(marks, read=cells_of(model, neighbours(model.mdp, s)))
        episode, at_speed = algorithm.episode(), self.bench.at_speed
        update = None if s is None or at_speed else latest_update(snapshot, s)
        if update and update.reads not in (None, s) and update.steps_ago == 0:
            marks = replace(marks, read=cells_of(model, [update.reads or 0]))
        if episode is None:  # it waits at the start, if there is only one
            starts = (
                [algorithm.start]
                if algorithm.start >= 0
                else model.mdp.next_state[model.mdp.starts].tolist()
            )
            return replace(
                marks,
                trail=cells_of(model, starts) if len(starts) == 1 and algorithm.samples else (),
            )
        if algorithm.done and algorithm.count > 1:
            return marks
        trail = cells_of(model, episode.path(30 if at_speed else LONGEST_TRAIL))
        returns = self._returns(algorithm) if episode.over and not at_speed else []
        return replace(marks, trail=trail, returns=returns)

    def _returns(self, learner: Algorithm) -> list[tuple[Cell, str]]:
        """A finished episode's returns, revealed from its end back to its start."""
        returns = returns_in(learner.updates(1))
        if self._tick != (tick := sum(each.algorithm.tick for each in self.bench.snapshots)):
            self._frame, self._tick = 0, tick
        if self._frame < FLOW_FRAMES and returns:
            self._timer.start()
        shown = dict(returns[: round(len(returns) * self._frame / FLOW_FRAMES)])
        cells = cells_of(learner.model, list(shown))
        return [(cell, f"G {number(G, 3)}") for cell, G in zip(cells, shown.values(), strict=True)]

    def _flow_on(self) -> None:
        self._frame += 1
        self.changed.emit()
