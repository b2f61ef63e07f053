"""The user's own Blackjack strategy: setting it, and putting it to use."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QSpinBox, QWidget

from rlgui.engine.mdp import Array
from rlgui.engine.runs import Setup, Snapshot
from rlgui.engine.support import InputError
from rlgui.engine.worlds import resolve_policy
from rlgui.widgets import button, column, label, named, row
from rlgui.workbench import Bench

FIRST_THRESHOLD = 17


class OwnStrategy(QWidget):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self.bench = bench
        self._last: Snapshot | None = None
        self.threshold = named("Stick on", QSpinBox(minimum=4, maximum=22, value=FIRST_THRESHOLD))
        self.threshold.valueChanged.connect(self._set_threshold)
        as_policy, as_behaviour = partial(self._use, "policy"), partial(self._use, "behavior")
        self.evaluate = button("Evaluate my strategy", as_policy, "As the policy, or the target")
        behave = button("Use it as behaviour", as_behaviour, "To learn off-policy from its hands")
        setting = row(label("Stick on"), self.threshold, button("Set", self._set_threshold))
        self.setLayout(column(setting, self.evaluate, behave))

    def remember(self) -> None:
        """A strategy stays editable while a run that uses it is refused."""
        last = self.bench.player.snapshot or self._last
        self._last = last if last and last.setup.world == self.bench.document.setup.world else None

    @property
    def snapshot(self) -> Snapshot | None:
        return self._last.without_exact() if self._last and self.bench.concealed else self._last

    def policy(self) -> Array:
        assert self._last
        painted = self.bench.document.setup.painted
        try:
            if painted:
                return resolve_policy(self._last.model, "painted", painted)[0]
        except InputError as error:  # it stays in the document, for when the rules change back
            self.bench.banner.say(f"Your strategy does not fit these rules ({error})")
        return resolve_policy(self._last.model, f"stick:{FIRST_THRESHOLD}")[0]

    def turn(self, state: int) -> None:
        """Move a square on to its next action, and last to an even mix."""
        assert self._last
        actions, allowed = self.policy() > 0, self._last.model.mdp.allowed[state]
        turns = [*np.eye(len(allowed), dtype=bool)[allowed], allowed]
        now = next((i for i, turn in enumerate(turns) if (turn == actions[state]).all()), -1)
        actions[state] = turns[(now + 1) % len(turns)]
        self._keep(actions)

    def _keep(self, actions: Array) -> None:
        assert self._last
        painted = self._last.model.world.write_policy(self._last.model, actions)
        self.bench.edit(lambda setup: replace(setup, painted=painted), "strategy")

    def _set_threshold(self) -> None:
        if self._last:
            self._keep(resolve_policy(self._last.model, f"stick:{self.threshold.value()}")[0] > 0)
            self.bench.choose_view("mine")

    def _use(self, role: str) -> None:
        def using(setup: Setup) -> Setup:
            if role not in setup.options.options() or setup.algorithm.controls:
                name = "mc-prediction" if role == "policy" else "off-policy-prediction"
                setup = setup.using(name)
            return setup.but(**{role: "painted"})

        if self._last and not self.bench.setup.painted:
            self._keep(self.policy() > 0)
        self.bench.edit(using, "options")
        self.bench.choose_view("chart")
