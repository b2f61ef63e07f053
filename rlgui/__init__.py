"""See reinforcement learning work. Importing this package imports no Qt."""

from engine.api import load, run, solve
from engine.errors import InputError
from engine.result import Result

__all__ = ["InputError", "Result", "load", "run", "solve"]
