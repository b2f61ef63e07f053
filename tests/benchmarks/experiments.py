"""Many short runs, against one long run and against JAX; and the textbook's figures."""

import os
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from time import perf_counter

import numpy as np
from rlgui.engine.experiments import (
    Experiment,
    built_in_figures,
    load_figure,
    run_experiment,
    run_panels,
)

import rlgui
from tests.benchmarks.tools import seconds, show, timed

SHORT_RUNS = [
    ("cliff", {"algorithm": "q-learning", "alpha": 0.5, "episodes": 500}, 2000, {}),
    ("cliff", {"algorithm": "sarsa", "alpha": 0.5, "episodes": 10}, 11_000, {}),
    ("random-walk-19", {"algorithm": "td-prediction", "alpha": 0.1, "episodes": 10}, 30_000, {}),
    ("blackjack", {"algorithm": "mc-control", "episodes": 10_000}, 1000, {}),
    ("bandit", {"algorithm": "mc-control", "episodes": 1000}, 10_000, {"redraw": True}),
    ("blocking-maze", {"algorithm": "dyna-q", "planning": 10, "steps": 3000}, 1000, {}),
]


def jax_on_the_cliff(seeds=2000, steps=6000):
    """Q-learning with α 0.5 and ε 0.1: `scan` over steps, `vmap` over seeds, a device a core."""
    cores = len(os.sched_getaffinity(0))
    os.environ["XLA_FLAGS"] = f"--xla_force_host_platform_device_count={cores}"
    import jax
    import jax.numpy as jnp

    P, R = rlgui.to_arrays("cliff")
    onward, rewards, end = jnp.array(P.argmax(axis=2)), jnp.array(R, float), len(R) - 1

    def step(carry, noise):
        Q, s = carry
        greedy = jnp.argmax(jnp.where(Q[s] == Q[s].max(), noise[:4], -1))
        a = jnp.where(noise[4] < 0.1, (noise[4] * 40).astype(int), greedy)
        to, reward = onward[s, a], rewards[s, a]
        Q = Q.at[s, a].add(0.5 * (reward + Q[to].max() - Q[s, a]))
        return (Q, jnp.where(to == end, 36, to)), None

    def run(key):
        noise = jax.random.bits(key, (steps, 5), jnp.uint8) / 256
        return jax.lax.scan(step, (jnp.zeros(R.shape), 36), noise)[0][0]

    keys, many = (
        jax.random.split(jax.random.key(0), (cores, seeds // cores)),
        jax.pmap(jax.vmap(run)),
    )
    Q = np.array(many(keys))
    assert abs(Q[:, :, 36].max(axis=2).mean() + 13) < 1.5  # the peer learns the same thing
    print(seeds * steps / timed(lambda: many(keys).block_until_ready(), 3)[0])


def rates(world, run, seeds, keys):
    """Steps a second: of one long run, of two at once, and of many short ones on one thread and on
    two. They take turns, and each counts at its best, as a shared machine's speed drifts."""
    many = Experiment.parse({"world": world, "runs": [run], "seeds": seeds, **keys})
    steps = round(run_experiment(many).lines[0].final("steps") * seeds)
    options = {key: value for key, value in run.items() if key not in ("algorithm", "episodes")}

    def long(_=None):
        return rlgui.run(run["algorithm"], world, **options | {"steps": steps})

    with ThreadPoolExecutor(2) as pool:
        jobs = (
            long,
            lambda: list(pool.map(long, "ab")),
            *(partial(run_experiment, many, n) for n in (1, 2)),
        )
        best = np.min([[timed(job)[0] for job in jobs] for _ in range(7)], axis=0)
    return steps * np.array([1, 2, 1, 1]) / best


def main():
    show("Runs", "One long run", "One core", "Its share", "Two cores", "Gain", "Two long runs gain")
    for world, run, seeds, keys in SHORT_RUNS:
        long, both, one, two = rates(world, run, seeds, keys) / 1e6
        cells = f"{long:.1f}", f"{one:.1f}", f"{one / long:.0%}", f"{two:.1f}", f"{two / one:.2f}×"
        show(f"{seeds:,} × {run} on {world}", *cells, f"{both / long:.2f}×")
    for cores in "0", "0,1":
        code = f"import {__name__} as b; b.jax_on_the_cliff()"
        peer = subprocess.check_output(["taskset", "-c", cores, sys.executable, "-c", code])
        show(f"JAX on the first of those, on the cores {cores}", f"{float(peer) / 1e6:.1f} M")

    for seeds in 1000, 10_000:
        runs = [{"algorithm": "sarsa", "alpha": i / 50, "episodes": 10} for i in range(1, 51)]
        tracemalloc.start()
        run_experiment(Experiment.parse({"world": "random-walk", "runs": runs, "seeds": seeds}))
        show(
            f"50 runs × {seeds:,} seeds",
            f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB at most",
        )
        tracemalloc.stop()

    show("Figure", "First picture", "Whole")
    for name in built_in_figures():
        began, times = perf_counter(), []
        run_panels(load_figure(name).panels, report=lambda _, t=times: t.append(perf_counter()))
        show(name, seconds(times[0] - began), seconds(times[-1] - began))
    for words in ["--all"], ["7.2"]:
        command = [sys.executable, "main.py", "figure", *words]
        show(
            f"rlgui figure {words[0]}",
            seconds(timed(lambda c=command: subprocess.check_output(c))[0]),
        )
