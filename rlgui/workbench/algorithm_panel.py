"""The choice of algorithm, and its options."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from rlgui.engine.algorithms import ALGORITHMS
from rlgui.engine.runs import Setup
from rlgui.engine.support import InputError
from rlgui.engine.worlds import policy_names
from rlgui.widgets import Choice, Form, column

IN_SIGHT = (
    *("policy", "behavior", "sampling", "order", "selection", "epsilon", "temperature"),
    *("confidence", "alpha", "baseline", "planning", "episodes"),
)


class AlgorithmPanel(QWidget):
    changed = Signal(object, object)  # the new Setup, and the token of a drag
    refused = Signal(str)

    def __init__(self, also_in_sight: tuple[str, ...] = ()) -> None:
        super().__init__()
        self.setup: Setup | None = None
        self.choice = Choice("Algorithm", {name: a.title for name, a in ALGORITHMS.items()})
        self.choice.insertSeparator(sum(not a.samples for a in ALGORITHMS.values()))
        self.form = Form(IN_SIGHT + also_in_sight)
        self.choice.activated.connect(self._chosen)
        self.form.changed.connect(self._set)
        self.setLayout(column(self.choice, self.form))

    def show_setup(self, setup: Setup) -> None:
        self.setup = setup
        self.choice.select(setup.algorithm.name)
        self.choice.setToolTip(setup.algorithm.rule)
        options = setup.options
        unused = [name for name in options.unused_options if name not in options.written()]
        self.form.show_values(options, policy_names(setup.world), unused)

    def _chosen(self) -> None:
        assert self.setup
        self.changed.emit(self.setup.using(self.choice.currentData()), None)

    def _set(self, name: str, value: object, drag: object) -> None:
        assert self.setup
        try:
            self.changed.emit(self.setup.but(**{name: value}), drag)
        except InputError as error:
            self.form.restore()
            self.refused.emit(str(error))
