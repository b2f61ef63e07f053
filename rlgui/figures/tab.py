"""The Figures tab: the textbook's figures, each worked out as you watch."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QMenu, QSpinBox, QWidget

from rlgui.compare.results_view import Opening
from rlgui.engine.experiments import BookFigure, Results, built_in_figures, load_figure
from rlgui.engine.support import InputError, count
from rlgui.figures.board import Board
from rlgui.figures.contents import Contents
from rlgui.figures.what_if import WhatIf
from rlgui.widgets import GAP, Choice, Policy, button, card, em, having, holding, label, row
from rlgui.widgets.controls import Fold


class FiguresTab(QWidget):
    to_compare = Signal(object)  # an Experiment

    def __init__(self) -> None:
        super().__init__()
        self.figure: BookFigure | None = None
        self.as_loaded: BookFigure | None = None
        self.lines: list[tuple[int, int]] = []  # a panel and a line of it, for each on offer
        self.chosen = ""  # the title of one
        self.contents, self.runner, self.what_if = Contents(), Board(), WhatIf()
        self.title, self.caption = label(wrap=True, role="title"), label(wrap=True)
        self.side = card(self.contents, margin=GAP)
        self.findings = label(wrap=True)
        self.findings.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.checks = Fold("", self.findings)
        self.line, self.seed = Choice("Line"), having(QSpinBox(), accessibleName="Seed to open")
        self.seed.setPrefix("seed ")
        self.open_run = button("Open", self._open_run, "Watch this one run in the workbench")
        tip = "All its settings: add runs, sweep an option, or take another world or measure"
        self.change = button("Change it in Compare", self._change, tip)
        self.line.setSizePolicy(Policy.Expanding, Policy.Fixed)
        self.runner.bar.addWidget(self.change)
        one_run = label("One run"), self.line, self.seed, self.open_run
        self.controls = holding(row(self.what_if, None, *one_run))
        # The figure comes first, and what runs it below.
        self.runner.layout().removeWidget(self.runner.top)  # type: ignore[union-attr]
        parts = self.title, self.caption, self.runner, self.checks, self.controls, self.runner.top
        self.runner.setSizePolicy(Policy.Ignored, Policy.Expanding)
        self.setLayout(
            row(self.side, card(*parts, margin=3 * GAP), margin=2 * GAP, spacing=2 * GAP)
        )

        self.contents.chosen.connect(self.open)
        self.runner.wanted.connect(self.start)
        self.runner.finished.connect(self._judge)
        self.runner.stopped.connect(lambda: self._tell("Not checked: it was stopped early", ""))
        self.runner.job.progressed.connect(self._offer_lines)
        self.what_if.changed.connect(self._set)
        self.what_if.undone.connect(lambda: self._show(self.as_loaded))
        self.line.activated.connect(self._choose_line)

    def open(self, source: str | Path) -> None:
        if not self.contents.items:
            self.contents.fill()
        self.as_loaded = load_figure(source)
        self.contents.select(self.as_loaded.name)
        self._show(self.as_loaded)

    def start(self) -> None:
        assert self.figure
        self.runner.stack(self.figure.stacked)
        self.runner.start(self.figure.panels)
        self._offer_lines(())
        self._tell("Checks against the reference numbers come when it has run", "")

    def turn(self, pages: int) -> None:
        """To the next figure, or back."""
        names = list(built_in_figures())
        if self.isVisible() and self.figure and self.figure.name in names:
            place = names.index(self.figure.name) + pages
            if 0 <= place < len(names):
                self.open(names[place])

    def conceal(self, concealed: bool) -> None:
        """The caption and the checks give the answer away too."""
        self.runner.conceal(concealed)
        self.caption.setVisible(not concealed)
        self.checks.setVisible(not (concealed or self.runner.presenting))

    def present(self, actions: Sequence[QAction]) -> None:
        self.runner.present(actions)
        for part in self.side, self.controls, self.runner.top:
            part.setVisible(not actions)
        self.checks.setVisible(not (actions or self.runner.concealed))

    def showEvent(self, event: QShowEvent) -> None:
        if self.figure is None:
            self.open(next(iter(built_in_figures())))

    def shut_down(self) -> None:
        self.runner.job.close()

    def _show(self, figure: BookFigure | None) -> None:
        assert figure
        self.figure, self.runner.title = figure, figure.heading
        self.title.setText(figure.heading)
        self.caption.setText(figure.description)
        self.what_if.show_figure(figure)
        self.line.setMaximumWidth(em(self, 15))
        self.start()

    def _set(self, key: str, value: object) -> None:
        assert self.figure
        assert self.as_loaded
        try:
            self._show(self.as_loaded.changed(dict(self.figure.settings) | {key: value}))
        except InputError as error:
            self.runner.banner.say(str(error))
            self.what_if.show_figure(self.figure)

    def _judge(self, results: Sequence[Results]) -> None:
        assert self.figure
        self._offer_lines(results)
        findings = self.figure.judge(results)
        failed = sum(not finding.passed for finding in findings)
        verdict = f"✗ {failed} of {count(len(findings), 'check')} against reference numbers failed"
        verdict = verdict if failed else "✓ It agrees with the reference numbers"
        if not findings:
            verdict = "Not checked: " + (
                "it has no checks" if self.figure.is_as_checked else "the settings were changed"
            )
        said = (f"{'✓' if f.passed else '✗'} {' '.join(f.sentence.split())}" for f in findings)
        self._tell(verdict, "\n".join(said))

    def _tell(self, verdict: str, details: str) -> None:
        self.checks.toggle.setText(verdict)
        self.checks.toggle.setAccessibleName("Checks")
        self.checks.toggle.setEnabled(bool(details))
        self.findings.setText(details)

    def _offer_lines(self, results: Sequence[Results]) -> None:
        """Each once, though several panels may show it."""
        titles = {
            (each.title_of(line), repr(line.entry.setup.options)): (panel, index)
            for panel, each in reversed(list(enumerate(results)))
            for index, line in enumerate(each.lines)
        }
        offered = sorted(titles.items(), key=lambda item: item[1])
        if (lines := [place for _, place in offered]) != self.lines or not lines:
            self.lines = lines
            self.line.offer({i: title for i, ((title, _), _) in enumerate(offered)})
            self.line.setCurrentIndex(max(self.line.findText(self.chosen), 0))
            self._offer_seeds()

    def _choose_line(self) -> None:
        self.chosen = self.line.currentText()
        self._offer_seeds()

    def _offer_seeds(self) -> None:
        seeds = 1
        if self.lines:
            panel, index = self.lines[self.line.currentIndex()]
            seeds = self.runner.latest[panel].lines[index].entry.seeds
        self.seed.setMaximum(seeds - 1)
        self.seed.setEnabled(seeds > 1)
        self.open_run.setEnabled(bool(self.lines))

    def _open_run(self) -> None:
        panel, index = self.lines[self.line.currentIndex()]
        self.runner.opened.emit(Opening.of(self.runner.latest[panel], index, self.seed.value()))

    def _change(self) -> None:
        assert self.figure
        panels = [each.but(title=each.title or self.figure.title) for each in self.figure.panels]
        if len(panels) == 1:
            self.to_compare.emit(panels[0])
            return
        menu = QMenu(self)
        for number, panel in enumerate(panels, 1):
            sides = ("upper", "lower") if self.figure.stacked else ("left", "right")
            side = f"The {sides[number - 1]} panel" if len(panels) == 2 else f"Panel {number}"
            menu.addAction(side).triggered.connect(lambda _, p=panel: self.to_compare.emit(p))
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(self.change.mapToGlobal(self.change.rect().bottomLeft()))
