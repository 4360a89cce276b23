"""What lies under the cars: a heatmap or the racing lines, worked out in the background."""

from functools import partial
from typing import NamedTuple

import numpy as np
from pygame import Rect

from game.scenes.race.tab import RaceRun
from game.services.cache import BackgroundCache
from game.services.jobs import Jobs
from game.ui.controls import dropdown, segmented, segmented_width
from game.ui.frame import Ui
from game.ui.layout import ROW, Space
from game.ui.theme import Colour, Palette, mix
from game.views.boards.cars import Overlay
from game.views.drawing.scales import ColourScale
from game.views.frame import Frame
from game.views.world_view import WorldView
from solvers.learning.off_policy_mc import OffPolicyMonteCarlo
from solvers.mdp import Floats
from solvers.problem import Problem
from solvers.racetracks.laps import Route, racing_lines
from solvers.racetracks.track_maps import track_maps, velocities

LAYERS = {"track": "Track", "value": "Value", "visits": "Visits", "error": "Error", "lines": "Lines"}
_TIPS = {
    "track": "The bare track",
    "value": "The learned value: minus the moves still to go",
    "visits": "How often the learner has been on each cell",
    "error": "How far the learned values are from the optimal ones",
    "lines": "The greedy line from every start, beside the optimal line",
}
_HEATMAPS = ("value", "visits", "error")
_ONE_ROW_WIDTH = 720
_SECONDS_BETWEEN = 0.2

Velocity = tuple[int, int] | None


class _Picture(NamedTuple):
    heat: Floats | None = None
    scale: ColourScale | None = None
    greedy: tuple[Route, ...] = ()
    optimal: tuple[Route, ...] = ()


def _work_out(run: OffPolicyMonteCarlo, layer: str, velocity: Velocity) -> _Picture:
    """It reads the live tables. A picture taken in mid-update is replaced by the next."""
    if layer == "lines":
        greedy, optimal = (
            racing_lines(run.problem, by) for by in (run.action_values(), run.problem.optimum.policy)
        )
        return _Picture(greedy=tuple(greedy), optimal=tuple(optimal))
    heat = getattr(track_maps(run, velocity), layer)
    if layer == "value":
        return _Picture(heat, ColourScale.of_values(heat))
    return _Picture(heat, ColourScale.of_amounts(heat, log=layer == "visits"))


def velocity_options(problem: Problem) -> dict[Velocity, str]:
    return dict([(None, "any velocity"), *velocities(problem).items()])


class LayerPicker:
    def __init__(self, jobs: Jobs) -> None:
        self.layer = "track"
        self.velocity: Velocity = None
        self._picture = _Picture()
        self._cache = BackgroundCache[_Picture](jobs, interval=_SECONDS_BETWEEN)
        self._problem: Problem | None = None
        self._velocities: dict[Velocity, str] = {}

    def update(self, watched: RaceRun, elapsed: float) -> None:
        run, self._picture = watched.run, _Picture()
        if self.layer == "track":
            return
        if self.layer in _HEATMAPS and run.problem is not self._problem:
            self._problem, self._velocities = run.problem, velocity_options(run.problem)
            if self.velocity not in self._velocities:  # an edit has lowered the top speed
                self.velocity = None
        work, subject = (
            partial(_work_out, run, self.layer, self.velocity),
            (run.problem, self.layer, self.velocity),
        )
        elapsed *= watched.playback.moving
        self._picture = (
            self._cache.update(watched.version, work, subject=subject, elapsed=elapsed) or _Picture()
        )

    def frame(self, problem: Problem, time: float) -> Frame:
        picture = self._picture
        return Frame(
            world=problem.world,
            problem=problem,
            time=time,
            cell_values=picture.heat,
            scale=picture.scale,
            digits=0,
        )

    def paint(self, overlay: Overlay) -> None:
        colours, picture = overlay.colours, self._picture
        for route in picture.optimal:
            overlay.trail(route, mix(colours.good, colours.panel, 0.3), 3 * (len(picture.optimal) < 12))
            overlay.crashes(route)
        for route in picture.greedy:
            overlay.trail(route, colours.accent, 1.5 * (len(picture.greedy) < 12))
            overlay.crashes(route)

    def key(self, colours: Palette) -> list[tuple[str, Colour]]:
        lines = [("— greedy lines", colours.accent), ("— optimal lines", colours.good)]
        return lines if self.layer == "lines" else []

    def height(self, ui: Ui, width: float) -> float:
        """In points: a heatmap's controls take a second row where one is too short."""
        if not ui.shows("layers", simple=self.layer != "track"):
            return ROW * (self.layer in _HEATMAPS)  # for the legend
        return 2 * ROW + 6 if self.layer in _HEATMAPS and width < _ONE_ROW_WIDTH else ROW

    def draw_controls(self, ui: Ui, rect: Rect, view: WorldView) -> None:
        above = Space(ui, rect, gap=6)
        space = Space(ui, above.bottom())
        shown = self.layer != "track"
        place, choose = (
            ui.room("layers", space, simple=shown).left(segmented_width(ui, LAYERS)),
            partial(setattr, self, "layer"),
        )
        segmented(ui, place, "Layer", LAYERS, self.layer, choose, tips=_TIPS, key="l")
        if self.layer in _HEATMAPS:
            space = Space(ui, above.rest) if above.rest.height else space
            choose, tip = partial(setattr, self, "velocity"), "Show one velocity, or all together"
            place = ui.room("layers", space, simple=True).left(160)
            dropdown(ui, place, "Velocity", self._velocities, self.velocity, choose, tip=tip, key="v")
            if self._picture.heat is not None and not np.isnan(self._picture.heat).all():
                view.legend(ui, space.rest)
