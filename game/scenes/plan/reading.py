"""A planner at one tick, with all that the scene works out from it."""

from copy import copy
from functools import cache, partial

from solvers.mdp import Floats
from solvers.planning import Planner
from solvers.planning.readings import changes, errors, states_with_new_policy
from solvers.runs.timeline import Timeline

_MOST_PAIRS_ON_DEMAND = 500_000


class Reading:
    """It can be drawn while a worker runs the planner on. What is costly is worked out once, on first use."""

    def __init__(self, timeline: Timeline[Planner], earlier: dict[str, Floats]) -> None:
        self.earlier = earlier  # the values after the first few sweeps
        self.run = run = _stopped(timeline.run)
        self.curves = timeline.whole_curves()
        self.policy_changes = states_with_new_policy(run)  # the states whose arrows have just changed
        self.arrows, self.action_values = cache(run.arrows), cache(run.action_values)
        self.errors, self.changes = cache(partial(errors, run)), cache(partial(changes, run))
        self.explain = cache(run.explain)
        self._prepared: set[str] = set()

    def prepare(self, *needs: str) -> None:
        """Work out "arrows", or the numbers of a layer."""
        slow = {"arrows": self.arrows, "q": self.action_values, "error": self.errors, "change": self.changes}
        for need in slow.keys() & needs:
            slow[need]()
        self._prepared.update(needs)

    def has(self, *needs: str) -> bool:
        """Whether a frame may ask for them. In a huge world they must have been prepared."""
        return len(self.run.problem.model.action) <= _MOST_PAIRS_ON_DEMAND or self._prepared.issuperset(needs)


def _stopped(run: Planner) -> Planner:
    """A copy with a clock, a log and a progress of its own. It shares the large arrays, to be read only."""
    if run.converged():
        run.best_actions()  # it keeps them, and telling ties is slow
    stopped = copy(run)
    stopped.clock, stopped.log = run.clock.copy(), run.log.copy()
    stopped.state = run.state._replace(
        clock=stopped.clock, log=stopped.log, progress=run.state.progress.copy()
    )
    return stopped
