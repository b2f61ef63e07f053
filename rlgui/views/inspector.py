"""The panel that answers "why?" for the selected state."""

from html import escape

import numpy as np
from PySide6.QtWidgets import QFrame, QTextBrowser, QVBoxLayout, QWidget

from engine import explain
from engine.algorithms.learner import Learner
from engine.algorithms.off_policy import OffPolicyPrediction
from engine.exact import WHY_NOT_FINITE
from engine.greedy import ties
from engine.layers import ARROW_SLACK
from engine.mdp import Array
from engine.measures import half_width, intervals_are_exact
from engine.snapshot import Snapshot
from engine.words import number
from rlgui.theme import em, ink_of
from rlgui.views.graphs import history_graph, weights_graph
from rlgui.views.plot import Plot

MOST_UPDATES = 12


class Inspector(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.text = QTextBrowser(frameShape=QFrame.Shape.NoFrame, openLinks=False)
        self.text.setAccessibleName("Inspector")
        self.history, self.weights = Plot(), Plot()
        self.html = ""
        layout = QVBoxLayout(self, spacing=2)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in self.text, self.history, self.weights:
            layout.addWidget(widget)
        self.history.hide()
        self.weights.hide()

    def show_text(
        self, snapshot: Snapshot | None, s: int | None, otherwise: str, brief: bool
    ) -> None:
        """`brief` leaves out the sums, which nobody can read at speed."""
        ink, parts = ink_of(self), []
        if snapshot and s is not None:
            parts = _state(snapshot, s, brief)
        else:
            parts = [f"<p>{escape(otherwise)}</p>"]
        if snapshot and snapshot.learner and not brief:
            parts += _updates(
                "The latest step's updates", snapshot, explain.latest_updates(snapshot.learner)
            )
        notes = (
            [f'<p class="note">{escape(note)}</p>' for note in snapshot.notes] if snapshot else []
        )
        style = (
            f".faint, th {{color: {ink.faint}; font-weight: normal}} .note {{color: {ink.accent}}} "
            "p {margin: 4px 0} h4 {margin: 8px 0 2px 0} td, th {padding-right: 4px}"
        )
        if (html := f"<style>{style}</style>{''.join(notes + parts)}") != self.html:
            self.html, place = html, self.text.verticalScrollBar().value()
            self.text.setHtml(html)
            self.text.verticalScrollBar().setValue(place)

    def show_plots(self, snapshot: Snapshot | None, s: int | None) -> None:
        weighed = snapshot is not None and isinstance(snapshot.algorithm, OffPolicyPrediction)
        for plot, wanted in (self.history, True), (self.weights, weighed):
            plot.setVisible(wanted and snapshot is not None and s is not None)
            plot.setFixedHeight(em(self, 6.5 if weighed else 8))
        if snapshot and s is not None:
            self.history.show_graph(history_graph(snapshot, s))
            if isinstance(snapshot.algorithm, OffPolicyPrediction):
                self.weights.show_graph(weights_graph(snapshot.algorithm, s))


def _state(snapshot: Snapshot, s: int, brief: bool) -> list[str]:
    value, target, learner = snapshot.values[s], snapshot.target, snapshot.learner
    label = snapshot.model.label(s)
    exact = (
        "hidden"
        if snapshot.concealed
        else "pending"
        if target is None
        else number(target.values[s], 6)
    )
    mine = "no estimate yet" if np.isnan(value) else f"V = <b>{number(value, 6)}</b>"
    parts = [
        f"<h4>{'Cell ' * label[0].isdigit()}{label}</h4><p>{mine} &nbsp; exact: <b>{exact}</b></p>"
    ]
    if np.isinf(value):
        return [
            *parts,
            *(f"<p>No finite value: {why}.</p>" for is_so, why in WHY_NOT_FINITE if is_so(value)),
        ]
    if learner:
        parts += _estimates(snapshot, learner, s)
        mine_only = learner.updates[learner.updates["state"] == s][-1:]
        parts += [] if brief else _updates("Its latest update", snapshot, mine_only)
    return parts if brief and learner else parts + _backup(snapshot, s)


def _estimates(snapshot: Snapshot, learner: Learner, s: int) -> list[str]:
    """Each estimate with its interval, beside the exact value."""
    target, state = snapshot.target, np.array([s])
    exact = np.nan if target is None else target.values[s]
    entries, names, truths = learner.entries(state)[0], ["V"], [exact]
    if learner.learns_q:
        names = list(snapshot.model.actions)
        truths = [np.nan] * len(names) if target is None else list(target.q_of(state)[0])
    counts, footer = list(entries["visits"]), ""
    if isinstance(learner, OffPolicyPrediction):
        both = np.array([table[s] for table in learner.state_tables().values()])
        entries, counts = np.append(both, entries), [*both["count"], *counts]
        names, truths = [*learner.state_tables(), *names], [exact, exact, *truths]
        if both["noise"][1] > 0:
            footer = f" Effective sample size: {number(1 / both['noise'][1], 3)} of {both['count'][1]:,} returns."
    rows = [
        (
            name,
            number(entry["value"], 3) if entry["noise"] else "–",
            number(width, 2),
            f"{n:,}",
            number(truth, 3),
        )
        for name, entry, width, n, truth in zip(
            names, entries, half_width(entries), counts, truths, strict=True
        )
        if entry["value"] > -np.inf
    ]
    cells = "".join(
        f"<tr><td>{name}</td>" + "".join(f'<td align="right">{c}</td>' for c in rest) + "</tr>"
        for name, *rest in rows
    )
    header = "".join(
        f'<th align="right">{name}</th>' for name in ("", "estimate", "±", "visits", "exact")
    )
    kind = "a" if intervals_are_exact(learner) else "an approximate"
    return [
        f'<table width="100%"><tr>{header}</tr>{cells}</table><p class="faint">± is {kind} 95% interval.{footer}</p>'
    ]


def _updates(title: str, snapshot: Snapshot, updates: Array) -> list[str]:
    if not len(updates):
        return []
    parts = [f'<h4>{title}</h4><p class="faint">old + step × (target − old) = new</p>']
    for update in updates[:MOST_UPDATES]:
        what, target, result = explain.describe_update(snapshot.model, update)
        parts.append(f'<p><b>{what}</b><br><span class="faint">{target}</span><br>{result}</p>')
    if len(updates) > MOST_UPDATES:
        parts.append('<p class="faint">…and more. Select a state to see its own.</p>')
    return parts


def _backup(snapshot: Snapshot, s: int) -> list[str]:
    model, backup = snapshot.model, explain.backup(snapshot, s)
    gamma, best = number(model.mdp.gamma), ties(backup.q[None], ARROW_SLACK)[0]
    title = "The backup that made it" if backup.happened else "A backup now would give"
    rows = []
    for a, terms in backup.terms.items():
        wins = best[a] and backup.chances is None
        share = (
            ""
            if backup.chances is None
            else f' <span class="faint">π = {number(backup.chances[a], 3)}</span>'
        )
        total = f"<b>{number(backup.q[a])}</b>" if wins else number(backup.q[a])
        rows.append(
            f'<tr><td><b>{model.actions[a]}</b>{" ★ best" * int(wins)}{share}</td><td align="right">{total}</td></tr>'
        )
        rows += [
            f'<tr><td class="faint">&nbsp;{number(t.chance, 3)} × ({number(t.reward)} + {gamma} × {explain.term(t.value)})</td>'
            f'<td class="faint" align="right">{model.label(t.following).split(" v ")[0]}</td></tr>'
            for t in terms
        ]
    if backup.chances is None:
        result = f"the largest = <b>{number(np.nanmax(backup.q))}</b>"
    else:
        taken = np.flatnonzero(backup.chances)
        sums = " + ".join(
            f"{number(backup.chances[a], 3)} × {explain.term(backup.q[a])}" for a in taken
        )
        result = f"{sums} = <b>{number(backup.chances[taken] @ backup.q[taken])}</b>"
    return [
        f'<h4>{title}</h4><p class="faint">chance × (reward + γ × next value)</p>',
        f'<table width="100%" cellspacing="0">{"".join(rows)}</table><p>V ← {result}</p>',
    ]
