"""A copy of unsaved work on disk, which outlives a crash or a kill."""

import json
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from game.services.documents import user_maps
from game.services.documents.origin import Origin
from game.services.jobs import Jobs
from solvers.catalogue import save_world
from solvers.errors import InputError
from solvers.folders import data_folder
from solvers.formats.reading import read_text
from solvers.formats.saving import file_stem, write_atomically
from solvers.worlds import World

if TYPE_CHECKING:
    from filelock import BaseFileLock

_ORIGIN = "# Unsaved changes to "
_DIGEST = "# whose SHA-256 was "
_PAUSE = 0.3  # seconds between two writes

Work = TypeVar("Work")


class RecoveryFile:
    """One recovery file. A worker writes it, so a write that comes after `discard` must do nothing.

    Its window holds a lock beside it, which the system lets go of however that window ends.
    """

    def __init__(self, path: Path | None = None, suffix: str = ".toml") -> None:
        self.path = path or _folder() / f"{uuid.uuid4().hex}{suffix}"
        self._lock = Lock()
        self._discarded = False

    @cached_property
    def _owner(self) -> "BaseFileLock":
        from filelock import FileLock  # slow to import, and most launches have no draft

        return FileLock(self.path.with_suffix(".lock"), timeout=0, thread_local=False)

    def write(self, content: str, origin: Origin | None) -> None:
        path, digest = origin or ("", "")
        text = f"{_ORIGIN}{json.dumps(str(path))}\n{_DIGEST}{digest}\n{content}"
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


class Autosave(Generic[Work]):
    """Keeps a recovery file in step with a world or a lesson, for as long as that is unsaved."""

    def __init__(
        self, jobs: Jobs, say: Callable[[str], object], as_text: Callable[[Work], str], suffix: str
    ) -> None:
        self.file = RecoveryFile(suffix=suffix)
        self._jobs, self._say, self._as_text = jobs, say, as_text
        self._written: Work | None = None
        self._since_written = 0.0
        self._failed = False

    def update(self, elapsed: float, unsaved: Work | None, origin: Origin | None) -> None:
        self._since_written += elapsed
        if unsaved is None:
            self.drop()
        elif self._since_written >= _PAUSE and not self._jobs.busy(self.file):
            self._since_written = 0.0
            if self._written is not unsaved:
                self._written = unsaved
                write = partial(self._write, self.file, unsaved, origin)
                self._jobs.start(self.file, write, lambda _: None, self._refused)

    def write_now(self, unsaved: Work, origin: Origin | None) -> Path:
        self._jobs.finish(self.file)  # or a worker's older copy could land on top of this one
        self._written = unsaved
        self._write(self.file, unsaved, origin)
        return self.file.path

    def drop(self) -> None:
        if self._written is not None:
            self.file.discard()
            self.file, self._written = RecoveryFile(suffix=self.file.path.suffix), None

    def _write(self, file: RecoveryFile, work: Work, origin: Origin | None) -> None:
        file.write(self._as_text(work), origin)

    def _refused(self, error: InputError) -> None:
        if not self._failed:
            self._failed = True
            self._say(f"No recovery copy can be kept, so save your work somewhere else soon. {error}")


class Leftover(NamedTuple, Generic[Work]):
    draft: RecoveryFile
    work: Work
    origin: Origin | None


def leftovers(
    read: Callable[[str], Work], suffix: str, but: RecoveryFile | None = None
) -> list[Leftover[Work]]:
    """What earlier runs left unsaved, the latest first. A file that cannot be read stays where it is."""
    found = []
    for path in files(suffix):
        if (but and path == but.path) or (draft := RecoveryFile(path)).is_in_use():
            continue
        with suppress(InputError, ValueError, TypeError):
            first, second, content = read_text(path).split("\n", 2)
            name = json.loads(first.removeprefix(_ORIGIN))
            if second.startswith(_DIGEST):
                digest = second.removeprefix(_DIGEST)
            else:
                digest, content = "", f"{second}\n{content}"
            found.append(
                Leftover(draft, read(content), Origin(Path(name).resolve(), digest) if name else None)
            )
    return found


def files(suffix: str) -> list[Path]:
    return user_maps.newest_first(_folder(), [suffix])


def set_aside(world: World) -> Path:
    """Keep unsaved work among the user's maps, where the gallery shows it."""
    title = f"{world.title} (unsaved)"
    path = user_maps.unused_path(file_stem(title))
    save_world(replace(world, title=title), path)
    return path


def _folder() -> Path:
    return data_folder() / "recovery"
