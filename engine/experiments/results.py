"""An experiment's results so far: lines with confidence bands, and a table."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..mdp import Array
from ..runs import Layer, Snapshot, layer_of, plain
from ..runs.plain_names import option_title, setting
from .experiment import LOOKS, MEASURES, Entry, Experiment
from .policy_flips import Flip, differ
from .trial import Trial

INFINITE = "seeds at ±∞"


class Curve(NamedTuple):
    label: str
    x: Array
    mean: Array
    half_width: Array  # of the mean's 95% confidence band; NaN for a single run
    infinite: Array  # the seeds that the mean leaves out for being at ±∞


@dataclass(frozen=True, eq=False)
class Line:
    """One estimate of one entry, over all its finished seeds."""

    label: str
    entry: Entry
    rows: Array  # seeds × points
    exact: float
    snapshot: Snapshot  # the end of the first seed's run
    name: str  # which of the algorithm's estimates
    measured: dict[str, tuple[Array, Array, Array]] = field(default_factory=dict)

    @property
    def title(self) -> str:
        """Its label, for people to read."""
        return f"{self.entry.name}: {self.name}" if self.name else self.entry.name

    @property
    def values(self) -> Array:
        """This estimate of every state, at the end of the first seed's run."""
        return self.snapshot.algorithm.estimates()[self.name] if self.name else self.snapshot.values

    def measure(self, name: str) -> tuple[Array, Array, Array]:
        """A measure or an amount of work at each point: its mean over the seeds where it is finite,
        half its band, and how many seeds are infinite. If none is finite, the mean is theirs."""
        if name not in self.measured:
            self.measured[name] = self._measure(name)
        return self.measured[name]

    def _measure(self, name: str) -> tuple[Array, Array, Array]:
        from scipy.special import stdtrit

        with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
            samples = self._samples(name)
            finite, infinite = np.isfinite(samples), np.isinf(samples)
            n = np.count_nonzero(finite, axis=0)  # a seed may also have no estimate yet
            mean = samples.sum(axis=0, where=finite) / n
            variance = ((samples - mean) ** 2).sum(axis=0, where=finite) / (n - 1)
            only_infinite = infinite.any(axis=0) & (n == 0)
            mean = np.where(only_infinite, samples.sum(axis=0, where=infinite), mean)
            return mean, stdtrit(n - 1, 0.975) * np.sqrt(variance / n), infinite.sum(axis=0)

    def _samples(self, name: str) -> Array:
        estimates = self.rows["estimate"]
        if name == "bias":
            return estimates - self.exact
        if name == "squared-error":
            return (estimates - self.exact) ** 2
        if name == "variance":
            n = np.count_nonzero(~np.isnan(estimates), axis=0)
            return (estimates - self.measure("estimate")[0]) ** 2 * n / np.maximum(n - 1, 1)
        return self.rows[name]

    def final(self, name: str) -> float:
        return float(self.measure(name)[0][-1])


@dataclass(frozen=True, eq=False)
class Results:
    experiment: Experiment
    entries: list[Entry]
    trials: tuple[tuple[Trial, ...], ...]  # for each entry, by seed
    planned: int
    flips: tuple[Flip, ...] = ()

    @property
    def finished(self) -> int:
        return sum(map(len, self.trials))

    @cached_property
    def lines(self) -> list[Line]:
        lines = []
        for entry, trials in zip(self.entries, self.trials, strict=True):
            for name in trials[0].rows if trials else ():
                assert trials[0].snapshot
                label = f"{entry.label}: {name}" if name else entry.label
                rows = np.stack([trial.rows[name] for trial in trials])
                lines.append(Line(label, entry, rows, trials[0].exact, trials[0].snapshot, name))
        return lines

    @property
    def axis(self) -> str:
        """The amount of work that races are plotted against."""
        units = {entry.setup.algorithm.unit for entry in self.entries}
        return self.experiment.against or (f"{units.pop()}s" if len(units) == 1 else "backups")

    @property
    def title(self) -> str:
        return self.experiment.title or self.entries[0].setup.title

    @property
    def run_names(self) -> list[str]:
        return [entry.name for entry in self._one_for_each_run()]

    def _one_for_each_run(self) -> list[Entry]:
        return self.entries[:: len(self.entries) // len(self.experiment.runs)]

    def restyled(self, wanted: Experiment) -> "Results":
        """The same trials with that experiment's looks, and its labels if the runs are the same."""
        looks = {key: getattr(wanted, key) for key in LOOKS}
        if not self.experiment.records(wanted.measure):
            del looks["measure"], looks["plot"]
        experiment = self.experiment.but(**looks)
        if wanted.has_runs_of(experiment):
            experiment = experiment.but(runs=wanted.runs)
        labels, each = experiment.labels(), len(self.entries) // len(experiment.runs)
        names = experiment.names([entry.setup for entry in self._one_for_each_run()])
        entries = [
            replace(entry, label=labels[i // each], name=names[i // each])
            for i, entry in enumerate(self.entries)
        ]
        return replace(self, experiment=experiment, entries=entries)

    @property
    def x_title(self) -> str:
        if sweep := self.experiment.sweep:
            return option_title(sweep.option, (entry.setup for entry in self.entries))
        return self.axis.capitalize()

    @property
    def y_title(self) -> str:
        return MEASURES[self.experiment.measure].format(self.experiment.state or "the start")

    def race_curves(self) -> list[Curve]:
        """The measure against work, for each line."""
        curves, sweep = [], self.experiment.sweep
        for line in self.lines:
            label = line.label + (f", {sweep.option} {line.entry.value:g}" if sweep else "")
            x = line.measure(self.axis)[0]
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
        layer = layer_of(snapshot, "values", greedy=self.experiment.arrows == "greedy")
        return replace(layer, values=line.values)

    @property
    def swept_title(self) -> str:
        """Short enough to stand before a value."""
        return self.x_title.removesuffix(" of the world")

    def title_of(self, line: Line) -> str:
        swept = self.experiment.sweep and setting(self.swept_title, line.entry.value)
        return f"{line.title}, {swept}" if swept else line.title

    def table(self) -> list[dict[str, Any]]:
        """A row for each line, as it ended."""
        rows, sweep, measure = [], self.experiment.sweep, self.experiment.measure
        for line in self.lines:
            row: dict[str, Any] = {"run": line.label}
            if sweep:
                row[sweep.option] = line.entry.value
            row |= {"seeds": len(line.rows), measure: line.final(measure)}
            row["± 95%"] = float(line.measure(measure)[1][-1])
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
        names = Curve._fields[1:]
        return {
            "measure": self.experiment.measure,
            "against": self.axis,
            "table": [{key: _json(value) for key, value in row.items()} for row in self.table()],
            "curves": [
                {"run": c.label} | {n: plain(getattr(c, n)) for n in names}
                for c in self.race_curves()
            ],
            "flips": [{"value": flip.value, "changes": flip.changes} for flip in self.flips],
        }

    def policy_changed(self, line: Line, ties_count: bool = False) -> bool | None:
        """Whether its picture's arrows differ from those at the swept value before; None if there
        is none, or its states are others. Between two worlds a tie is no change, as for flips."""
        same = [other for other in self.lines if other.label == line.label]
        if (index := same.index(line)) == 0:
            return None
        before, states = same[index - 1], np.arange(len(line.values))
        if not np.array_equal(before.snapshot.model.keys, line.snapshot.model.keys):
            return None
        old, new = (self.layer_of(each).arrows(states) for each in (before, line))
        if ties_count or before.snapshot.setup.world == line.snapshot.setup.world:
            return not np.array_equal(old, new)
        return bool(differ(old, new).any())


def _json(value: Any) -> Any:
    return plain(value) if isinstance(value, float) else value
