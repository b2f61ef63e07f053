"""What stands beside a step: a live workbench or an experiment, each the lessons' own."""

from collections.abc import Mapping
from contextlib import suppress
from math import inf

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QStackedWidget

from rlgui.compare.results_view import Opening
from rlgui.compare.tab import CompareTab
from rlgui.engine.experiments import Experiment, Look
from rlgui.engine.runs import Setup
from rlgui.engine.support import InputError
from rlgui.engine.worlds import Model, World
from rlgui.workbench.world_tab import WorldTab
from rlgui.worker.compiling import compiler
from rlgui.worker.jobs import Job, Task
from rlgui.worlds import kind_for, scratch_tab


class Stage(QStackedWidget):
    rearranged = Signal()  # another page is in front, other panels show, or there is more to undo
    opened = Signal()  # a run of the experiment
    compiled = Signal()  # the scene's model is there
    picked = Signal(str)  # a state, by its label
    rested = Signal()
    finished = Signal(object)  # the Results of each experiment
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.tabs: dict[str, WorldTab] = {}  # by kind, each made when it is first needed
        self.compare: CompareTab | None = None
        self.model: Model | None = None  # knows the states by their labels
        self.concealed = False
        self._select: str | None = None  # waits for the model, like the marks
        self._marks: Mapping[str, str] = {}
        self.touched = False  # whether the student has changed the scene
        self.job = Job(self)
        self.currentChanged.connect(self.rearranged)
        self.job.done.connect(self._compiled)

    @property
    def world_tab(self) -> WorldTab | None:
        return page if isinstance(page := self.currentWidget(), WorldTab) else None

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()  # the card gives way only when it must

    def show_setup(self, setup: Setup, after: float = 0) -> WorldTab:
        self._rest()
        tab = self.tabs.get(kind := kind_for(setup.world).title)
        tab = self.tabs[kind] = tab or self._new_tab(setup.world)
        tab.put_down()
        tab.document.replace(setup)
        self.touched = False
        self.setCurrentWidget(tab)
        self.mark({})
        if after:
            tab.bench.player.go_to(after)
        if self.model is None or self.model.world != setup.world:
            self.model = None
            self.job.start(lambda task: _compile(setup.world, task))
        else:
            self.job.cancel()
        return tab

    def show_experiment(self, experiment: Experiment, opens_on: str = "plot") -> None:
        self._rest()
        if self.compare is None:
            self.compare = CompareTab(drawn={}, drafts=None)
            self.compare.runner.conceal(self.concealed)
            self.compare.runner.finished.connect(self.finished)
            self.compare.runner.opened.connect(self._open)
            self.addWidget(self.compare)
        self.compare.borrow(experiment)
        self.compare.runner.view.pages.setCurrentIndex(opens_on == "pictures")
        self.setCurrentWidget(self.compare)

    def look(self, look: Look, controls: bool) -> None:
        if (tab := self.world_tab) is None:
            assert self.compare
            self.compare.show_controls(controls)
            return
        views = tab.bench.view_bar.names
        if look.view not in (None, *views):
            self.failed.emit(f"This world has no view '{look.view}'; it has {', '.join(views)}.")
        tab.bench.choose_view(look.view if look.view in views else views[0])
        tab.bench.show_panels(look.panels or ["controls"] * controls)
        tab.show_route(look.route)
        tab.show_greedy(look.arrows == "greedy")
        self._select = None
        self.attend_to(look.focus, look.select)

    def attend_to(self, run: str | None, state: str | None) -> None:
        """Put the run with this label in focus, and select a state."""
        if tab := self.world_tab:
            labels = [each.label for each in tab.document.setup.runs]
            if run and run in labels:
                tab.bench.focus_on(labels.index(run))
            self._select = self._select or state
            self._point()

    def mark(self, marks: Mapping[str, str]) -> None:
        """Put short texts on states, by their labels."""
        self._marks = marks
        self._point()

    def conceal(self, concealed: bool) -> None:
        self.concealed = concealed
        for tab in self.tabs.values():
            if tab.bench.concealed != concealed:
                tab.bench.conceal(concealed)
        if self.compare and self.compare.runner.concealed != concealed:
            self.compare.runner.conceal(concealed)

    def refresh(self) -> None:
        for tab in self.tabs.values():
            tab.bench.refresh()

    def shut_down(self) -> None:
        self.job.close()
        for page in filter(None, (*self.tabs.values(), self.compare)):
            page.shut_down()

    def _rest(self) -> None:
        """What goes out of sight stops working."""
        self._select = None
        if self.compare and self.compare.runner.job.busy:
            self.compare.runner.toggle()

    def _new_tab(self, world: World) -> WorldTab:
        tab = scratch_tab(world)
        tab.bench.conceal(self.concealed)
        tab.bench.invites = False
        tab.bench.show_panels(())  # or for a moment all would, and widen the window
        tab.bench.picked.connect(self._picked)
        for ended in tab.bench.player.rested, tab.bench.player.failed:
            ended.connect(self.rested)
        tab.bench.frame.changed.connect(self.rearranged)
        tab.document.history.indexChanged.connect(self.rearranged)
        for signal in tab.document.edited, tab.document.replaced:
            signal.connect(self._touched)
        self.addWidget(tab)
        return tab

    def _open(self, opening: Opening) -> None:
        """One run of the experiment, with the step still in sight."""
        tab = self.show_setup(opening.setup, inf)
        look = Look(
            arrows="greedy" if opening.greedy else "policy", panels=("controls", "inspector")
        )
        self.look(look, controls=True)
        tab.bench.select(opening.key)
        self.opened.emit()

    def _touched(self) -> None:
        self.touched = True

    def _compiled(self, model: Model) -> None:
        self.model = model
        self._point()
        self.compiled.emit()

    def _picked(self, key: int) -> None:
        if self.model and self.model.find(key) >= 0:
            self.picked.emit(self.model.world.label(key))

    def _point(self) -> None:
        if (tab := self.world_tab) is None:
            return
        tags = {}
        if model := self.model:
            for label, text in self._marks.items():
                with suppress(InputError):  # the step says so when it is measured
                    tags[int(model.keys[model.state(label)])] = text
            if self._select is not None:
                label, self._select = self._select, None
                try:
                    tab.bench.select(int(model.keys[model.state(label)]))
                except InputError as error:
                    self.failed.emit(f"select: {error}")
        if tags != tab.bench.pointed_out:
            tab.bench.point_out(tags)


def _compile(world: World, task: Task) -> Model:
    compiler.wait([Setup.of(world, {"algorithm": "value-iteration"})])
    return Model(world)
