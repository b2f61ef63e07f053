"""The MDP's file, and editing it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rlgui.engine.mdp import Listed, TransitionTable
from rlgui.engine.runs import Setup, read_setup, setup_text
from rlgui.engine.support import toml_files, with_comments
from rlgui.engine.worlds.graph import editing

import rlgui
from tests.engine.example_worlds import begin, value
from tests.engine.random_mdps import graph, random_rows

CAR = """\
kind = "mdp"
title = "Racing car"
gamma = 0.9
start = "cool"                 # or a table
terminal = ["overheated"]
transitions = [                # state, action, next state, probability, reward
    ["cool", "slow", "cool", 1, 1],
    ["cool", "fast", "cool", 0.5, 2],  # lucky
    ["cool", "fast", "warm", 0.5, 2],
    ["warm", "slow", "cool", "1/2", 1],
    ["warm", "slow", "warm", "1/2", 1],
    ["warm", "fast", "overheated", 1, -10],  # ouch
]
"""


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "w.toml").write_text(text, "utf-8")
        return rlgui.load(tmp_path / "w.toml")

    return load


@pytest.mark.parametrize(
    ("old", "new", "start"),
    [
        ("", "", 15.5),
        ('start = "cool"', 'start = { cool = "1/4", warm = 0.75 }', 14.75),
        ('start = "cool"', "", 15),
        ('start = "cool"', 'start = ["warm"]', 14.5),
        ('kind = "mdp"', "", 15.5),
        ('["overheated"]', '"overheated"', 15.5),
        ('"1/2"', '"50%"', 15.5),
        ('["warm", "slow", "cool"', '[" warm", "slow ", "cool"', 15.5),
        ("1, 1],", "1, 1, 3.5],", 15.5),
        ('"cool", 1, 1],', '"cool", 0.5, 0], ["cool", "slow", "cool", 0.5, 2],', 15.5),
        ("\n", "\r\n", 15.5),
    ],
)
def test_the_racing_car_however_it_is_typed(load, old, new, start):
    result = rlgui.solve(load(CAR.replace(old, new)))
    assert (result.states, result.actions) == (["cool", "warm"], ["slow", "fast"])
    assert [*result.values, result.start_value] == pytest.approx([15.5, 14.5, start])


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"warm", 0.5', '"warm", 0.4', "state 'cool', action 'fast': .* sum to 0.9,"),
        ('"cool", 1, 1', '"cool", -1, 1', "state 'cool', action 'slow': a probability"),
        (
            '"overheated", 1',
            '"Overhaeted", 1',
            "action 'fast': .*'Overhaeted' .* mean 'overheated'",
        ),
        ('"cool", 1, 1', '"cool", "most", 1', "row 1, state 'cool', action 'slow': 'most' is not"),
        ('"cool", 1, 1', '"cool", true, 1', "True is not a number"),
        ('"cool", 1, 1', '"cool", 1, nan', "nan is not a number"),
        ('"cool", 1, 1', '"cool", 1', r"row 1: should be \[state, action"),
        ('"cool", 1, 1', '"", 1, 1', "row 1: a name is missing"),
        ('"cool", 1, 1', '"cool", 1, 1, -2', "action 'slow': the noise"),
        ('start = "cool"', 'start = "col"', "start: unknown state 'col'; did you mean 'cool'"),
        ('start = "cool"', "start = { cool = 0.5 }", "start: .* sum to 0.5"),
        ('["overheated"]', '["overheated", "warm"]', "'warm' has transitions of its own"),
        ("transitions =", "transition =", "did you mean 'transitions'"),
    ],
)
def test_a_bad_file_is_refused_with_the_place_and_the_cause(load, old, new, complaint):
    with pytest.raises(rlgui.InputError, match=complaint):
        load(CAR.replace(old, new))


def test_too_many_rows_are_refused_before_they_are_parsed(load, monkeypatch):
    monkeypatch.setattr(toml_files.tomllib, "loads", None)
    with pytest.raises(rlgui.InputError, match="at most 1,000,000 transitions"):
        load("transitions = [" + "[0,0,0,1,0]," * 1_000_200 + "]")


def test_too_many_differently_named_actions_are_refused():
    with pytest.raises(rlgui.InputError, match="past the limit of 20,000,000"):
        graph([[s, s, s, 1, 0] for s in range(5000)])


def test_a_large_file_reads_back_the_same(tmp_path):
    world = graph([[s, 'a "b" \\', (s + 1) % 5000, 1, s / 7] for s in range(5000)])
    rlgui.save(world, tmp_path / "w.toml")
    assert toml_files._quickly((tmp_path / "w.toml").read_text("utf-8"))
    assert rlgui.load(tmp_path / "w.toml") == world


def test_names_that_differ_only_in_case_or_have_spaces_stay_apart(tmp_path):
    rows = [
        ["a", "go on", "A", 1, 1],
        ["a", "go", "end", 1, 9],
        ["A", "go", "end", 1, 2],
        ["A", "Go", "end", 1, 4],
    ]
    (tmp_path / "p.csv").write_text("state,policy\nA,go\na,go on go\n")
    assert rlgui.solve(graph(rows, gamma=1), tmp_path / "p.csv").values.tolist() == [6, 2]


def test_a_runs_start_is_not_the_worlds():
    setup = Setup.of(rlgui.load("racing-car"), {"algorithm": "sarsa"}).but(start="warm")
    assert (setup.world.start, setup.options.start) == ("cool", "warm")


def test_saving_an_edit_keeps_each_rows_comment(load, tmp_path):
    path, world = tmp_path / "w.toml", load(CAR)
    world = editing.add_row(editing.spliced(world, [0]), Listed("cool", "fast", "warm", 0, 5))[0]
    text = with_comments(
        setup_text(path, Setup.of(world)),
        CAR,
        lambda text: setup_text(path, read_setup(path, text)),
    )
    assert '"cool", 0.5, 2],  # lucky' in text and "-10],  # ouch" in text and '"1/2"' in text
    assert load(text) == world


@given(st.integers(0, 2**32))
def test_a_splice_is_that_of_a_plain_list(seed):
    random = np.random.default_rng(seed)
    old, new = (graph(random_rows(seed + i)).transitions.rows() for i in range(2))
    new = [row._replace(noise=seed % 2) for row in new[: random.integers(4)]]
    gone, at = random.random(len(old)) < 0.4, random.integers(len(old) + 1)
    kept = [
        [row for i, row in enumerate(old) if not gone[i] and (i < at) == side] for side in (1, 0)
    ]
    spliced = TransitionTable.of(old).spliced(gone, at, new)
    order = dict.fromkeys(row.action for row in old + new)
    assert spliced == TransitionTable.of(
        kept[0] + new + kept[1],
        filter({r.action for r in kept[0] + new + kept[1]}.__contains__, order),
    )


@given(st.integers(0, 2**32))
def test_any_edits_can_be_saved_and_opened_unfinished(tmp_path_factory, seed):
    random, world = np.random.default_rng(seed), graph(random_rows(seed))
    for step in range(8):
        a, b = random.choice([*world.names, "lost"], 2).tolist()
        edits = [
            (editing.add_state, f"n{step}", (1.25, -3.0), bool(step % 2)),
            (editing.rename_state, a, f'=“{step}”, [x]. "y"'),
            (editing.delete_state, a),
            (editing.set_terminal, a, bool(step % 2)),
            (editing.spliced, slice(step, step + 1)),
            (editing.set_rows, step, [Listed(a, "wait", b, 1 / 3, -0.1, step % 2)]),
        ]
        edit, *arguments = edits[random.integers(len(edits))]
        world = edit(world, *arguments)
    path = tmp_path_factory.getbasetemp() / "w.toml"
    assert read_setup(path, setup_text(path, Setup.of(world))).world == world


@pytest.mark.parametrize(
    "algorithm", ["value-iteration", "policy-iteration", "q-learning", "dyna-q"]
)
def test_estimates_follow_their_states_through_edits(algorithm):
    world = rlgui.load("student", gamma=0.9)
    run = begin(algorithm, world, watched=True)
    run.advance(count=300)
    before = dict(zip(run.model.labels, run.snapshot().values, strict=True))
    for world in (  # noqa: B020
        renamed := editing.rename_state(world, "C2", "Second"),
        editing.delete_state(renamed, "Facebook"),
        editing.spliced(editing.delete_state(renamed, "Facebook"), [2]),  # C2 only sleeps
    ):
        run = begin(algorithm, world, watched=True, before=run.snapshot())
        assert run.snapshot().values[run.model.state("C3")] == before["C3"]
    assert run.snapshot().values[run.model.state("C1")] == before["C1"]
    run.advance(count=3000)
    assert value(rlgui.Result.of(run.snapshot()), "C1") == pytest.approx(-2, abs=0.05)


def test_a_renamed_state_stays_a_start_or_terminal_and_keeps_its_place():
    car = editing.move_state(rlgui.load("racing-car"), "cool", (3, 4))
    car = editing.rename_state(editing.rename_state(car, "cool", "cold"), "overheated", "wreck")
    assert car.start_probabilities == {"cold": 1}
    assert list(car.terminal) == ["wreck"]
    assert tuple(car.positions["cold"]) == (3, 4) and "cool" not in car.names


def test_a_policy_follows_renamed_states_and_actions_and_drops_what_is_gone():
    car = rlgui.load("racing-car")
    painted = editing.toggled_policy(
        editing.toggled_policy("", car, "cool", "fast"), car, "warm", "slow"
    )
    for edited, renamed, policy in (
        (
            editing.rename_state(car, "cool", "a, b"),
            ("cool", "a, b"),
            {"a, b": ["fast"], "warm": ["slow"]},
        ),
        (
            editing.rename_action(car, "cool", "fast", "go go"),
            ("cool", "fast", "go go"),
            {"cool": ["go go"], "warm": ["slow"]},
        ),
        (editing.delete_state(car, "warm"), (), {"cool": ["fast"]}),
    ):
        assert (
            editing.policy_in(
                editing.refitted_policy(painted, car, edited, renamed), edited.actions
            )
            == policy
        )


def test_actions_keep_their_numbers_through_saving_and_editing(tmp_path):
    world = rlgui.from_arrays(
        np.ones((1, 3, 1)).repeat(2, 0).repeat(2, 2) / 2, [[-np.inf, 1, 2], [3, 2, 1]]
    )
    rlgui.save(editing.rename_state(world, "0", "zero"), tmp_path / "w.toml")
    assert rlgui.solve(tmp_path / "w.toml").choice.tolist() == [2, 0]


def test_deleting_a_start_keeps_the_others_in_proportion():
    world = graph([[s, "go", "end", 1, 0] for s in "abc"], start={"a": 0.6, "b": 0.2, "c": 0.2})
    assert editing.delete_state(world, "c").start == pytest.approx({"a": 0.75, "b": 0.25})


def test_a_paste_replaces_only_the_chosen_rows_and_leaves_no_dead_end():
    car, new = rlgui.load("racing-car"), [Listed("p", "x", "warm", 1, 1)]
    assert len(editing.with_pasted(car, new, [0, 5])[0].transitions) == 5
    assert rlgui.solve(editing.with_pasted(car, new, range(6))[0]).values.tolist() == [1]


@pytest.mark.parametrize("name", ["a|1", "a;b", "s’", "x − y"])
def test_a_policy_is_kept_for_a_state_of_any_name(name):
    world = graph([[name, "x", "end", 1, 1], [name, "y", "end", 1, 2]])
    painted = editing.toggled_policy("", world, world.names[0], "x")
    assert begin(
        "policy-evaluation", world, policy="painted", painted=painted
    ).algorithm.policy.tolist() == [[1, 0]]
