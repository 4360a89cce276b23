"""What can be done from any scene, and the sheet that lists every key."""

from functools import partial

from pygame import Rect

from game.lessons.manager import LessonManager
from game.services.context import Context
from game.services.preferences import ZOOMS
from game.ui.controls import MenuItem
from game.ui.dialogs import Dialog
from game.ui.frame import Ui
from game.ui.input import Action, Control, key_label
from game.ui.layout import Space, columns
from game.ui.sliders import Scale
from game.ui.theme import SMALL

_BUILT_IN_KEYS = {"Tab": "Move between controls", "Enter": "Use the control; arrows adjust it"}


def menu_items(context: Context, export: Action, lessons: LessonManager, quit: Action) -> list[MenuItem]:
    preferences, documents = context.preferences, context.documents

    def switch(label: str, name: str, key: str) -> MenuItem:
        on = getattr(preferences, name)
        return MenuItem(label, partial(setattr, preferences, name, not on), key, on)

    def zoom(by: int) -> None:
        preferences.zoom = Scale(ZOOMS).beside(preferences.zoom, by)
        context.say(f"Interface at {preferences.zoom:.0%}")

    def make_homework() -> None:
        from game.services.worksheets import WorksheetDialog  # its readers would slow the launch

        context.show(WorksheetDialog(context))

    return [
        MenuItem("Open…", documents.ask_to_open, "ctrl+o"),
        MenuItem("Save the world", documents.save, "ctrl+s"),
        MenuItem("Save the world as…", documents.save_as, "ctrl+shift+s"),
        MenuItem("Export…", export, "ctrl+e"),
        MenuItem("Write a lesson…", lessons.write_new),
        *([MenuItem("Edit this lesson", lessons.edit)] if lessons.can_edit else []),
        MenuItem("Add this moment to a lesson…", lessons.add_moment, "ctrl+l"),
        MenuItem("Make homework sheets…", make_homework),
        switch("Full screen", "full_screen", "f11"),
        switch("Light theme", "light", "ctrl+t"),
        switch("Side panel", "side_panel", "ctrl+b"),
        MenuItem("Sound", context.sounds.toggle, "ctrl+m", context.sounds.on),
        MenuItem("Larger interface", partial(zoom, 1), "ctrl+=|ctrl+shift+=|ctrl++"),
        MenuItem("Smaller interface", partial(zoom, -1), "ctrl+-"),
        MenuItem("All keys", lambda: context.show(KeySheet()), "?|f1"),
        MenuItem("Quit", quit, "ctrl+q"),
    ]


class KeySheet(Dialog):
    """Lists the keys of the controls that lie under it, so it cannot fall out of date."""

    size = (1200, 660)

    def __init__(self) -> None:
        super().__init__("Keys")

    def fill(self, ui: Ui, rect: Rect) -> None:
        ui.shortcut("?|f1", "", self.close)
        here: dict[str, Control] = {}
        everywhere = {key: Control(tip, tip=tip) for key, tip in _BUILT_IN_KEYS.items()}
        for each in self.covered:
            if each.key and each.tip:
                (everywhere if each.everywhere else here)[key_label(each.key)] = each
        with ui.scrolling("Keys", rect, gap=2) as space:
            for heading, keys in (("Here", here), ("Everywhere", everywhere)):
                if keys:
                    ui.text(heading, space.top(28).midleft, face="bold", colour=ui.colours.muted)
                    _draw_keys(ui, space, list(keys.items()))
                    space.top(8)
        self.size = (1200, 90 + round(ui.input.extents["Keys"]))


def _draw_keys(ui: Ui, space: Space, entries: list[tuple[str, Control]]) -> None:
    across = 3 if space.rest.width > ui.px(900) else 2
    length = -(-len(entries) // across)
    for row in range(length):
        parts = columns(ui, space.top(25), across, 12)
        for part, (key, control) in zip(parts, entries[row::length], strict=False):
            line = Space(ui, part)
            slot = line.left(100)
            cap = slot.move_to(width=max(ui.measure(key, SMALL) + ui.px(14), slot.height))
            cap.right = slot.right
            ui.box(cap, ui.colours.raised, 6)
            with ui.notation("verbatim"):
                ui.text(key, cap.center, "center", size=SMALL, colour=ui.colours.accent)
            words = control.tip if ui.measure(control.tip, SMALL) <= line.rest.width else control.name
            ui.text(words, line.rest.midleft, size=SMALL, width=line.rest.width)
            ui.hint(line.rest, control.tip)
