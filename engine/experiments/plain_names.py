"""Runs and options by the names that people read. Files and flags have keys instead."""

from collections.abc import Iterable
from typing import Any

from ..runs import Setup
from ..support import cell_text


def capitalised(text: str) -> str:
    """But α stays α."""
    return text[0].upper() + text[1:] if text[:1].isascii() and text else text


def option_title(key: str, setups: Iterable[Setup]) -> str:
    for setup in setups:
        if option := (setup.options.options() | setup.world.options()).get(key):
            return option.title
    return "Size of the world" if key == "size" else key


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
