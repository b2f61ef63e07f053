"""A priority queue as a tournament: its second half holds the priorities, and node i the larger of
nodes 2i and 2i + 1. So node 1 has the highest."""

import numpy as np

from ...mdp import Array
from ...support import inline


def empty_queue(n: int) -> Array:
    return np.zeros(2 << n.bit_length())


@inline
def priority_of(queue: Array, i: int) -> float:
    return queue[len(queue) // 2 + i]


@inline
def most_urgent(queue: Array) -> int:
    node = 1
    while node < len(queue) // 2:
        node = 2 * node + (queue[2 * node + 1] > queue[2 * node])
    return node - len(queue) // 2


@inline
def set_priority(queue: Array, i: int, priority: float) -> None:
    node = len(queue) // 2 + i
    while node > 0 and queue[node] != priority:
        queue[node] = priority
        priority = max(priority, queue[node ^ 1])
        node //= 2
