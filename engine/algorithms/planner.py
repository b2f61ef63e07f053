"""What the planners share: sweeping through the states, and knowing when to stop."""

from typing import Any, ClassVar, Literal

import numpy as np

from engine import graph
from engine.algorithms.base import Algorithm, Options
from engine.declare import option
from engine.exact.blend import blend
from engine.exact.endless import Survey, survey
from engine.greedy import avoid_cycles, largest, ties
from engine.mdp import Array
from engine.model import Model

MOST_SWEEPS = 1_000_000


class PlannerOptions(Options):
    tolerance: float = option(
        1e-6, "Tolerance θ", "Stop when no value changed by as much in a sweep.", gt=0
    )
    sweeps: int | None = option(
        None, "Sweeps", "Stop after exactly this many. Auto: at the tolerance.", ge=0, le=10**9
    )


class SweepOptions(PlannerOptions):
    order: Literal["synchronous", "in-place"] = option(
        "synchronous", "Sweep order", "Read the last sweep's values, or each new one at once."
    )


class Planner(Algorithm):
    unit = "sweep"
    Options: ClassVar[type[Options]] = SweepOptions

    def __init__(self, model: Model, options: Any, painted: str = "") -> None:
        super().__init__(model, options, painted)
        self.V = self.mdp.with_endings(np.full(model.n_states, options.initial))
        self.before = self.V.copy()  # V as this sweep found it
        self.tick = self.count = self.backups = 0
        self.change = np.nan  # the largest in this sweep
        self.converged = False
        self.done = options.sweeps == 0
        self.in_place = getattr(options, "order", "in-place") == "in-place"

    def update(self, start: int, stop: int) -> tuple[float, int]:
        """Do this part of a sweep. Returns the largest change and the number of backups."""
        raise NotImplementedError

    def warm_up(self) -> None:
        self.update(0, 0)

    def begin_sweep(self) -> None:
        self.before[:], self.change = self.V, 0.0

    def end_sweep(self) -> None:
        self.converged = self.change < self.options.tolerance

    def advance(self, last_tick: int, last_count: int) -> None:
        n = self.mdp.n_states
        while not self.done and self.tick < last_tick and self.count < last_count:
            start = self.tick % n
            stop = min(n, start + last_tick - self.tick)
            if start == 0:
                self.begin_sweep()
            change, backups = self.update(start, stop)
            self.change = max(self.change, change)
            self.backups += backups
            self.tick += stop - start
            if stop == n:
                self.count += 1
                self.end_sweep()
                if self.options.sweeps is None:
                    self.done = self.converged or self.count == MOST_SWEEPS
                else:
                    self.done = self.count == self.options.sweeps

    @property
    def source(self) -> Array:
        """The values that backups read."""
        return self.V if self.in_place else self.before

    @property
    def last_state(self) -> int | None:
        return (self.tick - 1) % self.mdp.n_states if self.tick else None

    def read_by(self, s: int) -> tuple[Array, bool]:
        """The values that s read in this sweep (True), or that it would read now (False)."""
        if self.last_state is None:
            return self.V, False
        if s > self.last_state:
            return self.source, False
        return np.concatenate([self.source[:s], self.before[s:]]), True

    def set_aside_endless(self, policy: Array | None = None) -> Survey | None:
        """At γ = 1 give ±∞ to the states that have no finite value; sweeps then skip them.
        Not when a number of sweeps is asked for: k sweeps have a finite answer."""
        if self.mdp.gamma < 1 or self.options.sweeps is not None:
            return None
        mdp = self.mdp if policy is None else blend(self.mdp, policy)
        links = self.model.links if policy is None else graph.predecessors(mdp)
        land, V = survey(mdp, links, self.model.check), self.V[: mdp.n_states]
        V[np.isinf(V)] = self.options.initial
        if policy is not None:
            V[land.rest >= 0] = 0  # a loop without rewards would keep any value for ever
        np.copyto(V, land.endless, where=np.isinf(land.endless))
        return land

    def values(self) -> Array:
        return self.V[: self.mdp.n_states].copy()

    def near_ties(self, Q: Array) -> Array:
        """The actions that the tolerance cannot tell from the best. At γ = 1 standing still
        may beat the way to the goal by that much."""
        return ties(Q) | ((largest(Q) - self.options.tolerance)[:, None] <= Q)

    def greedy(self) -> Array:
        if self.mdp.gamma < 1:
            return super().greedy()
        Q = self.q()
        first = graph.first_action(ties(Q))
        return avoid_cycles(self.mdp, self.model.links, first, self.near_ties(Q), largest(Q))

    def greedy_mix(self) -> Array:
        return self.model.always(self.greedy()) if self.converged else super().greedy_mix()

    def work(self) -> dict[str, int]:
        return {"sweeps": self.count, "backups": self.backups}

    def inherit(self, old: "Planner", states: Array, theirs: Array) -> None:
        finite = np.isfinite(old.V[theirs]) & np.isfinite(self.V[states])
        # A new cell starts at the lowest value around, or it would lure its neighbours.
        if finite.any():
            self.V[: self.mdp.n_states][np.isfinite(self.values())] = old.V[theirs[finite]].min()
        self.V[states[finite]] = old.V[theirs[finite]]

    def why_off(self) -> str:
        """How the values can have settled away from the exact answer."""
        if self.mdp.gamma < 1:
            return "A smaller tolerance gets nearer."
        return (
            "With γ = 1, a loop without rewards can hold on to a wrong value; "
            "if there is none, a smaller tolerance gets nearer."
        )

    def notes(self, values: Array, target: Array | None) -> list[str]:
        notes = super().notes(values, target)
        if self.done and not self.converged:
            notes.append(f"Stopped after {self.count:,} sweeps, before the values had settled.")
        elif self.done and target is not None:
            finite = np.isfinite(target)
            gap = np.abs(values[finite] - target[finite]).max(initial=0)
            if gap > 1e-3 * max(1, np.abs(target[finite]).max(initial=0)):
                why = self.why_off()
                notes.append(f"The values settled up to {gap:.3g} from the exact answer. {why}")
        return notes
