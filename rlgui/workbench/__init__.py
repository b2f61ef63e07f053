"""A run with its transport, curves and inspector."""

from .algorithm_panel import AlgorithmPanel
from .bench import Bench
from .document import Document, ExperimentDocument, WorldDocument
from .drafts import Origin
from .frame import PANELS
from .graphs import HIDDEN, floor_of, plots_of, run_graph
from .panes import Panes, PaneView, Title, pictures_in, run_titles
from .surface import SurfacePicture
from .world_list import Thumbnail, WorldList
from .world_tab import WorldPicture, WorldTab
