"""Episodes as an exam question writes them, a line for each:

    A, 0, B, 0                  states and rewards
    A, left, 0, B, right, 1     with actions; a last state may follow either form
    B, 1  x6                    six times

Or a line for each step, as state, action, next state, reward. Those are one episode for as long as
each begins where the last ended, up to an empty line or a heading.
"""

import math
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..mdp import MAX_REWARD
from ..support import InputError, place, read_number

MOST_STEPS = 100_000
_HEADING = re.compile(
    r"(?i)^(?:[-*•]\s+)?(?:[^,;:()]{0,30}:(?=\s|$)|(?:episode|trajectory)\s*#?\d+[.):]?|\d+[.)]\s)?"
)
_TIMES = re.compile(r"(?:\s\(?[x*]|\(?×)\s?(\d+)\)?$|\s\(?(\d+)\s*(?:times|×)\)?$|^(\d+)\s?[×x]\s")
_INDEX = re.compile(r"^[SAR]_?\d+ ?= ?")
_PAID = re.compile(r"([^\W\d]\w*) ?([-+−–]\d[\d./]*)")
_BETWEEN = r"[,;\t]|->|→"
Test = Callable[[str], bool]


class Step(NamedTuple):
    line: int
    state: str
    action: str | None
    reward: float
    next_state: str | None  # None if it only says that the episode ended


def read_episodes(text: str, is_action: Test, is_state: Test) -> list[list[Step]]:
    episodes: list[list[Step]] = []
    total, open_ended = 0, False
    for number, line in _lines(text):
        rest = _HEADING.sub("", line).strip()
        open_ended &= bool(rest) and rest == line.lstrip("-*• ")
        if not rest or line.startswith("#"):
            continue
        repeat = _TIMES.search(rest)
        times = int(next(filter(None, repeat.groups()))[:9]) if repeat else 1
        words = _words(_TIMES.sub("", rest, count=1).strip())
        with place(f"line {number}"):
            single = len(words) == 4 and is_action(words[1]) and _is_single(words, is_state)
            words = [*words[:2], words[3], words[2]] if single else words
            steps = list(_steps(number, words, is_action))
        if (total := total + times * len(steps)) > MOST_STEPS:
            raise InputError(f"there may be at most {MOST_STEPS:,} steps in all.")
        if single and open_ended and times == 1 and episodes[-1][-1].next_state == words[0]:
            episodes[-1] += steps
        else:
            episodes += [list(steps) for _ in range(times)]
        open_ended = single and times == 1
    if not episodes:
        raise InputError("there is no episode; write one a line, such as: A, 0, B, 1")
    return episodes


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Where commas part the words, a semicolon parts episodes."""
    for number, line in enumerate(text.lstrip("\ufeff").splitlines(), 1):
        parts = [part.strip() for part in line.split(";") if part.strip()]
        several = len(parts) > 1 and all("," in re.sub(r"\(.*?\)", "", part) for part in parts)
        yield from ((number, part) for part in (parts if several else [line.strip()]))


def _words(line: str) -> list[str]:
    """A name in brackets or quotes may have commas, as a cell's does."""
    line = line.rstrip(".")
    if re.fullmatch(r"[(\[](?:[^()\[\]]|\([^()]*\))*[)\]],?", line):
        line = line.rstrip(",")[1:-1]
    whole = r"""\([^()]*\)|\[[^\[\]]*\]|"[^"]*"|(?<!\w)'[^']*'"""
    between = _BETWEEN if re.search(_BETWEEN, re.sub(whole, "", line)) else r"\s"
    words = (word.strip() for word in re.findall(rf"(?:{whole}|(?!{between})(?<!-(?=>)).)+", line))
    if len(found := list(filter(None, words))) > 1 and all(w[0] + w[-1] == "()" for w in found):
        return [part for word in found for part in _words(word)]  # a step in each bracket
    found = [_INDEX.sub("", word) for word in found]
    paid = [_PAID.fullmatch(word) for word in found]
    if paid and paid[0] and all(paid[:-1]):  # as in A+3 → B−4 → end
        return [
            part
            for word, m in zip(found, paid, strict=True)
            for part in (m.groups() if m else [word])
        ]
    return [word[1:-1].strip() if re.fullmatch(whole, word) else word for word in found]


def is_number(word: str) -> bool:
    return not isinstance(_number(word), str)


def _number(word: str) -> float | str:
    return word if "," in word else read_number(word.replace("–", "-"))


def _is_single(words: list[str], is_state: Test) -> bool:
    """Whether its reward comes after the next state. If either could be either, it does not."""
    return is_number(words[3]) and not (is_number(words[2]) and is_state(words[3]))


def _steps(line: int, words: list[str], is_action: Test) -> Iterator[Step]:
    width = 3 if len(words) > 2 and is_action(words[1]) else 2
    if len(words) < 2 or len(words) % width > 1:
        form = "state, action, reward" if width == 3 else "state, reward"
        raise InputError(f"ends in the middle of a step, which is: {form}.")
    for i in range(0, len(words) - width + 1, width):
        state, *action, paid = words[i : i + width]
        reward = _number(paid)
        if isinstance(reward, str) or not abs(reward) <= MAX_REWARD or math.isnan(reward):
            raise InputError(f"'{paid}' stands where the reward after '{state}' should.")
        later = words[i + width] if i + width < len(words) else None
        yield Step(line, state, action[0] if action else None, float(reward), later)
