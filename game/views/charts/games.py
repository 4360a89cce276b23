"""The charts of an agent that plays a maze: its wins and its score."""

from game.ui.theme import Colour, Palette
from game.views.charts.chart import Chart, Reference, Series
from solvers.agents.readout import RecentResults
from solvers.mdp import Floats

_MOST_POINTS = 100
_LOG_FROM = 2000  # games


def wins_chart(results: RecentResults, palette: Palette, game: int | None) -> Chart:
    """`game` marks the present moment of a run that has been rewound."""
    return Chart(
        series=[_series(results, "% won, by game", 100 * results.won, palette.accent)],
        y_covers=(0, 100),
        y_range=(0, 100),
        log_x=bool(results.games[-1] > _LOG_FROM),
        cursor=game,
    )


def score_chart(results: RecentResults, optimum: float | None, palette: Palette, game: int | None) -> Chart:
    return Chart(
        series=[_series(results, "score", results.score, palette.blue)],
        references=[] if optimum is None else [Reference("optimum", optimum, palette.good)],
        log_x=bool(results.games[-1] > _LOG_FROM),
        cursor=game,
    )


def _series(results: RecentResults, label: str, means: Floats, colour: Colour) -> Series:
    shown = slice((len(means) - 1) % (every := len(means) // _MOST_POINTS + 1), None, every)
    return Series(label, results.games[shown], means[shown], colour, width=2.5)
