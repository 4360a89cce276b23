"""The application: it puts the parts together, and turns events and time into frames.

It draws on any surface, so the window, `render` and the tests all run the same code.
"""

import gc
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from time import perf_counter

import pygame
from pygame import Event, Surface

from game.chrome import Chrome
from game.export.dialog import ExportDialog, ExportOptions, ask_where
from game.export.pictures import Screen
from game.home.scene import Home
from game.lessons.files import is_lesson
from game.lessons.lesson import Lesson
from game.lessons.manager import LessonManager
from game.menu import menu_items
from game.scenes.base import Scene
from game.scenes.manager import SceneManager
from game.services.context import Context
from game.services.documents import Documents
from game.services.experiments import open_experiment
from game.services.jobs import Jobs
from game.services.kernels import Kernels, is_moderate
from game.services.messages import Messages
from game.services.preferences import Preferences
from game.services.progress import Progress
from game.services.session import Session
from game.services.sounds import Sounds
from game.services.workspace import Workspace
from game.ui.dialogs import MessageBox
from game.ui.frame import Ui
from game.ui.input import Input
from solvers.errors import InputError
from solvers.experiments.files import is_experiment, read_experiment
from solvers.formats.pdf import check_pdf_support
from solvers.formats.saving import file_stem

_FRAME_SECONDS = 0.012  # of the 16.7 ms: the rest is for showing the frame, and for jitter
_USED_UP = (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.DROPFILE)


def holds_no_world(path: Path) -> bool:
    """Whether a file is a lesson, an experiment or a saved run, and not a map."""
    return is_lesson(path) or is_experiment(path) or path.suffix.lower() == ".run"


class App:
    def __init__(
        self,
        preferences: Preferences | None = None,
        *,
        windowed: bool = False,
        shows_errors: bool = True,
        progress_file: Path | None = None,
        kernels: Kernels | None = None,
    ) -> None:
        """Without a window, kernels are compiled on first use instead of in the background.

        Without a file, progress starts afresh and is not saved. `kernels` are another app's, to share.
        """
        pygame.font.init()
        self.preferences, self.input = preferences or Preferences(), Input()
        jobs, kernels, messages = Jobs(), kernels or Kernels(in_background=windowed), Messages(self.input)
        workspace = Workspace(jobs, kernels)
        self.documents = Documents(workspace, jobs, messages, self.input, self.open_file, windowed)
        progress = Progress(progress_file, messages.say)
        sounds = Sounds(self.preferences, jobs, enabled=windowed)
        context = Context(
            jobs, kernels, self.input, messages, workspace, self.documents, self.preferences, progress, sounds
        )
        context.export_slides = self._ask_to_export_slides
        self.context, self.dialogs = context, messages.dialogs
        self.scenes = SceneManager(context, lambda: Home(context, self.lessons, windowed))
        self.lessons: LessonManager = LessonManager(context, self.scenes)
        menu = partial(menu_items, context, self._ask_to_export, self.lessons, self.quit)
        self._chrome = Chrome(context, self.scenes, self.lessons, menu)
        self.screen = Screen(context, self.scenes, partial(self._chrome.draw, notices=False))
        self.running = True
        self.standing_still = False  # whether the clocks of what moves only for show are stopped
        self._windowed, self._shows_errors = windowed, shows_errors
        self._wall_time = 0.0  # for dialogs, which move while the scenes' clock stands still
        self._events: deque[Event] = deque()
        self._export_options = ExportOptions()
        self._session_drawn, self._has_garbage = self.session, False

    @property
    def session(self) -> Session:
        return self.context.session

    @property
    def scene_name(self) -> str:
        return self.context.workspace.tab

    @property
    def shown_scene(self) -> Scene | None:
        return self.scenes.shown

    @property
    def events_waiting(self) -> bool:
        return bool(self._events)

    @property
    def working(self) -> bool:
        """Whether anything is under way that the user is waiting for or watching."""
        staging = self.lessons.player is not None and self.lessons.player.busy
        return self.events_waiting or self.context.jobs.any_busy or staging or self.scenes.working

    def open_file(self, path: Path) -> None:
        if is_lesson(path):
            self.lessons.open(path)
        elif is_experiment(path):
            open_experiment(self.context, read_experiment(path))
        elif holds_no_world(path):
            loading = partial(resolve_name, "game.scenes.training_scene:open_run")
            self.context.jobs.start("saved run", loading, lambda open_run: open_run(self.context, path))
        else:
            self.documents.open(path)

    def quit(self) -> None:
        self.lessons.when_safe(partial(self.documents.when_safe, partial(setattr, self, "running", False)))

    def launched(self) -> None:
        """Offer whatever an earlier run left unsaved."""
        self.documents.launched()
        self.lessons.launched()

    def rescue(self) -> Path | None:
        """Put unsaved work somewhere safe at once, and return where."""
        lesson = self.lessons.editor.rescue() if self.lessons.editor else None
        return self.documents.rescue() or lesson

    def abandon_scene(self) -> None:
        """Drop a scene that has failed, with its dialogs and controls, keeping the world."""
        self.scenes.abandon()
        self.dialogs.clear()
        self.input.reset()

    def guarded(self, action: Callable[[], object]) -> None:
        """Do something that the user's input may make impossible, and tell them why if it does."""
        try:
            action()
        except InputError as error:
            if not self._shows_errors:
                raise
            self.context.show(MessageBox("That did not work", str(error)))

    def post(self, events: Iterable[Event]) -> None:
        self._events.extend(events)

    def frame(self, surface: Surface, elapsed: float) -> None:
        started = perf_counter()
        with self.context.jobs.making_frame():
            self.update(elapsed)
            self.draw(surface)
        # The kernels' share shrinks at once after a long frame and grows back slowly: it follows the worst.
        change = min(_FRAME_SECONDS - (perf_counter() - started), 0.0001)
        self.context.spare_seconds = min(max(self.context.spare_seconds + change, 0.001), 0.008)
        self._free_closed_sessions()

    def _free_closed_sessions(self) -> None:
        """Their scenes are in cycles, and the garbage collector counts objects, not the size of arrays.

        Collecting takes several frames, so it waits until nothing moves, unless a large model was closed.
        """
        urgent = False
        if self._session_drawn is not self.session:
            closed = self._session_drawn.problem
            urgent = closed is not None and closed.has_model and not is_moderate(closed)
            self._session_drawn, self._has_garbage = self.session, True
        if self._has_garbage and (urgent or self.standing_still):
            self._has_garbage = not self.standing_still  # until then, a job may be holding on to it
            gc.unfreeze()  # loading kernels freezes all that is alive, the open session too
            gc.collect()
            if self._windowed:
                gc.freeze()

    def update(self, elapsed: float) -> None:
        self._wall_time += 0.0 if self.standing_still else elapsed
        self.input.still_for += elapsed
        self.guarded(self._handle_events)
        self.guarded(self.context.jobs.collect_all)
        self.guarded(partial(self.documents.update, elapsed))
        if self.dialogs and not self.dialogs[-1].closed:
            self.guarded(self.dialogs[-1].update)
        if not any(dialog.holds_time and not dialog.closed for dialog in self.dialogs):
            self.guarded(partial(self.lessons.update, elapsed))
            # Last, so that no scene is drawn with a change unseen.
            self.guarded(partial(self.scenes.advance, elapsed, standing_still=self.standing_still))
        self.dialogs[:] = [dialog for dialog in self.dialogs if not dialog.closed]
        if any(isinstance(dialog, ExportDialog) for dialog in self.dialogs):
            self.context.sounds.drop()  # those of a film that is being shot
        self.context.sounds.update(elapsed, hushed=self._in_silent_lesson)

    @property
    def _in_silent_lesson(self) -> bool:
        player = self.lessons.shown
        return player is not None and player.step.goal is None and not player.step.sound

    def draw(self, surface: Surface) -> None:
        surface.set_clip(None)
        theme = self.preferences.theme_for(surface.size)
        ui = Ui(surface, theme, self.input, self.context.messages.prompt, self.scenes.time)
        self._chrome.draw(ui)
        if self.dialogs:
            ui.time = self._wall_time
            self.dialogs[-1].draw(ui)
        ui.finish()

    def _ask_to_export(self) -> None:
        if scene := self.scenes.shown:
            player = self.lessons.shown
            slides = partial(self._ask_to_export_slides, player.as_written) if player else None
            self.context.show(ExportDialog(self.screen, scene, self._export_options, slides))

    def _ask_to_export_slides(self, lesson: Lesson) -> None:
        def export(path: Path) -> None:
            from game.slides.deck import Deck  # it brings in the engine
            from game.slides.dialog import SlidesDialog

            self.context.show(SlidesDialog(self.context, Deck(studio(self.context.kernels), lesson), path))

        check_pdf_support()
        ask_where(self.context, self._export_options, file_stem(lesson.title), ".pdf", export)

    def _handle_events(self) -> None:
        # A click or key can change what is on screen, so the next one waits for a new frame's controls.
        while self._events:
            event = self._events.popleft()
            if self._is_meant_for_another(event):
                continue
            if event.type == pygame.QUIT:
                self.context.messages.cancel_dialogs()
                self.quit()
            elif event.type == pygame.DROPFILE:
                self.context.messages.cancel_dialogs()
                self.open_file(Path(event.file))
            else:
                if self.dialogs:
                    self.dialogs[-1].handle(event)
                self.input.handle(event)
            if event.type in _USED_UP and not self._types_a_letter(event):
                return

    def _is_meant_for_another(self, event: Event) -> bool:
        """While an input method composes, keys are its own. On a Mac, SDL follows Cmd+W with a QUIT."""
        if event.type == pygame.QUIT:
            return bool(self.input.modifiers & pygame.KMOD_GUI) and self.input.is_down("w")
        return event.type == pygame.KEYDOWN and self.input.composing != ""

    def _types_a_letter(self, event: Event) -> bool:
        """Such a key changes no control, so typing need not wait for slow frames."""
        is_letter = event.type == pygame.KEYDOWN and event.unicode != "" and event.unicode.isprintable()
        return is_letter and bool(self.dialogs) and self.dialogs[-1].takes_text


def studio(kernels: Kernels | None = None) -> App:
    """An app that nobody sees and that saves nothing, in which a lesson is played for its slides."""
    return App(Preferences(light=True, sound=False), shows_errors=False, kernels=kernels)
