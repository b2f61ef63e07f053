"""Many runs: races of algorithms over seeds, and sweeps of an option."""

from .experiment import Experiment, experiment_text, read_experiment
from .lesson import Finding, Lesson, built_in_lessons, judge, load_lesson
from .policy_flips import Flip
from .race import run_experiment
from .results import INFINITE, Curve, Results
