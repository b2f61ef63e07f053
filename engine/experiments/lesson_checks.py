"""A sentence with blanks, and the figures that fill them and must bear it out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from string import Template
from typing import Any, ClassVar, cast

from ..support import Declared, InputError, place, unknown
from .experiment import Experiment
from .lesson_figures import Figure, Reading
from .results import Results

Figures = Mapping[str, Figure]
_NEVER = "|(?!)(?P<escaped>)(?P<braced>)(?P<invalid>)"  # groups that a Template must have


class Blanks(Template):
    """{{name}}, since a dollar sign begins mathematics."""

    pattern = cast(Any, r"\{\{\s*(?P<named>[^\W\d]\w*)\s*\}\}" + _NEVER)


@dataclass(frozen=True)
class Finding:
    passed: bool
    sentence: str

    def to_json(self) -> dict[str, object]:
        return {"passed": self.passed, "sentence": " ".join(self.sentence.split())}


class NotConfirmed(Exception):
    """A figure is not as the lesson expects."""


def verify_figures(figures: Figures, find: Callable[[Figure, str], object]) -> list[str]:
    """Refuse figures that could not be read, and name the blanks that they fill."""
    earlier: list[str] = []
    blanks = []
    for name, figure in figures.items():
        with place(name):
            for run in figure.run, figure.versus or figure.run:
                find(figure, run)
            for other in figure.needs:
                if other not in earlier:
                    raise InputError(f"'{other}' is not a figure given before this one.")
        earlier.append(name)
        blanks += [name, f"{name}_which"] + [f"{name}_expected"] * (figure.equals is not None)
    return blanks


def verify_bounds(figures: Figures) -> None:
    if not any(figure.bounds for figure in figures.values()):
        raise InputError("it cannot fail; give a figure 'equals', 'above' or 'below'.")


def verify_blanks(text: Template, blanks: list[str]) -> None:
    if not text.is_valid():
        raise InputError("says: a $ begins a figure's name; write $$ for the sign itself.")
    for blank in text.get_identifiers():
        if blank not in blanks:
            raise unknown("figure", blank, blanks)


def read_figures(
    figures: Figures, read: Callable[[Figure], Reading]
) -> tuple[dict[str, float], dict[str, str]]:
    """Their values, and the text for each blank."""
    values: dict[str, float] = {}
    blanks: dict[str, str] = {}
    complaints = []
    for name, figure in figures.items():
        reading = figure.relative(read(figure), values)
        values[name] = reading.value
        complaints.append(figure.complaint(reading, values))
        blanks |= {name: figure.text(reading.value), f"{name}_which": reading.which}
        if (expected := figure.equals) is not None:
            expected = values[expected] if isinstance(expected, str) else expected
            blanks[f"{name}_expected"] = figure.text(expected)
    if any(complaints):
        raise NotConfirmed("; ".join(filter(None, complaints)))
    return values, blanks


def failure(error: InputError | NotConfirmed) -> Finding:
    if isinstance(error, NotConfirmed):
        return Finding(False, f"Not confirmed: {error}.")
    return Finding(False, f"Could not be checked: {error}")  # such as a state that is not there


class Claim(Declared):
    """One check: a conclusion that is drawn only if the experiments bear it out."""

    template: ClassVar[type[Template]] = Blanks

    says: str
    figures: dict[str, Figure]

    def verify(self, experiments: Sequence[Experiment]) -> None:
        """Refuse a check that could not be judged, or could not fail."""
        blanks = verify_figures(self.figures, lambda figure, run: figure.locate(experiments, run))
        verify_bounds(self.figures)
        verify_blanks(self.template(self.says), blanks)

    def judge(self, results: Sequence[Results]) -> Finding:
        try:
            _, blanks = read_figures(self.figures, lambda figure: figure.read(results))
        except (InputError, NotConfirmed) as error:
            return failure(error)
        return Finding(True, self.template(self.says).substitute(blanks))
