"""The process in which a student's file runs. Its one argument is the time limit, in seconds.

A request is a function of ours to call with the student's module, and each gets one reply. The child imports
no more of the engine than its requests need, so it starts at once. It guards against accidents, not malice.
"""

import ast
import contextlib
import faulthandler
import inspect
import io
import math
import os
import pickle
import signal
import sys
import time
import traceback
from pathlib import Path
from threading import Thread
from types import CodeType, FrameType, ModuleType
from typing import Any, NoReturn, TextIO

Reply = dict[str, Any]
"""One that failed has an "error" and its "line"."""

FILE_LABEL = "<your file>"  # marks the student's own lines in a traceback
PRINTED_MARK = "\nIt printed:\n"  # in the last words, after the traceback

_MOST_PRINTED, _MOST_MEMORY = 2000, 4 * 2**30


def as_number(value: object) -> float | None:
    """The value as a float, if it is a single number of any library."""
    if isinstance(value, bool) or not hasattr(value, "__float__") or getattr(value, "ndim", 0) != 0:
        return None
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return None


class _Printed(io.BytesIO):
    """Keeps the beginning of what is printed, so that a loop cannot fill the memory."""

    def write(self, data: Any) -> int:
        super().write(data[: _MOST_PRINTED - self.tell()])
        return len(data)

    def close(self) -> None:
        """It stays open for the next call."""

    def take(self) -> str:
        text = self.getvalue().decode(errors="replace")
        self.seek(0)
        self.truncate()
        return text


def _failure(error: BaseException) -> Reply:
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if _is_theirs(frame)]
    message = f"{type(error).__name__}: {error}".removesuffix(": ")
    message = ". ".join([message, *map(str, getattr(error, "__notes__", ()))])
    if isinstance(error, SyntaxError) and error.filename == FILE_LABEL:
        lines, message = [error.lineno or 0], f"{type(error).__name__}: {error.msg}"
    elif isinstance(error, SystemExit):
        message = "It tried to end the program, with exit() or sys.exit()"
    elif isinstance(error, EOFError) and "reading a line" in message:
        message = "It waited for input(), but nobody can type to it"
    return {"error": message[:300].encode(errors="replace").decode(), "line": lines[-1] if lines else None}


def _is_theirs(frame: FrameType) -> bool:
    return frame.f_code.co_filename == FILE_LABEL


def wrong_signature(function: Any, *parameters: str) -> Reply | None:
    try:
        inspect.signature(function).bind(*parameters)
    except TypeError:
        return {"error": f"It must be a function of ({', '.join(parameters)})", "line": first_line(function)}
    return None


def first_line(function: object) -> int | None:
    code = getattr(function, "__code__", None)
    return code.co_firstlineno if isinstance(code, CodeType) and code.co_filename == FILE_LABEL else None


def load(module: ModuleType, path: str, source: bytes) -> Reply:
    """Run the file, and name the functions that it defines."""
    module.__file__, sys.argv = path, [path]
    sys.path.insert(0, str(Path(path).parent))  # as `python FILE.py` does
    tree = ast.parse(source, FILE_LABEL)
    exec(compile(tree, FILE_LABEL, "exec"), vars(module))
    return {
        "names": [
            name
            for name, value in vars(module).items()
            if callable(value) and not any(_is_stub(node, first_line(value)) for node in tree.body)
        ]
    }


def _is_stub(node: ast.stmt, line: int | None) -> bool:
    """Whether this is the function at that line, and is still as the starter file has it."""
    if not (isinstance(node, ast.FunctionDef) and node.lineno == line):
        return False
    body = node.body[ast.get_docstring(node) is not None :]
    return all(ast.unparse(each) in ("raise NotImplementedError", "pass", "...") for each in body)


class _Watchdog:
    """Ends this process when a request runs past its deadline, and leaves a traceback as its last words."""

    def __init__(self, last_words: TextIO, printed: _Printed, seconds: float) -> None:
        self.deadline, self._printed = math.inf, printed
        self._last_words, self._seconds, self._parent = last_words, seconds, _parent_id()
        faulthandler.enable(last_words)
        self._wind_up()
        Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        """A Python thread sees the stack at rest, so it always finds the line."""
        while time.monotonic() < self.deadline and _parent_id() == self._parent:
            self._wind_up()
            time.sleep(0.1)
        print("Timeout", file=self._last_words, flush=True)
        faulthandler.dump_traceback(self._last_words)
        print(PRINTED_MARK, self._printed.take(), sep="", end="", file=self._last_words, flush=True)
        _leave()

    def _wind_up(self) -> None:
        """A loop that is stuck inside C holds up `_watch` too. Then this alarm goes off, a little later."""
        faulthandler.dump_traceback_later(self._seconds + 1, file=self._last_words, exit=True)


def _parent_id() -> int | None:
    """It changes when the parent ends, except on Windows, where the parent's job object ends us."""
    return None if sys.platform == "win32" else os.getppid()


def _leave() -> NoReturn:
    """End, with any threads and processes that the file started."""
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(0)


def _serve(seconds: float) -> None:
    if sys.platform == "win32":
        from solvers.job_object import end_with_this_process

        end_with_this_process(os.getpid(), _MOST_MEMORY)  # and so all that the file starts
    else:
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(ValueError, OSError):  # the limit may be lower already
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    # The standard streams move out of the way, so that nothing that the file reads or prints can touch them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    printed = _Printed()
    watchdog = _Watchdog(os.fdopen(os.dup(2), "w", encoding="utf-8", newline="\n"), printed, seconds)
    for standard in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    sys.stdout = sys.stderr = io.TextIOWrapper(printed, "utf-8", "replace", newline="\n", write_through=True)
    module = sys.modules["your_file"] = ModuleType("your_file")
    while requests.peek():
        work, arguments, allowed = pickle.load(requests)
        began = time.monotonic()
        watchdog.deadline = began + allowed
        try:
            reply = work(module, *arguments)
        except BaseException as error:
            reply = _failure(error)
        watchdog.deadline = math.inf
        with contextlib.suppress(Exception):  # the file may have put its own stream there
            sys.stdout.flush()
        replies.write(pickle.dumps(reply | {"printed": printed.take(), "seconds": time.monotonic() - began}))
        replies.flush()
    _leave()


if __name__ == "__main__":
    sys.dont_write_bytecode = True  # leave nothing in the student's folder
    _serve(float(sys.argv[1]))
