"""The shortcuts that texts mention, and their names on this system."""

import sys

from PySide6.QtGui import QKeySequence

# Qt's Ctrl is a Mac's ⌘, where ⌘H hides the app. Laptops have no End key.
SHORTCUTS = {
    "hide": ("Ctrl+Shift+H",) if sys.platform == "darwin" else ("Ctrl+H", "Ctrl+Shift+H"),
    "present": ("Ctrl+Meta+F", "F11") if sys.platform == "darwin" else ("F11",),
    "step": ("Ctrl+Right",),
    "back": ("Ctrl+Left",),
    "finish": ("Ctrl+Return", "Ctrl+End"),
    "reset": ("Ctrl+R",),
}


def key_for(command: str) -> str:
    return QKeySequence(SHORTCUTS[command][0]).toString(QKeySequence.SequenceFormat.NativeText)
