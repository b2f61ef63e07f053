"""A policy as a table of states and actions. Several actions mean an even mix."""

from typing import TYPE_CHECKING

import numpy as np

from ..mdp import Array
from ..support import InputError, Row, count, unknown
from .state_labels import find_states, not_states

if TYPE_CHECKING:
    from .model import Model


def write_policy_table(model: "Model", actions: Array) -> str:
    labels = (f'"{label}"' if "," in label else label for label in model.labels)
    rows = zip(labels, model.action_names(actions), strict=True)
    return "state,policy\n" + "".join(f"{state},{names}\n" for state, names in rows)


def policy_rows(rows: list[Row]) -> list[Row]:
    """Each row's state and actions, if there are the columns state and policy."""
    for i, header in enumerate(rows[:20]):
        names = [cell.lower() for cell in header.cells]
        if "state" in names and (column := {"policy", "action"} & set(names)):
            state, action = names.index("state"), names.index(max(column))
            table = []
            for line, cells in rows[i + 1 :]:
                if any(cells[len(names) :]):
                    raise InputError(f"line {line} has more cells than the header.")
                cells = cells + [""] * len(names)
                table.append(Row(line, [cells[state], cells[action].lower()]))
            return table
    return []


def read_policy_table(model: "Model", table: list[Row]) -> tuple[Array, list[str]]:
    if not table:
        raise InputError("should have the columns state and policy.")
    known = [action.lower() for action in model.actions]
    actions = np.zeros((model.n_states, len(model.actions)), bool)
    labels = [row.cells[0] for row in table]
    states = find_states(model, labels, [row.line for row in table])
    for s, (line, (_, names)) in zip(states.tolist(), table, strict=True):
        for name in () if s < 0 else [names] if names in known else names.split():
            if name not in known:
                raise InputError(f"line {line}: {unknown('action', name, model.actions)}")
            actions[s, known.index(name)] = True
    left = int(np.count_nonzero(~(actions & model.mdp.allowed).any(axis=1)))
    note = f"No allowed action is given for {count(left, 'state')}; there the policy is random."
    return actions, [note] * (left > 0) + not_states(labels, states)
