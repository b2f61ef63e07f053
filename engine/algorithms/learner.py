"""What the learners share outside their kernels: options, set-up, and reading the tables."""

from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from engine import graph
from engine.algorithms import learner_defaults as auto
from engine.algorithms.advice import advise
from engine.algorithms.agent import ENTRY, MOVE, NOW, TRACE_LENGTH, UPDATE, Agent, Rules
from engine.algorithms.base import FOREVER, Algorithm, Options
from engine.algorithms.learner_options import ControlOptions
from engine.algorithms.tables import half_width, known, largest_known
from engine.errors import place
from engine.exact import Solution
from engine.mdp import Array
from engine.model import Model
from engine.words import number
from engine.worlds import Blackjack

CARRIED_COUNT = 10  # after an edit, old estimates weigh as much as this many new targets


class Learner(Algorithm):
    unit = "episode"
    Options: ClassVar[type[Options]] = ControlOptions
    on_policy: ClassVar[bool] = True  # learns the values of the policy that it acts by
    weighs_returns: ClassVar[bool] = False  # by importance sampling

    inherited = False  # whether it began with estimates from before an edit

    def __init__(self, model: Model, options: Any, painted: str = "") -> None:
        super().__init__(model, options, painted)
        maximises = self.controls and not (self.on_policy or self.weighs_returns)
        self.initial = options.initial or 0.0
        if maximises and options.initial is None:
            self.initial = auto.start_for_largest_q(model)
        if not self.controls:
            self.policy = self.resolve(options.policy)
        acting = self.acting = self.acting_policy()
        self.epsilon = self.default_epsilon() if self.controls and acting is None else 0.0
        if getattr(options, "epsilon", None) is not None and acting is None:
            self.epsilon = options.epsilon
        elif getattr(options, "epsilon", None) is not None:
            self.remarks.append(
                "ε has no effect, because the behaviour policy chooses the actions."
            )
        with place("start"):
            self.start = -1 if options.start is None else model.state(options.start)
        halves = options.alpha_halves or (np.inf if options.alpha else self.default_halving())
        rules = Rules(
            self.epsilon,
            1 / (getattr(options, "epsilon_halves", None) or np.inf),
            options.alpha or 1.0,
            1 / halves,
            self.start,
            options.exploring_starts,
            options.exploring_starts and self.controls,
            auto.scout_after(options) if self.controls else FOREVER,
        )
        now = np.zeros(1, NOW)
        now["rng"] = (
            np.random.SeedSequence(options.seed).generate_state(1, np.uint64).view(np.int64)
        )
        now["epsilon"], now["last_step"] = (
            self.epsilon,
            auto.steps(self.reach) if options.episodes is None else FOREVER,
        )
        now["lowest"], now["highest"] = np.inf, -np.inf
        self.last_episode = auto.EPISODES if options.episodes is None else options.episodes
        greedy = acting is None and self.epsilon == 0
        patience = auto.patience(model, acting, greedy, self.default_cut(), options.max_steps)
        self.room = int(patience.max())
        self.agent = Agent(
            now,
            self.new_table(self.has_q),
            np.zeros(0, MOVE),
            np.zeros(TRACE_LENGTH, UPDATE),
            np.zeros((0, 0)) if acting is None else acting,
            model.n_choices,
            patience,
            model.dice,
            rules,
        )
        self.prepare()

    def prepare(self) -> None:
        """Set up whatever else the kernel needs."""

    def play(self) -> None:
        """Call the kernel."""
        raise NotImplementedError

    @property
    def has_q(self) -> bool:  # type: ignore[override]
        return self.controls

    def acting_policy(self) -> Array | None:
        """The chances to act by, or None for ε-greedy."""
        return self.policy

    def default_epsilon(self) -> float:
        return 0.1

    @cached_property
    def reach(self) -> float:
        return auto.reach(self.model, self.policy)

    def default_halving(self) -> float:
        """Early targets rest on poor estimates, and are forgotten at the rate n^-h. The further
        news has to travel, the larger h must be."""
        if isinstance(self.model.world, Blackjack):
            return 2.0
        return min(10 * self.mdp.n_states, 5 / max(1 - self.mdp.gamma, 1e-3))

    def averaging(self, policy: Array) -> float:
        """The halving for whole returns: 1, the plain average, unless the limit on moves cuts most
        of them short. They then rest on early estimates, which have to be forgotten faster."""
        if self.options.max_steps is None:
            return 1.0
        return max(
            1.0, 2 * auto.horizon(self.model, policy, self.mdp.gamma) / self.options.max_steps
        )

    def default_cut(self) -> int:
        """Where an episode cannot end, go on until the discount has made the rest all but moot."""
        return int(np.clip(20 / max(1 - self.mdp.gamma, 1e-9), 100, 2000))

    def new_table(self, per_action: bool) -> Array:
        table = np.zeros((self.mdp.n_states + 1, self.mdp.n_actions if per_action else 1), ENTRY)
        table["value"][:-1] = self.initial
        if per_action:
            table["value"][:-1][~self.mdp.allowed] = -np.inf
        return table

    def tables(self) -> list[Array]:
        return [self.agent.table]

    def now(self, field: str) -> Any:
        return self.agent.now.item(0)[NOW_FIELDS[field]]

    @property
    def tick(self) -> int:  # type: ignore[override]
        return self.now("tick")

    @property
    def count(self) -> int:  # type: ignore[override]
        return self.now("episodes")

    @property
    def done(self) -> bool:  # type: ignore[override]
        spent = self.count >= self.last_episode or self.now("steps") >= self.now("last_step")
        return spent and not self.now("playing")

    def advance(self, last_tick: int, last_count: int) -> None:
        if len(self.agent.episode) < self.room:  # a copy holds only the moves made
            episode = np.zeros(self.room, MOVE)
            episode[: self.now("t")] = self.moves
            self.agent = self.agent._replace(episode=episode)
        self.agent.now["last_tick"] = last_tick
        self.agent.now["last_episode"] = min(last_count, self.last_episode)
        self.play()

    def warm_up(self) -> None:
        self.advance(0, 0)

    @property
    def moves(self) -> Array:
        """The episode being played, or the one just ended."""
        return self.agent.episode[: self.now("t")]

    @property
    def updates(self) -> Array:
        """The latest updates, oldest first."""
        n = self.now("updates")
        return self.agent.trace[np.arange(max(0, n - len(self.agent.trace)), n) % TRACE_LENGTH]

    def stop_tracing(self) -> None:
        self.agent = self.agent._replace(trace=np.zeros(0, UPDATE))

    def visits(self) -> Array:
        return np.einsum("sa->s", self.agent.table["visits"][:-1])  # `sum` is slow on short rows

    def entries(self, states: Array | None = None) -> Array:
        """The records behind the estimates."""
        return self.agent.table[:-1] if states is None else self.agent.table[states]

    def value_entries(self) -> Array:
        """Per state, the record behind its value."""
        entries = self.entries()
        return entries[
            np.arange(len(entries)), np.nan_to_num(known(entries), nan=-np.inf).argmax(axis=1)
        ]

    def averages_true_returns(self) -> bool:
        """Whether its targets are independent, with the right value as their mean."""
        return False

    def half_widths(self, entries: Array) -> Array | None:
        """Of these estimates' 95% intervals. None if they may be biased, which none would show."""
        plain = self.agent.rules.alpha == self.agent.rules.alpha_decay == 1
        if not (plain and self.averages_true_returns()) or self.now("cuts") or self.inherited:
            return None
        return half_width(
            entries, max(self.model.reward_span, self.now("highest") - self.now("lowest"))
        )

    def values(self) -> Array:
        return largest_known(self.agent.table)

    def q(self, states: Array | None = None) -> Array:
        """One that learns V has none, as looking a step ahead would take the world's model."""
        estimates = known(self.entries(states))
        return estimates if self.has_q else np.full((len(estimates), self.mdp.n_actions), np.nan)

    def greedy(self) -> Array:
        """With V alone it has no opinion, and knows only the actions that it was told to take."""
        return super().greedy() if self.has_q else graph.first_action(self.agent.policy == 1)

    def work(self) -> dict[str, int]:
        return {"episodes": self.count, "steps": self.now("steps")}

    @property
    def lasting_epsilon(self) -> float:
        """The exploration that is still in the learned values in the long run."""
        return self.epsilon if self.on_policy and not self.agent.rules.epsilon_decay else 0.0

    def target(self) -> Solution:
        if not self.lasting_epsilon:
            return super().target()
        soft = self.model.best_exploring(self.lasting_epsilon)
        # A state's estimate is its largest Q, so that is what to hold it against.
        return soft.with_greedy_first_move()

    def automatic(self) -> dict[str, str]:
        decay, after = self.agent.rules.alpha_decay, self.agent.rules.scout_after
        return {
            "initial": number(self.initial),
            "epsilon": f"{self.epsilon:.2g}",
            "epsilon_halves": "never",
            "alpha": "1/n" if decay == 1 else "decays",
            "alpha_halves": number(1 / decay, 3) if decay else "never",
            "scout_after": f"{after:,}" if after < FOREVER else "never",
            "max_steps": f"{self.room:,}",
        }

    def unusual(self) -> list[str]:
        return ["initial"] * bool(self.initial) + ["scout_after"] * (
            self.agent.rules.scout_after < FOREVER
        )

    def inherit(self, old: "Learner", states: Array, theirs: Array) -> None:
        self.inherited, now = True, self.agent.now
        now["rng"], now["epsilon"] = old.now("rng"), old.now("epsilon")
        now["earlier_episodes"] = old.now("earlier_episodes") + old.count
        for table, previous in zip(self.tables(), old.tables(), strict=True):
            for a, before in self.same_actions(old) if table.shape[1] > 1 else [(0, 0)]:
                mine, carried = table[states, a], previous[theirs, before]
                carried["count"] = np.minimum(carried["count"], CARRIED_COUNT)
                carried["last"] -= old.now("steps")  # this run counts its steps from 0
                fits = np.isfinite(mine["value"]) & np.isfinite(carried["value"])
                table[states, a] = np.where(fits, carried, mine)

    def same_actions(self, old: "Learner") -> list[tuple[int, int]]:
        """The numbers, here and there, of the actions that both have."""
        theirs = old.model.actions
        return [
            (a, theirs.index(name)) for a, name in enumerate(self.model.actions) if name in theirs
        ]

    def notes(self, values: Array, target: Solution | None) -> list[str]:
        notes = super().notes(values, target)
        if self.lasting_epsilon:
            notes.append(
                "With a fixed ε this method approaches the best policy that explores with "
                f"ε {self.lasting_epsilon:g}, not the best policy; "
                "the error is measured against that."
            )
        if self.agent.rules.scout_after < self.count and self.options.scout_after is None:
            notes.append(
                f"After the first {auto.SCOUT_AFTER:,} episodes, every second one began in a "
                "random state. The returns shown are those of the others."
            )
        if cuts := self.now("cuts"):
            notes.append(
                f"{cuts:,} of {self.count:,} episodes were cut at the limit on moves and "
                "completed with the current estimate."
            )
        if self.done and (missing := np.count_nonzero(np.isnan(values))):
            notes.append(f"{missing:,} of {len(values):,} states have no estimate yet.")
        if self.done and target is not None and (advice := advise(self, values, target)):
            notes.append(advice)
        return notes

    def shared(self) -> dict[int, Any]:
        agent = self.agent
        parts = agent.policy, agent.choices, agent.patience, agent.dice
        return super().shared() | {id(p): p for p in parts} | {id(agent.episode): self.moves.copy()}


NOW_FIELDS = {name: i for i, name in enumerate(NOW.names or ())}
