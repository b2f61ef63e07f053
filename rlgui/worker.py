"""The only part of the window that knows about threads.

Nothing here sends signals across threads. A thread leaves its newest result in a mailbox, and the
window empties that once a frame, so nothing queues up.
"""

import subprocess
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import Any

from PySide6.QtCore import QObject, QThread, QTimer, Signal

from engine import warm
from engine.algorithms.learner import Learner
from engine.errors import Cancelled, InputError
from engine.model import Model
from engine.run import Run
from engine.setup import Setup
from engine.snapshot import Snapshot

SOLVE_FIRST = 20_000  # states, up to which the exact answer is there before the first picture
Order = Callable[[Run], Iterator[bool]]  # yields between slices: whether to show the progress

_here = threading.local()


def check() -> None:
    """Raise Cancelled if this thread's work is no longer wanted."""
    if getattr(_here, "cancelled", None) and _here.cancelled.is_set():
        raise Cancelled


def message_for(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this."
    traceback.print_exception(error)
    return (
        f"Something went wrong inside rlgui ({type(error).__name__}: {error}). Your work is safe."
    )


class Compiler:
    """Fills the kernel cache in another process, where compiling cannot stall the window."""

    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self.planners, self.everything = threading.Event(), threading.Event()
        self.planners.set()
        self.everything.set()

    def start(self) -> None:
        if not warm.marker().exists():
            self.planners.clear()
            self.everything.clear()
            self.process = subprocess.Popen(
                [sys.executable, "-m", "engine.warm"],
                cwd=Path(warm.__file__).parent.parent,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
            threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self.process and self.process.stdout
        self.process.stdout.readline()
        self.planners.set()
        self.process.communicate()
        self.everything.set()  # even if it failed: kernels then compile when they are needed

    def wait(self, for_learners: bool) -> None:
        while not (self.everything if for_learners else self.planners).wait(0.02):
            check()

    def stop(self) -> None:
        if self.process:
            self.process.kill()


compiler = Compiler()


@dataclass(frozen=True)
class Report:
    run_id: int
    snapshot: Snapshot | None
    orders_done: int
    error: str = ""


class Worker(QThread):
    """Owns one run, and carries out orders on it in slices."""

    def __init__(self) -> None:
        super().__init__()
        self.run_id = self.orders_given = 0
        self._lock = threading.Condition()
        self._mail: Report | None = None
        self._wanted: tuple[Setup, bool] | None = None
        self._orders: deque[Order] = deque()
        self._outdated, self._halted = threading.Event(), threading.Event()
        self._closing = False
        self._run: Run | None = None
        self._solver: threading.Thread | None = None

    def load(self, setup: Setup, carry: bool) -> None:
        """Begin a new run; with `carry`, from the estimates of the present one."""
        with self._lock:
            self._outdated.set()
            self._outdated = threading.Event()
            self._wanted = setup, carry and (self._wanted is None or self._wanted[1])
            self.run_id += 1
            self.halt()

    def order(self, order: Order) -> None:
        with self._lock:
            self._orders.append(order)
            self.orders_given += 1
            self._lock.notify()

    def halt(self) -> None:
        """Drop all orders, and report where that left the run."""
        with self._lock:
            self._orders.clear()
            self._halted.set()
            self.order(lambda run: iter(()))

    def collect(self) -> Report | None:
        with self._lock:
            report, self._mail = self._mail, None
        return report if report and report.run_id == self.run_id else None

    def close(self) -> None:
        with self._lock:
            self._closing = True
            self._outdated.set()
            self.halt()
        self.wait()
        if self._solver:
            self._solver.join(1)  # a large factorisation cannot be cancelled, and is left behind

    def run(self) -> None:
        loaded = 0
        while True:
            with self._lock:
                self._lock.wait_for(lambda: self._orders)
                if self._closing:
                    return
                order, wanted, run_id = self._orders.popleft(), self._wanted, self.run_id
                done = self.orders_given - len(self._orders)
                self._halted.clear()
                self._wanted, _here.cancelled = None, self._outdated
            try:
                if wanted:
                    self._load(*wanted)
                    loaded = run_id
                if self._run and loaded == run_id:
                    self._carry_out(order, self._run, run_id, done)
            except Cancelled:
                if wanted and not wanted[1]:  # a fresh start that was overtaken is still owed
                    self._run = None
            except Exception as error:
                self._post(Report(run_id, None, done, message_for(error)))

    def _load(self, setup: Setup, carry: bool) -> None:
        compiler.wait(issubclass(setup.algorithm, Learner))
        old = self._run
        worked = old and (old.algorithm.tick or (old.recorder and old.recorder.past.edits))
        before = old.snapshot() if old and carry and worked else None
        if not carry:
            self._run = None
        model = old.model if old and old.setup.world == setup.world else Model(setup.world, check)
        check()
        run = Run(setup, model, watched=True, before=before)
        if model.n_states <= SOLVE_FIRST:
            run.solve()
        else:
            self._solver = _spawn(lambda: self._solve(run), _here.cancelled)
        self._run = run

    def _solve(self, run: Run) -> None:
        run_id = self.run_id
        try:
            run.solve()
        except Cancelled:
            return
        except Exception as error:
            self._post(Report(run_id, None, self.orders_given, message_for(error)))
        else:
            self.order(lambda run: iter(()))

    def _carry_out(self, order: Order, run: Run, run_id: int, done: int) -> None:
        due = perf_counter() + 0.02
        for show in order(run):
            if self._halted.is_set():
                return
            if show and self._mail is None and (began := perf_counter()) >= due:
                self._post(Report(run_id, run.snapshot().prepared(), done - 1))
                due = began + max(0.04, 25 * (perf_counter() - began))  # a few percent at most
        self._post(Report(run_id, run.snapshot().prepared(), done))

    def _post(self, report: Report) -> None:
        with self._lock:
            if not (self._mail and self._mail.error and self._mail.run_id == report.run_id):
                self._mail = report


def _spawn(function: Callable[[], None], cancelled: threading.Event) -> threading.Thread:
    def work() -> None:
        _here.cancelled = cancelled
        function()

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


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

        self._threads = [
            *filter(threading.Thread.is_alive, self._threads),
            _spawn(work, task.cancelled),
        ]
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
