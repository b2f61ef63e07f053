"""Every step of every lesson, with right answers and wrong ones."""

import pytest
from rlgui.engine.experiments.lesson_checks import Blanks

from rlgui.lessons.markdown import MarkdownText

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
        (-19, -33),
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


def assert_typeset(hand, card):
    for text in card.findChildren(MarkdownText):
        if text.isVisible():
            assert not Blanks(text.markup).get_identifiers()
            assert not set("$\\*") & set(text.toPlainText()), text.markup
            hand.until(lambda text=text: text.document().size().height() <= text.height())


@pytest.mark.parametrize("number", ANSWERS)
def test_a_lesson_can_be_done_from_first_step_to_last(hand, student, number):
    student.study(number)
    lessons, card, answers = student.lessons, student.card, list(ANSWERS[number])
    for index, step in enumerate(lessons.lesson.steps[:-1]):
        assert (lessons.index, card.title.text()) == (index, step.title)
        assert hand.snapshot if hand.bench else hand.window.runner.view.results
        if step.predict:
            assert hand.snapshot.target is None and not student.verdict
            (right, wrong), is_right = answers.pop(0), (number + index) % 2 == 0
            student.predict(right if is_right else wrong)
            assert student.verdict.startswith(("Right", "Close") if is_right else "Not quite")
            outcome = lessons.measuring.outcomes[index]
            assert outcome.accepts(wrong if is_right else right) != is_right
            assert card.explanation.isVisible()
            for each in hand.bench.snapshots if hand.bench else ():
                assert each.count == step.predict.until or each.algorithm.done
        assert not (card.banner.isVisible() or hand.message)
        assert_typeset(hand, card)
        student.click(card.next)
    assert not answers and lessons.step.conclusions and lessons.record.finished
    if number <= 5:  # the engine's tests check the conclusions that take longer
        hand.until(lambda: lessons.measuring.findings)
        assert [line.sign.text() for line in card.findings] == ["Yes"] * len(lessons.lesson.checks)
