"""Any MDP, as a table of transitions and a graph."""

from .converting import as_graph
from .world import Graph, read_name, read_quantity
