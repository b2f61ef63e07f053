"""One algorithm on one world: its setup, its progress, and what can be read off it."""

from .curves import Curves
from .explanations import Backup, Update, backup_terms, latest_update, neighbours
from .greedy_policy import Decisions, decisions, expected_returns
from .layers import Layer, layer_of, on_one_scale, probability_layer, table_layer
from .measures import GreedyReturn, MeanReturn, rms_error
from .own_episodes import Play
from .plain_names import run_names
from .plot_style import PlotStyle
from .replay import Animation, animated, pinned
from .result import Result, plain
from .run import SLICE, Run, solve_exactly
from .setup import MOST_PINS, MOST_RUNS, Setup
from .snapshot import Snapshot
from .world_file import (
    built_in_worlds,
    load_setup,
    parse_pins,
    read_setup,
    setup_text,
    title_of_world,
)
