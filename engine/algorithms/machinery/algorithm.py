"""What every algorithm offers to a run."""

import copy
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from ...exact import Solution
from ...mdp import Array, first_action, resting, start_value, ties
from ...worlds import Model, resolve_policy
from .options import Options
from .shown_episode import Episode
from .update_log import BOOTSTRAP, UPDATE, Notation


class Estimate(NamedTuple):
    """A row of the inspector's table."""

    name: str
    action: int  # or -1 for the state's value
    value: float
    half_width: float | None  # of its 95% interval, if it has one
    visits: int


class Algorithm:
    """A resumable computation. Its clock is the *tick*: one state's update, or one step."""

    name: ClassVar[str]
    title: ClassVar[str]
    rule: ClassVar[str]  # the update, as the textbook writes it
    Options: ClassVar[type[Options]]
    unit: ClassVar[str] = "sweep"  # what `count` counts
    step_units: ClassVar[tuple[str, ...]] = ("state", "sweep")  # for Step; the first is a tick
    samples: ClassVar[bool] = False  # learns from random experience, so that its seeds differ
    progress: ClassVar[tuple[str, ...]] = ("change", "error")  # its curves, its own measure first
    rival: ClassVar[str] = ""  # the algorithm that it is most often set beside
    has_two_estimates: ClassVar[bool] = False  # of each value
    learns_policy: ClassVar[bool] = False  # itself, rather than values to be greedy for
    controls: bool = True  # seeks a good policy, rather than the values of a given one

    tick: int
    count: int
    done: bool
    policy: Array | None = None  # the probabilities π(a | s) of the policy being evaluated
    has_q = True  # whether it can tell how good each action is
    initial = 0.0  # what every estimate starts at
    start = -1  # the state in which all its episodes begin, if not as the world has it
    backups, change, diverged = 0, np.nan, False
    steps_ahead = 1  # whose rewards are in a target before it bootstraps
    main_source = BOOTSTRAP  # what the log calls the updates of the estimates that it shows
    size = 0  # of a copy, in bytes

    def __init__(self, model: Model, options: Any, painted: str = "") -> None:
        self.model = model = model.phases[0]
        self.mdp, self.options, self.painted = model.mdp, options, painted
        self.remarks = model.world.notes + [
            f"{options.options()[name].title} has no effect with these options."
            for name in options.unused_options
            if name in options.written()
        ]
        if model.world.changes and not self.samples:
            self.remarks.append(
                "The world changes only as a learner takes steps. This is for how it begins."
            )

    @property
    def phase(self) -> int:
        """How many of the world's scheduled changes have happened."""
        return self.model.phases.index(self.model)

    @property
    def has_policy(self) -> bool:
        """Whether it has an opinion on which actions are best."""
        return self.has_q or self.learns_policy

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

    def can_inherit(self) -> bool:
        """At γ = 1, a loop without rewards would keep an outdated value for ever."""
        return self.mdp.gamma < 1 or not resting(self.model.mdp, self.model.links).any()

    def inherit(self, old: Any, states: Array, theirs: Array) -> None:
        """Start from the estimates that `old` had for the same states before an edit."""

    def warm_up(self) -> None:
        """Load the kernel by doing no work, so that compiling is never timed as work."""
        self.advance(0, 0)

    def start_value(self, values: Array) -> float:
        """The expected return of one of its episodes, according to `values`."""
        return start_value(self.mdp, values) if self.start < 0 else float(values[self.start])

    def estimates(self) -> dict[str, Array]:
        """All the estimates that it keeps of each state's value, by name."""
        return {"": self.values()}

    def q(self, states: Array | None = None) -> Array:
        """Action values, at a cost that grows only with the states asked for. NaN where none."""
        raise NotImplementedError

    def greedy_actions(self, states: Array | None = None) -> Array:
        """Per state and action, whether it is greedy for the estimates."""
        return ties(self.q(states))

    def greedy(self) -> Array:
        """Per state, an action that is greedy for the estimates, or -1 where there are none."""
        return first_action(self.greedy_actions())

    def greedy_mix(self) -> Array:
        """The probabilities of acting on the estimates alone: evenly among the actions that tie."""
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
            return self.model.optimal()
        return self.model.evaluate(self.policy)

    def true_values(self, target: Solution) -> Array:
        """The values that it estimates: the target's, unless states share their estimates."""
        return target.values

    def best_return(self) -> tuple[str, float]:
        """The most that a policy of its kind can expect, and what to call that."""
        return "optimal", self.start_value(self.model.optimal().values)

    def in_each_phase(self) -> list[Self]:
        """Itself in the world as that is at first, and after each scheduled change."""
        twins = [copy.copy(self) for _ in self.model.phases[: None if self.samples else 1]]
        for twin, model in zip(twins, self.model.phases, strict=False):
            if self.samples:
                twin.model, twin.mdp = model, model.mdp
        return twins

    # What it shows of itself.

    @property
    def layers(self) -> tuple[str, ...]:
        """What a picture of it can show, beside values, their error and the exact ones."""
        return ("q", "margin") * self.has_q + ("visits",) * self.samples

    def narrate(self, earlier: int) -> str:
        """What just happened, after `earlier` sweeps or episodes before an edit."""
        return ""

    def notes(self, values: Array, target: Solution | None) -> list[str]:
        """What the user must know about these estimates."""
        return list(self.remarks)

    def completed(self, unit: str) -> tuple[int, bool]:
        """How many of a step unit are done, and whether the next has begun."""
        return self.count, self.tick % self.mdp.n_states > 0

    def read_by(self, s: int) -> tuple[Array, bool]:
        """The V that a backup of s read in this sweep (True), or that it would read now (False)."""
        values = self.values()
        return self.mdp.with_terminal(np.where(np.isnan(values), self.initial, values)), False

    def backup_policy(self) -> Array | None:
        """The policy whose average a backup is; None if it is the maximum."""
        return self.policy

    def highlight(self, unit: str) -> tuple[Sequence[int], str]:
        """The states to point out when stepping by this unit, and why."""
        return (), ""

    def last_updated(self) -> int | None:
        """The state that its latest tick was about."""
        return None

    def notation(self, source: int) -> Notation:
        """Of the target of an update that the log has under this source."""
        return Notation()

    def probabilities(self, states: Array | None = None) -> Array | None:
        """π(a | s), if it has learned to act by probabilities that are worth drawing."""
        return None

    def sharing_with(self, states: Array) -> Array:
        """For each of these, the first of the states that have the same estimate."""
        return states

    def traces(self) -> Array | None:
        """The eligibility trace of each entry of its table, if it has them."""
        return None

    def tried(self) -> Array:
        """Per state and action, whether it is in a model that it has learned."""
        return np.zeros((self.mdp.n_states, self.mdp.n_actions), bool)

    def learned_transitions(self, states: Array) -> Array | None:
        """If it learns a model, what that holds for these states: a row for each transition, of
        state, action, next state (n_states if terminal) and how often it was seen."""
        return None

    def episode(self) -> Episode | None:
        """The one being played, or just ended."""
        return None

    def visits(self) -> Array:
        return np.full(self.mdp.n_states, np.nan)

    def action_visits(self, s: int) -> Array | None:
        """How often it has taken each action there, if it counts that."""
        return None

    def score(self) -> tuple[int, float, int, int]:
        """Of the episodes from its own start: how many, their total return, wins and losses."""
        return 0, 0.0, 0, 0

    def updates(self, steps: int | None = None) -> Array:
        """The update log, oldest first: all of it, or that of the last few steps."""
        return np.zeros(0, UPDATE)

    def stop_logging(self) -> None:
        """Nobody is going to ask about single updates."""

    def estimates_of(self, s: int) -> tuple[list[Estimate], str]:
        """What it has learned about a state, and a remark on that."""
        return [], ""

    def weights_of(self, s: int) -> tuple[Array, Array] | None:
        """A histogram of importance weights: their sizes, from 0, and how many had each."""
        return None

    def undecided(self) -> Array:
        """The states whose two best estimates are too close to call."""
        return np.zeros(self.mdp.n_states, bool)

    def shared(self) -> dict[int, Any]:
        """What a copy need not copy, by id: things that are never changed in place."""
        parts = *self.model.phases, self.mdp, self.options, self.policy
        return {id(part): part for part in parts}

    def copy(self) -> Self:
        """Everything needed to go on from here, the random generator included."""
        memo = self.shared()
        twin = copy.deepcopy(self, memo)
        fresh = (new for key, new in memo.items() if key != id(new))
        twin.size = sum(new.nbytes for new in fresh if isinstance(new, np.ndarray))
        return twin
