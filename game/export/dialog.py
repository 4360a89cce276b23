"""The Export dialog, and the progress of a recording."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from pygame import Rect

from game.export.figures import scene_figures
from game.export.films import ENCODERS, LONGEST_SECONDS, Recording
from game.export.paper import figure_saver
from game.export.pictures import Screen, save_png
from game.export.progress import ExportProgress
from game.export.sizes import Size, check_picture_size, read_size
from game.export.tables import table_saver
from game.scenes.base import Scene
from game.services.context import Context
from game.ui.controls import dropdown, field, segmented
from game.ui.dialogs import Dialog
from game.ui.file_dialog import FileDialog
from game.ui.frame import Ui
from game.ui.input import Action
from game.ui.layout import Space
from game.ui.sliders import labelled, slider
from game.ui.theme import SMALL
from solvers.errors import InputError
from solvers.formats.exported import holds_other_work
from solvers.formats.pdf import check_pdf_support
from solvers.formats.saving import file_stem
from solvers.worlds.description import Rule, steps

_KINDS = {
    ".png": "Picture",
    "figure": "Figure",
    ".gif": "GIF",
    ".mp4": "MP4",
    ".csv": "Spreadsheet",
    ".tex": "LaTeX",
    "slides": "Slides",
}
_TABLES = (".csv", ".tex")
_FORMATS = {".pdf": "PDF", ".svg": "SVG", ".png": "PNG"}
_SLIDES = "The whole lesson as a PDF: a slide for each step, and one for each answer with its working."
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
    figure: str = ""
    blank: bool = False
    format: str = ".pdf"  # of a figure
    folder: Path | None = None


def ask_where(
    context: Context, options: ExportOptions, stem: str, ending: str, export: Callable[[Path], object]
) -> None:
    def accept(path: Path) -> None:
        options.folder = path.parent
        if path.suffix.lower() != ending:
            raise InputError(f"The name must end in {ending}, not {path.suffix}.")
        export(path)

    folder = options.folder or Path.cwd()
    context.show(FileDialog("Export to", folder, accept, stem + ending, caution=_caution))


def _caution(path: Path) -> str:
    ending = path.suffix.lower()
    if ending not in (*_TABLES, ".svg", ".pdf") or not holds_other_work(path):
        return ""
    if ending == ".csv":
        return f"{path.name} is not an exported table, and may be a map."
    return f"{path.name} was made or edited elsewhere."


class ExportDialog(Dialog):
    size = (680, 400)
    holds_time = True

    def __init__(self, screen: Screen, scene: Scene, options: ExportOptions, slides: Action | None) -> None:
        """`slides` exports the lesson, if one is open."""
        super().__init__("Export")
        self._screen, self._context, self._scene, self._options = screen, screen.context, scene, options
        self._tables, self._figures, self._slides = scene.tables(), scene_figures(screen), slides
        needs: dict[str, object] = {"figure": self._figures, "slides": slides}
        needs |= dict.fromkeys(ENCODERS, scene.playback) | dict.fromkeys(_TABLES, self._tables)
        self._kinds = {kind: label for kind, label in _KINDS.items() if needs.get(kind, True)}
        options.kind = options.kind if options.kind in self._kinds else ".png"
        options.table = options.table if options.table in self._tables else next(iter(self._tables), "")
        options.figure = options.figure if options.figure in self._figures else next(iter(self._figures), "")

    def fill(self, ui: Ui, rect: Rect) -> None:
        options, space = self._options, Space(ui, rect, gap=10)

        def setter(name: str) -> "partial[None]":
            return partial(setattr, options, name)

        def choice(label: str, choices: Mapping[Any, str], name: str) -> None:
            place = labelled(ui, space.top(), label)
            segmented(ui, place, label, choices, getattr(options, name), setter(name))

        def note(words: str) -> None:
            ui.paragraph(words, space.top(40), size=SMALL, colour=ui.colours.muted)

        segmented(ui, space.top(38), "Kind of file", self._kinds, options.kind, setter("kind"))
        if options.kind in _TABLES:
            names = {name: name.capitalize() for name in self._tables}
            dropdown(ui, labelled(ui, space.top(), "Table"), "Table", names, options.table, setter("table"))
        elif options.kind == "figure":
            choice("Draw", {name: name.capitalize().replace("-", " ") for name in self._figures}, "figure")
            choice("Values", {False: "Shown", True: "Left blank"}, "blank")
            choice("Format", _FORMATS, "format")
            note("Alone on white, for print. PDF and SVG stay sharp at any size.")
        elif options.kind == "slides":
            note(_SLIDES)
        else:
            choice("Show", {False: "Whole window", True: "Board only"}, "board_only")
            field(
                ui, labelled(ui, space.top(), "Pixels"), "Size", "{}x{}".format(*options.size), self._set_size
            )
        if options.kind in ENCODERS:
            choice("From", {True: "The beginning", False: "Here"}, "rewind")
            slider(ui, space.top(), _LENGTH, options.seconds, steps(1, 30, 1), setter("seconds"))
            note("It plays at the speed set on the transport bar.")
        go_on = self._slides if options.kind == "slides" else self._ask_where
        self.answers(ui, space.bottom(38), {"Export…": partial(self.close, go_on), "Cancel": self.cancel})

    def _set_size(self, text: str) -> None:
        check_picture_size(size := read_size(text.replace(" ", "")))
        self._options.size = size

    def _ask_where(self) -> None:
        options = self._options
        topic, ending = (
            options.table if options.kind in _TABLES else self._context.workspace.tab,
            options.kind,
        )
        if options.kind == "figure":
            topic, ending = options.figure + ("-blank" if options.blank else ""), options.format
        if ending == ".pdf":
            check_pdf_support()
        stem = f"{file_stem(self._scene.world.title)}-{file_stem(topic)}"
        ask_where(self._context, options, stem, ending, self._export)

    def _export(self, path: Path) -> None:
        screen, context, options = self._screen, self._context, self._options
        if options.kind in ENCODERS:
            recording = Recording(screen, path, options.size, options.seconds, options.board_only)
            context.show(RecordingDialog(screen, recording, options.rewind))
            return
        if options.kind in _TABLES:
            work = table_saver(self._scene, options.table, path)
        elif options.kind == "figure":
            work = figure_saver(self._figures[options.figure](options.blank), path)
        else:
            work = partial(save_png, screen.picture(options.size, board_only=options.board_only), path)
        context.jobs.start(("export", path), work, lambda _: context.say(f"Saved {path}"))


class RecordingDialog(ExportProgress):
    """Shoots one frame for each of its own, while a worker encodes the one before."""

    def __init__(self, screen: Screen, recording: Recording, rewind: bool) -> None:
        super().__init__(f"Recording {recording.path.name}", screen.context, recording.path)
        self._scenes, self._recording = screen.scenes, recording
        self._playback = screen.scenes.shown.transported if screen.scenes.shown else None
        if rewind and self._playback:
            self._playback.go_to(self._playback.seekable.begin)

    @property
    def progress(self) -> float | None:
        return None if self._recording.complete else self._recording.progress

    def update(self) -> None:
        jobs, recording = self._context.jobs, self._recording
        if self._playback and self._playback.seeking:
            self._scenes.advance(0.0)
        elif jobs.busy(self):
            return
        elif recording.complete:
            jobs.start(self, recording.encoder.finish, self.save, self.fail)
        else:
            jobs.start(self, partial(recording.encoder.add, recording.shoot()), lambda _: None, self.fail)

    def cancel(self) -> None:
        super().cancel()
        self._recording.close()
        if self._playback:
            self._playback.pause()
