"""Random numbers by PCG32. Its whole state is one number, so a run can be copied."""

import math
from typing import Any

import numpy as np

from ...mdp import BITS, Array
from ...support import inline, kernel


def new_generator(seed: int) -> Array:
    _seed_generator(rng := np.zeros(1, np.uint64), np.uint64(seed))
    return rng


@kernel
def _seed_generator(rng: Array, seed: Any) -> None:
    reseed(rng, seed)


@inline
def reseed(rng: Array, seed: Any) -> None:
    """SplitMix64's hash, so that neighbouring seeds begin far apart."""
    x = (np.uint64(seed) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ x >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ x >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    rng[0] = x ^ x >> np.uint64(31)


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
