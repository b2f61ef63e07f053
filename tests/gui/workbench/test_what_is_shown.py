"""The window and its exports show what they say, and nothing else."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QContextMenuEvent
from PySide6.QtWidgets import QApplication
from rlgui.engine.support.number_formats import number

from rlgui.widgets import DARK, LIGHT
from rlgui.widgets.painting import colour_map
from rlgui.worlds.grid.marks import PINK
from tests.engine.example_worlds import INPUTS, distances
from tests.gui.clipping import painted_texts


def exported(hand, path):
    hand.file = path
    hand.menu("Export picture")
    return " ".join(ElementTree.parse(path).getroot().itertext())


@pytest.mark.parametrize("gamma", [1, 0.9])
def test_each_planner_draws_the_route_through_a_long_maze(hand, gamma):
    hand.new_grid(rows=61, columns=61, shape="maze")
    hand.fill(hand.bench.rules, gamma=gamma)
    left = distances(hand.world)
    if gamma == 1:  # a discounted agent would rightly stay by a reward so far from the goal
        hand.tool("Reward")
        hand.drag((0, 1) if (0, 1) in left else (1, 0))
    hand.click(hand.window.grid.route)
    for name in "value-iteration", "policy-iteration", "prioritized-sweeping", "policy-evaluation":
        hand.use(name)
        hand.press("Finish")
        hand.until(lambda: not hand.window.grid.job.busy)
        route = hand.canvas.picture.marks.route
        assert [left[cell] for cell in route] == list(range(left[0, 0], -1, -1)), name
        assert hand.snapshot.values == pytest.approx(hand.snapshot.target.values)


def test_the_form_shows_a_start_that_is_not_the_textbooks(hand, tmp_path):
    field = hand.bench.algorithm.form.fields["initial"]
    assert not field.isVisible()
    (tmp_path / "coin.toml").write_text('gamma = 1\nmap = "S.R..G"\nlegend.R.reward = 1')
    hand.open(tmp_path / "coin.toml")
    field = hand.bench.algorithm.form.fields["initial"]
    assert field.isVisible() and field.editor.placeholderText() == "auto: −10"


def test_an_option_that_is_set_is_never_folded_away(hand):
    hand.use("sarsa")
    form = hand.bench.algorithm.form
    assert not form.fields["alpha_halves"].isVisible()
    hand.bench.edit(lambda setup: setup.but(alpha_halves=100), "options")
    assert form.fields["alpha_halves"].isVisible() and not form.fields["lam"].isVisible()
    hand.click(form.toggle)
    assert form.fields["lam"].isVisible()


def test_a_starting_value_shows_until_it_is_updated(hand, tmp_path):
    hand.open("random-walk")
    hand.use("td-prediction", initial=0.5)
    assert exported(hand, tmp_path / "x.svg").count("(0.5)") == 5


def test_a_finished_learner_waits_after_an_edit(hand):
    hand.open("dyna-maze")
    hand.use("dyna-q", episodes=20)
    hand.press("Finish")
    hand.tool("Wall")
    hand.drag((5, 0))
    assert not hand.bench.player.playing
    hand.settle()
    assert hand.snapshot.count == 20
    hand.press("Finish")
    assert hand.snapshot.count == 40


def test_a_given_policy_has_its_own_arrows_and_greedy_ones_on_request(hand):
    hand.press("Finish")
    assert "▸ the policy π" in hand.canvas.key
    hand.click(hand.window.grid.followed)
    hand.settle()
    assert "▸ greedy actions" in hand.canvas.key
    hand.use("td-prediction", episodes=5)
    hand.press("Finish")
    assert "▸ the policy π" in hand.canvas.key


@pytest.mark.parametrize(("name", "shown"), [("mc-prediction", True), ("td-prediction", False)])
def test_the_inspector_has_an_interval_only_where_one_holds(hand, name, shown):
    hand.open("corners-4x4")
    hand.use(name, episodes=100)
    hand.press("Finish")
    assert ("±" in hand.inspected()) == shown


def test_a_curve_has_a_marked_gap_where_it_is_infinite(hand):
    hand.open("windy")
    hand.use("sarsa", alpha=0.5, episodes=170)
    hand.press("Finish")
    plot = hand.bench.panels.plots[2]
    (series,) = plot.graph.series
    measured = series.y[~np.isnan(series.y)]
    assert 0 < plot.marks[0].shape[1] == np.isinf(measured).sum()
    stretches = np.count_nonzero(np.isfinite(measured[:-1]) & np.isinf(measured[1:])) + np.isfinite(
        measured[-1]
    )
    assert np.count_nonzero(~plot.graph.joins(series)) == stretches > 1


def test_an_export_does_not_ask_to_be_dragged(hand, tmp_path):
    hand.bench.choose_view("3d")
    text = exported(hand, tmp_path / "x.svg")
    assert "height: value" in text and "drag" not in text


@pytest.mark.parametrize(
    ("world", "tab"),
    [
        ("four-rooms", "grid"),
        ("corners-4x4", "grid"),
        ("cliff", "grid"),
        ("blackjack", "blackjack"),
    ],
)
def test_an_export_has_exact_values_only_if_the_screen_has(hand, tmp_path, world, tab):
    hand.window.resize(1100, 600)
    hand.open(world)
    hand.bench.choose_view("values")
    hand.settle()
    on_screen = "small number: exact value" in hand.window.tabs.currentWidget().view.key
    assert on_screen == (world == "corners-4x4") or tab == "blackjack"  # there the font decides
    assert ("exact value" in exported(hand, tmp_path / "x.svg")) == on_screen


def test_an_animation_has_the_route_that_is_on_screen(hand, tmp_path):
    hand.open("cliff")
    hand.use("value-iteration")
    hand.click(hand.window.grid.route)
    hand.press("Finish")
    hand.file = tmp_path / "run.gif"
    hand.export_animation()
    hand.until(lambda: not hand.window.exports.job.busy)
    with Image.open(hand.file) as gif:
        gif.seek(gif.n_frames - 1)
        pixels = np.array(gif.convert("RGB"), int)
    assert np.count_nonzero(np.abs(pixels - QColor(PINK).getRgb()[:3]).max(axis=2) < 25) > 300


def test_a_control_character_in_a_title_leaves_the_svg_valid(hand, tmp_path):
    (tmp_path / "w.toml").write_text('title = "bell\\u0007 \\u001b\\uffff end"\nmap = "S.G"')
    hand.open(tmp_path / "w.toml")
    assert "bell" in exported(hand, tmp_path / "x.svg")


def test_the_inspector_gives_a_lead_that_is_too_small_to_show_in_the_sums(hand):
    hand.open(INPUTS / "maze61.toml")
    hand.press("Finish")
    moves = distances(hand.world)[0, 0]
    # Walking into a wall wastes one step, and so one discount of the goal's pull.
    assert f"ahead by {number(0.9**moves, 2)}" in hand.inspected()


@pytest.mark.parametrize("sampling, exact", [("weighted", True), ("ordinary", False)])
def test_an_error_of_0_is_said_as_a_logarithmic_axis_cannot_show_it(hand, sampling, exact):
    hand.open("cliff")
    hand.use("off-policy-prediction", sampling=sampling, episodes=200)
    hand.press("Finish")
    assert hand.bench.panels.plots[1].graph.message == "The error has been 0 throughout." * exact


def test_the_pictures_background_follows_the_theme(hand):
    shades = []
    for theme in "Light", "Dark", "Light":
        hand.menu(f"{theme} colours")
        hand.settle()
        shades.append(hand.canvas.grab().toImage().pixelColor(2, 2).lightness() > 128)
    assert shades == [True, False, True]


def test_the_colour_bar_has_room_for_long_numbers(hand):
    hand.open("cliff")
    hand.fill(hand.bench.rules, step=-1e6)
    hand.settle()
    inks = {text: ink for text, ink, _ in painted_texts(hand.window)[hand.canvas.viewport()]}
    assert hand.canvas.bar.geometry().right() < inks["−10,000,000"].left()
    assert inks["−10,000,000"].right() <= hand.canvas.width()


def test_the_exact_value_steps_back_once_the_estimate_equals_it(hand):
    def texts():
        hand.settle()
        return [text for text, _, _ in painted_texts(hand.window)[hand.canvas.viewport()]]

    assert "8.79" in texts() and "✓" not in texts()
    hand.press("Finish")
    assert (texts().count("8.79"), texts().count("✓")) == (1, 25)


def test_hiding_the_exact_answer_hardly_changes_the_colours_or_leaves_them_neutral(hand):
    hand.open("corners-4x4")
    hand.menu("Hide the exact answer")
    hand.settle()
    assert not hand.canvas.bar.isVisible()
    hand.press("Finish")
    assert hand.canvas.bar.isVisible() and -25 <= hand.canvas.picture.layer.low <= -22


def test_no_value_is_as_dark_as_a_wall(hand):
    lightness = colour_map("linear").getLookupTable(nPts=64, alpha=False) @ [0.3, 0.59, 0.11]
    assert all(QColor(ink.empty).lightness() > 160 for ink in (LIGHT, DARK))
    assert (np.diff(lightness) > -0.5).all()
    assert all(lightness.min() > QColor(ink.wall).lightness() + 60 for ink in (LIGHT, DARK))


def test_the_list_of_worlds_is_grouped_and_its_headings_cannot_be_chosen(hand):
    worlds = hand.bench.presets
    headings = [i for i in range(worlds.count()) if not worlds.itemData(i)]
    assert [worlds.itemText(i) for i in headings][:2] == ["Sutton & Barto", "Berkeley CS188"]
    hand.open("windy")
    hand.qtbot.keyClick(worlds, Qt.Key_Down)
    assert hand.world.title.startswith("Bridge")


def test_a_large_value_keeps_two_digits_in_a_small_cell(hand):
    hand.open("cliff")
    hand.use("policy-evaluation")
    assert hand.snapshot.target.values[-1] == pytest.approx(-65_375, abs=1)
    assert "−65k" in [text for text, _, _ in painted_texts(hand.window)[hand.canvas.viewport()]]


def test_a_right_click_exports_one_plot_with_its_own_legend(hand, tmp_path):
    hand.open("cliff")
    hand.menu("Split")
    hand.bench.player.go_to(30)
    hand.settle()
    place, hand.file = hand.bench.panels.plots[0].viewport(), tmp_path / "one.svg"
    at = place.rect().center()
    QApplication.sendEvent(
        place, QContextMenuEvent(QContextMenuEvent.Mouse, at, place.mapToGlobal(at))
    )
    (menu := QApplication.activePopupWidget()).actions()[0].trigger()
    menu.close()
    text = " ".join(ElementTree.parse(hand.file).getroot().itertext())
    assert "Return per episode" in text and "SARSA" in text and "RMS" not in text


@pytest.mark.parametrize(
    ("world", "command"), [("cliff", "picture"), ("blackjack", "picture"), ("cliff", "curves")]
)
def test_no_text_of_an_svg_lies_outside_its_clip(hand, tmp_path, world, command):
    hand.open(world)
    hand.menu("Split")
    hand.bench.choose_view("values")
    hand.bench.player.go_to(50)
    hand.settle()
    hand.file = tmp_path / "x.svg"
    hand.menu(f"Export {command}")
    root, lost = ElementTree.parse(hand.file).getroot(), []

    def numbers(text):
        return np.array(re.findall(r"-?[\d.]+(?:e-?\d+)?", text), float)

    clips = {
        f"url(#{c.get('id')})": numbers(c[0].get("d")).reshape(-1, 2)
        for c in root.findall(".//{*}clipPath")
    }
    for outer in root.findall(".//*[@clip-path]"):
        corners = clips[outer.get("clip-path")]
        for group, text in [(g, t) for g in outer for t in g.findall("{*}text")]:
            at = [float(text.get("x")), float(text.get("y")), 1] @ numbers(
                group.get("transform")
            ).reshape(3, 2)
            lost += [text.text] * bool(
                (at < corners.min(axis=0) - 2).any() or (at > corners.max(axis=0) + 2).any()
            )
    assert clips and lost == []
