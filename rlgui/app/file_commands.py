"""New, Open, Save, and bringing in other people's files. Nothing open is lost without asking."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QMimeData, QObject, QTimer
from PySide6.QtWidgets import QApplication

from rlgui.app.check_dialog import CheckDialog
from rlgui.app.environment_dialog import EnvironmentDialog
from rlgui.app.text_dialogs import EpisodesDialog
from rlgui.compare.results_view import Opening
from rlgui.engine.experiments import Experiment, read_experiment
from rlgui.engine.runs import Setup, built_in_worlds, load_setup, read_setup
from rlgui.engine.support import InputError, kind_of, place, read_text
from rlgui.engine.worlds.exchange import Imported, make_world, parse_import, read_import, read_mdp
from rlgui.engine.worlds.graph.editing import blank_graph
from rlgui.engine.worlds.grid import Draft
from rlgui.widgets import ask, ask_settings, ask_to_open, ask_to_save
from rlgui.widgets.controls import Answer
from rlgui.workbench import Document, Origin
from rlgui.worker.jobs import Job
from rlgui.worker.threads import message_for
from rlgui.worlds import kind_for
from rlgui.worlds.grid.import_dialog import ImportDialog
from rlgui.worlds.grid.size_dialog import NewGrid

if TYPE_CHECKING:
    from rlgui.app.window import Window

MOST_RECENT = 8


class FileCommands(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window, self.new = window, NewGrid()
        self.reader = Job(self)  # a large map takes too long to read between two frames
        self.reader.done.connect(self._preview)
        self.reader.failed.connect(window.say)
        window.grid.wants_new.connect(partial(self.guarded, self.new_grid))
        window.mdp.wants_new.connect(partial(self.guarded, self.new_mdp))
        window.lessons.to_compare.connect(self.open_experiment)
        for bench in window.benches:
            bench.wants_preset.connect(self.open)
        for tab in window.editors:
            tab.document.drafts.failed.connect(window.say)
        window.figures.to_compare.connect(self.open_experiment)
        for runner in window.compare.runner, window.figures.runner:
            runner.opened.connect(self.open_run)

    def guarded(self, act: Callable[[], object]) -> None:
        try:
            act()
        except Exception as error:
            self.window.say(message_for(error))

    def new_grid(self) -> None:
        if new := ask_settings(self.window, "New grid", self.new):
            self.new = new
            if self.show(Setup.of(new.grid())) and new.shape == "blank":
                self.window.grid.brushes.buttons["Goal"].click()

    def new_mdp(self) -> None:
        self.show(Setup.of(blank_graph()))

    def import_environment(self) -> None:
        dialog = EnvironmentDialog(self.window)
        if dialog.exec():
            name, settings = dialog.chosen
            self.reader.start(lambda task: Imported(make_world(name, settings), []))
        dialog.deleteLater()

    def open_dialog(self) -> None:
        title = "Open a world, an experiment or a lesson, or import a map or an MDP"
        if path := ask_to_open(self.window, title):
            self.open(path)

    def open(self, source: str | Path) -> None:
        """A preset's name, or any file that rlgui can make sense of."""
        self.guarded(partial(self._open, source))

    def _open(self, source: str | Path) -> None:
        window = self.window
        if isinstance(source, str):
            self.show(load_setup(source), preset=source * (source in built_in_worlds()))
        elif source.suffix.lower() == ".toml":
            kind = kind_of(source)
            if kind in ("lesson", "figure"):
                page: Any = window.lessons if kind == "lesson" else window.figures
                page.open(source)
                window.tabs.setCurrentWidget(page)
            else:
                self._open_file(source, read_setup if kind == "world" else read_experiment)
            self._remember(source)
        elif source.suffix.lower() in getattr(
            window.tabs.currentWidget(), "policy_suffixes", ()
        ) and not _is_an_mdp(source):
            self.import_policy(source)
        else:
            self.reader.start(lambda task: read_import(source))

    def _open_file(self, path: Path, parse: Callable[[Path, str], Any]) -> None:
        def read() -> tuple[Any, Origin]:
            with place(path):
                text = read_text(path)
            return parse(path, text), Origin(path.resolve(), text)

        tab = self._tab_for(read()[0])  # a bad file is refused before anything is asked
        if self.may_drop(tab):
            content, origin = read()  # again, as the answer may have been to save this very file
            if self._tab_for(content) is not tab:
                raise InputError(f"{path}: has changed meanwhile; open it again.")
            tab.document.replace(content, origin)
            self.window.tabs.setCurrentWidget(tab)

    def open_run(self, opening: Opening) -> None:
        """One run of an experiment, to its end. If only its world is open, that stays open."""
        tab = self._tab_for(setup := opening.setup)
        now = tab.bench.document.setup
        if now.world == setup.world and not (now.label or now.beside or now.pins or now.plots):
            tab.document.apply(replace(setup, painted=setup.painted or now.painted), "options")
            tab.bench.restart()
            self.window.tabs.setCurrentWidget(tab)
        elif not self.show(setup):
            return
        if opening.key is not None:
            tab.bench.select(opening.key)
        tab.show_greedy(opening.greedy)
        tab.bench.finish()

    def open_experiment(self, experiment: Experiment) -> None:
        if self.may_drop(self.window.compare):
            self.window.compare.borrow(experiment)
            self.window.tabs.setCurrentWidget(self.window.compare)

    def _tab_for(self, content: Setup | Experiment) -> Any:
        if isinstance(content, Experiment):
            return self.window.compare
        return self.window.worlds[kind_for(content.world).title]

    def show(self, setup: Setup, preset: str = "", kept: bool = True) -> bool:
        tab = self._tab_for(setup)
        if not self.may_drop(tab):
            tab.bench.show_setup()
            return False
        tab.bench.document.replace(setup, None, preset, kept)
        self.window.tabs.setCurrentWidget(tab)
        return True

    def paste(self) -> None:
        self.receive(QApplication.clipboard().mimeData())

    def receive(self, data: QMimeData | None) -> None:
        """Something pasted or dropped."""
        if data and data.hasUrls() and data.urls()[0].isLocalFile():
            # Later, so that a question does not hold up the program that it was dragged from.
            QTimer.singleShot(0, self, partial(self.open, Path(data.urls()[0].toLocalFile())))
        elif data and (text := data.text()).strip():
            self.reader.start(lambda task: parse_import(text))
        else:
            self.window.say(
                "There is nothing to paste. Copy the text of a map or of a table, or a file, first."
            )

    def _preview(self, draft: Draft | Imported) -> None:
        if isinstance(draft, Imported):
            if self.show(Setup.of(draft.world), kept=False) and draft.notes:
                self.window.say(" ".join(draft.notes))
            return
        dialog = ImportDialog(self.window, draft)
        if dialog.exec() and dialog.grid:
            self.show(Setup.of(dialog.grid), kept=False)
        dialog.deleteLater()

    def import_policy(self, path: Path | None = None) -> None:
        bench = self.window.bench
        if bench is None or bench.player.snapshot is None:
            raise InputError("The world is not ready yet, so a policy cannot be read for it.")
        model = bench.player.snapshot.model
        if path := path or ask_to_open(self.window, "Import a policy or a Blackjack chart"):
            with place(path):
                actions, notes = model.world.read_policy(model, text := read_text(path))
            assert self.window.world_tab
            self.window.world_tab.adopt_policy(model, actions, text)
            if notes:
                self.window.say(" ".join(notes))

    def give_episodes(self) -> None:
        bench = self.window.bench
        assert bench
        dialog = EpisodesDialog(self.window, bench.setup.world)
        if dialog.exec():
            world = dialog.world
            if dialog.is_implied:
                same = bench.setup.world.kind == world.kind
                self.show(
                    replace(bench.document.setup, world=world) if same else Setup.of(world),
                    kept=False,
                )
            else:
                bench.edit(lambda setup: _learning_from(replace(setup, world=world)), "episodes")
                bench.restart()
        dialog.deleteLater()

    def check_answer(self) -> None:
        assert self.window.bench
        dialog = CheckDialog(self.window, self.window.bench.setup)
        dialog.exec()
        dialog.deleteLater()

    def save(self, tab: Any = None, ask: bool = False) -> bool:
        """False if the user thought better of it."""
        tab = tab or self.window.tabs.currentWidget()
        document: Document = tab.document
        path, name = document.path, str(document.path or document.untitled)
        if ask or path is None:
            path = ask_to_save(self.window, "Save", name, (".toml",))
        if path and document.would_lose_changes_to(path):
            path = self._ask_about_conflict(path)
        if path:
            document.save(path)
            self._remember(path)
        return path is not None

    def _ask_about_conflict(self, path: Path) -> Path | None:
        """Where to save after all, if anywhere."""
        text = f"“{path.name}” has been changed outside this window since it was opened."
        text += " Saving over it would lose that change."
        captions = {Answer.Save: "Keep both…", Answer.Yes: "Replace it"}
        answer = ask(self.window, text, Answer.Save | Answer.Yes | Answer.Cancel, captions)
        if answer != Answer.Save:
            return path if answer == Answer.Yes else None
        copy = path.with_stem(f"{path.stem} (mine)")
        chosen = ask_to_save(self.window, "Save", str(copy), (".toml",))
        return chosen if chosen and chosen.resolve() != path.resolve() else None

    def may_drop(self, tab: Any) -> bool:
        if not tab.document.unsaved:
            return True
        self.window.tabs.setCurrentWidget(tab)
        question = f"Save the changes to “{tab.document.name}”?"
        answer = ask(self.window, question, Answer.Save | Answer.Discard | Answer.Cancel)
        try:
            return answer == Answer.Discard or (answer == Answer.Save and self.save(tab))
        except InputError as error:
            self.window.say(str(error))
            return False

    def recover(self) -> None:
        for tab in reversed(self.window.editors):
            if found := tab.document.recover():
                self.window.tabs.setCurrentWidget(tab)
                self.window.say(" ".join(found))

    def recent(self) -> list[str]:
        return [name for name in str(self.window.settings.value("recent", "")).split("\n") if name]

    def shut_down(self) -> None:
        self.reader.close()

    def _remember(self, path: Path) -> None:
        names = dict.fromkeys([str(path.resolve()), *self.recent()])
        self.window.settings.setValue("recent", "\n".join(list(names)[:MOST_RECENT]))


def _learning_from(setup: Setup) -> Setup:
    """With a learner, that goes through the episodes once."""
    if not setup.world.given:
        return setup
    setup = setup if setup.algorithm.samples else setup.using("td-prediction")
    return setup.but(episodes=None, steps=None)


def _is_an_mdp(path: Path) -> bool:
    with place(path):
        return read_mdp(path) is not None
