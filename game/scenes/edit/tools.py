"""The tools of the editor."""

from typing import NamedTuple

from game.ui.icons import Icon, arc, path, square


class Tool(NamedTuple):
    name: str
    key: str
    tip: str
    icon: Icon


def _corner(x: int, y: int, across: int, down: int) -> tuple[tuple[float, float], ...]:
    return path(x + 4 * across, y, x, y, x, y + 4 * down)


BRUSH = Tool(
    "Brush",
    "b",
    "Paint; the right button erases",
    Icon(fills=(path(3, 21, 4.5, 15, 16, 3.5, 20.5, 8, 9, 19.5),)),
)
LINE = Tool("Line", "l", "Drag a straight line", Icon(strokes=(path(4, 20, 20, 4),)))
RECTANGLE = Tool(
    "Box", "o", "Drag a rectangle; with Shift, only its outline", Icon(strokes=(square(4, 5, 20, 19),))
)
FILL = Tool("Fill", "f", "Fill an area of like cells", Icon(fills=((*arc(12, 14.5, 7, -30, 210), (12, 2)),)))
ERASER = Tool(
    "Eraser",
    "e",
    "Rub out",
    Icon(strokes=(path(8, 20, 3, 15, 14, 4, 21, 11, 12, 20, 8, 20), path(8, 10, 15, 17))),
)
SELECT = Tool(
    "Select",
    "s",
    "Drag round some cells, then drag them to move them; with Shift, to copy them",
    Icon(
        strokes=(_corner(4, 4, 1, 1), _corner(20, 4, -1, 1), _corner(4, 20, 1, -1), _corner(20, 20, -1, -1))
    ),
)
PAN = Tool(
    "Pan",
    "h",
    "Drag the view, as the middle button always does; the wheel zooms",
    Icon(
        fills=(
            path(12, 1, 16, 6, 8, 6),
            path(12, 23, 16, 18, 8, 18),
            path(1, 12, 6, 8, 6, 16),
            path(23, 12, 18, 8, 18, 16),
        ),
        strokes=(path(12, 5, 12, 19), path(5, 12, 19, 12)),
    ),
)
MOVE = PAN._replace(name="Move", tip="Click a state to edit it, or drag it; drag the background to pan")
STATE = Tool("State", "s", "Click to add a state", Icon(strokes=(arc(12, 12, 8),)))
ACTION = Tool(
    "Action",
    "a",
    "Drag from one state to another, or click one, to give it a new action",
    Icon(fills=(path(22, 12, 13, 6, 13, 18),), strokes=(path(3, 12, 14, 12),)),
)
OUTCOME = Tool(
    "Outcome",
    "o",
    "Drag from one state to another to give its latest action one more outcome",
    Icon(strokes=(path(3, 12, 11, 12, 20, 5), path(11, 12, 20, 19))),
)
