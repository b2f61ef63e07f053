"""Complaints about bad input."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message is one sentence that names the place and the cause."""


def nearest(name: object, known: Sequence[str], cutoff: float = 0.6) -> str:
    spelt = {each.lower(): each for each in reversed(known[:20_000])}
    return "".join(spelt[near] for near in get_close_matches(str(name).lower(), spelt, 1, cutoff))


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    known = list(known)
    choices = ", ".join(known[:20]) + (", …" if len(known) > 20 else "")
    hint = (
        f"did you mean '{near}'?" if (near := nearest(name, known)) else f"choose from {choices}."
    )
    return InputError(f"unknown {kind} {str(name)[:60]!r}; {hint}")


@contextmanager
def place(name: object) -> Iterator[None]:
    """Put the name of a file or a table before any complaint about it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
