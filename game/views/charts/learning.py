"""The chart of a learner: what it earns, what its greedy policy is worth, and the optimum."""

from collections.abc import Sequence

import numpy as np

from game.ui.figures import digits_to_tell_apart, figure
from game.ui.theme import Colour, Palette
from game.views.charts.chart import Chart, Reference, Series
from solvers.learning.grading import Grade, Sample, finishing_share
from solvers.mdp import Ints
from solvers.runs.run import Curves

_MOST_POINTS = 50
_LOG_FROM = 2000  # episodes: beyond it, a linear axis would squeeze all the learning against its left edge


def online_series(
    curves: Curves, label: str, colour: Colour, by_steps: bool = False, edits: Sequence[float] = ()
) -> Series:
    """The mean discounted return, over stretches of episodes long enough to show the trend.

    A stretch ends at each x in `edits`, so that the returns of two worlds are not averaged together.
    """
    places = curves.ticks if by_steps else curves.rounds
    stretch = 1 << (len(places) // _MOST_POINTS).bit_length()
    firsts = np.union1d(np.arange(0, len(places), stretch), np.searchsorted(places, edits, side="right"))
    firsts = firsts[firsts < len(places)]
    episodes = curves.counts
    means = np.add.reduceat(curves.means["return"] * episodes, firsts) / np.add.reduceat(episodes, firsts)
    ends = np.append(firsts, len(places))[1:] - 1
    return Series(label, places[ends], means, colour, width=1.5)


def greedy_series(samples: Sequence[Sample], label: str, colour: Colour, by_steps: bool = False) -> Series:
    latest_at = {each.tick if by_steps else each.episode: each.grade.value for each in samples if each.tick}
    places: Ints = np.array(list(latest_at), np.int64)
    return Series(label, places, list(latest_at.values()), colour, width=2.5)


def lowest_worth_showing(series: Sequence[Series], optimum: float) -> float | None:
    """A floor for the axis. Early episodes can be a thousand times worse than the rest, and flatten it."""
    gaps, lowest, highest = [0.0], optimum, optimum
    for each in series:
        values = np.asarray(each.y, np.float64)
        if len(finite := values[np.isfinite(values)]):
            gaps.append(optimum - np.median(finite[len(finite) // 2 :]))
            lowest, highest = min(lowest, finite.min()), max(highest, finite.max())
    depth = max(3 * max(gaps), 1.5 * abs(optimum), highest - optimum)
    # A floor hides something, so it has to gain at least half of the chart's height.
    return optimum - depth if np.isfinite(optimum) and max(gaps) and optimum - lowest > 2 * depth else None


def _optimum_line(
    samples: Sequence[Sample], present: float | None, last_episode: int, colour: Colour
) -> Reference:
    """The optimum of the world that each episode ran in. `present` is that of an edit not yet sampled."""
    optima = [(each.episode, each.grade.optimum) for each in samples]
    if present is not None:
        optima.append((last_episode, present))
    levels = np.array([level for _, level in optima])
    changes = np.flatnonzero(~np.isclose(levels[:-1], levels[1:], equal_nan=True))
    earlier = [(optima[index + 1][0], optima[index][1]) for index in changes]
    return Reference("optimum", optima[-1][1], colour, earlier)


def learning_chart(
    curves: Curves,
    samples: Sequence[Sample],
    optimum: float,
    palette: Palette,
    episode: int | None = None,
    graded: str = "greedy policy",
) -> Chart:
    """`optimum` is that of the present moment, which `episode` marks when the run has been rewound."""
    last_episode = int(max([0, *curves.rounds[-1:], *(each.episode for each in samples[-1:])]))
    present = optimum if episode is None or not samples else None
    best = _optimum_line(samples, present, last_episode, palette.good)
    series = (
        online_series(curves, "earned", palette.blue, edits=[x for x, _ in best.earlier]),
        greedy_series(samples, graded, palette.bad),
    )
    return Chart(
        series=series,
        references=[best],
        x_label="episode",
        log_x=last_episode > _LOG_FROM,
        y_range=(lowest_worth_showing(series, min(best.levels)), None),
        cursor=None if episode is None else max(episode, 1),
    )


def error_chart(samples: Sequence[Sample], palette: Palette, episode: int | None = None) -> Chart:
    """How far a predictor's values are from the exact ones."""
    errors = {each.episode: each.grade.error for each in samples}
    log_x = max(errors, default=0) > _LOG_FROM
    if log_x:
        errors.pop(0, None)
    return Chart(
        series=[
            Series("RMS error", list(errors), np.array([*errors.values()], float), palette.bad, width=2.5)
        ],
        x_label="episode",
        log_x=log_x,
        y_range=(0, None),
        y_covers=[0],
        empty="No episode has ended yet",
        cursor=None if episode is None else max(episode, 1),
    )


def verdict(grade: Grade, graded: str = "greedy policy") -> str:
    """How the policy stands against the optimum, or a predictor's values against the truth, in one line."""
    if grade.error is not None:
        return (
            "RMS error: no value is finite"
            if np.isnan(grade.error)
            else f"RMS error: {figure(grade.error, 3)}"
        )
    return f"{graded.capitalize()}: {_standing(grade)}"


def _standing(grade: Grade) -> str:
    starts, value = len(grade.starts), figure(grade.value)
    if grade.optimal_starts == starts:
        return f"{value}, optimal"
    if starts > 1 and grade.optimal_starts:
        return f"{value}, optimal from {grade.optimal_starts} of {starts} starts"
    if grade.value == -np.inf:
        return f"−∞, it finishes {finishing_share(grade)} of the time"
    digits = digits_to_tell_apart(grade.value, grade.optimum, 2, 9)
    return f"{figure(grade.value, digits)}; the best is {figure(grade.optimum, digits)}"
