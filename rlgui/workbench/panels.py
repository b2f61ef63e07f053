"""The curves and the inspector. They take turns, so that no single frame has to draw them all."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import cycle

from PySide6.QtCore import QObject, QTimer

from rlgui.engine.algorithms.machinery import Algorithm
from rlgui.engine.runs import Snapshot
from rlgui.widgets import Plot
from rlgui.workbench.graphs import run_graphs
from rlgui.workbench.inspector import Inspector


@dataclass(frozen=True)
class Subject:
    algorithm: type[Algorithm]
    snapshot: Snapshot | None
    state: int | None
    busy: bool  # more snapshots are on their way
    at_speed: bool


class Panels(QObject):
    subject: Subject

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.inspector, self.plots = Inspector(), [Plot() for _ in range(3)]
        plots = (partial(self._plot, i) for i in range(3))
        self._painters: list[Callable[[], None]] = [self._text, *plots, self._history]
        self._turns, self.owed, self._remark = cycle(self._painters), 0, ""
        self.timer = QTimer(self)
        self.timer.timeout.connect(self._take_turn)

    def show(self, subject: Subject) -> None:
        self.subject, self.owed = subject, len(self._painters)
        if not self.timer.isActive():
            self.timer.start(self._pause())

    def remark(self, sentence: str) -> None:
        """Add this to the run's notes."""
        if sentence != self._remark:
            self._remark = sentence
            self.show(self.subject)

    def _pause(self) -> int:
        return 40 if self.subject.busy else 4

    def _take_turn(self) -> None:
        self.owed -= 1
        if self.owed <= 0:
            self.timer.stop()
        self.timer.setInterval(self._pause())
        next(self._turns)()

    def _text(self) -> None:
        s = self.subject
        self.inspector.show_text(s.snapshot, s.state, self._remark, s.at_speed)

    def _history(self) -> None:
        self.inspector.show_plots(self.subject.snapshot, self.subject.state)

    def _plot(self, index: int) -> None:
        graphs = run_graphs(self.subject.snapshot, self.subject.algorithm)
        self.plots[index].setVisible(index < len(graphs))
        if index < len(graphs):
            self.plots[index].show_graph(graphs[index])
