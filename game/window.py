"""The real window and its loop."""

import ctypes
import gc
import os
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from time import perf_counter, sleep

import pygame
from pygame import Event, Rect

from game.app import App
from game.idling import Idling
from game.services.preferences import Preferences
from game.services.progress import progress_file
from game.ui import icons
from game.ui.devices import TextInput, Wheel
from game.ui.dialogs import MessageBox
from game.ui.keyboard import KEYBOARD, system_layout
from game.ui.theme import DESIGN_SIZE
from game.views.painter import is_good_still
from solvers.errors import InputError
from solvers.folders import data_folder

SMALLEST = (1024, 640)
_FRAMES_A_SECOND = 60
_LONGEST_FRAME = 0.1  # seconds; after a stall, animations do not leap
_GLANCE = 0.025  # seconds between looks for an event. pygame.event.wait looks every millisecond
_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGHUP", "SIGTERM") if hasattr(signal, name)]
_HIDING = (pygame.WINDOWMINIMIZED, pygame.WINDOWHIDDEN)
_SHOWING = (pygame.WINDOWRESTORED, pygame.WINDOWMAXIMIZED, pygame.WINDOWSHOWN, pygame.WINDOWEXPOSED)


class Window:
    def __init__(self, size: tuple[int, int] | None = None) -> None:
        os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
        os.environ.setdefault("SDL_IME_SHOW_UI", "1")
        try:
            pygame.display.init()
        except pygame.error as error:
            raise InputError(
                f"No window can be opened here ({error}). The commands work without one."
            ) from None
        if pygame.display.get_driver() == "x11":
            # Shared memory shows a frame in under 1 ms. SDL's default, OpenGL, takes 8 where there is no GPU.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        preferences = Preferences.load()
        desktop = pygame.display.get_desktop_sizes()[0]
        remembered = min(preferences.width, desktop[0]), min(preferences.height, desktop[1])
        if (preferences.width, preferences.height) == DESIGN_SIZE:
            remembered = first_size(desktop, _system_scale())
        width, height = map(max, size or remembered, SMALLEST)
        self._window = pygame.Window("Bellman Arcade", (width, height), resizable=True, allow_high_dpi=True)
        self._window.minimum_size = SMALLEST
        self._window.set_icon(icons.icon_image(icons.LOGO, 64, icons.LOGO_COLOUR))
        self._full_screen = self._hidden = False
        self.idling = Idling()
        self._text_input, self._wheel = TextInput(), Wheel()
        KEYBOARD.follow(system_layout())
        # Hand the GIL back quickly when a background job is in Python code.
        sys.setswitchinterval(0.0005)
        self.app = App(preferences, windowed=True, progress_file=progress_file())

    def run(self, opening: Callable[[App], object]) -> None:
        """Show the window, call `opening`, and keep going until the user quits."""
        app, clock = self.app, pygame.Clock()
        for number in _STOP_SIGNALS:
            if signal.getsignal(number) is signal.SIG_DFL:
                signal.signal(number, _interrupt)
        try:
            self.frame(0.0)
            app.context.kernels.start()
            app.guarded(lambda: opening(app))
            app.guarded(app.launched)
            gc.freeze()
            while app.running:
                try:
                    slept = _sleep_until_event(self.idling.nap)
                    elapsed = clock.tick(_FRAMES_A_SECOND) / 1000
                    self.frame(min(elapsed, _LONGEST_FRAME + slept))
                except Exception:
                    recover(app)
        except KeyboardInterrupt:
            _save_what_is_at_risk(app)
        finally:
            app.context.kernels.stop()
            app.preferences.save()
            self._window.destroy()

    def frame(self, elapsed: float) -> None:
        self._follow_preferences()
        app, idling, events = self.app, self.idling, pygame.event.get()
        app.post(self._wheel.smoothed([*map(self._in_pixels, events)], self._glide_time(elapsed)))
        for event in events:
            if event.type == pygame.KEYMAPCHANGED:
                KEYBOARD.follow(system_layout())
            elif event.type == pygame.WINDOWFOCUSGAINED:
                self._text_input.apply()
            self._hidden = event.type in _HIDING or (self._hidden and event.type not in _SHOWING)
        if app.working:
            idling.wake()
            elapsed = min(elapsed, _LONGEST_FRAME)  # a nap is no part of what an event sets going
        idling.let_pass(elapsed)
        pygame.display.set_allow_screensaver(idling.still)
        app.standing_still = idling.still and (app.standing_still or is_good_still(app.scenes.time))
        surface = self._window.get_surface()
        if self._hidden:
            app.update(elapsed)
        else:
            app.frame(surface, elapsed)
            self._window.flip()
            self._text_input.follow(app.input.caret and self._in_window_units(app.input.caret))
        if app.standing_still:
            idling.notice(surface)

    def _glide_time(self, elapsed: float) -> float:
        """A nap before the wheel was turned is no part of its glide."""
        return elapsed if self._wheel.gliding else 1 / _FRAMES_A_SECOND

    def _follow_preferences(self) -> None:
        preferences = self.app.preferences
        if preferences.full_screen != self._full_screen:
            self._full_screen = preferences.full_screen
            if self._full_screen:
                self._window.set_fullscreen(desktop=True)
            else:
                self._window.set_windowed()
        elif not self._full_screen:
            preferences.width, preferences.height = self._window.size

    def _in_pixels(self, event: Event) -> Event:
        """On a high-DPI screen the mouse is reported in window units, which are larger than pixels."""
        if hasattr(event, "pos"):
            event.pos = (round(event.pos[0] * self._density), round(event.pos[1] * self._density))
        return event

    def _in_window_units(self, rect: Rect) -> Rect:
        return Rect([round(each / self._density) for each in rect])

    @property
    def _density(self) -> float:
        return self._window.get_surface().width / self._window.size[0]


def first_size(desktop: tuple[int, int], scale: float) -> tuple[int, int]:
    """As large as the system scales other windows, or as suits a large desktop, with room left round it."""
    fit = min(desktop[0] / DESIGN_SIZE[0], desktop[1] / DESIGN_SIZE[1])
    scale = max(min(scale, 0.85 * fit), 2 / 3 * fit, min(fit, 1))
    return round(DESIGN_SIZE[0] * scale), round(DESIGN_SIZE[1] * scale)


def _system_scale() -> float:
    """2 at Windows' 200%. A Mac needs none, since its windows are measured in points.

    SDL_WINDOWS_DPI_SCALING would do this too, but then the smallest window would not fit a 1080p screen.
    """
    if sys.platform == "win32":
        return float(ctypes.windll.user32.GetDpiForSystem() / 96)
    return 1.0


def _sleep_until_event(most: float) -> float:
    """Returns the seconds slept."""
    began = perf_counter()
    while (left := began + most - perf_counter()) > 0 and not pygame.event.peek():
        sleep(min(left, _GLANCE))
    return perf_counter() - began


def _interrupt(*_: object) -> None:
    """A closed terminal or a shutdown ends the window as Ctrl-C does. More signals may come as it saves."""
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def _save_what_is_at_risk(app: App) -> None:
    """For when the window must close without asking. One failure does not stop the other save."""
    told = []
    try:
        app.rescue()
    except InputError as error:
        told.append(str(error))
    try:
        told += [f"Your training run is saved as {path}." for path in app.documents.set_runs_aside()]
    except InputError as error:
        told.append(str(error))
    with suppress(OSError):  # the terminal may be gone
        for line in told:
            print(line, file=sys.stderr)


def recover(app: App) -> None:
    """After an unexpected error: keep the user's work, write a log, say where, and carry on."""
    report = f"{datetime.now().isoformat(timespec='seconds')}\n{traceback.format_exc()}\n"
    if any(isinstance(dialog, _Apology) for dialog in app.dialogs):
        _save_what_is_at_risk(app)
        raise SystemExit(f"Bellman Arcade cannot go on.\n{report}")
    log, told = data_folder() / "errors.log", []
    with suppress(InputError):
        if kept := app.rescue():
            told.append(f"Your work is saved in {kept}.")
    try:
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("a", encoding="utf-8") as file:
            file.write(report)
        told.append(f"The details are in {log}.")
    except OSError:
        print(report, file=sys.stderr)
        told.append("The details are in the terminal.")
    app.abandon_scene()
    app.context.show(_Apology("Something went wrong", "\n".join(["The scene had to be closed.", *told])))


class _Apology(MessageBox):
    """While one is showing, a further error means that carrying on does not work."""
