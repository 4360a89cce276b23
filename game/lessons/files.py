"""Finding and reading lesson files. They are TOML, so opening one runs nothing."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from itertools import pairwise
from math import inf
from pathlib import Path
from typing import Any

from game.lessons.comments import read_comments
from game.lessons.format_1 import from_format_1
from game.lessons.lesson import Change, Lesson, Step
from game.scenes import SCENES
from game.services.level import LEVEL
from game.services.view_state import chosen
from solvers.catalogue import builtin_names, load_world
from solvers.errors import InputError
from solvers.folders import ASSETS, data_folder
from solvers.formats.native import world_from_table
from solvers.formats.reading import read_text
from solvers.policies import read_place
from solvers.runs.units import NEVER, Unit
from solvers.teaching.goals.goal import read_goal
from solvers.teaching.questions.question import KINDS, Question
from solvers.teaching.questions.task import TASKS, Task
from solvers.text.tables import TomlTable, parse_toml, typed
from solvers.worlds import World
from solvers.worlds.ghost_games import maze_as_grid, with_rules
from solvers.worlds.layout import Place

FORMAT = 2
ENDING = ".lesson"

_UNITS = {unit.value: unit for unit in Unit}
_UNITS |= dict.fromkeys(("backup", "step", "move"), Unit.TICK) | dict.fromkeys(
    ("sweep", "episode", "game"), Unit.ROUND
)


class LessonTable(TomlTable):
    def one_of(self, key: str, choices: Collection[str], default: str) -> str:
        return chosen(self.get(key, str, default), choices, key)

    def place(self, key: str) -> Place | None:
        given = self.optional(key, object)
        return None if given is None else read_place(given, key)


def lesson_after(lesson: Lesson) -> Lesson | None:
    """The next of the built-in course or campaign, if this is one of it."""
    course = (
        pair
        for paths in (builtin_chapters(), builtin_lessons())
        for pair in pairwise(map(read_lesson, paths))
    )
    return next((following for each, following in course if each.title == lesson.title), None)


def own_folder() -> Path:
    return data_folder() / "lessons"


def lessons_in(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"*{ENDING}"))


def builtin_lessons() -> list[Path]:
    return lessons_in(ASSETS / "lessons")


def builtin_chapters() -> list[Path]:
    return lessons_in(ASSETS / "campaign")


def lesson_key(path: Path) -> str:
    """What its progress is kept under. For a built-in lesson, the same wherever it is installed."""
    path = path.resolve()
    return path.stem if path.is_relative_to(ASSETS.resolve()) else str(path)


def is_lesson(path: Path) -> bool:
    return path.suffix.lower() == ENDING


@dataclass
class _Maps:
    """Where a lesson's worlds are found."""

    folder: Path = Path()
    version: int = FORMAT
    own: dict[str, World] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)  # that have been named so far

    def read(self, table: LessonTable) -> World | None:
        if table.holds("world", dict):
            return world_from_table(table.need("world", dict))
        if (name := table.optional("world", str)) is None:
            return None
        if name in self.own:
            return self.own[name]
        if name in builtin_names():
            return load_world(name)
        self.files.append(name)
        world = load_world(self.folder / name)
        was_grid = self.version == 1 and not name.lower().endswith(".toml")  # as format 1 read layouts
        return maze_as_grid(world) if was_grid else world


def read_lesson(path: Path) -> Lesson:
    return parse_lesson(read_text(path), path)


def parse_lesson(text: str, path: Path) -> Lesson:
    steps: list[Step] = []
    where = path.name
    try:
        table = LessonTable(parse_toml(text), "the lesson")
        if (version := table.need("format", int)) not in range(1, FORMAT + 1):
            newer = ", from a newer version of Bellman Arcade" if version > FORMAT else ""
            raise InputError(
                f"This lesson is in format {version}{newer}. This version reads up to format {FORMAT}."
            )
        title, about = table.get("title", str, path.stem), table.get("about", str, "")
        worlds, entries = table.get("worlds", dict, {}), table.get("step", list, [])
        table.finish()
        if not entries:
            raise InputError("A lesson needs at least one [[step]].")
        maps = _Maps(path.parent, version)
        for name, entry in worlds.items():
            where = f"{path.name}, world {name}"
            if name in builtin_names():
                raise InputError("A built-in world has this name. Choose another.")
            maps.own[name] = world_from_table(typed(entry, dict, "The world"))
        comments = read_comments(text) if "#" in text else [()]
        for number, entry in enumerate(entries, start=1):
            where = f"{path.name}, step {number}"
            world = steps[-1].world if steps else None
            scene = next((each.scene for each in reversed(steps) if not each.goal), "plan")
            step = read_step(entry, world, scene, maps)
            step = replace(step, comments=comments[number]) if number < len(comments) else step
            steps.append(step if version == FORMAT else from_format_1(step))
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    return Lesson(title, about, tuple(steps), path, comments[0], maps.own, tuple(dict.fromkeys(maps.files)))


def read_step(
    entry: object, world: World | None = None, scene: str = "plan", maps: _Maps | None = None
) -> Step:
    """`world` and `scene` hold unless the step names its own."""
    table, maps = LessonTable(entry, "the step"), maps or _Maps()
    world = maps.read(table) or world
    if not world:
        raise InputError("The first step needs a world.")
    world = with_rules(world, table.get("rules", dict, {}))
    if (goal := table.optional("goal", dict)) is not None:
        return _read_level(table, world, goal)
    scene = table.one_of("scene", SCENES, scene)
    by, question = table.optional("by", str), table.optional("question", dict)
    task = table.optional("task", dict)
    step = Step(
        world=world,
        scene=scene,
        caption=tidied(table.get("caption", str, "")),
        algorithm=table.optional("algorithm", str),
        settings=_read_settings(table),
        changes=_read_changes(table, world, maps),
        at=_read_point(table, "at"),
        by=None if by is None else _read_unit(by),
        speed=_read_speed(table),
        play=table.get("play", bool, False),
        side_panel=table.get("side_panel", bool, True),
        sound=table.get("sound", bool, False),
        view=table.get("view", dict, {}),
        question=None if question is None else read_question(question),
        task=None if task is None else read_task(task),
    )
    table.finish()
    return step


def _read_level(table: LessonTable, world: World, goal: object) -> Step:
    step = Step(
        world=world,
        scene=LEVEL,
        caption=tidied(table.get("caption", str, "")),
        goal=read_goal(goal),
    )
    table.finish()
    return step


def _read_settings(table: LessonTable) -> dict[str, Any]:
    if not (given := table.get("settings", dict, {})):
        return {}
    from solvers.algorithms import read_settings  # it brings in kernels, which the launch must not wait for

    return read_settings({name: None if value == "auto" else value for name, value in given.items()})


def _read_changes(table: LessonTable, world: World, maps: _Maps) -> tuple[Change, ...]:
    changes: list[Change] = []
    for entry in table.get("changes", list, []):
        row = LessonTable(entry, "a change")
        tick = row.need("tick", int)
        if tick < (changes[-1].tick if changes else 0):
            raise InputError("The changes must be in the order of their ticks.")
        edited, rules = maps.read(row), row.optional("rules", dict)
        if rules is not None:
            edited = with_rules(edited or world, rules)
        changes.append(Change(tick, edited, _read_settings(row), row.optional("move", int)))
        world = edited or world
        row.finish()
    return tuple(changes)


def _read_unit(name: str) -> Unit:
    if (unit := _UNITS.get(name.lower().removesuffix("s"))) is None:
        raise InputError(f"A run is counted in {', '.join(_UNITS)}, not {name!r}.")
    return unit


def _read_point(table: LessonTable, key: str) -> tuple[int, Unit] | None:
    """Text such as "3 sweeps" or "end"."""
    if (text := table.optional(key, str)) is None:
        return None
    if text.lower() == "end":
        return NEVER, Unit.TICK
    count, _, name = text.replace(",", "").strip().partition(" ")
    if not (count.isdecimal() and len(count) < 19):
        raise InputError(f'{key} is written like "3 sweeps", "200 episodes" or "end", not {text!r}.')
    return int(count), _read_unit(name.strip())


def _read_speed(table: LessonTable) -> float | None:
    if table.holds("speed", str):
        speed = inf if table.need("speed", str).lower() == "full" else 0.0
    elif (number := table.optional("speed", float)) is None:
        return None
    else:
        speed = number
    if not speed > 0:
        raise InputError('speed is a number above 0, or "full".')
    return speed


def read_question(entry: object) -> Question:
    table = LessonTable(entry, "the question")
    choices = [typed(each, str, "Each of choices") for each in table.get("choices", list, [])]
    entries: dict[str, Any] = {
        "text": tidied(table.need("text", str)),
        "ask": table.one_of("ask", KINDS, "choice" if choices else "value"),
        "state": table.place("state"),
        "action": table.optional("action", str),
        "to": table.place("to"),
        "feature": table.optional("feature", str),
        "policy": table.get("policy", str, "optimal"),
        "after": _read_point(table, "after"),
        "tolerance": table.get("tolerance", float, 0.0),
        "choices": tuple(map(tidied, choices)),
    } | {key: tidied(table.get(key, str, "")) for key in ("answer", "hint", "explanation")}
    table.finish()  # first, since a misspelt key is the likelier cause of a missing one
    return Question(**entries)


def read_task(entry: object) -> Task:
    table = LessonTable(entry, "the task")
    entries: dict[str, Any] = {
        "text": tidied(table.need("text", str)),
        "do": chosen(table.need("do", str), TASKS, "do"),
        "state": table.place("state"),
        "until": _read_point(table, "until"),
        "name": table.optional("name", str),
        "at_least": table.optional("at_least", float),
        "at_most": table.optional("at_most", float),
        "view": table.optional("view", dict),
        "done": tidied(table.get("done", str, "")),
    }
    table.finish()
    return Task(**entries)


def tidied(text: str) -> str:
    """With its line breaks, but no spare spaces."""
    return "\n".join(" ".join(line.split()) for line in text.strip().splitlines())
