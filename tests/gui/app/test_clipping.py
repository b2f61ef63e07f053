"""No text is clipped or overlapped in any tab: on a laptop or a large screen, in any size."""

from dataclasses import replace
from math import inf

import pytest
from PySide6.QtGui import QFont

from tests.gui.clipping import faults_in

SCREENS = [
    (1366, 740, 1, "Light"),
    (1366, 740, 1.5, "Dark"),
    (1920, 1050, 1, "Dark"),
    (1920, 1050, 1.5, "Light"),
]


def scenes(hand):
    window = hand.window
    yield "the first screen"
    hand.open("aima-4x3")
    hand.bench.player.step(3)
    yield "a planner"
    hand.open("bridge")
    hand.bench.finish()
    hand.bench.choose_view("q")
    yield "action values"
    hand.bench.choose_view("values")
    hand.open("windy")
    hand.tool("Wind")
    hand.bench.step(900)
    yield "a learner"
    hand.tool("Inspect")
    hand.open("cliff")
    for _ in range(3):
        hand.menu("Split")
    hand.bench.player.go_to(60)
    yield "four runs"
    hand.open("frozen-lake-8x8")
    hand.fill(hand.bench.rules, step=-1e-4)
    hand.bench.player.step(4)
    yield "small numbers"
    hand.open("corners-4x4")
    hand.bench.change(lambda setup: replace(setup, pins=(0, 1, 2, 3, 10, inf)), "pins")
    yield "six moments"
    hand.open("blackjack")
    yield "Blackjack as it opens"
    hand.bench.step(5000)
    yield "Blackjack"
    hand.open("blackjack-casino")
    hand.use("value-iteration")
    hand.bench.finish()
    yield "the casino"
    for name in "student", "gambler", "car-rental", "taxi", "bandit":
        hand.open(name)
        hand.bench.player.go_to(40)
        yield name
    hand.open("racing-car")
    hand.click(window.mdp.toolbox.buttons["Connect"])
    yield "drawing"
    window.figures.open("example-6.5")
    for page in window.compare, window.lessons, window.figures:
        window.tabs.setCurrentWidget(page)
        hand.qtbot.wait(60)
        yield type(page).__name__


@pytest.mark.parametrize(("width", "height", "text", "theme"), SCREENS)
def test_no_text_is_clipped_or_overlapped(hand, width, height, text, theme):
    look = hand.window.appearance
    look.usual_font = QFont(look.usual_font)
    look.usual_font.setPointSizeF(text * look.usual_font.pointSizeF())
    hand.menu(f"{theme} colours")
    hand.window.resize(width, height)
    faults = {}
    for name in scenes(hand):
        hand.settle()
        hand.qtbot.wait(5)
        assert hand.window.size().toTuple() == (width, height), name
        faults[name] = faults_in(hand.window)
    assert {name: found for name, found in faults.items() if found} == {}


def test_the_search_finds_each_kind_of_fault(hand):
    hand.bench.transport.buttons["Play"].setFixedWidth(20)
    hand.canvas.shown  # noqa: B018 (which arranges the captions)
    first = hand.canvas.captions[-1]
    hand.canvas.captions += [
        first._replace(text="on top"),
        first._replace(text="far too long " * 40, room=90),
    ]
    hand.canvas.captions.append(first._replace(text="outside", centre=first.centre * 0))
    found = " ".join(faults_in(hand.window))
    for fault in (
        "'Play' does not fit",
        "painted over 'on top'",
        "is shortened",
        "'outside' is cut off",
    ):
        assert fault in found
