"""The book's transition graph: states, action dots, and arrows with probability and reward."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from rlgui.engine.algorithms.machinery import Episode
from rlgui.engine.runs import Layer, Snapshot
from rlgui.engine.worlds import Model, World
from rlgui.engine.worlds.graph import Graph, as_graph
from rlgui.widgets import Caption, Panel
from rlgui.workbench import WorldPicture
from rlgui.worlds.graph import placing
from rlgui.worlds.graph.painter import GraphPainter
from rlgui.worlds.graph.routing import END_RADIUS, RADIUS, TEXT, Routes, route

LARGEST_UNIT, COLOUR_BAR = 2.9, 4.6  # lines of text
LEAST_SEEN = 25 + 13j  # of a drawing that has only begun


class Hit(NamedTuple):
    """A state, one of its actions, or one of that action's transitions."""

    state: str
    action: str | None = None
    row: int | None = None


@dataclass
class TransitionGraph(WorldPicture):
    """While the run catches up with an edit, `model` and `layer` are still the old world's."""

    graph: Graph = field(kw_only=True)
    around: int = 0  # the state whose surroundings are drawn, if the whole is too large
    selected: Hit | None = None
    agent: str | None = None
    step: tuple[str, str, str] | None = None  # the agent's latest
    painted: Mapping[str, Sequence[str]] | None = None  # actions by state, instead of the layer's
    faults: Mapping[int, str] = field(default_factory=dict)  # by row: the column at fault
    rubber: tuple[complex, complex] | None = None  # an arrow that is being dragged
    frame: tuple[complex, complex] | None = None  # the corners in sight, if not as it needs
    origin, unit = 0j, 1.0  # in pixels, as last arranged

    @classmethod
    def of(cls, model: Model, layer: Layer, flagged: Sequence[int], why: str) -> Self:
        start = int(model.mdp.next_state[model.mdp.starts][0])
        around = flagged[0] if len(flagged) else start
        return cls(model, layer, flagged, why, graph=graph_of(model.world), around=around)

    @property
    def routes(self) -> Routes:
        first, table = tuple[str, ...](), self.graph.transitions
        if not placing.fits_whole(self.graph) and len(table.actions) > 1:
            first = tuple(self.actions_of(table.names[self.centre], self.centre))[:2]
            first = (
                self.step[1:2] if self.step and self.step[0] == table.names[self.centre] else first
            )
        per_action = bool(self.layer and (self.layer.per_action or self.layer.probabilities))
        return _routes(
            _Same(self.graph),
            None if placing.fits_whole(self.graph) else self.centre,
            first,
            per_action,
        )

    @property
    def centre(self) -> int:
        return min(self.around, len(self.graph.transitions.names) - 1)

    @property
    def aspect(self) -> float:  # type: ignore[override]
        low, high = self.routes.corners
        return float(np.clip((high - low).real / (high - low).imag, 0.8, 3))

    def state_of(self, name: str, number: int | None) -> int | None:
        """In the model, if it has caught up."""
        model = self.model
        known = model and self.layer and number is not None and number < model.n_states
        return number if model and known and model.label(number or 0) == name else None

    def actions_of(self, name: str, number: int | None) -> Sequence[str]:
        """Those to draw in bold."""
        if self.painted is not None:
            return self.painted.get(name, ())
        if (s := self.state_of(name, number)) is None or not (self.model and self.layer):
            return ()
        return [self.model.actions[a] for a in np.flatnonzero(self.layer.arrows(np.array([s]))[0])]

    def with_agent_of(self, snapshot: Snapshot) -> Self:
        algorithm = snapshot.algorithm
        return self.with_episode(
            None if algorithm.done and algorithm.count > 1 else algorithm.episode()
        )

    def with_episode(self, episode: Episode | None) -> Self:
        if episode is None:
            return replace(self, agent=None, step=None)
        model, step = episode.model, None
        agent = model.label(episode.path(1)[0])
        for last in episode.steps[-1:]:
            step = model.label(int(last["state"])), model.actions[last["action"]], agent
        return replace(self, agent=agent, step=step)

    def for_export(self) -> Self:
        return replace(self, selected=None, rubber=None)

    def arrange(self, area: QRectF, em: int) -> Iterator[Panel | Caption]:
        if not self.scale(area, em) and not self.is_pane:  # nothing is to move when one appears
            area = area.adjusted(0, 0, -COLOUR_BAR * em, 0)
        low, high = self.frame or self.routes.corners
        size = high - low if self.frame or len(self.graph.transitions) else LEAST_SEEN
        slack = em / 2 if self.frame else 0  # the bar's width depends on its numbers
        self.unit = max(min((area.width() + slack) / size.real, area.height() / size.imag), 1e-3)
        self.unit = self.unit if self.frame else min(self.unit, LARGEST_UNIT * em)
        self.origin = complex(*area.center().toTuple()) - self.unit * (low + high) / 2
        if self.frame and abs(self.unit * size.real - area.width()) <= slack:
            self.origin = complex(area.left() - self.unit * low.real, self.origin.imag)
        self.area = area
        yield Panel(area, (1, 1), lambda p, cells, _, ink: GraphPainter(p, self, ink).paint())

    def point(self, at: Any) -> QPointF:
        at = self.origin + self.unit * complex(at)
        return QPointF(at.real, at.imag)

    def place(self, point: QPointF) -> complex:
        return (complex(point.x(), point.y()) - self.origin) / self.unit

    def hit(self, at: complex) -> Hit | None:
        routes, slack = self.routes, max(0.25, 6 / self.unit)
        for pair, dot in routes.dots.items():
            if abs(at - dot) < 0.25 + slack:
                return Hit(*pair)
        for name, place in routes.part.places.items():
            if abs(at - place) < (1.6 * END_RADIUS if name in self.graph.terminal else RADIUS):
                return Hit(name)
        named = [(Hit(*pair), label) for pair, label in routes.names.items()]
        named += [(Hit(*routes.part.rows[k][:2], k), label) for k, label in routes.labels.items()]
        for hit, label in named:
            if (
                abs((off := at - label.centre).real) < label.width / 2
                and abs(off.imag) < 0.7 * TEXT
            ):
                return hit
        curves = [(Hit(*routes.part.rows[k][:2], k), curve) for k, curve in routes.arrows.items()]
        curves += [(Hit(*pair), curve) for pair, curve in routes.stems.items()]
        gaps = [np.abs(curve.at(np.linspace(0, 1, 50)) - at).min() for _, curve in curves]
        return curves[int(np.argmin(gaps))][0] if min(gaps, default=slack) < slack else None


class _Same:
    """Lets a cache know a world by identity, as a large one is slow to compare."""

    def __init__(self, world: Any) -> None:
        self.world = world

    def __hash__(self) -> int:
        return id(self.world)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.world is self.world


@lru_cache(8)
def _routes(same: _Same, s: int | None, first: tuple[str, ...], with_values: bool) -> Routes:
    graph = same.world
    part = placing.whole(graph) if s is None else placing.around(graph.transitions, s, first)
    return route(part, frozenset(graph.terminal).intersection(part.places), with_values)


def graph_of(world: World) -> Graph:
    return world if isinstance(world, Graph) else _converted(_Same(world))


@lru_cache(4)
def _converted(same: _Same) -> Graph:
    return as_graph(same.world)
