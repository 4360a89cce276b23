"""A Q-table as the textbook prints it: a row a state, a column an action."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from pygame import Rect

from game.ui.canvas import Canvas
from game.ui.figures import amount
from game.ui.theme import BODY, HEADING, SMALL
from game.views.drawing.numbers import TABLE_LETTERS, fitted
from game.views.drawing.scales import ColourScale, ramp
from game.views.panels.equation import action_sign
from game.views.presenters import presenter_for
from solvers.mdp import EXIT, NOWHERE, Floats, pairs_of, state_count
from solvers.problem import Problem
from solvers.text.decimals import half_up

_ROW, _NARROWEST, _WIDEST = 26, 54, 96  # points
_MOST_COLUMNS = 9  # with more, the corner says how many are shown
_GLIDE_SECONDS, _LONGEST_GLIDE = 0.07, 40  # and rows


@dataclass(frozen=True, kw_only=True)
class TableFrame:
    problem: Problem
    q: Floats
    scale: ColourScale
    name: str = "Q"
    untouched: float | None = None  # entries still at this value are left uncoloured
    pair: int | None = None  # just updated
    state: int | None = None  # that pair's
    read: int | None = None  # the state whose row the update looked at
    secondary: Mapping[int, float] | None = None  # other pairs that changed


def row_count(problem: Problem) -> int:
    return state_count(problem.model) - (problem.model.restart != NOWHERE)


def _label_width(canvas: Canvas, problem: Problem) -> int:
    some = {(row_count(problem) - 1) * index // 11 for index in range(12)}
    row_name = presenter_for(problem.world).row_name
    widest = max(canvas.measure(row_name(problem, state), SMALL, "mono") for state in some)
    least = canvas.px(36 if len(problem.layout.action_names) <= _MOST_COLUMNS else 72)
    return min(max(widest, least) + canvas.px(14), canvas.px(150))


def table_size(canvas: Canvas, problem: Problem) -> tuple[int, int]:
    """The pixels that the whole table needs."""
    columns = len(problem.layout.action_names) * canvas.px(_NARROWEST + 6)
    return _label_width(canvas, problem) + columns, (row_count(problem) + 1) * canvas.px(_ROW)


class QTable:
    """Keeps its place between frames, and answers about the frame that it drew last."""

    def __init__(self) -> None:
        self._middle = self._wanted = 0.0  # the row in the middle of the view
        self._rows: list[tuple[Rect, int]] = []

    def centre_on(self, state: int) -> None:
        self._wanted = state

    def scroll(self, rows: float) -> None:
        self._wanted += rows

    def glide(self, elapsed: float) -> None:
        left = self._middle - self._wanted
        near = elapsed > 0 and 0.02 < abs(left) < _LONGEST_GLIDE
        self._middle = self._wanted + (left * math.exp(-elapsed / _GLIDE_SECONDS) if near else 0)

    def state_at(self, pixel: tuple[int, int]) -> int | None:
        return next((state for rect, state in self._rows if rect.collidepoint(pixel)), None)

    def draw(self, canvas: Canvas, rect: Rect, frame: TableFrame) -> None:
        problem, pitch = frame.problem, canvas.px(_ROW)
        label_width = _label_width(canvas, problem)
        actions = _actions_shown(frame, (rect.width - label_width) // canvas.px(_NARROWEST))
        width = min((rect.width - label_width) // max(len(actions), 1), canvas.px(_WIDEST))
        whole = label_width + width * len(actions)
        left = rect.centerx - whole // 2
        lefts = {action: left + label_width + index * width for index, action in enumerate(actions)}
        used = canvas.text(frame.name, (left + canvas.px(4), rect.top + pitch // 2), face="bold")
        if len(actions) < (offered := len(problem.layout.action_names)):
            beside, muted = (used.right + canvas.px(5), used.centery), canvas.colours.muted
            canvas.text(
                f"{len(actions)} of {offered}",
                beside,
                size=SMALL,
                colour=muted,
                width=label_width - used.width,
            )
        for action, x in lefts.items():
            sign, at = action_sign(problem, action), (x + width / 2, rect.top + pitch // 2)
            canvas.text(sign, at, "center", size=HEADING if len(sign) == 1 else SMALL, width=width - 2)

        body = Rect(left, rect.top + pitch, whole, max(rect.height // pitch - 1, 1) * pitch)
        fitting, count = body.height // pitch, row_count(problem)
        half = (fitting - 1) // 2
        self._wanted = min(max(self._wanted, half), max(count - fitting + half, half))
        top = min(max(self._middle - half, 0), max(count - fitting, 0))
        self._rows = []
        with canvas.clipped(body):
            for state in range(int(top), min(math.ceil(top + fitting), count)):
                row = Rect(left, body.top + round((state - top) * pitch), whole, pitch)
                self._rows.append((row.clip(body), state))
                _draw_label(canvas, Rect(row.topleft, (label_width, pitch)), frame, state)
                _draw_entries(canvas, row, frame, state, lefts, width)


def _actions_shown(frame: TableFrame, room: int) -> list[int]:
    """All the actions. If they do not fit, the one just taken and the best of its state come first."""
    model, actions = frame.problem.model, list(range(len(frame.problem.layout.action_names)))
    if len(actions) > room and frame.pair is not None and frame.state is not None:
        pairs = sorted(pairs_of(model, frame.state), key=lambda pair: (pair != frame.pair, -frame.q[pair]))
        first = [action for action in model.action[pairs].tolist() if action != EXIT]
        actions = list(dict.fromkeys(first + actions))
    return sorted(actions[: max(room, 1)])


def _draw_label(canvas: Canvas, rect: Rect, frame: TableFrame, state: int) -> None:
    colours = canvas.colours
    ink = colours.accent if state == frame.state else colours.blue if state == frame.read else colours.muted
    if state in (frame.state, frame.read):
        canvas.box(rect.inflate(-2, -2), colours.raised, 5)
    at, room = (rect.left + canvas.px(4), rect.centery), rect.width - canvas.px(6)
    name = presenter_for(frame.problem.world).row_name(frame.problem, state)
    canvas.text(name, at, size=SMALL, face="mono", colour=ink, width=room)


def _draw_entries(
    canvas: Canvas, row: Rect, frame: TableFrame, state: int, lefts: Mapping[int, int], width: int
) -> None:
    model, colours = frame.problem.model, canvas.colours
    pairs = pairs_of(model, state)
    values = frame.q[pairs.start : pairs.stop]
    if model.terminal[state]:
        at, room = (row.right - len(lefts) * width / 2, row.centery), len(lefts) * width
        worth = amount(round(half_up(values[0]), 2), signed=values[0] > 0)
        text = f"terminal, worth {worth}"
        text = text if canvas.measure(text, SMALL) <= room else f"ends: {worth}"
        canvas.text(text, at, "center", size=SMALL, colour=colours.muted, width=room)
        return
    paints, levels = ramp(frame.scale.kind, colours), frame.scale.levels(values).round().astype(int).tolist()
    size = BODY if width >= canvas.px(72) else SMALL
    for pair, value, level in zip(pairs, values.tolist(), levels, strict=True):
        if (x := lefts.get(int(model.action[pair]))) is None:
            continue
        cell = Rect(x + 1, row.top + 1, width - 2, row.height - 2)
        blank = value == frame.untouched
        canvas.surface.fill(colours.raised if blank else paints.colours[level], cell)
        ink = colours.muted if blank else paints.ink(level)
        text = fitted(value, 2, TABLE_LETTERS)
        at = (cell.right - canvas.px(3), cell.centery)
        canvas.text(text, at, "midright", size=size, face="mono", colour=ink, width=width)
        if pair == frame.pair:
            canvas.box(cell.inflate(2, 2), colours.accent, 4, outline=3)
        elif frame.secondary and frame.secondary.get(pair, 0) > 0.05:
            canvas.box(cell, colours.violet, 3, outline=1 + 2 * frame.secondary[pair])
