"""What tunes an algorithm. Each algorithm declares its own settings, in a subclass."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

from solvers.worlds.description import Rule, rule

LARGEST_COUNT = 1e15

SEED = Rule("Seed", "Fixes every random draw", low=0, high=LARGEST_COUNT, whole=True)


@dataclass(frozen=True, eq=False, kw_only=True)
class Settings:
    """A field declared with `rule` can be set by name. None leaves the choice to the algorithm."""

    seed: int = rule(0, SEED)

    def __post_init__(self) -> None:
        for name, about in self.catalogue().items():
            # Where the default is a number, None is refused like any other thing that is not one.
            if (value := getattr(self, name)) is not None or getattr(type(self), name) is not None:
                object.__setattr__(self, name, about.read(name.replace("_", "-"), value))

    @classmethod
    def catalogue(cls) -> dict[str, Rule]:
        return {each.name: each.metadata["rule"] for each in fields(cls) if "rule" in each.metadata}

    @classmethod
    def pick(cls, given: Mapping[str, Any]) -> Self:
        """From settings meant for any algorithm, those that this one has."""
        return cls(**{each.name: given[each.name] for each in fields(cls) if each.name in given})

    def named(self) -> dict[str, Any]:
        """The values of the settings in the catalogue."""
        return {name: getattr(self, name) for name in self.catalogue()}

    def changed(self, **changes: Any) -> Self:
        return self.pick(vars(self) | changes)
