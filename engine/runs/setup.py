"""All that a world file holds: a world, and how to run on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ..algorithms import ALGORITHMS
from ..algorithms.machinery import Algorithm, Options
from ..support import InputError, unknown
from ..worlds import Model, World
from .plot_style import PlotStyle

MOST_RUNS, MOST_PINS = 4, 6


class Method(NamedTuple):
    """What a run has of its own, when it shares its world with others."""

    algorithm: type[Algorithm]
    options: Options
    label: str


@dataclass(frozen=True)
class Setup:
    world: World
    algorithm: type[Algorithm]
    options: Options
    painted: str = ""  # the policy that the name "painted" stands for
    label: str = ""  # the user's name for the run
    beside: tuple[Method, ...] = ()  # the runs side by side with this one
    pins: tuple[float, ...] = ()  # its moments side by side: sweeps or episodes, or ∞ for its end
    plots: Mapping[str, PlotStyle] = field(default_factory=dict)  # by the curve's name

    def __post_init__(self) -> None:
        if len(self.beside) >= MOST_RUNS:
            raise InputError(f"At most {MOST_RUNS} runs fit side by side.")
        if len(self.pins) > MOST_PINS:
            raise InputError(f"At most {MOST_PINS} moments fit side by side.")
        if self.pins and self.beside:
            raise InputError("Pinned moments are those of one run, so none can be beside it.")

    @classmethod
    def of(cls, world: World, run: Mapping[str, Any] | None = None) -> "Setup":
        """`run` is a [run] table. Without an algorithm in it, one that suits the world."""
        usual = {} if "algorithm" in (run or {}) else world.usual_run
        options = usual | {key.replace("-", "_"): value for key, value in (run or {}).items()}
        name, painted = options.pop("algorithm"), options.pop("painted", "")
        if not isinstance(name, str) or name not in ALGORITHMS:
            raise unknown("algorithm", name, ALGORITHMS)
        label = options.pop("label", "")
        for key, text in ("painted", painted), ("label", label):
            if not isinstance(text, str):
                raise InputError(f"{key}: should be text.")
        algorithm = ALGORITHMS[name]
        return cls(world, algorithm, algorithm.Options.parse(options), painted, label)

    @property
    def runs(self) -> list["Setup"]:
        """Each of those side by side, as it would be alone."""
        methods = Method(self.algorithm, self.options, self.label), *self.beside
        return [Setup(self.world, m.algorithm, m.options, self.painted, m.label) for m in methods]

    def with_runs(self, runs: Sequence["Setup"]) -> "Setup":
        """These side by side, on its own world."""
        first, *others = (Method(run.algorithm, run.options, run.label) for run in runs)
        return replace(self, **first._asdict(), beside=tuple(others))

    def with_run(self, index: int, run: "Setup") -> "Setup":
        """One of its runs changed. A change to the world reaches all of them."""
        runs = self.runs
        runs[index] = run
        return replace(self, world=run.world, painted=run.painted).with_runs(runs)

    @property
    def title(self) -> str:
        return self.world.title

    @property
    def uses_painted(self) -> bool:
        return "painted" in self.options.written().values()

    def run_table(self) -> dict[str, Any]:
        painted = {"painted": self.painted} if self.painted else {}
        label = {"label": self.label} if self.label else {}
        return {"algorithm": self.algorithm.name, **self.options.written(), **painted, **label}

    def but(self, **changes: Any) -> "Setup":
        """A copy with options of the world or of the algorithm changed."""
        keys = type(self.world).model_fields.keys() - self.options.options().keys()
        rules = {key: changes.pop(key) for key in list(changes) if key in keys}
        world = self.world.but(**rules) if rules else self.world
        return replace(self, world=world, options=self.options.but(**changes))

    def using(self, name: str) -> "Setup":
        """Another algorithm, keeping the settings that it shares with this one."""
        if name not in ALGORITHMS:
            raise unknown("algorithm", name, ALGORITHMS)
        fields = ALGORITHMS[name].Options.model_fields
        kept = {key: value for key, value in self.options.written().items() if key in fields}
        usual = Setup.of(self.world)
        if name == usual.algorithm.name and usual.algorithm.unit != self.algorithm.unit:
            kept |= usual.options.written()  # back to the world's usual way
        # A name that mentions the old algorithm would no longer be true.
        label = "" if self.algorithm.title.lower() in self.label.lower() else self.label
        return Setup.of(
            self.world, {"algorithm": name, "painted": self.painted, "label": label, **kept}
        )

    def reseeded(self, offset: int) -> "Setup":
        """The same run with a later seed, if it has one."""
        seed = getattr(self.options, "seed", None)
        return self if seed is None else self.but(seed=seed + offset)

    def start(self, model: Model) -> Algorithm:
        return self.algorithm(model, self.options, self.painted)
