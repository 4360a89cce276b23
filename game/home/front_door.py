"""The top of the home screen: Start or Continue, and the campaign's chapters with their stars."""

from collections.abc import Sequence
from functools import partial

from pygame import Rect

from game.home.cards import Cards
from game.home.chase import draw_chase
from game.lessons.campaign import Level, chapters, levels_of, next_level
from game.lessons.lesson import Lesson
from game.lessons.level_map import LevelMap
from game.lessons.manager import LessonManager
from game.services.context import Context
from game.ui import icons
from game.ui.controls import button
from game.ui.frame import Ui
from game.ui.input import Control
from game.ui.layout import Space, centred, columns
from game.ui.theme import BODY, DARK, HEADING, SMALL, TITLE, mix
from game.views.stars import STAR
from solvers.teaching.goals.goal import MOST_STARS

_HEIGHT, _CHAPTER_HEIGHT = 150, 70


class FrontDoor:
    def __init__(self, context: Context, lessons: LessonManager) -> None:
        self._context, self._lessons = context, lessons
        self._chapters: Sequence[Lesson] = ()  # until they have been read
        context.jobs.start("chapters", chapters, partial(setattr, self, "_chapters"))

    def draw(self, ui: Ui, space: Space, cards: Cards) -> None:
        inside = Space(ui, ui.panel(space.top(_HEIGHT), 20), gap=16)
        words = Space(ui, inside.left(690), gap=12)
        ui.text("Can you play as well as the optimal policy?", words.top(36).midleft, size=TITLE, face="bold")
        row = Space(ui, words.rest, gap=18)
        upcoming = next_level(self._context.progress) if self._chapters else None
        self._draw_start(ui, row.left(230), cards, upcoming)
        place = row.right(120)
        button(ui, centred(ui, place, 120, 40), "All levels", self._show_map, tip="Open any level")
        cards.include(place)
        if self._chapters:
            self._draw_upcoming(ui, centred(ui, row.rest, 999, 48), upcoming)
        draw_chase(ui, inside.rest)
        places = columns(ui, space.top(_CHAPTER_HEIGHT), max(len(self._chapters), 1), 10)
        widest = max((ui.measure(each.title, BODY, "bold") for each in self._chapters), default=0)
        sizes = (BODY,) if widest <= places[0].width - ui.px(24) else (SMALL, SMALL - 1)  # alike on all cards
        for number, (place, chapter) in enumerate(zip(places, self._chapters, strict=False), 1):
            self._draw_chapter(ui, place, cards, number, chapter, sizes)

    def _stars(self, level: Level) -> int:
        return self._context.progress.level(level.key).stars

    def _play(self, level: Level | None) -> None:
        player = self._lessons.player
        if level is None:
            self._show_map()
        elif player and player.step is level.chapter.steps[level.step]:
            player.resume()  # with the attempt as it was left
        else:
            self._lessons.begin(level.chapter, level.step)

    def _show_map(self) -> None:
        self._context.show(LevelMap(self._context, self._lessons.begin))

    def _draw_start(self, ui: Ui, rect: Rect, cards: Cards, upcoming: Level | None) -> None:
        progress = self._context.progress
        label = "Continue" if progress.has_stars or progress.last_level else "Start"
        tip = "Play the next level" if upcoming else "Play the campaign"
        control = ui.add(
            Control(label, rect, tip, "return", lambda: self._play(next_level(progress)), id="start")
        )
        cards.include(rect)
        ui.box(rect, mix(DARK.accent, DARK.text, 0.3 * ui.hovered(control)), 14)
        at = (rect.centerx + ui.px(18), rect.centery)
        written = ui.text(label, at, "center", size=TITLE, face="bold", colour=DARK.on_accent)
        ui.icon(icons.PLAY, (written.left - ui.px(24), rect.centery), 32, DARK.on_accent)

    def _draw_upcoming(self, ui: Ui, rect: Rect, level: Level | None) -> None:
        above, below = "Every level is done", "Now for all the stars"
        if level:
            above, below = level.goal.title, f"{level.chapter.title}, level {level.step + 1}"
        ui.text(above, rect.topleft, "topleft", size=HEADING, face="bold", width=rect.width)
        ui.text(below, rect.bottomleft, "bottomleft", colour=ui.colours.muted, width=rect.width)

    def _draw_chapter(
        self, ui: Ui, rect: Rect, cards: Cards, number: int, chapter: Lesson, sizes: tuple[int, ...]
    ) -> None:
        """It opens its first level with the fewest stars."""
        own = levels_of(chapter)
        play = partial(self._play, min(own, key=self._stars, default=None))
        tip = f"Chapter {number}. {chapter.about}"
        inside = cards.add(rect, chapter.title, play, tip=tip, id=f"chapter/{number}")
        colours, space, stars = ui.colours, Space(ui, inside, gap=2), [self._stars(level) for level in own]
        ui.text(chapter.title, space.top(22).midleft, size=sizes, face="bold", width=inside.width)
        row = Space(ui, space.rest, gap=4)
        ui.icon(STAR, row.left(18).center, 18, icons.LOGO_COLOUR if any(stars) else colours.line)
        if all(stars):
            ui.icon(icons.CHECK, row.right(18).center, 20, colours.good)
        tally = f"{sum(stars)} / {MOST_STARS * len(stars)}"
        ui.text(tally, row.rest.midleft, colour=colours.text if any(stars) else colours.muted)
