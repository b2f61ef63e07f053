"""The first launch: compiling every kernel in the background."""

import sys
import threading
from collections.abc import Iterable
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen

from rlgui.engine import precompile
from rlgui.engine.algorithms import ALGORITHMS
from rlgui.engine.runs import Setup
from rlgui.worker.threads import check


class Compiler:
    """Fills the kernel cache in another process, where compiling cannot stall the window."""

    def __init__(self) -> None:
        self.process: Popen[bytes] | None = None
        self.ready: set[str] = set()  # algorithms
        self.everything = threading.Event()
        self.everything.set()

    def start(self) -> None:
        if not precompile.marker().exists():
            self.everything.clear()
            command, root = [sys.executable, "-m", precompile.__name__], Path(__file__).parents[2]
            self.process = Popen(command, cwd=root, stdout=PIPE, stderr=DEVNULL)
            threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self.process and self.process.stdout
        for line in self.process.stdout:
            self.ready.add(line.decode().strip())
        self.process.communicate()
        self.everything.set()  # even if it failed: kernels then compile when they are needed

    def wait(self, setups: Iterable[Setup] | None = None) -> None:
        """Until these can run, or all can."""
        names = set(ALGORITHMS) if setups is None else {each.algorithm.name for each in setups}
        while not (names <= self.ready or self.everything.wait(0.02)):
            check()

    def stop(self) -> None:
        if self.process:
            self.process.kill()


compiler = Compiler()
