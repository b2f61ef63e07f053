"""The cache of compiled kernels is a help, never a need."""

import subprocess
import sys

from tests.engine.example_worlds import ROOT

SCRIPT = """
import sys
from pathlib import Path

from rlgui.engine.support import compiling

def twice(x):
    return 2 * x

def call_with_cache_in(folder):
    compiling.cache_folder = lambda: folder
    print(compiling.kernel(twice)(21))

home = Path(sys.argv[1])
for suffix in ("nbi", "nbc"):
    for length in (0, 40):
        call_with_cache_in(home / "cache")
        [file] = (home / "cache").rglob(f"*.{suffix}")
        file.write_bytes(file.read_bytes()[:length])
        call_with_cache_in(home / "cache")

# No folder can be made inside a file, nor where there is one. Numba would try all of these.
(home / "__pycache__").touch()
call_with_cache_in(home / "__pycache__" / "cache")
"""


def test_a_truncated_or_unwritable_cache_does_no_harm(tmp_path, monkeypatch):
    script = tmp_path / "script.py"
    script.write_text(SCRIPT)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    for variable in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, str(script))
    done = subprocess.run([sys.executable, script, tmp_path], capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr) == (["42"] * 9, "")
