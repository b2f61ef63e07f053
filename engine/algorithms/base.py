"""What every algorithm offers to a run."""

import copy
from typing import Any, ClassVar, Self

import numpy as np

from engine import graph
from engine.declare import Declared, option
from engine.exact import Solution
from engine.greedy import ties
from engine.mdp import Array
from engine.model import Model
from engine.policies import resolve_policy

FOREVER = 2**62
POLICY_FORMS = "optimal, random, stick:N, an action's name, painted, or a file"


def policy_option(
    default: str, title: str = "Policy π", role: str = "The policy to evaluate"
) -> Any:
    return option(default, title, f"{role}: {POLICY_FORMS}.")


class Options(Declared):
    other_keys = ("algorithm", "painted")


class Algorithm:
    """A resumable computation. Its clock is the *tick*: one state's update, or one move."""

    name: ClassVar[str]
    title: ClassVar[str]
    rule: ClassVar[str]  # the update, as the textbook writes it
    unit: ClassVar[str]  # what `count` counts
    Options: ClassVar[type[Options]]
    controls: bool = True  # seeks a good policy, rather than the values of a given one

    tick: int
    count: int
    done: bool
    policy: Array | None = None  # the chances π(a | s) of the policy being evaluated
    has_q = True  # whether it can tell how good each action is
    initial = 0.0  # what every estimate starts at
    size = 0  # of a copy, in bytes

    def __init__(self, model: Model, options: Any, painted: str = "") -> None:
        self.model, self.mdp, self.options, self.painted = model, model.mdp, options, painted
        self.remarks: list[str] = []

    def resolve(self, name: str) -> Array:
        policy, remarks = resolve_policy(self.model, name, self.painted)
        self.remarks += remarks
        return policy

    def advance(self, last_tick: int, last_count: int) -> None:
        """Work until either is reached, or all is done."""

    def values(self) -> Array:
        """The estimate for each state, as a new array. NaN where there is none yet."""
        raise NotImplementedError

    def work(self) -> dict[str, int]:
        """Sweeps and backups, or episodes and steps."""
        return {}

    def inherit(self, old: Any, states: Array, theirs: Array) -> None:
        """Start from the estimates that `old` had for the same states before an edit."""

    def warm_up(self) -> None:
        """Load the kernel by doing no work, so that compiling is never timed as work."""

    def estimates(self) -> dict[str, Array]:
        """All the estimates that it keeps of each state's value, by name."""
        return {"": self.values()}

    def q(self, states: Array | None = None) -> Array:
        """Action values, at a cost that grows only with the states asked for. NaN where none."""
        raise NotImplementedError

    def greedy_actions(self, states: Array | None = None) -> Array:
        """Per state and action, whether it is the best by the estimates, or as good."""
        return ties(self.q(states))

    def greedy(self) -> Array:
        """Per state, an action that is greedy for the estimates, or -1 where there are none."""
        return graph.first_action(self.greedy_actions())

    def greedy_mix(self) -> Array:
        """The chances of acting on the estimates alone: evenly among the actions that tie."""
        return self.model.evenly(self.greedy_actions())

    def final_arrows(self) -> Array | None:
        """The actions to draw, if it takes a look at the whole world to choose them."""
        return None

    def automatic(self) -> dict[str, str]:
        """What the options left on auto have come to."""
        return {}

    def unusual(self) -> list[str]:
        """Those of them that are not the textbook's choice."""
        return []

    def target(self) -> Solution:
        """What the estimates should converge to."""
        if self.controls or self.policy is None:
            return self.model.best()
        return self.model.evaluate(self.policy)

    def notes(self, values: Array, target: Solution | None) -> list[str]:
        """What the user must know about these estimates."""
        return list(self.remarks)

    def shared(self) -> dict[int, Any]:
        """What a copy need not copy, by id: things that are never changed in place."""
        return {id(part): part for part in (self.model, self.mdp, self.options, self.policy)}

    def copy(self) -> Self:
        """Everything needed to go on from here, the random generator included."""
        memo = self.shared()
        twin = copy.deepcopy(self, memo)
        fresh = (new for key, new in memo.items() if key != id(new))
        twin.size = sum(new.nbytes for new in fresh if isinstance(new, np.ndarray))
        return twin
