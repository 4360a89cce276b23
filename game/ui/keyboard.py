"""Which key a shortcut is on, in any keyboard layout, and what to call that key.

A shortcut is on the key that types its character. If no key does, it is at its place on a US keyboard, or
else on a spare key. Keys for moving are always found by place: "@w" is the key where a US keyboard has W.
"""

import re
import sys
from collections.abc import Mapping
from string import ascii_lowercase, digits
from typing import NamedTuple

import pygame
from pygame import Event

PLACES = dict(enumerate(ascii_lowercase + "1234567890", pygame.KSCAN_A)) | {
    pygame.KSCAN_MINUS: "-",
    pygame.KSCAN_EQUALS: "=",
    pygame.KSCAN_LEFTBRACKET: "[",
    pygame.KSCAN_RIGHTBRACKET: "]",
    pygame.KSCAN_BACKSLASH: "\\",
    pygame.KSCAN_SEMICOLON: ";",
    pygame.KSCAN_APOSTROPHE: "'",
    pygame.KSCAN_GRAVE: "`",
    pygame.KSCAN_COMMA: ",",
    pygame.KSCAN_PERIOD: ".",
    pygame.KSCAN_SLASH: "/",
    pygame.KSCAN_NONUSBACKSLASH: "<",  # beside the left Shift, on European keyboards
}
"""By scancode. A place is named by what it types on a US keyboard."""

US = {place: place for place in PLACES.values() if place != "<"}

_CHARACTERS = ascii_lowercase + digits + ",.-=[]+?<>"  # all that a shortcut may use
_SHIFTED_IN_US = {"+": "=", "?": "/", "<": ",", ">": "."}
_SPARE_PLACES = "[]\\;'/`=-,."
_KEY_NAMES = {"return": "Enter", "escape": "Esc", "left": "←", "right": "→", "up": "↑", "down": "↓"}
_MAC_MINIMISE = "m"  # with Cmd, in the menu that SDL gives every program
_SCANCODES, _END_OF_ALPHABETS = 512, 0x2100


class Stroke(NamedTuple):
    place: str
    held: str = ""  # "shift" or "alt", which is AltGr too


# While text input is off, SDL tells only what a key types alone. So here are the signs that the commonest
# layouts keep under Shift and AltGr. Each is known by one of its keys: (place, what it types).
_ITALIAN = {"?": Stroke("-", "shift"), "=": Stroke("0", "shift")}
_GERMAN = _ITALIAN | {"[": Stroke("8", "alt"), "]": Stroke("9", "alt")}
_CUSTOMS = {
    ("-", "ß"): _GERMAN,
    ("-", "+"): _GERMAN,  # Nordic
    ("-", "'"): _ITALIAN | {"[": Stroke("[", "alt"), "]": Stroke("]", "alt")},  # Spanish and Swiss too
    ("-", ")"): {  # French. SDL reports its top row as digits, which in truth need Shift
        "-": Stroke("6"),
        "?": Stroke("m", "shift"),
        ".": Stroke(",", "shift"),
        "[": Stroke("5", "alt"),
        "]": Stroke("-", "alt"),
    },
    ("s", "ы"): {"?": Stroke("7", "shift"), ",": Stroke("/", "shift")},  # Russian
}


def system_layout() -> dict[str, str]:
    """What each place types now. Dead keys may be missing."""
    # Indexed by a key's code, this looks up the key's scancode, which pygame tells in no other way.
    scancodes = pygame.key.ScancodeWrapper(range(_SCANCODES))  # type: ignore[arg-type]
    layout = {}
    for code in range(ord("!"), _END_OF_ALPHABETS):
        if place := PLACES.get(scancodes[code]):
            layout[place] = chr(code).lower()
            if layout.keys() >= US.keys():
                break
    return layout


def is_command(modifiers: int) -> bool:
    """Whether Ctrl or a Mac's Cmd is held. Ctrl with Alt is AltGr, on Windows."""
    return bool(modifiers & (pygame.KMOD_CTRL | pygame.KMOD_GUI)) and not modifiers & pygame.KMOD_ALT


class Keyboard:
    def __init__(self) -> None:
        self.follow(US)

    def follow(self, layout: Mapping[str, str]) -> None:
        """Give every shortcut a key in this layout, which says what each place types."""
        self._layout = layout
        # Keyboards for other alphabets have the US layout printed on their keys as well.
        self._is_latin = sum(each in ascii_lowercase for each in layout.values()) > len(ascii_lowercase) / 2
        self._strokes = {each: Stroke(place) for place, each in layout.items() if each in _CHARACTERS}
        self._custom = next((signs for (at, typed), signs in _CUSTOMS.items() if layout.get(at) == typed), {})
        if less := self._strokes.get("<"):
            self._custom = self._custom | {">": Stroke(less.place, "shift")}
        self._strokes = self._custom | self._strokes
        self._meanings: dict[Stroke, list[str]] = {}
        for character, stroke in self._strokes.items():
            self._meanings.setdefault(stroke, []).append(character)
        for character in _CHARACTERS:
            # X11 gives many layouts a key for < and > that the keyboard itself may lack.
            if character not in self._strokes or not self._is_latin or character in "<>":
                self._lend_a_key(character)

    def _lend_a_key(self, character: str) -> None:
        place, held = (_SHIFTED_IN_US[character], "shift") if character in _SHIFTED_IN_US else (character, "")
        typing_it = [each for each, typed in self._layout.items() if typed == place and self._is_latin]
        spare = "" if character in self._strokes else _SPARE_PLACES
        for stroke in (Stroke(each, held) for each in (*typing_it, place, *spare)):
            if stroke not in self._meanings and (stroke.place in self._layout or not self._is_latin):
                self._meanings[stroke] = [character]
                self._strokes.setdefault(character, stroke)
                return

    def _names_at(self, place: str) -> list[str]:
        return self._meanings.get(Stroke(place), [self._legend(place)])

    def placed(self, key: str) -> str:
        """A control's keys, with each place replaced by the name of its key."""
        return re.sub("@(.)", lambda place: self._names_at(place[1])[0], key)

    def moved(self, key: str) -> set[str]:
        """The names of those places among a control's keys that type something else than in the US."""
        return {name for place in re.findall("@(.)", key) if (name := self._names_at(place)[0]) != place}

    def _legend(self, place: str) -> str:
        return self._layout.get(place, place) if self._is_latin else place

    def names(self, event: Event) -> list[str]:
        """What a key press may stand for, the best first, such as ["+", "shift+="]."""
        command = "ctrl+" if is_command(event.mod) else ""
        shift = "shift+" if event.mod & pygame.KMOD_SHIFT else ""
        alone = chr(event.key) if ord("!") <= event.key < _END_OF_ALPHABETS else ""
        # Unless text input is on, pygame's `unicode` only repeats `key`.
        is_sign = event.unicode.isprintable() and not event.unicode.isalpha()
        typed = [event.unicode] if is_sign and event.unicode not in ("", " ", alone) and not command else []
        place = PLACES.get(getattr(event, "scancode", 0))
        if place is None:
            name = pygame.key.name(event.key).replace("enter", "return")
            on_keypad = len(name) == 3 and name[0] == "["  # such as "[7]"
            return [*typed, command + shift + (name[1] if on_keypad else name)]
        if event.mod & (pygame.KMOD_ALT | pygame.KMOD_MODE):
            bracket = [place] if place in "[]" and place in self._names_at(place) else []  # as in Vietnamese
            return typed or self._meanings.get(Stroke(place, "alt"), bracket)
        if self._is_latin and not alone:  # a dead key
            return typed
        plain = self._names_at(place)
        if alone and alone in _CHARACTERS and alone not in plain:  # the layout has only just changed
            plain = [alone]
        if sys.platform == "darwin" and event.mod & pygame.KMOD_GUI and plain == [_MAC_MINIMISE]:
            return []
        names = [shift + each for each in plain]
        if shift and not typed:
            digit = [alone] if alone.isdigit() else []  # some layouts need Shift for them
            names = self._meanings.get(Stroke(place, "shift"), digit) + names
        return typed + [command + each for each in names]

    def label(self, key: str) -> str:
        """A control's first key as it is printed on this keyboard."""
        first = self.placed(key).split("|")[0]
        *held, name = [*first[:-1].split("+")[:-1], "+"] if first.endswith("+") else first.split("+")
        is_mac = sys.platform == "darwin"
        names = _KEY_NAMES | {"alt": "Option" if is_mac else "AltGr"}
        if is_mac and name != _MAC_MINIMISE:
            names["ctrl"] = "Cmd"
        if (stroke := self._strokes.get(name)) and not self._is_printed_on(name, stroke):
            held, name = [*held, *filter(None, [stroke.held])], self._legend(stroke.place)
        return "+".join(names.get(part) or _capitalised(part) for part in (*held, name))

    def _is_printed_on(self, character: str, stroke: Stroke) -> bool:
        if stroke.held == "alt":  # where it puts a sign differs between systems
            return False
        base = _SHIFTED_IN_US.get(character) if stroke.held == "shift" else character
        legends = self._legend(stroke.place), self._layout.get(stroke.place)
        return base in legends or self._custom.get(character) == stroke


def _capitalised(name: str) -> str:
    return name.title() if len(name.title()) == len(name) else name  # ß would become Ss


KEYBOARD = Keyboard()
"""The window keeps it up to date. Without a window it is a US keyboard."""
