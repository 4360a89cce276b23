"""A form that is generated from declared keys. Its entries are those of a table in a lesson file."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from pygame import Rect

from game.lessons.editor.editor import LessonEditor
from game.lessons.editor.entries import entry_text, place_text, read_entry, read_number, read_typed_place
from game.lessons.editor.words import WordsDialog
from game.lessons.lesson import Step
from game.lessons.maths import reworded, typeset
from game.ui import icons
from game.ui.controls import MenuItem, button, dropdown, menu_button, toggle
from game.ui.dialogs import Dialog
from game.ui.frame import Ui
from game.ui.input import Control, Pointer
from game.ui.layout import Space, write
from game.ui.theme import BODY, SMALL
from game.views.frame import Frame
from game.views.world_view import WorldView
from solvers.errors import InputError
from solvers.mdp import NOWHERE
from solvers.policies import place_of, read_place, state_at
from solvers.problem import Problem
from solvers.teaching.questions.question import MOST_CHOICES

_WIDTH, _TOP, _LABEL_WIDTH = 440, 52, 112
_READERS: dict[str, Callable[[str], object]] = {
    "text": str.strip,
    "attempt": read_entry,
    "number": read_number,
    "count": partial(read_number, whole=True),
}


class Field(NamedTuple):
    """`shape` is one of a goal's, or "words", "line", "menu", "point" or "choices"."""

    label: str
    shape: str
    meaning: str
    options: Mapping[str, str] | None = None  # each value or name on offer, with its title
    default: Any = None


class Form(Dialog):
    """Whenever its entries make sense they take effect, so the step can be watched as it is written."""

    part: str  # the field of a step that it fills
    kind_key: str  # the entry that decides which others there are

    def __init__(self, editor: LessonEditor, title: str, entries: Mapping[str, Any]) -> None:
        super().__init__(title)
        self.editor, self.original = editor, editor.step
        self._slot = self.part, editor.step.caption, editor.index
        self.entries = editor.unfinished.pop(self._slot, dict(entries))
        self.complaint = ""
        self._applied = False  # whether the entries made sense, and are in the step
        self.preview: list[str] = []  # the first line is its heading. Empty while it is worked out
        self.problem: Problem | None = None  # whose states can be picked
        self._picking: str | None = None
        self._view = WorldView()

    def kinds(self) -> Mapping[str, str]:
        raise NotImplementedError

    def fields(self) -> dict[str, Field]:
        """Those of the chosen kind."""
        raise NotImplementedError

    def filled(self, table: dict[str, Any]) -> Step:
        """The step with these entries. Raises InputError if they make no sense."""
        raise NotImplementedError

    def emptied(self) -> Step:
        raise NotImplementedError

    def work_out(self, step: Step) -> None:
        """Begin to find the preview, or a complaint."""
        raise NotImplementedError

    @property
    def kind(self) -> str:
        return str(self.entries[self.kind_key])

    def set(self, key: str, value: object) -> None:
        """None leaves it out. The entries of other kinds are remembered, in case the author goes back."""
        self.entries[key] = value
        self.refresh()

    def refresh(self) -> None:
        keys = (self.kind_key, *self.fields())
        table = {key: value for key in keys if (value := self.entries.get(key)) not in (None, "")}
        self.complaint, self.preview, self._applied = "", [], False
        try:
            step = self.filled(table)
            reworded(step, typeset)  # two choices that are typed differently may read the same
            self.editor.change(step, self)
            self._applied = True
            self.work_out(step)
        except InputError as error:
            self.complaint = str(error)

    def cancel(self) -> None:
        if not self._applied:
            self.editor.unfinished[self._slot] = self.entries
            self.editor.context.say("The unfinished entries are not in the lesson. They wait in their form.")
        self.close(self.editor.catch_up)

    def _end_with(self, step: Step) -> None:
        self.editor.change(step, self)
        self.close(self.editor.catch_up)

    def make_room(self, ui: Ui, window: Rect) -> Rect:
        space = Space(ui, window.inflate(-ui.px(12), -ui.px(12)), gap=0)
        space.top(_TOP - 6)
        card = space.right(_WIDTH)
        self._draw_board(ui, space.rest)
        return card

    def _place_keys(self) -> list[str]:
        return [key for key, each in self.fields().items() if each.shape in ("place", "places")]

    def _places(self, key: str) -> list[Any]:
        given = self.entries.get(key)
        listed = given if self.fields()[key].shape == "places" else [given]
        return [read_place(each, key) for each in listed or () if each is not None]

    def _draw_board(self, ui: Ui, room: Rect) -> None:
        """The scene's own board takes the clicks if all of it is in sight. Otherwise the form draws one."""
        keys, problem, scene = self._place_keys(), self.problem, self.editor.scenes.shown
        self._picking = self._picking if self._picking in keys else next(iter(keys), None)
        if not (keys and problem and problem.has_model):
            return
        view, board = (scene.view, scene.board_rect) if scene else (None, None)
        if not (view and board and view.problem is problem and board.right <= room.right + ui.px(12)):
            top = self.editor.scene_top or room.top
            view, board = self._view, Rect(room.left, top, room.width - ui.px(6), room.bottom - top)
            ui.surface.fill(ui.colours.background, board.inflate(ui.px(12), ui.px(4)))
            view.draw(ui, ui.panel(board), Frame(world=problem.world, problem=problem))
        self.board_view = view
        ui.add(Control("Pick on the board", board, click=partial(self._pick, view, problem)))
        with ui.clipped(board), ui.notation("verbatim"):
            for key in keys:
                for number, place in enumerate(places := self._places(key), 1):
                    if (state := state_at(problem, place)) != NOWHERE:
                        label = self.fields()[key].label + (f" {number}" if len(places) > 1 else "")
                        _mark(ui, view, state, label, key == self._picking)

    def _pick(self, view: WorldView, problem: Problem, pointer: Pointer) -> None:
        if (key := self._picking) is None or (state := view.state_at(pointer.at)) is None:
            return
        place, places, keys = place_of(problem, state), self._places(key), self._place_keys()
        if self.fields()[key].shape == "places":
            self.set(key, _toggled(places, place))
            return
        following = keys[(keys.index(key) + 1) % len(keys)]
        self._picking = following if self.fields()[following].shape == "place" else key
        self.set(key, place)

    def fill(self, ui: Ui, rect: Rect) -> None:
        space = Space(ui, rect)
        footer = Space(ui, space.bottom(38))
        button(
            ui,
            footer.right(96),
            "OK",
            self.cancel,
            key="return|ctrl+return",
            primary=True,
            enabled=self._applied,
        )
        button(ui, footer.right(96), "Cancel", partial(self._end_with, self.original))
        if getattr(self.original, self.part):
            button(ui, footer.left(96), "Remove", lambda: self._end_with(self.emptied()))
        self._draw_preview(ui, space.bottom(112))
        dropdown(ui, space.top(), "Kind", self.kinds(), self.kind, partial(self.set, self.kind_key))
        with ui.scrolling(f"{self.part} form", space.rest, gap=6) as rows:
            for key, about in self.fields().items():
                self._draw_field(ui, rows, key, about)

    def _draw_preview(self, ui: Ui, rect: Rect) -> None:
        colours = ui.colours
        ui.box(rect, colours.background, 9)
        heading, *lines = [self.complaint] if self.complaint else self.preview or ["Working it out…"]
        ink = colours.bad if self.complaint else colours.good if self.preview else colours.muted
        with ui.scrolling("Outcome", rect.inflate(-ui.px(20), -ui.px(14)), gap=2) as space:
            write(ui, space, heading, BODY, ink)
            for line in lines:
                write(ui, space, line, SMALL)

    def _draw_field(self, ui: Ui, rows: Space, key: str, about: Field) -> None:
        given, change = self.entries.get(key), partial(self.set, key)
        value, label, tip = about.default if given is None else given, about.label, about.meaning
        if about.shape == "switch":
            toggle(ui, rows.top(), label, bool(value), change, tip=tip)
            return
        width = rows.rest.width - ui.px(_LABEL_WIDTH + 28)
        height = ui.paragraph_height(typeset(value or ""), width) + ui.px(10) if about.shape == "words" else 0
        row = Space(ui, rows.top_pixels(max(height, ui.px(32))))
        name = row.left(_LABEL_WIDTH)
        ui.text(
            label,
            (name.left, name.top + ui.px(16)),
            colour=ui.colours.muted,
            size=(BODY, SMALL),
            width=name.width,
        )
        ui.hint(name, tip)
        match about.shape:
            case "words" | "line":
                self._draw_words(ui, row.rest, label, value or "", change, about)
            case "menu":
                dropdown(
                    ui, row.rest, label, about.options or {"": "None here"}, value or "", change, tip=tip
                )
            case "point":
                _more(ui, row, f"Type {label}", partial(ui.prompt, tip, value or "", change))
                options = dict(about.options or {})
                options |= {value: value} if value and value not in options else {}
                dropdown(ui, row.rest, label, options, value or "", change, tip=tip)
            case "place" | "places":
                self._draw_places(ui, row, key, about)
            case "texts":
                self._draw_texts(ui, rows, key, about)
            case "table":
                self._draw_table(ui, rows, row.rest, key, about)
            case "choices":
                self._draw_choices(ui, rows, row.rest)
            case _:
                read = _READERS[about.shape]
                text = (value or "") if isinstance(value, str | None) else entry_text(value, exact=True)
                _typed(ui, row.rest, label, text, lambda new: change(read(new) if new.strip() else None), tip)

    def _draw_words(
        self, ui: Ui, rect: Rect, label: str, text: str, change: Callable[[str], object], about: Field
    ) -> None:
        def ask() -> None:
            is_name, one_line = about.shape == "line", about.shape != "words" or self.part == "goal"
            dialog = WordsDialog(about.meaning, text, change, one_line=one_line, maths=not is_name)
            if text and text == about.default:  # a suggestion, which typing replaces
                dialog.entry.select_all()
            self.editor.context.show(dialog)

        control = ui.add(Control(label, rect, about.meaning, activate=ask))
        _plate(ui, rect, ui.hovered(control))
        shown, ink = (text if about.shape == "line" else typeset(text)), None if text else ui.colours.muted
        ui.paragraph(shown or "Write…", rect.inflate(-ui.px(20), 0), colour=ink, middle=True)

    def _draw_places(self, ui: Ui, row: Space, key: str, about: Field) -> None:
        places, many = self._places(key), about.shape == "places"

        def take(text: str) -> None:
            typed = [read_typed_place(each) for each in re.split(r"\s*;\s*", text.strip()) if each]
            self.set(key, typed if many else next(iter(typed), None))

        words, question = "; ".join(map(place_text, places)), f"{about.meaning}: a name, or row, column"
        button(
            ui,
            row.right(28),
            f"Clear {about.label}",
            partial(take, ""),
            icon=icons.CLOSE,
            quiet=True,
            enabled=bool(places),
        )
        _more(ui, row, f"Type {about.label}", partial(ui.prompt, question, words, take))
        armed = key == self._picking
        shown = words or ("Click the board" if armed else "Pick…")
        button(
            ui,
            row.rest,
            shown,
            partial(setattr, self, "_picking", key),
            tip=about.meaning,
            selected=armed,
            id=about.label,
        )

    def _draw_texts(self, ui: Ui, rows: Space, key: str, about: Field) -> None:
        chosen = [*(self.entries.get(key) or ())]
        for name, title in (about.options or {}).items():
            others = _toggled(chosen, name)
            toggle(
                ui, rows.top(26), title, name in chosen, partial(lambda new, _: self.set(key, new), others)
            )

    def _draw_table(self, ui: Ui, rows: Space, rect: Rect, key: str, about: Field) -> None:
        table, options = dict(self.entries.get(key) or {}), about.options or {}

        def take(name: str, text: str) -> None:
            kept = (
                table | {name: read_entry(text)}
                if text.strip()
                else {k: table[k] for k in table if k != name}
            )
            self.set(key, kept or None)

        def question(name: str) -> str:
            example = ": such as 0.1, 0.5, 0.9, or 0 to 1 by 0.1" if key == "dials" else ""
            return options.get(name, name) + example

        items = [
            MenuItem(title, partial(ui.prompt, question(name), "", partial(take, name)), id=f"{key}/{name}")
            for name, title in options.items()
            if name not in table
        ]
        if items:
            menu_button(ui, rect, f"Add to {about.label.lower()}", items, icon=icons.PLUS)
        for name, value in table.items():
            row = Space(ui, rows.top())
            row.left(8)
            place = row.left(150)
            ui.text(options.get(name, name), place.midleft, size=(BODY, SMALL), width=place.width)
            button(ui, row.right(28), f"Remove {name}", partial(take, name, ""), icon=icons.CLOSE, quiet=True)
            _typed(ui, row.rest, name, entry_text(value), partial(take, name), question(name))

    def _draw_choices(self, ui: Ui, rows: Space, rect: Rect) -> None:
        """`right` is the place of the right one, which outlasts a change of its words."""
        choices = self.entries["choices"]

        def reword(index: int, text: str) -> None:
            choices[index] = text
            self.refresh()

        def remove(index: int) -> None:
            del choices[index]
            right = self.entries.get("right")
            self.set("right", None if right in (None, index) else right - (right > index))

        add = partial(self.set, "choices", [*choices, ""])
        button(ui, rect, "Add a choice", add, icon=icons.PLUS, enabled=len(choices) < MOST_CHOICES)
        for index, (letter, text) in enumerate(zip("ABCDEF", choices, strict=False)):
            row, is_right = Space(ui, rows.top()), index == self.entries.get("right")
            mark, tip = partial(self.set, "right", index), f"Make {letter} the right answer"
            label, icon = (f"{letter} is right", icons.CHECK) if is_right else (letter, None)
            button(
                ui,
                row.left(_LABEL_WIDTH),
                label,
                mark,
                tip=tip,
                icon=icon,
                selected=is_right,
                id=f"right/{letter}",
            )
            button(
                ui, row.right(28), f"Remove {letter}", partial(remove, index), icon=icons.CLOSE, quiet=True
            )
            about = Field(f"Choice {letter}", "choice", f"Choice {letter}")
            self._draw_words(ui, row.rest, about.label, text, partial(reword, index), about)


def _more(ui: Ui, row: Space, name: str, ask: Callable[[], object]) -> None:
    button(ui, row.right(50), "Type", ask, tip=name, quiet=True, id=name)


def _typed(ui: Ui, rect: Rect, name: str, text: str, take: Callable[[str], object], question: str) -> None:
    control = ui.add(Control(name, rect, question, activate=partial(ui.prompt, question, text, take)))
    _plate(ui, rect, ui.hovered(control))
    with ui.notation("verbatim"):
        ink = None if text else ui.colours.muted
        ui.text(
            text or "Type…", (rect.left + ui.px(10), rect.centery), colour=ink, width=rect.width - ui.px(18)
        )


def _plate(ui: Ui, rect: Rect, hovered: bool) -> None:
    ui.box(rect, ui.colours.background, 8)
    ui.box(rect, ui.colours.blue if hovered else ui.colours.line, 8, outline=1)


def _mark(ui: Ui, view: WorldView, state: int, label: str, armed: bool) -> None:
    ink, side = ui.colours.accent if armed else ui.colours.blue, max(round(view.cell_size), ui.px(18))
    ring = Rect(0, 0, side, side).move_to(center=view.centre_of(state))
    ui.box(ring, ink, 8, outline=3)
    tag = Rect(0, 0, ui.measure(label, SMALL, "bold") + ui.px(12), ui.px(20)).move_to(center=ring.midtop)
    ui.box(tag, ink, 6)
    ui.text(label, tag.center, "center", size=SMALL, face="bold", colour=ui.colours.on_accent)


def _toggled(items: Sequence[Any], item: Any) -> list[Any]:
    return [each for each in items if each != item] if item in items else [*items, item]
