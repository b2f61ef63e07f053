"""Maps as pictures: find the cells, and name each by its colour."""

import io
import warnings

import numpy as np

from ....mdp import Array
from ....support import InputError
from ..tiles import check_size
from .draft import Draft

PICTURES = (".png", ".gif", ".bmp", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".pgm", ".pbm")
MAX_PIXELS = 36_000_000
_FORMATS = ["PNG", "GIF", "BMP", "JPEG", "WEBP", "TIFF", "PPM"]
_COLOURS = {
    "black": (0, 0, 0),
    "white": (255, 255, 255),
    "grey": (128, 128, 128),
    "red": (230, 30, 30),
    "green": (30, 190, 50),
    "blue": (30, 70, 230),
    "yellow": (250, 230, 40),
    "orange": (255, 150, 20),
    "purple": (190, 40, 210),
    "cyan": (40, 220, 230),
}
BLACK, WHITE, FIRST_GAP, OTHER_GAP = 0, 1, len(_COLOURS), len(_COLOURS) + 1


def parse_picture(data: bytes, title: str = "") -> Draft:
    colours, dark, crisp = _pixels(data)
    notes = []
    if dark.any():
        box = np.ix_(*(np.arange(i.min(), i.max() + 1) for i in _occupied(dark)))
        if dark[box].shape != dark.shape and _is_framed(dark[box]):
            colours, dark = colours[box], dark[box]
            notes.append("The margin around the outer wall was left out.")
    # Smoothing blurs the colours at an edge, but leaves the edge between dark and light in place.
    rows, columns = _cell_widths(colours if crisp else dark, crisp, _is_framed(dark))
    check_size(len(rows), len(columns))
    centres = np.ix_(*((np.cumsum(w) - w / 2).astype(int) for w in (rows, columns)))
    cells = colours[centres]
    if not crisp and np.mean(dark[centres].repeat(rows, 0).repeat(columns, 1) != dark) > 0.1:
        raise InputError("shows no grid of cells; use a picture with straight, sharp walls.")
    if cells.min() == cells.max():
        raise InputError("shows only one colour, so there is no map in it.")
    if cells.shape != colours.shape:
        sizes = *dark.shape, *cells.shape
        notes.append("Its {} × {} pixels were read as {} × {} cells.".format(*sizes))

    kinds = {}
    if _is_framed(cells == BLACK):  # without an outer wall, either colour could be the walls
        kinds = {"black": "wall", "white": "floor", "first gap": "start", "other gap": "goal"}
        _mark_gaps(cells)
    used, index, counts = np.unique(cells, return_inverse=True, return_counts=True)
    names = [[*_COLOURS, "first gap", "other gap"][i] for i in used]
    symbols = dict(zip(names, counts.tolist(), strict=True))
    return Draft(title, symbols, {name: kinds.get(name) for name in names}, index, notes)


def _pixels(data: bytes) -> tuple[Array, Array, bool]:
    """Each pixel's nearest colour, whether it is dark, and whether the edges are sharp."""
    from PIL import Image, ImageOps

    too_large = InputError(f"is past the limit of {MAX_PIXELS // 10**6} million pixels.")
    try:
        with warnings.catch_warnings(action="ignore"):  # ours is the stricter limit
            opened = Image.open(io.BytesIO(data), formats=_FORMATS)
            if opened.width * opened.height > MAX_PIXELS:
                raise too_large
            layer = ImageOps.exif_transpose(opened).convert("RGBA")
    except (InputError, Image.DecompressionBombError):
        raise too_large from None
    except (OSError, ValueError, SyntaxError, TypeError):
        raise InputError("is not a picture that can be read; it may be damaged.") from None
    image = Image.new("RGB", layer.size, "white")
    image.paste(layer, mask=layer)
    palette = Image.new("P", (1, 1))
    palette.putpalette([level for colour in _COLOURS.values() for level in colour])
    colours = np.array(image.quantize(palette=palette, dither=Image.Dither.NONE))
    return colours, np.asarray(image.convert("L")) < 128, image.getcolors(8) is not None


def _occupied(dark: Array) -> list[Array]:
    return [np.flatnonzero(dark.any(axis)) for axis in (1, 0)]


def _is_framed(dark: Array) -> bool:
    sides = dark[0], dark[-1], dark[:, 0], dark[:, -1]
    return not dark.all() and all(side.mean() >= 0.6 for side in sides)


def _cell_widths(pixels: Array, crisp: bool, framed: bool) -> list[Array]:
    """How many pixels each row of cells takes, and each column."""
    bands = [_bands(pixels, crisp), _bands(pixels.T, crisp)]
    if framed and all(map(_alternates, bands)):
        return bands  # walls and corridors in turn, each with a width of its own
    widths = np.concatenate(bands)
    unit = widths[widths < 1.5 * widths.min()].mean()
    if crisp and (widths.min() < 4 or np.abs(widths - np.rint(widths / unit) * unit).max() > 1.5):
        unit = np.gcd.reduce(widths)
    return [
        np.concatenate([np.diff(np.linspace(0, w, round(w / unit) + 1).astype(int)) for w in band])
        for band in bands
    ]


def _bands(pixels: Array, crisp: bool) -> Array:
    """The heights of the bands in which the picture does not change from row to row."""
    change = np.count_nonzero(pixels[1:] != pixels[:-1], axis=1)
    edges = np.flatnonzero(change > (0 if crisp else 0.2 * change.max(initial=0))) + 1
    return np.diff([0, *edges, len(pixels)])


def _alternates(bands: Array) -> bool:
    if len(bands) < 5 or len(bands) % 2 == 0:
        return False
    return all(np.ptp(part) <= min(2, part.min() // 2) for part in (bands[::2], bands[1::2]))


def _mark_gaps(cells: Array) -> None:
    from scipy.ndimage import label

    border = cells == WHITE
    border[1:-1, 1:-1] = False
    gaps = label(border)[0]  # numbered in reading order
    cells[gaps == 1], cells[gaps > 1] = FIRST_GAP, OTHER_GAP
