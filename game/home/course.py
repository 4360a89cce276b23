"""The home screen's lessons, each with how far it has been followed."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pygame import Rect

from game.home.cards import Cards, grid
from game.lessons.files import builtin_lessons, lesson_key, lessons_in, own_folder
from game.lessons.manager import LessonManager
from game.services.context import Context
from game.ui import icons
from game.ui.controls import button, button_width, progress_bar
from game.ui.frame import Ui
from game.ui.layout import Space
from game.ui.theme import HEADING, SMALL
from solvers.errors import InputError
from solvers.formats.reading import read_text
from solvers.text.tables import TomlTable, parse_toml

_CARD = (300, 56)  # the least width, and the height


class _Cover(NamedTuple):
    title: str
    about: str = ""
    steps: int = 0


class LessonCards:
    def __init__(self, context: Context, lessons: LessonManager) -> None:
        self._context, self._manager = context, lessons
        self._keys: dict[Path, str] = {}  # under which each lesson's place is kept
        self._covers: dict[Path, _Cover] = {}

    def refresh(self) -> None:
        paths = builtin_lessons() + lessons_in(own_folder())
        self._keys = {path: lesson_key(path) for path in paths}
        self._context.jobs.start("lessons", partial(_read, paths), partial(setattr, self, "_covers"))

    def draw(self, ui: Ui, space: Space, cards: Cards) -> None:
        heading = Space(ui, space.top(28))
        ui.text("Lessons", heading.rest.midleft, size=HEADING, face="bold")
        place = heading.right(button_width(ui, "Write a lesson", icons.PLUS))
        button(
            ui,
            place,
            "Write a lesson",
            self._manager.write_new,
            icon=icons.PLUS,
            tip="Open the lesson editor",
        )
        places = grid(ui, space, len(self._keys), *_CARD)
        for number, (place, path) in enumerate(zip(places, self._keys, strict=True), 1):
            self._draw_card(ui, place, cards, number, path)

    def _draw_card(self, ui: Ui, rect: Rect, cards: Cards, number: int, path: Path) -> None:
        colours, (title, about, steps) = ui.colours, self._covers.get(path, _Cover(path.stem))
        step, finished = self._context.progress.lesson(self._keys[path])
        room = cards.add(
            rect, title, partial(self._manager.open, path), tip=about or str(path), id=f"card/{path}"
        )
        inside = Space(ui, room.inflate(0, ui.px(12)), gap=10)
        badge = inside.left(30).center
        ui.disc(badge, 15, colours.good if finished else colours.raised)
        if finished:
            ui.icon(icons.CHECK, badge, 22, colours.panel)
        else:
            ui.text(str(number), badge, "center", size=HEADING, face="bold")
        if not finished and 0 < step < steps:
            place, count = inside.right(54), f"{step + 1} of {steps}"
            ui.text(count, place.center, "midbottom", size=SMALL, colour=colours.muted)
            progress_bar(ui, place.move(0, ui.px(9)), step / steps)
        ui.paragraph(title, inside.rest, face="bold", middle=True)


def _read(paths: Sequence[Path]) -> dict[Path, _Cover]:
    """Only what a card shows. Reading the steps would wait for the engine to load."""
    covers = {}
    for path in paths:
        with suppress(InputError):  # opening it will say what is wrong
            table = TomlTable(parse_toml(read_text(path)), "the lesson")
            title, about = table.get("title", str, path.stem), table.get("about", str, "")
            covers[path] = _Cover(title, about, len(table.get("step", list, [])))
    return covers
