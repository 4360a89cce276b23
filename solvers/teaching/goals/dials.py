"""Dials: the settings that a level offers for a rule, a tile's reward or a hyperparameter."""

from collections.abc import Mapping
from itertools import product
from math import prod
from types import MappingProxyType
from typing import Any, NamedTuple

from solvers.errors import InputError
from solvers.teaching.goals.judge import MOST_ALTERNATIVES
from solvers.text.tables import TomlTable, typed
from solvers.worlds.description import Rule

Notches = tuple[int, ...]
"""The notch that each dial stands at."""


class Dial(NamedTuple):
    name: str
    about: Rule
    stops: tuple[Any, ...]
    titles: Mapping[str, str] = MappingProxyType({})  # for stops that are names

    def notch_of(self, value: object) -> int:
        if (stop := self.about.read(self.name, value)) not in self.stops:
            raise InputError(f"The dial {self.name} has no stop at {value}.")
        return self.stops.index(stop)

    def shown(self, notch: int) -> str:
        stop = self.stops[notch]
        return self.titles.get(stop, stop) if isinstance(stop, str) else f"{stop:zg}".replace("-", "−")

    def in_words(self, notch: int) -> str:
        """A title, such as Q-learning, needs no label."""
        return self.titles.get(self.stops[notch]) or f"{self.about.label} {self.shown(notch)}"


def read_dials(written: Mapping[str, Any], known: Mapping[str, Rule]) -> list[Dial]:
    if not 1 <= len(written) <= 2:
        raise InputError("dials holds one dial or two.")
    for name in written.keys() - known.keys():
        raise InputError(f"There is no dial {name!r} here. There are: {', '.join(known)}.")
    dials = [
        Dial(
            name,
            known[name],
            tuple(dict.fromkeys(known[name].read(name, each) for each in _stops(name, stops))),
        )
        for name, stops in written.items()
    ]
    for dial in dials:
        if len(dial.stops) < 2:
            raise InputError(f"The dial {dial.name} needs two stops or more.")
    if prod(len(dial.stops) for dial in dials) > MOST_ALTERNATIVES:
        raise InputError(f"The dials have over {MOST_ALTERNATIVES:,} settings: give them fewer stops.")
    return dials


def all_settings(dials: list[Dial]) -> list[Notches]:
    return list(product(*(range(len(dial.stops)) for dial in dials)))


def named(dials: list[Dial], setting: Notches) -> dict[str, Any]:
    return {dial.name: dial.stops[notch] for dial, notch in zip(dials, setting, strict=True)}


def read_setting(dials: list[Dial], written: object) -> Notches:
    table = TomlTable(written, "the solution")
    setting = tuple(dial.notch_of(table.need(dial.name, object)) for dial in dials)
    table.finish()
    return setting


def in_words(dials: list[Dial], setting: Notches) -> str:
    return ", ".join(dial.in_words(notch) for dial, notch in zip(dials, setting, strict=True))


def _stops(name: str, written: object) -> list[Any]:
    if not isinstance(written, dict):
        return typed(written, list, f"The dial {name}")
    table = TomlTable(written, f"the dial {name}")
    low, high, step = (table.need(key, float) for key in ("from", "to", "by"))
    table.finish()
    if not (step > 0 and 0 < (high - low) / step <= MOST_ALTERNATIVES):
        raise InputError(
            f"The dial {name} must rise from `from` to `to`, in {MOST_ALTERNATIVES:,} steps at most."
        )
    return [round(low + index * step, 10) + 0.0 for index in range(int((high - low) / step + 1e-9) + 1)]
