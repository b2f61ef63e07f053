"""Play, pause, step and rewind: turns the transport's wishes into orders for the worker."""

from collections.abc import Iterator
from functools import partial
from math import inf
from time import perf_counter

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from rlgui.engine.algorithms.machinery import FOREVER
from rlgui.engine.runs import SLICE, Run, Setup, Snapshot
from rlgui.worker.runs import Order, Worker

WALKING_PACE = 20  # steps a second, up to which each episode's end is left on show for a moment
Slices = Iterator[bool]  # of an order's work: whether to show the progress after each


class Player(QObject):
    arrived = Signal(object)  # a Snapshot
    failed = Signal(str)
    switched = Signal(bool)  # whether it plays now

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.snapshot: Snapshot | None = None
        self.playing = self.hurrying = self.broken = False
        self.unit, self.paced, self.speed = "sweep", "sweep", 5.0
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
    def idle(self) -> bool:
        return self._settled == self._worker.orders_given and not (self.playing or self._edited)

    def load(self, setup: Setup) -> None:
        """Begin a run afresh."""
        self.snapshot, self._edited, self.broken = None, None, False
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
        last, solved, self.broken = self.snapshot, self.idle, False
        self._worker.load(setup, carry=True)
        self._timer.start(5)
        if self.playing:
            self._resume()
        elif last and solved and last.algorithm.done and not last.algorithm.samples:
            # A wall ripples outward; a rule is solved at once. A learner waits to be asked.
            self.play(hurry=setup.world.drawing[:1] == last.setup.world.drawing[:1])

    def play(self, hurry: bool = False) -> None:
        if self.broken:
            return
        finished = self.idle and self.snapshot and self.snapshot.algorithm.done
        self._worker.halt()
        if finished and not hurry:
            self._order(partial(_go_to, tick=0))
        self.hurrying = hurry
        self._set_playing(True)
        self._resume()

    def pause(self) -> None:
        if not self.broken:
            self._worker.halt()
        self._set_playing(False)

    def set_pace(self, unit: str, paced: str, speed: float) -> None:
        self.unit, self.paced, self.speed = unit, paced, speed
        if self.playing:
            self.play()

    def step(self, steps: int = 1) -> None:
        if self.playing:
            self.pause()
        self._order(partial(_step if steps > 0 else _step_back, unit=self.unit, steps=abs(steps)))

    def seek(self, tick: int) -> None:
        self.pause()
        self._order(partial(_go_to, tick=tick))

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
            self._order(_finish)

    def _set_playing(self, playing: bool) -> None:
        self.playing, self.hurrying = playing, self.hurrying and playing
        self._timer.start(5)
        self.switched.emit(playing)

    def _frame(self) -> None:
        if report := self._worker.collect():
            self._settled = report.orders_done
            if report.snapshot is None:
                self.snapshot, self.broken, self._settled = None, True, self._worker.orders_given
                self._set_playing(False)
                self.failed.emit(report.error)
            else:
                self._receive(report.snapshot)
        waiting = self._settled < self._worker.orders_given
        if self.playing and not waiting and not self.hurrying and self.speed < inf:
            self._pace()
        if self.idle:
            self._timer.setInterval(100)  # only a large world's exact answer may still come

    def _receive(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        if self.playing and snapshot.algorithm.done and self._settled == self._worker.orders_given:
            self._set_playing(False)
        episode = snapshot.algorithm.episode()
        if self.speed <= WALKING_PACE and episode and episode.over:
            self._clock = perf_counter() + 1.2
        self.arrived.emit(snapshot)

    def _pace(self) -> None:
        late = perf_counter() - self._clock
        if late >= 0 and self.snapshot:
            # Steps come in batches of a frame, and time lost to a slow step is not made up for.
            steps = max(1, round(self.speed * min(max(late + 0.03, 0.03), 0.1)))
            self._clock = max(self._clock + steps / self.speed, perf_counter() - 0.05)
            self._order(partial(_step, unit=self.paced, steps=steps))


def _advance(run: Run, tick: int = FOREVER, count: int = FOREVER, show: bool = True) -> Slices:
    run.approach(tick, count)
    while not run.advance(tick, count, SLICE / 2):
        yield show


def _finish(run: Run) -> Slices:
    return _advance(run)


def _go_to(run: Run, tick: int) -> Slices:
    return _advance(run, tick, show=False)


def _step(run: Run, unit: str, steps: int) -> Slices:
    if unit == run.algorithm.step_units[0]:
        yield from _advance(run, tick=run.algorithm.tick + steps)
    elif unit == run.algorithm.unit:
        yield from _advance(run, count=run.algorithm.count + steps)
    else:  # a unit of several sweeps
        goal = run.algorithm.completed(unit)[0] + steps
        while run.algorithm.completed(unit)[0] < goal and not run.algorithm.done:
            yield from _advance(run, count=run.algorithm.count + 1)
            yield True


def _step_back(run: Run, unit: str, steps: int) -> Slices:
    if unit == run.algorithm.step_units[0]:
        return _go_to(run, max(0, run.algorithm.tick - steps))
    goal = sum(run.algorithm.completed(unit)) - steps
    if unit == run.algorithm.unit:
        return _advance(run, count=max(0, goal), show=False)
    run.approach(max((c.tick for c in run.checkpoints if c.completed(unit)[0] < goal), default=0))
    return (False for _ in _step(run, unit, goal - run.algorithm.completed(unit)[0]))
