"""Takes the manual's pictures from the real window. It needs a display, or Xvfb."""

import sys
import tempfile
from dataclasses import replace
from math import inf
from pathlib import Path

import numpy as np
from PIL import Image, ImageQt
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest

from rlgui.app.launch import open_window

FOLDER = Path(__file__).parent / "pictures"
home = tempfile.TemporaryDirectory()
app, window = open_window(None, Path(home.name))
sys.excepthook = sys.__excepthook__
window.menus.commands["Light colours"].trigger()
SIZE = 1366, 768
window.resize(*SIZE)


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


def film(steps, hold=280):
    for step in steps:
        window.bench.step(step)
        frames.append((grab(rest=20), hold))


def rest():
    frames.append((grab(), 1800))


frames = []
rest()
film([1] * 6 + [2, 4])
save("grid")
film([100], 1500)

run("cliff", "q-learning", finish=False, alpha=0.5, alpha_halves=100, episodes=500)
window.bench.side.split()
for episodes in 1, 3, 10, 30, 100, 300:
    window.bench.player.go_to(episodes)
    frames.append((grab(rest=20), 400))
window.grid.show_route(True)
film([1] * 8, 220)
save("side-by-side")
window.menus.commands["Present"].trigger()
window.appearance.present(SIZE[1])
window.showNormal()
wait(200)
window.resize(*SIZE)
film([1] * 3, 400)
save("present")
film([1] * 3, 400)
window.menus.commands["Present"].trigger()
wait(200)
window.resize(*SIZE)
window.grid.show_route(False)

run("dyna-maze", "value-iteration", finish=False)
film([2] * 8, 220)
window.grid.brushes.buttons["Wall"].click()
canvas = window.grid.canvas
QTest.mouseClick(canvas.viewport(), Qt.LeftButton, pos=canvas.cells.box((3, 7)).center().toPoint())
window.bench.player.seek(0)
film([2] * 7 + [100], 220)
rest()
window.grid.brushes.buttons["Inspect"].click()
run("student", finish=False)
window.bench.panels.inspector.pages.setCurrentIndex(1)
film([1] * 5, 400)
save("mdp")
run("blackjack", finish=False)
film([1, 1, 1, 1, 60, 200, 600, 2000, 6000, 20_000, 60_000, 200_000])
save("blackjack")
film([10**6, 4 * 10**6, 10**8])
rest()
samples = [image for image, _ in frames[::7]]  # one palette, so that only changes are stored
palette = Image.fromarray(np.concatenate(samples)).quantize(
    255, Image.Quantize.MAXCOVERAGE, kmeans=2
)
images = [image.quantize(palette=palette, dither=Image.Dither.NONE) for image, _ in frames]
pauses = [pause for _, pause in frames]
images[0].save(
    FOLDER / "tour.gif", save_all=True, append_images=images[1:], duration=pauses, loop=0
)

window.menus.commands["Dark colours"].trigger()
run("blackjack-casino", "mc-control", episodes=10**8)
save("casino")
window.menus.commands["Light colours"].trigger()

run("corners-4x4", finish=False)
window.grid.show_greedy(True)
window.bench.change(lambda setup: replace(setup, pins=(0, 1, 2, 3, 10, inf)), "pins")
window.bench.show_panels([])
save("pins", window.grid.stack)
window.arrangement.reset()
window.grid.show_greedy(False)

run("corners-4x4", "mc-prediction", finish=False, start="1,2", seed=5)
window.bench.player.go_to(3)
wait(1500)
save("episode")
for view, world, algorithm, options in (
    ("q", "aima-4x3", "value-iteration", {}),
    ("policy", "aima-4x3", "actor-critic", {"episodes": 300}),
    ("error", "windy", "sarsa", {"episodes": 2000}),
    ("visits", "cliff", "sarsa", {"episodes": 20_000}),
    ("traces", "windy", "sarsa", {"episodes": 200, "lam": 0.9}),
    ("model", "dyna-maze", "dyna-q", {"episodes": 2}),
    ("termination", "frozen-lake-4x4", "value-iteration", {}),
    ("3d", "four-rooms", "value-iteration", {}),
    ("exact", "dyna-maze", "value-iteration", {}),
):
    run(world, algorithm, **options)
    window.grid.show_route(view == "exact")
    window.bench.choose_view(view)
    save(f"view-{view}", window.grid.stack)

for world in "gambler", "car-rental", "taxi", "bandit":
    run(world, "value-iteration" if world == "taxi" else None)
    save(world, window.mdp.stack)

window.tabs.setCurrentWidget(window.compare)
wait(500)
save("compare")
window.tabs.setCurrentWidget(window.lessons)
window.lessons.card.choice.setCurrentIndex(11)
window.lessons.go_to(1)
grab()
box = window.lessons.card.box
box.entered.emit("up")
while not window.lessons.compared:
    wait(50)
save("lesson")
window.figures.open("7.2")
window.tabs.setCurrentWidget(window.figures)
wait(500)
save("figure")
window.close()
