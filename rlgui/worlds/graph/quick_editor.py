"""A few fields that open on the graph, beside what they name or number."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame, QLineEdit, QWidget

from rlgui.engine.support import InputError
from rlgui.widgets import GAP, column, em, having, heading, holding, label, row, text_field

WIDTHS = {"State": 8, "Action": 6}  # in lines; the others are numbers


class QuickEditor(QFrame):
    """Enter takes the values, and so does a click elsewhere. Esc drops them, and calls `cancel`."""

    def __init__(self, canvas: QWidget) -> None:
        super().__init__(canvas)
        having(self, role="card", accessibleName="Quick editor")
        self.canvas, self.asked = canvas, ["State"]
        self.take: Callable[[dict[str, str]], None] | None = None
        names = "State", "Action", "Probability", "Reward", "Noise"
        self.fields = {name: text_field(name, "") for name in names}
        self.parts = {n: holding(column(heading(n), self.fields[n], spacing=0)) for n in names}
        self.complaint, self.row = label(wrap=True, role="note"), row(*self.parts.values())
        self.column = column(self.row, self.complaint, margin=GAP + 2)
        self.column.setSizeConstraint(self.column.SizeConstraint.SetFixedSize)
        self.setLayout(self.column)
        self.cancel: Callable[[], object] | None = None
        self.fields["Noise"].setToolTip("The standard deviation of Gaussian noise on the reward")
        for field in self.fields.values():
            field.editingFinished.connect(self._left)
        self.hide()

    def ask(
        self,
        near: QPointF,
        values: Mapping[str, str],
        take: Callable[[dict[str, str]], None],
        focus: str,
    ) -> None:
        self.take, self.asked = None, list(values)
        for name, field in self.fields.items():
            field.setText(values.get(name, ""))
            field.setFixedWidth(em(self, WIDTHS.get(name, 4.9)))
            self.parts[name].setVisible(name in values)
        self.complaint.hide()
        self.show()
        self.row.invalidate()
        self.column.activate()
        x = min(max(near.x() - self.width() / 2, 0), self.canvas.width() - self.width())
        below = near.y() + em(self, 2.6)
        y = (
            below
            if below + self.height() < self.canvas.height()
            else near.y() - em(self, 2.6) - self.height()
        )
        self.move(round(max(x, 0)), round(max(y, 0)))
        (field := self.fields[focus or self.asked[0]]).setFocus()
        field.selectAll()
        self.take = take

    def commit(self) -> bool:
        """False if a value is refused; it then stays, to be corrected."""
        take, self.take = self.take, None
        try:
            if take:
                take({name: self.fields[name].text().strip() for name in self.asked})
        except InputError as error:
            self.take = take
            self.complaint.setText(str(error))
            self.complaint.show()
            return False
        self.dismiss()
        return True

    def dismiss(self) -> None:
        self.take = None
        if self.isAncestorOf(QApplication.focusWidget() or self.canvas):
            self.canvas.setFocus()
        self.hide()

    def _left(self) -> None:
        focus = QApplication.focusWidget()
        if self.take and not (isinstance(focus, QLineEdit) and self.isAncestorOf(focus)):
            self.commit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
            if self.cancel:
                self.cancel()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.commit()

    def focusNextPrevChild(self, forward: bool) -> bool:
        fields = [self.fields[name] for name in self.asked]
        now = next((i for i, field in enumerate(fields) if field is self.focusWidget()), 0)
        fields[(now + (1 if forward else -1)) % len(fields)].setFocus(Qt.FocusReason.TabFocusReason)
        return True
