"""Taking what is on screen away: as a picture, a table or an animation."""

from concurrent.futures import Future, wait
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QImage
from PySide6.QtWidgets import QApplication, QProgressDialog

from rlgui.compare.graphs import experiment_graphs
from rlgui.engine.experiments import Results
from rlgui.engine.runs import Result, Snapshot
from rlgui.engine.support import InputError
from rlgui.export import figures
from rlgui.export.data_files import DATA, PICTURES, save_result, save_results
from rlgui.export.figures import Figure
from rlgui.widgets import ON_WHITE, GraphPicture, Ink, ask_to_save, ink_of, key_for
from rlgui.worker.jobs import Job, Task

if TYPE_CHECKING:
    from rlgui.app.window import Window


class ExportCommands(QObject):
    white: QAction

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window, self.job = window, Job(self)
        self.progress: QProgressDialog | None = None
        self.job.progressed.connect(self._progressed)
        self.job.done.connect(self._close_progress)
        self.job.failed.connect(self._close_progress)
        self.job.failed.connect(window.say)

    @property
    def ink(self) -> Ink:
        return ON_WHITE if self.white.isChecked() else ink_of(self.window)

    def shown(self) -> Snapshot | Results:
        bench, runner = self.window.bench, self.window.runner
        shown = bench.snapshot if bench else runner and runner.view.results
        if not shown:
            raise InputError("There is nothing to export yet.")
        return shown

    def picture(self) -> Figure:
        shown, runner = self.shown(), self.window.runner
        front: Any = runner.view if runner else self.window.tabs.currentWidget()
        self.window.repaint()  # a picture knows what it has room for once it is painted
        return Figure(shown.title, front.picture().for_export(), self.ink)

    def curves(self) -> Figure:
        if isinstance(shown := self.shown(), Snapshot):
            return figures.figure_of(shown, "curves", self.ink)
        assert self.window.runner
        graphs = experiment_graphs(shown, self.window.runner.concealed)
        return Figure(shown.title, GraphPicture(graphs), self.ink)

    def copy_picture(self) -> None:
        QApplication.clipboard().setImage(self.picture().image())

    def copy_curves(self) -> None:
        QApplication.clipboard().setImage(self.curves().image())

    def save_picture(self) -> None:
        figure = self.picture()
        if path := ask_to_save(self.window, "Export picture", "picture", PICTURES):
            figure.save(path)

    def save_curves(self) -> None:
        shown, figure = self.shown(), self.curves()
        if path := ask_to_save(self.window, "Export curves", "curves", (*PICTURES, ".csv")):
            if path.suffix.lower() == ".csv":
                self._write(path, shown, "curves")
            else:
                figure.save(path)

    def save_table(self) -> None:
        shown = self.shown()
        forms = DATA if isinstance(shown, Snapshot) else (".csv", ".json")
        if path := ask_to_save(self.window, "Export table", "table", forms):
            self._write(path, shown, "values")

    def save_animation(self) -> None:
        shown, ink = self.shown(), self.ink
        tab: Any = self.window.tabs.currentWidget()
        assert isinstance(shown, Snapshot)
        if tab.bench.view in tab.still_views:
            raise InputError("This view cannot be animated. Choose another one first.")
        if not (path := ask_to_save(self.window, "Export animation", "run", (".gif",))):
            return
        picture_at = tab.animation(self.picture().picture)

        def work(task: Task) -> None:
            frames: list[Any] = []
            for moment in figures.moments(shown, task.check):
                image: Future[QImage] = Future()  # pyqtgraph draws only on the window's thread
                task.report((Figure(moment.title, picture_at(moment), ink), image, len(frames)))
                while not wait([image], 0.05).done:
                    task.check()
                frames.append(figures.gif_frame(image.result()))
            figures.save_gif(path, frames, task.check)

        self._start(work, "Drawing the animation…", figures.FRAMES + 1)

    def shut_down(self) -> None:
        self.job.close()

    def _write(self, path: Path, shown: Snapshot | Results, show: str) -> None:
        if isinstance(shown, Results):
            if self.window.runner and self.window.runner.concealed:
                key = key_for("hide")
                raise InputError(f"These numbers hold the exact answer. Show it first ({key}).")
            save_results(path, shown, show)
        else:
            self._start(lambda task: save_result(path, Result.of(shown), show), "Writing…", 0)

    def _start(self, work: Any, text: str, steps: int) -> None:
        self._close_progress()
        self.progress = QProgressDialog(text, "Cancel", 0, steps, self.window, minimumDuration=300)
        self.progress.setWindowModality(Qt.WindowModality.WindowModal)
        self.progress.canceled.connect(self.job.cancel)
        self.job.start(work)

    def _progressed(self, frame: tuple[Figure, Future[QImage], int]) -> None:
        figure, image, frames = frame
        image.set_result(figure.image(figures.GIF_SCALE))
        if self.progress:
            self.progress.setValue(frames)

    def _close_progress(self) -> None:
        if self.progress:
            self.progress.reset()
            self.progress.deleteLater()
        self.progress = None
