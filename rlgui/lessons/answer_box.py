"""Entering a prediction: a number, a choice, a cell or an action."""

from collections.abc import Sequence
from math import isfinite

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QPushButton, QWidget

from rlgui.engine.experiments import Answer
from rlgui.engine.support import read_number
from rlgui.lessons.markdown import MarkdownText
from rlgui.widgets import GAP, IconButton, Policy, accent_button, column, having, label, text_field

# Where an action lies on a compass, if it is a direction.
COMPASS = {
    "up-left": (0, 0), "up": (0, 1), "up-right": (0, 2),
    "left": (1, 0), "stay": (1, 1), "right": (1, 2),
    "down-left": (2, 0), "down": (2, 1), "down-right": (2, 2),
}  # fmt: skip


class ChoiceButton(QPushButton):
    """Its text wraps, and may have mathematics."""

    def __init__(self, choice: str) -> None:
        super().__init__(autoDefault=False)
        self.caption = MarkdownText("")
        self.caption.show_text(choice)
        self.caption.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.inside = column(self.caption)
        self.inside.setContentsMargins(2 * GAP, GAP + 1, 2 * GAP, GAP)
        self.setLayout(self.inside)

    def sizeHint(self) -> QSize:
        return self.inside.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


class AnswerBox(QWidget):
    changed = Signal()
    entered = Signal(object)  # an Answer

    def __init__(self) -> None:
        super().__init__()
        self.kind, self.cell = "", ""
        self.field, self.hint = text_field("Your prediction", "a number"), label("", True, "faint")
        self.buttons, self.grid = QButtonGroup(self), having(QGridLayout(), spacing=GAP)
        self.run = accent_button("Run and compare", self._enter)
        self.setLayout(column(self.field, self.grid, self.hint, self.run, spacing=2 * GAP))
        self.field.textChanged.connect(self._update)
        self.field.returnPressed.connect(self._enter)
        self.buttons.buttonClicked.connect(self._update)

    @property
    def answer(self) -> Answer | None:
        if self.kind == "number":
            value = read_number(text := self.field.text())
            is_number = not isinstance(value, str) and len(text) < 100 and isfinite(value)
            return float(value) if is_number else None
        chosen = self.buttons.checkedButton()
        return chosen.accessibleName() if chosen else self.cell or None

    def ask_for(self, kind: str) -> None:
        self.kind, self.cell = kind, ""
        self.field.clear()
        self.field.setVisible(kind == "number")
        self.offer(())

    def offer(self, names: Sequence[str]) -> None:
        """The choices, or the actions."""
        for old in self.buttons.buttons():
            self.buttons.removeButton(old)
            self.grid.removeWidget(old)
            old.hide()
            old.deleteLater()
        on_compass, before = self.kind == "arrow" and set(names) <= set(COMPASS), self.field
        for index, name in enumerate(names):
            new: QPushButton | IconButton
            if on_compass:
                picture = "dot" if name == "stay" else f"arrow-{name}"
                new, place = (
                    having(IconButton(name, picture, lines=1.3), role="choice"),
                    COMPASS[name],
                )
            else:
                new, place = ChoiceButton(name), divmod(index, 2 if self.kind == "arrow" else 1)
            new.setSizePolicy(Policy.Ignored, Policy.Fixed)
            self.buttons.addButton(having(new, checkable=True, accessibleName=name))
            self.grid.addWidget(new, *place)
            self.setTabOrder(before, before := new)  # type: ignore[assignment]
        self._update()

    def pick(self, cell: str) -> None:
        if self.kind == "cell":
            self.cell = cell
            self._update()

    def _update(self) -> None:
        hint, answer = "", self.answer
        if self.kind == "cell":
            hint = f"You chose {answer}." if answer else "Click it on the picture."
        elif answer is None and self.field.text().strip(" +-−.,"):
            hint = "Type a number, such as −1.5 or 2/3."
        self.hint.setText(hint)
        self.hint.setVisible(bool(hint))
        self.run.setEnabled(answer is not None)
        self.changed.emit()

    def _enter(self) -> None:
        if (answer := self.answer) is not None:
            self.entered.emit(answer)
