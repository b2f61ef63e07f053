"""What a kind of world gives to the window: a picture, and a tab with its editor."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from PySide6.QtWidgets import QStackedWidget, QWidget

from rlgui.engine.mdp import Array
from rlgui.engine.runs import Layer, Snapshot, layer_of
from rlgui.engine.worlds import Model, Sheet
from rlgui.widgets import Picture, button, column, holding, row
from rlgui.workbench.bench import Bench
from rlgui.workbench.panes import Panes, PaneView
from rlgui.workbench.surface import SurfacePicture, SurfaceView
from rlgui.worker.jobs import Job


@dataclass
class WorldPicture(Picture):
    model: Model | None
    layer: Layer | None
    flagged: Sequence[int] = ()  # states to point out,
    flag_name: str = ""  # and why
    tags: Mapping[int, str] = field(default_factory=dict, kw_only=True)  # words to put on, by key
    is_pane: bool = field(default=False, kw_only=True)  # one of several, with little room

    def as_pane(self) -> Self:
        return replace(self, is_pane=True)

    def alone(self) -> Self:
        """A pane, with the whole picture to itself."""
        return replace(self, is_pane=False)

    def with_policy_of(self, snapshot: Snapshot) -> Self:
        """If the layer's arrows are not enough to show a policy."""
        return self

    def as_chart(self) -> Self:
        """With its policy alone, if it has a map of that beside its values."""
        return self

    def with_route_of(self, snapshot: Snapshot) -> Self:
        """With the greedy way from the start, if it can draw one."""
        return self

    def with_agent_of(self, snapshot: Snapshot) -> Self:
        return self


class WorldTab(QWidget):
    still_views: tuple[str, ...] = ()  # which cannot be animated
    policy_suffixes: tuple[str, ...] = ()  # of files that Open takes for a policy while it shows

    def __init__(self, bench: Bench, view: PaneView) -> None:
        super().__init__()
        self.bench, self.document, self.job = bench, bench.document, Job(self)
        self.view, self.surface, self.stack = view, SurfaceView(), QStackedWidget()
        for each in view, self.surface:
            self.stack.addWidget(each)
            each.chosen.connect(bench.focus_on)
        self.setLayout(column(bench))
        self.job.failed.connect(bench.banner.say)
        bench.changed.connect(self.draw)

    @property
    def world_tab(self) -> Self:
        """The window asks each of its pages for the one that it holds."""
        return self

    def draw(self) -> None:
        raise NotImplementedError

    def show_pictures(self, pictures: Sequence[WorldPicture], sheets: list[Sheet]) -> None:
        """One for each pane; or their layers as surfaces, if that view is chosen."""
        bench, layers = self.bench, [picture.layer for picture in pictures if picture.layer]
        shown: Sequence[Any] = pictures
        if in_3d := bench.view == "3d" and bool(layers):
            shown = [SurfacePicture(sheets, layer, self.surface.angle, True) for layer in layers]
        for picture in pictures:
            picture.tags = bench.pointed_out
        whole = next(iter(shown), None)
        if len(shown) > 1:
            whole = Panes.joining(bench.side.titles(bench.snapshots), shown, bench.side.focus)
        self.stack.setCurrentIndex(in_3d)
        view = self.surface if in_3d else self.view
        view.turns = bench.panels.turns if bench.at_speed else None
        view.show_picture(whole, bench.waiting)

    def picture(self) -> Any:
        return (self.surface if self.stack.currentIndex() else self.view).picture

    def animation(self, shown: Any) -> Callable[[Snapshot], Picture]:
        """How one pane's picture looks at any moment of its run. Any thread may ask."""
        view = self.bench.view

        def at(moment: Snapshot) -> Picture:
            picture = replace(shown, layer=layer_of(moment, view))
            return picture if view == "3d" else replace(picture, flagged=()).with_agent_of(moment)

        return at

    def adopt_policy(self, model: Model, actions: Array, text: str) -> None:
        """As the one named "painted". The text is kept as it is, to fit other rules too."""
        self.bench.edit(lambda setup: replace(setup, painted=text), "import")

    def policy_buttons(self) -> QWidget:
        """To put the user's own policy to use."""
        evaluate = button("Evaluate it", lambda: self._use_painted("policy-evaluation"))
        improve = button("Improve it", lambda: self._use_painted("policy-iteration"))
        return holding(row(evaluate, improve))

    def _use_painted(self, algorithm: str) -> None:
        self.bench.edit(lambda setup: setup.using(algorithm).but(policy="painted"), "options")
        self.put_down()
        self.show_greedy(False)
        self.bench.player.play()

    def show_greedy(self, greedy: bool) -> None:
        """Greedy actions, or those of the policy being evaluated, if it has that choice."""

    def show_route(self, shown: bool) -> None:
        """The greedy way from the start, if it can draw one."""

    def put_down(self, *keeping: str) -> None:
        """Any other tool in hand, so that a click only selects."""

    def toggle_route(self) -> None:
        pass

    def shut_down(self) -> None:
        self.job.close()
        self.bench.shut_down()
