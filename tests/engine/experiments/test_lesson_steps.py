"""Lessons of format 2: scenes, predictions and their measured answers."""

import json
from math import inf

import pytest
from rlgui.engine.experiments import load_lesson, measure_step, run_experiment

# With γ 1 the cells are worth −1, −2, −3, −2 and −1.
LESSON = """
kind = "lesson"
title = "A corridor"
question = "How far?"

[[steps]]
title = "Guess"
text = 'With $\\gamma = 1$.'
[steps.scene]
world = { map = "G..S..G", gamma = 1 }
runs = [{ label = "plan", algorithm = "value-iteration" }]
[steps.predict]
ask = "Well?"
explain = "It is {{v}}."
figures.v = { below = 0 }
kind = "number"
answer = "v"

[[steps]]
title = "Look"
text = "Again."

[[experiments]]
title = "Discounts"
world = { map = "S..G" }
runs = [{ algorithm = "value-iteration" }]
sweep = { option = "gamma", values = [0.5, 1] }
"""
NUMBER = 'kind = "number"\nanswer = "v"'
SCENE = LESSON[LESSON.index("[steps.scene]") : LESSON.index("[steps.predict]")]
RUN = '{ label = "plan", algorithm = "value-iteration" }'


@pytest.fixture
def written(tmp_path):
    """The lesson above as a file, with pieces replaced."""

    def write(*pieces):
        text = LESSON
        for old, new in zip(pieces[::2], pieces[1::2], strict=True):
            assert old in text
            text = text.replace(old, new, 1)
        (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
        return tmp_path / "mine.toml"

    return write


def outcome(path):
    lesson = load_lesson(path)
    return measure_step(lesson, 0, [run_experiment(each) for each in lesson.experiments])


def test_the_right_number_follows_the_scene(written):
    assert outcome(written()).finding.sentence == "It is −3."
    assert outcome(written("G..S..G", "G...S...G")).right == (-4,)
    assert outcome(written(NUMBER, NUMBER + "\nuntil = 2")).right == (-2,)
    assert outcome(written("{ below = 0 }", "{ at = 1 }")).right == (-1,)
    assert outcome(written("runs =", "rules = { step = -2 }\nruns =")).right == (-6,)


def test_a_number_is_accepted_within_its_margin_or_else_a_tenth(written):
    usual, wide = outcome(written()), outcome(written(NUMBER, NUMBER + "\nwithin = 1"))
    assert [usual.accepts(guess) for guess in (-3.3, -2.7, -2.6, 3)] == [True, True, False, False]
    assert [wide.accepts(guess) for guess in (-2, -1.9)] == [True, False]


@pytest.mark.parametrize(
    ("keys", "right"),
    [
        ('kind = "cell"\nlowest = "value"', {"0,3"}),
        ('kind = "cell"\nhighest = "exact"', {"0,1", "0,5"}),
        ('kind = "cell"\nlowest = "value"\nwithin = 1', {"0,2", "0,3", "0,4"}),
        ('kind = "cell"\nhighest = "error"\nuntil = 1', {"0,3"}),
        ('kind = "cell"\ntakes = "left"', {"0,1", "0,2", "0,3"}),
        ('kind = "arrow"\nstate = "0,2"', {"left"}),
        ('kind = "arrow"\nstate = "0,3"', {"left", "right"}),
        ('kind = "choice"\nchoices = ["yes", "no"]\nanswer = "no"', {"no"}),
    ],
)
def test_all_that_tie_are_right(written, keys, right):
    assert set(outcome(written(NUMBER, keys)).right) == right


def test_a_cell_counts_as_updated_since_the_step_began(written):
    keys = 'kind = "cell"\nany = "updated"\nuntil = 3'
    assert outcome(written(NUMBER, keys, "runs =", "after = 2\nruns =")).right == ("0,3",)


def test_a_step_with_an_experiment_is_measured_there(written):
    path = written(SCENE, 'experiment = "Discounts"\n', "{ below = 0 }", "{ at = 0.5 }")
    assert outcome(path).right == (-1.75,)


@pytest.mark.parametrize(
    ("pieces", "complaint"),
    [
        (
            (NUMBER, 'kind = "choice"\nchoices = ["a", "b"]\nanswer = "a"', "below", "above"),
            "is −3",
        ),
        ((NUMBER, 'kind = "cell"\nany = "unvisited"'), "no state would be a right answer"),
        ((NUMBER, 'kind = "cell"\nany = "updated"'), "every state would be a right answer"),
        ((NUMBER, 'kind = "cell"\ntakes = "lft"'), "did you mean 'left'"),
        ((NUMBER, 'kind = "arrow"\nstate = "9,9"'), "Could not be checked"),
        (("{ below = 0 }", '{ measure = "return" }'), "has no finite value"),
        (("runs =", 'select = "9,9"\nruns ='), "select: "),
    ],
)
def test_a_prediction_that_the_scene_does_not_bear_out_fails(cli, written, pieces, complaint):
    result = cli("lesson", written(*pieces), "--json")
    (step,) = json.loads(result.stdout)["lessons"][0]["predictions"]
    assert (result.exit_code, step["step"], step["passed"]) == (1, 1, False)
    assert complaint in step["sentence"]


def test_the_command_prints_the_steps_with_their_answers(cli, written):
    text = " ".join(cli("lesson", written()).stdout.split())
    assert "1. Guess With $\\gamma = 1$. Predict: Well? ok −3 It is −3. 2. Look Again." in text


def test_a_step_keeps_the_scene_before_it_as_far_as_that_has_run(written):
    lesson = load_lesson(written("runs =", "after = 1\nruns =", NUMBER, NUMBER + "\nuntil = 2"))
    assert [(lesson.stage_of(i), lesson.reached(i)) for i in (0, 1)] == [(0, 1), (0, 2)]


def test_a_scene_without_a_world_takes_the_world_and_the_runs_before_it(written):
    first, second = load_lesson(written('"Again."', '"Again."\nscene = { pins = [inf, 1] }')).steps
    assert second.scene.setup().runs == first.scene.setup().runs
    assert (second.scene.setup().pins, second.scene.setup().label) == ((1, inf), "plan")


def test_a_scenes_world_file_is_found_beside_the_lesson_with_its_own_runs(written, tmp_path):
    world = 'map = "S.G"\n[run]\nalgorithm = "sarsa"\n[[beside]]\nalgorithm = "q-learning"'
    (tmp_path / "hall.toml").write_text(world)
    setup = load_lesson(written(SCENE, 'scene.world = "hall.toml"\n')).steps[0].scene.setup()
    assert [run.algorithm.name for run in setup.runs] == ["sarsa", "q-learning"]


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('text = "Again."', 'txt = ""', "step 2 (Look): unknown key 'txt'; did you mean 'text'"),
        ('title = "Look"', "", "step 2: 'title' is missing"),
        (SCENE, "", "the first step needs a scene or an experiment"),
        (SCENE, "scene = 3\n", "scene: should be a table"),
        (SCENE, "scene = {}\n", "scene: 'world' is missing"),
        (SCENE, "experiment = 1\n" + SCENE, "both a scene and an experiment"),
        (SCENE, "experiment = 2\n", "a number from 1 to 1"),
        (SCENE, 'experiment = "Discount"\n', "unknown experiment 'Discount'"),
        ('{ map = "G..S..G", gamma = 1 }', '"clif"', "scene: world: unknown world or file 'clif'"),
        ("runs =", "rules = { slp = 1 }\nruns =", "scene: rules: unknown key 'slp'"),
        ("runs =", 'view = "vists"\nruns =', "did you mean 'visits'"),
        ("runs =", 'panels = ["plot"]\nruns =', "scene: panels.0: should be 'controls'"),
        ("runs =", "after = 1.5\nruns =", "after: should be a whole number"),
        ("runs =", "after = nan\nruns =", "after: should be a whole number"),
        ("runs =", "pins = [0, 1, 2, 3, 4, 5, 6]\nruns =", "6 moments fit"),
        (RUN, ", ".join([RUN] * 5), "at most 4"),
        (f"{RUN}]", f"{RUN}, {RUN}]\npins = [1]", "none can be beside it"),
        (f"{RUN}]", f"{RUN}, {{ algorithm = 'sarsa', painted = '>' }}]", "one 'painted' policy"),
        ('label = "plan"', "gamma = 0.5", "belongs in the scene's rules"),
        ('"number"', '"numbr"', "step 1 (Guess): predict: unknown kind 'numbr'"),
        ('kind = "number"', "", "predict: 'kind' is missing"),
        ('answer = "v"', 'answer = "w"', "answer: unknown figure 'w'"),
        ('answer = "v"', "answer = -3", "answer: should be"),
        ("{{v}}", "{{w}}", "explain: unknown figure 'w'"),
        ("below = 0", 'run = "plans"', "v: unknown run 'plans'"),
        ("below = 0", 'measure = "flips"', "needs an experiment"),
        ("below = 0", "at = -1", "v: at: should be a whole number"),
        (NUMBER, 'kind = "cell"', "needs exactly one of"),
        (NUMBER, 'kind = "arrow"', "'state' is missing"),
        (NUMBER, 'kind = "choice"\nchoices = ["a"]\nanswer = "a"', "at least two"),
        (NUMBER, 'kind = "choice"\nchoices = ["a", "b"]\nanswer = "c"', "unknown choice 'c'"),
        (
            "{ below = 0 }\n" + NUMBER,
            '{}\nkind = "choice"\nchoices = ["a", "b"]\nanswer = "a"',
            "it cannot fail",
        ),
    ],
    ids=lambda text: text[:25],
)
def test_a_bad_step_gets_one_sentence_that_names_it(cli, written, old, new, complaint):
    result = cli("lesson", written(old, new))
    assert result.exit_code == 2
    assert "mine.toml: step " in result.stderr and complaint in result.stderr
    assert result.stderr.count("\n") == 1
