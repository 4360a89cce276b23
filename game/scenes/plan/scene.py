"""Wires a planner's run to the board, the side panel and the transport."""

from collections.abc import Callable, Mapping, Sequence
from math import inf
from typing import TYPE_CHECKING, Any

from pygame import BUTTON_LEFT, Rect

from game.scenes.plan import narration, view_state
from game.scenes.plan.board_panel import draw_board_panel
from game.scenes.plan.chain_tab import ChainTab
from game.scenes.plan.given_policy import GivenPolicy
from game.scenes.plan.inspector import Inspector
from game.scenes.plan.layers import Layers
from game.scenes.plan.side_panel import draw_side_panel, main_rules
from game.scenes.plan.slider_marks import SliderMarks
from game.scenes.run_scene import RunScene
from game.scenes.transport import draw_transport
from game.services.playback import Playback
from game.ui.frame import Ui
from game.ui.input import Pointer
from game.views.drawing.held import HeldPicture
from game.views.world_view import WorldView
from solvers.editing.board import paint
from solvers.editing.shapes import line
from solvers.mdp import state_of
from solvers.planning import PLANNERS, Planner
from solvers.planning.policy_spec import PolicySpec
from solvers.planning.readings import following
from solvers.problem import Problem
from solvers.runs.settings import Settings
from solvers.runs.timeline import Segment, Timeline
from solvers.runs.units import NEVER, Unit
from solvers.worlds import GraphWorld, GridWorld, TrackWorld, grid, racetrack

if TYPE_CHECKING:
    from game.app import App

# Sweeps a second for maps of up to so many cells a side. News travels one cell a sweep.
_PACES = ((12, 2), (40, 4), (128, 10), (NEVER, 50))
_MOST_SCOUTED_OUTCOMES, _SCOUTING_SECONDS = 10_000, 0.004


class PlanScene(RunScene[Planner]):
    algorithms = PLANNERS
    kernels = ("explain",)
    view: WorldView

    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self.view = WorldView()
        self.inspector = Inspector()
        self.layers = Layers(app.jobs)
        self.marks = SliderMarks(app.jobs)
        self.given = GivenPolicy(app.jobs)
        self.chain = ChainTab()
        self.held_chart = HeldPicture(frames=6)
        self.tab = "equation"
        self.tool = "inspect"
        self._spec_in_use = self.given.spec
        self._scouted: Segment | None = None

    @property
    def active(self) -> int | None:
        """The state just backed up, while the run goes slowly enough to follow it."""
        by_backup = self.playback.can_be_followed()
        state = self.run.last_state() if by_backup and not self.run.done else None
        return None if state == self.run.problem.model.restart else state

    @property
    def transported(self) -> Playback:
        return self.chain.playback if self.tab == "chain" else self.playback

    @property
    def digits(self) -> int:
        return self.layers.outlook.digits

    @property
    def notes(self) -> Sequence[str]:
        of_policy = self.given.notes_on(vars(self.run.settings).get("policy"))
        return *of_policy, *self.layers.outlook.why_not_finite, *self.run.notes()

    @property
    def tabs(self) -> dict[str, str]:
        tabs = {"equation": "Equation", "code": "Code", "chart": "Chart"}
        if self.run.evaluates:
            tabs["policy"] = "Policy"
        if isinstance(self.world, GraphWorld):
            tabs["chain"] = "Chain"
        return tabs

    @property
    def tools(self) -> dict[str, str]:
        tools = {"inspect": "Inspect"}
        if not isinstance(self.world, GraphWorld):
            tools["walls"] = "Walls"
        if self.run.evaluates:
            tools["arrows"] = "Arrows"
        return tools

    def show_tab(self, tab: str) -> None:
        self.tab = tab

    def point_at(self, state: int) -> None:
        if self.inspector.selected is None:
            self.inspector.select(state)

    def predict(self) -> None:
        """Take a step with its result hidden."""
        self.inspector.concealed, self.tab = True, "equation"
        self.playback.step()

    def reveal(self) -> None:
        self.inspector.concealed = False

    def tune(self, **changes: Any) -> None:
        self._go_on_after(lambda: self.change_settings(**changes))
        if "seed" in changes:  # it only decides where a run begins
            self.timeline.restart()

    def change_policy(self, spec: PolicySpec) -> None:
        self.given.spec = spec
        if self.timeline.segments[-1].world is not self.world:
            self.session.adopt(self.run.problem)  # the later edits of the world go with the discarded future

    def change_chance(self, state: int, pair: int, chance: float) -> None:
        run = self.run
        self.change_policy(self.given.spec.with_probability(run.problem, run.policy(), state, pair, chance))

    def point_arrow(self, pair: int) -> None:
        state = state_of(self.run.problem.model, pair)
        self.inspector.select(state)
        self.change_chance(state, pair, 1.0)

    def paint_walls(self, pointer: Pointer) -> None:
        """A stroke that begins on a wall takes walls away."""
        world, cell = self.editable_world(), self.view.cell_at(pointer.at)
        if pointer.button != BUTTON_LEFT:
            self.view.pan(pointer.moved)
        elif cell is not None and not isinstance(world, GraphWorld):
            wall, ground = (
                (grid.WALL, grid.EMPTY) if isinstance(world, GridWorld) else (racetrack.WALL, racetrack.ROAD)
            )
            previous, erasing = pointer.holding or (cell, world.cells[cell] == wall)
            pointer.holding = (cell, erasing)
            stroke = line(world.cells.shape, previous, cell) & (world.cells == (wall if erasing else ground))
            if (painted := paint(world, stroke, ground if erasing else wall)) is not world:
                self.change_world(painted)

    def first_settings(self, problem: Problem) -> Settings:
        return self._with_answer(super().first_settings(problem), problem)

    def carried_settings(self, problem: Problem) -> Settings:
        return self._with_answer(self.run.settings, problem)

    def _with_answer(self, settings: Settings, problem: Problem) -> Settings:
        if self.algorithm.evaluates and (given := self.given.for_problem(problem, wait=True)):
            self._spec_in_use = given.spec
            return settings.changed(policy=given.policy, reference=given.values)
        return settings.changed(reference=problem.optimum.values)

    def first_playback(self, timeline: Timeline[Planner]) -> Playback:
        world = timeline.run.problem.world
        side = 0 if isinstance(world, GraphWorld) else max(world.cells.shape)
        if isinstance(world, TrackWorld):
            side //= 4  # news travels as fast as a car
        return Playback(
            timeline, Unit.ROUND, next(pace for most, pace in _PACES if side <= most), playing=True
        )

    def take(self, timeline: Timeline[Planner]) -> None:
        opening = self.playback is None
        by_backup = not opening and self.playback.unit is Unit.TICK
        super().take(timeline)
        if not by_backup:
            self.playback.set_unit(self.run.stride)
        model = timeline.run.problem.model
        if self.run.evaluates:
            self.tab = "policy"
        elif opening and "chain" in self.tabs and len(model.action) == len(model.terminal):
            self.tab = "chain"  # with no choice anywhere, there is little to plan

    def catch_up(self) -> None:
        problem, evaluates = self.session.problem, self.algorithm.evaluates
        if problem and evaluates and self.playback and not self.given.for_problem(problem):
            return
        super().catch_up()
        if problem and evaluates and self.given.spec is not self._spec_in_use:
            settings = self.carried_settings(problem)
            self._go_on_after(lambda: self.timeline.edit(problem, settings, self.app.input.gesture))

    def problem_changed(self, problem: Problem) -> None:
        self._go_on_after(lambda: RunScene.problem_changed(self, problem))

    def _go_on_after(self, edit: Callable[[], None]) -> None:
        """Whoever has asked for the end of a run wants the end of the edited one too."""
        playback = self.playback
        wants_the_end = not playback.playing and (self.timeline.done or playback.seeking)
        edit()
        if wants_the_end:
            playback.go_to(NEVER)

    def update(self, elapsed: float) -> None:
        self._scout()
        super().update(elapsed)
        run = self.run
        self.tab = self.tab if self.tab in self.tabs else "equation"
        self.tool = self.tool if self.tool in self.tools else "inspect"
        self.inspector.concealed &= not self.playback.moving
        self.inspector.follow(run, self.active)
        self.layers.follow(run)
        self.marks.follow(run.problem, main_rules(self.world), dragging=self.app.input.pointer is not None)
        if self.tab == "chain":
            self.chain.update(elapsed, run.problem, following(run.problem.model, self.layers.arrows))

    def _scout(self) -> None:
        """Run a small world ahead and come back, so that the timeline has its length and marks at once."""
        timeline, here = self.timeline, self.timeline.tick
        latest = timeline.segments[-1]
        if latest is not self._scouted and not timeline.busy and self.playback.speed < inf:
            self._scouted = latest
            if len(self.run.problem.model.successor) <= _MOST_SCOUTED_OUTCOMES and here == timeline.end:
                timeline.seek(here + 1)  # the first call of a kernel may have to load it
                timeline.aim(NEVER)
                timeline.work(_SCOUTING_SECONDS)
                timeline.seek(here)

    def leave(self) -> None:
        self.session.planner_policy = (self.run.problem, self.run.policy())

    def draw(self, ui: Ui, rect: Rect) -> None:
        regions = self.regions(ui, rect)
        draw_board_panel(ui, regions.board, self)
        if regions.side:
            draw_side_panel(ui, regions.side, self)
        if self.tab == "chain":
            self.chain.draw_transport(ui, regions.transport)
            return
        curves = self.timeline.whole_curves()
        draw_transport(
            ui,
            regions.transport,
            self.playback,
            narration.caption(self.run),
            marks=curves.ticks[curves.means["policy changes"] > 0].tolist(),
            marks_mean="" if self.run.evaluates else "marks: the policy changed",
            finite=True,
        )

    def view_state(self) -> dict[str, Any]:
        return view_state.capture(self)

    def set_view_state(self, state: Mapping[str, Any]) -> None:
        view_state.restore(self, state)
