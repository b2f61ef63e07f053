"""Any other work that takes longer than a frame."""

import threading
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from rlgui.engine.support import Cancelled
from rlgui.worker.threads import message_for, spawn


class Task:
    """A job's own end of the line."""

    def __init__(self) -> None:
        self.cancelled = threading.Event()
        self.progress: Any = None
        self.result: Any = None
        self.error = ""

    def report(self, progress: Any) -> None:
        self.progress = progress

    def check(self) -> None:
        if self.cancelled.is_set():
            raise Cancelled


class Job(QObject):
    """Runs one function at a time on a thread of its own. Its signals come on the window's."""

    progressed = Signal(object)
    done = Signal(object)
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._task: Task | None = None
        self._threads: list[threading.Thread] = []
        self._next: Callable[[Task], Any] | None = None
        self._timer = QTimer(self, interval=15)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return self._task is not None

    def start(self, function: Callable[[Task], Any]) -> None:
        """Cancel what is running, and run this."""
        self.cancel()
        task = self._task = Task()

        def work() -> None:
            try:
                task.result = function(task)
            except Cancelled:
                pass
            except Exception as error:
                task.error = message_for(error)

        self._threads = list(filter(threading.Thread.is_alive, self._threads))
        self._threads.append(spawn(work, task.cancelled))
        self._timer.start()

    def start_next(self, function: Callable[[Task], Any]) -> None:
        """Run this when the present one is done, unless something newer comes first."""
        if self.busy:
            self._next = function
        else:
            self.start(function)

    def cancel(self) -> None:
        if self._task:
            self._task.cancelled.set()
        self._task = self._next = None
        self._timer.stop()

    def close(self) -> None:
        self.cancel()
        for thread in self._threads:
            thread.join(1)

    def _poll(self) -> None:
        task, following, finished = self._task, self._next, not self._threads[-1].is_alive()
        assert task is not None
        if finished:
            self.cancel()
            if following:
                self.start(following)
        if task.progress is not None:
            progress, task.progress = task.progress, None
            self.progressed.emit(progress)
        if finished and task.error:
            self.failed.emit(task.error)
        elif finished:
            self.done.emit(task.result)
