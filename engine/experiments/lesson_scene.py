"""What a step puts on the workbench, and what the engine measures there."""

from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field

from ..algorithms.machinery import FOREVER
from ..runs import MOST_RUNS, Setup, load_setup, parse_pins
from ..runs.world_file import parse_moment, parse_setup
from ..support import Check, Declared, InputError, carry_on, place, unknown
from ..worlds import Model
from .experiment import Experiment, WorldSource, one_to
from .lesson_figures import Figure, Reading
from .lines import Line, lines_of
from .results import Results
from .trial import Contender

VIEWS = "values chart q policy margin error exact visits traces model termination 3d".split()  # noqa: SIM905


Moment = Annotated[float, Field(allow_inf_nan=True), BeforeValidator(parse_moment)]


class Look(Declared):
    """How the workbench shows a run."""

    view: str | None = None
    select: str | None = None  # a state
    focus: str | None = None  # a run, by its label
    route: bool = False
    arrows: Literal["policy", "greedy"] = "policy"
    panels: tuple[Literal["controls", "inspector", "curves"], ...] = ()

    def verify(self, setup: Setup) -> None:
        world, labels = setup.world, [run.label for run in setup.runs]
        if self.focus not in (None, *labels):
            raise unknown("run", self.focus, labels)
        if self.view not in (None, *VIEWS, *world.layers):
            raise unknown("view", self.view, [*VIEWS, *world.layers])


class Scene(Look):
    world: WorldSource
    rules: dict[str, Any] = Field(default_factory=dict)
    runs: Annotated[tuple[dict[str, Any], ...], one_to(MOST_RUNS)] | None = None
    pins: tuple[Moment, ...] = ()
    after: Moment = 0  # how far it has already run
    hide_exact: bool = False  # if it would give a later step's answer away

    @classmethod
    def following(cls, earlier: "Scene | None", table: dict[str, Any]) -> Self:
        """Without a world, it takes that of the scene before, with its rules and its runs."""
        if earlier and "world" not in table:
            table = {"world": earlier.world, "rules": earlier.rules, "runs": earlier.runs} | table
        return cls.parse(table)

    def experiment(self) -> Experiment:
        """Its runs, each with the one seed that the workbench shows."""
        with place("world"):
            given = self.world
            own = parse_setup(given) if isinstance(given, dict) else load_setup(given)
        with place("rules"):
            world = own.world.but(**self.rules)
        runs = self.runs or [run.run_table() for run in own.runs]
        for number, run in enumerate(runs, 1):
            for key in {"world", *world.options()} & set(run):
                where = "the scene" if key == "world" else "the scene's rules"
                raise InputError(f"run {number}: all runs share '{key}', so it belongs in {where}.")
        if len({str(run.get("painted", "")) for run in runs}) > 1:
            raise InputError("runs: all share one 'painted' policy, so give each the same.")
        return Experiment.parse({"world": world.written(), "runs": runs, "seeds": 1})

    def setup(self) -> Setup:
        return replace(side_by_side(self.experiment()), pins=parse_pins(list(self.pins)))


def side_by_side(experiment: Experiment) -> Setup:
    """As many of an experiment's runs as fit on the workbench, on the world of the first."""
    entries = experiment.entries()
    first = entries[0]
    alike = [e for e in entries if (e.setup.world, e.value) == (first.setup.world, first.value)]
    named = {run.get("label") for run in experiment.runs}
    runs = [replace(e.setup, label=e.label if e.label in named else "") for e in alike]
    return first.setup.with_runs(runs[:MOST_RUNS])


class SceneSource:
    """Runs a scene to read figures off it, by default at the moment `until`."""

    def __init__(self, scene: Scene, until: float, check: Check = carry_on) -> None:
        self.experiment, self.after, self.until = scene.experiment(), scene.after, until
        self.entries, self.check = self.experiment.entries(), check
        self.model = Model(self.entries[0].setup.world, check)
        self._results: dict[float, Results] = {}

    def read(self, figure: Figure) -> Reading:
        return figure.but(at=None).read([self._at(figure.at)])

    def line(self, run: str, moment: float | None = None) -> Line:
        return Figure().line([self._at(moment)], run)[1]

    def _at(self, moment: float | None) -> Results:
        moment = self.until if moment is None else moment
        if moment not in self._results:
            lines = []
            for entry in self.entries:
                until = int(min(moment, FOREVER))
                contender = Contender(entry.setup, self.model, self.experiment, until)
                trials = contender.trials(range(1), self.check)
                lines += [line.plus(trials) for line in lines_of(entry, contender, trials)]
            self._results[moment] = Results(self.experiment, self.entries, lines, len(self.entries))
        return self._results[moment]


def find_in_scene(experiment: Experiment, figure: Figure, run: str) -> None:
    """Refuse a figure that could not be read off a scene."""
    if figure.measure.startswith("flip") or figure.measure == "changed":
        raise InputError(f"'{figure.measure}' compares worlds, so it needs an experiment.")
    with place("at"):
        parse_moment(figure.at or 0)
    figure.but(at=None).locate([experiment], run)
