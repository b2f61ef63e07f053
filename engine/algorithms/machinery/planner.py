"""What the planners share: sweeping through the states, and knowing when to stop."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from ...exact import TINY, Solution, Survey, blend, survey
from ...mdp import Array, action_values, first_action, only, predecessors
from ...mdp.greedy_actions import avoid_cycles, largest, may_circle_for_free, ties, without_circling
from ...support import count, inline, number, power_above
from ...worlds import Model
from . import defaults
from .algorithm import Algorithm
from .convergence import agrees, balanced_loops, safe_start, sweeps_to_go
from .options import Options, SweepOptions


@inline
def states_between(start: int, stop: int) -> range:
    return range(np.uint64(start), np.uint64(stop))  # unsigned: Numba then skips a test


@inline
def replace_value(V: Array, s: int, value: float, noise: float) -> float:
    """Returns the change. Rounding can keep the last digits going round for ever, so a change
    below a share `noise` of the value does not count."""
    change, V[s] = abs(value - V[s]), value
    return change if change > noise * abs(value) else 0.0


class Planner(Algorithm):
    """`V` holds the values less the MDP's baseline, which in most worlds is 0."""

    Options: ClassVar[type[Options]] = SweepOptions

    def __init__(self, model: Model, options: Any, painted: str = "") -> None:
        super().__init__(model, options, painted)
        self.mdp, self.initial = model.centred, options.initial or 0.0
        self.tolerance = options.tolerance or defaults.first_tolerance(model)
        self.noise = 0.0 if options.tolerance or options.sweeps is not None else defaults.NOISE
        self.precision = defaults.NEAR if self.controls else defaults.ROUGH  # enough to stop
        self.V = self.mdp.with_terminal(np.full(model.n_states, self.initial - self.mdp.baseline))
        self.before = self.V.copy()  # V as this sweep found it
        self.tick = self.count = self.backups = 0
        self.change = np.nan  # the largest in this sweep
        self.converged = self.swings = False
        self.earlier: Array | None = None  # V some sweeps ago, if it might come round again
        self.solved_after: int | None = None
        self.done = options.sweeps == 0
        self.in_place = getattr(options, "order", "in-place") == "in-place"
        self.prepare()

    def prepare(self) -> None:
        self.start_safely(self.set_aside_endless())

    @property
    def diverged(self) -> bool:  # type: ignore[override]
        return self.done and not self.solved_after and bool(np.isnan(self.V).any())

    def update(self, start: int, stop: int) -> tuple[float, int]:
        """Do this part of a sweep. Returns the largest change and the number of backups."""
        raise NotImplementedError

    def warm_up(self) -> None:
        self.update(0, 0)

    def advance(self, last_tick: int, last_count: int) -> None:
        n = self.mdp.n_states
        while not self.done and self.tick < last_tick and self.count < last_count:
            start = self.tick % n
            stop = min(n, start + last_tick - self.tick)
            if start == 0:
                self.begin_sweep()
                if self.done:
                    break
                self.before[:], self.change = self.V, 0.0
            change, backups = self.update(start, stop)
            self.change = max(self.change, change)
            self.backups += backups
            self.tick += stop - start
            if stop == n:
                self.count += 1
                self.end_sweep()
                if self.options.sweeps is None:
                    self.done = self.converged or self.swings or self.count == defaults.MOST_SWEEPS
                else:
                    self.done = self.count == self.options.sweeps
                self.done |= self.has_done_its_share()

    def has_done_its_share(self) -> bool:
        """By a budget of its own, other than sweeps."""
        return False

    def begin_sweep(self) -> None:
        self.shortcut(self.count, self.policy)

    def end_sweep(self) -> None:
        self.converged = self.unsettled < self.tolerance and not self.tighten(self.unsettled)
        if self.earlier is not None and not self.converged:
            self.swings = np.allclose(self.V, self.earlier, rtol=0, atol=1e-9 * self.change)
            if self.count.bit_count() == 1:  # Brent's way to find a cycle of any length
                self.earlier = self.V.copy()

    @property
    def unsettled(self) -> float:
        """What is held against the tolerance."""
        return self.change

    def tighten(self, change: float) -> bool:
        """Make a tolerance on auto finer, if stopping now would miss the exact answer."""
        if self.options.tolerance or self.options.sweeps is not None or change < TINY:
            return False
        if self.is_near(self.target(), self.precision):
            return False
        self.tolerance, self.precision = power_above(change, TINY) / 100, defaults.EXACT
        return True

    def is_near(self, exact: Solution, precision: float) -> bool:
        actions = ties(action_values(self.mdp, self.V))
        if self.controls:
            actions |= only(self.mdp, self.greedy())
        return agrees(exact, self.V[: self.mdp.n_states], actions, precision)

    def shortcut(self, sweeps: int, policy: Array | None) -> bool:
        """Jump to where these sweeps are heading, if that was asked for or they would not get
        there: to the values of the policy or, with none, to the optimal ones."""
        asked = self.options.solve_after
        due = defaults.SOLVE_AFTER[2 * (policy is None) :]
        if sweeps != asked and (asked or self.options.sweeps is not None or sweeps not in due):
            return False
        left = defaults.MOST_SWEEPS - self.count
        if policy is not None:
            left = min(left, int(defaults.MOST_BACKUPS / np.count_nonzero(policy)))
        gamma = self.mdp.gamma
        if not asked and gamma < 1 and sweeps_to_go(1, 1 - gamma, 1e-16) < left:
            return False  # the discount alone sees to it
        exact = (self.model.optimal() if policy is None else self.model.evaluate(policy)).centred
        V = self.V[: self.mdp.n_states]
        if np.isnan(exact).any():  # episodes too long for floating point are too long for sweeps
            self.take_over(self.target())
            self.solved_after = sweeps
            return True
        known = np.isfinite(exact) & np.isfinite(V)
        gap = np.abs(V[known] - exact[known]).max(initial=0)
        if not asked and sweeps_to_go(gap, self.change, self.tolerance) < left:
            return False
        V[known], self.solved_after = exact[known], sweeps
        return True

    def take_over(self, exact: Solution) -> None:
        self.V[: self.mdp.n_states], self.change = exact.centred, 0.0
        self.converged = self.done = True

    @property
    def source(self) -> Array:
        """The values that backups read."""
        return self.V if self.in_place else self.before

    @property
    def last_state(self) -> int | None:
        return (self.tick - 1) % self.mdp.n_states if self.tick else None

    def last_updated(self) -> int | None:
        return self.last_state

    def read_by(self, s: int) -> tuple[Array, bool]:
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
        links = self.model.links if policy is None else predecessors(mdp)
        land, V = survey(mdp, links, self.model.check), self.V[: mdp.n_states]
        V[np.isinf(V)] = self.initial
        if policy is not None:
            V[land.rest >= 0] = 0  # a loop without rewards would keep any value for ever
        np.copyto(V, land.endless, where=np.isinf(land.endless))
        return land

    def start_safely(self, land: Survey | None) -> None:
        """At γ = 1, values that are maximised find the right answer only from some starts."""
        if land is None:
            return
        if self.options.initial is not None:
            self.earlier = self.V.copy() if may_circle_for_free(self.mdp) else None
        elif start := safe_start(self.model, land):
            self.initial = start
            self.V[: self.mdp.n_states][np.isfinite(land.endless) & (land.rest < 0)] = start

    def values(self) -> Array:
        return self.V[: self.mdp.n_states] + self.mdp.baseline

    def q(self, states: Array | None = None) -> Array:
        return action_values(self.mdp, self.V, states) + self.mdp.baseline

    def greedy_actions(self, states: Array | None = None) -> Array:
        # Sweeping in place leaves equal actions apart by about the last change.
        unsure = 10 * self.change if self.converged and self.change > 0 else 0.0
        return ties(action_values(self.mdp, self.V, states), 1e-7, unsure)

    def near_ties(self, Q: Array, change: float) -> Array:
        """The actions that values still changing by this much cannot tell from the best. At γ = 1
        standing still may beat the way to the goal by that much."""
        return ties(Q) | ((largest(Q) - np.fmin(self.tolerance, 1e3 * change))[:, None] <= Q)

    def greedy(self) -> Array:
        if self.solved_after and self.policy is None:
            return self.model.optimal().policy  # which may know a lead that Q rounds away
        Q = action_values(self.mdp, self.V)
        tied = ties(Q)
        near = tied if self.mdp.gamma < 1 else self.near_ties(Q, self.unsettled)
        return avoid_cycles(self.mdp, self.model.links, first_action(tied), near, largest(Q))

    def greedy_mix(self) -> Array:
        return self.model.always(self.greedy()) if self.converged else super().greedy_mix()

    def final_arrows(self) -> Array | None:
        if not (self.converged and may_circle_for_free(self.mdp)):
            return None
        choice, finite = self.greedy(), np.isfinite(self.values())[:, None]
        tied = (self.greedy_actions() | only(self.mdp, choice)) & finite
        return without_circling(self.mdp, self.model.links, tied, choice)

    def work(self) -> dict[str, int]:
        return {"sweeps": self.count, "backups": self.backups}

    def automatic(self) -> dict[str, str]:
        return {
            "initial": number(self.initial),
            "tolerance": number(self.tolerance),
            "solve_after": f"{self.solved_after:,}" if self.solved_after else "never",
        }

    def unusual(self) -> list[str]:
        chosen = self.initial, self.tolerance != defaults.TOLERANCE, self.solved_after
        return [name for name, so in zip(self.automatic(), chosen, strict=True) if so]

    def can_inherit(self) -> bool:
        return super().can_inherit() and not (self.controls and balanced_loops(self.model).any())

    def inherit(self, old: "Planner", states: Array, theirs: Array) -> None:
        carried, V = old.V[theirs] + (old.mdp.baseline - self.mdp.baseline), self.V
        finite = np.isfinite(carried) & np.isfinite(V[states])
        # A new cell starts at the lowest value around, or it would lure its neighbours.
        if finite.any():
            V[: self.mdp.n_states][np.isfinite(self.values())] = carried[finite].min()
        V[states[finite]] = carried[finite]

    # What it shows of itself.

    def narrate(self, earlier: int) -> str:
        settled = " The values have settled." * (self.done and self.converged and not self.diverged)
        whole = self.tick % self.mdp.n_states == 0
        return self.story(f"Sweep {earlier + self.count + (not whole):,}", whole) + settled

    def story(self, sweep: str, whole: bool) -> str:
        if whole:
            return f"{sweep} updated every state; the largest change was {number(self.change)}."
        s = self.last_state or 0
        old, new = (number(V[s] + self.mdp.baseline) for V in (self.read_by(s)[0], self.V))
        return f"{sweep}: the value of {self.model.label(s)} went from {old} to {new}."

    def highlight(self, unit: str) -> tuple[Sequence[int], str]:
        last = self.last_state
        return [last] if unit == "state" and last is not None else [], "just updated"

    def why_off(self) -> str:
        """How the values can have settled away from the exact answer."""
        if self.earlier is not None:
            return (
                "With γ = 1 a loop whose rewards add up to nothing can hold on to a wrong value. "
                "Leave the starting value and the tolerance on auto."
            )
        return "A smaller tolerance gets nearer." if self.options.tolerance else ""

    def notes(self, values: Array, target: Solution | None) -> list[str]:
        notes, sweeps = super().notes(values, target), count(self.count, "sweep")
        if self.initial and self.options.initial is None:
            notes.append(
                f"The values start at {number(self.initial)}: with γ = 1, a loop whose rewards add "
                "up to nothing would keep a start of 0 from ever coming down."
            )
        if self.solved_after:
            why = "" if self.options.solve_after else "Sweeping alone would take too long here. "
            after = count(self.solved_after, "sweep")
            notes.append(f"{why}After {after} the equations were solved directly.")
        if self.diverged:
            notes.append(f"Stopped after {sweeps}, because some values diverged.")
        elif self.swings:
            notes.append(
                f"Stopped after {sweeps}, as the values would swing for ever: with "
                "γ = 1 a loop whose rewards add up to nothing hands its starting values round. "
                "Start lower, or leave the starting value on auto."
            )
        elif self.done and not self.converged:
            notes.append(f"Stopped after {sweeps}, before the values had settled.")
        elif self.done and target is not None and not self.is_near(target, defaults.ROUGH):
            finite = np.isfinite(target.values)
            gap = np.abs(self.V[: len(finite)][finite] - target.centred[finite]).max(initial=0)
            if gap > 1e-12 * self.model.reward_span:  # else 0 has only been rounded another way
                notes.append(
                    f"The values settled up to {number(gap, 3)} from the exact answer, which is "
                    f"enough to matter here. {self.why_off()}".strip()
                )
        return notes
