"""Wires the chosen policy and its episodes to the board, the side panel and the transport."""

from dataclasses import replace
from functools import partial
from typing import cast

from pygame import Rect

from game.scenes.base import EpisodeSoFar, Grids, Rows, Scene
from game.scenes.board_area import BOARD
from game.scenes.incidents import IncidentTracker
from game.scenes.play.board import PlayBoard
from game.scenes.play.chooser import PLANNER, PolicyChooser
from game.scenes.play.episodes import CrowdEpisodes, SteeredEpisode, WatchedEpisode
from game.scenes.play.hands_on import HandsOn
from game.scenes.play.side import draw_side_panel
from game.scenes.play.simulator import Simulator
from game.scenes.play.view_state import HandsOnView, PaintedArrow, PlayView
from game.scenes.play.words import caption
from game.scenes.policy_sources import OPTIMAL
from game.scenes.steering import steering_keys
from game.scenes.transport import draw_transport
from game.services.kernels import is_moderate
from game.services.playback import Playback
from game.services.view_state import ViewState
from game.ui.frame import Ui
from game.views.drawing.incidents import ENDING_SECONDS
from game.views.presenters import experience_presenter, presenter_for
from game.views.world_view import WorldView
from solvers.errors import InputError
from solvers.problem import Problem
from solvers.runs.grids import policy_grids, value_grids
from solvers.runs.tables import policy_rows, value_rows
from solvers.simulation.evaluated_policy import EvaluatedPolicy
from solvers.simulation.policy_spec import PolicySpec
from solvers.simulation.tables import played_rows, rollout_rows, trajectory_rows
from solvers.worlds import GridWorld


class PlayScene(Scene):
    kernels = ("rollouts",)
    view_state_type: type[ViewState] = PlayView
    hands_on: HandsOn | None = None  # in place of the next four, for a world with an `ExperiencePresenter`

    # From the first `update` on:
    chooser: PolicyChooser
    simulator: Simulator
    incidents: IncidentTracker
    board: PlayBoard
    view: WorldView
    playback: Playback

    @property
    def needs_model(self) -> bool:  # type: ignore[override]
        return experience_presenter(self.session.world) is None

    @property
    def is_light(self) -> bool:
        return is_moderate(self.session.problem)

    @property
    def problem(self) -> Problem:
        return self.simulator.problem

    def problem_changed(self, problem: Problem) -> None:
        if presenter := experience_presenter(problem.world):
            self.hands_on = self.hands_on or HandsOn(presenter, self.context, self.change_world)
            self.hands_on.begin(presenter)
            self.view, self.playback = self.hands_on.view, self.hands_on.playback
            self.view_state_type = HandsOnView
        elif self.playback:
            self.chooser.choose(self.chooser.spec, refused=self._fall_back)
        else:
            self.chooser = PolicyChooser(problem, self.session, self.context.jobs, self._follow)
            self.simulator = Simulator(self.chooser.evaluated, self.context.jobs)
            self.view, self.playback = WorldView(), self.simulator.playback
            self.incidents = IncidentTracker(self.context.sounds)
            self.board = PlayBoard(self.view, self.simulator, self.chooser, self.incidents, self.change_world)
            self.playback.aftermath = ENDING_SECONDS + 0.5

    def _follow(self, evaluated: EvaluatedPolicy) -> None:
        if evaluated.problem is not self.problem:
            self.board.cursor = None
        self.simulator.follow(evaluated)

    def _fall_back(self, error: InputError) -> None:
        self.context.say(f"The policy no longer fits the map, so this is the optimal one. {error}")
        self.chooser.choose(PolicySpec(OPTIMAL))

    def update(self, elapsed: float) -> None:
        if self.hands_on:
            self.hands_on.update(elapsed)
            return
        self.chooser.follow_planner()
        before = self.simulator.episode.time
        super().update(elapsed)
        episode, state = self.simulator.episode, self.simulator.first_state
        if isinstance(episode, WatchedEpisode):
            state = episode.state
            if episode.time != before:
                self.view.follow(state)
            seconds = self.playback.step_seconds
            self.playback.hold(
                self.incidents.follow(self.problem, episode.trajectory, episode.time, elapsed, seconds)
            )
        if self.board.cursor is None and self.context.input.focus == BOARD:
            self.board.cursor = state

    def save_policy(self, name: str) -> None:
        """Keep the policy in the world, so that it is saved with the map."""
        world, name = cast(GridWorld, self.session.world), name.strip()
        self.change_world(replace(world, policies={**world.policies, name: self.chooser.keep_as(name)}))

    def draw(self, ui: Ui, rect: Rect) -> None:
        if self.hands_on:
            regions = self.regions(ui, rect, board_first=True)
            self.board_rect = regions.board.union(regions.side or regions.board)
            self.hands_on.draw(ui, self.board_rect, self.rules)
            draw_transport(ui, regions.transport, self.playback, self.hands_on.caption)
            return
        simulator, episode = self.simulator, self.simulator.episode
        regions = self.regions(ui, rect, board_first=isinstance(episode, SteeredEpisode))
        if isinstance(episode, SteeredEpisode):
            steering_keys(ui, self.problem, episode.state, simulator.steer)
        elif not self.board.paints:
            steering_keys(ui, self.problem, simulator.first_state, simulator.steer)
        if simulator.start is not None:
            ui.shortcut("o", "Back to the world's own start", partial(simulator.start_from, None))
        self.board.draw(ui, regions.board, self.rules, alone=regions.side is None)
        if regions.side:
            draw_side_panel(ui, regions.side, simulator, self.chooser, self.save_policy)
        finite = not isinstance(episode, SteeredEpisode)
        draw_transport(ui, regions.transport, self.playback, caption(self.problem, episode), finite=finite)

    def episode_so_far(self) -> EpisodeSoFar:
        if self.hands_on:
            game = self.hands_on.episode
            return EpisodeSoFar(
                (), game.done if self.hands_on.presenter.game_repeats else game.trajectory.finished(game.time)
            )
        episode = self.simulator.episode
        if isinstance(episode, CrowdEpisodes):
            return EpisodeSoFar((), episode.done)
        trajectory, time = episode.trajectory, episode.time
        return EpisodeSoFar(trajectory.steps(time)["next"].tolist(), trajectory.finished(time))

    def capture_view(self) -> PlayView | HandsOnView:
        if self.hands_on:
            return self.hands_on.capture_view()
        simulator, episode, evaluated = self.simulator, self.simulator.episode, self.chooser.evaluated
        # The planner's run is not part of this moment, so its arrows are written out.
        spec = evaluated.as_changes_to_optimum() if evaluated.spec.source == PLANNER else evaluated.spec
        if spec is None:
            raise InputError(
                "A lesson holds one arrow a cell, and the planner's policy needs more. Choose another."
            )
        moves = episode.actions() if isinstance(episode, SteeredEpisode) else []
        return PlayView(
            mode=simulator.mode,
            policy=spec.source,
            seed=simulator.seed,
            policy_seed=spec.seed,
            arrows=tuple(PaintedArrow(at=place, action=action) for place, action in spec.arrows.items()),
            start=simulator.start,
            moves=tuple(self.problem.layout.action_names[action] for action in moves),
            crowd=simulator.crowd_size,
            discounted=simulator.discounted,
            values=simulator.shows_values,
            paint=self.board.paints,
        )

    def restore_view(self, view: PlayView | HandsOnView) -> None:
        if isinstance(view, HandsOnView):
            cast(HandsOn, self.hands_on).restore_view(view)
            return
        simulator, arrows = self.simulator, {arrow.at: arrow.action for arrow in view.arrows}
        simulator.mode, simulator.seed, simulator.start = view.mode, view.seed, view.start
        simulator.crowd_size, simulator.shows_values, self.board.paints = view.crowd, view.values, view.paint
        self.chooser.choose_and_wait(PolicySpec(view.policy, view.policy_seed).with_arrows(arrows))
        simulator.discounted = self.problem.endless if view.discounted is None else view.discounted
        if isinstance(episode := simulator.episode, SteeredEpisode):
            self.playback.pause()
            episode.replay(map(self.problem.layout.action_names.index, view.moves))

    def tables(self) -> dict[str, Rows]:
        if self.hands_on:
            game, names = self.hands_on.episode, self.hands_on.presenter.world.action_names
            return {"trajectory": partial(played_rows, names, game.trajectory, game.time)}
        episode, evaluated, problem = self.simulator.episode, self.chooser.evaluated, self.problem
        tables: dict[str, Rows] = {
            "values": partial(value_rows, problem, evaluated.values),
            "policy": partial(policy_rows, problem, evaluated.policy),
        }
        if isinstance(episode, CrowdEpisodes):
            return tables | {"rollouts": partial(rollout_rows, episode.batch)}
        return tables | {"trajectory": partial(trajectory_rows, problem, episode.trajectory, episode.time)}

    def grids(self) -> dict[str, Grids]:
        if self.hands_on:
            return {}
        evaluated, sign = self.chooser.evaluated, presenter_for(self.world).action_sign
        return {
            "values": partial(value_grids, self.problem, evaluated.values),
            "policy": partial(policy_grids, self.problem, evaluated.policy, evaluated.values, sign),
        }
