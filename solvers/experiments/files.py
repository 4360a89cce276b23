"""Finds and reads experiment files. They are TOML, so opening one runs nothing."""

import os
from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

from solvers.errors import InputError
from solvers.experiments.experiment import (
    EACH_POLICY,
    END,
    EXACT,
    LENGTHS,
    MOST_CURVES,
    POINTS,
    RUNS,
    SEED,
    Algorithm,
    Experiment,
    ScheduledChange,
    SliderSpec,
    WorldSource,
    locate,
)
from solvers.experiments.measures import OF_SNAPSHOTS, PICTURES, describe
from solvers.folders import ASSETS, data_folder
from solvers.formats.reading import read_text
from solvers.text.tables import TomlTable, blaming, naming_lines, parse_toml, typed
from solvers.worlds.description import Rule
from solvers.worlds.world import rule_name

FORMAT = 1
ENDING = ".experiment"
BUILT_IN = ASSETS / "experiments"

_CHAPTER = Rule("Chapter", "Of the book", low=1, high=99, whole=True)
_CURVE = Rule("Curve", "Counted from 1", low=1, high=MOST_CURVES, whole=True)
_NUMBER = Rule("", "")
_MOST_SLIDERS, _MOST_MEASURES, _MOST_SNAPSHOTS, _MOST_CHANGES = 4, 5, 8, 100
_MOST_VARIED = 4
_LONGEST_FILE = 2_000_000  # letters


class Listed(NamedTuple):
    """What a menu shows of an experiment."""

    name: str
    title: str
    chapter: int | None
    figure: str
    caption: str  # or why it cannot be read
    path: Path
    world: str | None  # if it is a built-in one


def is_experiment(path: Path) -> bool:
    return path.suffix.lower() == ENDING


def own_folder() -> Path:
    return data_folder() / "experiments"


@cache
def built_in_experiments() -> dict[str, Experiment]:
    """By name, in the book's order."""
    found = map(read_experiment, sorted(BUILT_IN.glob(f"*{ENDING}")))
    in_order = sorted(found, key=lambda each: (each.chapter or inf, not each.figure, each.figure.split()[1:]))
    return {each.name: each for each in in_order}


def races() -> dict[str, Experiment]:
    return {name: each for name, each in built_in_experiments().items() if each.race}


def list_experiments() -> list[Listed]:
    """The built-in ones, and then the user's own."""
    built_in = (BUILT_IN / f"{name}{ENDING}" for name in built_in_experiments())
    return [_listed(path) for path in (*built_in, *sorted(own_folder().glob(f"*{ENDING}")))]


def _listed(path: Path) -> Listed:
    try:
        found = built_in_experiments()[path.stem] if path.parent == BUILT_IN else read_experiment(path)
    except InputError as error:
        return Listed(path.stem, path.stem, None, "", str(error), path, None)
    world = found.world if isinstance(found.world, str) else None
    return Listed(path.stem, found.title, found.chapter, found.figure, found.caption, path, world)


def find_experiment(source: str | Path) -> Experiment:
    """By the name of a built-in one or of one in the user's folder, or by its path."""
    named = {path.stem: path for each in (own_folder(), BUILT_IN) for path in each.glob(f"*{ENDING}")}
    if isinstance(source, str) and source in named:
        return read_experiment(named[source])
    if not os.path.lexists(source):
        close = get_close_matches(str(source).lower(), named, n=1)
        hint = f"Did you mean {close[0]}?" if close else f"There are: {', '.join(sorted(named))}."
        raise InputError(f"There is no experiment or file called {str(source)!r}. {hint}")
    return read_experiment(Path(source))


def read_experiment(path: Path) -> Experiment:
    # Ours are known to be UTF-8, which spares the launch from importing the detector of encodings.
    text = path.read_text(encoding="utf-8") if path.parent == BUILT_IN and path.is_file() else read_text(path)
    try:
        return parse_experiment(text, path.stem, path.parent)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None


def parse_experiment(text: str, name: str, folder: Path = Path()) -> Experiment:
    """A map's path is relative to `folder`. Algorithms and their settings are checked when it is run."""
    if len(text) > _LONGEST_FILE:
        raise InputError(f"It has {len(text):,} letters, and an experiment may have {_LONGEST_FILE:,}.")
    with naming_lines(text):
        table = TomlTable(parse_toml(text), "the experiment")
        if (version := table.need("format", int)) != FORMAT:
            newer = ", from a newer version of Bellman Arcade" if version > FORMAT else ""
            raise InputError(f"It is in format {version}{newer}. This version reads format {FORMAT}.")
        if (world := _world(table, folder)) is None:
            raise InputError("world is missing from the experiment.")
        lengths = {unit: length for unit in LENGTHS if (length := _count(table, unit, LENGTHS[unit]))}
        if len(lengths) > 1:
            raise InputError("A run lasts so many episodes or so many steps: give only one.")
        unit, sliders = next(iter(lengths), "episodes"), _sliders(table, None)
        experiment = Experiment(
            name=name,
            text=text,
            title=" ".join(table.get("title", str, name).split()),
            caption=" ".join(table.get("caption", str, "").split()),
            chapter=_count(table, "chapter", _CHAPTER),
            figure=" ".join(table.get("figure", str, "").split()),
            world=world,
            race=table.get("race", bool, False),
            any_world=table.get("any_world", bool, False),
            rules=_values(table, "rules"),
            algorithms=_algorithms(table, sliders),
            settings=_values(table, "settings"),
            against=_against(table),
            changes=_changes(table, folder),
            runs=_count(table, "runs", RUNS) or 30,
            seed=_count(table, "seed", SEED) or 0,
            unit=unit,
            length=lengths.get(unit),
            points=_count(table, "points", POINTS) or 10_000,
            measures=_measures(table),
            snapshots=_snapshots(table),
            x_label=table.get("states_are", str, "state"),
            ranges=_ranges(table),
            picked=_picked(table),
            sliders=tuple(sliders),
        )
        table.finish()
    _check_together(experiment)
    usual = SliderSpec("runs" if lengths else "gamma", None)
    if not sliders and _moves_a_curve(usual, experiment):
        return replace(experiment, sliders=(usual,))
    return experiment


def _count(table: TomlTable, key: str, about: Rule) -> int | None:
    given = table.optional(key, object)
    with blaming(key):
        return None if given is None else int(about.read(key, given))


def _list(table: TomlTable, key: str, most: int) -> list[Any]:
    if len(items := table.get(key, list, [])) > most:
        raise InputError(f"{key} has {len(items):,} entries; the limit is {most}.")
    return items


def _picked(table: TomlTable) -> frozenset[int]:
    with blaming("picked"):
        numbers = _list(table, "picked", MOST_CURVES)
        return frozenset(int(_CURVE.read("A curve's number", each)) - 1 for each in numbers)


def _world(table: TomlTable, folder: Path) -> WorldSource | None:
    if table.holds("world", dict):
        return table.need("world", dict)
    name = table.optional("world", str)
    return None if name is None else locate(name, folder)


def _plain(value: object, name: str) -> object:
    if not isinstance(value, str | int | float):
        raise InputError(f"{name} takes a number, a word, true or false. To try several values, use vary.")
    return value


def _values(table: TomlTable, key: str) -> dict[str, Any]:
    return {rule_name(name): _plain(value, name) for name, value in table.get(key, dict, {}).items()}


def _lists(table: TomlTable, key: str) -> dict[str, tuple[Any, ...]]:
    lists, given = {}, table.get(key, dict, {})
    if len(given) > _MOST_VARIED:
        raise InputError(f"{key} names {len(given):,} settings; the limit is {_MOST_VARIED}.")
    for name, values in given.items():
        if not typed(values, list, f"{name} in {key}"):
            raise InputError(f"{name} in {key} needs at least one value.")
        lists[rule_name(name)] = tuple(_plain(each, name) for each in values)
    return lists


def _rising(values: object, what: str) -> tuple[float, ...]:
    numbers = tuple(float(_NUMBER.read(f"Each of {what}", each)) for each in typed(values, list, what))
    if len(numbers) < 2 or list(numbers) != sorted(set(numbers)):
        raise InputError(f"{what} must be two or more numbers, from the least to the greatest.")
    return numbers


def _algorithms(table: TomlTable, sliders: list[SliderSpec]) -> tuple[Algorithm, ...]:
    """Their own sliders are added to `sliders`."""
    algorithms = []
    for index, entry in enumerate(table.get("algorithm", list, [])):
        own = TomlTable(entry, f"algorithm {index + 1}")
        name, label = own.need("name", str), " ".join(own.get("label", str, "").split())
        algorithms.append(Algorithm(name, label, _values(own, "settings"), _lists(own, "vary")))
        sliders += _sliders(own, index)
        own.finish()
    if not algorithms:
        raise InputError("An experiment needs at least one [[algorithm]].")
    return tuple(algorithms)


def _against(table: TomlTable) -> tuple[str, tuple[float, ...]] | None:
    if len(lists := _lists(table, "against")) > 1:
        raise InputError("against takes one setting, for the x axis. Put the others in an algorithm's vary.")
    return next(((name, _rising(list(each), f"{name} in against")) for name, each in lists.items()), None)


def _changes(table: TomlTable, folder: Path) -> tuple[ScheduledChange, ...]:
    changes: list[ScheduledChange] = []
    for number, entry in enumerate(_list(table, "change", _MOST_CHANGES), start=1):
        own = TomlTable(entry, f"change {number}")
        after, world = own.need("after", int), _world(own, folder)
        if after <= (changes[-1].after if changes else 0):
            raise InputError(f"after in change {number} must be above 0, and above the one before.")
        cells = tuple(map(_cell, own.get("cells", list, [])))
        changes.append(ScheduledChange(after, world, cells, _values(own, "rules") | _values(own, "settings")))
        own.finish()
    return tuple(changes)


def _cell(given: object) -> tuple[int, int, str]:
    match given:
        case [int(row), int(column), str(symbol)] if len(symbol) == 1:
            return row, column, symbol
    raise InputError(f'Each of cells is a row, a column and a symbol, such as [3, 0, "#"], not {given!r}.')


def _measures(table: TomlTable) -> tuple[str, ...]:
    measures = [typed(each, str, "Each of measures") for each in _list(table, "measures", _MOST_MEASURES)]
    if not measures:
        raise InputError('An experiment needs measures, such as measures = ["return"].')
    with blaming("measures"):
        for each in measures:
            describe(each)
    return tuple(dict.fromkeys(measures))


def _snapshots(table: TomlTable) -> tuple[int | str, ...]:
    snapshots = _list(table, "snapshots", _MOST_SNAPSHOTS)
    for each in snapshots:
        if each not in (END, EXACT, EACH_POLICY) and not (type(each) is int and each >= 0):
            raise InputError(f"A snapshot is a count, {END}, {EXACT} or {EACH_POLICY}, not {each!r}.")
    return tuple(dict.fromkeys(snapshots))


def _ranges(table: TomlTable) -> Mapping[str, tuple[float, float]]:
    ranges = table.get("ranges", dict, {})
    ends = {name: _rising(each, f"{name} in ranges") for name, each in ranges.items()}
    return {name: (each[0], each[-1]) for name, each in ends.items()}


def _sliders(table: TomlTable, entry: int | None) -> list[SliderSpec]:
    sliders = []
    for given in _list(table, "sliders", _MOST_SLIDERS):
        own = TomlTable({"name": given} if isinstance(given, str) else given, "a slider")
        name, label, stops = own.need("name", str), own.get("label", str, ""), own.optional("stops", list)
        sliders.append(
            SliderSpec(rule_name(name), entry, label, () if stops is None else _rising(stops, "stops"))
        )
        own.finish()
    return sliders


def _check_together(experiment: Experiment) -> None:
    """Refuse keys that contradict one another, or that would be ignored."""
    length, of_snapshots = experiment.length or inf, set(experiment.measures) & set(OF_SNAPSHOTS)
    if bool(of_snapshots) != bool(experiment.snapshots):
        raise InputError(f"snapshots go together with one of the measures {', '.join(OF_SNAPSHOTS)}.")
    if of_snapshots and (experiment.against or experiment.changes):
        raise InputError("An experiment with snapshots takes no against and no [[change]].")
    counts = [each for each in experiment.snapshots if isinstance(each, int)]
    if max(counts, default=0) > length or any(each.after >= length for each in experiment.changes):
        raise InputError(f"A run ends after {length:,} {experiment.unit}: nothing can be scheduled later.")
    for name in experiment.ranges:
        if name not in experiment.measures or name in PICTURES:
            raise InputError(f"ranges names {name!r}, which is not one of this experiment's charts.")
    if len(experiment.sliders) > _MOST_SLIDERS:
        raise InputError(f"It has {len(experiment.sliders)} sliders; the limit is {_MOST_SLIDERS}.")
    for slider in experiment.sliders:
        if not _moves_a_curve(slider, experiment):
            raise InputError(f"A slider for {slider.name} would move nothing: each curve sets its own.")


def _moves_a_curve(slider: SliderSpec, experiment: Experiment) -> bool:
    if experiment.against and slider.name == experiment.against[0]:
        return False
    if slider.entry is not None:
        return slider.name not in experiment.algorithms[slider.entry].vary
    return any(slider.name not in (*each.settings, *each.vary) for each in experiment.algorithms)
