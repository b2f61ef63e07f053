"""What the algorithms share and the book leaves out: loops, tables, defaults and display."""

from .action_selection import Policy, expected_value, random_action
from .algorithm import Algorithm, Estimate
from .convergence import agrees
from .defaults import CARRIED_COUNT, FOREVER, LARGEST_WEIGHT, SMALLEST_TRACE
from .episode_loop import Agent, has_next_step, take_step
from .estimates import known
from .experience import STEP, Trajectory, Transition, backward, last_visit, length_of
from .learner import Learner
from .options import ControlOptions, Options, PolicyOptions, SweepOptions, policy_option
from .planner import Planner, replace_value, states_between
from .random_numbers import random_below, uniform
from .shown_episode import Episode
from .tables import Table, Target, entry_of, max_value, move_by, move_toward, value_of
from .update_log import EXPECTED, ORDINARY, PLANNED, PREFERENCE, RETURN, TRACE, WEIGHTED, Notation
