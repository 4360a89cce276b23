"""Makes a drawn world respond: the wheel zooms, dragging pans, and a cursor follows the arrow keys."""

from collections.abc import Callable
from functools import partial

from pygame import Rect

from game.ui.frame import Ui
from game.ui.input import ARROWS, Control, Pointer
from game.views.world_view import WorldView
from solvers.worlds import GraphWorld

BOARD = "Board"  # the name of its control
_ZOOM_STEP = 1.2


def board_area(
    ui: Ui,
    rect: Rect,
    view: WorldView,
    *,
    pick: Callable[[int | None], object] | None = None,
    cursor: int | None = None,
    move_cursor: Callable[[int | None], object] | None = None,
    move_node: Callable[[GraphWorld], object] | None = None,
) -> Control:
    """Declare the board, after drawing it. `ui.pointer_on` the result tells where the mouse hovers.

    `pick` gets the state that was clicked, or None. With the focus on the board, arrow keys pass the state
    beside `cursor` to `move_cursor` (by default `pick`), and Enter picks `cursor`.
    """
    control = ui.add(Control(BOARD, rect, wheel=lambda at, turn: view.zoom(at, _ZOOM_STEP**turn)))

    def press(pointer: Pointer) -> None:
        pointer.holding = view.node_at(pointer.at) if move_node else None

    def drag(pointer: Pointer) -> None:
        if not pointer.dragged:
            return
        if move_node and pointer.holding is not None:
            move_node(view.moved(pointer.holding, pointer.at))
        else:
            view.pan(pointer.moved)

    control.press, control.drag = press, drag
    if pick:
        control.click = lambda pointer: pick(view.state_at(pointer.at))
        if cursor is not None:
            control.activate = lambda: pick(cursor)
            control.nudge = lambda across, down: (move_cursor or pick)(view.neighbour(cursor, (down, across)))
    ui.shortcut("+|=", "Zoom in", lambda: view.zoom(rect.center, _ZOOM_STEP), repeats=True)
    ui.shortcut("-", "Zoom out", lambda: view.zoom(rect.center, 1 / _ZOOM_STEP), repeats=True)
    ui.shortcut("ctrl+0", "Show the whole world", view.fit)
    return control


def arrow_keys(ui: Ui, move: Callable[[tuple[int, int]], object], tip: str = "") -> None:
    """While no control has the focus, each arrow key passes its (down, right) to `move`."""
    for key, (right, down) in ARROWS.items():
        ui.shortcut(key, tip * (key == "left"), partial(move, (down, right)), repeats=True)
