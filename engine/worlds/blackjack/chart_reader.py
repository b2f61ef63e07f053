"""A Blackjack strategy chart as a policy, under any of the rules."""

from itertools import groupby

import numpy as np

from ...mdp import Array
from ...support import InputError, Row, place
from ...support.text_tables import taken_for_remarks
from ..model import Model
from . import chart_names
from .chart_layout import Square, squares
from .chart_names import Plays
from .rules import KINDS, Hand, State, card_name

Chart = dict[tuple[str, int, int], Plays]  # by kind of hand, its number, and the dealer's card


def read_chart(model: Model, rows: list[Row]) -> tuple[Array, list[str]]:
    """A mask with one action for each state, and notes on what had to be filled in."""
    skipped: list[Row] = []
    chart = _chart(squares(rows, skipped))
    allowed = model.mdp.allowed
    mask = np.zeros_like(allowed)
    filled, unsplit = set(), set()
    states = list(map(State.from_key, model.keys))
    for s, state in enumerate(states):
        hand, wishes = state.hand, _wishes(chart, state)
        if KINDS[state.kind] == "pair" and ("pair", state.number, state.dealer) not in chart:
            unsplit.add(("pair", state.number))
        possible = [name for name, ok in zip(model.actions, allowed[s], strict=True) if ok]
        action = next((wish for wish in wishes if wish in possible), None)
        if action is None:
            filled.add((KINDS[hand.soft], hand.total))
            action = "stick" if hand.total >= (19 if hand.soft else 17) else "hit"
        mask[s, model.actions.index(action)] = True

    notes = taken_for_remarks(skipped)
    if filled:
        notes.append(
            f"The chart leaves out squares of {_ranges(filled)}; filled in by sticking on hard 17 "
            "or more and soft 19 or more, and hitting otherwise."
        )
    if unsplit:
        notes.append(f"The chart leaves out {_ranges(unsplit)}; these are played as their totals.")
    hands = {hand for state in states for hand in _rows_for(state)}
    if unused := {(kind, n) for kind, n, _ in chart if kind in KINDS} - hands:
        notes.append(f"These rules leave no choice at {_ranges(unused)}, so those rows go unused.")
    offered = {name for a, name in enumerate(model.actions) if allowed[:, a].any()}
    if barred := sorted({wish for plays in chart.values() for wish in plays} - offered):
        notes.append(f"Not in these rules: {', '.join(barred)}. The next choice is played instead.")
    return mask, notes


def _chart(found: list[Square]) -> Chart:
    chart: Chart = {}
    sources: dict[tuple[str, int, int], str] = {}
    codes = {square.code.lower() for square in found}
    if "s" in codes and codes & {"st", "stand"} and not codes & {"p", "sp", "split"}:
        raise InputError("S could mean stand or split here; write P for split.")
    for square in found:
        with place(square.where):
            for kind, number in chart_names.hands(square.hand, square.heading):
                key, plays = (kind, number, square.dealer), chart_names.plays(square.code, kind)
                if chart.setdefault(key, plays) != plays:
                    raise InputError(
                        f"{kind} {number} v {card_name(square.dealer)} has another play in "
                        f"{sources[key]}; write 'soft' or 'pair' before such hands."
                    )
                sources.setdefault(key, square.where)
    if not any(chart.values()):
        raise InputError("the chart holds no plays.")
    return chart


def _rows_for(state: State) -> list[tuple[str, int]]:
    """The rows of a chart that have a say here, in order."""
    hand = state.hand
    rows = [(KINDS[hand.soft], hand.total)]
    if not hand.soft:
        rows.insert(0, ("surrender", hand.total))
    if KINDS[state.kind] == "pair":
        rows = [("surrender pair", state.number), ("pair", state.number), *rows]
    return rows


def _wishes(chart: Chart, state: State) -> list[str]:
    """What the chart would like to do here, in order."""
    squares = [(kind, chart.get((kind, n, state.dealer), ())) for kind, n in _rows_for(state)]
    # A row of yes and no only says whether to surrender; the other rows say what else to do.
    wishes = [w for kind, plays in squares for w in plays if "surr" not in kind or "surr" in w]
    own = squares[-1][1] or [w for kind, plays in squares if kind == "pair" for w in plays]
    return wishes + ([_otherwise(state.hand)] if {"double", "surrender"} & set(own) else [])


def _otherwise(hand: Hand) -> str:
    """What a bare D or R means where it is not allowed."""
    return "stick" if hand.total >= (18 if hand.soft else 17) else "hit"


def _ranges(hands: set[tuple[str, int]]) -> str:
    """Such as "hard 4–7, soft 21"."""
    parts = []
    for _, run in groupby(enumerate(sorted(hands)), lambda x: (x[1][0], x[1][1] - x[0])):
        kinds, numbers = zip(*(hand for _, hand in run), strict=True)
        name = card_name if kinds[0] == "pair" else str
        parts.append(f"{kinds[0]} " + "–".join(map(name, sorted({numbers[0], numbers[-1]}))))
    return ", ".join(parts)
