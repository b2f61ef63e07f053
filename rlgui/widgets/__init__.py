"""Widgets and pictures that know nothing of any one world or run."""

from .controls import (
    Banner,
    Choice,
    IconButton,
    accent_button,
    ask,
    button,
    heading,
    label,
    named,
    text_field,
)
from .dialogs import Buttons, ask_settings, ask_to_open, ask_to_save, closing_buttons
from .form import Form
from .graph import Graph, Series
from .icons import draw_icon, icon
from .layouts import Policy, Scrolling, SidePanel, card, column, having, holding, row, split
from .painting import BLACK, CENTRE, WHITE, WRAPPED, against, colours_of, pen, set_font, short
from .panel import Cells, Legend, Panel, rule
from .picture_view import ARROWS, Caption, Key, Picture, PictureView
from .plot import Plot, link_x
from .plot_drawing import GraphPicture
from .shortcuts import SHORTCUTS, key_for
from .theme import DARK, GAP, LIGHT, ON_WHITE, Ink, apply_theme, em, ink_of
