"""Writing a file so that it is either whole or untouched."""

import contextlib
import os
import shutil
import uuid
from pathlib import Path

from solvers.errors import InputError


def write_atomically(path: str | Path, data: bytes) -> None:
    """Write beside the file, then swap it in. A failure leaves what was there, and raises InputError."""
    target = Path(os.path.realpath(path))  # through a link, so that the link survives
    draft = target.parent / f".{uuid.uuid4().hex}.tmp"
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise InputError(
                f"Could not save {path}: it is {'read-only' if target.is_file() else 'not a file'}."
            )
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Could not save {path}: {error.strerror or error}.") from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
