"""The side panel of a graph: one state's name, its actions, and their outcomes."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from pygame import Rect

from game.ui import icons
from game.ui.controls import button, dropdown, field
from game.ui.frame import Ui
from game.ui.layout import ROW, Space, columns
from game.ui.theme import SMALL
from solvers.editing import graph
from solvers.errors import InputError
from solvers.formats.lines import parse_number, parse_probability
from solvers.worlds import GraphWorld
from solvers.worlds.description import Rule
from solvers.worlds.graph import SUM_TOLERANCE

if TYPE_CHECKING:
    from game.scenes.edit.graph_editor import GraphEditor

_MOST_LISTED = 40  # states in a menu; among more, a name is typed
_NUMBER_WIDTH = 84


class StatePanel:
    def __init__(self, editor: "GraphEditor") -> None:
        self._editor = editor
        self._listed: tuple[GraphWorld, str, dict[str, list[int]]] | None = None

    def _actions(self, state: str) -> dict[str, list[int]]:
        world = self._editor.world
        if self._listed is None or self._listed[0] is not world or self._listed[1] != state:
            self._listed = world, state, graph.actions_of(world, state)
        return self._listed[2]

    def draw(self, ui: Ui, space: Space) -> None:
        editor, state = self._editor, self._editor.state
        row = Space(ui, space.top())
        button(ui, row.right(132), "New state", editor.add_state, icon=icons.PLUS, key="n")
        if state is None:
            return
        self._state_choice(ui, row.rest, "State to edit", state, editor.select)
        rename, start, remove = columns(ui, space.top(), 3)
        button(ui, rename, "Rename", partial(ui.prompt, "State name", state, partial(self._rename, state)))
        world = editor.world
        is_start = state == (world.start or world.states[0]) and not world.more_starts
        button(ui, start, "Start here", partial(editor.apply, graph.start_from, state), selected=is_start)
        button(
            ui,
            remove,
            "Remove",
            partial(editor.apply, graph.remove_state, state),
            enabled=len(world.states) > 1,
        )
        for action, outcomes in self._actions(state).items():
            self._draw_action(ui, space, state, action, outcomes)
        if not self._actions(state):
            ui.text(
                "With no actions, this state ends the episode.", space.top().midleft, colour=ui.colours.muted
            )
        space.top(0)
        button(
            ui,
            space.top(),
            "New action",
            partial(editor.apply, graph.add_action, state, state),
            icon=icons.PLUS,
        )

    def _rename(self, state: str, name: str) -> None:
        index = self._editor.world.states.index(state)
        self._editor.apply(graph.rename_state, state, name)
        self._editor.select(self._editor.world.states[index])

    def _state_choice(
        self, ui: Ui, rect: Rect, name: str, state: str, change: Callable[[str], object]
    ) -> None:
        states = self._editor.world.states

        def typed(text: str) -> None:
            if text.strip() not in states:
                raise InputError(f"There is no state called {text.strip()}.")
            change(text.strip())

        if len(states) <= _MOST_LISTED:
            dropdown(ui, rect, name, {each: each for each in states}, state, change)
        else:
            field(ui, rect, name, state, typed)

    def _draw_action(self, ui: Ui, space: Space, state: str, action: str, outcomes: list[int]) -> None:
        apply, transitions = self._editor.apply, self._editor.world.transitions
        total = sum(transitions[index].probability for index in outcomes)
        ui.surface.fill(ui.colours.line, space.top(1))
        head = Space(ui, space.top(), gap=6)
        remove = partial(apply, graph.remove_action, state, action)
        button(ui, head.right(ROW), f"Remove {action}", remove, icon=icons.CLOSE, quiet=True)
        more = partial(apply, graph.add_outcome, state, action, state)
        button(ui, head.right(116), "Outcome", more, icon=icons.PLUS, tip=f"Give {action} one more outcome")
        if not abs(total - 1) <= SUM_TOLERANCE:
            fix, tip = (
                partial(apply, graph.balance, [(state, action)]),
                "Scale the probabilities to add up to 1",
            )
            button(ui, head.right(124), f"Sum {total:.4g}: fix", fix, tip=tip, primary=True)
        field(ui, head.rest, "Action name", action, partial(apply, graph.rename_action, state, action))
        for place, heading in zip(
            _cells(ui, space.top(12)), ("leads to", "probability", "reward"), strict=False
        ):
            ui.text(heading, place.midleft, size=SMALL, colour=ui.colours.muted)
        reach = ui.surface.get_clip().inflate(
            0, ui.px(8 * ROW)
        )  # a little beyond, so that Tab can scroll there
        for index in outcomes:
            if (row := space.top()).colliderect(reach):
                self._draw_outcome(ui, row, index)

    def _draw_outcome(self, ui: Ui, rect: Rect, index: int) -> None:
        outcome, change = (
            self._editor.world.transitions[index],
            partial(self._editor.apply, graph.change_outcome, index),
        )
        to, chance, reward, remove = _cells(ui, rect)
        self._state_choice(ui, to, "Leads to", outcome.next, lambda state: change(next=state))
        _number(
            ui,
            chance,
            "Probability",
            outcome.probability,
            lambda text: change(probability=parse_probability(text)),
        )
        _number(ui, reward, "Reward", outcome.reward, lambda text: change(reward=_parse_reward(text)))
        action = partial(self._editor.apply, graph.remove_outcome, index)
        button(ui, remove, "Remove the outcome", action, icon=icons.CLOSE, quiet=True)


def _parse_reward(text: str) -> float:
    return float(Rule("Reward", "").read("A reward", parse_number(text, "A reward")))


def _number(ui: Ui, rect: Rect, name: str, value: float, change: Callable[[str], object]) -> None:
    """It is shown rounded, so confirming it as it stands must not change it."""
    shown = f"{value:.0f}" if 1000 <= abs(value) < 1e6 else f"{value:.3g}"
    tip = f"{name}: {value:.12g}. Click to type another"
    field(ui, rect, name, shown, lambda text: text == shown or change(text), tip=tip)


def _cells(ui: Ui, rect: Rect) -> tuple[Rect, Rect, Rect, Rect]:
    """The columns of an outcome's row."""
    row = Space(ui, rect, gap=6)
    row.left(12)
    remove, reward, chance = row.right(ROW), row.right(_NUMBER_WIDTH), row.right(_NUMBER_WIDTH)
    return row.rest, chance, reward, remove
