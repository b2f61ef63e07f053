"""How the window responds."""

import tempfile
from pathlib import Path
from statistics import median

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from rlgui.engine.runs.setup import Setup
from rlgui.engine.worlds.grid.maps import read_map
from rlgui.engine.worlds.grid.world import generate

import rlgui
from tests.benchmarks.screen import frames, gaps, until, window_open
from tests.benchmarks.tools import seconds, show, timed


def put(window, setup):
    for bench in window.benches:
        bench.document.kept = bench.document.setup
    window.files.show(setup)
    until(lambda: window.bench.settled and window.bench.snapshot.target)


def finish(window):
    window.bench.finish()
    return until(lambda: window.bench.player.idle)


def main():
    with window_open() as window, tempfile.TemporaryDirectory() as folder:
        for world, options in (
            (rlgui.load("blackjack"), {"algorithm": "mc-control", "episodes": 10**8}),
            (rlgui.load("cliff"), {"algorithm": "q-learning", "episodes": 8 * 10**6}),
            (generate("rocks", 200, 200), {"algorithm": "value-iteration", "sweeps": 5000}),
        ):
            put(window, Setup.of(world, options))
            took, times = timed(lambda: finish(window))
            alone, _ = timed(lambda w=world, o=options: rlgui.run(world=w, **o))
            show(
                f"{options['algorithm']} flat out",
                f"{alone / took:.0%} of the speed without a window; {gaps(times)}",
            )

        learners = "sarsa", "q-learning", "expected-sarsa", "mc-control"
        for world, episodes in ("cliff", 10**6), ("blackjack", 2 * 10**7):
            runs = [
                Setup.of(rlgui.load(world), {"algorithm": a, "episodes": episodes})
                for a in learners
            ]
            put(window, runs[0].with_runs(runs))
            took, times = timed(lambda: finish(window))
            alone = sum(
                timed(lambda a=a, w=world, n=episodes: rlgui.run(a, w, episodes=n))[0]
                for a in learners
            )
            show(
                f"Four runs side by side on {world}",
                f"{alone / took:.0%} of their speed without a window; {gaps(times)}",
            )

        put(window, Setup.of(rlgui.load("blackjack")))
        show("Ten million hands", seconds(timed(lambda: finish(window))[0]))
        put(window, Setup.of(rlgui.load("cliff"), {"algorithm": "sarsa", "episodes": 10**7}))
        finish(window)
        timeline = window.bench.transport.timeline

        def jump(share):
            timeline.setValue(int(share * timeline.maximum()))
            until(lambda: window.bench.player.idle)
            window.grid.canvas.viewport().repaint()

        jumps = [timed(lambda s=s: jump(s))[0] for s in np.random.default_rng(0).random(30)]
        show(
            "A jump in a run of ten million episodes",
            f"{seconds(median(jumps))}; {seconds(max(jumps))} at most",
        )

        put(window, Setup.of(generate("rocks", 30, 30)))
        window.bench.transport.speed.setValue(99)
        window.grid.brushes.buttons["Wall"].click()
        finish(window)

        def click(cell):
            canvas = window.grid.canvas
            QTest.mouseClick(
                canvas.viewport(), Qt.LeftButton, pos=canvas.cells.box(cell).center().toPoint()
            )
            until(lambda: window.bench.player.idle)
            canvas.viewport().repaint()

        clicks = [
            timed(lambda i=i: click((i, 25 - i)))[0]
            for i in range(20)
            if until(lambda: window.bench.settled).size
        ]
        show(
            "From a click on 30×30 to the re-solved picture",
            f"{seconds(median(clicks))}; {seconds(max(clicks))} at most",
        )

        put(window, Setup.of(generate("rocks", 100, 100)))
        finish(window)
        for name, result in frames(window).items():
            show(f"100×100, {name}", result)

        Path(folder, "maze.txt").write_text(generate("maze", 511, 511).map)
        took, _ = timed(lambda: put(window, Setup.of(read_map(Path(folder, "maze.txt")).build())))
        show("A 511×511 maze read, solved exactly and on screen", seconds(took))

        window.tabs.setCurrentWidget(window.lessons)
        window.lessons.card.choice.setCurrentIndex(8)
        window.lessons.go_to(len(window.lessons.lesson.steps) - 1)  # its conclusions
        took, times = timed(lambda: until(lambda: window.lessons.measuring.findings))
        show("Lesson 9 in the window", f"{seconds(took)}; {gaps(times)}")
