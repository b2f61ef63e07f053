"""The update log: the latest updates as they were made, for the inspector to put into words."""

from typing import Any, NamedTuple

import numpy as np

from ...mdp import Array
from ...support import record, term
from ...worlds import Model

# new = old + step_size × (reward + discount × next_value − old), during the run's `step`,
# which was this `transition` of the world.
UPDATE = record(
    "old reward discount next_value step_size new", "step state action source transition"
)
RETURN, BOOTSTRAP, TRACE, PLANNED, ORDINARY, WEIGHTED, FIRST_TABLE, SECOND_TABLE = range(8)
EXPECTED, PREFERENCE = 8, 9  # over a learned model's transitions; of a policy's preference
WHOLE_RETURNS, BOOTSTRAPS = (RETURN, ORDINARY, WEIGHTED), (BOOTSTRAP, FIRST_TABLE, SECOND_TABLE)
LOG_LENGTH = 512


class Notation(NamedTuple):
    """A target's three parts, in LaTeX."""

    next_value: str = r"\text{next value}"
    reward: str = "R"
    discount: str = r"\gamma"


def describe_update(model: Model, update: Any) -> tuple[str, str, str]:
    """What was updated, its target, and the sum."""
    old, reward, discount, next_value, alpha, new = map(term, update.item()[:6])
    target = update["reward"] + update["discount"] * update["next_value"]
    table = {FIRST_TABLE: "Q₁", SECOND_TABLE: "Q₂", PREFERENCE: "H"}.get(update["source"], "Q")
    state, a = model.label(update["state"]), update["action"]
    what = f"V({state})" if a < 0 else f"{table}({state}; {model.actions[a]})"
    if update["source"] == PREFERENCE:
        why = f"γᵗδ = {discount}, and the gradient of ln π is {next_value}"
        return what, why, f"{old} + {alpha} × {discount} × {next_value} = {new.strip('()')}"
    td_target = f"target = {reward} + {discount} × {next_value}"
    kind, why = {
        RETURN: ("", f"return = {reward} + {discount} × {next_value}"),
        TRACE: (", by its eligibility trace", f"target = {old} + the TD error {next_value}"),
        PLANNED: (", from the model", td_target),
        EXPECTED: (", from the means of all that it has seen there", td_target),
        ORDINARY: (", ordinary", f"weight × return = {discount} × {next_value}"),
        WEIGHTED: (", weighted", "the step size is its share of the weights; return"),
    }.get(update["source"], ("", td_target))
    result = f"{old} + {alpha} × ({term(target)} − {old}) = {new.strip('()')}"
    return what + kind, f"{why} = {term(target)}", result


def returns_in(updates: Array) -> list[tuple[int, float]]:
    """The states that learned from a whole return, each with that return."""
    updates = updates[np.isin(updates["source"], (RETURN, WEIGHTED))]
    targets = updates["reward"] + updates["discount"] * updates["next_value"]
    return list(zip(updates["state"].tolist(), targets.tolist(), strict=True))
