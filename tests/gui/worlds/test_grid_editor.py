"""Drawing worlds with the mouse and the keyboard."""

import random

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from rlgui.engine.runs.world_file import load_setup
from rlgui.engine.worlds.grid.world import Grid

from rlgui.widgets.picture_view import PictureView
from rlgui.worlds.grid.brushes import TOOLS
from rlgui.worlds.grid.picture import GridPicture

SHIFT = Qt.KeyboardModifier.ShiftModifier


def test_the_first_screen_plays_into_the_textbook_picture(hand):
    assert hand.value("0,1") == 0
    hand.bench.transport.speed.setValue(9)
    hand.press("Play")
    assert np.round(hand.snapshot.values[:5], 1).tolist() == [3.3, 8.8, 4.4, 5.3, 1.5]
    assert "settled" in hand.bench.story.text()


def test_the_cliff_drawn_from_a_blank_grid_solves_to_minus_13(hand):
    hand.new_grid(rows=4, columns=12)
    hand.fill(hand.bench.rules, gamma=1)
    for tool, cells in ("Start", [(3, 0)]), ("Goal", [(3, 11)]), ("Cliff", [(3, 1), (3, 10)]):
        hand.tool(tool)
        hand.drag(*cells)
    hand.press("Finish")
    assert hand.value("3,0") == -13
    assert hand.snapshot.algorithm.q()[hand.snapshot.model.state("3,0"), 1] == -113


def test_the_teleporters_drawn_from_a_blank_grid_solve_to_the_textbook(hand):
    hand.new_grid(rows=5, columns=5)
    hand.fill(hand.bench.rules, step=0, bump=-1)
    for reward, source, target in (10, (0, 1), (4, 1)), (5, (0, 3), (2, 3)):
        hand.tool("Teleport", reward)
        hand.drag(source, (1, 2), target)
    hand.fill(hand.bench.algorithm.form, tolerance="1e-9")
    hand.press("Finish")
    assert hand.value("0,1") == pytest.approx(24.419428, abs=1e-6)
    assert hand.value("4,4") == pytest.approx(11.679737, abs=1e-6)


def test_the_windy_grid_drawn_with_the_keyboard_solves_to_minus_15(hand):
    hand.new_grid(rows=7, columns=10)
    hand.fill(hand.bench.rules, gamma=1)
    hand.tool("Start")
    hand.keys(*["Down"] * 3, "Return")
    hand.tool("Wind")
    hand.keys("Right", "Right", "Right", "Return", "Right", "Return", "Right", "Return")
    hand.tool("Wind", 2)
    hand.keys("Right", "Return", "Right", "Return")
    hand.tool("Goal")
    hand.keys("Return")
    hand.tool("Wind")
    hand.keys("Right", "Return")
    hand.press("Finish")
    assert hand.world.wind == load_setup("windy").world.wind
    assert hand.value("3,0") == -15


def test_a_drag_is_one_undo_step_and_leaves_no_gaps(hand):
    hand.new_grid(rows=4, columns=4)
    blank = hand.world
    hand.tool("Wall")
    hand.drag((0, 0), (0, 3), (3, 3))
    assert hand.world.map == "####\n...#\n...#\n...#\n"
    hand.menu("Undo")
    assert hand.world == blank
    hand.menu("Redo")
    hand.drag((0, 1))  # on a wall, the brush erases
    assert hand.world.map.startswith("#.##")


def test_a_rectangle_is_filled_by_mouse_and_by_keys(hand):
    hand.new_grid(rows=4, columns=4)
    hand.tool("Wall")
    hand.drag((2, 2), (3, 3), modifiers=SHIFT)
    hand.keys("Right", "Down", modifiers=SHIFT)
    hand.keys("Return")
    assert hand.world.map == "##..\n##..\n..##\n..##\n"


def test_the_cell_editor_sets_exact_numbers_and_refuses_nonsense(hand):
    hand.new_grid(rows=1, columns=2)
    editor = hand.window.grid.editor
    hand.fill(editor.form, reward="2,5", when="leave", ends=True)
    hand.press("Finish")
    assert hand.value("0,0") == 2.5
    hand.type(editor.target, "0, 1")
    assert "cannot both" in hand.message
    assert hand.world.tile((0, 0)).to is None


def test_resizing_keeps_the_drawing(hand):
    hand.open("aima-4x3")
    hand.in_dialog(lambda dialog: (hand.fill(dialog.form, rows=4, columns=5), dialog.accept()))
    hand.menu("Resize grid")
    assert hand.world.map == "...G.\n.#.P.\nS....\n.....\n"


def test_random_edits_all_undone_restore_the_world(hand):
    hand.open("cliff")
    before, dice = hand.bench.document.setup, random.Random(3)
    for _ in range(60):
        hand.tool(dice.choice(list(TOOLS)))
        hand.drag(*[(dice.randrange(4), dice.randrange(12)) for _ in range(dice.randint(1, 3))])
    assert hand.bench.document.history.count() > 30
    while hand.window.menus.commands["Undo"].isEnabled():
        hand.menu("Undo")
    assert hand.bench.document.setup == before


def test_a_painted_policy_is_evaluated_with_ties_as_an_even_mix(hand):
    hand.new_grid(rows=1, columns=3)
    hand.fill(hand.bench.rules, gamma=1)
    hand.drag((0, 2))
    hand.tool("Policy")
    hand.drag((0, 0), (0, 2))
    box = hand.canvas.cells.box((0, 1))
    hand.mouse(hand.canvas, [box.center() - QPointF(0.4 * box.width(), 0)])
    hand.window.grid._use_painted("policy-evaluation")
    hand.press("Finish")
    # v1 = -1 + v0 / 2 and v0 = -1 + v1
    assert hand.snapshot.values == pytest.approx([-4, -3], abs=1e-4)


def test_a_wall_in_a_solved_maze_keeps_the_estimates_and_marks_the_curves(hand):
    hand.open("dyna-maze")
    hand.press("Finish")
    solved, sweeps = hand.value("2,0"), hand.snapshot.algorithm.count
    hand.tool("Wall")
    hand.drag((3, 6))
    hand.bench.player.seek(0)
    hand.settle()
    assert hand.value("2,0") == solved
    assert hand.snapshot.curves.edits == (sweeps,)
    hand.press("Finish")
    assert hand.value("2,0") == pytest.approx(0.95**15)  # two moves more, round the wall


def test_dragging_gamma_solves_again_and_is_one_undo_step(hand):
    hand.open("dyna-maze")
    hand.use("value-iteration")
    hand.bench.document.history.clear()
    hand.press("Finish")
    slider = hand.bench.rules.fields["gamma"].slider
    slider.setSliderDown(True)
    for value in 90, 85, 80:
        slider.setValue(value)
    slider.setSliderDown(False)
    hand.settle()
    assert hand.value("2,0") == pytest.approx(0.8**13, abs=1e-5)
    assert hand.bench.document.history.count() == 1


@pytest.mark.parametrize("text", ["nan", "2", "abc", "1e999"])
def test_a_bad_number_is_refused_and_taken_back(hand, text):
    hand.fill(hand.bench.rules, gamma=text)
    assert hand.message.startswith("gamma: should be")
    assert hand.bench.rules.fields["gamma"].editor.text() == "0.9"


def test_a_world_of_walls_says_so_and_recovers(hand):
    hand.new_grid(rows=1, columns=1)
    hand.tool("Wall")
    hand.drag((0, 0))
    hand.settle()
    assert "no cell where the agent can stand" in hand.message
    hand.menu("Undo")
    hand.press("Finish")
    assert hand.value("0,0") == pytest.approx(-10, abs=1e-4)


def test_zooming_keeps_the_cell_under_the_pointer(hand):
    hand.new_grid(rows=60, columns=90)
    point = hand.canvas.cells.box((30, 40)).center()
    hand.canvas.zoom(5, point)
    assert hand.canvas.cells.place(point) == pytest.approx((30.5, 40.5))
    hand.mouse(hand.canvas, [point, point + QPointF(40, 0)], button=Qt.RightButton)
    assert hand.canvas.cells.place(point) == pytest.approx(
        (30.5, 40.5 - 40 / hand.canvas.cells.width)
    )


def test_a_policy_saved_as_a_table_can_be_painted_on(hand, tmp_path):
    (tmp_path / "w.toml").write_text(
        "map = \"..G\"\n[run]\npainted = '''state,policy\n\"0,0\",left'''"
    )
    hand.open(tmp_path / "w.toml")
    hand.tool("Policy")
    hand.drag((0, 1), (0, 2))
    assert hand.bench.document.setup.painted == "← → .\n"


def test_a_wall_on_a_teleporters_target_is_refused_with_the_reason(hand):
    hand.tool("Wall")
    hand.drag((4, 1))
    assert "teleporter or a cliff leads to this cell" in hand.message


def test_thin_walls_show_when_cells_are_smaller_than_pixels(qapp):
    def picture(map):
        view = PictureView()
        view.show_picture(GridPicture(None, None, grid=Grid(map=map)))
        view.resize(340, 380)
        return view.grab().toImage()

    empty = picture(("." * 500 + "\n") * 500)
    for column in 250, 251, 252:
        assert picture(("." * column + "#" + "." * (499 - column) + "\n") * 500) != empty
