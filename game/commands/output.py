"""What a command prints: one strict JSON object, or text and tables for people."""

import errno
import json
import math
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from rich.console import Console, RenderableType
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.segment import Segment, Segments
from rich.text import Text

# A map's title must not be able to send commands to the terminal.
_CONTROL_CODES = {code: "?" for code in (*range(32), *range(127, 160)) if chr(code) != "\n"}
_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")  # no system has them all


class Report(NamedTuple):
    """A command's result. Each form is made only if it is asked for."""

    data: Callable[[], dict[str, Any]]  # pass any float that may not be finite through `json_number`
    text: Callable[[Console], Iterable[RenderableType]]  # strings are printed as they are, never as markup
    notes: tuple[str, ...] = ()
    status: int = 0  # the exit status


def json_number(value: float) -> float | str:
    if math.isfinite(value):
        return value
    return "undefined" if math.isnan(value) else "inf" if value > 0 else "-inf"


def print_report(report: Report, *, as_json: bool) -> None:
    """Raises BrokenPipeError if whatever reads the output has stopped, as `head` does."""
    try:
        _print(report, as_json)
        sys.stdout.flush()
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL:  # its code for a closed pipe
            raise BrokenPipeError from error
        raise


def _print(report: Report, as_json: bool) -> None:
    if as_json:
        print(json.dumps({**report.data(), "notes": report.notes}, allow_nan=False, check_circular=False))
        return
    console = _console(stderr=False)
    notes = [Text(f"Note: {note}", "yellow") for note in report.notes]
    for part in (*report.text(console), *notes):
        pieces = (Segment(text.translate(_CONTROL_CODES), style) for text, style, _ in console.render(part))
        console.print(Segments(pieces), end="")


@contextmanager
def stopping_at_once() -> Iterator[None]:
    """Let Ctrl-C end the program even inside one long kernel call. For work that has nothing to save."""
    usual = signal.getsignal(signal.SIGINT)
    signal.signal(signal.SIGINT, signal.SIG_DFL if usual is signal.default_int_handler else usual)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


@contextmanager
def stopping_later() -> Iterator[list[int]]:
    """Hold back Ctrl-C, a closed terminal and termination until the block ends, so that it can save first.

    It yields the list of the signals that have come so far.
    """
    received: list[int] = []
    numbers = [getattr(signal, name) for name in _STOP_SIGNALS if hasattr(signal, name)]
    usual = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in numbers
        if signal.getsignal(number) is not signal.SIG_IGN  # as under nohup
    }
    try:
        yield received
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
    if received:
        signal.raise_signal(received[0])


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float | None], None]]:
    """A bar on a terminal's standard error. Call what it yields with the share done, or None if unknown."""
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    console = _console(stderr=True)
    with Progress(
        *columns, TimeElapsedColumn(), console=console, transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        if not bar.disable:
            console.show_cursor()  # or a program that is stopped at once would leave it hidden
        task = bar.add_task(label, total=None)
        yield lambda share: bar.update(task, completed=share, total=None if share is None else 1.0)


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit with status 1, which means that a check failed


def _console(*, stderr: bool) -> Console:
    return _Console(stderr=stderr, markup=False, emoji=False, highlight=False)
