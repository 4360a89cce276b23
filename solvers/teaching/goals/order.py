"""Choosing the order of backups, so that the start gets its optimal value in as few as can be."""

from collections import deque
from itertools import cycle, islice

import numpy as np
from numpy.random import Generator

from solvers.caching import cached_property
from solvers.errors import InputError
from solvers.mdp import Floats, start_value
from solvers.policies import read_place
from solvers.teaching.goals.backup import backed_up, first_values
from solvers.teaching.goals.goal import Order
from solvers.teaching.goals.judge import SAMPLES, Judge, acting_state, best_start_value
from solvers.teaching.numbers import rounded
from solvers.text.tables import typed

States = tuple[int, ...]

_CLOSE_ENOUGH = 0.005  # the board shows two decimals
_MOST_TABLES = 20_000
_MOST_BACKUPS = 400


class OrderJudge(Judge[Order, States]):
    measure, lower_is_better = "Backups", True
    among = f"{SAMPLES} runs that sweep all cells, each in a random order"
    blank = ()

    @cached_property
    def target(self) -> float:
        return best_start_value(self.problem)

    @cached_property
    def stake(self) -> float:
        return 2 * self.best

    def values(self, attempt: States) -> Floats:
        values = first_values(self.problem.model)
        for state in attempt:
            values[state] = backed_up(self.problem.model, values)[state]
        return values

    def read(self, written: object) -> States:
        places = (read_place(each, "Each cell") for each in typed(written, list, "The solution"))
        return tuple(acting_state(self.problem, place) for place in places)

    def search(self) -> States:
        """Breadth first, over the tables that backups can lead to."""
        model = self.problem.model
        queue, seen = deque[tuple[States, Floats]]([((), first_values(model))]), set[bytes]()
        while queue and len(seen) < _MOST_TABLES:
            order, values = queue.popleft()
            if self._arrived(values):
                return order
            new = backed_up(model, values)
            for state in np.flatnonzero(new != values).tolist():
                changed = values.copy()
                changed[state] = new[state]
                if changed.tobytes() not in seen:
                    seen.add(changed.tobytes())
                    queue.append(((*order, state), changed))
        raise InputError(
            "The shortest order cannot be found. Use a smaller world, with no slip or step reward."
        )

    def random_attempt(self, rng: Generator) -> States:
        return self._sweeping(rng.permutation(np.flatnonzero(~self.problem.model.terminal)).tolist())

    def complete(self, attempt: States) -> bool:
        return self._arrived(self.values(attempt))

    def stars(self, attempt: States) -> int:
        """Any order that gets there earns one."""
        return max(super().stars(attempt), int(self.complete(attempt)))

    def value(self, attempt: States) -> float:
        return len(attempt)

    def verdict(self, attempt: States) -> str:
        by_rows = self._sweeping(np.flatnonzero(~self.problem.model.terminal).tolist())
        spare = f", and {rounded(self.best)} would do" if len(attempt) > self.best else ""
        sweeping = f"{'' if self.complete(by_rows) else 'over '}{len(by_rows)}"
        return f"You took {len(attempt)} backups{spare}. Sweeping row by row takes {sweeping}."

    def working(self, attempt: States) -> list[str]:
        written = (self.values(attempt[: index + 1])[state] for index, state in enumerate(attempt))
        return [f"The backups write, in turn: {', '.join(map(rounded, written))}."]

    def _arrived(self, values: Floats) -> bool:
        return abs(start_value(self.problem.model, values) - self.target) < _CLOSE_ENOUGH

    def _sweeping(self, states: list[int]) -> States:
        values, order = first_values(self.problem.model), []
        for state in islice(cycle(states), _MOST_BACKUPS):
            values[state] = backed_up(self.problem.model, values)[state]
            order.append(state)
            if state in self._starts and self._arrived(values):
                break
        return tuple(order)

    @cached_property
    def _starts(self) -> list[int]:
        return list(self.problem.model.starts.tolist())
