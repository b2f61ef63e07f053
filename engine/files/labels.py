"""Which states the labels in a table mean."""

import re
from collections.abc import Sequence

import numpy as np

from engine.errors import InputError, place
from engine.files.cells import NUMBER
from engine.mdp import Array
from engine.model import Model
from engine.worlds import Grid
from engine.worlds.blackjack import card_name

_CELL = re.compile(r"[(\[]?\s*(\d{1,9})\s*[,; ]\s*(\d{1,9})\s*[)\]]?")
_OBSERVATION = re.compile(r"\(?(\d\d?)[, ]+(\d\d?)[, ]+(true|false|[01])\)?", re.I)


def find_states(model: Model, labels: Sequence[str], lines: Sequence[int]) -> Array:
    """The state of each label, or -1 for a place where the agent never has to decide."""
    if len(labels) == model.n_states and all(map(_is_same, labels, model.labels)):
        return np.arange(model.n_states)
    numbered = all(label.isdecimal() and len(label) < 10 for label in labels)
    states, seen = list[int](), dict[int, int]()
    for label, line in zip(labels, lines, strict=True):
        with place(f"line {line}"):
            s = _by_number(model, int(label)) if numbered else _by_name(model, label)
            if s >= 0 and seen.setdefault(s, len(states)) != len(states):
                raise InputError(f"state {model.label(s)} was given on line {lines[seen[s]]} too.")
        states.append(s)
    return np.array(states, np.int64)


def not_states(labels: Sequence[str], states: Array) -> list[str]:
    """A note on the labels that `find_states` found no state for."""
    if not len(left := np.flatnonzero(states < 0)):
        return []
    entries = "1 entry" if len(left) == 1 else f"{len(left):,} entries"
    return [f"Left out, as the agent never decides there: {entries}, first {labels[left[0]]}."]


def has_exits(model: Model) -> bool:
    """Whether a grid ends episodes on leaving a cell. Its environment then has one more
    observation than cells: the end."""
    return bool((model.find(model.ending_keys) >= 0).any())


def _is_same(label: str, own: str) -> bool:
    """A spreadsheet with decimal commas saves the cell 2,0 as 2, and 2,10 as 2,1."""
    if label == own:
        return True
    numbers = [text.replace(",", ".") for text in (label, own)]
    return all(map(NUMBER.fullmatch, numbers)) and float(numbers[0]) == float(numbers[1])


def _by_number(model: Model, number: int) -> int:
    """Numbered as in the Gymnasium environment."""
    if isinstance(model.world, Grid):
        cell = divmod(number, model.world.shape[1])
        is_end = cell == (model.world.shape[0], 0) and has_exits(model)
        return -1 if is_end else _by_name(model, "{},{}".format(*cell))
    if number >= model.n_states + model.mdp.n_endings:
        raise InputError(f"there is no state {number}; the last is {model.n_states - 1}.")
    return number if number < model.n_states else -1


def _by_name(model: Model, label: str) -> int:
    if isinstance(model.world, Grid):
        if (cell := _CELL.fullmatch(label)) and model.world.holds((int(cell[1]), int(cell[2]))):
            return int(model.find(Grid.key(int(cell[1]), int(cell[2]))))
    elif seen := _OBSERVATION.fullmatch(label):  # of Gymnasium's Blackjack: sum, dealer, usable ace
        kind = "soft" if seen[3].lower() in ("true", "1") else "hard"
        label = f"{kind} {seen[1]} v {card_name(int(seen[2]))}"
        if not 12 <= int(seen[1]) <= 21 and label not in model.labels:
            return -1
    return model.state(label)
