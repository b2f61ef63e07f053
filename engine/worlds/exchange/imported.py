"""What every reader of an MDP gives."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ...mdp import TransitionTable
from ...support.errors import nearest
from ..graph import Graph
from ..world import World


class Imported(NamedTuple):
    world: World  # which may be unfinished
    notes: list[str]


def with_dead_ends(table: TransitionTable, notes: Sequence[str], **keys: Any) -> Imported:
    """A next state that has no rows is terminal, and a note says so."""
    said = dict.fromkeys(keys.pop("terminal", ()))
    ends = [name for name in table.names[table.n_states :] if name not in said]
    notes = [*notes, *([f"Terminal, as no row starts there: {some(ends)}."] if ends else [])]
    for name in ends[:5]:
        if near := nearest(name, table.names[: min(table.n_states, 5000)], 0.75):
            notes.append(f"If '{name}' is a slip for '{near}', correct it.")
    return Imported(Graph.parse(keys | {"transitions": table, "terminal": [*said, *ends]}), notes)


def some(names: Sequence[object]) -> str:
    more = f" and {len(names) - 8:,} more" * (len(names) > 8)
    return ", ".join(f"'{name}'" for name in names[:8]) + more
