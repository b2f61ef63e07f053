"""Formats that are not read. Naming the format is kinder than complaining about a line."""

import re
from pathlib import Path

from ...support import InputError

_POMDP = "a POMDP, whose states are hidden from the agent"
_BY_SUFFIX = {
    **dict.fromkeys((".pomdp", ".pomdpx"), _POMDP),
    **dict.fromkeys((".pkl", ".pickle", ".joblib", ".pt"), "a pickle, which could run any code"),
    **dict.fromkeys((".xlsx", ".xls", ".ods", ".numbers"), "a workbook; save its sheet as CSV"),
    ".mat": "a MATLAB file",
    ".npy": "a single array; save P and R together with np.savez",
}
_BY_TEXT = {
    r"^\s*observations\s*:|<pomdpx": _POMDP,
    r"^\s*T\s*:\s*\S|^\s*values\s*:\s*(reward|cost)\b": "an MDP in Cassandra's format",
    r"^\s*endmodule\b": "a PRISM model",
    r"^\s*\(define\s*\(": "a PPDDL domain",
    r"^\s*(domain|instance)\s+\S+\s*\{": "an RDDL domain",
    r"\A\s*\{\s*[\"'\d][^\n]*:": "JSON or a dictionary",
}


def refuse_other_files(path: Path) -> None:
    if what := _BY_SUFFIX.get(path.suffix.lower()):
        raise _not_read(what)


def refuse_other_text(text: str) -> None:
    beginning = re.sub(r"\s*\n\s*", "\n", text[:20_000].replace("  ", ""))
    for pattern, what in _BY_TEXT.items():
        if re.search(pattern, beginning, re.MULTILINE):
            raise _not_read(what)


def _not_read(what: str) -> InputError:
    return InputError(
        f"is {what}. That format is not read; an MDP can come as a table of transitions, as lines "
        "'transition s a s′ r p', or as arrays in an .npz file."
    )
