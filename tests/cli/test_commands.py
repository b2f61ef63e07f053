"""`rlgui list`, `solve` and `run`."""

import json

import pytest
from PIL import Image
from rlgui.engine.algorithms import ALGORITHMS
from rlgui.engine.runs.world_file import built_in_worlds

KEYS = {"states", "actions", "values", "q", "policy", "start_value", "seconds", "notes"}
WORK = "sweeps", "backups", "episodes", "steps"


@pytest.fixture
def data(cli):
    def parse(line, *more):
        result = cli(*line.split(), *more, "--json")
        assert (result.exit_code, result.stderr) == (0, "")
        return json.loads(result.stdout, parse_constant=pytest.fail)

    return parse


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "world.toml").write_text(text, encoding="utf-8")
        return tmp_path / "world.toml"

    return write


def test_list_names_the_worlds_and_algorithms(cli, data):
    listed = data("list")
    assert (listed["worlds"], listed["algorithms"]) == (list(built_in_worlds()), list(ALGORITHMS))
    assert {*built_in_worlds(), *ALGORITHMS} <= set(cli("list").stdout.split())


@pytest.mark.parametrize(
    ("line", "work"),
    [
        ("solve cliff", []),
        ("run value-iteration cliff", ["sweeps", "backups"]),
        ("run sarsa blackjack --episodes 9", ["episodes", "steps"]),
    ],
)
def test_json_has_the_same_keys_and_counts_the_work_that_applies(data, line, work):
    found = data(line)
    assert set(found) >= KEYS
    assert [key for key in WORK if found[key] is not None] == work


def test_a_grid_is_listed_row_by_row(data, file):
    found = data("solve --gamma 1", file('map = "S#\\n.G"'))
    assert (found["states"], found["actions"]) == (["0,0", "1,0"], ["up", "right", "down", "left"])
    assert (found["values"], found["policy"]) == ([-2, -1], ["down", "right"])
    assert (found["q"][1], found["start_value"]) == ([-3, -1, -2, -2], -2)


def test_an_action_that_is_not_allowed_is_null(data):
    found = data("solve blackjack-casino")
    q = dict(zip(found["states"], found["q"], strict=True))
    assert found["actions"] == ["stick", "hit", "double", "split", "surrender"]
    states = "pair A v 6", "soft 18 v A", "hard 16 v 10 after hit"
    assert [q[state].count(None) for state in states] == [1, 2, 3]


def test_a_value_that_is_not_finite_is_null_with_its_cause(data):
    found = data("solve corners-4x4 --policy up")
    assert found["values"][:4] == [None, None, None, -1] and found["start_value"] is None
    assert "never finish" in found["notes"][0]


def test_a_state_not_visited_is_null_and_control_values_are_the_largest_q(data):
    found = data("run mc-control blackjack --episodes 40 --start", "soft 18 v A")
    assert found["values"][found["states"].index("soft 18 v A")] is not None
    assert found["values"][0] is None and found["policy"][0] is None
    largest = [max((q for q in row if q is not None), default=None) for row in found["q"]]
    assert found["values"] == largest


def test_flags_override_the_run_table_which_is_only_for_its_own_algorithm(data, file):
    path = file('map = "S.G"\n[run]\nalgorithm = "value-iteration"\nsweeps = 50')
    assert data("run value-iteration", path)["sweeps"] == 50
    assert data("run value-iteration --sweeps 7", path)["sweeps"] == 7
    assert data("run prioritized-sweeping", path)["sweeps"] < 50


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("solve teleport-5x5 --policy random", "3.309 8.789 4.428 5.322 1.492"),
        ("solve blackjack", "start value -0.04311"),
        ("solve blackjack-casino", "8 P "),
        ("run mc-prediction blackjack --episodes 0", "Note: 200 of 200 states"),
        ("run value-iteration cliff", "sweeps 15"),
    ],
)
def test_without_json_it_prints_a_table(cli, line, text):
    assert text in " ".join(cli(*line.split()).stdout.split())


@pytest.mark.parametrize("name", ALGORITHMS)
def test_help_shows_every_option_with_a_default(cli, name):
    text, options = cli("run", name, "--help").stdout, ALGORITHMS[name].Options.options()
    assert all(f"--{option.replace('_', '-')}" in text for option in options)
    assert text.count("[default:") >= len(options)


def complaint(result):
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    return result.stderr


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("solve clif", "did you mean 'cliff'?"),
        ("solve missing.toml", "missing.toml: cannot be read"),
        ("solve cliff --gamma nan", "gamma: should be a finite number"),
        ("solve cliff --gamma 1.5", "gamma: should be at most 1, not 1.5"),
        ("solve cliff --policy stick:17", "unknown policy or file 'stick:17'"),
        ("solve cliff --policy randon", "did you mean 'random'?"),
        ("run sars cliff", "did you mean 'sarsa'?"),
        ("run sarsa cliff --epsilon nan", "epsilon: should be a finite number"),
        ("run sarsa cliff --episodes -1", "episodes: should be at least 0"),
        ("run sarsa cliff --episodes 2.5", "episodes: should be a whole number"),
        ("run sarsa cliff --start 3,3", "start: the agent cannot rest in cell 3,3"),
        ("run sarsa cliff --start 9,9", "start: cell 9,9 is outside the 4 × 12 map"),
        ("run sarsa blackjack --start hard", "start: unknown state 'hard'"),
        ("run sarsa cliff --n 2 --lam 0.5", "set n to 1 or lam to 0"),
        ("run value-iteration cliff --tolerance 0", "tolerance: should be greater than 0"),
    ],
)
def test_a_bad_option_gets_one_sentence(cli, line, words):
    assert words in complaint(cli(*line.split()))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("gama = 1", "unknown key 'gama'; did you mean 'gamma'?"),
        ("formt = 1", "unknown key 'formt'; did you mean 'format'?"),
        ("format = 5", "has format 5"),
        ("gamma = ", "is not valid TOML"),
        ("slip = true", "slip: should be a number, not true"),
        ("bump = nan", "bump: should be a finite number"),
        ("step = 1e300", "step: should be at most 1e+100"),
        ("wind = 1", "wind: should be a list"),
        ("wind = [1]", "wind: needs 3 numbers, one a column, not 1"),
        ("kind = 'blackjak'", "unknown kind 'blackjak'; did you mean 'blackjack'?"),
        ("legend.A = 3", "legend.A: should be a table"),
        ("legend.AB = {}", "legend: 'AB' should be a single visible character"),
        ("legend.A = {rewrd = 1}", "legend.A: unknown key 'rewrd'; did you mean 'reward'?"),
        ("legend.A = {to = [1]}", "legend.A.to: should be [row, column]"),
        ("legend.A = {to = [0, 3]}", "legend.A.to: [0, 3] is outside"),
        ("legend.A = {to = [0, 1]}", "legend.A.to: [0, 1] is a wall"),
        ("legend.G = {to = [0, 2]}", "legend.G.to: [0, 2] is a wall or teleports on entry"),
        ("legend.A = {to = [0, 0], ends = true}", "legend.A: a cell cannot both end"),
        ("run.algoritm = 'sarsa'", "run: unknown key 'algoritm'; did you mean 'algorithm'?"),
        ("run.sweeps = -1", "run: sweeps: should be at least 0"),
    ],
)
def test_a_bad_key_gets_one_sentence(cli, file, text, words):
    assert f"world.toml: {words}" in complaint(cli("solve", file(f'map = "S#G"\n{text}')))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "'map' is missing"),
        ('map = ""', "map: a grid needs at least one row"),
        ('map = "##"', "the map has no cell where the agent can stand"),
        ('map = "S.\\n."', "map: row 1 is 1 long, but row 0 is 2 long"),
        ('map = "S.\\n.X"', "map: 'X' at row 1, column 1 is not in the legend"),
        ('kind = "blackjack"\nsurrender = true', "surrender: only the casino rules have it"),
    ],
)
def test_a_bad_world_gets_one_sentence(cli, file, text, words):
    assert words in complaint(cli("solve", file(text)))


def test_files_that_name_each_other_can_be_moved_together(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old").mkdir()
    (tmp_path / "old/p.txt").write_text("→ → .", "utf-8")
    run = '[run]\nalgorithm = "policy-evaluation"\npolicy = "p.txt"'
    (tmp_path / "old/w.toml").write_text(f'map = "S.G"\ngamma = 1\n{run}')
    assert cli("compare", "old/w.toml", "value-iteration", "--out", "old/e.toml").exit_code == 0
    (tmp_path / "old").rename("new")
    assert cli("compare", "new/e.toml").exit_code == 0
    assert '"start_value": -2.0' in cli("run", "policy-evaluation", "new/w.toml", "--json").stdout


def test_opening_the_window_on_a_bad_file_complains_at_once(cli, tmp_path):
    (tmp_path / "bad.toml").write_text('map = "S.G"\ngama = 1')
    result = cli(tmp_path / "bad.toml")
    assert result.exit_code == 2
    assert "did you mean 'gamma'" in result.stderr


def test_an_animation_has_the_range_and_pace_of_its_flags(cli, qapp, tmp_path):
    flags = "--gif-first", 2, "--gif-last", 5, "--gif-pace", 2, "--out", tmp_path / "run.gif"
    assert cli("run", "policy-evaluation", "corners-4x4", *flags).exit_code == 0
    with Image.open(tmp_path / "run.gif") as gif:
        assert (gif.n_frames, gif.info["duration"]) == (4, 500)
