"""A figure of the textbook: panels, each an experiment, with a caption and checks."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from ..runs import Result, Setup
from ..runs.plain_names import setting
from ..support import (
    Check,
    Declared,
    InputError,
    Option,
    built_in,
    carry_on,
    is_file,
    parse_toml,
    place,
    read_text,
    unknown,
)
from .experiment import Experiment, one_to, unlabelled
from .lesson_checks import Claim, Finding
from .race import run_experiment
from .results import Results

CHAPTERS = {
    2: "Multi-armed bandits",
    3: "Markov decision processes",
    4: "Dynamic programming",
    5: "Monte Carlo methods",
    6: "Temporal-difference learning",
    7: "n-step bootstrapping",
    8: "Planning and learning",
    9: "Approximation",
    12: "Eligibility traces",
    13: "Policy gradient",
}


class FigureFile(Declared):
    other_keys = tuple(Experiment.model_fields)  # which all its panels then share

    kind: Literal["figure"]
    title: str
    caption: str = ""
    book_runs: tuple[int, ...] = ()
    stacked: bool = False
    panels: Annotated[tuple[dict[str, Any], ...], one_to(4)] = ({},)
    checks: Annotated[tuple[Claim, ...], one_to(50)] = ()


@dataclass(frozen=True)
class BookFigure:
    name: str
    title: str
    caption: str
    book_runs: tuple[int, ...]  # how many the book averages
    stacked: bool  # whether its panels go below each other
    panels: tuple[Experiment, ...]
    checks: tuple[Claim, ...]
    settings: tuple[tuple[str, Any], ...] = ()  # those that were changed

    @property
    def heading(self) -> str:
        """With what was changed, so that no slide passes that off as the book's."""
        name = f"{printed_name(self.name)}: " if self.name in built_in_figures() else ""
        titles = {
            key: option.title for key, option in (self.options() | Experiment.options()).items()
        }
        said = (
            setting(titles.get(key, key), value) for key, value in self.settings if key != "seeds"
        )
        changes = ", ".join(said)
        return name + self.title + f", but with {changes}" * bool(changes)

    @property
    def description(self) -> str:
        before = "" if self.is_as_checked else "Before that change: "
        return f"{before * bool(self.caption)}{self.caption} {self.about_runs}".strip()

    @property
    def about_runs(self) -> str:
        """How many it averages, and the book too where that is more."""
        entries = (entry for panel in self.panels for entry in panel.entries())
        own = sorted({entry.seeds for entry in entries} - {1}, reverse=True)
        book, ours = (" or ".join(f"{n:,}" for n in runs) for runs in (self.book_runs, own))
        pairs = zip(own or [1], sorted(self.book_runs, reverse=True), strict=False)
        how = "are medians of" if any(each.median for each in self.panels) else "are means of"
        fewer = f", fewer than the book's {book}" * any(n < theirs for n, theirs in pairs)
        return f"Its curves {how} {ours or 1} run{'s' * bool(own)}{fewer}." if own or fewer else ""

    @property
    def is_as_checked(self) -> bool:
        """Its checks allow for the number of runs, but for no other change."""
        return all(key == "seeds" for key, _ in self.settings)

    def options(self) -> dict[str, Option]:
        """All that can be set in every run that has it."""
        setups = [setup for panel in self.panels for setup in panel.setups()]
        parts = (part for setup in setups for part in (setup.options, setup.world))
        entries = [entry for panel in self.panels for entry in panel.entries()]
        swept = {entry.option for entry in entries}
        options = {k: o for p in parts for k, o in p.options().items() if k not in p.unused_options}
        many = any(entry.seeds > 1 for entry in entries) or "seeds" in dict(self.settings)
        seeds = {"seeds": Experiment.options()["seeds"]} if many else {}
        return seeds | {key: option for key, option in options.items() if key not in swept}

    def tells_lines_apart(self, key: str) -> bool:
        """Whether one value of this option for all would make some of its lines the same."""
        return any(_tells_apart(panel, key) for panel in self.panels)

    def values_of(self, key: str) -> list[Any]:
        """What its runs have for one of those options."""
        if key == "seeds":
            return [max(panel.seeds for panel in self.panels)]
        setups = (each for panel in self.panels for each in _reached(panel, key).values())
        parts = (part for setup in setups for part in (setup.options, setup.world))
        return list(dict.fromkeys(getattr(part, key) for part in parts if key in part.options()))

    def changed(self, settings: Mapping[str, Any]) -> Self:
        """With options of its runs or worlds, or keys of its experiments, set otherwise."""
        known = {*self.options(), *Experiment.options()}
        for key in settings.keys() - known:
            if any(entry.option == key for panel in self.panels for entry in panel.entries()):
                raise InputError(f"{key}: is what this figure sweeps, so it has no one value.")
            raise unknown("setting", key, sorted(known))
        panels = tuple(_changed(panel, settings) for panel in self.panels)
        return replace(
            self, panels=panels, settings=(*(dict(self.settings) | dict(settings)).items(),)
        )

    def judge(self, results: Sequence[Results]) -> list[Finding]:
        if not self.is_as_checked:
            return []
        if len(results) < len(self.panels) or any(r.finished < r.planned for r in results):
            return [Finding(False, "Not checked: the runs did not finish.")] * len(self.checks)
        return [claim.judge(results) for claim in self.checks]

    def to_json(self, results: Sequence[Results]) -> dict[str, Any]:
        findings = self.judge(results)
        return {
            "name": self.name,
            "title": self.title,
            "caption": self.description,
            "passed": all(finding.passed for finding in findings),
            "checks": [finding.to_json() for finding in findings],
            "panels": list(map(_panel_json, results)),
        }


def _panel_json(results: Results) -> dict[str, Any]:
    style, view = results.experiment.plot, results.experiment.view
    if view != "plot":
        pictures = [{"run": ln.label} | Result.of(ln.snapshot).to_json() for ln in results.lines]
        return {"view": view, "pictures": pictures}
    return {
        "view": view,
        "x_label": style.x_label or results.x_title,
        "y_label": style.y_label or results.y_title,
        "curves": [curve.to_json() for curve in results.shown_curves()],
    }


def _tells_apart(panel: Experiment, key: str) -> bool:
    return len({str(run[key]) for run in panel.runs if key in run}) > 1


def _reached(panel: Experiment, key: str) -> dict[int, Setup]:
    """The runs that a setting is for: those that name it, or else all that have it. So Dyna-Q gets
    no bonus when that of Dyna-Q+ is changed."""
    setups = dict(enumerate(panel.setups()))
    have = {i: s for i, s in setups.items() if key in (*s.options.options(), *s.world.options())}
    return {i: setup for i, setup in have.items() if key in panel.runs[i]} or have


def _with(run: dict[str, Any], key: str, value: Any, apart: bool) -> dict[str, Any]:
    """A label that gave the old number gives the new one. One that may mean it otherwise goes."""
    label, old = str(run.get("label", "")), re.escape(str(run.get(key)))
    renamed, found = re.subn(rf"(?<![\d.,]){old}(?![\d.,]*\d)", lambda _: str(value), label)
    if found == 1:
        return run | {"label": renamed, key: value}
    return (unlabelled(run) if found or apart else run) | {key: value}


def _changed(panel: Experiment, settings: Mapping[str, Any]) -> Experiment:
    own = {key: value for key, value in settings.items() if key in Experiment.options()}
    if panel.seeds == 1:  # it shows single runs on purpose
        own.pop("seeds", None)
    runs = list(panel.runs)
    for key, value in settings.items():
        for i in _reached(panel, key):
            runs[i] = _with(runs[i], key, value, _tells_apart(panel, key))
    # Limits that frame the book's result may miss another one altogether.
    limits = dict.fromkeys(("x_min", "y_min", "y_max") * bool(settings.keys() - {"seeds"}))
    (panel := panel.changed(**own).but(runs=runs, plot=panel.plot.but(**limits))).entries()
    return panel


def run_panels(
    panels: Sequence[Experiment],
    threads: int | None = None,
    report: Callable[[tuple[Results, ...]], None] = lambda results: None,
    check: Check = carry_on,
) -> tuple[Results, ...]:
    """One after another, but those that show the same runs share them. `report` gets the results
    so far of the first few."""
    done: tuple[Results, ...] = ()
    while left := panels[len(done) :]:
        alike = [first := left[0], *takewhile(first.also_gives, left[1:])]

        def with_these(
            results: Results, done: Any = done, alike: Any = alike
        ) -> tuple[Results, ...]:
            return *done, results, *map(results.restyled, alike[1:])

        done = with_these(run_experiment(first, threads, lambda r: report(with_these(r)), check))
    return done


def built_in_figures() -> dict[str, Path]:
    """In the book's order."""

    def order(name: str) -> tuple[int, ...]:
        return *map(int, name.removeprefix("example-").split(".")), not name.startswith("example")

    files = built_in("figures")
    return {name: files[name] for name in sorted(files, key=order)}


def printed_name(name: str) -> str:
    return name.replace("example-", "Example ") if "example" in name else f"Figure {name}"


def chapter_of(name: str) -> str:
    number = int(name.removeprefix("example-").split(".")[0])
    return f"{number}  {CHAPTERS[number]}"


def load_figure(source: str | Path) -> BookFigure:
    """A built-in one by its name, or a file."""
    name = "-".join(str(source).lower().split()).removeprefix("figure-")
    name = f"example-{name}" if name not in built_in_figures() and not is_file(source) else name
    if isinstance(source, str) and name in built_in_figures():
        path = built_in_figures()[name]
    elif is_file(source) or str(source).lower().endswith(".toml"):
        name, path = str(source), Path(source)
    else:
        raise unknown("figure or file", str(source), built_in_figures())
    with place(source):
        table = parse_toml(read_text(path))
        if table.get("kind") != "figure":
            raise InputError('is not a figure, which would have kind = "figure".')
        own = FigureFile.model_fields.keys()
        shared = {
            key: table.pop(key) for key in Experiment.model_fields if key in table.keys() - own
        }
        file, panels = FigureFile.parse(table), []
        for number, panel in enumerate(file.panels, 1):
            with place(f"panel {number}"):
                panels.append(Experiment.parse(shared | panel).beside(path))
        for number, claim in enumerate(file.checks, 1):
            with place(f"check {number}"):
                claim.verify(panels)
    caption = " ".join(file.caption.split())
    return BookFigure(
        name, file.title, caption, file.book_runs, file.stacked, (*panels,), file.checks
    )
