"""What the inspector has in its folds, as HTML: a table of estimates, and every sum in full."""

from collections.abc import Iterable, Sequence
from html import escape

import numpy as np

from rlgui.engine.algorithms.machinery.update_log import describe_update
from rlgui.engine.mdp import Array
from rlgui.engine.runs import Snapshot, backup_terms
from rlgui.engine.support import count, number, term

MOST_UPDATES, MOST_ROWS = 12, 20


def sums_html(snapshot: Snapshot, s: int, brief: bool) -> str:
    """`brief` leaves out a learner's, which nobody can read at speed."""
    algorithm, parts = snapshot.algorithm, list[str]()
    if not brief and len(log := algorithm.updates()):
        shared = algorithm.sharing_with(log["state"]) == algorithm.sharing_with(np.array([s]))
        own, latest = log[shared], log[log["step"] == log["step"][-1]]
        parts += updates_html("Its latest update", snapshot, own[-len(algorithm.estimates()) :])
        parts += updates_html("The latest updates", snapshot, latest)
    # For a learner the backup is an aside, and one that can give the exact answer away.
    aside = algorithm.samples and (brief or snapshot.concealed)
    return "".join(parts if aside else parts + _backup(snapshot, s))


def updates_html(title: str, snapshot: Snapshot, updates: Array) -> list[str]:
    if not len(updates):
        return []
    parts = [f"<h4>{title}</h4><p>{_faint('old + step size × (target − old) = new')}</p>"]
    for update in updates[:MOST_UPDATES]:
        what, target, result = describe_update(snapshot.model, update)
        parts.append(f"<p><b>{escape(what)}</b><br>{_faint(target)}<br>{result}</p>")
    if len(updates) > MOST_UPDATES:
        parts.append(f"<p>{_faint('…and more. Select a state to see its own.')}</p>")
    return parts


def estimates_html(snapshot: Snapshot, s: int) -> str:
    """Each estimate with its interval, beside the exact value."""
    (estimates, remark), target = snapshot.algorithm.estimates_of(s), snapshot.target
    if not estimates:
        return ""
    if len(estimates) > MOST_ROWS:
        remark = f"The {MOST_ROWS} most visited of {len(estimates):,}. {remark}"
        estimates = sorted(estimates, key=lambda estimate: -estimate.visits)[:MOST_ROWS]
    exact = target and [*target.q_of(np.array([s]))[0], target.values[s]]
    rows = [[_faint(name) for name in ("", "value", "±", "visits", "exact")]]
    for name, action, value, width, visits in estimates:
        numbers = number(value, 3), number(width or 0, 2), f"{visits:,}"
        rows.append([escape(name), *numbers, number(exact[action] if exact else np.nan, 3)])
    if estimates[0].half_width is None:
        return _table([*row[:2], *row[3:]] for row in rows) + f"<p>{_faint(remark)}</p>"
    return _table(rows) + f"<p>{_faint(f'± is a 95% interval. {remark}')}</p>"


def _backup(snapshot: Snapshot, s: int) -> list[str]:
    model, backup = snapshot.model, backup_terms(snapshot, s)
    gamma, greedy = number(model.mdp.gamma), backup.greedy
    probabilities, rows = backup.probabilities, []
    for a, terms in backup.terms.items():
        name, total = f"<b>{escape(model.actions[a])}</b> ", number(backup.q[a])
        if probabilities is not None:
            name += _faint(f"π = {number(probabilities[a], 3)}")
        elif greedy[a]:
            name, total = name + "★ greedy", f"<b>{total}</b>"
        rows.append((name, total))
        for probability, reward, next_state, value, others in terms:
            text = f"{number(probability, 3)} × ({number(reward)} + {gamma} × {term(value)})"
            to = (
                f"mean of {others:,} more" if others else model.world.brief(model.label(next_state))
            )
            rows.append((_faint(text), _faint(escape(to))))
    if backup.left_out:
        rows.append((_faint(f"and {count(backup.left_out, 'more action')}"), ""))
    if probabilities is None:
        result = f"the largest = <b>{number(np.nanmax(backup.q))}</b>"
        if backup.lead < 1e-3 * abs(np.nanmax(backup.q)):
            result += f", ahead by {number(backup.lead, 2)}"
    else:
        taken = np.flatnonzero(probabilities)
        parts = (f"{number(probabilities[a], 3)} × {term(backup.q[a])}" for a in taken[:MOST_ROWS])
        total = number(float(probabilities[taken] @ backup.q[taken]))
        result = f"{' + '.join(parts)}{' + …' * (len(taken) > MOST_ROWS)} = <b>{total}</b>"
    title = "A planner's update would be" if snapshot.algorithm.samples else "Every action"
    key = _faint("probability × (reward + γ × next value)")
    return [f"<h4>{title}</h4><p>{key}</p>", _table(rows), f"<p>V ← {result}</p>"]


def _table(rows: Iterable[Sequence[str]]) -> str:
    lines = ("<tr><td>" + '</td><td align="right">'.join(row) + "</td></tr>" for row in rows)
    return f'<table width="100%" cellspacing="0">{"".join(lines)}</table>'


def _faint(text: str) -> str:
    return f'<span class="faint">{text}</span>'
