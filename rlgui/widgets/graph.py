"""What a plot shows, as data."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from rlgui.engine.mdp import Array
from rlgui.engine.runs import PlotStyle


@dataclass(frozen=True)
class Series:
    name: str
    x: Array
    y: Array
    band: Array | None = None  # half its width
    dots: bool = False
    left_out: Array | None = None  # at each point, the infinite samples that y does not include
    upward: bool = False  # whether those are +∞
    colour: int | None = None  # among an Ink's series, and so its marker; else by its position
    dashed: bool = False
    smooth: bool = False  # draw a moving average, over the faint points themselves

    @property
    def window(self) -> int:
        """How many points its moving average spans. A short series is left as it is."""
        return 2 * (int(np.isfinite(self.y).sum()) // 40) + 1 if self.smooth else 1

    def averaged(self) -> Array:
        """The window is centred, so that nothing lags, and narrows at the start, where most
        changes. What is not finite stays as it is."""
        if (reach := self.window // 2) == 0:
            return self.y
        y, finite = self.y.astype(float), np.isfinite(self.y)
        values = y[finite]
        # Not by differences of a running sum, in which a huge early value would drown the rest.
        sums = np.convolve(values, np.ones(2 * reach + 1), "same")
        sums[:reach] = np.cumsum(values[: 2 * reach])[::2]
        i = np.arange(len(values))
        y[finite] = sums / (np.minimum(i, reach) + 1 + np.minimum(np.minimum(i, reach), i[::-1]))
        return y


@dataclass(frozen=True)
class Graph:
    x_title: str
    y_title: str
    series: Sequence[Series] = ()
    log_x: bool = False
    log_y: bool = False
    level: tuple[str, float] | None = None  # a dashed line across, such as the exact value
    events: tuple[str, Sequence[float]] = ("", ())  # dotted lines down
    message: str = ""  # why it is empty
    floor: float = -np.inf  # below which the y axis does not follow the data by itself
    style: PlotStyle = field(default_factory=PlotStyle)  # the user's wishes, which come first
    run_names: Sequence[str] = ()  # those that the settings offer to change

    def limits(self, axis: str) -> tuple[float | None, float | None]:
        """As set for the axis "x" or "y"."""
        return getattr(self.style, f"{axis}_min"), getattr(self.style, f"{axis}_max")

    def shows(self, axis: str) -> tuple[object, ...]:
        """Its title, scale and limits."""
        return getattr(self, f"{axis}_title"), self.is_log(axis), self.limits(axis)

    def is_log(self, axis: str) -> bool:
        if scale := getattr(self.style, f"{axis}_scale"):
            return bool(scale == "log")
        own = self.log_x if axis == "x" else self.log_y
        return own and all(end is None or end > 0 for end in self.limits(axis))

    def on(self, axis: str, values: Array) -> Array:
        """On that axis' scale."""
        if not self.is_log(axis):
            return values
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.log10(values)

    def points(self, x: Array, y: Array) -> Array:
        """Those that can be drawn, on the axes' scales: a row of x and a row of y."""
        x, y = self.on("x", x), self.on("y", y)
        drawn = np.isfinite(x) & np.isfinite(y)
        return np.array([x[drawn], y[drawn]], float)

    def joins(self, series: Series, y: Array | None = None) -> Array:
        """For each of its points, whether a line leads on to the next. It passes where nothing was
        measured, but not where the measurement is off the plot."""
        y = series.y if y is None else y
        drawn = (np.isfinite(self.on("x", series.x)) & np.isfinite(self.on("y", y)))[~np.isnan(y)]
        return np.append(drawn[1:], False)[: len(drawn)][drawn]

    def infinities(self, series: Series) -> Array:
        """The points to mark at the edge: a row of x, and one that is 1 for the upper edge."""
        marked = np.isinf(series.y) if series.left_out is None else series.left_out > 0
        x = self.on("x", series.x[marked])
        return np.array([x, np.isposinf(series.y[marked]) | series.upward])[:, np.isfinite(x)]

    def outline(self, series: Series) -> Array:
        """Of a series' band."""
        if series.band is None or not self.style.bands:
            return np.zeros((2, 0))
        with np.errstate(invalid="ignore"):
            low, high = series.y - series.band, series.y + series.band
            drawn = np.isfinite(self.on("y", low) + high)
            bottom, top = self.limits("y")
            if bottom is not None and top is not None:  # a band from far off would flood the plot
                drawn &= np.abs(2 * series.y - bottom - top) < 4 * (top - bottom)
        x = series.x[drawn]
        return self.points(np.append(x, x[::-1]), np.append(low[drawn], high[drawn][::-1]))
