"""Placing a few tiles, so that the optimal agent does as wished, or is as well off as he can be."""

from dataclasses import replace
from itertools import combinations
from math import comb

import numpy as np

from solvers.errors import InputError
from solvers.policies import read_place
from solvers.problem import Problem
from solvers.teaching.goals.goal import Build
from solvers.teaching.goals.judge import MOST_ALTERNATIVES, TIE, Judge
from solvers.teaching.goals.wish import WishJudge
from solvers.teaching.numbers import rounded
from solvers.text.tables import typed
from solvers.worlds import GridWorld
from solvers.worlds.description import Cell
from solvers.worlds.grid import EMPTY

Cells = frozenset[Cell]


class BuildJudge(WishJudge[Build, Cells]):
    blank = frozenset[Cell]()

    def __init__(self, goal: Build, problem: Problem) -> None:
        super().__init__(goal, problem)
        codes = {symbol: code for code, symbol in self.grid.symbols.items() if code != EMPTY}
        if goal.tile not in codes:
            raise InputError(f"This world has no tile {goal.tile!r} to place. It has: {' '.join(codes)}")
        self.code, self.tile = codes[goal.tile], self.grid.tiles[codes[goal.tile]]
        kept = {self.grid.start_cell(), *goal.visits, *goal.avoids}
        empty = ((row, column) for row, column in np.argwhere(self.grid.cells == EMPTY).tolist())
        self.sites = [cell for cell in empty if cell not in kept]
        counts = range(min(goal.pieces, len(self.sites)) + 1)
        if sum(comb(len(self.sites), count) for count in counts) > MOST_ALTERNATIVES:
            raise InputError(f"There are over {MOST_ALTERNATIVES:,} ways to build: allow fewer pieces.")
        self.attempts = [frozenset(cells) for count in counts for cells in combinations(self.sites, count)]
        self.among = f"all {len(self.attempts)} ways to build"
        self.lower_is_better = self.has_wish
        self.measure = "Pieces" if self.has_wish else "Value of the start"

    def world(self, attempt: Cells) -> GridWorld:
        cells = self.grid.cells.copy()
        for cell in attempt:
            cells[cell] = self.code
        return replace(self.grid, cells=cells)

    def effort(self, attempt: Cells) -> int:
        return len(attempt)

    def read(self, written: object) -> Cells:
        places = {read_place(each, "Each cell") for each in typed(written, list, "The solution")}
        attempt = frozenset(cell for cell in self.sites if cell in places)
        if not len(places) == len(attempt) <= self.goal.pieces:
            raise InputError(f"The solution lists at most {self.goal.pieces} empty cells, and not the start.")
        return attempt

    def search(self) -> Cells:
        return super().search() if self.has_wish else max(self.attempts, key=self.value)

    def value(self, attempt: Cells) -> float:
        return super().value(attempt) if self.has_wish else self.route(attempt).value

    def stars(self, attempt: Cells) -> int:
        return super().stars(attempt) if self.has_wish else Judge.stars(self, attempt)

    def verdict(self, attempt: Cells) -> str:
        if self.has_wish:
            fewer = " Fewer pieces would do it too." if len(attempt) > self.best else ""
            return self.objection(attempt) or f"He does as you asked.{fewer}"
        before, after = self.value(self.blank), self.value(attempt)
        if abs(after - before) < TIE:
            return f"That changes nothing: the start is still worth {rounded(before)}."
        change = "rose" if after > before else "fell"
        return f"The start's value {change} from {rounded(before)} to {rounded(after)}."
