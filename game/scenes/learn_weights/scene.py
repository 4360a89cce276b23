"""The state of a maze's Learn scene, and how it changes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from math import prod
from pathlib import Path
from typing import Annotated, Any

from pygame import Rect

from game.scenes.base import Rows
from game.scenes.learn_weights.board import WeightsBoard
from game.scenes.learn_weights.side import TABS, WeightsSide, draw_results
from game.scenes.learn_weights.snapshot import WeightsSnapshot
from game.scenes.shown_game import END_SECONDS, MOVES_A_SECOND, ShownGame
from game.scenes.training_scene import TrainingScene
from game.scenes.transport import draw_transport
from game.services.context import Context
from game.services.playback import Playback
from game.services.session import solved
from game.services.view_state import OneOf, ViewState
from game.ui.controls import MenuItem
from game.ui.dialogs import MessageBox
from game.ui.file_dialog import FileDialog
from game.ui.frame import Ui
from solvers.agents.approximate_q import ApproximateQ
from solvers.agents.features import FEATURES
from solvers.agents.readout import Choice, is_held, latest_update, weight_rows
from solvers.agents.settings import ApproximateSettings
from solvers.catalogue import builtin_names, load_world
from solvers.errors import InputError
from solvers.formats.runs.file import load_weights
from solvers.learning import LEARNERS, Learner
from solvers.problem import Problem
from solvers.runs.settings import Settings
from solvers.runs.tables import curve_rows
from solvers.runs.timeline import Timeline
from solvers.runs.units import Unit
from solvers.text.words import counted
from solvers.worlds.ghost_games import playable_maze
from solvers.worlds.pacman.maze import ACTION_NAMES
from solvers.worlds.pacman.view import GameView

_TRAINING_SPEED = 10  # games a second
_MOST_INTERPRETED_CELLS = 300  # every picture searches the maze for its features

_HELD = {"alpha": 0.0, "final_alpha": None, "epsilon": 0.0, "final_epsilon": None}
_STEADY = dict.fromkeys(_HELD) | {"discount": ApproximateSettings().discount}


@dataclass(frozen=True, kw_only=True)
class WeightsViewState(ViewState):
    described_as = "the Learn view of a maze"

    tab: Annotated[str, OneOf(TABS)] | None = None
    feature: Annotated[str, OneOf(FEATURES)] | None = None
    action: Annotated[str, OneOf(ACTION_NAMES)] | None = None


class WeightsScene(TrainingScene[ApproximateQ]):
    algorithms: Mapping[str, type[ApproximateQ]] = {ApproximateQ.name: ApproximateQ}
    needs_model = False
    kernels: tuple[str, ...] = ("arcade",)
    view_state_type = WeightsViewState

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.board = WeightsBoard(
            train=self.train,
            watch=self.watch,
            set_learning=self.set_learning,
            start_afresh=partial(self.start_from_nothing, **_STEADY),
            other_mazes=self._other_mazes,
            draw_file_menu=self.draw_file_menu,
        )
        self.side = WeightsSide(
            rules=self.rules,
            use_table=partial(setattr, self.session, "learner", next(iter(LEARNERS))),
            set_weight=self.set_weight,
            set_features=self.set_features,
            change_settings=self.change_settings,
            start_over=self.start_over,
            start_from_nothing=self.start_from_nothing,
            show=context.show,
            current_run=lambda: self.run,
        )
        self.view = self.board.view
        self._while_learning: dict[str, Any] = dict.fromkeys(_HELD)  # the settings that holding replaced
        self._game = ShownGame()

    @property
    def is_light(self) -> bool:
        return prod(self.session.world.shape) <= _MOST_INTERPRETED_CELLS

    def first_playback(self, timeline: Timeline[ApproximateQ]) -> Playback:
        return Playback(timeline, Unit.TICK, MOVES_A_SECOND)

    def update(self, elapsed: float) -> None:
        if self._is_acting_out_the_end():
            self.playback.since_moved += elapsed
        else:
            super().update(elapsed)
        self._game.update(self.run, self.playback, elapsed)

    def draw(self, ui: Ui, rect: Rect) -> None:
        regions, now = self.regions(ui, rect), self._snapshot(ui.time)
        if regions.side:  # first, since the maze shows the feature that is pointed at there
            self.side.draw(ui, regions.side, now, self.timeline)
        tab = self.side.tab if regions.side else None
        self.board.draw(ui, regions.board, now, tab, self.side.pointed_at if regions.side else None)
        draw_transport(ui, regions.transport, self.playback, self._caption(now), skips=True)

    def train(self) -> None:
        self.set_learning(True)
        self._play(Unit.ROUND, _TRAINING_SPEED)

    def watch(self) -> None:
        self.set_learning(False)
        self._play(Unit.TICK, MOVES_A_SECOND)

    def set_learning(self, on: bool) -> None:
        """Held, he takes no step toward a target and no random move."""
        if on and is_held(self.run):
            self.change_settings(**self._while_learning)
        elif not on and not is_held(self.run):
            self._while_learning = {name: getattr(self.run.settings, name) for name in _HELD}
            self.change_settings(**_HELD)

    def set_weight(self, feature: str, weight: float) -> None:
        self.change_settings(**vars(self.run.with_weights({feature: weight})))

    def set_features(self, names: Iterable[str]) -> None:
        self.change_settings(features=list(names))

    def start_from_nothing(self, **changes: Any) -> None:
        """Unlike a restart, it also forgets weights that were given, and is never held."""
        learning = self._while_learning if is_held(self.run) else {}
        self.start_over(**learning | changes, weights="")

    def play_on(self, source: str | Path) -> None:
        """Open another maze, with these weights held."""
        context, weights = self.context, self.run.weights

        def prepare() -> ApproximateQ:
            playable_maze(world := load_world(source))
            return _held_with(weights, solved(world), self.run.settings)

        def begin(run: ApproximateQ) -> None:
            context.documents.begin(run.problem.world, "learn", resumed=run)

        context.jobs.start("resume", prepare, begin, self._refuse)

    def file_items(self) -> list[MenuItem]:
        ask = partial(self.ask_for_run, "Take the weights of a run", self._take_weights)
        return [*super().file_items(), MenuItem("Take the weights of a run…", ask)]

    def tables(self) -> dict[str, Rows]:
        exact = super().tables() if self.run.problem.has_model else {}
        return {"weights": partial(weight_rows, self.run), **exact, "curves": partial(curve_rows, self.run)}

    def draw_charts(self, ui: Ui, rect: Rect) -> None:
        draw_results(ui, rect, self.timeline)

    def capture_view(self) -> WeightsViewState:
        return WeightsViewState(tab=self.side.tab, feature=self.side.pinned, action=self.side.action)

    def restore_view(self, view: WeightsViewState) -> None:
        self.side.tab = view.tab or self.side.tab
        self.side.pinned, self.side.action = view.feature, view.action

    def _take_resumed(self, run: Learner) -> None:
        super()._take_resumed(run)
        if is_held(self.run) and not run.tick:  # weights that were brought here to be watched
            self.watch()

    def _other_mazes(self) -> list[MenuItem]:
        items = [
            MenuItem(title, partial(self.play_on, name), checked=title == self.world.title)
            for name, title in _builtin_mazes().items()
        ]
        ask = partial(FileDialog, "Play these weights on a maze", Path.cwd(), self.play_on)
        return [*items, MenuItem("A maze from a file…", lambda: self.context.show(ask()))]

    def _take_weights(self, path: Path) -> None:
        problem, settings, session = self.run.problem, self.run.settings, self.session

        def prepare() -> ApproximateQ:
            return _held_with(load_weights(path), problem, settings)

        self.context.jobs.start("resume", prepare, partial(setattr, session, "resumed"), self._refuse)

    def _refuse(self, error: InputError) -> None:
        self.context.show(MessageBox("Those weights cannot play there", str(error)))

    def _play(self, unit: Unit, speed: float) -> None:
        self.playback.set_unit(unit)
        self.playback.set_speed(speed)
        self.playback.play()

    def _is_acting_out_the_end(self) -> bool:
        """While he is watched, the next game waits for the death or win to be seen."""
        playback, move = self.playback, self.run.last_move
        watched = playback.moving and not playback.brisk and playback.since_moved < END_SECONDS
        return watched and move is not None and GameView(self.run.maze, move[2]).over

    def _snapshot(self, time: float) -> WeightsSnapshot:
        run, shown = self.run, self._game
        frame = shown.frame(run, time)
        choice = None if frame.game.over else Choice(run, shown.latest_turn(run)[1])
        return WeightsSnapshot(
            run=run,
            weights=run.all_weights,
            frame=frame,
            moving=self.playback.moving,
            brisk=shown.sample is not None,
            choice=choice,
            action=None if choice is None else self.side.spelled_out(choice),
            update=None if shown.sample else latest_update(run),
        )

    def _caption(self, now: WeightsSnapshot) -> str:
        run = self.run
        game = (
            f"Game {run.round:,} is over"
            if now.frame.game.over and not now.brisk
            else f"Game {run.round + 1:,}"
        )
        return f"{game}  ·  {counted(run.tick, 'step')} in all"


def _held_with(weights: Mapping[str, float], problem: Problem, settings: Settings) -> ApproximateQ:
    return ApproximateQ(problem, settings, **_HELD, features=list(weights), weights=weights, weights_at=0)


@cache
def _builtin_mazes() -> dict[str, str]:
    """Their titles, by name."""
    return {name: load_world(name).title for name in builtin_names() if name.startswith("maze-")}
