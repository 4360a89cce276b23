"""Chooses the state that each cell of a board stands for."""

from itertools import cycle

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
    """Each cell's best state, or the first of equals. In a large track they challenge it in turns."""

    def __init__(self, layout: BoardLayout) -> None:
        self._cell_of = layout.cell[:, 0].astype(np.int32) * layout.shape[1] + layout.cell[:, 1]
        self._layer = np.full(layout.shape, NOWHERE, np.int32)
        self._layer.ravel()[self._cell_of[::-1]] = np.arange(len(self._cell_of), dtype=np.int32)[::-1]
        self._turns = range(0, len(self._cell_of), _STATES_A_FRAME)
        self._rotation = cycle(self._turns)

    def refreshed(self, values: Floats, untouched: float | None, *, at_once: bool) -> Ints:
        def worth(states: Ints) -> Floats:
            known = np.fmax(values.take(states), -np.inf)  # an undefined value is the worst
            return known if untouched is None else np.where(known == untouched, -np.inf, known)

        for first in self._turns if at_once else [next(self._rotation)]:
            cells = self._cell_of[first : first + _STATES_A_FRAME]
            states, holders = np.arange(first, first + len(cells)), self._layer.take(cells)
            offered, held = worth(states), worth(holders)
            winners = np.flatnonzero((offered > held) | ((offered == held) & (states < holders)))[::-1]
            winners = winners[
                offered[winners].argsort(kind="stable")
            ]  # a cell keeps the last that it is given
            self._layer.ravel()[cells[winners]] = states[winners]
        return self._layer
