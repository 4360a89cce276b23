"""One of the things to do in Race. Each has its own board, side panel and bar."""

from typing import TYPE_CHECKING

from pygame import Rect

from game.scenes.transport import draw_transport
from game.ui.figures import counted
from game.ui.frame import Ui
from game.ui.layout import Space, write

if TYPE_CHECKING:
    from game.scenes.race.scene import RaceScene


_WORDS = 15  # points: Race's panels say much, so a little below BODY


class Tab:
    title: str
    purpose: str

    def __init__(self, scene: "RaceScene") -> None:
        self.scene = scene

    def enter(self) -> None:
        self.scene.playback.pause()

    def leave(self) -> None:
        """Another tab is about to be shown."""

    def update(self, elapsed: float) -> None:
        raise NotImplementedError

    def draw_board(self, ui: Ui, rect: Rect) -> None:
        raise NotImplementedError

    def draw_side(self, ui: Ui, space: Space) -> None:
        """`space` scrolls, and is as tall as what is in sight."""
        raise NotImplementedError

    def draw_bar(self, ui: Ui, rect: Rect) -> None:
        run, marks = self.scene.run, [segment.begins for segment in self.scene.timeline.segments[1:]]
        caption = f"{counted(run.round, 'episode')} · {counted(run.tick, 'step')}"
        draw_transport(
            ui, rect, self.scene.playback, caption, marks=marks, marks_mean="marks: edits", skips=True
        )


def say(ui: Ui, space: Space, text: str, *, lines: int = 0, muted: bool = False) -> None:
    write(ui, space, text, _WORDS, ui.colours.muted if muted else None, lines)


def what_is_left(ui: Ui, space: Space, least: float, kept: float = 0) -> Rect:
    """The rest of the height but for `kept` points, and no less than `least`."""
    return space.top_pixels(max(space.rest.height - ui.px(kept), ui.px(least)))
