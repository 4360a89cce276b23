"""The charts that hold several algorithms against one another."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from game.ui.theme import Palette
from game.views.charts.chart import Chart, Reference, Series, series_colours
from game.views.charts.learning import greedy_series, lowest_worth_showing, online_series
from solvers.experiments.contest import Contest, Leg
from solvers.experiments.lineups import Lane
from solvers.experiments.study import CONFIDENCE, Study
from solvers.learning.grading import Sample
from solvers.mdp import start_value
from solvers.runs.units import Unit


class Measure(NamedTuple):
    tab: str
    axis: str


MEASURES = {
    "error": Measure("Error", "Largest error against V*"),
    "return": Measure("Earned", "Return of an episode"),
    "steps": Measure("Length", "Steps in an episode"),
    "greedy": Measure("Greedy", "Exact value of the greedy policy"),
    "estimate": Measure("Estimate", "Own estimate of the start's value"),
}

_LOG_FROM = 100_000  # ticks: beyond it, a linear axis would squeeze all the learning against its left edge


def contest_chart(
    contest: Contest, measure: str, palette: Palette, samples: Sequence[Sequence[Sample]] = ()
) -> Chart:
    """One measure against work done. "greedy" needs each lane's `samples`."""
    series = []
    for index, (lane, timeline) in enumerate(zip(contest.lanes, contest.timelines, strict=True)):
        colour, curves = series_colours(palette)[index], timeline.whole_curves()
        if measure == "estimate":
            line = Series(
                lane.label, contest.sampled_ticks, [row[index] for row in contest.start_values], colour
            )
        elif measure == "error":
            line = Series(lane.label, curves.ticks, curves.means["error"], colour)
        elif measure == "greedy":
            line = greedy_series(samples[index], lane.label, colour, by_steps=True)
        else:
            measured = curves._replace(means={"return": curves.means[measure]})
            edits = [leg.run_ticks[index] for leg in contest.legs[1:]]
            line = online_series(measured, lane.label, colour, by_steps=True, edits=edits)
        if measure != "estimate":
            line = _on_contest_clock(line, contest, index)
        series.append(line._replace(width=2.2, dashed=index == 3))
    return _chart(
        series,
        contest.lanes,
        contest.legs,
        measure,
        palette,
        x_label=contest.units[Unit.TICK].replace(" or", "s or") + "s",
        log_x=contest.end > _LOG_FROM and Unit.ROUND not in contest.units,
        cursor=contest.tick if contest.tick < contest.end else None,
    )


def _on_contest_clock(line: Series, contest: Contest, lane: int) -> Series:
    """A line over a run's own ticks, with a gap wherever the run was done and waited for an edit."""
    ticks = contest.contest_ticks(lane, line.x)
    gaps = np.flatnonzero(np.diff(ticks - np.asarray(line.x))) + 1
    values = np.asarray(line.y, np.float64)
    return line._replace(x=np.insert(ticks, gaps, ticks[gaps]), y=np.insert(values, gaps, np.nan))


def study_chart(study: Study, measure: str, palette: Palette) -> Chart:
    series = []
    for index, lane in enumerate(study.lanes):
        band = study.band(index, measure)
        series.append(
            Series(
                lane.label,
                study.marks,
                band.mean,
                series_colours(palette)[index],
                band.low,
                band.high,
                dashed=index == 3,
            )
        )
    optima = [start_value(lane.problem.model, lane.problem.optimum.values) for lane in study.lanes]
    return _chart(
        series, study.lanes, [Leg(0, [0] * len(optima), optima)], measure, palette, x_label="episode"
    )


def study_caption(study: Study, measure: str) -> str:
    lanes = range(len(study.lanes))
    done = min(map(study.seeds_done, lanes))
    if not done:
        return "No seed has finished for every learner."
    seeds = f"{done:,} seeds" if done == study.seeds else f"{done:,} of {study.seeds:,} seeds"
    left_out = [study.seeds_done(lane) - int(study.band(lane, measure).counted[-1]) for lane in lanes]
    aside = f" Seeds worth −∞ are left out while a minority: {' and '.join(map(str, left_out))} at the end."
    any_left_out = any((study.band(lane, measure).counted < study.seeds_done(lane)).any() for lane in lanes)
    return f"Mean of {seeds}, with its {CONFIDENCE:.0%} confidence band." + aside * any_left_out


def _optimum_lines(legs: Sequence[Leg], palette: Palette) -> list[Reference]:
    """One for each different γ. It steps where an edit changed the optimum."""
    lines: list[Reference] = []
    for optima in dict.fromkeys(zip(*(leg.optima for leg in legs), strict=True)):
        steps = zip(legs[1:], pairwise(optima), strict=True)
        earlier = [(leg.begins, old) for leg, (old, new) in steps if old != new]
        lines.append(Reference("" if lines else "optimum", optima[-1], palette.muted, earlier))
    return lines


def _chart(
    series: Sequence[Series],
    lanes: Sequence[Lane],
    legs: Sequence[Leg],
    measure: str,
    palette: Palette,
    *,
    x_label: str,
    log_x: bool = False,
    cursor: int | None = None,
) -> Chart:
    references, floor = [], None
    if measure not in ("error", "steps"):
        references = _optimum_lines(legs, palette)
        floor = lowest_worth_showing(series, float(np.min([leg.optima for leg in legs])))
    if measure == "error":
        floor = min(lane.settings.named()["tolerance"] for lane in lanes) / 10
    return Chart(
        series=series,
        references=references,
        x_label=x_label,
        y_label=MEASURES[measure].axis,
        log_x=log_x,
        log_y=measure in ("error", "steps"),
        y_range=(floor, None),
        cursor=cursor,
        empty="Nothing to draw yet",
    )
