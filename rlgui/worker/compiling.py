"""The first launch: compiling every kernel in the background."""

import sys
import threading
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen

from rlgui.engine.runs import precompile
from rlgui.worker.threads import check


class Compiler:
    """Fills the kernel cache in another process, where compiling cannot stall the window."""

    def __init__(self) -> None:
        self.process: Popen[bytes] | None = None
        self.planners, self.everything = threading.Event(), threading.Event()
        self.planners.set()
        self.everything.set()

    def start(self) -> None:
        if not precompile.marker().exists():
            self.planners.clear()
            self.everything.clear()
            command, root = [sys.executable, "-m", precompile.__name__], Path(__file__).parents[2]
            self.process = Popen(command, cwd=root, stdout=PIPE, stderr=DEVNULL)
            threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self.process and self.process.stdout
        self.process.stdout.readline()
        self.planners.set()
        self.process.communicate()
        self.everything.set()  # even if it failed: kernels then compile when they are needed

    def wait(self, for_learners: bool) -> None:
        while not (self.everything if for_learners else self.planners).wait(0.02):
            check()

    def stop(self) -> None:
        if self.process:
            self.process.kill()


compiler = Compiler()
