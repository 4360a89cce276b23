"""The campaign: built-in lessons, called chapters, whose steps are levels."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from game.lessons.files import builtin_chapters, parse_lesson
from game.lessons.lesson import Lesson
from game.services.level import progress_key
from game.services.progress import Progress
from solvers.catalogue import builtin_names
from solvers.teaching.goals.goal import Goal


class Level(NamedTuple):
    """`LessonManager.begin(level.chapter, level.step)` opens it."""

    chapter: Lesson
    step: int
    goal: Goal

    @property
    def key(self) -> str:
        return progress_key(self.chapter.title, self.goal)


@cache
def chapters() -> tuple[Lesson, ...]:
    return tuple(parse_lesson(path.read_text(encoding="utf-8"), path) for path in builtin_chapters())


def levels_of(lesson: Lesson) -> list[Level]:
    return [Level(lesson, index, step.goal) for index, step in enumerate(lesson.steps) if step.goal]


def levels() -> list[Level]:
    return [level for chapter in chapters() for level in levels_of(chapter)]


def find_level(name: str | None) -> Level | None:
    """The level that a command names, unless a file or a built-in world has that name."""
    if name is None or name in builtin_names() or Path(name).exists():
        return None
    return next((level for level in levels() if level.goal.name == name), None)


def next_level(progress: Progress) -> Level | None:
    """The first with no star, counting round from the one that was opened last. None once all have one."""
    every = levels()
    last = next((index for index, level in enumerate(every) if level.key == progress.last_level), 0)
    return next((level for level in every[last:] + every[:last] if not progress.level(level.key).stars), None)
