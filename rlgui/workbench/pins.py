"""The pinned moments of a run. They are played again, so a file need only name them."""

from dataclasses import replace
from math import inf
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QInputDialog

from rlgui.engine.runs import Setup, Snapshot, parse_pins, pinned
from rlgui.engine.support import InputError, read_number
from rlgui.worker import Job

if TYPE_CHECKING:
    from rlgui.workbench.bench import Bench

USUAL = 0, 1, 2, 3, 10, inf  # as in the book's Figure 4.1


class Pins(QObject):
    changed = Signal()

    def __init__(self, bench: "Bench") -> None:
        super().__init__(bench)
        self.bench = bench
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
        if live is None or not is_from_the_start(live, setup):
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

    def toggle(self) -> None:
        """Unpin the moment in focus, or else pin the last whole sweep or episode."""
        bench, live, before = self.bench, self.bench.player.snapshot, self.bench.document.setup
        if live is None:
            return
        chosen, pins = bench.side.pin, set(before.pins)
        pins = pins | {pin_for(live)} if chosen is None else pins - {chosen}
        bench.change(lambda setup: replace(setup, pins=tuple(sorted(pins))), "pin")
        if len(bench.document.setup.pins) <= len(before.pins):
            return
        if not is_from_the_start(live, before):
            bench.banner.say("Pinned moments are of a run from its start, so it has begun afresh.")
        elif not is_whole(live):
            bench.banner.say(f"The last whole {live.algorithm.unit} is pinned.")

    def ask(self) -> None:
        setup = self.bench.document.setup
        usual = " ".join("end" if pin == inf else str(pin) for pin in setup.pins or USUAL)
        question = f"After how many {setup.algorithm.unit}s? Up to six, or none."
        text, chosen = QInputDialog.getText(self.bench, "Pin moments", question, text=usual)
        if chosen:
            self.bench.change(lambda setup: replace(setup, pins=read_pins(text)), "pins")
            self.rest_on_one()

    def rest_on_one(self) -> None:
        """So that the picture has the pinned moments alone."""
        if pins := self.bench.document.setup.pins:
            self.bench.player.go_to(pins[0])

    def _learn(self, found: dict[float, Snapshot]) -> None:
        self.known, self.asked = self.known | found, ()
        self.changed.emit()


def pin_for(snapshot: Snapshot) -> float:
    return inf if snapshot.algorithm.done else snapshot.count


def is_from_the_start(snapshot: Snapshot, setup: Setup) -> bool:
    """Whether it has been in this very world all along."""
    return not snapshot.curves.edits and snapshot.setup.world == setup.world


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
