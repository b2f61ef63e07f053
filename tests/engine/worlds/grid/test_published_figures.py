"""The figures that books and independent solvers give for the classic grids."""

import pytest
from rlgui.engine import api
from rlgui.engine.worlds.grid.tiles import Tile

from tests.engine.example_worlds import action, q, value

TELEPORT_RANDOM = """3.3 8.8 4.4 5.3 1.5  1.5 3.0 2.3 1.9 0.5  0.1 0.7 0.7 0.4 -0.4
    -1.0 -0.4 -0.4 -0.6 -1.2  -1.9 -1.3 -1.2 -1.4 -2.0"""


@pytest.mark.parametrize(
    ("world", "policy", "first_values", "within"),
    [
        ("teleport-5x5", "random", TELEPORT_RANDOM, 0.05),
        ("teleport-5x5", "optimal", "22.0 24.4 22.0 19.4 17.5", 0.05),
        ("corners-4x4", "random", "-14 -20 -22 -14 -18", 1e-9),
        ("slippery-4x4", "optimal", "-1.332444 -2.463137 -3.291364", 5e-7),
        ("aima-4x3", "optimal", ".812 .868 .918 1 .762 .660 -1 .705 .655 .611 .388", 5e-4),
    ],
)
def test_a_table_of_values_is_as_printed(world, policy, first_values, within):
    printed = [float(word) for word in first_values.split()]
    assert api.solve(world, policy).values[: len(printed)] == pytest.approx(printed, abs=within)


@pytest.mark.parametrize(
    ("world", "policy", "state", "figure"),
    [
        ("teleport-5x5", "random", "0,1", 8.789292),
        ("teleport-5x5", "random", "0,3", 5.322368),
        ("teleport-5x5", "optimal", "0,1", 24.419428),
        ("teleport-5x5", "optimal", "4,4", 11.679737),
        ("slippery-4x4", "optimal", "1,1", -2.361375),
        ("slippery-4x4", "optimal", "1,2", -3.134396),
    ],
)
def test_a_state_has_its_known_value(world, policy, state, figure):
    assert value(api.solve(world, policy), state) == pytest.approx(figure, abs=5e-7)


@pytest.mark.parametrize(
    ("world", "changes", "figure"),
    [
        ("windy", {}, -15),
        ("windy", {"moves": "king"}, -7),
        ("windy", {"moves": "king-stay"}, -7),
        ("windy", {"moves": "king", "gusts": True}, -10.964609),
        ("cliff", {}, -13),
        ("dyna-maze", {}, 0.513342),
        ("aima-4x3", {"gamma": 0.9, "step": 0}, 0.490684),
        ("two-prizes", {}, 2.928910),
        ("frozen-lake-4x4", {"gamma": 0.9}, 0.068891),
        ("frozen-lake-4x4", {}, 0.542026),
        ("frozen-lake-4x4", {"gamma": 1}, 0.823529),
        ("frozen-lake-4x4", {"gamma": 0.9, "slip": 0}, 0.59049),
        ("frozen-lake-8x8", {}, 0.414640),
        ("four-rooms", {}, 0.093109),
    ],
)
def test_the_start_has_its_known_value(world, changes, figure):
    assert api.solve(world, **changes).start_value == pytest.approx(figure, abs=5e-7)


def test_the_episode_goes_on_after_a_fall_from_the_cliff():
    assert q(api.solve("cliff"), "3,0", "right") == -113


def test_rewards_on_entry_add_one_step_to_the_4x3_world():
    legend = {"G": Tile(reward=1, ends=True), "P": Tile(reward=-1, ends=True)}
    third, fourth = api.solve("aima-4x3"), api.solve("aima-4x3", legend=legend)
    assert fourth.values == pytest.approx([value(third, state) + 0.04 for state in fourth.states])


def test_the_bridge_has_its_known_values():
    result = api.solve("bridge")
    values = [value(result, f"1,{column}") for column in range(1, 6)]
    assert values == pytest.approx([-17.28, -30.44, -36.56, -25.78, -10.80], abs=5e-3)


@pytest.mark.parametrize(("slip", "way"), [(0.0169, "right"), (0.0170, "left")])
def test_the_agent_crosses_the_bridge_only_below_a_certain_slip(slip, way):
    assert action(api.solve("bridge", slip=slip), "1,1") == way
