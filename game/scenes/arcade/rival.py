"""An agent's own game on the same maze, with the same luck, for a person to measure theirs against."""

from game.scenes.arcade.players import PacmanPlayer
from game.services.jobs import Jobs
from solvers.errors import InputError
from solvers.simulation.recorded_game import RecordedGame
from solvers.worlds.pacman import Maze


class Rival:
    """It plays in a job, far ahead of the person."""

    def __init__(self, player: PacmanPlayer, maze: Maze, seed: int, jobs: Jobs) -> None:
        self.player, self.record = player, RecordedGame(maze, seed)
        self.final_score: float | None = None
        self.error = ""
        self._closed = False
        jobs.start(self, self._play, self._finish, self._refuse)

    def score_after(self, turns: int) -> float | None:
        """None until it has played that far."""
        scores = self.record.scores
        return scores[turns] if turns < len(scores) else self.final_score

    def close(self) -> None:
        self._closed = True

    def _play(self) -> float:
        record = self.record
        while not (record.over or self._closed) and (turn := len(record.actions)) < record.turn_cap:
            record.play(self.player.decide(record.latest, record.player_rng(turn)).action)
        return record.scores[-1]

    def _finish(self, score: float) -> None:
        self.final_score = score

    def _refuse(self, error: InputError) -> None:
        self.error = str(error)
