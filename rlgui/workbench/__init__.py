"""A run with its transport, curves and inspector."""

from .algorithm_panel import AlgorithmPanel
from .bench import Bench
from .document import Document, ExperimentDocument, WorldDocument
from .drafts import Origin
from .graphs import HIDDEN, run_graphs
from .surface import SurfacePicture
from .world_tab import WorldPicture, WorldTab
