"""The Markov decision process: its arrays, Bellman backups, sampling, building and reachability."""

from .arrays import MDP, Array, blank, first_action, is_allowed, only, terminal_mask, transitions_of
from .bellman_backup import action_values, expect, max_backup, start_value
from .building import MAX_REWARD, NextStates, Transitions, build_mdp
from .greedy_actions import TIE, avoid_cycles, largest, may_circle_for_free, ties
from .reachability import (
    FindLinks,
    Links,
    circling,
    links_on_demand,
    links_to,
    predecessors,
    resting,
    search,
)
from .sampling import BITS, alias_table, sample
from .transition_table import Listed, TransitionTable
