"""State aggregation and the policy gradient methods have the weights of their boxes in the book."""

from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose
from rlgui.engine import api

from tests.engine.algorithms.boxes_with_weights import BOXES, GradientBandit
from tests.engine.algorithms.side_by_side import SLIPPERY, Inside, assert_drawn_with, bandit
from tests.engine.random_mdps import graph

UNEVEN = graph(
    [
        ["0", "a", "1", 1, 1],
        ["0", "b", "2", 1, -0.5],
        ["1", "a", "0", 0.5, 0],
        ["1", "a", "2", 0.5, 0.25],
        ["1", "b", "end", 1, 2],
        ["2", "b", "0", 1, -1],
        ["2", "c", "end", 1, 0.5],
    ],
    gamma=0.75,
    start="0",
)


def alone(label):
    return label


def square_of_two(label):
    return tuple(int(number) // 2 for number in label.split(","))


# A world, its options, and the name of each state's block. The step limits are too short for any
# eligibility trace to fade so far that the engine drops it.
TABULAR = {
    "grid": (SLIPPERY, {"max_steps": 30}, alone),
    "uneven actions, truncated": (UNEVEN, {"max_steps": 3}, alone),
}
SHARED = {
    "grid in squares": (SLIPPERY, {"block": 2, "max_steps": 30}, square_of_two),
    "grid in squares, truncated, exploring starts": (
        SLIPPERY,
        {"block": 2, "max_steps": 4, "exploring_starts": True},
        square_of_two,
    ),
    "uneven actions, which split a block": (UNEVEN, {"block": 3, "max_steps": 20}, "2".__eq__),
    "corridor as one state": (
        api.load("short-corridor"),
        {"block": 3, "max_steps": 15, "policy": "right"},
        lambda label: "all",
    ),
}
SETTINGS = TABULAR | SHARED
INITIAL = 0.5


def first_policy(run, name):
    """Nine tenths the policy named, and one tenth random."""
    random = run.allowed / run.allowed.sum(axis=1, keepdims=True)
    return 0.9 * (np.array(run.action_names) == name) + 0.1 * random if name else random


def side_by_side(name, setting, **options):
    """A run and its box, after each of their steps."""
    world, more, block_of = SETTINGS[setting]
    if "value_alpha" not in options:  # to a method of prediction, it is the policy for good
        more = more | {"policy": "random"}
        if world is UNEVEN and "block" in more:  # and only a shared policy needs the same actions
            block_of = "".__eq__
    options |= more | {"initial": INITIAL}
    run = Inside(name, world, episodes=1000, **options)
    first = first_policy(run, options.get("policy"))
    blocks = list(map(block_of, run.labels))
    box = BOXES[name](run.actions, blocks, run.gamma, options | {"first": first})
    ends = set()
    for step in islice(run.steps(), 150):
        box.see(step)
        ends |= {step.next_state is None} if step.last else set()
        yield run, box, step
    assert True in ends
    assert False in ends or "truncated" not in setting


def assert_near(actual, expected, step):
    if not np.all(np.abs(actual - expected) < 1e-9):  # the next line is slow
        assert_allclose(actual, expected, rtol=1e-9, atol=1e-9, err_msg=f"after {step}")


def assert_same_values(run, box, step):
    assert_near(np.nan_to_num(run.values(), nan=INITIAL), box.x @ box.w, step)


def assert_same_policy(run, box, step):
    expected = np.zeros(run.allowed.shape)
    for state, actions in enumerate(run.actions):
        expected[state, actions] = list(box.pi(state).values())
    assert_near(run.probabilities(), expected, step)


@pytest.mark.parametrize("setting", SHARED)
@pytest.mark.parametrize("lookahead", [{}, {"n": 3}, {"lam": 0.9}], ids=str)
def test_semi_gradient_td_has_the_weights_of_its_box_after_every_step(lookahead, setting):
    for run, box, step in side_by_side("td-prediction", setting, alpha=0.1, **lookahead):
        assert_same_values(run, box, step)


def test_gradient_monte_carlo_has_the_weights_of_its_box_after_every_step():
    for setting in SHARED:
        for run, box, step in side_by_side("mc-prediction", setting, alpha=0.1):
            assert_same_values(run, box, step)


def test_gradient_monte_carlo_with_sample_averages_has_the_mean_of_every_return_in_a_block():
    run = Inside("mc-prediction", SLIPPERY, block=2, alpha=1, alpha_halves=1, episodes=30)
    blocks, returns, episode = list(map(square_of_two, run.labels)), {}, []
    for step in run.steps():
        episode.append(step)
        if step.last:
            for t, past in enumerate(episode):
                G = sum(run.gamma**k * later.reward for k, later in enumerate(episode[t:]))
                returns.setdefault(blocks[past.state], []).append(G)
            episode = []
    assert_allclose(run.values(), [np.mean(returns[block]) for block in blocks], atol=1e-12)


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize("baseline", [False, True], ids=["no baseline", "baseline"])
def test_reinforce_has_the_weights_of_its_box_after_every_step(baseline, setting):
    options = {"alpha": 0.05, "value_alpha": 0.2, "baseline": baseline}
    for run, box, step in side_by_side("reinforce", setting, **options):
        assert_same_policy(run, box, step)
        if baseline:
            assert_same_values(run, box, step)


@pytest.mark.parametrize("setting", SETTINGS)
def test_actor_critic_has_the_weights_of_its_box_after_every_step(setting):
    for run, box, step in side_by_side("actor-critic", setting, alpha=0.3, value_alpha=0.2):
        assert_same_policy(run, box, step)
        assert_same_values(run, box, step)


@pytest.mark.parametrize(
    ("name", "options"),
    [("reinforce", {"baseline": False}), ("reinforce", {"baseline": True}), ("actor-critic", {})],
    ids=str,
)
def test_in_one_state_a_policy_gradient_method_is_the_gradient_bandit(name, options):
    world = api.load("bandit", arms=5, mean=4)
    run = Inside(name, world, alpha=0.1, value_alpha=0.25, episodes=200, **options)
    box = GradientBandit(5, 0.1, 0.25 * options.get("baseline", True))
    for step in run.steps():
        box.see(step)
        assert_near(run.probabilities()[0], box.pi(), step)


@pytest.mark.parametrize("name", ["reinforce", "actor-critic"])
def test_a_policy_gradient_method_draws_its_actions_from_its_policy(name):
    options = {"alpha": 1e-12, "value_alpha": 0.1, "policy": "down", "episodes": 50_000}
    run = Inside(name, bandit(1, 4, 2, 3), **options)
    run.advance_to(50_000)
    assert_drawn_with(run.visits()[0], np.tile([0.025, 0.025, 0.925, 0.025], (50_000, 1)))
