"""Joins the arrays that a family of algorithms shares with those that one of them adds."""

from collections import namedtuple
from functools import cache
from typing import Any, NamedTuple

from numpy.typing import NDArray

Tables = dict[str, NDArray[Any]]
"""The arrays that one algorithm adds, by name."""


def extended(base: NamedTuple, **tables: NDArray[Any]) -> Any:
    """One flat named tuple: the fields of `base`, then the tables."""
    return _memory_type(base._fields + tuple(tables))(*base, **tables)


@cache
def _memory_type(names: tuple[str, ...]) -> Any:
    return namedtuple("Memory", names)
