"""What is wrong with a world that is being drawn, and where."""

from collections.abc import Callable, Iterator
from functools import singledispatch
from typing import Any, NamedTuple

import numpy as np

from solvers.editing import mazes
from solvers.editing.circuits import has_short_cut, short_cut, without_short_cut
from solvers.editing.graph import balance
from solvers.errors import InputError
from solvers.mdp import Flags, Ints, Model, state_count
from solvers.problem import Problem, build
from solvers.worlds import GraphWorld, GridWorld, MazeWorld, TrackWorld, World, pacman, racetrack
from solvers.worlds.grid import PIT, WALL
from solvers.worlds.grid.model import standing_cells
from solvers.worlds.layout import BoardLayout
from solvers.worlds.pacman.maze import MAX_GHOSTS, MAX_MAZE_SIDE

Outcome = Problem | str
"""What came of building a world: its problem, or why it has none."""


class Flaw(NamedTuple):
    text: str
    cells: Flags | None = None  # to mark on the map
    states: tuple[int, ...] = ()  # to mark in a graph
    mend: Callable[[Any], World] | None = None
    cure: str = ""  # what `mend` does


def try_building(world: World) -> Outcome:
    try:
        return build(world)
    except InputError as error:
        return str(error)


def find_flaws(world: World, outcome: Outcome | None = None) -> list[Flaw]:
    """The gravest first. Without an `outcome`, the world is built here unless its map tells all."""
    if outcome is None:
        outcome = Problem(world, None) if world.map_tells_flaws else try_building(world)
    return list(_flaws(world, outcome))


@singledispatch
def _flaws(world: World, outcome: Outcome) -> Iterator[Flaw]:
    """Any world may fail to build. A kind that has more to check registers a function of its own."""
    if isinstance(outcome, str):
        yield Flaw(outcome)


@_flaws.register
def _grid_flaws(world: GridWorld, outcome: Outcome) -> Iterator[Flaw]:
    ends_well = [
        tile.terminal and index != PIT and (tile.reward or 0) >= 0 for index, tile in enumerate(world.tiles)
    ]
    goals = np.array(ends_well)[world.cells]
    if isinstance(outcome, str):
        yield Flaw(outcome)
    if not goals.any():
        names = [tile.name for tile, is_goal in zip(world.tiles, ends_well, strict=True) if is_goal]
        yield Flaw(f"There is no goal. Paint a cell with {names[0]}." if names else "There is no goal.")
    if isinstance(outcome, str) or not outcome.has_model or not isinstance(outcome.layout, BoardLayout):
        return
    cut_off = standing_cells(world) & ~_joined_to_start(world, outcome.layout.cell[outcome.model.starts[0]])
    if world.rules.mode == "chase":
        if (goals & cut_off).any():
            yield Flaw("Some food cannot be reached, so the chase cannot be won.")
    elif goals.any():
        ends = outcome.layout.cell[_reachable(outcome.model) & outcome.model.terminal]
        if not goals[ends[:, 0], ends[:, 1]].any():
            yield Flaw("No goal can be reached from the start.", goals)
    yield from _cut_off(cut_off)


def _joined_to_start(world: GridWorld, start: Ints) -> Flags:
    """The cells that no wall parts from the start, or that a jump from those leads to."""
    from scipy import ndimage

    rooms, count = ndimage.label(world.cells != WALL)
    joined = np.zeros(count + 1, bool)
    joined[rooms[tuple(start)]] = True
    jumps = [
        (sources, rooms[tile.jump])
        for index, tile in enumerate(world.tiles)
        if tile.jump and len(sources := rooms[world.cells == index])
    ]
    for _ in jumps:
        for sources, target in jumps:
            joined[target] |= joined[sources].any()
    return np.asarray(joined[rooms])


@_flaws.register
def _maze_flaws(world: MazeWorld, outcome: Outcome) -> Iterator[Flaw]:
    if isinstance(outcome, str):
        yield Flaw(outcome)
    if max(world.shape) > MAX_MAZE_SIDE:
        text = f"The maze is {world.size} cells; the limit is {MAX_MAZE_SIDE} × {MAX_MAZE_SIDE}."
        yield Flaw(text, mend=mazes.cropped_to_limit, cure="Cut off the bottom and the right")
        return
    if world.marked_start() is None:
        cure = "Put him near the middle of the bottom"
        yield Flaw("Pac-Man has no start.", mend=mazes.with_usual_start, cure=cure)
        return
    if (ghosts := np.count_nonzero(mazes.cells_of(world, pacman.GHOST))) > MAX_GHOSTS:
        text = f"There are {ghosts:,} ghosts; the limit is {MAX_GHOSTS}."
        yield Flaw(text, mend=mazes.without_extra_ghosts, cure=f"Keep the {MAX_GHOSTS} that move first")
    if np.count_nonzero(mazes.reachable_cells(world)) == 1:
        yield Flaw("Pac-Man is walled in. Erase a wall beside him, or move him.")
    elif not mazes.cells_of(world, pacman.PELLET).any():
        cure = "Fill the passages with pellets"
        yield Flaw("There is no pellet to eat.", mend=mazes.filled_with_pellets, cure=cure)
    elif count := np.count_nonzero(cut_off := mazes.unreachable_pellets(world)):
        text = f"{count:,} {'pellet' if count == 1 else 'pellets'} cannot be reached, so nobody can win."
        yield Flaw(text, cut_off, mend=mazes.without_unreachable_pellets, cure="Remove the hatched pellets")


@_flaws.register
def _track_flaws(world: TrackWorld, outcome: Outcome) -> Iterator[Flaw]:
    from scipy import ndimage

    road, start = world.cells != racetrack.WALL, world.cells == racetrack.START
    if not road.any():
        yield Flaw("Paint some road, then a start line and a finish line.")
        return
    if isinstance(outcome, str):
        yield Flaw(outcome)
    elif has_short_cut(world):
        text = "The finish lies just behind the start, so a car reverses to it and drives no lap."
        yield Flaw(text, short_cut(world), mend=without_short_cut, cure="Put a solid wall behind the start")
    if start.any() and world.rules.collision == "path":
        stretches, _ = ndimage.label(road, np.ones((3, 3)))
        yield from _cut_off(road & ~np.isin(stretches, stretches[start]))


def _cut_off(cells: Flags) -> Iterator[Flaw]:
    if count := int(np.count_nonzero(cells)):
        yield Flaw(f"{count:,} {'cell is' if count == 1 else 'cells are'} cut off from the start.", cells)


@_flaws.register
def _graph_flaws(world: GraphWorld, outcome: Outcome) -> Iterator[Flaw]:
    if isinstance(outcome, str):
        mend = (lambda now: balance(now, now.bad_sums())) if world.bad_sums() else None
        yield Flaw(outcome, mend=mend, cure="Scale each action's probabilities to add up to 1")
    elif lost := np.flatnonzero(~_reachable(outcome.model)).tolist():
        names = ", ".join(world.states[state] for state in lost[:4]) + " …" * (len(lost) > 4)
        yield Flaw(f"Nothing leads from the start to {names}.", states=tuple(lost))


def _reachable(model: Model) -> Flags:
    """The states that some policy can get to from a start."""
    from scipy.sparse import csgraph, csr_array

    # One more state, leading to every start, lets a single search serve them all.
    count = state_count(model)
    successors = np.concatenate([model.successor, model.starts], dtype=np.int32, casting="unsafe")
    first = np.append(model.first_outcome[model.first_pair], len(successors)).astype(np.int32)
    links = csr_array((np.ones(len(successors)), successors, first), shape=(count + 1, count + 1))
    reached = np.zeros(count + 1, bool)
    reached[csgraph.breadth_first_order(links, count, return_predecessors=False)] = True
    return reached[:count]
