"""Begins, ends and edits lessons, and tells the scenes what the present step keeps back."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from game.lessons.files import ENDING, builtin_lessons, lesson_key, read_lesson
from game.lessons.lesson import Lesson
from game.scenes.manager import SceneManager
from game.services.context import Context
from game.services.documents import recovery
from game.services.workspace import GALLERY
from game.ui.input import Action

if TYPE_CHECKING:
    from game.lessons.editor.editor import LessonEditor
    from game.lessons.editor.opening import Opener
    from game.lessons.player import LessonPlayer


class LessonManager:
    """The player and the editor are imported on first use, since they bring in the engine."""

    def __init__(self, context: Context, scenes: SceneManager) -> None:
        self.editor: LessonEditor | None = None
        self.opening_for = 0.0  # seconds since a lesson was asked for, while the player is being imported
        self._player: LessonPlayer | None = None
        self._context, self._scenes = context, scenes

    @property
    def player(self) -> "LessonPlayer | None":
        return self.editor.stage.player if self.editor else self._player

    @property
    def shown(self) -> "LessonPlayer | None":
        return None if self._context.workspace.tab == GALLERY else self.player

    def begin(self, lesson: Lesson, index: int = 0) -> None:
        self.when_safe(partial(self._begin, lesson, index))

    def _begin(self, lesson: Lesson, index: int) -> None:
        context, session = self._context, self._context.session

        def play(player: "type[LessonPlayer]") -> None:
            if context.session is session:  # else another world was opened during the import
                self._player = player(context, self._scenes, lesson, index, self.begin)

        context.jobs.cancel("lesson")
        context.jobs.start("lesson", partial(resolve_name, "game.lessons.player:LessonPlayer"), play)

    def open(self, path: Path) -> None:
        """Begin a lesson where it was left, or again if it was left finished at its end."""
        self.when_safe(partial(self._open, path))

    def _open(self, path: Path) -> None:
        lesson, place = read_lesson(path), self._context.progress.lesson(lesson_key(path))
        last = len(lesson.steps) - 1
        self.begin(lesson, 0 if place.step > last or (place.finished and place.step == last) else place.step)

    def resume_or_begin(self) -> None:
        """Go back to a lesson that is under way, or on with the first of the course that is not finished."""
        if self.player and not self.player.congratulated:
            self.player.resume()
        else:
            progress = self._context.progress
            self.open(min(builtin_lessons(), key=lambda path: progress.lesson(lesson_key(path)).finished))

    def end(self) -> None:
        self._player, self._context.session.staged = None, False

    def update(self, elapsed: float) -> None:
        self.opening_for = self.opening_for + elapsed if self._context.jobs.busy("lesson") else 0.0
        if editor := self.editor:
            editor.stage.player.update()
            editor.update(elapsed)
            return
        if (player := self.player) and player.finished and not player.in_its_world:
            self.end()
        self.tell_scenes()
        if self.player:
            self.player.update()
            self.tell_scenes()

    def tell_scenes(self) -> None:
        """An author sees everything."""
        player = self._player if self._player and self._player.on_stage else None
        self._context.open_question = player.unanswered if player else None
        self._context.hides_working = bool(player and player.answer is None and not player.step.side_panel)

    @property
    def _played_file(self) -> Path | None:
        return self._player.lesson.path if self._player else None

    @property
    def can_edit(self) -> bool:
        """Whether a lesson is being played."""
        return bool(self._played_file and self.shown and self.shown.in_its_world)

    def edit(self) -> None:
        """Edit the lesson that is being played, from the step on screen."""
        if self._player and (path := self._played_file):
            index = self._player.index
            self._with_opener(lambda opener: opener.file(path, index))

    def write_new(self) -> None:
        self.when_safe(partial(self._with_opener, lambda opener: opener.new()))

    def add_moment(self) -> None:
        index = self._player.index if self._player else 0
        self._with_opener(lambda opener: opener.add_moment(self.editor, self._played_file, index))

    def launched(self) -> None:
        """Offer any lesson that an earlier run left unsaved."""
        if recovery.files(ENDING):
            self._with_opener(lambda opener: opener.offer_recovery())

    def _with_opener(self, use: Callable[["Opener"], object]) -> None:
        def opened(editor: "LessonEditor") -> None:
            self.editor, self._player = editor, None

        load = partial(resolve_name, "game.lessons.editor.opening:Opener")
        self._context.jobs.start(
            "editor", load, lambda opener: use(opener(self._context, self._scenes, opened))
        )

    def when_safe(self, then: Action) -> None:
        """Close the editor, if it is open, once the author has settled what becomes of their work."""

        def closed() -> None:
            self.editor = None
            self.end()
            then()

        if self.editor:
            self.editor.when_safe(closed)
        else:
            then()

    def stop_editing(self) -> None:
        """Go on to play the lesson as it is saved."""
        if editor := self.editor:

            def play() -> None:
                if (path := editor.document.source) and path.exists():
                    self.begin(read_lesson(path), editor.index)

            self.when_safe(play)
