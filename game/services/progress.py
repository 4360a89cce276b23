"""What the player has achieved: levels' stars, lessons' places and mazes' best scores.

Every change is made to the file as it is now, under a lock, so two windows lose nothing of each other's.
Entries and keys that this version does not know are written back as they were.
"""

import json
import math
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from solvers.errors import InputError
from solvers.folders import data_folder
from solvers.formats.saving import write_atomically
from solvers.teaching.goals.goal import MOST_STARS

_Section = Literal["levels", "lessons", "mazes", "campaign"]
_Entry = dict[str, Any]
_Change = tuple[_Section, str, Callable[[_Entry], _Entry]]  # gives the keys to set, from the present entry

_LOCK_SECONDS = 1.0


class LevelBest(NamedTuple):
    stars: int = 0
    score: float | None = None


class LessonPlace(NamedTuple):
    step: int = 0  # counted from 0
    finished: bool = False


def progress_file() -> Path:
    return data_folder() / "progress.json"


class Progress:
    def __init__(self, path: Path | None = None, warn: Callable[[str], object] = lambda _: None) -> None:
        """With no path, nothing is read or saved. Trouble with the file goes to `warn`, and never raises."""
        self._path, self._warn = path, warn
        self._sections: dict[str, Any] = {}
        self._unsaved: list[_Change] = []
        self.reload()

    @property
    def has_stars(self) -> bool:
        return any(self.level(key).stars for key in self._sections.get("levels", {}))

    def level(self, key: str) -> LevelBest:
        return _level_best(self._entry("levels", key))

    def record_level(
        self, key: str, stars: int, score: float | None = None, *, lower_is_better: bool = False
    ) -> bool:
        """Keep a result if it has more stars than the best, or as many and a better score. Say if it had."""
        result = LevelBest(int(stars), _finite(score))

        def rank(best: LevelBest) -> tuple[int, float]:
            sign = -1 if lower_is_better else 1
            return best.stars, -math.inf if best.score is None else sign * best.score

        return self._change(
            "levels", key, lambda entry: result._asdict() if rank(result) > rank(_level_best(entry)) else {}
        )

    def copy_level(self, key: str, new_key: str) -> None:
        """For a level that is renamed. The old result stays, since the renaming may yet be undone."""
        self.reload()
        if (best := self.level(key)).stars:
            self._change(
                "levels",
                new_key,
                lambda entry: {} if _level_best(entry).stars >= best.stars else best._asdict(),
            )

    @property
    def last_level(self) -> str:
        """The key of the campaign's level that was opened last, if any was."""
        return str(self._entry("campaign", "place").get("level", ""))

    def record_last_level(self, key: str) -> None:
        self._change("campaign", "place", lambda _: {"level": key})

    def lesson(self, key: str) -> LessonPlace:
        entry = self._entry("lessons", key)
        return LessonPlace(_whole(entry.get("step")), entry.get("finished") is True)

    def record_lesson(self, key: str, step: int, *, finished: bool = False) -> None:
        """Keep the place. A lesson that was once finished stays so."""
        self._change("lessons", key, lambda _: {"step": step} | ({"finished": True} if finished else {}))

    def maze_score(self, key: str) -> float | None:
        return _finite(self._entry("mazes", key).get("score"))

    def record_maze(self, key: str, score: float, title: str) -> bool:
        """Keep a score if it is the best, and say whether it was."""

        def improve(entry: _Entry) -> _Entry:
            best = _finite(entry.get("score"))
            return {"title": title, "score": float(score)} if best is None or score > best else {}

        return self._change("mazes", key, improve)

    def reload(self) -> None:
        """Take in what other windows have saved. A damaged file is left for the next save to set aside."""
        if self._path:
            with suppress(OSError, ValueError):
                self._adopt(_read(self._path))

    def _entry(self, section: _Section, key: str) -> _Entry:
        entry = self._sections.get(section, {}).get(key)
        return entry if isinstance(entry, dict) else {}

    def _apply(self, change: _Change) -> bool:
        section, key, new_keys = change
        before = self._entry(section, key)
        after = before | new_keys(before)
        if after != before:
            self._sections.setdefault(section, {})[key] = after
        return after != before

    def _adopt(self, sections: dict[str, Any]) -> None:
        self._sections = sections
        for change in self._unsaved:
            self._apply(change)

    def _change(self, section: _Section, key: str, new_keys: Callable[[_Entry], _Entry]) -> bool:
        self.reload()
        changed = self._apply((section, key, new_keys))
        if changed and self._path:
            self._unsaved.append((section, key, new_keys))
            try:
                self._save(self._path)
            except (OSError, InputError) as error:
                if len(self._unsaved) == 1:  # once, until saving works again
                    cause = error if isinstance(error, InputError) else f"Could not save it: {error}"
                    self._warn(f"Your progress is kept only until you quit. {cause}")
        return changed

    def _save(self, path: Path) -> None:
        from filelock import FileLock  # slow to import, and the launch only reads

        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock"), timeout=_LOCK_SECONDS):
            try:
                self._adopt(_read(path))
            except ValueError:
                names = (path.with_name(f"{path.stem}-damaged-{number}.json") for number in count(1))
                aside = path.rename(next(name for name in names if not name.exists()))
                self._warn(f"Your saved progress was damaged. It has been set aside as {aside}")
            write_atomically(path, json.dumps(self._sections, indent=1).encode())
        self._unsaved.clear()


def _read(path: Path) -> dict[str, Any]:
    """Raises ValueError if the file is damaged."""
    try:
        sections = json.loads(path.read_bytes())
    except FileNotFoundError:
        return {}
    except RecursionError as error:
        raise ValueError(error) from None
    if isinstance(sections, dict) and all(
        isinstance(sections.get(name, {}), dict) for name in get_args(_Section)
    ):
        return sections
    raise ValueError("not a record of progress")


def _level_best(entry: _Entry) -> LevelBest:
    return LevelBest(min(_whole(entry.get("stars")), MOST_STARS), _finite(entry.get("score")))


def _whole(value: object) -> int:
    return max(value, 0) if type(value) is int else 0


def _finite(value: Any) -> float | None:
    with suppress(TypeError, OverflowError):
        return float(value) if math.isfinite(value) else None
    return None
