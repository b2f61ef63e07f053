"""The world being worked on: one undo history, its file, and a copy that survives a crash."""

import uuid
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from engine.files.text import write_text
from engine.files.world import load_setup, save_setup
from engine.setup import Setup
from rlgui.worker import Job


class Change(QUndoCommand):
    def __init__(self, document: "Document", setup: Setup, text: str, gesture: object) -> None:
        super().__init__(text)
        self.document, self.before, self.after, self.gesture = (
            document,
            document.setup,
            setup,
            gesture,
        )

    def redo(self) -> None:
        self.document.become(self.after)

    def undo(self) -> None:
        self.document.become(self.before)

    def id(self) -> int:
        return -1 if self.gesture is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not (isinstance(other, Change) and other.gesture is self.gesture):
            return False
        self.after = other.after
        return True


class Document(QObject):
    edited = Signal(object)  # with the setup as it was before
    replaced = Signal()
    saved = Signal()

    def __init__(self, parent: QObject, setup: Setup, preset: str, drafts: Path) -> None:
        super().__init__(parent)
        self.setup, self.preset = setup, preset
        self.kept: Setup | None = setup  # what can be had again from a file or a preset
        self.path: Path | None = None
        self.history = QUndoStack(self, undoLimit=500)
        self.draft = drafts / f"{setup.world.kind}-{uuid.uuid4().hex}.toml"
        self._lock = _lock_of(self.draft)
        self._writer = Job(self)
        self._timer = QTimer(self, singleShot=True, interval=700)
        self._timer.timeout.connect(self._keep_draft)

    @property
    def name(self) -> str:
        return self.path.name if self.path else self.setup.world.title or "Untitled"

    @property
    def unsaved(self) -> bool:
        """Whether closing would lose work. Trying out rules on a preset is not work, and the
        algorithm's options are work only where there is a file to keep them."""
        if self.kept is None or self.path:
            return self.setup != self.kept
        other_rules = not self.preset and self.setup.world != self.kept.world
        return other_rules or _drawing(self.setup) != _drawing(self.kept)

    def apply(self, setup: Setup, text: str, gesture: object = None) -> None:
        """Changes with the same `gesture` are one step of the history."""
        if setup != self.setup:
            self.history.push(Change(self, setup, text, gesture))

    def become(self, setup: Setup) -> None:
        before, self.setup = self.setup, setup
        self._timer.start()
        self.edited.emit(before)

    def replace(
        self, setup: Setup, path: Path | None = None, preset: str = "", kept: bool = True
    ) -> None:
        self.setup, self.path, self.preset = setup, path, preset
        self.kept = setup if kept else None
        self.history.clear()
        self._timer.start()
        self.replaced.emit()

    def save(self, path: Path) -> None:
        save_setup(path, self.setup)
        self.path, self.kept, self.preset = path, self.setup, ""
        self._timer.start()
        self.saved.emit()

    def recover(self) -> bool:
        """Take over a draft whose window is no longer running."""
        for draft in sorted(self.draft.parent.glob(f"{self.setup.world.kind}-*.toml")):
            lock = _lock_of(draft)
            if lock.tryLock(0):
                try:
                    setup, origin = load_setup(draft), draft.with_suffix(".origin")
                    path = Path(origin.read_text("utf-8")) if origin.exists() else None
                    self.replace(setup, path, kept=False)
                except (ValueError, OSError):
                    lock.unlock()
                    continue
                self.draft, self._lock = draft, lock
                return True
        return False

    def close(self) -> None:
        """The user has been asked, so the draft can go."""
        self._timer.stop()
        self._writer.close()
        if self._lock.isLocked():
            _write_draft(self.draft, None, None)
            self._lock.unlock()

    def _keep_draft(self) -> None:
        setup, draft, path = self.setup if self.unsaved else None, self.draft, self.path
        if self._lock.isLocked() or (setup and self._lock.tryLock(0)):
            self._writer.start_next(lambda task: _write_draft(draft, setup, path))


def _write_draft(draft: Path, setup: Setup | None, path: Path | None) -> None:
    """The work, and beside it the name of the file that it came from. No work, no draft."""
    origin = draft.with_suffix(".origin")
    origin.unlink(missing_ok=True)
    if setup is None:
        draft.unlink(missing_ok=True)
        return
    save_setup(draft, setup)
    if path:
        write_text(origin, str(path.resolve()))


def _lock_of(draft: Path) -> QLockFile:
    lock = QLockFile(f"{draft}.lock")
    lock.setStaleLockTime(0)  # stale only once its process has gone
    return lock


def _drawing(setup: Setup) -> tuple[object, ...]:
    return setup.painted, *(getattr(setup.world, key, None) for key in ("map", "legend", "wind"))
