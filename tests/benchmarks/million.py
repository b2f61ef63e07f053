"""A million cells in the window."""

from rlgui.engine.runs.setup import Setup
from rlgui.engine.worlds.grid.world import generate

from tests.benchmarks.screen import frames, gaps, until, window_open
from tests.benchmarks.tools import peak_megabytes, seconds, show, timed


def main():
    with window_open() as window:
        window.files.show(Setup.of(generate("rocks", 1000, 1000)))
        bench = window.bench
        took, times = timed(lambda: until(lambda: bench.snapshot and bench.snapshot.target))
        show("1000×1000 built and solved exactly", f"{seconds(took)}; {gaps(times)}")
        bench.finish()
        for name, result in frames(window, 6).items():
            show(f"1000×1000 while it solves, {name}", result)
        times = until(
            lambda: (
                not bench.player._edited
                and bench.snapshot.setup == bench.document.setup
                and bench.snapshot.target
            )
        )
        show(
            "1000×1000 rebuilt and solved after the stroke",
            f"{seconds(times.sum() / 1000)}; {gaps(times)}",
        )
        show("Peak memory", f"{peak_megabytes()} MB")
