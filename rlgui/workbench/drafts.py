"""A copy of unsaved work that survives a crash."""

import json
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from rlgui.engine.support import write_text
from rlgui.worker.jobs import Job

_ORIGIN = "\n# origin: "  # in the same file as the work, so that the two cannot part


@dataclass(frozen=True)
class Origin:
    """The file that some work belongs to, and its text when it was last read or saved."""

    path: Path
    text: str


Work = tuple[Callable[[Path], str], Origin | None]  # how to write it for a path; whose it is


class Drafts(QObject):
    failed = Signal(str)

    def __init__(
        self, parent: QObject, folder: Path | None, kind: str, work: Callable[[], Any]
    ) -> None:
        """Without a folder it keeps none."""
        super().__init__(parent)
        self.kind, self.work, self.warned = kind, work, False
        self.wanted = folder is not None
        self.path = (folder or Path()) / f"{kind}-{uuid.uuid4().hex}.toml"
        self._lock = _lock_of(self.path)
        self._writer = Job(self)
        self._writer.failed.connect(self._warn)
        self._timer = QTimer(self, singleShot=True, interval=400)
        self._timer.timeout.connect(self._keep)

    def note_change(self) -> None:
        # Restarting the timer would put the copy off during steady work.
        if self.wanted and not self._timer.isActive():
            self._timer.start()

    def abandoned(self) -> Iterator[Path]:
        """The drafts of windows that no longer run, newest first."""
        dated = []
        for path in self.path.parent.glob(f"{self.kind}-*.toml"):
            with suppress(OSError):  # a live window may just have removed it
                dated.append((path.stat().st_mtime, path))
        for _, path in sorted(dated, reverse=True):
            if (lock := _lock_of(path)).tryLock(0):
                lock.unlock()
                yield path

    def adopt(self, path: Path) -> bool:
        """Go on with an abandoned draft, unless another window has been quicker."""
        if taken := (lock := _lock_of(path)).tryLock(0):
            self.path, self._lock = path, lock
        return taken

    def close(self) -> None:
        """The user has been asked, so the draft can go."""
        self._timer.stop()
        self._writer.close()
        if self._lock.isLocked():
            with suppress(OSError):
                self.path.unlink(missing_ok=True)
            self._lock.unlock()

    def _keep(self) -> None:
        work, path = self.work(), self.path
        if self._lock.isLocked() or (work and self._lock.tryLock(0)):
            self._writer.start_next(lambda task: _write(path, work))
        elif work:
            self._warn(f"{path.parent} cannot be written.")

    def _warn(self, why: str) -> None:
        if not self.warned:
            self.failed.emit(f"No copy of your work can be kept for a crash, so save often: {why}")
        self.warned = True


def read_draft(path: Path) -> tuple[str, Origin | None]:
    text = path.read_text("utf-8")
    work, found, last = text.rpartition(_ORIGIN)
    if not found or "\n" in last.rstrip("\n"):
        return text, None
    name, original = json.loads(last)
    return work, Origin(Path(name), original)


def _write(path: Path, work: Work | None) -> None:
    if work is None:
        path.unlink(missing_ok=True)
        return
    text_for, origin = work
    last = f"{_ORIGIN}{json.dumps([str(origin.path), origin.text])}\n" if origin else ""
    write_text(path, text_for(path) + last)


def _lock_of(draft: Path) -> QLockFile:
    lock = QLockFile(f"{draft}.lock")
    lock.setStaleLockTime(0)  # stale only once its process has gone
    return lock
