"""Edits of an MDP. Each returns a new one, which need not be finished."""

from collections.abc import Collection, Sequence
from itertools import count
from typing import Any

import numpy as np

from ...mdp import Listed, TransitionTable
from ...support import InputError
from ...support.toml_files import check_rows
from ..policy_tables import actions_in, policy_rows, policy_text, rows_in
from .world import Graph, read_name

Point = tuple[float, float]


def blank_graph() -> Graph:
    return Graph.parse({"transitions": []})


def spliced(
    graph: Graph, removed: Any, at: int = 0, new: Sequence[Listed] = (), **changes: Any
) -> Graph:
    """Without some rows, and with new ones. A state that has gone is no longer a start."""
    check_rows(len(graph.transitions))  # or the edit could not be saved
    check_rows(len(table := graph.transitions.spliced(removed, at, new)))
    graph = graph.but(transitions=table, **changes)
    dots = {
        state: {action: at for action, at in own.items() if table.rows_of(state, action).any()}
        for state, own in graph.action_positions.items()
    }
    names = set(graph.names)
    start = {name: p for name, p in graph.start_probabilities.items() if name in names and p}
    if len(start) < len(graph.start_probabilities):
        start = {name: p / sum(start.values()) for name, p in start.items()}
    return graph.but(start=start, action_positions={s: at for s, at in dots.items() if at})


def unused(prefix: str, taken: Collection[str]) -> str:
    return next(name for i in count(1) if (name := f"{prefix}{i}") not in taken)


def new_name(graph: Graph, terminal: bool) -> str:
    if terminal and "end" not in graph.names:
        return "end"
    return unused("end" if terminal else "s", graph.names)


def add_state(graph: Graph, name: str, at: Point, terminal: bool) -> Graph:
    return move_state(graph, name, at).but(terminal=[*graph.terminal, *[name] * terminal])


def move_state(graph: Graph, name: str, at: Point) -> Graph:
    return graph.but(positions=graph.positions | {name: _rounded(at)})


def move_action(graph: Graph, state: str, action: str, offset: Point) -> Graph:
    own = graph.action_positions.get(state, {}) | {action: _rounded(offset)}
    return graph.but(action_positions=graph.action_positions | {state: own})


def placed(graph: Graph, positions: dict[str, Point]) -> Graph:
    """With all states where they are seen now, so that an edit moves none of them."""
    return graph.but(positions={name: _rounded(at) for name, at in positions.items()})


def _rounded(at: Point) -> Point:
    return round(at[0], 1), round(at[1], 1)


def rename_state(graph: Graph, old: str, new: str) -> Graph:
    if (new := read_name(new)) != old and new in graph.names:
        raise InputError(f"There is a state called '{new}' already.")

    def name(state: str) -> str:
        return new if state == old else state

    def renamed(by_state: dict[str, Any]) -> dict[str, Any]:
        return {name(state): value for state, value in by_state.items()}

    table = graph.transitions
    return graph.but(
        transitions=TransitionTable(list(map(name, table.names)), table.actions, *table.columns),
        start=renamed(graph.start_probabilities),
        terminal=list(map(name, graph.terminal)),
        positions=renamed(graph.positions),
        action_positions=renamed(graph.action_positions),
    )


def rename_action(graph: Graph, state: str, old: str, new: str) -> Graph:
    """In that state alone."""
    table, own = graph.transitions, np.flatnonzero(graph.transitions.rows_of(state, old))
    if (new := read_name(new)) == old:
        return graph
    if table.rows_of(state, new).any():
        raise InputError(f"'{state}' has an action called '{new}' already.")
    if offset := graph.action_positions.get(state, {}).get(old):
        graph = move_action(graph, state, new, offset)
    if new not in table.actions and len(own) == np.count_nonzero(
        table.action == table.action[own[0]]
    ):
        actions = [new if action == old else action for action in table.actions]  # in its place
        return spliced(
            graph.but(transitions=TransitionTable(table.names, actions, *table.columns)), []
        )
    return spliced(graph, own, own[0], [row._replace(action=new) for row in table.rows(own)])


def delete_state(graph: Graph, name: str) -> Graph:
    table = graph.transitions
    return spliced(
        graph,
        table.rows_of(name) | (table.next_state == table.index.get(name, -1)),
        terminal=[state for state in graph.terminal if state != name],
        positions={state: at for state, at in graph.positions.items() if state != name},
    )


def set_terminal(graph: Graph, name: str, terminal: bool) -> Graph:
    """A terminal state has no actions, and is no start."""
    others = [state for state in graph.terminal if state != name]
    if terminal and name in graph.start_probabilities:
        graph = toggle_start(graph, name)
    return spliced(
        graph, graph.transitions.rows_of(name) & terminal, terminal=others + [name] * terminal
    )


def toggle_start(graph: Graph, name: str) -> Graph:
    """Episodes then start evenly in those that are marked."""
    if name in graph.terminal and name not in graph.start_probabilities:
        raise InputError(f"'{name}' is terminal, so an episode cannot start there.")
    starts = list(graph.start_probabilities)
    return graph.but(start=[s for s in starts if s != name] if name in starts else [*starts, name])


def new_row(graph: Graph, state: str, next_state: str, action: str | None = None) -> Listed:
    """With the probability that its action still lacks. Without an action, with a new one."""
    if state in graph.terminal:
        raise InputError(f"'{state}' is terminal, so it has no actions.")
    own = graph.transitions.rows(graph.transitions.rows_of(state))
    if action is None:
        taken = {row.action for row in own}
        action = next((a for a in graph.actions if a not in taken), None) or unused("a", taken)
    left = 1 - sum(row.probability for row in own if row.action == action)
    return Listed(state, action, next_state, round(max(left, 0), 12), 0.0)


def add_row(graph: Graph, new: Listed) -> tuple[Graph, int]:
    """After the others of its action, or else of its state. Also gives its number."""
    table = graph.transitions
    kin = [np.flatnonzero(table.rows_of(new.state, action)) for action in (new.action, None)]
    number = next((int(rows[-1]) + 1 for rows in kin if len(rows)), len(table))
    return spliced(graph, [], number, [new]), number


def set_rows(graph: Graph, number: int, new: Sequence[Listed]) -> Graph:
    """From that row on, and past the end if need be."""
    return spliced(graph, slice(number, number + len(new)), number, new)


def with_pasted(
    graph: Graph, new: Sequence[Listed], replaced: Sequence[int]
) -> tuple[Graph, list[str]]:
    """In place of some rows, or else at the end. As on import, a next state with no rows becomes
    terminal; those are given too."""
    everything = len(replaced) == len(graph.transitions) > 0
    graph = spliced(graph, list(replaced), min(replaced, default=len(graph.transitions)), new)
    table = graph.transitions
    if everything:  # nothing is left of the old one
        kept = {name: at for name, at in graph.positions.items() if name in table.index}
        graph = graph.but(positions=kept, terminal=[s for s in graph.terminal if s in table.index])
    states = set(table.names[: table.n_states])
    known = states | {*graph.terminal, *(() if everything else graph.positions)}
    ends = list(dict.fromkeys(row.next_state for row in new if row.next_state not in known))
    return spliced(
        graph, [], terminal=[s for s in (*graph.terminal, *ends) if s not in states]
    ), ends


def policy_in(painted: str, actions: Sequence[str]) -> dict[str, list[str]]:
    """The actions that a policy's table names, by state."""
    rows = (row.cells for row in policy_rows(rows_in(painted)))
    return {state: [actions[a] for a in actions_in(names, actions)] for state, names in rows}


def _painted(policy: dict[str, list[str]]) -> str:
    rows = [(state, " ".join(actions)) for state, actions in policy.items() if actions]
    return policy_text(rows) if rows else ""


def toggled_policy(painted: str, graph: Graph, state: str, action: str) -> str:
    policy = policy_in(painted, graph.actions)
    own = policy.get(state, [])
    return _painted(
        policy | {state: [a for a in own if a != action] + [action] * (action not in own)}
    )


def refitted_policy(painted: str, before: Graph, graph: Graph, renamed: tuple[str, ...]) -> str:
    """Without the states and actions that have gone. `renamed` is a state's old and new name, or a
    state and the old and new name of its action."""
    if graph.transitions is before.transitions:
        return painted
    try:
        policy = policy_in(painted, before.actions)
    except InputError:  # typed by hand; the run will say what is wrong with it
        return painted
    if len(renamed) == 2:
        policy = {
            renamed[1] if state == renamed[0] else state: own for state, own in policy.items()
        }
    elif renamed and renamed[0] in policy:
        policy[renamed[0]] = [renamed[2] if a == renamed[1] else a for a in policy[renamed[0]]]
    table = graph.transitions
    pairs = {row[:2] for row in table.rows(np.unique(table.pair, return_index=True)[1])}
    return _painted({s: [a for a in own if (s, a) in pairs] for s, own in policy.items()})
