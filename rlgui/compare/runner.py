"""Runs experiments in the background and shows them fill in."""

from collections.abc import Sequence
from itertools import compress, pairwise
from time import perf_counter
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QProgressBar, QTabWidget, QWidget

from rlgui.compare.results_view import ResultsView
from rlgui.engine.experiments import Experiment, Results, run_panels
from rlgui.widgets import GAP, Banner, Policy, accent_button, column, em, icon, label, row
from rlgui.widgets.controls import ActionButtons
from rlgui.widgets.layouts import holding
from rlgui.worker.compiling import compiler
from rlgui.worker.jobs import Job, Task


class Runner(QWidget):
    wanted = Signal()  # Run was pressed
    stopped = Signal()  # by the user
    finished = Signal(object)  # the Results of each experiment
    opened = Signal(object)  # an Opening
    restyled = Signal(object, object)  # as a Plot's

    def __init__(self, caption: str = "Run", editable: bool = False) -> None:
        super().__init__()
        self.caption, self.editable, self.concealed = caption, editable, False
        self.button = accent_button(caption, self.toggle)
        self.status, self.banner = label(wrap=True, role="faint"), Banner()
        self.status.setSizePolicy(Policy.Ignored, Policy.Preferred)
        self.progress = QProgressBar(textVisible=False)
        self.pages = QTabWidget(tabBarAutoHide=True, documentMode=True)
        self.views: list[Any] = []
        self.latest: tuple[Results, ...] = ()
        self.looks: Experiment | None = None  # if they have changed since the start
        self.began = self.due = 0.0
        self.job = Job(self)
        self.job.progressed.connect(self._progressed)
        self.job.done.connect(self._done)
        self.job.failed.connect(self.banner.say)
        self.job.failed.connect(self._failed)
        self.button.setMinimumWidth(em(self, 5.5))
        self.bar = row(self.button, self.progress, spacing=3 * GAP)
        self.bar.setStretchFactor(self.progress, 1)
        self.bar.addWidget(self.status, 3)
        self.top, self.extras, self.presenting = holding(self.bar), ActionButtons(), False
        self.setLayout(
            column(self.top, self.banner, self.pages, row(None, self.extras), spacing=2 * GAP)
        )
        self._stopped("")

    @property
    def view(self) -> Any:
        return self.views[self.pages.currentIndex()]

    def present(self, actions: Sequence[QAction]) -> None:
        self.presenting = bool(actions)
        self.top.setVisible(not actions)
        self.extras.offer(actions)
        for view in self.views:
            view.has_table = not actions
            view.below.setVisible(view.has_table and view.results is not None)

    def clear(self, titles: Sequence[str], message: str) -> None:
        self.job.cancel()
        self._stopped("")
        self.banner.hide()
        self.latest, self.looks = (), None
        self.progress.reset()
        while len(self.views) < len(titles):
            self.views.append(self.new_view())
            self.views[-1].concealed = self.concealed
            self.views[-1].opened.connect(self.opened)
        self.arrange(titles)
        for view in self.views:
            view.show_results(None, message)

    def new_view(self) -> Any:
        view = ResultsView()
        view.editable = self.editable
        view.restyled.connect(self.restyled)
        return view

    def arrange(self, titles: Sequence[str]) -> None:
        self.pages.clear()
        for view, title in zip(self.views, titles, strict=False):
            self.pages.addTab(view, title.replace("&", "&&"))

    def conceal(self, concealed: bool) -> None:
        self.concealed = concealed
        for view in self.views:
            view.conceal(concealed)

    def replot(self, looks: Experiment) -> None:
        """Show the same runs by another measure, on other axes or under other names."""
        self.looks = looks
        self._show()

    def toggle(self) -> None:
        if not self.job.busy:
            self.wanted.emit()
            return
        self.job.cancel()
        self._show()
        self._stopped(f"Stopped. {self._count()} are kept." if self.latest else "Stopped.")
        for view in self.views[len(self.latest) :]:
            view.show_results(None, "Stopped before any run had finished.")
        self.stopped.emit()

    def start(self, experiments: Sequence[Experiment]) -> None:
        def work(task: Task) -> tuple[Results, ...]:
            compiler.wait(setup for each in experiments for setup in each.setups())
            return run_panels(experiments, report=task.report, check=task.check)

        self.clear([experiment.title for experiment in experiments], "Running…")
        self.button.setText("Stop")
        self.button.setIcon(icon("square", "paper"))
        self.progress.show()
        ready = compiler.everything.is_set()
        self.status.setText("Running…" if ready else "Compiling for this computer, once…")
        self.began, self.due = perf_counter(), 0.0
        self.job.start(work)

    def _count(self) -> str:
        pairs = pairwise(results.experiment for results in self.latest)
        own = list(compress(self.latest, [True, *(not a.also_gives(b) for a, b in pairs)]))
        finished, planned = sum(each.finished for each in own), sum(each.planned for each in own)
        self.progress.setRange(0, max(planned, 1))
        self.progress.setValue(finished)
        return f"{finished:,} of {planned:,} runs"

    def _progressed(self, latest: tuple[Results, ...]) -> None:
        self.latest = latest
        self.status.setText(self._count())
        if (began := perf_counter()) > self.due:
            self._show()
            self.due = began + max(0.2, 20 * (perf_counter() - began))

    def _show(self) -> None:
        for view, results in zip(self.views, self.latest, strict=False):
            if self.looks:
                results = results.restyled(self.looks)
            if view.results is not results:
                view.show_results(results)

    def _done(self, results: tuple[Results, ...]) -> None:
        self.latest = results
        self._show()
        bands = any(line.seeds > 1 for part in results for line in part.lines)
        took = f"{self._count()} in {perf_counter() - self.began:.1f} s."
        self._stopped(took + " Bands and ± are 95% intervals." * bands)
        self.finished.emit(results)

    def _failed(self) -> None:
        self._stopped("")
        for view in self.views[len(self.latest) :]:
            view.show_results(None, "These runs could not start.")

    def _stopped(self, status: str) -> None:
        self.button.setText(self.caption)
        self.button.setIcon(icon("play", "paper"))
        self.progress.hide()
        self.status.setText(status)
