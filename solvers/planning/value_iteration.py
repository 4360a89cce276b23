"""Value iteration with two arrays (Bellman, 1957; Sutton and Barto, 2nd edition, section 4.4)."""

from solvers.jit import kernel
from solvers.mdp import Model
from solvers.planning.desk import Desk, back_up_states, keep_old_values, pass_through, real_states, stretch
from solvers.planning.planner import Planner
from solvers.planning.stopping import end_bellman_sweep
from solvers.runs.clock import Limit, running


@kernel
def _plan(model: Model, desk: Desk, limit: Limit) -> None:
    while running(desk.clock[0], limit):
        keep_old_values(desk)
        first, end = stretch(desk, limit, real_states(model))
        change = back_up_states(model, desk, desk.old, first, end, False)
        if pass_through(model, desk, first, end, change):
            end_bellman_sweep(model, desk)


class ValueIteration(Planner):
    name = "value-iteration"
    title = "Value iteration"
    two_arrays = True
    pseudocode = (
        "V ← 0",
        "repeat:",
        "  old ← V",
        "  for each state s:",
        "    Q(a) ← R + γ Σ P·old(s′)",
        "    V(s) ← max Q(a)",
        "until the error is small enough",
        "return the greedy policy",
    )
    backup_line, sweep_line, last_line = 5, 6, 7
    plan = staticmethod(_plan)
