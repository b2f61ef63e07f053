"""The user's choice of colours and text size, kept between launches."""

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication

from rlgui.widgets import DARK, LIGHT, apply_theme

THEMES = "System", "Light", "Dark"


class Appearance(QObject):
    changed = Signal()

    def __init__(self, settings: QSettings) -> None:
        super().__init__(settings)
        self.settings, self.usual_font = settings, QApplication.font()
        self.screen_height = 0  # while presenting

    @property
    def theme(self) -> str:
        return theme if (theme := str(self.settings.value("theme"))) in THEMES else "System"

    @property
    def text_steps(self) -> int:
        steps = str(self.settings.value("text", 0))
        return min(max(int(steps), -2), 8) if steps.removeprefix("-").isdecimal() else 0

    def choose_theme(self, theme: str) -> None:
        self.settings.setValue("theme", theme)
        self.apply()

    def enlarge(self, steps: int) -> None:
        self.settings.setValue("text", self.text_steps + steps)
        self.apply()

    def present(self, screen_height: int) -> None:
        """Text for the back row, on a screen of this height; with 0, no longer."""
        self.screen_height = screen_height
        self.apply()

    def apply(self) -> None:
        system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = system_is_dark if self.theme == "System" else self.theme == "Dark"
        font = QFont(self.usual_font)
        font.setPointSizeF(font.pointSizeF() * 1.12**self.text_steps)
        font.setPointSizeF(max(font.pointSizeF(), min(self.screen_height / 58, 20)))
        if font != QApplication.font():
            QApplication.setFont(font)
        apply_theme(DARK if dark else LIGHT)
        self.changed.emit()
