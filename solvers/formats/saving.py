"""Writing a file so that it is either whole or untouched."""

import contextlib
import os
import re
import shutil
import sys
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from solvers.errors import InputError

_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[1-9¹²³]|con(in|out)\$", re.IGNORECASE)  # on Windows
_FORBIDDEN = re.compile(r'[<>:"|?*\0-\x1f]')  # on Windows
_PAUSES = (0.01, 0.04, 0.1, 0.25)  # seconds, before each further try at a file that is in use


def file_stem(title: str) -> str:
    """A title as a file name that every system accepts."""
    stem = re.sub(r"[\W_]+", "-", title.lower())[:48].strip("-") or "world"
    return f"{stem}-1" if _DEVICE.fullmatch(stem) else stem


def windows_objection(name: str) -> str:
    """Why Windows would refuse this name for a file or a folder, or take it for something else."""
    if forbidden := _FORBIDDEN.search(name):
        return f"Windows does not allow {forbidden[0]!r} in a name"
    if _DEVICE.fullmatch(stem := name.partition(".")[0].rstrip(" ")):
        return f"Windows keeps the name {stem!r} for a device"
    if name.endswith((".", " ")) and name != "..":
        return "Windows does not allow a name to end in a dot or a space"
    return ""


def check_file_name(path: Path) -> None:
    """Refuse a path at which this system cannot make a file."""
    if sys.platform == "win32":
        for name in path.parts[bool(path.anchor) :]:
            if objection := windows_objection(name):
                raise InputError(f"Cannot use the name {name!r}: {objection}.")


def check_saveable(path: Path) -> None:
    """Refuse now, before any work is done, what `write_atomically` would refuse. Changes nothing."""
    with _saving(path) as (target, draft):
        if target.parent.is_dir():
            draft.touch()  # on Windows, os.access knows nothing of a folder's permissions
        if sys.platform == "win32" and target.exists():
            _move(target.replace, target, in_use=target)


def write_atomically(path: str | Path, data: bytes) -> None:
    """Write beside the file, then swap it in. A failure leaves what was there, and raises InputError."""
    with _saving(Path(path)) as (target, draft):
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        _move(draft.replace, target, in_use=target)


def write_together(folder: Path, files: Mapping[str, bytes], renamed: Mapping[str, str]) -> None:
    """Rename some of a folder's files and add new ones: all or, on a failure, none. Replaces nothing."""
    check_file_name(folder)
    folder = folder.absolute()
    try:
        with contextlib.ExitStack() as undo:
            _make_folder(folder, undo)
            moves = {folder / old: folder / new for old, new in renamed.items()}
            for name, data in files.items():
                draft = _draft_in(folder)
                undo.callback(draft.unlink, missing_ok=True)
                draft.write_bytes(data)
                moves[draft] = folder / name
            for source, target in moves.items():
                if os.path.lexists(target):
                    raise InputError(f"{target} already exists. Move it, or choose another folder.")
                _make_folder(target.parent, undo)
                _move(source.rename, target, in_use=source)
                undo.callback(os.rename, target, source)
            undo.pop_all()
    except OSError as error:
        raise InputError(f"Could not write to {folder}: {error.strerror or error}.") from error


@contextlib.contextmanager
def _saving(path: Path) -> Iterator[tuple[Path, Path]]:
    """Yields the file to replace and a name for its draft, which is cleared away afterwards."""
    check_file_name(path)
    target = Path(os.path.realpath(path))  # through a link, so that the link survives
    draft = _draft_in(target.parent)
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise InputError(
                f"Could not save {path}: it is {'read-only' if target.is_file() else 'not a file'}."
            )
        yield target, draft
    except OSError as error:
        raise InputError(f"Could not save {path}: {error.strerror or error}.") from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _move(move_to: Callable[[Path], object], target: Path, *, in_use: Path) -> None:
    """Windows neither moves nor replaces a file that is open. A virus scanner soon lets go, not Excel."""
    for pause in (0, *_PAUSES):
        time.sleep(pause)
        try:
            move_to(target)
            return
        except PermissionError:
            if sys.platform != "win32":
                raise
    raise OSError(f"{in_use.name} seems to be open in another program. Close it, or choose another name")


def _draft_in(folder: Path) -> Path:
    """Not by `tempfile`, which on Windows keeps trying in a folder that may not be written to."""
    return folder / f".{uuid.uuid4().hex}.tmp"


def _make_folder(folder: Path, undo: contextlib.ExitStack) -> None:
    if not folder.is_dir():
        if folder.parent != folder:  # a drive may be missing too
            _make_folder(folder.parent, undo)
        folder.mkdir()
        undo.callback(folder.rmdir)
