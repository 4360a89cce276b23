"""The boards of Compare, each with its algorithm, its settings and how it stands."""

from functools import partial
from typing import TYPE_CHECKING, Any

from pygame import Rect

from game.scenes.board_area import board_area
from game.scenes.compare.settings_sheet import show_settings
from game.scenes.estimates import Estimates
from game.services.greedy_curve import GreedyCurve
from game.services.jobs import Jobs
from game.ui import icons
from game.ui.controls import button, dropdown, segmented, segmented_width
from game.ui.figures import brief, figure
from game.ui.frame import Ui
from game.ui.layout import Space, columns, rows
from game.ui.theme import BODY, SMALL
from game.views.charts.chart import series_colours
from game.views.drawing.camera import Gaze
from game.views.frame import Agent, Frame
from game.views.world_view import WorldView
from solvers.experiments.contest import greedy_route
from solvers.experiments.lineups import ALGORITHMS, MOST, Entrant, differences
from solvers.learning import Learner
from solvers.planning import Planner
from solvers.runs.timeline import Timeline
from solvers.runs.units import Unit
from solvers.worlds import GraphWorld, World

if TYPE_CHECKING:
    from game.scenes.compare.scene import CompareScene

LAYERS = {"values": "Values", "q": "Q"}

_TITLES = {name: algorithm.title for name, algorithm in ALGORITHMS.items()}
_ONE_ROW_FROM = 520  # points of width from which a pane's status fits beside its algorithm
_TRIMMINGS = 76  # points of a pane's height that are not board


class Pane:
    def __init__(self, entrant: Entrant, timeline: Timeline[Any], gaze: Gaze, jobs: Jobs) -> None:
        self.entrant, self.timeline, self.view = entrant, timeline, WorldView(gaze)
        self.greedy = GreedyCurve(timeline, jobs) if entrant.learns else None
        self.estimates = Estimates(jobs, timeline.run) if entrant.learns else None

    def update(self, elapsed: float) -> None:
        if self.greedy and self.estimates:
            self.greedy.update()
            run, revision = self.timeline.run, self.timeline.revision
            self.estimates.update(run, elapsed, revision, arrows=self.view.detailed, marks=False)


def draw_panes(ui: Ui, rect: Rect, scene: "CompareScene") -> None:
    space = Space(ui, rect, gap=8)
    footer = space.bottom(44)
    notes = differences([pane.entrant for pane in scene.panes])
    for index, place in enumerate(_places(ui, space.rest, len(scene.panes), scene.world)):
        _draw_pane(ui, place, scene, index, notes[index])
    bar = Space(ui, ui.panel(footer, 6))
    room = len(scene.entrants) < MOST
    button(ui, bar.right(110), "Add a pane", scene.add_entrant, key="a", enabled=room, tip="Add an algorithm")
    choose = partial(setattr, scene, "layer")
    segmented(ui, bar.right(segmented_width(ui, LAYERS) + 12), "Layer", LAYERS, scene.layer, choose, key="l")
    scene.panes[0].view.legend(ui, bar.left(min(330, bar.rest.width / ui.theme.scale)))


def _places(ui: Ui, rect: Rect, count: int, world: World) -> list[Rect]:
    """Equal panes, in as many columns as leaves the boards largest."""
    high, wide = (3, 4) if isinstance(world, GraphWorld) else world.cells.shape

    def cell_size(across: int) -> float:
        height = rect.height / -(-count // across) - ui.px(_TRIMMINGS - 24 * (across == 1))
        cramped = rect.width / across < ui.px(230)  # for an algorithm's name
        return 0 if cramped and across > 1 else min((rect.width / across - ui.px(24)) / wide, height / high)

    across = max(range(1, count + 1), key=cell_size)
    strips = rows(ui, rect, -(-count // across))
    places = [part for strip in strips for part in columns(ui, strip, across)][:count]
    spare = strips[-1].right - places[-1].right
    return [place.move(spare // 2 * (place.top == strips[-1].top), 0) for place in places]


def _draw_pane(ui: Ui, rect: Rect, scene: "CompareScene", index: int, note: str) -> None:
    pane, colour, name = scene.panes[index], series_colours(ui.colours)[index], f"pane {index + 1}"
    space = Space(ui, ui.panel(rect, 8), gap=4)
    header = Space(ui, space.top(30), gap=5)
    ui.box(header.left(7), colour, 3)
    current = index < len(scene.entrants)  # a pane that was just removed is drawn until the new race is ready
    settings = partial(show_settings, scene, index)
    button(
        ui,
        header.right(34),
        f"Settings of {name}",
        settings,
        icon=icons.TUNE,
        key="qwed"[index],
        enabled=current,
    )
    wide = header.rest.width > ui.px(_ONE_ROW_FROM)
    chooser = header.left(250) if wide else header.rest
    choose = partial(scene.change_algorithm, index) if current else lambda _: None
    dropdown(ui, chooser, f"Algorithm of {name}", _TITLES, pane.entrant.algorithm, choose)

    status, standing = header.rest.inflate(-ui.px(10), 0) if wide else space.bottom(20), _standing(pane)
    size = BODY if ui.measure(f"{note}      {standing}") <= status.width else SMALL
    used = ui.text(note, status.midleft, size=size, face="bold", colour=colour, width=status.width // 2)
    ink, room = ui.colours.good if pane.timeline.done else ui.colours.text, status.width - used.width
    ui.text(standing, status.midright, "midright", size=size, colour=ink, width=room - ui.px(6))
    pane.view.draw(ui, space.rest, _frame(pane, scene, ui.time))
    board_area(ui, space.rest, pane.view)


def _frame(pane: Pane, scene: "CompareScene", time: float) -> Frame:
    run = pane.timeline.run
    detailed, wants_q = pane.view.detailed, scene.layer == "q" and pane.view.detailed
    frame = partial(Frame, world=run.problem.world, problem=run.problem, time=time, scale=scene.scale)
    if pane.estimates and isinstance(run, Learner):
        reading = pane.estimates.reading
        return frame(
            values=reading.values,
            q=reading.q if wants_q else None,
            policy=reading.policy,
            agent=Agent(int(run.agent["state"])),
            path=greedy_route(run.problem.model, reading.q),
            untouched=run.in_force("initial_q"),
        )
    assert isinstance(run, Planner)
    by_backup = scene.playback is not None and scene.playback.unit is Unit.TICK and not run.done
    return frame(
        values=run.values(),
        q=run.action_values() if wants_q else None,
        policy=run.arrows() if detailed else None,
        focus=run.last_state() if by_backup else None,
    )


def _standing(pane: Pane) -> str:
    run = pane.timeline.run
    if pane.greedy:
        if (latest := pane.greedy.latest) is None:
            return f"episode {run.round + 1:,}"
        best = latest.grade.optimal_starts == len(latest.grade.starts)
        return f"episode {run.round + 1:,} · " + (
            "optimal" if best else f"greedy {figure(latest.grade.value)}"
        )
    if run.done:
        outcome = "done in" if run.converged() else "not converged after"
        return f"{outcome} {run.tick:,} backups"
    errors = run.curves().means["error"]
    return f"error {brief(errors[-1])}" if len(errors) else "first sweep"
