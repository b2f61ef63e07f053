"""Random numbers by PCG32. Its whole state is one number, so a run can be copied."""

import math
from typing import Any

import numpy as np

from ...mdp import BITS, Array
from ...support import inline


def new_generator(seed: int) -> Array:
    return np.random.SeedSequence(seed).generate_state(1, np.uint64)


@inline
def random_bits(rng: Array) -> Any:
    x = rng[0]
    rng[0] = x * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    mixed, turn = np.uint32((x >> np.uint64(18) ^ x) >> np.uint64(27)), np.int64(x >> np.uint64(59))
    return np.int64(np.uint32((np.int64(mixed) << 32 | np.int64(mixed)) >> turn))


@inline
def uniform(rng: Array) -> float:
    return random_bits(rng) * 2.0**-BITS


@inline
def random_below(rng: Array, n: int) -> int:
    return random_bits(rng) * n >> BITS


@inline
def gaussian(rng: Array) -> float:
    """By Box and Muller's method."""
    return math.sqrt(-2 * math.log(1 - uniform(rng))) * math.cos(math.tau * uniform(rng))
