"""The map of the campaign: every level with its stars, none of them locked."""

from collections.abc import Callable
from functools import partial

from pygame import Rect

from game.lessons.campaign import Level, chapters, levels, levels_of, next_level
from game.lessons.lesson import Lesson
from game.services.context import Context
from game.ui.dialogs import Dialog
from game.ui.frame import Ui
from game.ui.input import Control
from game.ui.layout import Space, columns
from game.ui.theme import SMALL
from game.views.stars import draw_stars
from solvers.teaching.goals.goal import MOST_STARS

_ROW_HEIGHT = 70


class LevelMap(Dialog):
    size = (1256, 696)
    holds_time = True

    def __init__(self, context: Context, begin: Callable[[Lesson, int], object]) -> None:
        context.progress.reload()
        self._stars = {level.key: context.progress.level(level.key).stars for level in levels()}
        super().__init__(
            f"All levels  ·  {sum(self._stars.values())} of {MOST_STARS * len(self._stars)} stars"
        )
        self._begin, self._next = begin, next_level(context.progress)

    def fill(self, ui: Ui, rect: Rect) -> None:
        widest = max(len(levels_of(chapter)) for chapter in chapters())
        with ui.scrolling("Chapters", rect, gap=6) as space:
            for number, chapter in enumerate(chapters(), start=1):
                row = Space(ui, space.top(_ROW_HEIGHT))
                heading = row.left(140)
                ui.paragraph(f"{number}. {chapter.title}", heading, face="bold", middle=True)
                ui.hint(heading, chapter.about)
                for level, place in zip(levels_of(chapter), columns(ui, row.rest, widest, 6), strict=False):
                    self._draw_level(ui, place, level)

    def _draw_level(self, ui: Ui, rect: Rect, level: Level) -> None:
        goal, colours = level.goal, ui.colours
        begin = partial(self.close, partial(self._begin, level.chapter, level.step))
        tip = level.chapter.steps[level.step].caption
        control = ui.add(Control(goal.title, rect, tip, activate=begin, id=f"level/{goal.name}"))
        ui.box(rect, colours.hover if ui.hovered(control) else colours.raised, 10)
        if self._next and level.key == self._next.key:
            ui.box(rect, colours.accent, 10, outline=2)
        inside = Space(ui, rect.inflate(-ui.px(14), -ui.px(6)), gap=0)
        foot = inside.bottom(20)
        ui.paragraph(goal.title, inside.rest, size=SMALL + 1, face="bold")
        ui.text(goal.verb, foot.midleft, size=SMALL - 1, colour=colours.muted)
        draw_stars(ui, (foot.right - ui.px(23), foot.centery), 14, self._stars[level.key])
