"""Moves through a lesson. The app stays the user's at every step."""

from collections.abc import Callable
from time import perf_counter

from game.lessons import moments
from game.lessons.files import builtin_chapters, lesson_after, lesson_key
from game.lessons.lesson import Lesson, Step
from game.lessons.maths import as_shown
from game.lessons.moments import Script
from game.lessons.reply import Reply
from game.lessons.tasks import check_task, is_done
from game.lessons.written_answer import WrittenAnswer
from game.scenes.manager import SceneManager
from game.scenes.run_scene import RunScene
from game.services.context import Context
from game.services.level import OpenLevel, progress_key
from game.services.workspace import GALLERY
from solvers.errors import InputError
from solvers.runs.run import Run
from solvers.runs.units import NEVER, Unit
from solvers.teaching.questions.answers import CorrectAnswer, answer, find_state, offered_actions
from solvers.teaching.questions.question import ABOUT_THE_RUN, Question

_HURRY_SECONDS = 0.05  # a small step is staged within one frame, so nothing half-made is seen
_CHECKING_SECONDS = 0.008  # of each frame


class LessonPlayer:
    def __init__(
        self,
        context: Context,
        scenes: SceneManager,
        lesson: Lesson,
        index: int,
        begin: Callable[[Lesson], object],
    ) -> None:
        """`begin` is called with the next lesson of the course, when the user goes on to it."""
        self.as_written, self.lesson = lesson, as_shown(lesson)
        self.answer: CorrectAnswer | None = None
        self.asked_state: int | None = None
        self._written: dict[int, str] = {}  # written answers, by step
        self._context, self._scenes, self._begin = context, scenes, begin
        self._script: Script | None = None
        self._reveal_at: tuple[int, Unit] | None = None
        self.go_to(index)

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]

    @property
    def busy(self) -> bool:
        return self._script is not None

    @property
    def in_its_world(self) -> bool:
        """Whether the world that the step opened is still open, edited or not."""
        return self._context.session is self._session

    @property
    def finished(self) -> bool:
        return self.index + 1 == len(self.lesson.steps) and not self.unanswered

    @property
    def revealing(self) -> bool:
        return self._wants_answer and self.answer is None

    @property
    def checking(self) -> bool:
        return self._wants_check

    @property
    def on_stage(self) -> bool:
        """Whether the step's own world and scene are still the ones on screen."""
        return self.in_its_world and self._context.workspace.tab == self.step.scene

    @property
    def unanswered(self) -> Question | None:
        return self.step.question if self.answer is None else None

    def _reset(self, index: int) -> None:
        self.index = min(max(index, 0), len(self.lesson.steps) - 1)
        self.answer = self.asked_state = self._reveal_at = None
        self._wants_answer = self._wants_check = self._staged = self.task_done = False
        self.congratulated = False  # whether the user has been told that the lesson is over
        choices = self.step.question.choices if self.step.question else ()
        self.reply = Reply(self._written.get(self.index, ""), choices)

    def go_to(self, index: int) -> None:
        self._reset(index)
        self._context.documents.begin(self.step.world, self.step.scene, quietly=True)
        self._session = self._context.session
        if goal := self.step.goal:
            place = self.lesson.title, self.index + 1, len(self.lesson.steps)
            self._session.level = OpenLevel(goal, self.step.caption, *place, self.forward, self.back)
            is_new = not self._context.progress.level(progress_key(self.lesson.title, goal)).stars
            if is_new and self.index == 0 and self.lesson.about and len(self.lesson.steps) > 1:
                self._context.say(f"A new chapter. {self.lesson.about}")
        self._script = None if goal else self._stage()
        self._keep_place(finished=self.finished and not (goal or self.step.task))

    def ask_again(self) -> None:
        self.go_to(self.index)

    def check(self) -> None:
        """Mark the guess. A right one brings the answer, and a wrong one leaves the question open."""
        if (question := self.unanswered) is None:
            return
        if not self.on_stage:
            guess = self.reply.guess
            self.go_to(self.index)
            self.reply.guess = guess
        if question.ask == "written":
            self._wants_answer = True
        else:
            self._wants_check = bool(self.reply.guess)
            self.reply.keypad = not self.reply.guess

    def ask_for_words(self) -> None:
        if question := self.unanswered:
            self._context.show(WrittenAnswer(question.text, self.reply.guess, self._write))

    def _write(self, words: str) -> None:
        """A written answer brings the model answer."""
        self.reply.guess = self._written[self.index] = words.strip()
        self._wants_answer = bool(self.reply.guess)

    def forward(self) -> None:
        """Reveal the answer if there is one to reveal, and else go on. An answer is never skipped."""
        if self.unanswered:
            if not self.on_stage:
                self.go_to(self.index)
            self._wants_answer = True
        elif self.index + 1 < len(self.lesson.steps):
            self.go_to(self.index + 1)
        else:
            self._finish()

    def _finish(self) -> None:
        self._keep_place(finished=True)
        following = lesson_after(self.lesson)
        if not (self.congratulated or self.step.goal):
            self.congratulated = True
            then = f"begins “{following.title}”" if following else "leads home"
            self._context.say(f"Lesson finished. Going on {then}.")
            return
        self._context.say("")
        if following:
            self._begin(following)
        else:
            self._context.switch(GALLERY)

    def _keep_place(self, finished: bool) -> None:
        """The campaign has one place for all its chapters."""
        if self.step.goal and self.lesson.path in builtin_chapters():
            self._context.progress.record_last_level(progress_key(self.lesson.title, self.step.goal))
        elif self.lesson.path and not all(step.goal for step in self.lesson.steps):
            self._context.progress.record_lesson(lesson_key(self.lesson.path), self.index, finished=finished)

    def resume(self) -> None:
        """Come back from the gallery, to things as they were left if the world is still open."""
        if self.in_its_world:
            self._context.switch(self.step.scene)
        else:
            self.go_to(self.index)

    def back(self) -> None:
        self.go_to(self.index - 1)

    def update(self) -> None:
        if not self.on_stage:
            self._script, self._wants_answer, self._wants_check = None, False, False
        self._notice_task()
        if self._script is None and (question := self.unanswered):
            if self._wants_answer:
                self._script, self._wants_check = self._reveal(question), False
            elif self._wants_check:
                self._script = self._check(question)
        deadline = perf_counter() + (_HURRY_SECONDS if self._scenes.waiting_for < 0.3 else 0)
        while script := self._script:
            self._script = None  # stays so if the script ends or fails
            try:
                next(script)
            except StopIteration:
                return
            except InputError as error:
                self._wants_answer = self._wants_check = False
                self.answer = CorrectAnswer(words="?")
                where = f"{self.lesson.title}, step {self.index + 1}: " if self.lesson.title else ""
                raise InputError(f"{where}{error}") from None
            self._script = script
            if perf_counter() > deadline or self._wants_check or self._seeking_long():
                return
            self._context.jobs.collect_all()
            self._scenes.advance(0.0)

    def _seeking_long(self) -> bool:
        scene = self._scenes.shown
        return bool(scene and scene.playback and scene.playback.seeking_for > 0)

    def _stage(self) -> Script:
        yield from moments.stage(self._context, self._scenes, self.step)
        question, scene, problem = self.step.question, self._scenes.shown, self._session.problem
        if question and question.state is not None and problem:
            self.asked_state = find_state(problem, question.state)
            if scene:
                scene.point_at(self.asked_state)
        if question and question.ask == "best-action" and problem:
            self.asked_state = find_state(problem, question.state)
            self.reply.options = tuple(offered_actions(problem, self.asked_state))
        if self.step.task and scene:
            check_task(self.step.task, scene)
        self._staged = True
        if question and question.after and scene and scene.playback:
            count, unit = question.after
            self._reveal_at = min(scene.playback.seekable.count(unit) + count, NEVER), unit

    def _reveal(self, question: Question) -> Script:
        scene = self._scenes.shown
        if scene and scene.playback and self._reveal_at:
            count, unit = self._reveal_at
            moments.go_to(scene, count, unit)
            yield from moments.arrive(scene)
            seekable = scene.playback.seekable
            if seekable.count(unit) < count and not seekable.done:  # stopped, or waiting for the user's moves
                self._wants_answer = False
                self._context.say("The answer is for a later moment. Play on, then reveal it.")
                return
        self.answer = self._work_out(question, scene.run if isinstance(scene, RunScene) else None)
        self.reply.mark(question, self.answer)
        self._keep_place(finished=self.finished)

    def _check(self, question: Question) -> Script:
        """The run goes on in a replica, since the board would give the answer away."""
        scene, run = self._scenes.shown, None
        if isinstance(scene, RunScene):
            run = scene.run
            if self._reveal_at and question.ask in ABOUT_THE_RUN:
                replica = scene.timeline.replica()
                replica.aim(*self._reveal_at)
                while replica.busy:
                    replica.work(_CHECKING_SECONDS)
                    if self._wants_answer:
                        self._wants_check = False
                        return
                    if replica.busy:
                        yield
                run = replica.run
        self.reply.mark(question, self._work_out(question, run))
        self._wants_check = False
        if self.reply.right is not None:
            self._context.sounds.play("right" if self.reply.right else "wrong")
        self._wants_answer |= self.reply.right is True

    def _work_out(self, question: Question, run: Run | None) -> CorrectAnswer:
        return answer(question, run.problem if run else self._session.problem, run)

    def _notice_task(self) -> None:
        task, scene = self.step.task, self._scenes.shown
        if task and scene and self._staged and self.on_stage and not self.task_done and is_done(task, scene):
            self.task_done = True
            self._context.sounds.play("right")
            self._keep_place(finished=self.finished)
