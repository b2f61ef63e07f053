"""The learners, against loops over Gymnasium and a batched NumPy version."""

import random
from collections import defaultdict

import gymnasium
import numpy as np
from rlgui.engine import api
from rlgui.engine.runs.greedy_policy import decisions, expected_returns

import rlgui
from tests.benchmarks.tools import peak_megabytes, seconds, show, timed

EPSILON = 0.1


def explore(values):
    if random.random() < EPSILON:
        return random.randrange(len(values))
    return values.index(max(values))


def gymnasium_blackjack(hands):
    env = gymnasium.make("Blackjack-v1", sab=True)
    Q, N = defaultdict(lambda: [0.0, 0.0]), defaultdict(lambda: [0, 0])
    for _ in range(hands):
        (state, _), over, moves = env.reset(), False, []
        while not over:
            moves.append((state, action := explore(Q[state])))
            state, reward, over, _, _ = env.step(action)
        for state, action in moves:
            N[state][action] += 1
            Q[state][action] += (reward - Q[state][action]) / N[state][action]


def gymnasium_cliff(steps):
    env, Q = gymnasium.make("CliffWalking-v1"), [[0.0] * 4 for _ in range(48)]
    state, _ = env.reset()
    for _ in range(steps):
        next_state, reward, over, _, _ = env.step(action := explore(Q[state]))
        Q[state][action] += 0.5 * (reward + max(Q[next_state]) - Q[state][action])
        state = env.reset()[0] if over else next_state


def numpy_blackjack(hands, batch=20_000):
    """The book's game, a batch of hands at a time; the policy changes between batches."""
    rng, sums, counts = np.random.default_rng(0), np.zeros(1280), np.zeros(1280)
    # A hand is its total, plus 32 if it is soft; `add` is a table of hand and card.
    add, cards = np.zeros((64, 13), np.int16), np.minimum(np.arange(1, 14), 10)
    for hand in range(64):
        for i, card in enumerate(cards):
            total, soft = hand % 32 + card, hand >= 32
            total, soft = (total + 10, True) if card == 1 and total <= 11 else (total, soft)
            total, soft = (total - 10, False) if soft and total > 21 else (total, soft)
            add[hand, i] = min(total, 22) + 32 * soft
    add = add.ravel()

    def hit(hands):
        return add.take(hands * 13 + rng.integers(0, 13, len(hands), np.int16))

    def hit_below(hands, least):
        short = np.flatnonzero(hands % 32 < least)
        while len(short):
            hands[short] = hit(hands[short])
            short = short[hands[short] % 32 < least]
        return hands

    for _ in range(hands // batch):
        greedy = (sums / np.maximum(counts, 1)).reshape(-1, 2).argmax(axis=1)
        player, dealer = hit(hit(np.zeros(batch, np.int16))), hit(np.zeros(batch, np.int16))
        upcard, playing, log = dealer % 32 - 2, np.flatnonzero(player != 53), []
        hit_below(player, 12)
        while len(playing):
            state, draw = player[playing] * 10 + upcard[playing], rng.random(len(playing))
            action = np.where(draw < EPSILON, draw < EPSILON / 2, greedy[state])
            log.append((playing, 2 * state + action))
            playing = playing[action == 1]
            player[playing] = hit(player[playing])
            playing = playing[player[playing] % 32 <= 21]
        mine, theirs = player % 32, hit_below(dealer, 17) % 32
        reward = np.where(mine > 21, -1, np.where(theirs > 21, 1, np.sign(mine - theirs)))
        for who, pair in log:
            sums += np.bincount(pair, reward[who], 1280)
            counts += np.bincount(pair, minlength=1280)
    return (sums / np.maximum(counts, 1)).reshape(64, 10, 2)


def time_until(world, is_good, limit):
    """When the strategy became good and, in the checks up to the limit, stayed so."""
    run, since = (
        api.start("mc-control", world, {"exploring_starts": True, "episodes": 10**12}),
        None,
    )
    run.find_optimal()
    while run.seconds < limit:
        run.advance(count=run.algorithm.count + 2_000_000)
        since = (since or run.seconds) if is_good(run.snapshot()) else None
    return seconds(since) if since else "not reached"


def main():
    show("Measure", "rlgui", "Peer", "Ratio")
    rlgui.run("mc-control", "blackjack", episodes=1)
    ours = 1e7 / timed(lambda: rlgui.run("mc-control", "blackjack", episodes=10**7), 3)[0]
    loop = 20_000 / timed(lambda: gymnasium_blackjack(20_000), 3)[0]
    took, Q = timed(lambda: numpy_blackjack(4_000_000), 3)
    assert abs(Q[16, 8, 0] + 0.5758) < 0.03  # the peer plays the same game
    for name, rate in ("a Gymnasium loop", loop), ("batched NumPy", 4e6 / took):
        show(
            f"Monte Carlo control, hands/s, against {name}",
            f"{ours:,.0f}",
            f"{rate:,.0f}",
            f"{ours / rate:,.1f}×",
        )
    took, result = timed(lambda: rlgui.run("q-learning", "cliff", alpha=0.5, episodes=10**6), 3)
    ours, loop = (
        result.work["steps"] / took,
        100_000 / timed(lambda: gymnasium_cliff(100_000), 3)[0],
    )
    show(
        "Q-learning on the cliff, steps/s, against a Gymnasium loop",
        f"{ours:,.0f}",
        f"{loop:,.0f}",
        f"{ours / loop:,.0f}×",
    )

    book = time_until("blackjack", lambda s: decisions(s).differs.sum() <= 1, 5)
    show("199 of the book's 200 decisions right after", book)
    casino = time_until("blackjack-casino", lambda s: np.diff(expected_returns(s))[0] < 1e-4, 20)
    show("The casino's card within 0.01% of a bet after", casino)

    run = api.start("mc-control", "blackjack", {"episodes": 10**9}, watched=True)
    run.advance(count=10**8)
    before = peak_megabytes()
    run.advance()
    show(
        "A billion hands, with curves and checkpoints",
        seconds(run.seconds),
        f"{peak_megabytes() - before} MB more than at 100 million",
    )
