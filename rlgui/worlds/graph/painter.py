"""Painting a transition graph."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from rlgui.engine.support import number
from rlgui.widgets import BLACK, CENTRE, LIGHT, WHITE, Ink, Legend, colours_of, pen, set_font
from rlgui.widgets.painting import (
    EQUAL_KEY,
    EXACT_KEY,
    LEFT,
    ORANGE,
    all_short,
    colour,
    faded,
    fit_font,
    is_equal,
    plate,
    short,
)
from rlgui.widgets.shapes import arrowhead, draw_agent
from rlgui.worlds.graph.routing import END_RADIUS, RADIUS, TEXT, Curve, Pair

if TYPE_CHECKING:
    from rlgui.worlds.graph.picture import TransitionGraph

LEGIBLE = 6.5  # pixels


class GraphPainter:
    def __init__(self, p: QPainter, picture: "TransitionGraph", ink: Ink) -> None:
        self.p, self.picture, self.ink = p, picture, ink
        self.routes, self.unit, self.point = picture.routes, picture.unit, picture.point
        self.part, self.graph, self.layer = self.routes.part, picture.graph, picture.layer
        numbers = {name: self.part.numbers.get(name) for name in self.part.places}
        found = {name: picture.state_of(name, number) for name, number in numbers.items()}
        self.states = {name: s for name, s in found.items() if s is not None}
        self.bold = {(name, a) for name, n in numbers.items() for a in picture.actions_of(name, n)}
        self.legible = TEXT * self.unit >= LEGIBLE

    def paint(self) -> Legend:
        picture, layer, part = self.picture, self.layer, self.part
        yield from filter(None, [part.note, "scroll to zoom in for labels" * (not self.legible)])
        yield from self._arrows()
        yield from self._actions()
        for name, at in part.places.items():
            self._shape(name, at)
        yield from self._numbers()
        yield from self._marks()
        if picture.painted is not None:
            yield "bold: your policy; none means random"
        elif layer and self.bold and len(self.graph.actions) > 1:
            yield f"bold: {layer.arrows_name}"

    def _path(self, curve: Curve) -> QPainterPath:
        path = QPainterPath(self.point(curve.start))
        path.quadTo(self.point(curve.bend), self.point(curve.end))
        return path

    def _look(self, pair: Pair, row: int | None = None) -> tuple[QColor, float]:
        """The colour and the width of an action's lines, or of one of its arrows."""
        ink, faults = self.ink, self.picture.faults
        width = max(0.045 * self.unit, 1) * (2.2 if pair in self.bold else 1)
        if row in faults:
            return QColor(ink.bad), width
        return QColor(ink.accent) if pair in self.bold else faded(ink.faint, 0.85), width

    def _glow(self, curve: Curve, tint: QColor) -> None:
        self.p.strokePath(self._path(curve), pen(tint, max(0.36 * self.unit, 5)))

    def _arrows(self) -> Legend:
        p, picture, routes, ink, seen = self.p, self.picture, self.routes, self.ink, self._seen()
        for k, curve in routes.arrows.items():
            row = self.part.rows[k]
            if picture.step == row[:3]:
                self._glow(curve, faded(ORANGE, 0.55))
                self._glow(routes.stems[row[:2]], faded(ORANGE, 0.55))
                yield "orange: last step"
            if picture.selected in ((*row[:2], k), (*row[:2], None)):
                self._glow(curve, faded(ink.accent, 0.22))
        for pair, curve in routes.stems.items():
            p.strokePath(self._path(curve), pen(*self._look(pair)))
        for k, curve in routes.arrows.items():
            row, head = self.part.rows[k], max(0.46 * self.unit, 5)
            tint, width = self._look(row[:2], k)
            unseen = row.probability == 0 or (seen is not None and k not in seen)
            tip, tail = self.point(curve.end), self.point(curve.at(0.92))
            back = curve.bend - curve.end
            shaft = curve._replace(end=curve.end + 0.3 * back / max(abs(back), 0.3))
            p.strokePath(self._path(shaft), pen(tint, width, unseen))
            arrowhead(p, tail, tip, head, tint)
        if self.legible and routes.labels:
            set_font(p, TEXT * self.unit)
            for label in routes.labels.values():
                widths = list(map(p.fontMetrics().horizontalAdvance, label.words))
                box = self._box(label.centre, sum(widths), TEXT * 1.15 * self.unit)
                p.fillRect(box.adjusted(-2, 0, 2, 0), faded(ink.paper, 0.92))
                for word, width, tint_name in zip(
                    label.words, widths, (ink.probability, ink.reward), strict=True
                ):
                    p.setPen(QColor(tint_name))
                    p.drawText(box.adjusted(0, -4, 4, 4), LEFT, word)
                    box.setLeft(box.left() + width)
            yield "on arrows: probability, reward"
        yield from ["dashed: not in its model yet"] * (seen is not None)

    def _seen(self) -> set[int] | None:
        """The rows that a learned model holds, if that is on show."""
        model = self.picture.model
        if not (model and self.layer and self.layer.links and self.states):
            return None
        links = self.layer.links(np.array(list(self.states.values()))).tolist()
        known = {(s, model.actions[a], to) for s, a, to, _ in links}
        return {
            k
            for k, (state, action, to, *_) in self.part.rows.items()
            if (self.states.get(state), action, self.states.get(to, model.n_states)) in known
        }

    def _actions(self) -> Legend:
        p, layer, model, ink = self.p, self.layer, self.picture.model, self.ink
        wrong = {
            self.part.rows[k][:2]
            for k, why in self.picture.faults.items()
            if why == "probability" and k in self.part.rows
        }
        for pair, dot in self.routes.dots.items():
            tint = QColor(
                ink.bad if pair in wrong else ink.accent if pair in self.bold else ink.text
            )
            p.setPen(Qt.PenStyle.NoPen)
            p.setBrush(tint)
            p.drawEllipse(self.point(dot), *[max(0.24 * self.unit, 2.5)] * 2)
            if not self.legible:
                continue
            label, s = self.routes.names[pair], self.states.get(pair[0])
            with_value = bool(layer and (layer.per_action or layer.probabilities))
            self._write(
                label.words[0],
                label.centre - 0.55j * TEXT * with_value,
                TEXT,
                tint,
                pair in self.bold,
            )
            if layer and model and with_value and s is not None and pair[1] in model.actions:
                a, below = model.actions.index(pair[1]), self.point(label.centre + 0.58j * TEXT)
                set_font(p, 0.9 * TEXT * self.unit, pair in self.bold)
                if layer.probabilities and not layer.per_action:
                    plate(
                        p,
                        below,
                        f"{layer.probabilities(np.array([s]))[0, a]:.0%}",
                        ink.wash,
                        ink.text,
                    )
                    yield "%: the policy π"
                    continue
                q = layer.q(np.array([s]))[:, a]
                plate(
                    p,
                    below,
                    short(q[0], layer, 5),
                    colour(int(colours_of(layer, q, ink)[0])),
                    BLACK,
                )
                yield f"under an action: its {layer.symbol}"
        for pair in wrong if self.legible else ():
            rows = self.graph.transitions
            own = rows.rows_of(*pair)
            dot, name = self.routes.dots[pair], self.routes.names[pair].centre
            set_font(p, 0.85 * TEXT * self.unit, True)
            at = dot + (0.75j if name.imag <= dot.imag else -0.75j)
            plate(
                p, self.point(at), f"Σp = {number(rows.probability[own].sum())}", ink.bad, ink.paper
            )

    def _shape(self, name: str, at: complex) -> None:
        p, ink, layer, s = self.p, self.ink, self.layer, self.states.get(name)
        line, terminal = max(0.05 * self.unit, 1), name in self.graph.terminal
        radius = (END_RADIUS if terminal else RADIUS) * self.unit
        box = self._box(at, 2 * radius, 2 * radius)
        draw = p.drawRect if terminal else p.drawEllipse
        p.setBrush(Qt.BrushStyle.NoBrush)
        if layer and layer.traces is not None and s is not None and layer.traces[s] > 0.003:
            p.setPen(pen(faded(ORANGE, 0.6), 0.9 * self.unit * layer.traces[s] ** 0.5))
            draw(box)
        if self.picture.selected == (name, None, None):
            p.setPen(pen(faded(ink.accent, 0.4), max(0.42 * self.unit, 6)))
            draw(box)
        idle = not terminal and self.part.numbers.get(name, 1e9) >= self.graph.transitions.n_states
        p.setPen(pen(ink.bad if idle and name in self.part.numbers else ink.text, line, idle))
        p.setBrush(QColor("#a9aebb" if terminal else ink.empty))
        if layer and s is not None:
            p.setBrush(colour(int(colours_of(layer, layer.shown(np.array([s])), ink)[0])))
        draw(box)
        if terminal and self.legible:
            self._write(name, self.routes.ends[name].centre, TEXT, QColor(ink.text), room=6)
        elif TEXT * self.unit >= 0.7 * LEGIBLE and not terminal:
            self._write(
                name, at - 0.62j * (s is not None), TEXT, BLACK, room=2.25 if s is not None else 2.6
            )

    def _numbers(self) -> Legend:
        layer, states = self.layer, np.array(list(self.states.values()), int)
        if not (layer and len(states)) or layer.missing or TEXT * self.unit < 0.7 * LEGIBLE:
            return
        values = layer.values[states]
        for i, (name, text) in enumerate(
            zip(self.states, all_short([values], layer, 5)[0], strict=True)
        ):
            at = self.part.places[name]
            self._write(text, at + 0.12j, 0.78, BLACK, True, 2.4)
            if layer.exact is not None and self.legible:
                exact = layer.exact[states[i]]
                equal = is_equal(values[i], exact, layer)
                self._write(
                    "✓" if equal else short(exact, layer, 5),
                    at + 0.84j,
                    0.46,
                    faded(BLACK, 0.66),
                    room=1.8,
                )
                yield EQUAL_KEY if equal else EXACT_KEY

    def _marks(self) -> Legend:
        p, picture, ink, places = self.p, self.picture, self.ink, self.part.places
        for name in places.keys() & self.graph.start_probabilities.keys():
            way = self.routes.entries[name]
            tail, tip = (
                self.point(places[name] + way * far) for far in (RADIUS + 0.95, RADIUS + 0.08)
            )
            p.setPen(pen(ink.good, max(0.1 * self.unit, 1.5)))
            p.drawLine(tail, (tail + tip) / 2)
            arrowhead(p, tail, tip, max(0.55 * self.unit, 6), QColor(ink.good))
            yield "green arrow: start"
        names = {s: name for name, s in self.states.items()}
        for s in names.keys() & set(picture.flagged):
            p.setPen(pen(ORANGE, max(0.14 * self.unit, 2)))
            p.setBrush(Qt.BrushStyle.NoBrush)
            p.drawEllipse(self.point(places[names[s]]), *[(RADIUS + 0.1) * self.unit] * 2)
            yield f"orange ring: {picture.flag_name}"
        if picture.agent in places:
            radius = END_RADIUS if picture.agent in self.graph.terminal else RADIUS
            at = places[picture.agent or ""] + (radius + 0.45) * (0.8 - 0.6j)
            draw_agent(p, self._box(at, *[max(1.45 * self.unit, 16)] * 2))
        set_font(p, max(TEXT * self.unit, 11), True)
        for s in names.keys() & picture.tags.keys():
            plate(
                p,
                self.point(places[names[s]] - 1.1j * RADIUS),
                picture.tags[s],
                LIGHT.accent,
                WHITE,
            )
        if picture.rubber:
            tail, tip = map(self.point, picture.rubber)
            p.setPen(pen(ink.accent, 2, True))
            p.drawLine(tail, tip)
            arrowhead(p, tail, tip, 10, QColor(ink.accent))
        if self.layer and self.layer.traces is not None:
            yield "orange halo: eligibility trace"

    def _box(self, centre: complex, width: float, height: float) -> QRectF:
        return QRectF(
            self.point(centre) - QPointF(width, height) / 2,
            self.point(centre) + QPointF(width, height) / 2,
        )

    def _write(
        self,
        text: str,
        at: complex,
        size: float,
        tint: QColor,
        bold: bool = False,
        room: float = 99,
    ) -> None:
        p, width = self.p, room * self.unit
        if fit_font(p, text, width, size * self.unit, bold) < (least := 0.6 * size * self.unit):
            set_font(p, least, bold)
        if p.fontMetrics().horizontalAdvance(text) > width:
            text = p.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, int(width))
        p.setPen(tint)
        p.drawText(self._box(at, width + 4, 2 * self.unit), CENTRE, text)
