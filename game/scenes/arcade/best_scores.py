"""The best score on each maze. Each has a small file of its own, so that damage to one spares the rest."""

import hashlib
import json
import math
import tomllib

import numpy as np
import tomli_w

from solvers.folders import data_folder
from solvers.formats.saving import write_atomically
from solvers.worlds.pacman import Maze


class BestScore:
    """It belongs to the walls, food, ghosts and rules, whatever the maze or its file is called."""

    def __init__(self, maze: Maze) -> None:
        board = (maze.spot_at, maze.food_spots, maze.pellet_count, maze.homes, maze.start, maze.ends_game)
        rules = (maze.ghost_style, maze.slip, maze.move_reward, maze.pellet_reward, maze.catch_reward)
        described = json.dumps([np.asarray(part).tolist() for part in (*board, *rules, maze.edge_reward)])
        self._path = (
            data_folder() / "best-scores" / f"{hashlib.sha256(described.encode()).hexdigest()[:20]}.toml"
        )
        self.score = self._read()

    def offer(self, score: float, title: str) -> bool:
        """Keep the score if it is the best, and say whether it was. Raises InputError if saving fails."""
        known = [
            each for each in (self.score, self._read()) if each is not None
        ]  # another window may have played
        self.score = max([score, *known])
        if known and score <= max(known):
            return False
        write_atomically(self._path, tomli_w.dumps({"maze": title, "score": score}).encode())
        return True

    def _read(self) -> float | None:
        try:
            score = tomllib.loads(self._path.read_text(encoding="utf-8")).get("score")
        except (OSError, ValueError):
            return None
        return score if isinstance(score, float) and math.isfinite(score) else None
