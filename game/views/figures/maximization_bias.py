"""The two states of the book's example 6.7 in a row, with a bar for each of B's bets."""

import numpy as np
from pygame import Rect

from game.ui.canvas import Canvas, Point
from game.ui.figures import figure, plain
from game.ui.theme import BODY, SMALL, Colour
from game.views.drawing.curves import draw_curve, xy
from game.views.drawing.scales import BLANK
from game.views.figures.painter import Area, FigurePainter
from game.views.painter import Pose
from solvers.worlds.textbook import MaximizationBias

_ACROSS = np.array([0.74, 0.5, 0.05, 0.95])  # of the states A, B, left end and right end
_BETS = (0.15, 0.38)  # between these shares of the width
_LEFT, _RIGHT, _FIRST_BET = range(3)  # pairs


class BiasPainter(FigurePainter[MaximizationBias]):
    _pairs: tuple[Rect, ...] = ()

    @property
    def has_strip(self) -> bool:
        return False

    def draw_scene(self, canvas: Canvas, rect: Rect, state: int | None) -> None:
        self.draw_figure(canvas, rect)
        self._draw_agents(canvas, 0.6)

    def draw_figure(self, canvas: Canvas, rect: Rect) -> None:
        rules, colours = self.world.rules, canvas.colours
        self.width = width = min(rect.width * 0.095, rect.height * 0.3, canvas.px(84))
        self.places = rect.left + _ACROSS * rect.width + 1j * rect.centery
        self.areas.append(Area(np.arange(len(self.places)), self.places, complex(width, width)))
        a, b, left_end, right_end = self.places.tolist()
        roomy = width >= canvas.px(36)
        pitch = min((rect.height - canvas.px(48) * roomy) / rules.arms, canvas.px(36))
        top, left, right = (
            rect.centery - pitch * rules.arms / 2,
            *(rect.left + each * rect.width for each in _BETS),
        )
        bets = [
            Rect(left, top + arm * pitch, right - left, max(pitch * 0.88, 1)) for arm in range(rules.arms)
        ]
        moves = [Rect(0, 0, width, width).move_to(center=xy((a + end) / 2)) for end in (b, right_end)]
        self._pairs = (*moves, *bets)
        for pair, name, end, way in ((_LEFT, "left", b, -1), (_RIGHT, "right", right_end, 1)):
            ink, middle = self._ink(canvas, pair), moves[pair].centerx
            draw_curve(canvas, np.array([a, end - way * width / 2]), ink, 3, 12 if roomy else 5)
            if roomy:
                at, ink = (middle, rect.centery - canvas.px(6)), colours.muted if ink == colours.line else ink
                canvas.text(
                    name,
                    at,
                    "midbottom",
                    size=min(BODY, round(width / canvas.px(3))),
                    face="bold",
                    colour=ink,
                )
                canvas.text(self._q_text(pair), (middle, rect.centery + canvas.px(6)), "midtop", face="mono")
        for pair, bet in enumerate(bets, _FIRST_BET):
            ink = self._ink(canvas, pair)
            canvas.lines([xy(b), bet.midright], ink, 1.5)
            canvas.lines([bet.midleft, xy(left_end)], ink, 1.5)
            self._draw_bet(canvas, bet, pair)
        if roomy:
            words = f"Each bet pays {plain(rules.mean)} ± {plain(rules.deviation)}"
            canvas.text(
                words, (bets[0].centerx, top - canvas.px(3)), "midbottom", size=SMALL, colour=colours.muted
            )
        self._draw_states(canvas)

    def _ink(self, canvas: Canvas, pair: int) -> Colour:
        frame, colours = self.frame, canvas.colours
        if pair == frame.pair:
            return colours.accent
        return colours.muted if frame.policy is None else colours.text if frame.policy[pair] else colours.line

    def _q_text(self, pair: int) -> str:
        return "" if self.frame.q is None else figure(self.frame.q[pair])

    def _draw_bet(self, canvas: Canvas, rect: Rect, pair: int) -> None:
        q, paints = self.frame.q, self.paints(canvas)
        level = BLANK if q is None else int(self.levels(q[pair : pair + 1])[0])
        canvas.box(rect, paints.colours[level], 6)
        canvas.box(rect, self._ink(canvas, pair), 6, outline=2 if rect.height > canvas.px(8) else 1)
        if rect.height >= canvas.px(14) and rect.width >= canvas.px(64):
            inside, size = rect.inflate(-canvas.px(16), 0), BODY if rect.height >= canvas.px(20) else 12
            if q is None or rect.width >= canvas.px(100):
                name = f"bet {pair - _FIRST_BET + 1}"
                canvas.text(name, inside.midleft, size=size, colour=paints.ink(level))
            canvas.text(
                self._q_text(pair),
                inside.midright,
                "midright",
                size=size,
                face="mono",
                colour=paints.ink(level),
            )

    def _draw_states(self, canvas: Canvas) -> None:
        paints, points = self.paints(canvas), self.width / canvas.theme.scale
        for at in self.places[2:].tolist():
            canvas.box(Rect(0, 0, self.width, self.width).move_to(center=xy(at)), canvas.colours.muted, 6)
            if points >= 36:
                canvas.text("end", xy(at), "center", face="bold", colour=canvas.colours.panel)
        for state, name in enumerate("AB"):
            at, level = (
                self.centre(state),
                BLANK if self.values is None else int(self.levels(self.values)[state]),
            )
            canvas.disc(xy(at), points / 2, paints.colours[level])
            if self.values is not None and not np.isnan(self.values[state]) and points >= 48:
                value, at = figure(self.values[state]), at - 0.17j * self.width
                canvas.text(
                    value,
                    xy(at + 0.37j * self.width),
                    "center",
                    size=round(points / 4.4),
                    face="mono",
                    colour=paints.ink(level),
                )
            canvas.text(
                name, xy(at), "center", size=max(round(points / 3), 11), face="bold", colour=paints.ink(level)
            )

    def pair_at(self, pixel: Point) -> int | None:
        return next((pair for pair, rect in enumerate(self._pairs) if rect.collidepoint(pixel)), None)

    def _pose(self) -> Pose | None:
        pose = super()._pose()
        return pose and (pose[0] - 0.85j * self.span, pose[1])
