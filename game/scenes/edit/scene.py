"""Lays out the editor: the board with what is wrong above it, the tools below, and the panel beside."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from pygame import Rect

from game.scenes.base import Scene
from game.scenes.board_area import board_area
from game.scenes.edit.board_editor import BoardEditor
from game.scenes.edit.checker import Checker
from game.scenes.edit.graph_editor import GraphEditor
from game.scenes.edit.policy_editor import PolicyEditor
from game.scenes.edit.tools import Editor
from game.scenes.edit.world_panel import WorldPanel
from game.scenes.rule_controls import rule_control, rule_names
from game.ui import icons
from game.ui.controls import button, segmented, toggle
from game.ui.figures import figure
from game.ui.frame import Ui
from game.ui.input import Pixel
from game.ui.layout import Space, columns
from game.ui.theme import BODY, SMALL
from game.views.frame import Frame
from game.views.world_view import WorldView
from solvers.formats.tables import Table
from solvers.worlds import GraphWorld, World

if TYPE_CHECKING:
    from game.app import App


class EditScene(Scene):
    needs_problem = False
    view: WorldView

    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self.view = WorldView()
        self.checker = Checker(app)
        self.editor: Editor = GraphEditor(self) if isinstance(self.world, GraphWorld) else BoardEditor(self)
        self._tabs = {
            self.editor.tab: self.editor.draw_panel,
            "Rules": self._draw_rules,
            "World": WorldPanel(self).draw,
        }
        self._policy_editor = PolicyEditor(self)
        if hasattr(self.world, "policies"):
            self._tabs[PolicyEditor.tab] = self._policy_editor.draw_panel
        self._tab = self.editor.tab

    @property
    def _active_editor(self) -> Editor:
        return self._policy_editor if self._tab == PolicyEditor.tab else self.editor

    def update(self, elapsed: float) -> None:
        self.checker.update()

    def editable_world(self) -> World:
        return self.world

    def view_state(self) -> dict[str, Any]:
        return {"values": self.checker.live}

    def set_view_state(self, state: Mapping[str, Any]) -> None:
        table = Table(dict(state), "the Edit view")
        self.checker.live = table.get("values", bool, True)
        table.finish()

    def _travel(self, step: Callable[[], World]) -> None:
        if self.app.input.held is None:  # not in the middle of a stroke
            self.app.documents.notice_edits()
            self.change_world(step())

    def draw(self, ui: Ui, rect: Rect) -> None:
        regions = self.regions(ui, rect)
        self._draw_board(ui, ui.panel(regions.board, 12))
        self._draw_tools(ui, ui.panel(regions.transport, 13))
        if regions.side:
            self._draw_side(ui, ui.panel(regions.side))

    def _frame(self, time: float) -> Frame:
        checker, world = self.checker, self.world
        focus = None
        if isinstance(self.editor, GraphEditor) and self.editor.state is not None:
            focus = self.editor.world.states.index(self.editor.state)
        marked = [state for flaw in checker.flaws or () for state in flaw.states if checker.flawed is world]
        problem = checker.problem
        optimum = problem.optimum if problem and self._active_editor is self.editor else None
        values, best = (optimum.values, optimum.best) if optimum and checker.has_relief else (None, None)
        return Frame(
            world=world,
            problem=problem,
            time=time,
            values=values,
            policy=best,
            focus=focus,
            marked=marked,
            grid_lines=True,
        )

    def _draw_board(self, ui: Ui, rect: Rect) -> None:
        space, editor, view = Space(ui, rect, gap=6), self._active_editor, self.view
        status, footer = space.top(0 if ui.bare else 38), space.bottom(26)
        area, world, hatch = space.rest, self.world, self.checker.hatch
        view.draw(ui, area, self._frame(ui.time))
        control = board_area(ui, area, view)
        control.press, control.drag, control.release = editor.press, editor.drag, editor.release
        hover = ui.pointer_on(control)
        with ui.clipped(area.inflate(ui.px(8), ui.px(8))):
            if hatch and not isinstance(world, GraphWorld) and hatch.cells.shape == world.cells.shape:
                hatch.draw(ui, view.camera)
            editor.draw_over(ui, area, hover)
        if not ui.bare:
            self._draw_status(ui, status)
        self._draw_footer(ui, footer, hover)

    def _draw_status(self, ui: Ui, rect: Rect) -> None:
        row, checker, colours = Space(ui, rect), self.checker, ui.colours
        if checker.flaws is None:
            text = (
                "Compiling the engine, on the first launch only…"
                if self.app.kernels.compiling
                else "Checking…"
            )
            ui.text(text, rect.midleft, colour=colours.muted)
            return
        sign = row.left(24).center
        if not checker.flaws:
            ui.icon(icons.CHECK, sign, 22, colours.good)
            ui.text(self._summary(), row.rest.midleft, colour=colours.muted, width=row.rest.width)
            return
        if checker.flaws[0].mend:
            place, mend = row.right(70).inflate(0, -ui.px(6)), checker.flaws[0].mend
            tip = checker.flaws[0].cure
            button(
                ui, place, "Fix", lambda: self.change_world(mend(self.world)), tip=tip, key="x", primary=True
            )
        text = " ".join(flaw.text for flaw in checker.flaws)
        ui.icon(icons.WARNING, sign, 22, colours.bad)
        size = BODY if ui.measure(text) <= row.rest.width else SMALL
        ui.paragraph(text, row.rest, size=size, colour=colours.bad, middle=True)
        ui.hint(row.rest, text)

    def _summary(self) -> str:
        problem = self.checker.problem
        if self.checker.live and self.session.solving_for() > 0.4:
            return "Solving…"
        if problem is None:
            return "No problems found."
        value = float(problem.optimum.values[problem.model.starts].mean())
        return f"At best, the start is worth {figure(value, 2)}.   States: {len(problem.model.terminal):,}"

    def _draw_footer(self, ui: Ui, rect: Rect, hover: Pixel | None) -> None:
        row, checker = Space(ui, rect, gap=14), self.checker
        tip = "Solve the world as you draw, and show its values and best moves"
        if self._active_editor is self.editor:
            change = partial(setattr, checker, "live")
            toggle(ui, row.right(162), "Optimal values", checker.live, change, tip=tip, key="v")
        if self.view.scale:
            self.view.legend(ui, row.left(230).inflate(0, -ui.px(6)))
        caption = self._active_editor.caption(hover)
        ui.text(caption, row.rest.center, "center", size=SMALL, colour=ui.colours.muted, width=row.rest.width)

    def _draw_tools(self, ui: Ui, rect: Rect) -> None:
        row, history = Space(ui, rect, gap=6), self.app.documents.history
        for label, step, key, icon, possible in (
            ("Redo", history.redo, "ctrl+y|ctrl+shift+z", icons.REDO, history.can_redo),
            ("Undo", history.undo, "ctrl+z", icons.UNDO, history.can_undo),
        ):
            place = row.right(100 if rect.width > ui.px(1150) else 44)
            button(
                ui,
                place,
                label,
                partial(self._travel, step),
                key=key,
                icon=icon,
                enabled=possible,
                repeats=True,
            )
        row.right(12)
        self._active_editor.draw_tools(ui, row)
        ui.shortcut("ctrl+n", "A new world", self.app.documents.ask_for_new)

    def _draw_side(self, ui: Ui, rect: Rect) -> None:
        space, documents = Space(ui, rect, gap=12), self.app.documents
        new, open_, save = columns(ui, space.bottom(36), 3)
        segmented(
            ui,
            space.top(36),
            "Panel",
            {name: name for name in self._tabs},
            self._tab,
            partial(setattr, self, "_tab"),
            key="p",
        )
        with ui.scrolling(f"Edit {self._tab}", space.rest) as content:
            self._tabs[self._tab](ui, content)
        button(
            ui,
            new,
            "New…",
            documents.ask_for_new,
            icon=icons.PLUS,
            tip="Blank, or a generated maze, cave or track",
            key="ctrl+n",
        )
        button(ui, open_, "Open…", documents.ask_to_open, icon=icons.FOLDER, key="ctrl+o")
        button(
            ui, save, "Save", documents.save, tip="Save the world", key="ctrl+s", primary=documents.unsaved
        )

    def _draw_rules(self, ui: Ui, space: Space) -> None:
        for name in rule_names(self):
            rule_control(ui, space.top(), self, name)
