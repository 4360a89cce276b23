"""The Learn scene's state, and how it changes."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from pygame import Rect

from game.scenes.estimates import Estimates
from game.scenes.learn.board import LAYERS, draw_board
from game.scenes.learn.moment import Moment
from game.scenes.learn.side import TABS, draw_side
from game.scenes.places import read_selection, same_state, selection_keys
from game.scenes.training_scene import TrainingScene
from game.scenes.transport import draw_transport
from game.services.greedy_curve import GreedyCurve
from game.services.view_state import LessonTable
from game.ui.figures import counted
from game.ui.frame import Ui
from game.views.drawing.held import HeldPicture
from game.views.panels.q_table import QTable
from game.views.world_view import WorldView
from solvers.learning import LEARNERS, Learner
from solvers.learning.state import GOES_ON
from solvers.problem import Problem
from solvers.worlds import GridWorld, TrackWorld, World

if TYPE_CHECKING:
    from game.app import App

_FASTEST_FOLLOWED = 20  # steps a second
_MOST_CELLS_BESIDE_TABLE = 48


def _has_room_for_table(world: World) -> bool:
    """Whether the board stays legible beside it, and its rows have names that mean something."""
    if isinstance(world, GridWorld):
        return world.cells.size <= _MOST_CELLS_BESIDE_TABLE and world.rules.mode != "chase"
    return not isinstance(world, TrackWorld)


class LearnScene(TrainingScene[Learner]):
    algorithms = LEARNERS
    view: WorldView
    curve: GreedyCurve
    estimates: Estimates
    moment: Moment

    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self.view = WorldView()
        self.table = QTable()
        self.held_table, self.held_chart = HeldPicture(5), HeldPicture(6)
        self.layer = "values" if isinstance(self.world, TrackWorld) else "q"
        self.tab = "update"
        self.shows_table = _has_room_for_table(self.world)
        self.marks_wrong = False
        self.at_the_wheel = False
        self.selected: int | None = None
        self._selected_in: Problem | None = None
        self._followed: object = None

    @property
    def brisk(self) -> bool:
        """Whether it runs too fast for the eye to follow single steps."""
        return self.playback.moving and not self.playback.can_be_followed(_FASTEST_FOLLOWED)

    def run_started(self) -> None:
        self.curve = GreedyCurve(self.timeline, self.app.jobs)
        self.estimates = Estimates(self.app.jobs, self.run)

    def update(self, elapsed: float) -> None:
        super().update(elapsed)
        run = self.run
        self.curve.update()
        self.estimates.update(
            run, elapsed, self.timeline.revision, arrows=self.view.detailed, marks=self.marks_wrong
        )
        self.moment = Moment.of(run)
        self.at_the_wheel &= not self.playback.playing
        before, self._selected_in = self._selected_in, run.problem
        if before is not None and before is not run.problem and self.selected is not None:
            self.selected = same_state(self.selected, before, run.problem)
        self._follow_agent()
        self.table.glide(elapsed)

    def draw(self, ui: Ui, rect: Rect) -> None:
        regions = self.regions(ui, rect)
        draw_board(ui, regions.board, self)
        if regions.side:
            draw_side(ui, regions.side, self)
        draw_transport(ui, regions.transport, self.playback, self._caption(), skips=True)

    def set_wheel(self, taken: bool) -> None:
        self.at_the_wheel = taken
        if taken:
            self.playback.pause()
        else:
            self.playback.play()

    def steer(self, action: int) -> None:
        self.set_wheel(True)
        self.timeline.steer(action)

    def select(self, state: int | None) -> None:
        self.selected = state
        if state is not None:
            self.tab = "state"
            self.table.centre_on(state)
        elif self.tab == "state":
            self.tab = "update"

    def point_at(self, state: int) -> None:
        self.selected = state
        self.table.centre_on(state)

    def view_state(self) -> dict[str, Any]:
        state = {"tab": self.tab, "layer": self.layer, "table": self.shows_table, "wrong": self.marks_wrong}
        return state | selection_keys(self.run.problem, self.selected)

    def set_view_state(self, state: Mapping[str, Any]) -> None:
        table = LessonTable(dict(state), "the Learn view")
        self.tab, self.layer = table.one_of("tab", TABS, self.tab), table.one_of("layer", LAYERS, self.layer)
        self.shows_table = table.get("table", bool, self.shows_table)
        self.marks_wrong = table.get("wrong", bool, self.marks_wrong)
        self.selected = read_selection(table, self.run.problem)
        table.finish()

    def _follow_agent(self) -> None:
        """After each step. In a brisk run the table goes to the start once, and can then be scrolled."""
        run, moment = self.run, self.moment
        subject = None if self.brisk else (run, run.tick)
        if subject == self._followed:
            return
        self._followed = subject
        acted_from = moment.standing if moment.step is None else moment.step["state"]
        self.table.centre_on(int(run.problem.model.starts[0] if self.brisk else acted_from))
        if self.at_the_wheel:
            self.view.follow(moment.standing)

    def _caption(self) -> str:
        run, step = self.run, self.moment.step
        if step is not None and step["end"] != GOES_ON:
            return f"Episode {run.round:,} is over  ·  {counted(run.tick, 'step')} in all"
        return f"Episode {run.round + 1:,}  ·  {counted(run.tick, 'step')} in all"
