"""A student's file, run in a process of its own so that nothing it does can hang or end ours."""

import contextlib
import importlib.util
import math
import os
import pickle
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from threading import Event, Thread
from typing import Any

from solvers.errors import InputError
from solvers.processes import start_module
from solvers.teaching.checking import child
from solvers.teaching.checking.calls import call
from solvers.teaching.checking.child import Reply

MOST_BYTES = 1024 * 1024

_STUCK_AT = re.compile(rf'File "{child.FILE_LABEL}", line (\d+)')
_GRACE = 20  # seconds for Python itself to start on a busy machine
_GUARD_INTERVAL = 0.2  # seconds


class CodeError(InputError):
    """A fault on a line of a student's file."""

    def __init__(self, path: Path, line: int, code: str, problem: str) -> None:
        super().__init__(f"{path}, line {line}: {problem}\n    {code}")
        self.line, self.code, self.problem = line, code, problem


class ChildProcess:
    """Answers one request at a time, until it is closed or this program ends."""

    def __init__(self, seconds: float) -> None:
        """`seconds` is how long a request may take, unless it says otherwise."""
        self.seconds = seconds
        self._last_words = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = start_module(
            child.__name__,
            str(seconds),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._last_words,
            env=os.environ | {"PYTHONHASHSEED": "0"},  # so that a set of names has the same order every time
            start_new_session=True,  # so that whatever it starts can be ended with it
        )
        self._patience, self._closing = math.inf, Event()
        self._guard = Thread(target=self._end_when_due, daemon=True)
        self._guard.start()

    def ask(self, work: Callable[..., Reply], *arguments: object, seconds: float | None = None) -> Reply:
        """What `work(module, *arguments)` returns in the child, with what it "printed" and its "seconds"."""
        requests, replies = self._process.stdin, self._process.stdout
        assert requests is not None
        assert replies is not None
        allowed = self.seconds if seconds is None else seconds
        self._patience = allowed + self.seconds + _GRACE
        try:
            requests.write(pickle.dumps((work, arguments, allowed)))
            requests.flush()
            reply: Reply = pickle.load(replies)
        except (OSError, ValueError, EOFError, pickle.UnpicklingError):
            return self._sudden_end()
        finally:
            self._patience = math.inf
        return reply

    def close(self) -> None:
        """Any thread may call it. A request that is under way then fails at once."""
        self._closing.set()
        self._guard.join()
        for file in (self._process.stdin, self._process.stdout, self._last_words):
            with contextlib.suppress(OSError):
                file.close()  # type: ignore[union-attr]

    def _end_when_due(self) -> None:
        """The child times itself. This ends one that has failed to, and any processes that it leaves."""
        while self._patience > 0 and self._process.poll() is None and not self._closing.wait(_GUARD_INTERVAL):
            self._patience -= _GUARD_INTERVAL
        if sys.platform != "win32":
            with contextlib.suppress(OSError):  # they have all ended
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()

    def _sudden_end(self) -> Reply:
        last_words = ""
        with contextlib.suppress(ValueError):  # it was closed meanwhile
            self._last_words.seek(0)
            last_words = self._last_words.read().decode(errors="replace")
        last_words, _, printed = last_words.partition(child.PRINTED_MARK)
        if re.search("^Timeout", last_words, re.MULTILINE):
            message = f"It was stopped after {self.seconds:g} seconds. Is there a loop that never ends?"
        else:
            message = "It crashed Python, or made it quit"
        stuck = _STUCK_AT.search(last_words)
        return {"error": message, "line": stuck and int(stuck[1]), "printed": printed}


class StudentFile:
    def __init__(self, path: Path, seconds: float, how_to_begin: str = "add --starter") -> None:
        """Reads the file, and runs nothing. `seconds` limits loading it, and each batch of calls."""
        self.path, self.seconds = path, seconds
        if not path.is_file():
            raise InputError(f"There is no file called {path}. To begin one, {how_to_begin}.")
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

    def line(self, number: int | None) -> str:
        return self._lines[number - 1].strip() if number and number <= len(self._lines) else ""

    def line_with(self, text: str) -> int | None:
        """The number of the line that has this text in quotes, if just one has."""
        quoted = re.compile(f"[\"']{re.escape(text)}[\"']")
        found = [number for number, line in enumerate(self._lines, 1) if quoted.search(line)]
        return found[0] if len(found) == 1 else None

    def load(self, process: ChildProcess) -> Reply:
        """Run the file in a process. The reply has the "names" of its functions."""
        reply = process.ask(child.load, str(self.path.absolute()), self._source)
        if "error" in reply:
            raise self.error(reply)
        return reply

    @cached_property
    def names(self) -> list[str]:
        """The functions that it defines, found by running it."""
        with contextlib.closing(ChildProcess(self.seconds)) as process:
            return list(self.load(process)["names"])

    def call(self, name: str, calls: Sequence[dict[str, Any]], *, traced: bool = False) -> list[Reply]:
        """One reply for each call, up to and including the first with an "error"."""
        replies, seconds_left = [], self.seconds
        with contextlib.closing(ChildProcess(self.seconds)) as process:
            self.load(process)
            for arguments in calls:
                replies.append(process.ask(call, name, arguments, traced, seconds=seconds_left))
                if "error" in replies[-1]:
                    break
                seconds_left -= replies[-1]["seconds"]
        return replies

    def error(self, reply: Reply) -> InputError:
        """A reply's error, with the line of the file that it came from."""
        if not (code := self.line(reply["line"])):
            return InputError(f"{self.path} could not be run. {reply['error']}")
        return CodeError(self.path, reply["line"], code, reply["error"])
