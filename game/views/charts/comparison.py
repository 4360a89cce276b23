"""The charts that hold several algorithms against one another."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from game.ui.theme import Palette
from game.views.charts.chart import Chart, Reference, Series, series_colours
from game.views.charts.learning import greedy_series, lowest_worth_showing, online_series
from solvers.agents.readout import recent_results
from solvers.experiments.contest import Contest, Period
from solvers.experiments.figure import Figure
from solvers.experiments.lineups import RunSpec
from solvers.experiments.measures import LOGGED, OF_SNAPSHOTS, Measure, describe
from solvers.experiments.study import CONFIDENCE, Study
from solvers.learning.grading import Sample
from solvers.runs.units import Unit

MEASURES = {name: describe(name) for name in ("error", *LOGGED, "greedy", "rms-error")} | {
    "estimate": Measure("Estimate", "Own estimate of the start's value")
}

_LOG_FROM = 100_000  # ticks: beyond it, a linear axis would squeeze all the learning against its left edge
_MOST_POINTS = 100


def contest_chart(
    contest: Contest, measure: str, palette: Palette, samples: Sequence[Sequence[Sample]] = ()
) -> Chart:
    """One measure against work done. "greedy" and "rms-error" need each run's `samples`."""
    series = []
    for index, (spec, timeline) in enumerate(zip(contest.specs, contest.timelines, strict=True)):
        colour, curves = series_colours(palette)[index], timeline.whole_curves()
        edits = [period.run_ticks[index] for period in contest.periods[1:]]
        if measure == "estimate":
            line = Series(
                spec.label, contest.sampled_ticks, [row[index] for row in contest.start_values], colour
            )
        elif measure == "error":
            line = Series(spec.label, curves.ticks, curves.means["error"], colour)
        elif measure == "greedy":
            line = greedy_series(samples[index], spec.label, colour, by_steps=True)
        elif measure == "rms-error":
            errors = [np.nan if each.grade.error is None else each.grade.error for each in samples[index]]
            line = Series(spec.label, [each.tick for each in samples[index]], errors, colour)
        elif measure in ("won", "score"):
            recent = recent_results(curves, edits)
            means = 100 * recent.won if measure == "won" else recent.score
            shown = np.unique(np.linspace(0, len(means) - 1, min(len(means), _MOST_POINTS), dtype=int))
            line = Series(spec.label, curves.ticks[shown], means[shown], colour)
        else:
            measured = curves._replace(means={"return": curves.means[measure]})
            line = online_series(measured, spec.label, colour, by_steps=True, edits=edits)
        if measure != "estimate":
            line = _on_contest_clock(line, contest, index)
        series.append(line._replace(width=2.2, dashed=index == 3))
    return _chart(
        series,
        contest.specs,
        contest.periods,
        measure,
        palette,
        x_label=" or ".join(f"{name}s" for name in contest.tick_names),
        log_x=contest.end > _LOG_FROM and Unit.ROUND not in contest.units,
        cursor=contest.tick if contest.tick < contest.end else None,
    )


def _on_contest_clock(line: Series, contest: Contest, index: int) -> Series:
    """A line over a run's own ticks, with a gap wherever the run was done and waited for an edit."""
    ticks = contest.contest_ticks(index, line.x)
    gaps = np.flatnonzero(np.diff(ticks - np.asarray(line.x))) + 1
    values = np.asarray(line.y, np.float64)
    return line._replace(x=np.insert(ticks, gaps, ticks[gaps]), y=np.insert(values, gaps, np.nan))


def study_chart(study: Study, measure: str, palette: Palette) -> Chart:
    series = []
    for index, spec in enumerate(study.specs):
        band = study.band(index, measure)
        mean, low, high = (100 * each.clip(0, 1) if measure == "won" else each for each in band[:3])
        series.append(
            Series(
                spec.label,
                study.marks,
                mean,
                series_colours(palette)[index],
                low,
                high,
                dashed=index == 3,
            )
        )
    optima = [spec.optimal_start_value for spec in study.specs]
    return _chart(
        series,
        study.specs,
        [Period(0, [0] * len(optima), optima)],
        measure,
        palette,
        x_label=study.specs[0].algorithm.units[Unit.ROUND],
    )


def study_caption(study: Study, measure: str) -> str:
    learners = range(len(study.specs))
    done = min(map(study.seeds_done, learners))
    if not done:
        return "No seed has finished for every learner."
    seeds = f"{done:,} seeds" if done == study.seeds else f"{done:,} of {study.seeds:,} seeds"
    left_out = [study.seeds_done(index) - int(study.band(index, measure).counted[-1]) for index in learners]
    aside = f"Seeds worth −∞ are left out while a minority: {' and '.join(map(str, left_out))} at the end."
    any_left_out = any(
        (study.band(index, measure).counted < study.seeds_done(index)).any() for index in learners
    )
    asides = study.divergences() or ([aside] if any_left_out else [])
    mean = f"Mean of {seeds}, with its {CONFIDENCE:.0%} confidence band."
    return " ".join([mean, *asides, *study.exploring_starts()])


def figure_footnote(figure: Figure, measure: str) -> str:
    if not figure.study or measure in OF_SNAPSHOTS:
        return "One run." if figure.conditions.learns else ""
    done, runs = figure.runs_done, figure.experiment.runs
    if not done:  # some curves may be whole already
        return "Curves are still being added."
    counted = f"{runs:,} runs" if done == runs else f"{done:,} of {runs:,} runs"
    mean = f"Mean of {counted}, with its {CONFIDENCE:.0%} confidence band."
    return " ".join([mean if runs > 1 else "One run.", *figure.notes()])


def _optimum_lines(periods: Sequence[Period], palette: Palette) -> list[Reference]:
    """One for each different γ. It steps where an edit changed the optimum."""
    lines: list[Reference] = []
    for optima in dict.fromkeys(zip(*(period.optima for period in periods), strict=True)):
        steps = zip(periods[1:], pairwise(optima), strict=True)
        earlier = [(period.begins, old) for period, (old, new) in steps if old != new]
        lines.append(Reference("" if lines else "optimum", optima[-1], palette.muted, earlier))
    return lines


def _chart(
    series: Sequence[Series],
    specs: Sequence[RunSpec],
    periods: Sequence[Period],
    measure: str,
    palette: Palette,
    *,
    x_label: str,
    log_x: bool = False,
    cursor: int | None = None,
) -> Chart:
    references, floor = [], None
    known = all(spec.problem.has_model for spec in specs)
    if known and measure == "score" and all(spec.problem.world.gamma == 1 for spec in specs):
        references = _optimum_lines(periods, palette)  # a discounted value would be no score
    elif known and measure in ("return", "greedy", "estimate"):
        references = _optimum_lines(periods, palette)
        floor = lowest_worth_showing(series, float(np.min([period.optima for period in periods])))
    if measure == "error":
        floor = min(spec.settings.named()["tolerance"] for spec in specs) / 10
    return Chart(
        series=series,
        references=references,
        x_label=x_label,
        y_label=MEASURES[measure].axis + (", %" if MEASURES[measure].share else ""),
        log_x=log_x,
        log_y=measure in ("error", "steps"),
        y_range=(0, 100) if measure == "won" else (floor, None),
        y_covers=(0, 100) if measure == "won" else (),
        cursor=cursor,
        empty="Nothing to draw yet",
    )
