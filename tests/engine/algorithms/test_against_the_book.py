"""Every algorithm makes the updates of its box in the textbook, and draws as the book says."""

from collections import Counter, defaultdict
from functools import cache
from itertools import islice, pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose
from rlgui.engine import api
from rlgui.engine.algorithms import ALGORITHMS
from rlgui.engine.algorithms.machinery.update_log import SECOND_TABLE

from tests.engine import slow
from tests.engine.algorithms import boxes
from tests.engine.example_worlds import begin, grid


class Inside:
    """A run. All that these tests know of the engine's internals is in this class."""

    def __init__(self, name, world, **options):
        self.run = begin(name, world, **options)
        self.engine, self.mdp = self.run.algorithm, self.run.model.mdp
        self.allowed, self.gamma = self.mdp.allowed, self.mdp.gamma
        self.values, self.q, self.work = self.engine.values, self.engine.q, self.engine.work
        self.done = lambda: self.engine.done
        self.visits = lambda: self.engine.entries()["visits"].copy()
        self.both_tables = lambda: np.array(self.engine.halves)["value"][:, :-1]
        self.policy = lambda: self.engine.policy.tolist()
        self.state_just_updated = lambda: self.engine.last_state

    def tick(self):
        self.run.advance(self.engine.tick + 1)

    def advance_to(self, episodes_or_sweeps):
        self.run.advance(count=episodes_or_sweeps)

    def steps(self, with_updates=False):
        while not self.done():
            before = self.work()
            self.tick()
            if (after := self.work())["steps"] == before["steps"]:
                continue  # that tick began an episode
            s, a, reward, k = self.engine.steps[["state", "action", "reward", "transition"]][
                -1
            ].item()
            next_state = (
                int(self.mdp.next_state[k]) if self.mdp.next_state[k] < self.mdp.n_states else None
            )
            next_action, last = self.engine.now("action"), after["episodes"] > before["episodes"]
            step = boxes.Step(before["episodes"], s, a, reward, next_state, next_action, last)
            yield step._replace(**self.updates()) if with_updates else step

    def updates(self):
        log = self.engine.updates(1)
        targets = (log["reward"] + log["discount"] * log["next_value"]).tolist()
        made = zip(log["state"].tolist(), log["action"].tolist(), targets, strict=True)
        return {"coin": int(log["source"][0] == SECOND_TABLE), "targets": tuple(made)}


# Rewards, γ and initial values are short binary fractions, so that rounding seldom decides a tie.
PIT = {"P": {"reward": -3, "ends": True}, "G": {"reward": 2, "ends": True}}
SLIPPERY = grid("S../..P/..G", gamma=0.875, slip=0.3, step=-0.25, bump=-0.5, legend=PIT)
CASINO = api.load("blackjack-casino")
SETTINGS = {
    "grid, constant α and ε": (SLIPPERY, {"alpha": 0.3, "initial": 1.5}, {"epsilon": 0.4}),
    "grid, decaying α and ε, truncated": (
        SLIPPERY,
        {"alpha": 0.8, "alpha_halves": 3, "initial": -0.5, "max_steps": 5},
        {"epsilon": 0.9, "epsilon_halves": 25},
    ),
    "grid, averages, exploring starts": (
        SLIPPERY,
        {"alpha": 1, "alpha_halves": 1, "initial": 0.5, "exploring_starts": True, "max_steps": 30},
        {"epsilon": 0.2},
    ),
    "casino, decaying α and ε": (
        CASINO,
        {"alpha": 0.7, "alpha_halves": 2, "initial": 0.25},
        {"epsilon": 0.9, "epsilon_halves": 200},
    ),
    "casino, one hand, truncated": (
        CASINO,
        {"alpha": 0.3, "initial": -0.25, "start": "hard 5 v 6", "max_steps": 2},
        {"epsilon": 0.6},
    ),
}
VISITS = [{"visits": "first"}, {"visits": "every"}]
SAMPLING = [{"sampling": "ordinary"}, {"sampling": "weighted"}]
LOOKAHEAD = [{}, {"n": 3}, {"lam": 0.6}]
BOXES = {
    "mc-prediction": (boxes.MonteCarloPrediction, VISITS),
    "mc-control": (boxes.MonteCarloControl, VISITS),
    "off-policy-prediction": (
        boxes.OffPolicyPrediction,
        [{"behavior": "random"} | sampling | visits for sampling in SAMPLING for visits in VISITS],
    ),
    "off-policy-control": (
        boxes.OffPolicyControl,
        [*SAMPLING, {"sampling": "weighted", "behavior": "random"}],
    ),
    "td-prediction": (boxes.TDPrediction, LOOKAHEAD),
    "sarsa": (boxes.Sarsa, LOOKAHEAD),
    "expected-sarsa": (boxes.ExpectedSarsa, [{}]),
    "q-learning": (boxes.QLearning, [{}]),
    "double-q": (boxes.DoubleQ, [{}]),
    "dyna-q": (boxes.DynaQ, [{"planning": 3}, {"planning": 3, "bonus": 0.05}]),
}
LEARNERS = [
    pytest.param(name, variant, id=f"{name} {variant}")
    for name, (_, variants) in BOXES.items()
    for variant in variants
]
CONTROL = [name for name in BOXES if ALGORITHMS[name].controls]
STEPS = 300


@cache
def optimal_actions(kind):
    return api.solve(SLIPPERY if kind == "grid" else CASINO).choice.tolist()


def side_by_side(name, world, options):
    """A run, its transcription, and the steps that the run goes on to take."""
    run = Inside(name, world, episodes=STEPS * 2, **options)
    actions = [[a for a, allowed in enumerate(row) if allowed] for row in run.allowed.tolist()]
    facts = {
        "target": optimal_actions(world.kind),
        "largest_return": 3 / (1 - SLIPPERY.gamma) if world is SLIPPERY else np.inf,
    }
    box = BOXES[name][0](actions, run.gamma, options | facts)
    return run, box, islice(run.steps(with_updates=name in ("double-q", "dyna-q")), STEPS)


def assert_same(estimates, table, step, others=np.nan):
    """In every entry. One that was never updated must have no estimate."""
    expected = np.full(estimates.shape, others)
    for key, value in table.items():
        expected[key] = value
    same = np.abs(estimates - expected) < 1e-9
    if not (same | (np.isnan(estimates) & np.isnan(expected))).all():  # the next line is slow
        assert_allclose(estimates, expected, rtol=1e-9, atol=1e-9, err_msg=f"after {step}")


def test_every_learner_has_a_transcription():
    assert set(BOXES) == {name for name in ALGORITHMS if ALGORITHMS[name].unit == "episode"}


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize(("name", "variant"), LEARNERS)
def test_a_learner_has_the_tables_of_its_box_after_every_step(name, variant, setting):
    world, options, exploration = SETTINGS[setting]
    options = options | variant | (exploration if name in CONTROL else {})
    run, box, steps = side_by_side(name, world, options)
    ends = Counter()
    for step in steps:
        assert run.allowed[step.state, step.action]
        if box.episode:
            assert step.state == box.episode[-1].next_state
            assert name != "sarsa" or step.action == box.episode[-1].next_action
        at_limit = len(box.episode) + 1 == options.get("max_steps")
        assert step.last == (step.next_state is None or at_limit)
        ends["terminated" if step.next_state is None else "truncated"] += step.last

        box.see(step)
        assert_same(run.q(), box.Q, step)
        if name not in CONTROL:
            assert_same(run.values(), box.V, step)
        if name == "off-policy-control" and step.last:  # let both round near-ties the same way
            q = run.q()
            box.Q.update({pair: float(q[pair]) for pair in box.Q})
        if name == "double-q":
            for estimates, table in zip(run.both_tables(), box.tables, strict=True):
                assert_same(
                    np.where(run.allowed, estimates, table.initial), table, step, table.initial
                )
    assert ends["terminated"]
    assert ends["truncated"] or "truncated" not in setting


@pytest.mark.parametrize("exploring_starts", [False, True])
@pytest.mark.parametrize("name", CONTROL)
def test_with_epsilon_0_a_learner_acts_greedily_on_the_table_of_its_box(name, exploring_starts):
    options = {"alpha": 0.3, "initial": 1.5, "epsilon": 0, "max_steps": 12} | BOXES[name][1][-1]
    options.pop("behavior", None)
    run, box, steps = side_by_side(name, SLIPPERY, options | {"exploring_starts": exploring_starts})
    for step in steps:
        if name == "sarsa" and step.next_state is not None:  # it chooses before it updates
            assert step.next_action in box.greedy(step.next_state)
        chosen_earlier = name == "sarsa" if box.episode else exploring_starts
        assert chosen_earlier or step.action in box.greedy(step.state)
        box.see(step)
        assert_same(run.q(), box.Q, step)


def bandit(up, right, down, left, **rules):
    """One state, from which each action leads to a terminal state with its reward."""
    rewards = zip("ABCD", (up, right, down, left), strict=True)
    legend = {symbol: {"reward": reward, "ends": True} for symbol, reward in rewards}
    return grid("#A#/DSB/#C#", legend=legend, **rules)


def assert_drawn_with(counts, probabilities):
    """`probabilities` has a row for each draw. A fair count is 4.5 standard deviations off once in
    150,000 seeds."""
    p = np.asarray(probabilities)
    assert np.all(np.abs(counts - p.sum(axis=0)) <= 4.5 * np.sqrt((p * (1 - p)).sum(axis=0)))


@pytest.mark.parametrize("h", [None, 2000])
@pytest.mark.parametrize("name", CONTROL)
def test_the_share_of_exploring_actions_follows_epsilon_as_it_decays(name, h):
    options = {"alpha": 1, "epsilon": 0.8, "epsilon_halves": h, "episodes": 100_000}
    run = Inside(name, bandit(1, 4, 2, 3), **options)
    for first, last in pairwise([200, 2000, 10_000, 100_000]):  # by 200 it knows all four rewards
        run.advance_to(first)
        before = run.visits()[0]
        run.advance_to(last)
        n = np.arange(first, last)[:, None]
        epsilon = 0.8 * h / (h + n) if h else np.full(n.shape, 0.8)
        assert_drawn_with(run.visits()[0] - before, epsilon / 4 + (1 - epsilon) * [0, 1, 0, 0])


@pytest.mark.parametrize("name", CONTROL)
def test_ties_between_greedy_actions_are_broken_evenly(name):
    run = Inside(name, bandit(1, 0, 1, 1), alpha=1, epsilon=0.2, episodes=51_000)
    run.advance_to(1000)
    before = run.visits()[0]
    run.advance_to(51_000)
    policy = 0.2 / 4 + 0.8 / 3 * np.array([1, 0, 1, 1])
    assert_drawn_with(run.visits()[0] - before, np.tile(policy, (50_000, 1)))


def test_exploring_starts_are_even_over_states_and_actions():
    run = Inside("mc-control", SLIPPERY, exploring_starts=True, max_steps=1, episodes=30_000)
    run.advance_to(30_000)
    visits = run.visits().ravel()
    assert_drawn_with(visits, np.full((30_000, len(visits)), 1 / len(visits)))


def test_the_coin_of_double_q_is_fair_and_has_no_memory():
    steps = Inside("double-q", SLIPPERY, episodes=4000).steps(with_updates=True)
    coins = np.array([step.coin for step in islice(steps, 4000)])
    assert_drawn_with(coins.sum(), np.full(4000, 0.5))
    assert_drawn_with(np.count_nonzero(np.diff(coins)), np.full(3999, 0.5))


def test_dyna_replays_tried_actions_evenly_and_their_transitions_in_the_proportions_seen():
    # The rewards are 0 to 3 and nothing follows them, so a target tells which transition it was.
    run = Inside("dyna-q", bandit(0, 1, 2, 3, slip=0.4), planning=200, epsilon=0.5, episodes=150)
    seen, replayed, probabilities = np.zeros((4, 4)), np.zeros((4, 4)), []
    for step in run.steps(with_updates=True):
        seen[step.action, int(step.reward)] += 1
        tries = seen.sum(axis=1, keepdims=True)
        probabilities += [seen / np.maximum(tries, 1) / np.count_nonzero(tries)] * 200
        for _, action, target in step.targets[1:]:
            replayed[action, int(target)] += 1
    assert np.count_nonzero(seen) > 8
    assert_drawn_with(replayed, probabilities)


PORTAL = {"T": {"reward": 1, "to": [0, 0]}}
PLANNED = {
    "slippery": SLIPPERY,
    "gusts and a teleporter": grid(
        "S.#./.T../...G", gamma=0.8, moves="king", wind=[0, 1, 1, 0], gusts=True, legend=PORTAL
    ),
    # Far enough for the engine to sweep V − r/(1 − γ) in place of V.
    "far from the goal": grid("S.......G", gamma=0.5, step=-1, slip=0.2),
}
ORDERS = ["synchronous", "in-place"]
THETA = 1e-4


def planner_box(world, order="in-place"):
    cells, dynamics = slow.states(world), defaultdict(list)
    for s, cell in enumerate(cells):
        for action in world.actions:
            transitions = slow.outcomes(world, cell, action).items()
            dynamics[s].append(
                [
                    (p, r, None if terminal else cells.index(to))
                    for (to, terminal, r), p in transitions
                ]
            )
    return boxes.Planner(dynamics, world.gamma, initial=1.5, in_place=order == "in-place")


def random_policy(world):
    return [[1 / len(world.actions)] * len(world.actions) for _ in slow.states(world)]


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("world", PLANNED.values(), ids=list(PLANNED))
@pytest.mark.parametrize("name", ["value-iteration", "policy-evaluation"])
def test_a_planner_has_the_values_of_its_box_after_every_sweep_and_stops_with_it(
    name, world, order
):
    run = Inside(name, world, order=order, initial=1.5, tolerance=THETA)
    box, policy = planner_box(world, order), random_policy(world)
    while not run.done():
        run.advance_to(run.work()["sweeps"] + 1)
        evaluates = name == "policy-evaluation"
        delta = box.evaluation_sweep(policy) if evaluates else box.value_iteration_sweep()
        assert_allclose(run.values(), box.V, rtol=0, atol=1e-12)
        assert run.done() == (delta < THETA)


@pytest.mark.parametrize("k", [None, 2])
@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("world", PLANNED.values(), ids=list(PLANNED))
def test_policy_iteration_has_the_values_and_policy_of_its_box_after_every_round(world, order, k):
    options = {"order": order, "initial": 1.5, "tolerance": THETA, "evaluation_sweeps": k}
    run, box = Inside("policy-iteration", world, **options), planner_box(world, order)
    for sweeps, policy in box.policy_iteration(random_policy(world), THETA, k or np.inf):
        assert not run.done()
        run.advance_to(run.work()["sweeps"] + sweeps + 1)  # the improvement counts as a sweep
        assert_allclose(run.values(), box.V, rtol=0, atol=1e-12)
        assert run.policy() == policy
    assert run.done()


@pytest.mark.parametrize("world", PLANNED.values(), ids=list(PLANNED))
def test_prioritized_sweeping_always_updates_a_state_of_the_highest_priority(world):
    run = Inside("prioritized-sweeping", world, initial=1.5, tolerance=THETA)
    box = planner_box(world)
    priorities = [np.inf] * len(box.V)
    while max(priorities) >= THETA:
        assert not run.done()
        run.tick()
        assert priorities[run.state_just_updated()] == pytest.approx(max(priorities))
        box.prioritized_update(priorities, run.state_just_updated())
        assert_allclose(run.values(), box.V, rtol=0, atol=1e-12)
    run.advance_to(run.work()["sweeps"] + 1)
    assert run.done()
    assert_allclose(run.values(), box.V, rtol=0, atol=1e-12)
