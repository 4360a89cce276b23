"""Draws the mountain car on its hill, beside a map of its states: Sutton and Barto's figure 10.1."""

import math
from itertools import product
from typing import TYPE_CHECKING, cast

import numpy as np
from pygame import Rect, Surface

from game.ui.canvas import Canvas, Point
from game.ui.figures import figure
from game.ui.layout import Space, columns, rows
from game.ui.theme import BODY, SMALL, Colour, mix
from game.views.charts.axes import Axis, Plot, draw_axes
from game.views.drawing import art
from game.views.drawing.curves import stamp, xy
from game.views.drawing.incidents import draw_confetti
from game.views.drawing.scales import DARK_INK, ColourScale, ramp
from game.views.drawing.sprite_cache import sprite
from game.views.drawing.sprite_canvas import SpriteCanvas, image_of, layered, rounded
from game.views.frame import Experience, Frame, Spot
from game.views.presenters.picture_painter import PicturePainter
from solvers.mdp import Floats
from solvers.worlds.mountain_car.hill import GOAL, LEFT_WALL, MAX_SPEED, height

if TYPE_CHECKING:  # these import kernels, which the home screen does without
    from solvers.learning.value_functions import Linear
    from solvers.worlds.mountain_car.environment import CarEnvironment

_ROAD = Axis(LEFT_WALL - 0.17, GOAL + 0.26)  # the stretch that is drawn
_SKY, _GROUND = 1.75, -1.15  # in the units of `height`
_STEEPEST = 0.85  # the hill's height over its width
_PARKED = -0.52
_LONGEST_TRAIL = 400  # steps
_DEEPEST = 0.6  # of the colour ramp, so that the trail stands out on all of the map
_AXES = Axis(LEFT_WALL, GOAL), Axis(-MAX_SPEED, MAX_SPEED)


def car_state(seen: Experience, state: int) -> tuple[float, float]:
    env = cast("CarEnvironment", seen.env)
    return float(env.position[state]), float(env.velocity[state])


def weights_of(seen: Experience) -> Floats | None:
    return cast("Linear", seen.learner.q).weights if seen.learner else None


class CarPainter(PicturePainter):
    """A spot is (position, velocity)."""

    _map: Plot | None = None

    def spot_at(self, pixel: Point) -> Spot | None:
        if self._map is None or not self._map.rect.collidepoint(pixel):
            return None
        rect = self._map.rect
        across, up = (pixel[0] - rect.left) / rect.width, (rect.bottom - pixel[1]) / rect.height
        return round(LEFT_WALL + across * (GOAL - LEFT_WALL), 3), round(MAX_SPEED * (2 * up - 1), 4)

    def _paint(self, canvas: Canvas, rect: Rect, frame: Frame) -> None:
        self._map = self.scale = None
        if (seen := frame.experience) is None:
            _draw_hill(canvas, rect, _PARKED, None, math.inf)
            return
        wide = rect.width > 1.1 * rect.height
        hill, states = columns(canvas, rect, 2, gap=14) if wide else rows(canvas, rect, 2)
        if wide and seen.learner is None:  # someone who drives watches the hill
            space = Space(canvas, rect, gap=14)
            states, hill = space.right(0.36 * rect.width / canvas.theme.scale), space.rest
        path = seen.path
        position, action = car_state(seen, path[-1])[0], None
        if len(path) > 1:
            position += (1 - seen.glide) * (car_state(seen, path[-2])[0] - position)
            action = seen.env.action(int(seen.steps["pair"][-1]))
        arrived = seen.age if position >= GOAL and not seen.brisk else math.inf
        states = _no_taller(states, 1.3)
        if wide and seen.learner:
            hill = _no_taller(hill, _STEEPEST).move_to(bottom=states.bottom)
        _draw_hill(canvas, hill, position, action, arrived)
        self._draw_map(canvas, states, seen, frame.spot)

    def _draw_map(self, canvas: Canvas, rect: Rect, seen: Experience, spot: Spot | None) -> None:
        from solvers.worlds.mountain_car.tiles import cost_to_go, tile_sum

        colours, space, weights = canvas.colours, Space(canvas, rect, gap=0), weights_of(seen)
        heading, title = space.top(20), "Your path"
        used = canvas.text("velocity", heading.midleft, size=SMALL, colour=colours.muted)
        self._map = plot = draw_axes(canvas, space.rest, *_AXES, "position")
        if plot is None:
            return
        if weights is not None:
            costs = np.nan_to_num(cost_to_go(weights), posinf=0, neginf=0)[::-1]
            self.scale = ColourScale((0.0, max(float(costs.max()), 1.0)), (0.0, _DEEPEST), "amount")
            pixels = ramp("amount", colours).pixels[self.scale.levels(costs).round().astype(np.intp)]
            canvas.surface.blit(image_of(pixels, plot.rect.size), plot.rect)
            most, wide = figure(max(costs.max(), 0), 0), rect.width > canvas.px(300)
            title = f"Cost to go: up to {most} steps" if wide else f"Cost to go ≤ {most}"
        room = heading.right - used.right - canvas.px(8)
        canvas.text(title, heading.midright, "midright", size=(BODY, SMALL, 12), face="bold", width=room)
        canvas.box(
            Rect(plot.rect.right - canvas.px(3), plot.rect.top, canvas.px(3), plot.rect.height),
            colours.good,
            0,
        )
        at = (plot.rect.right - canvas.px(8), plot.rect.top + canvas.px(3))
        canvas.text("goal", at, "topright", size=SMALL, colour=colours.good)
        env, path = cast("CarEnvironment", seen.env), seen.path[-_LONGEST_TRAIL:]
        points = np.column_stack([plot.across(env.position[path]), plot.up(env.velocity[path])]).tolist()
        if len(points) > 1:
            canvas.lines(points, colours.accent, 2.5)
        if spot and weights is not None:
            inks = ((colours.panel, 3), (colours.good, 1))
            for (ink, width), outline in product(inks, tile_sum(weights, *spot).outlines):
                (left, right), (bottom, top) = plot.across(outline[:2]), plot.up(outline[2:])
                corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
                canvas.rough_lines([*corners, corners[0]], ink, width)
            _marker(canvas, (float(plot.across(spot[0])), float(plot.up(spot[1]))), colours.good)
        _marker(canvas, points[-1], colours.accent)


def _marker(canvas: Canvas, at: Point, colour: Colour) -> None:
    canvas.disc(at, 7.5, canvas.colours.panel)
    canvas.disc(at, 5.5, colour)


def _no_taller(rect: Rect, tallest: float) -> Rect:
    return Rect(0, 0, rect.width, min(rect.height, round(tallest * rect.width))).move_to(center=rect.center)


def _draw_hill(canvas: Canvas, room: Rect, position: float, action: int | None, arrived: float) -> None:
    """`arrived` is the seconds since the car reached the flag."""
    rect = _no_taller(room, _STEEPEST)
    rect = Rect(0, 0, min(rect.width, round(2.4 * rect.height)), rect.height).move_to(center=rect.center)
    if min(rect.size) < 12:
        return
    colours, plot = canvas.colours, Plot(rect, _ROAD, Axis(_GROUND, _SKY))
    canvas.surface.blit(_hill(rect.width, rect.height, colours.raised, colours.muted), rect)

    def on_road(x: float) -> complex:
        return complex(float(plot.across(x)), float(plot.up(height(x))))

    size = round(min(0.15 * rect.width, 0.3 * rect.height))
    wall = on_road(LEFT_WALL - 0.1)
    canvas.box(Rect(rect.left, wall.imag - 0.6 * size, wall.real - rect.left, 0.7 * size), colours.wall, 3)
    stamp(canvas, art.picture("finish", round(0.8 * size)), on_road(GOAL) + size * (0.5 - 0.3j))
    along = on_road(position + 0.03) - on_road(position - 0.03)
    along /= abs(along)
    degrees = 3 * round(math.degrees(math.atan2(along.imag, along.real)) / 3)
    middle = on_road(position) - 0.23j * size * along
    stamp(canvas, _car(size, degrees), middle)
    if action is not None and action != 1 and position < GOAL:  # the throttle, as an arrow above the car
        way, above = along * (action - 1) * size, middle - 0.45j * size * along
        shape = (-0.28 + 0.04j, 0.08 + 0.04j, 0.08 + 0.13j, 0.3, 0.08 - 0.13j, 0.08 - 0.04j, -0.28 - 0.04j)
        canvas.polygon([xy(above + way * corner) for corner in shape], colours.accent)
    draw_confetti(canvas, room, xy(middle), arrived)


@sprite
def _hill(width: int, height_: int, ground: Colour, road: Colour) -> Surface:
    levels = (_SKY - height(np.linspace(_ROAD.low, _ROAD.high, width))) / (_SKY - _GROUND) * height_
    depth = (np.arange(height_)[:, None] - levels) / np.hypot(1, np.gradient(levels))
    thickness = max(width / 130, 1.5)
    return layered((ground, depth + 0.5), (road, np.minimum(depth, thickness - depth) + 0.5))


@sprite
def _car(pixels: int, degrees: int) -> Surface:
    canvas = SpriteCanvas(pixels, turn=math.radians(degrees))
    canvas.polygon([(0.24, 0.48), (0.34, 0.28), (0.58, 0.28), (0.72, 0.48)], art.RED, edged=True)
    canvas.polygon(rounded(0.08, 0.44, 0.92, 0.63, 0.07), art.RED, edged=True)
    canvas.polygon([(0.32, 0.45), (0.38, 0.33), (0.56, 0.33), (0.64, 0.45)], mix(art.WHITE, art.STEEL, 0.3))
    canvas.disc((0.87, 0.51), 0.035, art.YELLOW)
    for x in (0.28, 0.72):
        canvas.disc((x, 0.63), 0.105, DARK_INK)
        canvas.disc((x, 0.63), 0.06, art.STEEL)
    return canvas.finish()
