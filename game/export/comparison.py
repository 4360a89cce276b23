"""The chart of a comparison or of an experiment as a picture by itself."""

from functools import partial

import pygame

from game.export.charts import chart_figure
from game.export.paper import Printable
from game.ui.canvas import Canvas
from game.ui.layout import Space, footnote
from game.ui.theme import DARK, DESIGN_SIZE, HEADING, LIGHT, PRINT, SMALL, Theme
from game.views.charts.chart import draw_chart
from game.views.charts.comparison import contest_chart, figure_footnote, study_caption, study_chart
from game.views.figure_view import FigureView
from solvers.experiments.contest import Contest
from solvers.experiments.figure import Figure
from solvers.experiments.measures import PICTURES
from solvers.experiments.study import Study


def comparison_picture(
    result: Study | Contest, measure: str, size: tuple[int, int], *, light: bool
) -> pygame.Surface:
    canvas, space = _page(result.specs[0].problem.world.title, size, light, (850, 480))
    if isinstance(result, Study):
        canvas.paragraph(
            study_caption(result, measure), space.bottom(20), size=SMALL, colour=canvas.colours.muted
        )
        draw_chart(canvas, space.rest, study_chart(result, measure, canvas.colours))
    else:
        draw_chart(canvas, space.rest, contest_chart(result, measure, canvas.colours))
    return canvas.surface


def experiment_picture(figure: Figure, measure: str, size: tuple[int, int], *, light: bool) -> pygame.Surface:
    experiment = figure.experiment
    title = " · ".join(filter(None, (experiment.title, experiment.figure)))
    canvas, space = _page(title, size, light, DESIGN_SIZE)
    height = min(canvas.paragraph_height(experiment.caption, space.rest.width), 3 * canvas.line_height())
    canvas.paragraph(experiment.caption, space.top_pixels(height))
    footnote(canvas, space, figure_footnote(figure, measure))
    FigureView().draw(canvas, space.rest, figure, measure)
    return canvas.surface


def comparison_figure(result: Study | Contest, measure: str) -> Printable:
    if isinstance(result, Study):
        return chart_figure(study_chart(result, measure, PRINT))
    return chart_figure(contest_chart(result, measure, PRINT))


def experiment_figure(figure: Figure, measure: str, blank: bool = False) -> Printable:
    draw = partial(FigureView(blank=blank).draw, figure=figure, measure=measure)
    return Printable((1180, 640) if measure in PICTURES else (900, 500), draw, figure.experiment.title)


def _page(title: str, size: tuple[int, int], light: bool, points: tuple[int, int]) -> tuple[Canvas, Space]:
    """A titled picture that is at least so many `points` wide and high, and the room left on it."""
    pygame.font.init()
    image = pygame.Surface(size)
    canvas = Canvas(image, Theme(LIGHT if light else DARK, min(size[0] / points[0], size[1] / points[1])))
    image.fill(canvas.colours.panel)
    space = Space(canvas, canvas.panel(image.get_rect(), 18))
    canvas.text(title, space.top(24).midleft, size=HEADING, face="bold", width=space.rest.width)
    return canvas, space
