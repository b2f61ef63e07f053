"""Predicting, progress, and lessons from files."""

from pathlib import Path

import pytest
from PySide6.QtCore import Qt

from rlgui.app.window import Window
from rlgui.lessons import tab

SAVED = Path(__file__).parents[2] / "engine/saved"
STEP = '[[steps]]\ntitle = "{0}"\ntext = "About {0}."\nscene.world = "windy"\n'
HEAD = 'kind = "lesson"\ntitle = "Mine"\nquestion = "Why?"\n'
MINE = HEAD + STEP.format("one") + STEP.format("two")


@pytest.fixture
def mine(hand, student, tmp_path):
    (path := tmp_path / "mine.toml").write_text(MINE)
    hand.open(path)
    return path


def relaunched(hand, tmp_path):
    hand.window.settings.sync()
    window = Window(tmp_path / "home")
    window.tabs.setCurrentWidget(window.lessons)
    place = window.lessons.lesson.title, window.lessons.index, window.lessons.answer
    assert window.close()
    window.deleteLater()
    return place


def test_nothing_is_built_until_the_tab_is_seen_and_then_it_is_not_blank(hand):
    assert hand.window.lessons.layout() is None and hand.window.lessons.stage.count() == 0
    hand.menu("Lessons")
    hand.settle()
    assert hand.snapshot and hand.bench not in hand.window.benches


def test_a_prediction_runs_watchably_and_only_then_shows_the_exact_answer(hand, student):
    student.study(1, "Return and value")
    tab.WATCHING = 0.5
    for text in "", "nine", "nan", "1e999", "9" * 400:
        hand.type(student.card.box.field, text)
        assert student.lessons.waits and not student.card.box.run.isEnabled()
    hand.type(student.card.box.field, "17/2")
    hand.until(lambda: hand.snapshot.count)
    assert hand.snapshot.target is None and not (student.verdict or hand.snapshot.algorithm.done)
    hand.until(lambda: student.verdict)
    assert student.verdict.splitlines() == ["Close enough.", "You said: 8.5", "Measured: 8.79"]
    assert hand.snapshot.target is not None


def test_a_cell_is_marked_when_chosen_and_all_right_ones_afterwards(hand, student):
    student.study(10, "Coverage")
    student.point_at("0,0")
    student.point_at("2,2")
    assert student.marks() == {"2,2": "you"}
    student.predict("2,2")
    assert student.marks() == {"2,2": "you ✓", "2,3": "✓"}
    student.click(student.card.next)
    assert student.marks() == {}


def test_a_scene_that_was_changed_is_set_again_before_it_answers(hand, student):
    student.study(1, "Return and value")
    hand.menu("Controls")
    student.rules(gamma=0.5)
    student.predict(8.8)
    assert hand.value("0,1") == pytest.approx(8.789, abs=1e-3)


def test_a_step_without_a_scene_keeps_the_last_as_it_was_left_or_else_sets_it(hand, student):
    student.study(11, "A guess from a guess")
    student.predict("0,5")
    student.step("episode")
    student.click(student.card.next)
    assert hand.snapshot.count == 2
    student.turn_to("A random walk")
    student.turn_to("A hundred walks")
    assert [each.count for each in hand.bench.snapshots] == [1, 1]


def test_the_students_own_world_and_a_brush_stay_out_of_the_next_step(hand, student):
    own = hand.window.grid.document.setup
    student.study(1, "Build a wall")
    student.paint("Wall", (3, 1))
    student.study(13)
    world = hand.world
    student.predict("1,8")
    assert student.verdict.startswith("Right") and hand.world == world
    assert hand.window.grid.document.setup == own and not hand.questions


def test_hiding_the_exact_answer_hides_comparisons_and_conclusions(hand, student):
    student.study(1, "Return and value")
    student.predict(9)
    hand.menu("Hide the exact answer")
    assert not student.verdict and not student.card.explanation.isVisible()
    student.turn_to("What the experiments found")
    hand.until(lambda: student.lessons.measuring.findings)
    assert hand.snapshot.target is None and "are hidden" in student.card.note.text()
    assert not any(line.isVisible() for line in student.card.findings)
    hand.menu("Hide the exact answer")
    assert "A is worth 8.789" in student.card.findings[0].text.toPlainText()


def test_progress_outlasts_the_window_until_the_lesson_is_started_again(hand, student, tmp_path):
    def marks():
        return [student.card.choice.itemData(i, Qt.AccessibleDescriptionRole) for i in range(3)]

    student.study(1)
    for answer in None, 9, None, "up", None, None, None:
        assert marks()[0] != "done" or student.lessons.step.conclusions
        answer and student.predict(answer)
        student.click(student.card.next)
    student.predict(-2)
    assert marks() == ["done", "begun", "not begun"]
    student.study(1, "The optimal policy")
    hand.until(lambda: student.verdict)
    assert "You said: up" in student.verdict and hand.snapshot.algorithm.done
    assert relaunched(hand, tmp_path) == ("What is a value?", 3, "up")

    student.click(student.card.again)
    assert (student.lessons.index, marks()) == (0, ["not begun", "begun", "not begun"])
    student.click(student.card.next)
    assert student.lessons.waits


@pytest.mark.parametrize(
    ("saved", "step"),
    [
        ("{]", 0),
        ('{"last": "gone.toml", "records": {"01-what-is-a-value": {"step": 99}}}', 6),
        ('{"records": {"01-what-is-a-value": {"step": -4}}}', 0),
    ],
)
def test_damaged_progress_opens_the_first_lesson(hand, tmp_path, saved, step):
    hand.window.settings.setValue("lessons", saved)
    assert relaunched(hand, tmp_path) == ("What is a value?", step, None)


def test_a_saved_file_reloads_on_the_same_step_and_a_broken_one_says_why(hand, student, mine):
    card = student.card
    student.click(card.next)
    mine.write_text(MINE.replace("About two", "More on two"))
    hand.until(lambda: card.text.toPlainText() == "More on two.")

    for title in "Ours", "Theirs":  # as editors do that replace the file
        text = HEAD.replace("Mine", title) + STEP.format("new") + MINE.removeprefix(HEAD)
        mine.with_suffix(".tmp").write_text(text)
        mine.with_suffix(".tmp").replace(mine)
        hand.until(lambda title=title: card.choice.currentText() == title)
        assert (student.lessons.index, card.title.text()) == (2, "two")

    mine.write_text(MINE.replace("windy", "wndy"))
    hand.until(card.banner.isVisible)
    assert "step 1 (one): scene: world: unknown world or file 'wndy'" in card.banner.text.text()
    student.click(card.back)
    assert card.title.text() == "one" and hand.snapshot
    mine.write_text(HEAD + STEP.format("only"))
    hand.until(lambda: card.title.text() == "only")
    assert not card.banner.isVisible()


def test_a_bad_file_is_refused_and_a_bad_state_is_named(hand, student, mine, tmp_path):
    (bad := tmp_path / "bad.toml").write_text(HEAD + '[[steps]]\ntitle = "x"\ntext = ""')
    hand.open(bad)
    assert "step 1 (x): the first step needs a scene" in hand.message
    assert student.lessons.lesson.title == "Mine"
    ask = 'predict = { kind = "arrow", ask = "?", explain = "", state = "9,99" }'
    bad.write_text(HEAD + STEP.format("x") + ask)
    hand.open(bad)
    hand.until(student.card.banner.isVisible)
    assert "predict: state: " in student.card.banner.text.text()


def test_a_run_that_cannot_start_says_so_in_place_of_the_comparison(hand, student, mine):
    run = 'scene.runs = [{ algorithm = "sarsa", start = "9,99" }]\n'
    ask = 'predict = { kind = "number", ask = "?", explain = "", answer = "v", figures.v = {} }'
    mine.write_text(HEAD + STEP.format("x") + run + ask)
    hand.until(lambda: student.lessons.waits and hand.message)
    hand.type(student.card.box.field, 1)
    hand.until(lambda: student.verdict)
    assert student.verdict.startswith("Could not be checked") and "9,99" in student.verdict


def test_a_lesson_of_format_1_shows_all_it_holds_as_plain_text(hand, student, tmp_path):
    text = (SAVED / "format-1-lesson.toml").read_text("utf-8")
    text = text.replace("a firm floor a", "*a* $firm$ floor a").replace("Slipping l", "$$1 *or* l")
    (path := tmp_path / "old.toml").write_text(text, "utf-8")
    hand.open(path)
    card = student.card
    assert card.text.toPlainText().startswith("On *a* $firm$ floor a move goes")
    for title in "Firm and slippery", "The bridge":
        assert hand.window.runner.view.results.title == title
        student.click(card.next)
    hand.until(lambda: student.lessons.measuring.findings)
    assert card.findings[0].text.toPlainText().startswith("$1 *or* lowers the value beside")
    assert "from −1 to −1.332" in card.findings[0].text.toPlainText()

    student.click(card.next)
    assert card.text.toPlainText().startswith("Double-click the slippery picture")
    hand.choose(card.experiments, 0)
    student.settle()
    gallery = hand.window.runner.view.gallery
    hand.qtbot.mouseDClick(
        gallery.viewport(), Qt.LeftButton, pos=gallery.picture.boxes[1].center().toPoint()
    )
    student.settle()
    assert card.isVisible() and hand.world.slip == 0.2 and hand.snapshot.algorithm.done
    student.click(card.next)
    student.rules(slip=1)
    assert student.arrows("0,1") == {"up", "down"}


def test_large_text_leaves_the_window_its_width(hand, student):
    student.study(7)
    for _ in range(4):
        hand.menu("Larger text")
    student.turn_to("Count the returns")
    assert hand.window.width() == 1366 and student.card.width() > 300


def test_a_lessons_labels_last_only_while_they_are_true_and_a_users_own_stay(hand, student):
    student.study(11, "A fair race")
    student.predict("Worse throughout")
    hand.click(student.card.change)
    compare = hand.window.compare
    assert hand.window.tabs.currentWidget() is compare
    hand.fill(compare.algorithm.form, alpha=0.5)
    assert [run.get("label") for run in compare.experiment.runs[:2]] == [None, "TD, α 0.15"]
    hand.type(compare.name, "bold")
    hand.fill(compare.algorithm.form, alpha=0.6)
    hand.choose(compare.swept, "alpha")
    labels = [entry.label for entry in compare.experiment.entries()]
    assert labels[:5:4] == ["bold", "td-prediction, initial 0.5"]


def test_an_edit_in_a_lesson_can_be_undone(hand):
    hand.menu("Lessons")
    hand.settle()
    before = hand.world
    hand.fill(hand.bench.rules, gamma=0.3)
    hand.menu("Undo")
    assert hand.world == before
