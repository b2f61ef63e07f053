"""The rules and the values of a grid world again, in slow plain code that shares nothing with
the engine's."""

from collections import defaultdict
from itertools import product

import numpy as np

COMPASS = ["up", "up-right", "right", "down-right", "down", "down-left", "left", "up-left"]


def is_open(world, cell):
    return world.holds(cell) and not world.tile(cell).wall


def states(world):
    def passes_on(tile):
        return tile.when == "enter" and (tile.ends or tile.to is not None)

    cells = product(*map(range, world.shape))
    return [cell for cell in cells if is_open(world, cell) and not passes_on(world.tile(cell))]


def directions(world, cell, action):
    """Where the agent really heads, with the probabilities."""
    if action == "stay":
        return [(action, 1)]
    slip = world.slip if world.tile(cell).slip is None else world.tile(cell).slip
    others = [COMPASS[(COMPASS.index(action) + turn) % 8] for turn in (-2, 2)]
    if world.slip_to == "any-other":
        others = [other for other in world.actions if other not in (action, "stay")]
    left, right, back = (COMPASS[(COMPASS.index(action) + turn) % 8] for turn in (-2, 2, 4))
    own = [
        (left, world.slip_left),
        (right, world.slip_right),
        (back, world.slip_back),
        ("stay", world.slip_stay),
    ]
    own = own if world.tile(cell).slip is None else []
    astray = own + [(other, slip / len(others)) for other in others]
    return [(action, round(1 - sum(p for _, p in astray), 14)), *astray]


def winds(world, column):
    wind = world.wind[column] if world.wind else 0
    return [wind - 1, wind, wind + 1] if wind and world.gusts else [wind]


def slide(world, cell, down, right):
    """Where it stops, and whether a wall or an edge was in the way."""
    blocked = False
    for step in [(0, np.sign(right))] * abs(right) + [(np.sign(down), 0)] * abs(down):
        beyond = np.add(cell, step) % world.shape if world.wrap else np.add(cell, step)
        if is_open(world, beyond := tuple(beyond.tolist())):
            cell = beyond
        else:
            blocked = True
    return cell, blocked


def move(world, cell, direction, wind):
    """The cell reached, whether the episode ends there, and the reward."""
    here = world.tile(cell)
    leaving = here.when == "leave"
    rewards, ends, entered, unpaid = [here.reward] * leaving, False, None, world.step
    if leaving and here.ends:
        ends = True
    elif leaving and here.to is not None:
        entered = here.to
    else:
        down = ("down" in direction) - ("up" in direction) - wind
        right = ("right" in direction) - ("left" in direction)
        stop, blocked = slide(world, cell, down, right)
        if stop != cell:
            entered = stop
        elif blocked and world.bump is not None:
            unpaid = world.bump
    while entered is not None:
        cell, there, entered = entered, world.tile(entered), None
        if there.when == "enter":
            rewards.append(there.reward)
            ends, entered = there.ends, there.to
    rewards = [reward for reward in rewards if reward is not None]
    return cell, ends, sum(rewards) if rewards else unpaid


def outcomes(world, cell, action):
    probabilities = defaultdict(float)
    gusts = winds(world, cell[1])
    for (direction, probability), wind in product(directions(world, cell, action), gusts):
        if probability:
            probabilities[move(world, cell, direction, wind)] += probability / len(gusts)
    return dict(probabilities)


def tables(world):
    """Per state and action: the probabilities of each next state and (last) of terminating, the
    mean reward, and the probability of any reward at all."""
    cells = states(world)
    P = np.zeros((len(cells), len(world.actions), len(cells) + 1))
    R, noisy = np.zeros((2, *P.shape[:2]))
    for (s, cell), (a, action) in product(enumerate(cells), enumerate(world.actions)):
        for (next_state, ends, reward), probability in outcomes(world, cell, action).items():
            P[s, a, -1 if ends else cells.index(next_state)] += probability
            R[s, a] += probability * reward
            noisy[s, a] += probability * (reward != 0)
    return P, R, noisy


def chain_values(gamma, P, R, noisy):
    """With no choices left: +∞ within reach of a loop that pays, else -∞ within reach of any other
    loop with rewards."""
    n, ending, P = len(R), P[:, -1], P[:, :-1]
    if gamma < 1:
        return np.linalg.solve(np.eye(n) - gamma * P, R)
    reach = np.linalg.matrix_power(np.eye(n) + (P > 0), n) > 0
    looping = (reach <= reach.T).all(axis=1) & (reach @ ending == 0)
    pays = np.zeros(n, bool)
    for s in np.flatnonzero(looping):
        loop = reach[s]
        shares = np.linalg.solve((np.eye(n) - P + 1)[loop][:, loop].T, np.ones(loop.sum()))
        pays[s] = shares @ R[loop] > 1e-9
    values = np.linalg.solve(np.eye(n) - P * ~looping[:, None], R * ~looping)
    values[reach @ (looping & (noisy > 0))] = -np.inf
    values[reach @ pays] = np.inf
    return values


def policy_values(world, policy):
    mixed = (np.einsum("sa,sa...->s...", policy, table) for table in tables(world))
    return chain_values(world.gamma, *mixed)


def best_values(world):
    """The optimal values: the largest of all policies', by trying each."""
    P, R, noisy = tables(world)
    rows = np.dstack([P, R, noisy])
    distinct = [np.unique(row, axis=0, return_index=True)[1] for row in rows]
    s = np.arange(len(R))
    each = [chain_values(world.gamma, P[s, a], R[s, a], noisy[s, a]) for a in product(*distinct)]
    return np.max(each, axis=0)


def best_of_rows(rows, gamma):
    """The optimal values of a table of transitions whose states are 0, 1, … and "end"."""
    n, options = rows[-1][0] + 1, defaultdict(dict)
    for s, a, to, p, reward in rows:
        row = options[s].setdefault(a, np.zeros(n + 3))
        row[n if to == "end" else to] += p
        row[-2:] += p * reward, p * (reward != 0)
    policies = map(np.array, product(*(options[s].values() for s in range(n))))
    return np.max([chain_values(gamma, T[:, :-2], *T[:, -2:].T) for T in policies], axis=0)
