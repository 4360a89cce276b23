"""Equations with their real numbers: any line of coloured pieces, and the actions of a Bellman backup."""

from collections.abc import Sequence
from typing import NamedTuple

from pygame import Rect

from game.ui.canvas import Canvas
from game.ui.figures import figure, operand, plain, probability_text
from game.ui.layout import Space
from game.ui.theme import BODY, HEADING, SMALL, Colour
from game.views.presenters import presenter_for
from solvers.exact.explain import Option, Term, average, leading_options
from solvers.mdp import EXIT
from solvers.problem import Problem

_LINE, _ROW_MARGIN, _ARROW_WIDTH = 22, 2, 26


class Piece(NamedTuple):
    """Part of an equation. Lines break between pieces."""

    text: str
    colour: Colour


class OptionRow(NamedTuple):
    """Where an action was drawn, and each of its outcomes that is in sight."""

    option: Option
    rect: Rect
    terms: list[tuple[Term, Rect]]


def place_pieces(canvas: Canvas, rect: Rect, pieces: Sequence[Piece], size: float = BODY) -> list[Rect]:
    """Where each piece goes, flowing from the top left of `rect` and wrapping at its right."""
    pitch = canvas.px(_LINE * size / BODY)
    places, x, y = [], rect.left, rect.top
    for piece in pieces:
        width = canvas.measure(piece.text, size, "mono")
        if x > rect.left and x + width > rect.right:
            x, y = rect.left, y + pitch
        places.append(Rect(x, y, min(width, rect.width), pitch))
        x += width + canvas.measure(" ", size, "mono")
    return places


def draw_pieces(canvas: Canvas, rect: Rect, pieces: Sequence[Piece], size: float = BODY) -> list[Rect]:
    places, in_sight = place_pieces(canvas, rect, pieces, size), canvas.surface.get_clip()
    for piece, place in zip(pieces, places, strict=True):
        if place.colliderect(in_sight):
            canvas.text(
                piece.text, place.midleft, size=size, face="mono", colour=piece.colour, width=place.width
            )
    return places


def product(probability: float, value: float, digits: int) -> str:
    return f"{probability_text(probability)}×{operand(value, digits)}"


def summed(texts: Sequence[str], colour: Colour) -> list[Piece]:
    """The pieces of a sum."""
    return [
        Piece(text + (" +" if index + 1 < len(texts) else ""), colour) for index, text in enumerate(texts)
    ]


def action_name(problem: Problem, action: int) -> str:
    return "end" if action == EXIT else problem.action_names[action]


def action_sign(problem: Problem, action: int) -> str:
    """An arrow on a board; in a graph, the action's name."""
    return presenter_for(problem.world).action_sign(action_name(problem, action))


def draw_options(
    canvas: Canvas,
    space: Space,
    problem: Problem,
    options: Sequence[Option],
    *,
    winners: Sequence[int],
    lit: int | None,
    digits: int = 2,
    concealed: bool = False,
) -> list[OptionRow]:
    """One row an action, cut from the top of `space`. `winners` and `lit` are pairs.

    Each row has its reward, discount and Q, and under them its outcomes. Where all that would not fit, only
    the lit action shows its outcomes; where actions have one outcome each, there is no need.
    `concealed` leaves the sums for the class to work out. Of many actions or outcomes, a few are shown.
    """
    everything, options = options, leading_options(options, [lit])
    others = [each.q for each in everything if all(each is not shown for shown in options)]
    indent, line, margin = canvas.px(_ARROW_WIDTH), canvas.px(_LINE), canvas.px(_ROW_MARGIN)
    beneath = Rect(space.rest.left + indent, 0, space.rest.width - indent, 0)
    spelled_out = any(len(option.terms) > 1 for option in options)

    def spell_out(option: Option) -> list[Piece]:
        ink = canvas.colours.blue if option.pair == lit else canvas.colours.muted
        terms = option.leading_terms
        if _only_pays(problem, option):
            first, *rest = (
                product(term.probability, term.payoff, _decimals(term.payoff, digits)) for term in terms
            )
            return summed([f"R = {first}", *rest], ink)
        texts = [product(term.probability, term.value, digits) for term in terms]
        if left_out := len(option.terms) - len(terms):
            remainder = option.expected_value - sum(term.probability * term.value for term in terms)
            texts.append(f"{operand(remainder, digits)} from {left_out:,} more")
        return summed(texts, ink)

    def height(pieces: Sequence[Piece]) -> int:
        return line + 2 * margin + (place_pieces(canvas, beneath, pieces, size)[-1].bottom if pieces else 0)

    outcomes = {option.pair: spell_out(option) for option in options}
    room = space.rest.height - line * bool(others)
    # Smaller figures are better than a line that wraps, if they prevent it.
    texts = (
        " ".join(piece.text for piece in outcomes[each.pair]) for each in options if len(each.terms) <= 4
    )
    size = BODY if all(canvas.measure(text, BODY, "mono") <= beneath.width for text in texts) else SMALL
    all_fit = 2 * line * len(options) <= room and sum(height(outcomes[each.pair]) for each in options) <= room
    shown = [outcomes[each.pair] if spelled_out and (all_fit or each.pair == lit) else [] for each in options]
    margin += min(max((room - sum(map(height, shown))) // (2 * len(options)), 0), canvas.px(6))
    rows = []
    for option, pieces in zip(options, shown, strict=True):
        rect = space.top_pixels(height(pieces))
        if not rect.colliderect(canvas.surface.get_clip()):
            continue
        if option.pair == lit:
            canvas.box(rect.inflate(canvas.px(8), 0), canvas.colours.raised, 8)
        top = Rect(rect.left, rect.top + margin, rect.width, line)
        next_place = _draw_total(
            canvas, top, problem, option, option.pair in winners, option.pair == lit, digits, concealed
        )
        places = (
            draw_pieces(canvas, beneath.move(0, top.bottom), pieces, size) if spelled_out else [next_place]
        )
        rows.append(OptionRow(option, rect, list(zip(option.leading_terms, places, strict=False))))
    if others:
        ends = dict.fromkeys(figure(each, digits) for each in (min(others), max(others)))
        worth = f", worth {' to '.join(ends)}" if not concealed else ""
        text, at = f"and {len(others):,} more actions{worth}", space.top_pixels(line).midleft
        canvas.text(text, at, size=(BODY, SMALL), colour=canvas.colours.muted, width=space.rest.width)
    return rows


def _only_pays(problem: Problem, option: Option) -> bool:
    """Whether it is a gamble that ends the episode, whose outcomes differ in nothing but their rewards."""
    terms = option.leading_terms
    ends = all(problem.model.terminal[term.successor] and not term.value for term in terms)
    return ends and any(term.payoff for term in terms) and 1 < len(terms) == len(option.terms)


def _decimals(reward: float, digits: int) -> int:
    return 0 if reward.is_integer() else digits


def draw_average(canvas: Canvas, space: Space, options: Sequence[Option], digits: int) -> None:
    """V = Σ π·Q with its numbers, cut from the top of `space`."""
    canvas.text("V(s) = Σ π(a | s) · Q(s, a)", space.top(28).midleft, colour=canvas.colours.muted)
    taken = [each for each in options if each.probability]
    leading = leading_options(taken)
    terms = [product(each.probability or 0, each.q, digits) for each in leading]
    if left_out := len(taken) - len(leading):
        terms.append(f"{operand(average(taken) - average(leading), digits)} from {left_out:,} more")
    total = Piece(f"= {figure(average(options), digits)}", canvas.colours.accent)
    pieces = [*summed(terms, canvas.colours.text), total]
    height = place_pieces(canvas, space.rest, pieces)[-1].bottom - space.rest.top
    draw_pieces(canvas, space.top_pixels(height), pieces)


def _draw_total(
    canvas: Canvas,
    rect: Rect,
    problem: Problem,
    option: Option,
    wins: bool,
    lit: bool,
    digits: int,
    concealed: bool,
) -> Rect:
    """Draw "→ right   R + γ×next = Q", and return where the expected next value is."""
    colours = canvas.colours
    ink = colours.accent if wins else colours.text
    total = f" {'?' if concealed else figure(option.q, digits):>{digits + 3}}"
    left = canvas.text(total, rect.midright, "midright", face="mono", colour=ink).left
    next_place = rect
    if option.terms:
        discount = "" if option.discount == 1 else f"{plain(option.discount)} × "
        mean = "?" if concealed and len(option.terms) > 1 else operand(option.expected_value, digits)
        pieces = (
            Piece(" =", colours.muted),
            Piece(mean, colours.blue if lit else colours.text),
            Piece(f"{plain(option.reward)} + {discount}", colours.text),
        )
        for index, (text, colour) in enumerate(pieces):
            room = max(left - rect.left - canvas.px(_ARROW_WIDTH), 0)
            place = canvas.text(
                text, (left, rect.centery), "midright", face="mono", colour=colour, width=room
            )
            next_place, left = place if index == 1 else next_place, place.left
    sign, name = action_sign(problem, option.action), action_name(problem, option.action)
    room = left - rect.left - canvas.px(6)
    if name.endswith(f" {sign}"):  # such as "stake 5": the sign is just the name cut short
        sign = name = name if canvas.measure(f"{name}   π .999") <= room else sign
    used = canvas.text(sign, rect.midleft, size=BODY if sign == name else HEADING, colour=ink, width=room)
    beside = (
        f"π {probability_text(option.probability)}"
        if option.probability is not None
        else name * (sign != name)
    )
    x = max(used.right + canvas.px(6), rect.left + canvas.px(_ARROW_WIDTH))
    if x + canvas.measure(beside) < left:
        canvas.text(beside, (x, rect.centery), colour=colours.accent if wins else colours.muted)
    return next_place
