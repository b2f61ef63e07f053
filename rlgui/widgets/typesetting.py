"""Mathematics: LaTeX, typeset by ziamath."""

import re
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QSizeF
from PySide6.QtSvg import QSvgRenderer

from rlgui.engine.support import InputError
from rlgui.widgets.theme import Ink

TERMS = "probability", "reward", "next_value"  # as in \color{reward}, which an Ink then fills in


class Formula(NamedTuple):
    renderer: QSvgRenderer
    size: QSizeF
    depth: float  # below the baseline


@lru_cache(256)
def typeset(latex: str, pixels: float, ink: Ink, inline: bool = True) -> Formula:
    import ziamath  # takes a moment, so not before the window shows

    ziamath.config.svg2 = False  # Qt does not read SVG 2
    for name in TERMS:
        latex = latex.replace(f"\\color{{{name}}}", f"\\color{{{getattr(ink, name)}}}")
    # It would put a wide space after each comma, as in a list; the book's Q(S, A) has a thin one.
    tight = re.sub(r"(\\text\{[^}]*\}|\\,|\{,\})|,", lambda found: found[1] or r",\!", latex)
    try:
        formula = ziamath.Latex(tight, size=pixels, inline=inline, color=ink.text)
        renderer = QSvgRenderer(formula.svg().encode())
    except Exception:  # its parser raises many kinds, and has no words for any
        raise InputError(f"'{latex[:60]}' is not LaTeX that can be typeset.") from None
    return Formula(renderer, renderer.viewBoxF().size(), renderer.viewBoxF().bottom())
