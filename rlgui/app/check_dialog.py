"""Check my answer: paste or open a table of values, and see where it differs and why."""

from collections.abc import Callable

import numpy as np
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from rlgui.engine.grading.value_tables import Table, parse_table, read_table
from rlgui.engine.grading.verdict import CheckOptions, Verdict, check_values
from rlgui.engine.runs import Setup, table_layer
from rlgui.engine.support import InputError
from rlgui.engine.worlds import policy_names
from rlgui.widgets import Form, PictureView, accent_button, ask_to_open, button, em, label, named
from rlgui.widgets.layouts import Policy, column, row
from rlgui.worker.jobs import Job
from rlgui.worlds import picture_of


class CheckDialog(QDialog):
    def __init__(self, parent: QWidget, setup: Setup) -> None:
        super().__init__(parent)
        self.setWindowTitle("Check my answer")
        self.setup, self.job = setup, Job(self)
        evaluated = getattr(setup.options, "policy", "optimal")
        self.question = CheckOptions(policy="optimal" if setup.algorithm.controls else evaluated)
        self.read: Callable[[], Table] = lambda: parse_table("")
        self.form = Form(tuple(CheckOptions.options()))
        self.form.show_values(self.question, policy_names(setup.world))
        self.text = named("Your values", QPlainTextEdit())
        self.text.setPlaceholderText(
            "Paste your table of values here, or type a state and its value on each line."
        )
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.view, self.verdict = PictureView(), label(wrap=True)
        self.view.setSizePolicy(Policy.Expanding, Policy.Expanding)
        self.view.show_picture(None, "Your values will stand here, beside the right ones.")
        self.check_button = accent_button("Check", self.check)
        other, close = button("Open a file…", self._open), button("Close", self.reject)
        buttons = row(self.check_button, other, None, close)
        sides = row(column(self.form, self.text), self.view)
        sides.setStretch(0, 2)
        sides.setStretch(1, 3)
        self.setLayout(column(sides, self.verdict, buttons, margin=8))
        self.resize(em(self, 60), em(self, 32))
        self.text.textChanged.connect(self._typed)
        self.form.changed.connect(self._set)
        self.job.done.connect(self._show)
        self.job.failed.connect(self.verdict.setText)
        self.finished.connect(self.job.close)

    def check(self) -> None:
        setup, read, question = self.setup, self.read, self.question
        self.verdict.setText("Checking…")
        self.job.start(lambda task: check_values(setup, read(), question, task.check))

    def _typed(self) -> None:
        text = self.text.toPlainText()
        self.read = lambda: parse_table(text)

    def _open(self) -> None:
        if path := ask_to_open(self, "Open a table of values"):
            self.text.clear()
            self.text.setPlaceholderText(f"Checking {path.name}. Or paste another table here.")
            self.read = lambda: read_table(path)
            self.check()

    def _set(self, name: str, value: object) -> None:
        try:
            self.question = self.question.but(**{name: value})
        except InputError as error:
            self.verdict.setText(str(error))
        self.form.show_values(self.question, policy_names(self.setup.world))

    def _show(self, verdict: Verdict) -> None:
        wrong, layer = np.flatnonzero(verdict.differs), table_layer(verdict.theirs, verdict.right)
        self.view.show_picture(picture_of(verdict.model, layer, wrong[:5000].tolist(), "differs"))
        self.verdict.setText(" ".join(verdict.sentences))
