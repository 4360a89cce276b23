"""What an author can do to a lesson. Whatever would drop a set-up that is not recorded asks first."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from game.lessons.editor.document import EditedLesson, LessonDocument
from game.lessons.editor.stage import StepStage
from game.lessons.lesson import Lesson, Step
from game.lessons.moments import capture, in_largest_unit
from game.scenes.manager import SceneManager
from game.services.context import Context
from game.services.level import LEVEL, progress_key
from game.services.workspace import GALLERY
from game.ui.dialogs import MessageBox
from game.ui.input import Action

_AUTHORED = ("caption", "question", "task", "play", "side_panel", "sound", "comments")
UNRECORDED = "This moment was set up, but not yet recorded."


def moment_on_screen(context: Context, scenes: SceneManager) -> Step | None:
    scene, tab = scenes.shown, context.workspace.tab
    return in_largest_unit(capture(scene, tab), scene) if scene and tab not in (GALLERY, LEVEL) else None


def is_blank(step: Step) -> bool:
    return not (step.caption or step.question or step.task or step.goal)


def _staging(step: Step) -> object:
    """All that staging a step depends on."""
    if step.goal:
        return step
    asked = step.question and (step.question.ask, step.question.state)
    return replace(
        step, caption="", question=None, task=None, play=False, side_panel=True, sound=False
    ), asked


class _SetUpGuard:
    """Listed in `session.trainers`, whose `when_safe` is called before another world opens."""

    def __init__(self, settle: Callable[[Action], None]) -> None:
        self._settle = settle

    def when_safe(self, then: Action) -> None:
        self._settle(then)

    def set_aside(self) -> None:
        pass


class LessonEditor:
    def __init__(
        self,
        context: Context,
        scenes: SceneManager,
        document: LessonDocument,
        index: int = 0,
        already_staged: bool = False,
    ) -> None:
        self.context, self.scenes, self.document = context, scenes, document
        self.history = document.history
        self.closed = False
        self.once_staged: Action | None = None
        self.scene_top = 0  # where the scene was last drawn, below the editor's own rows
        self.unfinished: dict[object, dict[str, Any]] = {}  # forms that were closed while ill set
        self.stage = StepStage(context, scenes, self.go_to)
        self._guard = _SetUpGuard(self._before_another_world)
        self._at_risk: Lesson | None = None
        self.history.record(EditedLesson(self.lesson, min(index, len(self.lesson.steps) - 1)))
        self.stage.show(self.lesson, self.index, already_staged=already_staged)

    @property
    def lesson(self) -> Lesson:
        return self.document.lesson

    @property
    def index(self) -> int:
        return self.history.present.index

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]

    def update(self, elapsed: float) -> None:
        if self._guard not in self.context.session.trainers:
            self.context.session.trainers.append(self._guard)
        self.stage.update(elapsed)
        if (action := self.once_staged) and not self.stage.player.busy:
            self.once_staged = None
            action()
        self.document.autosave.update(elapsed, self._work_at_risk(), self.document.origin)

    def _work_at_risk(self) -> Lesson | None:
        """The lesson, with any set-up as a step of its own. It stays the same object until it changes."""
        lesson, screen = self.lesson, self.stage.screen
        if screen and self.stage.differs:
            after = self.index + 1
            extra = replace(screen, caption=UNRECORDED)
            lesson = replace(
                lesson, steps=(*lesson.steps[: after - is_blank(self.step)], extra, *lesson.steps[after:])
            )
        elif not self.document.unsaved:
            return None
        self._at_risk = self._at_risk if lesson == self._at_risk else lesson
        return self._at_risk

    def rescue(self) -> Path | None:
        work = self._work_at_risk()
        return self.document.autosave.write_now(work, self.document.origin) if work else None

    def when_safe(self, then: Action) -> None:
        """Close the editor, once the author has settled what becomes of the set-up and the lesson."""

        def close() -> None:
            self.closed = True
            self.document.autosave.drop()
            self._let_world_go()
            then()

        self.settle(partial(self.document.when_safe, close))

    def settle(self, then: Action) -> None:
        """Go on once the step and the screen agree. A step with no words yet simply follows the screen."""
        self.stage.look()
        if not self.stage.differs:
            then()
            return

        def first(action: Action) -> None:
            action()
            then()

        number, obstacle = self.index + 1, self.stage.obstacle
        if is_blank(self.step) and not obstacle:
            first(self.record)
            return
        choices: dict[str, Action | None] = {
            f"Record it in step {number}": partial(first, self.record),
            "Make it a new step": partial(first, self.add_moment),
        }
        text = f"What you have set up is not what step {number} holds. {obstacle}"
        choices = {} if obstacle else choices
        choices |= {"Cancel": None, "Discard": partial(first, self.restage)}
        self.context.show(MessageBox("Keep this set-up?", text, choices))

    def _before_another_world(self, then: Action) -> None:
        if self.closed:
            then()
        else:
            self.settle(then)

    def _let_world_go(self) -> None:
        """A step's world is the lesson's to keep. A map that the author opened stays a file of its own."""
        if self.context.session.staged:
            self.context.documents.let_go()

    def restage(self) -> None:
        self._let_world_go()
        self.once_staged = None
        self.stage.show(self.lesson, self.index)

    def catch_up(self) -> None:
        """Stage the step again if it was changed in a way that needs it."""
        if _staging(self.step) == _staging(self.stage.step):
            self.stage.player.reword(self.lesson, self.index)
        else:
            self.restage()

    def go_to(self, index: int) -> None:
        """Going to the step in hand puts its moment back."""
        if index not in range(count := len(self.lesson.steps)):
            return
        here = self.index

        def go() -> None:
            added = (len(self.lesson.steps) - count) * (index > here)
            self.history.record(EditedLesson(self.lesson, index + added))
            self.restage()

        self.settle(go)

    def change(self, step: Step, gesture: object = None) -> None:
        """Replace the step in hand, leaving the screen as it is. One gesture is undone as a whole."""
        steps = [*self.lesson.steps]
        steps[self.index] = step
        self._set_steps(steps, self.index, gesture)
        self.stage.player.reword(self.lesson, self.index)

    def describe(self, gesture: object = None, **words: Any) -> None:
        """Set the title or what the lesson is about."""
        before = self.lesson
        self.history.record(EditedLesson(replace(self.lesson, **words), self.index), gesture)
        self.stage.player.reword(self.lesson, self.index)
        self.carry_stars(before)

    def carry_stars(self, before: Lesson) -> None:
        """Stars are kept by title, so they must follow a level or lesson that has just been renamed."""
        old, new = (
            [progress_key(lesson.title, each.goal) if each.goal else None for each in lesson.steps]
            for lesson in (before, self.lesson)
        )
        for key, new_key in zip(old, new, strict=True):
            if key and new_key and key not in new:  # a renamed duplicate is a new level
                self.context.progress.copy_level(key, new_key)

    def _set_steps(self, steps: Sequence[Step], index: int, gesture: object = None) -> None:
        self.history.record(EditedLesson(replace(self.lesson, steps=tuple(steps)), index), gesture)

    def _insert(self, step: Step) -> None:
        steps, after = self.lesson.steps, self.index + 1
        self._set_steps([*steps[:after], step, *steps[after:]], after)

    def record(self) -> None:
        """Give the step what is on screen. Its words stay."""
        self.change(replace(self.stage.moment(), **{key: getattr(self.step, key) for key in _AUTHORED}))
        self._take_screen()

    def add_moment(self) -> None:
        """What is on screen becomes the next step."""
        moment = self.stage.moment()
        if moment.goal and self.context.workspace.tab != LEVEL:
            moment = moment_on_screen(self.context, self.scenes) or moment
        self._insert(replace(moment, comments=()))
        self._take_screen()

    def _take_screen(self) -> None:
        if self.context.workspace.tab == self.step.scene and not self.step.goal:
            self._let_world_go()
            self.stage.show(self.lesson, self.index, already_staged=True)
        else:
            self.restage()

    def add_step(self) -> None:
        """A step with no words, which begins from the moment of the one before."""
        count = len(self.lesson.steps)

        def add() -> None:
            if len(self.lesson.steps) > count:  # the set-up has just become that step
                return
            asked = self.step.question  # staging it may have selected its state
            step = replace(self.step, caption="", question=None, task=None, side_panel=True, comments=())
            self._insert(Step(world=step.world, scene="edit", view={"detail": False}) if step.goal else step)
            if asked or step.goal or self.stage.player.busy:
                self.restage()
            else:
                self._take_screen()

        self.settle(add)

    def duplicate(self) -> None:
        def copy() -> None:
            self._insert(self.step)
            self.restage()

        self.settle(copy)

    def delete(self) -> None:
        index = self.index

        def remove() -> None:
            steps = [*self.lesson.steps]
            self.history.record(EditedLesson(self.lesson, index))
            del steps[index]
            self._set_steps(steps, min(index, len(steps) - 1))
            self.restage()
            self.context.say(f"Step {index + 1} is deleted. Undo brings it back.")

        if len(self.lesson.steps) > 1:
            self.settle(remove)

    def move(self, source: int, target: int) -> None:
        """The step in hand stays in hand, with its set-up."""
        order = [*range(len(self.lesson.steps))]
        if target in order:
            order.insert(target, order.pop(source))
            self._set_steps([self.lesson.steps[each] for each in order], order.index(self.index))
            self.stage.player.reword(self.lesson, self.index)

    def undo(self) -> None:
        self._travel(self.history.undo)

    def redo(self) -> None:
        self._travel(self.history.redo)

    def _travel(self, go: Action) -> None:
        def travel() -> None:
            go()
            self.catch_up()

        self.settle(travel)
