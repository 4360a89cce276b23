"""The state whose backup is explained: the one that was clicked, or else the one being backed up."""

from game.scenes.places import same_state, states_on_same_cell
from game.scenes.plan.reading import Reading
from solvers.exact.explain import Backup, Option
from solvers.planning import Planner
from solvers.problem import Problem


class Inspector:
    # From the first `follow` on:
    run: Planner
    backup: Backup
    digits: int

    def __init__(self) -> None:
        self.selected: int | None = None
        self.opened: int | None = None  # the pair whose outcomes the user asked for
        self.concealed = False  # while the class predicts the result
        self.active: int | None = None  # the state just backed up, while the run is slow enough to follow
        self._winners: list[int] = []
        self.companions: list[int] = []  # the selected state's cell, in each layer
        self._problem: Problem | None = None
        self._moment: tuple[Reading, int] | None = None

    def select(self, state: int | None) -> None:
        self.selected, self.opened, self.companions = state, None, []
        if state is not None and self._problem:
            self.companions = states_on_same_cell(self._problem, state)

    def follow(self, reading: Reading, active: int | None, digits: int) -> None:
        """Catch up with the run. A selection keeps its place through an edit."""
        run = self.run = reading.run
        self.active, self.digits = active, digits
        before, self._problem = self._problem, run.problem
        if before is not run.problem and before is not None and self.selected is not None:
            self.select(same_state(self.selected, before, run.problem))
        choices = (self.selected, active, int(run.problem.model.starts[0]))
        state = next(each for each in choices if each is not None)
        if self._moment != (reading, state):
            self._moment = (reading, state)
            self.backup = reading.explain(state)
            self._winners = run.winners(self.backup)

    @property
    def winners(self) -> list[int]:
        """The pairs that the result comes from, unless that would give it away."""
        return [] if self.concealed else self._winners

    @property
    def lit(self) -> Option:
        """The action whose outcomes are marked on the board."""
        by_pair = {option.pair: option for option in self.backup.options}
        wanted = (self.opened, *self.winners, self.backup.options[0].pair)
        return next(by_pair[pair] for pair in wanted if pair in by_pair)

    def reveal(self) -> None:
        self.concealed = False

    def open_next(self) -> None:
        options = self.backup.options
        self.opened = options[(self.lit.pair - options[0].pair + 1) % len(options)].pair

    def next_layer(self, by: int) -> None:
        self.selected = self.companions[
            (self.companions.index(self.backup.state) + by) % len(self.companions)
        ]
