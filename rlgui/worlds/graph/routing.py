"""Where the action dots, the arrows and their labels go, once the states lie still.

Each in turn takes the one of a few places that is least in the way of what is there already.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from rlgui.engine.mdp import Array, Listed
from rlgui.engine.support import as_typed, number
from rlgui.engine.worlds.grid import signed
from rlgui.worlds.graph.placing import Part

RADIUS, END_RADIUS, TEXT = 1.4, 0.75, 0.56  # of a state, of a terminal one, and a label's height
BUNDLE = 5
CELL, SIDE = 0.25, 512  # of the map of what is taken, which wraps round
_T = np.linspace(0, 1, 21)
_RING = np.exp(1j * np.linspace(0, 2 * np.pi, 24, endpoint=False))
Pair = tuple[str, str]  # a state and an action


class Curve(NamedTuple):
    start: complex
    bend: complex  # a Bézier curve's control point
    end: complex

    def at(self, t: Array | float) -> Array:
        return np.asarray((1 - t) ** 2 * self.start + 2 * t * (1 - t) * self.bend + t**2 * self.end)


class Label(NamedTuple):
    centre: complex
    words: tuple[str, ...]

    @property
    def width(self) -> float:
        return 0.56 * TEXT * len("".join(self.words)) + 0.2


@dataclass
class Routes:
    part: Part
    dots: dict[Pair, complex] = field(default_factory=dict)
    stems: dict[Pair, Curve] = field(default_factory=dict)  # from a state to its action's dot
    names: dict[Pair, Label] = field(default_factory=dict)
    arrows: dict[int, Curve] = field(default_factory=dict)  # by row
    labels: dict[int, Label] = field(default_factory=dict)  # a probability and a reward
    ends: dict[str, Label] = field(default_factory=dict)  # the names of terminal states
    entries: dict[str, complex] = field(default_factory=dict)  # a free direction from each state

    @property
    def corners(self) -> tuple[complex, complex]:
        boxes = [(at, 2.4 + 2.2j) for at in self.part.places.values()] or [(0j, 0j)]
        boxes += [(at, 0.5 + 0.5j) for at in self.dots.values()]
        boxes += [(complex(curve.at(0.5)), 0.4 + 0.4j) for curve in self.arrows.values()]
        boxes += [
            (t.centre, t.width / 2 + 0.9j)
            for t in (*self.names.values(), *self.labels.values(), *self.ends.values())
        ]
        at, half = np.array(boxes).T
        low, high = at - half, at + half
        return complex(low.real.min(), low.imag.min()), complex(high.real.max(), high.imag.max())


class Taken:
    def __init__(self) -> None:
        self.ink = np.zeros((SIDE, SIDE), np.float32)

    @staticmethod
    def _cells(points: Array) -> tuple[Array, Array]:
        return tuple(np.rint(xs / CELL).astype(int) % SIDE for xs in (points.imag, points.real))

    def add(self, points: Array, weight: float) -> None:
        self.ink[self._cells(points)] += weight

    def cost(self, points: Array, counted: Array | bool = True) -> Array:
        """Of each row of points."""
        return self.ink[self._cells(points)].sum(axis=-1, where=counted)


def _box(width: float, height: float) -> Array:
    xs, ys = (
        np.linspace(-side / 2, side / 2, 2 * int(side / 1.6 / CELL) + 3) for side in (width, height)
    )
    return (xs + 1j * ys[:, None]).ravel()


def _disc(radius: float) -> Array:
    return (box := _box(2 * radius, 2 * radius))[np.abs(box) <= radius]


_STATE, _DOT, _LINE = _disc(RADIUS + 0.45), _disc(0.7), _disc(0.29)
_ROOM, _FINE = _disc(0.95), np.linspace(0, 1, 60)


def _unit(z: complex) -> complex:
    return z / abs(z) if abs(z) > 1e-9 else 1 + 0j


def route(part: Part, terminal: frozenset[str], with_values: bool) -> Routes:
    """`with_values` leaves room for each action's value under its name."""
    routes, taken, places = Routes(part), Taken(), part.places
    pairs = defaultdict[Pair, list[int]](list)
    for k, row in part.rows.items():
        pairs[row[:2]].append(k)
    for name, at in places.items():
        taken.add(at + (_ROOM if name in terminal else _STATE), 8)
    ahead = {
        pair: frozenset(part.rows[k].next_state for k in rows) - {pair[0]}
        for pair, rows in pairs.items()
    }
    for pair in sorted(pairs, key=lambda pair: not ahead[pair]):  # loops take what room is left
        side = _place_dot(routes, taken, pair, ahead, 2.0 if with_values else 1.3)
        for k in sorted(pairs[pair], key=lambda k: part.rows[k].next_state == pair[0]):
            _place_arrow(routes, taken, k, side, terminal)
        taken.add(routes.dots[pair] + _DOT, 3)
    for name in sorted(terminal):
        width = min(Label(0j, (name,)).width, 6)
        spots, box = (
            places[name] + np.array([1.35j, -1.35j, width / 2 + 1.1, -width / 2 - 1.1]),
            _box(width, TEXT),
        )
        routes.ends[name] = Label(
            complex(spots[np.argmin(taken.cost(spots[:, None] + box) + np.arange(4))]), (name[:18],)
        )
        taken.add(routes.ends[name].centre + box, 12)
    alike = defaultdict[tuple[object, ...], list[int]](list)
    for k, row in part.rows.items():
        alike[row.state, row.next_state, words_of(row)].append(k)
    for rows in alike.values():  # a bundle of equal arrows needs only one label
        for k in rows if len(rows) < BUNDLE else rows[:1]:
            routes.labels[k] = _place_label(taken, routes.arrows[k], words_of(part.rows[k]))
    for pair, dot in routes.dots.items():
        label, height = Label(dot, (_brief(pair[1]),)), TEXT * (2.1 if with_values else 1)
        width = max(label.width, 1.6 * with_values)
        spots = dot + (width / 2 + 0.4) * _RING.real + 1j * (height / 2 + 0.38) * _RING.imag
        best = np.argmin(
            taken.cost(spots[:, None] + (box := _box(width, height))) + 0.5 * _RING.imag
        )
        routes.names[pair] = label._replace(centre=complex(spots[best]))
        taken.add(spots[best] + box, 6)
    for name, at in places.items():
        spots = at + _RING[:, None] * (RADIUS + 1.1) + _disc(0.6)
        routes.entries[name] = complex(_RING[np.argmin(taken.cost(spots) + _RING.real)])
    return routes


def words_of(row: Listed) -> tuple[str, str]:
    typed = as_typed(row.probability)
    probability = typed if isinstance(typed, str) else number(row.probability, 3)
    noise = f" ± {number(row.noise, 3)}" * bool(row.noise)
    return f"{probability}, " * (row.probability != 1), signed(row.reward) + noise


def _brief(name: str) -> str:
    return name if len(name) <= 16 else name[:15] + "…"


def _place_dot(
    routes: Routes, taken: Taken, pair: Pair, ahead: dict[Pair, frozenset[str]], tight: float
) -> int:
    """`tight` is the gap in a bundle. Gives the side on which it lies, 1 or -1; 0 for a loop."""
    (state, action), places = pair, routes.part.places
    home, targets = places[state], np.array([places[name] for name in sorted(ahead[pair])])
    way = complex(targets.mean() - home) if len(targets) else 0j
    along = _unit(way)
    if offset := routes.part.offsets.get(state, {}).get(action):
        dot = home + complex(*offset)
    elif not len(targets):
        spots = home + 3.7 * _RING
        room = (home + 3.0 * _RING)[:, None] + _disc(1.3)
        outward = _unit(home - sum(places.values()) / len(places))
        dot = spots[np.argmin(taken.cost(room) + 3 * _RING.imag - (_RING / outward).real)]
    else:
        alike = [other for other in ahead if other[0] == state and ahead[other] == ahead[pair]]
        back = any(state in ahead[other] for other in ahead if other[0] in ahead[pair])
        rank = alike.index(pair)
        aside = (
            1.5 + 1.9 * rank
            if back
            else (1.9 if len(alike) < 5 else tight) * (rank - (len(alike) - 1) / 2)
        )
        ideal = home + along * (max(0.45 * abs(way), 2.7) - 1j * aside)
        spots = np.concatenate(
            [[ideal], ideal - 1j * along * np.arange(-5, 5.1, 0.5), home + 3.6 * _RING]
        )
        lines = [home + (spots[:, None] - home) * _T[10:]]
        lines += [spots[:, None] + (target - spots[:, None]) * _T[:13] for target in targets[:4]]
        way_there = np.hstack(lines)
        clear = np.abs(way_there[..., None] - np.append(targets, home)).min(axis=2) > RADIUS + 0.9
        cost = taken.cost(spots[:, None] + _ROOM) / 2 + taken.cost(way_there, clear)
        dot = spots[np.argmin(cost + (12 if len(alike) < 3 else 1e4) * np.abs(spots - ideal))]
    dot = routes.dots[pair] = complex(dot)
    reach = ((dot - home) / along).real
    bend = dot - 0.45 * along * reach if reach > 1 else (home + dot) / 2
    bend = bend if len(targets) else home + (dot - home) * (0.9 - 0.42j)
    routes.stems[pair] = stem = Curve(home + RADIUS * _unit(bend - home), bend, dot)
    taken.add(stem.at(_FINE)[:, None] + _LINE, 1)
    return 0 if not len(targets) else -1 if ((dot - home) / along).imag < 0.1 else 1


def _place_arrow(routes: Routes, taken: Taken, k: int, side: int, terminal: frozenset[str]) -> None:
    row = routes.part.rows[k]
    stem, target = routes.stems[row[:2]], routes.part.places[row.next_state]
    dot, way = stem.end, target - stem.end
    if row.next_state != row.state:
        onward = _unit(dot - stem.bend)
        ideal = dot + onward * max(0.45 * (way / onward).real, 0.9)
    else:
        ideal = target - way * (0.55 + 0.7j * side if side else 0.9 + 0.42j)
    shares = np.array([0, 0.2, -0.2, 0.4, -0.4, 0.65, -0.65])
    bends = np.concatenate(
        [[ideal], dot + way * (0.4 + 1j * shares), dot + way * (0.1 + 1j * shares[3:])]
    )
    radius = 1.2 * END_RADIUS if row.next_state in terminal else RADIUS + 0.05
    curves = [Curve(dot, bend, target + radius * _unit(bend - target)) for bend in bends.tolist()]
    inner = np.array([curve.at(_T[3:-2]) for curve in curves])
    cost = taken.cost(inner, (np.abs(inner - target) > RADIUS + 0.8) & (np.abs(inner - dot) > 0.8))
    routes.arrows[k] = curve = curves[
        np.argmin(cost + 4 * np.abs(bends - ideal) + 3 * (bends != ideal))
    ]
    taken.add(curve.at(_FINE)[:, None] + _LINE, 1.5)


def _place_label(taken: Taken, curve: Curve, words: tuple[str, ...]) -> Label:
    """On its arrow, so that there is no doubt whose it is; beside one that is too short."""
    label, ts = Label(0j, words), np.linspace(0.2, 0.8, 13)
    on, box = curve.at(ts), _box(label.width, 1.2 * TEXT)
    normals = 1j * np.exp(1j * np.angle(curve.at(ts + 0.01) - on))
    aside = normals * (
        np.abs(normals.real) * label.width / 2 + np.abs(normals.imag) * TEXT / 2 + 0.2
    )
    spots = np.concatenate([on, on + aside, on - aside])
    ends = np.array([curve.start, curve.at(0.96)])
    hides = (np.abs((spots[:, None] + box)[..., None] - ends).min(axis=1) < 0.42).any(axis=1)
    liking = np.tile(30 * np.abs(ts - 0.52), 3) + np.repeat([0, 70, 70], len(ts))
    best = np.argmin(taken.cost(spots[:, None] + box) + liking + 300 * hides)
    taken.add(spots[best] + box, 12)
    return label._replace(centre=complex(spots[best]))
