"""The things that a picture of a world can show: one number a state, on a steady scale."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.greedy import largest, ties
from engine.mdp import Array
from engine.model import Model
from engine.scales import power_above, round_range
from engine.snapshot import Snapshot
from engine.worlds.chart import soft_minus_hard
from engine.worlds.grid import Cell, Grid

ARROW_SLACK = 1e-7  # estimates are only as even as their tolerance


@dataclass(frozen=True, eq=False)
class Layer:
    title: str
    values: Array
    low: float
    high: float
    q: Callable[[Array], Array]  # of some states: what arrows are greedy for
    exact: Array | None = None  # to show beside the values
    scale: str = "linear"  # or "diverging", or "log"
    per_action: bool = False
    missing: str = ""  # why there is nothing to show

    def shade(self, values: Array) -> Array:
        """Each value's place on the colour scale, from 0 to 1."""
        if self.scale == "log":
            return np.log(np.maximum(values, 1)) / np.log(self.high)
        return np.clip((values - self.low) / (self.high - self.low), 0, 1)

    def arrows(self, states: Array) -> Array:
        Q = self.q(states)
        return ties(Q, ARROW_SLACK) & np.isfinite(Q)


def layer_of(snapshot: Snapshot, name: str) -> Layer:
    target, values = snapshot.target, snapshot.values
    beside = None if target is None else target.values
    base = Layer("value V", values, *snapshot.value_range, snapshot.q, beside)
    nothing = replace(base, values=np.broadcast_to(np.nan, len(values)), exact=None)
    if name == "q":
        return replace(base, title="action value Q", per_action=True)
    if name == "visits" and snapshot.learner is None:
        return replace(nothing, missing="Planners visit no states. Choose a learner to see visits.")
    if name == "visits" and snapshot.learner:
        visits = snapshot.learner.visits().astype(float)
        return Layer("visits", visits, 1, power_above(visits.max(), 10), base.q, scale="log")
    if name == "margin":
        Q = snapshot.q(np.arange(len(values)))
        with np.errstate(invalid="ignore"):
            runner_up = -np.sort(-Q, axis=1)[:, 1]
            margin = largest(Q) - runner_up
        usual = np.sort(margin[np.isfinite(margin)])  # a few huge leads should not set the scale
        return Layer(
            "best action's lead", margin, 0, round_range(usual[: len(usual) * 3 // 4])[1], base.q
        )
    if name == "soft-hard":
        gain = soft_minus_hard(snapshot.model.keys, values)
        exact = None if target is None else soft_minus_hard(snapshot.model.keys, target.values)
        return _diverging("soft − hard", gain, base, round_range(np.abs(gain))[1], exact)
    if name in ("exact", "error") and target is None:
        why = "hidden." if snapshot.concealed else "being worked out…"
        return replace(
            nothing, missing=f"The exact answer is {why}", q=lambda s: base.q(s) * np.nan
        )
    if name == "exact" and target:
        return replace(base, title="exact value", values=target.values, q=target.q_of, exact=None)
    if name == "error":
        size = max(round_range(np.abs(snapshot.error))[1], 1e-9)
        return _diverging("estimate − exact", snapshot.error, base, size, None)
    return base


def chance_layer(snapshot: Snapshot, title: str, chances: Array) -> Layer:
    return Layer(title, chances, 0, 1, snapshot.q)


def table_layer(model: Model, theirs: Array, right: Array) -> Layer:
    """Somebody's own values, with the right ones beside them."""
    blank = np.full(len(model.actions), np.nan)
    return Layer("your value", theirs, *round_range(right), lambda s: s[:, None] * blank, right)


def on_one_scale(layers: list[Layer]) -> list[Layer]:
    low, high = min(layer.low for layer in layers), max(layer.high for layer in layers)
    return [replace(layer, low=low, high=high) for layer in layers]


def _diverging(title: str, values: Array, base: Layer, size: float, exact: Array | None) -> Layer:
    return Layer(title, values, -size, size, base.q, exact, "diverging")


def cells_of(model: Model, nodes: Sequence[int] | Array) -> list[Cell]:
    """Where states and endings lie on a grid."""
    n = model.n_states
    keys = (model.keys[node] if node < n else model.ending_keys[node - n] for node in nodes)
    return [Grid.cell(int(key)) for key in keys]
