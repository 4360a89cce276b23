"""An experiment as its file describes it. Nothing here needs the compiler."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

from solvers.catalogue import builtin_names, load_world
from solvers.errors import InputError
from solvers.experiments.measures import OF_SNAPSHOTS
from solvers.formats.native import world_from_table, world_to_table
from solvers.worlds import World
from solvers.worlds.description import Rule
from solvers.worlds.ghost_games import with_rules

MOST_CURVES, MOST_CONDITIONS = 12, 1000
MOST_STEPS = 4 * 10**9  # in all: a few minutes of one core
MOST_POINTS = 2_000_000  # on all the curves together

RUNS = Rule("Runs", "How many independent runs each curve averages", low=1, high=1_000_000, whole=True)
SEED = Rule("Seed", "Fixes every random draw", low=0, high=999_999_999, whole=True)
POINTS = Rule("Points", "How often a run is measured", low=1, high=100_000, whole=True)
LENGTHS = {
    "episodes": Rule("Episodes", "The length of each run", low=1, high=1e9, whole=True),
    "steps": Rule("Steps", "The length of each run", low=1, high=1e9, whole=True),
}

END, EXACT, EACH_POLICY = "end", "exact", "each-policy"  # snapshots that are not after a given count

_STEPS_AN_EPISODE = 10  # a guess, for refusing early. The runs themselves are held to their share of steps

Values = Mapping[str, Any]
"""By name: settings of an algorithm, rules of the world, or both."""

WorldSource = str | Path | Mapping[str, Any]
"""A built-in name, a file, or a world's own table."""


class Algorithm(NamedTuple):
    """One curve, or one for each combination of what it varies."""

    name: str
    label: str  # {alpha} stands for that setting's value. Empty leaves it to us
    settings: Values
    vary: Mapping[str, tuple[Any, ...]]


class Variant(NamedTuple):
    """What one curve runs."""

    entry: int  # an index into the experiment's algorithms
    values: Values


class ScheduledChange(NamedTuple):
    after: int  # steps or episodes, whichever the experiment counts
    world: WorldSource | None
    cells: tuple[tuple[int, int, str], ...]  # row, column and the new symbol
    values: Values


class SliderSpec(NamedTuple):
    name: str  # a setting, a rule, runs, episodes or steps
    entry: int | None  # the one algorithm that it belongs to, if not to all
    label: str = ""
    stops: tuple[float, ...] = ()

    @property
    def key(self) -> str:
        """Such as "alpha", or "2.alpha" for the second algorithm's own."""
        return self.name if self.entry is None else f"{self.entry + 1}.{self.name}"


@dataclass(frozen=True, kw_only=True)
class Experiment:
    """Making or changing one raises InputError if it would be too large to run."""

    name: str
    text: str = field(repr=False)  # of its file
    title: str
    caption: str  # what to notice
    chapter: int | None
    figure: str  # such as "Figure 7.2"

    world: WorldSource
    race: bool  # whether Compare opens on its boards, and `compare --race` takes it
    any_world: bool  # whether the window runs it on the open world, if that suits it
    rules: Values
    algorithms: tuple[Algorithm, ...]
    settings: Values  # of all the algorithms
    against: tuple[str, tuple[float, ...]] | None  # a setting on the x axis, and its values
    changes: tuple[ScheduledChange, ...]

    runs: int
    seed: int
    unit: str  # a key of LENGTHS
    length: int | None  # None for planners, which run to their end
    points: int
    measures: tuple[str, ...]
    snapshots: tuple[int | str, ...]
    x_label: str  # of the values chart, whose x is a state's number
    ranges: Mapping[str, tuple[float, float]]  # of the y axis, by measure
    picked: frozenset[int]  # the curves, from 0, that the window opens with picked out
    sliders: tuple[SliderSpec, ...]

    def __post_init__(self) -> None:
        curves = sum(prod(map(len, each.vary.values())) for each in self.algorithms)
        if curves > MOST_CURVES:
            raise InputError(f"This makes {curves:,} curves, and a chart holds {MOST_CURVES}. Vary less.")
        if (last := max(self.picked, default=-1) + 1) > curves:
            raise InputError(f"picked names curve {last:,}, but the last is curve {curves}.")
        conditions = curves * (len(self.against[1]) if self.against else 1)
        if (tried := conditions * (1 + len(self.changes))) > MOST_CONDITIONS:
            raise InputError(f"This tries {tried:,} settings; the limit is {MOST_CONDITIONS:,}.")
        length, runs = self.length or 0, self.runs if self.averaged_measures else 1
        most = MOST_STEPS // (_STEPS_AN_EPISODE if self.unit == "episodes" else 1)
        if (total := conditions * runs * length) > most:
            raise InputError(
                f"This experiment is too large: {conditions:,} settings × {runs:,} runs × {length:,} "
                f"{self.unit} make {total:,}, and the limit is {most:,} {self.unit}."
            )
        if (points := conditions * len(self.measures) * min(self.points, length)) > MOST_POINTS:
            raise InputError(
                f"This experiment would keep {points:,} points in memory; the limit is {MOST_POINTS:,}. "
                "Give it fewer points."
            )

    @property
    def averaged_measures(self) -> tuple[str, ...]:
        """Those that are not read from snapshots of one run."""
        return tuple(name for name in self.measures if name not in OF_SNAPSHOTS)

    def load_world(self) -> World:
        return with_rules(world_at(self.world), self.rules)

    def variants(self) -> list[Variant]:
        return [
            Variant(entry, {**self.settings, **each.settings, **dict(zip(each.vary, values, strict=True))})
            for entry, each in enumerate(self.algorithms)
            for values in product(*each.vary.values())
        ]

    def changed(self, name: str, value: object, entry: int | None = None) -> "Experiment":
        """With another number of runs, seed or length, or another setting for all or for one algorithm."""
        if entry is not None:
            algorithms, own = list(self.algorithms), self.algorithms[entry]
            algorithms[entry] = own._replace(settings={**own.settings, name: value})
            return replace(self, algorithms=tuple(algorithms))
        if name == "runs":
            return replace(self, runs=int(RUNS.read(name, value)))
        if name == "seed":
            return replace(self, seed=int(SEED.read(name, value)))
        if name == self.unit:
            return replace(self, length=int(LENGTHS[name].read(name, value)))
        return replace(self, settings={**self.settings, name: value})

    def slid(self, positions: Mapping[str, object]) -> "Experiment":
        """With its sliders moved, by their keys. The runs, the seed and the length need no slider."""
        names = ("runs", "seed", self.unit) if self.length else ("runs", "seed")
        always = [SliderSpec(name, None) for name in names]
        sliders, moved = {each.key: each for each in (*self.sliders, *always)}, self
        for key, value in positions.items():
            if key not in sliders:
                raise InputError(f"“{self.title}” has no slider {key!r}. It has: {', '.join(sliders)}.")
            moved = moved.changed(sliders[key].name, value, sliders[key].entry)
        return moved


def world_at(source: WorldSource) -> World:
    return world_from_table(source) if isinstance(source, Mapping) else load_world(source)


def with_cells(world: World, cells: Sequence[tuple[int, int, str]]) -> World:
    """A copy with other symbols on its map, as they are written in its file."""
    if not cells:
        return world
    table = world_to_table(world)
    rows = [list(row) for row in table.get("map", "").splitlines()]
    for row, column, symbol in cells:
        if not (0 <= row < len(rows) and 0 <= column < len(rows[row])):
            raise InputError(f"“{world.title}” has no cell at row {row}, column {column} to change.")
        rows[row][column] = symbol
    return world_from_table(table | {"map": "".join(f"{''.join(row)}\n" for row in rows)})


def locate(name: str, folder: Path) -> str | Path:
    """A built-in world's name as it is, and any other as a file. So no name can import a module."""
    return name if name in builtin_names() else folder / name
