"""The files that courses hand out, with a line `transition s a s′ r p` for each transition."""

import re

from ...mdp import Listed, TransitionTable
from ...mdp.transition_table import check_size
from ...support import InputError, unknown
from ...support.text_tables import plain_text
from ...support.toml_files import check_rows
from ..graph import Graph, read_quantity
from .imported import Imported, some, with_dead_ends
from .transition_text import too_long_to_read

_WORDS = "transition", "numstates", "numactions", "start", "end", "mdptype", "discount"


def is_course_file(text: str) -> bool:
    return bool(re.search(r"(?im)^[^\w\n]{0,9}(num_?states|transitions?)[ \t:=]+\d", text[:20_000]))


def parse_course_file(text: str, title: str) -> Imported:
    check_rows(text.count("transition") - 1)
    rows, said = list[tuple[int, int, int, float, float]](), dict[str, list[str]]()
    for number, line in enumerate(plain_text(text).lower().split("\n"), 1):
        word, *rest = line.partition("#")[0].replace(":", " ").replace("=", " ").split() or [""]
        try:
            if word in ("transition", "transitions"):
                if len(rest) != 5:
                    raise InputError("should be 'transition s a s′ r p', with five numbers.")
                s, a, next_state = map(_whole, rest[:3])
                rows.append((s, a, next_state, read_quantity(rest[4]), read_quantity(rest[3])))
            elif word.replace("_", "") in _WORDS:
                said[word.replace("_", "")] = rest
            elif word not in ("", "episodic", "continuing"):
                raise unknown("word", word, _WORDS)
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None
    _check_counts(rows, said)
    ends, starts = (
        [str(_whole(s)) for s in said.get(k, []) if s != "-1"] for k in ("end", "start")
    )
    terminal = set(map(int, ends))
    left = sorted({s for s, _, to, _, reward in rows if s in terminal and (to != s or reward)})
    notes = [f"The transitions from these end states were left out: {some(left)}."] * bool(left)
    rows.sort(key=lambda row: row[:2])
    listed = [Listed(str(s), str(a), str(t), p, r) for s, a, t, p, r in rows if s not in terminal]
    table = TransitionTable.of(listed, map(str, sorted({row[1] for row in rows})))
    keys = {"gamma": " ".join(said["discount"])} if "discount" in said else {}
    return with_dead_ends(table, notes, title=title, terminal=ends, start=starts, **keys)


def _whole(word: str) -> int:
    if not (word.isdecimal() and len(word) < 12):
        raise InputError(f"'{word[:20]}' is not the number of a state or an action.")
    return int(word)


def _check_counts(
    rows: list[tuple[int, int, int, float, float]], said: dict[str, list[str]]
) -> None:
    states, actions = (_whole("".join(said.get(key, "0"))) for key in ("numstates", "numactions"))
    check_size(states, actions, len(rows))
    for s, a, next_state, *_ in rows:
        for n, most, what in (max(s, next_state), states, "states"), (a, actions, "actions"):
            if n >= most > 0:
                raise InputError(
                    f"transition {s} {a} {next_state}: there are only {most:,} {what}, "
                    "counted from 0."
                )


def course_text(graph: Graph) -> tuple[str, list[str]]:
    (mdp, _), table = graph.compile(), graph.transitions
    numbers = {name: i for i, name in enumerate(graph.listing()[1])}
    if set(numbers) == set(map(str, range(len(numbers)))):
        numbers = {name: int(name) for name in numbers}
    actions, starts = {a: i for i, a in enumerate(table.actions)}, graph.start_probabilities
    lines = [
        f"numStates {len(numbers)}",
        f"numActions {len(actions)}",
        *[f"start {numbers[name]}" for name in starts if len(starts) == 1],
        f"end {' '.join(str(numbers[name]) for name in graph.terminal) or -1}",
        *(
            f"transition {numbers[s]} {actions[a]} {numbers[to]} {reward!r} {p!r}"
            for s, a, to, p, reward, _ in table.rows()
        ),
        f"mdptype {'episodic' if mdp.n_terminal else 'continuing'}",
        f"discount {graph.gamma!r}",
    ]
    lost = ["names", *["noise"] * bool(len(table.noise)), *["several starts"] * (len(starts) > 1)]
    return "\n".join(lines) + "\n", [
        f"This format holds no {' and no '.join(lost)}.",
        *too_long_to_read(len(table)),
    ]
