"""Text being typed. Selection, the clipboard and accents are pygame_gui's work."""

from typing import Any

import pygame
import pygame_gui
from pygame import Color, Event, Rect, Surface
from pygame_gui.core.gui_font_pygame import GUIFontPygame
from pygame_gui.core.text import TextBoxLayout

from game.ui.frame import Ui
from game.ui.keyboard import KEYBOARD, is_command
from game.ui.theme import FONT_FILES, HEADING, Colour, Theme, font
from game.ui.typeset import full_width, rendered
from solvers.folders import ASSETS

_FONT_NAME, _FONT_FILE = "entry", ASSETS / "fonts" / FONT_FILES["text"]


class TextEntry:
    def __init__(self, text: str) -> None:
        self._text = text
        self._made_for: tuple[object, ...] = ()
        self._manager: pygame_gui.UIManager | None = None
        self._line: pygame_gui.elements.UITextEntryLine | None = None
        self._time = 0.0

    @property
    def text(self) -> str:
        return str(self._line.get_text()) if self._line else self._text

    def set(self, text: str) -> None:
        self._text, self._line, self._made_for = text, None, ()

    def handle(self, event: Event) -> None:
        if self._manager and self._line:
            self._line.focus()  # type: ignore[no-untyped-call]
            self._manager.process_events(_in_latin(event))

    def draw(self, ui: Ui, rect: Rect) -> None:
        inner = rect.inflate(-ui.px(16), -ui.px(6))
        wanted = (tuple(inner), ui.theme, ui.surface.size)
        if wanted != self._made_for:
            self._make(ui, inner)
            self._made_for = wanted
        assert self._manager is not None and self._line is not None
        ui.box(rect, ui.colours.background, 9)
        ui.box(rect, ui.colours.blue, 9, outline=2)
        self._manager.update(min(ui.time - self._time, 0.1))
        self._time = ui.time
        self._manager.draw_ui(ui.surface)
        shape = self._line.drawable_shape
        ui.caret = _caret(inner, shape.text_box_layout if shape else None).move(ui.px(2), 0).clamp(inner)

    def _make(self, ui: Ui, rect: Rect) -> None:
        # pygame_gui neither rescales nor changes font, so the line is made anew when either is needed.
        text, fresh = self.text, self._line is None
        self._manager = _manager(ui)
        self._line = pygame_gui.elements.UITextEntryLine(rect, self._manager, initial_text=text)
        self._line.set_text_length_limit(1000)
        self._line.focus()  # type: ignore[no-untyped-call]
        self._line.edit_position = len(text)
        if fresh:
            self._line.select_range = [0, len(text)]
        self._line.cursor_has_moved_recently = True


class TextArea:
    """Several lines, which wrap."""

    def __init__(self, text: str) -> None:
        self._text, self._selection = text, [0, 0]
        self._made_for: tuple[object, ...] = ()
        self._box: pygame_gui.elements.UITextEntryBox | None = None
        self._time = 0.0

    @property
    def text(self) -> str:
        return self._box.get_text() if self._box else self._text

    def select_all(self) -> None:
        """Before it is first drawn."""
        self._selection = [0, len(self._text)]

    def insert(self, letters: str) -> None:
        self.handle(Event(pygame.TEXTINPUT, text=letters))

    def handle(self, event: Event) -> None:
        if box := self._box:
            is_mouse = event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
            if is_mouse and not (box.rect.collidepoint(event.pos) or box.selection_in_progress):
                return  # a click on a button must leave the cursor where it is
            if not box.is_focused:
                box.focus()  # type: ignore[no-untyped-call]
            box.ui_manager.process_events(_in_latin(event))

    def draw(self, ui: Ui, rect: Rect) -> None:
        inner = rect.inflate(-ui.px(10), -ui.px(6))
        wanted = (tuple(inner), ui.theme, ui.surface.size)
        if wanted != self._made_for or self._box is None:
            self._box, self._made_for = self._make(ui, inner), wanted
        ui.box(rect, ui.colours.background, 9)
        ui.box(rect, ui.colours.blue, 9, outline=2)
        self._box.ui_manager.update(min(ui.time - self._time, 0.1))
        self._time = ui.time
        self._box.ui_manager.draw_ui(ui.surface)
        bar, layout = self._box.scroll_bar, self._box.text_box_layout
        scrolled = bar.start_percentage * layout.layout_rect.height if bar and layout else 0
        ui.caret = _caret(inner, layout).move(self._box.padding).move(0, -scrolled).clamp(inner)

    def _make(self, ui: Ui, rect: Rect) -> pygame_gui.elements.UITextEntryBox:
        manager = _manager(ui)
        # It would read "&lt" as "<", in the text that it begins with and after each paste.
        box = pygame_gui.elements.UITextEntryBox(rect, self.text.replace("&", "&amp;"), manager)
        box.should_html_unescape_input_text = False
        box.focus()  # type: ignore[no-untyped-call]
        box.edit_position = self._box.edit_position if self._box else len(self.text)
        if not self._box and self._selection[1]:
            box.select_range = self._selection
        box.cursor_has_moved_recently = True
        return box


class _AnyAlphabet(GUIFontPygame):
    """Sets a field's text as labels are set. With one font, pygame_gui drops the letters that it lacks."""

    def get_rect(self, text: str) -> Rect:
        main = font("text", self.point_size)
        return Rect(
            0, main.get_ascent(), full_width(text, "text", self.point_size), main.get_height() * bool(text)
        )

    def get_metrics(self, text: str) -> list[tuple[int, int, int, int, int]]:
        """For each letter: its least and greatest x, likewise y, and its advance."""
        widths = (full_width(letter, "text", self.point_size) for letter in text)
        return [(0, width, 0, self.point_size, width) for width in widths]

    def render_premul(self, text: str, text_color: Color) -> Surface:
        image = rendered(text, "text", self.point_size, (text_color.r, text_color.g, text_color.b))
        return image.convert_alpha().premul_alpha() if image.width else image

    def render_premul_to(
        self, text: str, text_colour: Color, surf_size: tuple[int, int], surf_position: tuple[int, int]
    ) -> Surface:
        image, (x, baseline) = Surface(surf_size, pygame.SRCALPHA), surf_position
        at = (x, baseline - font("text", self.point_size).get_ascent())
        image.blit(self.render_premul(text, text_colour), at, special_flags=pygame.BLEND_PREMULTIPLIED)
        return image


def _in_latin(event: Event) -> Event:
    """pygame_gui knows Ctrl+A, C, V and X only by their Latin letters."""
    if event.type == pygame.KEYDOWN and is_command(event.mod):
        for letter in "acvx":
            if f"ctrl+{letter}" in KEYBOARD.names(event):
                return Event(event.type, event.dict | {"key": ord(letter)})
    return event


def _caret(field: Rect, layout: TextBoxLayout | None) -> Rect:
    if layout is None or (row := layout.cursor_text_row) is None:
        return field.move_to(width=1)
    x = row.x + row.cursor_draw_width - layout.x_scroll_offset
    return Rect(field.left + x, field.top + row.y, 1, row.height)


def _manager(ui: Ui) -> pygame_gui.UIManager:
    manager = pygame_gui.UIManager(ui.surface.size, _style(ui.theme))
    fonts: Any = manager.get_theme().get_font_dictionary()
    for name, resource in fonts.loaded_fonts.items():
        if name.startswith(_FONT_NAME):
            resource.loaded_font = _AnyAlphabet(_FONT_FILE, ui.px(HEADING))
    return manager


def _style(theme: Theme) -> dict[str, object]:
    def code(colour: Colour) -> str:
        return "#{:02x}{:02x}{:02x}".format(*colour)

    colours = theme.colours
    style = {
        "colours": {
            "dark_bg": code(colours.background),
            "normal_text": code(colours.text),
            "text_cursor": code(colours.accent),
            "selected_bg": code(colours.blue),
            "selected_text": code(colours.panel),
        },
        "font": {"name": _FONT_NAME, "size": str(theme.px(HEADING)), "regular_path": str(_FONT_FILE)},
        "misc": {"shape": "rectangle", "border_width": "0", "shadow_width": "0"},
    }
    return dict.fromkeys(("text_entry_line", "text_box", "text_entry_box"), style)
