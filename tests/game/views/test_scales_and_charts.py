import numpy as np
import pygame
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pygame import Rect, Surface

from game.ui.canvas import Canvas
from game.ui.figures import brief
from game.ui.theme import DARK, LIGHT, Theme
from game.views.charts.axes import Axis
from game.views.charts.chart import Chart, Reference, Series, draw_chart, draw_histogram
from game.views.charts.learning import lowest_worth_showing
from game.views.drawing.legend import draw_legend, roundest
from game.views.drawing.numbers import NumberStyle
from game.views.drawing.scales import LEVELS, ColourScale, luminance, ramp

RED = (255, 0, 0)
RECT = Rect(10, 10, 400, 260)
numbers = st.lists(st.floats(-1e30, 1e30) | st.sampled_from([np.inf, -np.inf, np.nan]), max_size=12).map(
    np.array
)
quick = settings(max_examples=60, derandomize=True, deadline=None)


def blank():
    pygame.font.init()
    return Canvas(Surface((420, 280), 0, 32), Theme())


def reddened(canvas):
    picture = pygame.surfarray.array3d(canvas.surface)
    return (picture[..., 0] > 200) & (picture[..., 1] < 50)


@quick
@given(numbers)
def test_a_scale_keeps_the_order_of_any_values(values):
    ordered = np.sort(values[~np.isnan(values)])
    amounts = np.abs(values)
    for scale in (
        ColourScale.of_values(values),
        *(ColourScale.of_amounts(amounts, log=log) for log in (False, True)),
    ):
        levels = scale.levels(ordered)
        assert (np.diff(levels) >= -1e-9).all() and (levels >= 0).all() and (levels < LEVELS).all()
        draw_legend(blank(), RECT, scale)
    assert ColourScale.of_values(values).levels(np.zeros(1))[0] == LEVELS // 2


def test_a_few_huge_values_leave_the_rest_their_contrast():
    low, high = ColourScale.of_values([*np.linspace(-5, -1, 60), -100, -100, -np.inf]).levels(
        np.array([-5, -1])
    )
    assert high - low > 40  # an even scale would give them 5 levels


@pytest.mark.parametrize("palette", [DARK, LIGHT])
@pytest.mark.parametrize("kind", ["value", "amount"])
def test_ink_is_legible_on_every_colour(kind, palette):
    colours = ramp(kind, palette)
    for level, colour in enumerate(colours.colours):
        dim, bright = sorted([luminance(colour), luminance(colours.ink(level))])
        assert (bright + 0.05) / (dim + 0.05) > 3.3


@pytest.mark.parametrize(
    ("value", "text"),
    [(2.5237, "2.52"), (-13.456, "−13.5"), (-99.96, "−100"), (-1e-9, "0.00"), (3e8, "3e8"), (-np.inf, "−∞")],
)
def test_numbers_drop_decimals_to_fit(value, text):
    assert NumberStyle(12, 5, 2, 255, keep_small=False).text(value) == text


def test_brief_numbers():
    assert [brief(x) for x in (0.5, -100, 999.7, 25_000, 1e-6, -0.0)] == [
        "0.5",
        "−100",
        "1000",
        "25k",
        "1e−6",
        "0",
    ]


def test_close_ticks_have_different_labels():
    labels = [text for _, text in Axis(34.001, 34.009).ticks(5)]
    assert labels == ["34.002", "34.004", "34.006", "34.008"]
    assert [text for _, text in Axis(0, 12_000).ticks(3)] == ["0", "5k", "10k"]
    assert [text for _, text in Axis(14, 1200, log=True).ticks(8)] == ["20", "50", "100", "200", "500", "1k"]


@quick
@given(numbers, st.booleans())
@example(np.array([0, 5e-324]), False)
@example(np.array([0, 5e-324]), True)
@example(np.array([1e-310, 2e-310, 3e-308]), False)
@example(np.array([-1e300, 1e300]), False)
@example(np.array([1e-300, 1e308]), True)
def test_any_numbers_can_be_charted_within_the_rect(values, log):
    canvas, x = blank(), np.arange(len(values))
    lines = [Series("a", x, values, RED, values - 1, values + 1), Series("b", x, -values, RED, dashed=True)]
    marks = [Reference("r", value, RED) for value in values[:1]]
    assert draw_chart(canvas, RECT, Chart(series=lines, references=marks, log_x=log, log_y=log, cursor=1))
    assert draw_histogram(canvas, RECT, values, marks)
    canvas.surface.fill(0, RECT)
    assert not pygame.surfarray.array3d(canvas.surface).any()


def test_one_spike_in_many_points_is_kept_and_nan_leaves_a_gap():
    canvas, y = blank(), np.zeros(50_000)
    y[12_345], y[30_000:40_000] = 7, np.nan
    plot = draw_chart(canvas, RECT, Chart(series=[Series("", np.arange(len(y)), y, RED)]))
    red = reddened(canvas)
    x, top = round(float(plot.across(12_345))), round(float(plot.up(7)))
    assert red[x - 4 : x + 4, top - 2 : top + 4].any()
    assert not red[round(float(plot.across(35_000)))].any()


def test_a_histogram_of_evenly_spread_totals_is_level():
    canvas = blank()
    plot = draw_histogram(canvas, RECT, np.repeat(np.arange(100) * 0.1, 5))
    bars = (pygame.surfarray.array3d(canvas.surface) == DARK.blue).all(axis=2).sum(axis=1)
    middle = bars[round(float(plot.across(1))) : round(float(plot.across(9)))]
    assert np.ptp(middle[middle > 0]) <= 4


@pytest.fixture
def written(monkeypatch):
    texts, write = [], Canvas.text
    monkeypatch.setattr(
        Canvas, "text", lambda self, text, *rest, **how: texts.append(text) or write(self, text, *rest, **how)
    )
    return texts


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [(-0.01, 2, "−.01"), (-0.05, 2, "−.05"), (0.125, 3, ".125"), (-0.004, 3, "≈0")],
)
def test_a_small_number_in_four_letters_never_reads_as_zero(value, digits, text):
    assert NumberStyle(12, 4, digits, 255, keep_small=False).text(value) == text


@pytest.mark.parametrize(("beyond", "remark"), [(-9, "▼ to −9"), (-np.inf, "▼ to −∞"), (9, "▲ to 9")])
def test_a_line_that_leaves_the_chart_is_not_drawn_along_its_edge(written, beyond, remark):
    canvas, y = blank(), [0, 1, beyond, beyond, 0]
    plot = draw_chart(canvas, RECT, Chart(series=[Series("", range(5), y, RED)], y_range=(-1, 1)))
    assert not reddened(canvas)[round(float(plot.across(2.5)))].any()
    assert reddened(canvas)[round(float(plot.across(3))), round(float(plot.up(beyond)))]  # the mark
    assert remark in written


def test_only_a_very_deep_dip_is_left_off_the_chart():
    def floor(dip):
        return lowest_worth_showing([Series("", range(5), [dip, 0.05, 0.08, 0.08, 0.08], RED)], 0.094)

    assert floor(-0.106) is None
    assert floor(-100) == pytest.approx(-0.047)


def test_a_chart_reaches_as_far_below_an_optimum_of_zero_as_above_it():
    earned = Series("", range(6), [-0.9, 0.12, -0.1, -0.001, -0.001, -0.001], RED)
    assert lowest_worth_showing([earned], 0.0) == pytest.approx(-0.12)


@pytest.mark.parametrize(
    ("low", "high", "label"),
    [(3.6, 5.4, 5), (-7.4, -5.5, -6), (0.33, 0.47, 0.4), (512, 571, 550), (-1, 3, 0), (7.77, 7.77, 7.77)],
)
def test_a_legend_carries_round_numbers(low, high, label):
    assert roundest(low, high) == pytest.approx(label)


@pytest.mark.parametrize(("width", "shapes"), [(2, {0, 1}), (1, set())])
def test_lines_never_differ_in_colour_alone(monkeypatch, width, shapes):
    drawn = set()
    monkeypatch.setattr("game.views.charts.chart.draw_marker", lambda _, at, shape, *look: drawn.add(shape))
    lines = [Series("a", [0, 1], [0, 1], RED), Series("b", [0, 1], [1, 0], DARK.blue, width=width)]
    draw_chart(blank(), RECT, Chart(series=lines))
    assert drawn == shapes


def test_an_empty_chart_shows_no_made_up_numbers(written):
    draw_chart(blank(), RECT, Chart(empty="Nothing yet", log_y=True))
    assert written == ["Nothing yet"]


def test_a_reference_that_changed_is_drawn_at_each_level_in_turn():
    canvas, line = blank(), Series("", [0, 100], [0, 3], DARK.blue)
    plot = draw_chart(canvas, RECT, Chart(series=[line], references=[Reference("", 1, RED, [(40, 2)])]))
    xs, ys = np.nonzero(reddened(canvas))
    assert np.abs(ys[xs < plot.across(39)] - plot.up(2)).max() <= 2
    assert np.abs(ys[xs > plot.across(41)] - plot.up(1)).max() <= 2


@pytest.mark.parametrize(("outliers", "remark"), [([-500], "1 at −500"), ([300, 400], "2 from 300 to 400")])
@pytest.mark.parametrize("commonest", [0, 400])
def test_far_outliers_get_a_bar_of_their_own(written, outliers, remark, commonest):
    canvas, bulk = blank(), [*np.repeat(np.arange(10), 10), *[5] * commonest]
    plot = draw_histogram(canvas, RECT, [*bulk, *outliers])
    assert plot.across(9) - plot.across(0) > 0.7 * plot.rect.width
    assert remark in written
    foot = pygame.surfarray.array3d(canvas.surface)[:, plot.rect.bottom - 1]
    assert (foot == DARK.bad).all(axis=1).any()


def test_two_outcomes_are_both_on_the_axis():
    plot = draw_histogram(blank(), RECT, [1] * 95 + [0] * 5)
    assert plot.x.low < 0 and plot.x.high > 1
