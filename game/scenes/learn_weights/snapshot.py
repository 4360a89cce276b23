"""What the panels show in one frame."""

from dataclasses import dataclass

from game.views.presenters.maze_frame import MazeFrame
from solvers.agents.approximate_q import ApproximateQ
from solvers.agents.readout import Choice, WeightUpdate


@dataclass(frozen=True, kw_only=True)
class WeightsSnapshot:
    run: ApproximateQ
    weights: dict[str, float]  # as the bars show them, switched off or not
    frame: MazeFrame  # the game on the maze
    moving: bool
    brisk: bool  # whether the run is too fast to follow, so that the maze shows a sample game
    choice: Choice | None  # the moves on offer in that game, unless it is over
    action: str | None  # the one of them that is spelled out
    update: WeightUpdate | None
