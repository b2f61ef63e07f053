"""The things that a picture of a world can show: one number a state, on a steady scale."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.greedy import largest
from engine.mdp import Array
from engine.model import Model
from engine.scales import power_above, round_range
from engine.snapshot import Snapshot
from engine.worlds.chart import soft_minus_hard
from engine.worlds.grid import Cell, Grid


@dataclass(frozen=True, eq=False)
class Layer:
    title: str
    values: Array
    low: float
    high: float
    q: Callable[[Array], Array]  # of some states
    arrows: Callable[[Array], Array]  # of some states: the actions to draw
    arrows_name: str = "greedy actions"
    exact: Array | None = None  # to show beside the values
    scale: str = "linear"  # or "diverging", or "log"
    per_action: bool = False
    missing: str = ""  # why there is nothing to show
    initial: float | None = None  # to show where there is no estimate yet

    def shown(self, states: Array) -> Array:
        """The numbers to colour these states by."""
        values = self.values.take(states)
        return values if self.initial is None else np.where(np.isnan(values), self.initial, values)

    def shade(self, values: Array) -> Array:
        """Each value's place on the colour scale, from 0 to 1."""
        if self.scale == "log":
            return np.log(np.maximum(values, 1)) / np.log(self.high)
        return np.clip((values - self.low) / (self.high - self.low), 0, 1)


def layer_of(snapshot: Snapshot, name: str, greedy: bool = False) -> Layer:
    """Its arrows are those of the policy that the values belong to, or on request `greedy`."""
    target, values, learner = snapshot.target, snapshot.values, snapshot.learner
    beside = None if target is None else target.values
    base = Layer(
        "value V",
        values,
        *snapshot.value_range,
        snapshot.algorithm.q,
        snapshot.arrows,
        exact=beside,
    )
    if name == "q" and learner and not learner.has_q:
        return replace(_nothing(base), missing="This method learns V, and has no action values.")
    if name == "q":
        return replace(base, title="action value Q", per_action=True)
    if name == "exact" and target:
        base = replace(base, q=target.q_of, arrows=target.arrows)
    policy = snapshot.algorithm.policy
    its_own = not (name == "exact" and snapshot.algorithm.controls)
    if policy is not None and its_own and not (greedy and snapshot.algorithm.has_q):
        base = replace(base, arrows=lambda states: policy[states] > 0, arrows_name="the policy π")
    nothing = _nothing(base)
    if name == "visits" and snapshot.learner is None:
        return replace(nothing, missing="Planners visit no states. Choose a learner to see visits.")
    if name == "visits" and snapshot.learner:
        visits = snapshot.learner.visits().astype(float)
        return replace(
            _another(base, "visits", visits, 1, power_above(visits.max(), 10)), scale="log"
        )
    if name == "margin":
        if not snapshot.algorithm.has_q:
            return layer_of(snapshot, "q")
        Q = snapshot.algorithm.q()
        with np.errstate(invalid="ignore"):
            runner_up = -np.sort(-Q, axis=1)[:, 1]
            margin = largest(Q) - runner_up
        usual = np.sort(margin[np.isfinite(margin)])  # a few huge leads should not set the scale
        return _another(
            base, "best action's lead", margin, 0, round_range(usual[: len(usual) * 3 // 4])[1]
        )
    if name == "soft-hard":
        gain = soft_minus_hard(snapshot.model.keys, values)
        exact = None if target is None else soft_minus_hard(snapshot.model.keys, target.values)
        return _diverging("soft − hard", gain, base, round_range(np.abs(gain))[1], exact)
    if name in ("exact", "error") and target is None:
        why = "hidden." if snapshot.concealed else "being worked out…"
        return replace(nothing, missing=f"The exact answer is {why}")
    if name == "exact" and target:
        return replace(base, title="exact value", values=target.values, exact=None)
    if name == "error":
        size = max(round_range(np.abs(snapshot.error))[1], 1e-9)
        return _diverging("estimate − exact", snapshot.error, base, size, None)
    return replace(base, initial=learner.initial or None) if learner else base


def chance_layer(base: Layer, title: str, chances: Array) -> Layer:
    return _another(base, title, chances, 0, 1)


def table_layer(model: Model, theirs: Array, right: Array) -> Layer:
    """Somebody's own values, with the right ones beside them."""
    blank = np.full(len(model.actions), np.nan)
    return Layer(
        "your value",
        theirs,
        *round_range(right),
        lambda s: s[:, None] * blank,
        _no_arrows,
        exact=right,
    )


def on_one_scale(layers: list[Layer]) -> list[Layer]:
    low, high = min(layer.low for layer in layers), max(layer.high for layer in layers)
    return [replace(layer, low=low, high=high) for layer in layers]


def _another(base: Layer, title: str, values: Array, low: float, high: float) -> Layer:
    return replace(base, title=title, values=values, low=low, high=high, exact=None)


def _diverging(title: str, values: Array, base: Layer, size: float, exact: Array | None) -> Layer:
    return replace(_another(base, title, values, -size, size), exact=exact, scale="diverging")


def _nothing(base: Layer) -> Layer:
    values = np.broadcast_to(np.nan, len(base.values))
    return replace(base, values=values, exact=None, arrows=_no_arrows)


def _no_arrows(states: Array) -> Array:
    return np.zeros((len(states), 1), bool)


def cells_of(model: Model, nodes: Sequence[int] | Array) -> list[Cell]:
    """Where states and endings lie on a grid."""
    n = model.n_states
    keys = (model.keys[node] if node < n else model.ending_keys[node - n] for node in nodes)
    return [Grid.cell(int(key)) for key in keys]
