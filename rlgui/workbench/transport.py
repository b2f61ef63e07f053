"""The bar under a run: its buttons, its speed and its timeline."""

from collections.abc import Sequence
from math import inf
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QAction, QMouseEvent
from PySide6.QtWidgets import QSlider, QStyle, QWidget

from rlgui.engine.algorithms.machinery import Algorithm
from rlgui.engine.runs import Snapshot
from rlgui.engine.support import count
from rlgui.widgets import GAP, Choice, IconButton, accent_button, em, icon, key_for, label, named
from rlgui.widgets.controls import ActionButtons, slider
from rlgui.widgets.layouts import column, having, holding, row

SPEEDS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000, 5_000, 20_000, 100_000, 1_000_000, inf)
FINEST = 2**30  # positions that a slider can have


class Timeline(QSlider):
    """Jumps to where it is clicked."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        handle, x = 14, round(event.position().x())
        place = QStyle.sliderValueFromPosition(
            0, self.maximum(), x - handle // 2, self.width() - handle
        )
        self.setValue(place)
        super().mousePressEvent(event)


class Transport(QWidget):
    reset = Signal()
    stepped = Signal(int)
    toggled = Signal()
    finished = Signal()
    pinned = Signal()
    paced = Signal(int, int, float)  # the size of a step, what the speed counts, and the speed
    sought = Signal(object)  # a tick, or for several runs a count

    def __init__(self) -> None:
        super().__init__()
        self.frontier, self.usual = 0, 1
        self.units: tuple[str, ...] = ()
        self.usual_speed = 0.0

        def command(name: str, picture: str, act: Any, tip: str) -> IconButton:
            return IconButton(name, picture, act, f"{tip} ({key_for(name.lower())})", lines=1.3)

        self.buttons: dict[str, Any] = {
            "Reset": command("Reset", "rotate-ccw", self.reset.emit, "Start afresh"),
            "Back": command("Back", "step-back", lambda: self.stepped.emit(-1), "One step back"),
            "Play": accent_button("Play", self.toggled.emit, "Play or pause (Space)"),
            "Step": command("Step", "step-forward", lambda: self.stepped.emit(1), "One step on"),
            "Finish": command(
                "Finish", "fast-forward", self.finished.emit, "Run to the end, flat out"
            ),
        }
        self.pin = IconButton("Pin", "pin", self.pinned.emit, lines=1.3)
        self.unit = having(Choice("Size of a step"), toolTip="What Step and Back move by")
        self.speed = having(slider("Speed", len(SPEEDS) - 1), pageStep=1)
        self.timeline = named("Timeline", having(Timeline(Qt.Orientation.Horizontal), maximum=0))
        self.timeline.setToolTip("Drag to any earlier point since the last edit")
        self.speed_text, self.position = label(), label()
        self.unit.activated.connect(self._pace)
        self.speed.valueChanged.connect(self._pace)
        self.timeline.valueChanged.connect(self._seek)
        time, self.pace = (
            holding(
                column(
                    row(label(name, role="faint"), None, value, spacing=2 * GAP), control, spacing=0
                )
            )
            for name, value, control in (
                ("Timeline", self.position, self.timeline),
                ("Speed", self.speed_text, self.speed),
            )
        )
        self.extras = ActionButtons()
        buttons = row(*self.buttons.values(), self.unit)
        layout = row(buttons, time, self.pin, self.pace, self.extras, spacing=3 * GAP)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.show_playing(False)

    def offer(self, algorithms: Sequence[type[Algorithm]], speed: float) -> None:
        """The sizes of step that all have. The speed changes only when the usual one does."""
        sizes = zip(*(algorithm.step_units for algorithm in algorithms), strict=False)
        units = tuple(" or ".join(dict.fromkeys(names)) for names in sizes)
        if (units, speed) == (self.units, self.usual_speed):
            return
        same_family = (units[:1], speed) == (self.units[:1], self.usual_speed)
        self.units, self.usual_speed = units, speed
        self.unit.offer({unit: f"a {unit}".replace("a e", "an e") for unit in units})
        self.usual = 0 if all(algorithm.samples for algorithm in algorithms) else 1
        self.unit.setCurrentIndex(self.usual)
        with QSignalBlocker(self.speed):
            self.speed.setValue(self.speed.value() if same_family else SPEEDS.index(speed))
        self._pace()
        self._size()

    def present(self, actions: Sequence[QAction]) -> None:
        """With these, it is the slim one of a presentation."""
        self.extras.offer(actions)
        for widget in self.buttons["Reset"], self.buttons["Finish"], self.pin:
            widget.setVisible(not actions)

    def show_playing(self, playing: bool) -> None:
        self.buttons["Play"].setText("Pause" if playing else "Play")
        self.buttons["Play"].setIcon(icon("pause" if playing else "play", "paper"))

    def show_pin(self, is_pinned: bool, possible: bool) -> None:
        text = "Unpin" if is_pinned else "Pin"
        tip = "Take this moment away" if is_pinned else "Pin this moment beside the later ones"
        if text != self.pin.text() or self.pin.toolTip() == text:
            self.pin.show_as(text, "pin-off" if is_pinned else "pin", tip)
        self.pin.setEnabled(possible)

    def show_position(self, snapshots: Sequence[Snapshot]) -> None:
        place, frontier, text = 0, 0, ""
        if snapshots:
            lead = max(snapshots, key=lambda each: each.count)
            place, frontier = lead.algorithm.count, max(each.furthest for each in snapshots)
            if len(snapshots) == 1:
                place, frontier = lead.algorithm.tick, lead.frontier
            text = count(lead.count, lead.algorithm.unit)
        self.position.setText(text)
        if not self.timeline.isSliderDown():
            self.frontier = frontier
            with QSignalBlocker(self.timeline):
                self.timeline.setMaximum(steps := min(self.frontier, FINEST))
                self.timeline.setPageStep(max(1, steps // 20))
                self.timeline.setValue(place * steps // max(self.frontier, 1))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._size()

    def _size(self) -> None:
        self.buttons["Play"].setFixedSize(em(self, 6.4), em(self, 2.2))
        self.buttons["Play"].setIconSize(QSize(em(self), em(self)))
        self.pace.setFixedWidth(em(self, 10.8))
        texts = map(self.unit.itemText, range(self.unit.count()))
        widest = max(map(self.fontMetrics().horizontalAdvance, texts), default=0)
        self.unit.setFixedWidth(widest + em(self, 2.4))

    def _seek(self, position: int) -> None:
        self.sought.emit(position * self.frontier // max(self.timeline.maximum(), 1))

    def _pace(self) -> None:
        size, speed = self.unit.currentIndex(), SPEEDS[self.speed.value()]
        paced = self.usual if size else 0
        amount = f"{speed:g}" if speed < 1000 else f"{speed / 1000:g}k".replace("1000k", "1M")
        unit = "" if " " in self.units[paced] else f" {self.units[paced]}{'s' * (speed > 1)}"
        self.speed_text.setText("flat out" if speed == inf else f"{amount}{unit}/s")
        self.paced.emit(size, paced, speed)
