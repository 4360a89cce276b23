"""Adds what is on screen to a lesson, as its next step."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from pygame import Rect

from game.lessons.files import ENDING, add_step, is_lesson, lessons_in, own_folder
from game.lessons.moments import capture
from game.scenes.base import Scene
from game.scenes.run_scene import RunScene
from game.services.context import Context
from game.ui.controls import dropdown, toggle
from game.ui.dialogs import TextPrompt
from game.ui.file_dialog import FileDialog
from game.ui.frame import Ui
from game.ui.layout import Space
from game.ui.sliders import labelled
from solvers.errors import InputError
from solvers.teaching.questions.question import Question


class AddMoment(TextPrompt):
    size = (680, 290)
    holds_time = True

    def __init__(
        self, context: Context, scene: Scene, last: Path | None, added: Callable[[Path], object]
    ) -> None:
        """`last` is the lesson that was last added to, and `added` hears of the next."""
        super().__init__("Add this moment to a lesson", "", self._add)
        self._context, self._added = context, added
        self._step = capture(scene, context.workspace.tab)
        known = [*lessons_in(own_folder()), *([last] if last else [])]
        self._lessons: dict[Path | None, str] = {None: "A new lesson…"} | {path: path.stem for path in known}
        self._chosen = last
        self._asks = False
        self._question: Question | None = None
        if isinstance(scene, RunScene):
            unit, place = scene.playback.unit, self._step.view.get("selected")
            what, when = "this state" if place else "the start", scene.timeline.units[unit]
            state = (place[0], place[1]) if isinstance(place, list) else place
            self._question = Question(
                f"What will {what} be worth after the next {when}?", state=state, after=(1, unit)
            )

    def fill(self, ui: Ui, rect: Rect) -> None:
        space = Space(ui, rect, gap=10)
        self.entry.draw(ui, labelled(ui, space.top(46), "Caption"))
        place = labelled(ui, space.top(), "Lesson")
        dropdown(ui, place, "Lesson", self._lessons, self._chosen, partial(setattr, self, "_chosen"))
        if self._question:
            toggle(
                ui, space.top(), f"Ask: {self._question.text}", self._asks, partial(setattr, self, "_asks")
            )
        self.footer(ui, space.bottom(38), "Add")

    def _add(self, caption: str) -> None:
        question = self._question if self._asks else None
        self._step = replace(self._step, caption=caption, question=question, side_panel=not question)
        if self._chosen:
            self._write(self._chosen)
        else:
            dialog = FileDialog(
                "Name the lesson", own_folder(), self._write, f"My lesson{ENDING}", replaces=False
            )
            self._context.show(dialog)

    def _write(self, path: Path) -> None:
        if not is_lesson(path):
            raise InputError(f"A lesson's name ends in {ENDING}.")
        lesson = add_step(path, self._step)
        self._added(path)
        self._context.say(f"Added as step {len(lesson.steps)} of {path}")
