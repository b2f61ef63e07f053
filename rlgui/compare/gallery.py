"""An experiment's final pictures, side by side."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rlgui.engine.experiments import Flip, Results
from rlgui.engine.runs import Layer, Snapshot, layer_of
from rlgui.engine.support import number
from rlgui.workbench import Panes, Title
from rlgui.workbench.surface import SurfacePicture
from rlgui.worlds import picture_of


class Gallery(Panes):
    MOST = 12

    @classmethod
    def of(cls, titled: Sequence[tuple[str, Snapshot, Layer]], view: str = "values") -> "Gallery":
        pictures = [
            picture_of(snapshot.model, layer).with_policy_of(snapshot)
            for _, snapshot, layer in titled
        ]
        if view == "chart":
            pictures = [picture.as_chart() for picture in pictures]
        elif view == "route":
            pairs = zip(pictures, titled, strict=True)
            pictures = [picture.with_route_of(snapshot) for picture, (_, snapshot, _) in pairs]
        elif view != "values":
            pictures = [picture_of(snapshot.model, layer) for _, snapshot, layer in titled]
        if view == "3d" and not any(layer.missing for _, _, layer in titled):
            pictures = [SurfacePicture(each.model.sheets, layer) for _, each, layer in titled]
        return cls.joining([Title(title) for title, _, _ in titled], pictures)

    @classmethod
    def of_results(cls, results: Results, concealed: bool = False) -> "Gallery":
        titled = []
        for line in results.lines[: cls.MOST]:
            snapshot = line.snapshot.without_exact() if concealed else line.snapshot
            layer = results.layer_of(line, concealed)
            if results.experiment.view in ("values", "route"):
                finite = layer.values[np.isfinite(layer.values)]  # they may be far from exact
                low, high = finite.min(initial=layer.low), finite.max(initial=layer.high)
                layer = replace(layer, low=low, high=high)
            titled.append((results.title_of(line), snapshot, layer))
        view = results.experiment.view
        return cls.of(titled, "values" if view == "plot" else view)

    @classmethod
    def of_flip(cls, flip: Flip) -> "Gallery":
        """The optimal policy on each side, with the states that flip marked."""
        sides = zip(("just below", "just above"), flip.solved, strict=True)
        at = number(flip.value, 5)
        gallery = cls.of([(f"{side} {at}", s, layer_of(s, "exact")) for side, s in sides])
        for picture in gallery.pictures:
            assert picture.model
            picture.flagged = [picture.model.state(label) for label, _, _ in flip.changes[:500]]
            picture.flag_name = "flips here"
        return gallery
