"""Every algorithm makes the updates of its box in the textbook, and draws as the book says."""

from collections import Counter, defaultdict
from functools import cache
from itertools import islice, pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose
from rlgui.engine import api
from rlgui.engine.algorithms import ALGORITHMS

from tests.engine import slow
from tests.engine.algorithms import boxes, boxes_with_models, boxes_with_weights
from tests.engine.algorithms.side_by_side import (
    CASINO,
    SLIPPERY,
    Inside,
    assert_drawn_with,
    assert_same,
    bandit,
)
from tests.engine.example_worlds import grid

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
LOOKAHEAD = [{}, {"n": 3}, {"lam": 0.6}, {"lam": 0.6, "traces": "accumulating"}]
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
    "dyna-q": (
        boxes_with_models.DynaQ,
        [{"planning": 3}, {"planning": 3, "model": "last"}, {"planning": 3, "bonus": 0.05}],
    ),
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
    facts = {
        "target": optimal_actions(world.kind),
        "largest_return": 3 / (1 - SLIPPERY.gamma) if world is SLIPPERY else np.inf,
    }
    box = BOXES[name][0](run.actions, run.gamma, options | facts)
    return run, box, islice(run.steps(with_updates=name in ("double-q", "dyna-q")), STEPS)


def test_every_learner_has_a_transcription():
    elsewhere = {"batch-td", "prioritized-dyna", *boxes_with_weights.BOXES}  # in the files beside
    assert {*BOXES, *elsewhere} == {
        name for name in ALGORITHMS if ALGORITHMS[name].unit == "episode"
    }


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


SELECTING = [name for name in CONTROL if "selection" in ALGORITHMS[name].Options.model_fields]
SELECTIONS = {
    "softmax": {"selection": "softmax", "temperature": 0.75},
    "ucb": {"selection": "ucb", "confidence": 1.25},
}
SELECTION_SETTING = {"alpha": 0.3, "initial": 0.5, "max_steps": 12}


@pytest.mark.parametrize("name", SELECTING)
def test_under_ucb_each_action_has_the_highest_upper_bound(name):
    options = SELECTION_SETTING | SELECTIONS["ucb"] | BOXES[name][1][0] | {"epsilon": 0}
    run, box, steps = side_by_side(name, SLIPPERY, options)
    for step in steps:
        chosen_earlier = name == "sarsa" and box.episode
        assert chosen_earlier or box.policy(step.state, step.episode)[step.action] > 0
        if name == "sarsa" and step.next_state is not None:  # after the step, before the update
            box.N[step.state, step.action] += 1
            assert box.policy(step.next_state, step.episode)[step.next_action] > 0
            box.N[step.state, step.action] -= 1
        box.see(step)
        assert_same(run.q(), box.Q, step)


@pytest.mark.parametrize("epsilon", [0, 0.3])
@pytest.mark.parametrize("selection", SELECTIONS)
@pytest.mark.parametrize("world", [SLIPPERY, CASINO], ids=["grid", "casino"])
def test_expected_sarsa_averages_over_the_policy_that_it_selects_by(world, selection, epsilon):
    options = SELECTION_SETTING | SELECTIONS[selection] | {"epsilon": epsilon}
    start = {"start": "hard 5 v 6"} if world is CASINO else {}  # so that states come up again
    run, box, steps = side_by_side("expected-sarsa", world, options | start)
    for step in steps:
        box.see(step)
        assert_same(run.q(), box.Q, step)


def drawn_once_known(name, rewards, **options):
    """How often each arm is pulled in 50,000 episodes, when Q is exact."""
    run = Inside(name, bandit(*rewards), alpha=1, episodes=52_000, **options)
    run.advance_to(2000)
    before = run.visits()[0]
    run.advance_to(52_000)
    return run.visits()[0] - before


@pytest.mark.parametrize("epsilon", [None, 0.3])
@pytest.mark.parametrize("name", [*SELECTING, "prioritized-dyna"])
def test_softmax_takes_actions_in_proportion_to_exp_of_q_over_the_temperature(name, epsilon):
    rewards, share = np.array([1, 4, 2, 3]), epsilon or 0
    options = {"selection": "softmax", "temperature": 2, "epsilon": epsilon}
    softmax = np.exp(rewards / 2) / np.exp(rewards / 2).sum()
    policy = np.tile(share / 4 + (1 - share) * softmax, (50_000, 1))
    assert_drawn_with(drawn_once_known(name, rewards.tolist(), **options), policy)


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
    counts = drawn_once_known(name, (1, 0, 1, 1), epsilon=0.2)
    policy = 0.2 / 4 + 0.8 / 3 * np.array([1, 0, 1, 1])
    assert_drawn_with(counts, np.tile(policy, (50_000, 1)))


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
    return boxes_with_models.Planner(
        dynamics, world.gamma, initial=1.5, in_place=order == "in-place"
    )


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
