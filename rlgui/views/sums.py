"""The inspector's words and sums, as HTML."""

from collections.abc import Iterable, Sequence

import numpy as np

from engine import explain
from engine.algorithms.learner import Learner
from engine.algorithms.off_policy_prediction import OffPolicyPrediction
from engine.algorithms.tables import known
from engine.exact import WHY_NOT_FINITE
from engine.mdp import Array
from engine.snapshot import Snapshot
from engine.words import number

MOST_UPDATES = 12


def state_html(snapshot: Snapshot, s: int, brief: bool) -> list[str]:
    value, target, learner = snapshot.values[s], snapshot.target, snapshot.learner
    label = snapshot.model.label(s)
    exact = number(target.values[s], 6) if target else "hidden" if snapshot.concealed else "pending"
    mine = "no estimate yet" if np.isnan(value) else f"V = <b>{number(value, 6)}</b>"
    if np.isnan(value) and learner and learner.initial:
        mine += f" (starts at {number(learner.initial)})"
    parts = [f"<h4>{'Cell ' * label[0].isdigit()}{label}</h4>"]
    truth = "exact&nbsp;best" if snapshot.target and snapshot.target is snapshot.best else "exact"
    parts.append(f"<p>{mine} &nbsp; {truth}:&nbsp;<b>{exact}</b></p>")
    if np.isinf(value):
        why = next(why for is_so, why in WHY_NOT_FINITE if is_so(value))
        return [*parts, f"<p>No finite value: {why}.</p>"]
    if learner:
        parts += _estimates(snapshot, learner, s)
    if learner and not brief:
        its_own = learner.updates[learner.updates["state"] == s]
        parts += updates_html(
            "Its latest update",
            snapshot,
            its_own[-1 - learner.weighs_returns * (not learner.controls) :],
        )
        parts += updates_html("The latest updates", snapshot, explain.latest_updates(learner))
    # For a learner the backup is an aside, and one that can give the exact answer away.
    return parts if learner and (brief or snapshot.concealed) else parts + _backup(snapshot, s)


def updates_html(title: str, snapshot: Snapshot, updates: Array) -> list[str]:
    if not len(updates):
        return []
    parts = [f"<h4>{title}</h4><p>{_faint('old + step × (target − old) = new')}</p>"]
    for update in updates[:MOST_UPDATES]:
        what, target, result = explain.describe_update(snapshot.model, update)
        parts.append(f"<p><b>{what}</b><br>{_faint(target)}<br>{result}</p>")
    if len(updates) > MOST_UPDATES:
        parts.append(f"<p>{_faint('…and more. Select a state to see its own.')}</p>")
    return parts


def _estimates(snapshot: Snapshot, learner: Learner, s: int) -> list[str]:
    """Each estimate with its interval, beside the exact value."""
    target, state = snapshot.target, np.array([s])
    exact = np.nan if target is None else target.values[s]
    entries, names, truths = learner.entries(state)[0], ["V"], [exact]
    if learner.has_q:
        names = list(snapshot.model.actions)
        truths = [np.nan] * len(names) if target is None else list(target.q_of(state)[0])
    counts = list(entries["visits"])
    footer = ""
    if isinstance(learner, OffPolicyPrediction):
        both = np.array([table[s] for table in learner.state_tables().values()])
        entries, counts = np.append(both, entries), [both["count"][0]] * 2 + counts
        names, truths = [*learner.state_tables(), *names], [exact, exact, *truths]
        if (noise := both["noise"][1]) > 0:
            footer += f" Effective sample size: {number(1 / noise, 3)} of {counts[1]:,} returns."
    widths = learner.half_widths(entries)
    footer = f"{'' if widths is None else '± is a 95% interval.'}{footer}"
    columns = (
        names,
        known(entries),
        entries["noise"] if widths is None else widths,
        counts,
        truths,
        entries["value"],
    )
    rows = [
        (name, number(estimate, 3), number(width, 2), f"{n:,}", number(truth, 3))
        for name, estimate, width, n, truth, raw in zip(*columns, strict=True)
        if raw > -np.inf  # allowed
    ]
    header = [_faint(name) for name in ("", "value", "±", "visits", "exact")]
    table = [[*row[:2], *row[3:]] if widths is None else row for row in (header, *rows)]
    return [_table(table), f"<p>{_faint(footer)}</p>"]


def _backup(snapshot: Snapshot, s: int) -> list[str]:
    model, backup = snapshot.model, explain.backup(snapshot, s)
    gamma, best = number(model.mdp.gamma), backup.best
    chances, rows = backup.chances, []
    for a, terms in backup.terms.items():
        name, total = f"<b>{model.actions[a]}</b> ", number(backup.q[a])
        if chances is not None:
            name += _faint(f"π = {number(chances[a], 3)}")
        elif best[a]:
            name, total = name + "★ best", f"<b>{total}</b>"
        rows.append((name, total))
        for chance, reward, following, value in terms:
            text = f"{number(chance, 3)} × ({number(reward)} + {gamma} × {explain.term(value)})"
            rows.append((_faint(text), _faint(model.label(following).split(" v ")[0])))
    if chances is None:
        result = f"the largest = <b>{number(np.nanmax(backup.q))}</b>"
        if backup.lead < 1e-3 * abs(np.nanmax(backup.q)):
            result += f", ahead by {number(backup.lead, 2)}"
    else:
        taken = np.flatnonzero(chances)
        parts = (f"{number(chances[a], 3)} × {explain.term(backup.q[a])}" for a in taken)
        result = f"{' + '.join(parts)} = <b>{number(float(chances[taken] @ backup.q[taken]))}</b>"
    title = "The update that made it" if backup.happened else "Its next update"
    title = "A planner's update would be" if snapshot.learner else title
    key = _faint("chance × (reward + γ × next value)")
    return [f"<h4>{title}</h4><p>{key}</p>", _table(rows), f"<p>V ← {result}</p>"]


def _table(rows: Iterable[Sequence[str]]) -> str:
    lines = (
        f"<tr><td>{first}</td>" + "".join(f'<td align="right">{c}</td>' for c in rest) + "</tr>"
        for first, *rest in rows
    )
    return f'<table width="100%" cellspacing="0">{"".join(lines)}</table>'


def _faint(text: str) -> str:
    return f'<span class="faint">{text}</span>'
