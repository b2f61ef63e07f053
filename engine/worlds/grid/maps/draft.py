"""A map whose symbols may still need naming, and the world that it becomes."""

import math
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain
from string import ascii_letters

import numpy as np

from ....mdp import Array
from ....support import InputError, place, unknown
from ..editing import pit_for
from ..tiles import BUILT_IN, FLOOR, GOAL, START, WALL, Cell, Tile, map_text
from ..world import Grid

_PIT = Tile(ends=True, reward=-1)  # its price is settled once the rules are known
_TILES = {"floor": FLOOR, "wall": WALL, "start": START, "goal": GOAL, "pit": _PIT}
KINDS = tuple(_TILES)


@dataclass(frozen=True, eq=False)
class Draft:
    title: str
    symbols: dict[str, int]  # how many cells each has
    guesses: dict[str, str | None]  # a kind for each, or None where it is unclear
    index: Array  # per cell, the position of its symbol in `symbols`
    notes: list[str]
    rules: dict[str, float] = field(default_factory=dict)  # those that come with a convention

    @property
    def shape(self) -> tuple[int, int]:
        return self.index.shape[0], self.index.shape[1]

    def build(
        self, kinds: Mapping[str, str] = {}, start: Cell | None = None, goal: Cell | None = None
    ) -> Grid:
        """`kinds` overrules the guesses; `start` and `goal` replace the map's own."""
        tiles, index = self._tiles(kinds), self.index.copy()
        if start is not None and start == goal:
            raise InputError("the start and the goal are the same cell.")
        for name, cell in (("start", start), ("goal", goal)):
            if cell is None:
                continue
            where = f"the {name} {cell[0]},{cell[1]}"
            if not (0 <= cell[0] < self.shape[0] and 0 <= cell[1] < self.shape[1]):
                raise InputError("{} is outside the {} × {} map.".format(where, *self.shape))
            if tiles[index[cell]].wall:
                raise InputError(f"{where} is a wall; give its row, then its column, from 0.")
            tiles = [FLOOR if tile is _TILES[name] else tile for tile in tiles] + [_TILES[name]]
            index[cell] = len(tiles) - 1
        used = [tiles[i] for i in np.flatnonzero(np.bincount(index.ravel()))]
        if not any(tile.is_state for tile in used):
            raise InputError("the map has no cell where the agent can stand.")

        letters = _letters(tiles, [*self.symbols, "", ""])
        text = map_text(np.array([ord(letter) for letter in letters], np.uint32)[index])
        rules = _rules(used, index.size) | self.rules
        legend = {s: tile for s, tile in zip(letters, tiles, strict=True) if s in text}
        grid = Grid.parse({"title": self.title, "map": text, "legend": legend, **rules})
        if "G" in legend and grid.step == 0:
            legend["G"] = Tile(ends=True, reward=1)
        legend = {s: pit_for(grid) if tile is _PIT else tile for s, tile in legend.items()}
        return grid.but(legend={s: t for s, t in legend.items() if BUILT_IN.get(s) != t})

    def _tiles(self, kinds: Mapping[str, str]) -> list[Tile]:
        for symbol in kinds:
            if symbol not in self.symbols:
                raise InputError(f"the map has no '{symbol}'; it has {_listed([*self.symbols])}.")
        named = self.guesses | dict(kinds)
        if unclear := [symbol for symbol in self.symbols if not named[symbol]]:
            raise InputError(
                f"the meaning of {_listed(unclear)} is unclear; "
                f"name each as {', '.join(KINDS)} or a legend entry."
            )
        return [_tile(symbol, named[symbol] or "") for symbol in self.symbols]


def describe(grid: Grid) -> list[str]:
    """What to tell about a world that was just imported."""
    tiles = [tile for symbol, tile in grid.tiles.items() if symbol in grid.map]
    notes = [f"A step pays {grid.step:g}, γ is {grid.gamma:g}, and slip is {grid.slip:g}."]
    if not any(tile.start for tile in tiles):
        notes.append("There is no start, so episodes begin anywhere.")
    if not any(tile.ends and (tile.reward or 0) >= 0 for tile in tiles):
        notes.append("There is no goal, so the arrows have nowhere to lead until one is added.")
    return notes


def _listed(symbols: list[str]) -> str:
    return ", ".join(f"'{s[:20]}'" for s in symbols[:20]) + (", …" if len(symbols) > 20 else "")


def _tile(symbol: str, kind: str) -> Tile:
    with place(f"'{symbol}'"):
        kind = kind.strip()
        if kind.lower() in _TILES:
            return _TILES[kind.lower()]
        if "=" not in kind and "{" not in kind:
            raise unknown("kind", kind, KINDS)
        try:
            entry = tomllib.loads("entry = " + (kind if kind[0] == "{" else f"{{{kind}}}"))
        except (ValueError, RecursionError):
            raise InputError(
                f"'{kind[:60]}' is not a legend entry, such as {{ reward = 5, ends = true }}."
            ) from None
        return Tile.parse(entry["entry"])


def _rules(tiles: list[Tile], cells: int) -> dict[str, float]:
    """Rewards and a γ under which the arrows lead to the goal, however far it is."""
    hazards = any(tile.ends and tile is not GOAL for tile in tiles)
    prizes = any((tile.reward or 0) > 0 for tile in tiles)
    if prizes or (hazards and any(tile is GOAL for tile in tiles)):
        # If steps had a cost, a hole would be a way to stop paying it.
        nines = max(2, math.ceil(math.log10(cells)) - 1)
        return {"step": 0, "gamma": round(1 - 0.1**nines, nines)}
    return {"step": -1, "gamma": 1}  # with a discount, far cells would all look alike


def _letters(tiles: list[Tile], symbols: list[str]) -> list[str]:
    """A character for each tile: the built-in one, else the map's own, else a spare one."""
    letters: list[str] = []
    for tile, own in zip(tiles, symbols, strict=False):
        choices = chain(
            [own] if len(own) == 1 and own.isalpha() else [],
            "P" if (tile.reward or 0) < 0 else "",
            ascii_letters.swapcase(),
            map(chr, range(0x4E00, 0x9FFF)),
        )
        built_in = [s for s, usual in BUILT_IN.items() if tile is usual]
        letters += built_in or [next(s for s in choices if s not in (*BUILT_IN, *letters))]
    return letters
