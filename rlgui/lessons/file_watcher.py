"""Noticing that a file was saved."""

from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal


class FileWatcher(QObject):
    """Many editors save by replacing the file, which ends a watch, so its folder is watched too."""

    saved = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.path, self._seen = Path(), b""
        self._watcher = QFileSystemWatcher(self)
        self._lull = QTimer(self, singleShot=True, interval=120)  # a save is several events
        self._lull.timeout.connect(self._look)
        self._watcher.fileChanged.connect(self._stirred)
        self._watcher.directoryChanged.connect(self._stirred)

    def watch(self, path: Path) -> None:
        self.stop()
        self.path = path
        self._seen = self._content() or b""
        self._watcher.addPaths([str(path), str(path.parent)])

    def stop(self) -> None:
        self._lull.stop()
        if watched := self._watcher.files() + self._watcher.directories():
            self._watcher.removePaths(watched)

    def _stirred(self) -> None:
        self._lull.start()

    def _content(self) -> bytes | None:
        try:
            return self.path.read_bytes()
        except OSError:
            return None

    def _look(self) -> None:
        before = self._seen
        if self._content() is not None:
            self.watch(self.path)
            if self._seen != before:
                self.saved.emit()
