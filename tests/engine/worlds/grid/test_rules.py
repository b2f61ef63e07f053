"""One step on a grid."""

import numpy as np
import pytest
from hypothesis import given, settings
from rlgui.engine.mdp.sampling import alias_table
from rlgui.engine.worlds.model import Model

from tests.engine import slow
from tests.engine.example_worlds import grid, grids


def outcomes(model, cell, action):
    mdp = model.mdp
    row = mdp.transitions(model.state("{},{}".format(*cell)), model.actions.index(action))
    cells = [model.world.cell(int(key)) for key in (*model.keys, *model.terminal_keys)]
    listed = zip(mdp.next_state[row].tolist(), mdp.reward[row], mdp.probability[row], strict=True)
    return {(cells[t], t >= mdp.n_states, reward): probability for t, reward, probability in listed}


@settings(max_examples=150)
@given(grids())
def test_every_transition_follows_the_written_rules(world):
    model = Model(world)
    assert model.labels == [f"{r},{c}" for r, c in slow.states(world)]
    for cell in slow.states(world):
        for action in world.actions:
            found = outcomes(model, cell, action)
            assert found == pytest.approx(slow.outcomes(world, cell, action))
            assert sum(found.values()) == pytest.approx(1, abs=1e-12)


@given(grids())
def test_episodes_start_evenly_on_the_starts_or_else_anywhere(world):
    mdp, cells = Model(world).mdp, slow.states(world)
    starts = [s for s, cell in enumerate(cells) if world.tile(cell).start] or range(len(cells))
    assert mdp.next_state[mdp.starts].tolist() == list(starts)
    assert mdp.probability[mdp.starts] == pytest.approx(1 / len(starts))


@given(grids())
def test_the_alias_table_is_true_to_the_probabilities(world):
    mdp = Model(world).mdp
    dice, lengths = alias_table(mdp), np.diff(mdp.first)
    kept = dice["keep"] / 2**32
    thrown = kept + np.bincount(dice["alias"], 1 - kept, len(kept))
    assert thrown / np.repeat(lengths, lengths) == pytest.approx(mdp.probability)


def test_slipping_into_a_corner_stays_put():
    found = outcomes(Model(grid("../..", slip=0.3)), (0, 0), "up")
    assert found == pytest.approx({((0, 0), False, -1): 0.85, ((0, 1), False, -1): 0.15})


@pytest.mark.parametrize(
    ("world", "action", "transition"),
    [
        pytest.param(grid("./G/S", wind=[1]), "up", ((0, 0), False, -1), id="crosses a goal"),
        pytest.param(grid("#./S.", moves="king"), "up-right", ((0, 1), False, -1), id="side first"),
        pytest.param(grid("S/.", wind=[1], bump=-5), "down", ((0, 0), False, -1), id="cancelled"),
        pytest.param(grid("S", bump=-5), "up", ((0, 0), False, -5), id="bump"),
        pytest.param(
            grid("S.", moves="king-stay", slip=1, bump=-5), "stay", ((0, 0), False, -1), id="stay"
        ),
        pytest.param(
            grid("SZ", legend={"Z": {"reward": 0}}), "right", ((0, 1), False, 0), id="written 0"
        ),
        pytest.param(
            grid("S", bump=-5, legend={"S": {"when": "leave", "reward": 2}}),
            "up",
            ((0, 0), False, 2),
            id="leave reward when blocked",
        ),
        pytest.param(
            grid(
                "STG", legend={"T": {"reward": 1, "to": [0, 2]}, "G": {"reward": 2, "ends": True}}
            ),
            "right",
            ((0, 2), True, 3),
            id="teleport into a goal",
        ),
    ],
)
def test_a_sure_move_has_its_one_transition(world, action, transition):
    start = divmod(world.map.index("S"), world.shape[1] + 1)
    assert outcomes(Model(world), start, action) == {transition: 1}
