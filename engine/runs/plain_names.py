"""Runs and options by the names that people read. Files and flags have keys instead."""

from collections.abc import Iterable, Sequence
from typing import Any

from ..support import cell_text
from .setup import Setup


def capitalised(text: str) -> str:
    """But α stays α."""
    return text[0].upper() + text[1:] if text[:1].isascii() and text else text


def option_title(key: str, setups: Iterable[Setup]) -> str:
    for setup in setups:
        if option := (setup.options.options() | setup.world.options()).get(key):
            return option.title
    return {"size": "Size of the world", "resolution": "Resolution of the world"}.get(key, key)


def setting(title: str, value: Any) -> str:
    """Such as "α 0.5", "planning steps 5" or "no exploring starts"."""
    start, _, symbol = title.rpartition(" ")
    if start and len(symbol) == 1:
        title = start if symbol.isascii() or isinstance(value, str) else symbol
    title = title[0].lower() + title[1:]
    if isinstance(value, bool):
        return title if value else f"no {title}" if title[-1] == "s" else f"{title}: no"
    return f"{title} {value:,.10g}" if isinstance(value, float) else f"{title} {cell_text(value)}"


def run_name(setup: Setup, keys: Iterable[str]) -> str:
    """Its algorithm, and these of its settings."""
    parts = [setup.algorithm.title]
    for key in keys:
        owner = setup.world if key in setup.world.options() else setup.options
        if key == "world":
            parts.append(setup.title or "its own world")
        elif key in owner.options() and (value := getattr(owner, key)) is not None:
            parts.append(setting(owner.options()[key].title, value))
    return ", ".join(parts)


def run_names(runs: Sequence[Setup]) -> list[str]:
    """For runs side by side: a label, or the algorithm and what sets it apart from its like."""

    def apart(run: Setup) -> list[str]:
        alike = [other.options for other in runs if other.algorithm is run.algorithm]
        return [key for key in run.options.options() if len({getattr(o, key) for o in alike}) > 1]

    names = [run.label or run_name(run, apart(run)) for run in runs]
    return [f"{name} ({i})" if names.count(name) > 1 else name for i, name in enumerate(names, 1)]
