"""A grid says what its task is, from its rules as they are now."""

import pytest

import rlgui


@pytest.mark.parametrize(
    ("name", "changes", "task"),
    [
        ("cliff", {}, "Reach the goal and avoid the cliff (−100). A step costs 1."),
        (
            "cliff",
            {"step": 0, "slip": 0.25, "legend": {"C": {}, "G": {"ends": True, "reward": 2}}},
            "Reach the goal (+2). 25% of moves slip.",
        ),
        ("corners-4x4", {}, "Reach a goal. A step costs 1."),
        ("corners-4x4", {"map": "S.."}, "There is no goal yet. A step costs 1."),
        ("frozen-lake-4x4", {}, "Reach the goal (+1) and avoid the holes. 66.7% of moves slip."),
        ("teleport-5x5", {}, "Collect what the teleporters pay (+5 or +10). A bump costs 1."),
        (
            "aima-4x3",
            {},
            "Reach the goal (+1) and avoid the pits (−1). A step costs 0.04; 20% of moves slip.",
        ),
    ],
)
def test_the_task_follows_the_rules(name, changes, task):
    assert rlgui.load(name, **changes).task == task
