"""An experiment as its file describes it, and the runs that it stands for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ..runs import PlotStyle, Setup, load_setup
from ..runs.plain_names import run_name
from ..runs.world_file import parse_world
from ..support import InputError, as_read_from, as_written_to, place, read_text, unknown, write_text
from ..support.options import Declared, option
from ..support.toml_files import parse_toml, write_toml
from ..worlds import Model, World

MEASURES = {
    "error": "RMS error against exact",
    "error-all": "RMS error over all states",
    "estimate": "estimate at {}",
    "bias": "bias at {}",
    "variance": "variance at {}",
    "squared-error": "mean squared error at {}",
    "return": "return per episode",
    "length": "steps per episode",
    "reward": "cumulative reward",
    "share": "share of an action",
    "episodes": "episodes",
    "earned": "greedy policy's expected return",
    "coverage": "share of states with an estimate",
    "backups": "backups",
    "values": "value by state",
    "visits": "share of visits by state",
    "choice": "greedy action by state",
}
BY_STATE = "values", "visits", "choice"  # of the end of a run
NO_MEAN_SO_FAR = "variance", "episodes", *BY_STATE
VIEWS = "values", "route", "chart", "q", "policy", "margin", "error", "exact", "visits", "3d"
Measure: Any = Literal[tuple(MEASURES)]
View: Any = Literal[("plot", *VIEWS)]
Axis = Literal["sweeps", "backups", "episodes", "steps", "seconds"]
# These need no new runs.
LOOKS = "title", "measure", "against", "log_y", "arrows", "view", "plot"
OWN_KEYS = "label", "world", "seeds", "sweep", "only"  # of a run, beside those of a [run] table
FORMAT_4 = {
    "action",
    "points",
    "running_mean",
    "median",
    "redraw",
    "unvisited",
    "solved_within",
    "view",
}


MOST_SEEDS = 1_000_000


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


class RunKeys(Declared):
    """What a run may have instead of the experiment's."""

    seeds: int | None = Field(None, ge=1, le=MOST_SEEDS)
    sweep: Sweep | None = None
    only: Literal["", "ordinary", "weighted"] = ""


class Experiment(Declared):
    kind: Literal["experiment"] = "experiment"
    title: str = ""
    measure: Measure = option("error", "Measure", "What goes up the plot.")
    against: Axis | None = option(
        None, "Against", "What goes along it. Auto: sweeps or episodes, or backups for a mix."
    )
    state: str | None = option(None, "State", "Whose estimate is measured. Auto: the start's.")
    action: str | None = option(None, "Action", "Whose share is measured. Auto: optimal ones.")
    seeds: int = option(20, "Seeds", "Runs of each learner.", ge=1, le=MOST_SEEDS)
    redraw: bool = option(
        False, "A new world for each seed", "Draw a bandit, or a swept size's map, afresh."
    )
    points: int = option(100, "Points", "At which a run is measured.", ge=1, le=10_000)
    running_mean: bool = option(
        False, "Mean so far", "The measure's mean from the start of a run to each point."
    )
    median: bool = option(False, "Median", "Over the seeds, instead of the mean.")
    unvisited: Literal["left-out", "initial"] = option(
        "left-out", "Unvisited states", "Have no estimate, or count with their starting value."
    )
    solved_within: float | None = option(
        None,
        "Stop within",
        "End a run once its greedy route takes at most this many times the steps of the optimal "
        "one. Auto: never.",
        ge=1,
    )
    log_x: bool = option(False, "Logarithmic x", "Spread the work axis by powers of ten.")
    log_y: bool = option(False, "Logarithmic y", "Spread the measure by powers of ten.")
    arrows: Literal["policy", "greedy"] = option(
        "policy", "Arrows", "In pictures of a given policy's values: its own, or the greedy ones."
    )
    view: View = option("plot", "Show first", "The plot, or this view of the final pictures.")
    world: WorldSource
    runs: Annotated[tuple[dict[str, Any], ...], one_to(50)]
    sweep: Sweep | None = None
    plot: PlotStyle = Field(default_factory=PlotStyle)

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.median and self.measure == "variance":
            raise InputError("median: the variance is of all seeds together, so it has none.")
        if self.running_mean and self.measure in NO_MEAN_SO_FAR:
            raise InputError(f"running_mean: does not go with the measure '{self.measure}'.")
        return self

    def shared_world(self) -> World:
        """That of the runs which have none of their own."""
        with place("world"):
            return _world(self.world)

    def setups(self) -> list[Setup]:
        """One for each run, checked, and before any sweep."""
        base, setups = self.shared_world(), []
        for number, run in enumerate(self.runs, 1):
            with place(f"run {number}"):
                setups.append(_setup(base, dict(run)))
        return setups

    def entries(self) -> list["Entry"]:
        """Every run at every swept value, checked."""
        setups, entries = self.setups(), []
        for i, (label, name) in enumerate(zip(self.labels(), self.names(setups), strict=True)):
            with place(f"run {i + 1}"):
                own = RunKeys.parse({k: v for k, v in self.runs[i].items() if k in OWN_KEYS[2:]})
                if own.sweep and not self.sweep:
                    raise InputError("sweep: replaces the experiment's, which has none.")
                if own.only and not setups[i].algorithm.has_two_estimates:
                    raise InputError("only: this algorithm keeps one estimate anyway.")
            sweep = own.sweep or self.sweep
            seeds = (own.seeds or self.seeds) if setups[i].algorithm.samples else 1
            option = sweep.option if sweep and varies(sweep, setups[i]) else ""
            if own.sweep and not option:
                raise _not_sweepable(own.sweep, setups[i])
            for value in sweep.values if sweep else (None,):
                setup = at(sweep, setups[i], value)
                entries.append(Entry(label, value, setup, name, i, seeds, sweep, option, own.only))
            if self.redraw:
                self.seeded(entries[-1], 1)
        if self.sweep and not any(entry.option for entry in entries):
            raise _not_sweepable(self.sweep, entries[0].setup)
        return entries

    def seeded(self, entry: "Entry", offset: int) -> Setup:
        """The run of an entry with its own seed plus this offset, as it would be alone."""
        setup = entry.setup.reseeded(offset)
        if not self.redraw:
            return setup
        if entry.option == "size":
            return at(entry.sweep, setup, entry.value, offset)
        return replace(setup, world=setup.world.redrawn(offset))

    def labels(self) -> list[str]:
        """For CSV, JSON and a lesson's checks: each run's own, or one made of the keys it sets."""
        labels, swept = [], self.sweep and self.sweep.option
        hidden = "algorithm", "episodes", "painted", *OWN_KEYS, swept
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
            keys = [key.replace("-", "_") for key in run if key not in (*hidden, *OWN_KEYS[2:])]
            names.append(str(run.get("label") or run_name(setup, keys)))
        return _numbered(names)

    def has_runs_of(self, other: "Experiment") -> bool:
        """Whether they differ only in their looks and their runs' labels."""
        runs = [[unlabelled(run) for run in each.runs] for each in (self, other)]
        keys = (key for key in type(self).model_fields if key not in (*LOOKS, "runs"))
        return runs[0] == runs[1] and all(getattr(self, k) == getattr(other, k) for k in keys)

    def records(self, measure: str) -> bool:
        """What is costly to follow or to keep is only recorded on request."""
        costly = measure in ("earned", *BY_STATE) or self.median or self.running_mean
        return measure == self.measure or not costly

    def also_gives(self, other: "Experiment") -> bool:
        """Whether its runs are all that the other needs."""
        return other.has_runs_of(self) and self.records(other.measure)

    def changed(self, **changes: Any) -> "Experiment":
        """Like `but`, less the label and the limits of an axis that now shows something else."""
        if changes.get("measure", self.measure) != self.measure:  # what no longer goes with it
            measure = changes["measure"]
            changes = {
                "running_mean": self.running_mean and measure not in NO_MEAN_SO_FAR
            } | changes
            changes = {"median": self.median and measure != "variance"} | changes
        new, stale = self.but(**changes), ""
        along = [each.sweep.option if each.sweep else each.against for each in (self, new)]
        stale += "x" * (along[0] != along[1])
        stale += "y" * ((self.measure, self.state) != (new.measure, new.state))
        keys = (f"{axis}_{key}" for axis in stale for key in ("label", "min", "max", "scale"))
        if stale or new.world != self.world:  # other numbers, which may lie far outside
            new = new.but(plot=new.plot.but(y_min=None, y_max=None))
        return new.but(plot=new.plot.but(**dict.fromkeys(keys)))

    def beside(self, file: Path) -> "Experiment":
        """Checked, and with the files that it names looked for beside the one it was read from."""
        experiment = self.parse(as_read_from(file, self.written()))
        experiment.entries()
        return experiment


def varies(sweep: Sweep, setup: Setup) -> bool:
    """Whether the swept option is one of this run's."""
    return sweep.option in (*setup.world.sweepable(), *setup.options.options())


def at(sweep: Sweep | None, setup: Setup, value: float | None, draw: int = 0) -> Setup:
    """The setup with the swept option at this value."""
    if sweep is None or value is None or not varies(sweep, setup):
        return setup
    with place("sweep"):
        if sweep.option not in setup.world.sweepable():
            return setup.but(**{sweep.option: value})
        return replace(setup, world=setup.world.swept(sweep.option, value, sweep.shape, draw))


def _not_sweepable(sweep: Sweep, setup: Setup) -> InputError:
    names = [*setup.world.sweepable(), *setup.options.options()]
    return unknown("option to sweep", sweep.option, names)


@dataclass(frozen=True)
class Entry:
    label: str
    value: float | None  # of the swept option
    setup: Setup
    name: str  # the label, for people to read
    run: int  # its place among the experiment's
    seeds: int
    sweep: Sweep | None
    option: str  # the swept one, if the run has it
    only: str  # the one of its estimates to show

    @property
    def unit(self) -> str:
        """What its budget counts."""
        options = self.setup.options
        by_steps = getattr(options, "steps", None) is not None and options.episodes is None  # type: ignore[attr-defined]
        return "steps" if by_steps else f"{self.setup.algorithm.unit}s"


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
    world = _world(run["world"]) if "world" in run else world
    run = {key: value for key, value in run.items() if key not in OWN_KEYS}
    world = world.but(**{key: run.pop(key) for key in list(run) if key in world.options()})
    setup = Setup.of(world, run)
    budget = (getattr(setup.options, key, 0) for key in ("episodes", "steps"))
    if all(amount is None for amount in budget):  # seeds must all stop at the same point
        usual = 100_000 if world.short_episodes else 500
        episodes = Model(world).given_episodes if world.given else usual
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
    newer = FORMAT_4 & table.keys() or any(run.keys() & OWN_KEYS[2:] for run in experiment.runs)
    return write_toml(table, max([4 if newer else 2 if "plot" in table else 1, *formats]))
