"""Race: train a car by off-policy Monte Carlo, see why it learns, and drive against it."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from pygame import Rect

from game.scenes import RACE_LEARNER
from game.scenes.base import Rows
from game.scenes.race import tracks
from game.scenes.race.driving import Driving
from game.scenes.race.layers import LAYERS, LayerPicker
from game.scenes.race.sampling import EPSILON, Sampling
from game.scenes.race.stage import Stage
from game.scenes.race.training import FIRST_SPEED, Training
from game.scenes.race.walking import Walking
from game.scenes.rule_controls import rules_button
from game.scenes.training_scene import FILE_MENU, TrainingScene
from game.services.greedy_curve import GreedyCurve
from game.services.playback import Playback
from game.services.view_state import LessonTable
from game.ui.controls import button, button_width, menu_button, segmented
from game.ui.frame import Ui
from game.ui.layout import Space
from solvers.errors import InputError
from solvers.formats.tables import typed
from solvers.learning.off_policy_mc import OffPolicyMonteCarlo
from solvers.runs.timeline import Timeline
from solvers.runs.units import Unit
from solvers.worlds import TrackWorld, World
from solvers.worlds.racetrack import ACTIONS

if TYPE_CHECKING:
    from game.app import App


class RaceScene(TrainingScene[OffPolicyMonteCarlo]):
    algorithms = {RACE_LEARNER: OffPolicyMonteCarlo}  # noqa: RUF012
    kernels = ("racing",)

    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self.curve: GreedyCurve
        self._tracks = tracks.TrackPicker(app)
        self.layers = LayerPicker(self)
        self.stage = Stage(self.layers, self._draw_toolbar)
        self.view = self.stage.view
        self.training, self.walking = Training(self), Walking(self)
        self.driving, self.sampling = Driving(self), Sampling(self)
        self._tabs = {
            "train": self.training,
            "walk": self.walking,
            "drive": self.driving,
            "sampling": self.sampling,
        }
        self.tab = "train"

    @classmethod
    def suits(cls, world: World) -> bool:
        return isinstance(world, TrackWorld)

    @property
    def moment(self) -> object:
        """Differs whenever what the learner knows may have changed."""
        return self.run, self.run.tick, self.timeline.revision

    def first_playback(self, timeline: Timeline[OffPolicyMonteCarlo]) -> Playback:
        return Playback(timeline, Unit.ROUND, FIRST_SPEED)

    def run_started(self) -> None:
        self.curve = GreedyCurve(self.timeline, self.app.jobs)

    def show_tab(self, name: str) -> None:
        if name != self.tab:
            self._tabs[self.tab].leave()
            self.tab = name
            self._tabs[name].enter()

    def update(self, elapsed: float) -> None:
        super().update(elapsed)
        self.curve.update()
        self.layers.update(elapsed)
        self._tabs[self.tab].update(elapsed)

    def draw(self, ui: Ui, rect: Rect) -> None:
        regions, tab = self.regions(ui, rect), self._tabs[self.tab]
        tab.draw_board(ui, ui.panel(regions.board, 12))
        names = list(self._tabs)
        following = names[(names.index(self.tab) + 1) % len(names)]
        ui.shortcut("t", "Next tab", partial(self.show_tab, following))
        if regions.side:
            side = Space(ui, ui.panel(regions.side), gap=10)
            titles = {name: each.title for name, each in self._tabs.items()}
            tips = {name: f"{each.purpose}  (T)" for name, each in self._tabs.items()}
            segmented(ui, side.top(36), "Tab", titles, self.tab, self.show_tab, tips=tips)
            with ui.scrolling(f"{tab.title} panel", side.rest, gap=6) as space:
                tab.draw_side(ui, space)
        tab.draw_bar(ui, regions.transport)

    def draw_unsuited(self, ui: Ui, rect: Rect) -> None:
        self._tracks.draw(ui, rect)

    def _draw_toolbar(self, ui: Ui, rect: Rect) -> None:
        app, space = self.app, Space(ui, rect, gap=6)

        def place(label: str) -> tuple[Rect, str]:
            return space.left(button_width(ui, label) - 6), label

        menu_button(ui, *place("Tracks"), self._tracks.menu(), key="k")
        tip = "Generate the next track"
        button(ui, *place("New track"), partial(tracks.new_track, app), key="n", tip=tip)
        rules_button(ui, place("Rules")[0], self)
        self.draw_file_menu(ui, place(FILE_MENU)[0])

    def tables(self) -> dict[str, Rows]:
        return super().tables() | {"sampling": self.sampling.rows}

    def view_state(self) -> dict[str, Any]:
        state: dict[str, Any] = {"tab": self.tab, "layer": self.layers.layer}
        if self.layers.velocity is not None:
            state["velocity"] = list(self.layers.velocity)
        if self.tab == "walk" and self.walking.picked is not None:
            state["line"] = self.walking.picked + 1
        if self.tab == "drive":
            state |= {"race": self.driving.race, "moves": [ACTIONS[each] for each in self.driving.actions]}
        if self.tab == "sampling":
            state |= {"epsilon": self.sampling.epsilon, "seed": self.sampling.seed}
        return state

    def set_view_state(self, state: Mapping[str, Any]) -> None:
        table = LessonTable(dict(state), "the Race view")
        self.tab, self.layers.layer = table.one_of("tab", self._tabs), table.one_of("layer", LAYERS)
        given = table.optional("velocity", list)
        velocity: Any = None if given is None else tuple(typed(each, int, "velocity") for each in given)
        if velocity not in self.layers.options(self.run.problem):
            raise InputError(f"No car on this track has the velocity {given}, as [down, right].")
        self.layers.velocity = velocity
        line = table.optional("line", int)
        self.walking.picked = None if line is None else max(line - 1, 0)
        moves = [ACTIONS.index(name) for name in table.each_of("moves", ACTIONS)]
        self.driving.set_race(table.count("race"), moves)
        self.sampling.epsilon = table.number("epsilon", EPSILON, Sampling.epsilon)
        self.sampling.seed = table.count("seed")
        table.finish()
