"""Which part of an MDP is drawn, and where its states lie: all of it, or one state's surroundings.

Points are complex numbers, in units of which a state's radius is about one.
"""

import cmath
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from rlgui.engine.mdp import Array, Listed, TransitionTable
from rlgui.engine.support import count
from rlgui.engine.worlds.graph import Graph

APART = 7.5  # two neighbouring states
MOST_STATES, MOST_ROWS = 20, 80  # that are drawn whole; twice as many if a person placed them
NEAR_ACTIONS, NEAR_STATES, NEAR_SOURCES, MOST_NEAR_ROWS = 5, 7, 2, 14


@dataclass(frozen=True)
class Part:
    rows: dict[int, Listed]  # by their numbers in the table
    places: dict[str, complex]
    numbers: Mapping[str, int]  # of the states in the table
    offsets: Mapping[str, Mapping[str, tuple[float, float]]]  # of actions that a person placed
    note: str = ""  # what is left out; empty if it is the whole


def fits_whole(graph: Graph) -> bool:
    table = graph.transitions
    times = 2 if len(graph.positions) > MOST_STATES / 2 else 1
    return len(table.names) <= times * MOST_STATES and len(table) <= times * MOST_ROWS


def whole(graph: Graph) -> Part:
    table, places = graph.transitions, {name: complex(*at) for name, at in graph.positions.items()}
    places = places or dict(_laid_out(table))
    for name in graph.names:
        if name not in places:
            places[name] = _free_place(name, table.rows(), places)
    return Part(dict(enumerate(table.rows())), places, table.index, graph.action_positions)


@lru_cache(16)
def _laid_out(table: TransitionTable) -> dict[str, complex]:
    """By Kamada and Kawai's springs, turned to run from the first state on the left."""
    if len(table.names) < 3:
        return {name: complex(1.5 * APART * i) for i, name in enumerate(table.names)}
    import networkx

    links = networkx.Graph()
    links.add_nodes_from(range(len(table.names)))
    links.add_edges_from(zip(table.state.tolist(), table.next_state.tolist(), strict=True))
    pieces = [min(piece) for piece in networkx.connected_components(links)]
    links.add_edges_from(networkx.utils.pairwise(pieces))
    points = np.array(list(networkx.kamada_kawai_layout(links).values())) @ (1, 1j)
    points -= points.mean()
    points *= cmath.exp(-0.5j * cmath.phase((points**2).sum()))  # its long axis across
    points *= -1 if points[0].real > 0 else 1
    apart = (
        APART
        * min(max(1, (len(table) / len(table.names) / 2) ** 0.5), 1.6)
        * (1.3 if len(table.names) < 7 else 1)
    )
    return dict(zip(table.names, _packed(points, apart).tolist(), strict=True))


def _packed(points: Array, apart: float) -> Array:
    """Pressed into the shape of a screen, so that all can be drawn as large as possible."""
    n = len(points)
    height = apart * max(math.sqrt(n / 2) - 0.75, 0.8)
    width = apart * max(1.05 * n / (height / apart + 1) - 1, 1.2)
    if np.ptp(points.imag) < 0.05 * np.ptp(points.real):  # a line, which zigzags if it is long
        points = points.real + 1j * (-1) ** np.argsort(np.argsort(points.real))
        height, width = (0, apart * (n - 1)) if n < 6 else (height, width)
    x, y = ((v - v.min()) / np.ptp(v) for v in (points.real, points.imag))
    points = width * x + 1j * height * y + 1e-3 * np.arange(n)
    for _ in range(200):
        gaps = points[:, None] - points
        lengths = np.maximum(np.abs(gaps), 1e-9)
        points += 0.2 * (gaps / lengths * np.maximum(apart - lengths, 0)).sum(axis=1)
        points = np.clip(points.real, 0, width) + 1j * np.clip(points.imag, 0, height)
    return points


def _free_place(name: str, rows: Sequence[Listed], places: dict[str, complex]) -> complex:
    """Near those that it is joined to, and clear of all."""
    ends = [{row.state, row.next_state} for row in rows]
    joined = [places[other] for both in ends if name in both for other in both if other in places]
    near, taken = (
        np.mean(joined or list(places.values()) or [0j]),
        np.array([*places.values(), 1e9]),
    )
    ring = np.exp(1j * np.linspace(0, math.tau, 12, endpoint=False))
    spots = near + (APART * np.arange(1, 40)[:, None] * ring).ravel()
    return complex(spots[np.argmax(np.abs(spots[:, None] - taken).min(axis=1) > 0.9 * APART)])


@lru_cache(8)
def around(table: TransitionTable, s: int, first: tuple[str, ...]) -> Part:
    """A few of a state's actions, `first` among them, their next states, and a few of
    the states that lead to it."""
    own = np.flatnonzero(table.state == s)
    own = own[np.argsort(-table.probability[own], kind="stable")]
    actions = sorted(
        np.unique(table.action[own]).tolist(), key=lambda a: table.actions[a] not in first
    )
    chosen, shown, targets = list[int](), list[int](), {s}
    for a in actions[:NEAR_ACTIONS]:  # whole actions only, unless even one is too much
        rows = own[table.action[own] == a][: MOST_NEAR_ROWS + 1].tolist()
        wider = targets | set(table.next_state[rows].tolist())
        if len(wider) > NEAR_STATES + 1 or len(chosen + rows) > MOST_NEAR_ROWS:
            if shown:
                break
            rows = rows[:NEAR_STATES]
        chosen, shown = chosen + rows, [*shown, a]
        targets |= set(table.next_state[rows].tolist())
    chosen.sort(key=lambda k: (table.action[k], k))
    ahead = [t for t in dict.fromkeys(table.next_state[chosen].tolist()) if t != s]
    into = np.flatnonzero(table.next_state == s)[:2000]
    into = into[np.argsort(-table.probability[into], kind="stable")].tolist()
    sources = {int(table.state[k]): k for k in reversed(into) if table.state[k] not in targets}
    behind = sorted(sources, key=lambda t: -table.probability[sources[t]])[
        : NEAR_SOURCES if len(own) else NEAR_STATES
    ]
    places = {table.names[s]: 0j}
    turn = min(math.tau / max(len(ahead) + len(behind), 1), 1.1)
    for states, middle, way in (ahead, 0, 1), (behind, math.pi, -1):
        for i, t in enumerate(states):
            angle = middle + way * turn * (i - (len(states) - 1) / 2)
            places[table.names[t]] = complex(11 * math.cos(angle), 8 * math.sin(angle))
    numbers = {table.names[t]: t for t in (s, *ahead, *behind)}
    note = f"around {table.names[s]}"
    note += f": {len(shown)} of its {len(actions):,} actions" * (len(shown) < len(actions))
    if (whole := int(np.isin(table.action[own], shown).sum())) > len(chosen):
        note += f", with the likeliest {len(chosen)} of {count(whole, 'transition')}"
    chosen += [sources[t] for t in behind]
    return Part(dict(zip(chosen, table.rows(chosen), strict=True)), places, numbers, {}, note)
