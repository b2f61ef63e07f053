"""Editing and generating grids."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rlgui.engine import api
from rlgui.engine.mdp.reachability import search
from rlgui.engine.support.errors import InputError
from rlgui.engine.worlds.grid import editing
from rlgui.engine.worlds.grid.generators import GENERATORS
from rlgui.engine.worlds.grid.tiles import FLOOR, GOAL, START, WALL, Tile
from rlgui.engine.worlds.grid.world import Grid, generate
from rlgui.engine.worlds.model import Model

from tests.engine.example_worlds import action, grid, grids


def cells_of(world):
    return st.tuples(*(st.integers(0, side - 1) for side in world.shape))


@given(grids(), st.data())
def test_painting_changes_only_the_painted_cells_and_spares_teleport_targets(world, data):
    for _ in range(5):
        one, other, target = (data.draw(cells_of(world)) for _ in range(3))
        tiles = [FLOOR, WALL, START, GOAL, editing.goal_for(world), editing.pit_for(world)]
        if world.tile(target).is_state:
            tiles += [Tile(to=target), Tile(to=target, when="leave")]
        tile = data.draw(st.sampled_from(tiles))
        stroke = data.draw(st.sampled_from([editing.line, editing.rectangle]))(one, other)
        touched = np.zeros(world.shape, bool)
        touched[stroke] = True
        old, world = world, editing.paint(world, *stroke, tile)
        targets = {t.to for t in (tile, *old.legend.values())}
        for cell in np.ndindex(world.shape):
            fitting = [tile] if touched[cell] else [old.tile(cell)]
            assert world.tile(cell) in fitting + [old.tile(cell)] * (cell in targets)


@given(grids(), st.integers(1, 8), st.integers(1, 8))
def test_resizing_keeps_what_fits_and_adds_floor(world, rows, columns):
    new = editing.resize(world, rows, columns)
    assert new.shape == (rows, columns)
    for cell in np.ndindex(new.shape):
        old = world.tile(cell) if world.holds(cell) else FLOOR
        assert new.tile(cell) == (FLOOR if old.to and not new.holds(old.to) else old)


def test_a_redefined_symbol_is_not_painted_for_its_old_meaning():
    world = grid("S..", legend={"#": {"reward": 5}, ".": {"reward": 1}})
    assert editing.paint(world, 0, 1, WALL).tile((0, 1)) == WALL
    assert editing.resize(world, 1, 4).tile((0, 3)) == FLOOR


@given(*[cells_of(editing.blank_grid(20, 20))] * 2)
def test_a_line_has_no_diagonal_gaps(start, end):
    cells = np.transpose(editing.line(start, end))
    assert (tuple(cells[0]), tuple(cells[-1])) == (start, end)
    assert (np.abs(np.diff(cells, axis=0)).sum(axis=1) == 1).all()


def test_calming_the_last_wind_leaves_none():
    windy = editing.with_wind(grid("S.G"), 1, 2)
    assert (windy.wind, editing.with_wind(windy, 1, 0)) == ((0, 2, 0), grid("S.G"))


@pytest.mark.parametrize("rules", [{"gamma": 1}, {"gamma": 0.9}, {"step": 0}])
def test_a_painted_pit_repels_and_a_painted_goal_attracts(rules):
    world = grid(".S" + "." * 20, **rules)
    world = editing.paint(
        editing.paint(world, 0, 0, editing.pit_for(world)), 0, 21, editing.goal_for(world)
    )
    assert action(api.solve(world), "0,1") == "right"


def test_a_cliff_leads_back_to_the_start_and_needs_one():
    assert editing.cliff_for(grid("../.S")) == Tile(reward=-100, to=(1, 1))
    with pytest.raises(InputError, match="start"):
        editing.cliff_for(grid(".."))


@pytest.mark.parametrize("shape", GENERATORS)
def test_a_generated_goal_can_be_reached_at_every_size(shape):
    sides = [*range(3, 13), 17, 18, 19, 20, 28]
    for seed, (rows, columns) in enumerate((r, c) for r in sides for c in sides):
        world = generate(shape, rows, columns, seed)
        model = Model(world.but(slip=0))
        mdp = model.mdp
        goals = [False] * mdp.n_states + [
            world.symbol(Grid.cell(k)) == "G" for k in model.terminal_keys
        ]
        depth = search(mdp, model.links, mdp.allowed, np.array(goals)).depth
        assert world.shape == (rows, columns)
        assert depth[mdp.next_state[mdp.starts]].min() > 0, world.map
        if shape in ("maze", "rooms"):
            assert depth.min() >= 0, world.map


def test_a_seed_decides_the_maze():
    assert generate("maze", 9, 9, 1) == generate("maze", 9, 9, 1) != generate("maze", 9, 9, 2)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [(("maze", 2, 9), "at least 3"), (("maze", 5000, 9), "limit"), (("mace", 9, 9), "'maze'")],
)
def test_a_world_that_cannot_be_generated_is_refused(arguments, complaint):
    with pytest.raises(InputError, match=complaint):
        generate(*arguments)
