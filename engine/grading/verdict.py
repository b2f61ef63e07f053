"""Check my answer: which values of a table differ from the right ones, and the likely reason."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..algorithms.machinery import policy_option
from ..mdp import Array
from ..runs import Setup
from ..support import Check, Declared, InputError, carry_on, count, number, option
from ..worlds import Model, find_states, not_states
from .likely_causes import Answer, Question, likely_cause
from .value_tables import Table


class CheckOptions(Declared):
    policy: str = policy_option("optimal", "Values of", "The policy whose values these are")
    sweeps: int | None = option(
        None, "After sweep", "Compare with this sweep. Auto: with the final values.", ge=0
    )
    order: Literal["synchronous", "in-place"] = option(
        "synchronous", "Sweep order", "Of those sweeps."
    )
    tolerance: float | None = option(
        None, "Tolerance", "How far a value may be off. Auto: the table's rounding.", ge=0
    )
    partial: bool = option(False, "Partial check", "Accept a table that leaves states out.")


@dataclass(frozen=True, eq=False)
class Verdict:
    """Arrays follow the order of the model's states."""

    model: Model
    theirs: Array  # NaN where the table gives none
    right: Array
    differs: Array
    ok: bool
    sentences: list[str]


def check_values(
    setup: Setup, table: Table, asked: CheckOptions, check: Check = carry_on
) -> Verdict:
    """Compare with the exact values of a policy, or with those after a number of sweeps from 0."""
    model = Model(setup.world, check)
    question = Question(model, asked.policy, setup.painted, asked.sweeps, asked.order)
    answer, remarks, turned = _placed_either_way(question, table, asked.tolerance)
    answer, given = replace(answer, tolerance=asked.tolerance), ~np.isnan(answer.values)
    if not given.any():
        raise InputError("the table gives no value for any state of this world.")
    right = question.values()
    differs = answer.differs(right, question.settled)

    compared, ok = count(int(given.sum()), "value"), not differs.any() and not turned
    sentences = _comparison(question, answer, right, differs, compared)
    if (missing := ~given & np.isfinite(right)).any():
        first = model.label(int(missing.argmax()))
        gap = f"no value for {count(int(missing.sum()), 'state')}, first {first}"
        if ok and not asked.partial:
            hint = f"What it has is right ({compared}), and a partial check would pass that."
            ok, sentences = False, [f"The table is incomplete: it has {gap}.", hint]
        else:
            sentences.append(f"The table has {gap}.")
    if endless := int(np.count_nonzero(~given & np.isinf(right))):
        sentences.append(f"Rightly without a number, as none is finite: {count(endless, 'state')}.")
    if unknown := int(np.isnan(right).sum()):
        ok = False
        sentences.append(f"Not checked, as floating point cannot tell: {count(unknown, 'state')}.")
    if differs.any() and not (table.labels or model.world.table_shape) and model.n_states > 1:
        order = [model.label(s) for s in model.observed_states[:5].tolist() if s >= 0]
        remarks.append(
            f"The list was read in the order {', '.join(order)}{', …' * (model.n_states > 5)}."
        )
    if turned:
        sentences.insert(0, "The table is transposed; it was compared with its rows as columns.")
    return Verdict(model, answer.values, right, differs, ok, [*sentences, *table.notes, *remarks])


def _comparison(
    question: Question, answer: Answer, right: Array, differs: Array, compared: str
) -> list[str]:
    rounding = answer.rounding[~np.isnan(answer.values)].max()
    if not differs.any():
        used = rounding > 1e-6 and not answer.is_coarse(right).any()
        within = f", within the table's rounding of ±{rounding:g}" if used else ""
        within = within if answer.tolerance is None else f", within ±{answer.tolerance:g}"
        return [f"{compared} compared: all agree with {question}{within}."]
    gaps = np.abs(answer.values[differs] - right[differs])
    s = int(np.flatnonzero(differs)[np.argmax(gaps)])
    if answer.differs(right, question.settled, strict=False).any():
        cause = likely_cause(question, answer)
    else:
        size = number(np.abs(right).max(where=np.isfinite(right), initial=0), 2)
        cause = (
            f"Rounding to ±{rounding:g} cannot tell right from wrong where the values reach "
            f"only {size}; give more digits."
        )
    return [
        f"{differs.sum():,} of {compared} differ{'s' * int(differs.sum() == 1)} from {question}.",
        f"The furthest is at {question.model.label(s)}: {number(answer.values[s], 7)} "
        f"instead of {number(right[s], 7)}.",
        cause,
    ]


def _placed_either_way(
    question: Question, table: Table, tolerance: float | None
) -> tuple[Answer, list[str], bool]:
    """A list goes by Gymnasium's numbers, unless it only fits, or is only right, in the order of
    the states with the terminal ones last, which is that of results and of arrays."""
    model, n = question.model, question.model.n_states
    is_list = not table.labels and table.values.size == max(table.values.shape)
    if not (is_list and table.values.size in (n, len(model.all_keys))):
        return _placed(model, table)
    in_order = Answer(table.values.ravel()[:n], table.rounding.ravel()[:n]), list[str](), False
    try:
        usual = _placed(model, table)
    except InputError:
        return in_order
    wrong = [
        replace(placed[0], tolerance=tolerance).differs(question.values(), question.settled).any()
        for placed in (usual, in_order)
    ]
    return in_order if wrong[0] > wrong[1] else usual


def _placed(model: Model, table: Table) -> tuple[Answer, list[str], bool]:
    """The table's number for each state, remarks, and whether it only fits transposed."""
    both, n = np.stack([table.values, table.rounding], axis=-1), model.n_states
    if table.labels:
        states = find_states(model, table.labels, table.lines)
        placed = np.full((n, 2), np.nan)
        placed[states[states >= 0]] = both[states >= 0]
        return Answer(*placed.T), not_states(table.labels, states), False

    plane, (numbers, n_observations) = model.world.table_shape, model.world.observations(model)
    shape = plane or (n_observations, 1)
    size = shape[0] * shape[1]
    if sorted(both.shape[:2]) == [1, n_observations]:  # the last may be no cell, but the end
        both = both.reshape(-1, 1, 2)[:size]
    for cells in _readings(both):
        is_flat = 1 in cells.shape[:2]
        if cells.shape[:2] == shape or (is_flat and cells.size == 2 * size):
            cells, turned = cells.reshape(*shape, 2), False
        elif is_flat and cells.size == 2 * n:
            return Answer(*cells.reshape(n, 2).T), [], False
        elif cells.shape[:2] == shape[::-1]:
            cells, turned = cells.swapaxes(0, 1), True
        else:
            continue
        flat = cells.reshape(-1, 2)
        values, rounding = flat[numbers[:n]].T
        answer = Answer(values, rounding, cells if plane else None)
        others = plane and np.delete(np.nan_to_num(flat[:, 0]), numbers[:n]).any()
        remark = "The cells in which the agent never decides were not compared."
        return answer, [remark] if others else [], turned

    forms = "{} × {}, or a list of {:,} cells or ".format(*shape, size) if plane else "a list of "
    raise InputError(
        "the table has {} × {} numbers; ".format(*table.values.shape)
        + f"it should be {forms}{n:,} states, or have the columns state and value."
    )


def _readings(cells: Array) -> list[Array]:
    """The table as it is, and without a first row or column that only numbers the others."""

    def counts_up(line: Array) -> bool:
        return len(line) > 0 and line[0] in (0, 1) and bool((np.diff(line) == 1).all())

    values, readings = cells[..., 0], [cells]
    if counts_up(values[0, 1:]) and counts_up(values[1:, 0]):
        readings.append(cells[1:, 1:])
    if counts_up(values[0]):
        readings.append(cells[1:])
    if counts_up(values[:, 0]):
        readings.append(cells[:, 1:])
    return readings
