"""Race: train a car by off-policy Monte Carlo, see why it learns, and drive against it."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, cast

from pygame import Rect

from game.scenes import RACE_LEARNER
from game.scenes.base import GAP, EpisodeSoFar, Rows
from game.scenes.graded_scene import GradedScene
from game.scenes.race import tracks
from game.scenes.race.building import BuildTab
from game.scenes.race.driving import DriveTab
from game.scenes.race.layers import LAYERS, LayerPicker, Velocity
from game.scenes.race.sampling import EPSILON, USUAL_EPSILON, SamplingTab
from game.scenes.race.stage import Stage
from game.scenes.race.training import FIRST_SPEED, TrainTab
from game.scenes.race.walking import WalkTab
from game.scenes.training_scene import FILE_MENU
from game.services.context import Context
from game.services.documents.new_dialog import ROWS
from game.services.kernels import is_moderate
from game.services.playback import Playback
from game.services.view_state import ActionName, Count, OneOf, ViewState
from game.ui.controls import button, button_width, menu_button, segmented
from game.ui.frame import Ui
from game.ui.layout import Space
from game.ui.parts import Part
from solvers.errors import InputError
from solvers.learning.off_policy_mc import OffPolicyMonteCarlo
from solvers.racetracks.track_maps import velocities
from solvers.runs.timeline import Timeline
from solvers.runs.units import Unit
from solvers.worlds import World
from solvers.worlds.generating import SMALLEST_SIDE
from solvers.worlds.racetrack import ACTIONS

_BAR_HEIGHT, _TABS_WIDTH = 58, 404  # points
_SIDE = ROWS._replace(low=SMALLEST_SIDE)


@dataclass(frozen=True, kw_only=True)
class RaceViewState(ViewState):
    described_as = "the Race view"

    tab: Annotated[str, OneOf(("train", "walk", "drive", "sampling", "build"))] = "train"
    layer: Annotated[str, OneOf(LAYERS)] = "track"
    velocity: tuple[int, ...] | None = None
    line: int | None = None  # of the walk, from 1
    race: Count | None = None
    moves: tuple[ActionName, ...] | None = None
    epsilon: Annotated[float, EPSILON] | None = None
    seed: Count | None = None
    size: tuple[Annotated[int, _SIDE], ...] | None = None  # of the track being built: rows and columns
    hole: Count = 0
    punching: bool = False


class RaceScene(GradedScene[OffPolicyMonteCarlo]):
    algorithms = {RACE_LEARNER: OffPolicyMonteCarlo}  # noqa: RUF012
    kernels = ("racing",)
    view_state_type = RaceViewState

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._tracks = tracks.TrackPicker(context)
        self.layers = LayerPicker(context.jobs)
        self.stage = Stage(self.layers, self._draw_toolbar)
        self.view = self.stage.view
        self.walking = WalkTab(self.stage)
        self.driving = DriveTab(self.stage, self.rules, context.jobs, context.sounds)
        self.sampling = SamplingTab(context.jobs, context.kernels)
        race_on = partial(tracks.open_generated, context)
        self.building = BuildTab(context.jobs, tracks.generator_numbers(self.session.world), race_on)
        self._tabs = {
            "train": TrainTab(self.stage, self.change_settings, self.start_over),
            "walk": self.walking,
            "drive": self.driving,
            "sampling": self.sampling,
            "build": self.building,
        }
        self.tab = "train"
        self._has_side = True

    @classmethod
    def suits(cls, world: World) -> bool:
        return tracks.is_track(world)

    @property
    def is_light(self) -> bool:
        return is_moderate(self.session.problem)

    @property
    def transported(self) -> Playback:
        return self.building.playback if self.tab == "build" else self.playback

    def first_playback(self, timeline: Timeline[OffPolicyMonteCarlo]) -> Playback:
        return Playback(timeline, Unit.ROUND, FIRST_SPEED)

    def show_tab(self, name: str) -> None:
        if name != self.tab:
            self._tabs[self.tab].leave(self.watched)
            self.tab = name
            self._tabs[name].enter(self.watched)

    def update(self, elapsed: float) -> None:
        super().update(elapsed)
        self._tracks.update()
        self.layers.update(self.watched, elapsed)
        self._tabs[self.tab].update(self.watched, elapsed)

    def draw(self, ui: Ui, rect: Rect) -> None:
        tab, watched = self._tabs[self.tab], self.watched
        regions = self.regions(ui, rect, board_first=tab is self.driving)
        board, bar, self._has_side = (
            Space(ui, regions.board, GAP),
            regions.transport,
            regions.side is not None,
        )
        if not bar and tab in (self.driving, self.sampling):  # theirs is no transport, and always needed
            bar = board.bottom(_BAR_HEIGHT)
        tab.draw_board(ui, ui.panel(board.rest, 12), watched)
        names = list(self._tabs)
        following = names[(names.index(self.tab) + 1) % len(names)]
        ui.shortcut("t", "Next tab", partial(self.show_tab, following))
        if regions.side:
            side = Space(ui, ui.panel(regions.side), gap=10)
            self._draw_tabs(ui, ui.room("tabs", side, simple=True).top(36))
            with ui.scrolling(f"{tab.title} panel", side.rest, gap=6) as space:
                tab.draw_side(ui, space, watched)
        tab.draw_bar(ui, bar, watched)

    def _draw_tabs(self, ui: Ui, rect: Rect) -> None:
        titles = {name: each.title for name, each in self._tabs.items()}
        tips = {name: f"{each.purpose}  (T)" for name, each in self._tabs.items()}
        segmented(ui, rect, "Tab", titles, self.tab, self.show_tab, tips=tips)

    def draw_unsuited(self, ui: Ui, rect: Rect) -> None:
        self._tracks.draw(ui, rect)

    def _draw_toolbar(self, ui: Ui, rect: Rect) -> None:
        space = Space(ui, rect, gap=6)

        def place(part: Part, label: str) -> tuple[Rect, str]:
            return ui.room(part, space, simple=part == "mode").left(button_width(ui, label) - 6), label

        menu_button(ui, *place("mode", "Tracks"), self._tracks.menu(), key="k")
        tip = "Generate the next track"
        button(ui, *place("tools", "New track"), partial(tracks.new_track, self.context), key="n", tip=tip)
        self.rules.button(ui, place("rules", "Rules")[0])
        self.draw_file_menu(ui, place("files", FILE_MENU)[0])
        if not self._has_side:
            room = ui.room("tabs", space, simple=True)
            self._draw_tabs(ui, room.right(min(_TABS_WIDTH, space.rest.width / ui.theme.scale)))

    def tables(self) -> dict[str, Rows]:
        return super().tables() | {"sampling": self.sampling.rows}

    def episode_so_far(self) -> EpisodeSoFar:
        return self.driving.lap_so_far()

    def capture_view(self) -> RaceViewState:
        view = RaceViewState(tab=self.tab, layer=self.layers.layer, velocity=self.layers.velocity)
        if self.tab == "walk" and self.walking.picked is not None:
            return replace(view, line=self.walking.picked + 1)
        if self.tab == "drive":
            return replace(
                view, race=self.driving.race, moves=tuple(ACTIONS[each] for each in self.driving.actions)
            )
        if self.tab == "sampling":
            return replace(view, epsilon=self.sampling.epsilon, seed=self.sampling.seed)
        if self.tab == "build":
            (*size, seed), playback = self.building.numbers, self.building.playback
            return replace(view, size=tuple(size), seed=seed, hole=playback.tick, punching=playback.moving)
        return view

    def restore_view(self, view: RaceViewState) -> None:
        problem, velocity = self.run.problem, cast(Velocity, view.velocity)
        if velocity is not None and velocity not in velocities(problem):
            raise InputError(f"No car on this track has the velocity {list(velocity)}, as [down, right].")
        if view.size is not None and len(view.size) != 2:
            raise InputError(f"size is [rows, columns], not {list(view.size)}.")
        rows, columns, seed = tracks.generator_numbers(problem.world)
        rows, columns = view.size or (rows, columns)
        self.building.show((rows, columns, seed if view.seed is None else view.seed), view.hole)
        self.building.playback.playing = view.punching
        self.driving.set_race(problem, view.race or 0, [ACTIONS.index(name) for name in view.moves or ()])
        self.tab, self.layers.layer, self.layers.velocity = view.tab, view.layer, velocity
        self.walking.picked = None if view.line is None else max(view.line - 1, 0)
        self.sampling.epsilon = USUAL_EPSILON if view.epsilon is None else view.epsilon
        self.sampling.seed = view.seed or 0
