"""A real window to measure. Use a real display, or Xvfb."""

import tempfile
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPointF, Qt, QTimer
from PySide6.QtTest import QTest

from rlgui.app.launch import open_window


@contextmanager
def window_open():
    with tempfile.TemporaryDirectory() as home:
        _, window = open_window(None, Path(home))
        window.resize(1366, 740)
        until(lambda: window.bench.settled)
        yield window
        for bench in window.benches:
            bench.document.kept = bench.document.setup
        window.close()


def until(condition, each=lambda: None, every=1):
    """Run the event loop. Returns the gaps between the ticks of a timer, in milliseconds."""
    loop, timer, times = QEventLoop(), QTimer(timerType=Qt.PreciseTimer), [perf_counter()]

    def tick():
        times.append(perf_counter())
        loop.quit() if condition() else each()

    timer.timeout.connect(tick)
    timer.start(every)
    loop.exec()
    timer.stop()
    return 1000 * np.diff(times)


def after(time):
    end = perf_counter() + time
    return lambda: perf_counter() > end


def gaps(times):
    return (
        f"gaps {np.percentile(times, 99):.0f} ms at the 99th percentile, {times.max():.0f} at most"
    )


def frames(window, time=2):
    """Pan, zoom and paint, each for a while, as fast as frames can be drawn."""
    canvas, step = window.grid.canvas, iter(range(10**9))

    def place():
        turn = next(step) / 40
        return (
            canvas.cells.area.center() + QPointF(np.cos(turn), np.sin(turn)) * (60 + 10 * turn % 90)
        ).toPoint()

    def move():
        QTest.mouseMove(canvas.viewport(), place())
        canvas.redraw()

    def zoom():
        canvas.zoom(1.06 if next(step) // 40 % 2 else 1 / 1.06)

    results, painted = {}, Paintings(canvas)
    canvas.viewport().installEventFilter(painted)
    for name, tool, act in ("zoom", None, zoom), ("pan", "Inspect", move), ("paint", "Wall", move):
        canvas.zoom(0)
        canvas.zoom(2)
        if tool:
            window.grid.brushes.buttons[tool].click()
            QTest.mousePress(canvas.viewport(), Qt.LeftButton, pos=place())
        before, times = painted.count, until(after(time), act)
        results[name] = f"{(painted.count - before) / time:.0f} frames/s; {gaps(times)}"
        QTest.mouseRelease(canvas.viewport(), Qt.LeftButton, pos=place())
    return results


class Paintings(QObject):
    count = 0

    def eventFilter(self, watched, event):
        self.count += event.type() == QEvent.Paint
        return False
