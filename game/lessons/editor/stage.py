"""Stages the step in hand, and notices when the author has set up something else."""

from collections.abc import Callable
from dataclasses import replace

from game.lessons.lesson import Lesson, Step
from game.lessons.maths import as_shown
from game.lessons.moments import capture, in_largest_unit
from game.lessons.player import LessonPlayer
from game.scenes.manager import SceneManager
from game.services.context import Context
from game.services.level import LEVEL
from game.services.workspace import GALLERY
from solvers.errors import InputError

_PAUSE = 0.3  # seconds between two looks at a screen that nobody touches


class Rehearsal(LessonPlayer):
    """It holds every run still, keeps no place, and leaves moving among the steps to the editor."""

    def __init__(
        self,
        context: Context,
        scenes: SceneManager,
        lesson: Lesson,
        index: int,
        move: Callable[[int], object],
        already_staged: bool,
    ) -> None:
        self._move, self._already_staged = move, already_staged
        super().__init__(context, scenes, _held_still(lesson), index, lambda _: None)

    def reword(self, lesson: Lesson, index: int) -> None:
        """Take an edit that leaves the moment as it is."""
        options, asked = self.reply.options, self.asked_state
        self.as_written, self.lesson = lesson, as_shown(_held_still(lesson))
        self._reset(index)
        if self.step.question and self.step.question.ask == "best-action":
            self.reply.options = options
        self.asked_state = asked

    def go_to(self, index: int) -> None:
        if self._already_staged:
            self._reset(index)
            self._session = self._context.session
            if (scene := self._scenes.shown) and scene.playback:
                scene.playback.pause()  # or it would run on, away from the moment just recorded
        else:
            super().go_to(index)

    def forward(self) -> None:
        self._move(self.index + 1)

    def back(self) -> None:
        self._move(self.index - 1)

    def resume(self) -> None:
        self._move(self.index)


def _held_still(lesson: Lesson) -> Lesson:
    return replace(lesson, steps=tuple(replace(step, play=False) for step in lesson.steps), path=None)


class StepStage:
    def __init__(self, context: Context, scenes: SceneManager, move: Callable[[int], object]) -> None:
        self._context, self._scenes, self._move = context, scenes, move
        self._seen_at: object = None
        self._since_seen = 0.0

    def show(self, lesson: Lesson, index: int, *, already_staged: bool = False) -> None:
        self.step = lesson.steps[index]
        self.player = Rehearsal(self._context, self._scenes, lesson, index, self._move, already_staged)
        self.screen: Step | None = None  # the moment that was last seen
        self.obstacle = ""  # why a step could not hold what is on screen, if so
        self._staged: Step | None = None  # what was seen when the step had just been staged
        self._staged_obstacle = ""
        self._untouched = True
        self.look()

    @property
    def differs(self) -> bool:
        """Whether there is a set-up that the step does not hold."""
        return self.obstacle != self._staged_obstacle or _steady(self.screen) != _steady(self._staged)

    def update(self, elapsed: float) -> None:
        context, scene = self._context, self._scenes.shown
        seeking = bool(scene and scene.playback and scene.playback.seeking)
        now = context.input.gesture, context.input.pointer is None, scene, context.session.problem, seeking
        self._since_seen += elapsed
        if self._untouched or self._since_seen >= _PAUSE or now != self._seen_at:
            self._seen_at, self._since_seen = now, 0.0
            self.look()

    def look(self) -> None:
        scene, tab, player = self._scenes.shown, self._context.workspace.tab, self.player
        if self.step.goal:
            self._staged, self._untouched = self.step, False
            self.screen = replace(self.step, world=self._context.session.world)
        elif scene and tab not in (GALLERY, LEVEL) and not player.busy:
            self.obstacle = ""
            try:
                if scene.needs_problem and self._context.session.fault:
                    raise InputError(self._context.session.fault)
                self.screen = capture(scene, tab)
            except InputError as error:
                self.obstacle = str(error)
            if self._untouched and player.on_stage:
                self._staged, self._staged_obstacle = self.screen, self.obstacle
            self._untouched = False

    def moment(self) -> Step:
        """What is on screen, or was before the author went home, as a step with no words."""
        self.look()
        if self.obstacle or self.screen is None:
            raise InputError(self.obstacle or "Nothing is on screen yet. Open a world, or wait for this one.")
        scene = self._scenes.shown
        return in_largest_unit(self.screen, scene) if scene else self.screen


def _steady(step: Step | None) -> Step | None:
    """Without what moves of its own accord."""
    if step is None or step.view.get("chain_paused"):
        return step
    return replace(step, view={key: value for key, value in step.view.items() if key != "chain_step"})
