import os
import subprocess
import sys

import pytest
from PySide6.QtWidgets import QAbstractButton


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_a_missing_display_gets_a_sentence():
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    env = {name: value for name, value in os.environ.items() if name not in hidden}
    code = "from rlgui.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert done.returncode == 2
    assert done.stderr.startswith("rlgui: there is no display")


def test_the_window_is_built_without_waiting_for_numba():
    code = "import sys, rlgui.app.window; print({'numba', 'scipy', 'PIL'} & set(sys.modules))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout.strip() == "set()"


def test_the_window_fits_a_small_screen(hand):
    for title in hand.window.pages:
        hand.menu(title)
        hand.settle()
        assert hand.window.minimumSizeHint().width() <= 1366
        assert hand.window.minimumSizeHint().height() <= 700


def test_larger_text_and_dark_colours_reach_every_control(hand):
    buttons = hand.window.grid.findChildren(QAbstractButton)
    before = [b.font().pointSizeF() for b in buttons]
    hand.menu("Larger text")
    hand.menu("Dark colours")
    hand.settle()
    grown = [b.font().pointSizeF() / size for b, size in zip(buttons, before, strict=True)]
    assert grown == pytest.approx([1.12] * len(buttons), abs=0.01)
    assert hand.bench.presets.grab().toImage().pixelColor(4, 8).lightness() < 100
