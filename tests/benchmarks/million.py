"""A million cells in the window."""

from engine.setup import Setup
from engine.worlds.generate import generate
from tests.benchmarks.screen import frames, gaps, until, window_open
from tests.benchmarks.tools import peak_megabytes, seconds, show, timed


def main():
    with window_open() as window:
        window.filing.show(Setup.of(generate("rocks", 1000, 1000)))
        bench = window.bench
        took, times = timed(lambda: until(lambda: bench.snapshot and bench.snapshot.target))
        show("1000×1000 built and solved exactly", f"{seconds(took)}; {gaps(times)}")
        bench.finish()
        for name, result in frames(window, 6).items():
            show(f"1000×1000 while it solves, {name}", result)
        show("Peak memory", f"{peak_megabytes()} MB")
