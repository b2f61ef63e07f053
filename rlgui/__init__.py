"""See reinforcement learning work. Importing this package imports no Qt."""

from pathlib import Path

# The engine is `rlgui.engine`, so that the name `engine` is left to the user. Installed, it is a
# folder of this package; in a checkout it lies beside it.
if not Path(__path__[0], "engine").is_dir():
    __path__.append(str(Path(__path__[0]).parent))

from rlgui.engine.api import check, figure, from_arrays, gym_env, load, run, save, solve, to_arrays
from rlgui.engine.grading.verdict import Verdict
from rlgui.engine.runs.result import Result
from rlgui.engine.support.errors import InputError

__all__ = [
    "InputError",
    "Result",
    "Verdict",
    "check",
    "figure",
    "from_arrays",
    "gym_env",
    "load",
    "run",
    "save",
    "solve",
    "to_arrays",
]
