from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from rlgui.engine.worlds.grid.maps.from_text import parse_map

import rlgui


def merged(outcomes):
    probabilities = Counter()
    for probability, next_state, reward, ended in outcomes:
        probabilities[int(next_state), reward, ended] += probability
    return dict(probabilities)


@pytest.mark.parametrize("world", ["windy", "aima-4x3", "blackjack", "blackjack-casino"])
def test_a_world_passes_gymnasiums_checker_and_has_its_exact_values(world):
    env = rlgui.gym_env(world)
    check_env(env, skip_render_check=True)
    V = np.zeros(env.nS)
    for _ in range(60):
        for s, actions in env.P.items():
            V[s] = max(
                sum(p * (r + env.gamma * V[t]) for p, t, r, _ in o) for o in actions.values()
            )
    assert rlgui.check(world, V).ok
    assert env.initial_state_distrib @ V == pytest.approx(rlgui.solve(world).start_value)


@pytest.mark.parametrize("size", ["4x4", "8x8"])
def test_lakes_agree_with_gymnasium_transition_by_transition(size):
    theirs = gymnasium.make("FrozenLake-v1", map_name=size).unwrapped
    imported = parse_map(str(theirs.desc)).build().but(slip=2 / 3)
    for ours in (rlgui.gym_env(f"frozen-lake-{size}"), rlgui.gym_env(imported)):
        assert ours.P.keys() == theirs.P.keys()
        for s in ours.P:
            for a in range(4):  # theirs are left, down, right, up
                assert merged(ours.P[s][a]) == pytest.approx(merged(theirs.P[s][3 - a]))


def test_the_cliff_agrees_with_gymnasium_wherever_the_agent_can_stand():
    ours, theirs = rlgui.gym_env("cliff"), gymnasium.make("CliffWalking-v1").unwrapped
    for s in range(37):
        for a in range(4):
            assert merged(ours.P[s][a]) == merged(theirs.P[s][a])


def test_steps_are_drawn_with_the_probabilities_of_the_table():
    env = rlgui.gym_env("aima-4x3")
    seen = Counter((env.reset(seed=seed)[0], env.step(0)[0]) for seed in range(2000))
    assert {move: n / 2000 for move, n in seen.items()} == pytest.approx(
        {(8, 4): 0.8, (8, 8): 0.1, (8, 9): 0.1}, abs=0.03
    )
