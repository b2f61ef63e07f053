"""A workbench's panes: its runs or its pinned moments, the one in focus, and their controls."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import inf
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from rlgui.engine.algorithms import ALGORITHMS
from rlgui.engine.runs import MOST_RUNS, PlotStyle, Setup, Snapshot, run_names
from rlgui.engine.support import count
from rlgui.widgets import IconButton, card, heading, row
from rlgui.widgets.controls import Style
from rlgui.workbench.algorithm_panel import AlgorithmPanel
from rlgui.workbench.panes import Title, run_titles
from rlgui.workbench.pins import Pins
from rlgui.workbench.run_list import RunList

if TYPE_CHECKING:
    from rlgui.workbench.bench import Bench


class SideBySide(QObject):
    def __init__(self, bench: "Bench", in_sight: tuple[str, ...]) -> None:
        super().__init__(bench)
        self.bench, self.focus, self.names = bench, 0, [""]
        self.pins, self.list, self.algorithm = Pins(bench), RunList(), AlgorithmPanel(in_sight)
        self.moments: list[float | None] = []  # each pane's pin, or None if it is live
        tip, beside = "Add a run beside this one, on the same world", Style.ToolButtonTextBesideIcon
        self.add = IconButton("Split", "columns-2", self.split, tip, beside, 1)
        self.remove = IconButton("Remove", "x", self.close_run, "Remove the chosen run", lines=1)
        head = row(heading("Algorithm"), None, self.add, self.remove)
        self.card = card(head, self.list, self.algorithm)
        self.list.chosen.connect(self.focus_on)
        self.algorithm.changed.connect(self._set_run)
        self.algorithm.refused.connect(bench.banner.say)
        self.pins.changed.connect(bench.refresh)
        self.pins.job.failed.connect(bench.banner.say)

    @property
    def run(self) -> int:
        """The one in focus."""
        return min(self.focus, len(self.bench.document.setup.beside))

    @property
    def pin(self) -> float | None:
        """That of the pane in focus, if it is a pinned moment."""
        return self.moments[self.focus] if self.focus < len(self.moments) else None

    def show_setup(self) -> None:
        runs = self.bench.document.setup.runs
        self.names = run_names(runs)
        self.list.show_runs(self.names, self.run)
        self.add.setEnabled(len(runs) < MOST_RUNS)
        self.remove.setVisible(len(runs) > 1)
        self.algorithm.show_setup(runs[self.run])

    def panes(self) -> list[Snapshot]:
        """With pins, the live run comes last, unless it rests on one of them."""
        setup, player = self.bench.document.setup, self.bench.player
        pinned, live = self.pins.of(setup, player.snapshot), player.snapshots
        same = [each for each in pinned.values() if each.algorithm.tick == live[0].algorithm.tick]
        live = [] if same and not player.playing else live
        self.moments = [*pinned, *[None] * len(live)]
        self.focus = min(self.focus, len(self.moments) - 1) if self.moments else self.focus
        self.bench.transport.show_pin(self.pin is not None, not setup.beside)
        return [*pinned.values(), *live]

    def titles(self, snapshots: Sequence[Snapshot]) -> list[Title]:
        done = [count(each.count, each.algorithm.unit) for each in snapshots]
        if self.bench.document.setup.beside:
            return run_titles(self.names, snapshots)
        forms = {None: "Now: {}", inf: "∞: the end, {}"}
        return [
            Title(forms.get(pin, "{}").format(n)) for pin, n in zip(self.moments, done, strict=True)
        ]

    def focus_on(self, pane: int) -> None:
        self.focus = pane
        self.show_setup()
        self.bench.refresh()

    def follow(self) -> None:
        """Among pinned moments, the focus goes where the live run has moved to."""
        if self.bench.document.setup.pins:
            tick = self.bench.player.snapshots[0].algorithm.tick
            self.focus = max(i for i, s in enumerate(self.panes()) if s.algorithm.tick == tick)

    def _set_run(self, new: Setup, drag: object) -> None:
        """Runs that had as many episodes go on having as many, so that the race stays fair."""
        old = self.bench.setup
        before, now = (getattr(run.options, "episodes", -1) for run in (old, new))

        def changed(setup: Setup) -> Setup:
            runs = setup.runs
            if old.algorithm is new.algorithm and before != now:
                runs = [
                    r.but(episodes=now) if getattr(r.options, "episodes", -1) == before else r
                    for r in runs
                ]
            return setup.with_runs(runs).with_run(self.run, new)

        self.bench.change(changed, "options", drag)

    def split(self) -> None:
        def longer(setup: Setup) -> Setup:
            run = replace(self.bench.setup, label="")
            planners = [
                name
                for name, each in ALGORITHMS.items()
                if not (each.samples or run.algorithm.samples)
            ]
            used = ["", *(each.algorithm.name for each in setup.runs)]
            unused = [
                name for name in (run.algorithm.rival, *reversed(planners)) if name not in used
            ]
            new = run.using(unused[0]) if unused else run.reseeded(len(setup.runs))
            return replace(setup, pins=()).with_runs([*setup.runs, new])

        self.bench.change(longer, "split")
        self.focus_on(len(self.names) - 1)

    def close_run(self) -> None:
        runs = self.bench.document.setup.runs
        if len(runs) > 1:
            del runs[self.run]
            self.bench.change(lambda setup: setup.with_runs(runs), "remove a run")

    def restyle(self, plot: str, style: PlotStyle, renamed: Mapping[str, str]) -> None:
        def restyled(setup: Setup) -> Setup:
            plots = {name: s for name, s in {**setup.plots, plot: style}.items() if s.written()}
            named = zip(setup.runs, self.names, strict=True)
            runs = [replace(run, label=renamed.get(name, run.label)) for run, name in named]
            return replace(setup, plots=plots).with_runs(runs)

        self.bench.change(restyled, "plot")
