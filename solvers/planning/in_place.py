"""Value iteration in place, also called Gauss–Seidel (Sutton and Barto, 2nd edition, section 4.4)."""

from solvers.jit import kernel
from solvers.mdp import Model
from solvers.planning.desk import Desk, back_up_states, pass_through, real_states, stretch
from solvers.planning.planner import Planner
from solvers.planning.stopping import end_bellman_sweep
from solvers.runs.clock import Limit, running


@kernel
def sweep_in_place(model: Model, desk: Desk, limit: Limit) -> bool:
    """Each backup reads the newest values. Returns whether the sweep is complete."""
    first, end = stretch(desk, limit, real_states(model))
    change = back_up_states(model, desk, desk.values, first, end, True)
    return pass_through(model, desk, first, end, change)


@kernel
def _plan(model: Model, desk: Desk, limit: Limit) -> None:
    while running(desk.clock[0], limit):
        if sweep_in_place(model, desk, limit):
            end_bellman_sweep(model, desk)


class InPlace(Planner):
    name = "in-place"
    title = "Value iteration, in place"
    pseudocode = (
        "V ← 0",
        "repeat:",
        "  for each state s:",
        "    Q(a) ← R + γ Σ P·V(s′)",
        "    V(s) ← max Q(a)",
        "until the error is small enough",
        "return the greedy policy",
    )
    backup_line, sweep_line, last_line = 4, 5, 6
    plan = staticmethod(_plan)
