"""The kinds of value that a lesson's steps and views are written in."""

from collections.abc import Collection

from solvers.errors import InputError
from solvers.formats.tables import Table, typed
from solvers.worlds.description import Cell, Rule

_COUNT = Rule("", "", low=0, high=1e15, whole=True)


class LessonTable(Table):
    def one_of(self, key: str, choices: Collection[str], default: str | None = None) -> str:
        """Without a `default`, a missing key means the first choice."""
        given = self.optional(key, str)
        if given is None:
            return default or next(iter(choices))
        return chosen(given, choices, key)

    def each_of(self, key: str, choices: Collection[str]) -> list[str]:
        what = f"Each of {key}"
        return [chosen(typed(each, str, what), choices, what) for each in self.get(key, list, [])]

    def number(self, key: str, about: Rule, default: float) -> float:
        return float(about.read(key, self.get(key, int if about.whole else float, default)))

    def count(self, key: str) -> int:
        """A seed or the like, which is 0 if missing."""
        return int(self.number(key, _COUNT, 0))

    def place(self, key: str) -> Cell | str | None:
        if self.holds(key, str):
            return self.need(key, str)
        if (pair := self.optional(key, object)) is None:
            return None
        if not isinstance(pair, list) or len(pair) != 2:
            raise InputError(f"{key} is [row, column], or the name of a graph's state, not {pair!r}.")
        return typed(pair[0], int, "A row"), typed(pair[1], int, "A column")


def chosen(given: str, choices: Collection[str], what: str) -> str:
    for spelling in (given, given.lower()):
        if spelling in choices:
            return spelling
    raise InputError(f"{what} is one of {', '.join(choices)}, not {given!r}.")


def written(place: Cell | str | None) -> list[int] | str | None:
    """The reverse of `LessonTable.place`."""
    return list(place) if isinstance(place, tuple) else place
