"""Ending a long job early."""

from collections.abc import Callable

Check = Callable[[], None]  # called between a job's slices; raises Cancelled to end it


class Cancelled(Exception):
    """Nobody wants this job's result any more."""


def carry_on() -> None:
    """The `Check` of a job that cannot be cancelled."""
