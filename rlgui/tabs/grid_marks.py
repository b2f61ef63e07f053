"""Which marks lie on the grid: what a planner read and changed, and where an agent went."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from engine import explain
from engine.algorithms.learner import Learner
from engine.algorithms.planner import Planner
from engine.algorithms.policy_iteration import PolicyIteration
from engine.layers import cells_of
from engine.play import Episode
from engine.words import number
from engine.worlds.grid import Cell
from rlgui.tabs.bench import Bench
from rlgui.tabs.grid_tools import GridTools
from rlgui.views.marks import Marks

LONGEST_TRAIL, MOST_FLAGS, FLOW_FRAMES = 300, 2000, 15


class Marker(QObject):
    changed = Signal()  # the returns have flowed a little further

    def __init__(self, bench: Bench, tools: GridTools) -> None:
        super().__init__(bench)
        self.bench, self.tools = bench, tools
        self._frame, self._tick = 0, -1
        self._timer = QTimer(self, singleShot=True, interval=60)
        self._timer.timeout.connect(self._flow_on)

    def marks(self) -> Marks:
        marks, stroke, snapshot = Marks(self.tools.cell), self.tools.stroke, self.bench.snapshot
        if stroke and stroke.spans:
            marks = replace(marks, span=(stroke.first.cell, stroke.last))
        elif stroke and stroke.tool == "Teleport":
            marks = replace(marks, link=(stroke.first.cell, stroke.last))
        if play := self.tools.walk():
            return replace(marks, trail=cells_of(play.model, play.episode().path(LONGEST_TRAIL)))
        if snapshot and isinstance(snapshot.algorithm, Planner):
            return self._of_planner(marks, snapshot.algorithm)
        return self._of_learner(marks, snapshot.learner) if snapshot and snapshot.learner else marks

    def _of_planner(self, marks: Marks, planner: Planner) -> Marks:
        model, s = planner.model, self.bench.state
        if s is not None:
            marks = replace(marks, read=cells_of(model, explain.neighbours(model.mdp, s)))
        if isinstance(planner, PolicyIteration) and planner.round_is_over:
            flipped = np.flatnonzero(planner.flipped)[:MOST_FLAGS]
            return replace(marks, flagged=cells_of(model, flipped), flag_name="flipped")
        if self.bench.player.unit == "state" and (last := planner.last_state) is not None:
            return replace(marks, flagged=cells_of(model, [last]), flag_name="just updated")
        return marks

    def _of_learner(self, marks: Marks, learner: Learner) -> Marks:
        episode, at_speed = Episode.of(learner), self.bench.at_speed
        if episode is None or (learner.done and learner.count > 1):
            return marks
        trail = cells_of(learner.model, episode.path(30 if at_speed else LONGEST_TRAIL))
        returns = self._returns(learner) if episode.over and not at_speed else []
        return replace(marks, trail=trail, returns=returns)

    def _returns(self, learner: Learner) -> list[tuple[Cell, str]]:
        """A finished episode's returns, revealed from its end back to its start."""
        returns = explain.returns_along(learner)
        if self._tick != learner.tick:
            self._frame, self._tick = 0, learner.tick
        if self._frame < FLOW_FRAMES and returns:
            self._timer.start()
        shown = dict(returns[: round(len(returns) * self._frame / FLOW_FRAMES)])
        cells = cells_of(learner.model, list(shown))
        return [(cell, f"G {number(G, 3)}") for cell, G in zip(cells, shown.values(), strict=True)]

    def _flow_on(self) -> None:
        self._frame += 1
        self.changed.emit()
