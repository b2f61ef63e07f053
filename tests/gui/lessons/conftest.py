"""A student at the Lessons tab, with a real mouse and keyboard."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from rlgui.engine.experiments import built_in_lessons, run_experiment

from rlgui.compare import runner
from rlgui.lessons import measuring, tab

RESULTS = {}


def run_once(experiment, **keys):
    """Seeds are fixed, so an experiment that several tests come to need not run again."""
    if (key := repr(experiment)) not in RESULTS:
        RESULTS[key] = run_experiment(experiment, **keys)
    return RESULTS[key]


def run_each_once(experiments, report, check):
    return tuple(
        run_once(each, report=lambda results: report((results,)), check=check)
        for each in experiments
    )


class Student:
    def __init__(self, hand):
        self.hand, self.window = hand, hand.window
        self.lessons, self.stage = hand.window.lessons, hand.window.lessons.stage

    @property
    def card(self):
        return self.lessons.card

    @property
    def compare(self):
        return self.stage.compare

    @property
    def verdict(self):
        return self.card.verdict.text.toPlainText() if self.card.verdict.isVisible() else ""

    def settle(self):
        self.hand.until(lambda: not self.stage.job.busy)
        self.hand.settle()

    def click(self, widget):
        assert widget.isVisible() and widget.isEnabled()
        self.hand.click(widget)
        self.settle()

    def study(self, number, title=None):
        if not self.lessons.source:  # as if they had left off there, which is quicker
            self.lessons.progress.saved.last = list(built_in_lessons())[number - 1]
            self.hand.menu("Lessons")
            self.hand.until(lambda: self.card.isVisible())
        self.card.choice.setCurrentIndex(number - 1)
        self.turn_to(title) if title else self.settle()

    def turn_to(self, title):
        titles = [step.title for step in self.lessons.lesson.steps]
        self.click(self.card.dots.dots[titles.index(title)])

    def predict(self, answer):
        kind, box = self.lessons.step.predict.kind, self.card.box
        if kind == "number":
            self.hand.type(box.field, answer)
        else:
            if kind == "cell":
                self.point_at(answer)
            else:
                self.click(next(b for b in box.buttons.buttons() if b.accessibleName() == answer))
            self.click(box.run)
        self.hand.until(lambda: self.lessons.index in self.lessons.measuring.outcomes)
        self.settle()

    def point_at(self, label):
        """Click a state on the picture."""
        view, model = self.window.world_tab.view, self.hand.snapshot.model
        self.window.repaint()
        if hasattr(view, "cells"):
            self.hand.mouse(view, [view.cells.box(tuple(map(int, label.split(",")))).center()])
        else:
            s = model.state(label)
            box, states = next((b, ss) for b, ss in view.pane.boxes if s in ss)
            ((r,), (c,)) = (states == s).nonzero()
            offset = QPointF((c + 0.5) * box.width() / 10, (r + 0.5) * box.height() / len(states))
            self.hand.mouse(view, [box.topLeft() + offset])
        self.settle()

    def paint(self, tool, *cells, amount=None):
        grid = self.window.world_tab
        self.click(grid.brushes.buttons[tool])
        if amount is not None:
            self.hand.type(grid.brushes.amount_field, amount)
        self.hand.mouse(grid.canvas, [grid.canvas.cells.box(cell).center() for cell in cells])

    def fill(self, form, **values):
        """Only fields that can be seen, unfolding the form if need be."""
        for name, value in values.items():
            if not form.rows.isRowVisible(form.fields[name]):
                form.toggle.click()
            assert form.fields[name].isVisible()
            self.hand.fill(form, **{name: value})
            if self.hand.bench:
                self.hand.settle()

    def rules(self, **values):
        self.fill(self.hand.bench.rules, **values)

    def options(self, **values):
        self.fill(self.hand.bench.algorithm.form, **values)

    def rerun(self, **values):
        self.options(**values)
        self.hand.press("Finish")

    def step(self, unit):
        self.hand.choose(self.hand.bench.transport.unit, unit)
        self.hand.press("Step")

    def racer(self, row, algorithm=None, **values):
        self.compare.runs.setCurrentRow(row)
        if algorithm:
            self.hand.choose(self.compare.algorithm.choice, algorithm)
        self.fill(self.compare.algorithm.form, **values)

    def add(self, row, algorithm):
        self.compare.runs.setCurrentRow(row)
        self.click(self.compare.add)
        self.hand.choose(self.compare.algorithm.choice, algorithm)

    def sweep(self, option, values):
        assert self.compare.swept.isVisible()
        self.hand.choose(self.compare.swept, option)
        self.hand.type(self.compare.values, values)

    def race(self, **plot):
        self.fill(self.compare.form, **plot)
        self.click(self.compare.runner.button)
        assert self.hand.message == ""
        return self.compare.runner.view.results

    def arrows(self, label):
        model = self.hand.snapshot.model
        (greedy,) = self.hand.snapshot.arrows(np.array([model.state(label)]))
        return {model.actions[a] for a in np.flatnonzero(greedy)}

    def exact(self, label):
        return self.hand.snapshot.target.values[self.hand.snapshot.model.state(label)]

    def labels(self, mask):
        return {self.hand.snapshot.model.label(s) for s in np.flatnonzero(mask)}

    def marks(self):
        return {self.hand.world.label(k): text for k, text in self.hand.bench.pointed_out.items()}


@pytest.fixture
def student(hand, monkeypatch):
    monkeypatch.setattr(tab, "WATCHING", 0)
    monkeypatch.setattr(measuring, "run_experiment", run_once)
    monkeypatch.setattr(runner, "run_panels", run_each_once)
    return Student(hand)
