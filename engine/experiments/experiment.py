"""An experiment as its file describes it, and the runs that it stands for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from ..runs import PlotStyle, Setup, load_setup
from ..runs.plain_names import run_name
from ..runs.world_file import parse_world
from ..support import InputError, as_read_from, as_written_to, place, read_text, unknown, write_text
from ..support.options import Declared, option
from ..support.toml_files import parse_toml, write_toml
from ..worlds import World

MEASURES = {
    "error": "RMS error against exact",
    "estimate": "estimate at {}",
    "bias": "bias at {}",
    "variance": "variance at {}",
    "squared-error": "mean squared error at {}",
    "return": "return per episode",
    "length": "steps per episode",
    "earned": "greedy policy's expected return",
    "coverage": "share of states with an estimate",
    "backups": "backups",
}
Measure: Any = Literal[tuple(MEASURES)]
Axis = Literal["sweeps", "backups", "episodes", "steps", "seconds"]
LOOKS = ("title", "measure", "against", "log_y", "arrows", "plot")  # these need no new runs


def one_to(most: int) -> AfterValidator:
    """A limit on a list's length, with a plainer complaint than pydantic's own."""

    def counted(items: tuple[Any, ...]) -> tuple[Any, ...]:
        if not 1 <= len(items) <= most:
            raise InputError(f"needs at least one and at most {most}, not {len(items)}.")
        return items

    return AfterValidator(counted)


def _is_a_world(world: Any) -> Any:
    if not isinstance(world, str | dict):
        raise InputError("should be a name, a file, or a table with a world's keys.")
    return world


WorldSource = Annotated[str | dict[str, Any], BeforeValidator(_is_a_world)]


class Sweep(Declared):
    option: str
    values: Annotated[tuple[float, ...], one_to(200)]
    shape: str = "two-exits"  # the generator, when the option is "size"


class Experiment(Declared):
    kind: Literal["experiment"] = "experiment"
    title: str = ""
    measure: Measure = option("error", "Measure", "What goes up the plot.")
    against: Axis | None = option(
        None, "Against", "What goes along it. Auto: sweeps or episodes, or backups for a mix."
    )
    state: str | None = option(None, "State", "Whose estimate is measured. Auto: the start's.")
    seeds: int = option(20, "Seeds", "Runs of each learner.", ge=1, le=10_000)
    log_x: bool = option(False, "Logarithmic x", "Spread the work axis by powers of ten.")
    log_y: bool = option(False, "Logarithmic y", "Spread the measure by powers of ten.")
    arrows: Literal["policy", "greedy"] = option(
        "policy", "Arrows", "In pictures of a given policy's values: its own, or the greedy ones."
    )
    world: WorldSource
    runs: Annotated[tuple[dict[str, Any], ...], one_to(50)]
    sweep: Sweep | None = None
    plot: PlotStyle = Field(default_factory=PlotStyle)

    def setups(self) -> list[Setup]:
        """One for each run, checked, and before any sweep."""
        with place("world"):
            base = _world(self.world)
        setups = []
        for number, run in enumerate(self.runs, 1):
            with place(f"run {number}"):
                setups.append(_setup(base, dict(run)))
        return setups

    def entries(self) -> list["Entry"]:
        """Every run at every swept value, checked."""
        setups, values = self.setups(), self.sweep.values if self.sweep else (None,)
        entries = [
            Entry(label, value, self.at(setup, value), name)
            for setup, label, name in zip(setups, self.labels(), self.names(setups), strict=True)
            for value in values
        ]
        if self.sweep and not any(self.varies(entry.setup) for entry in entries):
            setup = entries[0].setup
            names = [*setup.world.sweepable(), *setup.options.options()]
            raise unknown("option to sweep", self.sweep.option, names)
        return entries

    def labels(self) -> list[str]:
        """For CSV, JSON and a lesson's checks: each run's own, or one made of the keys it sets."""
        labels, swept = [], self.sweep and self.sweep.option
        hidden = "algorithm", "episodes", "painted", "label", "world", swept
        for run in self.runs:
            options = [f"{key} {value}" for key, value in run.items() if key not in hidden]
            labels.append(str(run.get("label") or ", ".join([str(run.get("algorithm")), *options])))
        return _numbered(labels)

    def names(self, setups: Sequence[Setup]) -> list[str]:
        """The same for people to read, such as "Q-learning, α 0.5"."""
        names, hidden = [], {self.sweep and self.sweep.option}
        if len({getattr(setup.options, "episodes", None) for setup in setups} - {None}) < 2:
            hidden.add("episodes")
        for run, setup in zip(self.runs, setups, strict=True):
            keys = [key.replace("-", "_") for key in run if key not in hidden]
            names.append(str(run.get("label") or run_name(setup, keys)))
        return _numbered(names)

    def has_runs_of(self, other: "Experiment") -> bool:
        """Whether they differ only in their looks and their runs' labels."""
        runs = [[unlabelled(run) for run in each.runs] for each in (self, other)]
        keys = (key for key in type(self).model_fields if key not in (*LOOKS, "runs"))
        return runs[0] == runs[1] and all(getattr(self, k) == getattr(other, k) for k in keys)

    def records(self, measure: str) -> bool:
        """The greedy policy's return is costly to follow, so it is only recorded on request."""
        return measure != "earned" or self.measure == "earned"

    def changed(self, **changes: Any) -> "Experiment":
        """Like `but`, less the label and the limits of an axis that now shows something else."""
        new, stale = self.but(**changes), ""
        along = [each.sweep.option if each.sweep else each.against for each in (self, new)]
        stale += "x" * (along[0] != along[1])
        stale += "y" * ((self.measure, self.state) != (new.measure, new.state))
        keys = (f"{axis}_{key}" for axis in stale for key in ("label", "min", "max", "scale"))
        return new.but(plot=new.plot.but(**dict.fromkeys(keys)))

    def beside(self, file: Path) -> "Experiment":
        """Checked, and with the files that it names looked for beside the one it was read from."""
        experiment = self.parse(as_read_from(file, self.written()))
        experiment.entries()
        return experiment

    def varies(self, setup: Setup) -> bool:
        """Whether the swept option is one of this run's."""
        names = {*setup.world.sweepable(), *setup.options.options()}
        return self.sweep is not None and self.sweep.option in names

    def at(self, setup: Setup, value: float | None) -> Setup:
        """The setup with the swept option at this value."""
        if self.sweep is None or value is None or not self.varies(setup):
            return setup
        with place("sweep"):
            if (name := self.sweep.option) not in setup.world.sweepable():
                return setup.but(**{name: value})
            return replace(setup, world=setup.world.swept(name, value, self.sweep.shape))


@dataclass(frozen=True)
class Entry:
    label: str
    value: float | None  # of the swept option
    setup: Setup
    name: str  # the label, for people to read


def unlabelled(run: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in run.items() if key != "label"}


def _numbered(names: list[str]) -> list[str]:
    """Those that are taken already get their run's number."""
    unique: list[str] = []
    for number, name in enumerate(names, 1):
        while name in unique:
            name += f" ({number})"
        unique.append(name)
    return unique


def _world(source: Any) -> World:
    if isinstance(source, dict):
        (world := parse_world(source)).verify()
        return world
    return load_setup(str(source)).world


def _setup(world: World, run: dict[str, Any]) -> Setup:
    """A run's table is a [run] table that may also have a label, a world and a world's options."""
    if "algorithm" not in run:
        raise InputError("'algorithm' is missing.")
    run.pop("label", None)
    world = _world(run.pop("world")) if "world" in run else world
    world = world.but(**{key: run.pop(key) for key in list(run) if key in world.options()})
    setup = Setup.of(world, run)
    if getattr(setup.options, "episodes", 0) is None:  # seeds must all stop at the same point
        episodes = 100_000 if world.short_episodes else 500
        setup = replace(setup, options=setup.options.but(episodes=episodes))
    return setup


def load_experiment(path: Path) -> Experiment:
    with place(path):
        text = read_text(path)
    return read_experiment(path, text)


def read_experiment(path: Path, text: str) -> Experiment:
    with place(path):
        table = parse_toml(text)
        if table.get("kind", "experiment") != "experiment" or "map" in table:
            raise InputError("is not an experiment, which would have a world and runs.")
        return Experiment.parse(table).beside(path)


def save_experiment(path: Path, experiment: Experiment) -> None:
    write_text(path, experiment_text(path, experiment))


def experiment_text(path: Path, experiment: Experiment) -> str:
    table = {"kind": experiment.kind} | as_written_to(path, experiment.written())
    given = [experiment.world, *(run.get("world") for run in experiment.runs)]
    formats = [parse_world(world).format for world in given if isinstance(world, dict)]
    return write_toml(table, max([2 if "plot" in table else 1, *formats]))
