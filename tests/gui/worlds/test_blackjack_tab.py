import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication
from rlgui.engine.runs.greedy_policy import decisions

from rlgui.worlds.blackjack.table_pictures import HandPicture, RatesPicture


@pytest.fixture
def tab(hand):
    hand.menu("Blackjack")
    hand.settle()
    return hand.window.worlds["Blackjack"]


def click_square(hand, tab, label):
    hand.window.repaint()
    s = tab.view.picture.model.state(label)
    box, states = next((b, ss) for b, ss in tab.view.picture.boxes if s in ss)
    ((r,), (c,)) = (states == s).nonzero()
    offset = QPointF((c + 0.5) * box.width() / 10, (r + 0.5) * box.height() / len(states))
    hand.mouse(tab.view, [box.topLeft() + offset])
    hand.settle()
    hand.until(lambda: not tab.job.busy)


def test_the_first_play_learns_the_strategy(hand, tab):
    hand.press("Play")
    assert hand.snapshot.algorithm.count == 10_000_000
    card = decisions(hand.snapshot)
    assert card.differs.sum() <= 3
    assert np.all(np.ptp(hand.snapshot.optimal.q[card.differs], axis=1) < 0.01)  # close calls
    hand.until(lambda: f"{200 - card.differs.sum()} of 200" in hand.bench.story.text())
    assert isinstance(tab.table.view.picture, RatesPicture)
    # The mark is a 95% test, so one seed in twenty has a wrong decision without it.
    unmarked = 0
    for seed in 1, 2, 3:
        hand.fill(hand.bench.algorithm.form, seed=seed)
        hand.press("Finish")
        unmarked += ((card := decisions(hand.snapshot)).differs & ~card.unsure).sum()
    assert unmarked == 0


def test_a_fixed_epsilon_is_measured_against_its_own_target_and_says_so(hand, tab):
    hand.fill(hand.bench.algorithm.form, exploring_starts=False)
    assert "optimal ε-soft policy for ε 0.1" in hand.inspected()


def test_showing_the_cards_changes_no_result(hand, tab):
    for _ in range(25):
        hand.press("Step")
        assert isinstance(tab.table.view.picture, HandPicture)
    watched = hand.snapshot.algorithm.entries().tobytes()
    hand.press("Reset")
    hand.bench.player.step(25)
    hand.settle()
    assert hand.snapshot.algorithm.entries().tobytes() == watched


def test_your_own_strategy_is_priced_and_can_be_evaluated(hand, tab):
    tab.own.threshold.setValue(20)
    click_square(hand, tab, "hard 21 v 2")  # stick becomes hit,
    assert "35.01" not in hand.bench.story.text()
    for _ in range(2):  # then a mix, and then stick again
        click_square(hand, tab, "hard 21 v 2")
    assert "35.01" in hand.bench.story.text()
    assert "Its costliest squares" in hand.inspected()
    tab.own.evaluate.click()
    hand.settle()
    assert hand.snapshot.target.start_value == pytest.approx(-0.350111, abs=1e-6)


def test_a_behaviour_that_misses_an_action_is_refused_with_the_state(hand, tab):
    hand.use("off-policy-prediction", policy="stick:18", behavior="stick:20")
    assert "never takes 'stick' in hard 18 v 2" in hand.message
    assert tab.view.picture is None
    assert hand.bench.story.text() == ""
    hand.fill(hand.bench.algorithm.form, behavior="random", episodes=20_000)
    hand.press("Play")
    assert "Effective sample size" in hand.inspected()
    assert [s.name for s in hand.bench.panels.inspector.history.graph.series] == [
        "ordinary",
        "weighted",
    ]


def test_the_coach_prices_a_mistake(hand, tab):
    hand.click(tab.table.deal)
    while tab.table.play.over or not tab.table.play.model.label(tab.table.play.state).startswith(
        "hard 20"
    ):
        tab.table.play.begin()
    stick, hit = hand.snapshot.optimal.q[tab.table.play.state]
    hand.bench.refresh()
    hand.click(tab.table.buttons["hit"])
    assert f"costs {stick - hit:.3g} on average: stick was optimal" in hand.bench.story.text()


def test_a_strategy_outlives_a_change_of_rules(hand, tab):
    tab.own.threshold.setValue(20)
    painted = hand.bench.document.setup.painted
    for rules in "casino", "book":
        hand.fill(hand.bench.rules, rules=rules)
        hand.settle()
        assert tab.own.policy()[hand.snapshot.model.state("hard 19 v 2"), 1] == 1
    assert hand.bench.document.setup.painted == painted


def test_the_wheel_leaves_the_chart_as_it_is(hand):
    hand.open("blackjack")
    view = hand.window.tabs.currentWidget().view
    before, at = view.shown[0].cells, view.shown[0].cells.area.center()
    notch = QPoint(), QPoint(0, 120), Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False
    QApplication.sendEvent(view.viewport(), QWheelEvent(at, view.mapToGlobal(at), *notch))
    assert view.shown[0].cells == before


def test_a_picture_of_action_values_has_each_action(cli, qapp, tmp_path):
    cli("solve", "blackjack", "--show", "q", "--out", tmp_path / "q.svg")
    assert "line 2: Q of hit" in (tmp_path / "q.svg").read_text("utf-8")
