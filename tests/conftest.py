"""Tests need no display, and never touch the user's settings."""

import os

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if os.name == "nt":  # where that platform finds no fonts by itself
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%WINDIR%\Fonts"))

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
