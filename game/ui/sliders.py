"""Sliders, and the control that fits any rule or setting."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from pygame import Rect

from game.ui.controls import segmented
from game.ui.figures import figure
from game.ui.frame import Ui
from game.ui.input import Control, Pointer
from game.ui.layout import Space
from game.ui.theme import BODY, SMALL
from solvers.worlds.description import Rule

SLIDER_ROW = 28
_LABEL_WIDTH, _NUMBER_WIDTH = 118, 66
_MOST_TALL_MARKS = 14


@dataclass(frozen=True)
class Scale:
    """The values at which a slider stops, evenly spaced along it. They need not be evenly spaced numbers."""

    stops: Sequence[float]

    def share(self, value: float) -> float:
        for index in range(1, len(self.stops)):
            low, high = self.stops[index - 1], self.stops[index]
            if value < high:
                return (index - 1 + max(0.0, (value - low) / (high - low))) / (len(self.stops) - 1)
        return 1.0

    def at(self, share: float) -> float:
        return self.stops[round(min(max(share, 0.0), 1.0) * (len(self.stops) - 1))]

    def beside(self, value: float, by: int) -> float:
        if by > 0:
            return next((stop for stop in self.stops if stop > value), value)
        return next((stop for stop in reversed(self.stops) if stop < value), value)


def track(ui: Ui, rect: Rect, share: float, *, lit: bool = False, marks: Sequence[float] = ()) -> None:
    """The bar and knob alone. `marks` are shares of its length."""
    colours, bar = ui.colours, _bar(ui, rect)
    ui.box(bar, colours.line, 3)
    ui.box(Rect(bar.topleft, (bar.width * share, bar.height)), colours.blue, 3)
    places = {round(bar.left + mark * bar.width) for mark in marks if 0 <= mark <= 1}
    # A crowd of marks would bury the bar and its knob, so it goes beneath them.
    height, y = (13, bar.centery) if len(places) <= _MOST_TALL_MARKS else (5, bar.bottom + ui.px(5))
    for x in places:
        ui.surface.fill(colours.accent, Rect(0, 0, ui.px(2), ui.px(height)).move_to(center=(x, y)))
    ui.disc((bar.left + bar.width * share, bar.centery), 9 if lit else 7.5, colours.text)


def share_at(ui: Ui, rect: Rect, pointer: Pointer) -> float:
    bar = _bar(ui, rect)
    return min(max((pointer.at[0] - bar.left) / max(bar.width, 1), 0.0), 1.0)


def _bar(ui: Ui, rect: Rect) -> Rect:
    return rect.inflate(-ui.px(16), ui.px(5) - rect.height)


def bare_slider(
    ui: Ui,
    rect: Rect,
    name: str,
    value: float,
    stops: Sequence[float],
    change: Callable[[float], object],
    *,
    tip: str = "",
    marks: Sequence[float] = (),
) -> Control:
    scale = Scale(stops)

    def settle_on(new: float) -> None:
        if new != value:
            change(new)

    def drag(pointer: Pointer) -> None:
        # Several movements can arrive between two frames; only a change of stop counts.
        nonlocal value
        settle_on(new := scale.at(share_at(ui, rect, pointer)))
        value = new

    control = ui.add(Control(name, rect, tip or name, press=drag, drag=drag))
    control.nudge = lambda across, down: settle_on(scale.beside(value, across - down))
    track(ui, rect, scale.share(value), lit=ui.hovered(control), marks=[scale.share(mark) for mark in marks])
    return control


def slider(
    ui: Ui,
    rect: Rect,
    about: Rule,
    value: float,
    stops: Sequence[float],
    change: Callable[[float], object],
    *,
    marks: Sequence[float] = (),
    shown: str | None = None,
) -> None:
    """A label, a bar, and the number, which can be clicked to type any value that the rule allows."""
    if not rect:
        return
    shown = _written(about, value) if shown is None else shown
    space = Space(ui, labelled(ui, rect, about.label), gap=2)
    if ui.bare:
        ui.text(shown, space.rest.midleft, face="mono", width=space.rest.width)
        return
    number = space.right(_NUMBER_WIDTH)
    ask = partial(
        ui.prompt, about.label, f"{value:.15g}", lambda text: change(float(about.read(about.label, text)))
    )
    bare_slider(
        ui, space.rest, about.label, value, stops, change, tip=about.meaning, marks=marks
    ).activate = ask
    if ui.hovered(
        ui.add(Control(f"Type {about.label}", number, "Click to type a value", click=lambda _: ask()))
    ):
        ui.box(number.move(ui.px(4), 0), ui.colours.raised, 6)
    size = BODY if ui.measure(shown, face="mono") <= number.width else SMALL
    ui.text(shown, number.midright, "midright", size=size, face="mono", width=number.width + ui.px(8))


def _written(about: Rule, value: float) -> str:
    if about.whole or abs(value) >= 100:
        return figure(value, 0)
    return figure(value, next((digits for digits in (2, 3) if round(value, digits) == value), 4))


def choice(ui: Ui, rect: Rect, about: Rule, value: str, change: Callable[[str], object]) -> None:
    """A label and a rule's choices, lined up with the sliders."""
    if not rect:
        return
    room = labelled(ui, rect, about.label)
    if ui.bare:
        ui.text(value, room.midleft, width=room.width)
    options = {each: each for each in about.choices}
    segmented(ui, room, about.label, options, value, change, tips=dict.fromkeys(options, about.meaning))


def labelled(ui: Ui, rect: Rect, label: str) -> Rect:
    """Write a label at the left of a row, in line with the sliders' labels, and return the rest."""
    space = Space(ui, rect, gap=2)
    place = space.left(_LABEL_WIDTH)
    ui.text(label, place.midleft, size=(BODY, SMALL), colour=ui.colours.muted, width=place.width)
    return space.rest
