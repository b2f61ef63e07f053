"""The Markov decision process: its arrays, Bellman backups, sampling, building and reachability."""

from .arrays import (
    MDP,
    ROUNDING,
    Array,
    add_transition,
    begin_row,
    blank,
    expected_reward,
    finish,
    is_allowed,
    transitions_of,
)
from .bellman_backup import action_values, expect, max_backup, start_value
from .building import MAX_REWARD, NextStates, Transitions, build_mdp
from .greedy_actions import TIE, avoid_cycles, largest, may_circle_for_free, ties, without_circling
from .reachability import (
    Links,
    circling,
    first_action,
    links_to,
    only,
    predecessors,
    resting,
    search,
    staying_within,
    terminal_mask,
)
from .sampling import BITS, alias_table, sample
