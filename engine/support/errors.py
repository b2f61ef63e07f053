"""Complaints about bad input."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message is one sentence that names the place and the cause."""


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    known = list(known)
    nearest = get_close_matches(str(name).lower(), known, n=1, cutoff=0.6)
    choices = ", ".join(known[:20]) + (", …" if len(known) > 20 else "")
    hint = f"did you mean '{nearest[0]}'?" if nearest else f"choose from {choices}."
    return InputError(f"unknown {kind} {str(name)[:60]!r}; {hint}")


@contextmanager
def place(name: object) -> Iterator[None]:
    """Put the name of a file or a table before any complaint about it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
