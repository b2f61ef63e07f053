"""Lessons 1 to 14 from their first step to their last: the predictions, answered rightly and
wrongly by turns, and the things to try, done right there as the step says."""

import numpy as np
import pytest
from rlgui.engine.runs.greedy_policy import decisions, expected_returns
from rlgui.engine.runs.result import Result

from rlgui.lessons.markdown import MarkdownText

approx = pytest.approx
# For each prediction a right answer, from the book or worked out apart from the lesson, and a
# wrong one that a student might give.
ANSWERS = {
    1: [(8.8, 10), ("left", "up")],
    2: [
        (-1.75, -2),
        ("3", "10"),
        (-14, -4),
        ("Same values, fewer sweeps", "It ends on other values"),
    ],
    3: [(-1.3, -1), ("down", "up"), (0.017, 0.1)],
    4: [("Just as many", "About twice as many"), (0.46, 0.56), ("right", "up"), ("0.9", "0.99")],
    5: [
        (11, 1),
        ("Less than a third", "About half"),
        ("Less work, and the same answer", "Less work, but a worse answer"),
    ],
    6: [(0.435, 0.9), ("soft 13 v 2", "hard 20 v 10"), (7.1, 50)],
    7: [
        (-20, -34),
        ("Every-visit, toward 0", "Neither"),
        ("Every-visit at first, then first-visit", "First-visit, throughout"),
    ],
    8: [
        ("stick", "hit"),
        ("soft 18 v 9", "hard 20 v 5"),
        ("No, it would stick for ever", "Yes, averages always get there"),
        ("Close calls", "Rare hands"),
    ],
    9: [(-2, -1), (-1, -2), ("They are about level", "Weighted is ten times better")],
    10: [(-0.12, 0.7), ("About none", "Clearly too low"), (100, 10), ("2,3", "1,2")],
    11: [
        (0.525, 0.55),
        ("0,5", "0,3"),
        ("TD", "Monte Carlo"),
        ("Better early, worse late", "Better throughout"),
    ],
    12: [("right", "up"), ("up", "right"), (-113, -100), ("SARSA", "Q-learning")],
    13: [("1,8", "2,0"), ("All the way to the start", "Two cells"), (20, 100)],
    14: [
        (-0.005, 0.01),
        ("split", "hit"),
        ("hard 16 v 10", "hard 12 v 2"),
        ("Less than 0.003", "About 0.1"),
    ],
}  # fmt: skip


class Walk:
    def __init__(self, student, number):
        student.study(number)
        self.student, self.number, self.answers = student, number, list(ANSWERS[number])
        self.hand, self.lessons, self.card = student.hand, student.lessons, student.card

    def to(self, title):
        """By Next, doing each step on the way."""
        while self.card.title.text() != title:
            hand, index = self.hand, self.lessons.index
            assert hand.snapshot if hand.bench else hand.window.runner.view.results
            if self.lessons.step.predict:
                self.predict(is_right=(self.number + index) % 2 == 0)
            assert not self.card.banner.isVisible()
            for text in self.card.findChildren(MarkdownText):
                if text.isVisible():
                    assert not set("$\\*{") & set(text.toPlainText()), text.markup
                    hand.until(lambda text=text: text.document().size().height() <= text.height())
            self.student.click(self.card.next)
            assert self.lessons.index == index + 1 and not hand.message

    def predict(self, is_right):
        student, lessons, (right, wrong) = self.student, self.lessons, self.answers.pop(0)
        assert self.hand.snapshot.target is None and not student.verdict
        student.predict(right if is_right else wrong)
        assert student.verdict.startswith(("Right", "Close") if is_right else "Not quite")
        outcome = lessons.measuring.outcomes[lessons.index]
        assert outcome.accepts(right) and not outcome.accepts(wrong)
        assert self.card.explanation.isVisible()
        for each in self.hand.bench.snapshots if self.hand.bench else ():
            assert each.count == lessons.step.predict.until or each.algorithm.done

    def to_the_end(self):
        self.to("What the experiments found")
        assert not self.answers and self.lessons.record.finished
        if self.number <= 5:  # the engine's tests check the conclusions that take longer
            self.hand.until(lambda: self.lessons.measuring.findings)
            signs = [line.sign.text() for line in self.card.findings]
            assert signs == ["Yes"] * len(self.lessons.lesson.checks)


def finals(results, measure):
    return [line.final(measure) for line in results.lines]


def curves(results, measure):
    return [line.measure(measure)[0] for line in results.lines]


def test_what_is_a_value(hand, student):
    walk = Walk(student, 1)
    walk.to("The Bellman equation")
    assert "0.6731" in hand.inspected()
    around = [hand.value(cell) for cell in ("1,2", "2,3", "3,2", "2,1")]
    assert around == approx([2.3, 0.4, -0.4, 0.7], abs=0.051)  # Sutton & Barto, Figure 3.2

    walk.to("Change the discount")
    assert student.arrows("1,3") == {"left"}
    student.rules(gamma=0.8)
    assert student.arrows("1,3") == {"up"}
    hand.use("policy-evaluation")
    student.rules(gamma=0)
    hand.press("Finish")
    cells = "0,1", "0,3", "2,2", "2,0", "4,4"
    assert [hand.value(cell) for cell in cells] == approx([10, 5, 0, -1 / 4, -2 / 4])

    walk.to("Build a wall")
    student.paint("Wall", (3, 1))
    hand.press("Finish")  # or the change ripples out at five sweeps a second
    assert hand.value("0,3") == approx(5 / (1 - 0.9**3), abs=1e-4)
    assert hand.value("0,1") == approx(10 / (1 - 0.9**7), abs=1e-4)
    walk.to_the_end()


def test_sweep_by_sweep(hand, student):
    walk = Walk(student, 2)
    walk.to("Six moments of one run")
    assert [each.count for each in hand.bench.snapshots][:5] == [0, 1, 2, 3, 10]
    assert hand.bench.snapshots[5].algorithm.done

    walk.to("One state at a time")
    for done in 1, 2:
        student.step("state")
        assert list(hand.snapshot.values) == [-1] * done + [0] * (14 - done)
    student.options(order="in-place")
    student.step("sweep")
    assert [hand.value(f"0,{c}") for c in (1, 2, 3)] == [-1, -1 - 1 / 4, -1 - 1.25 / 4]
    assert hand.value("3,2") < hand.value("0,1")

    walk.to("Another guess, another policy")
    assert hand.snapshot.count == 173
    student.rerun(initial=-20)
    assert [hand.value(f"0,{c}") for c in (1, 2, 3)] == approx([-14, -20, -22], abs=0.01)
    assert hand.snapshot.count < 150
    student.rerun(policy="left")
    assert list(hand.snapshot.values) == [-1, -2, -3] + [-np.inf] * 11
    walk.to_the_end()


def test_a_slippery_floor(hand, student):
    walk = Walk(student, 3)
    walk.to("Nothing but slips")
    student.rules(slip=1)
    assert student.arrows("0,1") == {"up", "down"}  # the exit is to its left
    assert hand.value("0,1") > -1 / (1 - 0.9) / 2

    walk.to("A shallower fall")
    assert student.arrows("1,1") == {"left"}
    for row in 0, 2:
        student.paint("Pit", (row, 1), (row, 5), amount=-10)
    hand.press("Finish")
    assert student.arrows("1,1") == {"right"}
    student.rules(slip=0.15)
    assert student.arrows("1,1") == {"left"}
    walk.to_the_end()


def test_what_gamma_changes(hand, student):
    walk = Walk(student, 4)
    walk.to("Bring the prize nearer")
    assert student.arrows("0,1") == {"left"}
    student.paint("Goal", (0, 4), amount=10)
    for gamma, way in (0.31, "left"), (0.32, "right"):  # either side of √0.1
        student.rules(gamma=gamma)
        assert student.arrows("0,1") == {way}

    walk.to("A policy that wanders")
    student.racer(0, "policy-evaluation")
    sweeps = finals(student.race(), "sweeps")
    assert sweeps == sorted(sweeps)
    assert sweeps[-1] > 10 * sweeps[0]

    walk.to("Paid to stay")
    student.rules(step=1)
    assert hand.snapshot.values == approx(1 / (1 - 0.9), abs=1e-4)
    assert "left" not in student.arrows("0,1")
    student.rules(gamma=1)
    assert np.isposinf(hand.snapshot.target.values).all()
    walk.to_the_end()


def test_policy_or_value_iteration(hand, student):
    walk = Walk(student, 5)
    walk.to("Round by round")
    student.step("round")
    assert "Round 1, improvement: the policy changed" in hand.bench.story.text()
    first = hand.snapshot.count
    hand.press("Finish")
    assert 0.8 * hand.snapshot.count < first < hand.snapshot.count

    walk.to("Another world, another k")
    hand.choose(student.compare.worlds, "frozen-lake-8x8")
    value_iteration, restarted, warm, impatient = finals(student.race(), "backups")
    assert impatient < warm < value_iteration < restarted

    student.click(student.card.reset)
    for row in 3, 1:
        student.compare.runs.setCurrentRow(row)
        student.click(student.compare.remove)
    student.sweep("evaluation_sweeps", "1 3 10 30")
    backups = finals(student.race(), "backups")
    assert backups[:4] == [8 * 62 * 4] * 4  # seven sweeps to the far corner, and one to be sure
    assert backups[0] < backups[4] < backups[5] < backups[6] < backups[7]
    assert backups[4] < 1.5 * backups[0]
    walk.to_the_end()


def test_averaging_returns(hand, student):
    walk = Walk(student, 6)
    walk.to("Hand by hand")
    first, second = {"hard 16 v 9", "hard 18 v 9"}, {"hard 13 v 7", "hard 18 v 7"}
    for squares in first, first | second:
        student.step("episode")
        assert student.labels(~np.isnan(hand.snapshot.values)) == squares
    hand.press("Finish")
    visits, error = hand.snapshot.algorithm.visits(), np.abs(hand.snapshot.error)
    rare = visits < np.median(visits)
    assert np.nanmean(error[rare]) > 1.5 * np.nanmean(error[~rare])

    walk.to("Another policy, other rules")
    before = hand.snapshot.target.values
    student.rerun(policy="stick:17")
    gain = hand.snapshot.target.values - before
    assert student.labels(gain > 1.3) == {"hard 19 v 7", "hard 19 v 8"}
    assert student.exact("hard 20 v 10") == approx(0.435, abs=5e-4)
    student.rules(rules="low-aces")
    assert student.exact("hard 20 v 10") == approx(0.528, abs=5e-4)
    walk.to_the_end()


def test_first_or_every_visit(hand, student):
    walk = Walk(student, 7)
    walk.to("Count the returns")
    student.step("episode")
    assert hand.snapshot.algorithm.visits()[hand.bench.state] == 3

    walk.to("Variance, and a world without loops")
    student.fill(student.compare.form, measure="variance")
    first, every = (series.y for series in student.compare.runner.view.plots[0].graph.series)
    assert every[0] < first[0] == approx(18**2, rel=0.3)

    hand.choose(student.compare.worlds, "blackjack")
    for row in 0, 1:
        student.racer(row, start="hard 13 v 2")
    first, every = curves(student.race(state="hard 13 v 2", seeds=10), "variance")
    assert first.any()
    assert list(first) == list(every)
    walk.to_the_end()


def test_finding_the_strategy(hand, student):
    walk = Walk(student, 8)
    walk.to("Luck, and other rules")
    wrong = student.labels(decisions(hand.snapshot).differs)
    student.rerun(seed=1)
    again = student.labels(decisions(hand.snapshot).differs)
    assert again & wrong
    assert again - wrong

    hand.bench.choose_view("exact")
    chart = hand.window.world_tab.view
    book = chart.picture.decisions.choice
    student.rules(rules="low-aces")
    hard = {f"hard {square}" for square in ("14 v A", "15 v A", "16 v A", "16 v 10")}
    assert student.labels(chart.picture.decisions.choice != book) == {*hard, "soft 18 v A"}

    walk.to("How much to explore")
    student.sweep("epsilon", "0.01 0.1 0.5")
    little, some, much = finals(student.race(), "earned")
    assert max(little, much) < some < -0.043113
    walk.to_the_end()


def test_learning_from_anothers_play(hand, student):
    walk = Walk(student, 9)
    walk.to("A value far from 0")
    student.racer(0, start="hard 20 v 6")
    results = student.race(state="hard 20 v 6", seeds=20)
    assert results.lines[0].exact == approx(0.703959, abs=1e-6)
    ordinary, weighted = curves(results, "squared-error")
    assert weighted[-10:].sum() < 0.75 * ordinary[-10:].sum()

    def effective_size():
        text = hand.inspected().split("Effective sample size: ")[1]
        return float(text.split()[0].replace(",", ""))

    walk.to("Longer hands, larger weights")
    before = effective_size()
    student.rerun(policy="stick:20")
    assert effective_size() < 0.85 * before
    assert student.exact("soft 13 v 2") == approx(-0.2772, abs=5e-5)

    student.rules(rules="low-aces")
    hand.press("Finish")
    assert student.exact("soft 13 v 2") == approx(-0.2719, abs=5e-5)
    estimates, _ = hand.snapshot.algorithm.estimates_of(hand.bench.state)
    assert estimates[0].half_width > 0.2772 - 0.2719
    walk.to_the_end()


def test_planning_or_sampling(hand, student):
    walk = Walk(student, 10)
    walk.to("Fill the gaps")
    assert student.labels(np.isnan(hand.snapshot.values)) == {"2,2", "2,3"}
    student.rerun(exploring_starts=True)
    assert not np.isnan(hand.snapshot.values).any()

    walk.to("A bad first guess")
    for row in 0, 1:
        student.racer(row, initial=2)
    student.add(1, "td-prediction")
    results = student.race(seeds=20)
    planned, sampled, td = curves(results, "bias")
    assert planned[0] == approx(2 - 0.04 - 0.705, abs=1e-3)  # Russell & Norvig print 0.705
    assert abs(sampled[0]) < 0.2 and td[0] > 1
    planned, _, td = finals(results, "variance")
    assert planned == 0 < td
    walk.to_the_end()


def test_learning_from_single_steps(hand, student):
    walk = Walk(student, 11)
    walk.to("Step by step")
    while not hand.snapshot.count:
        student.step("step")
    assert hand.bench.panels.inspector.isVisible()
    assert student.labels(abs(hand.snapshot.values - 0.5) > 0) == {"0,5"}

    walk.to("Vary an option")
    student.sweep("alpha", "0.01 0.04 0.3")
    td, mc = np.reshape(finals(student.race(seeds=10), "error"), (2, 3))
    assert td.argmin() == mc.argmin() == 1
    assert td[1] < mc[1]

    student.sweep("initial", "0 0.5")
    td, mc = np.reshape(finals(student.race(), "error"), (2, 2))
    assert td[0] - td[1] > 0.1 > mc[0] - mc[1]

    student.sweep("lam", "0 1")
    td, mc = np.reshape(finals(student.race(), "error"), (2, 2))
    assert td[0] < td[1] == approx(mc[1], rel=0.1)
    walk.to_the_end()


def test_the_cliff(hand, student):
    walk = Walk(student, 12)
    walk.to("Less exploring, larger steps")
    student.sweep("epsilon", "0.001 0.1")
    sarsa, q = np.reshape([c[50:].mean() for c in curves(student.race(seeds=5), "return")], (2, 2))
    assert q[0] > sarsa[0]
    assert q[1] < sarsa[1] - 15

    student.click(student.card.reset)
    student.add(0, "expected-sarsa")
    for row in range(3):
        student.racer(row, alpha=1, alpha_halves="")
    sarsa, q, expected = (c[50:].mean() for c in curves(student.race(seeds=5), "return"))
    assert sarsa < -80 < q < -30 < expected

    walk.to("A slippery edge")
    student.rules(slip=0.1)
    hand.press("Finish")
    assert [student.arrows(cell) for cell in ("2,0", "2,5", "1,5")] == [{"up"}, {"up"}, {"right"}]
    walk.to_the_end()


def test_planning_with_experience(hand, student):
    walk = Walk(student, 13)
    walk.to("What the winner pays")
    plot = student.compare.runner.view.plots[0]
    student.fill(student.compare.form, measure="error", against="steps")
    none, _, many = plot.graph.series
    assert many.y[-1] < none.y[-1] / 2
    assert many.x[-1] < none.x[-1]
    student.fill(student.compare.form, against="backups")
    none, _, many = plot.graph.series
    assert many.x[-1] > 5 * none.x[-1]

    walk.to("Watch it plan")
    known = np.count_nonzero(hand.snapshot.values > 0)
    for _ in range(12):  # the goal is 14 steps away
        student.step("step")
    assert np.count_nonzero(hand.snapshot.values > 0) > known + 5

    walk.to("When the model is wrong")
    student.paint("Wall", (4, 2), (5, 2))
    steps = [0]
    for _ in range(3):
        student.step("episode")
        steps.append(hand.snapshot.algorithm.now("steps"))
    assert steps[1] > 100
    assert 16 <= min(np.diff(steps)) < 20

    for bonus, way in (0, 14), (0.001, 10):
        student.click(student.card.reset)
        student.rerun(bonus=bonus)
        student.paint("Floor", (0, 7))
        hand.press("Finish")
        assert expected_returns(hand.snapshot) == approx((0.95 ** (way - 1), 0.95**9))
    walk.to_the_end()


def test_the_casinos_card(hand, student):
    walk = Walk(student, 14)
    walk.to("Read the card")
    for square, best in ("hard 11 v 6", "double"), ("hard 11 v A", "hit"):
        student.point_at(square)
        assert f"{best} ★ greedy" in hand.inspected()
    for pair in 5, 10:
        for card in *range(2, 11), "A":
            assert "split" not in student.arrows(f"pair {pair} v {card}")

    walk.to("Set your own table")
    student.rules(surrender=True, hits_soft_17=True)
    hand.press("Finish")
    added_up = -0.005704 + 0.000855 - 0.002188
    assert 1e-4 < Result.of(hand.snapshot).start_value - added_up < 2e-4

    student.click(student.card.reset)
    for rules, value in ("book", -0.043113), ("low-aces", -0.04854):
        student.rules(rules=rules)
        hand.press("Finish")
        assert Result.of(hand.snapshot).start_value == approx(value, abs=1e-5)
    walk.to_the_end()
