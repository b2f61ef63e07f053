"""No command overwrites its own input or a read-only file, and comments survive a save."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rlgui.engine.experiments.experiment import experiment_text, read_experiment
from rlgui.engine.runs.world_file import read_setup, setup_text
from rlgui.engine.support.text_files import write_text
from rlgui.engine.support.toml_comments import with_comments

from tests.engine.example_worlds import INPUTS, grids


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(INPUTS / "tiny.toml", "w.toml")
    shutil.copy(INPUTS / "double-down.csv", "c.csv")
    Path("map.txt").write_text("S.G")
    Path("e.toml").write_text('world = "w.toml"\nruns = [{ algorithm = "value-iteration" }]')
    Path("b.toml").write_text(
        'kind = "blackjack"\n[run]\nalgorithm = "mc-prediction"\npolicy = "c.csv"'
    )
    os.link("c.csv", "link.csv")
    return lambda: {path.name: path.read_bytes() for path in tmp_path.iterdir()}


@pytest.mark.parametrize(
    "words",
    [
        "compare w.toml sarsa --out w.toml",
        "compare e.toml --out e.toml",
        "compare e.toml --out w.toml",
        "solve blackjack --policy c.csv --out c.csv",
        "solve blackjack --policy c.csv --out link.csv",
        "run mc-prediction b.toml --episodes 5 --out c.csv",
        "run off-policy-prediction blackjack --behavior c.csv --episodes 5 --out ./c.csv",
    ],
)
def test_a_command_does_not_overwrite_its_own_input(cli, folder, words):
    before, result = folder(), cli(*words.split())
    assert (result.exit_code, folder()) == (2, before)
    assert "cannot also be its output" in result.output


@pytest.mark.parametrize(
    "words",
    ["import map.txt -o w.toml", "solve cliff --out c.csv", "compare cliff sarsa --out e.toml"],
)
def test_a_read_only_file_is_not_replaced(cli, folder, words):
    Path(words.split()[-1]).chmod(0o444)
    before, result = folder(), cli(*words.split())
    assert (result.exit_code, folder()) == (2, before)
    assert "read-only" in result.output


def test_a_save_goes_through_a_sibling_file_and_no_private_folder(tmp_path, monkeypatch):
    seen, fsync = [], os.fsync
    monkeypatch.setattr(
        os,
        "fsync",
        lambda file: (seen.extend(p.is_file() for p in tmp_path.iterdir()), fsync(file)),
    )
    write_text(tmp_path / "new.toml", "text")
    assert seen == [True]


PATH = Path("mine.toml")
WORLD = """\
# Week 3
gamma = 0.9  # as in the slides
slip = 0.1  # try 0 too
map = '''
#S.
#MG
'''

[legend]
# mud
M = { reward = -5 }  # deep

[run]
algorithm = "sarsa"
max-steps = 50  # short
"""
RACE = """\
world = "cliff"  # Example 6.6
runs = [
    { algorithm = "sarsa" },  # on-policy
    { algorithm = "q-learning" },  # off-policy
]
"""


def saved(content, typed, read=read_setup, write=setup_text):
    text = with_comments(write(PATH, content), typed, lambda text: write(PATH, read(PATH, text)))
    assert read(PATH, text) == content
    return text


def test_a_save_changes_only_the_lines_whose_meaning_changed():
    text = saved(read_setup(PATH, WORLD).but(slip=0.2, max_steps=70), WORLD)
    assert text == WORLD.replace("slip = 0.1", "slip = 0.2").replace("= 50", "= 70")


@given(grids(), st.sampled_from(["sarsa", "value-iteration"]))
def test_every_comment_survives_any_change_once(world, algorithm):
    text = saved(replace(read_setup(PATH, WORLD).using(algorithm), world=world), WORLD)
    comments = ["# Week 3", "# as in the slides", "# try 0 too", "# mud", "# deep", "# short"]
    assert [text.count(comment) for comment in comments] == [1] * 6
    assert text.startswith("# Week 3\n") and "#MG" not in text


def test_comments_stay_in_place_around_a_large_map():
    typed = WORLD.replace("#MG\n", "#MG\n" + "...\n" * 4000)
    setup = read_setup(PATH, typed)
    text = saved(setup.but(map=setup.world.map.replace("S.", ".S")), typed)
    assert "# mud\nM = { reward = -5 }  # deep" in text


def test_a_run_keeps_its_comment_when_another_is_removed():
    race = read_experiment(PATH, RACE)
    text = saved(race.but(runs=race.runs[1:]), RACE, read_experiment, experiment_text)
    assert '{ algorithm = "q-learning" },  # off-policy' in text and "# on-policy" in text


def test_a_comment_above_a_run_stays_above_it():
    runs = [
        f'# {name}\n[[runs]]\nalgorithm = "{name}"\n' for name in ("sarsa", "dyna-q", "double-q")
    ]
    race = read_experiment(PATH, typed := 'world = "cliff"\n\n' + "\n".join(runs))
    text = saved(race.but(runs=race.runs[1:]), typed, read_experiment, experiment_text)
    assert runs[1] in text and runs[2] in text and text.endswith("# sarsa\n")
