"""What a grid's tiles are to a person, and its task in words."""

from typing import TYPE_CHECKING

from ...support import number
from .tiles import Tile

if TYPE_CHECKING:
    from .world import Grid


def look_of(tile: Tile, grid: "Grid") -> str:
    """Wall, goal, pit, hole, exit, cliff, teleport, reward, ice, start or floor."""
    if tile.wall:
        return "wall"
    if tile.ends:
        reward = grid.step if tile.reward is None else tile.reward
        if reward > 0 or grid.step <= reward <= 0 > grid.step:
            return "goal"
        return "pit" if reward else "hole" if grid.slip else "exit"
    if tile.to:
        falls = tile.when == "enter" and (tile.reward or 0) < 0
        return "cliff" if falls else "teleport"
    if tile.reward is not None:
        return "reward"
    return "ice" if tile.slip else "start" if tile.start else "floor"


def signed(reward: float) -> str:
    return "+" * (reward > 0) + number(reward, 3)


def task_of(grid: "Grid") -> str:
    found: dict[str, list[Tile]] = {}
    for symbol, tile in grid.tiles.items():
        if symbol in grid.map:
            found.setdefault(look_of(tile, grid), []).append(tile)

    def pays(look: str) -> str:
        rewards = sorted({tile.reward for tile in found[look] if tile.reward})
        amounts = " or ".join(map(signed, rewards)) if len(rewards) < 3 else "various rewards"
        return f" ({amounts})" if rewards else ""

    if "goal" in found:
        one = sum(grid.map.count(s) for s, tile in grid.tiles.items() if tile in found["goal"]) == 1
        aim = f"Reach {'the' if one else 'a'} goal{pays('goal')}"
    elif prize := next((look for look in ("teleport", "reward") if look in found), ""):
        aim = (
            f"Collect what the {'teleporters' if prize == 'teleport' else 'cells'} pay{pays(prize)}"
        )
    else:
        aim = "There is no goal yet"
    dangers = {
        "cliff": "the cliff",
        "pit": "the pits",
        "hole": "the holes",
        "exit": "the other exit",
    }
    avoided = [name + pays(look) for look, name in dangers.items() if look in found]
    facts = [f"a step {'costs' if grid.step < 0 else 'pays'} {abs(grid.step):g}"] * bool(grid.step)
    if grid.bump is not None and grid.bump < min(grid.step, 0):
        facts.append(f"a bump costs {-grid.bump:g}")
    astray = grid.slip + sum(grid.own_slips)
    facts += [f"{100 * astray:.3g}% of moves slip"] * bool(astray)
    facts += ["the edges wrap round"] * grid.wrap
    facts += ["wind pushes the agent along"] * any(grid.wind)
    facts += ["sooner is better"] * (not facts and grid.gamma < 1 and "goal" in found)
    rules = f" {'; '.join(facts).capitalize()}." if facts else ""
    avoid = f" and avoid {' and '.join(avoided)}" if avoided else ""
    return f"{aim}{avoid}.{rules}"
