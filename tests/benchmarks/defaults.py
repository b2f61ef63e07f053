"""How far off is the start, for each learner's defaults on each built-in world, over five seeds?"""

import os
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
from rlgui.engine import api
from rlgui.engine.algorithms import ALGORITHMS
from rlgui.engine.runs import GreedyReturn
from rlgui.engine.runs.world_file import built_in_worlds

from tests.benchmarks.tools import show


def start_and_target(name, world, seed):
    result = api.run(name, world, seed=seed)
    target = result.snapshot.algorithm.start_value(result.exact)
    # A share of 0 means nothing, so there the error is held against the largest value.
    is_zero = world in ("random-walk-19", "random-walk-1000", "maximization-bias")
    algorithm = result.snapshot.algorithm
    own = GreedyReturn().of(algorithm) if algorithm.learns_policy else result.start_value
    return own, target, np.abs(result.exact).max() if is_zero else abs(target)


def main():
    learners = [name for name, algorithm in ALGORITHMS.items() if algorithm.unit == "episode"]
    # Given episodes are no sample of their world, and a changing one has a budget of its own.
    worlds = [w for w in built_in_worlds() if not (api.load(w).given or api.load(w).changes)]
    pairs, near = list(product(os.environ.get("LEARNERS", "").split() or learners, worlds)), 0
    show("Learner", "World", "Target", "Mean of five", "Their deviation", "Furthest")
    with ThreadPoolExecutor(2) as pool:
        for name, world in pairs:
            starts, (target, *_), sizes = np.array(
                list(pool.map(start_and_target, [name] * 5, [world] * 5, range(5)))
            ).T
            if (furthest := np.abs((starts - target) / sizes).max()) < 0.05:
                near += 1
            else:
                show(
                    name,
                    world,
                    *(f"{x:.3g}" for x in (target, starts.mean(), starts.std(ddof=1))),
                    f"{furthest:.0%}",
                )
    print(f"All five seeds are within 5% for {near} of {len(pairs)} pairs.")
