"""The card beside the workbench: the lesson, its steps, and the present one."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from rlgui.engine.experiments import Answer, Finding, Outcome
from rlgui.engine.support import number
from rlgui.lessons.answer_box import AnswerBox
from rlgui.lessons.markdown import MarkdownText
from rlgui.lessons.step_dots import StepDots
from rlgui.widgets import (
    GAP,
    Banner,
    Choice,
    IconButton,
    Policy,
    Scrolling,
    column,
    em,
    having,
    heading,
    holding,
    icon,
    label,
    row,
)

LINES_WIDE, MOST_OF_THE_WINDOW = 23, 0.31


class Marked(QWidget):
    """A text with a tick or a cross before it."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.text, self.sign = MarkdownText(name), IconButton("", "check", lines=1)
        having(self.sign, role="sign", focusPolicy=Qt.FocusPolicy.NoFocus)
        self.sign.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setLayout(layout := row(self.sign, self.text))
        for part in self.sign, self.text:
            layout.setAlignment(part, Qt.AlignmentFlag.AlignTop)

    def say(self, good: bool, text: str, plain: bool = False) -> None:
        picture = icon("circle-check", "good") if good else icon("circle-x", "bad")
        self.sign.show_as("Yes" if good else "No", picture)
        self.text.show_text(text, plain)
        self.show()


class LessonCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setSizePolicy(Policy.Maximum, Policy.Expanding)
        self.choice, self.again = Choice("Lesson"), IconButton("Start again", "rotate-ccw")
        self.again.setToolTip("Start this lesson again, and forget your answers")
        self.question, self.dots, self.banner = MarkdownText("Question"), StepDots(), Banner()
        self.question.setProperty("role", "faint")
        self.eyebrow, self.title = heading(""), label(wrap=True, role="title")
        self.text, self.ask = MarkdownText("Lesson"), MarkdownText("Prediction")
        self.box, self.verdict = AnswerBox(), Marked("Comparison")
        self.explanation, self.status = MarkdownText("Explanation"), label("", True, "faint")
        parts = heading("Predict"), self.ask, self.box, self.verdict, self.explanation
        self.prediction = having(QFrame(), role="inset")
        self.prediction.setLayout(column(*parts, self.status, margin=2 * GAP, spacing=2 * GAP))
        self.findings: list[Marked] = []
        self.conclusions, self.note = column(spacing=2 * GAP), label("", True, "faint")
        self.experiments, self.reset = Choice("Experiment"), QPushButton("Set up again")
        self.reset.setToolTip("Undo your changes to this step's scene")
        self.change = QPushButton("Change it in Compare")
        self.change.setToolTip("Open this experiment in the Compare tab")
        self.back, self.next = QPushButton("Back"), QPushButton("Next")
        for button in self.reset, self.change, self.back, self.next:
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that Space plays after a click

        heads = holding(column(self.eyebrow, self.title, spacing=0))
        heads.setContentsMargins(0, GAP, 0, 0)
        body = self.question, heads, self.text, self.prediction, self.conclusions, self.note
        self.page = Scrolling(*body, column(self.experiments, self.reset, self.change))
        top = row(self.choice, self.again), self.dots, self.banner
        whole = column(*top, self.page, row(self.back, self.next), margin=3 * GAP, spacing=2 * GAP)
        self.setLayout(whole)
        self._reveal = QTimer(self, singleShot=True, interval=30)  # once it is laid out
        self._reveal.timeout.connect(self._scroll_to_the_prediction)

    def sizeHint(self) -> QSize:
        most = MOST_OF_THE_WINDOW * self.window().width()
        return QSize(round(min(max(em(self, LINES_WIDE), 0.8 * most), max(most, em(self, 14)))), 0)

    def minimumSizeHint(self) -> QSize:
        return QSize(em(self, 12), 0)  # large text leaves no more beside a transport

    def changeEvent(self, event: QEvent) -> None:
        self.updateGeometry()
        super().changeEvent(event)

    def lead_with_next(self, leads: bool) -> None:
        self.next.setProperty("role", "accent" if leads else "")
        self.next.style().unpolish(self.next)
        self.next.style().polish(self.next)

    def wait(self, status: str) -> None:
        """The prediction is not compared yet, or that is hidden."""
        self.verdict.hide()
        self.explanation.show_text("")
        self.status.setText(status)
        self.status.setVisible(bool(status))

    def compare(self, answer: Answer, outcome: Outcome) -> None:
        self.wait("")
        if not outcome.finding.passed:
            self.verdict.say(False, outcome.finding.sentence, plain=True)
            return
        right, yours = outcome.accepts(answer), said(answer)
        if right and (isinstance(answer, str) or yours == outcome.shown):
            lines = [f"**Right:** {yours}"]
        else:
            lines = ["**Close enough.**" if right else "**Not quite.**", f"You said: {yours}"]
        lines += [f"Measured: **{outcome.shown}**"] * (yours != outcome.shown or not right)
        self.verdict.say(right, "  \n".join(lines))
        self.explanation.show_text(outcome.finding.sentence)

    def conclude(self, findings: Sequence[Finding], note: str = "", plain: bool = False) -> None:
        while len(self.findings) < len(findings):
            self.findings.append(Marked("Conclusion"))
            self.conclusions.addWidget(self.findings[-1])
        for line in self.findings[len(findings) :]:
            line.hide()
        for line, finding in zip(self.findings, findings, strict=False):
            line.say(finding.passed, finding.sentence, plain or not finding.passed)
        self.note.setText(note)
        self.note.setVisible(bool(note))

    def reveal(self) -> None:
        self._reveal.start()

    def _scroll_to_the_prediction(self) -> None:
        hidden = self.prediction.geometry().bottom() + 1 - self.page.viewport().height()
        bar = self.page.verticalScrollBar()
        bar.setValue(max(bar.value(), min(hidden, self.prediction.y())))


def said(answer: Answer) -> str:
    return answer if isinstance(answer, str) else number(answer, 6)
