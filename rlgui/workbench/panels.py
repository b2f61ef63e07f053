"""The curves and the inspector. They take turns, so that no single frame has to draw them all."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle

from PySide6.QtCore import QObject, QTimer, Signal

from rlgui.engine.runs import Setup, Snapshot
from rlgui.widgets import GAP, Graph, Plot, card, link_x, row
from rlgui.workbench.graphs import history_graph, plots_of, run_graph
from rlgui.workbench.inspector import Inspector
from rlgui.workbench.turns import Turns


@dataclass(frozen=True)
class Subject:
    setup: Setup
    panes: Sequence[Snapshot]
    snapshot: Snapshot | None  # of the pane in focus
    state: int | None
    busy: bool  # more snapshots are on their way
    at_speed: bool

    @property
    def runs(self) -> Sequence[Snapshot]:
        """One for each run: of its moments, the latest has all its curves."""
        return (
            sorted(self.panes, key=lambda each: each.count)[-1:] if self.setup.pins else self.panes
        )


class Panels(QObject):
    restyled = Signal(str, object, object)  # a plot's name, its style, and new names by old
    subject: Subject

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.inspector, self.plots = Inspector(), [Plot() for _ in range(4)]
        self.curves = card(row(*self.plots, spacing=2 * GAP), margin=GAP + 2)
        self.single: int | None = None  # the one plot to show, if not all
        link_x(self.plots)
        self.names = {self.inspector.history: "state"}  # of what each plot last showed
        for plot in *self.plots, self.inspector.history:
            plot.editable = True
            plot.restyled.connect(partial(self._restyle, plot))
        plots = (partial(self._plot, i) for i in range(len(self.plots)))
        self._painters: list[Callable[[], None]] = [self._text, *plots, self._history]
        self._order, self.owed, self._remark = cycle(self._painters), 0, ""
        self.turns = Turns(self)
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

    def graphs(self) -> list[Graph]:
        """As they are on screen, zoom and all; or would be, if they are folded away."""
        for i in range(len(self.plots)):
            self._plot(i, even_if_folded=True)
        return [self.whole_graph(plot) for plot in self.plots if not plot.isHidden()]

    def whole_graph(self, plot: Plot) -> Graph:
        """With a legend of its own."""
        graph = plot.shown_graph()
        named = (replace(s, name=s.name or graph.run_names[s.colour or 0]) for s in graph.series)
        return replace(graph, series=list(named)) if graph.run_names else graph

    def _pause(self) -> int:
        return 33 if self.subject.busy else 0

    def _take_turn(self) -> None:
        self.owed -= 1
        if self.owed <= 0:
            self.timer.stop()
        self.timer.setInterval(self._pause())
        self.turns.ask(painter := next(self._order), painter)

    def _text(self) -> None:
        s = self.subject
        if not self.inspector.isHidden():
            lows, highs = zip(*[each.value_range for each in s.panes] or [(0, 1)], strict=True)
            self.inspector.scale = min(lows), max(highs)
            self.inspector.explain(s.snapshot, s.state, self._remark, s.at_speed)

    def _history(self) -> None:
        s, history = self.subject, None
        if not self.inspector.isHidden():
            if s.snapshot and s.state is not None:
                history = history_graph(s.setup, s.runs, s.snapshot, s.state)
            self.inspector.show_plots(history, s.snapshot, s.state)

    def _plot(self, index: int, even_if_folded: bool = False) -> None:
        names = plots_of(self.subject.setup)
        self.plots[index].setVisible(shown := index < len(names) and self.single in (None, index))
        if shown and (even_if_folded or not self.curves.isHidden()):
            graph = run_graph(names[index], self.subject.setup, self.subject.runs)
            # One legend is enough, and the error's has the most room.
            named = (
                0
                if self.subject.snapshot and self.subject.snapshot.concealed
                else names.index("error")
            )
            if index != named and self.single is None and self.subject.setup.beside:
                graph = replace(graph, series=[replace(each, name="") for each in graph.series])
            self.plots[index].show_graph(graph)
            self.names[self.plots[index]] = names[index]

    def _restyle(self, plot: Plot, style: object, names: Sequence[str]) -> None:
        pairs = zip(plot.graph.run_names, names, strict=False)
        if plot in self.names:
            self.restyled.emit(
                self.names[plot], style, {old: new for old, new in pairs if old != new}
            )
