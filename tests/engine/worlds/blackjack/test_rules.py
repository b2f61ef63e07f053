"""The table of probabilities against a game played card by card."""

import random
from collections import Counter, defaultdict

import numpy as np
import pytest
from rlgui.engine.worlds.blackjack.world import Blackjack
from rlgui.engine.worlds.model import Model
from scipy.stats import chi2

RANKS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10]


def count(cards, low=0):
    """The total, and whether it is soft. Aces among the first `low` cards count only 1."""
    soft = 1 in cards[low:] and sum(cards) <= 11
    return sum(cards) + 10 * soft, soft


def name(card):
    return "A" if card == 1 else card


class Table:
    """Plays one round at random, and logs every decision with what it led to."""

    def __init__(self, game, random, log):
        self.game, self.random, self.log = game, random, log
        self.dealer, self.low = [self.card(), self.card()], 2 * game.low_aces
        self.last, cards = "deal", [self.card(), self.card()]
        mine, theirs = (sorted(hand) == [1, 10] for hand in (cards, self.dealer))
        if mine and not game.low_aces:
            self.reach(0 if theirs else 1.5 if game.casino else 1)
        elif theirs and game.casino:
            self.reach(-1)
        else:
            while not game.casino and count(cards, self.low)[0] < 12:
                cards.append(self.card())
            self.play(cards, split=False)

    def card(self):
        return self.random.choice(RANKS)

    def reach(self, state_or_payment):
        self.log[self.last][state_or_payment] += 1

    def decide(self, cards, split):
        total, soft = count(cards, self.low)
        hand, actions, later = f"{'soft' if soft else 'hard'} {total}", ["stick", "hit"], ""
        if self.game.casino:
            done = ["split"] * split + ["hit"] * (len(cards) > 2)
            later = " after " + " and ".join(done) if done else ""
            actions += ["double"] * (len(cards) == 2)
            actions += ["surrender"] * (self.game.surrender and not done)
            if not done and cards[0] == cards[1]:
                hand, actions = f"pair {name(cards[0])}", [*actions, "split"]
        state, action = f"{hand} v {name(self.dealer[0])}{later}", self.random.choice(actions)
        self.reach(state)
        self.last = state, action
        return action

    def play(self, cards, split):
        stake, action = 2 if split else 1, "stick" if split and cards[0] == 1 else "hit"
        while action == "hit" and count(cards, self.low)[0] <= 21:
            action = self.decide(cards, split)
            if action in ("hit", "double"):
                cards.append(self.card())
        if action == "split":
            self.play([cards[0], self.card()], split=True)
        elif action == "surrender":
            self.reach(-0.5)
        else:
            self.reach(stake * (2 if action == "double" else 1) * self.settle(cards))

    def settle(self, cards):
        while True:
            theirs, soft = count(self.dealer, 99 * self.game.low_aces)
            if theirs > 17 or (theirs == 17 and not (soft and self.game.hits_soft_17)):
                break
            self.dealer.append(self.card())
        mine = count(cards, self.low)[0]
        return -1 if mine > 21 else 1 if theirs > 21 else (mine > theirs) - (mine < theirs)


def probabilities(model, decision):
    mdp, found = model.mdp, defaultdict(float)
    row = mdp.starts
    if decision != "deal":
        row = mdp.transitions(model.state(decision[0]), model.actions.index(decision[1]))
    for t, probability, reward in zip(
        mdp.next_state[row], mdp.probability[row], mdp.reward[row], strict=True
    ):
        assert t >= mdp.n_states or reward == 0
        found[model.labels[t] if t < mdp.n_states else reward] += probability
    return found


@pytest.mark.parametrize(
    "rules",
    [
        {"rules": "book"},
        {"rules": "book", "hits_soft_17": True},
        {"rules": "low-aces"},
        {"rules": "casino"},
        {"rules": "casino", "hits_soft_17": True, "surrender": True},
    ],
    ids=str,
)
def test_the_table_is_what_the_cards_do(rules):
    game, shuffle, log = Blackjack(**rules), random.Random(0), defaultdict(Counter)
    for _ in range(40_000):
        Table(game, shuffle, log)
    model, misfit, freedom = Model(game), 0, 0
    for decision, seen in log.items():
        table = probabilities(model, decision)
        assert set(seen) <= set(table), decision
        assert sum(table.values()) == pytest.approx(1)
        expected = seen.total() * np.array(list(table.values()))
        if expected.min() > 1:
            misfit += ((np.array([seen[key] for key in table]) - expected) ** 2 / expected).sum()
            freedom += len(table) - 1
    assert freedom > 400
    assert chi2.sf(misfit, freedom) > 0.001
