"""Blackjack's two tables (the book's figures 5.1 and 5.2), and the cards on the table."""

from itertools import pairwise

import numpy as np
from pygame import Rect

from game.ui.canvas import Canvas, Point
from game.ui.figures import figure
from game.ui.layout import Space, columns, rows
from game.ui.theme import BODY, HEADING, SMALL, TITLE, Colour, mix
from game.views.drawing import art
from game.views.drawing.scales import BLANK, DARK_INK, Pixels, packed
from game.views.figures.painter import Area
from game.views.figures.tables import SEVERAL, Cells, TablePainter, draw_table_axes
from solvers.mdp import Ints
from solvers.worlds.textbook.blackjack import (
    ACE,
    BUST,
    CARDS,
    HIT,
    NATURAL,
    SITUATIONS,
    STICK,
    TWO_NATURALS,
    WENT_BUST,
    Blackjack,
    Ending,
    Hand,
    tables,
)

_DEAL = len(SITUATIONS)  # the state
_FELT, _BACK = (16, 92, 74), (54, 78, 190)
_FACE_DOWN, _SUM = "", "="  # a face that begins with the second is a pile of cards with that sum
_LETTERS = {HIT: "H", STICK: "S"}


class BlackjackPainter(TablePainter[Blackjack]):
    """A state holds the player's sum and not the cards, so a hand that was dealt is a pile with its sum."""

    @property
    def has_strip(self) -> bool:
        """It holds the hand in play and the value before the deal. A policy alone has neither."""
        return self.frame.policy is None or self.frame.agent is not None or self.values is not None

    def draw_figure(self, canvas: Canvas, rect: Rect) -> None:
        split = columns if rect.width > rect.height else rows
        space = Space(canvas, rect, gap=0)
        if rect.height >= canvas.px(230) and (key := self._key()):
            line = space.bottom(18)
            canvas.text(key, line.center, "center", size=SMALL, colour=canvas.colours.muted, width=line.width)
        for table, place in zip(tables(), split(canvas, space.rest, 2, 12), strict=True):
            self._draw_table(canvas, draw_table_axes(canvas, place, table, table.title))

    def _key(self) -> str:
        if self.frame.q is not None:
            return f"In each cell, {self.pair_symbol} of hit is above {self.pair_symbol} of stick"
        return "H: hit     S: stick     a dot: either" if self.frame.policy is not None else ""

    def _draw_table(self, canvas: Canvas, cells: Cells) -> None:
        frame, states, paints = self.frame, cells.states.ravel(), self.paints(canvas)
        self.add(canvas, cells)
        numbered, levels = False, np.full(len(states), BLANK)
        if frame.q is not None:
            q = np.where(
                np.isin(states, frame.hidden),
                np.nan,
                frame.q[self.model.first_pair[states] + np.arange(2)[:, None]],
            )
            self.draw_numbers(canvas, cells, q[0], (0, 0.5), 0.26)
            self.draw_numbers(canvas, cells, q[1], (0.5, 1), 0.73)
        elif self.values is not None:
            levels, down = self.levels(self.values[states]), 0.5 if frame.policy is None else 0.69
            numbered = self.draw_numbers(canvas, cells, self.values[states], (0, 1), down)
        else:
            cells.fill(canvas, self._policy_colours(canvas, states))
        if frame.policy is None:
            return
        actions, several = self.choices()
        if frame.q is None:
            choices = zip(actions[states].tolist(), several[states].tolist(), strict=True)
            signs = [SEVERAL if tied else _LETTERS[action] for action, tied in choices]
            pixels = int(min(min(cells.size) * (0.44 if numbered else 0.75), canvas.px(20)))
            inks = [paints.ink(level) for level in levels.tolist()]
            self.draw_signs(canvas, cells, signs, inks, pixels, 0.27 if numbered else 0.5)
        cells.fence(
            canvas,
            (actions == STICK) & ~several,
            canvas.colours.text,
            min(min(cells.size) / canvas.theme.scale / (18 if numbered else 11), 3.5),
        )

    def _policy_colours(self, canvas: Canvas, states: Ints) -> Pixels:
        """Sticking is tinted, so that the policy's shape shows from afar."""
        plain = canvas.colours.raised
        if self.frame.policy is None:
            return np.full(len(states), packed(plain), np.uint32)
        actions, several = self.choices()
        tinted = mix(plain, canvas.colours.blue, 0.45)
        return np.where(((actions == STICK) & ~several)[states], packed(tinted), packed(plain)).astype(
            np.uint32
        )

    def pair_at(self, pixel: Point) -> int | None:
        if (state := self.state_at(pixel)) is None:
            return None
        return int(self.model.first_pair[state]) + (state != _DEAL and pixel[1] > self.centre(state).imag)

    def draw_scene(self, canvas: Canvas, rect: Rect, state: int | None) -> None:
        if state is None:
            canvas.box(rect, _FELT, 12)
            _draw_cards(canvas, rect.scale_by(0.8, 0.72), ["A", "10"], centred=True)
            return
        ending = self.world.endings()[state - _DEAL - 1] if state > _DEAL else None
        situations = [SITUATIONS[each] for each in self._this_hand(state)]
        player, dealer = _player_cards(situations, ending), _dealer_cards(situations, ending)
        total = _total(situations[-1][0]) if situations and ending != WENT_BUST else ""
        if rect.height < canvas.px(120):
            self._draw_strip(
                canvas, rect, (f"You: {total}" if total else "You", player), ("Dealer", dealer), ending
            )
            return
        if total and situations[0][0].soft and not situations[-1][0].soft:
            total += ", as the ace now counts 1"
        canvas.box(rect, _FELT, 18)
        space = Space(canvas, rect.inflate(-canvas.px(40), -canvas.px(24)), gap=4)
        high = (space.rest.height - canvas.px(60)) // 2
        lines = space.top_pixels(high), space.bottom_pixels(high)
        for line, name, cards in zip(
            lines, ("Dealer", f"You: {total}" if total else "You"), (dealer, player), strict=True
        ):
            canvas.text(name, line.midtop, "midtop", size=HEADING, face="bold", colour=art.WHITE)
            _draw_cards(canvas, line.inflate(0, -canvas.px(30)).move(0, canvas.px(15)), cards, centred=True)
        words = ending.name.capitalize() if ending else "Hit or stick?" if situations else "Deal when ready"
        ink = art.YELLOW if ending and ending.result > 0 else art.WHITE
        used = canvas.text(
            words,
            space.rest.center,
            "center",
            size=(TITLE, HEADING),
            face="bold",
            colour=ink,
            width=rect.width,
        )
        self.places[:] = complex(used.right + canvas.px(40), used.bottom + canvas.px(10))

    def _this_hand(self, state: int) -> list[int]:
        """The states since the deal in which the player had a choice."""
        earlier = self.history(state)[:-1]
        since = max((index + 1 for index, each in enumerate(earlier) if each >= _DEAL), default=0)
        return [] if state == _DEAL else [each for each in (*earlier[since:], state) if each < _DEAL]

    def _draw_strip(
        self,
        canvas: Canvas,
        rect: Rect,
        player: tuple[str, list[str]],
        dealer: tuple[str, list[str]],
        ending: Ending | None,
    ) -> None:
        colours, space = canvas.colours, Space(canvas, rect.inflate(-canvas.px(8), -canvas.px(6)), gap=14)
        deal = space.left(126)
        level = BLANK if self.values is None else int(self.levels(self.values[_DEAL : _DEAL + 1])[0])
        paints = self.paints(canvas)
        canvas.box(deal, paints.colours[level], 8)
        known = self.values is not None and level != BLANK
        line = deal.move(0, -canvas.px(11) * known)
        canvas.text("Before the deal", line.center, "center", size=SMALL, colour=paints.ink(level))
        if self.values is not None and known:
            at = deal.move(0, canvas.px(10)).center
            canvas.text(
                figure(self.values[_DEAL], 3),
                at,
                "center",
                size=HEADING,
                face="mono",
                colour=paints.ink(level),
            )
        has_hand = _FACE_DOWN not in player[1] and rect.width >= canvas.px(520)
        for name, cards in (player, dealer) if has_hand else ():
            space.rest.left = canvas.text(name, space.rest.midleft, colour=colours.muted).right + canvas.px(8)
            space.rest.left = _draw_cards(canvas, space.rest, cards[-4:], centred=False) + canvas.px(14)
        self.places[:] = complex(rect.right - canvas.px(30), rect.bottom)
        self.places[_DEAL] = complex(*deal.center)
        self.areas.append(Area(np.array([_DEAL]), np.array([complex(*deal.center)]), complex(*deal.size)))
        if ending:
            ink = (colours.bad, colours.text, colours.good)[ending.result + 1]
            room = rect.right - space.rest.left
            canvas.text(
                ending.name.capitalize(),
                space.rest.midleft,
                size=(HEADING, BODY, SMALL),
                face="bold",
                colour=ink,
                width=room,
            )


def _total(hand: Hand) -> str:
    return f"{'soft ' * hand.soft}{hand.total}"


def _rank(card: int) -> str:
    return "A" if card == ACE else str(card)


def _player_cards(situations: list[tuple[Hand, int]], ending: Ending | None) -> list[str]:
    if ending in (NATURAL, TWO_NATURALS):
        return ["A", "10"]
    hands = [hand for hand, _ in situations]
    drawn = [f"+{_rank(card)}" for old, new in pairwise(hands) for card in CARDS if old.plus(card) == new]
    first = [f"{_SUM}{hands[0].total}"] if hands else [_FACE_DOWN] * 2
    return [*first, *drawn, *(["bust"] if ending == WENT_BUST else [])]


def _dealer_cards(situations: list[tuple[Hand, int]], ending: Ending | None) -> list[str]:
    if ending == TWO_NATURALS:
        return ["A", "10"]
    last = None if ending is None else ending.dealer
    showing = _rank(situations[-1][1]) if situations else _FACE_DOWN
    return [showing, _FACE_DOWN if last is None else "bust" if last == BUST else f"{_SUM}{last}"]


def _draw_cards(canvas: Canvas, rect: Rect, faces: list[str], *, centred: bool) -> int:
    """A row of cards as tall as `rect`. Returns its right edge."""
    width = (
        min(rect.height * 0.72, max(rect.width, 1) / (1.1 * len(faces))) if centred else rect.height * 0.72
    )
    left = rect.centerx - width * (1.1 * len(faces) - 0.1) / 2 if centred else rect.left
    points = width / canvas.theme.scale
    for index, face in enumerate(faces):
        card = Rect(left + 1.1 * width * index, 0, width, width / 0.72).move_to(centery=rect.centery)
        pile = [card]
        if face.startswith(_SUM):
            step = max(round(width / 14), 2)
            pile = [card.inflate(-2 * step, -2 * step).move(each, each) for each in (-step, 0, step)]
        for card in pile:
            canvas.box(card, mix(art.STEEL, DARK_INK, 0.4), points / 9)
            canvas.box(card.inflate(-2, -2), art.WHITE, points / 9)
        if len(pile) > 1 and points > 70:
            canvas.text("in all", card.move(0, -step).midbottom, "midbottom", colour=DARK_INK)
        face = face.removeprefix(_SUM)
        if face == _FACE_DOWN:
            canvas.box(card.inflate(-width * 0.18, -width * 0.18), _BACK, points / 14)
        else:
            ink: Colour = mix(art.RED, DARK_INK, 0.15) if face in ("A", "bust") else DARK_INK
            size = round(points * min(0.54, 1.4 / len(face)))
            canvas.text(face, card.center, "center", size=size, face="bold", colour=ink)
    return round(left + 1.1 * width * len(faces))
