"""The figures that books and independent solvers give for Blackjack."""

import numpy as np
import pytest
from rlgui.engine import api
from rlgui.engine.worlds.blackjack.rules import ACE, KINDS, Hand, State
from rlgui.engine.worlds.blackjack.world import Blackjack
from rlgui.engine.worlds.model import Model

from tests.engine.example_worlds import q, value

BOOK, LOW_ACES, CASINO = (Blackjack(rules=rules) for rules in ("book", "low-aces", "casino"))


@pytest.mark.parametrize(
    ("game", "policy", "figure"),
    [
        (BOOK, "optimal", -0.043113),
        (BOOK.but(hits_soft_17=True), "optimal", -0.045332),
        (BOOK, "stick:20", -0.350111),
        (BOOK, "stick:18", -0.108535),
        (LOW_ACES, "optimal", -0.048544),
        (CASINO, "optimal", -0.005704),
        (CASINO.but(surrender=True), "optimal", -0.004849),
        (CASINO.but(hits_soft_17=True), "optimal", -0.007892),
    ],
)
def test_a_hand_has_its_known_worth(game, policy, figure):
    assert api.solve(game, policy).start_value == pytest.approx(figure, abs=5e-7)


@pytest.mark.parametrize(
    ("game", "policy", "state", "figure"),
    [
        (BOOK, "stick:20", "soft 13 v 2", -0.277204),
        (BOOK, "stick:20", "hard 20 v 10", 0.434958),
        (BOOK, "stick:18", "soft 13 v 2", -0.019896),
        (LOW_ACES, "stick:20", "soft 13 v 2", -0.271940),
        (LOW_ACES, "stick:20", "hard 20 v 10", 0.527588),
    ],
)
def test_a_state_has_its_known_value(game, policy, state, figure):
    assert value(api.solve(game, policy), state) == pytest.approx(figure, abs=5e-7)


@pytest.mark.parametrize(
    ("game", "state", "action", "figure"),
    [
        (BOOK, "hard 16 v 10", "stick", -0.575782),
        (BOOK, "hard 16 v 10", "hit", -0.569307),
        (BOOK, "hard 21 v A", "stick", 0.638442),
        (CASINO, "hard 16 v 10", "stick", -0.540430),
        (CASINO, "hard 16 v 10", "hit", -0.539826),
        (CASINO, "hard 16 v 10", "double", -1.079653),
        (CASINO, "hard 11 v 6", "double", 0.667380),
        (CASINO, "pair 8 v 10", "split", -0.489488),
    ],
)
def test_an_action_has_its_known_value(game, state, action, figure):
    assert q(api.solve(game), state, action) == pytest.approx(figure, abs=5e-7)


def test_the_optimal_strategy_is_the_one_in_the_book():
    def sticks(state):
        if state.hand.soft:
            return state.number >= 19 or (state.number == 18 and state.dealer <= 8)
        return state.number >= 17 or (2 if state.number > 12 else 4) <= state.dealer <= 6

    states = map(State.from_key, Model(BOOK).keys)
    assert api.solve(BOOK).policy == ["stick" if sticks(state) else "hit" for state in states]


def test_the_closest_calls_are_12_v_4_and_16_v_10():
    result = api.solve(BOOK)
    closest = sorted(zip(np.ptp(result.q, axis=1).round(4), result.states, strict=True))
    assert closest[:2] == [(0.0025, "hard 12 v 4"), (0.0065, "hard 16 v 10")]


def changed_decisions(policy):
    book = Model(BOOK)
    return {book.labels[s] for s in np.flatnonzero(policy != book.optimal().policy)}


def test_exploring_changes_two_decisions():
    soft = Model(BOOK).optimal_soft(0.1)
    assert changed_decisions(soft.policy) == {"hard 12 v 3", "hard 16 v 10"}
    assert soft.start_value == pytest.approx(-0.072944, abs=5e-7)


def test_low_aces_change_five_decisions():
    five = {"hard 14 v A", "hard 15 v A", "hard 16 v A", "hard 16 v 10", "soft 18 v A"}
    assert changed_decisions(Model(LOW_ACES).optimal().policy) == five


@pytest.mark.parametrize(
    ("cards", "hand"),
    [
        ([ACE, ACE], Hand(12, True)),
        ([2, 9, ACE], Hand(12)),
        ([ACE, 10, ACE], Hand(12)),
        ([2, 3, ACE], Hand(16, True)),
    ],
)
def test_an_ace_counts_11_only_while_it_can(cards, hand):
    held = Hand()
    for card in cards:
        held = held.plus(card)
    assert held == hand
    assert BOOK.dealer_draws(held)


@pytest.mark.parametrize(("game", "kinds"), [(BOOK, 2), (LOW_ACES, 2), (CASINO, 3)])
def test_a_chart_has_a_hand_a_row_and_a_dealer_card_a_column(game, kinds):
    model = Model(game)
    blocks = dict(zip(KINDS, (sheet.states for sheet in model.sheets), strict=False))
    assert len(blocks) == kinds
    for kind, states in blocks.items():
        for row in states:
            hand = State.from_key(model.keys[row[0]]).row
            dealer = [*range(2, 11), "A"]
            assert [model.labels[s] for s in row] == [f"{kind} {hand} v {card}" for card in dealer]
