from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rlgui.engine.grading.value_tables import parse_table
from rlgui.engine.grading.verdict import CheckOptions, check_values
from rlgui.engine.runs.world_file import load_setup
from rlgui.engine.support.errors import InputError

import rlgui
from tests.engine.example_worlds import INPUTS

BOOK = ".812 .868 .918 +1\n.762 # .660 −1\n.705 .655 .611 .388"  # Russell & Norvig's figure
ARRAY = np.array(
    [[0.812, 0.868, 0.918, 1], [0.762, np.nan, 0.66, -1], [0.705, 0.655, 0.611, 0.388]]
)


def verdict_of(text, world="aima-4x3", **options):
    return check_values(load_setup(world), parse_table(text), CheckOptions(**options))


@pytest.mark.parametrize(
    "text",
    [
        BOOK,
        f"```text\n{BOOK}\n```",
        BOOK.replace(".", "0,"),
        "My values;;;\n" + BOOK.replace(".", "0,").replace(" ", ";"),
        BOOK.replace(" ", "\t").replace("#", ""),
        "|a|b|c|d|\n|---|---|---|---|\n|" + BOOK.replace(" ", "|").replace("\n", "|\n|") + "|",
        ",0,1,2,3\n" + "".join(f"{r},{','.join(map(str, ARRAY[r]))}\n" for r in range(3)),
        f"Converged after 20 sweeps:\n{ARRAY}",
        repr(ARRAY.ravel()),
        str(list(ARRAY.ravel())),
        str(dict(np.ndenumerate(ARRAY))),
        "\n".join(BOOK.replace("#", "").split()),
        "state,value\n" + "".join(f"{s},{v}\n" for s, v in enumerate(ARRAY.flat)),
        "col,row,value\n" + "".join(f"{c},{r},{v}\n" for (r, c), v in np.ndenumerate(ARRAY)),
    ],
)
def test_every_spelling_gives_the_same_values(text):
    verdict = verdict_of(text)
    assert verdict.ok
    assert verdict.theirs.tolist() == ARRAY[~np.isnan(ARRAY)].tolist()


def test_only_the_wrong_cell_differs_even_if_it_has_fewer_digits():
    verdict = verdict_of(BOOK.replace(".655", ".7"))
    assert np.compress(verdict.differs, verdict.model.labels).tolist() == ["2,1"]
    assert not verdict.ok
    assert "None of the usual causes" in verdict.sentences[2]


def test_a_sweep_is_checked_in_the_given_order():
    text = "0.0 -1.7 -2.0 -2.0\n-1.7 -2.0 -2.0 -2.0\n-2.0 -2.0 -2.0 -1.7\n-2.0 -2.0 -1.7 0.0"
    assert verdict_of(text, "corners-4x4", policy="random", sweeps=2).ok
    other = verdict_of(text, "corners-4x4", policy="random", sweeps=2, order="in-place")
    assert "the other sweep order" in other.sentences[2]


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: rlgui.solve("aima-4x3", gamma=0.87).values.round(4), "γ = 0.87"),
        (lambda: rlgui.solve("aima-4x3", slip=0).values, "no slip"),
        (lambda: rlgui.solve("aima-4x3", "random").values, "the random policy"),
        (lambda: rlgui.run("value-iteration", "aima-4x3", sweeps=7).values, "after 7 synchronous"),
        (lambda: np.where(abs(ARRAY) == 1, 0, ARRAY + 0.04), "on entering"),
        (lambda: ARRAY[::-1], "rows are flipped"),
        (lambda: ARRAY.T, "transposed"),
    ],
)
def test_a_usual_mistake_is_named(mistake, cause):
    verdict = rlgui.check("aima-4x3", mistake())
    assert not verdict.ok
    assert cause in " ".join(verdict.sentences)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "no numbers"),
        ("1 2\n3 4", "should be 3 × 4"),
        (BOOK.replace(".655", ".6o5"), "line 3: '.6o5' is not a number"),
        ("-1,234\t-12\n-3\t-4", "decimals or thousands"),
        ('state,value\n"0,0",1\n"0,0",2', "given on line 2 too"),
        ("state,value\n0,0,1", "in quotes"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(text, complaint):
    with pytest.raises(InputError, match=complaint):
        verdict_of(text)


def test_blackjack_states_may_be_named_as_gymnasium_does():
    verdict = verdict_of(
        "{(13, 2, True): -0.277, (20, 10, False): 0.5}", "blackjack", policy="stick:20"
    )
    assert np.compress(verdict.differs, verdict.model.labels).tolist() == ["hard 20 v 10"]
    assert "no value for 198 states" in verdict.sentences[-1]


@pytest.mark.parametrize("world", ["frozen-lake-4x4", "blackjack-casino"])
@pytest.mark.parametrize("name", ["values.csv", "values.npy"])
def test_what_a_run_exports_passes_the_check(cli, tmp_path, world, name):
    cli("run", "value-iteration", world, "--out", tmp_path / name)
    assert cli("check", world, tmp_path / name).exit_code == 0
    assert cli("check", world, tmp_path / name, "--gamma", 0.5, "--json").exit_code == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_typeset_minus_survives_in_a_file(tmp_path, encoding):
    (path := tmp_path / "values.csv").write_text(BOOK.replace(" ", ","), encoding)
    assert rlgui.check("aima-4x3", path).ok


def test_a_pickle_is_never_loaded(tmp_path):
    np.save(tmp_path / "values.npy", np.array([{}]))
    with pytest.raises(InputError, match="plain numbers"):
        rlgui.check("cliff", tmp_path / "values.npy")


@pytest.mark.parametrize("more", [(), ("--sweeps", 2)])
def test_rounding_too_coarse_to_tell_answers_apart_passes_nothing(cli, more):
    result = cli("check", "frozen-lake-4x4", INPUTS / "zeros.txt", "--policy", "random", *more)
    assert result.exit_code == 1
    assert "give more digits" in result.output and "cause" not in result.output


def test_whole_numbers_pass_where_they_are_right_or_fine_enough():
    assert verdict_of("-3 -2 -1\n-2 -1 0", INPUTS / "tiny.toml").ok
    assert verdict_of(
        "3 9 4 5 1\n2 3 2 2 1\n0 1 1 0 0\n-1 0 0 -1 -1\n-2 -1 -1 -1 -2",
        "teleport-5x5",
        policy="random",
    ).ok
    assert not rlgui.check("blackjack", np.sign(rlgui.solve("blackjack").values)).ok


def test_zeros_do_not_pass_however_small_the_rewards():
    assert not rlgui.check(rlgui.load("corners-4x4", step=-1e-20), np.zeros(16)).ok


def test_a_table_that_leaves_states_out_passes_only_a_partial_check(cli):
    words = "check", "corners-4x4", INPUTS / "mostly-nan.csv", "--policy", "random"
    whole = cli(*words)
    assert whole.exit_code == 1
    assert "no value for 13 states" in whole.output and "all agree" not in whole.output
    assert cli(*words, "--partial").exit_code == 0
    assert cli(*words[:3], "--partial").exit_code == 1


def test_a_tolerance_replaces_the_tables_rounding():
    off = rlgui.solve("aima-4x3").values + 0.008
    assert [rlgui.check("aima-4x3", off, tolerance=t).ok for t in (None, 0.005, 0.01)] == [
        False,
        False,
        True,
    ]
    with pytest.raises(InputError, match="tolerance"):
        rlgui.check("aima-4x3", off, tolerance=float("nan"))


VALUES, ACTIONS = "[[-3. -2. -1.]\n [-2. -1.  0.]]\n", "[[1 1 2]\n [1 1 0]]\n"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ((INPUTS / "two-arrays.txt").read_text("utf-8"), 5),
        (f"V =\n{VALUES}greedy policy:\n{ACTIONS}", 2),
        (f"{ACTIONS}\n{VALUES}", 4),
        (f"Values of the optimal policy:\n{VALUES}policy:\n{ACTIONS}", 2),
    ],
)
def test_of_two_arrays_it_says_which_it_read(text, line):
    verdict = verdict_of(text, INPUTS / "tiny.toml")
    assert verdict.ok
    assert f"from line {line}," in next(s for s in verdict.sentences if "two arrays" in s)


def test_no_row_of_a_table_is_dropped_in_silence():
    assert "Lines 4, 5 were" in " ".join(
        verdict_of(f"{VALUES}then:\n-9 -9 -9\n-9 -9 0", INPUTS / "tiny.toml").sentences
    )
    with pytest.raises(InputError, match="more than one dictionary"):
        verdict_of("a = {0: 0.812}\nb = {1: 0.868}")
    assert "Line 4 was left out" in " ".join(verdict_of(BOOK + "\nalso 0.5 here").sentences)
    assert "1 entry, first (5, 2, False)" in " ".join(
        verdict_of("{(5, 2, False): 0.1, (20, 2, False): 0.64}", "blackjack").sentences
    )
    with pytest.raises(InputError, match=r"'-1: 0\.5' is not a state"):
        verdict_of("{0: 0.812, -1: 0.5}")


PARTS = [*'01.,; \t\n\n[]{}:()-"|', "e999", "e-999", "inf", "nan", "state,value\n"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PARTS)).map("".join))
def test_any_text_is_a_verdict_or_a_complaint(text):
    with suppress(InputError):
        assert verdict_of(text).theirs.shape == (11,)
