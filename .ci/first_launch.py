"""An installed rlgui, with nothing compiled yet, opens a real window and solves its first world."""

import sys
import time
from importlib.metadata import files
from pathlib import Path

from rlgui.engine.experiments import built_in_figures, built_in_lessons

import rlgui
from rlgui.app.launch import open_window
from rlgui.worker.compiling import compiler

assert "site-packages" in rlgui.__file__
assert {file.parts[0] for file in files("rlgui") if file.suffix in (".py", ".toml")} == {"rlgui"}
app, window = open_window(None, Path("home"))
sys.excepthook = sys.__excepthook__
noticed = False


def wait(condition):
    global noticed
    while not condition():
        app.processEvents()
        noticed |= "Compiling" in window.grid.canvas.message
        time.sleep(0.005)


wait(lambda: window.bench.snapshot)
window.bench.finish()
wait(lambda: window.bench.settled and compiler.everything.is_set())
assert noticed
assert compiler.process.returncode == 0
assert round(window.bench.snapshot.values[1], 1) == 8.8
assert (len(built_in_lessons()), len(built_in_figures())) == (20, 30)
assert window.close()
print("The wheel opens and runs.")
