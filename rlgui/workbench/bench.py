"""What the tabs of all worlds share: a document, its run, and the panels around it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QInputDialog, QTabBar, QWidget

from rlgui.engine.runs import Setup, Snapshot, load_setup, title_of_world
from rlgui.engine.support import InputError
from rlgui.widgets import Form, Policy, SidePanel, column, having, row, split
from rlgui.widgets.controls import Banner, Choice, Story, heading
from rlgui.workbench.algorithm_panel import AlgorithmPanel
from rlgui.workbench.document import WorldDocument
from rlgui.workbench.panels import Panels, Subject
from rlgui.workbench.player import WALKING_PACE, Player
from rlgui.workbench.transport import Transport
from rlgui.worker.compiling import compiler


class Bench(QWidget):
    changed = Signal()  # the picture needs drawing again
    wants_preset = Signal(str)

    def __init__(self, name: str, presets: list[str], views: Sequence[str], drafts: Path) -> None:
        super().__init__()
        first = load_setup(presets[0])
        self.document = WorldDocument(self, first, name, drafts, presets[0])
        self.player, self.view_names = Player(self), list(views)
        self.snapshot: Snapshot | None = None  # as the user may see it
        self.concealed = self.loaded = False
        self.selected: int | None = None  # a state's key

        self.presets = Choice("Preset", {each: title_of_world(each) for each in presets})
        world = first.world  # whose usual options stay in sight
        self.rules, self.banner = Form(world.main_options, "More rules"), Banner()
        self.algorithm, self.transport = AlgorithmPanel(tuple(world.usual_run)), Transport()
        self.views = having(QTabBar(expanding=False, drawBase=False), accessibleName="View")
        for view in views:
            self.views.addTab("3-D" if view == "3d" else view.capitalize())
        self.story, self.panels = Story(), Panels(self)

        self.presets.activated.connect(lambda: self.wants_preset.emit(self.presets.currentData()))
        self.rules.changed.connect(self._set_rule)
        self.algorithm.changed.connect(lambda new, drag: self.document.apply(new, "options", drag))
        self.algorithm.refused.connect(self.banner.say)
        self.views.currentChanged.connect(self.refresh)
        self.document.edited.connect(self._edited)
        self.document.replaced.connect(self.restart)
        self.document.saved.connect(self.show_setup)
        self.player.arrived.connect(self.refresh)
        self.player.failed.connect(self._failed)
        self.player.switched.connect(self.transport.show_playing)
        self.transport.reset.connect(self.restart)
        self.transport.stepped.connect(self.player.step)
        self.transport.toggled.connect(self.toggle)
        self.transport.finished.connect(self.finish)
        self.transport.paced.connect(self.player.set_pace)
        self.transport.sought.connect(self.player.seek)

    def arrange(self, world: list[Any], above: list[Any], picture: QWidget, *beside: Any) -> None:
        """A tab puts its own controls and picture among the shared ones."""
        algorithm = heading("Algorithm")
        algorithm.setContentsMargins(0, 8, 0, 0)
        side = SidePanel(heading("World"), self.presets, *world, algorithm, self.algorithm)
        top = column(row(self.views, None, *above), self.banner, picture, self.story)
        picture.setSizePolicy(Policy.Expanding, Policy.Expanding)
        middle = split(Qt.Orientation.Vertical, top, row(*self.panels.plots), 0.76)
        right = column(*beside, self.panels.inspector)
        whole = split(Qt.Orientation.Horizontal, middle, right, 0.73)
        layout = column(row(side, whole), self.transport)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.show_setup()

    @property
    def view(self) -> str:
        return self.view_names[self.views.currentIndex()]

    def choose_view(self, name: str) -> None:
        self.views.setCurrentIndex(self.view_names.index(name))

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

    def edit(self, make: Callable[[Setup], Setup], text: str, gesture: object = None) -> None:
        try:
            self.document.apply(make(self.document.setup), text, gesture)
        except InputError as error:
            self.show_setup()
            self.banner.say(str(error))

    def tell(self, headline: str) -> None:
        """Put a sentence under the picture: this one, or else what just happened."""
        self.story.tell(headline or (self.snapshot.story if self.snapshot else ""))

    def select(self, key: int | None) -> None:
        self.selected = key
        self.refresh()

    def conceal(self, concealed: bool) -> None:
        self.concealed = concealed
        self.refresh()

    def toggle(self) -> None:
        if self.player.playing:
            self.player.pause()
        else:
            self.player.play()

    def take_steps(self) -> None:
        question = f"How many {self.player.unit}s?"
        steps, chosen = QInputDialog.getInt(self, "Take k steps", question, 3, 1, 2**31 - 1)
        if chosen:
            self.player.step(steps)

    def finish(self) -> None:
        self.player.play(hurry=True)

    def restart(self) -> None:
        if self.loaded:  # a message from the launch is still to be read
            self.banner.hide()
        self.show_setup()
        self.loaded = True
        self.player.load(self.document.setup)
        self.refresh()

    def show_setup(self) -> None:
        setup = self.document.setup
        self.presets.setPlaceholderText(self.document.name)
        self.presets.select(self.document.preset if setup.world.title else None)
        self.rules.show_values(setup.world, without=setup.world.unused_options)
        self.algorithm.show_setup(setup)
        speed = inf if setup.world.short_episodes else 500  # steps a second
        self.transport.offer(setup.algorithm, speed if setup.algorithm.samples else 5)

    def refresh(self) -> None:
        snapshot = self.player.snapshot
        self.snapshot = snapshot.without_exact() if snapshot and self.concealed else snapshot
        self.transport.show_position(self.snapshot)
        if self.snapshot:
            algorithm = self.snapshot.algorithm
            self.algorithm.form.explain_auto(algorithm.automatic(), algorithm.unusual())
        subject = self.document.setup.algorithm, self.snapshot, self.state
        self.panels.show(Subject(*subject, busy=not self.player.idle, at_speed=self.at_speed))
        self.changed.emit()

    @property
    def settled(self) -> bool:
        """Whether all that was asked for is on screen."""
        return self.loaded and self.player.idle and not self.panels.owed

    def shut_down(self) -> None:
        self.loaded = True
        self.panels.timer.stop()
        self.player.close()
        self.document.drafts.close()

    def showEvent(self, event: QShowEvent) -> None:
        # Not before the tab is seen, and drawn once: loading Numba holds up the interpreter.
        if not self.loaded:
            self.refresh()
            QTimer.singleShot(40, self, lambda: None if self.loaded else self.restart())

    def hideEvent(self, event: QHideEvent) -> None:
        if self.player.playing and not event.spontaneous():
            self.player.pause()

    def _set_rule(self, name: str, value: object, drag: object) -> None:
        self.edit(lambda old: replace(old, world=old.world.with_rule(name, value)), name, drag)

    def _edited(self, before: Setup) -> None:
        setup = self.document.setup
        now = setup if setup.uses_painted else replace(setup, painted=before.painted)
        same_run = now == before and not self.player.broken
        redrawn = setup.world.keeps_estimates and now == replace(before, world=setup.world)
        if not (same_run or redrawn):
            self.restart()
            return
        if not same_run:
            self.banner.hide()
            self.player.edit(setup)
        self.show_setup()
        self.refresh()

    def _failed(self, message: str) -> None:
        self.banner.say(message[:1].upper() + message[1:])
        self.refresh()
