"""Many runs: races of algorithms over seeds, and sweeps of an option."""

from .book_figure import BookFigure, built_in_figures, load_figure, run_panels
from .experiment import Experiment, experiment_text, read_experiment
from .lesson import Lesson, built_in_lessons, judge, load_lesson, measure_step
from .lesson_checks import Finding
from .lesson_predictions import Answer, Outcome, Prediction
from .lesson_scene import Look, Scene, SceneSource, side_by_side
from .lesson_steps import Step, step_name
from .policy_flips import Flip
from .race import run_experiment
from .results import INFINITE, Curve, Results
