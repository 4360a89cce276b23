"""The home screen's worlds and experiments, one shelf at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from time import perf_counter

from pygame import Rect, Surface

from game.home.cards import Cards, grid
from game.home.shelves import Shelf, by_chapter, by_subject
from game.services.context import Context
from game.services.experiments import open_experiment
from game.ui import icons
from game.ui.controls import button, button_width
from game.ui.frame import Ui
from game.ui.input import Action, Control
from game.ui.layout import Space, columns
from game.ui.theme import BODY, HEADING, SMALL, Theme
from game.views.presenters import presenter_for
from game.views.world_view import thumbnail
from solvers.catalogue import load_world
from solvers.errors import InputError
from solvers.experiments.files import Listed, list_experiments, read_experiment
from solvers.worlds import World

_WORLD_CARD = (200, 168)  # the least width, and the height
_CHIP_SQUEEZE = 8  # points of its padding that a chip can give up
_EXPERIMENTS_ACROSS, _BESIDES_CAPTION = 2, 74
_THUMBNAIL_SECONDS = 0.006  # a frame; the rest appear in the following frames
_WORLDS, _BOOK = "Worlds", "Sutton and Barto's experiments"


@dataclass
class _WorldCard:
    source: str | Path
    world: World | None = None
    trouble: str = ""
    picture: Surface | None = None
    pictured_for: tuple[tuple[int, int], Theme] | None = None


def _read(entries: Sequence[_WorldCard]) -> None:
    for entry in entries:
        try:
            entry.world = load_world(entry.source)
        except InputError as error:
            entry.trouble = str(error)


class Library:
    """A shelf's worlds are read when it is first shown, so that the launch waits for few."""

    def __init__(self, context: Context, windowed: bool) -> None:
        self._context = context
        self._thumbnail_seconds = _THUMBNAIL_SECONDS if windowed else float("inf")
        self._thumbnails_until = 0.0
        self._sections: dict[str, list[Shelf]] = {_WORLDS: [], _BOOK: []}
        self._section = _WORLDS
        self._chosen: dict[str, str] = {}  # a shelf's id, by section
        self._cards: dict[str | Path, _WorldCard] = {}

    @property
    def shelf(self) -> Shelf:
        shelves = self._sections[self._section] or [Shelf("", "")]
        return next((each for each in shelves if each.id == self._chosen.get(self._section)), shelves[0])

    def refresh(self) -> None:
        """The user's files may have changed."""
        self._sections[_WORLDS] = by_subject(self._context.documents.gallery_files())
        self._cards = {source: card for source, card in self._cards.items() if isinstance(source, str)}
        if self._section == _BOOK:
            self._open_section(_BOOK)

    def update(self) -> None:
        if unread := [_WorldCard(source) for source in self.shelf.worlds if source not in self._cards]:
            self._cards |= {card.source: card for card in unread}
            self._context.jobs.start(("shelf", id(unread[0])), partial(_read, unread), lambda _: None)

    def _open_section(self, name: str) -> None:
        self._section = name
        if name == _BOOK:
            self._context.jobs.start(
                "experiments",
                list_experiments,
                lambda found: self._sections.update({_BOOK: by_chapter(found)}),
            )
            self._context.jobs.hurry("experiments")

    def draw(self, ui: Ui, space: Space, cards: Cards) -> None:
        self._thumbnails_until = perf_counter() + self._thumbnail_seconds
        self._draw_heading(ui, space.top(34), cards)
        self._draw_chips(ui, space, cards)
        shelf = self.shelf
        for first in range(0, len(shelf.experiments), _EXPERIMENTS_ACROSS):
            self._draw_experiments(ui, space, cards, shelf.experiments[first : first + _EXPERIMENTS_ACROSS])
        for place, source in zip(grid(ui, space, len(shelf.worlds), *_WORLD_CARD), shelf.worlds, strict=True):
            self._draw_world(ui, place, cards, self._cards.get(source) or _WorldCard(source))

    def _draw_heading(self, ui: Ui, rect: Rect, cards: Cards) -> None:
        row, colours, documents = Space(ui, rect), ui.colours, self._context.documents
        for name in self._sections:
            place, chosen = (
                row.left(ui.measure(name, HEADING, "bold") / ui.theme.scale + 16),
                name == self._section,
            )
            control = ui.add(Control(name, place, activate=partial(self._open_section, name)))
            cards.include(place)
            ink = colours.text if chosen or ui.hovered(control) else colours.muted
            written = ui.text(name, place.midleft, size=HEADING, face="bold", colour=ink)
            line = Rect(written.left, place.bottom - ui.px(3), written.width, ui.px(3))
            ui.box(line, colours.accent if chosen else colours.line, 2)
        opening = row.right(button_width(ui, "Open a file…", icons.FOLDER))
        drawing, tip = (
            row.right(button_width(ui, "Draw your own")),
            "A new Pac-Man maze, grid, track or graph",
        )
        button(ui, drawing, "Draw your own", documents.ask_for_new, tip=tip)
        cards.include(drawing)
        button(ui, opening, "Open a file…", documents.ask_to_open, icon=icons.FOLDER)
        cards.include(opening)

    def _draw_chips(self, ui: Ui, space: Space, cards: Cards) -> None:
        """They close up a little, if that keeps them on one row and so the cards in view."""
        shelves, first = self._sections[self._section], space.top(32)
        widths = [button_width(ui, shelf.label) - 4 for shelf in shelves]
        spare = (first.width / ui.theme.scale - sum(widths)) // max(len(shelves), 1) - 1  # for each
        gap = min(spare, 6) if spare >= -_CHIP_SQUEEZE else 6
        row = Space(ui, first, gap=max(gap, 0))
        for shelf, full_width in zip(shelves, widths, strict=True):
            width = full_width + min(gap, 0)
            if ui.px(width) > row.rest.width:
                row = Space(ui, space.top(32), gap=6)
            place, chosen = row.left(width), shelf is self.shelf
            choose: Action = partial(self._chosen.__setitem__, self._section, shelf.id)
            button(
                ui,
                place,
                shelf.label,
                choose,
                tip=shelf.tip,
                selected=chosen,
                quiet=True,
                id=f"shelf/{shelf.id}",
            )
            cards.include(place)

    def _draw_experiments(self, ui: Ui, space: Space, cards: Cards, row: Sequence[Listed]) -> None:
        """One row, as tall as its longest caption."""
        width = columns(ui, space.rest, _EXPERIMENTS_ACROSS, 10)[0].width - 2 * ui.px(12)
        height = max(ui.paragraph_height(each.caption, width) for each in row) + ui.px(_BESIDES_CAPTION)
        places = columns(ui, space.top_pixels(height), _EXPERIMENTS_ACROSS, 10)
        for place, listed in zip(places, row, strict=False):
            self._draw_experiment(ui, place, cards, listed)

    def _draw_experiment(self, ui: Ui, rect: Rect, cards: Cards, listed: Listed) -> None:
        def choose() -> None:
            open_experiment(self._context, read_experiment(listed.path))

        inside = Space(
            ui,
            cards.add(rect, listed.title, choose, tip=listed.caption, id=f"experiment/{listed.name}"),
            gap=4,
        )
        width = inside.rest.width
        ui.text(
            listed.figure or "Experiment",
            inside.top(16).midleft,
            size=SMALL,
            colour=ui.colours.blue,
            width=width,
        )
        ui.text(listed.title, inside.top(24).midleft, size=(HEADING, BODY), face="bold", width=width)
        with ui.notation("prose"):
            ui.paragraph(listed.caption, inside.rest, colour=ui.colours.muted)

    def _draw_world(self, ui: Ui, rect: Rect, cards: Cards, card: _WorldCard) -> None:
        world, choose = card.world, partial(self._context.documents.open, card.source)
        title = world.title if world else Path(card.source).name
        tip = card.trouble or (world.about if world else "") or str(card.source)
        inside = Space(ui, cards.add(rect, title, choose, tip=tip, id=f"card/{card.source}"), gap=0)
        if not rect.colliderect(ui.surface.get_clip()):
            return
        width = inside.rest.width
        unread = "Needs a closer look" if card.trouble else ""
        kind = presenter_for(world).kind_and_size if world else unread
        ui.text(kind, inside.bottom(18).midleft, size=SMALL, colour=ui.colours.muted, width=width)
        ui.text(title, inside.bottom(22).midleft, size=(BODY, SMALL), face="bold", width=width)
        inside.bottom(4)
        wanted = (inside.rest.size, ui.theme)
        if world and card.pictured_for != wanted and perf_counter() < self._thumbnails_until:
            card.picture, card.pictured_for = thumbnail(world, *wanted), wanted
        if card.picture and card.pictured_for == wanted:
            ui.surface.blit(card.picture, inside.rest)
