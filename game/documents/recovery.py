"""A copy of unsaved work on disk, which outlives a crash or a kill."""

import json
import uuid
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from game.documents import shelf
from solvers.catalogue import save_world
from solvers.errors import InputError
from solvers.folders import data_folder
from solvers.formats.native import native_text, read_native
from solvers.formats.reading import read_text
from solvers.formats.saving import write_atomically
from solvers.worlds import World

_ORIGIN = "# Unsaved changes to "


class Draft:
    """One recovery file. A worker writes it, so a write that comes after `discard` must do nothing."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or _folder() / f"{uuid.uuid4().hex}.toml"
        self._lock = Lock()
        self._discarded = False

    def write(self, world: World, origin: Path | None) -> None:
        text = f"{_ORIGIN}{json.dumps(str(origin or ''))}\n{native_text(world)}"
        with self._lock:
            if not self._discarded:
                write_atomically(self.path, text.encode(errors="replace"))

    def discard(self) -> None:
        with self._lock, suppress(OSError):
            self._discarded = True
            self.path.unlink()


class Leftover(NamedTuple):
    draft: Draft
    world: World
    origin: Path | None


def leftovers(but: Draft) -> list[Leftover]:
    """What earlier runs left unsaved, the latest first. A file that cannot be read stays where it is."""
    found = []
    for path in shelf.newest_first(_folder()):
        with suppress(InputError, ValueError, TypeError):
            text = read_text(path)
            origin = json.loads(text.partition("\n")[0].removeprefix(_ORIGIN))
            if path != but.path:
                found.append(Leftover(Draft(path), read_native(text), Path(origin) if origin else None))
    return found


def set_aside(world: World) -> Path:
    """Keep unsaved work among the user's maps, where the gallery shows it."""
    title = f"{world.title} (unsaved)"
    path = shelf.unused_path(shelf.file_stem(title))
    save_world(replace(world, title=title), path)
    return path


def _folder() -> Path:
    return data_folder() / "recovery"
