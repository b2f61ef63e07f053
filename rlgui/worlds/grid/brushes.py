"""The tools of the grid tab."""

from functools import cache, partial
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QToolButton, QWidget

from rlgui.engine.support import InputError, read_number
from rlgui.widgets import IconButton, Policy, column, having, holding, icon, label, row, text_field
from rlgui.widgets.controls import Style
from rlgui.widgets.icons import drawn_icon
from rlgui.worlds.grid.tile_art import draw_tile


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
ICONS = {"Inspect": "mouse-pointer-2", "Policy": "move", "Walk": "footprints"}


@cache
def _icon(tool: str) -> QIcon:
    """A brush shows the tile that it paints."""
    return icon(ICONS[tool]) if tool in ICONS else drawn_icon(partial(draw_tile, tool.lower()))


class Brushes(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.tool = "Inspect"
        self.buttons: dict[str, QToolButton] = {}
        self.group, grid = QButtonGroup(self), having(QGridLayout(), spacing=0)
        for i, (name, tool) in enumerate(TOOLS.items()):
            tip = f"{tool.hint} ({tool.key})"
            style = (
                Style.ToolButtonTextBesideIcon if name in ICONS else Style.ToolButtonTextUnderIcon
            )
            button = IconButton(
                name, _icon(name), tip=tip, style=style, lines=1 if name in ICONS else 1.4
            )
            having(button, checkable=True, role="brush")
            button.setShortcut(tool.key)
            button.setSizePolicy(Policy.Ignored, Policy.Fixed)
            self.buttons[name] = button
            self.group.addButton(button)
            # The three that paint no cells get the top row.
            if name in ICONS:
                grid.addWidget(button, 0, 5 * list(ICONS).index(name), 1, 5)
            else:
                grid.addWidget(button, 1 + (i - 1) // 5, (i - 1) % 5 * 3, 1, 3)
        for i in range(15):
            grid.setColumnStretch(i, 1)
        self.hint, self.amount_name = label(wrap=True, role="faint"), label()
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
        self.hint.setVisible(self.tool != "Inspect")
        self.amount_name.setText(tool.amount)
        self.amount_field.clear()
        self.amount_row.setVisible(bool(tool.amount))
        self.changed.emit()
