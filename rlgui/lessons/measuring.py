"""The right answers of one lesson, worked out in the background and kept."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from rlgui.engine.experiments import (
    Finding,
    Lesson,
    Outcome,
    Results,
    judge,
    measure_step,
    run_experiment,
)
from rlgui.worker.compiling import compiler
from rlgui.worker.jobs import Job, Task


class Measuring(QObject):
    arrived = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.outcomes: dict[int, Outcome] = {}  # by step
        self.findings: Sequence[Finding] = ()
        self.results: list[Results] = []
        self.jobs = self._predicting, self._judging = Job(self), Job(self)
        self._predicting.done.connect(self._predicted)
        self._judging.progressed.connect(self.keep)
        self._judging.done.connect(self._judged)
        for job in self.jobs:
            job.failed.connect(self.failed)

    def begin(self, lesson: Lesson) -> None:
        self.cancel()
        self.lesson, self.outcomes, self.findings = lesson, {}, ()
        self.results = [each for each in self.results if each.experiment in lesson.experiments]

    def keep(self, results: Sequence[Results]) -> None:
        """Those of the lesson's own experiments, so that they need not run again."""
        for each in results:
            known = (old.experiment for old in self.results)
            if each.experiment in self.lesson.experiments and each.experiment not in known:
                self.results.append(each)

    def measure(self, index: int) -> None:
        """A step's prediction, unless its experiment has yet to finish."""
        lesson, results = self.lesson, tuple(self.results)
        ready = lesson.experiment_of(index) in (None, *(each.experiment for each in results))

        def work(task: Task) -> tuple[int, Outcome | None]:
            compiler.wait()
            return index, measure_step(lesson, index, results, task.check)

        if ready and index not in self.outcomes:
            self._predicting.start(work)

    def conclude(self) -> None:
        lesson, known = self.lesson, tuple(self.results)

        def work(task: Task) -> list[Finding]:
            compiler.wait()
            results: list[Results] = []
            for experiment in lesson.experiments:
                old = next((each for each in known if each.experiment == experiment), None)
                results.append(old or run_experiment(experiment, check=task.check))
                task.report(tuple(results))
            return judge(lesson, results)

        if not self.findings:
            self._judging.start(work)

    def cancel(self) -> None:
        for job in self.jobs:
            job.cancel()

    def _predicted(self, measured: tuple[int, Outcome]) -> None:
        self.outcomes[measured[0]] = measured[1]
        self.arrived.emit()

    def _judged(self, findings: Sequence[Finding]) -> None:
        self.findings = findings
        self.arrived.emit()
