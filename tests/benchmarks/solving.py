"""The exact solver and one sweep, against QuantEcon's DiscreteDP."""

import warnings

import numpy as np
from quantecon.markov import DiscreteDP
from rlgui.engine.exact.solution import optimal
from rlgui.engine.mdp.reachability import predecessors
from rlgui.engine.runs.setup import Setup
from rlgui.engine.runs.world_file import load_setup
from rlgui.engine.worlds.grid.world import generate
from rlgui.engine.worlds.model import Model
from scipy import sparse

from tests.benchmarks.tools import seconds, show, timed

ACCURACY = 1e-6
PATIENCE = 45  # seconds for each of the peer's methods
METHODS = "mpi k=100", "mpi k=300", "mpi k=20", "mpi k=5", "vi", "pi"


def worlds():
    wind = np.random.default_rng(1).integers(-1, 3, 150).tolist()
    field = generate("two-exits", 200, 300)
    yield "frozen-lake-8x8", load_setup("frozen-lake-8x8").world
    yield "slippery maze 30×30, γ 0.999", generate("rocks", 30, 30, 1)
    yield "open field 200×300, γ 0.5", field.but(gamma=0.5)
    yield "open field 200×300, slip 0.2, γ 0.9", field.but(gamma=0.9, slip=0.2)
    yield (
        "corridor maze 201×201, slip 0.1, γ 0.99",
        generate("maze", 201, 201, 2).but(gamma=0.99, slip=0.1),
    )
    yield "frozen lake 200×200, γ 0.99", generate("frozen-lake", 200, 200, 3)
    yield "frozen lake 200×200, γ 0.5", generate("frozen-lake", 200, 200, 3).but(gamma=0.5)
    king = generate("rooms", 150, 150, 4).but(gamma=0.99, moves="king", wind=wind, gusts=True)
    yield "rooms 150×150, king's moves, gusts, γ 0.99", king
    yield "slippery maze 256×256, γ 0.999", generate("rocks", 256, 256, 5)
    yield "slippery maze 1000×1000, γ 0.999", generate("rocks", 1000, 1000, 6)


def peer_of(mdp):
    """The same MDP, with all terminal states as one absorbing state."""
    n, k, end = mdp.n_states, mdp.n_actions, mdp.first[-2]
    entries = np.append(mdp.probability[:end], 1), np.append(np.minimum(mdp.next_state[:end], n), n)
    P = sparse.csr_matrix((*entries, np.append(mdp.first[:-1], end + 1)), (n * k + 1, n + 1))
    P.sum_duplicates()
    states, actions = np.divmod(np.arange(n * k + 1), k)
    return DiscreteDP(np.append(mdp.mean_reward[:-1], 0), P, mdp.gamma, states, actions)


def best_of_peer(peer, truth, repeats):
    """The quickest method that reaches the accuracy. Each gets only as long as the best so far."""
    best = PATIENCE, ""
    for name in METHODS:

        def solve(most, name=name):
            method, _, k = name.partition(" k=")
            return peer.solve(method, epsilon=ACCURACY, max_iter=most, k=int(k or 0))

        solve(1)
        each = max(timed(lambda: solve(5))[0] - timed(lambda: solve(2))[0], 1e-6) / 3
        most = int(min(10**6, 5 + 1.2 * best[0] / each))
        took, result = timed(lambda most=most: solve(most if repeats == 1 else 10**6), repeats)
        if np.abs(result.v[:-1] - truth).max() < ACCURACY:
            best = min(best, (took, name))
    return best


def main():
    warnings.simplefilter("ignore")
    show("World", "rlgui", "QuantEcon's best", "Ratio", "Sweep", "QuantEcon's", "Ratio")
    for name, world in worlds():
        model = Model(world)
        mdp, peer = model.mdp, peer_of(model.mdp)
        repeats = 20 if model.n_states < 2000 else 1

        def solve(mdp=mdp):
            solution = optimal(mdp, predecessors(mdp))
            return solution.values, solution.policy

        ours, (values, _) = timed(solve, max(repeats, 3))
        theirs, method = best_of_peer(peer, values, repeats)
        planner, V = Setup.of(world).but(sweeps=10**9).start(model), np.zeros(model.n_states + 1)
        sweep, _ = timed(lambda p=planner: p.advance(2**62, p.count + 1), 30)
        peer_sweep, _ = timed(lambda peer=peer, V=V: peer.bellman_operator(V, np.empty_like(V)), 30)
        solves = seconds(ours), f"{seconds(theirs)} ({method})", f"{theirs / ours:.1f}×"
        if not method:
            solves = seconds(ours), f"over {PATIENCE} s", f"over {theirs / ours:.0f}×"
        show(name, *solves, seconds(sweep), seconds(peer_sweep), f"{peer_sweep / sweep:.1f}×")
