"""The Lessons tab."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from rlgui.compare.runner import Runner
from rlgui.engine.experiments import Finding, Lesson, Results, built_in_lessons, judge, load_lesson
from rlgui.widgets import Choice, button, column, ink_of, key_for, row, split
from rlgui.widgets.controls import page
from rlgui.worker.jobs import Job


class LessonsTab(QWidget):
    to_compare = Signal(object)  # an Experiment

    def __init__(self) -> None:
        super().__init__()
        self.lessons: list[Lesson] = []
        self.findings: Sequence[Finding] = ()
        self.choice, self.runner = Choice("Lesson"), Runner("▶ Run the experiment")
        self.text = page("Lesson")
        self.text.document().setDocumentMargin(12)
        self.judging = Job(self)
        chooser = row(self.choice, button("Next", self._next), margin=4)
        chooser.setStretch(0, 1)
        tip = "Open this experiment in the Compare tab"
        self.change = button("Change it in Compare", self._hand_over, tip)
        self.runner.bar.addWidget(self.change)
        reading = column(chooser, self.text)
        self.setLayout(column(split(Qt.Orientation.Horizontal, reading, self.runner, 0.33)))
        self.choice.currentIndexChanged.connect(self._choose)
        self.runner.wanted.connect(lambda: self.runner.start(self.lesson.experiments))
        self.runner.finished.connect(self._judge)
        self.judging.done.connect(self._conclude)
        self.judging.failed.connect(self.runner.banner.say)

    @property
    def lesson(self) -> Lesson:
        return self.lessons[self.choice.currentIndex()]

    def open(self, path: Path) -> None:
        lesson = load_lesson(path)
        self._load_course()
        self._add(lesson, lesson.title)
        self.choice.setCurrentIndex(len(self.lessons) - 1)

    def conceal(self, concealed: bool) -> None:
        self.runner.conceal(concealed)
        self._write()

    def shut_down(self) -> None:
        self.runner.job.close()
        self.judging.close()

    def showEvent(self, event: QShowEvent) -> None:
        self._load_course()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._write()

    def _load_course(self) -> None:
        if not self.lessons:
            for number, path in enumerate(built_in_lessons().values(), 1):
                lesson = load_lesson(path)
                self._add(lesson, f"{number}. {lesson.title}")

    def _add(self, lesson: Lesson, name: str) -> None:
        self.lessons.append(lesson)
        self.choice.addItem(name)

    def _next(self) -> None:
        self.choice.setCurrentIndex((self.choice.currentIndex() + 1) % len(self.lessons))

    def _choose(self) -> None:
        self.judging.cancel()
        self.findings = ()
        titles = [experiment.title for experiment in self.lesson.experiments]
        self.runner.clear(titles, "Make your guess, then run the experiment.")
        for view in self.runner.views:
            view.pages.setCurrentIndex(self.lesson.opens_on == "pictures")
        self._write()
        self.text.verticalScrollBar().setValue(0)

    def _hand_over(self) -> None:
        self.to_compare.emit(self.lesson.experiments[self.runner.pages.currentIndex()])

    def _judge(self, results: Sequence[Results]) -> None:
        lesson = self.lesson
        self.judging.start(lambda task: judge(lesson, results))

    def _conclude(self, findings: Sequence[Finding]) -> None:
        self.findings = findings
        self._write()
        self.text.scrollToAnchor("found")

    def _write(self) -> None:
        if not self.lessons:
            return
        lesson, ink = self.lesson, ink_of(self)
        parts = [f"<h2>{escape(lesson.title)}</h2><p><b>{escape(lesson.question)}</b></p>"]
        parts += [f"<p>{escape(text)}</p>" for text in lesson.text.split("\n\n")]
        if self.findings and self.runner.concealed:
            key = key_for("hide")
            parts.append(f"<p><i>The conclusions are hidden with the exact answer ({key}).</i></p>")
        if self.findings and not self.runner.concealed:
            parts.append('<h3><a name="found">What the experiment found</a></h3>')
            marks = [f'<b style="color: {c}">{m}</b>' for c, m in ((ink.bad, "✗"), (ink.good, "✓"))]
            parts += [f"<p>{marks[bool(f.passed)]} {escape(f.sentence)}</p>" for f in self.findings]
        parts.append("<h3>Things to try</h3>")
        parts += [f"<p>• {escape(idea)}</p>" for idea in lesson.try_next]
        self.text.setHtml("".join(parts))
