"""The world file, and the declarations behind its keys."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rlgui.engine import api
from rlgui.engine.algorithms import ALGORITHMS
from rlgui.engine.runs.setup import Setup
from rlgui.engine.runs.world_file import (
    built_in_worlds,
    load_setup,
    parse_setup,
    setup_table,
    setup_text,
)
from rlgui.engine.support.errors import InputError
from rlgui.engine.support.text_files import write_text
from rlgui.engine.support.toml_files import parse_toml, write_toml
from rlgui.engine.worlds.blackjack.world import Blackjack
from rlgui.engine.worlds.grid import editing
from rlgui.engine.worlds.grid.tiles import Tile
from rlgui.engine.worlds.grid.world import Grid

from tests.engine.example_worlds import ROOT, brief, grid, grids

DOCS = ROOT / "docs"


def reread(setup):
    return parse_setup(parse_toml(write_toml(setup_table(setup))))


@given(grids(), st.sampled_from(list(ALGORITHMS)), st.text(), st.sampled_from(["", "→ ↓\n↑ G\n"]))
def test_a_setup_survives_being_written(world, name, title, painted):
    run = {"algorithm": name, "painted": painted, **brief(name)}
    setup = Setup.of(world.but(title=title), run)
    assert reread(setup) == setup


@pytest.mark.parametrize("symbol", [" ", '"', "\\", "'", "é", "🙂"])
def test_any_symbol_survives_being_written(symbol):
    setup = Setup.of(grid(f"{symbol * 4}/S..{symbol}", legend={symbol: {"reward": 0}}))
    assert reread(setup) == setup and setup.world.shape == (2, 4)


@pytest.mark.parametrize("name", built_in_worlds())
def test_a_built_in_world_survives_being_saved(name, tmp_path):
    write_text(copy := tmp_path / "copy.toml", setup_text(copy, load_setup(name)))
    assert load_setup(copy) == load_setup(name)


def test_blackjack_keeps_its_rules_and_a_run_without_exploring_starts():
    game = Blackjack(rules="casino", surrender=True, hits_soft_17=True)
    setup = Setup.of(game).but(exploring_starts=False)
    assert reread(setup) == setup


def test_only_the_map_is_required():
    world = parse_setup({"map": "  S.\n  .G\n"}).world
    assert (world.gamma, world.step, world.slip, world.shape) == (0.9, -1, 0, (2, 2))


def test_a_grid_of_2000_by_2000_is_within_the_limit():
    assert editing.blank_grid(2000, 2000).shape == (2000, 2000)
    with pytest.raises(InputError, match="past the limit"):
        editing.blank_grid(2049, 2048)


values = st.recursive(
    st.booleans() | st.integers() | st.floats() | st.text("SG.#A\n ", max_size=6),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["A", "algorithm", *Tile.model_fields]), inner, max_size=2
        )
    ),
    max_leaves=5,
)


@given(st.sampled_from([*Grid.model_fields, "run"]), values)
def test_any_value_of_any_key_gives_a_world_or_one_sentence(key, value):
    try:
        setup = parse_setup({"map": "S.G", key: value})
    except InputError as error:
        assert key in str(error) and "\n" not in str(error)
    else:
        assert reread(setup) == setup


@pytest.mark.parametrize(
    "declared", [Grid, Tile, Blackjack, *(a.Options for a in ALGORITHMS.values())]
)
def test_every_option_has_a_plain_type_and_every_number_a_lower_limit(declared):
    for option in declared.options().values():
        assert option.type in (bool, int, float, str), option.name
        assert (option.low is not None) == (option.type in (int, float)), option.name


def test_the_world_files_in_the_manual_can_be_solved(tmp_path):
    text = (DOCS / "worlds.md").read_text(encoding="utf-8")
    files = re.findall(r"`([\w-]+\.toml)`:\n+```toml\n(.*?)```", text, re.DOTALL)
    assert files
    for name, source in files:
        (tmp_path / name).write_text(source, encoding="utf-8")
        notes = api.solve(tmp_path / name).notes
        assert ["for how it begins" in note for note in notes] == [True] * ("changes" in source)


def test_the_manual_names_every_algorithm_and_option():
    text = (DOCS / "algorithms.md").read_text(encoding="utf-8")
    for name, algorithm in ALGORITHMS.items():
        for word in (name, *algorithm.Options.options()):
            assert f"`{word}`" in text
