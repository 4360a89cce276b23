"""Lets a person choose the next action, in any kind of world."""

from collections.abc import Callable
from functools import partial

from pygame import Rect

from game.ui.controls import button
from game.ui.frame import Ui
from game.ui.layout import columns
from game.views.panels.equation import action_name, action_sign
from solvers.mdp import EXIT, pairs_of
from solvers.problem import Problem
from solvers.worlds import GraphWorld
from solvers.worlds.racetrack import ACCELERATIONS, ACTIONS, COAST

_BOARD_KEYS = {
    "left": "left|a",
    "up": "up|w",
    "right": "right|d",
    "down": "down|x",
    "up-left": "q",
    "up-right": "e",
    "down-left": "z",
    "down-right": "c",
    "coast": "s",
}
_GRAPH_KEYS = "asdfghj"  # for a state's actions, in order
_WIDEST_BUTTON = 150


def _keys(problem: Problem, state: int) -> dict[int, str]:
    """The key of each action that a state offers. A graph's later actions have none."""
    actions = [int(each) for each in problem.model.action[pairs_of(problem.model, state)] if each != EXIT]
    if isinstance(problem.world, GraphWorld):
        return {action: _GRAPH_KEYS[index : index + 1] for index, action in enumerate(actions)}
    return {action: _BOARD_KEYS[action_name(problem, action)] for action in actions}


def _forbidden_acceleration_keys(
    ui: Ui, problem: Problem, state: int, steer: Callable[[int], object]
) -> None:
    """The key of a forbidden acceleration does what it can of it, so that at top speed Up holds the speed."""
    if tuple(problem.layout.action_names) != ACTIONS:
        return
    offered = _keys(problem, state)
    for action, (down, right) in enumerate(ACCELERATIONS):
        parts = ACCELERATIONS.index((down, 0)), ACCELERATIONS.index((0, right))
        allowed = [each for each in (*parts, COAST) if each in offered]
        if action not in offered and allowed:
            nearest = max(allowed, key=lambda each: each != COAST)
            ui.shortcut(_BOARD_KEYS[ACTIONS[action]], "", partial(steer, nearest), repeats=True)


def steering_keys(ui: Ui, problem: Problem, state: int, steer: Callable[[int], object]) -> None:
    """The keys alone, with nothing drawn."""
    _forbidden_acceleration_keys(ui, problem, state, steer)
    for action, key in _keys(problem, state).items():
        if key:
            ui.shortcut(key, f"Steer: {action_name(problem, action)}", partial(steer, action), repeats=True)


def steering_buttons(
    ui: Ui, rect: Rect, problem: Problem, state: int, steer: Callable[[int], object]
) -> None:
    """A row of buttons, one for each action that the state offers, each marked with its key."""
    _forbidden_acceleration_keys(ui, problem, state, steer)
    keys = _keys(problem, state)
    row = Rect(rect.topleft, (min(rect.width, len(keys) * ui.px(_WIDEST_BUTTON)), rect.height))
    for (action, key), place in zip(keys.items(), columns(ui, row, max(len(keys), 1), gap=5), strict=False):
        letter = f"  {key.upper()}" if len(key) == 1 else ""
        label, name = action_sign(problem, action) + letter, action_name(problem, action)
        button(ui, place, label, partial(steer, action), tip=name, key=key, repeats=True)
