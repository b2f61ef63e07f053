"""What a tab is working on: its undo history, its file, and whether closing would lose work."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from rlgui.engine.experiments import Experiment, experiment_text, read_experiment
from rlgui.engine.runs import Setup, read_setup, setup_text
from rlgui.engine.support import InputError, is_file, read_text, with_comments, write_text
from rlgui.workbench.drafts import Drafts, Origin, Work, read_draft


class Change(QUndoCommand):
    def __init__(self, document: "Document", content: Any, text: str, gesture: object) -> None:
        super().__init__(text)
        self.document, self.gesture = document, gesture
        self.before, self.after = document.content, content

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
    edited = Signal(object)  # with the content as it was before
    replaced = Signal()
    saved = Signal()
    untitled: str  # the name to offer for its file

    def __init__(
        self, tab: QObject, content: Any, kind: str, home: Path | None, preset: str = ""
    ) -> None:
        super().__init__(tab)
        self.content, self.preset = content, preset
        self.kept = content  # what can be had again from a file or a preset, if anything
        self.origin: Origin | None = None
        self.history = QUndoStack(self, undoLimit=500)
        self.drafts = Drafts(self, home, kind, self._work)

    @staticmethod
    def read(path: Path, text: str) -> Any:
        raise NotImplementedError

    @staticmethod
    def write(path: Path, content: Any) -> str:
        raise NotImplementedError

    @property
    def path(self) -> Path | None:
        return self.origin.path if self.origin else None

    @property
    def name(self) -> str:
        return self.path.name if self.path else self.content.title or "Untitled"

    @property
    def unsaved(self) -> bool:
        """Whether closing would lose work."""
        return bool(self.content != self.kept)

    def apply(self, content: Any, text: str, gesture: object = None) -> None:
        """Changes with the same `gesture` are one step of the history."""
        if content != self.content:
            self.history.push(Change(self, content, text, gesture))

    def become(self, content: Any) -> None:
        before, self.content = self.content, content
        self.drafts.note_change()
        self.edited.emit(before)

    def replace(
        self, content: Any, origin: Origin | None = None, preset: str = "", kept: bool = True
    ) -> None:
        self.content, self.origin, self.preset = content, origin, preset
        self.kept = content if kept else None
        self.history.clear()
        self.drafts.note_change()
        self.replaced.emit()

    def would_lose_changes_to(self, path: Path) -> bool:
        """Whether this is its own file, and something else has written to that since."""
        if self.origin is None or not is_file(path) or path.resolve() != self.origin.path:
            return False
        return _text_of(path) != self.origin.text

    def save(self, path: Path) -> None:
        typed = self.origin.text if self.origin else ""
        typed = _text_of(path) or typed if self.would_lose_changes_to(path) else typed
        write = partial(self.write, path)
        text = with_comments(write(self.content), typed, lambda text: write(self.read(path, text)))
        write_text(path, text)
        self.origin, self.kept, self.preset = Origin(path.resolve(), text), self.content, ""
        self.drafts.note_change()
        self.saved.emit()

    def recover(self) -> list[str]:
        """Take over the newest draft of a window that no longer runs, and say what was found."""
        said, found = list[str](), False
        for path in self.drafts.abandoned():
            if found:
                return [*said, "Older work is waiting too, and comes back at the next launch."]
            try:
                text, origin = read_draft(path)
                content = self.read(path, text)
            except (ValueError, OSError) as error:
                said.append(f"Unsaved work is kept, but cannot be opened: {error}")
                continue
            if found := self.drafts.adopt(path):
                self.replace(content, origin, kept=False)
                said.append("This unsaved work was recovered from a window that did not close.")
        return said

    def _work(self) -> Work | None:
        content, write = self.content, self.write
        return (lambda path: write(path, content), self.origin) if self.unsaved else None


class WorldDocument(Document):
    untitled = "world.toml"
    read, write = staticmethod(read_setup), staticmethod(setup_text)  # type: ignore[assignment]

    @property
    def setup(self) -> Setup:
        return self.content

    @property
    def unsaved(self) -> bool:
        """Trying out rules on a preset is not work, and the algorithm's options are work only
        where there is a file to keep them. Names and plots that were set by hand always are."""
        if self.kept is None or self.path:
            return super().unsaved
        other_rules = not self.preset and self.setup.world != self.kept.world
        return other_rules or _handmade(self.setup) != _handmade(self.kept)


class ExperimentDocument(Document):
    untitled = "experiment.toml"
    read, write = staticmethod(read_experiment), staticmethod(experiment_text)  # type: ignore[assignment]
    content: Experiment


def _handmade(setup: Setup) -> tuple[Any, ...]:
    labels = [run.label for run in setup.runs if run.label]
    return setup.painted, setup.world.drawing, setup.plots, labels


def _text_of(path: Path) -> str | None:
    try:
        return read_text(path)
    except InputError:
        return None
