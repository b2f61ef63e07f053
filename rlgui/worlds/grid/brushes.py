"""The tools of the grid tab."""

from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QToolButton, QWidget

from rlgui.engine.support import InputError, read_number
from rlgui.widgets import Policy, column, having, holding, label, row, text_field


class Tool(NamedTuple):
    key: str
    hint: str
    amount: str = ""  # the name of the number that it paints with


TOOLS = {
    "Inspect": Tool("I", "Click a cell to see why it has its value. Scroll to zoom, drag to pan."),
    "Wall": Tool("W", "Click or drag; on a wall it erases. Shift-drag fills a rectangle."),
    "Floor": Tool("F", "Click or drag to erase. Shift-drag fills a rectangle."),
    "Start": Tool("S", "Episodes start evenly on the start cells."),
    "Goal": Tool("G", "A terminal state.", "Reward"),
    "Pit": Tool("P", "A terminal state with a cost.", "Reward"),
    "Reward": Tool("R", "Paid on entering; the episode goes on.", "Reward"),
    "Cliff": Tool("C", "Costs, and sends the agent back to the start.", "Reward"),
    "Ice": Tool("E", "Moves from here may slip.", "Slip"),
    "Teleport": Tool("T", "Drag from the source to the target.", "Reward"),
    "Wind": Tool("N", "Click a column; click again to calm it.", "Cells upward"),
    "Policy": Tool("O", "Drag along a way, or click a cell's side to toggle that arrow."),
    "Walk": Tool("K", "Steer with the arrow keys. Enter starts again."),
}


class Brushes(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.tool = "Inspect"
        self.buttons: dict[str, QToolButton] = {}
        self.group, grid = QButtonGroup(self), having(QGridLayout(), spacing=2)
        for i, (name, tool) in enumerate(TOOLS.items()):
            tip = f"{tool.hint} ({tool.key})"
            button = having(QToolButton(), text=name, checkable=True, toolTip=tip)
            button.setShortcut(tool.key)
            button.setSizePolicy(Policy.Ignored, Policy.Fixed)
            self.buttons[name] = button
            self.group.addButton(button)
            # The three that paint no cells get the top row.
            place = {"Inspect": 0, "Policy": 1, "Walk": 2}.get(name)
            if place is None:
                grid.addWidget(button, 1 + (i - 1) // 4, (i - 1) % 4 * 3, 1, 3)
            else:
                grid.addWidget(button, 0, 4 * place, 1, 4)
        for i in range(12):
            grid.setColumnStretch(i, 1)
        self.hint, self.amount_name = label(wrap=True), label()
        self.hint.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.amount_field = text_field("The brush's number", "auto")
        self.amount_row = holding(row(self.amount_name, self.amount_field))
        self.setLayout(column(grid, self.hint, self.amount_row))
        self.group.buttonClicked.connect(self._chosen)
        self.buttons["Inspect"].click()

    def amount(self) -> float | None:
        value = read_number(self.amount_field.text())
        if not isinstance(value, str):
            return value
        if value.strip().lower() in ("", "auto"):
            return None
        raise InputError(f"{self.amount_name.text()}: '{value}' is not a number.")

    def _chosen(self, button: QToolButton) -> None:
        self.tool, tool = button.text(), TOOLS[button.text()]
        self.hint.setText(tool.hint)
        self.amount_name.setText(tool.amount)
        self.amount_field.clear()
        self.amount_row.setVisible(bool(tool.amount))
        self.changed.emit()
