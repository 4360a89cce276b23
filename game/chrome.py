"""What surrounds every scene: the top bar, passing messages, and the wait for a scene to be ready."""

from collections.abc import Callable
from functools import partial
from math import sin
from typing import NamedTuple

from pygame import Rect

from game.lessons.answering import guess_keys, mark_question
from game.lessons.bar import draw_bar
from game.lessons.level_bar import draw_level_bar
from game.lessons.manager import LessonManager
from game.scenes import SCENES
from game.scenes.base import GAP, Scene
from game.scenes.manager import SceneManager
from game.services.context import Context
from game.services.level import LEVEL
from game.services.workspace import GALLERY
from game.ui import icons
from game.ui.controls import MenuItem, button, button_width, menu_button, progress_bar, toggle, toggle_width
from game.ui.frame import Ui
from game.ui.input import Action, Control
from game.ui.layout import Space, centred, columns
from game.ui.parts import Shown
from game.ui.theme import BODY, HEADING, SMALL, Colour
from game.views.presenters import presenter_for
from solvers.worlds import World

_BAR_HEIGHT = 48
_NOTICE_PADDING = 24


class _Notice(NamedTuple):
    text: str
    ink: Colour
    dismiss: Action | None = None


class Chrome:
    def __init__(
        self,
        context: Context,
        scenes: SceneManager,
        lessons: LessonManager,
        menu: Callable[[], list[MenuItem]],
    ) -> None:
        self._context, self._scenes, self._lessons, self._menu = context, scenes, lessons, menu

    def draw(self, ui: Ui, notices: bool = True) -> None:
        context = self._context
        self._lessons.tell_scenes()
        ui.surface.fill(ui.colours.background)
        space = Space(ui, ui.surface.get_rect(), gap=0)
        corner = self._top_bar(ui, space.top(_BAR_HEIGHT))
        notice = self._notice(ui) if notices else None
        if notice and _fits(ui, notice, corner):
            _draw_notice(ui, corner, notice)
        elif context.workspace.tab in SCENES:
            _world_label(ui, corner, (self._scenes.shown or context.session).world, context.documents.unsaved)
        ui.share_controls()
        if notice and not _fits(ui, notice, corner):
            width = space.rest.width - 2 * ui.px(GAP)
            height = ui.paragraph_height(notice.text, width - ui.px(_NOTICE_PADDING))
            height = min(height, space.rest.height // 3)
            space.top(GAP)
            _draw_notice(ui, space.top_pixels(height + ui.px(12)).inflate(-2 * ui.px(GAP), 0), notice)
        self._scene_and_lesson(ui, space.rest.inflate(-2 * ui.px(GAP), -2 * ui.px(GAP)))

    def _scene_and_lesson(self, ui: Ui, area: Rect) -> None:
        editor = self._lessons.editor
        lesson = None if editor else self._lessons.shown
        if editor:
            from game.lessons.editor import toolbar  # it came with the editor, and not at the launch

            area = toolbar.draw_above_scene(ui, area, editor, self._lessons.stop_editing)
        if self._context.workspace.tab == LEVEL:
            lesson = None  # a level has its text beside the board
        if lesson and (lesson.step.goal or not lesson.in_its_world):
            ui.shortcut("page down", "Back to the lesson", lesson.resume)
            lesson = None
        if lesson:
            below = Space(ui, area, GAP)
            draw_bar(
                ui, below, lesson, self._lessons.end, self._lessons.edit if self._lessons.can_edit else None
            )
            area = below.rest
        if scene := self._scenes.shown:
            ui.shown, ui.own_words = scene.shown, scene.own_words
            scene.draw(ui, area)
            ui.shown = Shown()  # a dialog is always whole
            if lesson:
                mark_question(ui, scene, lesson)
        elif scene := self._scenes.unsuited:
            scene.draw_unsuited(ui, area)
        else:
            ui.panel(area)
            if self._context.session.fault and self._context.workspace.tab != GALLERY:
                _draw_fault(ui, area, self._context)
            elif self._scenes.waiting_for > 0.15:
                _draw_waiting(ui, area, self._context)
        if lesson:
            guess_keys(ui, lesson)
        if editor:
            toolbar.draw_over_scene(ui, editor)

    def _top_bar(self, ui: Ui, rect: Rect) -> Rect:
        """Returns the room that is left between the tabs and the menu."""
        colours, switch = ui.colours, self._context.switch
        ui.surface.fill(colours.panel, rect)
        space = Space(ui, rect.inflate(-2 * ui.px(GAP), -ui.px(12)), gap=2)
        roomy = rect.width >= ui.px(1200)
        home = space.left(176 if roomy else 40)
        if ui.hovered(ui.add(Control("Gallery", home, "Worlds and lessons", "0", partial(switch, GALLERY)))):
            ui.box(home, colours.raised, 9)
        ui.icon(icons.LOGO, (home.left + ui.px(20), home.centery), 26, icons.LOGO_COLOUR)
        if roomy:
            ui.text("Bellman Arcade", (home.left + ui.px(40), home.centery), face="bold")
        level = self._context.session.level if self._context.workspace.tab == LEVEL else None
        if level:
            draw_level_bar(ui, space, self._context, level, self._lessons.begin)
        for number, (name, entry) in enumerate(() if level else SCENES.items(), start=1):
            tab = space.left(button_width(ui, entry.title))
            choose = partial(switch, name)
            control = Control(entry.title, tab, entry.purpose, str(number), choose, id=f"tab/{name}")
            _draw_tab(ui, tab, ui.add(control), chosen=name == self._context.workspace.tab)
        items = self._menu()
        for item in items:
            ui.shortcut(item.key, item.label, item.action)
        menu_button(ui, space.right(36), "Menu", items, icon=icons.MENU, key="f10")
        space.right(8)
        if (scene := self._scenes.shown) and self._context.workspace.tab in SCENES:
            place, tip = (
                space.right(toggle_width(ui, "Details")),
                "Show all of this tab's controls and numbers",
            )
            toggle(ui, place, "Details", scene.shown.detailed, scene.set_detailed, key="ctrl+i", tip=tip)
            space.right(16)
        space.left(12)
        return space.rest

    def _notice(self, ui: Ui) -> _Notice | None:
        """A fault of the last edit, a passing remark, or word of a slow solve.

        It covers nothing: it takes the place of the world's label or, if too long, a strip of its own.
        """
        scene, message = self._scenes.shown, self._context.messages.remark
        solves = scene is not None and scene.needs_problem
        if self._lessons.opening_for > 0.05:  # it answers a click, so it comes first and at once
            return _Notice("Opening…", ui.colours.blue)
        if solves and self._context.session.fault:
            return _Notice(
                f"{self._context.session.fault} The last world that worked is still shown.", ui.colours.bad
            )
        if message:
            return _Notice(message, ui.colours.blue, partial(self._context.say, ""))
        if solves and self._context.session.solving_for() > 0.4:
            return _Notice("Solving the edited world…", ui.colours.blue)
        if scene and _is_in_a_hurry(scene) and self._context.kernels.still_compiling(scene.kernels):
            return _Notice("Slow until the engine is compiled…", ui.colours.blue)
        return None


def _is_in_a_hurry(scene: Scene) -> bool:
    """Whether it has been asked for more steps than plain Python can make."""
    playback = scene.playback
    if playback is None:
        return False
    return playback.seeking_for > 0.4 or (playback.moving and not playback.can_be_followed())


def _draw_tab(ui: Ui, tab: Rect, control: Control, chosen: bool) -> None:
    colours = ui.colours
    if chosen or ui.hovered(control):
        ui.box(tab, colours.raised, 9)
    if chosen:
        ui.box(
            Rect(0, 0, tab.width - ui.px(26), ui.px(3)).move_to(midbottom=tab.midbottom), colours.accent, 2
        )
    ui.text(control.name, tab.center, "center", face="bold", colour=colours.text if chosen else colours.muted)


def _draw_fault(ui: Ui, rect: Rect, context: Context) -> None:
    space, fault = Space(ui, centred(ui, rect, 620, 200), gap=14), context.session.fault
    ui.text("This world cannot be solved yet", space.top().center, "center", size=HEADING, face="bold")
    words = space.top_pixels(ui.paragraph_height(fault, space.rest.width))
    ui.paragraph(fault, words, colour=ui.colours.muted, centred=True)
    edit, other = columns(ui, centred(ui, space.top(40), 360, 40), 2)
    button(ui, edit, "Fix it in Edit", partial(context.switch, "edit"), primary=True)
    button(ui, other, "Another world", partial(context.switch, GALLERY))


def _draw_waiting(ui: Ui, rect: Rect, context: Context) -> None:
    space, muted = Space(ui, centred(ui, rect, 620, 210), gap=12), ui.colours.muted
    stage = space.top(56)
    for index in range(4):
        x = stage.centerx + ui.px(34) * (index + 1 - ui.time * 2.5 % 1 - 1.5)
        ui.disc((x, stage.centery), 5, muted)
    mouth = icons.chomping(round(22 + 20 * sin(ui.time * 15.7)))
    ui.icon(mouth, (stage.centerx - ui.px(56), stage.centery), 52, icons.LOGO_COLOUR)
    compiling = context.kernels.compiling
    heading = "Compiling the engine" if compiling else f"Preparing {context.session.world.title}"
    ui.text(heading, space.top().center, "center", size=HEADING, face="bold", width=rect.width)
    if compiling:
        ui.text("Each part is compiled once, and kept.", space.top(22).center, "center", colour=muted)
    progress_bar(ui, centred(ui, space.top(12), 240, 12), None)
    button(ui, centred(ui, space.top(36), 120, 36), "Cancel", partial(context.switch, GALLERY), quiet=True)


def _world_label(ui: Ui, rect: Rect, world: World, unsaved: bool) -> None:
    """Two short lines, so that the reward convention is never the part that gets cut."""
    title = world.title + (" (edited)" if unsaved else "")
    above = ui.text(
        title, (rect.right, rect.centery - ui.px(9)), "midright", size=SMALL, face="bold", width=rect.width
    )
    at = (rect.right, rect.centery + ui.px(9))
    below = ui.text(
        presenter_for(world).summary, at, "midright", size=SMALL, colour=ui.colours.muted, width=rect.width
    )
    if world.about:
        ui.hint(above.union(below), world.about)


def _fits(ui: Ui, notice: _Notice, rect: Rect, size: float = SMALL) -> bool:
    width = rect.width - ui.px(_NOTICE_PADDING)
    return width > ui.px(100) and ui.paragraph_height(notice.text, width, size) <= rect.height + ui.px(4)


def _draw_notice(ui: Ui, rect: Rect, notice: _Notice) -> None:
    size = BODY if _fits(ui, notice, rect, BODY) else SMALL
    width = min(ui.measure(notice.text, size) + ui.px(_NOTICE_PADDING), rect.width)
    card = Rect(rect.right - width, rect.top, width, rect.height).inflate(0, ui.px(6))
    ui.box(card, ui.colours.raised, 10)
    ui.box(card, notice.ink, 10, outline=2)
    ui.paragraph(notice.text, card.inflate(1 - ui.px(_NOTICE_PADDING), 0), size=size, middle=True)
    if dismiss := notice.dismiss:
        ui.add(Control("Dismiss", card, click=lambda _: dismiss()))
