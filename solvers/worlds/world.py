"""What every kind of world can tell and do."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from solvers.errors import InputError
from solvers.mdp import Model
from solvers.text.tables import TomlTable
from solvers.worlds.description import GAMMA, Rules
from solvers.worlds.layout import Layout

if TYPE_CHECKING:  # these import kernels, which reading a map does without
    from solvers.environments.environment import Environment
    from solvers.environments.features import Features


@dataclass(frozen=True, eq=False, kw_only=True)
class World(ABC):
    """A world never changes: an edit makes a new one, with `dataclasses.replace` or `with_rules`.

    A kind of world is a subclass, which offers either a model (`compile`) or an `environment` of its own.
    """

    kind: ClassVar[str]  # as written in a .toml file
    keeps_policies: ClassVar[bool] = False  # whether named policies can be saved in it
    noun: ClassVar[str] = "world"  # in a sentence
    states_look_alike: ClassVar[bool] = False  # whether features tell only its actions apart
    own_learners: ClassVar[tuple[str, ...]] = ()  # the names of those made for it; the first is the usual one

    title: str = "Untitled"
    about: str = ""
    gamma: float = 0.9
    rules: Rules = field(default_factory=Rules)
    notes: tuple[str, ...] = field(default=(), compare=False)  # how its file was read

    def __post_init__(self) -> None:
        object.__setattr__(self, "gamma", GAMMA.read("gamma", self.gamma))

    @classmethod
    @abstractmethod
    def from_table(cls, table: TomlTable, map_line: int) -> "World":
        """Read this kind's own entries of a .toml file. A map's first row stands on `map_line`."""

    @abstractmethod
    def to_table(self) -> dict[str, Any]:
        """The entries that `from_table` reads."""

    def compile(self) -> tuple[Model, Layout] | None:
        """None if its states cannot be listed. Raises InputError, with the cause, if it is ill-posed."""
        return None

    def why_no_model(self) -> str:
        """What to tell someone who asks for exact values when `compile` gives None."""
        return (
            f"“{self.title}” has no model, because its states cannot be listed. Planning, exact values and "
            "tables of Q all need one. Use a learner that takes features, such as q-learning."
        )

    def environment(self) -> "Environment":
        """A new simulator. A world with a model needs none, since a model can be sampled."""
        raise NotImplementedError(f"{type(self).__name__} offers neither a model nor an environment.")

    def features(self, env: Any) -> "Features | None":
        """The features of its own `environment`, which a learner uses in place of a table."""
        return None

    @property
    def action_names(self) -> tuple[str, ...]:
        """Of its own `environment`. A model's are in its layout."""
        return ()

    def kept_states(self, env: Any) -> int:
        """How many states its own `environment` numbers."""
        return 2

    def is_sound(self, env: Any) -> bool:
        """Whether its own `environment`, as read from a file, is in a state that it could have reached."""
        return True

    def rerolled(self) -> Self | None:
        """Another world like it, if it was drawn from a seed."""
        return None

    @property
    def usual_settings(self) -> Mapping[str, float]:
        """A learner's default `epsilon`, `initial_q` and constant `alpha` (for all features together)."""
        return {}

    @property
    def kernel_stages(self) -> tuple[str, ...]:
        """The stages of `solvers.warmup` that building and solving it call on."""
        return ("exact",)

    @property
    def quick_to_solve(self) -> bool:
        """Whether it is worth solving again after every edit."""
        return True

    @property
    def map_tells_flaws(self) -> bool:
        """Whether all that can be wrong with it is found without building it."""
        return False

    @property
    def shape(self) -> tuple[int, ...]:
        """The rows and columns of its map. Empty if it has none."""
        return ()

    @property
    @abstractmethod
    def size(self) -> str:
        """Such as "3 × 4" or "12 states"."""

    @property
    def kind_and_size(self) -> str:
        return f"{self.kind} {self.size}"

    @property
    def rule_summary(self) -> tuple[str, ...]:
        """The rules besides γ that belong in a heading over its values."""
        return ()

    @property
    def why_endless(self) -> str:
        """For a world in which no episode ends."""
        return "its terminals pay on every step for ever" if self.terminals_repeat else "it has no terminal"

    @property
    def terminals_repeat(self) -> bool:
        """Whether a terminal pays on every step for ever."""
        return False

    @property
    def saved_policies(self) -> Mapping[str, str]:
        """The policies that come with it, by name, as rows of arrows."""
        return {}

    def default_max_steps(self, endless: bool) -> int:
        return 1_000 if endless else 10_000

    def same_places(self, other: "World") -> bool:
        """Whether a cell or a state's name means the same place in both."""
        return type(other) is type(self) and other.shape == self.shape

    def same_map(self, other: "World") -> bool:
        """Whether the two are alike but for their rules, as far as can be told at a glance."""
        return type(other) is type(self) and other.title == self.title

    def with_rules(self, changes: Mapping[str, object]) -> Self:
        """A copy with rules changed by name. `gamma` counts as a rule."""
        named: dict[str, Any] = {rule_name(name): value for name, value in changes.items()}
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


def rule_name(written: str) -> str:
    return written.strip().lower().replace("-", "_")


def _same(one: Any, other: Any) -> bool:
    return one is other or bool(np.array_equal(one, other) if isinstance(one, np.ndarray) else one == other)
