import csv
import io
from contextlib import suppress
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rlgui.engine.support.errors import InputError
from rlgui.engine.worlds.blackjack.strategy_cost import costliest
from rlgui.engine.worlds.blackjack.world import Blackjack
from rlgui.engine.worlds.model import Model
from rlgui.engine.worlds.policies import resolve_policy

import rlgui
from rlgui.export.data_files import values_csv
from tests.engine.example_worlds import INPUTS

HEADER = "hand,2,3,4,5,6,7,8,9,10,A\n"
# Basic strategy for an infinite deck, where the dealer sticks on soft 17.
BASIC = {
    **{"4-8": "HHHHHHHHHH", "9": "HDDDDHHHHH", "10": "DDDDDDDDHH", "11": "DDDDDDDDDH"},
    **{"12": "HHSSSHHHHH", "13-16": "SSSSSHHHHH", "17+": "SSSSSSSSSS"},
    **{"A2": "HHHHDHHHHH", "A3-A4": "HHHDDHHHHH", "A5": "HHDDDHHHHH", "A6": "HDDDDHHHHH"},
    **{"A7": "SDDDDSSHHH", "A8+": "SSSSSSSSSS", "22": "PPPPPPHHHH", "33": "PPPPPPHHHH"},
    **{"44": "HHHPPHHHHH", "66": "PPPPPHHHHH", "77": "PPPPPPHHHH", "88": "PPPPPPPPPP"},
    **{"99": "PPPPPSPPSS", "AA": "PPPPPPPPPP"},
}
CHART = HEADER + "".join(f"{hand},{','.join(codes)}\n" for hand, codes in BASIC.items())
ROWS = [line.split(",") for line in CHART.split()]


@cache
def model_of(rules="casino", surrender=False):
    return Model(Blackjack(rules=rules, surrender=surrender))


def read(model, text):
    return model.world.read_policy(model, text)


def row(hand, code):
    return hand + f",{code}" * 10 + "\n"


def played(text, state, **rules):
    model = model_of(**rules)
    return model.actions[read(model, text)[0][model.state(state)].argmax()]


@pytest.mark.parametrize(("rules", "best"), [("casino", -0.005704), ("book", -0.043113)])
def test_basic_strategy_has_the_optimal_expected_return(rules, best):
    model = model_of(rules)
    policy = model.evenly(read(model, CHART)[0])
    assert model.evaluate(policy).start_value == pytest.approx(best, abs=1e-6)


@pytest.mark.parametrize("rules", ["book", "low-aces", "casino"])
@pytest.mark.parametrize(
    "text",
    [
        "\ufeffMy chart\r" + CHART.lower().replace(",", " ; ").replace("\n", "\r"),
        CHART.replace("10,A\n", "T,1\n").replace(",", "\t"),
        "\n".join(map(",".join, zip(*ROWS, strict=True))),
        "action,dealer,hand\n"
        + "".join(f"{r[i]},{ROWS[0][i]},{r[0]}\n" for r in ROWS[1:] for i in range(1, 11)),
    ],
    ids=["semicolons", "tabs", "turned", "long"],
)
def test_every_layout_gives_the_same_policy(rules, text):
    model = model_of(rules)
    assert (read(model, text)[0] == read(model, CHART)[0]).all()


@pytest.mark.parametrize("hand", ["A7", "A,7", '"A,7"', "a-7", "soft 18", "S18", "Soft totals\n18"])
def test_a_bare_double_on_soft_18_otherwise_sticks(hand):
    assert played(HEADER + row(hand, "D"), "soft 18 v 3") == "double"
    assert played(HEADER + row(hand, "D"), "soft 18 v 3 after hit") == "stick"


@pytest.mark.parametrize(
    ("hand", "pair"), [("22", 2), ("8-8", 8), ("TT", 10), ("1010", 10), ("splitA", "A")]
)
def test_pairs_go_by_many_names(hand, pair):
    assert played(HEADER + row(hand, "SP"), f"pair {pair} v 6") == "split"


def test_a_row_may_fill_a_single_square():
    text = HEADER + "surrender 15,,,,,,,,,R,\n"
    assert played(text, "hard 15 v 10", surrender=True) == "surrender"
    assert played(text, "hard 15 v 9", surrender=True) == "hit"


def test_an_empty_file_is_no_policy(tmp_path):
    (path := tmp_path / "policy.csv").touch()
    with pytest.raises(InputError, match="is empty"):
        rlgui.solve("cliff", path)


def test_rows_of_yes_and_no_lie_over_the_totals():
    text = HEADER + row("hard16", "S") + row("surrender16", "Y") + row("split8", "Y")
    assert played(text, "hard 16 v 10", surrender=True) == "surrender"
    assert played(text, "pair 8 v 10", surrender=True) == "split"
    assert played(text, "hard 16 v 10") == "stick"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (row("H", "H") * 3, "no row or column names the dealer"),
        (HEADER + row("16", "0"), "line 2: the code '0'"),
        (HEADER + row("16", "P"), "not a pair"),
        (HEADER + row("08-Aug", "P"), "not a hand"),
        (HEADER + row("18", "S") + row("18", "H"), "another play in line 2"),
        (HEADER + "16,S,S,H\n", "one square for each"),
    ],
)
def test_an_ambiguous_chart_is_refused_with_its_cause(text, complaint):
    with pytest.raises(InputError, match=complaint):
        read(model_of(), text)


@pytest.mark.parametrize("rules", ["book", "casino"])
def test_the_costs_add_up_to_the_gap_to_the_optimal_policy(rules):
    model = model_of(rules)
    policy, _ = resolve_policy(model, "stick:20")
    costs = [cost for _, cost in costliest(model, policy, model.n_states)]
    assert costs == sorted(costs, reverse=True)
    gap = model.optimal().start_value - model.evaluate(policy).start_value
    assert sum(costs) == pytest.approx(gap)


def test_solve_reports_what_was_filled_in_and_what_it_costs(cli, tmp_path):
    (path := tmp_path / "chart.csv").write_text(HEADER + row("12-16", "H"))
    output = cli("solve", "blackjack", "--policy", path).stdout
    assert "hard 17–21, soft 12–21" in output
    model = model_of("book")
    [(worst, _)] = costliest(model, resolve_policy(model, str(path))[0], 1)
    assert f"costliest squares: {model.label(worst)} costs" in output


@pytest.mark.parametrize("world", ["cliff", "blackjack-casino"])
@pytest.mark.parametrize("resaved", [False, True])
def test_an_exported_table_reads_back_as_its_policy(world, resaved):
    result = rlgui.solve(world)
    text = values_csv(result)
    if resaved:  # with decimal commas, the cell 2,0 becomes 2, and 2,10 becomes 2,1
        rows = list(csv.reader(io.StringIO(text)))
        for cells in rows:
            cells[0] = cells[0].rstrip("0").rstrip(",") if "," in cells[0] else cells[0]
        text = "\ufeff" + "".join(";".join(cells) + ";\r\n" for cells in rows)
    mask, notes = read(result.snapshot.model, text)
    assert np.array_equal(mask.argmax(axis=1), result.choice)
    assert not notes


def test_a_policy_exported_under_other_rules_is_read_as_a_chart():
    assert played(values_csv(rlgui.solve("blackjack")), "pair 8 v 6") == "stick"
    casino = values_csv(rlgui.solve("blackjack-casino"))
    assert played(casino, "soft 18 v 6", rules="book") == "stick"


@settings(max_examples=150)
@given(st.integers(0, len(CHART)), st.integers(0, 30), st.text('AT1027,;"\n-+ sDP', max_size=6))
def test_a_damaged_chart_is_a_whole_policy_or_a_complaint(at, cut, damage):
    with suppress(InputError):
        mask, _ = read(model_of("book"), CHART[:at] + damage + CHART[at + cut :])
        assert (mask.sum(axis=1) == 1).all()


def test_a_row_whose_plays_are_all_phrases_is_no_title():
    result = rlgui.solve("blackjack-casino", INPUTS / "double-down.csv")
    assert result.start_value == pytest.approx(-0.04657, abs=5e-6)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (HEADER + row("12", "H") + "17+,always stand" + "," * 9, 3),
        (HEADER + row("12", "think about it"), 2),
        (HEADER + row("12", "H") + row("Eleven", "Double down"), 3),
        (row("11", "D") + HEADER + row("12", "H"), 1),
    ],
)
def test_a_row_that_names_a_hand_is_read_or_refused_by_its_line(text, line):
    with pytest.raises(InputError, match=f"line {line}"):
        read(model_of(), text)


def test_rows_that_go_unused_are_noted():
    notes = " ".join(read(model_of("book"), CHART + "Stand on 17 or more\n")[1])
    assert "Line 23 was left out" in notes and "no choice at hard 4–11" in notes
