"""The editor of a world that has no map to draw: all there is to change is its rules."""

from pygame import Rect

from game.scenes.edit.draft import Draft
from game.scenes.edit.editor import Editor
from game.scenes.edit.tools import PAN
from game.ui.frame import Ui
from game.ui.input import Pixel, Pointer
from game.ui.layout import Space, write
from game.ui.theme import SMALL
from game.views.world_view import WorldView
from solvers.worlds import World

_FEW_RULES = 2


class RulesEditor(Editor):
    tools = (PAN,)
    tab = "Rules"

    def __init__(self, draft: Draft[World], view: WorldView) -> None:
        super().__init__(view)
        self._draft = draft

    def press(self, pointer: Pointer) -> None:
        pass

    def drag(self, pointer: Pointer) -> None:
        self.view.pan(pointer.moved)

    def release(self, pointer: Pointer) -> None:
        pass

    def draw_over(self, ui: Ui, rect: Rect, hover: Pixel | None) -> None:
        pass

    def draw_tools(self, ui: Ui, space: Space) -> None:
        words = "This world has no map to draw. Change its rules, and save it under a name of your own."
        if space.rest:
            ui.text(words, space.rest.midleft, colour=ui.colours.muted, width=space.rest.width)

    def draw_panel(self, ui: Ui, space: Space) -> None:
        rules = self._draft.rules
        names = list(rules.catalogue())
        shown = names if ui.shows("rules") or len(names) <= _FEW_RULES + 1 else names[:_FEW_RULES]
        for name in shown:
            rules.control(ui, space.top(), name)
            if not ui.shows("rules"):
                space.rest.top -= ui.px(10)  # the words belong to the control above them
                write(ui, space, rules.catalogue()[name].meaning, SMALL, ui.colours.muted)
                space.top(0)
        if shown != names:
            rules.button(ui, space.top())
