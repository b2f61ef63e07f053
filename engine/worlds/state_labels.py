"""Which states the labels in a table mean."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..mdp import Array
from ..support import NUMBER, InputError, place

if TYPE_CHECKING:
    from .model import Model


def find_states(model: "Model", labels: Sequence[str], lines: Sequence[int]) -> Array:
    """The state of each label, or -1 for a place where the agent never has to decide."""
    if len(labels) == model.n_states and all(map(_is_same, labels, model.labels)):
        return np.arange(model.n_states)
    numbered = all(label.isdecimal() and len(label) < 10 for label in labels)
    # Where names are numbers, they are meant.
    numbered = numbered and not any(map(str.isdecimal, model.labels))
    states, seen = list[int](), dict[int, int]()
    for label, line in zip(labels, lines, strict=True):
        with place(f"line {line}"):
            s = _by_number(model, int(label)) if numbered else model.world.place_named(model, label)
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


def _is_same(label: str, own: str) -> bool:
    """A spreadsheet with decimal commas saves the cell 2,0 as 2, and 2,10 as 2,1."""
    if label == own:
        return True
    numbers = [text.replace(",", ".") for text in (label, own)]
    return all(map(NUMBER.fullmatch, numbers)) and float(numbers[0]) == float(numbers[1])


def _by_number(model: "Model", number: int) -> int:
    """Numbered as in the Gymnasium environment."""
    if number >= len(states := model.observed_states):
        raise InputError(f"there is no state {number}; the last number is {len(states) - 1}.")
    return int(states[number])


def same_names(names: Sequence[str], before: Sequence[str]) -> list[int]:
    """Where each name stood before an edit, or -1. One that takes the place of a name that has
    gone is that one renamed."""
    index, now = {name: i for i, name in enumerate(before)}, set(names)
    renamed = {i: i for i, name in enumerate(before) if name not in now and len(now) == len(index)}
    return [index.get(name, renamed.get(i, -1)) for i, name in enumerate(names)]
