"""Features x(s, a) of the ghost game: a few numbers that say what a move leads to, on any maze.

Each is taken at the cell moved to. All are divided by 10, as Berkeley's are, so one α suits any choice.
"""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from solvers.agents.searches import (
    CAPSULES,
    HORIZON,
    PELLETS,
    PREY,
    Nearest,
    Search,
    distance_after,
    escape,
    find_arrivals,
    nearest,
    spot_ahead,
)
from solvers.errors import InputError, check_name
from solvers.jit import Kernel, kernel, method
from solvers.mdp import NOWHERE, Floats, Ints, read_only
from solvers.operators import unsigned
from solvers.worlds.pacman.maze import RIGHT, STOP, UP, Maze
from solvers.worlds.pacman.rules import legal_actions
from solvers.worlds.pacman.state import (
    HEADING,
    PACMAN,
    PELLETS_LEFT,
    SPOT,
    TIMER,
    Game,
    ghost_fields,
    has_capsule,
    has_pellet,
    set_member,
    set_size,
)


class Feature(NamedTuple):
    name: str  # as typed on the command line
    label: str
    meaning: str


FEATURES = {
    feature.name: feature
    for feature in (
        Feature("bias", "Bias", "Always on, so its weight is what any move is worth"),
        Feature("ghosts-near", "Ghosts near", "How many ghosts are within one step, scared or not"),
        Feature("eats-pellet", "Eats a pellet", "The move eats a pellet, with no ghost within one step"),
        Feature("pellet-distance", "Pellet distance", "The steps to the nearest pellet ÷ (rows × columns)"),
        Feature("toward-pellet", "Toward a pellet", "The move shortens the way to the nearest pellet"),
        Feature("danger", "Danger", "A ghost could catch him on this very turn"),
        Feature("trapped", "Trapped", "How little room he has to run before a ghost can cut him off"),
        Feature("doomed", "Doomed", "How soon the ghosts could catch him, wherever he runs or waits"),
        Feature("prey-near", "Prey near", "How near a ghost is that is still scared when he gets there"),
        Feature("eats-ghost", "Eats a ghost", "How many scared ghosts the move eats"),
        Feature("eats-capsule", "Eats a capsule", "The move eats a capsule while no ghost is scared"),
        Feature("capsule-near", "Capsule near", "How near a capsule is, while no ghost is scared"),
    )
}
BIAS, GHOSTS_NEAR, EATS_PELLET, PELLET_DISTANCE, TOWARD_PELLET, DANGER = range(6)
TRAPPED, DOOMED, PREY_NEAR, EATS_GHOST, EATS_CAPSULE, CAPSULE_NEAR = range(6, 12)

FEATURE_SETS = {
    "classic": ("bias", "ghosts-near", "eats-pellet", "pellet-distance"),
    "default": (
        *("bias", "eats-pellet", "toward-pellet", "danger"),
        *("trapped", "doomed", "prey-near", "eats-ghost", "eats-capsule"),
    ),
    "all": tuple(FEATURES),
}

SCALE = 0.1
SIGHT = 20  # steps: a capsule or a scared ghost that is farther off is not near at all
_NEARNESS = 0.9 ** np.arange(SIGHT + 2)  # by distance


class MazeFeatures(NamedTuple):
    """The features of the pairs at hand. There is a weight for every feature, and the chosen ones count."""

    rows: Floats  # by pair and feature, before SCALE
    chosen: Ints
    wanted: int  # the same as a set: bit f is set if feature f is chosen
    size: int
    active: int
    squared_length: float

    @method
    def entry(self, pair: int, index: int) -> tuple[int, float]:
        feature = unsigned(self.chosen[unsigned(index)])
        return feature, self.rows[unsigned(pair), feature] * SCALE


@partial(Kernel, inlined=False)  # a copy in every caller would take far longer to compile
def describe(maze: Maze, game: Game, search: Search, features: MazeFeatures, first: int) -> None:
    """Work out x(s, a) for each legal action, in the rows from `first`. Searches run only if needed."""
    here, legal, wanted = game[PACMAN], legal_actions(maze, game), features.wanted
    pellet = nearest(maze, game, search, here, PELLETS, len(maze.row))
    prey = capsule = Nearest(NOWHERE, 0, 0, 0)
    scared = any_scared(maze, game)
    if scared and wanted & 1 << PREY_NEAR:
        prey = nearest(maze, game, search, here, PREY, SIGHT)
    if not scared and wanted & 1 << CAPSULE_NEAR:
        capsule = nearest(maze, game, search, here, CAPSULES, SIGHT)
    if wanted & (1 << DANGER | 1 << TRAPPED | 1 << DOOMED):
        find_arrivals(maze, game, search)

    for index in range(set_size(legal)):
        action, x = set_member(legal, index), features.rows[first + index]
        spot = maze.reached[here, action]
        direction = STOP if spot == here else action
        near, eats = set_size(ghosts_near(maze, game, spot)), has_pellet(maze, game, spot)
        x[BIAS] = 1
        x[GHOSTS_NEAR] = near
        x[EATS_PELLET] = eats and near == 0
        x[PELLET_DISTANCE] = (
            0 if pellet.spot == NOWHERE else distance_after(pellet, direction) / maze.spot_at.size
        )
        if wanted < 1 << TOWARD_PELLET:
            continue  # the classic four are all that is wanted
        x[TOWARD_PELLET] = pellet.nearer >> direction & 1
        x[PREY_NEAR] = _nearness(prey, direction)
        x[EATS_GHOST] = set_size(ghosts_eaten(maze, game, spot)) if scared else 0
        x[EATS_CAPSULE] = not scared and has_capsule(maze, game, spot)
        x[CAPSULE_NEAR] = _nearness(capsule, direction)
        running = surviving = HORIZON
        if search.threatened[0] and not (
            eats and game[PELLETS_LEFT] == 1
        ):  # the last pellet wins wherever the ghosts are
            running, surviving, _ = escape(maze, game, search, spot, wanted & 1 << TRAPPED != 0)
        x[DANGER] = running == 0
        x[TRAPPED] = 1 - running / HORIZON
        x[DOOMED] = 1 - surviving / HORIZON


@kernel
def ghosts_near(maze: Maze, game: Game, spot: int) -> int:
    """The set of ghosts within one step. One that is between cells counts as on the upper or right one."""
    near = 0
    for ghost in range(len(maze.homes)):
        at = ghost_fields(ghost)
        its = spot_ahead(maze, game, ghost) if game[at + HEADING] in (UP, RIGHT) else game[at + SPOT]
        near |= (
            abs(maze.row[its] - maze.row[spot]) + abs(maze.column[its] - maze.column[spot]) <= 1
        ) << ghost
    return near


@kernel
def ghosts_eaten(maze: Maze, game: Game, spot: int) -> int:
    """The set of scared ghosts that he would meet on a spot."""
    eaten = 0
    for ghost in range(len(maze.homes)):
        at = ghost_fields(ghost)
        meets = game[at + SPOT] == spot or spot_ahead(maze, game, ghost) == spot
        eaten |= (meets and game[at + TIMER] > 0) << ghost
    return eaten


@kernel
def any_scared(maze: Maze, game: Game) -> bool:
    timers = 0
    for ghost in range(len(maze.homes)):
        timers += game[ghost_fields(ghost) + TIMER]
    return timers > 0


@kernel
def _nearness(target: Nearest, direction: int) -> float:
    return 0.0 if target.spot == NOWHERE else float(_NEARNESS[distance_after(target, direction)])


def read_features(given: object) -> tuple[str, ...]:
    """The features meant by a list of names, or text such as "classic,danger", in their usual order."""
    words = (
        given if isinstance(given, list | tuple | set | frozenset) else str(given).replace(",", " ").split()
    )
    names: set[str] = set()
    for word in (str(word).lower().replace("_", "-") for word in words):
        check_name(word, [*FEATURE_SETS, *FEATURES], "feature or set of features")
        names.update(FEATURE_SETS.get(word, (word,)))
    if not names:
        raise InputError(f"Choose at least one feature, or a set of them: {', '.join(FEATURE_SETS)}.")
    return tuple(name for name in FEATURES if name in names)


def maze_features(names: Iterable[str], pairs: int) -> MazeFeatures:
    chosen = read_only(np.array([list(FEATURES).index(name) for name in names], np.int64))
    rows, wanted = np.zeros((pairs, len(FEATURES))), int((1 << chosen).sum())
    return MazeFeatures(rows, chosen, wanted, len(FEATURES), len(chosen), len(chosen) * SCALE**2)
