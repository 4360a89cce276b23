"""A learner's latest update, term by term, with the numbers that the kernel used."""

from collections.abc import Sequence
from typing import NamedTuple

from pygame import Rect

from game.ui.canvas import Canvas
from game.ui.figures import figure, operand, plain
from game.ui.layout import Space
from game.ui.theme import BODY, SMALL, Colour
from game.views.panels.equation import Piece, draw_pieces, place_pieces
from solvers.learning.state import Update
from solvers.text.decimals import half_up

LINE = 22  # points
_LABEL_WIDTH = 72
_MOST_REWARDS = 6  # that are listed


class Working(NamedTuple):
    """One line: what it is called, how it is worked out, and the result."""

    label: str
    pieces: list[Piece]
    result: str
    colour: Colour


def draw_rule(canvas: Canvas, rect: Rect, table: str, bootstrap: str, rewards: str = "r + γ") -> None:
    """The rule in symbols. Without a term `bootstrap`, the target is a whole return."""
    colours = canvas.colours
    target = (
        [Piece(f"[{rewards}", colours.muted), Piece(bootstrap, colours.blue)]
        if bootstrap
        else [Piece("[G", colours.muted)]
    )
    _draw_line(
        canvas,
        rect,
        [Piece(f"{table} ← {table} + α", colours.muted), *target, Piece(f"− {table}]", colours.muted)],
    )


def draw_update(canvas: Canvas, space: Space, update: Update, gamma: float | None, table: str | None) -> None:
    """Cut from the top of `space`. `gamma` is None where the target is a whole return.

    `table` names what the step is added to. It is None where the step is shared out among weights.
    """
    draw_workings(canvas, space, _workings(canvas, update, gamma, table))


def draw_n_step_update(
    canvas: Canvas, space: Space, update: Update, rewards: Sequence[float], gamma: float, table: str
) -> None:
    """Its first line lists the rewards, and adds them up with their discounts."""
    discount = gamma ** len(rewards)
    total = update.target - discount * update.bootstrap
    first, *rest = _workings(canvas, update._replace(reward=round(total, 3) + 0.0), round(discount, 3), table)
    texts = [plain(round(half_up(reward), 2)) for reward in rewards]
    texts = texts if len(texts) <= _MOST_REWARDS else [*texts[:3], "…", *texts[-2:]]
    listed = [Piece(", ".join(texts), canvas.colours.text)]
    draw_workings(canvas, space, [first._replace(label="rewards", pieces=listed), *rest])


def draw_gradient_rule(canvas: Canvas, rect: Rect, baseline: str) -> None:
    colours = canvas.colours
    weight = [Piece("[G −", colours.muted), Piece(f"{baseline}]", colours.blue)]
    weight = weight if baseline else [Piece("G", colours.muted)]
    _draw_line(canvas, rect, [Piece("h ← h + α", colours.muted), *weight, Piece("∇ ln π", colours.muted)])


def draw_gradient_update(canvas: Canvas, space: Space, update: Update, baseline: str) -> None:
    """The change to the preference for the action taken. The update's `old` and `new` are its probability."""
    colours, ink, surprise = canvas.colours, canvas.colours.text, update.target
    tint = colours.good if surprise > 0 else colours.bad if surprise < 0 else ink
    against = [Piece(f"{figure(update.reward)} −", ink), Piece(operand(update.bootstrap, 2), colours.blue)]
    step = f"{update.alpha:.2g} × {operand(surprise, 2)} × {figure(1 - update.old)}"
    lines = [
        Working("return", [Piece("G", colours.muted)], figure(update.reward), ink),
        *([Working("δ", against, figure(surprise, signed=True), tint)] if baseline else []),
        Working("∇ ln π", [Piece(f"1 − {figure(update.old)}", ink)], figure(1 - update.old), ink),
        Working(
            "step",
            [Piece(step, ink)],
            figure(update.alpha * surprise * (1 - update.old), 3, signed=True),
            tint,
        ),
        Working(
            "new π", [Piece(f"from {figure(update.old, 3)}", ink)], figure(update.new, 3), colours.accent
        ),
    ]
    draw_workings(canvas, space, lines)


def plain_working(canvas: Canvas, label: str, how: str, result: str, colour: Colour) -> Working:
    return Working(label, [Piece(how, canvas.colours.text)], result, colour)


def draw_workings(canvas: Canvas, space: Space, lines: list[Working]) -> None:
    for line in lines:
        rect = space.top(LINE)
        canvas.text(line.label, rect.midleft, colour=canvas.colours.muted)
        used = canvas.text(line.result, rect.midright, "midright", face="mono", colour=line.colour)
        left = rect.left + canvas.px(_LABEL_WIDTH + 4)
        _draw_line(canvas, Rect(left, rect.top, used.left - left - canvas.px(6), rect.height), line.pieces)


def _workings(canvas: Canvas, update: Update, gamma: float | None, table: str | None) -> list[Working]:
    colours, ink = canvas.colours, canvas.colours.text
    step = update.new - update.old if table else update.alpha * update.error
    digits = 2 if step == 0 or abs(step) >= 0.05 else 3 if abs(step) >= 0.005 else 4

    def number(value: float) -> str:
        return figure(value, digits)

    if gamma is None:
        opening = [Working("return", [Piece("G", colours.muted)], number(update.reward), ink)]
    else:
        terms = [
            Piece(f"{plain(update.reward)} + {plain(gamma)} ×", ink),
            Piece(operand(update.bootstrap, digits), colours.blue),
        ]
        opening = [
            Working("reward", [Piece("r", colours.muted)], number(update.reward), ink),
            Working("target", terms, number(update.target), ink),
        ]
    tint = colours.good if update.error > 0 else colours.bad if update.error < 0 else ink
    error = [Piece(f"{number(update.target)} − {operand(update.old, digits)}", ink)]
    lines = [
        *opening,
        Working(
            "error" if gamma is None else "TD error", error, figure(update.error, digits, signed=True), tint
        ),
        Working(
            "step",
            [Piece(f"{update.alpha:.3g} × {operand(update.error, digits)}", ink)],
            figure(step, digits, signed=True),
            tint,
        ),
        Working(
            f"new {table}",
            [Piece(f"{number(update.old)} + {operand(step, digits)}", ink)],
            number(update.new),
            colours.accent,
        ),
    ]
    return lines if table else lines[:-1]


def _draw_line(canvas: Canvas, rect: Rect, pieces: list[Piece]) -> None:
    """On one line, in the largest type that fits."""
    size = next((s for s in (BODY, SMALL) if place_pieces(canvas, rect, pieces, s)[-1].top == rect.top), 12)
    with canvas.clipped(rect):
        draw_pieces(canvas, rect.move(0, canvas.px(LINE * (1 - size / BODY) / 2)), pieces, size)
