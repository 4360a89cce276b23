"""The file that a world was read from or saved to, and whether it has changed since."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from solvers.errors import MAX_FILE_BYTES


class Origin(NamedTuple):
    path: Path
    digest: str  # of its bytes at the time; empty if they are not known

    @classmethod
    def of(cls, path: Path) -> "Origin":
        """The file as it is now."""
        with suppress(OSError):
            if path.is_file() and path.stat().st_size <= MAX_FILE_BYTES:
                return cls(path.resolve(), hashlib.sha256(path.read_bytes()).hexdigest())
        return cls(path.resolve(), "")

    def has_changed(self) -> bool:
        """A file that has gone has nothing to lose, so it does not count."""
        return self.path.is_file() and Origin.of(self.path).digest != self.digest
