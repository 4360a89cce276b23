"""The maze as it is played, with imagined futures, points that pop, and a card at its start and end."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from pygame import SRCALPHA, Rect, Surface

from game.scenes.arcade.match import MatchClock, PacmanMatch
from game.scenes.arcade.players import Decision
from game.services.sounds import Sounds
from game.ui.canvas import Point
from game.ui.controls import button, button_width
from game.ui.figures import amount
from game.ui.frame import Ui
from game.ui.input import Action
from game.ui.layout import Space
from game.ui.theme import BODY, HEADING, Colour, Palette, mix
from game.ui.typeset import text_image
from game.views.drawing.camera import Gaze
from game.views.drawing.incidents import ENDING_SECONDS, draw_confetti
from game.views.drawing.sprite_cache import sprite
from game.views.painter import pill
from game.views.presenters.maze_frame import MazeFrame, Trail
from game.views.presenters.maze_pieces import pacman_place
from game.views.world_view import WorldView
from solvers.worlds import World
from solvers.worlds.compass import MOVES
from solvers.worlds.description import Cell
from solvers.worlds.pacman.maze import STOP
from solvers.worlds.pacman.state import LOST
from solvers.worlds.pacman.view import GameView

_SMALLEST_CELL, _FOLLOWED_CELL = 11, 24  # points: below the first, the view follows him at the second
_POP_SECONDS, _BIG_POP_SECONDS = 0.45, 1.2
_FASTEST_HEARD = 10  # moves a second
_LANES = (0, 0.11, -0.11, 0.22)  # of a cell, so that futures along one passage stay apart


class Card(NamedTuple):
    heading: str
    colour: Colour
    lines: Sequence[str] = ()
    buttons: Sequence[tuple[str, Action]] = ()  # Enter presses the first


class _Pop(NamedTuple):
    cell: Cell
    points: float
    big: bool
    age: float  # as a share of its life; below 0 it is yet to appear


class ArcadeBoard:
    def __init__(self, sounds: Sounds) -> None:
        self._sounds = sounds
        self._unheard = ""  # the sound of the latest turn, kept until he gets there
        self._gaze = Gaze()
        self.view = WorldView(self._gaze)
        self.shows_whole_maze = False  # even one whose cells are then tiny
        self._pops: list[_Pop] = []
        self._seen: object = None

    def update(self, clock: MatchClock, elapsed: float) -> None:
        match, view = clock.match, clock.match.view
        aged = (pop._replace(age=pop.age + elapsed / _seconds(pop.big)) for pop in self._pops)
        self._pops = [pop for pop in aged if pop.age < 1 and match.stepped]
        if view is not self._seen and match.previous:
            big = view.over or any(ghost.eaten for ghost in view.ghosts)
            if big or view.ate_pellet:
                points, arrival = match.record.prize(match.time), 1 / max(clock.speed, 1)
                self._pops.append(_Pop(view.pacman, points, big, -arrival / _seconds(big)))
        self._make_sounds(clock)
        self._seen = view

    def _make_sounds(self, clock: MatchClock) -> None:
        view, is_new = clock.match.view, clock.match.view is not self._seen
        self._sounds.prepare()
        if self._unheard and (is_new or clock.glide > 0.6):
            self._sounds.play(self._unheard)
            self._unheard = ""
        if is_new and clock.match.previous and clock.speed <= _FASTEST_HEARD and not clock.seeking:
            self._unheard = ("win" if view.won else "caught") if view.over else _bite(view)

    def draw(self, ui: Ui, rect: Rect, world: World, clock: MatchClock, card: Card | None) -> None:
        match = clock.match
        frame = MazeFrame(
            world=world,
            time=ui.time,
            game=match.view,
            previous=match.previous,
            progress=clock.glide,
            ending=clock.ending,
        )
        place = pacman_place(frame)
        self._follow(ui, rect, world, place)
        self.view.draw(ui, rect, replace(frame, trails=_trails(ui.colours, match, place)))
        with ui.clipped(rect):
            if match.view.won:
                draw_confetti(ui, rect, self.view.cell_centre(place), clock.ending * ENDING_SECONDS)
            for pop in self._pops:
                if pop.age > 0:
                    self._draw_pop(ui, pop)
            if clock.paused and not ui.bare:
                pill(
                    ui,
                    "Paused",
                    rect.move(ui.px(60), ui.px(24)).topleft,
                    24,
                    ui.colours.accent,
                    ui.colours.on_accent,
                )
        if card:
            ghosts = [] if match.done else [ghost.position for ghost in match.view.ghosts]
            self._draw_card(ui, rect, card, [place, *ghosts])

    def follows_him(self, ui: Ui, rect: Rect, world: World) -> bool:
        return _fitting(rect, world) < ui.px(_SMALLEST_CELL) and not self.shows_whole_maze

    def _follow(self, ui: Ui, rect: Rect, world: World, place: Point) -> None:
        follows = self.follows_him(ui, rect, world)
        self._gaze.magnification = ui.px(_FOLLOWED_CELL) / _fitting(rect, world) if follows else 1.0
        self._gaze.centre = ((place[1] + 0.5) / world.shape[1], (place[0] + 0.5) / world.shape[0])

    def _draw_pop(self, ui: Ui, pop: _Pop) -> None:
        cell, (x, y) = self.view.cell_size, self.view.cell_centre(pop.cell)
        points = min(max(cell / ui.theme.scale * 0.4, 14), 24) * (2 if pop.big else 1)
        colour = ui.colours.bad if pop.points < 0 else ui.colours.good if pop.big else ui.colours.text
        x += 0 if pop.big else cell / 2 + ui.px(points)  # out of his way, whichever way he goes on
        text, at = amount(pop.points, signed=True), (x, y - cell * 0.6 - ui.px(points) * (0.3 + pop.age))
        image = _outlined(text, ui.px(points), colour, ui.colours.panel).copy()
        image.set_alpha(round(255 * (1 - pop.age**4)))
        ui.surface.blit(image, image.get_rect(center=at).clamp(ui.surface.get_clip()))

    def _draw_card(self, ui: Ui, area: Rect, card: Card, pieces: Sequence[Point]) -> None:
        """As near the middle as it can be without covering anyone."""
        widths = [button_width(ui, label) + 16 for label, _ in card.buttons if not ui.bare]
        words = max(
            [ui.measure(card.heading, 38, "bold"), *(ui.measure(line, HEADING) for line in card.lines)]
        )
        width = max(words, ui.px(sum(widths) + 8 * len(widths))) + ui.px(48)
        rect = Rect(0, 0, min(width, area.width), ui.px(64 + 27 * len(card.lines) + 50 * bool(widths)))
        side = 1.3 * self.view.cell_size
        taken = [Rect(0, 0, side, side).move_to(center=self.view.cell_centre(piece)) for piece in pieces]
        shifts = sorted(range(-area.height // 2, area.height // 2, max(ui.px(8), 1)), key=abs)
        places = [rect.move_to(center=area.center).move(0, shift).clamp(area) for shift in shifts]
        rect = min(places, key=lambda place: len(place.collidelistall(taken)), default=rect)
        ui.box(rect, ui.colours.panel, 16)
        ui.box(rect, card.colour, 16, outline=3)
        space = Space(ui, rect.inflate(-ui.px(24), -ui.px(16)), gap=0)
        ui.text(card.heading, space.top(44).center, "center", size=38, face="bold", colour=card.colour)
        for line in card.lines:
            ui.text(line, space.top(27).center, "center", size=(HEADING, BODY), width=space.rest.width)
        row = space.rest.move_to(size=(ui.px(sum(widths) + 8 * (len(widths) - 1)), ui.px(38)))
        buttons = Space(ui, row.move_to(center=space.rest.center))
        for index, ((label, action), points) in enumerate(zip(card.buttons, widths, strict=False)):
            button(ui, buttons.left(points), label, action, key="" if index else "return", primary=not index)


@sprite
def _outlined(text: str, pixels: int, ink: Colour, rim: Colour) -> Surface:
    """Words that can be read over walls and pellets."""
    reach, backing = max(pixels // 10, 1), text_image(text, "bold", pixels, rim)
    image = Surface(backing.get_rect().inflate(2 * reach, 2 * reach).size, SRCALPHA)
    image.fblits([(backing, corner) for corner in product((0, reach, 2 * reach), repeat=2)])
    image.blit(text_image(text, "bold", pixels, ink), (reach, reach))
    return image


def _seconds(big: bool) -> float:
    return _BIG_POP_SECONDS if big else _POP_SECONDS


def _fitting(rect: Rect, world: World) -> float:
    """The pixels a cell at which the whole maze is in sight."""
    return max(min(rect.width / world.shape[1], rect.height / world.shape[0]), 1e-3)


def _trails(colours: Palette, match: PacmanMatch, place: Point) -> list[Trail]:
    if match.done:
        return []
    if decision := match.last_decision:
        width, reach = (0.2, 1.15) if match.agent else (0.3, 1.4)  # a hint must not be missed
        arrow = _arrow(match.view.pacman, decision.action, colours.accent, width, reach)
        return _futures(colours, decision) + ([arrow] if match.decision else [])
    wanted = match.joystick.wanted
    return [] if wanted in (None, STOP) else [_arrow(place, wanted or 0, colours.muted, 0.1, reach=0.85)]


def _arrow(place: Point, action: int, colour: Colour, width: float, reach: float) -> Trail:
    down, right = (*MOVES, (0, 0))[action]
    ends = [(place[0] + down * cells, place[1] + right * cells) for cells in (0.6, reach)]
    return Trail(ends if action != STOP else [], colour, "arrow", width)


def _futures(colours: Palette, decision: Decision) -> list[Trail]:
    """The chosen move's are bold and on top. Each other move shows one, and any that end in a catch."""
    trails = []
    for action in sorted(decision.futures, key=lambda each: each == decision.action):
        chosen = action == decision.action
        safe, width = (colours.good, 0.11) if chosen else (mix(colours.muted, colours.panel, 0.3), 0.055)
        for index, future in enumerate(dict.fromkeys(decision.futures[action])):
            lost, shift = (
                future.ending == LOST,
                (_LANES[index % len(_LANES)] if chosen else 0.2 * (-1) ** action),
            )
            if chosen or lost or index == 0:
                colour = colours.bad if lost else safe
                trails.append(Trail(future.cells, colour, "cross" if lost else "dot", width, shift))
    return trails


def _bite(view: GameView) -> str:
    """The sound of what was eaten in a turn, if anything."""
    if any(ghost.eaten for ghost in view.ghosts):
        return "gulp"
    return "power" if view.ate_capsule else "pellet" if view.ate_pellet else ""
