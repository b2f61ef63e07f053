"""Where a student is in each lesson, and the answers given, kept between launches."""

import json
from contextlib import suppress
from typing import Any

from pydantic import BaseModel, Field
from PySide6.QtCore import QSettings

from rlgui.engine.experiments import Answer, Lesson

KEY = "lessons"


class Record(BaseModel):
    step: int = Field(0, ge=0)
    seen: set[int] = set()
    answers: dict[str, Answer] = {}  # by question, so that they outlast edits of other steps
    finished: bool = False

    def answer_at(self, lesson: Lesson, index: int) -> Answer | None:
        return self.answers.get(question_key(lesson, index))

    def waits_at(self, lesson: Lesson, index: int) -> bool:
        return bool(lesson.steps[index].predict) and self.answer_at(lesson, index) is None


def question_key(lesson: Lesson, index: int) -> str:
    step = lesson.steps[index]
    if step.predict is None:
        return ""
    earlier = [other.predict.ask for other in lesson.steps[:index] if other.predict]
    repeats = earlier.count(step.predict.ask)
    return f"{step.predict.kind} {repeats} {' '.join(step.predict.ask.split())}"


class Saved(BaseModel):
    last: str = ""
    records: dict[str, Record] = {}  # by a built-in lesson's name, or a file's path


class Progress:
    def __init__(self, settings: QSettings) -> None:
        self.settings, self.saved = settings, Saved()
        with suppress(ValueError, TypeError):  # none yet, or damaged
            text: Any = settings.value(KEY)
            self.saved = Saved.model_validate(json.loads(text))

    def of(self, source: str) -> Record:
        return self.saved.records.setdefault(source, Record())

    def forget(self, source: str) -> None:
        self.saved.records.pop(source, None)

    def save(self, source: str) -> None:
        self.saved.last = source
        self.settings.setValue(KEY, self.saved.model_dump_json(exclude_defaults=True))
