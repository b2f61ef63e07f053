import io
import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageOps
from rlgui.engine.support.errors import InputError
from rlgui.engine.worlds.grid.maps import read_map
from rlgui.engine.worlds.grid.maps.from_image import parse_picture
from rlgui.engine.worlds.grid.maps.from_text import parse_map

import rlgui

MAZE = ["#.#####", "#.....#", "#####.#", "#...#.#", "#.###.#", "#.....#", "###.###"]
WHITE = np.array([[cell == "." for cell in row] for row in MAZE])


def saved(image, form="PNG"):
    image.save(data := io.BytesIO(), form)
    return data.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "S.#\n..G",
        "  S.#  \r\n  ..G\r\n\r\n",
        "S #\n  G\n",
        "S . #\n. . G",
        "My first map,,\nS,.,#\n,,\n.,.,G\n",
        "sep=;\nS;;#\n;;G",
        "S\t\t#\n\t\tG\n",
        ",0,1,2\n0,S,.,#\n1,.,.,G",
        "desc = ['S.#',  # top\n  '..G',]",
        "grid = np.array([['S', '.', '#'], ['.', '.', 'G']], dtype='c')",
        "[[b'S' b'.' b'#']\n [b'.' b'.' b'G']]",
    ],
)
def test_every_spelling_gives_the_same_map(text):
    assert parse_map(text).build().map == "S.#\n..G\n"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "holds no map"),
        ("S..\n.G", "line 2 has 2 cells"),
        ("0 1 0\n0 1", "line 2 has 2 cells"),
        ("0 1\n1 0", "'0', '1' is unclear"),
        ("#ox\n#oG", "'o', 'x' is unclear"),
        ("[[0] * 3 for _ in range(3)]", "code is not run"),
        ("[[0, 1]] * 3", "code is not run"),
        ("[[0 1 ... 1]]", "NumPy left out"),
        ("type octile\nheight 3\nwidth 2\nmap\n..\n..", "promises 3 × 2"),
        pytest.param("." * 5000, "past the limit", id="wide"),
        pytest.param(("0," * 2500 + "\n") * 2500, "past the limit", id="huge"),
    ],
)
def test_a_bad_map_is_refused_with_its_cause(text, complaint):
    with pytest.raises(InputError, match=complaint):
        parse_map(text).build()


def test_wide_gaps_between_symbols_are_floor():
    assert parse_map("S   #\n#   G").build().map == "S...#\n#...G\n"


def test_a_cs188_layout_has_the_values_of_the_course():
    world = parse_map("_ _ _ +1\n_ # _ -1\nS _ _ _").build()
    assert rlgui.solve(world).start_value == pytest.approx(0.490684, abs=1e-6)


def test_a_pit_beside_the_start_does_not_attract():
    draft = parse_map("1 2" + " 0" * 400 + " 3")
    result = rlgui.solve(draft.build({"0": "floor", "1": "pit", "2": "start", "3": "goal"}))
    assert set(result.policy) == {"right"}


def test_a_given_start_and_goal_replace_those_of_the_map():
    draft = parse_map("S.#\n..G")
    assert draft.build(start=(1, 0), goal=(0, 1)).map == ".G#\nS..\n"
    with pytest.raises(InputError, match="0,2 is a wall"):
        draft.build(goal=(0, 2))


def test_g_and_s_are_ground_in_a_moving_ai_map():
    assert parse_map("type octile\nheight 1\nwidth 4\nmap\n.GST\n").build().map == "...#\n"


@pytest.mark.parametrize("look", ["plain", "scaled", "uneven", "thin", "margin", "smooth", "jpeg"])
def test_a_picture_gives_its_maze_at_any_scale(look):
    image, widths = Image.fromarray(WHITE).convert("L"), [2, 14, 2, 14, 2, 14, 2]
    large = image.resize((70, 70), Image.Resampling.NEAREST)
    image = {
        "plain": image,
        "uneven": image.resize((100, 100), Image.Resampling.NEAREST),
        "thin": Image.fromarray(WHITE.repeat(widths, 0).repeat(widths, 1)),
        "margin": ImageOps.expand(large, 13, "white"),
        "smooth": large.resize((171, 171), Image.Resampling.BICUBIC),
    }.get(look, large)
    world = parse_picture(saved(image, "JPEG" if look == "jpeg" else "PNG")).build()
    assert world.map.split() == ["#S#####", *MAZE[1:-1], "###G###"]


def test_a_picture_past_the_limit_is_refused_by_its_header(tmp_path):
    (path := tmp_path / "large.pbm").write_bytes(b"P4 7000 7000\n")
    with pytest.raises(InputError, match="36 million pixels"):
        read_map(path)


def test_import_writes_a_world_or_leaves_the_old_one(cli, tmp_path):
    (source := tmp_path / "=1+1.txt").write_text("xo#\nooG\n")
    (out := tmp_path / "world.toml").write_text("old")
    refused = cli("import", source, "-o", out)
    assert (refused.exit_code, out.read_text()) == (2, "old")
    assert '--cell "x=wall"' in refused.stderr
    done = cli("import", source, "-o", out, "--cell", "x=start", "--cell", "o=floor", "--json")
    assert json.loads(done.stdout)["shape"] == [2, 3]
    assert (rlgui.solve(out).start_value, rlgui.load(out).title) == (-3, "=1+1")


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*"SG.#_01 ,;\t\n\n[]'\"-", "1e999", "\0", "a b"])).map("".join))
def test_any_text_is_a_map_or_a_complaint(text):
    with suppress(InputError):
        draft = parse_map(text)
        assert draft.build({s: k or "floor" for s, k in draft.guesses.items()}).shape == draft.shape


@given(st.integers(0, 60), st.binary(max_size=3), st.sampled_from(["PNG", "GIF", "BMP"]))
def test_a_damaged_picture_is_a_map_or_a_complaint(at, damage, form):
    data = saved(Image.fromarray(WHITE), form)
    with suppress(InputError):
        draft = parse_picture(data[:at] + damage + data[at + len(damage) :])
        assert sum(draft.symbols.values()) == draft.index.size


def test_a_second_list_is_not_dropped_in_silence():
    assert "another begins on line 2" in parse_map('a = ["S.", ".G"]\nb = ["SG"]').notes[0]
