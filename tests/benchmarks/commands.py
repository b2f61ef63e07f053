"""Whole commands, start-up included."""

import subprocess
import sys
import tempfile
from pathlib import Path

from rlgui.engine.experiments.lesson import built_in_lessons, load_lesson
from rlgui.engine.experiments.race import run_experiment
from rlgui.engine.worlds.grid.world import generate

from tests.benchmarks.tools import seconds, show, timed

OPEN = """
import os, sys, time
from pathlib import Path
from rlgui.app.launch import open_window
app, window = open_window(None, Path(sys.argv[1]))
app.processEvents()
while sys.argv[2] == "values" and not window.bench.snapshot:
    app.processEvents()
    time.sleep(0.005)
os._exit(0)
"""


def python(*words):
    return timed(
        lambda: subprocess.run([sys.executable, *map(str, words)], check=True, capture_output=True),
        4,
    )[0]


def main():
    python("-m", "rlgui.engine.precompile")
    with tempfile.TemporaryDirectory() as folder:
        show("Launch to a usable window", seconds(python("-c", OPEN, folder, "window")))
        show("Launch to the first values in it", seconds(python("-c", OPEN, folder, "values")))
        maze, world = Path(folder, "maze.txt"), Path(folder, "maze.toml")
        maze.write_text(generate("maze", 511, 511).map)
        for words in (
            ["list"],
            ["solve", "cliff"],
            ["run", "mc-control", "blackjack"],
            ["import", maze, "-o", world],
            ["solve", world],
            ["solve", world, "--json"],
        ):
            show(
                "rlgui " + " ".join(getattr(w, "name", w) for w in words),
                seconds(python("main.py", *words)),
            )
    for name in built_in_lessons():
        experiments = load_lesson(name).experiments
        show(
            f"Lesson {name}",
            seconds(timed(lambda es=experiments: list(map(run_experiment, es)), 2)[0]),
        )
