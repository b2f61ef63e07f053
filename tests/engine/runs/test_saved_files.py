"""What users saved opens, whole, in every later release; and a failed save loses nothing."""

import errno
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from rlgui.engine.experiments.experiment import load_experiment, save_experiment
from rlgui.engine.runs.world_file import load_setup, setup_text
from rlgui.engine.support.errors import InputError
from rlgui.engine.support.text_files import write_text

SAVED = Path(__file__).parents[1] / "saved"  # as each format's release wrote them; never edit these
LESSONS = sorted(SAVED.glob("*-lesson.toml"))  # which are only ever read
FIGURES = sorted(SAVED.glob("*-figure.toml"))  # likewise


@pytest.mark.parametrize("old", LESSONS, ids=lambda path: path.stem)
def test_a_saved_lesson_opens_with_all_its_words_and_passes(old, cli):
    table, result = tomllib.loads(old.read_text("utf-8")), cli("lesson", old)
    texts = [table["question"], table.get("text", ""), *table.get("try_next", ())]
    for text in texts + [step["text"] for step in table.get("steps", ())]:
        assert " ".join(text.split()) in " ".join(result.stdout.split())
    measured = len(table["checks"]) + sum("predict" in step for step in table.get("steps", ()))
    assert f"Checks passed: {measured} of {measured}." in result.stdout


@pytest.mark.parametrize("old", FIGURES, ids=lambda path: path.stem)
def test_a_saved_figure_opens_with_its_caption_and_passes(old, cli):
    table, result = tomllib.loads(old.read_text("utf-8")), cli("figure", old)
    assert " ".join(table["caption"].split()) in " ".join(result.stdout.split())
    assert result.exit_code == 0 and "Checks passed" in result.stdout


@pytest.mark.parametrize(
    "old", sorted({*SAVED.iterdir()} - {*LESSONS, *FIGURES}), ids=lambda path: path.stem
)
def test_a_saved_file_opens_and_saves_again_with_all_it_held(old, tmp_path):
    new = tmp_path / "again.toml"
    if "experiment" in old.stem:
        save_experiment(new, load_experiment(old))
    else:
        write_text(new, setup_text(new, load_setup(old)))
    assert tomllib.loads(new.read_text("utf-8")) == tomllib.loads(old.read_text("utf-8"))


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "mine.toml"
    path.write_text("old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(InputError, match="cannot be written: No space left"):
        write_text(path, setup_text(path, load_setup("cliff")))
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


def test_a_kill_during_a_save_leaves_the_old_file(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text("old")
    code = (
        "import os, sys, pathlib; from rlgui.engine.support.text_files import replacing\n"
        "with replacing(pathlib.Path(sys.argv[1])) as draft: draft.write_text('ne'); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", code, path]).returncode == 9
    assert path.read_text() == "old"
