"""The charts that hold several algorithms against one another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from game.ui.theme import Palette
from game.views.chart import Chart, Reference, Series, series_colours
from game.views.learning_chart import greedy_series, lowest_worth_showing, online_series
from solvers.comparing.contest import Contest
from solvers.comparing.lineups import Lane
from solvers.comparing.study import CONFIDENCE, Study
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
            line = online_series(
                curves._replace(means={"return": curves.means[measure]}), lane.label, colour, by_steps=True
            )
        series.append(line._replace(width=2.2, dashed=index == 3))
    return _chart(
        series,
        contest.lanes,
        measure,
        palette,
        x_label=contest.units[Unit.TICK].replace(" or", "s or") + "s",
        log_x=contest.end > _LOG_FROM and Unit.ROUND not in contest.units,
        cursor=contest.tick if contest.tick < contest.end else None,
    )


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
    return _chart(series, study.lanes, measure, palette, x_label="episode")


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


def _chart(
    series: Sequence[Series],
    lanes: Sequence[Lane],
    measure: str,
    palette: Palette,
    *,
    x_label: str,
    log_x: bool = False,
    cursor: int | None = None,
) -> Chart:
    references, floor = [], None
    if measure not in ("error", "steps"):
        problems = dict.fromkeys(lane.problem for lane in lanes)
        optima = [start_value(problem.model, problem.optimum.values) for problem in problems]
        references = [Reference("" if i else "optimum", best, palette.muted) for i, best in enumerate(optima)]
        floor = lowest_worth_showing(series, float(np.min(optima)))
    if measure == "error":
        floor = min(lane.settings.tolerance for lane in lanes) / 10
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
