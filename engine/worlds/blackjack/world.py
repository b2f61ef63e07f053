"""Blackjack as a world: the names of its states, its policies as text, and its strategy card."""

import re
from collections.abc import Iterator
from itertools import compress
from typing import Any, ClassVar, Self

import numpy as np

from ...mdp import MDP, Array
from ...support import InputError, filled_rows
from ..model import Model
from ..policy_tables import policy_rows, read_policy_table
from ..world import Printed, Sheet
from .chart_reader import read_chart
from .rules import Rules, State, Terminal, card_name
from .strategy_card import LETTERS, card_sheets, soft_minus_hard
from .strategy_cost import cost_sentence

MAX_CHART_CHARACTERS = 1_000_000
_OBSERVATION = re.compile(r"\(?(\d\d?)[, ]+(\d\d?)[, ]+(true|false|[01])\)?", re.I)


class Blackjack(Rules):
    usual_run: ClassVar = {"algorithm": "mc-control", "exploring_starts": True}
    short_episodes, main_options = True, ("hits_soft_17", "surrender")
    named_policies = ("stick:20", "stick:18", "stick:17")
    layers: ClassVar = {"soft-hard": ("soft − hard", soft_minus_hard)}

    @property
    def task(self) -> str:
        actions = "hit, stick, double or split" if self.rules == "casino" else "hit or stick"
        return f"Get nearer to 21 than the dealer, without going over: {actions}."

    def compile(self) -> tuple[MDP, Array]:
        mdp, states = self.listing()
        return mdp, np.array([*(state.key for state in states[: mdp.n_states]), *Terminal])

    def label(self, key: int) -> str:
        if key < len(Terminal):
            return Terminal(key).name.lower().replace("_", " ")
        return str(State.from_key(key))

    def brief(self, label: str) -> str:
        return label.split(" v ")[0]

    def sheets(self, keys: Array) -> list[Sheet]:
        return card_sheets(keys)

    def state_named(self, model: Model, label: str) -> int:
        return super().state_named(model, re.sub(r"(?i) vs ", " v ", label))

    def place_named(self, model: Model, label: str) -> int:
        if seen := _OBSERVATION.fullmatch(label):  # Gymnasium's: sum, dealer, usable ace
            kind = "soft" if seen[3].lower() in ("true", "1") else "hard"
            label = f"{kind} {seen[1]} v {card_name(int(seen[2]))}"
            if not 12 <= int(seen[1]) <= 21 and label not in model.labels:
                return -1
        return self.state_named(model, label)

    def policy_named(self, model: Model, name: str) -> Array | None:
        if not name.startswith("stick:"):
            return None
        threshold = name.removeprefix("stick:").strip()
        if not (threshold.isdecimal() and len(threshold) < 3 and int(threshold) <= 22):
            raise InputError(f"stick:N needs a total from 0 to 22, not '{threshold}'.")
        totals = np.array([State.from_key(key).hand.total for key in model.keys])
        return np.where(totals >= int(threshold), *map(self.actions.index, ("stick", "hit")))

    def read_policy(self, model: Model, text: str) -> tuple[Array, list[str]]:
        """From a table of this world's own states and actions, or else from a strategy chart."""
        if len(text) > MAX_CHART_CHARACTERS:
            raise InputError(f"is past a chart's limit of {MAX_CHART_CHARACTERS:,} characters.")
        table = policy_rows(rows := filled_rows(text))
        labels, own = set(model.labels), set(self.actions)
        if table and all(
            s in labels and set(names.lower().split()) <= own for _, (s, names) in table
        ):
            return read_policy_table(model, table)
        return read_chart(model, rows)

    def remarks_on(self, model: Model, policy: Array) -> list[str]:
        return [cost_sentence(model, policy)]

    def printed(self, model: Model, values: Array, policies: dict[str, Array]) -> Printed:
        title, actions = next(iter(policies.items()))
        letters = ["".join(compress(LETTERS.values(), row)) or "?" for row in actions]
        numbers = ["    " if np.isnan(value) else f"{value:+.2f}" for value in values]
        squares = list(map("{} {}".format, letters, numbers))
        for sheet in model.sheets:
            rows = np.c_[sheet.rows, np.take(squares, sheet.states)].tolist()
            yield [[sheet.title.split()[0].lower(), *sheet.columns], *rows]
        yield f"{title}: {', '.join(f'{LETTERS[action]} {action}' for action in self.actions)}\n"

    def usual_mistakes(self) -> Iterator[tuple[str, dict[str, Any]]]:
        for rules in ("book", "low-aces"):
            if self.rules not in (rules, "casino"):
                yield f"these are the values of the {rules} rules", {"rules": rules}

    @property
    def unused_options(self) -> tuple[str, ...]:
        return ("surrender",) * (not self.casino) + ("naturals",) * (self.rules != "book")

    @property
    def pace(self) -> float:
        return np.inf

    @property
    def format(self) -> int:
        return 1 if self.naturals else 3

    def with_rule(self, name: str, value: Any) -> Self:
        others = {"surrender": False, "naturals": True, "title": ""} if name == "rules" else {}
        return self.but(**{name: value}, **others)
