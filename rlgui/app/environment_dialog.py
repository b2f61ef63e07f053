"""Which of Gymnasium's environments to import, and with what settings."""

import re
from typing import Any

from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from rlgui.engine.support import InputError
from rlgui.engine.worlds.exchange import environments_with_tables, parse_settings
from rlgui.widgets import Banner, Choice, closing_buttons, column, em, text_field


class EnvironmentDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        names = environments_with_tables()
        super().__init__(parent)
        self.setWindowTitle("Import from Gymnasium")
        self.choice, self.banner = Choice("Environment", {name: name for name in names}), Banner()
        self.choice.select("FrozenLake-v1")
        self.settings = text_field("Settings", "such as is_slippery=False, map_name=8x8")
        self.settings.setMinimumWidth(em(self, 19))
        self.chosen: tuple[str, dict[str, Any]] = "", {}
        form = QFormLayout()
        form.addRow("Environment", self.choice)
        form.addRow("Settings", self.settings)
        self.setLayout(column(form, self.banner, closing_buttons(self), margin=10))

    def accept(self) -> None:
        pairs = re.split(r"[,\s]+(?=\w+ ?=)", self.settings.text().strip())
        try:
            self.chosen = self.choice.currentText(), parse_settings(filter(None, pairs))
        except InputError as error:
            self.banner.say(str(error))
        else:
            super().accept()
