"""One frame of the interface: a canvas on which controls are declared as they are drawn.

Nothing is kept from one frame to the next but what `Input` holds, so a control always shows the true
state, and resizing, zooming or changing the theme needs no rebuilding.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from pygame import Rect, Surface

from game.ui.canvas import Canvas, Point
from game.ui.glossary import is_borrowed, terms_in
from game.ui.icons import Icon, icon_image
from game.ui.input import Action, Control, Input, Pixel, Pointer, key_label, place_keys
from game.ui.layout import Nowhere, Space
from game.ui.parts import Part, Shown
from game.ui.theme import HEADING, SMALL, Colour, Theme
from game.ui.typeset import text_width

Prompt = Callable[[str, str, Callable[[str], object]], None]
"""Asks for a line of text: the question, the text to start from, and what to do with the answer."""

_TIP_DELAY, _TIP_SECONDS = 0.55, 4
_LETTERS_A_SECOND = 18
_WHEEL_POINTS = 48


class Ui(Canvas):
    def __init__(
        self,
        surface: Surface,
        theme: Theme,
        state: Input,
        prompt: Prompt,
        time: float = 0.0,
        bare: bool = False,
    ) -> None:
        super().__init__(surface, theme)
        self.input = state
        self.prompt = prompt
        self.time = time  # seconds, for animation
        self.bare = bare  # for a picture of the board alone: no buttons, and no hints on using them
        self.has_main_button = False  # whether a yellow one has been drawn in this frame
        self.shown = Shown()
        self.own_words: Callable[[], Iterable[str]] = tuple  # the user's names, which are never symbols
        self.mouse = state.position
        self.caret: Rect | None = None  # set by whatever is being typed in
        self._controls: list[Control] = []
        self._uses: dict[str, int] = {}
        self._overlays: list[Action] = []
        self._reveal: Callable[[Rect], None] | None = None
        hovered = state.held or state.under_pointer(lambda each: each.pressable or each.tip)
        self._hovered = hovered and hovered.id

    def shows(self, part: Part, *, simple: bool = False) -> bool:
        """Whether a part is on show. Unless it is `simple`, it waits behind Details."""
        return self.shown.includes(part, simple)

    def room(self, part: Part, space: Space, *, simple: bool = False) -> Space:
        """Where to cut a control's place from. If its part is hidden it gets none, and keeps only its key."""
        return space if self.shows(part, simple=simple) else Nowhere(self)

    def add(self, control: Control) -> Control:
        """Declare a control. Later ones lie on top of earlier ones, and win a contested key."""
        control.id = control.id or control.name
        uses = self._uses[control.id] = self._uses.get(control.id, 0) + 1
        if uses > 1:
            control.id += f" #{uses}"
        if (rect := control.rect) is not None:
            if reveal := self._reveal:
                control.reveal = lambda: reveal(rect)
            control.rect = rect.clip(self.surface.get_clip())
        self._controls.append(control)
        return control

    @property
    def last_control(self) -> Control:
        return self._controls[-1]

    def share_controls(self) -> None:
        """Mark every control declared so far as one that all scenes have."""
        for control in self._controls:
            control.everywhere = True

    def shortcut(self, key: str, tip: str, action: Action, *, repeats: bool = False) -> None:
        """A key with nothing drawn for it. It is listed on the sheet of keys unless `tip` is empty."""
        self.add(Control(tip or key, tip=tip, key=key, activate=action, repeats=repeats))

    def hint(self, rect: Rect, tip: str) -> None:
        """A tooltip on something that is only read."""
        self.add(Control(tip, rect, tip))

    def hovered(self, control: Control) -> bool:
        return control.id == self._hovered

    def pointer_on(self, control: Control) -> Pixel | None:
        """Where the mouse is, if it is over this control and nothing covers it."""
        return self.input.position if self.hovered(control) else None

    def icon(self, icon: Icon, centre: Point, size: float = 20, colour: Colour | None = None) -> None:
        image = icon_image(icon, self.px(size), colour or self.colours.text)
        self.surface.blit(image, image.get_rect(center=centre))

    def overlay(self, draw: Action) -> None:
        """Draw something after everything else, such as an open menu."""
        self._overlays.append(draw)

    def block(self) -> list[Control]:
        """Put every control declared so far out of reach, under a dialog or menu, and return them."""
        covered, self._controls, self._uses = self._controls, [], {}
        self._overlays.clear()
        self.pointed_text = self.caret = None
        place_keys(covered)
        return covered

    @contextmanager
    def scrolling(self, id: str, rect: Rect, gap: float = 8) -> Iterator[Space]:
        """Room that scrolls if what is cut from its top turns out taller than `rect`."""
        state, scale = self.input, self.theme.scale
        height = rect.height / scale
        spare = max(0.0, state.extents.get(id, 0.0) - height)
        offset = state.scrolled[id] = min(max(state.scrolled.get(id, 0.0), 0.0), spare)

        def scroll(points: float) -> None:
            state.scrolled[id] += points

        def reveal(part: Rect) -> None:
            scroll((min(0, part.top - rect.top) or max(0, part.bottom - rect.bottom)) / scale)

        def drag(pointer: Pointer) -> None:
            scroll(pointer.moved[1] / scale * (spare + height) / height)

        if spare > 1:
            self.add(Control(id, rect, wheel=lambda _, turn: scroll(-turn * _WHEEL_POINTS)))
        content = Rect(rect.left, rect.top - self.px(offset), rect.width, rect.height)
        space = Space(self, content, gap)
        outer, self._reveal = self._reveal, reveal
        with self.clipped(rect.inflate(self.px(8), 0)):
            yield space
        self._reveal = outer
        state.extents[id] = (space.rest.top - content.top) / scale - gap
        if spare > 1 and height > 0:
            # The bar lies in the panel's margin, so that content keeps its width.
            track = Rect(rect.right + self.px(5), rect.top, self.px(5), rect.height)
            thumb = track.copy()
            thumb.height = max(self.px(24), round(rect.height * height / (spare + height)))
            thumb.top += round((track.height - thumb.height) * offset / spare)
            self.box(track, self.colours.raised, 3)
            self.box(thumb, self.colours.muted, 3)
            self.add(Control(f"{id} scroll bar", track.inflate(self.px(8), 0), drag=drag))

    def finish(self) -> None:
        """Draw what lies on top, and hand the controls to the input."""
        if not self._overlays:
            self.input.open_menu = None
        while self._overlays:
            self._overlays.pop(0)()
        state = self.input
        place_keys(self._controls)
        state.controls, state.caret = self._controls, self.caret
        # Controls refer to this frame. Were it to keep them, only the garbage collector could free it.
        self._controls = []
        if self.caret is None:
            state.composing = ""
        elif state.composing:
            self._draw_composition(state.composing, self.caret)
        if (focused := state.named(state.focus)) and focused.rect:
            self.box(focused.rect.inflate(self.px(6), self.px(6)), self.colours.accent, 11, outline=2)
        if state.pointer is None:
            self._explain(state.named(self._hovered or None))

    def _draw_composition(self, text: str, caret: Rect) -> None:
        """Underlined, and over the field, since it is not yet part of the text."""
        card = caret.move_to(width=self.measure(text, HEADING)).clamp(self.surface.get_rect())
        self.box(card, self.colours.raised, 0)
        self.text(text, card.midleft, size=HEADING)
        self.box(card.move_to(height=self.px(2), bottom=card.bottom), self.colours.accent, 0)

    def _explain(self, hovered: Control | None) -> None:
        """The tooltip of the symbol or control under the mouse."""
        state, tip, near = self.input, "", Rect(self.input.position, (0, self.px(20)))
        if hovered and hovered.tip and hovered.rect:
            tip = hovered.tip + (f"  ({key_label(hovered.key)})" if hovered.key else "")
            near = hovered.rect if hovered.rect.height < self.px(80) else near
        if symbol := self._pointed_symbol():
            near, meaning = symbol
            tip = f"{meaning}\n{tip}" if tip and hovered and hovered.pressable else meaning
        # It leaves once it has been read: a lecturer's mouse rests wherever it was last used.
        if not tip or not 0 <= state.still_for < _TIP_DELAY + _TIP_SECONDS + len(tip) / _LETTERS_A_SECOND:
            return
        if symbol:
            self.surface.fill(self.colours.accent, (near.bottomleft, (near.width, self.px(2))))
        if state.still_for > _TIP_DELAY:
            # A symbol's number stands beside it or beneath it, so its tip goes above.
            self._draw_tip(tip, near, above=symbol is not None)

    def _pointed_symbol(self) -> tuple[Rect, str] | None:
        """Where it is, and what it means."""
        line = self.pointed_text
        if line is None or line.notation == "verbatim":
            return None
        for term in terms_in(line.text, line.notation == "formula" or line.face == "mono"):
            left, right = (text_width(line.text[:end], line.face, line.pixels) for end in term[:2])
            place = Rect(line.rect.left + left, line.rect.top, right - left, line.rect.height)
            if place.inflate(self.px(8), 0).collidepoint(self.mouse):
                return None if is_borrowed(term, line.text, self.own_words()) else (place, term.meaning)
        return None

    def _draw_tip(self, text: str, near: Rect, above: bool) -> None:
        margin, window = self.px(9), self.surface.get_rect()
        width = min(self.measure(text, SMALL), self.px(380))
        words = Rect(0, 0, width, self.paragraph_height(text, width, SMALL))
        card = words.inflate(2 * margin, 2 * margin)
        card.midtop = (self.mouse[0], near.bottom + margin)
        if card.bottom > window.bottom or (above and near.top - margin - card.height >= window.top):
            card.bottom = near.top - margin
        card.clamp_ip(window.inflate(-margin, -margin))
        words.center = card.center
        self.box(card, self.colours.text, 8)
        self.paragraph(text, words, size=SMALL, colour=self.colours.panel)
