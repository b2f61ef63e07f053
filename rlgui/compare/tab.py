"""The Compare tab: races and sweeps."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QFormLayout, QListWidget, QWidget

from rlgui.compare.runner import Runner
from rlgui.engine.experiments import Experiment
from rlgui.engine.experiments.experiment import MEASURES, unlabelled
from rlgui.engine.runs import PlotStyle, Setup, built_in_worlds, load_setup
from rlgui.engine.runs.plain_names import capitalised
from rlgui.engine.support import InputError, Option, read_number
from rlgui.engine.worlds import Model
from rlgui.widgets import GAP, Choice, Form, IconButton, em, heading, label, named, text_field
from rlgui.widgets.layouts import Policy, SidePanel, card, row
from rlgui.workbench import AlgorithmPanel, ExperimentDocument, WorldDocument, WorldList
from rlgui.worlds import thumbnail_of

FIRST_RUNS = [{"algorithm": a, "alpha": 0.5, "episodes": 500} for a in ("sarsa", "q-learning")]
FIRST = {"world": "cliff", "measure": "return", "runs": FIRST_RUNS}
USUAL = {
    "gamma": "0.5 0.7 0.9 0.99",
    "size": "4 8 16",
    "resolution": "1 2 4",
    "step": "-2 -1 -0.1",
    "bump": "-5 -1",
}
MEASURE_TITLES = {key: capitalised(text.format("a state")) for key, text in MEASURES.items()}
MOST_LINES, MOST_RUNS = 200, 100_000  # a larger experiment waits to be asked
STALE = "The settings have changed since these results. Run again."


class CompareTab(QWidget):
    def __init__(self, drawn: dict[str, WorldDocument], drafts: Path | None) -> None:
        """`drawn` names the worlds that are open in other tabs."""
        super().__init__()
        self.document = ExperimentDocument(self, Experiment.parse(FIRST), "experiment", drafts)
        self.drawn, self.source = drawn, ""
        self.lesson: Experiment | None = None  # whose names it still has
        self.ran: Experiment | None = None  # whose results are shown
        self.due = self.unasked = False  # whether it is to run by itself, and whether it did
        self.waiting = False
        self.setups: list[Setup] = []
        self.runner = Runner(editable=True)
        self.worlds = WorldList(built_in_worlds(), thumbnail_of, "World", drawn)
        self.runs, self.algorithm = named("Runs", QListWidget()), AlgorithmPanel()
        self.runs.setSizePolicy(Policy.Ignored, Policy.Fixed)
        self.runs.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.runs.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.name = text_field("Name of the run", "auto: from its options")
        self.add = IconButton("Add a copy", "copy-plus", self._add)
        self.remove = IconButton("Remove", "trash", self._remove)
        self.form = Form(("measure", "against", "state", "seeds"), "More")
        self.form.show_values(self.experiment)
        self.rules = Form((), "Rules")
        measures = self.form.fields["measure"].editor
        for key, title in MEASURE_TITLES.items():
            measures.setItemText(measures.findData(key), title)
        self.swept, self.shape = Choice("Option to sweep"), Choice("Shape")
        self.values = text_field("Values to sweep", "0.5  0.9  0.99")
        self.sweep = QFormLayout(verticalSpacing=GAP, horizontalSpacing=2 * GAP)
        for title, widget in ("Option", self.swept), ("Values", self.values), ("World", self.shape):
            self.sweep.addRow(title, widget)
        runs = row(heading("Runs to race"), None, self.add, self.remove), self.runs
        self.side = SidePanel(
            card(heading("World"), self.worlds, self.rules),
            card(*runs, row(label("Name"), self.name, spacing=2 * GAP), self.algorithm),
            card(heading("Plot"), self.form),
            card(heading("Sweep"), self.sweep),
        )
        self.setLayout(row(self.side, self.runner, margin=2 * GAP, spacing=2 * GAP))

        self.runner.wanted.connect(self.start)
        self.runner.restyled.connect(self._restyle)
        self.worlds.activated.connect(self._choose_world)
        self.runs.currentRowChanged.connect(self._show_run)
        self.algorithm.changed.connect(self._set_run)
        self.algorithm.refused.connect(self.runner.banner.say)
        self.form.changed.connect(self._set)
        self.rules.changed.connect(self._set_rule)
        self.swept.activated.connect(self._choose_sweep)
        self.shape.activated.connect(self._set_sweep)
        self.values.editingFinished.connect(self._set_sweep)
        self.name.editingFinished.connect(self._rename)
        self.document.edited.connect(self._edited)
        self.document.replaced.connect(self._opened)
        self._opened()

    @property
    def experiment(self) -> Experiment:
        return self.document.content

    def borrow(self, experiment: Experiment, run: bool = True) -> None:
        """Take over a lesson's experiment, and run it once the tab is in sight. Its names last only
        as long as they are true."""
        self.waiting = not run
        self.document.replace(experiment)
        self.lesson, self.waiting = experiment, False

    def show_controls(self, shown: bool) -> None:
        self.side.setVisible(shown)

    def present(self, actions: Sequence[QAction]) -> None:
        """With these buttons, the results alone; with none, all of it again."""
        if bool(actions) != self.runner.presenting:
            self.show_controls(not actions)
            self.runner.present(actions)

    def start(self) -> None:
        if self.source:  # the drawing may have changed since it was chosen
            self._choose_world()
        self.ran, self.due, self.unasked = self.experiment, False, False
        self.runner.start([self.experiment])

    def showEvent(self, event: QShowEvent) -> None:
        self._start_if_due()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit_runs()
        super().changeEvent(event)

    def shut_down(self) -> None:
        self.runner.job.close()
        self.document.drafts.close()

    def _opened(self) -> None:
        self.source, self.lesson, self.ran, self.due = "", None, None, not self.waiting
        self.runner.clear([""], "Press Run to race these over many seeds.")
        self._show()
        self._start_if_due()

    def _start_if_due(self) -> None:
        if not (self.due and self.isVisible()):
            return
        experiment, self.due = self.experiment, False
        entries = experiment.entries()
        runs = sum(entry.seeds for entry in entries)
        if runs > MOST_RUNS or len(entries) > MOST_LINES:
            self.runner.view.show_results(None, f"This is {runs:,} runs. Press Run to start them.")
            return
        said = not self.runner.banner.isHidden()  # such as that this work was recovered
        self.start()
        self.runner.banner.setVisible(said)
        self.unasked = True

    def _set(self, key: str, value: Any) -> None:
        keys = {title: key for key, title in MEASURE_TITLES.items()}
        self._change(**{key: keys.get(value, value) if key == "measure" else value})

    def _set_rule(self, name: str, value: Any) -> None:
        try:
            world = self.experiment.shared_world().with_rule(name, value)
        except InputError as error:
            self.runner.banner.say(str(error))
            self.rules.restore()
        else:
            self.source = ""
            self._change(world=world.written())

    def _restyle(self, style: PlotStyle, names: list[str]) -> None:
        assert self.runner.view.results
        shown, runs = self.runner.view.results.run_names, list(self.experiment.runs)
        renamed = {i: name for i, name in enumerate(names) if name != shown[i]}
        same = self.ran is not None and self.experiment.has_runs_of(self.ran)
        for i, name in renamed.items() if same else ():
            runs[i] = _labelled(runs[i], name)
        self._change(plot=style, runs=runs)
        if renamed and not same:
            self.runner.banner.say("The runs have changed, so they were not renamed. Run again.")

    def _change(self, **changes: Any) -> None:
        before = self.experiment
        try:
            experiment = before.changed(**changes)
            if not experiment.has_runs_of(before):
                experiment = self._truly_named(experiment)
                experiment.entries()
            elif self.lesson and (experiment.measure, experiment.against) != (
                before.measure,
                before.against,
            ):
                experiment = experiment.but(title="")
        except InputError as error:
            self.runner.banner.say(str(error))
        else:
            self.document.apply(experiment, "experiment")
        if self.experiment is before:  # no edit came of it, so put the controls back
            self._show()

    def _truly_named(self, experiment: Experiment) -> Experiment:
        """Without those of a lesson's title and labels that no longer describe it."""
        if (lesson := self.lesson) is None or experiment == self.experiment:
            return experiment
        same = (experiment.world, experiment.sweep) == (lesson.world, lesson.sweep)
        theirs = [run.get("label") for run in lesson.runs]
        stale = [run for run in experiment.runs if not (same and run in lesson.runs)]
        stale = [run for run in stale if run.get("label") in theirs]
        runs = [unlabelled(run) if run in stale else run for run in experiment.runs]
        return experiment.but(runs=runs, title="")

    def _edited(self, before: Experiment) -> None:
        now = self.experiment
        drawn = self.drawn.get(self.source)
        if now.world != before.world and drawn and now.world != drawn.setup.world.written():
            self.source = ""  # it was undone
        self.runner.banner.hide()
        if self.ran:
            self.runner.replot(now)
            if not (now.has_runs_of(self.ran) and self.ran.records(now.measure)):
                if self.unasked and self.runner.job.busy:  # so that the button reads Run
                    self.runner.toggle()
                if self.runner.latest or self.runner.job.busy:
                    self.runner.banner.say(STALE)
        self._show()

    def _show(self) -> None:
        experiment, sweep = self.experiment, self.experiment.sweep
        self.setups = experiment.setups()
        built_in = experiment.world if isinstance(experiment.world, str) else None
        world = self.setups[0].world
        title = self.source or world.title or "The experiment's own world"
        self.worlds.show_world(world, title, self.source or built_in)
        shared = experiment.shared_world()
        self.rules.show_values(shared, without=shared.unused_options)
        with QSignalBlocker(self.runs):
            current = min(max(self.runs.currentRow(), 0), len(experiment.runs) - 1)
            self.runs.clear()
            self.runs.addItems(experiment.names(self.setups))
            self.runs.setCurrentRow(current)
        self._fit_runs()
        self.remove.setEnabled(len(experiment.runs) > 1)
        self.form.show_values(experiment)
        numeric = {name: option.title for name, option in self._numeric_options().items()}
        if shapes := self.setups[0].world.shapes:
            numeric |= {"size": "Size of the world", "resolution": "Resolution of the world"}
        self.swept.offer({"": "None"} | numeric)
        self.swept.select(sweep.option if sweep else "")
        self.values.setText("  ".join(f"{value:.12g}" for value in sweep.values) if sweep else "")
        self.values.setCursorPosition(0)
        self.shape.offer({n: n.replace("-", " ").capitalize() for n in shapes or ["two-exits"]})
        self.shape.select(sweep.shape if sweep else "two-exits")
        self.sweep.setRowVisible(self.values, sweep is not None)
        self.sweep.setRowVisible(self.shape, sweep is not None and sweep.option == "size")
        self._show_run()

    def _fit_runs(self) -> None:
        line = max(self.runs.sizeHintForRow(0), em(self))
        self.runs.setFixedHeight(line * min(max(self.runs.count(), 2), 5) + GAP)

    def _numeric_options(self) -> dict[str, Option]:
        parts = (part for setup in self.setups for part in (setup.world, setup.options))
        return {n: o for part in parts for n, o in part.options().items() if o.type in (int, float)}

    def _show_run(self) -> None:
        run = self.experiment.runs[self.runs.currentRow()]
        self.name.setText(str(run.get("label", "")))
        self.algorithm.show_setup(self.setups[self.runs.currentRow()])

    def _rename(self) -> None:
        runs, index = list(self.experiment.runs), self.runs.currentRow()
        name = self.name.text().strip()
        if name != str(runs[index].get("label", "")):
            runs[index] = _labelled(runs[index], name)
            self._change(runs=runs)

    def _set_run(self, setup: Setup) -> None:
        runs, index = list(self.experiment.runs), self.runs.currentRow()
        before = self.algorithm.setup
        assert before
        old, new = before.run_table(), setup.run_table()
        # Only what the user touched: the number of episodes, for one, may still follow the world.
        run = {key: value for key, value in runs[index].items() if key in new or key not in old}
        run |= {key: value for key, value in new.items() if value != old.get(key)}
        if setup.algorithm is not before.algorithm:
            kept = *new, "label", "world", "seeds", *setup.world.options()
            run = {key: value for key, value in run.items() if key in kept}
        quoted = re.findall(r"\d[\d.]*", str(run.get("label", "")).replace(",", ""))
        if any(str(value) in quoted for key, value in old.items() if value != new.get(key)):
            run = unlabelled(run)  # its name gave a number that is no longer true
        runs[index] = run
        self._change(runs=self._repainted(runs))

    def _repainted(self, runs: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
        """With the policy that is painted in the other tab now, where a run uses it."""
        painted = {"painted": self.drawn[self.source].setup.painted} if self.source else {}
        return [run | painted if "painted" in run.values() else dict(run) for run in runs]

    def _add(self) -> None:
        run = self.experiment.runs[self.runs.currentRow()]
        self._change(runs=[*self.experiment.runs, unlabelled(run)])
        self.runs.setCurrentRow(self.runs.count() - 1)

    def _remove(self) -> None:
        runs, index = self.experiment.runs, self.runs.currentRow()
        self._change(runs=runs[:index] + runs[index + 1 :])

    def _choose_world(self) -> None:
        name = self.worlds.currentData()
        before, self.source = self.source, name if name in self.drawn else ""
        chosen = self.drawn[name].setup if self.source else load_setup(name)
        world = chosen.world.written() if self.source else name
        state, runs = self.experiment.state, self._repainted(self.experiment.runs)
        for run in runs:
            if "start" in run and not _has_state(chosen, run["start"]):
                del run["start"]
        state = state if state and _has_state(chosen, state) else None
        action = self.experiment.action if self.experiment.action in chosen.world.actions else None
        redraw = self.experiment.redraw and chosen.world.kind == self.setups[0].world.kind
        self._change(world=world, runs=runs, state=state, action=action, redraw=redraw)
        if self.experiment.world != world:  # it was refused
            self.source = before
            self._show()

    def _choose_sweep(self) -> None:
        name = self.swept.currentData()
        option = self._numeric_options().get(name)
        whole = option is not None and (option.type is int or (option.low or 0) >= 1)
        self.values.setText(USUAL.get(name, "1 10 100" if whole else "0.05 0.1 0.2 0.5"))
        self._set_sweep()

    def _set_sweep(self) -> None:
        words = self.values.text().replace(", ", " ").replace(";", " ").split()
        if len(words) == 1:
            words = words[0].split(",")
        values = [read_number(word) for word in words]
        option, shape = self.swept.currentData(), self.shape.currentData()
        sweep = {"option": option, "values": values, "shape": shape}
        old = self.experiment.sweep
        if not (old and old.model_dump() == sweep | {"values": tuple(values)}):
            # A run's own sweep would stand in the way of this one.
            kept = old is not None and old.option == option
            runs = [
                {k: v for k, v in run.items() if kept or k != "sweep"}
                for run in self.experiment.runs
            ]
            self._change(sweep=sweep if option else None, runs=runs)


def _labelled(run: dict[str, Any], name: str) -> dict[str, Any]:
    return unlabelled(run) | ({"label": name} if name else {})


def _has_state(setup: Setup, label: str) -> bool:
    try:
        return Model(setup.world).state(label) >= 0
    except InputError:
        return False
