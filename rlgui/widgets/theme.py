"""Light and dark. Palettes are explicit, because asking the platform for one is unreliable."""

from dataclasses import dataclass, replace

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QWidget

Role = QPalette.ColorRole


@dataclass(frozen=True)
class Ink:
    window: str
    paper: str
    text: str
    faint: str
    line: str
    accent: str
    wall: str
    empty: str  # a state with no estimate
    bad: str
    good: str
    series: tuple[str, ...]


# The series are Okabe and Ito's colours, which stay apart for colour-blind eyes.
LIGHT = Ink(
    "#f0f1f4", "#fcfcfd", "#1b1e24", "#5d6470", "#d0d4db", "#1f66d0", "#343943", "#e6e8ec",
    "#c22020", "#15753a", ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#b88400", "#56b4e9"),
)  # fmt: skip
DARK = Ink(
    "#24272d", "#191b20", "#e8eaee", "#a0a7b3", "#434854", "#5c9dff", "#8b919c", "#2d3038",
    "#ff7b72", "#5fd38a", ("#56b4e9", "#ff8f3f", "#2fcf9f", "#e59bc6", "#f0e442", "#9aa6ff"),
)  # fmt: skip
ON_WHITE = replace(LIGHT, paper="#ffffff")


def ink_of(widget: QWidget | None = None) -> Ink:
    palette = widget.palette() if widget else QApplication.palette()
    return DARK if palette.color(Role.Window).lightness() < 128 else LIGHT


def apply_theme(ink: Ink) -> None:
    button = QColor(ink.window).lighter(135 if ink is DARK else 102)
    palette = QPalette(button, QColor(ink.window))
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
    palette.setColor(Role.Base, QColor(ink.line if ink is DARK else ink.paper))
    QApplication.setPalette(palette, "QCheckBox")  # type: ignore[arg-type]


def em(widget: QWidget, lines: float = 1) -> int:
    """A length that grows with the text."""
    return round(widget.fontMetrics().height() * lines)
