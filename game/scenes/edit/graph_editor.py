"""Drawing a graph world with the pointer."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import pygame
from pygame import Rect

from game.scenes.edit.state_panel import StatePanel
from game.scenes.edit.tools import ACTION, ERASER, MOVE, OUTCOME, STATE, Editor
from game.ui.frame import Ui
from game.ui.input import Pixel, Pointer
from game.ui.layout import Space
from game.ui.theme import SMALL
from solvers.editing import graph
from solvers.worlds import GraphWorld

if TYPE_CHECKING:
    from game.scenes.edit.scene import EditScene

_REMOVE = ERASER._replace(tip="Click a state to remove it")
_SPOTS = 9  # along each side of the board, where a new state may go


class GraphEditor(Editor):
    tools = (MOVE, STATE, ACTION, OUTCOME, _REMOVE)
    tab = "State"

    def __init__(self, scene: "EditScene") -> None:
        super().__init__(scene)
        self._chosen = ""
        self._linking: str | None = None
        self._panel = StatePanel(self)

    @property
    def world(self) -> GraphWorld:
        world = self.scene.world
        assert isinstance(world, GraphWorld)
        return world

    @property
    def state(self) -> str | None:
        """The one whose actions the panel shows."""
        states = self.world.states
        return self._chosen if self._chosen in states else next(iter(states), None)

    def select(self, state: str) -> None:
        self._chosen = state

    def apply(self, operation: Callable[..., GraphWorld], *arguments: Any, **changes: Any) -> None:
        self.scene.change_world(operation(self.world, *arguments, **changes))

    def add_state(self, pixel: Pixel | None = None) -> None:
        name = graph.fresh_name("s", self.world.states)
        self.scene.change_world(graph.add_state(self.view.moved(name, pixel or self._emptiest_spot()), name))
        self.select(name)

    def _emptiest_spot(self) -> Pixel:
        area = self.view.camera.rect.scale_by(0.6)
        taken = [
            pygame.Vector2(self.view.centre_of(state)) for state in range(min(len(self.world.states), 200))
        ]
        spots = (
            (area.left + area.width * across // (_SPOTS - 1), area.top + area.height * down // (_SPOTS - 1))
            for down in range(_SPOTS)
            for across in range(_SPOTS)
        )
        return max(spots, key=lambda spot: min((each.distance_to(spot) for each in taken), default=0))

    def press(self, pointer: Pointer) -> None:
        state = self.view.node_at(pointer.at) if pointer.button == pygame.BUTTON_LEFT else None
        if state is None:
            if self.tool is STATE and pointer.button == pygame.BUTTON_LEFT:
                self.add_state(pointer.at)
        elif self.tool is _REMOVE:
            self.apply(graph.remove_state, state)
        else:
            self.select(state)
            pointer.holding = state
            self._linking = state if self.tool in (ACTION, OUTCOME) else None

    def drag(self, pointer: Pointer) -> None:
        if pointer.dragged and pointer.holding is None:
            self.view.pan(pointer.moved)
        elif pointer.dragged and self._linking is None and pointer.holding in self.world.states:
            self.scene.change_world(self.view.moved(pointer.holding, pointer.at))

    def release(self, pointer: Pointer) -> None:
        state, to, self._linking = self._linking, self.view.node_at(pointer.at), None
        if state is None or to is None or state not in self.world.states:
            return
        actions = list(graph.actions_of(self.world, state))
        if self.tool is OUTCOME and actions:
            self.apply(graph.add_outcome, state, actions[-1], to)
        else:
            self.apply(graph.add_action, state, to)

    def draw_over(self, ui: Ui, rect: Rect, hover: Pixel | None) -> None:
        if self._linking in self.world.states and hover:
            centre = self.view.centre_of(self.world.states.index(self._linking))
            ui.lines([centre, hover], ui.colours.accent, 3)
            ui.disc(hover, 6, ui.colours.accent)

    def draw_tools(self, ui: Ui, space: Space) -> None:
        super().draw_tools(ui, space)
        space.left(4)
        ui.paragraph(self.tool.tip, space.rest, size=SMALL, colour=ui.colours.muted, middle=True)
        ui.shortcut(
            "delete|backspace", "Remove the state", lambda: self.apply(graph.remove_state, self.state)
        )

    def draw_panel(self, ui: Ui, space: Space) -> None:
        self._panel.draw(ui, space)
