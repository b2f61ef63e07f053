"""Any world as a table of transitions, to edit or to export."""

from ...mdp import Listed, TransitionTable
from ..model import Model
from ..world import World
from .world import Graph

DEAL = "before the start"


def as_graph(world: World) -> Graph:
    if isinstance(world, Graph):
        return world
    model = Model(world)  # as it begins, if it changes
    mdp, keys = model.mdp, model.all_keys
    n, first = mdp.n_states, mdp.starts
    names = list(map(world.label, keys.tolist()))
    states = set(names[:n])
    names[n:] = [f"{name} (end)" if name in states else name for name in names[n:]]
    table = TransitionTable(names, world.actions, *mdp.columns())
    starts = [names[s] for s in mdp.next_state[first].tolist()]
    p = mdp.probability[first].tolist()
    start: object = (
        None if starts == names[:n] and min(p) == max(p) else dict(zip(starts, p, strict=True))
    )
    if mdp.reward[first].any():  # as a natural in Blackjack does; only a transition can pay
        outcomes = zip(starts, p, mdp.reward[first].tolist(), strict=True)
        dealt = (Listed(DEAL, world.actions[0], *outcome) for outcome in outcomes)
        table, start = table.spliced([], len(table), list(dealt)), DEAL
    keys_of_file = {"title": world.title, "gamma": world.gamma, "positions": dict(world.places)}
    return Graph.parse(keys_of_file | {"start": start, "terminal": names[n:], "transitions": table})
