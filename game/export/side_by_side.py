"""A picture of a student's values beside ours."""

import numpy as np
import pygame
from pygame import Rect, Surface

from game.ui.canvas import Canvas
from game.ui.theme import HEADING, TITLE, Theme
from game.views.drawing.scales import ColourScale
from game.views.frame import Frame
from game.views.world_view import WorldView
from solvers.teaching.checking.comparison import Comparison

_THEME = Theme(scale=1.5)
_GAP, _HEADER, _LABEL, _CELL, _GRAPH = 16, 84, 34, 160, (960, 560)  # in points


def side_by_side(comparison: Comparison) -> Surface:
    pygame.font.init()
    panels = _panels(comparison.problem.world.shape)
    size = [edge + _THEME.px(_GAP) for edge in panels[1].bottomright]
    canvas = Canvas(Surface(size, 0, 32), _THEME)
    px, colours, problem = canvas.px, canvas.colours, comparison.problem
    canvas.surface.fill(colours.background)
    canvas.text(comparison.title, (px(_GAP + 4), px(30)), size=TITLE, face="bold")
    colour = colours.bad if comparison.differing else colours.good
    canvas.text(_summary(comparison), (px(_GAP + 4), px(64)), size=HEADING, colour=colour)

    scale = ColourScale.of_values(np.concatenate([comparison.yours, comparison.ours]))
    for panel, whose in zip(panels, ("Your", "Our"), strict=True):
        theirs, inside = whose == "Your", canvas.panel(panel)
        numbers = comparison.yours if theirs else comparison.ours
        frame = Frame(
            world=problem.world,
            problem=problem,
            values=None if comparison.by_pair else numbers,
            q=numbers if comparison.by_pair else None,
            scale=scale,
            digits=3,
            lit=dict.fromkeys(comparison.differing, ""),
            marked=comparison.differing if theirs else (),
            hidden=comparison.unanswered if theirs else (),
        )
        label = f"{whose} {'Q' if comparison.by_pair else 'V'}"
        canvas.text(label, inside.topleft, "topleft", size=HEADING, face="bold")
        view = WorldView()
        view.draw(canvas, inside.move(0, px(_LABEL)).clip(inside), frame)
        view.legend(canvas, Rect(inside.right - px(260), inside.top, px(260), px(20)))
    return canvas.surface


def _summary(comparison: Comparison) -> str:
    count, world = len(comparison.differing), comparison.problem.world
    found = {0: "every state agrees", 1: "1 state differs"}.get(count, f"{count} states differ")
    return f"{world.title}, γ = {world.gamma:g}: {found}"


def _panels(shape: tuple[int, ...]) -> tuple[Rect, Rect]:
    """Large enough to show every number. A wide map has one panel above the other."""
    board = (shape[1] * _CELL, shape[0] * _CELL) if shape else _GRAPH
    size = (board[0] + 2 * _GAP, board[1] + 2 * _GAP + _LABEL)
    first = Rect([_THEME.px(points) for points in (_GAP, _HEADER, *size)])
    gap = _THEME.px(_GAP)
    return first, first.move((0, first.height + gap) if board[0] > 2 * board[1] else (first.width + gap, 0))
