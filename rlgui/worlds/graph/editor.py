"""The MDP as the window edits it: each change is one step of the history."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject

from rlgui.engine.mdp.building import Fault, complaint, faults_in
from rlgui.engine.runs import Setup
from rlgui.engine.runs.plain_names import capitalised
from rlgui.engine.support import InputError
from rlgui.engine.worlds.graph import Graph, editing
from rlgui.workbench import Bench
from rlgui.worlds.graph.picture import Hit, graph_of

MOST_MARKED = 5_000  # rows


class GraphEditor(QObject):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.bench = bench
        self.selected: Hit | None = None  # an action or an arrow; the bench knows the state
        self._checked: tuple[Graph | None, dict[int, Fault]] = None, {}

    @property
    def graph(self) -> Graph | None:
        """Another kind of world has one only once the worker has built it."""
        world, snapshot = self.bench.document.setup.world, self.bench.player.snapshot
        if isinstance(world, Graph):
            return world
        return graph_of(snapshot.model.world) if snapshot else None

    @property
    def faults(self) -> dict[int, Fault]:
        """By row."""
        graph, snapshot = self.graph, self.bench.player.snapshot
        if graph is not self._checked[0]:
            self._checked = graph, {}
            built = (
                graph
                and snapshot
                and graph_of(snapshot.model.world).without_looks() == graph.without_looks()
            )
            for fault in reversed(
                faults_in(graph.transitions, graph.terminal) if graph and not built else []
            ):
                for row in fault.rows.nonzero()[0][:MOST_MARKED].tolist():
                    self._checked[1][row] = fault
        return self._checked[1]

    def complaint(self, row: int) -> str:
        assert self.graph
        return capitalised(complaint(self.graph.transitions, self.faults[row], row))

    @property
    def state(self) -> str | None:
        graph, key = self.graph, self.bench.selected
        if graph is None or key is None:
            return None
        names = graph.transitions.names
        return names[key] if key < len(names) else next(iter(graph.names[key:]), None)

    def select(self, hit: Hit | None, by_hand: bool = True) -> None:
        if not (graph := self.graph) or hit is None:
            self.selected = None
            self.bench.refresh()
            return
        self.selected, key = hit if hit.action else None, graph.transitions.index.get(hit.state)
        if key is None and hit.state in graph.names:
            key = graph.names.index(hit.state)
        (self.bench.pick if by_hand else self.bench.select)(key or 0)

    def apply(
        self,
        make: Callable[[Graph], Graph],
        text: str,
        gesture: object = None,
        renamed: tuple[str, ...] = (),
    ) -> None:
        """Raises InputError if the change is refused. A built-in world becomes a table for it."""
        if (before := self.graph) is None:
            raise InputError("The world is not ready yet.")
        graph, state = make(before), self.state

        def changed(setup: Setup) -> Setup:
            painted = setup.painted and editing.refitted_policy(
                setup.painted, before, graph, renamed
            )
            runs = [_refitted(run, graph, renamed) for run in setup.runs]
            return replace(setup, world=graph, painted=painted).with_runs(runs)

        if graph != before:
            self.selected = self.selected if graph.transitions is before.transitions else None
            self.bench.change(changed, text, gesture)
            state = renamed[1] if renamed[:-1] == (state,) else state
            if state and state != self.state:
                self.select(Hit(state), by_hand=False)

    def attempt(self, make: Callable[[Graph], Graph], text: str, gesture: object = None) -> bool:
        try:
            self.apply(make, text, gesture)
        except InputError as error:
            self.bench.banner.say(capitalised(str(error)))
            return False
        return True


def _refitted(run: Setup, graph: Graph, renamed: tuple[str, ...]) -> Setup:
    """A run's own start follows its state."""
    start = getattr(run.options, "start", None)
    if start and renamed[:-1] == (start,):
        return run.but(start=renamed[1])
    return (
        run.but(start=None) if start and start.lower() not in map(str.lower, graph.names) else run
    )
