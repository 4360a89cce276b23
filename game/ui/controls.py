"""Buttons and choices. Each draws itself and says what to call when it is used."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple, TypeVar

from pygame import Rect

from game.ui import icons
from game.ui.frame import Ui
from game.ui.icons import Icon
from game.ui.input import Action, Control, key_label
from game.ui.layout import ROW, Space
from game.ui.theme import BODY, DARK, SMALL, mix

Option = TypeVar("Option")

_GROUP_HEADING = 26  # points


def button_width(ui: Ui, label: str, icon: Icon | None = None) -> float:
    """In points, for `Space.left` and `Space.right`."""
    return ui.measure(label, BODY) / ui.theme.scale + (52 if icon else 28)


def button(
    ui: Ui,
    rect: Rect,
    label: str,
    action: Action,
    *,
    tip: str = "",
    key: str = "",
    icon: Icon | None = None,
    primary: bool = False,
    selected: bool = False,
    enabled: bool = True,
    quiet: bool = False,
    repeats: bool = False,
    id: str = "",
) -> None:
    """With no room for the label, the icon stands alone. A quiet button has no plate until hovered."""
    if ui.bare:
        return
    colours, use = ui.colours, action if enabled else None
    control = ui.add(Control(label, rect or None, tip or label, key, use, repeats=repeats, id=id))
    if not rect:
        return
    hovered = enabled and ui.hovered(control)
    alone = icon is not None and rect.width < min(ui.px(button_width(ui, label, icon) - 16), 2 * rect.height)
    ink = colours.text if enabled else mix(colours.muted, colours.panel, 0.45)
    if primary and enabled:
        ui.has_main_button = True
        ink = DARK.on_accent  # yellow in both themes, since here it is a fill and not an ink
        ui.box(rect, mix(DARK.accent, DARK.text, 0.3 * hovered), 99 if alone else 9)
    elif hovered or selected or not quiet:
        ui.box(rect, colours.hover if hovered or selected else colours.raised, 9)
        ui.box(rect, colours.edge, 9, outline=1)
    if selected:
        ui.box(rect, colours.blue, 9, outline=2)  # the accent is for the keyboard's focus
    if icon and alone:
        ui.icon(icon, rect.center, 0.58 * rect.height / ui.theme.scale, ink)
        return
    indent = ui.px(24) if icon else 0
    at = (rect.centerx + indent / 2, rect.centery)
    room = rect.width - indent - ui.px(10)
    words = ui.text(label, at, "center", size=(BODY, SMALL), colour=ink, width=room)
    if not (tip or key) and ui.measure(label, SMALL) <= room:
        control.tip = ""  # it would only repeat the label, over whatever lies below
    if icon:
        ui.icon(icon, (words.left - ui.px(14), rect.centery), 18, ink)


def toggle_width(ui: Ui, label: str) -> float:
    return ui.measure(label) / ui.theme.scale + 46


def toggle(
    ui: Ui,
    rect: Rect,
    label: str,
    on: bool,
    change: Callable[[bool], object],
    *,
    tip: str = "",
    key: str = "",
    id: str = "",
) -> None:
    if ui.bare:
        return
    colours = ui.colours
    control = ui.add(Control(label, rect or None, tip or label, key, lambda: change(not on), id=id))
    if not rect:
        return
    switch = Rect(0, 0, ui.px(36), ui.px(20)).move_to(midright=rect.midright)
    ui.box(switch, colours.blue if on else colours.line, 99)
    knob_x = switch.right - ui.px(10) if on else switch.left + ui.px(10)
    ui.disc((knob_x, switch.centery), 7, colours.panel if on else colours.muted)
    ink = colours.text if on or ui.hovered(control) else colours.muted
    ui.text(label, rect.midleft, colour=ink, width=rect.width - ui.px(44))


def _neighbour(options: Mapping[Option, str], value: Option, by: int) -> Option:
    order = list(options)
    return order[(order.index(value) + by) % len(order)] if value in options else order[0]


def segmented_width(ui: Ui, options: Mapping[Option, str]) -> float:
    return sum(ui.measure(label) / ui.theme.scale + 22 for label in options.values()) + 6


def segmented(
    ui: Ui,
    rect: Rect,
    name: str,
    options: Mapping[Option, str],
    value: Option,
    change: Callable[[Option], object],
    *,
    tips: Mapping[Option, str] | None = None,
    key: str = "",
    id: str = "",
) -> None:
    """A few options side by side, also used as tabs. Its key moves to the next. Too narrow, it drops down."""
    if ui.bare:
        return

    def move(across: int, down: int) -> None:
        change(_neighbour(options, value, across + down))

    if not rect:
        ui.shortcut(key, f"{name}: next", partial(move, 1, 0))
        return
    colours, inner = ui.colours, rect.inflate(-ui.px(6), -ui.px(6))
    size = BODY if ui.px(segmented_width(ui, options) - 6 * len(options)) <= rect.width else SMALL
    widths = [ui.measure(label, size) for label in options.values()]
    padding = (inner.width - sum(widths)) / len(widths)
    if padding < ui.px(8):
        dropdown(ui, rect, name, options, value, change, key=key, id=id)
        return
    id = id or name
    ui.box(rect, colours.background, 10)
    left = float(inner.left)
    for (option, label), width in zip(options.items(), widths, strict=True):
        part = Rect(round(left), inner.top, round(width + padding), inner.height)
        left += width + padding
        tip = (tips or {}).get(option, name) + (f"  ({key_label(key)})" if key else "")
        control = ui.add(
            Control(label, part, tip, click=partial(lambda o, _: change(o), option), id=f"{id}/{option}")
        )
        if option == value:
            ui.box(part, colours.hover, 8)
        lit = option == value or ui.hovered(control)
        ui.text(label, part.center, "center", size=size, colour=colours.text if lit else colours.muted)
    ui.add(Control(name, rect, nudge=move, id=id))
    if key:
        ui.shortcut(key, f"{name}: next", partial(move, 1, 0))


class MenuItem(NamedTuple):
    label: str
    action: Action
    key: str = ""  # shown only: declare the shortcut itself outside the menu
    checked: bool = False
    id: str = ""  # by default the label
    group: str = ""  # the heading that it stands under. A menu with headings has two columns


def dropdown(
    ui: Ui,
    rect: Rect,
    name: str,
    options: Mapping[Option, str],
    value: Option,
    change: Callable[[Option], object],
    *,
    tip: str = "",
    key: str = "",
    id: str = "",
    fixed: bool = False,
    groups: Mapping[Option, str] | None = None,
) -> None:
    """A `fixed` one is hidden but for its choice, which stands as a heading."""
    if rect and (ui.bare or fixed):
        ui.text(options.get(value, name), rect.midleft, size=(BODY, SMALL), face="bold", width=rect.width)
        rect = Rect()
    if ui.bare:
        return
    control = ui.add(Control(name, rect or None, tip or name, key, id=id))
    items = [
        MenuItem(
            label,
            partial(change, option),
            "",
            option == value,
            f"{control.id}/{option}",
            (groups or {}).get(option, ""),
        )
        for option, label in options.items()
    ]
    control.nudge = lambda across, down: change(_neighbour(options, value, across + down))
    attach_menu(ui, control, items, f"{control.id}/{value}" if value in options else None)
    if not rect:
        return
    ui.box(rect, ui.colours.hover if ui.hovered(control) else ui.colours.raised, 9)
    ui.box(rect, ui.colours.edge, 9, outline=1)
    label, room = options.get(value, name), rect.width - ui.px(42)
    ui.text(label, (rect.left + ui.px(12), rect.centery), size=(BODY, SMALL), face="bold", width=room)
    ui.icon(icons.DOWN, (rect.right - ui.px(18), rect.centery), 20, ui.colours.muted)


def menu_button(
    ui: Ui, rect: Rect, label: str, items: Sequence[MenuItem], *, icon: Icon | None = None, key: str = ""
) -> None:
    if ui.bare:
        return
    button(ui, rect, label, lambda: None, icon=icon, key=key)
    attach_menu(ui, ui.last_control, items)


def attach_menu(ui: Ui, control: Control, items: Sequence[MenuItem], first: str | None = None) -> None:
    """Make using a control open a menu beside it. The keyboard starts on the id `first`, or at the top."""
    state, id, window = ui.input, control.id, ui.surface.get_rect()
    anchor = control.rect or Rect(window.centerx - ui.px(120), ui.px(60), ui.px(240), 0)  # if it is hidden

    def open_menu() -> None:
        state.open_menu = id
        if state.pointer is None and not anchor.collidepoint(state.position):
            state.focus = first or items[0].id or items[0].label

    control.activate = open_menu if items else None
    if state.open_menu == id:
        ui.overlay(partial(_draw_menu, ui, id, anchor, items))


def _draw_menu(ui: Ui, id: str, anchor: Rect, items: Sequence[MenuItem]) -> None:
    colours, state, window = ui.colours, ui.input, ui.surface.get_rect().inflate(-ui.px(12), -ui.px(12))

    def close(then: Action | None = None) -> None:
        state.open_menu = state.focus = None
        if then:
            then()

    ui.block()
    ui.add(Control("Close the menu", ui.surface.get_rect(), press=lambda _: close()))
    ui.shortcut("escape", "", close)
    ui.shortcut("down", "", partial(state.move_focus, 1))
    ui.shortcut("up", "", partial(state.move_focus, -1))
    widest = max(
        ui.measure(item.label) + ui.measure(item.key and key_label(item.key), SMALL) for item in items
    )
    groups = [list(group) for _, group in groupby(items, lambda item: item.group)]
    split = min(
        range(len(groups), 0, -1), key=lambda at: max(_height(ui, groups[:at]), _height(ui, groups[at:]))
    )
    columns = [each for each in (groups[:split], groups[split:]) if each]
    width = max(anchor.width, len(columns) * (widest + ui.px(84 if len(columns) == 1 else 50)))
    height = max(_height(ui, column) for column in columns)
    menu = Rect(anchor.left, anchor.bottom + ui.px(4), 0, 0)
    menu.size = min(width, window.width), min(height + ui.px(14), window.height)
    if menu.bottom > window.bottom:
        menu.bottom = anchor.top - ui.px(4)
    menu.clamp_ip(window)
    ui.box(menu, colours.raised, 11)
    ui.box(menu, colours.line, 11, outline=1)
    with ui.scrolling(f"{id} menu", menu.inflate(-ui.px(12), -ui.px(12)), gap=0) as whole:
        area = whole.top(height / ui.theme.scale)
        for index, column in enumerate(columns):
            across = area.width // len(columns)
            space = Space(ui, Rect(area.left + index * across, area.top, across, area.height), gap=0)
            for group in column:
                if heading := group[0].group:
                    at = space.top(_GROUP_HEADING).move(ui.px(8), ui.px(2)).midleft
                    ui.text(heading, at, size=SMALL, face="bold", colour=colours.muted)
                for item in group:
                    _draw_item(ui, space.top(), item, partial(close, item.action))


def _height(ui: Ui, groups: Sequence[Sequence[MenuItem]]) -> int:
    return sum(len(group) * ui.px(ROW) + ui.px(_GROUP_HEADING) * bool(group[0].group) for group in groups)


def _draw_item(ui: Ui, row: Rect, item: MenuItem, use: Action) -> None:
    colours = ui.colours
    if ui.hovered(ui.add(Control(item.label, row, activate=use, id=item.id))):
        ui.box(row, colours.hover, 7)
    if item.checked:
        ui.icon(icons.CHECK, (row.left + ui.px(15), row.centery), 16, colours.accent)
    ui.text(item.label, (row.left + ui.px(30), row.centery), width=row.width - ui.px(36))
    if item.key:
        at = (row.right - ui.px(8), row.centery)
        with ui.notation("verbatim"):
            ui.text(key_label(item.key), at, "midright", size=SMALL, colour=colours.muted)


def field(
    ui: Ui, rect: Rect, name: str, text: str, change: Callable[[str], object], *, tip: str = ""
) -> None:
    """Shows a line of text; using it asks for a new one. `change` may raise InputError to ask again."""
    if not rect:
        return
    control = ui.add(Control(name, rect, tip or name, activate=partial(ui.prompt, name, text, change)))
    ui.box(rect, ui.colours.background, 8)
    ui.box(rect, ui.colours.blue if ui.hovered(control) else ui.colours.line, 8, outline=1)
    ink = ui.colours.text if text else ui.colours.muted
    with ui.notation("verbatim"):
        ui.text(text or name, (rect.left + ui.px(10), rect.centery), colour=ink, width=rect.width - ui.px(18))


def progress_bar(ui: Ui, rect: Rect, share: float | None) -> None:
    """A bar along the middle of `rect`. With no share known, a part of it sweeps to and fro."""
    bar = rect.inflate(0, ui.px(6) - rect.height)
    ui.box(bar, ui.colours.raised, 3)
    if share is None:
        left = abs(ui.time * 0.8 % 2 - 1) * bar.width * 0.75
        ui.box(Rect(bar.left + left, bar.top, bar.width / 4, bar.height), ui.colours.blue, 3)
    else:
        ui.box(Rect(bar.topleft, (bar.width * min(max(share, 0), 1), bar.height)), ui.colours.blue, 3)


def card(ui: Ui, rect: Rect, name: str, action: Action, *, tip: str = "", id: str = "") -> Rect:
    """A panel that is chosen as a whole. Returns the room inside it."""
    inside = ui.panel(rect, 12)
    if ui.hovered(ui.add(Control(name, rect, tip or name, activate=action, id=id))):
        ui.box(rect, ui.colours.accent, 14, outline=2)
    return inside
