"""A copy of unsaved work on disk, which outlives a crash or a kill."""

import json
import uuid
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

from game.services.documents import user_maps
from game.services.documents.origin import Origin
from solvers.catalogue import save_world
from solvers.errors import InputError
from solvers.folders import data_folder
from solvers.formats.native import native_text, read_native
from solvers.formats.reading import read_text
from solvers.formats.saving import write_atomically
from solvers.worlds import World

if TYPE_CHECKING:
    from filelock import BaseFileLock

_ORIGIN = "# Unsaved changes to "
_DIGEST = "# whose SHA-256 was "


class RecoveryFile:
    """One recovery file. A worker writes it, so a write that comes after `discard` must do nothing.

    Its window holds a lock beside it, which the system lets go of however that window ends.
    """

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or _folder() / f"{uuid.uuid4().hex}.toml"
        self._lock = Lock()
        self._discarded = False

    @cached_property
    def _owner(self) -> "BaseFileLock":
        from filelock import FileLock  # slow to import, and most launches have no draft

        return FileLock(self.path.with_suffix(".lock"), timeout=0, thread_local=False)

    def write(self, world: World, origin: Origin | None) -> None:
        path, digest = origin or ("", "")
        text = f"{_ORIGIN}{json.dumps(str(path))}\n{_DIGEST}{digest}\n{native_text(world)}"
        with self._lock:
            if not self._discarded:
                with suppress(OSError):  # the copy matters more than its lock
                    self._owner.acquire()
                write_atomically(self.path, text.encode(errors="replace"))

    def discard(self) -> None:
        with self._lock:
            self._discarded = True
            with suppress(OSError):
                self.path.unlink()
            self._owner.release(force=True)
            with suppress(OSError):
                Path(self._owner.lock_file).unlink()

    def is_in_use(self) -> bool:
        """Whether it belongs to a window that is still open."""
        try:
            with self._owner:
                return False
        except OSError as error:
            return isinstance(error, TimeoutError)


class Leftover(NamedTuple):
    draft: RecoveryFile
    world: World
    origin: Origin | None


def leftovers(but: RecoveryFile) -> list[Leftover]:
    """What earlier runs left unsaved, the latest first. A file that cannot be read stays where it is."""
    found = []
    for path in user_maps.newest_first(_folder()):
        if path == but.path or (draft := RecoveryFile(path)).is_in_use():
            continue
        with suppress(InputError, ValueError, TypeError):
            text = read_text(path)
            first, second, _ = text.split("\n", 2)
            name = json.loads(first.removeprefix(_ORIGIN))
            digest = second.removeprefix(_DIGEST) if second.startswith(_DIGEST) else ""
            found.append(
                Leftover(draft, read_native(text), Origin(Path(name).resolve(), digest) if name else None)
            )
    return found


def set_aside(world: World) -> Path:
    """Keep unsaved work among the user's maps, where the gallery shows it."""
    title = f"{world.title} (unsaved)"
    path = user_maps.unused_path(user_maps.file_stem(title))
    save_world(replace(world, title=title), path)
    return path


def _folder() -> Path:
    return data_folder() / "recovery"
