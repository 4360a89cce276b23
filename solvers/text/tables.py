"""Typed access to a TOML table, with messages for the person who wrote it."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from solvers.errors import InputError
from solvers.text.lines import Line, quoted

T = TypeVar("T")

_KINDS = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}


def parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not valid TOML: {error}.") from None


class BadEntry(InputError):
    """A complaint about one key. tomllib keeps no line numbers, so `naming_lines` looks the key up."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


@contextmanager
def blaming(key: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise BadEntry(key, str(error)) from None


@contextmanager
def naming_lines(text: str) -> Iterator[None]:
    """Adds the line to a complaint about a key that is written just once in this text."""
    try:
        yield
    except BadEntry as error:
        places = list(
            re.finditer(rf"(?:^|[{{,\[])[ \t]*{re.escape(error.key)}[ \t]*[=\]]", text, re.MULTILINE)
        )
        if len(places) != 1:
            raise
        raise Line(text.count("\n", 0, places[0].start()) + 1, "").error(str(error)) from None


def typed(value: object, kind: type[T], what: str) -> T:
    if kind is float and type(value) is int and abs(value) < 2**63:
        value = float(value)
    if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
        raise InputError(f"{what} must be {_KINDS[kind]}, not {quoted(str(value))}.")
    return value


class TomlTable:
    """Hands out each key once. `finish` then refuses what is left, so that a misspelt key is not ignored."""

    def __init__(self, content: object, name: str) -> None:
        self._left: dict[str, Any] = dict(typed(content, dict, name))
        self._name = name
        self._asked: list[str] = []

    def optional(self, key: str, kind: type[T]) -> T | None:
        self._asked.append(key)
        if key not in self._left:
            return None
        with blaming(key):
            return typed(self._left.pop(key), kind, f"{key} in {self._name}")

    def get(self, key: str, kind: type[T], default: T) -> T:
        value = self.optional(key, kind)
        return default if value is None else value

    def need(self, key: str, kind: type[T]) -> T:
        value = self.optional(key, kind)
        if value is None:
            raise InputError(f"{key} is missing from {self._name}.")
        return value

    def holds(self, key: str, kind: type) -> bool:
        return isinstance(self._left.get(key), kind)

    def finish(self) -> None:
        for key in self._left:
            raise BadEntry(
                key, f"Unknown key {quoted(key)} in {self._name}, which takes: {', '.join(self._asked)}."
            )


def without_defaults(entries: Mapping[str, Any]) -> dict[str, Any]:
    """The entries that say something: not None, false or empty."""
    return {key: value for key, value in entries.items() if value or type(value) in (int, float)}
