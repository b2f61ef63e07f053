"""What the tabs of all worlds share: a document, its runs, and the panels around them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import QInputDialog, QWidget

from rlgui.engine.runs import Play, Setup, Snapshot, layer_of, load_setup
from rlgui.engine.runs.plain_names import capitalised
from rlgui.engine.support import InputError
from rlgui.widgets import Form, Policy, SidePanel, card, column, em, having, row
from rlgui.widgets.controls import Banner, Story, heading
from rlgui.workbench.document import WorldDocument
from rlgui.workbench.frame import Frame
from rlgui.workbench.panels import Panels, Subject
from rlgui.workbench.pins import is_from_the_start
from rlgui.workbench.player import WALKING_PACE, Player
from rlgui.workbench.side_by_side import SideBySide
from rlgui.workbench.transport import Transport
from rlgui.workbench.view_bar import ViewBar
from rlgui.workbench.world_list import Thumbnail, WorldList
from rlgui.worker.compiling import compiler


class Bench(QWidget):
    changed = Signal()  # the picture needs drawing again
    picked = Signal(int)  # the key of a state that the user has clicked
    wants_preset = Signal(str)

    def __init__(
        self,
        name: str,
        presets: list[str],
        views: Sequence[str],
        drafts: Path | None,
        thumbnail: Thumbnail,
    ) -> None:
        super().__init__()
        first = load_setup(presets[0])
        self.document = WorldDocument(self, first, name, drafts, presets[0])
        self.player = Player(self)
        self.snapshots: list[Snapshot] = []  # one for each pane, as the user may see it
        self.unconcealed: list[Snapshot] = []
        self.concealed = self.loaded = False
        self.selected: int | None = None  # a state's key
        self.following = False  # whether the selection moves to each state that is updated
        self.unfinished = ""  # what the world still lacks
        self.invites = True  # the user to press Play, before anything has happened
        self.pointed_out: Mapping[int, str] = {}  # by key

        self.presets, self.view_bar = WorldList(presets, thumbnail), ViewBar(views)
        self.rules, self.banner = Form(first.world.main_options, "More rules"), Banner()
        self.transport, self.panels = Transport(), Panels(self)
        self.side = SideBySide(self, tuple(first.world.usual_run))
        self.algorithm, self.views = self.side.algorithm, self.view_bar.tabs
        self.task, self.story = having(Story(1.1), role="faint"), Story(2.1)

        self.presets.activated.connect(lambda: self.wants_preset.emit(self.presets.currentData()))
        self.rules.changed.connect(self._set_rule)
        self.views.currentChanged.connect(self.refresh)
        self.panels.restyled.connect(self.side.restyle)
        self.document.edited.connect(self._edited)
        self.document.replaced.connect(self._opened)
        self.document.saved.connect(self.show_setup)
        self.player.arrived.connect(self._arrived)
        self.player.failed.connect(self._failed)
        self.player.switched.connect(self.transport.show_playing)
        self.transport.reset.connect(self.restart)
        self.transport.stepped.connect(self.step)
        self.transport.toggled.connect(self.toggle)
        self.transport.finished.connect(self.finish)
        self.transport.pinned.connect(self.side.pins.toggle)
        self.transport.paced.connect(self.player.set_pace)
        self.transport.sought.connect(self.player.seek)

    def arrange(
        self,
        world: list[Any],
        above: list[Any],
        picture: QWidget,
        *beside: Any,
        tools: Sequence[QWidget] = (),
    ) -> None:
        """A tab puts its own controls and picture among the shared ones."""
        controls = SidePanel(
            card(row(heading("World"), None, *tools, spacing=0), self.presets, *world),
            self.side.card,
        )
        self.bar = QWidget()
        self.bar.setLayout(row(self.view_bar, *above))
        picture.setSizePolicy(Policy.Expanding, Policy.Expanding)
        stage = card(self.bar, self.banner, self.task, picture, self.story)
        self.panels.inspector.put_above(*beside)
        parts = {"inspector": self.panels.inspector, "curves": self.panels.curves}
        self.frame = Frame(stage, self.transport, controls=controls, **parts)
        self.frame.changed.connect(self._rearranged)
        self.setLayout(column(self.frame))
        self.show_setup()

    @property
    def setup(self) -> Setup:
        """Of the run in focus, as it would be alone."""
        return self.document.setup.runs[self.side.run]

    @property
    def snapshot(self) -> Snapshot | None:
        """Of the pane in focus."""
        return self.snapshots[self.side.focus] if self.snapshots else None

    @property
    def view(self) -> str:
        return self.view_bar.names[self.views.currentIndex()]

    def choose_view(self, name: str) -> None:
        self.views.setCurrentIndex(self.view_bar.names.index(name))

    def next_view(self) -> None:
        """The next one that has something to show."""
        names, now = self.view_bar.names, self.views.currentIndex()
        for i in sorted(self.view_bar.offered, key=lambda i: i <= now):
            withheld = names[i] == "mine" or (names[i] == "termination" and self.concealed)
            if self.snapshot and not withheld and not layer_of(self.snapshot, names[i]).missing:
                self.views.setCurrentIndex(i)
                return

    @property
    def state(self) -> int | None:
        """The selected one."""
        if self.snapshot is None or self.selected is None:
            return None
        return s if (s := int(self.snapshot.model.find(self.selected))) >= 0 else None

    @property
    def at_speed(self) -> bool:
        """Whether single steps pass too quickly to be followed."""
        return self.player.playing and (self.player.hurrying or self.player.speed > WALKING_PACE)

    @property
    def waiting(self) -> str:
        """Why there is no snapshot yet, if that is going to take a while."""
        if self.snapshot or self.player.broken or compiler.everything.is_set():
            return ""
        return "Compiling for this computer. That happens only once, and takes a few seconds…"

    @property
    def settled(self) -> bool:
        """Whether all that was asked for is on screen."""
        return (
            self.loaded
            and self.player.idle
            and not (self.panels.owed or self.panels.turns.waiting or self.side.pins.job.busy)
        )

    def own_episode(self, play: Play | None) -> Play | None:
        """That one, for as long as the world stays the same."""
        if self.snapshot is None:
            return None
        return play if play and play.model is self.snapshot.model else Play(self.snapshot.model)

    def unit_of(self, snapshot: Snapshot) -> str:
        """What a step is, in its run."""
        return snapshot.algorithm.step_units[: self.player.size + 1][-1]

    def edit(self, make: Callable[[Setup], Setup], text: str, gesture: object = None) -> None:
        """Change the run in focus. A change to its world reaches all."""
        self.change(lambda whole: whole.with_run(self.side.run, make(self.setup)), text, gesture)

    def change(self, make: Callable[[Setup], Setup], text: str, gesture: object = None) -> None:
        try:
            self.document.apply(make(self.document.setup), text, gesture)
        except InputError as error:
            self.show_setup()
            self.banner.say(str(error))

    def tell(self, headline: str, of_the_run: bool = True) -> None:
        """Put a sentence under the picture: this one, or else what just happened."""
        text = headline or self._story()
        if len(self.snapshots) > 1 and self.document.setup.beside and text and of_the_run:
            text = f"{self.side.names[self.side.focus]}: {text}"
        self.story.tell(text)

    def _story(self) -> str:
        if self.snapshot is None:
            return ""
        if self.snapshot.algorithm.tick or self.snapshot.curves.edits:
            return self.snapshot.story
        if len(self.snapshots) > 1 and self.document.setup.pins:
            algorithm = self.snapshot.algorithm
            return f"{algorithm.title}, after more and more {algorithm.unit}s."
        if self.frame.presenting:
            return self.task.text()
        return self.snapshot.story if self.invites else ""

    def select(self, key: int | None) -> None:
        self.selected = key
        self.refresh()

    def pick(self, key: int) -> None:
        """The user's own choice, which the selection then stays on."""
        self.following = False
        self.select(key)
        self.picked.emit(key)

    def point_out(self, texts: Mapping[int, str]) -> None:
        self.pointed_out = texts
        self.refresh()

    def focus_on(self, pane: int) -> None:
        self.side.focus_on(pane)

    def conceal(self, concealed: bool) -> None:
        self.concealed = concealed
        self.refresh()

    def show_panels(self, names: Collection[str]) -> None:
        self.frame.show_only(names)

    def present(self, actions: Sequence[QAction]) -> None:
        """With these beside the transport; with none, no longer."""
        if bool(actions) != self.frame.presenting:
            self.bar.setVisible(not actions)
            self.story.lines = 1.3 if actions else 2.1
            self.transport.present(actions)
            self.panels.single = 0 if actions else None
            self.frame.present(bool(actions))
            self.refresh()

    def toggle(self) -> None:
        if self.player.broken and self.unfinished:
            self.banner.say(f"It cannot run yet. {self.unfinished}")
        elif self.player.playing:
            self.player.pause()
        else:
            self.following = self.player.speed <= WALKING_PACE
            self.player.play()

    def step(self, steps: int) -> None:
        self.following = True
        self.player.step(steps)

    def take_steps(self) -> None:
        question = f"How many {self.transport.unit.currentData().replace(' or', 's or')}s?"
        steps, chosen = QInputDialog.getInt(self, "Take k steps", question, 3, 1, 2**31 - 1)
        if chosen:
            self.player.step(steps)

    def finish(self) -> None:
        self.following = False
        self.player.play(hurry=True)

    def restart(self) -> None:
        if self.loaded:  # a message from the launch is still to be read
            self.banner.hide()
        self.loaded, self.following = True, False
        self.player.load(self.document.setup)
        self.show_setup()
        self.refresh()

    def show_setup(self) -> None:
        setup = self.document.setup
        world, algorithms = setup.world, [run.algorithm for run in setup.runs]
        self.presets.show_world(
            world, self.document.name, self.document.preset if world.title else None
        )
        self.rules.first = world.main_options
        self.rules.show_values(world, without=world.unused_options)
        self.task.tell(f"{world.task} {world.schedule}".strip())
        self.side.show_setup()
        self.transport.offer(algorithms, world.pace if all(a.samples for a in algorithms) else 5)

    def refresh(self) -> None:
        whole = self.unconcealed = self.side.panes()
        self.snapshots = [each.without_exact() for each in whole] if self.concealed else whole
        self.transport.show_position(self.player.snapshots)
        if self.snapshot:
            algorithm = self.snapshot.algorithm
            self.algorithm.form.explain_auto(algorithm.automatic(), algorithm.unusual())
            self.view_bar.offer({name for each in whole for name in each.algorithm.layers})
        if not self.frame.has_curves and any(each.algorithm.tick for each in whole):
            self.frame.has_curves = True
            self.frame.arrange()
        self._show_panels()
        self.changed.emit()

    def shut_down(self) -> None:
        self.loaded = True
        self.panels.timer.stop()
        self.panels.turns.close()
        self.side.pins.job.close()
        self.player.close()
        self.document.drafts.close()

    def showEvent(self, event: QShowEvent) -> None:
        # Not before the tab is seen, and drawn once: loading Numba holds up the interpreter.
        if not self.loaded:
            self.refresh()
            QTimer.singleShot(40, self, lambda: None if self.loaded else self._opened())

    def hideEvent(self, event: QHideEvent) -> None:
        if self.player.playing and not event.spontaneous():
            self.player.pause()

    def _rearranged(self) -> None:
        # Where the picture is squeezed, the words above it go first.
        self.task.setVisible(not self.frame.presenting and self.frame.stage_width > em(self, 30))
        self._show_panels()
        self.changed.emit()

    def _show_panels(self) -> None:
        pace = not self.player.idle, self.at_speed
        self.panels.show(
            Subject(self.document.setup, self.snapshots, self.snapshot, self.state, *pace)
        )

    def _arrived(self) -> None:
        snapshot, self.unfinished = self.player.snapshots[self.side.run], ""
        if self.following and self.player.size == 0 and not self.at_speed:
            s = snapshot.algorithm.last_updated()
            self.selected = self.selected if s is None else int(snapshot.model.keys[s])
        self.side.follow()
        self.refresh()

    def _opened(self) -> None:
        self.side.focus, self.frame.has_curves = 0, False
        self.frame.arrange()
        self.restart()
        self.side.pins.rest_on_one()

    def _set_rule(self, name: str, value: object, drag: object) -> None:
        self.edit(lambda old: replace(old, world=old.world.with_rule(name, value)), name, drag)

    def _edited(self, before: Setup) -> None:
        setup, last = self.document.setup, self.player.snapshot
        now, then = _as_run(setup), _as_run(before)
        same_runs = now == then and (not self.player.broken or setup.world.is_unfinished)
        redrawn = setup.world.keeps_estimates and now == [
            replace(r, world=now[0].world) for r in then
        ]
        # Pinned moments are of a run from its start, so with them no estimates carry over.
        if setup.pins and not (same_runs and last and is_from_the_start(last, setup)):
            self.restart()
            self.side.pins.rest_on_one()
        elif not (same_runs or redrawn):
            self.restart()
        else:
            if not same_runs:
                self.banner.hide()
                self.player.edit(setup)
            self.show_setup()
            self.refresh()

    def _failed(self, message: str) -> None:
        # An unfinished drawing is no error, and a banner would move it under the mouse.
        if self.document.setup.world.is_unfinished:
            self.unfinished = capitalised(message)
        else:
            self.banner.say(capitalised(message))
        self.refresh()


def _as_run(setup: Setup) -> list[Setup]:
    """Its runs, without what makes no difference to them."""
    return [
        replace(
            run,
            world=run.world.without_looks(),
            label="",
            painted=run.painted if run.uses_painted else "",
        )
        for run in setup.runs
    ]
