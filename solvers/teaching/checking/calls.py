"""What `check` does in the child process: call a student's function, and note what it changes."""

import sys
from functools import lru_cache
from operator import is_
from types import FrameType, ModuleType
from typing import Any

from solvers.teaching.checking.child import FILE_LABEL, Reply, as_number, first_line, wrong_signature

Entry = tuple[Any, ...]
"""A place in a table: ("V", state), ("Q", state, action) or ("weights", feature)."""

TABLES = ("V", "Q", "C", "weights")

_MOST_TRACED = 2000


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
        if event == "return" and as_number(result) is not None and not _is_term_of_helper(frame):
            self.steps.append((frame.f_lineno, f"gives {_brief(result)}"))
        self._before[frame], self._tables = (frame.f_lineno, shown), tables
        return self


def _is_term_of_helper(frame: FrameType) -> bool:
    """Whether it is a generator expression within a helper function, whose result says enough."""
    owner = frame
    while owner.f_code.co_name == "<genexpr>" and owner.f_back:
        owner = owner.f_back
    return owner is not frame and owner.f_back is not None and owner.f_back.f_code.co_filename == FILE_LABEL


def _brief(value: object) -> str:
    """A number, a name or a short sequence of numbers as text. Empty for anything else."""
    if (number := as_number(value)) is not None:
        return f"{number + 0.0:.6g}"
    if isinstance(value, bool | str):
        return repr(value)[:40]
    if isinstance(value, tuple | list) and 0 < len(value) < 10 and None not in map(as_number, value):
        listed = ", ".join(map(_brief, value))
        return f"({listed})" if isinstance(value, tuple) else f"[{listed}]"
    return ""


def _copied_tables(arguments: dict[str, Any]) -> dict[str, Any]:
    return {
        table: {state: held.copy() if type(held) is dict else held for state, held in rows.items()}
        for table in TABLES
        if (rows := arguments.get(table))
    }


def _touched_rows(before: dict[str, Any], after: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The tables then and now, cut down to the states that were written to, which are few."""
    then: dict[str, Any] = {table: {} for table in before}
    now: dict[str, Any] = {table: {} for table in before}
    for table, rows in before.items():
        for state, old in rows.items():
            new = after[table].get(state)
            are_rows = type(old) is dict and type(new) is dict
            if not (all(map(is_, map(new.get, old), old.values())) if are_rows else new is old):
                then[table][state] = old
                if state in after[table]:
                    now[table][state] = new
    return then, now


def _is_state_and_action(key: object, table: dict[Any, dict[str, float]]) -> bool:
    return any(key == (state, action) for state, row in table.items() for action in row)


@lru_cache(maxsize=1)
def _checked_signature(module: ModuleType, name: str, *parameters: str) -> Reply | None:
    return wrong_signature(vars(module)[name], *parameters)


def call(module: ModuleType, name: str, arguments: dict[str, Any], traced: bool) -> Reply:
    function = vars(module)[name]
    if refusal := _checked_signature(module, name, *arguments):
        return refusal
    copied, tracer = _copied_tables(arguments), _Tracer(arguments) if traced else None
    sys.settrace(tracer)
    try:
        result = function(*arguments.values())
    except KeyError as error:
        if error.args and _is_state_and_action(error.args[0], copied.get("Q", {})):
            error.add_note("Write Q[state][action], not Q[state, action]")
        raise
    finally:
        sys.settrace(None)
    before, after = map(entries, _touched_rows(copied, arguments))
    changes = {}
    for entry, old in before.items():
        if after.get(entry) is old:
            continue
        if (new := as_number(after.get(entry))) is None:
            fate = f"a {type(after[entry]).__name__} in" if entry in after else "nothing in"
            return {
                "error": f"It left {fate} {entry_name(entry)}, not a number",
                "line": first_line(function),
            }
        if new != old:
            changes[entry] = new
    return {
        "changes": changes,
        "returned": as_number(result),
        "kind": type(result).__name__,
        "line": first_line(function),
        "steps": tracer.steps if tracer else [],
    }
