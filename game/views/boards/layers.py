"""Chooses the state that each cell of a board stands for."""

import numpy as np

from game.views.frame import Frame
from solvers.mdp import NOWHERE, Floats, Ints
from solvers.worlds.layout import BoardLayout

_STATES_A_FRAME = 30_000


class LayerCache:
    """A layer is the state on each cell, or NOWHERE. Finding one can mean a pass over every state."""

    def __init__(self, layout: BoardLayout) -> None:
        self.layout = layout
        self._state: int | None = None
        self._layer: Ints = np.zeros(0, np.int32)
        self._best: _BestStates | None = None

    def best(self, values: Floats, frame: Frame) -> Ints:
        self._best = self._best or _BestStates(self.layout)
        return self._best.refreshed(values, frame.untouched, at_once=frame.time is None)

    def around(self, state: int) -> Ints:
        if state >= len(self.layout.cell):
            state = 0
        if state != self._state:
            self._state, self._layer = state, self.layout.layer(state)
        return self._layer


class _BestStates:
    """Each cell's best state. A large track is refreshed in rotation, some cells each frame."""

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
        compared = values[states]
        if untouched is not None:
            compared[compared == untouched] = np.nan
        best = np.repeat(np.fmax.reduceat(compared, starts[:-1]), np.diff(starts))
        winners = np.flatnonzero((compared == best) | np.isnan(best))
        self._layer.flat[self._cells[first:end]] = states[winners[np.searchsorted(winners, starts[:-1])]]
        self._next = end % len(self._cells)
        return self._layer
