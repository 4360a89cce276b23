"""What all world descriptions share: a title, a discount, and rules that can be set by name."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, Self

import numpy as np

from solvers.errors import InputError

Cell = tuple[int, int]
"""(row, column) from the top left, from 0."""

LARGEST_REWARD = 1e9

_SWITCH_WORDS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(
    ("false", "no", "off", "0"), False
)


class Rule(NamedTuple):
    """What a rule is called on screen and what it accepts: one of `choices`, a switch, or a number."""

    label: str
    meaning: str
    choices: tuple[str, ...] = ()
    low: float = -LARGEST_REWARD
    high: float = LARGEST_REWARD
    whole: bool = False
    switch: bool = False

    def read(self, name: str, value: object) -> str | float:
        """The value in its proper type, from a number or from text such as 0.25 or 2/3."""
        text = str(value).strip().lower()
        if self.switch:
            if text not in _SWITCH_WORDS:
                raise InputError(f"{name} is true or false, not {value!r}.")
            return _SWITCH_WORDS[text]
        if self.choices:
            if (choice := text.replace("_", "-")) not in self.choices:
                raise InputError(f"{name} is {' or '.join(self.choices)}, not {value!r}.")
            return choice
        above, slash, below = text.replace("−", "-").partition("/")
        try:
            number = float(above) / (float(below) if slash else 1)
        except (ValueError, ZeroDivisionError):
            number = math.nan
        if not self.low <= number <= self.high or (self.whole and not number.is_integer()):
            kind = "a whole number" if self.whole else "a number"
            raise InputError(f"{name} must be {kind} from {self.low:,.0f} to {self.high:,.0f}, not {value}.")
        return int(number) if self.whole else number


GAMMA = Rule("Discount γ", "How much a reward one step later is worth", low=0, high=1)


def rule(default: str | float | None, about: Rule) -> Any:
    return field(default=default, metadata={"rule": about})


@dataclass(frozen=True)
class Rules:
    """A world's rules. Each field is declared with `rule`, and checked when the rules are made."""

    def __post_init__(self) -> None:
        for name, about in self.catalogue().items():
            object.__setattr__(self, name, about.read(name, getattr(self, name)))

    @classmethod
    def catalogue(cls) -> dict[str, Rule]:
        return {each.name: each.metadata["rule"] for each in fields(cls)}


@dataclass(frozen=True, eq=False, kw_only=True)
class Description:
    """A world never changes: an edit makes a new one, with `dataclasses.replace` or `with_rules`."""

    title: str = "Untitled"
    about: str = ""
    gamma: float = 0.9
    rules: Rules = field(default_factory=Rules)
    notes: tuple[str, ...] = field(default=(), compare=False)  # how its file was read

    def __post_init__(self) -> None:
        object.__setattr__(self, "gamma", GAMMA.read("gamma", self.gamma))

    def with_rules(self, changes: Mapping[str, object]) -> Self:
        """A copy with rules changed by name. `gamma` counts as a rule."""
        named: dict[str, Any] = {name.strip().lower().replace("-", "_"): v for name, v in changes.items()}
        gamma = named.pop("gamma", self.gamma)
        known = self.rules.catalogue()
        for name in named:
            if name not in known:
                raise InputError(f"This world has no rule {name!r}. It has: {', '.join([*known, 'gamma'])}.")
        return replace(self, gamma=gamma, rules=replace(self.rules, **named))

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and all(
            _same(getattr(self, each.name), getattr(other, each.name))
            for each in fields(self)
            if each.compare
        )


def _same(one: Any, other: Any) -> bool:
    return one is other or bool(np.array_equal(one, other) if isinstance(one, np.ndarray) else one == other)
