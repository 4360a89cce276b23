"""Plays a lesson through in an app of its own, and makes a slide of each step and each answer."""

from collections.abc import Iterator
from dataclasses import replace
from string import ascii_uppercase
from typing import Any, Protocol

from pygame import Surface

from game.export.paper import VECTOR_SCALE
from game.lessons.answering import mark_question
from game.lessons.lesson import Lesson
from game.lessons.manager import LessonManager
from game.lessons.player import LessonPlayer
from game.scenes.base import TRANSPORT_PARTS, Scene
from game.scenes.level import LevelScene
from game.scenes.manager import SceneManager
from game.services.context import Context
from game.ui.frame import Ui
from game.ui.input import Input
from game.ui.scripts import pieces
from game.ui.svg import Drawing
from game.ui.theme import DESIGN_SIZE, LIGHT, Theme
from solvers.errors import InputError
from solvers.formats.pdf import check_pdf_support, compile_pdf

_PICTURE, _LEVEL_PICTURE = (1240, 540), (1240, 630)  # points
_THEME = Theme(replace(LIGHT, background=LIGHT.panel), VECTOR_SCALE)
_SEEKING_SECONDS = 0.03  # of each frame
_LONGEST_ROW = 90  # letters, of choices that stand side by side
_BEAT = 0.25  # seconds of the lesson's own clock
_PLAYING_BEATS, _RESTING_BEATS, _MOST_ANSWER_BEATS = 16, 8, 400

Paragraph = tuple[str, str]  # its style in the template, and its text


class Studio(Protocol):
    """An app that nobody sees."""

    context: Context
    scenes: SceneManager
    lessons: LessonManager

    def update(self, elapsed: float) -> None: ...

    def draw(self, surface: Surface) -> None: ...


class Deck:
    def __init__(self, studio: Studio, lesson: Lesson) -> None:
        check_pdf_support()
        if not lesson.steps:
            raise InputError("This lesson has no steps yet.")
        self.progress = 0.0
        self._studio, self._lesson = studio, lesson
        self._slides: list[dict[str, Any]] = []
        self._pictures: dict[str, str] = {}

    def shoot(self) -> Iterator[None]:
        """Yields often, and whenever it has to wait for the studio's jobs."""
        self._studio.lessons.begin(self._lesson)
        while (player := self._studio.lessons.player) is None:
            self._studio.update(0.0)
            yield
        for index in range(len(self._lesson.steps)):
            if index:
                player.go_to(index)
            yield from self._settle(player)
            yield from self._level(player) if player.step.goal else self._step(player)
            self.progress = (index + 1) / len(self._lesson.steps)

    def pdf(self) -> bytes:
        """Once `shoot` has ended. It may run in a thread."""
        about = {"title": self._lesson.title, "about": pieces(self._lesson.about), "slides": self._slides}
        return compile_pdf("slides", about, self._pictures)

    def close(self) -> None:
        self._studio.context.session.close()

    def _step(self, player: LessonPlayer) -> Iterator[None]:
        step, question = player.step, player.step.question
        if step.play and not question:  # what the caption speaks of has yet to happen
            yield from self._pass_time(_PLAYING_BEATS)
        yield from self._come_to_rest(player)
        task = f"To try in the window: {step.task.text}" if step.task else ""
        words = [("caption", step.caption), ("question", task)]
        if question is None:
            self._add(player, words)
            return
        choices = [f"{ascii_uppercase[index]}.  {each}" for index, each in enumerate(question.choices)]
        lines = [row] if len(row := "\u2003\u2003".join(choices)) <= _LONGEST_ROW else choices
        self._add(player, [*words, ("question", question.text), *(("choice", each) for each in lines)])
        player.forward()
        yield from self._settle(player)
        yield from self._come_to_rest(player)
        if player.answer is None:
            raise self._refusal(player, "Its question waits for a person's moves. Take out its `after`.")
        working: list[str] = []
        if question.choices:
            answer = choices[question.choices.index(question.answer)]
        elif question.ask == "written":
            answer = question.answer
        else:
            answer, working = player.answer.text, player.answer.working()
        words = [("question", question.text), ("answer", answer)]
        self._add(player, words + [("working", each) for each in (*working, question.explanation)], "answer")

    def _level(self, player: LessonPlayer) -> Iterator[None]:
        scene, goal = self._studio.scenes.shown, player.step.goal
        assert isinstance(scene, LevelScene) and scene.play and goal
        self._add(player, [])  # a level has its text beside its board
        scene.show_answer()
        for _ in range(_MOST_ANSWER_BEATS):
            yield from self._pass_time(1)
            yield from self._until_idle(player)
            if scene.answer is None or scene.answer.over:
                break
        yield from self._come_to_rest(player)
        working = scene.play.judge.working(scene.play.judge.solution)
        words = [("answer", goal.title), ("caption", goal.answer), *(("working", each) for each in working)]
        self._add(player, [*words, ("question", goal.surprise)], "answer", beside=True)

    def _pass_time(self, beats: int) -> Iterator[None]:
        for _ in range(beats):
            self._studio.update(_BEAT)
            yield

    def _come_to_rest(self, player: LessonPlayer) -> Iterator[None]:
        """Pause, and let colours and movements play out."""
        if (scene := self._studio.scenes.shown) and scene.playback:
            scene.playback.pause()
        yield from self._pass_time(_RESTING_BEATS)
        yield from self._settle(player)

    def _settle(self, player: LessonPlayer) -> Iterator[None]:
        """A scene learns what it has room for by being drawn, and may then start more work."""
        for _ in range(2):
            yield from self._until_idle(player)
            self._studio.draw(Drawing(DESIGN_SIZE))
        yield from self._until_idle(player)

    def _until_idle(self, player: LessonPlayer) -> Iterator[None]:
        studio = self._studio
        while True:
            studio.update(0.0)
            scene, fault = studio.scenes.shown, studio.context.session.fault
            if fault or studio.scenes.unsuited:
                raise self._refusal(player, fault or "Its scene cannot show this world.")
            if scene and scene.playback and scene.playback.seeking:
                scene.playback.update(0.0, _SEEKING_SECONDS)
            elif scene and not (player.busy or player.revealing or studio.context.jobs.any_busy):
                return
            yield

    def _refusal(self, player: LessonPlayer, why: str) -> InputError:
        return InputError(f"{self._lesson.title}, step {player.index + 1}: {why}")

    def _add(
        self, player: LessonPlayer, words: list[Paragraph], note: str = "", *, beside: bool = False
    ) -> None:
        scene, name = self._studio.scenes.shown, f"{len(self._slides)}.svg"
        assert scene is not None
        self._pictures[name] = self._picture(scene, player, board_only=beside)
        self._slides.append(
            {
                "picture": name,
                "beside": beside,
                "place": f"Step {player.index + 1} of {len(self._lesson.steps)}"
                + (f": {note}" if note else ""),
                "words": [{"style": style, "pieces": pieces(text)} for style, text in words if text],
            }
        )

    def _picture(self, scene: Scene, player: LessonPlayer, *, board_only: bool) -> str:
        width, height = map(_THEME.px, _LEVEL_PICTURE if player.step.goal else _PICTURE)
        for _ in range(2):  # a view that follows the agent aims by the size that it last had
            drawing = Drawing((width, height))
            ui = Ui(drawing, _THEME, Input(), self._studio.context.messages.prompt, bare=True)
            ui.shown, ui.time = replace(scene.shown, without=TRANSPORT_PARTS), self._studio.scenes.time
            scene.draw(ui, drawing.get_rect())
        mark_question(ui, scene, player)
        area = scene.board_rect if board_only and scene.board_rect else drawing.get_rect()
        return drawing.svg(area, VECTOR_SCALE)
