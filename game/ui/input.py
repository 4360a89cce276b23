"""Routes the mouse and keyboard to the controls that the last frame declared."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from typing import Any

import pygame
from pygame import Event, Rect

from game.ui.keyboard import KEYBOARD

Pixel = tuple[int, int]
Action = Callable[[], object]

_DRAG_THRESHOLD = 5
ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


@dataclass
class Pointer:
    """A press of a mouse button, followed until its release."""

    at: Pixel
    origin: Pixel
    button: int
    moved: Pixel = (0, 0)  # since the last event
    dragged: bool = False
    holding: Any = None  # whatever the control picked up at the press

    def clicks(self, rect: Rect) -> bool:
        return self.button == pygame.BUTTON_LEFT and rect.collidepoint(self.at)


PointerAction = Callable[[Pointer], object]


@dataclass
class Control:
    """Something that can be used. `name` is what people call it, and `id` finds it in the next frame."""

    name: str
    rect: Rect | None = None  # None for a bare shortcut
    tip: str = ""
    key: str = ""  # such as "space", "ctrl+z", "?" or the place "@w"; several are separated by "|"
    activate: Action | None = None  # on its key, on Enter, and on a click unless it has `click`
    nudge: Callable[[int, int], object] | None = None  # on an arrow key while it has the focus
    click: PointerAction | None = None  # a press and release without a drag
    press: PointerAction | None = None
    drag: PointerAction | None = None
    release: PointerAction | None = None
    wheel: Callable[[Pixel, float], object] | None = None
    repeats: bool = False  # whether holding its key goes on acting
    everywhere: bool = False  # whether it is the same in every scene
    reveal: Action | None = None  # scrolls it into view
    id: str = ""  # by default the name, so give one wherever the name changes or is the user's text

    @property
    def focusable(self) -> bool:
        return self.rect is not None and (self.activate is not None or self.nudge is not None)

    @property
    def pressable(self) -> bool:
        return any((self.activate, self.click, self.press, self.drag))


def key_label(key: str) -> str:
    """A control's first key as it is printed on the keyboard."""
    return KEYBOARD.label(key)


def place_keys(controls: list[Control]) -> None:
    """Name the keys that are given by place. A listed shortcut whose key they take moves to Shift."""
    by_place = [each for each in controls if "@" in each.key]
    if taken := {name for each in by_place for name in KEYBOARD.moved(each.key)}:
        for each in controls:
            if "@" not in each.key and (each.tip or each.rect):
                each.key = "|".join(f"shift+{key}" if key in taken else key for key in each.key.split("|"))
    for each in by_place:
        each.key = KEYBOARD.placed(each.key)


@dataclass
class Input:
    controls: list[Control] = field(default_factory=list)
    position: Pixel = (-1, -1)
    still_for: float = 0.0  # seconds since the mouse moved; −∞ after a click or key, which ends a tooltip
    focus: str | None = None  # an id. Only Tab gives it, so that after a click the arrow keys still play
    held: Control | None = None
    pointer: Pointer | None = None
    gesture: int = 0  # differs between one press or key and the next
    modifiers: int = 0
    scrolled: dict[str, float] = field(default_factory=dict)  # points, by the id of the scrolling area
    extents: dict[str, float] = field(default_factory=dict)  # the height of its content, likewise
    open_menu: str | None = None
    interruptions: int = 0  # how often the keyboard has gone to another window
    caret: Rect | None = None  # where text is being typed, if anywhere
    composing: str = ""  # what an input method has so far, and has not yet typed
    _keys_down: dict[int, set[str]] = field(default_factory=dict)  # their names, without Ctrl and Shift

    def named(self, id: str | None) -> Control | None:
        return next((each for each in self.controls if each.id == id), None)

    def is_down(self, key: str) -> bool:
        """Whether any of a control's plain keys is being held."""
        return any(names.intersection(KEYBOARD.placed(key).split("|")) for names in self._keys_down.values())

    def under_pointer(self, wanted: Callable[[Control], object] = bool) -> Control | None:
        hits = (
            c for c in reversed(self.controls) if c.rect is not None and c.rect.collidepoint(self.position)
        )
        return next((each for each in hits if wanted(each)), None)

    def handle(self, event: Event) -> None:
        """Act on an event whose position, if it has one, is in pixels of the surface."""
        if event.type == pygame.MOUSEMOTION:
            self._move(event.pos)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button <= pygame.BUTTON_RIGHT:
            self._press(event.pos, event.button)
        elif event.type == pygame.MOUSEBUTTONUP and self.pointer and event.button == self.pointer.button:
            self._move(event.pos)
            self.still_for = -inf
            self._release(clicked=True)
        elif event.type == pygame.MOUSEWHEEL:
            if (control := self.under_pointer(lambda each: each.wheel)) and control.wheel:
                control.wheel(self.position, event.y)
        elif event.type == pygame.KEYDOWN:
            self.modifiers = event.mod
            self._key(event)
        elif event.type == pygame.KEYUP:
            self.modifiers = event.mod
            self._keys_down.pop(event.key, None)
        elif event.type in (pygame.TEXTEDITING, pygame.TEXTINPUT):
            self.composing = event.text if event.type == pygame.TEXTEDITING else ""
        elif event.type == pygame.WINDOWFOCUSLOST:
            self.interruptions += 1
            self._keys_down.clear()
            self.composing = ""
            self._release(clicked=False)
        elif event.type == pygame.WINDOWLEAVE and self.pointer is None:
            self.position = (-1, -1)

    def let_go(self) -> None:
        """Drop the focus, menu and drag, because the controls they belong to are going away."""
        self.focus = self.open_menu = None
        self._release(clicked=False)

    def reset(self) -> None:
        """Forget everything, without calling any control."""
        vars(self).update(vars(Input()))

    def _move(self, position: Pixel) -> None:
        if position == self.position:
            return
        self.position, self.still_for = position, 0.0
        if pointer := self.pointer:
            pointer.moved = (position[0] - pointer.at[0], position[1] - pointer.at[1])
            pointer.at = position
            pointer.dragged |= pygame.Vector2(position).distance_to(pointer.origin) > _DRAG_THRESHOLD
            if self.held and (drag := (self.named(self.held.id) or self.held).drag):
                drag(pointer)

    def _press(self, position: Pixel, button: int) -> None:
        if self.pointer:
            return
        self.position, self.focus = position, None
        self.gesture += 1
        self.pointer = Pointer(position, position, button)
        self.press_among(self.controls)

    def press_among(self, controls: list[Control]) -> None:
        """Give the present press to the topmost of these controls that is under it."""
        self.controls = controls
        self.held = self.under_pointer(lambda each: each.pressable)
        if self.pointer and self.held and self.held.press:
            self.held.press(self.pointer)

    def _release(self, clicked: bool) -> None:
        held, pointer, self.held, self.pointer = self.held, self.pointer, None, None
        if held is None or pointer is None:
            return
        control = self.named(held.id) or held
        if control.release:
            control.release(pointer)
        if not clicked or self.named(held.id) is None:
            return
        if control.click:
            if not pointer.dragged:
                control.click(pointer)
        elif control.activate and not control.press and control.rect and pointer.clicks(control.rect):
            control.activate()

    def _key(self, event: Event) -> None:
        repeated, self.still_for = event.key in self._keys_down, -inf
        names = KEYBOARD.names(event)
        self._keys_down[event.key] = {name.rpartition("+")[2] for name in names}
        if not repeated and self.pointer is None:
            self.gesture += 1
        chord, focused = names[-1] if names else "", self.named(self.focus)
        if event.key == pygame.K_TAB:
            self.move_focus(-1 if event.mod & pygame.KMOD_SHIFT else 1)
        elif focused and chord == "return" and focused.activate:
            if not repeated:
                focused.activate()
        elif focused and chord in ARROWS:
            across, down = ARROWS[chord]
            if focused.nudge:
                focused.nudge(across, down)
            else:
                self.move_focus(across + down)
        elif control := self._with_key(names):
            if control.activate and (control.repeats or not repeated):
                control.activate()
        elif chord == "escape":
            self.focus = None

    def _with_key(self, names: list[str]) -> Control | None:
        for wanted in names:
            for control in reversed(self.controls):
                if wanted and wanted in control.key.split("|"):
                    return control
        return None

    def move_focus(self, by: int) -> None:
        order = [each for each in self.controls if each.focusable]
        ids = [each.id for each in order]
        if not order:
            return
        index = (ids.index(self.focus) + by) % len(ids) if self.focus in ids else min(by, 0)
        self.focus_on(order[index])

    def focus_on(self, control: Control) -> None:
        self.focus = control.id
        if control.reveal:
            control.reveal()
