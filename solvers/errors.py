"""The one error that users see, and the limits that raise it."""

from collections.abc import Iterable

MAX_SIDE = 1024
MAX_STATES = 5_000_000
MAX_FILE_BYTES = 64 * 1024 * 1024


class InputError(ValueError):
    """Bad input. The message names the cause and is shown to the user as it is."""


def check_size(rows: int, columns: int) -> None:
    if rows < 1 or columns < 1:
        raise InputError(f"A map of {rows} × {columns} has no cells.")
    if max(rows, columns) > MAX_SIDE:
        raise InputError(f"The map is {rows} × {columns} cells; the limit is {MAX_SIDE} × {MAX_SIDE}.")


def too_many_states(count: str, advice: str) -> InputError:
    return InputError(f"This world takes {count} states; the limit is {MAX_STATES:,}. {advice}")


def check_name(name: str, known: Iterable[str], kind: str) -> None:
    if name not in known:
        raise InputError(f"There is no {kind} called {name!r}. There are: {', '.join(known)}.")
