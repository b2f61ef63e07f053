"""What a user has set of a plot's looks. World files and experiments both keep it."""

from typing import Literal, Self

from pydantic import model_validator

from ..support import Declared, InputError, option

Scale = Literal["linear", "log"]


class PlotStyle(Declared):
    title: str | None = option(None, "Title", "Above the plot. Auto: none.")
    x_label: str | None = option(None, "x label", "Auto: what the axis counts.")
    y_label: str | None = option(None, "y label", "Auto: what is measured.")
    x_min: float | None = option(None, "x from", "Auto: as the data need.")
    x_max: float | None = option(None, "x to", "Auto: as the data need.")
    y_min: float | None = option(None, "y from", "Auto: as the data need.")
    y_max: float | None = option(None, "y to", "Auto: as the data need.")
    x_scale: Scale | None = option(None, "x scale", "Auto: what suits the data.")
    y_scale: Scale | None = option(None, "y scale", "Auto: what suits the data.")
    bands: bool = option(True, "Bands", "Show confidence bands, and the points behind a smoothing.")

    @model_validator(mode="after")
    def _limits_fit(self) -> Self:
        for axis in "xy":
            low, high, scale = (getattr(self, f"{axis}_{key}") for key in ("min", "max", "scale"))
            if low is not None and high is not None and low >= high:
                raise InputError(f"the {axis} axis should run from a lower number to a higher one.")
            if scale == "log" and any(end is not None and end <= 0 for end in (low, high)):
                raise InputError(f"a logarithmic {axis} axis needs limits above 0.")
        return self
