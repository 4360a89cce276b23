"""A backup diagram that grows with the derivation: open circles are states, and dots are actions."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from pygame import Rect

from game.ui.canvas import Canvas
from game.ui.figures import brief, figure, probability_text
from game.ui.theme import BODY, HEADING, SMALL, Colour, mix
from game.views.drawing.curves import bow, draw_curve, trimmed, xy
from game.views.painter import pill
from game.views.panels.derivation import ACTIONS, DEFINITION, OPTIMALITY, OUTCOMES, RECURSION
from game.views.panels.equation import action_sign
from game.views.presenters import presenter_for
from solvers.exact.derivation import Derivation
from solvers.exact.explain import Option
from solvers.problem import Problem
from solvers.text.decimals import half_up

_STATE, _ACTION = 10, 6  # radii, in points
_LEAF_WIDTH, _BRANCH_WIDTH = 58, 126  # the least, in points
_SUBSCRIPTS = "₀₁₂₃"


class BackupDiagram:
    def __init__(self, canvas: Canvas, rect: Rect, problem: Problem, found: Derivation, digits: int) -> None:
        self._canvas, self._rect, self._problem, self._found = canvas, rect, problem, found
        self._digits, self._colours, self._presenter = digits, canvas.colours, presenter_for(problem.world)

    def draw(self, line: int) -> None:
        if line < ACTIONS:
            self._draw_future(line)
        else:
            self._draw_tree(line)

    def _figure(self, value: float) -> str:
        return figure(value, self._digits)

    def _state(self, at: complex, colour: Colour) -> None:
        self._canvas.disc(xy(at), _STATE, self._colours.panel)
        self._canvas.disc(xy(at), _STATE, colour, outline=2.5)

    def _draw_future(self, line: int) -> None:
        """The steps to come, left to right, with a brace under those that make up a return."""
        canvas, colours, found, rect = self._canvas, self._colours, self._found, self._rect
        pitch, y = rect.width / (len(found.rewards) + 1.7), rect.centery - canvas.px(14)
        nodes = [complex(rect.left + (0.35 + step) * pitch, y) for step in range(len(found.rewards) + 2)]
        for step, (node, following) in enumerate(pairwise(nodes)):
            gap = canvas.px(_STATE + 4)
            draw_curve(canvas, trimmed(bow(node, following, 0), gap, gap), colours.muted, 2, 11)
            self._state(node, colours.text if step else colours.accent)
            name = f"S{_SUBSCRIPTS[step]}" if step else f"s = {self._name(found.state)}"
            canvas.text(name, xy(node - 1j * gap), "midbottom", size=HEADING, width=int(pitch * 0.7))
            if step < len(found.rewards):
                middle, reward = (node + following) / 2, f"R{_SUBSCRIPTS[step + 1]}"
                canvas.text(reward, xy(middle - 4j), "midbottom", size=HEADING)
                if line > DEFINITION and not (line == RECURSION and step):
                    mean = f"mean {self._figure(found.rewards[step])}"
                    canvas.text(mean, xy(middle + 5j), "midtop", colour=colours.blue)
        canvas.text("…", xy(nodes[-1]), "center", size=HEADING)
        first, mean_return = {DEFINITION: (0, found.value), RECURSION: (1, found.next_return)}.get(
            line, (len(found.rewards), found.rest)
        )
        left, right, drop = nodes[first], nodes[-1] + canvas.px(12), 1j * canvas.px(12)
        corners = (left + 2 * drop, left + 3 * drop, right + 3 * drop, right + 2 * drop)
        canvas.lines([xy(corner) for corner in corners], colours.blue, 2.5)
        words = f"G{_SUBSCRIPTS[first]}, mean {self._figure(mean_return)}"
        canvas.text(words, xy((left + right) / 2 + 3.3 * drop), "midtop", size=HEADING, colour=colours.blue)

    def _name(self, state: int) -> str:
        return self._presenter.place_name(self._problem, state)

    def _draw_tree(self, line: int) -> None:
        canvas, colours, found, rect = self._canvas, self._colours, self._found, self._rect
        optimal = line == OPTIMALITY
        offered = found.optimal_options if optimal else found.options
        signs = (canvas.measure(action_sign(self._problem, each.action)) for each in offered)
        least = max(canvas.px(_BRANCH_WIDTH), min(2 * max(signs) + canvas.px(32), rect.width // 4))
        options = _fitting(offered, rect.width // least)
        if len(options) < len(offered):
            words = f"{len(options)} of {len(offered)} actions"
            canvas.text(words, rect.topleft, "topleft", size=SMALL, colour=colours.muted)
        root = complex(rect.centerx, rect.top + canvas.px(_STATE + 8))
        foot = rect.bottom - canvas.px(44 if found.own_reward is not None else 62)
        width = rect.width / len(options)
        middle = root.imag + (foot - root.imag) * 0.48
        nodes = [complex(rect.left + (index + 0.5) * width, middle) for index in range(len(options))]
        chosen = [option.best if optimal else bool(option.probability) for option in options]
        for node, counts in zip(nodes, chosen, strict=True):
            canvas.lines([xy(root), xy(node)], colours.accent if counts else colours.line, 3 if counts else 2)
        for option, node, counts in zip(options, nodes, chosen, strict=True):
            ink = colours.text if counts else mix(colours.muted, colours.panel, 0.2)
            if line >= OUTCOMES:
                self._draw_outcomes(option, node, width, foot, counts=counts)
            canvas.disc(xy(node), _ACTION, colours.accent if counts else ink)
            self._label_action(option, node + 1j * canvas.px(6), width, ink)
            if not optimal:
                at, text = xy(root + (node - root) * 0.58), f"π {probability_text(option.probability or 0)}"
                pill(canvas, text, at, SMALL, colours.panel, colours.accent if counts else ink)
        if optimal:
            self._draw_max(root, nodes)
        self._state(root, colours.accent)
        gap, value = canvas.px(_STATE + 14), found.optimal_value if optimal else found.value
        words = f"s = {self._name(found.state)}"
        words += "" if found.own_reward is None else f",  R(s) = {brief(found.own_reward)}"
        canvas.text(words, xy(root - gap - 4j), "midright", width=rect.width // 2 - gap)
        words = f"V{'*' * optimal}(s) = {self._figure(value)}"
        canvas.text(words, xy(root + gap - 4j), face="bold", colour=colours.accent)

    def _label_action(self, option: Option, node: complex, width: float, ink: Colour) -> None:
        canvas, gap = self._canvas, self._canvas.px(_ACTION + 8)
        room, sign = max(int(width / 2) - gap, 1), action_sign(self._problem, option.action)
        roomy = room >= canvas.px(70)
        canvas.text(sign, xy(node - gap), "midright", size=(HEADING, BODY, SMALL), colour=ink, width=room)
        text = ("Q " if roomy else "") + self._figure(option.q)
        canvas.text(text, xy(node + (gap if roomy else gap / 2)), size=BODY if roomy else 12, colour=ink)

    def _draw_outcomes(
        self, option: Option, node: complex, width: float, foot: float, *, counts: bool
    ) -> None:
        canvas, colours = self._canvas, self._colours
        slots = max(int(width // canvas.px(_LEAF_WIDTH)), 1)
        shown = option.terms if len(option.terms) <= slots else option.terms[: slots - 1]
        count = len(shown) + (len(shown) < len(option.terms))
        pitch = min(width * 0.94 / count, canvas.px(120))
        leaves = [complex(node.real + (index - (count - 1) / 2) * pitch, foot) for index in range(count)]
        ink = colours.blue if counts else mix(colours.muted, colours.panel, 0.2)
        for leaf in leaves:
            canvas.lines([xy(node), xy(leaf)], ink if counts else colours.line, 2)
            self._state(leaf, ink)
        for term, leaf in zip(shown, leaves, strict=False):
            share = probability_text(round(half_up(term.probability), 3))
            pill(canvas, share, xy(node + (leaf - node) * 0.56), SMALL, colours.panel, ink)
            texts = [self._name(term.successor), f"V {self._figure(term.value)}"]
            if self._found.own_reward is None:
                texts.insert(1, f"R {brief(term.payoff)}")
            self._write_under(leaf, texts, pitch, ink)
        if count > len(shown):
            self._write_under(
                leaves[-1], [f"{len(option.terms) - len(shown):,}", "more" if shown else "ways"], pitch, ink
            )

    def _write_under(self, leaf: complex, texts: Sequence[str], width: float, ink: Colour) -> None:
        for index, text in enumerate(texts):
            at = xy(leaf + 1j * self._canvas.px(_STATE + 1 + 17 * index))
            self._canvas.text(text, at, "midtop", size=(SMALL + 1, 13, 11), colour=ink, width=int(width))

    def _draw_max(self, root: complex, nodes: Sequence[complex]) -> None:
        """The arc across the actions that stands for their maximum."""
        canvas = self._canvas
        left, right = (root + (node - root) * 0.42 for node in (nodes[0], nodes[-1]))
        arc = bow(left, right, 0.07) if len(nodes) > 1 else np.full(2, (root + nodes[0]) / 2)
        draw_curve(canvas, arc, self._colours.text, 2)
        pill(canvas, "max", xy(complex(arc[len(arc) // 2])), BODY, self._colours.panel, self._colours.text)


def _fitting(options: Sequence[Option], most: int) -> list[Option]:
    """Of too many actions, those that the policy takes and then the best, in their own order."""
    ranked = sorted(options, key=lambda option: (-(option.probability or 0), -option.q))
    return sorted(ranked[: max(most, 1)], key=lambda option: option.pair)
