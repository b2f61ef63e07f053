"""The tab for any MDP, worked with the mouse and the keyboard."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent
from PySide6.QtWidgets import QApplication, QMessageBox
from rlgui.engine.runs import Setup

import rlgui
from rlgui.app.window import Window
from tests.engine.worlds.exchange.test_files import CAR

Key = Qt.Key


class Pen:
    """Finds things on the graph by their names."""

    def __init__(self, hand):
        self.hand, self.tab, self.qtbot = hand, hand.window.mdp, hand.qtbot
        self.canvas, self.table = self.tab.canvas, self.tab.table.view

    def at(self, thing):
        """A state, a state and an action, a row's number, or shares of the canvas."""
        self.hand.window.repaint()
        picture = self.canvas.graph
        if isinstance(thing, complex):
            return QPointF(thing.real * self.canvas.width(), thing.imag * self.canvas.height())
        routes = picture.routes
        places = routes.part.places | routes.dots | {k: t.centre for k, t in routes.labels.items()}
        return picture.point(places[thing])

    def drag(self, *things):
        self.hand.mouse(self.canvas, [self.at(thing) for thing in things])

    def use(self, tool):
        self.hand.click(self.tab.toolbox.buttons[tool])

    def double_click(self, thing):
        point, left = self.at(thing), Qt.MouseButton.LeftButton
        self.drag(thing)
        event = QMouseEvent(
            QEvent.Type.MouseButtonDblClick, point, point, left, left, Qt.NoModifier
        )
        QApplication.sendEvent(self.canvas.viewport(), event)

    def type(self, *texts):
        """Into whatever has the keyboard, with Tab between and Enter at the end."""
        for i, text in enumerate(texts, 1):
            for letter in str(text):
                self.qtbot.keyClick(self.hand.window.focusWidget(), letter)
            self.qtbot.keyClick(
                self.hand.window.focusWidget(), Key.Key_Tab if i < len(texts) else Key.Key_Return
            )
            self.qtbot.wait(1)

    def cell(self, row, column):
        self.hand.bench.panels.inspector.pages.setCurrentIndex(1)
        self.hand.settle()
        centre = self.table.visualRect(self.table.model().index(row, column)).center()
        self.qtbot.mouseClick(self.table.viewport(), Qt.MouseButton.LeftButton, pos=centre)
        self.table.setFocus()

    @property
    def rows(self):
        return [row[:5] for row in self.hand.world.transitions.rows()]


@pytest.fixture
def pen(hand):
    hand.window.activateWindow()
    hand.until(hand.window.isActiveWindow)
    hand.open("racing-car")
    return Pen(hand)


def test_the_racing_car_drawn_from_nothing_solves_to_its_figures(hand, pen, tmp_path):
    hand.click(pen.tab.new_button)
    hand.settle()
    for name, spot in ("cool", 0.22 + 0.5j), ("warm", 0.55 + 0.5j):
        pen.drag(spot)
        pen.type(name)
    pen.use("Terminal")
    pen.drag(0.8 + 0.5j)
    pen.type("overheated")
    assert (pen.at("cool") - pen.at(0.22 + 0.5j)).manhattanLength() < 4
    pen.use("Connect")
    for ends, typed in (
        (["cool"], ["slow", 1, 1]),
        (["cool", "warm"], ["fast", 0.5, 2]),
        ([("cool", "fast"), "cool"], ["", 2]),  # the probability that is left is filled in
        (["warm", "cool"], ["slow", "1/2", 1]),
        ([("warm", "slow"), "warm"], ["", 1]),
        (["warm", "overheated"], ["fast", "", -10]),
    ):
        pen.drag(*ends)
        pen.type(*typed)
        hand.settle()
    assert (pen.at("cool") - pen.at(0.22 + 0.5j)).manhattanLength() < 4
    pen.use("Start")
    pen.drag("cool")
    hand.press("Finish")
    assert hand.snapshot.values == pytest.approx([15.5, 14.5], abs=1e-4)
    assert sorted(pen.rows) == sorted(
        row[:5] for row in rlgui.load("racing-car").transitions.rows()
    )
    assert not hand.message and hand.window.isWindowModified()
    hand.file = tmp_path / "car.toml"
    hand.menu("Save")
    assert rlgui.load(hand.file) == hand.world and hand.world.start == "cool"
    assert hand.bench.document.history.count() == 3 + 6 + 1  # a name belongs to its stroke


def test_an_unfinished_row_is_marked_and_loses_nothing(hand, pen, tmp_path):
    hand.use("q-learning", episodes=200)
    hand.press("Finish")
    learned = hand.snapshot.algorithm.q()
    pen.cell(1, 3)
    pen.type(0.25)
    hand.settle()
    assert "'cool', action 'fast': the probabilities sum to 0.75" in hand.bench.story.text()
    model = pen.table.model()
    marked = [row for row in range(6) if model.index(row, 3).data(Qt.ItemDataRole.BackgroundRole)]
    assert marked == list(pen.canvas.graph.faults) == [1, 2] and not hand.message
    hand.file = tmp_path / "unfinished.toml"
    hand.menu("Save")
    pen.cell(2, 3)
    pen.type("3/4")
    hand.settle()
    assert np.array_equal(hand.snapshot.algorithm.q(), learned)
    hand.open(hand.file)
    assert pen.rows[1] == ("cool", "fast", "cool", 0.25, 2) and list(pen.canvas.graph.faults) == [
        1,
        2,
    ]


def test_a_planner_solves_again_after_an_edit_by_way_of_an_unfinished_one(hand, pen):
    hand.press("Finish")
    hand.bench.transport.speed.setValue(hand.bench.transport.speed.maximum())
    pen.double_click(2)
    pen.type("", 0.25)
    hand.settle()
    pen.double_click(1)
    pen.type("", 0.75)
    hand.settle()
    assert hand.snapshot.values == pytest.approx([530 / 31, 490 / 31], abs=1e-4)


def test_moving_leaves_the_run_alone_and_is_one_step_to_undo(hand, pen):
    hand.press("Step")
    snapshot, before = hand.snapshot, hand.world
    pen.drag("warm", 0.5 + 0.3j, 0.5 + 0.2j)
    pen.drag(("cool", "slow"), 0.1 + 0.8j)
    hand.settle()
    assert (pen.at("warm") - pen.at(0.5 + 0.2j)).manhattanLength() < 8
    assert (pen.at(("cool", "slow")) - pen.at(0.1 + 0.8j)).manhattanLength() < 8
    assert hand.snapshot is snapshot
    hand.menu("Undo")
    hand.menu("Undo")
    assert hand.world == before


def test_the_fields_have_room_and_esc_takes_a_new_arrow_back(hand, pen):
    before, quick = hand.world, pen.tab.tools.quick
    pen.double_click("warm")
    pen.type("")
    pen.use("Connect")
    pen.drag("cool", "overheated")
    boxes = [part.geometry() for part in quick.parts.values() if part.isVisible()]
    assert len(boxes) == 4 and all(
        box.width() >= part.sizeHint().width()
        for box, part in zip(boxes, list(quick.parts.values())[1:], strict=True)
    )
    assert len(pen.rows) == 7 and quick.rect().contains(boxes[-1])
    pen.qtbot.keyClick(hand.window.focusWidget(), Key.Key_Escape)
    assert hand.world == before


def test_renaming_and_deleting(hand, pen):
    pen.double_click("warm")
    pen.type("cool")
    assert "already" in pen.tab.tools.quick.complaint.text()
    pen.tab.tools.quick.fields["State"].selectAll()
    pen.type("<b>hot")
    pen.double_click(("cool", "slow"))
    pen.type("crawl")
    hand.settle()
    assert (hand.snapshot.model.labels, hand.world.actions) == (
        ["cool", "<b>hot"],
        ("slow", "fast", "crawl"),
    )
    pen.use("Delete")
    pen.drag(("cool", "fast"))
    assert len(pen.rows) == 4
    pen.drag("<b>hot")
    hand.settle()
    assert pen.rows == [
        ("cool", "crawl", "cool", 1, 1)
    ] and hand.snapshot.target.values == pytest.approx([10])


def test_typing_and_pasting_in_the_table(hand, pen):
    hand.menu("New MDP")
    pen.cell(0, 0)
    pen.type("a", "go", "b", "", 3)
    assert pen.rows == [("a", "go", "b", 1, 3)]
    hand.click(pen.tab.table.mend)
    hand.settle()
    assert hand.snapshot.target.values.tolist() == [3]
    pen.cell(0, 4)
    pen.type("much")
    assert "'much' is not a number" in hand.message and pen.rows[0][4] == 3

    pen.table.selectAll()
    QApplication.clipboard().setText(CAR.replace(",", "\t"))
    pen.qtbot.keySequence(pen.table, QKeySequence.StandardKey.Paste)
    hand.settle()
    assert hand.snapshot.target.values == pytest.approx([15.5, 14.5]) and hand.world.terminal == (
        "overheated",
    )
    pen.cell(0, 4)
    QApplication.clipboard().setText("5\n6\n")
    pen.qtbot.keySequence(pen.table, QKeySequence.StandardKey.Paste)
    assert [row[4] for row in pen.rows[:3]] == [5, 6, 2]
    pen.qtbot.keySequence(pen.table, QKeySequence.StandardKey.Copy)
    assert QApplication.clipboard().text() == "cool\tslow\tcool\t1.0\t5.0\n"
    pen.qtbot.keyClick(pen.table, Key.Key_Delete)
    assert len(pen.rows) == 5


def test_a_policy_of_your_own_and_a_walk(hand, pen):
    pen.use("Policy")
    pen.drag(("cool", "slow"))
    pen.drag(("warm", "fast"))
    hand.click(pen.tab.use_painted.layout().itemAt(0).widget())
    hand.press("Finish")
    assert hand.snapshot.values == pytest.approx([10, -10], abs=1e-4)
    pen.use("Walk")
    pen.drag(("cool", "slow"))
    assert pen.canvas.graph.agent == "cool" and "fast was optimal" in hand.bench.story.text()


def test_the_agent_walks_the_graph_and_can_be_rewound(hand, pen):
    hand.use("sarsa")
    hand.bench.step(4)
    hand.settle()
    step, episode = pen.canvas.graph.step, hand.snapshot.algorithm.episode()
    assert step[2] == pen.canvas.graph.agent == hand.snapshot.model.label(episode.path(1)[0])
    hand.press("Step")
    hand.bench.step(-1)
    hand.settle()
    assert pen.canvas.graph.step == step


def test_editing_a_built_in_world_makes_it_a_table_until_that_is_undone(hand, pen):
    hand.open("recycling-robot")
    hand.fill(hand.bench.rules, stays_high=0.5)
    hand.settle()
    pen.double_click(2)
    pen.type("", "", 9)
    hand.settle()
    assert pen.rows[0][3] == 0.5 and hand.snapshot.target.values[0] == pytest.approx(90)
    hand.menu("Undo")
    assert hand.world.stays_high == 0.5


def test_a_large_mdp_has_a_sortable_table_and_its_surroundings_drawn(hand, pen):
    random = np.random.default_rng(0)
    world = rlgui.from_arrays(random.dirichlet(np.ones(300), (300, 12)), random.random((300, 12)))
    hand.window.files.show(Setup.of(world))
    hand.settle()
    hand.press("Finish")
    states, header = pen.tab.states, pen.tab.states.horizontalHeader()
    for _ in range(2):
        pen.qtbot.mouseClick(
            header.viewport(),
            Qt.MouseButton.LeftButton,
            pos=header.rect().center() - QPointF(header.width() / 8, 0).toPoint(),
        )
    pen.qtbot.mouseClick(
        states.viewport(),
        Qt.MouseButton.LeftButton,
        pos=states.visualRect(states.model().index(0, 0)).center(),
    )
    assert hand.bench.state == (best := hand.snapshot.values.argmax())
    part = pen.canvas.graph.routes.part
    assert (
        part.places[str(best)] == 0
        and "1 of its 12 actions, with the likeliest 7 of 300" in part.note
    )
    assert "mean of 295 more" in (said := hand.inspected()) and "and 7 more actions" in said
    pen.drag(other := list(part.places)[1])
    assert hand.bench.state == int(other) == states.rows.order[states.currentIndex().row()]


def test_the_taxi_is_driven_with_the_keys(hand, pen):
    hand.open("taxi")
    pen.use("Walk")
    play, policy = pen.tab.tools.play, rlgui.solve("taxi").choice
    while not play.over:
        keys = Key.Key_Down, Key.Key_Up, Key.Key_Right, Key.Key_Left, Key.Key_Return, Key.Key_Return
        pen.qtbot.keyClick(pen.canvas, keys[policy[play.state]])
        assert len(play.steps) < 20
    assert pytest.approx(hand.snapshot.optimal.values[play.first]) == play.G


def test_each_classic_has_its_picture_in_every_view_side_by_side_and_exported(hand, pen, tmp_path):
    keys = {
        "gambler": "every tie",
        "car-rental": "cars moved",
        "taxi": "flag",
        "bandit": "estimate Q",
        "random-walk-19": "dashed",
        "forest": "on arrows",
    }
    for name, words in keys.items():
        hand.open(name)
        hand.bench.player.go_to(30)
        hand.settle()
        assert words in " ".join(pen.canvas.key), name
        hand.menu("Split")
        for view in hand.bench.view_bar.offered[::-1]:
            hand.bench.views.setCurrentIndex(view)
            hand.settle()
        hand.file = tmp_path / f"{name}.svg"
        hand.menu("Export picture")
        assert hand.world.title[:4] in hand.file.read_text("utf-8") and not hand.message
    hand.open("bandit")
    hand.menu("Hide the exact answer")
    hand.settle()
    assert "mean" not in " ".join(pen.canvas.key)


def test_importing_and_exporting_from_the_window(hand, pen, tmp_path):
    (tmp_path / "car.csv").write_text(CAR)
    hand.open("blackjack")  # where a CSV is more often a strategy
    hand.window.files.open(tmp_path / "car.csv")
    hand.until(lambda: hand.window.world_tab is pen.tab and "overheated" in hand.message)
    hand.settle()
    hand.file = tmp_path / "car.npz"
    hand.menu("Export transitions or arrays")
    hand.until(lambda: "P is [s, a, s′]" in hand.message)
    assert rlgui.solve(hand.file).values == pytest.approx([15.5, 14.5])
    hand.in_dialog(
        lambda dialog: (dialog.settings.setText("is_slippery=False, map_name=8x8"), dialog.accept())
    )
    hand.menu("Import from Gymnasium")
    hand.until(lambda: hand.window.world_tab is hand.window.grid and hand.world.shape == (8, 8))
    hand.settle()
    assert hand.snapshot.target.start_value == pytest.approx(0.9**13)
    (tmp_path / "tiger.POMDP").write_text("discount: 0.95")
    hand.window.files.open(tmp_path / "tiger.POMDP")
    hand.until(lambda: "is a POMDP" in hand.message)


def test_a_drawing_is_recovered_after_a_crash_and_raced_in_compare(hand, pen, tmp_path):
    pen.use("State")
    pen.drag(0.5 + 0.9j)
    pen.type("pit stop")
    drafts = pen.tab.document.drafts
    hand.until(lambda: drafts.path.exists() and "pit stop" in drafts.path.read_text("utf-8"))
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / drafts.path.name).write_bytes(drafts.path.read_bytes())
    other = Window(tmp_path / "other")
    other.files.recover()
    assert other.mdp.document.setup.world == hand.world
    hand.answer = QMessageBox.StandardButton.Discard
    assert other.close()

    compare = hand.window.compare
    hand.window.tabs.setCurrentWidget(compare)
    hand.choose(compare.worlds, "The Any MDP tab's world")
    hand.file = tmp_path / "race.toml"
    hand.menu("Save")
    assert "format = 3" in hand.file.read_text(
        "utf-8"
    ) and '    ["cool", "slow", "cool", 1, 1],' in hand.file.read_text("utf-8")
