"""What playing every kind of level has in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from typing import Any, Generic, TypeVar

from pygame import Rect

from game.scenes.board_area import BOARD
from game.services.context import Context
from game.ui.frame import Ui
from game.ui.input import Control
from game.ui.layout import Space
from game.views.frame import Frame
from game.views.world_view import WorldView
from solvers.problem import Problem
from solvers.teaching.goals.judge import AttemptT, Judge

JudgeT = TypeVar("JudgeT", bound=Judge[Any, Any])

VALUES_NOTE = "Each number is a cell's value: the points that he can expect from there on."


def toggled(
    chosen: frozenset[Any], piece: object, most: int, earlier: list[frozenset[Any]]
) -> frozenset[Any]:
    """With a piece added or taken away. If that makes too many, the one that was added last makes way."""
    changed = chosen ^ {piece}
    return changed if len(changed) <= most else changed - {max(chosen - earlier[-1] or chosen)}


class LevelPlay(ABC, Generic[JudgeT, AttemptT]):
    """Holds an attempt while it is made, and acts it out. It is scored once it is `over`."""

    action = ""  # the button that hands the attempt in; none if it ends by itself
    undoes = True
    begins_again = False  # whether trying again starts from nothing, or from the last attempt
    steering_keys: Collection[str] = ()  # those that make a move at any point of the level

    def __init__(self, judge: JudgeT, context: Context) -> None:
        self.judge, self.context, self.view = judge, context, WorldView()
        self.attempt: AttemptT = judge.blank
        self.earlier: list[AttemptT] = []
        self.handed_in = False
        self.explains = False  # whether the board may give the answer away
        self.cursor: int | None = None  # for the keyboard
        self.set_up()

    def set_up(self) -> None:
        """Make what a kind needs besides the attempt."""

    @property
    def problem(self) -> Problem:
        """The one on the board."""
        return self.judge.problem

    @property
    @abstractmethod
    def over(self) -> bool: ...

    @abstractmethod
    def draw_board(self, ui: Ui, rect: Rect) -> None: ...

    @property
    def note(self) -> str:
        """A line under the board, on what it shows."""
        return ""

    @property
    def how_to_play(self) -> str:
        """What to click or press. It follows the note, except in print."""
        return ""

    @property
    def reading(self) -> tuple[str, str] | None:
        """The one number above the board, with its label."""
        return None

    @property
    def choice(self) -> str:
        """The attempt in words, for the result, if the board does not show it."""
        return ""

    def draw_controls(self, ui: Ui, space: Space) -> None:
        """Under the level's text."""

    def draw_tried(self, ui: Ui, space: Space) -> None:
        """What came of earlier attempts. It goes last, since it may be long."""

    def update(self, elapsed: float) -> None:
        """All change that comes with time."""

    def attempt_changed(self) -> None:
        """Drop whatever was being acted out."""

    def hand_in(self) -> None:
        self.handed_in = True

    def act_out(self, attempt: AttemptT) -> None:
        """Show a finished attempt from its beginning, with its working."""
        self.explains = True
        self._become(attempt)
        self.hand_in()

    def change(self, attempt: AttemptT) -> None:
        if attempt != self.attempt:
            self.earlier.append(self.attempt)
            self._become(attempt)

    def undo(self) -> None:
        if self.earlier:
            self._become(self.earlier.pop())

    def try_again(self) -> None:
        if self.begins_again:
            self.earlier.clear()
        self._become(self.judge.blank if self.begins_again else self.attempt)

    def _become(self, attempt: AttemptT) -> None:
        self.attempt, self.handed_in = attempt, False
        self.attempt_changed()

    def draw_frame(self, ui: Ui, rect: Rect, **parts: Any) -> None:
        self.view.draw(ui, rect, Frame(world=self.problem.world, problem=self.problem, time=ui.time, **parts))

    def take_clicks(self, ui: Ui, rect: Rect, pick: Callable[[int], object]) -> Control:
        """Call `pick` with the state that is clicked, or chosen with Tab, the arrow keys and Enter."""
        cursor = int(self.judge.problem.model.starts[0]) if self.cursor is None else self.cursor
        control = ui.add(Control(BOARD, rect, activate=lambda: pick(cursor)))
        control.click = lambda at: None if (state := self.view.state_at(at.at)) is None else pick(state)
        control.nudge = lambda right, down: setattr(
            self, "cursor", self.view.neighbour(cursor, (down, right))
        )
        if ui.input.focus == BOARD:
            self.outline(ui, self.judge.problem.layout.coordinates(cursor))
        elif (pointer := ui.pointer_on(control)) and self.view.state_at(pointer) is not None:
            self.outline(ui, self.view.cell_at(pointer))
        return control

    def outline(self, ui: Ui, cell: Any) -> None:
        ui.box(self.view.cell_rect(cell), ui.colours.text, 10, outline=2)
