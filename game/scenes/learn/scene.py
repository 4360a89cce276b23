"""The Learn scene's state, and how it changes."""

from dataclasses import dataclass
from typing import Annotated, Any

from pygame import Rect

from game.scenes import WEIGHTS_LEARNER
from game.scenes.base import EpisodeSoFar, Rows
from game.scenes.estimates import Estimates
from game.scenes.experience import experience_of
from game.scenes.graded_scene import GradedScene
from game.scenes.learn.board import LAYERS, LearnBoard
from game.scenes.learn.experienced import Experienced
from game.scenes.learn.policy_menu import PolicyMenu
from game.scenes.learn.side import TABS, LearnSide
from game.scenes.learn.snapshot import LearnSnapshot
from game.scenes.places import same_state
from game.scenes.selection_view import SelectionView
from game.scenes.transport import draw_transport
from game.services.context import Context
from game.services.playback import Playback
from game.services.view_state import OneOf
from game.ui.frame import Ui
from game.views.frame import Spot
from game.views.presenters import ExperiencePresenter, experience_presenter, presenter_for
from game.views.world_view import WorldView
from solvers.algorithms import ALL_LEARNERS
from solvers.errors import InputError
from solvers.learning import MODEL_LEARNERS, Learner
from solvers.learning.latest_step import LatestStep
from solvers.learning.state import GOES_ON, TERMINATED
from solvers.policies import with_named_policy
from solvers.problem import Problem
from solvers.runs.earlier import EarlierValues
from solvers.runs.settings import Settings
from solvers.runs.timeline import Timeline
from solvers.runs.units import Unit
from solvers.text.words import counted
from solvers.worlds import World


@dataclass(frozen=True, kw_only=True)
class LearnViewState(SelectionView):
    described_as = "the Learn view"

    tab: Annotated[str, OneOf(TABS)] | None = None
    layer: Annotated[str, OneOf(LAYERS)] | None = None
    table: bool | None = None
    wrong: bool | None = None
    spot: tuple[float, ...] | None = None


class LearnScene(GradedScene[Learner]):
    view_state_type = LearnViewState
    view: WorldView
    estimates: Estimates
    latest: LatestStep

    def __init__(self, context: Context) -> None:
        own = {name: ALL_LEARNERS[name] for name in context.session.world.own_learners}
        self.algorithms = own | MODEL_LEARNERS
        super().__init__(context)
        presenter = presenter_for(self.world)
        super().choose(presenter.learner or self.algorithm.name)
        self._earlier = EarlierValues()
        self.board = LearnBoard(
            layer=presenter.learning_layer,
            suits_table=presenter.suits_q_table,
            select=self.select,
            choose_spot=self.choose_spot,
            steer=self.steer,
            set_wheel=self.set_wheel,
            move_node=self.change_world,
            draw_file_menu=self.draw_file_menu,
        )
        self.side = LearnSide(
            rules=self.rules,
            policy_menu=PolicyMenu(context, self.start_over),
            choose=self.choose,
            change_settings=self.change_settings,
            start_over=self.start_over,
            show=context.show,
            current_run=lambda: self.run,
        )
        self.view = self.board.view
        self.at_the_wheel = False
        self.selected: int | None = None
        self.spot: Spot | None = None
        self._selected_in: Problem | None = None
        self._followed: object = None

    @property
    def needs_model(self) -> bool:  # type: ignore[override]
        return not self.session.world.own_learners

    @property
    def presenter(self) -> ExperiencePresenter[World] | None:
        """If the run is shown by what happens in it, and not by a table of values."""
        return experience_presenter(self.run.problem.world, self.run.name)

    def choose(self, name: str, settings: Settings | None = None) -> None:
        """A learner of weights has a scene of its own. This run waits here meanwhile."""
        if (
            (problem := self.session.problem)
            and not problem.has_model
            and name not in self.world.own_learners
        ):
            raise InputError(self.world.why_no_model())
        self.session.learner = name
        if name != WEIGHTS_LEARNER:
            super().choose(name, settings)

    def change_settings(self, **changes: Any) -> None:
        super().change_settings(**with_named_policy(self.run.problem, changes))

    def first_playback(self, timeline: Timeline[Learner]) -> Playback:
        playback = super().first_playback(timeline)
        playback.speed = self.presenter.learning_speed if self.presenter else playback.speed
        return playback

    def run_started(self) -> None:
        if not self.presenter:
            self.estimates = Estimates(self.context.jobs, self.run)

    def problem_changed(self, problem: Problem) -> None:
        if problem.has_model or self.presenter:
            super().problem_changed(problem)
        else:  # the edit has taken away the model that this learner needs
            if path := self.set_aside():
                self.context.say(f"{self.run.title} cannot go on in this world. Its run is saved to {path}")
            self.take(Timeline(self.algorithms[problem.world.own_learners[0]](problem)))

    def tables(self) -> dict[str, Rows]:
        tables = super().tables()
        return {"curves": tables["curves"]} if not self.run.problem.has_model else tables

    def update(self, elapsed: float) -> None:
        super().update(elapsed)
        run = self.run
        self.at_the_wheel &= not self.playback.playing
        if presenter := self.presenter:
            self.spot = self.spot if self.spot and presenter.holds(self.spot) else None
            return
        self.estimates.update(
            run, elapsed, self.timeline.revision, arrows=self.view.detailed, marks=self.board.marks_wrong
        )
        self.latest = LatestStep.of(run)
        before, self._selected_in = self._selected_in, run.problem
        if before is not None and before is not run.problem and self.selected is not None:
            self.selected = same_state(self.selected, before, run.problem)
        self._follow_agent()
        self.board.table.glide(elapsed)

    def draw(self, ui: Ui, rect: Rect) -> None:
        regions, now = self.regions(ui, rect), self._snapshot()
        self.board.draw(ui, regions.board, now)
        if regions.side:
            self.side.draw(ui, regions.side, now, self.watched)
        draw_transport(ui, regions.transport, self.playback, self._caption(), skips=True)

    def _snapshot(self) -> LearnSnapshot | Experienced:
        if presenter := self.presenter:
            spot, seen = (
                self.spot if self.side.tab == "state" else None,
                experience_of(self.run, self.playback),
            )
            return Experienced(self.run, presenter, seen, spot, self.at_the_wheel)
        return LearnSnapshot(
            run=self.run,
            latest=self.latest,
            estimates=self.estimates.reading,
            earlier=self._earlier.of(self.timeline, presenter_for(self.world).earlier_episodes),
            grade=self.watched.grade,
            cursor=self.latest.standing if self.selected is None else self.selected,
            inspected=self.selected if self.side.tab == "state" else None,
            glide=self.playback.glide,
            brisk=self.playback.brisk,
            at_the_wheel=self.at_the_wheel,
        )

    def set_wheel(self, taken: bool) -> None:
        self.at_the_wheel = taken
        if taken:
            self.playback.pause()
        else:
            self.playback.play()

    def steer(self, action: int) -> None:
        self.set_wheel(True)
        self.drop_later_edits()
        self.timeline.steer(action)

    def select(self, state: int | None) -> None:
        self.selected = state
        if state is not None:
            self.side.tab = "state"
            self.board.table.centre_on(state)
        elif self.side.tab == "state":
            self.side.tab = "update"

    def choose_spot(self, spot: Spot | None) -> None:
        self.spot = spot
        if spot or self.side.tab == "state":
            self.side.tab = "state" if spot else "update"

    def point_at(self, state: int) -> None:
        self.selected = state
        self.board.table.centre_on(state)

    def episode_so_far(self) -> EpisodeSoFar:
        steps = self.run.recent_steps()
        return EpisodeSoFar(steps["next"].tolist(), bool((steps["end"] == TERMINATED).any()))

    def capture_view(self) -> LearnViewState:
        board = self.board
        view = LearnViewState(
            tab=self.side.tab,
            layer=board.layer,
            table=board.shows_table,
            wrong=board.marks_wrong,
            spot=self.spot,
        )
        return view.selecting(self.run.problem, self.selected)

    def view_state(self) -> dict[str, Any]:
        """Without the keys that are as the scene opens."""
        layer = presenter_for(self.world).learning_layer
        usual: dict[str, object] = {"tab": "update", "wrong": False, "layer": layer}
        usual |= {"table": self.board.shows_table} if self.board.table_chosen is None else {}
        return {key: value for key, value in super().view_state().items() if value != usual.get(key)}

    def restore_view(self, view: LearnViewState) -> None:
        board = self.board
        self.side.tab, board.layer = view.tab or self.side.tab, view.layer or board.layer
        board.table_chosen = board.table_chosen if view.table is None else view.table
        board.marks_wrong = board.marks_wrong if view.wrong is None else view.wrong
        self.selected = view.selected_state(self.run.problem)
        if view.spot and not (self.presenter and self.presenter.holds(view.spot)):
            raise InputError(f"This world's picture has no spot {list(view.spot)}.")
        self.spot = view.spot

    def _follow_agent(self) -> None:
        """After each step. In a brisk run the table goes to the start once, and can then be scrolled."""
        run, latest = self.run, self.latest
        subject = None if self.playback.brisk else (run, run.tick)
        if subject == self._followed:
            return
        self._followed = subject
        acted_from = latest.standing if latest.step is None else latest.step["state"]
        self.board.table.centre_on(int(run.problem.model.starts[0] if self.playback.brisk else acted_from))
        if self.at_the_wheel:
            self.view.follow(latest.standing)

    def _caption(self) -> str:
        run = self.run
        if run.units[Unit.TICK] == run.units[Unit.ROUND]:
            return f"{run.units[Unit.TICK].capitalize()} {run.tick:,}"
        if (run.recent_steps(1)["end"] != GOES_ON).any():
            return f"Episode {run.round:,} is over  ·  {counted(run.tick, 'step')} in all"
        return f"Episode {run.round + 1:,}  ·  {counted(run.tick, 'step')} in all"
