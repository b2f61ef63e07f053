"""The Lessons tab: a step sets the scene, waits for a prediction, runs, and compares."""

from collections.abc import Sequence
from html import escape
from itertools import compress
from pathlib import Path

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from rlgui.compare.runner import Runner
from rlgui.engine.experiments import (
    Answer,
    Lesson,
    Look,
    Results,
    Step,
    built_in_lessons,
    load_lesson,
    side_by_side,
)
from rlgui.engine.support import InputError
from rlgui.lessons.card import LessonCard, said
from rlgui.lessons.course import built_in_titles, mark_for, path_of, source_of
from rlgui.lessons.file_watcher import FileWatcher
from rlgui.lessons.measuring import Measuring
from rlgui.lessons.progress import Progress, Record, question_key
from rlgui.lessons.stage import Stage
from rlgui.widgets import GAP, column, em, key_for, row
from rlgui.workbench.world_tab import WorldTab

WATCHING = 3.0  # seconds that a run takes after a prediction, if it is not slower anyway
MOST_MARKED = 12  # more would hide the picture


class LessonsTab(QWidget):
    to_compare = Signal(object)  # an Experiment

    lesson: Lesson

    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self.progress, self.source = Progress(settings), ""
        self.concealed = self.running = False  # by the user; toward a prediction's answer
        self.stage, self.measuring, self.watcher = Stage(), Measuring(self), FileWatcher(self)

    def _begin(self) -> None:
        """Not at launch, which would be slower for it."""
        card = self.card = LessonCard()
        left = column(card)
        left.setContentsMargins(2 * GAP, GAP, 0, 2 * GAP)
        self.setLayout(layout := row(left, self.stage, spacing=0))
        layout.setStretch(1, 1)
        card.choice.offer(built_in_titles())
        card.choice.currentIndexChanged.connect(self._choose)
        card.again.clicked.connect(self._start_again)
        card.dots.chosen.connect(self.go_to)
        card.back.clicked.connect(lambda: self.go_to(self.index - 1))
        card.next.clicked.connect(self._next)
        card.reset.clicked.connect(lambda: self.go_to(self.index))
        card.change.clicked.connect(self._hand_over)
        card.experiments.activated.connect(self._show_another_experiment)
        card.box.changed.connect(self._mark)
        card.box.entered.connect(self._answer)
        self.stage.opened.connect(self._write)
        self.stage.compiled.connect(self._offer_actions)
        self.stage.picked.connect(card.box.pick)
        self.stage.rested.connect(self._rested)
        self.stage.finished.connect(self._finished)
        self.measuring.arrived.connect(self._measured)
        self.watcher.saved.connect(self._reload)
        for part in self.stage, self.measuring:
            part.failed.connect(card.banner.say)

    @property
    def record(self) -> Record:
        return self.progress.of(self.source)

    @property
    def index(self) -> int:
        return self.record.step

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]

    @property
    def answer(self) -> Answer | None:
        return self.record.answer_at(self.lesson, self.index)

    @property
    def waits(self) -> bool:
        return self.record.waits_at(self.lesson, self.index)

    @property
    def world_tab(self) -> WorldTab | None:
        self._resume()
        return self.stage.world_tab

    @property
    def runner(self) -> Runner | None:
        return None if self.world_tab or not self.stage.compare else self.stage.compare.runner

    def open(self, path: Path) -> None:
        self._take_up(source_of(path), load_lesson(path))

    def go_to(self, index: int, as_left: bool = False) -> None:
        """`as_left` keeps what the step before showed, if this one shows nothing of its own."""
        record, card = self.record, self.card
        record.step = index
        record.seen.add(index)
        self.measuring.cancel()
        self.running, step = False, self.step
        card.banner.hide()
        card.box.ask_for(step.predict.kind if step.predict and self.waits else "")
        self._conceal()
        if step.sets_stage or not as_left:
            self._set_stage()
        elif step.try_it:
            self.stage.look(self._look(), controls=True)
        self.stage.attend_to(getattr(step.predict, "run", ""), getattr(step.predict, "state", None))
        card.box.offer(getattr(step.predict, "choices", ()) if self.waits else ())
        self._offer_actions()
        if self.answer is not None:
            self._run(seconds=0)
        if step.conclusions:
            self.measuring.conclude()
        self._write()
        card.page.verticalScrollBar().setValue(0)

    def conceal(self, concealed: bool) -> None:
        self.concealed = concealed
        if self.source:
            self._write()

    def shut_down(self) -> None:
        self.watcher.stop()
        self.stage.shut_down()
        for job in self.measuring.jobs:
            job.close()

    def showEvent(self, event: QShowEvent) -> None:
        self._resume()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.source:
            self.card.updateGeometry()

    # Which lesson.

    def _resume(self) -> None:
        if not self.source:
            try:
                self.open(path_of(self.progress.saved.last))
            except InputError:  # there is none yet, or its file is gone
                self.open(next(iter(built_in_lessons().values())))

    def _take_up(self, source: str, lesson: Lesson, index: int | None = None) -> None:
        if not self.source:
            self._begin()
        self.source, self.lesson, choice = source, lesson, self.card.choice
        if choice.findData(source) < 0:
            choice.addItem("", source)
        if source == str(path_of(source)):
            choice.setItemText(choice.findData(source), lesson.title)
        choice.select(source)
        choice.setToolTip(f"<span>{escape(lesson.title)}</span>")
        self.watcher.watch(path_of(source))
        self.measuring.begin(lesson)
        self.card.experiments.offer({i: e.title for i, e in enumerate(lesson.experiments)})
        self.go_to(min(self.index if index is None else index, len(lesson.steps) - 1))

    def _choose(self) -> None:
        if (source := self.card.choice.currentData()) != self.source:
            try:
                self._take_up(source, load_lesson(path_of(source)))
            except InputError as error:
                self.card.choice.select(self.source)
                self.card.banner.say(str(error))

    def _reload(self) -> None:
        try:
            lesson = load_lesson(path_of(self.source))
        except InputError as error:
            self.card.banner.say(str(error))
            return
        # Steps may have come or gone before this one.
        same = [i for i, step in enumerate(lesson.steps) if step.title == self.step.title]
        index = min(same, key=lambda i: abs(i - self.index), default=self.index)
        scrolled = (bar := self.card.page.verticalScrollBar()).value()
        self._take_up(self.source, lesson, index)
        bar.setValue(scrolled)

    def _start_again(self) -> None:
        self.progress.forget(self.source)
        self.go_to(0)

    def _next(self) -> None:
        if self.index + 1 < len(self.lesson.steps):
            self.go_to(self.index + 1, as_left=not (self.waits or self.running))
        else:
            choice = self.card.choice
            choice.setCurrentIndex((choice.currentIndex() + 1) % choice.count())

    # The stage.

    def _look(self) -> Look:
        """The scene's own, or the one that the last prediction on it has left."""
        steps = self.lesson.steps[self.lesson.stage_of(self.index) : self.index + 1]
        looks = [steps[0].scene, *(step.predict.then for step in steps[:-1] if step.predict)]
        # Even before a run, a chart of greedy actions says much about its end.
        return [Look(view="values"), *filter(None, looks)][-1]

    def _set_stage(self) -> None:
        step, first = self.step, self.lesson.steps[self.lesson.stage_of(self.index)]
        experiment = self.lesson.experiment_of(self.index)
        try:
            if first.scene:
                self.stage.show_setup(first.scene.setup(), self.lesson.reached(self.index))
            elif experiment and self.waits and step is first:  # its results would be the answer
                self.stage.show_setup(side_by_side(experiment))
            elif experiment:
                self.stage.show_experiment(experiment, first.opens_on)
                self.card.experiments.select(self.lesson.experiments.index(experiment))
        except InputError as error:  # a file that it names has changed
            self.card.banner.say(str(error))
        else:
            self.stage.look(self._look(), step.try_it)

    def _show_another_experiment(self, index: int) -> None:
        self.stage.show_experiment(self.lesson.experiments[index], self.lesson.steps[0].opens_on)
        self.stage.look(Look(), controls=True)

    def _hand_over(self) -> None:
        compare = self.stage.compare
        own = self.lesson.experiment_of(self.index)
        self.to_compare.emit(compare.experiment if compare and self.runner else own)

    # A prediction.

    def _offer_actions(self) -> None:
        state, model = getattr(self.step.predict, "state", None), self.stage.model
        if state and model and self.waits and not self.card.box.buttons.buttons():
            try:
                allowed = model.mdp.allowed[model.state(state)]
            except InputError as error:
                self.card.banner.say(f"predict: state: {error}")
            else:
                self.card.box.offer(list(compress(model.actions, allowed)))

    def _answer(self, answer: Answer) -> None:
        self.record.answers[question_key(self.lesson, self.index)] = answer
        self.card.box.ask_for("")
        if self.stage.touched or self.lesson.experiment_of(self.index):
            self._set_stage()  # the question was about this, whatever has become of it
        self._run(WATCHING)
        self._write()
        self.card.reveal()

    def _run(self, seconds: float) -> None:
        assert self.step.predict
        self.running = True
        if tab := self.stage.world_tab:
            tab.bench.player.go_to(self.step.predict.until, seconds)
            self.running = not tab.bench.player.broken
        self.measuring.measure(self.index)

    def _rested(self) -> None:
        tab = None if self.lesson.experiment_of(self.index) else self.stage.world_tab
        if self.running and tab and tab.bench.player.idle:
            self.running = False
            if self.step.predict and self.step.predict.then:
                self.stage.look(self.step.predict.then, self.step.try_it)
            self._measured()

    def _finished(self, results: Sequence[Results]) -> None:
        self.measuring.keep(results)
        if self.running:
            self.running = False
            self.measuring.measure(self.index)
            self._measured()

    def _measured(self) -> None:
        self._write()
        if self.step.predict:
            self.card.reveal()

    @property
    def compared(self) -> bool:
        """Whether the right answer may be seen."""
        ready = self.answer is not None and self.index in self.measuring.outcomes
        return ready and not (self.running or self.concealed)

    def _conceal(self) -> None:
        spoils = self.step.scene is not None and self.step.scene.hide_exact
        self.stage.conceal(self.concealed or self.waits or self.running or spoils)

    def _mark(self) -> None:
        predict, marks = self.step.predict, {}
        answer = self.card.box.answer if self.waits else self.answer
        outcome = self.measuring.outcomes[self.index] if self.compared else None
        if predict and predict.kind == "cell":
            right = outcome.right if outcome else ()
            marks = {str(label): "✓" for label in right if len(right) <= MOST_MARKED}
            if answer:
                marks[str(answer)] = "you" + " ✓" * (answer in right)
        elif (state := getattr(predict, "state", None)) and outcome is None:
            marks = {state: "?"}
        self.stage.mark(marks)

    # The card.

    def _write(self) -> None:
        lesson, step, card, record = self.lesson, self.step, self.card, self.record
        steps = range(len(lesson.steps))
        done = [i in record.seen and not record.waits_at(lesson, i) for i in steps]
        record.finished = all(done)
        self.progress.save(self.source)
        for i in range(card.choice.count()):
            picture, words = mark_for(self.progress.of(card.choice.itemData(i)))
            if words != card.choice.itemData(i, role := Qt.ItemDataRole.AccessibleDescriptionRole):
                card.choice.setItemIcon(i, picture)
                card.choice.setItemData(i, words, role)
        card.dots.show_steps([each.title for each in lesson.steps], done, self.index)
        card.question.show_text(lesson.question, lesson.plain)
        if self.index and self.height() < em(self, 36):  # the step itself needs the room
            card.question.hide()
        card.eyebrow.setText("Try it" if step.try_it else "")
        card.eyebrow.setVisible(step.try_it)
        card.title.setText(step.title)
        card.text.show_text(step.text, lesson.plain)
        has_results = lesson.experiment_of(self.index) is not None and not self.waits
        card.reset.setVisible(step.try_it or (has_results and self.stage.world_tab is not None))
        card.change.setVisible(has_results)
        card.experiments.setVisible(lesson.plain and step.try_it and len(lesson.experiments) > 1)
        card.back.setEnabled(self.index > 0)
        card.lead_with_next(not self.waits)
        self._write_outcomes()
        self._conceal()
        self._mark()

    def _write_outcomes(self) -> None:
        step, card, answer = self.step, self.card, self.answer
        hidden = f"hidden with the exact answer ({key_for('hide')})."
        card.prediction.setVisible(step.predict is not None)
        card.ask.show_text(step.predict.ask if step.predict else "")
        card.box.setVisible(self.waits)
        if answer is None:
            card.wait("")
        elif self.compared:
            card.compare(answer, self.measuring.outcomes[self.index])
        else:
            why = f"is {hidden}" if self.concealed else "follows when the run has ended."
            card.wait(f"You said: {said(answer)}\nThe comparison {why}")
        if not step.conclusions:
            card.conclude(())
        elif self.concealed:
            card.conclude((), f"The conclusions are {hidden}")
        else:
            findings = self.measuring.findings
            note = "" if findings else "Running the experiments…"
            card.conclude(findings, note, self.lesson.plain)
