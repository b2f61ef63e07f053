import os
import subprocess
import sys

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_a_missing_display_gets_a_sentence():
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    env = {name: value for name, value in os.environ.items() if name not in hidden}
    code = "from rlgui.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert done.returncode == 2
    assert done.stderr.startswith("rlgui: there is no display")


def test_the_window_is_built_without_waiting_for_numba():
    code = "import sys, rlgui.window; print({'numba', 'scipy', 'PIL'} & set(sys.modules))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout.strip() == "set()"


def test_the_window_fits_a_small_screen(hand):
    for title in hand.window.pages:
        hand.menu(title)
        hand.settle()
        assert hand.window.minimumSizeHint().width() <= 1366
        assert hand.window.minimumSizeHint().height() <= 700
