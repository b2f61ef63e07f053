"""One update, as the inspector leads with it: a diagram, and equations with their numbers."""

from dataclasses import dataclass, replace
from html import escape
from math import nan
from typing import NamedTuple

import numpy as np

from rlgui.engine.algorithms.machinery import update_log as log
from rlgui.engine.runs import Snapshot, Update, backup_terms, latest_update, layer_of
from rlgui.engine.runs.explanations import MOST_ACTIONS, Ascent, Term, allowed_in, leading
from rlgui.engine.support import NUMBER, count, number, term
from rlgui.widgets import Ink, colours_of
from rlgui.workbench.backup_diagram import Branch, Leaf, Tree

MOST_TERMS = 3
HOW = {
    log.PLANNED: ", replayed from the model",
    log.TRACE: ", by its trace",
    log.EXPECTED: ", from all that it has seen there",
}
ACTIONS_ONLY = "action", "", "", ""
P, R, NEXT = (rf"{{\color{{{name}}}%s}}" for name in ("probability", "reward", "next_value"))
BACKUP = (
    "q(s,a) = \\sum " + P % "p(s',r|s,a)" + "\\,[" + R % "r" + " + \\gamma " + NEXT % "V(s')" + "]"
)


class Line(NamedTuple):
    latex: str
    numbers: str = ""  # HTML


@dataclass(frozen=True)
class Explanation:
    title: str
    tree: Tree
    lines: tuple[Line, ...] = ()


class Explainer:
    def __init__(self, snapshot: Snapshot, s: int, scale: tuple[float, float], ink: Ink) -> None:
        """`scale` is that of the picture's colours."""
        self.snapshot, self.s, self.ink = snapshot, s, ink
        self.model, self.algorithm = snapshot.model, snapshot.algorithm
        self.layer = replace(layer_of(snapshot, "values"), low=scale[0], high=scale[1])

    def explain(self, opened: int | None, at_speed: bool) -> Explanation:
        if not self.algorithm.samples:
            return self._backup(opened)
        return self._sample(None if at_speed else latest_update(self.snapshot, self.s), at_speed)

    def _backup(self, opened: int | None) -> Explanation:
        backup, gamma = backup_terms(self.snapshot, self.s), number(self.model.mdp.gamma)
        policy, q = backup.probabilities, backup.q
        counts = backup.greedy if policy is None else policy > 0
        if opened not in backup.terms:
            opened = max(backup.terms, key=lambda a: counts[a])
        branches = []
        for a, terms in backup.terms.items():
            leaves = map(self._term, terms)
            name = self.model.actions[a] + ("" if policy is None else f" {number(policy[a], 2)}")
            name = name.replace(" ", " · ") if NUMBER.fullmatch(self.model.actions[a]) else name
            branches.append(Branch(a, name, q[a], tuple(leaves), bool(counts[a])))
        tree = Tree(
            self._fill(self.s),
            tuple(branches),
            opened,
            ("action" if policy is None else "action, π", "p", "r", "V(s′)"),
            policy is None,
            backup.left_out,
        )
        products = [
            f"{self._tint(number(t.probability, 3), 'probability')} × "
            f"({self._tint(number(t.reward), 'reward')} + {gamma} × "
            f"{self._tint(term(t.value), 'next_value')})"
            for t in backup.terms[opened]
        ]
        action = Line(BACKUP, f"{escape(self.model.actions[opened])}: {_sum(products, q[opened])}")
        if policy is None:
            choices = ", ".join(number(q[a]) for a in backup.terms) if len(q) <= 5 else "…"
            result = Line(r"V(s) \gets \max_a q(s,a)", f"max({choices}) = {_result(np.nanmax(q))}")
        else:
            taken = np.flatnonzero(policy)
            parts = [f"{number(policy[a], 3)} × {term(q[a])}" for a in taken]
            if 1 < len(taken) <= MOST_ACTIONS and np.ptp(policy[taken]) == 0:
                parts = [f"{number(policy[taken[0]], 3)} × ({' + '.join(map(term, q[taken]))})"]
            result = Line(
                r"V(s) \gets \sum \pi(a|s)\,q(s,a)", _sum(parts, float(policy[taken] @ q[taken]))
            )
        return Explanation(
            "The update that made it" if backup.happened else "Its next update",
            tree,
            (action, result),
        )

    def _sample(self, update: Update | None, at_speed: bool) -> Explanation:
        algorithm, s = self.algorithm, self.s
        Q, actions = algorithm.q(np.array([s]))[0], np.flatnonzero(allowed_in(self.model.mdp, s))
        weights = np.where(np.arange(len(Q)) == (update.action if update else -1), np.inf, Q)
        names = list(self.model.actions)
        if (pi := algorithm.probabilities(np.array([s]))) is not None:
            names = [f"{p:.0%} · {name}" for name, p in zip(names, pi[0].tolist(), strict=True)]
            weights = np.where(np.isposinf(weights), np.inf, pi[0])
        branches = {a: Branch(a, names[a], Q[a]) for a in leading(actions, weights)}
        left_out = len(actions) - len(branches)
        if update is None:
            tree = Tree(self._fill(s), tuple(branches.values()), -2, ACTIONS_ONLY, False, left_out)
            title = "No update yet" if np.isnan(self.snapshot.values[s]) else "No recent update"
            lines = [line._replace(numbers="") for line in self._lines(Update.usual(algorithm))]
            return Explanation("Pause to see one update" if at_speed else title, tree, tuple(lines))
        a, own = update.action, update.source not in (log.TRACE, log.ORDINARY, log.WEIGHTED)
        a = int(actions[0]) if len(actions) == 1 else a
        leaf = self._leaf(update.next_state, nan, update.reward, update.next_value)
        several = algorithm.steps_ahead > 1
        branch = branches.get(a, Branch(a, "A", nan))
        if own or a in branches:
            branches[a] = replace(branch, leaves=(leaf,) * own, counts=True)
        value = "value n steps on" if several else "next value"
        value = "G′ from there" if update.source == log.RETURN else value
        headings = "action", "", "ΣR" if several else "R", value
        tree = Tree(
            self._fill(s),
            tuple(branches.values()),
            a,
            headings if own else ACTIONS_ONLY,
            False,
            left_out,
        )
        how = HOW.get(update.source, "")
        when = (
            f"The update of {count(update.steps_ago, 'step')} ago"
            if update.steps_ago
            else "The latest update"
        )
        how += f", before {count(update.replayed, 'replay')} of it" * bool(update.replayed)
        return Explanation(when + how, tree, tuple(self._lines(update)))

    def _lines(self, u: Update) -> list[Line]:
        table = {log.FIRST_TABLE: "Q_1", log.SECOND_TABLE: "Q_2"}.get(u.source, "Q")
        entry = f"{table}(S,A)" if u.of_q else "V(S)"
        reward, next_value = (
            self._tint(number(u.reward), "reward"),
            self._tint(term(u.next_value), "next_value"),
        )
        alpha, error, old = number(u.step_size, 3), term(u.error), term(u.old)
        new = f"{old} + {alpha} × {error} = {_result(u.new)}"
        numbers = f"{reward} + {number(u.discount)} × {next_value} = {_result(u.target)}"
        if u.source == log.TRACE:
            return [
                Line(
                    rf"{entry} \gets {entry} + \alpha z\,\delta",
                    f"{new}<br>αz = {alpha}, TD error δ = {error}",
                )
            ]
        if u.source == log.WEIGHTED:
            step = f"{old} + {alpha} × ({next_value} − {old}) = {_result(u.new)}"
            return [
                Line(
                    rf"{entry} \gets {entry} + \frac{{W}}{{\Sigma W}}[{NEXT % 'G'} - {entry}]", step
                )
            ]
        if u.source == log.ORDINARY:
            target = Line(
                rf"\text{{target}} = W {NEXT % 'G'}",
                f"{number(u.discount)} × {next_value} = {_result(u.target)}",
            )
        elif u.source == log.RETURN:
            target = Line(r"\text{target} = G = " + R % "R" + r" + \gamma " + NEXT % "G'", numbers)
        else:
            ahead, rewards, discount = self.algorithm.notation(u.source)
            target = Line(rf"\text{{target}} = {R % rewards} + {discount} {NEXT % ahead}", numbers)
        name = "error" if u.source in log.WHOLE_RETURNS else "TD error"
        several = u.source == log.BOOTSTRAP and self.algorithm.traces() is not None
        step = (
            r"\alpha z" if several else r"\alpha_V" if self.algorithm.learns_policy else r"\alpha"
        )
        return [
            target,
            Line(
                rf"\text{{{name} }} \delta = \text{{target}} - {entry}",
                f"{number(u.target)} − {old} = {_result(u.error)}",
            ),
            Line(rf"{entry} \gets {entry} + {step}\,\delta", new),
            *self._ascent(u.ascent),
        ]

    def _ascent(self, step: Ascent | None) -> list[Line]:
        """How the preference for the action taken went up, or down."""
        if not self.algorithm.learns_policy:
            return []
        error = r"\delta" if getattr(self.algorithm.options, "baseline", True) else "G"
        size = r"\alpha" if self.algorithm.options.alpha else r"\frac{\alpha}{\mathrm{RMS}}"
        rule = rf"H(S,A) \gets H(S,A) + {size}\,\gamma^t {error}\,(1 - \pi(A|S))"
        if step is None:
            return [Line(rule)]
        factors = " × ".join(
            (number(step.step_size, 3), term(step.error), number(step.gradient, 3))
        )
        return [Line(rule, f"{term(step.old)} + {factors} = {_result(step.new)}")]

    def _term(self, t: Term) -> Leaf:
        if t.others:
            return Leaf(f"{t.others:,} more", t.probability, t.reward, t.value, 0, t.others)
        return self._leaf(t.next_state, t.probability, t.reward, t.value)

    def _leaf(self, node: int | None, probability: float, reward: float, value: float) -> Leaf:
        if node is None:
            return Leaf("S′", probability, reward, value, 0)
        name = self.model.world.brief(self.model.label(node))
        return Leaf(
            name,
            probability,
            reward,
            value,
            self._fill(node) if node < self.model.n_states else None,
        )

    def _fill(self, s: int) -> int:
        return int(colours_of(self.layer, self.layer.shown(np.array([s])), self.ink)[0])

    def _tint(self, text: str, name: str) -> str:
        return f'<span style="color: {getattr(self.ink, name)}">{text}</span>'


def _sum(terms: list[str], total: float) -> str:
    shown = terms if len(terms) <= MOST_TERMS else [*terms[: MOST_TERMS - 1], "…"]
    whole = (f"<nobr>{term}</nobr>" if len(terms) > 1 else term for term in shown)
    return f"{' + '.join(whole)} = {_result(total)}"


def _result(value: float) -> str:
    return f"<b>{number(float(value))}</b>"
