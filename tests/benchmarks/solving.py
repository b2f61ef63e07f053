"""The exact solver against the best of QuantEcon and mdpsolver, and one sweep against QuantEcon's.

SOLVING=Dense runs only the MDPs whose name matches that.
"""

import math
import multiprocessing
import os
import re
import warnings
from functools import partial
from itertools import pairwise

import mdpsolver
import numpy as np
from quantecon.markov import DiscreteDP
from rlgui.engine.algorithms.dynamic_programming.value_iteration import value_iteration
from rlgui.engine.exact import centred, optimal
from rlgui.engine.mdp import links_on_demand
from rlgui.engine.runs.world_file import load_setup
from rlgui.engine.worlds import Model
from rlgui.engine.worlds.grid.world import generate
from scipy import sparse

from tests.benchmarks.tools import seconds, show, timed
from tests.engine.random_mdps import family

ACCURACY = 1e-9  # of the largest value; both sides are held to it
PATIENCE = 6  # seconds for each of the peers' methods
QUANTECON = "mpi k=20", "mpi k=5", "mpi k=100", "mpi k=300", "vi", "pi"
MDPSOLVER = [(m, "standard", p) for m in ("mpi", "pi", "vi") for p in (True, False)] + [
    ("mpi", "gs", False),
    ("vi", "gs", False),
]


def families():
    def of(title, name, n, gammas, **more):
        for gamma in gammas:
            yield f"{title}, {n:,} states", partial(family, name, n, gamma, seed=n, **more)

    yield from of("Random sparse", "sparse", 300, [0.95])
    yield from of("Random sparse", "sparse", 8_000, [0.5, 0.9, 0.99, 0.999])
    yield from of("Random sparse", "sparse", 100_000, [0.99])
    yield from of("Random sparse", "sparse", 1_000_000, [0.5, 0.99])
    yield from of("Random sparse, 2% rewarded", "sparse", 50_000, [0.95], rewarded=0.02)
    yield from of("Random sparse, 5% of steps end", "sparse", 50_000, [1], ending=0.05)
    yield from of("Random sparse, 2% exits", "exits", 50_000, [1])
    yield from of("Dense, 10 actions", "dense", 1_000, [0.5, 0.99], actions=10)
    yield from of("Banded", "banded", 50_000, [0.5, 0.9, 0.99])
    yield from of("Acyclic", "acyclic", 100_000, [0.5, 0.99, 1])
    yield from of("300 actions", "sparse", 2_000, [0.5, 0.99], actions=300)


def grids():
    def of(title, shape, rows, columns, seed, **rules):
        return title, lambda: generate(shape, rows, columns, seed).but(**rules).compile()[0]

    gusts = {"moves": "king", "wind": np.random.default_rng(1).integers(-1, 3, 150).tolist()}
    yield "Grid: `frozen-lake-8x8`", lambda: load_setup("frozen-lake-8x8").world.compile()[0]
    yield of("Grid: slippery maze 30×30", "rocks", 30, 30, 1)
    yield of("Grid: slippery maze 256×256", "rocks", 256, 256, 5)
    yield of("Grid: slippery maze 1000×1000", "rocks", 1000, 1000, 6)
    yield of("Grid: corridors 201×201, slip 0.1", "maze", 201, 201, 2, gamma=0.99, slip=0.1)
    yield of(
        "Grid: rooms 150×150, king, gusts", "rooms", 150, 150, 4, gamma=0.99, gusts=True, **gusts
    )
    yield of("Grid: field 200×300, slip 0.2", "two-exits", 200, 300, 0, gamma=0.9, slip=0.2)
    yield of("Grid: field 200×300", "two-exits", 200, 300, 0, gamma=0.5)
    yield of("Grid: lake 200×200", "frozen-lake", 200, 200, 3)
    yield of("Grid: lake 200×200", "frozen-lake", 200, 200, 3, gamma=0.5)
    yield of("Grid: the same, each value to its own digits", "frozen-lake", 200, 200, 3, gamma=0.5)


def arrays_of(mdp):
    """The same MDP, with all terminal states as one absorbing state, if it has any."""
    n, k, end = mdp.n_states, mdp.n_actions, mdp.first[-2]
    extra = k * (mdp.n_terminal > 0)
    columns = np.append(np.minimum(mdp.next_state[:end], n), np.full(extra, n))
    first = np.append(mdp.first[:-1], end + np.arange(1, extra + 1))
    entries = np.append(mdp.probability[:end], np.ones(extra)), columns, first
    P = sparse.csr_matrix(entries, (n * k + extra, n + extra // k))
    P.sum_duplicates()
    return np.append(mdp.mean_reward[:-1], np.zeros(extra)), P


def quantecon_of(mdp):
    (R, P), k = arrays_of(mdp), mdp.n_actions
    if P.nnz > 0.2 * math.prod(P.shape):
        return DiscreteDP(R.reshape(-1, k), P.toarray().reshape(-1, k, P.shape[1]), mdp.gamma)
    return DiscreteDP(R, P, mdp.gamma, *np.divmod(np.arange(len(R)), k))


def quantecon_methods(mdp, tolerance):
    peer = quantecon_of(mdp)

    def iterate():
        """It refuses γ = 1, so there its Bellman operator is repeated until the values settle."""
        V, new = np.zeros((2, peer.num_states))
        while np.abs(peer.bellman_operator(V, new) - V).max() > tolerance / 100:
            V, new = new, V
        return new, peer.compute_greedy(new)

    def solve(name):
        method, _, k = name.partition(" k=")
        return peer.solve(method, epsilon=tolerance, max_iter=10**6, k=int(k or 0)).v

    if mdp.gamma == 1:
        return {"QuantEcon vi": lambda: timed(lambda: iterate()[0])}
    return {f"QuantEcon {name}": partial(timed, partial(solve, name)) for name in QUANTECON}


def mdpsolver_methods(mdp, tolerance):
    (R, P), k = arrays_of(mdp), mdp.n_actions

    def nested(numbers):
        numbers, first = numbers.tolist(), P.indptr.tolist()
        rows = [numbers[a:b] for a, b in pairwise(first)]
        return [rows[i : i + k] for i in range(0, len(rows), k)]

    def solve(algorithm, update, parallel):
        (peer := mdpsolver.model()).mdp(mdp.gamma, R.reshape(-1, k).tolist(), **lists)
        peer.solve(algorithm, tolerance, update, parallel=parallel, makeFinalCheck=False)
        return peer.getRuntime() / 1000, np.array(peer.getValueVector())  # its own clock

    lists = {"tranMatProbs": nested(P.data), "tranMatColumns": nested(P.indices)}
    names = (f"mdpsolver {m}{' gs' * (u == 'gs')}{', 2 cores' * p}" for m, u, p in MDPSOLVER)
    return {name: partial(solve, *how) for name, how in zip(names, MDPSOLVER, strict=True)}


def attempt(method, truth, allowed, limit, loading):
    """In a process of its own, which is ended once it cannot win. Its time, if it was accurate."""

    def work():
        times = []
        while len(times) < 20 and sum(times) < 0.7 and (len(times) < 2 or min(times) < limit):
            took, values = method()
            right = np.all(np.abs(values[: len(truth)] - truth) <= allowed)
            times.append(took if right else math.inf)
            sender.send(times[-1])

    receiver, sender = multiprocessing.Pipe(False)
    (child := multiprocessing.get_context("fork").Process(target=work)).start()
    child.join(1.5 + 1.2 * limit + loading)
    child.kill()
    best = math.inf
    while receiver.poll():
        best = min(best, receiver.recv())
    return best


def best_of_peers(mdp, truth, allowed):
    best = PATIENCE, ""
    for methods in (quantecon_methods, mdpsolver_methods)[: 1 + (mdp.gamma < 1)]:
        for name, method in methods(mdp, np.min(allowed, where=truth != 0, initial=np.inf)).items():
            loading = 3e-7 * len(mdp.next_state) * ("mdpsolver" in name)  # which is not timed
            best = min(best, (attempt(method, truth, allowed, best[0], loading), name))
    return best


def solve(mdp):
    links = links_on_demand(mdp)
    solution = optimal(centred(mdp, links), links)
    return solution.values, solution.policy


def sweep_ratio(mdp):
    peer, V = quantecon_of(mdp), np.zeros(mdp.n_states + mdp.n_terminal)
    sweep = mdp, V, V.copy(), 0, mdp.n_states, 0.0, np.ones(mdp.n_states, np.uint32)
    ours, _ = timed(lambda: value_iteration(*sweep), 10)
    theirs, _ = timed(lambda: peer.bellman_operator(*np.zeros((2, peer.num_states))), 10)
    return theirs / ours


def main():
    warnings.simplefilter("ignore")
    for small in family("sparse", 9, 0.9), family("dense", 9, 0.9), family("sparse", 99, 0.9):
        for method in quantecon_methods(small, 1e-6).values():
            method()  # so that no child has to compile
    show("MDP", "γ", "rlgui", "The peers' best", "Ratio", "One sweep")
    ratios = []
    for name, make in [*families(), *grids()]:
        if not re.search(os.environ.get("SOLVING", ""), name):
            continue
        mdp = make()
        ours, (values, _) = timed(partial(solve, mdp), 20 if mdp.n_states < 10_000 else 4)
        size = (
            np.abs(values) if "each value" in name else np.full(len(values), np.abs(values).max())
        )
        theirs, method = best_of_peers(mdp, values, ACCURACY * size)
        over = "" if method else "over "
        best = over + seconds(theirs) + f" ({method})" * bool(method)
        factors = f"{over}{theirs / ours:.1f}×", f"{sweep_ratio(mdp):.1f}×"
        show(name, mdp.gamma, seconds(ours), best, *factors)
        ratios += [theirs / ours] * (not name.startswith("Grid"))
    cars = Model(load_setup("car-rental").world)
    random = cars.always(np.full(cars.n_states, -1))
    targets = cars.optimal, partial(cars.optimal_soft, 0.1), partial(cars.evaluate, random)
    print("Car rental, optimal, ε-soft and random:", *(seconds(timed(t)[0]) for t in targets))
    if ratios:
        print(f"Geometric mean, without the grids: {np.exp(np.log(ratios).mean()):.1f}×")
