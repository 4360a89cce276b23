"""The lesson that is being edited: its history, its file, and whether it is saved."""

import shutil
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from game.lessons.files import ENDING, FORMAT, is_lesson, own_folder, parse_lesson, read_lesson
from game.lessons.lesson import Lesson, Step
from game.lessons.moments import without_default_settings
from game.lessons.writing import lesson_text
from game.services.context import Context
from game.services.documents.origin import Origin
from game.services.documents.questions import file_has_changed, save_first
from game.services.documents.recovery import Autosave
from game.services.documents.user_maps import unused_path
from game.services.session import solved
from game.ui.dialogs import MessageBox
from game.ui.file_dialog import FileDialog
from game.ui.input import Action
from solvers.editing.history import History
from solvers.errors import InputError
from solvers.folders import ASSETS
from solvers.formats.reading import read_text
from solvers.formats.saving import file_stem, write_atomically
from solvers.teaching.goals.judges import judge_for
from solvers.text.tables import parse_toml


@dataclass(frozen=True)
class EditedLesson:
    lesson: Lesson
    index: int = field(compare=False)  # of the step in hand, so that Undo goes to where the change was


def _is_built_in(path: Path) -> bool:
    return path.resolve().is_relative_to(ASSETS.resolve())


class LessonDocument:
    def __init__(self, context: Context, lesson: Lesson, origin: Origin | None = None) -> None:
        """It begins as unsaved."""
        self.history, self.origin = History(EditedLesson(lesson, 0)), origin
        self.source = origin.path if origin else None  # the file that it was last read from or saved to
        self.autosave = Autosave(context.jobs, context.say, lesson_text, ENDING)
        self._context = context
        self._saved: Lesson | None = None
        self._trusted: list[Step] = []  # steps that need no judging: as they were read, or found sound
        self._waiting: tuple[MessageBox, Action] | None = None  # for the judging, and what comes after it

    @classmethod
    def read(cls, context: Context, path: Path) -> "LessonDocument":
        """A built-in lesson gives a copy, under a title of its own so that it has its own stars."""
        origin, lesson = Origin.of(path), read_lesson(path)
        lesson = replace(lesson, steps=tuple(map(without_default_settings, lesson.steps)))
        if _is_built_in(path):
            document = cls(context, replace(lesson, title=f"{lesson.title} (my copy)"))
        else:
            document = cls(context, lesson, origin)
        document.source, document._saved = path, document.lesson
        document._trusted += lesson.steps
        return document

    @property
    def lesson(self) -> Lesson:
        return self.history.present.lesson

    @property
    def unsaved(self) -> bool:
        return self.lesson != self._saved

    def when_safe(self, then: Action) -> None:
        once_judged = partial(self._once_judged, then)
        if self.unsaved:
            self._context.show(save_first(self.lesson.title, partial(self.save, once_judged), then))
        else:
            once_judged()

    def _once_judged(self, then: Action) -> None:
        """Go on once the levels that were just saved are known to be playable, or the author says so."""
        if not self._context.jobs.busy(self):
            then()
            return
        choices = {"Cancel": None, "Do not wait": then}
        notice = MessageBox("Saved", "Checking that its levels can be played…", choices)
        self._waiting = notice, then
        self._context.show(notice)

    def save(self, then: Action | None = None) -> None:
        """A lesson with no file yet goes into the user's folder, and so onto the home screen."""
        self._write_unless_changed(self.origin.path if self.origin else self._unused_path(), then)

    def save_as(self, then: Action | None = None, suggested: Path | None = None) -> None:
        path = suggested or (self.origin.path if self.origin else self._unused_path())
        write = partial(self._write_unless_changed, then=then)
        self._context.show(FileDialog("Save the lesson", path.parent, write, path.name))

    def _unused_path(self) -> Path:
        return unused_path(file_stem(self.lesson.title), own_folder(), ENDING)

    def _write_unless_changed(self, path: Path, then: Action | None) -> None:
        if not is_lesson(path):
            raise InputError(f"A lesson's name ends in {ENDING}.")
        if _is_built_in(path):
            raise InputError("That folder holds the built-in lessons. Save yours in another.")
        if self.origin and path.resolve() == self.origin.path and self.origin.has_changed():
            save_copy, write = partial(self.save_as, then), partial(self._write, path, then)
            self._context.show(file_has_changed(path, save_copy, write))
        else:
            self._write(path, then)

    def _write(self, path: Path, then: Action | None) -> None:
        try:
            text = lesson_text(self.lesson, path.parent)
            parse_lesson(text, path)  # a file that could not be opened again is never written
            kept = _keep_if_older(path)
            write_atomically(path, text.encode(errors="replace"))
        except InputError as error:
            choices = {"Save somewhere else…": partial(self.save_as, then), "Cancel": None}
            self._context.show(MessageBox("Not saved", f"{error}\nYour work is still here.", choices))
            return
        self.origin, self.source, self._saved = Origin.of(path), path, self.lesson
        self.autosave.drop()
        self._context.say(
            f"Saved {path.name}." + (f" The old format is kept as {kept.name}." if kept else "")
        )
        self._judge_levels(path)
        if then:
            then()

    def _judge_levels(self, path: Path) -> None:
        """After the saving and not before, since judging can be slow and unfinished work must be safe too."""
        numbered = enumerate(self.lesson.steps, 1)
        levels = {number: step for number, step in numbered if step.goal and step not in self._trusted}

        def tell(faults: dict[int, str]) -> None:
            self._trusted += [step for number, step in levels.items() if not faults[number]]
            then = self._stop_waiting()
            if lines := [f"Step {number}. {fault}" for number, fault in faults.items() if fault]:
                text = "\n".join([f"{path.name} is saved, but students could not play these:", *lines])
                choices = {"Keep editing": None, "Close the editor": then} if then else None
                self._context.show(MessageBox("A level needs mending", text, choices))
            elif then:
                then()

        jobs = self._context.jobs
        jobs.cancel(self)  # what it finds of an earlier save no longer holds
        if levels:
            jobs.start(self, lambda: {number: _fault(step) for number, step in levels.items()}, tell)

    def _stop_waiting(self) -> Action | None:
        """What the author was waiting to do, unless they have since answered the notice."""
        if self._waiting is None or self._waiting[0].closed:
            return None
        notice, then = self._waiting
        notice.close()
        return then


def _fault(level: Step) -> str:
    """Why it cannot be played, or nothing."""
    assert level.goal is not None
    try:
        judge_for(level.goal, solved(level.world))
    except InputError as error:
        return str(error)
    return ""


def _keep_if_older(path: Path) -> Path | None:
    """Copy a file in an earlier format, which is all that an earlier version can open."""
    with suppress(InputError, OSError):
        if (version := parse_toml(read_text(path)).get("format")) in range(1, FORMAT):
            return Path(shutil.copy(path, unused_path(f"{path.name}.format-{version}", path.parent, ".bak")))
    return None
