"""Painting that takes turns, with a pause after each in which the window can answer."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer


class Turns(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.waiting: dict[object, Callable[[], object]] = {}
        self.timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer, interval=2)
        self.timer.timeout.connect(self._take)

    def ask(self, who: object, paint: Callable[[], object]) -> None:
        """One who is waiting already keeps their place."""
        self.waiting[who] = paint
        if not self.timer.isActive():
            self.timer.start()

    def close(self) -> None:
        self.waiting.clear()

    def _take(self) -> None:
        if self.waiting:
            self.waiting.pop(next(iter(self.waiting)))()
            QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
        if self.waiting:
            self.timer.start()
