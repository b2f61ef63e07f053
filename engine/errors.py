"""What the engine raises on purpose."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

Check = Callable[[], None]
"""Called between the slices of a long job; it raises `Cancelled` to end the job."""


class InputError(ValueError):
    """Bad input. The message is one sentence that names the place and the cause."""


class Cancelled(Exception):
    """Nobody wants this job's result any more."""


def carry_on() -> None:
    """The `Check` of a job that cannot be cancelled."""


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
