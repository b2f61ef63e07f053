"""The Compare tab: races and sweeps."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFormLayout, QLineEdit, QListWidget, QWidget

from engine.errors import InputError
from engine.experiment.plan import Experiment, describe, save_experiment
from engine.files.world import built_in_worlds, load_setup, world_table
from engine.setup import Setup
from engine.words import read_number
from engine.worlds import Grid
from engine.worlds.generate import GENERATORS
from rlgui.controls.algorithm_panel import AlgorithmPanel
from rlgui.controls.form import Form
from rlgui.controls.parts import Choice, Policy, SidePanel, button, column, having, label, row
from rlgui.tabs.runner import Runner
from rlgui.theme import em

FIRST = {
    "world": "cliff",
    "measure": "return",
    "runs": [
        {"algorithm": name, "alpha": 0.5, "episodes": 500} for name in ("sarsa", "q-learning")
    ],
}
PLOT_ONLY = ("against", "log_y", "measure")  # a change of these needs no new runs


class CompareTab(QWidget):
    def __init__(self, drawn: dict[str, Callable[[], Setup]]) -> None:
        """`drawn` names the worlds that are open in other tabs."""
        super().__init__()
        self.experiment, self.drawn, self.source = Experiment.parse(FIRST), drawn, ""
        self.kept = self.experiment
        self.path: Path | None = None
        self.runner = Runner("▶ Run")
        titles = {name: load_setup(name).world.title for name in built_in_worlds()}
        self.worlds = Choice("World", {name: name for name in drawn} | titles)
        self.runs, self.algorithm = having(QListWidget(), accessibleName="Runs"), AlgorithmPanel()
        self.runs.setSizePolicy(Policy.Ignored, Policy.Fixed)
        self.runs.setFixedHeight(em(self, 4.6))
        self.remove = button("Remove", self._remove)
        self.form = Form(("measure", "against", "state", "seeds"), "Axes")
        self.swept, self.shape = (
            Choice("Option to sweep"),
            Choice("Shape", {name: name for name in GENERATORS}),
        )
        self.values = having(
            QLineEdit(placeholderText="0.5  0.9  0.99"), accessibleName="Values to sweep"
        )
        self.sweep = QFormLayout()
        for title, widget in ("Option", self.swept), ("Values", self.values), ("World", self.shape):
            self.sweep.addRow(title, widget)
        side = SidePanel(
            *(label("World", bold=True), self.worlds, label("Runs to race", bold=True), self.runs),
            *(row(button("Add a copy", self._add), self.remove), self.algorithm),
            *(label("Plot", bold=True), self.form, label("Sweep", bold=True), self.sweep),
        )
        self.setLayout(column(row(side, self.runner)))

        self.runner.wanted.connect(self.start)
        self.worlds.activated.connect(self._choose_world)
        self.runs.currentRowChanged.connect(self._show_run)
        self.algorithm.changed.connect(self._set_run)
        self.algorithm.refused.connect(self.runner.banner.say)
        self.form.changed.connect(lambda name, value: self._change(**{name: value}))
        self.swept.activated.connect(self._choose_sweep)
        self.shape.activated.connect(self._set_sweep)
        self.values.editingFinished.connect(self._set_sweep)
        self.open(self.experiment)

    @property
    def name(self) -> str:
        return self.path.name if self.path else "the experiment"

    @property
    def unsaved(self) -> bool:
        """A few clicks on the first example are not work; changes to a file are."""
        return self.path is not None and self.experiment != self.kept

    def open(self, experiment: Experiment, path: Path | None = None) -> None:
        self.experiment, self.kept, self.path, self.source = experiment, experiment, path, ""
        self.runner.clear([""], "Press Run to race these over many seeds.")
        self._show()

    def save(self, path: Path) -> None:
        save_experiment(path, self.experiment)
        self.kept, self.path = self.experiment, path

    def start(self) -> None:
        if self.source:  # the drawing may have changed since it was chosen
            self._choose_world()
        self.runner.start([self.experiment])

    def shut_down(self) -> None:
        self.runner.job.close()

    def _change(self, **changes: Any) -> None:
        try:
            experiment = self.experiment.but(**changes)
            experiment.entries()
        except InputError as error:
            self.runner.banner.say(str(error))
        else:
            self.experiment = experiment
            self.runner.banner.hide()
            view = self.runner.views[0]
            replot = set(changes) <= set(PLOT_ONLY) and changes.get("measure") != "earned"
            if view.results and replot and not self.runner.job.busy:
                view.show_results(
                    replace(view.results, experiment=view.results.experiment.but(**changes))
                )
            elif view.results:
                self.runner.status.setText("The settings have changed. Press Run again.")
        self._show()

    def _show(self) -> None:
        experiment, sweep = self.experiment, self.experiment.sweep
        self.worlds.setPlaceholderText("The experiment's own world")
        self.worlds.select(
            self.source or (experiment.world if isinstance(experiment.world, str) else None)
        )
        with QSignalBlocker(self.runs):
            current = min(max(self.runs.currentRow(), 0), len(experiment.runs) - 1)
            self.runs.clear()
            self.runs.addItems([str(run.get("label") or describe(run)) for run in experiment.runs])
            self.runs.setCurrentRow(current)
        self.remove.setEnabled(len(experiment.runs) > 1)
        self.form.show_values(experiment)
        setups = self._setups()
        options = {
            n: o for s in setups for part in (s.world, s.options) for n, o in part.options().items()
        }
        numeric = {
            n: o.title for n, o in options.items() if not o.choices and o.type not in (bool, str)
        }
        size = {"size": "Size of the world"} if isinstance(setups[0].world, Grid) else {}
        self.swept.offer({"": "none"} | numeric | size)
        self.swept.select(sweep.option if sweep else "")
        self.values.setText("  ".join(f"{value:g}" for value in sweep.values) if sweep else "")
        self.shape.select(sweep.shape if sweep else "two-exits")
        self.sweep.setRowVisible(self.values, sweep is not None)
        self.sweep.setRowVisible(self.shape, sweep is not None and sweep.option == "size")
        self._show_run()

    def _setups(self) -> list[Setup]:
        return [entry.setup for entry in self.experiment.but(sweep=None).entries()]

    def _show_run(self) -> None:
        self.algorithm.show_setup(self._setups()[self.runs.currentRow()])

    def _set_run(self, setup: Setup) -> None:
        runs, index = list(self.experiment.runs), self.runs.currentRow()
        own = {
            key: value
            for key, value in runs[index].items()
            if key in ("world", *setup.world.options())
        }
        if "painted" in setup.run_table().values() and self.source:
            setup = replace(setup, painted=self.drawn[self.source]().painted)
        runs[index] = setup.run_table() | own
        self._change(runs=runs)

    def _add(self) -> None:
        run = self.experiment.runs[self.runs.currentRow()]
        self._change(runs=[*self.experiment.runs, {k: v for k, v in run.items() if k != "label"}])
        self.runs.setCurrentRow(self.runs.count() - 1)

    def _remove(self) -> None:
        self._change(
            runs=[run for i, run in enumerate(self.experiment.runs) if i != self.runs.currentRow()]
        )

    def _choose_world(self) -> None:
        name = self.worlds.currentData()
        self.source = name if name in self.drawn else ""
        self._change(world=world_table(self.drawn[name]().world) if self.source else name)

    def _choose_sweep(self) -> None:
        usual = {
            "gamma": "0.5 0.7 0.9 0.99",
            "size": "4 8 16",
            "step": "-2 -1 -0.1",
            "bump": "-5 -1 0",
        }
        option = self.algorithm.form.fields.get(name := self.swept.currentData())
        whole = (
            name in ("seed", "episodes")
            or (option and (option.option.low or 0) >= 1)
            or (option and option.option.type is int)
        )
        self.values.setText(usual.get(name, "1 10 100" if whole else "0.05 0.1 0.2 0.5"))
        self._set_sweep()

    def _set_sweep(self) -> None:
        words = self.values.text().replace(", ", " ").replace(";", " ").split()
        if len(words) == 1:
            words = words[0].split(",")
        values = [read_number(word) for word in words]
        sweep = {
            "option": self.swept.currentData(),
            "values": values,
            "shape": self.shape.currentData(),
        }
        old = self.experiment.sweep
        if not (old and old.model_dump() == sweep | {"values": tuple(values)}):
            self._change(sweep=sweep if sweep["option"] else None)
