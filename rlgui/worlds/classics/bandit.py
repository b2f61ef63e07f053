"""The bandit's picture, as in the book's Figure 2.1: each arm's distribution of rewards, with its
estimate and how often it was pulled."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from rlgui.engine.algorithms.machinery import Episode
from rlgui.engine.mdp import Array
from rlgui.engine.runs import Snapshot
from rlgui.engine.support import number
from rlgui.widgets import CENTRE, Caption, Cells, Ink, Legend, Panel, pen
from rlgui.widgets.painting import ORANGE, faded, fit_font, round_ticks
from rlgui.worlds.stock_picture import SheetPicture


@dataclass
class BanditPicture(SheetPicture):
    pulls: Array | None = None  # of each arm
    last: tuple[int, float] | None = None  # the arm just pulled, and its reward
    concealed: bool = False
    probabilities: Array | None = None  # with which it pulls each
    aspect, without_views = 1.7, ("q", "policy", "error", "visits", "traces", "model", "exact")

    def scale(self, area: QRectF, em: int) -> None:
        return None

    def with_policy_of(self, snapshot: Snapshot) -> Self:
        pulls = snapshot.algorithm.action_visits(0)
        pi = snapshot.algorithm.probabilities()
        pi = None if pi is None else pi[0]
        return replace(self, pulls=pulls, concealed=snapshot.concealed, probabilities=pi)

    def with_agent_of(self, snapshot: Snapshot) -> Self:
        return self.with_policy_of(snapshot).with_episode(snapshot.algorithm.episode())

    def with_episode(self, episode: Episode | None) -> Self:
        steps: Any = episode.steps if episode else ()
        return replace(
            self, last=(int(steps[0]["action"]), float(steps[0]["reward"])) if len(steps) else None
        )

    def arrange(self, area: QRectF, em: int) -> Iterator[Panel | Caption]:
        mdp, self.sheets = self.model.mdp, self.model.sheets
        means, noise = mdp.mean_reward[:-1], float(mdp.noise.max(initial=0))
        reach = max(
            3 * noise, 0.1 * np.ptp(means), 1e-6 * np.abs(means).max(), 1e-9 if noise else 0.5
        )
        low, high = means.min() - reach, means.max() + reach
        box = area.adjusted(
            3.2 * em, 0.4 * em, -0.3 * em, -(3.4 if self.pulls is not None else 2.2) * em
        )
        ticks = {
            (high - tick) / (high - low): number(tick) for tick in round_ticks(low, high).tolist()
        }
        yield Caption(
            "reward", QPointF(box.left() - 2.2 * em, box.center().y()), box.height(), upright=True
        )
        axes = {"left": ticks, "bottom": list(range(1, len(means) + 1))}
        yield Panel(box, (1, len(means)), partial(self._arms, low, high, noise, ticks), None, axes)
        width, middle = box.width() / len(means), box.bottom() + 1.6 * em
        counted = self.pulls is not None and width > 1.7 * em
        if self.pulls is not None and counted:
            row = QRectF(box.left(), middle - em / 2, box.width(), em)
            yield Caption("pulls", QPointF(box.left() - 1.4 * em, middle), 2.8 * em, look="faint")
            yield Panel(row, (1, len(means)), self._pulls)
        yield Caption("arm", QPointF(box.center().x(), middle + 1.2 * em * counted), box.width())

    def _pulls(self, p: QPainter, cells: Cells, _: Array, ink: Ink) -> list[str]:
        assert self.pulls is not None
        texts = [f"{n:,}" for n in self.pulls.tolist()]
        fit_font(p, max(texts, key=len), 0.92 * cells.width, 0.76 * cells.height)
        p.setPen(QColor(ink.text))
        for arm, text in enumerate(texts):
            p.drawText(cells.box((0, arm)), CENTRE, text)
        return []

    def _bars(self, probabilities: Array, p: QPainter, cells: Cells, ink: Ink) -> Legend:
        area = cells.area
        line = fit_font(p, "100%", 0.8 * cells.width, area.height() / 22)
        for arm, probability in enumerate(probabilities.tolist()):
            bar = cells.box((0, arm)).adjusted(0.12 * cells.width, 0, -0.12 * cells.width, 0)
            bar.setTop(area.bottom() - 0.9 * probability * area.height())
            p.fillRect(bar, faded(ink.accent, 0.3))
            if cells.width > 24:
                p.setPen(QColor(ink.text))
                above = QRectF(bar.left() - 9, bar.top() - 1.4 * line, bar.width() + 18, 1.4 * line)
                p.drawText(above, CENTRE, f"{probability:.0%}")
        yield "blue bar: the probability π of pulling it"

    def _arms(
        self,
        low: float,
        high: float,
        noise: float,
        ticks: dict[float, str],
        p: QPainter,
        cells: Cells,
        _: Array,
        ink: Ink,
    ) -> Legend:
        assert self.layer
        area, only = cells.area, np.zeros(1, int)

        def point(arm: float, reward: float) -> QPointF:
            share = min(max((high - reward) / (high - low), 0), 1)
            return QPointF(
                area.left() + (arm + 0.5) * cells.width, area.top() + share * area.height()
            )

        p.setPen(QColor(ink.line))
        for share in ticks:
            p.drawLine(
                QLineF(0, 0, area.width(), 0).translated(
                    area.left(), area.top() + share * area.height()
                )
            )
        if self.probabilities is not None:
            yield from self._bars(self.probabilities, p, cells, ink)
        z, half = np.linspace(-3, 3, 41), min(0.42, 60 / cells.width)
        outline = list(
            zip(
                np.r_[1 + 0 * z, -1 + 0 * z] * half * np.exp(-(np.r_[z, z] ** 2) / 2),
                np.r_[z, -z],
                strict=True,
            )
        )
        for arm, mean in enumerate(
            [] if self.concealed else self.model.mdp.mean_reward[:-1].tolist()
        ):
            if cells.width > 5:
                p.setPen(Qt.PenStyle.NoPen)
                p.setBrush(faded(ink.faint, 0.26))
                p.drawPolygon(QPolygonF([point(arm + dx, mean + noise * dz) for dx, dz in outline]))
            p.setPen(pen(ink.text, 1.3))
            p.drawLine(point(arm - half, mean), point(arm + half, mean))
        yield from ["grey: an arm's rewards; line: their mean q*"] * (not self.concealed)
        Q, greedy, size = (
            self.layer.q(only)[0],
            self.layer.arrows(only)[0],
            min(max(cells.width / 5, 3), 14),
        )
        known = np.flatnonzero(np.isfinite(Q) & (self.layer.symbol == "Q")).tolist()
        self.dots(p, [point(arm, Q[arm]) for arm in known], QColor(ink.accent), size)
        p.setBrush(Qt.BrushStyle.NoBrush)
        p.setPen(pen(ink.accent, 2))
        for arm in (arm for arm in known if greedy[arm]):
            p.drawEllipse(point(arm, Q[arm]), size, size)
        yield from [f"blue dot: estimate Q; ringed: {self.layer.arrows_name}"] * bool(known)
        if self.last:
            self.dots(p, [point(*self.last)], QColor(ORANGE), 0.8 * size)
            yield "orange: the last reward"
