"""Edits of an MDP. Each returns a new one, which need not be finished."""

from collections.abc import Collection, Iterable, Sequence
from itertools import count
from typing import Any

from ...mdp import Listed, TransitionTable
from ...support import InputError, filled_rows
from ...support.toml_files import check_rows
from ..policy_tables import actions_in, policy_rows, policy_text
from .world import Graph, read_name

Point = tuple[float, float]


def blank_graph() -> Graph:
    return Graph.parse({"transitions": []})


def rows_of(graph: Graph) -> list[Listed]:
    check_rows(len(graph.transitions))  # or the edit could not be saved
    return graph.transitions.rows()


def with_rows(graph: Graph, rows: Sequence[Listed], **changes: Any) -> Graph:
    """A state that has left the table, and was not drawn, is no longer a start."""
    check_rows(len(rows))
    graph = graph.but(transitions=TransitionTable.of(rows), **changes)
    names, pairs = set(graph.names), {row[:2] for row in rows}
    dots = {
        state: {action: at for action, at in actions.items() if (state, action) in pairs}
        for state, actions in graph.action_positions.items()
    }
    starts = {name: p for name, p in graph.start_probabilities.items() if name in names}
    start = graph.start if len(starts) == len(graph.start_probabilities) else list(starts)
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

    return with_rows(
        graph,
        [r._replace(state=name(r.state), next_state=name(r.next_state)) for r in rows_of(graph)],
        start=renamed(graph.start_probabilities),
        terminal=list(map(name, graph.terminal)),
        positions=renamed(graph.positions),
        action_positions=renamed(graph.action_positions),
    )


def rename_action(graph: Graph, state: str, old: str, new: str) -> Graph:
    """In that state alone."""
    rows, new = rows_of(graph), read_name(new)
    if new != old and any(row[:2] == (state, new) for row in rows):
        raise InputError(f"'{state}' has an action called '{new}' already.")
    if offset := graph.action_positions.get(state, {}).get(old):
        graph = move_action(graph, state, new, offset)
    return with_rows(graph, [r._replace(action=new) if r[:2] == (state, old) else r for r in rows])


def delete_state(graph: Graph, name: str) -> Graph:
    return with_rows(
        graph,
        [row for row in rows_of(graph) if name not in (row.state, row.next_state)],
        terminal=[state for state in graph.terminal if state != name],
        positions={state: at for state, at in graph.positions.items() if state != name},
    )


def delete_rows(graph: Graph, numbers: Iterable[int]) -> Graph:
    gone = set(numbers)
    return with_rows(graph, [row for i, row in enumerate(rows_of(graph)) if i not in gone])


def set_terminal(graph: Graph, name: str, terminal: bool) -> Graph:
    """A terminal state has no actions, and is no start."""
    others = [state for state in graph.terminal if state != name]
    if terminal and name in graph.start_probabilities:
        graph = toggle_start(graph, name)
    rows = [row for row in rows_of(graph) if not (terminal and row.state == name)]
    return with_rows(graph, rows, terminal=others + [name] * terminal)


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
    own = [row for row in rows_of(graph) if row.state == state]
    if action is None:
        taken = {row.action for row in own}
        action = next((a for a in graph.actions if a not in taken), None) or unused("a", taken)
    left = 1 - sum(row.probability for row in own if row.action == action)
    return Listed(state, action, next_state, round(max(left, 0), 12), 0.0)


def add_row(graph: Graph, new: Listed) -> tuple[Graph, int]:
    """After the others of its action, or else of its state. Also gives its number."""
    rows = rows_of(graph)
    kin = [(row[:2] == new[:2], i + 1) for i, row in enumerate(rows) if row.state == new.state]
    number = max(kin, default=(False, len(rows)))[1]
    return with_rows(graph, [*rows[:number], new, *rows[number:]]), number


def set_rows(graph: Graph, number: int, new: Sequence[Listed]) -> Graph:
    """From that row on, and past the end if need be."""
    rows = rows_of(graph)
    rows[number : number + len(new)] = new
    return with_rows(graph, rows)


def with_pasted(
    graph: Graph, number: int, new: Sequence[Listed], replaced: int = 0
) -> tuple[Graph, list[str]]:
    """In place of `replaced` rows from that one on. As on import, a next state with no rows becomes
    terminal; those are given too."""
    rows = rows_of(graph)
    rows[number : number + replaced] = new
    states = {row.state for row in rows}
    known = states | {*graph.terminal, *graph.positions}
    ends = list(dict.fromkeys(row.next_state for row in new if row.next_state not in known))
    if replaced == len(graph.transitions) > 0:  # nothing is left of the old one
        used = states | {row.next_state for row in rows}
        kept = {name: at for name, at in graph.positions.items() if name in used}
        graph = graph.but(
            positions=kept, terminal=[name for name in graph.terminal if name in used]
        )
    return with_rows(
        graph, rows, terminal=[s for s in (*graph.terminal, *ends) if s not in states]
    ), ends


def policy_in(painted: str, actions: Sequence[str]) -> dict[str, list[str]]:
    """The actions that a policy's table names, by state."""
    rows = (row.cells for row in policy_rows(filled_rows(painted)))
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
    pairs = {row[:2] for row in rows_of(graph)}
    return _painted({s: [a for a in own if (s, a) in pairs] for s, own in policy.items()})
