"""A lesson: a question, steps to do, and conclusions that must be measured."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from ..support import (
    Check,
    Declared,
    InputError,
    as_read_from,
    built_in,
    carry_on,
    is_file,
    parse_toml,
    place,
    read_text,
    unknown,
)
from .experiment import Experiment, one_to
from .lesson_checks import Claim, Finding, failure
from .lesson_format_1 import PlainLesson, Prose
from .lesson_predictions import Outcome
from .lesson_scene import SceneSource
from .lesson_steps import CLOSING, Step, read_steps
from .results import Results


class LessonFile(Declared):
    kind: Literal["lesson"]
    title: str
    question: Prose
    steps: Annotated[tuple[dict[str, Any], ...], one_to(30)]
    experiments: Annotated[tuple[Experiment, ...], one_to(10)] = ()
    checks: Annotated[tuple[Claim, ...], one_to(50)] = ()


@dataclass(frozen=True)
class Lesson:
    title: str
    question: str
    steps: tuple[Step, ...]
    experiments: tuple[Experiment, ...]
    checks: tuple[Claim, ...]
    plain: bool  # its texts are not Markdown

    def stage_of(self, index: int) -> int:
        """The step whose scene or experiment this one shows."""
        return max(i for i in range(index + 1) if self.steps[i].sets_stage)

    def experiment_of(self, index: int) -> Experiment | None:
        return self.steps[self.stage_of(index)].experiment_among(self.experiments)

    def reached(self, index: int) -> float:
        """How far a step's scene has run when the step begins."""
        first = self.stage_of(index)
        asked = [step.predict.until for step in self.steps[first:index] if step.predict]
        return asked[-1] if asked else scene.after if (scene := self.steps[first].scene) else 0


def built_in_lessons() -> dict[str, Path]:
    return built_in("lessons")


def load_lesson(source: str | Path) -> Lesson:
    """Read a built-in lesson by its name, its number or both, or a lesson file."""
    path = source if isinstance(source, Path) else _find(source)
    with place(source):
        table = parse_toml(read_text(path))
        if table.get("kind") != "lesson":
            raise InputError('is not a lesson, which would have kind = "lesson".')
        plain = "steps" not in table and bool(set(table) & {"text", "try_next", "opens_on"})
        file = PlainLesson.parse(table) if plain else LessonFile.parse(as_read_from(path, table))
        experiments = []
        for index, experiment in enumerate(file.experiments, 1):
            with place(f"experiment {index}"):
                experiments.append(experiment.beside(path))
        for index, claim in enumerate(file.checks, 1):
            with place(f"check {index}"):
                claim.verify(experiments)
        steps = (
            file.steps() if isinstance(file, PlainLesson) else read_steps(file.steps, experiments)
        )
        if file.checks and not any(step.conclusions for step in steps):
            steps.append(CLOSING)
        return Lesson(file.title, file.question, (*steps,), (*experiments,), file.checks, plain)


def _find(source: str) -> Path:
    lessons = built_in_lessons()
    for name, path in lessons.items():
        digits, _, words = name.partition("-")
        if source.lstrip("0") in (name.lstrip("0"), digits.lstrip("0"), words):
            return path
    if not is_file(source) and not Path(source).suffix:
        raise unknown("lesson or file", source, lessons)
    return Path(source)


def judge(lesson: Lesson, results: Sequence[Results]) -> list[Finding]:
    """A finding for each check. `results` are those of the lesson's experiments, in order."""
    if len(results) < len(lesson.experiments) or any(r.finished < r.planned for r in results):
        return [Finding(False, "Not checked: the experiments did not finish.")] * len(lesson.checks)
    return [claim.judge(results) for claim in lesson.checks]


def measure_step(
    lesson: Lesson, index: int, results: Sequence[Results], check: Check = carry_on
) -> Outcome | None:
    """The outcome of its prediction, or else of its scene if that names a state in vain.
    Among `results` must be those of its experiment, if it has one."""
    step, stage = lesson.steps[index], lesson.steps[lesson.stage_of(index)]
    if stage.scene is None:
        own = next(each for each in results if each.experiment == lesson.experiment_of(index))
        return step.predict.measure(own) if step.predict else None
    try:
        until = step.predict.until if step.predict else 0
        source = SceneSource(stage.scene.but(after=lesson.reached(index)), until, check)
        for look in step.scene, step.predict and step.predict.then:
            if look and look.select is not None:
                with place("select"):
                    source.model.state(look.select)
        for entry in source.entries:
            entry.setup.start(source.model)  # finds a policy or a start that is not there
    except InputError as error:
        return Outcome(failure(error))
    return step.predict.measure(source) if step.predict else None
