"""The cards shown for a hand always fit the transitions that were learned from."""

import pytest
from rlgui.engine.runs.run import Run
from rlgui.engine.runs.world_file import load_setup
from rlgui.engine.worlds.blackjack.dealing_cards import cards_for
from rlgui.engine.worlds.blackjack.rules import State, Terminal
from rlgui.engine.worlds.model import Model


def count(cards, low):
    """The total and whether it is soft; the first `low` cards' aces count 1."""
    total = sum(cards)
    soft = 1 in cards[low:] and total <= 11
    return total + 10 * soft, soft


@pytest.mark.parametrize("world", ["blackjack", "blackjack-low-aces", "blackjack-casino"])
@pytest.mark.parametrize("anywhere", [False, True])
def test_cards_fit_every_step_and_are_only_added_to(world, anywhere):
    setup = load_setup(world, "mc-control").but(exploring_starts=anywhere, epsilon=0.5)
    game, model = setup.world, Model(setup.world)
    run, before = Run(setup, model), None
    for tick in range(1, 1500):
        run.advance(tick)
        episode = run.algorithm.episode()
        first, *rest = (
            State.from_key(model.keys[n]) if n < model.n_states else Terminal(n - model.n_states)
            for n in episode.path(99)
        )
        actions = [model.actions[a] for a in episode.steps["action"]]
        player, dealer = cards_for(
            game, first, list(zip(actions, rest, strict=True)), episode.number
        )
        if actions and actions[-1] != "split":
            assert player[: len(before)] == before
        before, last = player, [first, *rest][-1]
        # 11 is the high ace of the soft 12 that low aces never deal.
        mine = count([card % 10 or 10 for card in player], 2 * (game.low_aces and player[0] != 11))
        if isinstance(last, State):
            assert (mine, dealer) == (last.hand, [last.upcard])
        elif not actions:
            assert (mine[0] == 21) - (count(dealer, 0)[0] == 21) == (run.algorithm.now("G") > 0) - (
                run.algorithm.now("G") < 0
            )
        elif actions[-1] != "surrender":
            theirs = count(dealer, 99 * game.low_aces)[0]
            assert mine[0] > 21 or (theirs >= 17 > count(dealer[:-1], 99 * game.low_aces)[0])
            won = (
                -1
                if mine[0] > 21
                else 1
                if theirs > 21
                else (mine[0] > theirs) - (mine[0] < theirs)
            )
            reward = float(episode.steps["reward"][-1])
            assert won == (reward > 0) - (reward < 0)
