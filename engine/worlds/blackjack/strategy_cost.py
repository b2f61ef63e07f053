"""What a Blackjack policy loses against the optimal one, and in which states."""

import numpy as np

from ...mdp import MDP, Array
from ...support import number
from ..model import Model


def visits(mdp: MDP, policy: Array) -> Array:
    """How often a hand meets each state. No hand meets one twice, so the loop soon ends."""
    rows = np.repeat(np.arange(policy.size), np.diff(mdp.first[:-1]).astype(int))
    source, target = rows // mdp.n_actions, mdp.next_state[: len(rows)]
    probability = mdp.gamma * policy.ravel()[rows] * mdp.probability[: len(rows)]
    nodes = mdp.n_states + mdp.n_terminal
    now = np.bincount(mdp.next_state[mdp.starts], mdp.probability[mdp.starts], nodes)
    total = np.zeros(nodes)
    for _ in range(mdp.n_states):
        total += now
        now = np.bincount(target, now[source] * probability, nodes)
        if not now.any():
            break
    return total[: mdp.n_states]


def costliest(model: Model, policy: Array, n: int = 5) -> list[tuple[int, float]]:
    """States and what each costs per hand: how often it is met, times what the choice loses
    against optimal play. All of them add up to the gap between the two policies."""
    optimal = model.optimal()
    loss = np.nansum(policy * (optimal.values[:, None] - optimal.q), axis=1)
    cost = visits(model.mdp, policy) * np.where(loss > 1e-12, loss, 0)
    return [(int(s), float(cost[s])) for s in np.argsort(-cost, kind="stable")[:n] if cost[s] > 0]


def costly_squares(model: Model, policy: Array) -> str:
    optimal = model.optimal().policy
    squares = "; ".join(
        f"{model.label(s)} costs {number(cost, 2)} ({model.actions[optimal[s]]} is optimal)"
        for s, cost in costliest(model, policy)
    )
    return squares and f"Its costliest squares: {squares}."


def cost_sentence(model: Model, policy: Array) -> str:
    expected = model.evaluate(policy).start_value
    opening = f"This policy's expected return is {number(expected)} a hand"
    if not (squares := costly_squares(model, policy)):
        return f"{opening}, as much as the optimal one's."
    gap = number(model.optimal().start_value - expected, 3)
    return f"{opening}, {gap} less than the optimal one's. {squares}"
