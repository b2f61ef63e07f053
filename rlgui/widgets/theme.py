"""Light and dark. Palettes are explicit, because asking the platform for one is unreliable."""

from dataclasses import asdict, dataclass, replace
from string import Template
from typing import Any

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from rlgui.engine.support import RESOURCES

Role = QPalette.ColorRole
GAP = 4  # all spacing is a multiple of it


@dataclass(frozen=True)
class Ink:
    window: str
    paper: str
    text: str
    faint: str
    line: str
    accent: str
    wash: str  # the accent, as a background
    wall: str
    empty: str  # a state with no estimate: light in both themes, as dark is for walls
    bad: str
    good: str
    # The terms of an update, in its diagram, its equation and the picture.
    probability: str
    reward: str
    next_value: str
    series: tuple[str, ...]


# The series are Okabe and Ito's colours, which stay apart for colour-blind eyes.
LIGHT = Ink(
    "#f3f4f7", "#ffffff", "#1b2130", "#5d6577", "#dadde5", "#2f5fd8", "#e5ecfd", "#3f4656",
    "#e4e7ed", "#c22020", "#15753a", "#0a7a6d", "#b85400", "#8b35c9",
    ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#b88400", "#56b4e9"),
)  # fmt: skip
DARK = Ink(
    "#14161c", "#1e212a", "#e8eaf0", "#9fa7b8", "#363b49", "#7aa5ff", "#293554", "#4d5567",
    "#aeb4c2", "#ff7b72", "#5fd38a", "#4fd6c3", "#ffab5e", "#d49bff",
    ("#56b4e9", "#ff8f3f", "#2fcf9f", "#e59bc6", "#f0e442", "#9aa6ff"),
)  # fmt: skip
ON_WHITE = replace(LIGHT, paper="#ffffff")


def ink_of() -> Ink:
    """The present theme's."""
    return DARK if QApplication.palette().color(Role.Window).lightness() < 128 else LIGHT


def apply_theme(ink: Ink) -> None:
    palette = QPalette(QColor(ink.paper), QColor(ink.window))
    for roles, colour in (
        ((Role.WindowText, Role.Text, Role.ButtonText, Role.ToolTipText), ink.text),
        ((Role.Base, Role.ToolTipBase, Role.HighlightedText), ink.paper),
        ((Role.AlternateBase,), ink.window),
        ((Role.Highlight, Role.Accent, Role.Link), ink.accent),
        ((Role.PlaceholderText,), ink.faint),
    ):
        for role in roles:
            palette.setColor(role, QColor(colour))
    for role in (Role.WindowText, Role.Text, Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor("#8a8f99"))
    QApplication.setPalette(palette)
    # Fusion outlines a check box in a darker shade, which a dark window would swallow.
    palette.setColor(Role.Base, QColor(ink.wall if ink is DARK else ink.paper))
    QApplication.setPalette(palette, "QCheckBox")  # type: ignore[arg-type]
    points = QApplication.font().pointSizeF()
    sizes = {"small": 0.9 * points, "large": 1.15 * points, "huge": 1.4 * points}
    sheet = Template((RESOURCES / "style.qss").read_text("utf-8"))
    app: Any = QApplication.instance()
    text = sheet.substitute(asdict(ink), **{name: f"{size:.1f}pt" for name, size in sizes.items()})
    if text != app.styleSheet():
        app.setStyleSheet("")  # replacing one by another restyles each widget many times over
        app.setStyleSheet(text)


def em(widget: QWidget, lines: float = 1) -> int:
    """A length that grows with the text."""
    return round(widget.fontMetrics().height() * lines)
