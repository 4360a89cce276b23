"""Weights as labelled bars, which can be dragged, with the numbers that explain them beside."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from pygame import Rect

from game.ui import icons
from game.ui.figures import brief, figure
from game.ui.frame import Ui
from game.ui.input import Action, Control, Pointer
from game.ui.layout import Space
from game.ui.sliders import Scale
from game.ui.theme import BODY, SMALL
from solvers.agents.features import Feature
from solvers.agents.settings import WEIGHT
from solvers.worlds.description import steps

_EXTENTS = tuple(lead * 10**power for power in range(2, 12) for lead in (1, 2, 3, 5))
_STOPS_A_SIDE = 20
_SWITCH_WIDTH, _LABEL_WIDTH, _WEIGHT_WIDTH, _NUMBER_WIDTH = 24, 122, 70, 66  # points


class WeightRow(NamedTuple):
    feature: Feature
    weight: float
    extent: float  # the weight at either end of the bar
    on: bool
    pinned: bool
    numbers: Sequence[str]
    switch: Action
    pin: Action
    change: Callable[[float], object]


class _Columns(NamedTuple):
    switch: Rect
    label: Rect
    bar: Rect
    weight: Rect
    numbers: list[Rect]


def bar_extent(weights: Iterable[float]) -> float:
    """A round number that leaves the largest of them some room to grow."""
    largest = max(map(abs, weights))
    return next((extent for extent in _EXTENTS if extent > largest), largest)


def _scale(row: WeightRow) -> Scale:
    extent = min(row.extent, WEIGHT.high)
    return Scale(steps(-extent, extent, extent / _STOPS_A_SIDE))


def short(number: float, *, signed: bool = False) -> str:
    """In six characters or so."""
    size = abs(number)
    if size == 0 or size >= 1e4:
        return brief(number, signed=signed)
    return figure(number, 0 if size >= 1000 else 1 if size >= 100 else 2 if size >= 0.1 else 3, signed=signed)


def draw_weight_headings(ui: Ui, rect: Rect, headings: Sequence[str]) -> None:
    places = _columns(ui, rect, len(headings))
    for heading, place in zip(("weight", *headings), (places.weight, *places.numbers), strict=True):
        ui.text(heading, place.midright, "midright", size=SMALL, colour=ui.colours.muted)


def draw_weight_row(ui: Ui, rect: Rect, row: WeightRow) -> bool:
    """Returns whether the row is pointed at, by the mouse or the keyboard's focus."""
    colours, label, places = ui.colours, row.feature.label, _columns(ui, rect, len(row.numbers))
    if ui.shows("settings"):
        controls = [
            ui.add(Control(label, rect, activate=row.pin)),
            ui.add(
                Control(f"Use {label}", places.switch, "Switch this feature off or on", activate=row.switch)
            ),
            *([_bar_control(ui, places.bar, places.weight, row)] if row.on else []),
        ]
    else:
        controls = [ui.add(Control(label, rect, row.feature.meaning))]
    pointed = any(ui.hovered(each) or ui.input.focus == each.id for each in controls)
    if pointed or row.pinned:
        ui.box(rect.inflate(ui.px(8), 0), colours.raised, 7)
    if places.switch:
        box = Rect(0, 0, ui.px(17), ui.px(17)).move_to(midleft=places.switch.midleft)
        ui.box(box, colours.blue if row.on else colours.muted, 4, outline=0 if row.on else 1.5)
        if row.on:
            ui.icon(icons.CHECK, box.center, 15, colours.panel)
    ink = colours.text if row.on else colours.muted
    lit = colours.violet if row.on and (pointed or row.pinned) else ink
    ui.text(label, places.label.midleft, size=(BODY, SMALL), colour=lit, width=places.label.width)
    _draw_bar(ui, places.bar, row)
    texts = (short(row.weight) if row.on else "off", *row.numbers)
    for text, place in zip(texts, (places.weight, *places.numbers), strict=True):
        colour, room = colours.muted if text == "0" else ink, place.width - ui.px(9)
        size = BODY if ui.measure("−000.0", face="mono") <= room else SMALL  # one for the whole column
        ui.text(
            text,
            place.midright,
            "midright",
            size=size,
            face="mono",
            colour=colour,
            width=room,
        )
    return pointed


def _columns(ui: Ui, rect: Rect, numbers: int) -> _Columns:
    space = Space(ui, rect, gap=0)
    switch, label = ui.room("settings", space).left(_SWITCH_WIDTH), space.left(_LABEL_WIDTH)
    from_the_right = [space.right(_NUMBER_WIDTH) for _ in range(numbers)]
    weight = space.right(_WEIGHT_WIDTH)
    return _Columns(switch, label, space.rest.inflate(-ui.px(4), 0), weight, from_the_right[::-1])


def _bar_control(ui: Ui, bar: Rect, number: Rect, row: WeightRow) -> Control:
    name = f"Weight of {row.feature.label}"
    ask = partial(
        ui.prompt, name, f"{row.weight:.6g}", lambda text: row.change(float(WEIGHT.read(name, text)))
    )

    def drag(pointer: Pointer) -> None:
        if (weight := _scale(row).at((pointer.at[0] - bar.left) / max(bar.width, 1))) != pointer.holding:
            pointer.holding = weight
            row.change(weight)

    ui.add(Control(f"Type {name}", number, "Click to type a weight", click=lambda _: ask()))
    tip = "Drag to change this weight"
    control = ui.add(Control(name, bar, tip, activate=ask, press=drag, drag=drag))
    control.nudge = lambda across, down: row.change(_scale(row).beside(row.weight, across - down))
    return control


def _draw_bar(ui: Ui, rect: Rect, row: WeightRow) -> None:
    """It grows to the right of the middle for a positive weight, and to the left for a negative one."""
    colours = ui.colours
    end = rect.centerx + round(min(max(row.weight / row.extent, -1), 1) * rect.width / 2)
    ui.surface.fill(colours.line, rect.inflate(0, ui.px(2) - rect.height))
    colour = colours.line if not row.on else colours.good if row.weight > 0 else colours.bad
    bar = Rect(min(end, rect.centerx), rect.top, abs(end - rect.centerx), rect.height)
    ui.box(bar.inflate(0, -round(rect.height * 0.36)), colour, 3)
    ui.surface.fill(colours.muted, Rect(0, 0, ui.px(2), rect.height * 0.8).move_to(center=rect.center))
