"""A student's file, run in a process of its own so that nothing it does can hang or end ours."""

import contextlib
import importlib.util
import io
import pickle
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from solvers.errors import InputError
from solvers.teaching.checking import child
from solvers.teaching.checking.child import Reply

MOST_BYTES = 1024 * 1024

_STUCK_AT = re.compile(rf'File "{child.FILE_LABEL}", line (\d+)')
_GRACE = 20  # seconds for Python itself to start on a busy machine


class StudentFile:
    def __init__(self, path: Path, seconds: float) -> None:
        """Runs the file once to see what it defines. `seconds` limits that, and each batch of calls."""
        self.path, self.seconds = path, seconds
        if not path.is_file():
            raise InputError(f"There is no file called {path}. To begin one, add --starter.")
        if path.suffix == ".ipynb":
            raise InputError(f"{path} is a notebook. Export it as a .py file first.")
        try:
            if (size := path.stat().st_size) > MOST_BYTES:
                raise InputError(f"{path} is {size:,} bytes; the limit for code is {MOST_BYTES:,}.")
            self._source = path.read_bytes()
            self._lines = importlib.util.decode_source(self._source).split("\n")
        except OSError as error:
            raise InputError(f"Could not read {path}: {error.strerror}.") from error
        except (SyntaxError, UnicodeError) as error:
            raise InputError(f"{path} is not Python text. Save it as UTF-8.") from error
        self.names: list[str] = self._run("", [], traced=False)[0]["names"]

    def line(self, number: int | None) -> str:
        return self._lines[number - 1].strip() if number and number <= len(self._lines) else ""

    def call(self, name: str, calls: Sequence[dict[str, Any]], *, traced: bool = False) -> list[Reply]:
        """One reply for each call, up to and including the first with an "error"."""
        return self._run(name, calls, traced=traced)[1:]

    def _run(self, name: str, calls: Sequence[dict[str, Any]], *, traced: bool) -> list[Reply]:
        request = {
            "path": str(self.path.absolute()),
            "source": self._source,
            "name": name,
            "calls": [pickle.dumps(call) for call in calls],  # one by one, so that no two share a table
            "traced": traced,
            "seconds": self.seconds,
        }
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as where:
            folder = Path(where)
            (folder / child.REQUEST).write_bytes(pickle.dumps(request))
            for output in (child.REPLIES, child.LAST_WORDS):
                (folder / output).touch()
            with contextlib.suppress(subprocess.TimeoutExpired):
                subprocess.run(
                    [sys.executable, "-B", "-P", child.__file__, where],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    timeout=2 * self.seconds + _GRACE,
                )
            replies = _unpickle_all((folder / child.REPLIES).read_bytes())
            if len(replies) <= len(calls) and not (replies and "error" in replies[-1]):
                replies.append(self._sudden_end((folder / child.LAST_WORDS).read_text(errors="replace")))
        if "error" in replies[0]:
            raise InputError(self._cannot_load(replies[0]))
        return replies

    def _sudden_end(self, last_words: str) -> Reply:
        if last_words.startswith("Timeout"):
            message = f"It was stopped after {self.seconds:g} seconds. Is there a loop that never ends?"
        else:
            message = "It crashed Python, or made it quit"
        stuck = _STUCK_AT.search(last_words)
        return {"error": message, "line": stuck and int(stuck[1]), "printed": ""}

    def _cannot_load(self, reply: Reply) -> str:
        if not (code := self.line(reply["line"])):
            return f"{self.path} could not be run. {reply['error']}"
        return f"{self.path}, line {reply['line']}: {reply['error']}\n    {code}"


def _unpickle_all(data: bytes) -> list[Reply]:
    stream, replies = io.BytesIO(data), []
    with contextlib.suppress(EOFError, pickle.UnpicklingError):  # the last may have been cut off
        while True:
            replies.append(pickle.load(stream))
    return replies
