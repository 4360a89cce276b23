"""Wires a planner's run to the board, the side panel and the transport."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from math import inf
from typing import Any, cast

from pygame import BUTTON_LEFT, Rect

from game.scenes.plan import narration
from game.scenes.plan.board_panel import PlanBoard
from game.scenes.plan.chain_tab import ChainTab
from game.scenes.plan.derivation_tab import DerivationTab
from game.scenes.plan.equation_tab import draw_equation_tab
from game.scenes.plan.given_policy import GivenPolicy
from game.scenes.plan.inspector import Inspector
from game.scenes.plan.layers import PlanLayers
from game.scenes.plan.matrix_tab import MatrixTab
from game.scenes.plan.policy_tab import draw_policy_tab
from game.scenes.plan.runner import Runner, is_large
from game.scenes.plan.side_panel import draw_chart_tab, draw_code_tab, draw_controls
from game.scenes.plan.slider_marks import SliderMarks
from game.scenes.plan.view_state import ActionProbabilities, PlanView
from game.scenes.run_scene import RunScene
from game.scenes.transport import draw_transport
from game.services.cache import BackgroundCache
from game.services.context import Context
from game.services.playback import Playback
from game.services.view_state import chosen
from game.ui.controls import segmented
from game.ui.frame import Ui
from game.ui.input import Pointer
from game.ui.layout import Space
from game.views.drawing.held import HeldPicture
from game.views.presenters import presenter_for
from game.views.world_view import WorldView
from solvers.editing.board import paint
from solvers.editing.shapes import line
from solvers.mdp import state_of
from solvers.planning import PLANNERS, Planner
from solvers.planning.readings import following
from solvers.policies import place_of, state_at
from solvers.problem import Problem
from solvers.runs.settings import Settings
from solvers.runs.timeline import Segment, Timeline
from solvers.runs.units import NEVER, Unit
from solvers.simulation.policy_spec import PolicySpec
from solvers.worlds import BoardWorld, World

# Sweeps a second for worlds of up to so many moves across. Values spread by one move a sweep.
_PACES = ((12, 2), (40, 4), (128, 10), (NEVER, 50))
_MOST_SCOUTED_OUTCOMES, _SCOUTING_SECONDS = 10_000, 0.004
_FASTEST_TO_READ = 20  # steps a second


class PlanScene(RunScene[Planner]):
    algorithms = PLANNERS
    kernels = ("explain",)
    view_state_type = PlanView
    view: WorldView
    runner: Runner

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.choose(presenter_for(self.world).planner)
        self.view = WorldView()
        self.inspector = Inspector()
        self.layers = PlanLayers(context.jobs)
        self.marks = SliderMarks(context.jobs)
        self.given = GivenPolicy(context.jobs)
        self.chain = ChainTab()
        self.matrix = MatrixTab(context.jobs, self.view, self.inspector.select)
        self.derivation = DerivationTab(context.jobs, self.view, self.inspector.select)
        self.board = PlanBoard(
            view=self.view,
            inspector=self.inspector,
            layers=self.layers,
            predict=self.predict,
            point_arrow=self.point_arrow,
            paint_walls=self.paint_walls,
            move_node=self.change_world,
        )
        self.tab = "equation"
        self._chart = HeldPicture(frames=6)
        self._spec_in_use = self.given.spec
        self._has_sliders = False  # on the last frame. Their marks are slow to find
        self._scouted: Segment | None = None
        self._new_run = BackgroundCache[Planner](context.jobs)

    @property
    def timeline(self) -> Timeline[Planner]:
        """This and `run` wait for the worker, so what happens on every frame reads `shown_run`."""
        return self.runner.timeline

    @timeline.setter
    def timeline(self, timeline: Timeline[Planner]) -> None:
        self.runner = Runner(timeline, self.context.jobs)

    @property
    def shown_run(self) -> Planner:
        return self.runner.reading.run

    @property
    def preparing(self) -> bool:
        return self._run_wanted and self._new_run.busy

    def editable_world(self) -> World:
        behind = self._started and (self.runner.editing or self._problem_seen is not self.session.problem)
        return self.session.world if behind else super().editable_world()

    @property
    def transported(self) -> Playback:
        return {"chain": self.chain.playback, "derivation": self.derivation.playback}.get(
            self.tab, self.playback
        )

    @property
    def notes(self) -> Sequence[str]:
        of_policy = self.given.notes_on(vars(self.shown_run.settings).get("policy"))
        return *of_policy, *self.layers.notes, *self.shown_run.notes()

    @property
    def tabs(self) -> dict[str, str]:
        tabs = {"equation": "Equation", "code": "Code", "chart": "Chart"}
        if self.shown_run.evaluates:
            tabs["policy"] = "Policy"
        if presenter_for(self.world).shows_chain:
            tabs["chain"] = "Chain"
        if presenter_for(self.world).shows_matrix:
            tabs["matrix"] = "Matrix"
        return tabs | {"derivation": "Derive"}

    def point_at(self, state: int) -> None:
        if self.inspector.selected is None:
            self.inspector.select(state)

    def predict(self) -> None:
        """Take a step with its result hidden."""
        self.inspector.concealed, self.tab = True, "equation"
        self.playback.step()

    def tune(self, **changes: Any) -> None:
        """As `change_settings`, but it does not wait for the worker."""
        self.drop_later_edits()
        self._go_on_after(partial(self.runner.change_settings, changes, self.context.input.gesture))
        if "seed" in changes:  # it only decides where a run begins
            self.runner.restart()

    def drop_later_edits(self) -> None:
        if not self.runner.editing:  # or the screen is behind an edit that has dropped them already
            super().drop_later_edits()

    def change_policy(self, spec: PolicySpec) -> None:
        self.given.spec = spec
        self.drop_later_edits()

    def set_probability(self, pair: int, probability: float) -> None:
        problem, policy = self.shown_run.problem, self.shown_run.policy()
        state = state_of(problem.model, pair)
        self.change_policy(self.given.spec.with_probability(problem, policy, state, pair, probability))

    def point_arrow(self, pair: int) -> None:
        self.inspector.select(state_of(self.shown_run.problem.model, pair))
        self.set_probability(pair, 1.0)

    def paint_walls(self, pointer: Pointer) -> None:
        """A stroke that begins on a wall takes walls away."""
        world, cell = cast(BoardWorld, self.editable_world()), self.view.cell_at(pointer.at)
        if pointer.button != BUTTON_LEFT:
            self.view.pan(pointer.moved)
        elif cell is not None:
            wall, ground = world.wall, world.ground
            previous, erasing = pointer.holding or (cell, world.cells[cell] == wall)
            pointer.holding = (cell, erasing)
            stroke = line(world.cells.shape, previous, cell) & (world.cells == (wall if erasing else ground))
            if (painted := paint(world, stroke, ground if erasing else wall)) is not world:
                self.change_world(painted)

    def first_settings(self, problem: Problem) -> Settings:
        return self._with_answer(super().first_settings(problem), problem)

    def carried_settings(self, problem: Problem) -> Settings:
        return self._with_answer(self.shown_run.settings, problem)

    def _with_answer(self, settings: Settings, problem: Problem) -> Settings:
        if self.algorithm.evaluates and (given := self.given.for_problem(problem, wait=True)):
            self._spec_in_use = self.given.spec
            return settings.changed(policy=given.policy, reference=given.values)
        return settings.changed(reference=problem.optimum.values)

    def first_playback(self, timeline: Timeline[Planner]) -> Playback:
        side = presenter_for(timeline.run.problem.world).moves_across
        return Playback(
            timeline, Unit.ROUND, next(pace for most, pace in _PACES if side <= most), playing=True
        )

    def begin_run(self, problem: Problem, settings: Settings) -> None:
        if not is_large(problem):
            super().begin_run(problem, settings)
            return
        self._new_run.update(
            (problem, self.algorithm, self.given.spec), partial(self.algorithm, problem, settings)
        )
        if run := self._new_run.fresh:
            self.take(Timeline(run))
            self._new_run = BackgroundCache(self.context.jobs)

    def take(self, timeline: Timeline[Planner]) -> None:
        opening = self.playback is None
        by_backup = not opening and self.playback.unit is Unit.TICK
        super().take(timeline)
        self.playback.seekable = self.runner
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
        if self.playback and self.runner.editing:
            return  # only the newest of the edits made meanwhile will follow
        super().catch_up()
        if problem and evaluates and not self.preparing and self.given.spec is not self._spec_in_use:
            settings = self.carried_settings(problem)
            self._go_on_after(lambda: self.runner.edit(problem, settings, self.context.input.gesture))

    def problem_changed(self, problem: Problem) -> None:
        if not self.preparing:
            settings = self.carried_settings(problem)
            self._go_on_after(lambda: self.runner.edit(problem, settings, self.session.gesture))

    def _go_on_after(self, edit: Callable[[], None]) -> None:
        """Whoever has asked for the end of a run wants the end of the edited one too."""
        playback = self.playback
        wants_the_end = not playback.playing and (self.runner.done or playback.seeking)
        edit()
        if wants_the_end:
            playback.go_to(NEVER)

    def update(self, elapsed: float) -> None:
        self._scout()
        super().update(elapsed)
        reading = self.runner.reading
        run = reading.run
        active = run.last_state() if self.playback.can_be_followed() and not run.done else None
        self.layers.follow(reading)
        self.inspector.concealed &= not self.playback.moving
        self.inspector.follow(
            reading, None if active == run.problem.model.restart else active, self.layers.digits
        )
        self.runner.needs = (*self.layers.needs, *["arrows"] * self.board.wants_arrows)
        self.runner.explained = self.inspector.backup.state if active is None else None
        dragging = self.context.input.pointer is not None
        if self._has_sliders:
            self.marks.follow(run.problem, presenter_for(self.world).main_rules, dragging=dragging)
        if self.tab not in self.tabs:
            self.tab = "equation"
        if self.board.tool not in self.board.tools:
            self.board.tool = "inspect"
        if self.tab == "chain":
            self.chain.update(elapsed, run.problem, following(run.problem.model, self.layers.arrows))
        elif self.tab == "matrix":
            self.matrix.update(run.problem, self.layers.arrows, self.inspector.selected)
        elif self.tab == "derivation":
            given = (vars(run.settings)["policy"], run.state.reference) if run.evaluates else None
            self.derivation.update(elapsed, run.problem, given, self.inspector.selected, self.layers.digits)

    def _scout(self) -> None:
        """Run a small world ahead and come back, so that the timeline has its length and marks at once."""
        if self.runner.busy or is_large(self.problem_on_screen):
            return
        timeline, here = self.timeline, self.timeline.tick
        latest = timeline.segments[-1]
        due = latest is not self._scouted and self.playback.speed < inf
        if due and self.context.kernels.ready(self.kernels):
            self._scouted = latest
            if len(self.run.problem.model.successor) <= _MOST_SCOUTED_OUTCOMES and here == timeline.end:
                timeline.seek(here + 1)  # the first call of a kernel may have to load it
                timeline.aim(NEVER)
                timeline.work(_SCOUTING_SECONDS)
                timeline.seek(here)

    def leave(self) -> None:
        self.session.planner_policy = (self.problem_on_screen, self.shown_run.policy())

    def draw(self, ui: Ui, rect: Rect) -> None:
        regions = self.regions(ui, rect)
        if self.tab == "matrix" and regions.transport:  # nothing moves, so the matrix has the bar's room too
            taller = partial(Rect.move_to, height=rect.height)
            regions = regions._replace(
                board=taller(regions.board), side=regions.side and taller(regions.side)
            )
            self.board_rect = regions.board
        if self.tab == "chain":
            self.board.draw_chain(ui, regions.board, self.notes, self.chain)
        elif self.tab == "matrix":
            self.matrix.draw_board(ui, regions.board)
        elif self.tab == "derivation":
            self.derivation.draw_board(ui, regions.board)
        else:
            self.board.draw(ui, regions.board, self.notes, self.open_question, moving=self.playback.moving)
        self._has_sliders = regions.side is not None
        if regions.side:
            rest = draw_controls(ui, regions.side, self.algorithm.name, self.choose, self.rules, self.marks)
            self._draw_tabs(ui, Space(ui, rest, gap=6))
        if self.tab == "chain":
            self.chain.draw_transport(ui, regions.transport)
        elif self.tab == "derivation":
            self.derivation.draw_transport(ui, regions.transport)
        elif self.tab != "matrix":
            self._draw_transport(ui, regions.transport)

    def _draw_transport(self, ui: Ui, rect: Rect) -> None:
        curves = self.runner.reading.curves
        draw_transport(
            ui,
            rect,
            self.playback,
            narration.caption(self.shown_run),
            marks=curves.ticks[curves.means["policy changes"] > 0].tolist(),
            marks_mean="" if self.shown_run.evaluates else "marks: the policy changed",
            finite=True,
        )

    def _draw_tabs(self, ui: Ui, space: Space) -> None:
        place = ui.room("tabs", space, simple=True).top()
        segmented(ui, place, "Explanation", self.tabs, self.tab, partial(setattr, self, "tab"), key="t")
        if self.tab == "equation":
            if ui.shows("working", simple=True) or ui.shows("tabs", simple=True):
                draw_equation_tab(ui, space.rest, self.inspector)
        elif self.tab == "chart":
            racing = self.playback.moving and self.playback.speed > _FASTEST_TO_READ
            self._chart.draw(
                ui, space.rest, partial(draw_chart_tab, ui, space.rest, self.shown_run), hold=racing
            )
        elif self.tab == "chain":
            self.chain.draw(ui, space.rest)
        elif self.tab == "matrix":
            self.matrix.draw(ui, space.rest)
        elif self.tab == "derivation":
            self.derivation.draw(ui, space.rest)
        else:
            with ui.scrolling(self.tab, space.rest, gap=4) as room:
                if self.tab == "policy":
                    draw_policy_tab(
                        ui, room, self.inspector, self.given.spec, self.change_policy, self.set_probability
                    )
                else:
                    draw_code_tab(ui, room, self.shown_run, self.tune)

    def draw_charts(self, ui: Ui, rect: Rect) -> None:
        draw_chart_tab(ui, rect, self.run)

    def capture_view(self) -> PlanView:
        problem, chain, spec = self.run.problem, self.chain, self.given.spec
        view = PlanView(tab=self.tab, layer=self.layers.name).selecting(problem, self.inspector.selected)
        if self.tab == "chain":
            start = None if chain.start is None else place_of(problem, chain.start)
            view = replace(
                view, chain_start=start, chain_step=chain.clock.time, chain_paused=not chain.playback.playing
            )
        if self.tab == "matrix" and self.matrix.action is not None:
            view = replace(view, action=problem.layout.action_names[self.matrix.action])
        if self.tab == "derivation":
            view = replace(view, line=self.derivation.line.time + 1)
        if self.run.evaluates:
            mixes = tuple(ActionProbabilities(at=at, actions=dict(mix)) for at, mix in spec.mixes.items())
            view = replace(view, policy=spec.source, policy_seed=spec.seed, chances=mixes)
        return view

    def restore_view(self, view: PlanView) -> None:
        problem = self.run.problem
        spec = view.policy_spec(problem)
        self.tab, self.layers.name = chosen(view.tab, self.tabs, "tab"), view.layer
        self.chain.begin_at(None if view.chain_start is None else state_at(problem, view.chain_start))
        self.chain.clock.aim(view.chain_step)
        self.chain.playback.playing = not view.chain_paused
        self.matrix.action = None if view.action is None else problem.layout.action_names.index(view.action)
        self.derivation.line.aim((view.line or 1) - 1)
        self.inspector.select(view.selected_state(problem))
        if spec != self.given.spec:
            self.change_policy(spec)
            self.given.for_problem(problem, wait=True)
