"""The boards of Compare, each with its algorithm, its settings and how it stands."""

from collections.abc import Callable, Sequence
from functools import partial

from pygame import Rect

from game.scenes.board_area import board_area
from game.scenes.compare.lineup import Lineup
from game.scenes.compare.live_runs import LiveRuns
from game.scenes.compare.panes import Pane
from game.scenes.compare.settings_sheet import settings_sheet
from game.scenes.compare.view_state import LAYERS
from game.ui import icons
from game.ui.controls import button, dropdown, segmented, segmented_width
from game.ui.dialogs import Dialog
from game.ui.frame import Ui
from game.ui.layout import Space, columns, rows
from game.ui.theme import BODY, SMALL, Colour
from game.views.charts.chart import series_colours
from game.views.frame import Frame
from game.views.presenters import experience_presenter
from solvers.experiments.lineups import ALGORITHMS, MOST, Entrant, differences
from solvers.worlds import World

_ONE_ROW_FROM = 520  # points of width from which a pane's status fits beside its algorithm
_TRIMMINGS = 76  # points of a pane's height that are not board


class Boards:
    def __init__(self, runs: LiveRuns, show: Callable[[Dialog], None], layer: str) -> None:
        self.layer = layer
        self._runs, self._show = runs, show

    def draw(self, ui: Ui, rect: Rect, world: World, *, by_tick: bool) -> None:
        space, runs = Space(ui, rect, gap=8), self._runs
        footer, frames = space.bottom(44), [self._frame(pane, ui.time, by_tick) for pane in runs.panes]
        _draw_panes(ui, space.rest, runs.panes, frames, runs.lineup, partial(self._show_settings, world))
        self._draw_footer(ui, ui.panel(footer, 6), world)

    def _frame(self, pane: Pane, time: float, by_tick: bool) -> Frame:
        problem = pane.timeline.run.problem
        frame = Frame(world=problem.world, problem=problem, time=time, scale=self._runs.scale)
        return pane.filled(frame, self.layer == "q" and pane.view.detailed, by_tick)

    def _show_settings(self, world: World, index: int) -> None:
        self._show(settings_sheet(self._runs.lineup, index, lambda: self._runs.panes, world.gamma))

    def _draw_footer(self, ui: Ui, rect: Rect, world: World) -> None:
        bar, lineup, panes = Space(ui, rect), self._runs.lineup, self._runs.panes
        place, add = ui.room("algorithm", bar).right(110), partial(lineup.add, world.own_learners)
        has_room = len(lineup.entrants) < MOST
        button(ui, place, "Add a pane", add, key="a", enabled=has_room, tip="Add an algorithm")
        tabular = [pane for pane in panes if not pane.remark]
        if not tabular:
            rest, muted = bar.rest.inflate(-ui.px(16), 0), ui.colours.muted
            ui.text(panes[0].remark, rest.midleft, size=(BODY, SMALL), colour=muted, width=rest.width)
            return
        place = ui.room("layers", bar).right(segmented_width(ui, LAYERS) + 12)
        segmented(ui, place, "Layer", LAYERS, self.layer, partial(setattr, self, "layer"), key="l")
        tabular[0].view.legend(ui, bar.left(min(330, bar.rest.width / ui.theme.scale)))


def _draw_panes(
    ui: Ui,
    rect: Rect,
    panes: Sequence[Pane],
    frames: Sequence[Frame],
    lineup: Lineup,
    show_settings: Callable[[int], None],
) -> None:
    notes = differences([pane.entrant for pane in panes])
    problem = panes[0].timeline.run.problem
    titles = {name: each.title for name, each in ALGORITHMS.items() if Entrant(name).suits(problem)}
    for index, place in enumerate(_places(ui, rect, len(panes), frames[0].world)):
        pane, colour, name = panes[index], series_colours(ui.colours)[index], f"pane {index + 1}"
        space = Space(ui, ui.panel(place, 8), gap=4)
        header = Space(ui, space.top(30), gap=5)
        ui.box(header.left(7), colour, 3)
        listed = index < len(lineup.entrants)  # a removed pane is drawn until the new race is ready
        label, show = f"Settings of {name}", partial(show_settings, index)
        place = ui.room("settings", header).right(34)
        button(ui, place, label, show, icon=icons.TUNE, key="qwed"[index], enabled=listed)
        wide = header.rest.width > ui.px(_ONE_ROW_FROM)
        chooser, choose = header.left(250) if wide else header.rest, partial(lineup.change_algorithm, index)
        dropdown(
            ui,
            chooser,
            f"Algorithm of {name}",
            titles,
            pane.entrant.algorithm,
            choose,
            fixed=not ui.shows("algorithm"),
        )
        status = header.rest.inflate(-ui.px(10), 0) if wide else space.bottom(20)
        _draw_status(ui, status, pane, notes[index], colour)
        pane.view.draw(ui, space.rest, frames[index])
        board_area(ui, space.rest, pane.view)
        if pane.trouble:
            ui.veil(space.rest, ui.colours.panel, 0.9)
            ui.paragraph(pane.trouble, space.rest.inflate(-ui.px(20), 0), centred=True, middle=True)


def _places(ui: Ui, rect: Rect, count: int, world: World) -> list[Rect]:
    """Equal panes, in as many columns as leaves the boards largest."""
    presenter = experience_presenter(world)
    high, wide = presenter.proportions if presenter else world.shape or (3, 4)

    def cell_size(across: int) -> float:
        height = rect.height / -(-count // across) - ui.px(_TRIMMINGS - 24 * (across == 1))
        cramped = rect.width / across < ui.px(230)  # for an algorithm's name
        return 0 if cramped and across > 1 else min((rect.width / across - ui.px(24)) / wide, height / high)

    across = max(range(1, count + 1), key=cell_size)
    strips = rows(ui, rect, -(-count // across))
    places = [part for strip in strips for part in columns(ui, strip, across)][:count]
    spare = strips[-1].right - places[-1].right
    return [place.move(spare // 2 * (place.top == strips[-1].top), 0) for place in places]


def _draw_status(ui: Ui, rect: Rect, pane: Pane, note: str, colour: Colour) -> None:
    standing = pane.standing()
    size = BODY if ui.measure(f"{note}      {standing}") <= rect.width else SMALL
    used = ui.text(note, rect.midleft, size=size, face="bold", colour=colour, width=rect.width // 2)
    ink = ui.colours.bad if pane.trouble else ui.colours.good if pane.timeline.done else ui.colours.text
    room = rect.width - used.width
    ui.text(standing, rect.midright, "midright", size=size, colour=ink, width=room - ui.px(6))
