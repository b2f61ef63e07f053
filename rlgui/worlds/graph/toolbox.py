"""The tools of the MDP tab."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QToolButton, QWidget

from rlgui.widgets import IconButton, Policy, column, having, label
from rlgui.widgets.controls import Style

# Each with its key, its icon and its hint.
TOOLS = {
    "Inspect": (
        "I",
        "mouse-pointer-2",
        "Click a state to see why it has its value. Drag to move, double-click to edit.",
    ),
    "Policy": (
        "O",
        "move",
        "Click an action to take it, or no longer; or choose the selected state's here.",
    ),
    "Walk": ("K", "footprints", "Click one of the agent's actions, or choose it here."),
    "State": ("S", "circle", "Click an empty spot to add a state."),
    "Terminal": (
        "T",
        "square",
        "Click an empty spot to add a terminal state, or a state to make it one.",
    ),
    "Connect": (
        "C",
        "spline",
        "Drag from a state for a new action, or from an action's dot for another outcome. "
        "A click makes a loop.",
    ),
    "Start": (
        "A",
        "log-in",
        "Episodes start evenly in the states that you click; with none, in all.",
    ),
    "Delete": ("D", "eraser", "Click a state, an action or an arrow."),
}
DRAWING = list(TOOLS)[3:]


class Toolbox(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.tool, self.draws, self.buttons = "Inspect", True, dict[str, QToolButton]()
        self.group, grid = QButtonGroup(self), having(QGridLayout(), spacing=0)
        for i, (name, (key, picture, hint)) in enumerate(TOOLS.items()):
            draws = name in DRAWING
            style = Style.ToolButtonTextUnderIcon if draws else Style.ToolButtonTextBesideIcon
            button = IconButton(
                name, picture, tip=f"{hint} ({key})", style=style, lines=1.3 if draws else 1
            )
            having(button, checkable=True, role="brush").setShortcut(key)
            button.setSizePolicy(Policy.Ignored, Policy.Fixed)
            self.buttons[name] = button
            self.group.addButton(button)
            grid.addWidget(button, *((1, 3 * (i - 3), 1, 3) if draws else (0, 5 * i, 1, 5)))
        for i in range(15):
            grid.setColumnStretch(i, 1)
        self.hint = label(wrap=True, role="faint")
        self.setLayout(column(grid, self.hint))
        self.group.buttonClicked.connect(self._chosen)
        self.buttons["Inspect"].click()

    def offer_drawing(self, offered: bool) -> None:
        self.draws = offered
        if not offered and self.tool in DRAWING:
            self.buttons["Inspect"].click()
        for name in DRAWING:
            self.buttons[name].setVisible(offered)

    def _chosen(self, button: QToolButton) -> None:
        self.tool = button.text()
        self.hint.setText(TOOLS[self.tool][2])
        self.hint.setVisible(self.tool != "Inspect")
        self.changed.emit()
