"""What an experiment compares and what came of it, in words."""

import math
import re
from typing import NamedTuple

from ..runs.plain_names import capitalised, setting
from ..support import cell_text, count, number
from .lines import Line
from .results import Results

NEEDS_EXACT = ("error", "error-all", "bias", "squared-error", "earned")
LESS_IS_BETTER = ("error", "error-all", "variance", "squared-error", "length", "backups")
NO_BETTER = ("estimate", "bias")  # in neither direction


class Ending(NamedTuple):
    name: str
    mean: float
    half_width: float  # 0 for a planner, and NaN for a learner with one seed

    def __str__(self) -> str:
        if not (self.half_width > 1e-9 * abs(self.mean) and math.isfinite(self.half_width)):
            return number(self.mean)
        # No more digits than the interval supports.
        places = 1 - math.floor(math.log10(self.half_width))
        mean, half = (number(round(x, places), 6) for x in (self.mean, self.half_width))
        return f"{mean}\xa0±\xa0{half}"


def subject(results: Results) -> str:
    """What is compared."""
    experiment = results.experiment
    if experiment.title:
        return experiment.title
    titles = list(dict.fromkeys(entry.setup.algorithm.title for entry in results.entries))
    who = " against ".join(titles) if len(titles) <= 3 else count(len(titles), "algorithm")
    if len(titles) == 1 and len(experiment.runs) > 1:
        who += f" in {len(experiment.runs)} settings"
    worlds = {re.sub(r" \([^()]*\)$", "", entry.setup.title) for entry in results.entries}
    where = f"{worlds.pop()}: " if len(worlds) == 1 and all(worlds) else ""
    return where + who + (f", by {_lowered(results.x_title)}" if experiment.sweep else "")


def outcome(results: Results, concealed: bool = False) -> str:
    """How the runs ended. It never calls one better while their intervals overlap."""
    experiment, measure = results.experiment, results.experiment.measure
    if concealed and measure in NEEDS_EXACT:
        return "What came out is hidden with the exact answer."
    what, lowest = results.y_title, measure in LESS_IS_BETTER
    counts = measure in ("backups", "length", "episodes") and not experiment.median
    what = f"number of {what}" if counts else what
    planners = not any(entry.setup.algorithm.samples for entry in results.entries)
    if planners and measure == "error" and all(ln.final("error") < 1e-3 for ln in results.lines):
        measure, what = results.axis, f"number of {results.axis}"  # all are right, so who is quick?
    lines = [line for line in results.lines if not math.isnan(line.final(measure))]
    if not lines:
        return ""
    text = _told(results, lines, measure, what, lowest)
    if results.finished < results.planned:
        text = f"so far, {text.removeprefix('at the end, ')}"
    exact = {number(line.exact) for line in results.lines}
    if measure == "estimate" and len(exact) == 1 and not (concealed or experiment.redraw):
        text += f" The exact value is {exact.pop()}."
    if any(
        line.measure(measure)[2][-1] and math.isfinite(line.final(measure))
        for line in results.lines
    ):
        text += " Seeds at ±∞ are left out of the means."
    if experiment.sweep and results.flips and not concealed:
        values = [number(flip.value) for flip in results.flips]
        at = f"at {' and '.join(values)}" if len(values) < 3 else f"{len(values)} times"
        text += f" The optimal policy flips {at}."
    return capitalised(text)


def _told(results: Results, lines: list[Line], measure: str, what: str, lowest: bool) -> str:
    def ending(line: Line, name: str) -> Ending:
        mean, half, _ = (float(values[-1]) for values in line.measure(measure))
        return Ending(
            name, mean, half if line.entry.setup.algorithm.samples and math.isfinite(mean) else 0
        )

    sweep, sign, when = results.experiment.sweep, 1 if lowest else -1, "at the end"
    if sweep is None or len(lines) == 1:
        endings = [ending(line, results.title_of(line)) for line in lines]
    elif len({line.label for line in lines}) == 1:
        lines = sorted(lines, key=lambda line: line.entry.value or 0)
        first, *_, last = endings = [ending(ln, cell_text(ln.entry.value)) for ln in lines]
        text = f"with {_lowered(results.swept_title(lines[0]))} from {first.name} to {last.name}, "
        text += f"the {what} goes from {first} to {last}."
        best = min(endings, key=lambda ending: sign * ending.mean)
        if measure not in NO_BETTER and not any(_same(best, end) for end in (first, last)):
            text += f" It is {'lowest' if lowest else 'highest'} at {best.name}: {best}."
        close = _overlap(first, last) and first.half_width > 0
        return text + " The 95% intervals of the two ends overlap." * close + _caution(endings)
    elif measure in NO_BETTER or sweep.option in lines[0].entry.setup.world.sweepable():
        value = max(line.entry.value or 0 for line in lines)  # only one world is a fair race
        endings = [ending(line, line.title) for line in lines if line.entry.value == value]
        when = f"with {setting(results.swept_title(lines[0]), value)}"
    else:
        ranked = sorted(lines, key=lambda line: -sign * line.final(measure))
        endings = list({ln.label: ending(ln, results.title_of(ln)) for ln in ranked}.values())
        when = "with each at its best"
    if len(endings) == 1:
        return f"{when}, the {what} is {endings[0]}."
    if measure in NO_BETTER:
        return f"{when}, {_spread(what, endings)}"
    return f"{when}, {_ranking(what, sorted(endings, key=lambda e: sign * e.mean), lowest)}"


def _ranking(what: str, endings: list[Ending], lowest: bool) -> str:
    best, second, *others = endings
    extreme = ("low" if lowest else "high") + ("est" if others else "er")
    if _same(best, endings[-1]):
        return f"{'all' if others else 'both'} have the same {what}, {number(best.mean)}."
    if _same(best, second):
        tied = [ending for ending in endings if _same(best, ending)]
        who = f"“{best.name}” and “{second.name}”" if len(tied) == 2 else count(len(tied), "run")
        return f"{who} share the {extreme} {what}, {number(best.mean)}."
    close = next((ending for ending in endings[1:] if _overlap(best, ending)), None)
    if close:
        return (
            f"the {what} is too close to call between “{best.name}” ({best}) and "
            f"“{close.name}” ({close}): their 95% intervals overlap."
        )
    text = f"“{best.name}” has the {extreme} {what}: {best}, against {second} for “{second.name}”."
    return text + _caution(endings)


def _spread(what: str, endings: list[Ending]) -> str:
    low, *_, high = sorted(endings, key=lambda ending: ending.mean)
    if _same(low, high):
        return f"{'all' if len(endings) > 2 else 'both'} have the same {what}, {number(low.mean)}."
    text = f"the {what} ranges from {low} for “{low.name}” to {high} for “{high.name}”."
    return text + " Their 95% intervals overlap." * _overlap(low, high) + _caution(endings)


def _caution(endings: list[Ending]) -> str:
    alone = any(math.isnan(ending.half_width) for ending in endings)
    return " With a single seed, that may be luck." * alone


def _same(one: Ending, other: Ending) -> bool:
    return number(one.mean) == number(other.mean)


def _overlap(one: Ending, other: Ending) -> bool:
    return abs(one.mean - other.mean) <= one.half_width + other.half_width


def _lowered(title: str) -> str:
    return title if title.startswith("Dyna") else title[:1].lower() + title[1:]
