"""The Export dialog, and the progress of a recording."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pygame import Rect

from game.export.films import ENCODERS, LONGEST_SECONDS, Recording
from game.export.pictures import Screen, save_png
from game.export.sizes import Size, check_size, read_size
from game.scenes.base import Scene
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

_KINDS = {".png": "Picture", ".gif": "GIF", ".mp4": "MP4", ".csv": "Spreadsheet"}
_LENGTH = Rule("Seconds", "The film ends sooner if the run does", low=1, high=LONGEST_SECONDS, whole=True)


@dataclass
class ExportOptions:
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

    def __init__(self, screen: Screen, scene: Scene, options: ExportOptions) -> None:
        super().__init__("Export")
        self._screen, self._context, self._scene, self._options = screen, screen.context, scene, options
        self._tables = scene.tables()
        self._kinds = {
            kind: label
            for kind, label in _KINDS.items()
            if (kind not in ENCODERS or scene.playback) and (kind != ".csv" or self._tables)
        }
        options.kind = options.kind if options.kind in self._kinds else ".png"
        options.table = options.table if options.table in self._tables else next(iter(self._tables), "")

    def fill(self, ui: Ui, rect: Rect) -> None:
        options, space = self._options, Space(ui, rect, gap=10)

        def setter(name: str) -> "partial[None]":
            return partial(setattr, options, name)

        segmented(ui, space.top(38), "Kind of file", self._kinds, options.kind, setter("kind"))
        if options.kind == ".csv":
            names = {name: name.capitalize() for name in self._tables}
            dropdown(ui, labelled(ui, space.top(), "Table"), "Table", names, options.table, setter("table"))
        else:
            parts = {False: "Whole window", True: "Board only"}
            segmented(
                ui, labelled(ui, space.top(), "Show"), "Show", parts, options.board_only, setter("board_only")
            )
            field(
                ui, labelled(ui, space.top(), "Pixels"), "Size", "{}x{}".format(*options.size), self._set_size
            )
        if options.kind in ENCODERS:
            starts = {True: "The beginning", False: "Here"}
            segmented(ui, labelled(ui, space.top(), "From"), "From", starts, options.rewind, setter("rewind"))
            slider(ui, space.top(), _LENGTH, options.seconds, steps(1, 30, 1), setter("seconds"))
            words = "It plays at the speed set on the transport bar."
            ui.text(words, space.top(20).midleft, size=SMALL, colour=ui.colours.muted)
        self.answers(
            ui, space.bottom(38), {"Export…": partial(self.close, self._ask_where), "Cancel": self.cancel}
        )

    def _set_size(self, text: str) -> None:
        check_size(size := read_size(text.replace(" ", "")))
        self._options.size = size

    def _ask_where(self) -> None:
        options = self._options
        topic = options.table if options.kind == ".csv" else self._context.workspace.tab
        name = f"{file_stem(self._scene.world.title)}-{file_stem(topic)}{options.kind}"
        self._context.show(
            FileDialog("Export to", options.folder or Path.cwd(), self._export, name, caution=_caution)
        )

    def _export(self, path: Path) -> None:
        screen, context, options = self._screen, self._context, self._options
        options.folder = path.parent
        if path.suffix.lower() != options.kind:
            raise InputError(f"The name must end in {options.kind}, not {path.suffix}.")
        if options.kind in ENCODERS:
            recording = Recording(screen, path, options.size, options.seconds, options.board_only)
            context.show(RecordingDialog(screen, recording, options.rewind))
            return
        if options.kind == ".csv":
            work = partial(write_csv, path, self._tables[options.table]())
        else:
            work = partial(save_png, screen.picture(options.size, board_only=options.board_only), path)
        context.jobs.start(("export", path), work, lambda _: context.say(f"Saved {path}"))


class RecordingDialog(Dialog):
    """Shoots one frame for each of its own, while a worker encodes the one before."""

    size = (560, 190)
    holds_time = True

    def __init__(self, screen: Screen, recording: Recording, rewind: bool) -> None:
        super().__init__(f"Recording {recording.path.name}")
        self._context, self._scenes, self._recording = screen.context, screen.scenes, recording
        self._playback = screen.scenes.shown.transported if screen.scenes.shown else None
        if rewind and self._playback:
            self._playback.go_to(self._playback.seekable.begin)

    def update(self) -> None:
        jobs, recording = self._context.jobs, self._recording
        if self._playback and self._playback.seeking:
            self._scenes.advance(0.0)
        elif jobs.busy(self):
            return
        elif recording.complete:
            jobs.start(self, recording.encoder.finish, self._save, self._fail)
        else:
            jobs.start(self, partial(recording.encoder.add, recording.shoot()), lambda _: None, self._fail)

    def cancel(self) -> None:
        self._context.jobs.cancel(self)
        self._recording.close()
        if self._playback:
            self._playback.pause()
        self.close()

    def _save(self, film: bytes) -> None:
        self.cancel()
        write_atomically(self._recording.path, film)
        self._context.say(f"Saved {self._recording.path}")

    def _fail(self, error: InputError) -> None:
        self.cancel()
        raise error

    def fill(self, ui: Ui, rect: Rect) -> None:
        space = Space(ui, rect)
        progress_bar(ui, space.top(), None if self._recording.complete else self._recording.progress)
        self.answers(ui, space.bottom(38), {"Cancel": self.cancel})
