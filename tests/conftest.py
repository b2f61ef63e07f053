"""Tests need no display, and never touch the user's settings."""

import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if os.name == "nt":  # where that platform finds no fonts by itself; Wine has only the host's
    folders = Path(os.environ["WINDIR"], "Fonts"), Path("/usr/share/fonts/truetype/dejavu")
    fonts = next((folder for folder in folders if any(folder.glob("*.ttf"))), folders[0])
    os.environ.setdefault("QT_QPA_FONTDIR", str(fonts.resolve()))

# No deadline: a first example may have to compile a kernel.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def cli():
    """Run a command line in this process. Anything but a clean exit fails the test."""
    from rlgui.cli import commands

    return lambda *words: CliRunner().invoke(
        commands, list(map(str, words)), catch_exceptions=False
    )
