"""Grid worlds."""

from .arrows import read_drawing, write_drawing
from .editing import blank_grid
from .maps import read_map
from .maps.draft import KINDS, Draft, describe
from .maps.from_text import parse_map
from .scenery import look_of, signed
from .tiles import FLOOR, MOVES, Cell, Tile, check_size, parse_cell
from .world import Grid, generate
