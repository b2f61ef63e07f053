"""Cards for a hand that has already been played.

Learners draw transitions, not cards. To show a hand, real cards are dealt again and again until
they fit each transition, so they turn up with their true probabilities. They come from a generator
of their own: looking never changes a run.
"""

from collections.abc import Sequence
from functools import reduce
from random import Random
from typing import NamedTuple

from .rules import ACE, AFTER_HIT, AFTER_SPLIT, Hand, Rules, State, Terminal, is_natural, showdown

Node = State | Terminal


class Cards(NamedTuple):
    """Card values, with 1 for an ace. Until the hand is over the dealer shows one."""

    player: list[int]
    dealer: list[int]


def total(game: Rules, cards: Sequence[int], dealer: bool = False) -> Hand:
    hand = Hand(12, True) if cards[0] == 11 else game.two_cards(*cards[:2])
    return reduce(lambda hand, card: hand.plus(card, dealer and game.low_aces), cards[2:], hand)


def cards_for(game: Rules, first: Node, steps: Sequence[tuple[str, Node]], seed: int) -> Cards:
    """Cards that fit a start and then what each action led to. More steps only add to them."""
    random = Random(seed)
    if game.low_aces and isinstance(first, State) and first.hand == Hand(12, True):
        # Never dealt, but a run may start there. 11 is an ace that counts high all the same.
        player, dealer = [11, ACE], [first.upcard]
    else:
        player, dealer = _deal(game, first, random)
    for action, result in steps:
        while True:
            mine, theirs = _play(game, player, dealer[0], action, random)
            if _fits(game, mine, theirs, action, result):
                player, dealer = mine, theirs
                break
    return Cards(player, dealer)


def _card(random: Random) -> int:
    return min(random.randint(1, 13), 10)


def _deal(game: Rules, first: State | Terminal, random: Random) -> Cards:
    if isinstance(first, Terminal):
        wanted = first != Terminal.DEALER_NATURAL, first != Terminal.NATURAL
        while True:
            player, dealer = ([_card(random), _card(random)] for _ in range(2))
            if (is_natural(*player), is_natural(*dealer)) == wanted:
                return Cards(player, dealer)
    while True:
        player = [_card(random), _card(random)]
        if first.stage & AFTER_SPLIT and player[0] == ACE:
            continue
        if game.casino and first.stage == 0:
            fits = game.first_state(player[0], player[1], first.upcard) == first
        else:
            if first.stage & AFTER_HIT:
                player.append(_card(random))
            while not game.casino and total(game, player).total < 12:
                player.append(_card(random))
            fits = total(game, player) == first.hand
        natural = game.has_naturals and not first.stage & AFTER_SPLIT and is_natural(*player[:2])
        if fits and not natural:
            return Cards(player, [first.upcard])


def _play(game: Rules, player: list[int], upcard: int, action: str, random: Random) -> Cards:
    if action == "split":
        player = [player[0], _card(random)]
    elif action in ("hit", "double"):
        player = [*player, _card(random)]
    dealer = [upcard]
    stands = action in ("stick", "double") or (action == "split" and player[0] == ACE)
    if stands and total(game, player).total <= 21:
        while len(dealer) < 2 or (game.casino and is_natural(*dealer)):
            dealer = [upcard, _card(random)]
        while game.dealer_draws(total(game, dealer, dealer=True)):
            dealer.append(_card(random))
    return Cards(player, dealer)


def _fits(game: Rules, player: list[int], dealer: list[int], action: str, result: Node) -> bool:
    hand = total(game, player)
    if isinstance(result, State):
        return hand == result.hand
    if len(dealer) == 1:
        return action == "surrender" or (result == Terminal.BUST and hand.total > 21)
    return showdown(hand.total, total(game, dealer, dealer=True).total) == result
