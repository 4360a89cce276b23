"""The chart of a comparison as a picture by itself."""

import pygame

from game.ui.canvas import Canvas
from game.ui.layout import Space
from game.ui.theme import DARK, HEADING, LIGHT, SMALL, Theme
from game.views.charts.chart import draw_chart
from game.views.charts.comparison import contest_chart, study_caption, study_chart
from solvers.experiments.contest import Contest
from solvers.experiments.study import Study


def comparison_picture(
    result: Study | Contest, measure: str, size: tuple[int, int], *, light: bool
) -> pygame.Surface:
    pygame.font.init()
    image = pygame.Surface(size)
    canvas = Canvas(image, Theme(LIGHT if light else DARK, min(image.width / 850, image.height / 480)))
    image.fill(canvas.colours.panel)
    space = Space(canvas, canvas.panel(image.get_rect(), 18))
    title = result.specs[0].problem.world.title
    canvas.text(title, space.top(24).midleft, size=HEADING, face="bold", width=space.rest.width)
    if isinstance(result, Study):
        canvas.paragraph(
            study_caption(result, measure), space.bottom(20), size=SMALL, colour=canvas.colours.muted
        )
        draw_chart(canvas, space.rest, study_chart(result, measure, canvas.colours))
    else:
        draw_chart(canvas, space.rest, contest_chart(result, measure, canvas.colours))
    return image
