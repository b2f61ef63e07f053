"""The bar under a run: its buttons, its speed and its timeline."""

from collections.abc import Callable
from math import inf

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QProxyStyle, QStyle, QWidget

from rlgui.engine.algorithms.machinery import Algorithm
from rlgui.engine.runs import Snapshot
from rlgui.engine.support import count
from rlgui.widgets import Choice, accent_button, button, em, having, key_for, label, row
from rlgui.widgets.controls import slider

SPEEDS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000, 5_000, 20_000, 100_000, 1_000_000, inf)
FINEST = 2**30  # positions that a slider can have


class JumpToClick(QProxyStyle):
    def styleHint(self, hint: QStyle.StyleHint, *rest: object) -> int:
        if hint == QStyle.StyleHint.SH_Slider_AbsoluteSetButtons:
            return Qt.MouseButton.LeftButton.value
        return super().styleHint(hint, *rest)  # type: ignore[arg-type]


class Transport(QWidget):
    reset = Signal()
    stepped = Signal(int)
    toggled = Signal()
    finished = Signal()
    paced = Signal(str, str, float)  # the size of a step, what the speed counts, and the speed
    sought = Signal(object)  # a tick

    def __init__(self) -> None:
        super().__init__()
        self.frontier, self.usual = 0, ""
        self.units: tuple[str, ...] = ()
        commands: dict[str, tuple[Callable[[], object], str]] = {
            "Finish": (self.finished.emit, "Run to the end, flat out"),
            "Reset": (self.reset.emit, "Start this run afresh"),
            "Back": (lambda: self.stepped.emit(-1), "One step back"),
            "Step": (lambda: self.stepped.emit(1), "One step on"),
        }
        self.buttons = {"Play": accent_button("▶ Play", self.toggled.emit, "Play or pause (Space)")}
        for name, (act, tip) in commands.items():
            self.buttons[name] = button(name, act, f"{tip} ({key_for(name.lower())})")
        self.unit = Choice("Size of a step")
        self.unit.setMinimumContentsLength(8)
        self.unit.setToolTip("What Step and Back move by")
        self.speed = having(slider("Speed", len(SPEEDS) - 1), pageStep=1)
        self.timeline = slider("Timeline")
        self.timeline.setToolTip("Drag to any earlier point since the last edit")
        self.jump = JumpToClick("Fusion")
        self.timeline.setStyle(self.jump)
        self.speed_text, self.position = label(), label()
        self.position.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.unit.activated.connect(self._pace)
        self.speed.valueChanged.connect(self._pace)
        self.timeline.valueChanged.connect(self._seek)
        speed = label("  Speed"), self.speed, self.speed_text
        layout = row(*self.buttons.values(), self.unit, *speed, label("Timeline"), margin=4)
        layout.addWidget(self.timeline, 1)
        layout.addWidget(self.position)
        self.setLayout(layout)

    def offer(self, algorithm: type[Algorithm], speed: float) -> None:
        """The sizes of step that the algorithm has. The speed changes only with its family."""
        if (units := algorithm.step_units) == self.units:
            return
        same_family, self.units = units[:1] == self.units[:1], units
        self.unit.offer({unit: f"a {unit}".replace("a e", "an e") for unit in units})
        self.usual = units[0] if algorithm.samples else algorithm.unit
        self.unit.select(self.usual)
        with QSignalBlocker(self.speed):
            self.speed.setValue(self.speed.value() if same_family else SPEEDS.index(speed))
        self._pace()

    def show_playing(self, playing: bool) -> None:
        self.buttons["Play"].setText("❚❚ Pause" if playing else "▶ Play")

    def show_position(self, snapshot: Snapshot | None) -> None:
        tick, frontier, text = 0, 0, ""
        if snapshot:
            algorithm, frontier = snapshot.algorithm, snapshot.frontier
            tick, text = algorithm.tick, count(snapshot.count, algorithm.unit)
        self.position.setText(text)
        self.position.setMinimumWidth(em(self, 9))
        play = self.buttons["Play"]
        for widget, lines in (self.speed_text, 6.2), (self.speed, 6), (play, 6):
            widget.setFixedWidth(em(self, lines))
        if not self.timeline.isSliderDown():
            self.frontier = frontier
            with QSignalBlocker(self.timeline):
                self.timeline.setMaximum(steps := min(self.frontier, FINEST))
                self.timeline.setPageStep(max(1, steps // 20))
                self.timeline.setValue(tick * steps // max(self.frontier, 1))

    def _seek(self, position: int) -> None:
        self.sought.emit(position * self.frontier // max(self.timeline.maximum(), 1))

    def _pace(self) -> None:
        unit, speed = self.unit.currentData(), SPEEDS[self.speed.value()]
        paced = unit if unit == self.units[0] else self.usual
        amount = f"{speed:g}" if speed < 1000 else f"{speed / 1000:g}k".replace("1000k", "1M")
        rate = f"{amount} {paced}{'s' * (speed > 1)}/s"
        self.speed_text.setText("flat out" if speed == inf else rate)
        self.paced.emit(unit, paced, speed)
