"""The things to try in lessons 15 to 20, done as each step says. The engine's tests hold their
predictions to answers worked out apart from the lessons."""

import numpy as np
import pytest

from tests.gui.lessons.test_every_lesson import curves, finals
from tests.gui.worlds.test_mdp_tab import Pen

approx = pytest.approx


class LessonPen(Pen):
    """Draws in the tab that is in front, which in a lesson is not the window's own."""

    def __init__(self, hand):
        super().__init__(hand)
        self.tab = hand.window.world_tab
        self.canvas = self.tab.canvas
        speed = hand.bench.transport.speed  # or each edit ripples out at five sweeps a second
        speed.setValue(speed.maximum())

    def add(self, tool, spot, name):
        self.use(tool)
        self.drag(spot)
        self.type(name)
        self.hand.settle()

    def connect(self, ends, *typed):
        self.use("Connect")
        self.drag(*ends)
        self.type(*typed)
        self.hand.settle()


def test_ten_arms(hand, student):
    student.study(15, "Too little, too much")
    student.sweep("confidence", "0.1 1 5")
    rewards = np.reshape(finals(student.race(seeds=50), "return"), (4, 3))
    assert rewards[:, 1].argmax() == rewards[:, 2].argmin() == 2
    student.sweep("initial", "0 1 5")
    assert np.reshape(finals(student.race(), "return"), (4, 3))[1].argmax() == 1

    student.turn_to("Optimistic about what?")
    hand.press("Finish")
    assert np.isfinite(hand.snapshot.algorithm.q()).sum() == 10
    student.click(student.card.reset)
    student.rules(mean=10)
    hand.press("Finish")
    assert np.isfinite(hand.snapshot.algorithm.q()).sum() == 1


def test_drawing_an_mdp(hand, student):
    hand.window.activateWindow()
    hand.until(hand.window.isActiveWindow)
    student.study(16, "Draw an action")
    pen = LessonPen(hand)
    pen.add("Terminal", 0.5 + 0.85j, "sold")
    pen.connect(["worn", "sold"], "sell", 0.4, 3)
    assert "sum to 0.4" in hand.bench.story.text() and pen.canvas.graph.faults
    pen.connect([("worn", "sell"), "worn"], "")
    hand.press("Finish")
    assert student.arrows("worn") == {"sell"}
    assert hand.value("worn") == approx(0.4 * 3 / (1 - 0.6 * 0.9), abs=1e-4)

    student.turn_to("From nothing")
    hand.menu("Any MDP")
    hand.click(hand.window.mdp.new_button)
    hand.settle()
    pen = LessonPen(hand)
    pen.add("State", 0.2 + 0.5j, "easy")
    pen.add("State", 0.5 + 0.5j, "hard")
    pen.add("Terminal", 0.8 + 0.5j, "home")
    pen.connect(["easy", "hard"], "answer", 1, 1)
    pen.connect(["hard", "home"], "leave", 1, 2)
    pen.connect(["hard", "easy"], "answer", 0.5, 4)
    pen.connect([("hard", "answer"), "home"], 0.5, -2)
    hand.press("Finish")
    assert hand.value("hard") == approx(1.45 / (1 - 0.405), abs=1e-4)
    hand.use("q-learning", episodes=200_000)
    hand.press("Finish")
    assert student.arrows("hard") == {"answer"}


def test_maximization_bias(hand, student):
    student.study(17, "Watch the luck")
    machines = hand.snapshot.algorithm.q()[hand.bench.state]
    assert (machines > 0).sum() == 1 and student.arrows("A") == {"left"}
    hand.press("Finish")
    assert np.nanmax(abs(hand.snapshot.algorithm.q()[hand.bench.state, 2:] + 0.1)) > 0.1

    student.turn_to("What feeds the bias")
    student.add(0, "sarsa")
    _, double, sarsa = (curve.max() for curve in curves(student.race(seeds=100), "share"))
    assert double < 60 and sarsa > 80
    for noise, least, most in (3, 40, 100), (0, 0, 12):
        student.fill(student.compare.rules, noise=noise)
        assert least < curves(student.race(), "share")[0].mean() < most


def test_n_steps_and_traces(hand, student):
    student.study(18, "Watch the trail")
    reach = []
    for lam in 0.9, 0.3:
        student.options(lam=lam)
        for _ in range(6):
            student.step("step")
        reach.append(np.count_nonzero(hand.snapshot.algorithm.traces() > 0.1))
    assert reach[0] > 3 and reach[1] <= 2

    student.turn_to("From TD to Monte Carlo")
    student.sweep("lam", "0 0.4 0.8 1")
    replacing, accumulating = np.reshape(finals(student.race(seeds=20), "error-all"), (2, 4))
    assert replacing.argmin() == accumulating.argmin() == 2
    assert replacing[3] < 0.5 and accumulating[3] > 1


def test_a_changing_world(hand, student):
    student.study(19, "How curious?")
    student.racer(0, epsilon=0.5)
    random, curious = finals(student.race(seeds=5), "reward")
    assert random < curious / 2
    student.click(student.card.reset)
    student.sweep("bonus", "0.0001 0.001 0.01")
    small, middling, large = finals(student.race(seeds=3), "reward")[3:]
    assert 10 * large < small < middling

    student.turn_to("Change it yourself")
    student.paint("Floor", (0, 7))
    hand.press("Finish")
    hand.bench.choose_view("visits")
    visits, model = hand.snapshot.algorithm.visits(), hand.snapshot.model
    assert visits[model.state("0,7")] > 200 and visits.all()


def test_policy_gradient(hand, student):
    def going_right():
        return hand.snapshot.algorithm.probabilities()[:, 1]

    student.study(20, "From the other side")
    for first in "left", "right":
        student.rerun(policy=first)
        assert going_right() == approx(2 - 2**0.5, abs=0.12)
    student.rerun(block=1)
    assert going_right() == approx([1, 0, 1], abs=0.1)

    student.turn_to("How large a step?")
    student.sweep("alpha", "0.0001 0.004 0.1")
    without, based = np.reshape(finals(student.race(seeds=5), "return"), (2, 3))
    assert based[0] < without[0] and based[1] > -15
    assert without[1] == without[2] == based[2] == -200
