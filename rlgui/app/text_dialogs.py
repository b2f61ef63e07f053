"""Dialogs for the two parts of a world that are typed: given episodes, and scheduled changes."""

from dataclasses import replace

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QRadioButton, QWidget

from rlgui.engine.support import InputError, parse_toml, write_toml
from rlgui.engine.worlds import Model, World
from rlgui.engine.worlds.classics.implied import Implied
from rlgui.widgets import Banner, closing_buttons, column, em, label, named
from rlgui.workbench import Bench

EPISODES = (
    "A learner then plays these instead of its own. Write one a line, as state, reward, state, … "
    "or as state, action, reward, state, … Put a cell in brackets, as in (2,0), and end a line "
    "with x6 to repeat it. With no episodes, a learner plays its own again."
)
EXAMPLE = """changes = [
    { after = 1000, cells = { "0,1" = "#" } },
    { after = 5000, slip = 0.2 },
]"""
CHANGES = (
    "A learner carries on unaware. Each change has the number of steps after which it happens, and "
    "any keys of the world's file that are different from then on. On a grid, cells puts symbols "
    "on the map, by row and column. With no text, the world stays as it is."
)


class TextDialog(QDialog):
    """It stays open, with the text as typed, for as long as that does not make a world."""

    def __init__(self, parent: QWidget, title: str, help: str, text: str, *more: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.world: World
        self.editor, self.banner = named(title, QPlainTextEdit(text)), Banner()
        self.editor.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.editor.setTabChangesFocus(True)
        self.editor.setMinimumSize(em(self, 30), em(self, 10))
        parts = label(help, wrap=True), self.editor, *more, self.banner, closing_buttons(self)
        self.setLayout(column(*parts, margin=10, spacing=8))

    def read(self, text: str) -> World:
        raise NotImplementedError

    def accept(self) -> None:
        try:
            self.world = self.read(self.editor.toPlainText())
            _ = Model(self.world).given
        except InputError as error:
            self.banner.say(str(error).removeprefix("given: "))
        else:
            super().accept()


class EpisodesDialog(TextDialog):
    def __init__(self, parent: QWidget, world: World) -> None:
        self.own = QRadioButton("They happened in the world that is open")
        self.implied = QRadioButton("They are all that is known: show the world that they imply")
        super().__init__(
            parent, "Learn from given episodes", EPISODES, world.given, self.implied, self.own
        )
        self.before = world
        self.editor.setPlaceholderText(Implied().given)
        self.own.setEnabled(not isinstance(world, Implied))
        (self.own if world.given and self.own.isEnabled() else self.implied).setChecked(True)

    @property
    def is_implied(self) -> bool:
        return self.implied.isChecked()

    def read(self, text: str) -> World:
        if not self.is_implied:
            return self.before.but(given=text if text.strip() else "")
        before = self.before if isinstance(self.before, Implied) else Implied()
        given = text if text.strip() else Implied().given
        return before if given == before.given else before.but(given=given, title="Given episodes")


class ChangesDialog(TextDialog):
    def __init__(self, parent: QWidget, world: World) -> None:
        text = (
            write_toml({"changes": world.changes}).partition("\n")[2].strip()
            if world.changes
            else ""
        )
        super().__init__(parent, "Scheduled changes", CHANGES, text)
        self.before = world
        self.editor.setPlaceholderText(EXAMPLE)

    def read(self, text: str) -> World:
        if (table := parse_toml(text)).keys() - {"changes"}:
            raise InputError("Write the changes as a list: changes = [{ after = 1000, … }]")
        return self.before.but(changes=table.get("changes", ()))


def ask_for_changes(parent: QWidget, bench: Bench) -> None:
    dialog = ChangesDialog(parent, bench.setup.world)
    if dialog.exec() and dialog.world != bench.setup.world:
        bench.edit(lambda setup: replace(setup, world=dialog.world), "changes")
        bench.restart()
    dialog.deleteLater()
