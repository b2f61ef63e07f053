"""Names for runs that stand side by side."""

from collections.abc import Sequence

from ..support import cell_text
from .setup import Setup


def run_names(runs: Sequence[Setup]) -> list[str]:
    """Each one's label, or else its algorithm and what sets it apart from others with that."""
    names = [run.label or ", ".join([run.algorithm.title, *_apart(run, runs)]) for run in runs]
    return [f"{name} ({i})" if names.count(name) > 1 else name for i, name in enumerate(names, 1)]


def _apart(run: Setup, runs: Sequence[Setup]) -> list[str]:
    alike, parts = [other.options for other in runs if other.algorithm is run.algorithm], []
    for name, option in run.options.options().items():
        if len({getattr(options, name) for options in alike}) > 1:
            value, last = getattr(run.options, name), option.title.split()[-1]
            title = last if len(last) == 1 else option.title.lower()  # α for "Step size α"
            parts.append(f"{title} {'auto' if value is None else cell_text(value)}")
    return parts
