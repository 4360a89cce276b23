"""The state of the Play scene, and all that the user can do to it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from pygame import Rect

from game.scenes.base import Rows, Scene
from game.scenes.board_area import BOARD
from game.scenes.play import view_state
from game.scenes.play.appraisal import PLANNER, Appraisal, appraise
from game.scenes.play.board import draw_board_panel
from game.scenes.play.reels import Episode, Game, Release
from game.scenes.play.side import draw_side_panel
from game.scenes.play.words import CROWD, WATCH, YOU, caption
from game.scenes.policy_sources import OPTIMAL, RANDOM, policy_sources
from game.scenes.steering import steering_keys
from game.scenes.transport import draw_transport
from game.services.playback import Playback
from game.ui.frame import Ui
from game.ui.input import Pixel
from game.views.world_view import WorldView
from solvers.errors import InputError
from solvers.formats.policy import policy_text, read_policy
from solvers.mdp import NOWHERE, Floats, Policy, pairs_of, start_value
from solvers.planning.policy_spec import PolicySpec
from solvers.policies import Place, place_of, state_at
from solvers.problem import Problem
from solvers.runs.tables import policy_rows, value_rows
from solvers.simulation.rollouts import Outlook, outlook
from solvers.simulation.tables import rollout_rows, trajectory_rows
from solvers.simulation.trajectory import Trajectory
from solvers.worlds import GridWorld, TrackWorld
from solvers.worlds.chase import ChaseLayout
from solvers.worlds.racetrack import COAST

if TYPE_CHECKING:
    from game.app import App


class PlayScene(Scene):
    """`shown`, `reel` and `playback` exist from the first `update` on."""

    kernels = ("rollouts",)
    view: WorldView
    shown: Appraisal  # it lags behind `choice` and the session while a large world is evaluated
    reel: Episode | Release
    playback: Playback

    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self.view = WorldView()
        self.mode = WATCH
        self.choice = PolicySpec(OPTIMAL)
        self.painting: PolicySpec | None = None  # kept while another policy is looked at
        self.brush = False  # whether a click paints an arrow, or moves the start
        self.hints = True
        self.start: Place | None = None
        self.start_state = NOWHERE
        self.cursor: int | None = None  # for the keyboard
        self.started_at: Pixel | None = None  # until the mouse leaves this click, the episode is in view
        self.seed = 0
        self.crowd_size = 100
        self.discounted = False  # which totals the histogram counts
        self.outlook: Outlook | None = None
        self._planned: tuple[Problem, Policy] | None = None
        self._started = False

    @property
    def problem(self) -> Problem:
        return self.shown.problem

    @property
    def evaluating(self) -> bool:
        return self.app.jobs.busy(self)

    def from_start(self, values: Floats) -> float:
        usual = self.start_state == NOWHERE
        return start_value(self.problem.model, values) if usual else float(values[self.start_state])

    def problem_changed(self, problem: Problem) -> None:
        if not self._started:
            self.discounted = problem.endless
            self._show(appraise(problem, PolicySpec(OPTIMAL), None))
        else:
            self.choose(self.choice, refused=self._fall_back)

    def update(self, elapsed: float) -> None:
        if self.choice.source == PLANNER and self._planned is not self.session.planner_policy:
            self.choose(self.choice)
        before = self.reel.time
        super().update(elapsed)
        if isinstance(self.reel, Episode) and self.reel.time != before:
            self.view.follow(self.reel.state)
        if self.cursor is None and self.app.input.focus == BOARD:
            self.cursor = self.reel.state if isinstance(self.reel, Episode) else self._first_state()

    def choose(
        self,
        choice: PolicySpec,
        refused: Callable[[InputError], object] | None = None,
    ) -> None:
        """Follow another policy, as soon as it has been evaluated."""
        if choice.source == PLANNER and self.session.planner_policy is None:
            raise InputError(
                "The planner has no policy yet. Open Plan, run it as far as you like, and come back."
            )
        problem, before = self.session.problem, self.choice
        assert problem is not None
        self.choice, self._planned = choice, self.session.planner_policy
        if choice.arrows:
            self.painting = choice

        def refuse(error: InputError) -> None:
            self.choice = before
            raise error

        self.app.jobs.start(
            self, partial(appraise, problem, choice, self._planned), self._show, refused or refuse
        )
        self.app.jobs.hurry(self)

    def draw_another(self) -> None:
        self.choose(PolicySpec(RANDOM, seed=self.choice.seed + 1))

    def paint(self, state: int, pair: int | None = None) -> None:
        """Point a state's arrow at a pair, or else turn it to the next action."""
        model, names = self.problem.model, self.problem.layout.action_names
        if model.terminal[state]:
            return
        place, pairs = place_of(self.problem, state), pairs_of(model, state)
        if pair is None:
            offered = [names[action] for action in model.action[pairs]]
            now = self.choice.arrows.get(place)
            index = offered.index(now) if now in offered else self.usual_pair(state) - pairs[0]
            pair = pairs[(index + 1) % len(pairs)]
        self.choose(self.choice.with_arrows({place: names[model.action[pair]]}))

    def usual_pair(self, state: int) -> int:
        """The pair that the policy is likeliest to take."""
        pairs = pairs_of(self.problem.model, state)
        return pairs[int(np.argmax(self.shown.policy[pairs]))]

    def save_policy(self, name: str) -> None:
        """Keep the policy in the world, so that it is saved with the map."""
        world, name, text = self.session.world, name.strip(), policy_text(self.problem, self.shown.policy)
        assert isinstance(world, GridWorld)
        if not name or name in (PLANNER, *policy_sources(self.problem), *world.policies):
            raise InputError(f"There is already a policy called “{name}”." if name else "Give it a name.")
        if not np.array_equal(read_policy(text, self.problem), self.shown.policy):
            raise InputError("Only a policy with one fixed arrow in each cell can be saved in the map.")
        self.choice = PolicySpec(name)
        self.change_world(replace(world, policies={**world.policies, name: text}))

    def start_from(self, state: int | None) -> None:
        """With None, from the world's own start."""
        self.start = None if state is None else place_of(self.problem, state)
        self.release()
        self.playback.playing = self.mode != YOU

    def set_mode(self, mode: str) -> None:
        # The values would give every move away. In a chase they change with the ghosts, and are the show.
        if (mode == YOU) != (self.mode == YOU) and not isinstance(self.problem.layout, ChaseLayout):
            self.hints = mode != YOU
        self.mode = mode
        self.release()
        self.playback.playing = mode != YOU

    def set_crowd_size(self, size: int) -> None:
        self.crowd_size = size
        self.set_mode(CROWD)

    def steer(self, action: int) -> None:
        """Take over, if need be. In real time the move waits for the next beat."""
        if self.mode != YOU:
            self.set_mode(YOU)
        assert isinstance(self.reel, Game)
        self.reel.turn(action)
        if not self.playback.playing:
            self.playback.step()

    def again(self) -> None:
        self.seed += 1
        self.release()

    def release(self) -> None:
        """Begin a new episode, game or crowd."""
        problem, policy, cap = self.problem, self.shown.policy, self.problem.default_max_steps
        start = self.start_state = NOWHERE if self.start is None else state_at(problem, self.start)
        if self.mode == CROWD:
            self.reel = Release(problem.model, policy, self.crowd_size, self.seed, start, cap, self.again)
            self._look_ahead()
        else:
            trajectory = Trajectory(problem.model, self.seed, cap, start)
            if self.mode == YOU:
                self.reel = Game(
                    trajectory, self.again, COAST if isinstance(problem.world, TrackWorld) else None
                )
            else:
                trajectory.follow(policy, cap)
                self.reel = Episode(trajectory, self.again)
        if self._started:
            self.playback.reel = self.reel
        else:
            self.playback, self._started = Playback(self.reel, speed=3, playing=True), True

    def draw(self, ui: Ui, rect: Rect) -> None:
        regions = self.regions(ui, rect)
        own_game = isinstance(self.reel, Game)
        state = self.reel.state if isinstance(self.reel, Game) else self._first_state()
        if own_game or not self.brush:
            steering_keys(ui, self.problem, state, self.steer)
        if self.start is not None:
            ui.shortcut("o", "Back to the world's own start", partial(self.start_from, None))
        draw_board_panel(ui, regions.board, self)
        if regions.side:
            draw_side_panel(ui, regions.side, self)
        draw_transport(
            ui, regions.transport, self.playback, caption(self.problem, self.reel), finite=not own_game
        )

    def view_state(self) -> dict[str, Any]:
        return view_state.capture(self)

    def set_view_state(self, state: Mapping[str, Any]) -> None:
        view_state.restore(self, state)

    def tables(self) -> dict[str, Rows]:
        reel, problem = self.reel, self.problem
        tables: dict[str, Rows] = {
            "values": partial(value_rows, problem, self.shown.values),
            "policy": partial(policy_rows, problem, self.shown.policy),
        }
        if isinstance(reel, Release):
            return tables | {"rollouts": partial(rollout_rows, reel.swarm)}
        return tables | {"trajectory": partial(trajectory_rows, problem, reel.trajectory, reel.time)}

    def _first_state(self) -> int:
        return int(self.problem.model.starts[0]) if self.start_state == NOWHERE else self.start_state

    def _show(self, appraisal: Appraisal) -> None:
        if self._started and appraisal.problem is not self.problem:
            self.cursor = None
        self.shown = appraisal
        self.release()

    def _fall_back(self, error: InputError) -> None:
        self.app.say(f"The policy no longer fits the map, so this is the optimal one. {error}")
        self.choose(PolicySpec(OPTIMAL))

    def _look_ahead(self) -> None:
        slot, self.outlook = (self, CROWD), None
        work = partial(outlook, self.problem.model, self.shown.policy, self.start_state)
        reel = self.reel

        def keep(found: Outlook) -> None:
            if self.reel is reel:
                self.outlook = found

        self.app.jobs.start(slot, work, keep)
        self.app.jobs.hurry(slot)
