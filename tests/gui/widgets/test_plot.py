"""A plot on its own: its style, zoom, legend and smoothing."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication
from rlgui.engine.runs import PlotStyle

from rlgui.widgets import Graph, Plot, Series, link_x

LEFT = Qt.MouseButton.LeftButton
X = np.arange(1.0, 101)
GRAPH = Graph("Episodes", "Return", [Series("a", X, X, np.ones(100))], run_names=["a", "b"])


@pytest.fixture
def shown(qtbot):
    def shown(graph=GRAPH, size=(500, 300)):
        qtbot.addWidget(plot := Plot())
        plot.resize(*size)
        plot.show()
        plot.show_graph(graph)
        return plot

    return shown


def ends(plot, axis="x"):
    axis = getattr(plot.drawing.frame, axis)
    return axis.value(axis.low), axis.value(axis.high)


def turn_wheel(plot, point=None, clicks=3):
    point = point or plot.drawing.frame.area.center()
    how = Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False
    event = QWheelEvent(point, point, QPoint(), QPoint(0, 120 * clicks), *how)
    QApplication.sendEvent(plot.viewport(), event)


def test_the_wheel_zooms_around_the_pointer_until_the_zoom_is_reset(shown, qtbot):
    plot = shown()
    before, target = ends(plot), np.array([[20.0], [20.0]])
    assert not plot.reset.isVisible()
    turn_wheel(plot, QPointF(*np.ravel(plot.drawing.frame.pixels(target))))
    assert np.subtract(ends(plot), 20) == pytest.approx(np.subtract(before, 20) / 1.25**3)
    assert plot.shown_graph().limits("x") == ends(plot) and plot.graph is GRAPH
    assert plot.reset.isVisible()
    qtbot.mouseClick(plot.reset, LEFT)
    assert ends(plot) == before and not plot.reset.isVisible()


def test_over_an_axis_only_that_one_zooms(shown):
    plot = shown()
    turn_wheel(plot, QPointF(250, 295))
    assert set(plot.zoom) == {"x"}
    assert ends(plot, "y")[1] < 90  # it fits what is in sight


def test_a_pinch_zooms(shown):
    plot, point = shown(), QPointF(250, 150)
    width, device = np.ptp(ends(plot)), QPointingDevice.primaryPointingDevice()
    pinch = QNativeGestureEvent(Qt.ZoomNativeGesture, device, 2, *[point] * 3, 1.0, QPointF())
    QApplication.sendEvent(plot.viewport(), pinch)
    assert np.ptp(ends(plot)) == pytest.approx(width / 2)


def test_a_drag_pans_and_a_click_does_not(shown, qtbot):
    plot = shown()
    before, width = ends(plot), plot.drawing.frame.area.width()
    for distance in 2, 100:
        assert not plot.zoom
        qtbot.mousePress(plot.viewport(), LEFT, pos=QPoint(300, 150))
        qtbot.mouseMove(plot.viewport(), QPoint(300 - distance, 150))
        qtbot.mouseRelease(plot.viewport(), LEFT, pos=QPoint(300 - distance, 150))
    assert ends(plot) == pytest.approx(np.add(before, np.ptp(before) * 100 / width))


def test_a_zoom_outlasts_new_data_but_not_another_measure(shown):
    turn_wheel(plot := shown())
    zoom = ends(plot), ends(plot, "y")
    plot.show_graph(replace(GRAPH, series=[Series("a", 9 * X, 9 * X)]))
    assert (ends(plot), ends(plot, "y")) == zoom
    plot.show_graph(replace(GRAPH, y_title="Error"))
    assert set(plot.zoom) == {"x"}


def test_linked_plots_share_their_span_and_their_zoom(shown, qtbot):
    link_x(plots := [shown(), shown(replace(GRAPH, series=[Series("", 2 * X, X)]))])
    assert ends(plots[0]) == ends(plots[1]) and ends(plots[0])[1] > 200
    turn_wheel(plots[0])
    assert ends(plots[0]) == ends(plots[1]) and set(plots[1].zoom) == {"x"}
    qtbot.mouseClick(plots[1].reset, LEFT)
    assert not plots[0].zoom


def test_nothing_is_drawn_outside_the_axes(shown):
    plot = shown(replace(GRAPH, series=[Series("", X, X)], style=PlotStyle(x_min=40, y_max=60)))
    image, area = plot.grab().toImage(), plot.drawing.frame.area.adjusted(-3, -3, 3, 3)
    line = QColor(plot.ink.series[0]).rgb()
    inked = [QPointF(x, y) for x in range(500) for y in range(300) if image.pixel(x, y) == line]
    assert inked and all(area.contains(point) for point in inked)


def test_the_style_overrides_the_graph(shown):
    style = PlotStyle(title="T", y_label="Y", x_label="X", x_min=0, y_scale="log", bands=False)
    drawing = shown(replace(GRAPH, log_x=True, style=style)).drawing
    assert [text for _, text, _ in drawing.header.titles] + [drawing.x_title[1]] == ["T", "Y", "X"]
    assert (drawing.frame.x.low, drawing.frame.x.log, drawing.frame.y.log) == (0, False, True)
    assert not drawing.lines[0].band.size


@pytest.mark.parametrize("how", ["button", "key", "double click"])
def test_the_settings_refuse_bad_limits_and_report_good_ones(shown, qtbot, how):
    plot, said, got = shown(), [], []
    plot.editable = True
    plot.restyled.connect(lambda *both: got.append(both))

    def fill():
        dialog = QApplication.activeModalWidget()
        dialog.names[1].clear()
        qtbot.keyClicks(dialog.form.fields["x_min"].editor, "7")
        for limit in "5", "50":
            dialog.form.fields["x_max"].editor.clear()
            qtbot.keyClicks(dialog.form.fields["x_max"].editor, limit)
            dialog.accept()
            said.append(dialog.banner.text.text())
        dialog.isVisible() and dialog.reject()

    QTimer.singleShot(0, fill)
    {
        "button": lambda: qtbot.mouseClick(plot.settings, LEFT),
        "key": lambda: qtbot.keyClick(plot.settings, Qt.Key.Key_Space),
        "double click": lambda: qtbot.mouseDClick(plot.viewport(), LEFT),
    }[how]()
    assert "from a lower number to a higher one" in said[0]
    assert got == [(PlotStyle(x_min=7, x_max=50), ["a", ""])]


@pytest.mark.parametrize("size", [(230, 120), (340, 190), (900, 500)])
@pytest.mark.parametrize("runs", [1, 4, 50])
@pytest.mark.parametrize("points", [9, 15])
def test_no_text_is_clipped_or_overlapped(shown, size, runs, points):
    series = [
        Series(f"Expected SARSA, α 0.{i}", 1000 * X, -(X**2), smooth=True) for i in range(runs)
    ]
    plot = shown(Graph("Episodes", "Greedy policy's expected return", series), size)
    (font := plot.font()).setPointSize(points)
    plot.setFont(font)
    plot.editable = True
    turn_wheel(plot, clicks=1)
    drawing = plot.drawing
    parts = *drawing.header.titles, *drawing.header.entries, drawing.x_title
    boxes = [part[0] for part in parts] + [tick[1] for tick in drawing.x_ticks]
    boxes += [drawing.frame.area, QRectF(plot.reset.geometry()).adjusted(2, 2, -2, -4)]
    assert all(QRectF(plot.rect()).contains(box) for box in boxes)
    assert not any(a.adjusted(0, 0.1, 0, -0.1).intersects(b) for a, b in combinations(boxes, 2))
    assert drawing.header.titles[0][1] == "Greedy policy's expected return"
    assert drawing.frame.area.height() > 0.28 * size[1] and drawing.x_ticks and drawing.y_ticks


def test_a_smooth_line_is_a_centred_mean_and_says_so(shown):
    y = np.random.default_rng(0).normal(size=100)
    y[0], y[80] = 1e30, -np.inf
    series = Series("a", X, y, smooth=True)
    means = y[0], y[48:53].mean(), -np.inf, y[97:].mean()
    assert series.averaged()[[0, 50, 80, 99]] == pytest.approx(means)
    drawing = shown(replace(GRAPH, series=[series])).drawing
    assert "moving average of 5" in [entry.text for _, entry in drawing.header.entries]
    assert drawing.lines[0].raw.shape == (2, 99)


def test_runs_differ_in_more_than_colour(shown):
    series = [Series("a", X, X), Series("b", X, X, colour=0, dashed=True), Series("c", X, X)]
    a, b, c = (entry for _, entry in shown(replace(GRAPH, series=series)).drawing.header.entries)
    assert a.stroke.color() == b.stroke.color() and a.stroke.style() != b.stroke.style()
    assert a.marker == b.marker != c.marker


@pytest.mark.parametrize(
    "y", [[], [0], [np.nan] * 3, [np.inf, -np.inf], [-1e308, 1e308], [1e-320, 0]]
)
@pytest.mark.parametrize("log", [False, True])
def test_any_numbers_and_limits_can_be_drawn_and_zoomed(shown, y, log):
    series = [Series("", X[: len(y)], np.array(y, float), smooth=True)]
    for style in {}, {"x_min": 1e308}, {"y_max": 1e-320}, {"y_min": -1e308, "y_max": 1e308}:
        plot = shown(Graph("x", "y", series, log, log, style=PlotStyle(**style)))
        for clicks in 0, 70, 70, -900, -900, -900, -900:
            turn_wheel(plot, clicks=clicks)
            plot.grab()
