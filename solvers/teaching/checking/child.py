"""The process in which a student's file runs: `python child.py FOLDER`.

It reads a request from the folder and appends one reply for loading the file and one for each call.
It imports nothing of the engine, so it starts at once. It guards against accidents, not malice.
"""

import ast
import contextlib
import faulthandler
import inspect
import io
import os
import pickle
import sys
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from threading import Timer
from types import CodeType, FrameType, ModuleType
from typing import Any

Entry = tuple[Any, ...]
"""A place in a table: ("V", state) or ("Q", state, action)."""

Reply = dict[str, Any]

REQUEST, REPLIES, LAST_WORDS = "request", "replies", "last-words"
FILE_LABEL = "<your file>"  # marks the student's own lines in a traceback
TABLES = ("V", "Q", "C")

_MOST_PRINTED, _MOST_TRACED, _MOST_MEMORY = 2000, 2000, 4 * 2**30


def entries(arguments: dict[str, Any]) -> dict[Entry, float]:
    """Every number in the tables among a call's arguments."""
    found: dict[Entry, float] = {}
    for table in TABLES:
        for state, held in arguments.get(table, {}).items():
            if isinstance(held, dict):
                found.update({(table, state, action): value for action, value in held.items()})
            else:
                found[table, state] = held
    return found


def entry_name(entry: Entry) -> str:
    return str(entry[0]) + "".join(f"[{key!r}]" for key in entry[1:])


def _number(value: object) -> float | None:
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


class _Tracer:
    """Notes what each of the student's lines changes."""

    def __init__(self, arguments: dict[str, Any]) -> None:
        self.steps: list[tuple[int, str]] = []
        self._arguments, self._tables = arguments, entries(arguments)
        self._before: dict[FrameType, tuple[int, dict[str, str]]] = {}
        self._events = 0

    def __call__(self, frame: FrameType, event: str, result: object) -> "_Tracer | None":
        self._events += 1
        if frame.f_code.co_filename != FILE_LABEL or self._events > _MOST_TRACED:
            return None
        shown = {name: text for name, value in frame.f_locals.items() if (text := _brief(value))}
        line, before = self._before.get(frame, (0, shown))
        changed = {name: text for name, text in shown.items() if before.get(name) != text}
        if frame.f_code.co_name.startswith("<"):  # a comprehension or lambda: its results say enough
            changed = {}
        tables = entries(self._arguments)
        for entry, value in tables.items():
            if value is not self._tables.get(entry):
                changed[entry_name(entry)] = _brief(value) or "…"
        if changed:
            self.steps.append((line, ", ".join(f"{name} = {text}" for name, text in changed.items())))
        if event == "return" and _number(result) is not None:
            self.steps.append((frame.f_lineno, f"gives {_brief(result)}"))
        self._before[frame], self._tables = (frame.f_lineno, shown), tables
        return self


def _brief(value: object) -> str:
    """A number, a name or a short sequence of numbers as text. Empty for anything else."""
    if (number := _number(value)) is not None:
        return f"{number + 0.0:.6g}"
    if isinstance(value, bool | str):
        return repr(value)[:40]
    if isinstance(value, tuple | list) and 0 < len(value) < 10 and None not in map(_number, value):
        listed = ", ".join(map(_brief, value))
        return f"({listed})" if isinstance(value, tuple) else f"[{listed}]"
    return ""


def _failure(error: BaseException) -> Reply:
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if _is_theirs(frame)]
    message = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, SyntaxError) and error.filename == FILE_LABEL:
        lines, message = [error.lineno or 0], f"{type(error).__name__}: {error.msg}"
    elif isinstance(error, SystemExit):
        message = "It tried to end the program, with exit() or sys.exit()"
    elif isinstance(error, EOFError) and "reading a line" in message:
        message = "It waited for input(), but nobody can type during a check"
    return {"error": message[:300].encode(errors="replace").decode(), "line": lines[-1] if lines else None}


def _is_theirs(frame: FrameType) -> bool:
    return frame.f_code.co_filename == FILE_LABEL


def _call(function: Callable[..., object], arguments: dict[str, Any], *, traced: bool) -> Reply:
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        return {"error": f"It must be a function of ({', '.join(arguments)})", "line": _first_line(function)}
    before, tracer = entries(arguments), _Tracer(arguments) if traced else None
    sys.settrace(tracer)
    try:
        result = function(*arguments.values())
    finally:
        sys.settrace(None)
    after, changes = entries(arguments), {}
    for entry, old in before.items():
        if (new := _number(after.get(entry))) is None:
            fate = f"a {type(after[entry]).__name__} in" if entry in after else "nothing in"
            return {
                "error": f"It left {fate} {entry_name(entry)}, not a number",
                "line": _first_line(function),
            }
        if new != old:
            changes[entry] = new
    return {
        "changes": changes,
        "returned": _number(result),
        "kind": type(result).__name__,
        "line": _first_line(function),
        "steps": tracer.steps if tracer else [],
    }


def _first_line(function: object) -> int | None:
    code = getattr(function, "__code__", None)
    return code.co_firstlineno if isinstance(code, CodeType) and code.co_filename == FILE_LABEL else None


def _attempt(work: Callable[..., Reply], *arguments: Any, **options: Any) -> Reply:
    try:
        return work(*arguments, **options)
    except BaseException as error:
        return _failure(error)


def _load(module: ModuleType, source: bytes) -> Reply:
    tree = ast.parse(source, FILE_LABEL)
    exec(compile(tree, FILE_LABEL, "exec"), vars(module))
    return {
        "names": [
            name
            for name, value in vars(module).items()
            if callable(value) and not any(_is_stub(node, _first_line(value)) for node in tree.body)
        ]
    }


def _is_stub(node: ast.stmt, line: int | None) -> bool:
    """Whether this is the function at that line, and is still as the starter file has it."""
    if not (isinstance(node, ast.FunctionDef) and node.lineno == line):
        return False
    body = node.body[ast.get_docstring(node) is not None :]
    return all(ast.unparse(each) in ("raise NotImplementedError", "pass", "...") for each in body)


def _replies(request: dict[str, Any], start_clock: Callable[[], None]) -> Iterator[Reply]:
    module = sys.modules["your_file"] = ModuleType("your_file")
    module.__file__ = request["path"]
    sys.argv = [request["path"]]
    sys.path.insert(0, str(Path(request["path"]).parent))  # as `python FILE.py` does
    start_clock()
    yield _attempt(_load, module, request["source"])
    start_clock()
    for call in request["calls"]:
        yield _attempt(_call, vars(module)[request["name"]], pickle.loads(call), traced=request["traced"])


def _serve(folder: Path) -> None:
    request = pickle.loads((folder / REQUEST).read_bytes())
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(ValueError, OSError):  # the limit may be lower already
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    printed = _Printed()
    sys.stdout = sys.stderr = io.TextIOWrapper(printed, "utf-8", "replace", newline="\n", write_through=True)
    with (folder / REPLIES).open("wb") as replies, (folder / LAST_WORDS).open("w") as last_words:
        faulthandler.enable(last_words)

        timers: list[Timer] = []

        def time_is_up() -> None:
            print("Timeout", file=last_words, flush=True)
            faulthandler.dump_traceback(last_words)
            os._exit(1)

        def start_clock() -> None:
            # A Python thread sees the stack at rest, so it always finds the line. It cannot interrupt a loop
            # that is stuck inside C: the watchdog ends that, a little later.
            for timer in timers:
                timer.cancel()
            timers.append(Timer(request["seconds"], time_is_up))
            timers[-1].start()
            faulthandler.dump_traceback_later(request["seconds"] + 1, file=last_words, exit=True)

        for reply in _replies(request, start_clock):
            with contextlib.suppress(Exception):  # the file may have put its own stream there
                sys.stdout.flush()
            replies.write(pickle.dumps(reply | {"printed": printed.take()}))
            replies.flush()
            if "error" in reply:
                break
    os._exit(0)  # without waiting for threads that the file started


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))
