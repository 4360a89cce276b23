"""Lets a person choose the next action, in any kind of world."""

import math
from collections.abc import Callable
from functools import partial

from pygame import Rect

from game.ui.controls import button
from game.ui.frame import Ui
from game.ui.input import Control, key_label
from game.ui.layout import columns
from game.ui.theme import BODY, SMALL
from game.views.panels.equation import action_name, action_sign
from game.views.presenters import presenter_for
from solvers.errors import InputError
from solvers.problem import Problem

_WIDEST_BUTTON, _NARROWEST_LABEL = 150, 26  # points
_MOST_BUTTONS = 9


def _declare_substitutes(
    ui: Ui, problem: Problem, state: int, steer: Callable[[int], object]
) -> dict[int, str]:
    """Declare the keys of actions that the state forbids, and return the key of each that it offers."""
    presenter = presenter_for(problem.world)
    actions = problem.actions_in(state)
    for key, action in presenter.substitute_keys(actions).items():
        ui.shortcut(key, "", partial(steer, action), repeats=True)
    return presenter.steering_keys(actions)


def steering_keys(ui: Ui, problem: Problem, state: int, steer: Callable[[int], object]) -> None:
    """The keys alone, with nothing drawn."""
    for action, key in _declare_substitutes(ui, problem, state, steer).items():
        if key:
            ui.shortcut(key, f"Steer: {action_name(problem, action)}", partial(steer, action), repeats=True)


def steering_buttons(
    ui: Ui, rect: Rect, problem: Problem, state: int, steer: Callable[[int], object]
) -> None:
    """A button for each action that the state offers, marked with its key. Many actions get a ruler."""
    if ui.bare:
        return
    if len(actions := problem.actions_in(state)) > _MOST_BUTTONS:
        steering_keys(ui, problem, state, steer)
        _ruler(ui, rect, problem, actions, steer)
        return
    keys = _declare_substitutes(ui, problem, state, steer)
    presenter = presenter_for(problem.world)
    if (
        actions
        and action_sign(problem, actions[0]) != action_name(problem, actions[0])
        and presenter.action_word
    ):
        named = ui.text(presenter.action_word, rect.midleft, face="bold")  # or the numbers would stand alone
        rect = Rect(named.right + ui.px(8), rect.top, rect.right - named.right - ui.px(8), rect.height)
    row = Rect(rect.topleft, (min(rect.width, len(keys) * ui.px(_WIDEST_BUTTON)), rect.height))
    for (action, key), place in zip(keys.items(), columns(ui, row, max(len(keys), 1), gap=5), strict=False):
        letter = f"  {key_label(key)}" if len(key.removeprefix("@")) == 1 else ""
        label, name = action_sign(problem, action) + letter, action_name(problem, action)
        with ui.notation("verbatim"):
            button(ui, place, label, partial(steer, action), tip=name, key=key, repeats=True)


def _ruler(ui: Ui, rect: Rect, problem: Problem, actions: list[int], steer: Callable[[int], object]) -> None:
    """One control for many actions in a row, such as stakes: click one, or press Enter and type it."""
    colours, signs = ui.colours, [action_sign(problem, action) for action in actions]
    ui.box(rect, colours.raised, 8)
    word = presenter_for(problem.world).action_word
    named = ui.text(word, (rect.left + ui.px(10), rect.centery), face="bold", width=rect.width // 4)
    inner = Rect(named.right, rect.top, rect.right - named.right, rect.height).inflate(-ui.px(16), 0)
    pitch = max(inner.width, 1) / len(actions)

    def index_at(x: int) -> int:
        return min(max(int((x - inner.left) / pitch), 0), len(actions) - 1)

    def take_typed(text: str) -> None:
        typed = [sign.replace("−", "-").lstrip("+") for sign in (text.strip(), *signs)]
        if typed[0] not in typed[1:]:
            raise InputError(f"Choose from {signs[0]} to {signs[-1]}.")
        steer(actions[typed.index(typed[0], 1) - 1])

    span = f"{action_name(problem, actions[0])} to {signs[-1]}"
    control = ui.add(Control("Actions", rect, f"Click one of {span}, or press Enter and type it"))
    control.click = lambda pointer: steer(actions[index_at(pointer.at[0])])
    control.activate = partial(ui.prompt, f"Which, from {span}?", "", take_typed)
    stride = math.ceil(ui.px(_NARROWEST_LABEL) / pitch)
    stride = stride if stride <= 2 else 5 * math.ceil(stride / 5)
    for index, sign in enumerate(signs):
        x, labelled = round(inner.left + (index + 0.5) * pitch), (index + 1) % stride == 0 or not index
        ui.box(
            Rect(x, rect.bottom - ui.px(9 if labelled else 5), max(ui.px(1), 1), ui.px(9 if labelled else 5)),
            colours.muted,
            0,
        )
        if labelled and (index or stride != 2):
            ui.text(sign, (x, rect.centery - ui.px(4)), "center", size=SMALL)
    if pointer := ui.pointer_on(control):
        index = index_at(pointer[0])
        chip = Rect(0, rect.top, ui.measure(signs[index], BODY, "bold") + ui.px(16), rect.height)
        chip = chip.move_to(centerx=inner.left + (index + 0.5) * pitch).clamp(rect)
        ui.box(chip, colours.accent, 8)
        ui.text(signs[index], chip.center, "center", face="bold", colour=colours.on_accent)
