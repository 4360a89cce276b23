"""Labels that pop up on Play's board."""

from collections import Counter

import numpy as np

from game.scenes.play.reels import Episode, Release
from game.scenes.play.words import mishap
from game.ui.canvas import Canvas
from game.ui.figures import amount
from game.ui.theme import BODY, HEADING
from game.views.painter import pill
from game.views.world_view import WorldView
from solvers.problem import Problem
from solvers.worlds import GridWorld, TrackWorld
from solvers.worlds.layout import BoardLayout

_FLOAT_SECONDS = 1.0
_MOST_COUNTS = 8


def draw_remarks(canvas: Canvas, view: WorldView, problem: Problem, episode: Episode, age: float) -> None:
    """A slip or a crash is called out where it happened, and an unusual reward floats up where it was won."""
    if not episode.stepped:
        return
    world, colours, step = problem.world, canvas.colours, episode.trajectory.steps(episode.time)[-1]
    lift = max(view.cell_size * 0.36, canvas.px(20))
    if word := mishap(problem, step):
        x, y = view.centre_of(int(step["state"]))
        if view.cell_size < 3 * canvas.px(20) and word != "crash":
            y = min(y, view.centre_of(episode.state)[1])  # or the label would hide him
        pill(canvas, f"{word}!", (x, y - lift), HEADING, colours.bad, colours.panel)
    usual = world.rules.step_reward if isinstance(world, GridWorld) else 0.0
    reward = episode.terms.plain[-1]
    if age < _FLOAT_SECONDS and reward not in (usual, 0) and not isinstance(world, TrackWorld):
        x, y = view.centre_of(episode.state)
        fill = colours.good if reward > 0 else colours.bad
        pill(
            canvas,
            amount(reward, signed=True),
            (x, y - lift - canvas.px(30) * age),
            HEADING,
            fill,
            colours.panel,
        )


def draw_arrivals(canvas: Canvas, view: WorldView, problem: Problem, release: Release) -> None:
    """How many of a crowd have ended in each of the commonest places."""
    if view.cell_size < canvas.px(30):
        return
    ends = release.swarm.walkers["state"][release.swarm.finished]
    places = (
        problem.layout.cell[ends] @ np.array([2**16, 1]) if isinstance(problem.layout, BoardLayout) else ends
    )
    _, firsts, counts = np.unique(places, return_index=True, return_counts=True)
    arrivals = Counter(dict(zip(ends[firsts].tolist(), counts.tolist(), strict=True)))
    # A value is written below the middle. Without values, the reward's tag is at the top.
    lift = 0.3 * view.cell_size if view.scale else 0
    for state, count in arrivals.most_common(_MOST_COUNTS):
        x, y = view.centre_of(state)
        pill(canvas, f"{count:,}", (x, y - lift), BODY, canvas.colours.panel, canvas.colours.text)
