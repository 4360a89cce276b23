"""The application: it holds the session and the scenes, and turns events and time into frames.

It draws on any surface, so the window, `render` and the tests all run the same code.
"""

from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from time import perf_counter
from typing import TYPE_CHECKING

import pygame
from pygame import Event, Surface

from game import chrome
from game.export.dialog import Choices, ExportDialog
from game.gallery import Gallery
from game.lessons.files import builtin_lessons, is_lesson, read_lesson
from game.lessons.lesson import Lesson
from game.scenes import SCENES, usual_scene
from game.scenes.base import Scene
from game.services.context import Context
from game.services.documents import Documents
from game.services.jobs import Jobs
from game.services.kernels import Kernels
from game.services.messages import Messages
from game.services.preferences import Preferences
from game.services.session import Session
from game.services.workspace import GALLERY, Workspace
from game.ui.dialogs import Question
from game.ui.frame import Ui
from game.ui.input import Input
from game.ui.theme import DARK, LIGHT, Theme
from solvers.errors import InputError

if TYPE_CHECKING:
    from game.lessons.player import Player

DESIGN_SIZE = (1280, 720)
_FRAME_SECONDS = 0.012  # of the 16.7 ms: the rest is for showing the frame, and for jitter
_USED_UP = (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.DROPFILE)


def holds_no_world(path: Path) -> bool:
    """Whether a file is a lesson or a saved run, and not a map."""
    return is_lesson(path) or path.suffix.lower() == ".run"


class App:
    def __init__(
        self, preferences: Preferences | None = None, *, windowed: bool = False, shows_errors: bool = True
    ) -> None:
        """Without a window, kernels are compiled on first use instead of in the background."""
        pygame.font.init()
        self.preferences = preferences or Preferences()
        self.windowed, self.shows_errors = windowed, shows_errors
        self.input, self.jobs, self.kernels = Input(), Jobs(), Kernels(in_background=windowed)
        self.messages = messages = Messages(self.input)
        self.dialogs, self.show, self.say, self.prompt = (
            messages.dialogs,
            messages.show,
            messages.say,
            messages.prompt,
        )
        self.workspace = Workspace(self.jobs, self.kernels, usual_scene)
        self.workspace.before_leaving, self.switch = self._leave_scene, self.workspace.switch
        self.documents = Documents(self.workspace, self.jobs, messages, self.input, self.open_file, windowed)
        self.context = Context(
            self.jobs, self.kernels, self.input, messages, self.workspace, self.documents, self.preferences
        )
        self.time = 0.0  # the scenes' clock, which a recording takes over
        self.wall_time = 0.0
        self.running = True
        self.waiting_for = 0.0  # seconds since the scene could last be shown
        self.lesson: Player | None = None
        self.lesson_in_progress: Path | None = None  # the one that moments were last added to
        self._scenes_session = self.session
        self._scenes: dict[str, Scene] = {GALLERY: self._gallery()}
        self._events: deque[Event] = deque()
        self._showable = True
        self._export_choices = Choices()

    @property
    def scene(self) -> Scene | None:
        """The present scene, unless its code is still loading."""
        if self._scenes_session is not self.session:
            self._scenes_session, self._scenes = self.session, {GALLERY: self._scenes[GALLERY]}
        return self._scenes.get(self.scene_name)

    @property
    def shown_scene(self) -> Scene | None:
        """The present scene, if it has all that it needs to run."""
        return self.scene if self._showable else None

    @property
    def session(self) -> Session:
        return self.workspace.session

    @property
    def scene_name(self) -> str:
        return self.workspace.tab

    def _gallery(self) -> Gallery:
        return Gallery(self.context, self.open_file, self._teach, self.windowed)

    def _teach(self) -> None:
        if self.lesson:
            self.lesson.resume()
        else:
            self.open_file(builtin_lessons()[0])

    def abandon_scene(self) -> None:
        """Drop a scene that has failed, keeping the world."""
        self._scenes.pop(self.scene_name, None)
        self._scenes[GALLERY] = self._gallery()
        self.workspace.tab, self._showable = GALLERY, False
        self.dialogs.clear()
        self.input.reset()

    def open_file(self, path: Path) -> None:
        if is_lesson(path):
            self.begin_lesson(read_lesson(path))
        elif holds_no_world(path):
            loading = partial(resolve_name, "game.scenes.training_scene:open_run")
            self.jobs.start("saved run", loading, lambda open_run: open_run(self.context, path))
        else:
            self.documents.open(path)

    def begin_lesson(self, lesson: Lesson, index: int = 0) -> None:
        def begin(player: "type[Player]") -> None:
            self.lesson = player(self, lesson, index)

        self.jobs.start("lesson", partial(resolve_name, "game.lessons.player:Player"), begin)

    def end_lesson(self) -> None:
        self.lesson, self.session.staged = None, False

    @property
    def shown_lesson(self) -> "Player | None":
        return None if self.scene_name == GALLERY else self.lesson

    def _follow_lesson(self) -> None:
        lesson = self.lesson if self.lesson and self.lesson.on_stage else None
        self.context.open_question = lesson.unanswered if lesson else None
        self.context.hides_working = bool(lesson and lesson.answer is None and not lesson.step.side_panel)

    def ask_to_add_moment(self) -> None:
        if (scene := self.shown_scene) is None or self.scene_name == GALLERY:
            raise InputError("Open a world first: a lesson's step is a moment in one of the scenes.")
        from game.lessons.add_moment import AddMoment  # it brings in the engine

        self.show(AddMoment(self, scene))

    def ask_to_export(self) -> None:
        if scene := self.shown_scene:
            self.show(ExportDialog(self, scene, self._export_choices))

    def quit(self) -> None:
        self.documents.when_safe(lambda: setattr(self, "running", False))

    def post(self, events: Iterable[Event]) -> None:
        self._events.extend(events)

    @property
    def events_waiting(self) -> bool:
        return bool(self._events)

    def frame(self, surface: Surface, elapsed: float) -> None:
        started = perf_counter()
        self.update(elapsed)
        self.draw(surface)
        # The kernels' share shrinks at once after a long frame and grows back slowly: it follows the worst.
        left_over = _FRAME_SECONDS - (perf_counter() - started)
        self.context.spare_seconds = min(
            max(self.context.spare_seconds + min(left_over, 0.0001), 0.001), 0.008
        )

    def update(self, elapsed: float) -> None:
        self.wall_time += elapsed
        self.input.still_for += elapsed
        self.guarded(self._handle_events)
        self.guarded(self.jobs.collect_all)
        self.guarded(lambda: self.documents.update(elapsed))
        if self.dialogs and not self.dialogs[-1].closed:
            self.guarded(self.dialogs[-1].update)
        if not any(dialog.holds_time and not dialog.closed for dialog in self.dialogs):
            if self.lesson:
                self.guarded(self.lesson.update)
            self.guarded(lambda: self.advance(elapsed))  # last: a scene is never drawn with a change unseen
        self.dialogs[:] = [dialog for dialog in self.dialogs if not dialog.closed]

    def guarded(self, action: Callable[[], object]) -> None:
        """Do something that the user's input may make impossible, and tell them why if it does."""
        try:
            action()
        except InputError as error:
            if not self.shows_errors:
                raise
            self.show(Question("That did not work", str(error)))

    def theme_for(self, size: tuple[int, int]) -> Theme:
        fit = min(size[0] / DESIGN_SIZE[0], size[1] / DESIGN_SIZE[1])
        return Theme(LIGHT if self.preferences.light else DARK, round(fit * self.preferences.zoom, 2))

    def draw(self, surface: Surface) -> None:
        surface.set_clip(None)
        self._follow_lesson()
        ui = Ui(surface, self.theme_for(surface.size), self.input, self.prompt, self.time)
        chrome.draw(ui, self)
        if self.dialogs:
            ui.time = self.wall_time
            self.dialogs[-1].draw(ui)
        ui.finish()

    def _handle_events(self) -> None:
        # A click or key can change what is on screen, so the next one waits for a new frame's controls.
        while self._events:
            event = self._events.popleft()
            if event.type == pygame.QUIT:
                self.messages.cancel_dialogs()
                self.quit()
            elif event.type == pygame.DROPFILE:
                self.messages.cancel_dialogs()
                self.open_file(Path(event.file))
            else:
                if self.dialogs:
                    self.dialogs[-1].handle(event)
                self.input.handle(event)
            if event.type in _USED_UP:
                return

    def advance(self, elapsed: float) -> None:
        """Let time pass in the scene."""
        self.time += elapsed
        self.messages.age_remark(elapsed)
        self._follow_lesson()
        self._showable = False
        self.waiting_for += elapsed
        scene = self.scene or self._load_scene()
        if scene is None or not scene.suits(self.session.world):
            return
        if scene.needs_problem:
            self.session.solve()
        if not self.kernels.ready(scene.kernels) or (scene.needs_problem and self.session.problem is None):
            return
        scene.catch_up()
        scene.update(elapsed)
        self._showable, self.waiting_for = scene is self.scene, 0.0

    def _load_scene(self) -> Scene | None:
        name, session = self.scene_name, self.session

        def create(kind: type[Scene]) -> None:
            if session is self.session and name not in self._scenes:
                self._scenes[name] = kind(self.context)

        if not self.jobs.busy((name, session)):
            self.jobs.start((name, session), lambda: resolve_name(SCENES[name].location), create)
            self.jobs.hurry((name, session))
        return self.scene

    def _leave_scene(self) -> None:
        self.input.let_go()
        if scene := self.shown_scene:
            scene.leave()
        self._showable, self.waiting_for = False, 0.0

    def settle(self, surface: Surface) -> None:
        """Without letting time pass, wait for the scene, its seeks and the background jobs, then draw."""
        rounds = 0
        while rounds < 8:  # one job's result can start another
            self.frame(surface, 0.0)
            staging = bool(self.lesson and self.lesson.busy and not self.dialogs)
            rounds += not staging
            busy = self.jobs.settle() or self.events_waiting or staging
            while (scene := self.shown_scene) and scene.playback and scene.playback.seeking:
                scene.playback.update(0.0, 0.1)
                busy = True
            if not busy:
                return
        self.frame(surface, 0.0)

    def come_to_rest(self, surface: Surface) -> None:
        """Pause, and let colours and movements play out, as for a still picture."""
        if (scene := self.shown_scene) and scene.playback:
            scene.playback.pause()
        for _ in range(4):
            self.frame(surface, 0.5)
        self.settle(surface)
