"""What Windows and macOS do differently."""

import os
import shutil
import subprocess
import sys
import threading
import time

import pytest
from rlgui.engine.experiments.experiment import Experiment
from rlgui.engine.experiments.race import run_experiment
from rlgui.engine.support import compiling, text_files

from tests.engine.example_worlds import ROOT


def test_files_that_a_system_leaves_among_the_resources_are_ignored(cli, tmp_path, monkeypatch):
    shutil.copytree(text_files.RESOURCES, tmp_path / "resources")
    for name in "worlds/.DS_Store", "worlds/._cliff.toml", "worlds/Thumbs.db", "lessons/._x.toml":
        (tmp_path / "resources" / name).write_bytes(b"\0\5\xff")
    folders = [text_files.built_in(folder) for folder in ("worlds", "lessons")]
    monkeypatch.setattr(text_files, "RESOURCES", tmp_path / "resources")
    assert [list(text_files.built_in(folder)) for folder in ("worlds", "lessons")] == list(
        map(list, folders)
    )


def test_threads_that_run_kernels_get_a_large_stack():
    threading.stack_size(0)
    run_experiment(Experiment.parse({"world": "cliff", "runs": [{"algorithm": "value-iteration"}]}))
    assert threading.stack_size() == 16 * 2**20


def test_a_closed_pipe_ends_a_command_quietly():
    command = [sys.executable, "-c", "from rlgui.cli import main; main()", "list"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.fixture
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache")
    return compiling.cache_folder.__wrapped__


def test_the_cache_is_named_after_numbas_version_and_every_source(
    cache_folder, tmp_path, monkeypatch
):
    monkeypatch.setattr(compiling, "__file__", str(tmp_path / "support" / "compiling.py"))
    names = {cache_folder()}
    (tmp_path / "constants.py").write_text("LIMIT = 3")
    names.add(cache_folder())
    monkeypatch.setattr(compiling, "version", lambda name: "99")
    assert len(names | {cache_folder()}) == 3


@pytest.mark.parametrize(("ages", "kept"), [([1, 40], 1), ([1, 2, 3, 4, 5, 6], 4)])
def test_old_caches_are_removed(cache_folder, tmp_path, ages, kept):
    others = [tmp_path / "cache" / f"{days:016x}" for days in ages]
    for folder, days in zip(others, ages, strict=True):
        folder.mkdir(parents=True)
        os.utime(folder, (time.time() - days * 86_400,) * 2)
    own = cache_folder()
    assert set(own.parent.iterdir()) == {own, *others[:kept]}


def test_a_users_own_engine_module_stays_theirs(tmp_path):
    (tmp_path / "engine.py").write_text("MINE = 42")
    script = "import rlgui, engine; print(engine.MINE, rlgui.solve('cliff').start_value)"
    (tmp_path / "homework.py").write_text(script)
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run(
        [sys.executable, tmp_path / "homework.py"], env=environment, capture_output=True
    )
    assert done.stdout.split() == [b"42", b"-13.0"]
