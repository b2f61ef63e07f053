"""One step of a lesson: a short text, something to look at, and perhaps a prediction."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Literal

from ..support import Declared, InputError, place, unknown
from .experiment import Experiment
from .lesson_predictions import Prediction, parse_prediction
from .lesson_scene import Scene, find_in_scene


class Step(Declared):
    """With neither a scene nor an experiment, it keeps what the step before it shows."""

    title: str
    text: str
    scene: Scene | None = None
    experiment: int | str | None = None  # its number from 1, or its title; once read, its number
    opens_on: Literal["plot", "pictures"] = "plot"
    predict: Prediction | None = None
    try_it: bool = False  # the controls show
    conclusions: bool = False  # those of the lesson's checks follow its text

    @property
    def sets_stage(self) -> bool:
        return self.scene is not None or self.experiment is not None

    def experiment_among(self, experiments: Sequence[Experiment]) -> Experiment | None:
        return experiments[self.experiment - 1] if isinstance(self.experiment, int) else None


CLOSING = Step.model_construct(title="What the experiments found", text="", conclusions=True)


def read_steps(tables: Sequence[dict[str, Any]], experiments: Sequence[Experiment]) -> list[Step]:
    steps: list[Step] = []
    for number, table in enumerate(tables, 1):
        with place(step_name(number, table.get("title"))):
            steps.append(_step(dict(table), steps, experiments))
    return steps


def step_name(number: int, title: object) -> str:
    return f"step {number}" + (f" ({title[:40]})" if title and isinstance(title, str) else "")


def _step(table: dict[str, Any], earlier: list[Step], experiments: Sequence[Experiment]) -> Step:
    last_scene = next((step.scene for step in reversed(earlier) if step.scene), None)
    for key, parse in (
        ("scene", partial(Scene.following, last_scene)),
        ("predict", parse_prediction),
    ):
        if isinstance(table.get(key), dict):
            with place(key):
                table[key] = parse(table[key])
    if "experiment" in table:
        if "scene" in table:
            raise InputError("has both a scene and an experiment; give each a step of its own.")
        table["experiment"] = _number_of(table["experiment"], experiments)
    step = Step.parse(table)
    stage = next((each for each in (step, *reversed(earlier)) if each.sets_stage), None)
    if stage is None:
        raise InputError("the first step needs a scene or an experiment.")
    if step.scene:
        with place("scene"):
            step.scene.verify(step.scene.setup())
    with place("predict"):
        if step.predict and stage.scene:
            step.predict.verify(partial(find_in_scene, stage.scene.experiment()), has_scene=True)
            if step.predict.then:
                step.predict.then.verify(stage.scene.setup())
        elif step.predict and (own := stage.experiment_among(experiments)):
            step.predict.verify(lambda figure, run: figure.locate([own], run), has_scene=False)
    return step


def _number_of(name: Any, experiments: Sequence[Experiment]) -> int:
    titles = [experiment.title for experiment in experiments]
    if not experiments:
        raise InputError("experiment: the lesson has none; head each with [[experiments]].")
    if isinstance(name, str):
        if name not in titles:
            raise unknown("experiment", name, titles)
        return titles.index(name) + 1
    if type(name) is not int or not 1 <= name <= len(titles):
        raise InputError(f"experiment: should be a title, or a number from 1 to {len(titles)}.")
    return name
