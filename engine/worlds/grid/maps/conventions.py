"""What symbols mean where a well-known convention settles it. All others are asked about."""

from typing import NamedTuple

from ....support import NUMBER
from .draft import KINDS

_USUAL = {
    **dict.fromkeys((".", "_", "·", "space", "blank", "empty", "free"), "floor"),
    **dict.fromkeys("#%█■", "wall"),
    **{"s": "start", "g": "goal", "hole": "pit"},
    **{kind: kind for kind in KINDS},
}
_LAKE = {"s": "start", "f": "floor", "h": "{ ends = true }", "g": "goal"}
_MOVING_AI = dict.fromkeys(".GS", "floor") | dict.fromkeys("@OTW", "wall")


class Convention(NamedTuple):
    guesses: dict[str, str | None]
    notes: list[str]
    rules: dict[str, float]


def moving_ai(symbols: list[str]) -> Convention:
    note = "Read as a Moving AI map, with four moves; trees and water are walls."
    return Convention({s: _MOVING_AI.get(s) for s in symbols}, [note], {})


def recognise(symbols: list[str], separated: bool) -> Convention:
    lower = {s.lower() for s in symbols}
    if len(lower) == len(symbols) and "f" in lower and lower <= set(_LAKE):
        note = "Read as a FrozenLake map, without slip; Gymnasium's slippery ice has slip 2/3."
        return Convention({s: _LAKE[s.lower()] for s in symbols}, [note], {})

    # Where both cases of a letter occur, they mean different things.
    guesses = {
        s: None if s.islower() and s.upper() in symbols else _USUAL.get(s.lower()) for s in symbols
    }
    exits = {s for s in symbols if NUMBER.fullmatch(s)}
    rest = set(symbols) - exits
    if separated and exits and rest & {"_", "space"} and rest <= {"_", "space", "#", "S"}:
        guesses |= {s: f'{{ when = "leave", reward = {s}, ends = true }}' for s in exits}
        note = "Read as a CS188 layout: a number is an exit that pays it on leaving."
        return Convention(guesses, [note], {"step": 0, "gamma": 0.9, "slip": 0.2})

    if {"+", "-", "|"} <= lower:
        guesses |= dict.fromkeys("+-|", "wall")
    floors = [s for s in symbols if guesses[s] == "floor"]
    if len(floors) > 1:  # one of them marks something else: food, a path, a thin wall
        guesses |= {s: None for s in floors if s not in ("space", "blank")}
    return Convention(guesses, [], {})
