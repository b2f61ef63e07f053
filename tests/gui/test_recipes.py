"""The architecture page's recipes work as written: one file each, and one line of a registry."""

import importlib.util
import re

import pytest
from PySide6.QtCore import Qt
from rlgui.engine.algorithms import ALGORITHMS
from rlgui.engine.runs.world_file import built_in_worlds
from rlgui.engine.worlds import WORLDS

import rlgui
from tests.engine.example_worlds import ROOT


def follow(name, package, folder):
    """Write the page's file, and import it as a module of that package."""
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    path = folder / f"{name}.py"
    path.write_text(re.search(rf"`{name}.py`:\s+```python\n(.*?)```", page, re.S)[1], "utf-8")
    spec = importlib.util.spec_from_file_location(f"rlgui.engine.{package}.{name}", path)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


@pytest.fixture
def pig(tmp_path, monkeypatch):
    monkeypatch.setitem(WORLDS, "pig", follow("pig", "worlds", tmp_path).Pig)
    built_in_worlds.cache_clear()
    yield
    built_in_worlds.cache_clear()


def test_an_added_algorithm_has_flags_and_learns(cli, tmp_path, monkeypatch):
    module = follow("pessimist", "algorithms.temporal_difference", tmp_path)
    module.pessimist.options["cache"] = False  # its folder is about to go
    monkeypatch.setitem(ALGORITHMS, "pessimist", module.Pessimist)
    assert "--caution" in cli("run", "pessimist", "--help").output
    bold, wary = (rlgui.run("pessimist", "cliff", episodes=5000, caution=c) for c in (0, 0.2))
    assert bold.start_value == pytest.approx(-13)
    assert wary.policy[wary.states.index("2,1")] == "up"


def test_an_added_world_is_solved_learned_checked_and_drawn_by_the_commands(
    pig, cli, qapp, tmp_path
):
    solved = rlgui.solve("pig")
    assert solved.start_value == pytest.approx(8.1418, abs=1e-4)  # Knizia's "hold at 20"
    assert (solved.policy[19], solved.policy[21]) == ("roll", "hold")
    assert "pig" in cli("list").output
    assert re.search(r"\n +25 +25 +hold\n", cli("solve", "pig", "--out", tmp_path / "v.csv").output)
    assert cli("check", "pig", tmp_path / "v.csv").exit_code == 0
    assert rlgui.solve("pig", tmp_path / "v.csv").start_value == pytest.approx(solved.start_value)
    assert rlgui.gym_env("pig").P[25][0] == [(1, 37, 25, True)]
    for name, algorithm in ALGORITHMS.items():
        options = {"episodes": 300_000, "exploring_starts": True} if algorithm.samples else {}
        if algorithm.samples and not (algorithm.learns_policy or name == "batch-td"):
            # After so few episodes, TD's usual step size would still leave noise of that size.
            options["alpha_halves"] = 10
        result = rlgui.run(name, "pig", **options)
        assert result.values == pytest.approx(result.exact, rel=0.2), name
    assert cli("solve", "pig", "--out", tmp_path / "v.svg").exit_code == 0
    assert all(word in (tmp_path / "v.svg").read_text("utf-8") for word in ("turn total", "roll"))
    assert "in a plane" in cli("solve", "pig", "--show", "3d", "--out", tmp_path / "v.svg").output


def test_an_added_world_is_in_the_mdp_tab_with_the_stock_picture(pig, hand, tmp_path):
    hand.open("pig")
    tab = hand.window.tabs.currentWidget()
    assert tab is hand.window.pages["Any MDP"]
    hand.fill(hand.bench.rules, sides=4)
    hand.settle()
    hand.press("Finish")
    assert hand.value("16") == 16
    hand.mouse(tab.view, [tab.view.shown[-1].cells.box((0, 3)).center()])
    hand.qtbot.keyClick(tab.view, Qt.Key.Key_Right)
    assert hand.inspected().startswith("4\nEstimate V\n5.64062")
    assert "dashed: exact value" in tab.view.key
    hand.use("q-learning")
    hand.press("Step")
    assert "orange: the agent" in tab.view.key
    hand.file = tmp_path / "mine.toml"
    hand.menu("Save")
    assert rlgui.load(hand.file) == hand.world
