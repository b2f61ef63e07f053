"""Takes the manual's pictures from the real window. It needs a display, or Xvfb."""

import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageQt
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest

from rlgui.app.launch import open_window

FOLDER = Path(__file__).parent / "pictures"
home = tempfile.TemporaryDirectory()
app, window = open_window(None, Path(home.name))
sys.excepthook = sys.__excepthook__
window.menus.commands["Light colours"].trigger()
window.resize(1280, 720)


def wait(milliseconds):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def grab(widget=window, rest=300):
    while not (window.bench.settled if window.bench else not window.runner.job.busy):
        wait(10)
    wait(rest)
    return ImageQt.fromqpixmap(widget.grab()).convert("RGB")


def save(name, widget=window):
    grab(widget).save(FOLDER / f"{name}.png", optimize=True)


def run(world, algorithm=None, finish=True, **options):
    window.grid.bench.document.kept = window.grid.bench.document.setup
    window.files.open(world)
    if algorithm:
        window.bench.edit(lambda setup: setup.using(algorithm).but(**options), "options")
    if finish:
        window.bench.finish()
    grab()


def film(steps):
    for step in steps:
        window.bench.player.step(step)
        frames.append(grab(rest=20))


frames = [grab()]
film([1] * 6 + [2, 4, 78])
save("grid")
run("dyna-maze", finish=False)
film([1] * 16)
window.grid.brushes.buttons["Wall"].click()
canvas = window.grid.canvas
QTest.mouseClick(canvas.viewport(), Qt.LeftButton, pos=canvas.cells.box((3, 7)).center().toPoint())
window.bench.player.seek(0)
film([1] * 14 + [100])
window.grid.brushes.buttons["Inspect"].click()
run("blackjack", finish=False)
film([1, 1, 1, 1, 60, 200, 600, 2000, 6000, 20_000, 60_000, 200_000, 10**6, 4 * 10**6, 10**8])
save("blackjack")
palette = Image.new("RGB", (1280, 720 * 3))
for i, frame in enumerate((frames[9], frames[30], frames[-1])):
    palette.paste(frame, (0, 720 * i))
palette = palette.quantize()
frames = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
pauses = [1800 if i in (9, 25, 40, len(frames) - 1) else 280 for i in range(len(frames))]
frames[0].save(
    FOLDER / "tour.gif", save_all=True, append_images=frames[1:], duration=pauses, loop=0
)

window.menus.commands["Dark colours"].trigger()
run("blackjack-casino", "mc-control", episodes=10**8)
save("casino")
window.menus.commands["Light colours"].trigger()

run("corners-4x4", "mc-prediction", finish=False, start="1,2", seed=5)
window.bench.player.unit = "episode"
window.bench.player.step(3)
wait(1500)
save("episode")
for view, world, algorithm, options in (
    ("q", "aima-4x3", "value-iteration", {}),
    ("error", "windy", "sarsa", {"episodes": 2000}),
    ("visits", "cliff", "sarsa", {"episodes": 20_000}),
    ("termination", "frozen-lake-4x4", "value-iteration", {}),
    ("3d", "four-rooms", "value-iteration", {}),
    ("exact", "dyna-maze", "value-iteration", {}),
):
    run(world, algorithm, **options)
    window.grid.route.setChecked(view == "exact")
    window.bench.choose_view(view)
    save(f"view-{view}", window.grid.stack)

for name, tab in ("compare", window.compare), ("lesson", window.lessons):
    window.tabs.setCurrentWidget(tab)
    window.lessons.choice.setCurrentIndex(2)
    window.runner.toggle()
    save(name)
window.close()
