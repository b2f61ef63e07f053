"""The pinned moments of a run. They are played again, so a file need only name them."""

from dataclasses import replace
from math import inf

from PySide6.QtCore import QObject, Signal

from rlgui.engine.runs import Setup, Snapshot, parse_pins, pinned
from rlgui.engine.support import InputError, read_number
from rlgui.worker import Job


class Pins(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.known: dict[float, Snapshot] = {}
        self.run: Setup | None = None
        self.asked: tuple[float, ...] = ()
        self.job = Job(self)
        self.job.done.connect(self._learn)

    def of(self, setup: Setup, live: Snapshot | None) -> dict[float, Snapshot]:
        """Those that are ready. The others follow."""
        run = replace(setup.runs[0], label="")
        if run != self.run or not setup.pins:
            self.job.cancel()
            self.run, self.known, self.asked = run, {}, ()
        if live is None:
            return {}
        if (now := pin_for(live)) in setup.pins and is_whole(live) and live.target:
            self.known.setdefault(now, live)
        self.known = {pin: self.known[pin] for pin in setup.pins if pin in self.known}
        missing = tuple(pin for pin in setup.pins if pin not in self.known)
        if (
            missing
            and not (self.job.busy and set(missing) <= set(self.asked))
            and missing != self.asked
        ):
            self.asked, wanted = missing, replace(run, pins=missing)
            self.job.start(
                lambda task: dict(zip(missing, pinned(wanted, live.model, task.check), strict=True))
            )
        return self.known

    def _learn(self, found: dict[float, Snapshot]) -> None:
        self.known, self.asked = self.known | found, ()
        self.changed.emit()


def pin_for(snapshot: Snapshot) -> float:
    return inf if snapshot.algorithm.done else snapshot.algorithm.count


def is_whole(snapshot: Snapshot) -> bool:
    """Whether it lies between two sweeps or episodes."""
    algorithm = snapshot.algorithm
    return algorithm.done or not algorithm.completed(algorithm.unit)[1]


def read_pins(text: str) -> tuple[float, ...]:
    words = text.lower().replace(";", " ").replace(", ", " ").split()
    words = (
        words[0].split(",") if len(words) == 1 and type(read_number(words[0])) is not int else words
    )
    try:
        return parse_pins([inf if w in ("∞", "end") else read_number(w.strip(",")) for w in words])
    except InputError:
        raise InputError("Moments are whole numbers, or “end”, as in: 0 1 2 3 10 end") from None
