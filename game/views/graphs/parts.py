"""How the states, action nodes and edges of a graph look."""

from dataclasses import dataclass

import numpy as np
from pygame import Rect

from game.ui.canvas import Canvas
from game.ui.figures import brief
from game.ui.theme import Colour, mix
from game.views.drawing.curves import draw_curve, stamp, xy
from game.views.drawing.numbers import NumberStyle
from game.views.drawing.scales import BLANK, ColourScale, Ramp, ramp
from game.views.frame import Frame
from game.views.graphs.diagram import Edge, Fan, Structure, edge_label
from game.views.painter import flashing, pill
from solvers.mdp import Floats, pairs_of

_LABELS_FROM, _TAGS_FROM = 15, 20  # a state's radius, in points


@dataclass(frozen=True)
class GraphStyle:
    canvas: Canvas
    frame: Frame
    structure: Structure
    scale: ColourScale | None
    radius: float  # of a state, in pixels

    @property
    def points(self) -> float:
        """A state's radius in points."""
        return self.radius / self.canvas.theme.scale

    @property
    def text_size(self) -> float:
        return min(17.0, max(11.0, self.points * 0.42))

    @property
    def letter(self) -> float:
        return 0.6 * self.canvas.px(self.text_size)

    @property
    def labelled(self) -> bool:
        return self.points >= _LABELS_FROM

    @property
    def ramp(self) -> Ramp:
        return ramp(self.scale.kind if self.scale else "value", self.canvas.colours)

    def numerals(self, values: Floats, width: float, height: float) -> NumberStyle | None:
        """The style for numbers that take up these multiples of a state's radius."""
        small = self.scale is not None and self.scale.kind == "amount"
        room = width * self.radius, height * self.radius
        return NumberStyle.fitting(values, self.frame.digits, *room, self.canvas.theme, keep_small=small)


def draw_state(
    style: GraphStyle, state: int, centre: complex, level: int, value: tuple[float, NumberStyle] | None
) -> None:
    canvas, structure, points, at = style.canvas, style.structure, style.points, xy(centre)
    ink = style.ramp.ink(level)
    canvas.disc(at, points, style.ramp.colours[level])
    canvas.disc(at, points, canvas.colours.muted, min(2, points / 10))
    terminal = structure.complete and state not in structure.actions
    if terminal:
        canvas.disc(at, points * 0.88, ink, min(1.5, points / 10))
    if points < 11 or state in style.frame.hidden:
        return
    name, room = structure.states[state], round((1.38 if terminal else 1.62) * style.radius)
    size = min(22.0, points * (0.62 if value is None else 0.44))
    size = max(min(size, size * room / max(canvas.measure(name, size, "bold"), 1)), min(size, 10))
    lift = 0 if value is None else 0.28 * style.radius
    canvas.text(
        name,
        (at[0], at[1] - lift),
        "center",
        size=size,
        face="bold",
        colour=ink,
        width=round(2 * style.radius),
    )
    if value is not None and not style.frame.blank:
        stamp(canvas, value[1].image(value[0], ink), centre + 0.26j * style.radius)
    tagged = points >= _TAGS_FROM and not structure.in_full and not structure.is_chain
    if tagged and (chosen := _chosen_actions(style.frame, state)):
        pill(
            canvas,
            f"π: {chosen}",
            (at[0], at[1] - 1.2 * style.radius),
            style.text_size,
            canvas.colours.raised,
            canvas.colours.text,
        )


def _chosen_actions(frame: Frame, state: int) -> str:
    if frame.problem is None or frame.policy is None or frame.problem.model.terminal[state]:
        return ""
    model, names = frame.problem.model, frame.problem.layout.action_names
    chosen = [names[model.action[pair]] for pair in pairs_of(model, state) if frame.policy[pair] > 0]
    return chosen[0][:12] + (f" +{len(chosen) - 1}" if len(chosen) > 1 else "") if chosen else ""


def draw_fans(style: GraphStyle, fans: list[tuple[Fan, int | None]]) -> None:
    """Draw actions, each with its pair in the model if it has one. Those that the policy takes stand out."""
    canvas, thin = style.canvas, min(1.0, style.points / 24)
    looks = sorted(
        ((_emphasis(style, fan, pair), fan, pair) for fan, pair in fans), key=lambda look: look[0][0]
    )
    for (weight, colour), fan, _ in looks:
        draw_curve(canvas, fan.stem, colour, (2 + weight) * thin)
        for edge in fan.edges:
            width = (1.2 + (1.2 + weight) * min(max(edge.probability, 0), 1)) * thin
            # From under the action's node, whose size depends on its words.
            path = (
                edge.path if style.structure.is_chain or not len(edge.path) else np.append(fan.at, edge.path)
            )
            draw_curve(canvas, path, colour, width, (11 + 2 * weight) * thin)
    for (weight, colour), fan, pair in looks:
        if not style.structure.is_chain:
            _draw_action(style, fan, pair, colour, weight)
        for edge in fan.edges if style.labelled else ():
            _draw_label(style, edge)
        total = style.structure.bad_sums.get((style.structure.states[fan.state], fan.action))
        if total is not None and style.labelled:
            above = xy(fan.at - 1j * style.radius * (1.0 if style.structure.is_chain else 0.7))
            pill(canvas, f"Σ = {total:.7g}", above, style.text_size, canvas.colours.bad, canvas.colours.panel)


def _emphasis(style: GraphStyle, fan: Fan, pair: int | None) -> tuple[float, Colour]:
    frame, colours = style.frame, style.canvas.colours
    if pair is not None and pair == frame.pair:
        return 2.0, colours.accent
    if pair is None or frame.policy is None or fan.state in frame.hidden:
        return 0.4, colours.muted
    if not frame.policy[pair] > 0:
        return 0.0, mix(colours.muted, colours.panel, 0.5)
    policy_changed = fan.state in frame.flipped and flashing(frame.time)
    return 0.6 + float(frame.policy[pair]), colours.accent if policy_changed else colours.text


def _draw_action(style: GraphStyle, fan: Fan, pair: int | None, colour: Colour, weight: float) -> None:
    canvas, frame, size = style.canvas, style.frame, style.text_size
    if not style.labelled:
        canvas.disc(xy(fan.at), style.points * 0.3, colour)
        return
    lines, level = [fan.action], BLANK
    if pair is not None and frame.policy is not None and 0 < frame.policy[pair] < 1:
        lines[0] = f"{fan.action[:8]} {brief(round(float(frame.policy[pair]), 2))}"
    if pair is not None and frame.q is not None and style.scale is not None and fan.state not in frame.hidden:
        if frame.q[pair] != frame.untouched:
            level = round(float(style.scale.levels(frame.q[pair : pair + 1])[0]))
        style_of_q = NumberStyle(0, 7, frame.digits, 255, keep_small=False)
        lines.append(" " * 6 if frame.blank else style_of_q.text(float(frame.q[pair])))
    widest = min(max(canvas.measure(line, size, "mono") for line in lines), round(11 * style.letter))
    pitch = canvas.px(size * 1.15)
    box = Rect(0, 0, max(widest + canvas.px(12), pitch + canvas.px(8)), pitch * len(lines) + canvas.px(8))
    box.center = (round(fan.at.real), round(fan.at.imag))
    canvas.box(box, style.ramp.colours[level], 8)
    canvas.box(box, colour, 8, 1.4 + weight * 0.7)
    for y, line in zip(np.arange(len(lines)) - (len(lines) - 1) / 2, lines, strict=True):
        at = (box.centerx, box.centery + y * pitch)
        canvas.text(line, at, "center", size=size, face="mono", colour=style.ramp.ink(level), width=widest)


def _draw_label(style: GraphStyle, edge: Edge) -> None:
    if edge.label_at is None:
        return
    canvas, size = style.canvas, style.text_size
    probability, reward = edge_label(edge)
    whole = f"{probability} {reward}".strip()
    place = pill(canvas, whole, xy(edge.label_at), size, canvas.colours.panel, canvas.colours.text)
    if reward:
        half = canvas.measure(whole, size, "mono") / 2
        middle = complex(*place.center) + half - canvas.measure(reward, size, "mono") / 2 + canvas.px(1)
        pill(
            canvas,
            reward,
            xy(middle),
            size,
            canvas.colours.good if edge.reward > 0 else canvas.colours.bad,
            canvas.colours.panel,
        )
