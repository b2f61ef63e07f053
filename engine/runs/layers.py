"""The things that a picture of a world can show: one number a state, on a steady scale."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..mdp import Array, largest
from ..support import power_above, round_range
from .snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class Layer:
    title: str
    values: Array
    low: float
    high: float
    q: Callable[[Array], Array]  # of some states
    arrows: Callable[[Array], Array]  # of some states: the actions to draw
    exact: Array | None = None  # to show beside the values
    arrows_name: str = "greedy actions"
    scale: str = "linear"  # or "diverging", or "log"; "flat" if there is nothing to tell apart
    per_action: bool = False
    symbol: str = "Q"  # of what `q` gives
    missing: str = ""  # why there is nothing to show
    initial: float | None = None  # to show where there is no estimate yet
    traces: Array | None = None  # each state's eligibility, to show behind its number
    probabilities: Callable[[Array], Any] | None = None  # of some states' actions: size the arrows
    links: Callable[[Array], Array] | None = None  # of some states: a learned model's transitions

    def shown(self, states: Array) -> Array:
        """The numbers to colour these states by."""
        values = self.values.take(states)
        return values if self.initial is None else np.where(np.isnan(values), self.initial, values)

    def shade(self, values: Array) -> Array:
        """Each value's place on the colour scale, from 0 to 1."""
        if self.scale == "log":
            return np.log(np.maximum(values, 1)) / np.log(self.high)
        return np.clip((values - self.low) / (self.high - self.low), 0, 1)


WHY_NOT = {
    **dict.fromkeys(("q", "margin"), "This method learns V, and has no action values."),
    "visits": "Planners visit no states. Choose a learner to see visits.",
    "traces": "This run has no eligibility traces. They need a λ above 0.",
    "model": "This method learns no model.",
    "policy": "This method does not act by learned probabilities. Softmax and REINFORCE do.",
}


def layer_of(snapshot: Snapshot, name: str, greedy: bool = False) -> Layer:
    """Its arrows are those of the policy that the values belong to, or on request `greedy`."""
    target, values, algorithm = snapshot.target, snapshot.values, snapshot.algorithm
    beside = None if target is None else target.values
    base = Layer("value V", values, *snapshot.value_range, algorithm.q, snapshot.arrows, beside)
    if snapshot.concealed and name in ("values", "chart") and not np.nan_to_num(values).any():
        base = replace(base, scale="flat")
    if name in WHY_NOT and name not in algorithm.layers:
        return _nothing(base, WHY_NOT[name])
    if name == "3d" and not any(sheet.smooth for sheet in snapshot.model.sheets):
        return _nothing(base, "A surface needs states that lie in a plane.")
    if name == "q":
        return replace(base, title="action value Q", per_action=True)
    if name == "policy":
        pi: Any = algorithm.probabilities
        likeliest = largest(pi())
        layer = _another(base, "largest probability π", likeliest, 0, 1)
        allowed = snapshot.model.mdp.allowed
        layer = replace(layer, q=lambda s: np.where(allowed[s], pi(s), np.nan), symbol="π")
        return replace(layer, per_action=True, arrows_name="the likeliest action")
    if algorithm.learns_policy and name != "exact":
        base = replace(
            base, probabilities=algorithm.probabilities, arrows_name="the likeliest action"
        )
    if name == "exact" and target:
        base = replace(base, q=target.q_of, arrows=target.arrows)
    policy = algorithm.policy
    its_own = not (name == "exact" and algorithm.controls)
    if policy is not None and its_own and not (greedy and algorithm.has_q):
        base = replace(base, arrows=lambda states: policy[states] > 0, arrows_name="the policy π")
    if name == "visits":
        visits = algorithm.visits().astype(float)
        top = power_above(visits.max(), 10)
        return replace(_another(base, "visits", visits, 1, top), scale="log")
    if name == "traces" and (traces := algorithm.traces()) is not None:
        shown = _another(
            base, "eligibility trace", traces.max(axis=1), 0, max(np.ceil(traces.max()), 1)
        )
        arrows = (lambda states: traces[states] > 0) if algorithm.has_q else _no_arrows
        return replace(shown, arrows=arrows, arrows_name="actions with a trace")
    if name == "model":
        return _model_layer(snapshot, base)
    if name == "margin":
        Q = algorithm.q()
        with np.errstate(invalid="ignore"):
            runner_up = -np.sort(np.c_[-Q, np.full(len(Q), np.nan)], axis=1)[:, 1]
            margin = largest(Q) - runner_up
        usual = np.sort(margin[np.isfinite(margin)])  # a few huge leads should not set the scale
        top = round_range(usual[: len(usual) * 3 // 4])[1]
        return _another(base, "greedy action's lead", margin, 0, top)
    if name in snapshot.model.world.layers:
        (title, derive), keys = snapshot.model.world.layers[name], snapshot.model.keys
        numbers, exact = derive(keys, values), None if beside is None else derive(keys, beside)
        return _diverging(title, numbers, base, round_range(np.abs(numbers))[1], exact)
    if name in ("exact", "error") and target is None:
        why = "hidden." if snapshot.concealed else "being worked out…"
        return _nothing(base, f"The exact answer is {why}")
    if name == "exact" and target:
        return replace(base, title="exact value", values=target.values, exact=None)
    if name == "error":
        size = max(round_range(np.abs(snapshot.error))[1], 1e-9)
        return _diverging("estimate − exact", snapshot.error, base, size, None)
    if (eligibility := algorithm.traces()) is not None:
        base = replace(base, traces=eligibility.max(axis=1).clip(max=1))
    return replace(base, initial=algorithm.initial or None) if algorithm.samples else base


def _model_layer(snapshot: Snapshot, base: Layer) -> Layer:
    algorithm, mdp = snapshot.algorithm, snapshot.model.mdp

    def links(states: Array) -> Array:
        """Rows of state, action, next state, and whether the world can still do that."""
        rows = algorithm.learned_transitions(states)
        assert rows is not None
        for row in rows:
            possible = np.minimum(mdp.next_state[mdp.transitions(row[0], row[1])], mdp.n_states)
            row[3] = row[2] in possible
        return rows

    known = np.count_nonzero(tried := algorithm.tried(), axis=1)
    layer = _another(base, "actions in the model", np.where(known, known, np.nan), 0, mdp.n_actions)
    return replace(layer, arrows=tried.__getitem__, arrows_name="actions tried", links=links)


def probability_layer(base: Layer, title: str, probabilities: Array) -> Layer:
    return _another(base, title, probabilities, 0, 1)


def table_layer(theirs: Array, right: Array) -> Layer:
    """Somebody's own values, with the right ones beside them."""
    return Layer("your value", theirs, *round_range(right), _no_arrows, _no_arrows, right)


def on_one_scale(layers: list[Layer]) -> list[Layer]:
    shown = [layer for layer in layers if not layer.missing and layer.scale != "flat"] or layers
    low, high = min(layer.low for layer in shown), max(layer.high for layer in shown)
    return [replace(layer, low=low, high=high, scale=shown[0].scale) for layer in layers]


def _another(base: Layer, title: str, values: Array, low: float, high: float) -> Layer:
    return replace(base, title=title, values=values, low=low, high=high, exact=None)


def _diverging(title: str, values: Array, base: Layer, size: float, exact: Array | None) -> Layer:
    return replace(_another(base, title, values, -size, size), exact=exact, scale="diverging")


def _nothing(base: Layer, why: str) -> Layer:
    values = np.broadcast_to(np.nan, len(base.values))
    return replace(
        base, values=values, exact=None, arrows=_no_arrows, probabilities=None, missing=why
    )


def _no_arrows(states: Array) -> Array:
    return np.zeros((len(states), 1), bool)
