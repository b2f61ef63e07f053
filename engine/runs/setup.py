"""All that a world file holds: a world, and how to run on it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..algorithms import ALGORITHMS
from ..algorithms.machinery import Algorithm, Options
from ..support import InputError, unknown
from ..worlds import Model, World


@dataclass(frozen=True)
class Setup:
    world: World
    algorithm: type[Algorithm]
    options: Options
    painted: str = ""  # the policy that the name "painted" stands for

    @classmethod
    def of(cls, world: World, run: Mapping[str, Any] | None = None) -> "Setup":
        """`run` is a [run] table. Without an algorithm in it, one that suits the world."""
        usual = {} if "algorithm" in (run or {}) else world.usual_run
        options = usual | {key.replace("-", "_"): value for key, value in (run or {}).items()}
        name, painted = options.pop("algorithm"), options.pop("painted", "")
        if not isinstance(name, str) or name not in ALGORITHMS:
            raise unknown("algorithm", name, ALGORITHMS)
        if not isinstance(painted, str):
            raise InputError("painted: should be text.")
        return cls(world, ALGORITHMS[name], ALGORITHMS[name].Options.parse(options), painted)

    @property
    def title(self) -> str:
        return self.world.title

    @property
    def uses_painted(self) -> bool:
        return "painted" in self.options.written().values()

    def run_table(self) -> dict[str, Any]:
        painted = {"painted": self.painted} if self.painted else {}
        return {"algorithm": self.algorithm.name, **self.options.written(), **painted}

    def but(self, **changes: Any) -> "Setup":
        """A copy with options of the world or of the algorithm changed."""
        rules = {k: changes.pop(k) for k in list(changes) if k in type(self.world).model_fields}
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
        return Setup.of(self.world, {"algorithm": name, "painted": self.painted, **kept})

    def reseeded(self, offset: int) -> "Setup":
        """The same run with a later seed, if it has one."""
        seed = getattr(self.options, "seed", None)
        return self if seed is None else self.but(seed=seed + offset)

    def start(self, model: Model) -> Algorithm:
        return self.algorithm(model, self.options, self.painted)
