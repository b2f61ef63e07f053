"""What the learners share outside their kernels: options, set-up, and reading the tables."""

from typing import Any, ClassVar

import numpy as np

from engine import exact, graph
from engine.algorithms.agent import ENTRY, MOVE, NOW, TRACE_LENGTH, UPDATE, Agent, Rules
from engine.algorithms.base import FOREVER, Algorithm, Options
from engine.algorithms.learner_options import ControlOptions
from engine.algorithms.tables import known, largest_known
from engine.errors import place
from engine.exact import Solution
from engine.mdp import Array
from engine.model import Model
from engine.worlds import Blackjack

AUTO_EPISODES, AUTO_STEPS = 10_000_000, 20_000_000
CARRIED_COUNT = 10  # after an edit, old estimates weigh as much as this many new targets


class Learner(Algorithm):
    unit = "episode"
    Options: ClassVar[type[Options]] = ControlOptions
    on_policy: ClassVar[bool] = True  # learns the values of the policy that it acts by
    caveat: ClassVar[str] = (
        "This method learns only where it goes, and here it seldom meets the rewards that matter. "
        "Exploring starts, a larger ε, a high starting value or more episodes help."
    )

    inherited = False  # whether it began with estimates from before an edit

    def __init__(self, model: Model, options: Any, painted: str = "") -> None:
        super().__init__(model, options, painted)
        if not self.controls:
            self.policy = self.resolve(options.policy)
        acting = self.acting_policy()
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
        )
        now = np.zeros(1, NOW)
        now["rng"] = (
            np.random.SeedSequence(options.seed).generate_state(1, np.uint64).view(np.int64)
        )
        now["epsilon"], now["last_step"] = (
            self.epsilon,
            AUTO_STEPS if options.episodes is None else FOREVER,
        )
        self.last_episode = AUTO_EPISODES if options.episodes is None else options.episodes
        patience = self._patience(acting)
        self.room = int(patience.max())
        self.agent = Agent(
            now,
            self.new_table(self.learns_q),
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
    def learns_q(self) -> bool:
        return self.controls

    def acting_policy(self) -> Array | None:
        """The chances to act by, or None for ε-greedy."""
        return self.policy

    def default_epsilon(self) -> float:
        return 0.1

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
        clock = self.mdp.with_rewards(np.ones(len(self.mdp.reward)))
        moves = exact.evaluate(clock, self.model.links, policy, self.model.check).values
        return max(1.0, 2 * moves.max(where=np.isfinite(moves), initial=0) / self.options.max_steps)

    def _patience(self, acting: Array | None) -> Array:
        mdp, n = self.mdp, self.mdp.n_states
        # Where an episode cannot end, go on until the discount has made the rest all but moot.
        short = int(np.clip(20 / max(1 - mdp.gamma, 1e-9), 100, 2000))
        long = int(np.clip(100 * n, 100_000, 1_000_000))
        if acting is None and self.epsilon == 0:  # a greedy agent may walk in circles for ever
            long = max(100, 4 * n)
        usable = mdp.allowed if acting is None else acting > 0
        can_end = graph.search(mdp, self.model.links, usable, graph.endings(mdp)).depth[:n] >= 0
        limit = np.where(can_end, self.options.max_steps or long, self.options.max_steps or short)
        return np.append(limit, 0).astype(np.int32)

    def new_table(self, per_action: bool) -> Array:
        table = np.zeros((self.mdp.n_states + 1, self.mdp.n_actions if per_action else 1), ENTRY)
        table["value"][:-1] = self.options.initial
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

    def values(self) -> Array:
        return largest_known(self.agent.table)

    def q(self, states: Array | None = None) -> Array:
        return known(self.entries(states)) if self.learns_q else super().q(states)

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

    def inherit(self, old: "Learner", states: Array, theirs: Array) -> None:
        self.inherited = True
        for table, previous in zip(self.tables(), old.tables(), strict=True):
            shared = min(table.shape[1], previous.shape[1])
            mine, carried = table[states, :shared], previous[theirs, :shared]
            carried["count"], carried["last"] = np.minimum(carried["count"], CARRIED_COUNT), 0
            fits = np.isfinite(mine["value"]) & np.isfinite(carried["value"])
            table[states, :shared] = np.where(fits, carried, mine)

    def notes(self, values: Array, target: Array | None) -> list[str]:
        notes = super().notes(values, target)
        if self.lasting_epsilon:
            notes.append(
                "With a fixed ε this method approaches the best policy that explores with "
                f"ε {self.lasting_epsilon:g}, not the best policy; "
                "the error is measured against that."
            )
        if cuts := self.now("cuts"):
            notes.append(
                f"{cuts:,} of {self.count:,} episodes were cut at the limit on moves and "
                "completed with the current estimate."
            )
        if self.done and (missing := np.count_nonzero(np.isnan(values))):
            notes.append(f"{missing:,} of {len(values):,} states have no estimate yet.")
        if self.done and target is not None and self.is_far(values, target):
            notes.append(f"The estimates are still far from their target. {self.caveat}")
        return notes

    def is_far(self, values: Array, target: Array) -> bool:
        """Whether, where the agent goes, the error is over a tenth of the values' size."""
        finite = np.isfinite(target)
        visits, truth = self.visits()[finite], target[finite]
        error = np.nan_to_num(values[finite], nan=self.options.initial) - truth
        return bool(visits @ error**2 > 0.01 * (visits @ truth**2))

    def shared(self) -> dict[int, Any]:
        agent = self.agent
        parts = agent.policy, agent.choices, agent.patience, agent.dice
        return super().shared() | {id(p): p for p in parts} | {id(agent.episode): self.moves.copy()}


NOW_FIELDS = {name: i for i, name in enumerate(NOW.names or ())}
