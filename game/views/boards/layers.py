"""Chooses the state that each cell of a board stands for."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from game.views.frame import Frame
from solvers.mdp import NOWHERE, Floats, Ints
from solvers.worlds import GridWorld, TrackWorld
from solvers.worlds.description import Cell
from solvers.worlds.layout import BoardLayout

_STATES_A_FRAME = 80_000


class Pieces(NamedTuple):
    """How the things on a grid differ from its map, in one state."""

    gone: frozenset[Cell] = frozenset()  # pickups taken and pellets eaten
    ghosts: Sequence[Cell] | None = None  # None outside a chase


def pieces_in(frame: Frame) -> Pieces:
    state = frame.shown_state()
    if frame.problem is None or state is None or not isinstance(frame.world, GridWorld):
        return Pieces()
    layout: Any = frame.problem.layout
    if hasattr(layout, "ghost_cells"):
        at_first = layout.pellet_cells(int(frame.problem.model.starts[0]))
        return Pieces(frozenset(at_first) - frozenset(layout.pellet_cells(state)), layout.ghost_cells(state))
    taken = int(layout.taken[state])
    return Pieces(frozenset(cell for bit, cell in enumerate(layout.pickups) if taken >> bit & 1))


class Layers:
    """Remembers the last layer, since finding one can mean a pass over every state."""

    def __init__(self, layout: BoardLayout) -> None:
        self.layout = layout
        self._state: int | None = None
        self._layer: Ints = np.zeros(0, np.int32)
        self._best: _BestStates | None = None

    def states(self, frame: Frame) -> Ints:
        """The state on each cell, or NOWHERE."""
        on_track = isinstance(frame.world, TrackWorld)
        if on_track and frame.layer is None and frame.values is not None:
            self._best = self._best or _BestStates(self.layout)
            return self._best.refreshed(frame.values, frame.untouched, at_once=frame.time is None)
        state = (frame.layer if on_track else frame.shown_state()) or 0
        if state >= len(self.layout.cell):
            state = 0
        if state != self._state:
            self._state, self._layer = state, self.layout.layer(state)
        return self._layer


class _BestStates:
    """Each cell's best state. A large track is gone over a stretch of cells a frame, round and round."""

    def __init__(self, layout: BoardLayout) -> None:
        flat = layout.cell[:, 0].astype(np.int32) * layout.shape[1] + layout.cell[:, 1]
        small = layout.shape[0] * layout.shape[1] <= 2**16  # numpy sorts 16 bits in linear time
        self._order = np.argsort(flat.astype(np.uint16) if small else flat, kind="stable")
        counts = np.bincount(flat)
        self._cells = np.flatnonzero(counts)
        self._firsts = np.append(0, counts[self._cells].cumsum())
        self._layer = np.full(layout.shape, NOWHERE, np.int32)
        self._layer.flat[self._cells] = self._order[self._firsts[:-1]]
        self._next = 0

    def refreshed(self, values: Floats, untouched: float | None, *, at_once: bool) -> Ints:
        first = 0 if at_once else self._next
        reach = self._firsts[first] + (len(self._order) if at_once else _STATES_A_FRAME)
        end = min(int(np.searchsorted(self._firsts, reach)), len(self._cells))
        states = self._order[self._firsts[first] : self._firsts[end]]
        starts = self._firsts[first : end + 1] - self._firsts[first]
        worth = values[states]
        if untouched is not None:
            worth[worth == untouched] = np.nan
        best = np.repeat(np.fmax.reduceat(worth, starts[:-1]), np.diff(starts))
        winners = np.flatnonzero((worth == best) | np.isnan(best))
        self._layer.flat[self._cells[first:end]] = states[winners[np.searchsorted(winners, starts[:-1])]]
        self._next = end % len(self._cells)
        return self._layer
