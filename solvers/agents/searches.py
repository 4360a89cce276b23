"""The breadth-first searches behind the features.

Each stops as soon as it has its answer, and no distances are stored, so memory grows only with the maze.
A spot is always written past the queue's end, and kept only if it is new: that is quicker than an `if`.
"""

from typing import NamedTuple

import numpy as np

from solvers.jit import kernel
from solvers.mdp import NOWHERE, Ints
from solvers.operators import unsigned
from solvers.worlds.pacman.maze import PURSUING, STOP, Maze
from solvers.worlds.pacman.state import (
    HALFWAY,
    HEADING,
    PACMAN,
    SPOT,
    TIMER,
    Game,
    ghost_fields,
    has_capsule,
    has_pellet,
)

HORIZON = 12  # moves: a ghost that needs more to arrive is no threat yet
UNTHREATENED = HORIZON + 1
PELLETS, CAPSULES, PREY = range(3)  # what `nearest` can look for
_SEEN = 1 << 5  # above any set of directions


class Search(NamedTuple):
    """Room to work in, for one thread. Its numbers are unsigned, which makes them quicker as indices."""

    steps: Ints  # by spot and direction: where a step ends, which is where it began if it meets a wall
    queue: Ints  # the spots found, in order
    headings: Ints  # by place in the queue
    seen: Ints  # by spot. A search leaves it all 0, as it found it
    arrival: Ints  # by spot: the fewest moves after which a ghost could catch him there
    threatened: Ints  # how many spots have an arrival, then those spots


def make_search(maze: Maze) -> Search:
    spots = len(maze.row)
    queue, headings = np.zeros((2, STOP * spots + 2), np.uint32)
    seen, arrival, threatened = np.zeros((3, spots + 2), np.uint32)
    arrival[:] = UNTHREATENED
    return Search(np.array(maze.reached, np.uint32), queue, headings, seen, arrival, threatened)


class Nearest(NamedTuple):
    spot: int  # NOWHERE if there is none within reach
    distance: int
    nearer: int  # the set of first moves that shorten the distance
    level: int  # and those that keep it, by heading for another that is one step farther


class Escape(NamedTuple):
    """Both counts of moves stop at HORIZON, and are 0 if a ghost can catch him at once."""

    running: int  # for how many moves he can run on
    surviving: int  # for how many he is sure to live, if he may also wait
    spots: int  # how many he reaches first. They begin the queue


@kernel
def nearest(maze: Maze, game: Game, search: Search, start: int, kind: int, reach: int) -> Nearest:
    """The nearest target of a kind, within `reach` steps.

    One search serves every move, since `seen` holds the first moves of the shortest ways to each spot.
    """
    queue, seen = search.queue, search.seen
    queue[0], seen[start] = start, _SEEN
    found, distance, nearer, level = NOWHERE, reach, 0, 0
    depth, first, end = 0, 0, 1
    while first < end:
        first, ring = end, range(first, end)
        for place in ring:
            spot = queue[unsigned(place)]
            seen[spot] |= _SEEN
            if _is_target(maze, game, spot, depth, kind):
                if depth > distance:
                    level |= seen[spot] - _SEEN
                else:
                    found, distance, nearer = spot, depth, nearer | seen[spot] - _SEEN
        if depth > distance:
            break
        for place in ring:
            spot = queue[unsigned(place)]
            for direction in range(STOP):
                onward, ways = search.steps[spot, direction], seen[spot] - _SEEN if depth else 1 << direction
                queue[unsigned(end)] = onward
                end += seen[onward] == 0
                seen[onward] |= ways * (seen[onward] < _SEEN)
        depth += 1
    _forget(search, end)
    return Nearest(found, distance, nearer, level)


@kernel
def distance_after(target: Nearest, direction: int) -> int:
    """The distance to the nearest target from one step away."""
    if target.nearer >> direction & 1:
        return target.distance - 1
    return target.distance if direction == STOP or target.level >> direction & 1 else target.distance + 1


@kernel
def spot_ahead(maze: Maze, game: Game, ghost: int) -> int:
    """The spot that a ghost is on, or is halfway into."""
    at = ghost_fields(ghost)
    return int(maze.neighbours[game[at + SPOT], game[at + HEADING] if game[at + HALFWAY] else STOP])


@kernel
def find_arrivals(maze: Maze, game: Game, search: Search) -> None:
    """Fill in `search.arrival`, for the worst that the ghosts could do."""
    for index in range(search.threatened[0]):
        search.arrival[search.threatened[unsigned(index + 1)]] = UNTHREATENED
    search.threatened[0] = 0
    for source in range(2 * len(maze.homes)):
        ghost, from_home = source >> 1, source & 1
        at = ghost_fields(ghost)
        spot, heading, timer = spot_ahead(maze, game, ghost), game[at + HEADING], game[at + TIMER]
        if from_home:  # a ghost that he is about to eat starts again at once, and is dangerous
            if not timer or _apart(maze, game[at + SPOT], game[PACMAN]) > 2:
                continue
            spot, heading, timer = maze.homes[ghost], STOP, 0
        if timer < HORIZON and _apart(maze, spot, game[PACMAN]) <= 2 * HORIZON:
            _spread(maze, search, spot, heading, timer)


@kernel
def escape(maze: Maze, game: Game, search: Search, start: int, thorough: bool) -> Escape:
    """Where he can get before any ghost, once he has moved to `start`. A capsule there saves him.

    Unless it is thorough, it stops at the first spot that no ghost threatens, and only `surviving` is right.
    """
    queue, seen, arrival = search.queue, search.seen, search.arrival
    if arrival[start] + has_capsule(maze, game, start) <= 1:
        return Escape(0, 0, 0)
    queue[0], seen[start] = start, 1
    running, latest, first, end = 0, 0, 0, 1
    while first < end and running < HORIZON - 1 and (thorough or latest < UNTHREATENED):
        running += 1
        first, ring = end, range(first, end)
        for place in ring:
            spot = queue[unsigned(place)]
            latest = max(latest, arrival[spot])
            if has_capsule(maze, game, spot):
                running = HORIZON
            for direction in range(STOP):
                onward = search.steps[spot, direction]
                is_new = (seen[onward] == 0) & (arrival[onward] > running + 1)
                queue[unsigned(end)] = onward
                seen[onward] |= is_new
                end += is_new
    _forget(search, end)
    return (
        Escape(HORIZON, HORIZON, end)
        if first < end or running == HORIZON
        else Escape(running, latest - 1, end)
    )


@kernel
def _spread(maze: Maze, search: Search, start: int, heading: int, timer: int) -> None:
    """Follow every way that one ghost could go. It cannot turn back, so `seen` holds a set of headings."""
    queue, headings, seen, arrival = search.queue, search.headings, search.seen, search.arrival
    queue[0], headings[0] = start, heading
    first, end, threatened = 0, 1, int(search.threatened[0])
    for moves in range(timer // 2, UNTHREATENED):  # it is at half speed while it is scared
        first, ring = end, range(first, end)
        for place in ring:
            spot = queue[unsigned(place)]
            search.threatened[unsigned(threatened + 1)] = spot
            threatened += arrival[spot] == UNTHREATENED
            arrival[spot] = min(arrival[spot], max(moves, timer))
            legal = maze.exits[spot] & ~(1 << (headings[unsigned(place)] ^ 2))
            if not legal or maze.ghost_style == PURSUING:
                legal = maze.exits[spot]
            legal &= ~seen[spot]
            seen[spot] |= legal
            for direction in range(STOP):
                queue[unsigned(end)], headings[unsigned(end)] = search.steps[spot, direction], direction
                end += legal >> direction & 1
    search.threatened[0] = threatened
    _forget(search, first)


@kernel
def _is_target(maze: Maze, game: Game, spot: int, steps: int, kind: int) -> bool:
    if kind == PELLETS:
        return has_pellet(maze, game, spot)
    if kind == CAPSULES:
        return has_capsule(maze, game, spot)
    for ghost in range(len(maze.homes)):
        if game[ghost_fields(ghost) + TIMER] > steps + 1 and spot_ahead(maze, game, ghost) == spot:
            return True
    return False


@kernel
def _apart(maze: Maze, one: int, other: int) -> int:
    return int(abs(maze.row[one] - maze.row[other]) + abs(maze.column[one] - maze.column[other]))


@kernel
def _forget(search: Search, end: int) -> None:
    for place in range(end):
        search.seen[search.queue[unsigned(place)]] = 0
