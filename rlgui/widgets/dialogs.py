"""Dialogs that ask for a few declared settings, and for files."""

from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QMessageBox, QWidget

from rlgui.engine.support import Declared, InputError
from rlgui.widgets.controls import Banner, ask
from rlgui.widgets.form import Form
from rlgui.widgets.layouts import column

Buttons = QDialogButtonBox.StandardButton
D = TypeVar("D", bound=Declared)


class Settings(QDialog):
    """Checks all values together on OK, since one may only fit once another has changed."""

    def __init__(self, parent: QWidget, title: str, values: Declared) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.values, self.banner = values, Banner()
        self.changes: dict[str, Any] = {}
        self.form = Form(tuple(values.options()))
        self.form.show_values(values)
        self.form.changed.connect(self._note)
        self.setLayout(column(self.form, self.banner, closing_buttons(self), margin=10))

    def _note(self, name: str, value: object) -> None:
        self.changes[name] = value
        self.form.fields[name].show_value(value)

    def accept(self) -> None:
        for field in self.form.fields.values():
            field.commit()
        try:
            self.values = self.values.but(**self.changes)
        except InputError as error:
            self.banner.say(str(error))
        else:
            super().accept()


def closing_buttons(dialog: QDialog) -> QDialogButtonBox:
    buttons = QDialogButtonBox(Buttons.Ok | Buttons.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons


def ask_settings(parent: QWidget, title: str, values: D) -> D | None:
    dialog = Settings(parent, title, values)
    accepted = dialog.exec()
    dialog.deleteLater()
    return dialog.values if accepted else None  # type: ignore[return-value]


def ask_to_open(parent: QWidget, title: str, kinds: str = "All files (*)") -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, "", kinds)
    return Path(name) if name else None


def ask_to_save(parent: QWidget, title: str, name: str, forms: tuple[str, ...]) -> Path | None:
    """The chosen form's extension is added to a name that has none of them."""
    kinds = {f"{form[1:].upper()} (*{form})": form for form in forms}
    chosen, kind = QFileDialog.getSaveFileName(parent, title, name, ";;".join(kinds))
    if not chosen or Path(chosen).suffix.lower() in forms:
        return Path(chosen) if chosen else None
    path = Path(chosen + kinds.get(kind, forms[0]))
    yes, no = QMessageBox.StandardButton.Yes, QMessageBox.StandardButton.No
    if path.exists() and ask(parent, f"{path.name} exists already. Replace it?", yes | no) != yes:
        return None
    return path
