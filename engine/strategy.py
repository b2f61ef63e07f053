"""What a Blackjack policy loses against the best one, and in which states."""

import numpy as np

from engine.mdp import MDP, Array
from engine.model import Model
from engine.words import number


def visits(mdp: MDP, policy: Array) -> Array:
    """How often a hand meets each state. No hand meets one twice, so the loop soon ends."""
    rows = np.repeat(np.arange(policy.size), np.diff(mdp.first[:-1]).astype(int))
    source, target = rows // mdp.n_actions, mdp.next[: len(rows)]
    chance = mdp.gamma * policy.ravel()[rows] * mdp.prob[: len(rows)]
    nodes = mdp.n_states + mdp.n_endings
    now, total = np.bincount(mdp.next[mdp.starts], mdp.prob[mdp.starts], nodes), np.zeros(nodes)
    for _ in range(mdp.n_states):
        total += now
        now = np.bincount(target, now[source] * chance, nodes)
        if not now.any():
            break
    return total[: mdp.n_states]


def costliest(model: Model, policy: Array, n: int = 5) -> list[tuple[int, float]]:
    """States and what each costs per hand: how often it is met, times what the choice loses
    against best play. All of them add up to the gap between the two policies."""
    best = model.best()
    loss = np.nansum(policy * (best.values[:, None] - best.q), axis=1)
    cost = visits(model.mdp, policy) * np.where(loss > 1e-12, loss, 0)
    return [(int(s), float(cost[s])) for s in np.argsort(-cost, kind="stable")[:n] if cost[s] > 0]


def costly_squares(model: Model, policy: Array) -> str:
    best = model.best().policy
    squares = "; ".join(
        f"{model.label(s)} costs {number(cost, 2)} ({model.actions[best[s]]} is best)"
        for s, cost in costliest(model, policy)
    )
    return squares and f"Its costliest squares: {squares}."


def cost_sentence(model: Model, policy: Array) -> str:
    earns = model.evaluate(policy).start_value
    opening = f"This policy earns {number(earns)} a hand"
    if not (squares := costly_squares(model, policy)):
        return f"{opening}, as much as the best one."
    gap = number(model.best().start_value - earns, 3)
    return f"{opening}, {gap} less than the best one. {squares}"
