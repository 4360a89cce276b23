"""The opening screen: lessons, the user's maps and the built-in worlds."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from time import perf_counter

from pygame import Rect, Surface

from game.lessons.files import builtin_lessons, lessons_in, own_folder, read_lesson
from game.lessons.lesson import Lesson
from game.scenes.base import Scene
from game.scenes.board_area import arrow_keys
from game.services.context import Context
from game.ui import icons
from game.ui.controls import button, button_width, card
from game.ui.frame import Ui
from game.ui.input import Action, Control
from game.ui.layout import Space, columns
from game.ui.theme import DARK, HEADING, SMALL, TITLE, Theme
from game.views.presenters import presenter_for
from game.views.world_view import thumbnail
from solvers.catalogue import MAZES, builtin_names, load_world
from solvers.errors import InputError
from solvers.worlds import World

_WORLD_CARD, _LESSON_CARD = (230, 184), (380, 46)  # the least width, and the height
_THUMBNAIL_SECONDS = 0.006  # a frame; the rest appear in the following frames


@dataclass
class WorldCard:
    source: str | Path
    world: World | None = None
    trouble: str = ""
    picture: Surface | None = None
    pictured_for: tuple[tuple[int, int], Theme] | None = field(default=None, repr=False)

    @property
    def title(self) -> str:
        return self.world.title if self.world else Path(self.source).name

    @property
    def kind(self) -> str:
        if self.world:
            return presenter_for(self.world).kind_and_size
        return "Needs a closer look" if self.trouble else ""


def _read(entries: Sequence[WorldCard]) -> None:
    for entry in entries:
        try:
            entry.world = load_world(entry.source)
        except InputError as error:
            entry.trouble = str(error)


def _read_lessons(paths: Sequence[Path]) -> dict[Path, Lesson | None]:
    lessons: dict[Path, Lesson | None] = dict.fromkeys(paths)
    for path in paths:
        with suppress(InputError):  # opening it will say what is wrong
            lessons[path] = read_lesson(path)
    return lessons


def _places(ui: Ui, space: Space, name: str, count: int, size: tuple[int, int]) -> list[Rect]:
    """Write a section's heading, and return the places of its cards."""
    ui.text(name, space.top(24).midleft, size=HEADING, face="bold", colour=ui.colours.muted)
    across, height = max(1, space.rest.width // ui.px(size[0])), size[1]
    return [place for _ in range(0, count, across) for place in columns(ui, space.top(height), across, 12)][
        :count
    ]


class Gallery(Scene):
    needs_problem = False

    def __init__(
        self, context: Context, open_file: Callable[[Path], object], teach: Action, windowed: bool
    ) -> None:
        super().__init__(context)
        self._open_file, self._teach = open_file, teach
        self._thumbnail_seconds = _THUMBNAIL_SECONDS if windowed else float("inf")
        self._mazes = [WorldCard(name) for name in MAZES]
        self._others = [WorldCard(name) for name in builtin_names() if name not in MAZES]
        self._own: list[WorldCard] | None = None
        self._lessons: dict[Path, Lesson | None] = {}
        self._thumbnails_until = 0.0
        self._cards: list[tuple[Control, Rect]] = []  # of the last frame

    def leave(self) -> None:
        self._own = None

    def update(self, elapsed: float) -> None:
        if self._own is None:
            self._own = [WorldCard(path) for path in self.context.documents.gallery_files()]
            entries = [entry for entry in (*self._mazes, *self._others, *self._own) if entry.world is None]
            self.context.jobs.start("gallery", partial(_read, entries), lambda _: None)
            self._lessons = {
                path: self._lessons.get(path) for path in builtin_lessons() + lessons_in(own_folder())
            }
            self.context.jobs.start(
                "lessons", partial(_read_lessons, list(self._lessons)), self._lessons.update
            )

    def draw(self, ui: Ui, rect: Rect) -> None:
        self._thumbnails_until = perf_counter() + self._thumbnail_seconds
        self._cards = []
        with ui.scrolling("Gallery", rect.inflate(-ui.px(20), 0), gap=10) as space:
            self._heading(ui, space.top(48))
            self._lesson_section(ui, space)
            self._world_section(ui, space, "Play Pac-Man", self._mazes)
            if self._own:
                self._world_section(ui, space, "Your maps", self._own)
            self._world_section(ui, space, "Watch a world being solved", self._others)
        arrow_keys(ui, lambda _: ui.input.focus_on(self._cards[0][0]), "Arrows move among the cards")
        ui.shortcut("page down", "Go on with the lesson, or begin the first", self._teach)

    def _choice(self, ui: Ui, rect: Rect, name: str, source: str | Path, choose: Action, tip: str) -> Rect:
        """A card from which the arrow keys lead to its neighbours. Returns the room inside it."""

        def move(across: int, down: int) -> None:
            ways = [
                (complex(place.left - rect.left, place.top - rect.top) / complex(across, down), control)
                for control, place in self._cards
            ]
            if ahead := [
                (way.real, abs(way.imag), each)
                for way, each in ways
                if way.real > 0 and (down or not way.imag)
            ]:
                ui.input.focus_on(min(ahead, key=lambda found: found[:2])[2])

        inside = card(ui, rect, name, choose, tip=tip, id=f"card/{source}")
        ui.last_control.nudge = move
        self._cards.append((ui.last_control, rect))
        return inside

    def _heading(self, ui: Ui, rect: Rect) -> None:
        row = Space(ui, rect.inflate(0, -ui.px(8)))
        place = row.right(button_width(ui, "Open a file…", icons.FOLDER))
        button(ui, place, "Open a file…", self.context.documents.ask_to_open, icon=icons.FOLDER)
        place = row.right(button_width(ui, "Draw your own"))
        button(
            ui,
            place,
            "Draw your own",
            self.context.documents.ask_for_new,
            tip="A new Pac-Man maze, grid, track or graph",
        )
        ui.text("Pick a lesson, a game or a world", row.rest.midleft, size=TITLE, face="bold")

    def _world_section(self, ui: Ui, space: Space, name: str, entries: Sequence[WorldCard]) -> None:
        for place, entry in zip(_places(ui, space, name, len(entries), _WORLD_CARD), entries, strict=True):
            self._card(ui, place, entry)

    def _lesson_section(self, ui: Ui, space: Space) -> None:
        places = _places(ui, space, "Lessons", len(self._lessons), _LESSON_CARD)
        for number, (place, (path, lesson)) in enumerate(zip(places, self._lessons.items(), strict=True), 1):
            title, tip = (lesson.title, lesson.about) if lesson else (path.stem, "")
            choose = partial(self._open_file, path)
            inside = Space(ui, self._choice(ui, place, title, path, choose, tip or str(path)), gap=10)
            badge = inside.left(30).center
            ui.disc(badge, 15, DARK.accent)
            ui.text(str(number), badge, "center", size=HEADING, face="bold", colour=DARK.on_accent)
            ui.text(title, inside.rest.midleft, face="bold", width=inside.rest.width)

    def _card(self, ui: Ui, rect: Rect, entry: WorldCard) -> None:
        colours = ui.colours
        tip = entry.trouble or (entry.world.about if entry.world else "") or str(entry.source)
        choose = partial(self.context.documents.open, entry.source)
        inside = Space(ui, self._choice(ui, rect, entry.title, entry.source, choose, tip), gap=0)
        if not rect.colliderect(ui.surface.get_clip()):
            return
        ui.text(entry.kind, inside.bottom(20).midleft, size=SMALL, colour=colours.muted)
        ui.text(entry.title, inside.bottom(22).midleft, face="bold", width=inside.rest.width)
        inside.bottom(6)
        wanted = (inside.rest.size, ui.theme)
        if entry.world and entry.pictured_for != wanted and perf_counter() < self._thumbnails_until:
            entry.picture, entry.pictured_for = thumbnail(entry.world, *wanted), wanted
        if entry.picture and entry.pictured_for == wanted:
            ui.surface.blit(entry.picture, inside.rest)
