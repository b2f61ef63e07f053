"""Mouse and keyboard on the graph: selecting, moving, drawing, and walking the world yourself."""

import cmath
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject

from rlgui.engine.mdp import Listed
from rlgui.engine.runs import Play
from rlgui.engine.support import as_typed, place
from rlgui.engine.worlds.graph import Graph, editing, read_name, read_quantity
from rlgui.widgets import ARROWS, Key
from rlgui.worlds.graph.canvas import GraphCanvas, Touch
from rlgui.worlds.graph.editor import GraphEditor
from rlgui.worlds.graph.picture import Hit
from rlgui.worlds.graph.quick_editor import QuickEditor
from rlgui.worlds.graph.toolbox import DRAWING, Toolbox

NUMBERS = "Probability", "Reward", "Noise"


class GraphTools(QObject):
    def __init__(self, editor: GraphEditor, canvas: GraphCanvas, toolbox: Toolbox) -> None:
        super().__init__(editor)
        self.editor, self.bench, self.canvas, self.toolbox = editor, editor.bench, canvas, toolbox
        self.quick = QuickEditor(canvas)
        self.first: Touch | None = None  # of the stroke, and its step in the history
        self.rubber: tuple[complex, complex] | None = None
        self.play: Play | None = None
        canvas.pressed.connect(self._press)
        canvas.dragged.connect(self._drag)
        canvas.released.connect(self._release)
        canvas.opened.connect(self.open)
        canvas.keyed.connect(self._key)
        toolbox.changed.connect(self._change_tool)
        self.bench.document.replaced.connect(self.quick.dismiss)
        self.bench.document.edited.connect(self._outdate)

    def walk(self) -> Play | None:
        """The user's own episode, begun anew whenever the world is."""
        self.play = self.bench.own_episode(self.play) if self.toolbox.tool == "Walk" else None
        return self.play

    def act(self, action: str) -> None:
        if not (play := self.walk()):
            return
        actions, snapshot = play.model.actions, self.bench.snapshot
        if play.over:
            play.begin()
        elif action in actions and play.allows(actions.index(action)):
            play.act(actions.index(action), snapshot.optimal if snapshot else None)
        self.bench.select(self.bench.selected if play.over else play.state)

    def toggle_policy(self, state: str, action: str) -> None:
        if graph := self.editor.graph:
            toggled = partial(editing.toggled_policy, graph=graph, state=state, action=action)
            self.bench.edit(lambda setup: replace(setup, painted=toggled(setup.painted)), "policy")

    def _outdate(self) -> None:
        if self.quick.take:  # an undo has changed what it was asking about
            self.quick.dismiss()

    def _change_tool(self) -> None:
        self.quick.commit()
        self.canvas.steers, self.first, self.rubber = self.toolbox.tool == "Walk", None, None
        self.canvas.setFocus()
        play = self.walk()
        self.bench.select(play.state if play and not play.over else self.bench.selected)

    def _press(self, touch: Touch) -> None:
        was_open = self.quick.isVisible()
        self.first = (
            touch if self.quick.commit() and not (was_open and self._is_gone(touch.hit)) else None
        )
        if self.first and self.toolbox.tool in DRAWING:
            self.canvas.hold_still()

    def _is_gone(self, hit: Hit | None) -> bool:
        """Whether the name that was just taken has made this stale."""
        return bool(hit and self.editor.graph and hit.state not in self.editor.graph.names)

    def _drag(self, touch: Touch) -> None:
        picture, hit = self.canvas.graph, self.first and self.first.hit
        if not (picture and self.first and hit and hit.state in picture.routes.part.places):
            return
        home, (x, y) = picture.routes.part.places[hit.state], (touch.at.real, touch.at.imag)
        if self.toolbox.tool == "Connect":
            self.rubber = picture.routes.dots.get((hit.state, hit.action or ""), home), touch.at
            self.bench.refresh()
        elif self.toolbox.tool not in ("Walk", "Delete") and not picture.routes.part.note:
            self.canvas.hold_still()
            if hit.action is None:
                self._draw(lambda graph: editing.move_state(graph, hit.state, (x, y)), "move")
            else:
                offset = x - home.real, y - home.imag
                self._draw(
                    lambda graph: editing.move_action(graph, hit.state, hit.action or "", offset),
                    "move",
                )

    def _draw(self, make: Callable[[Graph], Graph], text: str) -> bool:
        """From then on the states stay where they are seen."""
        picture = self.canvas.graph
        if not picture or picture.routes.part.note:
            return self.editor.attempt(make, text, self.first)
        places = {name: (at.real, at.imag) for name, at in picture.routes.part.places.items()}
        return self.editor.attempt(
            lambda graph: make(editing.placed(graph, places)), text, self.first
        )

    def _release(self, touch: Touch, dragged: bool) -> None:
        first, tool, self.rubber = self.first, self.toolbox.tool, None
        if (
            first
            and first.hit
            and tool == "Connect"
            and touch.hit
            and not (dragged and touch.hit.action)
        ):
            self._connect(first.hit, touch.hit.state)
        elif first and not dragged:
            self._click(tool, first)
        self.first = None
        self.bench.refresh()

    def _click(self, tool: str, touch: Touch) -> None:
        hit, graph = touch.hit, self.editor.graph
        if graph is None:
            return
        if tool == "Walk":
            if (play := self.walk()) and (
                play.over or (hit and hit.state == play.model.label(play.state))
            ):
                self.act((hit and hit.action) or "")
        elif hit is None and tool in ("State", "Terminal"):
            self._add_state(graph, touch.at, tool == "Terminal")
        elif hit and tool == "Policy" and hit.action:
            self.toggle_policy(hit.state, hit.action)
        elif hit and tool == "Delete":
            self._delete(hit)
        elif hit and tool == "Start":
            self._draw(lambda graph: editing.toggle_start(graph, hit.state), "start")
        elif (
            hit
            and not hit.action
            and (tool == "Terminal" or (tool == "State" and hit.state in graph.terminal))
        ):
            ends = hit.state not in graph.terminal
            self._draw(lambda graph: editing.set_terminal(graph, hit.state, ends), "terminal")
        else:
            self.editor.select(hit)

    def _add_state(self, graph: Graph, at: complex, terminal: bool) -> None:
        if self.canvas.graph and self.canvas.graph.routes.part.note:
            self.bench.banner.say(
                "This MDP is too large to draw whole, so add states in its table."
            )
            return
        name = editing.new_name(graph, terminal)
        if self._draw(
            lambda graph: editing.add_state(graph, name, (at.real, at.imag), terminal), "state"
        ):
            self.editor.select(Hit(name), by_hand=False)
            self.open(Hit(name), self.first)

    def _connect(self, source: Hit, target: str) -> None:
        def connected(graph: Graph) -> Graph:
            graph, rows[0] = editing.add_row(
                graph, editing.new_row(graph, source.state, target, source.action)
            )
            return graph

        rows = [0]
        if self._draw(connected, "connect") and (graph := self.editor.graph):
            (row,) = graph.transitions.rows(rows)
            self.editor.select(hit := Hit(row.state, row.action, rows[0]), by_hand=False)
            self.open(hit, self.first, "Probability" if source.action else "Action")

    def _delete(self, hit: Hit) -> None:
        def without(graph: Graph) -> Graph:
            if hit.action is None:
                return editing.delete_state(graph, hit.state)
            own = graph.transitions.rows_of(hit.state, hit.action)
            return editing.spliced(graph, own if hit.row is None else [hit.row])

        self._draw(without, "delete")

    def open(self, hit: Hit, gesture: object = None, focus: str = "") -> None:
        """Rename a state or an action, or edit an arrow."""
        picture, graph = self.canvas.graph, self.editor.graph
        if not (picture and graph and self.editable) or self.toolbox.tool in (
            "Walk",
            "Policy",
            "Delete",
        ):
            return
        routes, values = (
            picture.routes,
            {"Action": hit.action} if hit.action else {"State": hit.state},
        )
        near = routes.dots.get((hit.state, hit.action or ""), routes.part.places.get(hit.state, 0j))
        if hit.row is not None:
            numbers = graph.transitions.rows([hit.row])[0][3:]
            values |= {name: str(as_typed(n)) for name, n in zip(NUMBERS, numbers, strict=True)}
        # Esc on what has just been drawn takes that back too.
        self.quick.cancel = self.bench.document.history.undo if gesture else None
        self.quick.ask(picture.point(near), values, partial(self._take, hit, gesture), focus)

    @property
    def editable(self) -> bool:
        return self.toolbox.draws and not self.bench.frame.presenting

    def _take(self, hit: Hit, gesture: object, values: dict[str, str]) -> None:
        name, apply = read_name(values.get("State") or values.get("Action", "")), self.editor.apply
        if hit.action is None:
            apply(
                lambda graph: editing.rename_state(graph, hit.state, name),
                "rename",
                gesture,
                (hit.state, name),
            )
        elif hit.row is None:
            renamed = hit.state, hit.action, name
            apply(lambda graph: editing.rename_action(graph, *renamed), "rename", gesture, renamed)
        else:
            numbers = []
            for title in NUMBERS:
                with place(title):
                    numbers.append(read_quantity(values[title] or 0))

            def edited(graph: Graph) -> Graph:
                to = graph.transitions.rows([hit.row])[0].next_state
                return editing.set_rows(
                    graph, hit.row or 0, [Listed(hit.state, name, to, *numbers)]
                )

            apply(edited, "edit", gesture)

    def _key(self, key: Key) -> None:
        picture, enter = self.canvas.graph, key in (Key.Key_Return, Key.Key_Enter)
        if play := self.walk():
            actions = getattr(self.canvas.pane, "steering", {}).get(key)
            if actions or enter:
                self.act(actions(play.state) if actions and not play.over else "")
            return
        state = self.editor.state
        if not (picture and state and state in (places := picture.routes.part.places)):
            return
        if key in ARROWS:
            way = complex(*ARROWS[key][::-1])
            ahead = {
                name: (at - places[state]) / way for name, at in places.items() if name != state
            }
            far = {
                name: abs(z) * (1 + abs(cmath.phase(z)))
                for name, z in ahead.items()
                if z.real > 0.1
            }
            self.editor.select(Hit(min(far, key=far.__getitem__, default=state)), by_hand=False)
        elif enter and self.editable:
            self.open(self.editor.selected or Hit(state))
        elif enter:
            self.editor.select(Hit(state))
        elif self.editable:
            self._delete(self.editor.selected or Hit(state))
