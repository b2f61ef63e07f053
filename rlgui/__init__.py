"""See reinforcement learning work. Importing this package imports no Qt."""

from engine.api import check, gym_env, load, run, solve
from engine.check import Verdict
from engine.errors import InputError
from engine.result import Result

__all__ = ["InputError", "Result", "Verdict", "check", "gym_env", "load", "run", "solve"]
