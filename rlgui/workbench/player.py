"""Play, pause, step and rewind: turns the transport's wishes into orders for the worker."""

from functools import partial
from math import inf
from time import perf_counter, sleep

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from rlgui.engine.runs import Run, Setup, Snapshot
from rlgui.engine.runs.stepping import Slices, step, step_back, to_count, to_tick
from rlgui.worker.runs import Order, Worker

WALKING_PACE = 20  # steps a second, up to which each episode's end is left on show for a moment


class Player(QObject):
    arrived = Signal()  # new snapshots
    rested = Signal()  # all that was asked for is done
    failed = Signal(str)
    switched = Signal(bool)  # whether it plays now

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.snapshots: list[Snapshot] = []  # one for each run
        self._before_error: list[Snapshot] = []  # to go on from, once an edit has mended it
        self.playing = self.hurrying = self.broken = False
        # What Step moves by and what the speed counts, as indices into an algorithm's `step_units`.
        self.size, self.paced, self.speed = 1, 1, 5.0
        self._errand: Order = to_count  # what it hurries to
        self._settled = 0  # orders that the worker has carried out
        self._clock = 0.0  # when the next step of a paced play is due
        self._worker = Worker()
        self._worker.start()
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer, interval=5)
        self._timer.timeout.connect(self._frame)
        self._edited: Setup | None = None  # not yet given to the worker
        self._lull = QTimer(self, singleShot=True, interval=250)
        self._lull.timeout.connect(self._carry_on)

    @property
    def snapshot(self) -> Snapshot | None:
        return self.snapshots[0] if self.snapshots else None

    @property
    def done(self) -> bool:
        return bool(self.snapshots) and all(each.algorithm.done for each in self.snapshots)

    @property
    def idle(self) -> bool:
        return self._settled == self._worker.orders_given and not (self.playing or self._edited)

    def load(self, setup: Setup) -> None:
        """Begin a run afresh."""
        self.snapshots, self._before_error, self._edited, self.broken = [], [], None, False
        self._worker.load(setup, carry=False)
        self._set_playing(False)

    def edit(self, setup: Setup) -> None:
        """Go on in an edited world. A large one takes so long to build that it waits for a lull."""
        self._edited = setup
        if setup.world.is_large:
            self._lull.start()
        else:
            self._carry_on()

    def _carry_on(self) -> None:
        setup, self._edited = self._edited, None
        if setup is None:
            return
        shown, solved, self.broken = self.snapshots or self._before_error, self.idle, False
        done = all(each.algorithm.done and not each.algorithm.samples for each in shown)
        self._worker.load(setup, carry=True)
        self._timer.start(5)
        if self.playing:
            self._resume()
        elif shown and solved and done:
            # A wall ripples outward; a rule is solved at once. A learner waits to be asked.
            self.play(hurry=setup.world.drawing[:1] == shown[0].setup.world.drawing[:1])

    def play(self, hurry: bool = False, errand: Order = to_count) -> None:
        if self.broken:
            return
        finished = self.idle and self.done
        self._worker.halt()
        if finished and not hurry:
            self._order(partial(to_tick, tick=0))
        self.hurrying, self._errand = hurry, errand
        self._set_playing(True)
        self._resume()

    def go_to(self, count: float, seconds: float = 0) -> None:
        """To a number of sweeps or episodes, taking about so long that it can be watched."""
        self.play(True, partial(_stroll, count=count, seconds=seconds))

    def pause(self) -> None:
        if not self.broken:
            self._worker.halt()
        self._set_playing(False)

    def set_pace(self, size: int, paced: int, speed: float) -> None:
        self.size, self.paced, self.speed = size, paced, speed
        if self.playing:
            self.play()

    def step(self, steps: int = 1) -> None:
        if self.playing:
            self.pause()
        self._order(partial(step if steps > 0 else step_back, size=self.size, steps=abs(steps)))

    def seek(self, place: int) -> None:
        """To a tick or, as runs side by side each have their own, to a sweep or an episode."""
        self.pause()
        alone = len(self.snapshots) == 1
        self._order(lambda runs: to_tick(runs, place) if alone else to_count(runs, place, False))

    def close(self) -> None:
        self._lull.stop()
        self._timer.stop()
        self._worker.close()

    def _order(self, order: Order) -> None:
        if not self.broken:
            self._worker.order(order)
            self._timer.start(5)

    def _resume(self) -> None:
        self._clock = perf_counter()
        if self.hurrying or self.speed == inf:
            self._order(self._errand)

    def _set_playing(self, playing: bool) -> None:
        self.playing, self.hurrying = playing, self.hurrying and playing
        self._timer.start(5)
        self.switched.emit(playing)

    def _frame(self) -> None:
        if report := self._worker.collect():
            self._settled = report.orders_done
            if report.error:
                self._before_error = self.snapshots or self._before_error
                self.snapshots, self.broken, self._settled = [], True, self._worker.orders_given
                self._set_playing(False)
                self.failed.emit(report.error)
            else:
                self._receive(report.snapshots)
        waiting = self._settled < self._worker.orders_given
        if self.playing and not waiting and not self.hurrying and self.speed < inf:
            self._pace()
        if self.idle:
            self._timer.setInterval(100)  # only a large world's exact answer may still come

    def _receive(self, snapshots: list[Snapshot]) -> None:
        self.snapshots, settled = snapshots, self._settled == self._worker.orders_given
        if self.playing and settled and (self.done or self.hurrying):
            self._set_playing(False)
        episode = snapshots[0].algorithm.episode() if len(snapshots) == 1 else None
        if self.speed <= WALKING_PACE and episode and episode.over:
            self._clock = perf_counter() + 1.2
        self.arrived.emit()
        if self.idle:
            self.rested.emit()

    def _pace(self) -> None:
        late = perf_counter() - self._clock
        if late >= 0 and self.snapshot:
            # Steps come in batches of a frame, and time lost to a slow step is not made up for.
            steps = max(1, round(self.speed * min(max(late + 0.03, 0.03), 0.1)))
            self._clock = max(self._clock + steps / self.speed, perf_counter() - 0.05)
            self._order(partial(step, size=self.paced, steps=steps))


def _stroll(runs: list[Run], count: float, seconds: float) -> Slices:
    now, frames = max(run.algorithm.count for run in runs), round(10 * seconds)
    if count == inf:  # where the end is unknown, in strides that grow
        marks = [now + i + i**3 // 100 for i in range(1, frames + 1)]
    else:
        marks = sorted({now + round((count - now) * i / frames) for i in range(1, frames + 1)})
    for mark in marks:
        due = perf_counter() + min(seconds / len(marks), 0.7)
        yield from to_count(runs, mark, show=False)
        if mark >= count or all(run.algorithm.done for run in runs):
            break
        shown = False
        while (left := due - perf_counter()) > 0:
            sleep(min(left, 0.025))
            yield not shown
            shown = True
    yield from to_count(runs, count)
