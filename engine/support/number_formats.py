"""Numbers as people read and type them."""

import math
import re
from fractions import Fraction


def number(value: float, digits: int = 4) -> str:
    """With about this many significant digits, a real minus sign, and a dash for none."""
    if math.isnan(value):
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if max(10 ** (digits - 1), 10) <= abs(value) < 1e12:
        text = f"{value:,.0f}" if abs(value) >= 10_000 else f"{value:.0f}"
    else:
        text = re.sub(r"e\+?(-?)0?", r"e\1", f"{value + 0.0:.{digits}g}")
    return text.replace("-", "−")


def cell_text(value: object) -> str:
    """Any value of a table."""
    if value is None:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return number(value, 5) if isinstance(value, int | float) else str(value)


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def read_number(text: str) -> int | float | str:
    """A number as people type it: 1e6, 1,000,000, 0,5, −1 or 2/3. Other text comes back as is."""
    tidy = re.sub(r"[\s_]", "", text).replace("−", "-")
    grouped = re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", tidy)
    top, slash, bottom = tidy.replace(",", "" if grouped else ".").partition("/")
    try:
        if top.removeprefix("-").isdecimal() and not slash:
            return int(top)
        return float(top) / float(bottom if slash else 1)
    except (ValueError, ZeroDivisionError):
        return text


def term(value: float) -> str:
    """A number inside a sum."""
    return f"({number(value)})" if value < 0 else number(value)


def as_typed(value: float) -> int | float | str:
    """The shortest way to type exactly this number: 2, 0.25 or "1/3"."""
    if value.is_integer() and abs(value) < 1e15:
        return int(value)
    if (
        len(repr(value)) > 12
        and 0 < value < 1
        and float(simple := Fraction(value).limit_denominator(100)) == value
    ):
        return str(simple)
    return value
