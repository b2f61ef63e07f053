"""Worlds from Gymnasium's environments: those with a table `P`, and Blackjack."""

import ast
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from importlib.util import find_spec
from typing import Any

import numpy as np

from ...mdp import Listed, TransitionTable
from ...support import InputError, place, unknown
from ..blackjack.world import Blackjack
from ..classics.taxi import Taxi
from ..graph import Graph, read_name
from ..grid import Grid
from ..model import Model
from ..world import World
from .transition_text import ending_at

GAMMA = 0.9


def needs_gymnasium() -> None:
    if find_spec("gymnasium") is None:
        raise InputError("This needs Gymnasium: install rlgui with its extra, rlgui[gym].")


def is_environment_id(name: object) -> bool:
    """Without the `module:` that Gymnasium would import, as a file may name a world."""
    return isinstance(name, str) and bool(re.fullmatch(r"(\w+/)?[\w-]+-v\d+", name))


def environments_with_tables() -> list[str]:
    needs_gymnasium()
    import gymnasium

    return [
        name for name, spec in gymnasium.registry.items() if "toy_text" in str(spec.entry_point)
    ]


def parse_settings(pairs: Iterable[str]) -> dict[str, Any]:
    """Keywords, each written key=value. A value is read and never run."""
    settings = {}
    for pair in pairs:
        key, equals, value = map(str.strip, pair.partition("="))
        if not equals:
            raise InputError(f"'{pair[:60]}' should be written key=value, as in is_slippery=False.")
        try:
            settings[key] = ast.literal_eval({"true": "True", "false": "False"}.get(value, value))
        except (ValueError, SyntaxError, RecursionError, MemoryError):
            settings[key] = value
    return settings


def make_world(name: str, settings: Mapping[str, Any] = {}) -> World:
    known = environments_with_tables()
    import gymnasium

    if name not in gymnasium.registry:
        raise unknown("environment", name, known)
    with place(name):
        try:
            with warnings.catch_warnings(action="ignore"):
                env = gymnasium.make(name, **settings)
        except Exception as error:  # whatever its constructor makes of the settings
            why = str(error).split(" was raised from")[0].rstrip(".")
            raise InputError(f"Gymnasium cannot make it: {type(error).__name__}: {why}.") from None
        return from_gymnasium(env)


def from_gymnasium(env: Any) -> World:
    _check_wrappers(env)
    env, spec = env.unwrapped, getattr(env, "spec", None)
    if isinstance(own := getattr(getattr(env, "model", None), "world", None), World):
        return own
    title = f"{spec.id if spec else type(env).__name__} (Gymnasium)"
    if type(env).__name__ == "BlackjackEnv":
        if env.natural and not env.sab:
            raise InputError(
                "its natural pays 3:2 under the book's rules, which no world here has; "
                "use natural=False, or the world blackjack-casino."
            )
        return Blackjack.parse({"title": title, "naturals": bool(env.sab)})
    if not hasattr(env, "P"):
        raise InputError(
            "the environment has no table P of its transitions, so it has no exact answer."
        )
    if getattr(env, "fickle_passenger", False):
        raise InputError("its table P does not know of the fickle passenger.")
    try:
        P = {s: dict(_items(actions)) for s, actions in _items(env.P)}
        start = getattr(env, "initial_state_distrib", getattr(env, "isd", ()))
        starts = {s: float(p) for s, p in enumerate(start) if p}
        graph = _graph(P, starts, title)
    except (TypeError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(
            "P[s][a] should list (probability, next state, reward, terminated)."
        ) from None
    for guess in _likenesses(env, P, title):
        if _agrees(guess, P, starts):
            return guess
    return graph


def _check_wrappers(env: Any) -> None:
    while hasattr(env, "env"):
        kinds = {kind.__name__ for kind in type(env).__mro__}
        if kinds & {"RewardWrapper", "ActionWrapper", "NormalizeReward"}:
            raise InputError(
                f"the wrapper {type(env).__name__} changes what the table P says; "
                "pass env.unwrapped to do without it."
            )
        env = env.env


def _items(table: Any) -> Any:
    return table.items() if isinstance(table, Mapping) else enumerate(table)


def _name(key: Any) -> str:
    return read_name(",".join(map(str, key)) if isinstance(key, tuple) else str(key))


def _graph(P: dict[Any, Any], starts: dict[int, float], title: str) -> Graph:
    rows, finals = list[Listed](), []
    for s, actions in P.items():
        for a, outcomes in actions.items():
            for p, to, reward, terminated in outcomes:
                finals += [len(rows)] * bool(terminated)
                rows.append(Listed(_name(s), _name(a), _name(to), float(p), float(reward)))
    table = TransitionTable.of(ending_at(rows, finals))
    keys = {"title": title, "gamma": GAMMA, "start": starts, "transitions": table}
    unreached = [name for name in map(_name, P) if name not in table.index]
    (
        graph := Graph.parse(keys | {"terminal": [*table.names[table.n_states :], *unreached]})
    ).verify()
    return graph


def _likenesses(env: Any, P: dict[Any, Any], title: str) -> Iterator[World]:
    """The worlds with pictures of their own that it may be."""
    name, common = (
        " ".join(kind.__name__ for kind in type(env).__mro__),
        {"title": title, "gamma": GAMMA},
    )
    if "TaxiEnv" in name:
        yield Taxi.parse(common)
    if not re.search("FrozenLakeEnv|CliffWalkingEnv", name):
        return
    longest = max((each for actions in P.values() for each in actions.values()), key=len)
    slip = 2 * float(longest[0][0]) if len(longest) == 3 else 0.0
    common["slip"] = 2 / 3 if np.isclose(slip, 2 / 3) else round(slip, 12)
    if "CliffWalkingEnv" in name:
        legend: Any = {"C": {"reward": -100, "to": (3, 0)}}
        yield Grid.parse(common | {"map": "............\n" * 3 + "SCCCCCCCCCCG", "legend": legend})
        return
    rows = [b"".join(row).decode() for row in env.desc.tolist()]
    cells = "".join(rows)
    pays = {
        cells[to]: float(r)
        for s, actions in P.items()
        if cells[s] in "SF"
        for each in actions.values()
        for _, to, r, _ in each
    }
    legend = {tile: {"ends": True, "reward": pays.get(tile)} for tile in "GH" if tile in cells}
    rules = {
        "step": pays.get("F", pays.get("S", 0)),
        "action_order": ("left", "down", "right", "up"),
    }
    yield Grid.parse(common | rules | {"map": "\n".join(rows).replace("F", "."), "legend": legend})


def _agrees(world: World, P: dict[Any, Any], starts: dict[int, float]) -> bool:
    """Transition by transition, in every state where the agent can be."""

    def merged(outcomes: Any) -> dict[Any, float]:
        total = defaultdict[Any, float](float)
        for p, *outcome in outcomes:
            total[*outcome] += p
        return {outcome: round(p, 9) for outcome, p in total.items() if p}

    def listed(row: slice) -> Any:
        states = mdp.next_state[row]
        columns = mdp.probability[row], numbers[states], mdp.reward[row], states >= mdp.n_states
        return merged(zip(*(column.tolist() for column in columns), strict=True))

    model = Model(world)
    mdp, (numbers, n) = model.mdp, world.observations(model)
    if n != len(P) or listed(mdp.starts) != merged((p, s, 0, False) for s, p in starts.items()):
        return False
    return all(
        listed(mdp.transitions(s, a)) == merged(P[numbers[s]].get(a, ()))
        for s in range(mdp.n_states)
        for a in range(mdp.n_actions)
    )
