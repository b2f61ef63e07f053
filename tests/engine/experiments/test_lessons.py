"""The built-in lessons, files of format 1, checks, and `rlgui lesson`."""

import json
import re
from dataclasses import replace

import pytest
from rlgui.engine.experiments.lesson import built_in_lessons, judge, load_lesson
from rlgui.engine.experiments.race import run_experiment

approx = pytest.approx

LESSON = """
kind = "lesson"
title = "A corridor"
question = "How far?"
text = '''
One paragraph
on two lines.

v = −1 − γ
'''

[[experiments]]
world = { map = "S..G", gamma = 1 }
runs = [{ label = "plan", algorithm = "value-iteration" }]

[[checks]]
says = "The start is worth $v (exact: $v_expected)."
[checks.figures]
v = { run = "plan", equals = -3 }
"""

# From the book's figures or from the equations. The window's tests answer the earlier lessons.
NUMBERS = {
    15: [approx(79.4, abs=6), approx(0.26, abs=0.05)],
    16: approx([2 / (1 - 0.9), 1 / (1 - 0.45), 0.86], abs=0.005),
    17: [-0.1, approx(1.539 / 10**0.5 - 0.1, abs=0.05), approx(93.9, abs=3)],
    18: approx([0.5 * 0.95**7, 0.8 * (0.9**3 + 0.9)], abs=0.005),
    19: [0, approx(80, abs=5)],
    20: approx([-12, 2 - 2**0.5, 0], abs=0.05),
}


@pytest.fixture
def written(tmp_path):
    """The lesson above as a file, with one piece replaced."""

    def write(old="", new=""):
        assert old in LESSON
        (tmp_path / "mine.toml").write_text(LESSON.replace(old, new), encoding="utf-8")
        return tmp_path / "mine.toml"

    return write


def findings(lesson):
    return judge(lesson, [run_experiment(each) for each in lesson.experiments])


def test_all_lessons_pass(cli):
    result = cli("lesson", "--all", "--json")
    lessons = json.loads(result.stdout)["lessons"]
    assert [c["sentence"] for each in lessons for c in each["checks"] if not c["passed"]] == []
    predictions = [p for each in lessons for p in each["predictions"]]
    assert [p["sentence"] for p in predictions if not p["passed"]] == []
    assert sum(len(each["checks"]) for each in lessons) == 81
    assert [int(each["name"][:2]) for each in lessons] == list(range(1, 21))
    for number, expected in NUMBERS.items():
        steps, asked = load_lesson(str(number)).steps, lessons[number - 1]["predictions"]
        shown = [p["answer"] for p in asked if steps[p["step"] - 1].predict.kind == "number"]
        assert [float(text.replace("−", "-")) for text in shown] == expected, number
    assert result.exit_code == 0


def test_a_lesson_goes_by_its_name_its_number_or_both():
    path = built_in_lessons()["03-slippery-floor"]
    for source in ("03-slippery-floor", "3-slippery-floor", "slippery-floor", "03", "3", str(path)):
        assert load_lesson(source) == load_lesson(path)


def test_the_list_has_the_lessons(cli):
    assert json.loads(cli("list", "--json").stdout)["lessons"] == list(built_in_lessons())


def test_only_a_blank_line_ends_a_paragraph(written):
    assert load_lesson(written()).steps[0].text == "One paragraph on two lines.\n\nv = −1 − γ"


def test_each_built_in_lesson_has_predictions_and_things_to_try_in_short_steps():
    kinds = set()
    for name in built_in_lessons():
        steps = load_lesson(name).steps
        predictions = [step.predict for step in steps if step.predict]
        assert len(predictions) >= 2 and any(step.try_it for step in steps), name
        assert max(len(re.sub(r"\$.*?\$+", "", step.text).split()) for step in steps) <= 95, name
        kinds |= {each.kind for each in predictions}
    assert kinds == {"number", "choice", "cell", "arrow"}


def test_a_passed_check_prints_its_conclusion_with_the_numbers(cli, written):
    result = cli("lesson", written())
    assert result.exit_code == 0
    assert "The start is worth −3 (exact: −3)." in result.stdout


def test_a_wrong_result_fails_its_check_and_withholds_the_conclusion(cli, written):
    result = cli("lesson", written("S..G", "S...G"), "--json")
    report = json.loads(result.stdout)
    sentence = report["lessons"][0]["checks"][0]["sentence"]
    assert (result.exit_code, report["passed"]) == (1, False)
    assert sentence.startswith("Not confirmed") and "is −4" in sentence
    assert "The start is worth" not in sentence


def test_a_built_in_lesson_fails_on_results_from_a_slightly_different_world():
    lesson = load_lesson("what-is-a-value")
    (right,) = lesson.experiments
    wrong = right.but(runs=[run | {"gamma": 0.899} for run in right.runs])
    assert not any(finding.passed for finding in judge(lesson, [run_experiment(wrong)]))


@pytest.mark.parametrize(
    ("figure", "passes"),
    [
        ("equals = -3.1, within = 0.2", True),
        ("equals = -3.1, within = 0.05", False),
        ("equals = -3, above = -4, below = -2", True),
        ("equals = -3, above = -3", False),
        ("equals = -3, below = -3", False),
        ('equals = -2, state = "0,1"', True),
        ('equals = -4, state = "0,1", action = "left"', True),
        ('equals = -2, measure = "estimate", after = 2', True),
        ('equals = -2.5, measure = "estimate", since = 1, after = 3', True),
        ('equals = 0, measure = "wrong"', True),
        ('equals = 0, measure = "return"', False),  # a planner has none
        ('equals = -3, measure = "estimate", after = 99', False),
        ('equals = -3, state = "5,5"', False),
    ],
)
def test_a_figure_is_held_to_what_the_file_expects(written, figure, passes):
    (finding,) = findings(load_lesson(written("equals = -3", figure)))
    assert finding.passed == passes


def test_a_figure_can_build_on_an_earlier_one(written):
    figures = """near = { run = "plan", state = "0,1" }
    v = { run = "plan", minus = "near", over = "near", equals = 0.5, above = "near" }"""
    (finding,) = findings(load_lesson(written('v = { run = "plan", equals = -3 }', figures)))
    assert finding.sentence == "The start is worth 0.5 (exact: 0.5)."


def test_unfinished_experiments_confirm_nothing(written):
    lesson = load_lesson(written())
    stopped = replace(run_experiment(lesson.experiments[0]), planned=2)
    for results in ([], [stopped]):
        assert [finding.passed for finding in judge(lesson, results)] == [False]


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('kind = "lesson"', "", "is not a lesson"),
        ("question", "qestion", "did you mean 'question'"),
        ("value-iteration", "value-iterator", "experiment 1: run 1: unknown algorithm"),
        ('run = "plan"', 'run = "plans"', "check 1: v: unknown run 'plans'; did you mean 'plan'"),
        ("equals = -3", "equal = -3", "did you mean 'equals'"),
        ("equals = -3", "equals = [-3]", "should be a number"),
        (", equals = -3", "", "it cannot fail"),
        ("equals = -3", 'equals = "w"', "'w' is not a figure given before"),
        ("equals = -3", "equals = -3, at = 1", "is not swept"),
        ("equals = -3", "equals = -3, experiment = 2", "has only 1"),
        ("equals = -3", 'equals = -3, measure = "eror"', "did you mean 'error'"),
        ("equals = -3", "equals = -3, after = 2", "'after' does not go with"),
        ("equals = -3", 'equals = -3, action = "up"', "'state' is missing"),
        ("$v (", "$value (", "unknown figure 'value'"),
        ("$v (", "$5 (", "write $$"),
    ],
)
def test_a_bad_lesson_file_gets_one_clear_sentence(cli, written, old, new, complaint):
    result = cli("lesson", written(old, new))
    assert result.exit_code == 2
    assert "mine.toml: " in result.stderr and complaint in result.stderr
    assert result.stderr.count("\n") == 1


@pytest.mark.parametrize("words", [(), ("1", "--all"), ("21",), ("the-clif",)], ids=str)
def test_the_command_needs_exactly_one_known_lesson_or_all(cli, words):
    assert cli("lesson", *words).exit_code == 2
