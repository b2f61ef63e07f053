"""Policy iteration (Sutton & Barto, §4.3): evaluate the policy, make it greedy, and repeat until
it stays the same."""

import zlib
from collections.abc import Sequence
from itertools import compress
from typing import Any, Literal

import numpy as np

from ...exact import Solution
from ...mdp import Array, action_values, avoid_cycles, first_action, largest, ties
from ...support import count, option
from ..machinery import Planner, SweepOptions, agrees, policy_option
from .policy_evaluation import policy_evaluation


class IterationOptions(SweepOptions):
    policy: str = policy_option("random", "First policy π", "The policy to start from")
    evaluation_sweeps: int | None = option(
        None, "Sweeps a round k", "Improve after this many. Auto: evaluate to the tolerance.", ge=1
    )
    rounds: int | None = option(
        None, "Rounds", "Stop after this many improvements. Auto: when one changes nothing.", ge=1
    )
    evaluation: Literal["warm", "restart"] = option(
        "warm", "Evaluation starts", "From the last policy's values, or afresh."
    )
    backup: Literal["policy", "all"] = option(
        "policy",
        "Actions backed up",
        "Those that the policy takes, or all: more work, same values.",
    )
    ties: Literal["first", "keep"] = option(
        "first", "On a tie", "Take the first of the greedy actions, or keep the current one."
    )


class PolicyIteration(Planner):
    name, title, rival = "policy-iteration", "Policy iteration", "value-iteration"
    rule = "Evaluate π, then π(s) ← argmaxₐ Σ p(s′,r|s,a) [r + γ V(s′)]"
    Options = IterationOptions
    step_units = ("state", "sweep", "round")
    policy: Array

    def prepare(self) -> None:
        model, options = self.model, self.options
        self.land = self.set_aside_endless()
        if options.evaluation_sweeps:
            self.start_safely(self.land)
        self.tied = np.zeros((model.n_states, self.mdp.n_actions), bool)
        self.near = self.tied.copy()
        self.best = np.zeros(model.n_states)
        self.flipped = np.zeros(model.n_states, bool)  # by the last improvement
        self.improving = False  # in the current sweep, or in the one just ended
        self.evaluated = False  # whether V has settled for this policy
        self.last_change = 0.0  # in the latest sweep of evaluation
        self.rounds = self.round_sweeps = 0
        self.seen: list[int] = []
        self.policy = self.resolve(options.policy)

    @property
    def round_is_over(self) -> bool:
        return self.improving and self.tick % self.mdp.n_states == 0

    def begin_sweep(self) -> None:
        self.improving = self.evaluated or self.round_sweeps == self.options.evaluation_sweeps
        if self.round_sweeps == 0 and not self.improving:
            V = self.V[: self.mdp.n_states]
            if self.options.evaluation == "restart":
                V[np.isfinite(V)] = self.initial - self.mdp.baseline
            if self.land is not None:
                if self.options.evaluation_sweeps is None:
                    self.set_aside_endless(self.policy)
                else:  # nothing else would clear what an earlier, worse policy left behind
                    V[np.isinf(V)] = self.initial
                    V[(self.land.rest >= 0) & (V < 0)] = 0
                np.copyto(V, self.land.endless, where=np.isinf(self.land.endless))
        elif not self.improving and self.options.evaluation_sweeps is None:
            self.shortcut(self.round_sweeps, self.policy)

    def update(self, start: int, stop: int) -> tuple[float, int]:
        if not self.improving:
            part = self.source, self.V, start, stop, self.noise
            return policy_evaluation(self.mdp, self.policy, *part, self.options.backup == "all")
        Q = action_values(self.mdp, self.V, np.arange(start, stop))
        self.tied[start:stop], self.best[start:stop] = ties(Q), largest(Q)
        self.near[start:stop] = self.near_ties(Q, self.last_change)
        return 0.0, int(self.model.n_allowed[start:stop].sum())

    def end_sweep(self) -> None:
        if not self.improving:
            self.round_sweeps += 1
            self.evaluated, self.last_change = self.change < self.tolerance, self.change
            return
        choice = self._improved()
        policy = self.model.always(choice)
        self.flipped = (policy != self.policy).any(axis=1) & (choice >= 0)
        # Evaluation is not exact, so near-ties can flip back and forth for ever. A policy that
        # comes round again is as good as the tolerance can tell.
        fingerprint = zlib.crc32(choice.tobytes())
        if self.evaluated or self.options.evaluation == "restart":
            self.converged = not self.flipped.any() or fingerprint in self.seen
            self.seen.append(fingerprint)
        self.policy = policy
        if self.converged and self.evaluated and self.tighten(self.last_change):
            self.converged, self.seen = False, []
        self.change, self.evaluated = np.nan, False
        self.rounds, self.round_sweeps = self.rounds + 1, 0

    def has_done_its_share(self) -> bool:
        return self.rounds == self.options.rounds

    def _improved(self) -> Array:
        tied = self.tied if self.land is None else self.tied & self.land.usable
        choice = first_action(tied)
        if self.options.ties == "keep":
            kept = first_action(tied & (self.policy == 1))
            choice = np.where(kept >= 0, kept, choice)
        if self.land is None:
            return choice
        # Without discount a policy must also get somewhere, and doing nothing is worth 0.
        near = self.near & self.land.usable
        choice = avoid_cycles(self.mdp, self.model.links, choice, near, self.best)
        return np.where((self.land.rest >= 0) & (self.best < 0), self.land.rest, choice)

    @property
    def unsettled(self) -> float:
        return self.last_change

    def take_over(self, exact: Solution) -> None:
        super().take_over(exact)
        self.policy = self.model.always(exact.policy)

    def is_near(self, exact: Solution, precision: float) -> bool:
        return agrees(exact, self.V[: self.mdp.n_states], self.policy > 0, precision)

    def completed(self, unit: str) -> tuple[int, bool]:
        return (self.rounds, not self.round_is_over) if unit == "round" else super().completed(unit)

    def story(self, sweep: str, whole: bool) -> str:
        if self.round_is_over:
            flips = int(self.flipped.sum())
            how = f"changed in {count(flips, 'state')}" if flips else "stayed the same"
            return f"Round {self.rounds}, improvement: the policy {how}."
        if not self.improving:
            return super().story(f"Round {self.rounds + 1}, evaluation. {sweep}", whole)
        s = self.last_state or 0
        best = " or ".join(compress(self.model.actions, self.tied[s]))
        return f"Round {self.rounds + 1}, improvement: in {self.model.label(s)}, {best} is greedy."

    def backup_policy(self) -> Array | None:
        return None if self.improving else self.policy

    def highlight(self, unit: str) -> tuple[Sequence[int], str]:
        flipped = np.flatnonzero(self.flipped)[:2000].tolist()
        return (flipped, "flipped") if self.round_is_over else super().highlight(unit)

    def why_off(self) -> str:
        if self.options.evaluation == "restart" and (k := self.options.evaluation_sweeps):
            return f"An evaluation that restarts never sees more than its {k:,} sweeps ahead."
        return super().why_off()

    def read_by(self, s: int) -> tuple[Array, bool]:
        return (self.V, False) if self.improving else super().read_by(s)

    def inherit(self, old: Any, states: Array, theirs: Array) -> None:
        super().inherit(old, states, theirs)
        if np.array_equal(old.mdp.allowed[theirs], self.mdp.allowed[states]):
            self.policy[states] = old.policy[theirs]

    def shared(self) -> dict[int, Any]:
        return super().shared() | {id(self.land): self.land}
