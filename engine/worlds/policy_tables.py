"""A policy as a table of states and actions. Several actions mean an even mix."""

import csv
import io
from collections.abc import Iterable, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np

from ..mdp import Array
from ..support import InputError, Row, count, filled_rows, place, unknown
from .state_labels import find_states, not_states

if TYPE_CHECKING:
    from .model import Model


def write_policy_table(model: "Model", actions: Array) -> str:
    return policy_text(zip(model.labels, model.action_names(actions), strict=True))


def policy_text(rows: Iterable[tuple[str, str]]) -> str:
    """The states for which it names any actions."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [("state", "policy"), *(r for r in rows if r[1])]
    )
    return text.getvalue()


def rows_in(text: str) -> list[Row]:
    """Our own tables have commas, whatever marks the names hold."""
    return filled_rows(text, "," if text.startswith("state,policy\n") else None)


def actions_in(text: str, known: Sequence[str]) -> list[int]:
    """The actions that a cell names, apart by spaces. A name may have spaces of its own."""
    numbers = {name.lower(): a for a, name in enumerate(known)} | {
        n: a for a, n in enumerate(known)
    }
    words, found = text.split(), []
    while words:
        phrases = (" ".join(words[:n]) for n in range(min(len(words), 50), 0, -1))
        if not (name := next((p for p in phrases if p in numbers or p.lower() in numbers), "")):
            raise unknown("action", words[0], known)
        found.append(numbers[name if name in numbers else name.lower()])
        words = words[len(name.split()) :]
    return found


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
                table.append(Row(line, [cells[state], cells[action]]))
            return table
    return []


def read_policy_table(model: "Model", table: list[Row]) -> tuple[Array, list[str]]:
    if not table:
        raise InputError("should have the columns state and policy.")
    named = cache(partial(actions_in, known=model.actions))
    actions = np.zeros((model.n_states, len(model.actions)), bool)
    labels = [row.cells[0] for row in table]
    states = find_states(model, labels, [row.line for row in table])
    for s, (line, (_, names)) in zip(states.tolist(), table, strict=True):
        with place(f"line {line}"):
            actions[s, named(names) if s >= 0 else []] = True
    left = int(np.count_nonzero(~(actions & model.mdp.allowed).any(axis=1)))
    note = f"No allowed action is given for {count(left, 'state')}; there the policy is random."
    return actions, [note] * (left > 0) + not_states(labels, states)
