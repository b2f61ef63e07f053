"""Starting the window, or saying why it cannot start."""

import ctypes
import gc
import os
import signal
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import platformdirs

from rlgui.engine.runs import built_in_worlds, load_setup
from rlgui.engine.support import RESOURCES, InputError, is_file, kind_of
from rlgui.engine.worlds.exchange import is_environment_id


def launch(source: str | None) -> int:
    if source and source not in built_in_worlds() and not Path(source).exists():
        raise InputError(f"{source}: there is no such file.")
    if source and source.lower().endswith(".toml") and kind_of(Path(source)) == "world":
        load_setup(source)  # so that a script gets any complaint, and exit code 2
    app, _window = open_window(source)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C in the terminal; a draft is kept
    return app.exec()


def open_window(source: str | None = None, home: Path | None = None) -> tuple[Any, Any]:
    _check_display()
    gc.disable()  # for good: see _tame_the_interpreter
    try:
        from PySide6.QtGui import QIcon
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        advice = "It needs Windows 10 or macOS 13, or later; if you have that, install rlgui again."
        if sys.platform == "linux":
            packages = "libegl1 libgl1 libdbus-1-3 libfontconfig1 libglib2.0-0 libxkbcommon0"
            advice = f"On Debian or Ubuntu: sudo apt install {packages}"
        raise InputError(f"Qt could not be loaded ({error}). {advice}") from None
    from rlgui.app.window import Window
    from rlgui.worker.compiling import compiler
    from rlgui.worker.threads import message_for

    compiler.start()
    app: Any = QApplication.instance() or QApplication(["rlgui"])
    app.setStyle("Fusion")
    app.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
    app.aboutToQuit.connect(compiler.stop)
    home = home or platformdirs.user_data_path("rlgui")
    with suppress(OSError):  # without it there are no settings or drafts, but all else works
        home.mkdir(parents=True, exist_ok=True)
    window = Window(home)
    sys.excepthook = lambda kind, error, trace: window.say(message_for(error))  # type: ignore[arg-type]
    if not window.arrangement.restore_place():
        window.resize(app.primaryScreen().availableSize() * 0.92)
    window.files.recover()
    window.show()
    window.grid.canvas.setFocus()
    if source:
        named = source in built_in_worlds() or (is_environment_id(source) and not is_file(source))
        window.files.open(source if named else Path(source))
    _tame_the_interpreter(window)
    return app, window


def _tame_the_interpreter(window: Any) -> None:
    """Collect garbage on this thread only: freeing a Qt object from the worker can deadlock."""
    from PySide6.QtCore import QTimer

    sys.setswitchinterval(0.001)  # so that a thread busy with Python soon lets the window go on
    gc.freeze()
    ticks = count(1)

    def collect() -> None:
        tick = next(ticks)
        if tick < 30:  # Numba's many long-lived objects come late, and would slow every pass
            gc.collect(0)
            gc.freeze()
        else:
            gc.collect(1 if tick % 120 else 2)

    timer = QTimer(window, interval=250)
    timer.timeout.connect(collect)
    timer.start()


def _check_display() -> None:
    """Qt would abort, with a line that helps nobody."""
    if sys.platform != "linux" or any(map(os.environ.get, ("QT_QPA_PLATFORM", "WAYLAND_DISPLAY"))):
        return
    if not os.environ.get("DISPLAY"):
        raise InputError(
            "there is no display to open a window on. Start rlgui from a desktop, or use the "
            "commands that need none: see rlgui --help."
        )
    try:
        ctypes.CDLL("libxcb-cursor.so.0")
    except OSError:
        advice = "On Debian or Ubuntu: sudo apt install libxcb-cursor0"
        raise InputError(f"Qt needs the system library xcb-cursor. {advice}") from None
