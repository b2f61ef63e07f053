"""Taking what is on screen away: as a picture, a table or an animation."""

from concurrent.futures import Future, wait
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QImage
from PySide6.QtWidgets import QApplication, QMenu, QProgressDialog

from rlgui.engine.experiments import Results
from rlgui.engine.runs import Animation, Result, Snapshot, animated, run_names
from rlgui.engine.support import InputError
from rlgui.engine.worlds.exchange import EXPORTS, export_world
from rlgui.export import figures
from rlgui.export.data_files import (
    DATA,
    PICTURES,
    save_figure,
    save_result,
    save_results,
    save_side_by_side,
)
from rlgui.export.figures import Figure
from rlgui.widgets import (
    ON_WHITE,
    GraphPicture,
    Ink,
    Plot,
    ask_settings,
    ask_to_save,
    ink_of,
    key_for,
)
from rlgui.workbench import Panes, pictures_in, run_titles
from rlgui.worker.jobs import Job, Task

if TYPE_CHECKING:
    from rlgui.app.window import Window


class ExportCommands(QObject):
    white: QAction

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window, self.job, self.pace = window, Job(self), Animation().pace
        self.progress: QProgressDialog | None = None
        self.folder = Path()
        self.job.progressed.connect(self._progressed)
        self.job.done.connect(self._close_progress)
        self.job.done.connect(self._tell)
        self.job.failed.connect(self._close_progress)
        self.job.failed.connect(window.say)

    @property
    def ink(self) -> Ink:
        return ON_WHITE if self.white.isChecked() else ink_of()

    def shown(self) -> list[Snapshot] | Results:
        bench, runner = self.window.bench, self.window.runner
        shown = bench.snapshots if bench else runner and runner.view.results
        if not shown:
            raise InputError("There is nothing to export yet.")
        return shown

    def title(self) -> str:
        if not isinstance(shown := self.shown(), Results):
            return figures.title_of(shown)
        return getattr(self.window.runner, "title", shown.title)

    def picture(self) -> Figure:
        title, runner = self.title(), self.window.runner
        front: Any = self.window.world_tab or (runner and runner.view)
        self.window.repaint()  # a picture knows what it has room for once it is painted
        return Figure(title, front.picture().for_export(), self.ink)

    def curves(self) -> Figure:
        title, shown = self.title(), self.shown()
        if isinstance(shown, Results):
            assert self.window.runner
            graphs = self.window.runner.view.graphs()
        else:
            assert self.window.bench
            graphs = self.window.bench.panels.graphs()
        return Figure(title, GraphPicture(graphs), self.ink)

    def offer_plot(self, plot: Plot, at: QPoint) -> None:
        """The menu of one plot."""
        bench, menu = self.window.bench, QMenu(self.window)
        graph = bench.panels.whole_graph(plot) if bench else plot.shown_graph()

        def figure() -> Figure:
            return Figure(self.title(), GraphPicture([graph]), self.ink)

        commands = {
            "Export this plot…": lambda: self._save(figure(), "Export plot", "plot"),
            "Copy this plot": lambda: QApplication.clipboard().setImage(figure().image()),
        }
        for text, act in commands.items():
            menu.addAction(text).triggered.connect(
                lambda _, act=act: self.window.files.guarded(act)
            )
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(at)

    def _ask(self, title: str, name: str, forms: tuple[str, ...]) -> Path | None:
        """Beside the open file, or else where the last export went."""
        own = self.window.document and self.window.document.path
        start = own.with_name(f"{own.stem} {name}") if own else self.folder / name
        path = ask_to_save(self.window, title, str(start), forms)
        self.folder = path.parent if path else self.folder
        return path

    def _save(self, figure: Figure, title: str, name: str) -> None:
        if path := self._ask(title, name, PICTURES):
            figure.save(path)

    def copy_picture(self) -> None:
        QApplication.clipboard().setImage(self.picture().image())

    def copy_curves(self) -> None:
        QApplication.clipboard().setImage(self.curves().image())

    def save_picture(self) -> None:
        self._save(self.picture(), "Export picture", "picture")

    def save_curves(self) -> None:
        shown, figure = self.shown(), self.curves()
        if path := self._ask("Export curves", "curves", (*PICTURES, ".csv")):
            if path.suffix.lower() == ".csv":
                self._write(path, shown, "curves")
            else:
                figure.save(path)

    def save_table(self) -> None:
        shown = self.shown()
        forms = DATA if isinstance(shown, list) else (".csv", ".json")
        if path := self._ask("Export table", "table", forms):
            self._write(path, shown, "values")

    def save_world(self) -> None:
        assert self.window.bench
        world = self.window.bench.setup.world
        if path := self._ask("Export transitions or arrays", "transitions", EXPORTS):
            self._start(lambda task: export_world(path, world), "Writing…")

    def save_animation(self) -> None:
        tab, shown, ink = self.window.world_tab, self.shown(), self.ink
        assert tab and isinstance(shown, list)
        if tab.bench.view in tab.still_views:
            raise InputError("This view cannot be animated. Choose another one first.")
        # As far as the picture has come, or to the end if it has not begun, or was edited.
        last = (
            None if shown[0].curves.edits else max(each.algorithm.count for each in shown) or None
        )
        animation = ask_settings(
            self.window, "Export animation", Animation(last=last, pace=self.pace)
        )
        if not animation or not (path := self._ask("Export animation", "run", (".gif",))):
            return
        setup, self.pace = tab.document.setup, animation.pace
        panes = pictures_in(self.picture().picture)
        if setup.pins:  # the run itself is shown, with the room that it would have alone
            panes = [panes[0].alone()]
        pictures_at, names = list(map(tab.animation, panes)), run_names(setup.runs)

        def figure_at(moments: list[Snapshot]) -> Figure:
            moments = [each.without_exact() for each in moments] if shown[0].concealed else moments
            pictures = [at(moment) for at, moment in zip(pictures_at, moments, strict=True)]
            whole = (
                Panes.joining(run_titles(names, moments), pictures) if setup.beside else pictures[0]
            )
            return Figure(figures.title_of(moments), whole, ink)

        def work(task: Task) -> None:
            frames: list[Any] = []
            for moments in animated(setup.runs, shown[0].model, animation, task.check):
                image: Future[QImage] = Future()  # pyqtgraph draws only on the window's thread
                task.report((figure_at(moments), image, len(frames)))
                while not wait([image], 0.05).done:
                    task.check()
                frames.append(figures.gif_frame(image.result()))
            figures.save_gif(path, frames, animation.pace, task.check)

        self._start(work, "Drawing the animation…")

    def shut_down(self) -> None:
        self.job.close()

    def _write(self, path: Path, shown: list[Snapshot] | Results, show: str) -> None:
        if isinstance(shown, Results):
            if self.window.runner and self.window.runner.concealed:
                key = key_for("hide")
                raise InputError(f"These numbers hold the exact answer. Show it first ({key}).")
            tab = self.window.figures
            if self.window.runner is tab.runner and tab.figure:
                save_figure(path, tab.figure, tab.runner.latest)
            else:
                save_results(path, shown, show)
        elif len(shown) == 1:
            self._start(lambda task: save_result(path, Result.of(shown[0]), show), "Writing…")
        else:
            assert self.window.bench
            names = [title.name for title in self.window.bench.side.titles(shown)]
            named = zip(names, map(Result.of, shown), strict=True)
            self._start(lambda task: save_side_by_side(path, list(named), show), "Writing…")

    def _start(self, work: Any, text: str) -> None:
        self._close_progress()
        self.progress = QProgressDialog(text, "Cancel", 0, 0, self.window, minimumDuration=300)
        self.progress.setWindowModality(Qt.WindowModality.WindowModal)
        self.progress.canceled.connect(self.job.cancel)
        self.job.start(work)

    def _progressed(self, frame: tuple[Figure, Future[QImage], int]) -> None:
        figure, image, frames = frame
        image.set_result(figure.image(figures.GIF_SCALE))
        if self.progress:
            self.progress.setLabelText(f"Drawing the animation: frame {frames + 1}…")

    def _tell(self, notes: list[str] | None) -> None:
        if notes:
            self.window.say(" ".join(notes))

    def _close_progress(self) -> None:
        if self.progress:
            self.progress.reset()
            self.progress.deleteLater()
        self.progress = None
