"""A lesson: a question, some paragraphs, experiments, and conclusions that must be measured."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import Annotated, Literal

from pydantic import AfterValidator

from ..support import Declared, InputError, built_in, is_file, parse_toml, place, read_text, unknown
from .experiment import Experiment, one_to
from .lesson_figures import Figure
from .results import Results


def _unwrapped(text: str) -> str:
    """A file may break its lines anywhere; only a blank line ends a paragraph."""
    return "\n\n".join(" ".join(part.split()) for part in re.split(r"\n\s*\n", text.strip()))


Prose = Annotated[str, AfterValidator(_unwrapped)]


@dataclass(frozen=True)
class Finding:
    passed: bool
    sentence: str


class Claim(Declared):
    """One check: a conclusion with blanks, and the figures that fill them and must bear it out."""

    says: Prose
    figures: dict[str, Figure]

    def verify(self, experiments: Sequence[Experiment]) -> None:
        """Refuse a check that could not be judged, or could not fail."""
        earlier: list[str] = []
        blanks = []
        for name, figure in self.figures.items():
            with place(name):
                for run in filter(None, (figure.run, figure.versus)):
                    figure.locate(experiments, run)
                for other in figure.needs:
                    if other not in earlier:
                        raise InputError(f"'{other}' is not a figure given before this one.")
            earlier.append(name)
            blanks += [name, f"{name}_which"] + [f"{name}_expected"] * (figure.equals is not None)
        if not any(figure.bounds for figure in self.figures.values()):
            raise InputError("it cannot fail; give a figure 'equals', 'above' or 'below'.")
        if not Template(self.says).is_valid():
            raise InputError("says: a $ begins a figure's name; write $$ for the sign itself.")
        for blank in Template(self.says).get_identifiers():
            if blank not in blanks:
                raise unknown("figure", blank, blanks)

    def judge(self, results: Sequence[Results]) -> Finding:
        values: dict[str, float] = {}
        blanks: dict[str, str] = {}
        complaints = []
        for name, figure in self.figures.items():
            try:
                reading = figure.read(results, values)
            except InputError as error:  # such as a state that the world turns out not to have
                return Finding(False, f"Could not be checked: {error}")
            values[name] = reading.value
            complaints.append(figure.complaint(reading.value, values))
            blanks |= {name: figure.text(reading.value), f"{name}_which": reading.which}
            if (expected := figure.equals) is not None:
                expected = values[expected] if isinstance(expected, str) else expected
                blanks[f"{name}_expected"] = figure.text(expected)
        if any(complaints):
            return Finding(False, f"Not confirmed: {'; '.join(filter(None, complaints))}.")
        return Finding(True, Template(self.says).substitute(blanks))


class Lesson(Declared):
    kind: Literal["lesson"]
    title: str
    question: Prose
    text: Prose
    try_next: tuple[Prose, ...] = ()
    opens_on: Literal["pictures", "plot"] = "pictures"
    experiments: Annotated[tuple[Experiment, ...], one_to(3)]
    checks: Annotated[tuple[Claim, ...], one_to(50)]


def built_in_lessons() -> dict[str, Path]:
    return built_in("lessons")


def load_lesson(source: str | Path) -> Lesson:
    """Read a built-in lesson by its name, its number or both, or a lesson file."""
    path = source if isinstance(source, Path) else _find(source)
    with place(source):
        table = parse_toml(read_text(path))
        if table.get("kind") != "lesson":
            raise InputError('is not a lesson, which would have kind = "lesson".')
        lesson = Lesson.parse(table)
        experiments = []
        for index, experiment in enumerate(lesson.experiments, 1):
            with place(f"experiment {index}"):
                experiments.append(experiment.beside(path))
        for index, claim in enumerate(lesson.checks, 1):
            with place(f"check {index}"):
                claim.verify(experiments)
        return lesson.but(experiments=experiments)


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
