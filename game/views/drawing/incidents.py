"""What can befall an agent, acted out. Each picture depends only on the time since it happened."""

import cmath
import math
from collections.abc import Callable
from enum import Enum
from typing import NamedTuple

import pygame
from pygame import Rect, Surface

from game.ui.canvas import Canvas, Point
from game.ui.theme import Colour
from game.views.drawing import art
from game.views.drawing.curves import GOLDEN_ANGLE, stamp, xy

ENDING_SECONDS = 1.6  # by then, every incident has come to rest
SETBACK_SECONDS = 0.7  # of a fall or a crash, after which the agent can go on from the start

_CONFETTI = 80


class Fate(Enum):
    """Each value is the name of a sound."""

    COLLECTED = "collect"
    WON = "win"
    CAUGHT = "caught"
    FELL = "fall"
    CRASHED = "crash"
    LOST = "lose"  # in any other way


class Incident(NamedTuple):
    fate: Fate
    age: float = math.inf  # seconds since the agent got there; below 0 it is still on its way
    place: Point | None = None  # (row, column) of a cliff or wall from which it is sent back to the start


class Actor(NamedTuple):
    """The agent, as an incident needs it."""

    at: complex
    pixels: int
    image: Surface
    has_face: bool = True  # a car neither smiles nor faints
    ghost: Colour = art.GHOST_COLOURS[0]  # of the one that catches it


def act_out(canvas: Canvas, incident: Incident, actor: Actor) -> None:
    """Draw the agent, and what is happening to it."""
    _ACTS[incident.fate](canvas, actor, min(incident.age, ENDING_SECONDS))


def draw_confetti(canvas: Canvas, area: Rect, origin: Point, age: float) -> None:
    """Scraps of paper fly from a pixel over an area. They are gone after ENDING_SECONDS."""
    if not 0 < (share := age / ENDING_SECONDS) < 1:
        return
    colours, flown = (art.YELLOW, *art.GHOST_COLOURS[:-1]), 1 - (1 - share) ** 4
    length = canvas.px(8) * min(1.0, 4 * (1 - share))
    with canvas.clipped(area):
        for index in range(_CONFETTI):
            reach = math.sqrt((index + 3) / _CONFETTI) * 0.55 * area.height * flown
            at = complex(*origin) + cmath.rect(reach, index * GOLDEN_ANGLE) + 0.25j * area.height * share**2
            along = cmath.rect(length, index + age * (index % 7 - 3) * 3)
            across = along * 0.55j * math.cos(index + 11 * age)
            corners = (along + across, along - across, -along - across, -along + across)
            canvas.polygon([xy(at + corner) for corner in corners], colours[index % len(colours)])


def draw_banner(canvas: Canvas, rect: Rect, words: str, *, won: bool | None) -> Rect:
    """How an episode ended, from the left of `rect`, with a face unless it was neither won nor lost."""
    colours, margin = canvas.colours, canvas.px(12)
    face = 0 if won is None else round(rect.height * 0.8)
    room = rect.width - face - 3 * margin
    size = next((each for each in (22, 19) if canvas.measure(words, each, "bold") <= room), 16)
    banner = rect.move_to(width=min(canvas.measure(words, size, "bold"), room) + face + 3 * margin)
    canvas.box(banner, colours.raised if won is None else colours.good if won else colours.bad, 12)
    if face:
        image = art.smiling_pacman(face) if won else art.fainted(face)
        canvas.surface.blit(image, image.get_rect(midleft=(banner.left + margin, banner.centery)))
    at, ink = (banner.left + face + 1.7 * margin, banner.centery), colours.on_accent if face else colours.text
    canvas.text(words, at, size=size, face="bold", colour=ink, width=room)
    return banner


def draw_explosion(canvas: Canvas, at: complex, pixels: int, age: float) -> None:
    """A flash and flying debris, gone after SETBACK_SECONDS."""
    if not 0 <= (share := age / SETBACK_SECONDS) < 1:
        return
    _stamp(canvas, art.burst(2 * pixels), at, size=math.sin(math.pi * (0.15 + 0.85 * share) ** 0.7))
    for index in range(12):
        reach = pixels * (0.4 + (0.7 + index % 3 * 0.3) * share**0.5)
        colour = (art.YELLOW, art.RED, art.STEEL)[index % 3]
        _spark(canvas, at + cmath.rect(reach, index * GOLDEN_ANGLE), 0.11 * pixels * (1 - share), colour)


def _collect(canvas: Canvas, actor: Actor, age: float) -> None:
    _stamp(canvas, actor.image, actor.at)
    _sparkle(canvas, actor, age / 0.4)


def _win(canvas: Canvas, actor: Actor, age: float) -> None:
    share = age / ENDING_SECONDS
    hop = abs(math.sin(3 * math.pi * share)) * 0.45 * actor.pixels * (1 - share / 2)
    draw_confetti(canvas, canvas.surface.get_clip(), xy(actor.at), age)
    _sparkle(canvas, actor, age / 0.5)
    image = art.smiling_pacman(actor.pixels) if actor.has_face else actor.image
    _stamp(canvas, image, actor.at - 1j * hop)


def _catch(canvas: Canvas, actor: Actor, age: float) -> None:
    """The ghost looms over him, and he keels over in front of it."""
    pixels, loom, topple = actor.pixels, _eased(age / 0.25), _eased((age - 0.45) / 0.4)
    _stamp(canvas, art.burst(round(1.7 * pixels)), actor.at, size=loom * (1 - topple))
    ghost = art.ghost(round(1.15 * pixels), actor.ghost, int(age * 8) % 4, -0.7 + 0.7j)
    _stamp(canvas, ghost, actor.at + pixels * loom * (0.16 - 0.1j), size=0.87 + 0.13 * loom)
    shiver = 0.06 * math.sin(70 * age) * (age < 0.45)
    at = actor.at + pixels * (shiver + loom * (-0.3 + 0.1j) + 0.1j * topple)
    _stamp(canvas, art.fainted(pixels), at, size=1 - 0.15 * loom - 0.2 * topple, turn=35 * topple)


def _fall(canvas: Canvas, actor: Actor, age: float) -> None:
    """It spins away into the depth. Where it stays down, it then bobs up."""
    share, pixels = min(age / SETBACK_SECONDS, 1), actor.pixels
    _stamp(canvas, actor.image, actor.at + 0.1j * pixels * share, size=1 - share, turn=-540 * share**1.5)
    for delay in (0.3, 0.45):
        if 0 < (spread := (age - delay) / 0.4) < 1:
            radius = pixels * (0.15 + 0.5 * spread) / canvas.theme.scale
            canvas.disc(xy(actor.at), radius, art.SKY, outline=1 + 3 * (1 - spread))
    _faint(canvas, actor, age - SETBACK_SECONDS - 0.15, size=0.5)


def _crash(canvas: Canvas, actor: Actor, age: float) -> None:
    draw_explosion(canvas, actor.at, max(actor.pixels, canvas.px(30)), age)
    _faint(canvas, actor, age - SETBACK_SECONDS)


def _lose(canvas: Canvas, actor: Actor, age: float) -> None:
    if age < 0.4:
        _stamp(canvas, actor.image, actor.at + 0.08 * actor.pixels * math.sin(60 * age), size=1 - age)
    _faint(canvas, actor, age - 0.3)


def _faint(canvas: Canvas, actor: Actor, age: float, size: float = 0.75) -> None:
    if age > 0 and actor.has_face:
        _stamp(canvas, art.fainted(actor.pixels), actor.at, size=size * _eased(age / 0.25), turn=20)


def _sparkle(canvas: Canvas, actor: Actor, share: float) -> None:
    for index in range(8) if share < 1 else ():
        at = actor.at + cmath.rect(actor.pixels * (0.5 + 0.45 * _eased(share)), (index + 0.5) * math.tau / 8)
        _spark(canvas, at, 0.16 * actor.pixels * (1 - share), canvas.colours.accent)


def _spark(canvas: Canvas, at: complex, reach: float, colour: Colour) -> None:
    tips = (cmath.rect(reach * (0.4 if tip % 2 else 1), tip * math.tau / 8) for tip in range(8))
    canvas.polygon([xy(at + tip) for tip in tips], colour)


def _eased(share: float) -> float:
    return 1 - (1 - min(max(share, 0.0), 1.0)) ** 3


def _stamp(canvas: Canvas, image: Surface, at: complex, size: float = 1, turn: float = 0) -> None:
    if size * image.width < 2:
        return
    stamp(canvas, image if (size, turn) == (1, 0) else pygame.transform.rotozoom(image, turn, size), at)


_ACTS: dict[Fate, Callable[[Canvas, Actor, float], None]] = {
    Fate.COLLECTED: _collect,
    Fate.WON: _win,
    Fate.CAUGHT: _catch,
    Fate.FELL: _fall,
    Fate.CRASHED: _crash,
    Fate.LOST: _lose,
}
