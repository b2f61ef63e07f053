"""Macs, laptops and touchpads."""

import importlib
import re
import sys
import threading

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication
from rlgui.engine.support.errors import InputError

from rlgui.app import launch
from rlgui.widgets import shortcuts
from rlgui.worker.threads import spawn
from tests.engine.example_worlds import ROOT


def test_every_thread_that_runs_kernels_has_a_large_stack(hand):
    threading.stack_size(0)
    spawn(lambda: None, threading.Event()).join()
    assert threading.stack_size() == hand.bench.player._worker.stackSize() == 16 * 2**20


def test_hiding_the_answer_does_not_hide_the_app_on_a_mac(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    spec = importlib.util.find_spec(shortcuts.__name__)
    spec.loader.exec_module(on_a_mac := importlib.util.module_from_spec(spec))
    assert on_a_mac.SHORTCUTS["hide"] == ("Ctrl+Shift+H",)


def test_no_text_spells_out_a_key_that_a_mac_calls_otherwise():
    for path in (ROOT / "rlgui").rglob("*.py"):
        assert not re.search(r"[ (]Ctrl\+", re.sub(r"#.*", "", path.read_text("utf-8"))), path


def test_a_laptop_can_finish_and_walk_diagonally(hand):
    assert "Ctrl+Return" in [
        key.toString() for key in hand.window.menus.commands["Finish"].shortcuts()
    ]
    hand.keys("3", "3", "9")
    assert hand.window.grid.tools.cell == (1, 4)


def test_a_pinch_zooms_and_two_fingers_pan(hand):
    canvas, size, at = hand.canvas, hand.canvas.cells.width, QPointF(hand.canvas.rect().center())
    device = QPointingDevice.primaryPointingDevice()
    pinch = QNativeGestureEvent(Qt.ZoomNativeGesture, device, 2, at, at, at, 1.0, QPointF())
    QApplication.sendEvent(canvas.viewport(), pinch)
    assert canvas.cells.width == pytest.approx(2 * size)
    top = canvas.cells.origin.y()
    scroll = QWheelEvent(
        at, at, QPoint(0, 30), QPoint(0, 60), Qt.NoButton, Qt.NoModifier, Qt.ScrollUpdate, False
    )
    QApplication.sendEvent(canvas.viewport(), scroll)
    assert (canvas.cells.width, canvas.cells.origin.y()) == pytest.approx((2 * size, top + 30))


@pytest.mark.parametrize("system", ["linux", "win32", "darwin"])
def test_a_failed_qt_import_advises_apt_only_on_linux(monkeypatch, system):
    monkeypatch.setattr(sys, "platform", system)
    monkeypatch.setattr("gc.disable", lambda: None)
    monkeypatch.setitem(sys.modules, "PySide6.QtGui", None)
    with pytest.raises(InputError) as error:
        launch.open_window()
    assert ("apt" in str(error.value)) == (system == "linux")


def test_the_readmes_commands_need_only_python_and_work_in_powershell():
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)
    assert all(
        line.startswith("python -m ") and "&&" not in line for line in "".join(blocks).splitlines()
    )
