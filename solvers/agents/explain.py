"""The features of one moment of a game, term by term, and what each of them looks at on the maze."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from solvers.agents.features import (
    FEATURES,
    SCALE,
    SIGHT,
    any_scared,
    describe,
    ghosts_eaten,
    ghosts_near,
    maze_features,
)
from solvers.agents.searches import (
    CAPSULES,
    PELLETS,
    PREY,
    UNTHREATENED,
    escape,
    find_arrivals,
    make_search,
    nearest,
)
from solvers.errors import check_name
from solvers.mdp import NOWHERE
from solvers.worlds.description import Cell
from solvers.worlds.pacman.environment import PAIRS_PER_STATE
from solvers.worlds.pacman.maze import STOP, Maze
from solvers.worlds.pacman.state import PACMAN, PLAYING, STATUS, Game


class Marks(NamedTuple):
    """What a feature looks at, for one action."""

    path: tuple[Cell, ...] = ()  # from where he stands to a target
    reachable: tuple[Cell, ...] = ()  # where he can get before any ghost
    threatened: tuple[Cell, ...] = ()  # where a ghost could get in time
    ghosts: tuple[int, ...] = ()  # those that it counts
    cell: Cell | None = None  # the one moved to


def feature_values(maze: Maze, game: Game) -> dict[int, dict[str, float]]:
    """x(s, a), by legal action and then by feature. It is empty once the game is over."""
    if game[STATUS] != PLAYING:
        return {}
    features = maze_features(FEATURES, PAIRS_PER_STATE)
    describe(maze, game, make_search(maze), features, 0)
    actions = [action for action in range(STOP + 1) if maze.offered[game[PACMAN]] >> action & 1]
    rows = (features.rows * SCALE).tolist()
    return {action: dict(zip(FEATURES, rows[index], strict=True)) for index, action in enumerate(actions)}


def q_terms(maze: Maze, game: Game, weights: Mapping[str, float]) -> dict[int, dict[str, float]]:
    """Weight × feature, by legal action and then by feature. An action's Q is the sum of its terms."""
    return {
        action: {name: weight * values[name] for name, weight in weights.items()}
        for action, values in feature_values(maze, game).items()
    }


def feature_marks(maze: Maze, game: Game, action: int, name: str) -> Marks:
    check_name(name, FEATURES, "feature")
    search, spot = make_search(maze), int(maze.reached[game[PACMAN], action])
    marks = Marks(cell=_cells(maze, [spot])[0])
    if name in ("ghosts-near", "eats-pellet", "eats-ghost"):
        ghosts = (ghosts_eaten if name == "eats-ghost" else ghosts_near)(maze, game, spot)
        return marks._replace(ghosts=tuple(each for each in range(len(maze.homes)) if ghosts >> each & 1))
    if name in ("pellet-distance", "toward-pellet"):
        return marks._replace(path=_way(maze, game, spot, PELLETS, len(maze.row)))
    if name == "prey-near" or (name == "capsule-near" and not any_scared(maze, game)):
        return marks._replace(path=_way(maze, game, spot, PREY if name == "prey-near" else CAPSULES, SIGHT))
    if name in ("danger", "trapped", "doomed"):
        find_arrivals(maze, game, search)
        if name == "danger":
            return marks._replace(threatened=_cells(maze, np.flatnonzero(search.arrival <= 1)))
        count = escape(maze, game, search, spot, thorough=True).spots
        reachable = search.queue[:count]
        threatened = np.setdiff1d(np.flatnonzero(search.arrival < UNTHREATENED), reachable)
        return marks._replace(reachable=_cells(maze, reachable), threatened=_cells(maze, threatened))
    return marks


def _way(maze: Maze, game: Game, start: int, kind: int, reach: int) -> tuple[Cell, ...]:
    """From where he stands, through `start`, by a shortest way to the nearest target."""
    search = make_search(maze)
    target = nearest(maze, game, search, start, kind, reach)
    if target.spot == NOWHERE:
        return ()
    # The queue is in order of distance, so a spot's earliest neighbour in it is one step nearer the start.
    found, places = np.unique(search.queue, return_index=True)
    place_of = np.full(len(maze.row), len(search.queue))
    place_of[found] = np.where(places <= np.argmax(search.queue == target.spot), places, len(search.queue))
    way = [target.spot]
    while way[-1] != start:
        way.append(min(maze.reached[way[-1]], key=place_of.__getitem__))
    return _cells(maze, [game[PACMAN]] * int(game[PACMAN] != start) + way[::-1])


def _cells(maze: Maze, spots: Iterable[int]) -> tuple[Cell, ...]:
    listed = list(spots)
    return tuple(zip(maze.row[listed].tolist(), maze.column[listed].tolist(), strict=True))
