"""What the learners share outside their kernels: setting up an agent, and reading its tables."""

import copy
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from ...exact import Solution, softmax_fixed_point
from ...mdp import Array, first_action
from ...support import number, place
from ...worlds import Model, same_names
from . import defaults
from .action_selection import GREEDY, SELECTIONS, SOFTMAX, Policy, fill_probabilities
from .algorithm import Algorithm, Estimate
from .batch import Batch, no_batch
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

ALONE = no_batch(np.zeros((0, 0), ENTRY))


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
    earlier_steps = 0  # before an edit

    def __init__(self, model: Model, options: Any, painted: str = "") -> None:
        super().__init__(model, options, painted)
        model = self.model
        maximises = self.controls and not (self.on_policy or self.weighs_returns)
        self.initial = options.initial or 0.0
        if maximises and options.initial is None:
            self.initial = defaults.start_for_largest_q(model)
        self.policy = None if self.controls else self.resolve(options.policy)
        with place("start"):
            self.start = -1 if options.start is None else model.state(options.start)
        behaviour = self.behaviour()
        policy, starts = self._acting(behaviour), self._starts()
        greedy = behaviour is None and policy.first_epsilon == 0 and policy.selection != SOFTMAX
        lengths = self.endless_limit, self.usual_limit(), options.max_steps
        limits = defaults.step_limits(model, self.ending_policy(behaviour), greedy, *lengths)
        self.longest, now = int(limits.max()), np.zeros(1, NOW)
        self.last_episode, self.step_mark, now["last_step"] = self._budget()
        now["lowest"], now["highest"] = np.inf, -np.inf
        counts, log = np.zeros(1, COUNTS), np.zeros(LOG_LENGTH, UPDATE)
        rows = model.shared_rows(getattr(options, "block", 1), by_actions=self.controls)
        entries, sizes = self.new_entries(self.controls or self.has_q), self.step_sizes(policy)
        Q = Table(entries, *sizes, counts, log, self.source, rows)
        episode, rng = Trajectory(np.zeros(0, STEP), counts), new_generator(options.seed)
        self.agent = Agent(
            Q=Q,
            gamma=self.mdp.gamma,
            policy=policy,
            episode=episode,
            rng=rng,
            now=now,
            starts=starts,
            step_limits=limits,
            mdp=model.dynamics,
            aliases=model.aliases,
            changes=model.changes,
            given=model.given,
            batch=ALONE,
        )
        self.prepare()

    def _starts(self) -> Starts:
        if len(self.model.given):
            unused = {"start", "exploring_starts", "max_steps"} & self.options.written().keys()
            self.remarks += ["Given episodes begin and end as they are written."] * bool(unused)
            return Starts(self.start, False, False, FOREVER)
        anywhere = self.options.exploring_starts
        scout_after = defaults.scout_after(self.options) if self.controls else FOREVER
        any_action = anywhere and self.controls and self.has_q
        return Starts(self.start, anywhere, any_action, scout_after)

    def _budget(self) -> tuple[int, ...]:
        """Episodes, steps, and the steps after which no further episode begins."""
        episodes, steps = self.options.episodes, self.options.steps
        if episodes is not None or steps is not None:
            return *(FOREVER if n is None else n for n in (episodes, steps)), FOREVER
        return self.model.given_episodes or self.episode_budget(), FOREVER, self.step_budget()

    def step_sizes(self, acting: Policy) -> tuple[float, float]:
        """The first, and how fast it decays."""
        options = self.options
        halving = options.alpha_halves or (np.inf if options.alpha else self.halving(acting))
        cautious = self.controls and self.main_source == BOOTSTRAP and not options.alpha_halves
        return options.alpha or (
            defaults.first_step_size(self.model) if cautious else 1.0
        ), 1 / halving

    def _acting(self, behaviour: Array | None) -> Policy:
        given, epsilon = getattr(self.options, "epsilon", None), 0.0
        selection, strength = self.selection()
        if behaviour is None:
            usual = self.usual_epsilon() if selection == GREEDY else 0.0
            behaviour, epsilon = np.zeros((0, 0)), usual if given is None else given
        elif given is not None:
            self.remarks.append("ε has no effect, as the behaviour policy chooses the actions.")
        decay = 1 / (getattr(self.options, "epsilon_halves", None) or np.inf)
        exploring = np.array([epsilon]), epsilon, decay, self.model.n_allowed
        return Policy(behaviour, *exploring, selection, strength, np.zeros(self.mdp.n_actions))

    def selection(self) -> tuple[int, float]:
        """How it chooses from its table, and with what temperature or confidence."""
        options = self.options
        if (selection := SELECTIONS.index(getattr(options, "selection", SELECTIONS[0]))) == GREEDY:
            return GREEDY, 0.0
        return selection, options.temperature if selection == SOFTMAX else options.confidence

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

    def episode_budget(self) -> int:
        return defaults.EPISODES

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

    def measured(self) -> dict[str, Array]:
        """The tables of `estimates`."""
        return {"": self.agent.Q.entries}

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
        stopped = self.now("steps") >= self.step_mark or self.diverged
        return stopped or (spent and not self.now("playing"))

    def advance(self, last_tick: int, last_count: int) -> None:
        self.make_room()
        # The log keeps only the latest updates, so a long stretch skips it until near its end.
        last_count, tail, agent = min(last_count, self.last_episode), 16 * LOG_LENGTH, self.agent
        last_step = min(self.now("last_step"), self.step_mark)
        quiet = min(last_tick - self.tick, last_step - self.now("steps")) - tail
        is_long = len(agent.Q.log) and min(quiet, last_count - self.count) > tail
        if is_long and self.tick < 100 * self.count:  # long episodes update too seldom
            self.stop_logging()
            self._play_until(self.tick + quiet, last_count - LOG_LENGTH)
            self.agent, self.logged_from = agent, self.backups
        self._play_until(last_tick, last_count)

    def _play_until(self, tick: int, count: int) -> None:
        self.agent.Q.counts["last_tick"] = 0 if self.diverged else tick
        self.agent.now["last_episode"], self.agent.now["step_mark"] = count, self.step_mark
        self.play()
        self.follow_the_world()

    def make_room(self) -> None:
        """For the longest episode. A copy holds only the steps taken."""
        if len(self.agent.episode.steps) < self.longest:
            steps = np.zeros(self.longest, STEP)
            steps[: self.now("t")] = self.steps
            self.agent = self.agent._replace(episode=self.agent.episode._replace(steps=steps))

    def follow_the_world(self) -> None:
        """Into the phase that it has reached."""
        if len(self.agent.changes):
            self.model = self.model.phases[self.now("phase")]
            self.mdp = self.model.mdp

    @property
    def steps(self) -> Array:
        return self.agent.episode.steps[: self.now("t")]

    def entries(self, states: Array | None = None) -> Array:
        """The records behind the estimates."""
        return self.by_state(self.agent.Q.entries, states)

    def by_state(self, table: Array, states: Array | None = None) -> Array:
        """The rows of one of its tables."""
        rows = self.agent.Q.rows
        if states is None:
            return table[rows[:-1]] if len(rows) else table[:-1]
        return table[self.sharing_with(states)]

    def sharing_with(self, states: Array) -> Array:
        return self.agent.Q.rows[states] if len(self.agent.Q.rows) else states

    def value_entries(self) -> Array:
        """Per state, the record behind its value."""
        entries = self.entries()
        largest = np.nan_to_num(known(entries), nan=-np.inf).argmax(axis=1)
        return entries[np.arange(len(entries)), largest]

    def values(self) -> Array:
        values = largest_known(self.measured()[""])
        return values[self.agent.Q.rows[:-1]] if len(self.agent.Q.rows) else values

    def probabilities(self, states: Array | None = None) -> Array | None:
        if self.agent.policy.selection != SOFTMAX:
            return None
        states = np.arange(self.mdp.n_states) if states is None else np.array(states, np.int64)
        out = np.empty((len(states), self.mdp.n_actions))
        fill_probabilities(self.agent.policy, self.agent.Q, states, out)
        return out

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
        policy = self.agent.policy
        if self.on_policy and policy.selection == SOFTMAX:
            soft = policy.strength, self.lasting_epsilon, self.model.check
            return softmax_fixed_point(self.model.optimal(), *soft).with_greedy_first_step()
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
        } | ({"episodes": f"the {n:,} given"} if (n := self.model.given_episodes) else {})

    def unusual(self) -> list[str]:
        scouts = self.agent.starts.scout_after < FOREVER
        return ["initial"] * bool(self.initial) + ["scout_after"] * scouts

    def inherit(self, old: "Learner", states: Array, theirs: Array) -> None:
        self.inherited, agent = True, self.agent
        agent.rng[:], agent.policy.epsilon[:] = old.agent.rng, old.agent.policy.epsilon
        agent.now["earlier_episodes"] = old.now("earlier_episodes") + old.count
        if len(agent.changes):  # the schedule goes on from where it was
            self.earlier_steps = old.earlier_steps + old.now("steps")
            self.agent = agent._replace(changes=agent.changes - self.earlier_steps)
            agent.now["phase"] = np.count_nonzero(self.agent.changes <= 0)
            self.follow_the_world()
        states, theirs = self.sharing_with(states), old.sharing_with(theirs)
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
        parts = agent.policy.probabilities, agent.policy.n_allowed, agent.step_limits, agent.Q.rows
        world = agent.mdp, agent.aliases, agent.changes, agent.given
        steps = {id(agent.episode.steps): self.steps.copy(), id(agent.batch): ALONE}
        return super().shared() | {id(part): part for part in (*parts, *world)} | steps

    def in_batch(self, batch: Batch) -> Self:
        """A copy that has all that it changes in one block of memory, which the batch can reset."""
        self.stop_logging()
        copy.deepcopy(self, copies := self.shared())  # which leaves each copy under its source's id
        kept = self.shared()
        own = {
            key: new for key, new in copies.items() if type(new) is np.ndarray and key not in kept
        }
        ends = np.cumsum([-(-array.nbytes // 8) for array in own.values()]).tolist()
        memory = np.zeros(ends[-1], np.uint64)
        for (key, array), start in zip(own.items(), [0, *ends], strict=False):
            kept[key] = np.ndarray(array.shape, array.dtype, memory, 8 * start)
            kept[key][...] = array
        twin = copy.deepcopy(self, kept)
        twin.agent.now["last_step"], tables = FOREVER, list(twin.measured().values())
        batch = batch._replace(tables=(tables[0], tables[-1]), memory=memory, fresh=memory.copy())
        mdp = twin.agent.mdp
        mdp = mdp._replace(reward=mdp.reward.copy()) if len(batch.payoffs) else mdp
        twin.agent = twin.agent._replace(batch=batch, mdp=mdp)
        twin.make_room()
        return twin

    # What it shows of itself.

    @property
    def layers(self) -> tuple[str, ...]:
        return super().layers + ("policy",) * (self.agent.policy.selection == SOFTMAX)

    def narrate(self, earlier: int) -> str:
        episode, phase = self.episode(), self.now("phase")
        story = divergence(self) or (episode.story(earlier) if episode else "")
        if phase and self.agent.changes[phase - 1] >= self.now("steps") - len(self.steps):
            story += f" The world changed after step {self.model.changes[phase - 1]:,}."
        return story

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
            first = self.agent.mdp.next_state[self.now("start")]
        facts = steps, not playing, self.now("G"), self.acts_greedily
        return (
            Episode(self.model, self.now("episodes") + playing, int(first), *facts)
            if self.tick
            else None
        )

    @property
    def acts_greedily(self) -> bool:
        """Whether an action that does not explore is greedy."""
        policy = self.agent.policy
        return not (
            len(policy.probabilities) or len(self.agent.given) or policy.selection == SOFTMAX
        )

    def visits(self) -> Array:
        return np.einsum("sa->s", self.entries()["visits"])  # `sum` is slow on short rows

    def action_visits(self, s: int) -> Array | None:
        return self.entries(np.array([s]))[0]["visits"] if self.controls or self.has_q else None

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
        plain &= not (len(self.agent.Q.rows) or len(self.agent.given) or self.now("phase"))
        span = max(self.model.reward_span, self.now("highest") - self.now("lowest"))
        unbiased = plain and self.averages_true_returns() and not self.now("truncated")
        return half_width(entries, span) if unbiased else None

    def estimate(self, name: str, action: int, entry: Any, visits: int) -> Estimate:
        width = None if (half := self.half_widths(entry)) is None else float(half)
        return Estimate(name, action, float(known(entry)), width, int(visits))

    def estimates_of(self, s: int) -> tuple[list[Estimate], str]:
        names = enumerate(self.model.actions) if self.has_q else [(-1, "V")]
        rows = zip(names, self.entries(np.array([s]))[0], strict=True)
        allowed = (row for row in rows if row[1]["value"] > -np.inf)
        return [self.estimate(name, a, entry, entry["visits"]) for (a, name), entry in allowed], ""

    def undecided(self) -> Array:
        top = np.argsort(-(Q := self.q()), axis=1)[:, :2]
        if not self.has_q or top.shape[1] < 2:
            return super().undecided()
        first, second = np.take_along_axis(Q, top, axis=1).T
        widths = half_width(np.take_along_axis(self.entries(), top, axis=1), 0)
        return ~(first - second > np.hypot(*widths.T))
