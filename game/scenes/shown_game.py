"""The game of Pac-Man that stands for a learner of weights on its board."""

from game.services.playback import Playback
from game.views.presenters.maze_frame import MazeFrame
from solvers.agents.approximate_q import ApproximateQ
from solvers.agents.readout import SampleGame
from solvers.worlds.pacman.state import Game
from solvers.worlds.pacman.view import GameView

MOVES_A_SECOND = 10
END_SECONDS = 1.0  # for a death or a win to be acted out


class ShownGame:
    """The learner's own game or, while that is too fast to follow, a sample game with its latest weights."""

    def __init__(self) -> None:
        self.sample: SampleGame | None = None
        self._since_moved, self._glide = 0.0, 1.0

    def update(self, run: ApproximateQ, playback: Playback, elapsed: float) -> None:
        if run.done or not playback.brisk:
            self.sample, self._since_moved, self._glide = None, playback.since_moved, playback.glide
            return
        if self.sample is None or not self.sample.suits(run):
            self.sample, self._since_moved = SampleGame(run), 0.0
        self._since_moved += elapsed
        if self._since_moved >= (END_SECONDS if self.sample.over else 1 / MOVES_A_SECOND):
            self._since_moved = 0.0
            self.sample.move(run)
        self._glide = min(self._since_moved * MOVES_A_SECOND, 1.0)

    def latest_turn(self, run: ApproximateQ) -> tuple[Game | None, Game]:
        """The game before that turn, unless there has been none, and after it."""
        player = self.sample.run if self.sample else run
        before, _, after = player.last_move or (None, None, player.game)
        return before, after

    def frame(self, run: ApproximateQ, time: float | None) -> MazeFrame:
        before, after = self.latest_turn(run)
        return MazeFrame(
            world=run.problem.world,
            time=time,
            game=GameView(run.maze, after),
            previous=None if before is None else GameView(run.maze, before),
            progress=self._glide,
            ending=min(self._since_moved / END_SECONDS, 1.0),
        )
