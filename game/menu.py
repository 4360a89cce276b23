"""What can be done from any scene, and the sheet that lists every key."""

from functools import partial
from typing import TYPE_CHECKING

from pygame import Rect

from game.preferences import ZOOMS
from game.ui.controls import MenuItem
from game.ui.dialogs import Dialog
from game.ui.frame import Ui
from game.ui.input import key_label
from game.ui.layout import Space, columns
from game.ui.sliders import Scale
from game.ui.theme import SMALL

if TYPE_CHECKING:
    from game.app import App


def global_actions(app: "App") -> list[MenuItem]:
    preferences, documents = app.preferences, app.documents

    def switch(label: str, name: str, key: str) -> MenuItem:
        on = getattr(preferences, name)
        return MenuItem(label, partial(setattr, preferences, name, not on), key, on)

    def zoom(by: int) -> None:
        preferences.zoom = Scale(ZOOMS).beside(preferences.zoom, by)
        app.say(f"Interface at {preferences.zoom:.0%}")

    return [
        MenuItem("Open…", documents.ask_to_open, "ctrl+o"),
        MenuItem("Save the world", documents.save, "ctrl+s"),
        MenuItem("Save the world as…", documents.save_as, "ctrl+shift+s"),
        MenuItem("Export…", app.ask_to_export, "ctrl+e"),
        MenuItem("Add this moment to a lesson…", app.ask_to_add_moment, "ctrl+l"),
        switch("Full screen", "full_screen", "f11"),
        switch("Light theme", "light", "ctrl+t"),
        switch("Side panel", "side_panel", "ctrl+b"),
        MenuItem("Larger interface", partial(zoom, 1), "ctrl+=|ctrl+shift+=|ctrl++"),
        MenuItem("Smaller interface", partial(zoom, -1), "ctrl+-"),
        MenuItem("All keys", lambda: app.show(KeySheet()), "?|f1"),
        MenuItem("Quit", app.quit, "ctrl+q"),
    ]


class KeySheet(Dialog):
    """Lists the keys of the controls that lie under it, so it cannot fall out of date."""

    size = (1200, 660)

    def __init__(self) -> None:
        super().__init__("Keys")

    def fill(self, ui: Ui, rect: Rect) -> None:
        keys = {"Tab": "Move between controls", "Enter": "Use the control; arrows adjust it"}
        keys |= {key_label(each.key): each.tip for each in self.covered if each.key and each.tip}
        entries = list(keys.items())
        across = 3 if rect.width > ui.px(1000) else 2
        length = -(-len(entries) // across)
        ui.shortcut("?|f1", "", self.close)
        self.size = (1200, 90 + 29 * length)
        with ui.scrolling("Keys", rect, gap=3) as space:
            for row in range(length):
                for part, (key, tip) in zip(
                    columns(ui, space.top(26), across, 16), entries[row::length], strict=False
                ):
                    line = Space(ui, part)
                    slot = line.left(104)
                    cap = slot.move_to(
                        width=max(ui.measure(key, SMALL) + ui.px(14), slot.height), right=slot.right
                    )
                    cap.right = slot.right
                    ui.box(cap, ui.colours.raised, 6)
                    ui.text(key, cap.center, "center", size=SMALL, colour=ui.colours.accent)
                    ui.text(tip, line.rest.midleft, size=SMALL, width=line.rest.width)
                    ui.hint(line.rest, tip)
