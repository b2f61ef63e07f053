"""What a step asks the student to predict. The right answer is always measured."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress
from math import inf, isfinite
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from ..mdp import Array
from ..support import Declared, InputError, place, unknown
from .experiment import one_to
from .lesson_checks import (
    Blanks,
    Finding,
    NotConfirmed,
    failure,
    read_figures,
    verify_blanks,
    verify_bounds,
    verify_figures,
)
from .lesson_figures import Figure, Reading, wrong_states
from .lesson_scene import Look, Moment, SceneSource
from .lines import Line
from .results import Results

Answer = float | str  # a number; or a choice, a state or an action
Source = SceneSource | Results
Layer = Literal["value", "exact", "visits", "error"]
MOST_LISTED = 2


@dataclass(frozen=True)
class Outcome:
    finding: Finding  # the explanation, or why there is none
    shown: str = ""  # the right answer, in words
    right: tuple[Answer, ...] = ()  # all that tie
    within: float = 0

    def accepts(self, answer: Answer) -> bool:
        if isinstance(answer, str):
            return answer in self.right
        numbers = (right for right in self.right if not isinstance(right, str))
        return any(abs(answer - right) <= self.within + 1e-12 for right in numbers)


class Prediction(Declared):
    kind: str
    ask: str
    explain: str
    until: Moment = inf  # how far the workbench then runs
    then: Look | None = None  # how it then shows the run
    figures: dict[str, Figure] = Field(default_factory=dict)

    def verify(self, find: Callable[[Figure, str], object], has_scene: bool) -> None:
        for name, figure in self.figures.items():
            if figure.experiment is not None:
                raise InputError(f"{name}: experiment: a step's figures are read off its own.")
        blanks = verify_figures(self.figures, find)
        with place("explain"):
            verify_blanks(Blanks(self.explain), blanks)
        for key in {"until", "then"} & self.model_fields_set if not has_scene else ():
            raise InputError(f"'{key}' goes with a scene, not with an experiment.")

    def measure(self, source: Source) -> Outcome:
        def read(figure: Figure) -> Reading:
            return figure.read([source]) if isinstance(source, Results) else source.read(figure)

        try:
            values, blanks = read_figures(self.figures, read)
            finding = Finding(True, Blanks(self.explain).substitute(blanks))
            return Outcome(finding, *self._right(source, values))
        except (InputError, NotConfirmed) as error:
            return Outcome(failure(error))

    def _right(self, source: Any, values: dict[str, float]) -> tuple[Any, ...]:
        """The rest of an Outcome."""
        raise NotImplementedError


class NumberPrediction(Prediction):
    answer: str  # the name of a figure
    within: float | None = Field(None, ge=0)  # otherwise a tenth of it

    def verify(self, find: Callable[[Figure, str], object], has_scene: bool) -> None:
        super().verify(find, has_scene)
        if not self.figures:
            raise InputError("'figures' is missing; the answer is the name of one.")
        if self.answer not in self.figures:
            with place("answer"):
                raise unknown("figure", self.answer, self.figures)

    def _right(self, source: Source, values: dict[str, float]) -> tuple[Any, ...]:
        value, figure = values[self.answer], self.figures[self.answer]
        if not isfinite(value):
            raise NotConfirmed(f"{figure} has no finite value")
        return figure.text(value), (value,), abs(value) / 10 if self.within is None else self.within


class ChoicePrediction(Prediction):
    choices: Annotated[tuple[str, ...], one_to(6)]
    answer: str  # the choice that the figures' bounds bear out

    def verify(self, find: Callable[[Figure, str], object], has_scene: bool) -> None:
        super().verify(find, has_scene)
        if len(set(self.choices)) < max(len(self.choices), 2):
            raise InputError("choices: should be at least two, and all different.")
        if self.answer not in self.choices:
            with place("answer"):
                raise unknown("choice", self.answer, self.choices)
        verify_bounds(self.figures)

    def _right(self, source: Source, values: dict[str, float]) -> tuple[Any, ...]:
        return self.answer, (self.answer,)


class _OnThePicture(Prediction):
    run: str = ""  # otherwise the first

    def verify(self, find: Callable[[Figure, str], object], has_scene: bool) -> None:
        if not has_scene:
            raise InputError(f"the kind '{self.kind}' needs a scene, not an experiment.")
        super().verify(find, has_scene)
        find(Figure(), self.run)


class CellPrediction(_OnThePicture):
    highest: Layer | None = None
    lowest: Layer | None = None
    any: Literal["wrong", "unvisited", "updated"] | None = None
    takes: str | None = None  # an action, which is greedy there
    within: float = Field(1e-5, ge=0)  # of the highest or lowest, to tie with it

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if [self.highest, self.lowest, self.any, self.takes].count(None) != 3:
            raise InputError("needs exactly one of 'highest', 'lowest', 'any' and 'takes'.")
        return self

    def _right(self, source: SceneSource, values: dict[str, float]) -> tuple[Any, ...]:
        drawn = np.zeros(source.model.n_states, bool)  # only these can be clicked
        for sheet in source.model.sheets:
            drawn[sheet.states[(sheet.states >= 0) & (sheet.states < len(drawn))]] = True
        states = self._states(source, source.line(self.run), drawn) & drawn
        if states[drawn].all() or not states.any():
            raise NotConfirmed(f"{'every' if states.any() else 'no'} state would be a right answer")
        labels = tuple(compress(source.model.labels, states))
        many = len(labels) > MOST_LISTED
        return f"any of {len(labels)} states" if many else " or ".join(labels), labels

    def _states(self, source: SceneSource, line: Line, drawn: Array) -> Array:
        snapshot, actions = line.snapshot, source.model.actions
        assert snapshot.target is not None
        if self.takes is not None:
            if self.takes not in actions:
                raise unknown("action", self.takes, actions)
            return snapshot.arrows(np.arange(len(drawn)))[:, actions.index(self.takes)]
        match self.any:
            case "wrong":
                return wrong_states(line)
            case "unvisited":
                return np.isnan(line.values)
            case "updated":
                before = source.line(self.run, source.after).values
                old, new = np.nan_to_num([before, line.values], nan=snapshot.algorithm.initial)
                return old != new
        numbers = {
            "value": line.values,
            "exact": snapshot.target.values,
            "visits": snapshot.algorithm.visits().astype(float),
            "error": np.abs(snapshot.error),
        }[self.highest or self.lowest or ""] * (1 if self.highest else -1)
        return numbers >= numbers.max(where=drawn & ~np.isnan(numbers), initial=-inf) - self.within


class ArrowPrediction(_OnThePicture):
    state: str

    def _right(self, source: SceneSource, values: dict[str, float]) -> tuple[Any, ...]:
        state = source.model.state(self.state)
        (greedy,) = source.line(self.run).snapshot.arrows(np.array([state]))
        if not (actions := tuple(compress(source.model.actions, greedy))):
            raise NotConfirmed(f"the run has no greedy action in {self.state}")
        return " or ".join(actions), actions


KINDS: dict[str, type[Prediction]] = {
    "number": NumberPrediction,
    "choice": ChoicePrediction,
    "cell": CellPrediction,
    "arrow": ArrowPrediction,
}


def parse_prediction(table: dict[str, Any]) -> Prediction:
    if "kind" not in table:
        raise InputError(f"'kind' is missing; choose from {', '.join(KINDS)}.")
    if not isinstance(kind := table["kind"], str) or kind not in KINDS:
        raise unknown("kind", kind, KINDS)
    return KINDS[kind].parse(table)
