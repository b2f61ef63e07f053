"""What the dialogs New grid and Resize ask for."""

from typing import Literal, Self

from pydantic import model_validator

from rlgui.engine.support import Declared, option
from rlgui.engine.worlds.grid import Grid, blank_grid, check_size, generate


class Size(Declared):
    rows: int = option(8, "Rows", "The grid's height.")
    columns: int = option(12, "Columns", "The grid's width.")

    @model_validator(mode="after")
    def _fits(self) -> Self:
        check_size(self.rows, self.columns)
        return self


class NewGrid(Size):
    shape: Literal["blank", "maze", "rooms", "rocks", "frozen-lake", "two-exits"] = option(
        "blank", "Filled with", "A generated world can always be solved."
    )
    seed: int = option(0, "Seed", "The same seed gives the same world.", ge=0)

    def grid(self) -> Grid:
        if self.shape == "blank":
            return blank_grid(self.rows, self.columns)
        return generate(self.shape, self.rows, self.columns, self.seed)
