"""Each lesson's things to try, done from the Lessons tab as a student would."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from rlgui.engine.runs.greedy_policy import decisions, expected_returns
from rlgui.engine.runs.result import Result

approx = pytest.approx
DRAWN = "The Grid world tab's world"


class Student:
    def __init__(self, hand):
        self.hand, self.window = hand, hand.window
        self.lessons, self.compare = hand.window.lessons, hand.window.compare

    def study(self, number):
        """Run a lesson, and stop it as soon as every run has a seed to show."""
        self.hand.menu("Lessons")
        self.lessons.choice.setCurrentIndex(number - 1)
        runner, wanted = self.lessons.runner, len(self.lessons.lesson.experiments)
        self.hand.click(runner.button)
        self.hand.until(
            lambda: len(runner.latest) == wanted and all(all(r.trials) for r in runner.latest)
        )
        if runner.job.busy:
            self.hand.click(runner.button)
        self.hand.settle()

    def back(self, experiment=0):
        self.hand.menu("Lessons")
        self.lessons.runner.pages.setCurrentIndex(experiment)
        return self.lessons.runner.view

    def open(self, picture, experiment=0):
        view = self.back(experiment)
        view.pages.setCurrentIndex(1)
        self.hand.until(lambda: (self.window.repaint(), view.gallery.picture.boxes)[1])
        centre = view.gallery.picture.boxes[picture].center().toPoint()
        self.hand.qtbot.mouseDClick(view.gallery.viewport(), Qt.LeftButton, pos=centre)
        assert self.hand.bench
        self.hand.settle()

    def take_over(self, experiment=0, **plot):
        self.back(experiment)
        self.hand.click(self.lessons.change)
        self.fill(self.compare.form, **plot)

    def fill(self, form, **values):
        """Only fields that can be seen, unfolding the form if need be."""
        for name, value in values.items():
            if not form.rows.isRowVisible(form.fields[name]):
                form.toggle.click()
            assert form.fields[name].isVisible()
            self.hand.fill(form, **{name: value})
            if self.hand.bench:
                self.hand.settle()

    def rules(self, **values):
        self.fill(self.hand.bench.rules, **values)

    def options(self, **values):
        self.fill(self.hand.bench.algorithm.form, **values)

    def rerun(self, **values):
        self.options(**values)
        self.hand.press("Finish")

    def racer(self, row, algorithm=None, **values):
        self.compare.runs.setCurrentRow(row)
        if algorithm:
            self.hand.choose(self.compare.algorithm.choice, algorithm)
        self.fill(self.compare.algorithm.form, **values)

    def add(self, row, algorithm):
        self.compare.runs.setCurrentRow(row)
        buttons = self.compare.findChildren(type(self.compare.remove))
        self.hand.click(next(b for b in buttons if b.text() == "Add a copy"))
        self.hand.choose(self.compare.algorithm.choice, algorithm)

    def remove(self, *rows):
        for row in sorted(rows, reverse=True):
            self.compare.runs.setCurrentRow(row)
            self.hand.click(self.compare.remove)

    def sweep(self, option, values):
        self.hand.choose(self.compare.swept, option)
        self.hand.type(self.compare.values, values)

    def race(self):
        self.hand.click(self.compare.runner.button)
        self.hand.settle()
        assert self.hand.message == ""
        return self.compare.runner.view.results

    def step(self, unit):
        self.hand.choose(self.hand.bench.transport.unit, unit)
        self.hand.press("Step")

    def moves_of_next_episode(self):
        before = self.hand.snapshot.algorithm.now("steps")
        self.step("episode")
        return self.hand.snapshot.algorithm.now("steps") - before

    def cell(self, *cell):
        self.hand.drag(cell)
        return self.hand.inspected()

    def paint(self, tool, *cells, amount=None):
        self.hand.tool(tool, amount)
        self.hand.drag(*cells)
        self.hand.settle()

    def square(self, label):
        self.window.repaint()
        chart = self.window.worlds["Blackjack"].view
        s = chart.picture.model.state(label)
        box, states = next((b, ss) for b, ss in chart.picture.boxes if s in ss)
        ((r,), (c,)) = (states == s).nonzero()
        offset = QPointF((c + 0.5) * box.width() / 10, (r + 0.5) * box.height() / len(states))
        self.hand.mouse(chart, [box.topLeft() + offset])
        return self.hand.inspected()

    def arrows(self, label):
        model = self.hand.snapshot.model
        (greedy,) = self.hand.snapshot.arrows(np.array([model.state(label)]))
        return {model.actions[a] for a in np.flatnonzero(greedy)}

    def q(self, label):
        model = self.hand.snapshot.model
        (q,) = self.hand.snapshot.algorithm.q(np.array([model.state(label)]))
        return dict(zip(model.actions, q, strict=True))

    def exact(self, label):
        return self.hand.snapshot.target.values[self.hand.snapshot.model.state(label)]

    def labels(self, mask):
        return {self.hand.snapshot.model.label(s) for s in np.flatnonzero(mask)}


@pytest.fixture
def student(hand):
    return Student(hand)


def finals(results, measure):
    return [line.final(measure) for line in results.lines]


def curves(results, measure):
    return [line.measure(measure)[0] for line in results.lines]


def test_what_is_a_value(hand, student):
    student.study(1)
    student.open(0)
    assert "= 0.6731" in student.cell(2, 2)
    around = [hand.value(cell) for cell in ("1,2", "2,3", "3,2", "2,1")]
    assert around == approx([2.3, 0.4, -0.4, 0.7], abs=0.051)  # Sutton & Barto, Figure 3.2
    assert hand.value("2,2") == approx(0.9 * np.mean(around), abs=1e-5)

    student.rules(gamma=0)
    cells = "0,1", "0,3", "2,2", "2,0", "4,4"
    assert [hand.value(cell) for cell in cells] == approx([10, 5, 0, -1 / 4, -2 / 4])

    student.open(1)
    assert student.arrows("1,3") == {"left"}
    student.rules(gamma=0.8)
    assert student.arrows("1,3") == {"up"}

    student.rules(gamma=0.9)
    hand.tool("Wall")
    hand.drag((3, 1))
    hand.press("Finish")  # or the change ripples out at five sweeps a second
    assert hand.value("0,3") == approx(5 / (1 - 0.9**3), abs=1e-4)
    assert hand.value("0,1") == approx(10 / (1 - 0.9**7), abs=1e-4)


def test_sweep_by_sweep(hand, student):
    student.study(2)
    student.open(0, experiment=1)
    hand.press("Reset")
    for done in 1, 2:
        student.step("state")
        assert list(hand.snapshot.values) == [-1] * done + [0] * (14 - done)

    student.options(order="in-place")
    student.step("sweep")
    assert [hand.value(f"0,{c}") for c in (1, 2, 3)] == [-1, -1 - 1 / 4, -1 - 1.25 / 4]
    assert hand.value("3,2") < hand.value("0,1")

    hand.press("Finish")
    assert hand.snapshot.count == 114
    student.rerun(initial=-20)
    assert [hand.value(f"0,{c}") for c in (1, 2, 3)] == approx([-14, -20, -22], abs=0.01)
    assert hand.snapshot.count < 100

    student.rerun(policy="left")
    assert list(hand.snapshot.values) == [-1, -2, -3] + [-np.inf] * 11


def test_a_slippery_floor(hand, student):
    student.study(3)
    student.open(1)
    best = student.cell(0, 1).split("left ★ greedy")[1]
    assert (best.count("0.8 × (−1"), best.count("0.1 × (−1")) == (1, 2)

    student.rules(slip=1)
    assert student.arrows("0,1") == {"up", "down"}  # the exit is to its left
    assert hand.value("0,1") > -1 / (1 - 0.9) / 2

    student.open(0, experiment=1)
    for row in 0, 2:
        student.paint("Pit", (row, 1), (row, 5), amount=-10)
    student.take_over(1)
    hand.choose(student.compare.worlds, DRAWN)
    student.sweep("slip", "0 0.1 0.2")
    (flip,) = student.race().flips

    def worth(prize, moves):
        for _ in range(moves):
            prize = (1 - flip.value) * 0.9 * prize - 10 * flip.value
        return prize

    assert worth(10, 5) == approx(worth(1, 1), abs=1e-4)


def test_what_gamma_changes(hand, student):
    student.study(4)
    student.open(0, experiment=1)
    student.paint("Goal", (0, 4), amount=10)
    student.take_over(1)
    hand.choose(student.compare.worlds, DRAWN)
    assert [flip.value for flip in student.race().flips] == approx([0.1**0.5], abs=1e-5)

    student.take_over(0)
    student.racer(0, "policy-evaluation")
    sweeps = finals(student.race(), "sweeps")
    assert sweeps == sorted(sweeps)
    assert sweeps[-1] > 10 * sweeps[0]

    student.open(2)
    student.rules(step="+1")
    assert hand.snapshot.values == approx(1 / (1 - 0.9), abs=1e-4)
    assert "left" not in student.arrows("0,1")
    student.rules(gamma=1)
    assert "a loop that pays for ever" in hand.inspected()


def test_policy_or_value_iteration(hand, student):
    student.study(5)
    student.open(2, experiment=2)
    whole = hand.snapshot.count
    hand.press("Reset")
    student.step("round")
    assert "Round 1, improvement: the policy changed" in hand.bench.story.text()
    assert 0.8 * whole < hand.snapshot.count < whole

    student.take_over(2)
    student.remove(1, 3)
    student.sweep("evaluation_sweeps", "1 3 10 30")
    backups = finals(student.race(), "backups")
    assert backups[:4] == [8 * 62 * 4] * 4  # seven sweeps to the far corner, and one to be sure
    assert backups[0] < backups[4] < backups[5] < backups[6] < backups[7]
    assert backups[4] < 1.5 * backups[0]

    student.take_over(2)
    hand.choose(student.compare.worlds, "frozen-lake-8x8")
    value_iteration, restarted, warm, impatient = finals(student.race(), "backups")
    assert impatient < warm < value_iteration < restarted


def test_averaging_returns(hand, student):
    student.study(6)
    student.open(0)
    hand.press("Reset")
    for squares in {"hard 15 v 5"}, {"hard 15 v 5", "soft 19 v 4", "hard 19 v 4"}:
        student.step("episode")
        assert student.labels(~np.isnan(hand.snapshot.values)) == squares

    hand.press("Finish")
    shown = {}
    for view in "visits", "error":
        hand.bench.choose_view(view)
        shown[view] = np.abs(hand.window.worlds["Blackjack"].view.picture.layer.values)
    rare = shown["visits"] < np.nanmedian(shown["visits"])
    assert np.nanmean(shown["error"][rare]) > 1.5 * np.nanmean(shown["error"][~rare])

    before = hand.snapshot.target.values
    student.rerun(policy="stick:17")
    gain = hand.snapshot.target.values - before
    assert student.labels(gain > 1.3) == {"hard 19 v 7", "hard 19 v 8"}

    assert "0.435" in student.square("hard 20 v 10")
    student.rules(rules="low-aces")
    assert "0.528" in student.square("hard 20 v 10")


def test_first_or_every_visit(hand, student):
    student.study(7)
    student.open(1)
    hand.press("Reset")
    student.step("episode")
    assert "(−12) + 0.3333 × ((−33) − (−12)) = −19" in student.cell(1, 1)  # −4, −20 and −33

    student.take_over(seeds=200, log_y=False, measure="bias")
    for row in 0, 1:
        student.racer(row, episodes=2)
    results = student.race()
    first, every = curves(results, "bias")
    assert abs(first[0]) < 2.6 < every[0]  # two standard errors of 18 / √200
    student.fill(student.compare.form, measure="variance")
    first, every = (series.y for series in student.compare.runner.view.plots[0].graph.series)
    assert every[0] < first[0] == approx(18**2, rel=0.3)

    hand.choose(student.compare.worlds, "blackjack")
    student.fill(student.compare.form, state="hard 13 v 2", seeds=3)
    for row in 0, 1:
        student.racer(row, start="hard 13 v 2", episodes=100)
    first, every = curves(student.race(), "variance")
    assert first.any()
    assert list(first) == list(every)


def test_finding_the_strategy(hand, student):
    student.study(8)
    student.open(0)
    wrong = student.labels(decisions(hand.snapshot).differs)
    assert "soft 18 v 9" in wrong
    assert "optimal ε-soft policy for ε 0.1" in student.square("soft 18 v 9")

    student.rerun(seed=1)
    again = student.labels(decisions(hand.snapshot).differs)
    assert again & wrong
    assert again - wrong

    student.take_over(seeds=3)
    student.remove(1)
    student.sweep("epsilon", "0.01 0.1 0.5")
    little, some, much = finals(student.race(), "earned")
    assert max(little, much) < some < -0.043113

    hand.menu("Blackjack")
    hand.bench.choose_view("exact")
    chart = hand.window.worlds["Blackjack"].view
    book = chart.picture.decisions.choice
    student.rules(rules="low-aces")
    assert student.labels(chart.picture.decisions.choice != book) == {
        "hard 14 v A",
        "hard 15 v A",
        "hard 16 v A",
        "hard 16 v 10",
        "soft 18 v A",
    }


def test_learning_from_anothers_play(hand, student):
    student.study(9)
    student.open(0)
    hand.press("Reset")
    for moves, weight in (3, 0), (2, 2 * 2):  # the first hand hits on soft 19
        assert student.moves_of_next_episode() == moves
        assert f"V(soft 13 v 2), ordinary weight × return = {weight} ×" in " ".join(
            hand.inspected().split()
        )

    student.take_over(state="hard 20 v 6")
    student.racer(0, start="hard 20 v 6", episodes=1000)
    results = student.race()
    assert results.lines[0].exact == approx(0.703959, abs=1e-6)
    ordinary, weighted = curves(results, "squared-error")
    assert (weighted[-10:] < ordinary[-10:]).all()

    def effective_size():
        hand.press("Finish")
        text = hand.inspected().split("Effective sample size: ")[1]
        return float(text.split()[0].replace(",", ""))

    hand.menu("Blackjack")
    student.square("soft 13 v 2")
    before = effective_size()
    student.options(policy="stick:20")
    assert effective_size() < 0.85 * before
    assert student.exact("soft 13 v 2") == approx(-0.2772, abs=5e-5)

    student.rules(rules="low-aces")
    hand.press("Finish")
    assert student.exact("soft 13 v 2") == approx(-0.2719, abs=5e-5)
    words = hand.inspected().split()
    assert float(words[words.index("weighted") + 2]) > 0.2772 - 0.2719  # its ±


def test_planning_or_sampling(hand, student):
    student.study(10)
    student.open(1)
    assert student.labels(np.isnan(hand.snapshot.values)) == {"2,2", "2,3"}
    student.rerun(exploring_starts=True)
    assert not np.isnan(hand.snapshot.values).any()

    student.take_over(seeds=20)
    planned, sampled = curves(student.race(), "bias")
    assert planned[0] == approx(-0.04 - 0.705, abs=1e-3)  # Russell & Norvig print 0.705
    for row in 0, 1:
        student.racer(row, initial=2)
    student.add(1, "td-prediction")
    results = student.race()
    planned, sampled_from_2, td = curves(results, "bias")
    assert planned[0] == approx(2 - 0.04 - 0.705, abs=1e-3)
    assert sampled_from_2 == approx(sampled)
    assert td[0] > 1
    planned, _, td = finals(results, "variance")
    assert planned == 0 < td


def test_learning_from_single_steps(hand, student):
    student.study(11)
    student.open(0)
    hand.press("Reset")
    while not hand.snapshot.count:
        student.step("step")
    assert student.labels(abs(hand.snapshot.values - 0.5) > 0) == {"0,5"}
    assert hand.value("0,5") == approx(0.5 + 0.05 * (1 - 0.5))

    student.take_over(seeds=10)
    student.remove(1, 3, 4)
    student.sweep("alpha", "0.01 0.04 0.3")
    td, mc = np.reshape(finals(student.race(), "error"), (2, 3))
    assert td.argmin() == mc.argmin() == 1
    assert td[1] < mc[1]

    student.sweep("initial", "0 0.5")
    td, mc = np.reshape(finals(student.race(), "error"), (2, 2))
    assert td[0] - td[1] > 0.1 > mc[0] - mc[1]

    student.sweep("lam", "0 1")
    td, mc = np.reshape(finals(student.race(), "error"), (2, 2))
    assert td[0] < td[1] == approx(mc[1], rel=0.1)


def test_the_cliff(hand, student):
    student.study(12)
    student.open(0)
    assert "Cell 2,5" in student.cell(2, 5)
    assert student.arrows("2,5") == {"up"}
    student.open(1)
    assert student.q("2,5") == approx({"up": -9, "right": -7, "down": -113, "left": -9}, abs=0.5)

    student.take_over(seeds=5)
    student.sweep("epsilon", "0.001 0.1")
    sarsa, q = np.reshape([c[50:].mean() for c in curves(student.race(), "return")], (2, 2))
    assert q[0] > sarsa[0]
    assert q[1] < sarsa[1] - 15

    hand.choose(student.compare.swept, "")
    student.add(0, "expected-sarsa")
    for row in range(3):
        student.racer(row, alpha=1, alpha_halves="")
    sarsa, q, expected = (c[50:].mean() for c in curves(student.race(), "return"))
    assert sarsa < -80 < q < -30 < expected

    student.open(1)
    student.rules(slip=0.1)
    hand.press("Finish")
    assert [student.arrows(cell) for cell in ("2,0", "2,5", "1,5")] == [{"up"}, {"up"}, {"right"}]


def test_planning_with_experience(hand, student):
    student.study(13)
    student.open(2)
    hand.press("Reset")
    student.step("episode")
    known = np.count_nonzero(hand.snapshot.values > 0)
    for _ in range(12):  # the goal is 14 steps away
        student.step("step")
    assert np.count_nonzero(hand.snapshot.values > 0) > known + 5

    student.take_over(seeds=3, measure="error", against="steps")
    student.race()
    plot = student.compare.runner.view.plots[0]
    none, _, many = plot.graph.series
    assert many.y[-1] < none.y[-1] / 2
    assert many.x[-1] < none.x[-1]
    student.fill(student.compare.form, against="backups")
    none, _, many = plot.graph.series
    assert many.x[-1] > 5 * none.x[-1]

    student.open(2)
    student.paint("Wall", (4, 2), (5, 2))
    moves = [student.moves_of_next_episode() for _ in range(3)]
    assert moves[0] > 100
    assert 16 <= min(moves) < 20

    for bonus, way in (0, 14), (0.001, 10):
        student.open(2)
        student.rerun(episodes=200, bonus=bonus)
        student.paint("Floor", (0, 7))
        hand.press("Finish")
        assert expected_returns(hand.snapshot) == approx((0.95 ** (way - 1), 0.95**9))


def test_the_casinos_card(hand, student):
    student.study(14)
    student.open(0)
    assert "double ★ greedy" in student.square("hard 11 v 6")
    assert "hit ★ greedy" in student.square("hard 11 v A")

    student.rules(surrender=True, hits_soft_17=True)
    hand.press("Finish")
    added_up = -0.005704 + 0.000855 - 0.002188
    assert 1e-4 < Result.of(hand.snapshot).start_value - added_up < 2e-4

    for pair in 5, 10:
        for card in *range(2, 11), "A":
            assert "split" not in student.arrows(f"pair {pair} v {card}")

    student.open(3)
    assert Result.of(hand.snapshot).start_value == approx(-0.043113, abs=1e-6)
    student.rules(rules="low-aces")
    hand.press("Finish")
    hand.until(lambda: "expected return is −4.854% of a bet" in hand.bench.story.text())
