"""Families of MDPs as arrays, for the tests and the benchmarks."""

import numpy as np
from rlgui.engine.mdp.arrays import blank, finish
from rlgui.engine.worlds.graph import Graph


def from_successors(successors, gamma, random, ending=0.0, rewarded=1.0):
    """`successors[s, a]` are the next states, where S is terminal. With `ending`, that is the
    probability that any step ends the episode. A share `rewarded` of the states have rewards."""
    n, actions, _ = successors.shape
    p = random.random(successors.shape) + 1e-3
    p *= (1 - ending) / p.sum(axis=2, keepdims=True)
    if ending:
        successors = np.dstack([successors, np.full((n, actions), n)])
        p = np.dstack([p, np.full((n, actions), ending)])
    width = successors.shape[2]
    rewards = random.random((n, actions)) * (random.random((n, 1)) < rewarded)
    mdp = blank(gamma, n, actions, int(successors.max() == n), successors.size + 1)
    mdp.first[:-1] = np.arange(n * actions + 1) * width
    mdp.next_state[:-1], mdp.probability[:-1] = successors.ravel(), p.ravel()
    mdp.reward[:-1] = np.repeat(rewards.ravel(), width)
    return finish(mdp, np.zeros(1, int), 1.0, 0.0)


def family(name, n, gamma, actions=4, width=5, seed=0, **more):
    random, states = np.random.default_rng(seed), np.arange(n)[:, None, None]
    shape = n, actions, width
    if name == "sparse":
        successors = random.integers(n, size=shape)
    elif name == "dense":
        successors = np.broadcast_to(np.arange(n), (n, actions, n))
    elif name == "banded":
        successors = np.clip(states + random.integers(-width, width + 1, shape), 0, n - 1)
    elif name == "ring":
        successors = (states + random.integers(-width, width + 1, shape)) % n
    elif name == "acyclic":
        successors = np.minimum(states + random.integers(1, max(n // 50, 5), shape), n)
    elif name == "clusters":  # two random halves with one bridge each way
        successors = random.integers(n // 2, size=shape) + n // 2 * (states >= n // 2)
        successors[0, :, 0], successors[-1, :, 0] = n - 1, 0
    elif name == "exits":  # a random MDP in which one state in fifty ends the episode
        successors = np.where(states % 50 == 0, n, random.integers(n, size=shape))
    mdp = from_successors(np.sort(successors), gamma, random, **more)
    return mdp.with_rewards(-mdp.reward) if name == "exits" else mdp


def random_rows(seed, most_states=5, most_actions=3, rewards=(-1, 0, 0, 1, 2)):
    """A small table with uneven action sets, and loops that pay, cost or balance."""
    random = np.random.default_rng(seed)
    n, rows = int(random.integers(1, most_states + 1)), []
    for s in range(n):
        for a in random.choice(most_actions + 1, random.integers(1, most_actions + 1), False):
            for p in [[1], [1], [0.5, 0.5], [0.25, 0.25, 0.5]][random.integers(4)]:
                to = [*range(n), "end"][random.integers(n + 1)]
                rows.append([s, f"a{a}", to, p, int(random.choice(rewards))])
    return rows


def graph(rows, **keys):
    return Graph.parse({"transitions": rows, "terminal": ["end"], **keys})


def plain_optimum(mdp):
    """Policy iteration with dense matrices, for an MDP in which every policy ends or γ < 1."""
    n, k = mdp.n_states, mdp.n_actions
    P, R = np.zeros((n, k, n + mdp.n_terminal)), np.full((n, k), -np.inf)
    for s, a in np.argwhere(mdp.allowed):
        row = mdp.transitions(s, a)
        np.add.at(P[s, a], mdp.next_state[row], mdp.probability[row])
        R[s, a] = mdp.probability[row] @ mdp.reward[row]
    P, states, policy = mdp.gamma * P[..., :n], np.arange(n), R.argmax(axis=1)
    while True:
        V = np.linalg.solve(np.eye(n) - P[states, policy], R[states, policy])
        Q = R + P @ V
        if not (better := Q.max(axis=1) > V + 1e-12 * np.abs(V).max()).any():
            return V, Q
        policy = np.where(better, Q.argmax(axis=1), policy)
