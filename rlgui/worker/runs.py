"""The thread that owns a run, or several side by side."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import zip_longest
from time import perf_counter

from PySide6.QtCore import QThread

from rlgui.engine.runs import Run, Setup, Snapshot, run_names
from rlgui.engine.support import STACK_BYTES, Cancelled, place
from rlgui.engine.worlds import Model
from rlgui.worker.compiling import compiler
from rlgui.worker.threads import check, here, message_for, spawn

SOLVE_FIRST = 20_000  # states, up to which the exact answer is there before the first picture
Order = Callable[[list[Run]], Iterator[bool]]  # yields between slices: whether to show the progress


@dataclass(frozen=True)
class Report:
    run_id: int
    snapshots: list[Snapshot]  # none after an error
    orders_done: int
    error: str = ""


class Worker(QThread):
    """Owns a setup's runs, and carries out orders on them in slices."""

    def __init__(self) -> None:
        super().__init__()
        self.setStackSize(STACK_BYTES)
        self.run_id = self.orders_given = 0
        self._lock = threading.Condition()
        self._mail: Report | None = None
        self._wanted: tuple[Setup, bool] | None = None
        self._orders: deque[Order] = deque()
        self._outdated, self._halted = threading.Event(), threading.Event()
        self._closing = False
        self._runs: list[Run] = []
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
            self.order(lambda runs: iter(()))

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
                self._wanted, here.cancelled = None, self._outdated
            try:
                if wanted:
                    self._load(*wanted, run_id)
                    loaded = run_id
                if self._runs and loaded == run_id:
                    self._carry_out(order, self._runs, run_id, done)
            except Cancelled:
                if wanted and not wanted[1]:  # a fresh start that was overtaken is still owed
                    self._runs = []
            except Exception as error:
                self._post(Report(run_id, [], done, message_for(error)))

    def _load(self, setup: Setup, carry: bool, run_id: int) -> None:
        compiler.wait(setup.runs)
        old = self._runs
        worked = any(
            run.algorithm.tick or (run.recorder and run.recorder.past.edits) for run in old
        )
        before = [run.snapshot() for run in old] if carry and worked else []
        if not carry:
            self._runs = []
        same_world = old and old[0].setup.world == setup.world
        model = old[0].model if same_world else Model(setup.world, check)
        check()
        runs = []
        for each, name, last in zip_longest(setup.runs, run_names(setup.runs), before):
            with place(name) if setup.beside else nullcontext():
                runs.append(Run(each, model, watched=True, before=last))
        if model.n_states <= SOLVE_FIRST:
            for run in runs:
                run.solve()
        else:
            self._solver = spawn(lambda: self._solve(runs, run_id), here.cancelled)
        self._runs = runs

    def _solve(self, runs: list[Run], run_id: int) -> None:
        try:
            for run in runs:
                run.solve()
        except Cancelled:
            return
        except Exception as error:
            self._post(Report(run_id, [], self.orders_given, message_for(error)))
        else:
            self.order(lambda runs: iter(()))

    def _carry_out(self, order: Order, runs: list[Run], run_id: int, done: int) -> None:
        def report(done: int) -> None:
            self._post(Report(run_id, [run.snapshot().prepared() for run in runs], done))

        due = perf_counter() + 0.02
        for show in order(runs):
            if self._halted.is_set():
                return
            if show and self._mail is None and (began := perf_counter()) >= due:
                report(done - 1)
                due = began + max(0.04, 25 * (perf_counter() - began))  # a few percent at most
        report(done)

    def _post(self, report: Report) -> None:
        with self._lock:
            if not (self._mail and self._mail.error and self._mail.run_id == report.run_id):
                self._mail = report
