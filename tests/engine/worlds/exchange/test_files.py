"""Tables of transitions, courses' files and archives: in, and out again."""

import json

import numpy as np
import pytest
from rlgui.engine.runs import built_in_worlds
from rlgui.engine.worlds.exchange import Imported, arrays, parse_import, transition_text

import rlgui

CAR = """\
state,action,next state,probability,reward
cool,slow,cool,1,1
cool,fast,cool,0.5,2
cool,fast,warm,0.5,2
warm,slow,cool,0.5,1
warm,slow,warm,0.5,1
warm,fast,overheated,1,-10
"""
HEAD, *ROWS = CAR.splitlines()
BODY = "\n".join(ROWS)
COURSE = "numStates 2\nnumActions 1\nstart 0\nend 1\ntransition 0 0 0 0 0.5\n"
COURSE += "transition 0 0 1 2 0.5\nmdptype episodic\ndiscount  0.5\n"


def reordered(order):
    return "\n".join(",".join(line.split(",")[i] for i in order) for line in CAR.splitlines())


FORMS = {
    "clean": CAR,
    "European": CAR.replace(",", ";").replace(".", ","),
    "tabs": CAR.replace(",", "\t"),
    "spaces": CAR.replace(",", "   "),
    "any order": reordered([4, 2, 0, 3, 1]),
    "the book's letters": "s,a,s′,p(s′|s,a),r(s,a,s′)\n" + BODY,
    "letters in quotes": 'S,A,S\',"T(s,a,s\')","R(s,a,s\')"\n' + BODY,
    "code's names": "from_state,Action,to_state,prob,Reward ($)\n" + BODY,
    "titles and totals": f"Homework 2,,,,\n,,,,\n{CAR},,,,\nTotal,,,4,-3\n# by Kim\n",
    "pandas' index": f",{HEAD}\n" + "\n".join(f"{i},{row}" for i, row in enumerate(ROWS)),
    "merged cells": CAR.replace("cool,fast,warm", ",,warm").replace("warm,fast", ",fast"),
    "capitals here and there": CAR.replace("warm,fast", "Warm,Fast"),
    "a row commented out": CAR + "#warm,stop,cool,1,100\n",
    "percentages": CAR.replace("0.5", "50%"),
    "fractions and typeset minus": CAR.replace("0.5", "1/2").replace("-", "−"),
    "accounts": CAR.replace("-10", "($10.00)"),
    "Markdown": "\n".join(
        f"| {line.replace(',', ' | ')} |" for line in [HEAD, ",".join(["---"] * 5), *ROWS]
    ),
    "headings again": "\n".join([HEAD, *ROWS[:3], HEAD, *ROWS[3:]]),
    "no headings": BODY,
    "a Python list": "\n".join(
        "    ('{}', '{}', '{}', {}, {}),".format(*row.split(",")) for row in ROWS
    ),
    "costs": CAR.replace("reward", "cost")
    .replace(",1\n", ",-1\n")
    .replace(",2\n", ",-2\n")
    .replace("-10", "10"),
    "a column of remarks": f"{HEAD},why\n" + BODY.replace("-10", "-10,too hot"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_as_people_save_it_is_the_clean_one(form):
    world, notes = parse_import(FORMS[form])
    assert world.transitions == rlgui.load("racing-car").transitions
    assert "Terminal, as no row starts there: 'overheated'." in notes


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (CAR.replace("1,-10", "1,x"), "line 7: 'x' is not a number"),
        (CAR.replace("1,-10", "1,"), "line 7: the reward is missing"),
        (CAR.replace("0.5", "0,5"), "line 3: it has 6 cells for 5 columns"),
        (
            CAR.replace("probability", "weight"),
            "no column is headed 'probability'; it has 'weight'",
        ),
        (CAR.replace("reward", "prob"), "'probability' and 'prob' both mean"),
        (
            's,a,next,p,r\nx,go,y,1,"1,250"',
            "line 2: the comma in 1,250 may mark decimals or thousands",
        ),
        (reordered([0, 1, 3, 4]), "no column is headed 'next state'"),
        (CAR.replace("cool,slow", "cool,"), "line 2: the action is missing"),
        (HEAD, "but no rows"),
        (COURSE.replace("0 0 1 2", "0 0 2 2"), "only 2 states"),
        (COURSE.replace("0 0 1 2 0.5", "0 0 1 2"), "line 6: should be 'transition"),
        (COURSE.replace("discount", "discont"), "line 8: .* did you mean 'discount'"),
        (COURSE.replace("States 2", "States 6000000"), "past the limit of 5,000,000"),
        ("discount: 0.95\nvalues: reward\nstates: 2\nobservations: left right\n", "is a POMDP"),
        (
            "discount: 0.95\nstates: 2\nT: listen\nidentity\n",
            "Cassandra's format. That format is not read",
        ),
        ("mdp\nmodule m\n s:[0..1];\nendmodule", "PRISM"),
    ],
)
def test_a_bad_text_is_refused_with_its_cause(text, complaint):
    with pytest.raises(rlgui.InputError, match=complaint):
        parse_import(text)


@pytest.mark.parametrize(("other", "reward"), [("0,5", 1.25), ("0.5", 1250)])
def test_other_numbers_tell_what_a_comma_means(other, reward):
    world = parse_import(f"s;a;next;p;r\nx;go;y;1;1,250\nx;stop;y;1;{other}").world
    assert world.transitions.reward.tolist() == [reward, 0.5]


def test_a_slip_of_the_pen_is_pointed_out():
    assert (
        "If 'wram' is a slip for 'warm', correct it."
        in parse_import(CAR.replace("fast,warm", "fast,wram")).notes
    )


def test_a_table_without_actions_is_a_markov_reward_process():
    world, notes = parse_import("from,to,p,reward\nA,A,0.5,1\nA,B,0.5,3")
    assert rlgui.solve(world, gamma=1).values == pytest.approx([4])
    assert "Markov reward process" in notes[0]


def test_a_column_done_ends_the_episode():
    world = parse_import("s,a,next_state,prob,reward,done\n0,0,0,1,5,True\n1,0,0,1,1,False").world
    assert rlgui.solve(world, gamma=1).values.tolist() == [5, 6]


@pytest.mark.parametrize(
    "text", ["0 0 0 1 0\n0 1 0 1 0\n1 0 0 1 0\n1 1 0 1 3", "S,.,.,#,.\n.,.,.,.,G"]
)
def test_a_map_five_wide_is_still_a_map(text):
    assert not isinstance(parse_import(text), Imported)


def test_too_many_rows_are_refused_before_they_are_split(monkeypatch):
    monkeypatch.setattr(transition_text, "_columns", None)
    with pytest.raises(rlgui.InputError, match="at most 1,000,000"):
        parse_import(CAR + "0,0,0,1,0\n" * 1_000_200)


def test_the_command_imports_a_courses_file_and_a_table(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mdp.txt").write_text(COURSE)
    (tmp_path / "car.csv").write_bytes(CAR.replace("\n", "\r\n").encode("utf-16"))
    assert "1 state, 1 action, 2 transitions" in cli("import", "mdp.txt", "-o", "a.toml").output
    assert rlgui.solve("a.toml").values == pytest.approx([4 / 3])
    told = json.loads(
        cli("import", "car.csv", "-o", "b.toml", "--gamma", 0.5, "--start", "warm", "--json").output
    )
    assert "'overheated'" in told["notes"][0]
    assert rlgui.solve("b.toml").start_value == pytest.approx(2.5)
    assert "'overheated'" in cli("solve", "car.csv").output
    assert (
        "--goal does not apply" in cli("import", "car.csv", "-o", "c.toml", "--goal", "1,1").output
    )
    assert cli("export", "car.csv", "-o", "car.csv").exit_code == 2
    (tmp_path / "bad.csv").write_text(CAR.replace("warm,0.5,2", "warm,0.4,2"))
    assert "'cool', action 'fast'" in cli("import", "bad.csv", "-o", "c.toml").output
    assert not (tmp_path / "c.toml").exists()


@pytest.mark.parametrize("form", [".csv", ".txt", ".npz"])
def test_every_world_comes_back_from_an_export_with_its_values(form, cli, tmp_path):
    large = ("car-rental", "random-walk-1000") * (form != ".npz")
    for name in built_in_worlds().keys() - large:
        path = tmp_path / f"w{form}"
        assert cli("export", name, "-o", path).exit_code == 0
        ours, gamma = rlgui.solve(name), rlgui.load(name).gamma
        back = rlgui.solve(path, **{"gamma": gamma} if form == ".csv" else {})
        if form == ".txt":  # which has no names
            assert back.values[: len(ours.values)] == pytest.approx(ours.values, abs=1e-9), name
            continue
        assert back.states[: len(ours.states)] == ours.states, name
        assert back.values[: len(ours.values)] == pytest.approx(ours.values, abs=1e-9), name
        assert form == ".csv" or back.start_value == pytest.approx(ours.start_value), name


def test_a_large_archive_holds_columns(tmp_path, monkeypatch):
    monkeypatch.setattr(arrays, "MOST_DENSE", 10)
    assert "columns" in rlgui.save("maximization-bias", tmp_path / "w.npz")[0]
    assert (
        rlgui.load(tmp_path / "w.npz").transitions.rows()
        == rlgui.load("maximization-bias").table().rows()
    )


def test_names_stay_text_in_a_table_and_come_back(tmp_path):
    world = rlgui.load(
        "racing-car", transitions=[["=1+1", "-5", "@x", 1, -2]], terminal=["@x"], start=None
    )
    rlgui.save(world, tmp_path / "w.csv")
    assert (tmp_path / "w.csv").read_text().endswith("'=1+1,-5,'@x,1.0,-2.0\n")
    assert rlgui.load(tmp_path / "w.csv").transitions == world.transitions


class Trap:
    def __reduce__(self):
        return pytest.fail, ("it was unpickled",)


def test_an_archive_is_never_unpickled(tmp_path):
    np.savez(tmp_path / "w.npz", P=np.array([Trap()]), R=np.zeros(1))
    (tmp_path / "w.pkl").write_bytes(b"x")
    (tmp_path / "cut.npz").write_bytes((tmp_path / "w.npz").read_bytes()[:90])
    for name, complaint in (
        ("w.npz", "never unpickled"),
        ("w.pkl", "is a pickle"),
        ("cut.npz", "not a NumPy archive"),
    ):
        with pytest.raises(rlgui.InputError, match=complaint):
            rlgui.load(tmp_path / name)


def test_an_archive_by_actions_first_is_read_by_its_shape(tmp_path):
    P, R = rlgui.to_arrays("forest")
    np.savez(tmp_path / "w.npz", T=P.transpose(1, 0, 2), rewards=R, discount=0.9)
    result = rlgui.solve(tmp_path / "w.npz")
    assert result.values == pytest.approx([26.244, 29.484, 33.484])
    assert "[a, s, s′]" in result.notes[0]
