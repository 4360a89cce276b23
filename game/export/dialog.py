"""The Export dialog, and the progress of a recording."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pygame import Rect

from game.commands.options import read_size
from game.export.films import ENCODERS, LONGEST_SECONDS, Recording
from game.export.pictures import Size, check_size, picture, save_png
from game.services.documents.user_maps import file_stem
from game.ui.controls import dropdown, field, progress_bar, segmented
from game.ui.dialogs import Dialog
from game.ui.file_dialog import FileDialog
from game.ui.frame import Ui
from game.ui.layout import Space
from game.ui.sliders import labelled, slider, steps
from game.ui.theme import SMALL
from solvers.errors import InputError
from solvers.formats.exported import holds_data, is_exported_table
from solvers.formats.saving import write_atomically
from solvers.formats.spreadsheet import write_csv
from solvers.worlds.description import Rule

if TYPE_CHECKING:
    from game.app import App
    from game.scenes.base import Scene

_KINDS = {".png": "Picture", ".gif": "GIF", ".mp4": "MP4", ".csv": "Spreadsheet"}
_LENGTH = Rule("Seconds", "The film ends sooner if the run does", low=1, high=LONGEST_SECONDS, whole=True)


@dataclass
class Choices:
    """Kept from one export to the next."""

    kind: str = ".png"
    board_only: bool = False
    size: Size = (1280, 720)
    seconds: float = 8
    rewind: bool = True
    table: str = ""
    folder: Path | None = None


def _caution(path: Path) -> str:
    is_foreign = path.suffix.lower() == ".csv" and holds_data(path) and not is_exported_table(path)
    return f"{path.name} is not an exported table, and may be a map." if is_foreign else ""


class ExportDialog(Dialog):
    size = (560, 400)
    holds_time = True

    def __init__(self, app: "App", scene: "Scene", choices: Choices) -> None:
        super().__init__("Export")
        self._app, self._scene, self._choices = app, scene, choices
        self._tables = scene.tables()
        self._kinds = {
            kind: label
            for kind, label in _KINDS.items()
            if (kind not in ENCODERS or scene.playback) and (kind != ".csv" or self._tables)
        }
        choices.kind = choices.kind if choices.kind in self._kinds else ".png"
        choices.table = choices.table if choices.table in self._tables else next(iter(self._tables), "")

    def fill(self, ui: Ui, rect: Rect) -> None:
        choices, space = self._choices, Space(ui, rect, gap=10)

        def setter(name: str) -> "partial[None]":
            return partial(setattr, choices, name)

        segmented(ui, space.top(38), "Kind of file", self._kinds, choices.kind, setter("kind"))
        if choices.kind == ".csv":
            names = {name: name.capitalize() for name in self._tables}
            dropdown(ui, labelled(ui, space.top(), "Table"), "Table", names, choices.table, setter("table"))
        else:
            parts = {False: "Whole window", True: "Board only"}
            segmented(
                ui, labelled(ui, space.top(), "Show"), "Show", parts, choices.board_only, setter("board_only")
            )
            field(
                ui, labelled(ui, space.top(), "Pixels"), "Size", "{}x{}".format(*choices.size), self._set_size
            )
        if choices.kind in ENCODERS:
            starts = {True: "The beginning", False: "Here"}
            segmented(ui, labelled(ui, space.top(), "From"), "From", starts, choices.rewind, setter("rewind"))
            slider(ui, space.top(), _LENGTH, choices.seconds, steps(1, 30, 1), setter("seconds"))
            words = "It plays at the speed set on the transport bar."
            ui.text(words, space.top(20).midleft, size=SMALL, colour=ui.colours.muted)
        self.answers(
            ui, space.bottom(38), {"Export…": partial(self.close, self._ask_where), "Cancel": self.cancel}
        )

    def _set_size(self, text: str) -> None:
        check_size(size := read_size(text.replace(" ", "")))
        self._choices.size = size

    def _ask_where(self) -> None:
        choices = self._choices
        topic = choices.table if choices.kind == ".csv" else self._app.scene_name
        name = f"{file_stem(self._scene.world.title)}-{file_stem(topic)}{choices.kind}"
        self._app.show(
            FileDialog("Export to", choices.folder or Path.cwd(), self._export, name, caution=_caution)
        )

    def _export(self, path: Path) -> None:
        app, choices = self._app, self._choices
        choices.folder = path.parent
        if path.suffix.lower() != choices.kind:
            raise InputError(f"The name must end in {choices.kind}, not {path.suffix}.")
        if choices.kind in ENCODERS:
            recording = Recording(app, path, choices.size, choices.seconds, choices.board_only)
            app.show(RecordingDialog(app, recording, choices.rewind))
            return
        if choices.kind == ".csv":
            work = partial(write_csv, path, self._tables[choices.table]())
        else:
            work = partial(save_png, picture(app, choices.size, board_only=choices.board_only), path)
        app.jobs.start(("export", path), work, lambda _: app.say(f"Saved {path}"))


class RecordingDialog(Dialog):
    """Shoots one frame for each of its own, while a worker encodes the one before."""

    size = (560, 190)
    holds_time = True

    def __init__(self, app: "App", recording: Recording, rewind: bool) -> None:
        super().__init__(f"Recording {recording.path.name}")
        self._app, self._recording = app, recording
        self._playback = app.shown_scene.transported if app.shown_scene else None
        if rewind and self._playback:
            self._playback.go_to(self._playback.seekable.begin)

    def update(self) -> None:
        app, recording = self._app, self._recording
        if self._playback and self._playback.seeking:
            app.advance(0.0)
        elif app.jobs.busy(self):
            return
        elif recording.complete:
            app.jobs.start(self, recording.encoder.finish, self._save, self._fail)
        else:
            app.jobs.start(
                self, partial(recording.encoder.add, recording.shoot()), lambda _: None, self._fail
            )

    def cancel(self) -> None:
        self._app.jobs.cancel(self)
        self._recording.close()
        if self._playback:
            self._playback.pause()
        self.close()

    def _save(self, film: bytes) -> None:
        self.cancel()
        write_atomically(self._recording.path, film)
        self._app.say(f"Saved {self._recording.path}")

    def _fail(self, error: InputError) -> None:
        self.cancel()
        raise error

    def fill(self, ui: Ui, rect: Rect) -> None:
        space = Space(ui, rect)
        progress_bar(ui, space.top(), None if self._recording.complete else self._recording.progress)
        self.answers(ui, space.bottom(38), {"Cancel": self.cancel})
