"""Choosing a file to open, or a name to save under."""

import ctypes
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from string import ascii_uppercase

from pygame import Rect

from game.ui import icons
from game.ui.controls import MenuItem, button, button_width, menu_button
from game.ui.dialogs import TextPrompt
from game.ui.frame import Ui
from game.ui.input import Control
from game.ui.layout import Space
from game.ui.theme import SMALL
from solvers.errors import InputError
from solvers.folders import data_folder
from solvers.formats.saving import check_file_name


def drives() -> list[Path]:
    """Windows' drives, or the volumes that are mounted. None is read, since one may be slow to answer."""
    if sys.platform == "win32":
        present = ctypes.windll.kernel32.GetLogicalDrives()  # os.listdrives needs Python 3.12
        return [Path(f"{letter}:/") for bit, letter in enumerate(ascii_uppercase) if present >> bit & 1]
    return [Path("/"), *(each for folder in _mount_folders() for each in sorted(folder.glob("[!.]*")))]


def _mount_folders() -> list[Path]:
    user = Path.home().name
    return (
        [Path("/Volumes")] if sys.platform == "darwin" else [Path("/media", user), Path("/run/media", user)]
    )


class FileDialog(TextPrompt):
    """Browse, or type a name or a whole path. Giving a `name` makes it a dialog for saving.

    When saving, a name without an ending gets that of `name`, and replacing a file takes a second Enter.
    `caution` may give a sentence that says why that file is worth keeping.
    """

    size = (760, 600)
    holds_time = True

    def __init__(
        self,
        title: str,
        folder: Path,
        accept: Callable[[Path], object],
        name: str = "",
        replaces: bool = True,
        caution: Callable[[Path], str] = lambda _: "",
    ) -> None:
        super().__init__(title, name, lambda _: None)
        self._use = accept
        self._suggested, self._replaces, self._caution = name, replaces, caution
        self._to_replace: Path | None = None
        self._listing: list[tuple[bool, str]] = []
        self._drives = drives()
        if name:
            with suppress(OSError):  # then the listing says that it cannot be read
                folder.mkdir(parents=True, exist_ok=True)
        self._go_to(next(each for each in (folder, *folder.parents, Path.cwd()) if each.is_dir()))

    def _go_to(self, folder: Path) -> None:
        self.folder, self.complaint, self._listing = folder, "", []
        try:
            self.folder = folder.resolve()  # which fails on a card reader with no card
            shown = [each for each in folder.iterdir() if not each.name.startswith(".")]
            # Path.is_dir may raise on a link to a forbidden place, which would hide the whole folder.
            found = [(not os.path.isdir(each), each.name) for each in shown]  # noqa: PTH112
        except OSError as error:
            self.complaint = f"This folder cannot be read: {error.strerror}."
        else:
            self._listing = sorted(found, key=lambda each: (each[0], each[1].casefold()))

    def submit(self) -> None:
        try:
            self._submit(self.folder / Path(self.entry.text.strip().strip('"')).expanduser())
        except InputError as error:
            self.complaint = str(error)
        except (OSError, ValueError, RuntimeError):
            self.complaint = "That is not a usable file name."

    def _submit(self, path: Path) -> None:
        if path.is_dir():
            self._go_to(path)
            self.entry.set(self._suggested)
            return
        if self._suggested:
            path = path if path.suffix else path.with_suffix(Path(self._suggested).suffix)
            check_file_name(path)
            if self._replaces and path.exists() and path != self._to_replace:
                self._to_replace = path
                reason = self._caution(path) or f"{path.name} already exists."
                raise InputError(f"{reason} Save again to replace it.")
        elif not path.exists():
            raise InputError(f"There is no {path.name} in this folder.")
        self._use(path)  # if it is refused, the dialog stays and says why
        self.close()

    def _pick(self, is_file: bool, name: str) -> None:
        if not is_file:
            self._go_to(self.folder / name)
            return
        self.entry.set(name)
        if not self._suggested:
            self.submit()

    def fill(self, ui: Ui, rect: Rect) -> None:
        space = Space(ui, rect, gap=10)
        places = Space(ui, space.top())
        button(
            ui, places.left(32), "Up a folder", partial(self._go_to, self.folder.parent), icon=icons.PREVIOUS
        )
        items = [MenuItem(each.name or str(each), partial(self._go_to, each)) for each in self._drives]
        menu_button(
            ui, places.right(button_width(ui, "Drives", icons.DOWN)), "Drives", items, icon=icons.DOWN
        )
        for label, folder in {"Home": Path.home(), "Here": Path.cwd(), "My files": data_folder()}.items():
            go = partial(self._go_to, folder)
            button(
                ui, places.right(button_width(ui, label)), label, go, tip=str(folder), enabled=folder.is_dir()
            )
        parts = self.folder.parts
        where = str(self.folder if len(parts) <= 4 else Path("…", *parts[-3:]))
        with ui.notation("verbatim"):
            ui.text(where, places.rest.midleft, size=SMALL, colour=ui.colours.muted, width=places.rest.width)
        footer = space.bottom(38)
        field = Space(ui, space.bottom(46))
        ui.text("Name", field.left(52).midleft, colour=ui.colours.muted)
        self.entry.draw(ui, field.rest)
        self._draw_listing(ui, space.rest)
        self.footer(ui, footer, "Save" if self._suggested else "Open")

    def _draw_listing(self, ui: Ui, rect: Rect) -> None:
        colours = ui.colours
        if not self._listing:
            ui.text("This folder is empty", rect.center, "center", colour=colours.muted)
        with ui.scrolling(f"Files in {self.folder}", rect, gap=0) as space:
            for is_file, name in self._listing:
                row = space.top()
                if not row.colliderect(rect.inflate(0, 4 * row.height)):
                    continue
                if ui.hovered(
                    ui.add(Control(name, row, activate=partial(self._pick, is_file, name), id=f"file/{name}"))
                ):
                    ui.box(row, colours.raised, 7)
                icon, ink = (icons.FILE, colours.muted) if is_file else (icons.FOLDER, colours.accent)
                ui.icon(icon, (row.left + ui.px(16), row.centery), 18, ink)
                with ui.notation("verbatim"):
                    ui.text(name, (row.left + ui.px(36), row.centery), width=row.width - ui.px(44))
