"""What the learners share outside their kernels: setting up an agent, and reading its tables."""

from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ...exact import Solution
from ...mdp import Array, first_action
from ...support import number, place
from ...worlds import Model, same_names
from . import defaults
from .action_selection import Policy
from .algorithm import Algorithm, Estimate
from .defaults import FOREVER
from .episode_loop import NOW, Agent, Starts
from .estimates import half_width, known, largest_known
from .experience import STEP, Trajectory
from .learner_notes import divergence, notes_on
from .options import ControlOptions, Options
from .random_numbers import new_generator
from .shown_episode import Episode
from .tables import COUNTS, ENTRY, Table
from .update_log import BOOTSTRAP, LOG_LENGTH, PLANNED, TRACE, UPDATE


class Learner(Algorithm):
    unit, step_units, samples = "episode", ("step", "episode"), True
    progress = ("mean_return", "error", "visited_error")
    Options: ClassVar[type[Options]] = ControlOptions
    source: ClassVar[int] = BOOTSTRAP  # what the log calls its updates
    on_policy: ClassVar[bool] = True  # learns the values of the policy that it acts by
    weighs_returns: ClassVar[bool] = False  # by importance sampling
    endless_limit: ClassVar[int | None] = None  # its own step limit where episodes cannot end
    inherited = False  # whether it began with estimates from before an edit
    logged_from = 0  # updates

    def __init__(self, model: Model, options: Any, painted: str = "") -> None:
        super().__init__(model, options, painted)
        maximises = self.controls and not (self.on_policy or self.weighs_returns)
        self.initial = options.initial or 0.0
        if maximises and options.initial is None:
            self.initial = defaults.start_for_largest_q(model)
        self.policy = None if self.controls else self.resolve(options.policy)
        with place("start"):
            self.start = -1 if options.start is None else model.state(options.start)
        behaviour, anywhere = self.behaviour(), options.exploring_starts
        policy = self._acting(behaviour)
        scout_after = defaults.scout_after(options) if self.controls else FOREVER
        starts = Starts(self.start, anywhere, anywhere and self.controls, scout_after)
        greedy = behaviour is None and policy.first_epsilon == 0
        lengths = self.endless_limit, options.max_steps or self.usual_limit()
        limits = defaults.step_limits(model, self.ending_policy(behaviour), greedy, *lengths)
        self.longest, now = int(limits.max()), np.zeros(1, NOW)
        self.last_episode = defaults.EPISODES if options.episodes is None else options.episodes
        now["last_step"] = self.step_budget() if options.episodes is None else FOREVER
        now["lowest"], now["highest"] = np.inf, -np.inf
        halving = options.alpha_halves or (np.inf if options.alpha else self.halving(policy))
        cautious = self.controls and self.main_source == BOOTSTRAP and not options.alpha_halves
        alpha = options.alpha or (defaults.first_step_size(model) if cautious else 1.0)
        counts, log = np.zeros(1, COUNTS), np.zeros(LOG_LENGTH, UPDATE)
        Q = Table(self.new_entries(self.has_q), alpha, 1 / halving, counts, log, self.source)
        episode, rng = Trajectory(np.zeros(0, STEP), counts), new_generator(options.seed)
        world = self.mdp, model.aliases
        self.agent = Agent(Q, self.mdp.gamma, policy, episode, rng, now, starts, limits, *world)
        self.prepare()

    def _acting(self, behaviour: Array | None) -> Policy:
        given, epsilon = getattr(self.options, "epsilon", None), 0.0
        if behaviour is None:
            behaviour, epsilon = np.zeros((0, 0)), self.usual_epsilon() if given is None else given
        elif given is not None:
            self.remarks.append("ε has no effect, as the behaviour policy chooses the actions.")
        decay = 1 / (getattr(self.options, "epsilon_halves", None) or np.inf)
        return Policy(behaviour, np.array([epsilon]), epsilon, decay, self.model.n_allowed)

    def prepare(self) -> None:
        """Set up whatever else the kernel needs."""

    def play(self) -> None:
        """Call the kernel."""
        raise NotImplementedError

    def behaviour(self) -> Array | None:
        """The probabilities to act by, or None for ε-greedy."""
        return self.policy

    def ending_policy(self, behaviour: Array | None) -> Array | None:
        """Episodes are kept short where this policy cannot end them. None allows every action."""
        return behaviour

    def step_budget(self) -> int:
        return defaults.step_budget(self.reach)

    def usual_epsilon(self) -> float:
        return defaults.EPSILON

    def halving(self, acting: Policy) -> float:
        return defaults.td_halving(self.model)

    @property
    def has_q(self) -> bool:  # type: ignore[override]
        return self.controls

    @cached_property
    def reach(self) -> float:
        return defaults.reach(self.model, self.policy)

    def new_entries(self, per_action: bool) -> Array:
        entries = np.zeros((self.mdp.n_states + 1, self.mdp.n_actions if per_action else 1), ENTRY)
        allowed = self.mdp.allowed if per_action else True
        entries["value"][:-1] = np.where(allowed, self.initial, -np.inf)
        return entries

    def table(self, entries: Array, source: int) -> Table:
        """Another one for the kernel, with the same step sizes and log."""
        return self.agent.Q._replace(entries=entries, source=source)

    def all_entries(self) -> list[Array]:
        return [self.agent.Q.entries]

    def now(self, field: str) -> Any:
        """A field of NOW or of COUNTS."""
        return (self.agent.Q.counts if field in COUNTS.fields else self.agent.now)[field].item()

    main_source = property(lambda self: self.source)
    tick = property(lambda self: self.now("tick"))
    count = property(lambda self: self.now("episodes"))
    backups = property(lambda self: self.now("updates"))
    diverged = property(lambda self: self.now("diverged") > 0)

    @property
    def done(self) -> bool:  # type: ignore[override]
        spent = self.count >= self.last_episode or self.now("steps") >= self.now("last_step")
        return (spent and not self.now("playing")) or self.diverged

    def advance(self, last_tick: int, last_count: int) -> None:
        if len(self.agent.episode.steps) < self.longest:  # a copy holds only the steps taken
            steps = np.zeros(self.longest, STEP)
            steps[: self.now("t")] = self.steps
            self.agent = self.agent._replace(episode=self.agent.episode._replace(steps=steps))
        # The log keeps only the latest updates, so a long stretch skips it until near its end.
        last_count, tail, agent = min(last_count, self.last_episode), 16 * LOG_LENGTH, self.agent
        quiet = min(last_tick - self.tick, self.now("last_step") - self.now("steps")) - tail
        is_long = len(agent.Q.log) and min(quiet, last_count - self.count) > tail
        if is_long and self.tick < 100 * self.count:  # long episodes update too seldom
            self.stop_logging()
            self._play_until(self.tick + quiet, last_count - LOG_LENGTH)
            self.agent, self.logged_from = agent, self.backups
        self._play_until(last_tick, last_count)

    def _play_until(self, tick: int, count: int) -> None:
        self.agent.Q.counts["last_tick"] = 0 if self.diverged else tick
        self.agent.now["last_episode"] = count
        self.play()

    @property
    def steps(self) -> Array:
        return self.agent.episode.steps[: self.now("t")]

    def entries(self, states: Array | None = None) -> Array:
        """The records behind the estimates."""
        return self.agent.Q.entries[:-1] if states is None else self.agent.Q.entries[states]

    def value_entries(self) -> Array:
        """Per state, the record behind its value."""
        entries = self.entries()
        largest = np.nan_to_num(known(entries), nan=-np.inf).argmax(axis=1)
        return entries[np.arange(len(entries)), largest]

    def values(self) -> Array:
        return largest_known(self.agent.Q.entries)

    def q(self, states: Array | None = None) -> Array:
        """One that learns V has none, as looking a step ahead would take the world's model."""
        estimates = known(self.entries(states))
        return estimates if self.has_q else np.full((len(estimates), self.mdp.n_actions), np.nan)

    def greedy(self) -> Array:
        """With V alone it has no opinion, and knows only the actions that it was told to take."""
        told = self.agent.policy.probabilities
        return super().greedy() if self.has_q else first_action(told == 1)

    def work(self) -> dict[str, int]:
        return {"episodes": self.count, "steps": self.now("steps")}

    @property
    def lasting_epsilon(self) -> float:
        """The exploration that is still in the learned values in the long run."""
        policy = self.agent.policy
        return policy.first_epsilon if self.on_policy and not policy.epsilon_decay else 0.0

    def target(self) -> Solution:
        if not self.lasting_epsilon:
            return super().target()
        # A state's estimate is its largest Q, so that is what to hold it against.
        return self.model.optimal_soft(self.lasting_epsilon).with_greedy_first_step()

    def usual_limit(self) -> int | None:
        """A step limit of its own, if it has one."""
        return None

    def automatic(self) -> dict[str, str]:
        decay, after = self.agent.Q.alpha_decay, self.agent.starts.scout_after
        alpha = self.agent.Q.alpha
        return {
            "initial": number(self.initial),
            "epsilon": f"{self.agent.policy.first_epsilon:.2g}",
            "epsilon_halves": "never",
            "alpha": "1/n" if decay == 1 else "decays" + f" from {alpha:g}" * (alpha < 1),
            "alpha_halves": number(1 / decay, 3) if decay else "never",
            "scout_after": f"{after:,}" if after < FOREVER else "never",
            "max_steps": f"{self.longest:,}",
        }

    def unusual(self) -> list[str]:
        scouts = self.agent.starts.scout_after < FOREVER
        return ["initial"] * bool(self.initial) + ["scout_after"] * scouts

    def inherit(self, old: "Learner", states: Array, theirs: Array) -> None:
        self.inherited, agent = True, self.agent
        agent.rng[:], agent.policy.epsilon[:] = old.agent.rng, old.agent.policy.epsilon
        agent.now["earlier_episodes"] = old.now("earlier_episodes") + old.count
        for entries, previous in zip(self.all_entries(), old.all_entries(), strict=True):
            per_action = (entries.shape[1], previous.shape[1]) == (
                self.mdp.n_actions,
                old.mdp.n_actions,
            )
            for a, before in self.same_actions(old) if per_action else [(0, 0)]:
                mine, carried = entries[states, a], previous[theirs, before]
                carried["count"] = np.minimum(carried["count"], defaults.CARRIED_COUNT)
                carried["last"] -= old.now("steps")  # this run counts its steps from 0
                fits = np.isfinite(mine["value"]) & np.isfinite(carried["value"])
                entries[states, a] = np.where(fits, carried, mine)

    def same_actions(self, old: "Learner") -> list[tuple[int, int]]:
        """The numbers, here and there, of the actions that both have."""
        theirs = same_names(self.model.actions, old.model.actions)
        return [(a, before) for a, before in enumerate(theirs) if before >= 0]

    def shared(self) -> dict[int, Any]:
        agent = self.agent
        parts = agent.policy.probabilities, agent.policy.n_allowed, agent.step_limits, agent.aliases
        steps = {id(agent.episode.steps): self.steps.copy()}
        return super().shared() | {id(part): part for part in parts} | steps

    # What it shows of itself.

    def narrate(self, earlier: int) -> str:
        episode = self.episode()
        return divergence(self) or (episode.story(earlier) if episode else "")

    def notes(self, values: Array, target: Solution | None) -> list[str]:
        return self.remarks + list(notes_on(self, values, target))

    def completed(self, unit: str) -> tuple[int, bool]:
        return self.count, bool(self.now("playing"))

    def last_updated(self) -> int | None:
        if not len(self.steps):
            return None
        latest = self.updates(1)
        real = latest[~np.isin(latest["source"], (PLANNED, TRACE))]
        return int((real if len(real) else self.steps)["state"][-1])

    def episode(self) -> Episode | None:
        steps, playing = self.steps, self.now("playing")
        first = steps["state"][0] if len(steps) else self.now("state")
        if not playing and not len(steps):
            first = self.mdp.next_state[self.now("start")]
        facts = steps, not playing, self.now("G"), not len(self.agent.policy.probabilities)
        return Episode(self.model, self.count + playing, int(first), *facts) if self.tick else None

    def visits(self) -> Array:
        return np.einsum("sa->s", self.entries()["visits"])  # `sum` is slow on short rows

    def action_visits(self, s: int) -> Array | None:
        return self.entries()[s]["visits"] if self.has_q else None

    def score(self) -> tuple[int, float, int, int]:
        return self.now("scored"), self.now("total"), self.now("wins"), self.now("losses")

    def updates(self, steps: int | None = None) -> Array:
        n, log = self.backups, self.agent.Q.log
        lines = log[np.arange(max(self.logged_from, n - len(log)), n) % LOG_LENGTH]
        return lines if steps is None else lines[lines["step"] > self.now("steps") - steps]

    def stop_logging(self) -> None:
        self.agent = self.agent._replace(Q=self.agent.Q._replace(log=np.zeros(0, UPDATE)))

    def averages_true_returns(self) -> bool:
        """Whether its targets are independent, with the right value as their mean."""
        return False

    def half_widths(self, entries: Array) -> Array | None:
        """Of these estimates' 95% intervals. None if they may be biased, which none would show."""
        plain = self.agent.Q.alpha == self.agent.Q.alpha_decay == 1 and not self.inherited
        span = max(self.model.reward_span, self.now("highest") - self.now("lowest"))
        unbiased = plain and self.averages_true_returns() and not self.now("truncated")
        return half_width(entries, span) if unbiased else None

    def estimate(self, name: str, action: int, entry: Any, visits: int) -> Estimate:
        width = None if (half := self.half_widths(entry)) is None else float(half)
        return Estimate(name, action, float(known(entry)), width, int(visits))

    def estimates_of(self, s: int) -> tuple[list[Estimate], str]:
        names = enumerate(self.model.actions) if self.has_q else [(-1, "V")]
        rows = zip(names, self.entries()[s], strict=True)
        allowed = (row for row in rows if row[1]["value"] > -np.inf)
        return [self.estimate(name, a, entry, entry["visits"]) for (a, name), entry in allowed], ""

    def undecided(self) -> Array:
        top = np.argsort(-(Q := self.q()), axis=1)[:, :2]
        if not self.has_q or top.shape[1] < 2:
            return super().undecided()
        first, second = np.take_along_axis(Q, top, axis=1).T
        widths = half_width(np.take_along_axis(self.entries(), top, axis=1), 0)
        return ~(first - second > np.hypot(*widths.T))
