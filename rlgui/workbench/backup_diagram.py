"""The book's backup diagram, on its side and with live numbers: a state, its actions, and the next
states that they lead to."""

from dataclasses import dataclass
from math import isnan

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from rlgui.engine.support import count, number
from rlgui.widgets import CENTRE, Ink, Policy, em, ink_of, pen, set_font
from rlgui.widgets.painting import LEFT, faded, fit_font

MOST_LEAVES = 12  # in all; of more, only one action's are drawn
ENLARGED = 1.13  # its lines, against those of the text around it


@dataclass(frozen=True)
class Leaf:
    name: str
    probability: float  # NaN for a sample
    reward: float
    value: float
    fill: int | None  # its colour in the picture; None for a terminal state
    stands_for: int = 1  # transitions


@dataclass(frozen=True)
class Branch:
    action: int
    name: str
    value: float
    leaves: tuple[Leaf, ...] = ()
    counts: bool = False  # toward the update


@dataclass(frozen=True)
class Tree:
    fill: int
    branches: tuple[Branch, ...]
    opened: int  # the action whose sum is spelt out
    headings: tuple[str, str, str, str]  # of the actions, probabilities, rewards and next values
    maximum: bool = False  # whether the largest branch counts, which the book marks with an arc
    left_out: int = 0  # actions

    def leaves_of(self, branch: Branch) -> tuple[Leaf, ...]:
        crowded = sum(len(each.leaves) for each in self.branches) > MOST_LEAVES
        return () if crowded and branch.action != self.opened else branch.leaves

    def height_of(self, branch: Branch) -> float:
        """In lines."""
        return max(1.1 * len(self.leaves_of(branch)) + 0.3, 2.15)


class BackupDiagram(QWidget):
    opened = Signal(int)  # an action was clicked

    def __init__(self) -> None:
        super().__init__()
        self.tree: Tree | None = None
        self.setAccessibleName("Backup diagram")
        self.setToolTip("Click an action to see its sum")
        self.setSizePolicy(Policy.Ignored, Policy.Fixed)

    def show_tree(self, tree: Tree | None) -> None:
        self.tree = tree
        self.setVisible(tree is not None)
        if tree:
            self.setFixedHeight(
                em(
                    self,
                    ENLARGED * (1.3 + bool(tree.left_out))
                    + ENLARGED * sum(map(tree.height_of, tree.branches)),
                )
            )
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        below = event.position().y() / em(self, ENLARGED) - 1.2
        for branch in self.tree.branches if self.tree and below > 0 else ():
            if (below := below - self.tree.height_of(branch)) < 0:  # type: ignore[union-attr]
                self.opened.emit(branch.action)
                return

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.tree:
            with QPainter(self) as p:
                p.setRenderHint(QPainter.RenderHint.Antialiasing)
                _Painter(p, self.tree, self.width(), em(self, ENLARGED), ink_of()).paint()


class _Painter:
    def __init__(self, p: QPainter, tree: Tree, width: int, em: int, ink: Ink) -> None:
        self.p, self.tree, self.em, self.ink = p, tree, em, ink
        # Where each column ends.
        (
            self.fork,
            self.dot,
            self.fan,
            self.probability,
            self.reward,
            self.circle,
            self.value,
            self.end,
        ) = (width * share for share in (0.1, 0.335, 0.385, 0.495, 0.61, 0.675, 0.83, 1))

    def paint(self) -> None:
        p, tree, em, ink = self.p, self.tree, self.em, self.ink
        heights = [em * tree.height_of(branch) for branch in tree.branches]
        root, top = QPointF(0.65 * em, 1.2 * em + sum(heights) / 2), 1.2 * em
        action, probability, reward, value = tree.headings
        self.text(action, self.fork, self.dot, em / 2, ink.faint, CENTRE)
        self.text(probability, self.fan, self.probability, em / 2, ink.probability, CENTRE)
        self.text(reward, self.probability, self.reward, em / 2, ink.reward, CENTRE)
        self.text(value, self.reward + em / 3, self.end, em / 2, ink.next_value, LEFT)
        for branch, height in zip(tree.branches, heights, strict=True):
            if branch.action == tree.opened and len(tree.branches) > 1:
                p.setPen(Qt.PenStyle.NoPen)
                p.setBrush(faded(ink.wash, 0.55))
                p.drawRoundedRect(
                    QRectF(self.fork - 3, top, self.end - self.fork + 3, height), 6, 6
                )
            self.branch(branch, root, top + height / 2)
            top += height
        if tree.left_out:
            more = f"and {count(tree.left_out, 'more action')}"
            self.text(more, self.fork, self.end, top + em / 2, ink.faint, LEFT)
        if tree.maximum:
            p.setPen(pen(ink.text, 1.2))
            p.drawArc(
                QRectF(-1, -1, 2, 2)
                .translated(root)
                .adjusted(-0.8 * em, -0.8 * em, 0.8 * em, 0.8 * em),
                -65 * 16,
                130 * 16,
            )
        self.node(root, tree.fill, 0.55 * em)

    def branch(self, branch: Branch, root: QPointF, y: float) -> None:
        p, em, ink = self.p, self.em, self.ink
        line = pen(ink.text, 1.5) if branch.counts else pen(faded(ink.faint, 0.5), 1)
        colour, dot = ink.text if branch.counts else ink.faint, QPointF(self.dot, y)
        p.strokePath(_curve(root, QPointF(self.fork, y), self.dot), line)
        self.text(branch.name, self.fork, self.dot - 4, y - 0.5 * em, colour, CENTRE, branch.counts)
        if not isnan(branch.value):
            self.text(
                number(branch.value, 3), self.fork, self.dot - 4, y + 0.52 * em, colour, CENTRE
            )
        leaves = self.tree.leaves_of(branch)
        left_out = 0 if leaves else sum(leaf.stands_for for leaf in branch.leaves)
        y -= 1.1 * em * (len(leaves) + (left_out > 0) - 1) / 2
        for leaf in leaves:
            p.strokePath(_curve(dot, QPointF(self.fan, y), (self.reward + self.circle) / 2), line)
            self.leaf(leaf, y)
            y += 1.1 * em
        if left_out:
            more = count(left_out, "next state")
            self.text(more, self.fan, self.end, y, ink.faint, LEFT)
        p.setPen(Qt.PenStyle.NoPen)
        p.setBrush(QColor(colour))
        p.drawEllipse(dot, 0.24 * em, 0.24 * em)

    def leaf(self, leaf: Leaf, y: float) -> None:
        em, ink, above = self.em, self.ink, y - 0.42 * self.em
        if not isnan(leaf.probability):
            self.text(
                _brief(leaf.probability, 2),
                self.fan,
                self.probability,
                above,
                ink.probability,
                CENTRE,
            )
        self.text(_brief(leaf.reward), self.probability, self.reward, above, ink.reward, CENTRE)
        self.node(QPointF((self.reward + self.circle) / 2, y), leaf.fill, 0.4 * em)
        self.text(_brief(leaf.value), self.circle, self.value - em / 3, y, ink.next_value, LEFT)
        self.text(leaf.name, self.value, self.end - 2, y, ink.faint, LEFT)

    def node(self, centre: QPointF, fill: int | None, radius: float) -> None:
        """As in the book, a terminal state is a grey square."""
        self.p.setPen(pen(self.ink.text, 1.2))
        self.p.setBrush(QColor("#a9aebb") if fill is None else QColor.fromRgba(fill))
        box = QRectF(-radius, -radius, 2 * radius, 2 * radius).translated(centre)
        (self.p.drawRect if fill is None else self.p.drawEllipse)(box)

    def text(
        self,
        text: str,
        left: float,
        right: float,
        y: float,
        colour: str,
        align: int,
        bold: bool = False,
    ) -> None:
        p, em = self.p, self.em
        if fit_font(p, text, right - left, 0.74 * em, bold) < 0.45 * em:
            set_font(p, 0.5 * em, bold)
            text = p.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(right - left))
        p.setPen(QColor(colour))
        p.drawText(QRectF(left, y - em, right - left, 2 * em), align, text)


def _brief(value: float, digits: int = 3) -> str:
    """With fewer digits if it would not fit its column; the sums below have them all."""
    texts = [number(value, n) for n in range(digits, 0, -1)] + [
        f"{value:.0e}".replace("e-0", "e-").replace("e+0", "e").replace("-", "−")
    ]
    return next((text for text in texts if len(text) <= 6 + (abs(value) > 1)), texts[-1])


def _curve(start: QPointF, bend: QPointF, end: float) -> QPainterPath:
    path, middle = QPainterPath(start), (start.x() + bend.x()) / 2
    path.cubicTo(QPointF(middle, start.y()), QPointF(middle, bend.y()), bend)
    path.lineTo(end, bend.y())
    return path
