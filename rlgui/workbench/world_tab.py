"""What a kind of world gives to the window: a picture, and a tab with its editor."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from PySide6.QtWidgets import QStackedWidget, QWidget

from rlgui.engine.mdp import Array
from rlgui.engine.runs import Layer, Snapshot, layer_of
from rlgui.engine.worlds import Model, Sheet
from rlgui.widgets import Picture, PictureView, column
from rlgui.workbench.bench import Bench
from rlgui.workbench.surface import SurfacePicture, SurfaceView
from rlgui.worker.jobs import Job


@dataclass
class WorldPicture(Picture):
    model: Model | None
    layer: Layer | None
    flagged: Sequence[int] = ()  # states to point out,
    flag_name: str = ""  # and why

    @property
    def aspect(self) -> float:
        """Its width over its height, if there is a choice."""
        return 2.2

    def with_policy_of(self, snapshot: Snapshot, small: bool) -> Self:
        """If the layer's arrows are not enough to show a policy."""
        return self


class WorldTab(QWidget):
    still_views: tuple[str, ...] = ()  # which cannot be animated
    policy_suffixes: tuple[str, ...] = ()  # of files that Open takes for a policy while it shows

    def __init__(self, bench: Bench, view: PictureView) -> None:
        super().__init__()
        self.bench, self.document, self.job = bench, bench.document, Job(self)
        self.view, self.surface, self.stack = view, SurfaceView(), QStackedWidget()
        self.stack.addWidget(view)
        self.stack.addWidget(self.surface)
        self.setLayout(column(bench))
        self.job.failed.connect(bench.banner.say)
        bench.changed.connect(self.draw)

    def draw(self) -> None:
        raise NotImplementedError

    def show_picture(self, picture: WorldPicture | None, sheets: list[Sheet]) -> None:
        """The picture, or its layer as a surface if that view is chosen."""
        layer = picture.layer if picture and self.bench.view == "3d" else None
        self.stack.setCurrentIndex(layer is not None)
        if layer:
            self.surface.show_picture(SurfacePicture(sheets, layer, self.surface.angle, True))
        else:
            self.view.show_picture(picture, self.bench.waiting)

    def picture(self) -> Any:
        return (self.surface if self.stack.currentIndex() else self.view).picture

    def animation(self, shown: Any) -> Callable[[Snapshot], Picture]:
        """How this picture looks at any moment of the run. Any thread may ask."""
        view = self.bench.view
        return lambda moment: replace(shown, layer=layer_of(moment, view))

    def adopt_policy(self, model: Model, actions: Array, text: str) -> None:
        """As the one named "painted". The text is kept as it is, to fit other rules too."""
        self.bench.edit(lambda setup: replace(setup, painted=text), "import")

    def show_greedy(self, greedy: bool) -> None:
        """Greedy actions, or those of the policy being evaluated, if it has that choice."""

    def shut_down(self) -> None:
        self.job.close()
        self.bench.shut_down()
