"""An experiment's results so far: lines with confidence bands, and a table."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..mdp import Array
from ..runs import Layer, layer_of, plain
from ..runs.plain_names import option_title, setting
from ..support import read_number
from .experiment import BY_STATE, LOOKS, MEASURES, Entry, Experiment
from .lines import Line
from .policy_flips import Flip, differ

INFINITE = "seeds at ±∞"


class Curve(NamedTuple):
    label: str
    x: Array
    mean: Array
    half_width: Array  # of the mean's 95% confidence band; NaN for a single run
    infinite: Array  # the seeds that the mean leaves out for being at ±∞

    def to_json(self) -> dict[str, Any]:
        return {"run": self.label} | {name: plain(getattr(self, name)) for name in self._fields[1:]}


@dataclass(frozen=True, eq=False)
class Results:
    experiment: Experiment
    entries: list[Entry]
    lines: list[Line]  # of the entries that have finished a seed, or are well into their first
    planned: int
    flips: tuple[Flip, ...] = ()

    @property
    def finished(self) -> int:
        return sum({id(line.entry): line.seeds for line in self.lines}.values())

    @property
    def axis(self) -> str:
        """The amount of work that races are plotted against."""
        units = {entry.unit for entry in self.entries}
        if units == {"episodes", "steps"}:
            units = {"steps"}
        return self.experiment.against or (units.pop() if len(units) == 1 else "backups")

    @property
    def title(self) -> str:
        return self.experiment.title or self.entries[0].setup.title

    @property
    def run_names(self) -> list[str]:
        return [entry.name for entry in self._one_for_each_run()]

    def _one_for_each_run(self) -> list[Entry]:
        return list({entry.run: entry for entry in self.entries}.values())

    def restyled(self, wanted: Experiment) -> "Results":
        """The same trials with that experiment's looks, and its labels if the runs are the same."""
        looks = {key: getattr(wanted, key) for key in LOOKS}
        if not self.records(wanted.measure):
            del looks["measure"], looks["plot"]
        experiment = self.experiment.but(**looks)
        if wanted.has_runs_of(experiment):
            experiment = experiment.but(runs=wanted.runs)
        labels = experiment.labels()
        names = experiment.names([entry.setup for entry in self._one_for_each_run()])
        entries = {id(e): replace(e, label=labels[e.run], name=names[e.run]) for e in self.entries}
        lines = [replace(line, entry=entries[id(line.entry)]) for line in self.lines]
        return replace(self, experiment=experiment, entries=[*entries.values()], lines=lines)

    def records(self, measure: str) -> bool:
        """Whether its runs can be shown by that measure."""
        return (self.lines[0].experiment if self.lines else self.experiment).records(measure)

    @property
    def is_by_state(self) -> bool:
        return self.experiment.measure in BY_STATE

    @property
    def x_title(self) -> str:
        if self.is_by_state:
            return "State"
        if self.experiment.sweep:
            titles = (
                option_title(entry.option, [entry.setup]) for entry in self.entries if entry.option
            )
            return ", ".join(dict.fromkeys(titles))
        return self.axis.capitalize()

    @property
    def y_title(self) -> str:
        experiment = self.experiment
        title = MEASURES[experiment.measure].format(experiment.state or "the start")
        if experiment.measure == "share":
            title = f"% {experiment.action or 'optimal action'}"
            title += f" in {experiment.state}" * bool(experiment.state)
        over = "over the run" if experiment.sweep else "so far"
        title = f"mean {title} {over}" if experiment.running_mean else title
        return "median " * experiment.median + title

    def curves(self) -> list[Curve]:
        """Those of its plot."""
        if self.experiment.sweep and not self.is_by_state:
            return self.sweep_curves(self.experiment.measure)
        return self.race_curves()

    def shown_curves(self) -> list[Curve]:
        return self.curves() + self.true_curves()

    def true_curves(self) -> list[Curve]:
        """Beside estimates by state: the exact answer, if all lines have the same."""
        found: dict[bytes, Curve] = {}
        for line in self.lines if self.experiment.measure == "values" else ():
            target, x = line.snapshot.target, state_numbers(line)
            assert target
            true = target.values if target.true is None else target.true
            for name, values in ("true value", true), ("fixed point", target.values):
                found.setdefault(values.tobytes(), Curve(name, x, values, np.nan * x, 0 * x))
        names = [curve.label for curve in found.values()]
        return [] if len(set(names)) < len(names) or self.experiment.redraw else [*found.values()]

    def race_curves(self) -> list[Curve]:
        """The measure against work or by state, for each line."""
        curves, sweep = [], self.experiment.sweep
        for line in self.lines:
            swept = f", {line.entry.option or sweep.option} {line.entry.value:g}" if sweep else ""
            label = line.label + swept
            x = state_numbers(line) if self.is_by_state else line.measure(self.axis)[0]
            curves.append(Curve(label, x, *line.measure(self.experiment.measure)))
        return curves

    def sweep_curves(self, name: str) -> list[Curve]:
        """The final measure, or work, against the swept value."""
        curves = []
        for label in dict.fromkeys(line.label for line in self.lines):
            lines = [line for line in self.lines if line.label == label]
            mean, half, infinite = np.transpose([np.array(ln.measure(name))[:, -1] for ln in lines])
            x = np.array([line.entry.value for line in lines])
            curves.append(Curve(label, x, mean, half, infinite.astype(int)))
        return curves

    def layer_of(self, line: Line, concealed: bool = False) -> Layer:
        """What a line's final picture shows."""
        snapshot = line.snapshot.without_exact() if concealed else line.snapshot
        view = "values" if self.experiment.view in ("plot", "route") else self.experiment.view
        layer = layer_of(snapshot, view, greedy=self.experiment.arrows == "greedy")
        return replace(layer, values=line.values) if view in ("values", "chart", "3d") else layer

    def swept_title(self, line: Line) -> str:
        """Short enough to stand before a value."""
        assert self.experiment.sweep
        option = line.entry.option or self.experiment.sweep.option
        return option_title(option, (e.setup for e in self.entries)).removesuffix(" of the world")

    def title_of(self, line: Line) -> str:
        swept = self.experiment.sweep and setting(self.swept_title(line), line.entry.value)
        return f"{line.title}, {swept}" if swept else line.title

    def table(self) -> list[dict[str, Any]]:
        """A row for each line, as it ended."""
        rows, sweep, measure = [], self.experiment.sweep, self.experiment.measure
        for line in self.lines:
            row: dict[str, Any] = {"run": line.label}
            if sweep:
                row[sweep.option] = line.entry.value
            row |= {"seeds": line.seeds, measure: line.final(measure)}
            row["± 95%"] = np.nan if self.is_by_state else float(line.measure(measure)[1][-1])
            row |= {"estimate": line.final("estimate"), "exact": float(line.exact)}
            for name in ("error", "earned", "sweeps", "backups", "episodes", "steps", "seconds"):
                row[name] = line.final(name)
            row[INFINITE] = max(int(line.measure(name)[2][-1]) for name in (measure, "earned"))
            row["seconds"] = float(f"{row['seconds']:.3g}")  # the rest is noise
            if sweep:
                row["policy changed"] = self.policy_changed(line)
            rows.append(row)
        return rows

    def shown_table(self) -> list[dict[str, Any]]:
        """The table for people to read, without the columns that are empty."""
        table = self.table()
        for row, line in zip(table, self.lines, strict=True):
            if row.get("policy changed") is False and self.policy_changed(line, ties_count=True):
                row["policy changed"] = "only in ties"
        filled = {key for row in table for key, value in row.items() if _json(value) is not None}
        if not any(row[INFINITE] for row in table):
            filled -= {INFINITE}
        else:
            filled |= {key for row in table for key in row if row[key] in (np.inf, -np.inf)}
        return [{key: value for key, value in row.items() if key in filled} for row in table]

    def to_json(self) -> dict[str, Any]:
        return {
            "measure": self.experiment.measure,
            "against": "states" if self.is_by_state else self.axis,
            "table": [{key: _json(value) for key, value in row.items()} for row in self.table()],
            "curves": [curve.to_json() for curve in self.race_curves()],
            "flips": [{"value": flip.value, "changes": flip.changes} for flip in self.flips],
        }

    def policy_changed(self, line: Line, ties_count: bool = False) -> bool | None:
        """Whether its picture's arrows differ from those at the swept value before; None if there
        is none, or its states are others. Between two worlds a tie is no change, as for flips."""
        same = [o for o in self.lines if o.entry.run == line.entry.run and o.name == line.name]
        if (index := same.index(line)) == 0:
            return None
        before, states = same[index - 1], np.arange(len(line.values))
        if not np.array_equal(before.snapshot.model.keys, line.snapshot.model.keys):
            return None
        old, new = (self.layer_of(each).arrows(states) for each in (before, line))
        if ties_count or before.snapshot.setup.world == line.snapshot.setup.world:
            return not np.array_equal(old, new)
        return bool(differ(old, new).any())


def state_numbers(line: Line) -> Array:
    """Where states go along an axis: by their names if those are numbers, and else in order."""
    numbers = [read_number(label) for label in line.snapshot.model.labels]
    named = not any("," in label for label in line.snapshot.model.labels)
    if named and all(isinstance(n, int | float) for n in numbers) and numbers == sorted(numbers):
        return np.array(numbers, float)
    return np.arange(1.0, len(numbers) + 1)


def _json(value: Any) -> Any:
    return plain(value) if isinstance(value, float) else value
