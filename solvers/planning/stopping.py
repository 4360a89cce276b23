"""When a planner may stop. The tolerance bounds the error of the values, not their last change.

Where the sweeps cannot prove that bound, they ask for an exact evaluation: see `exact_steps.py`.
"""

import math

from solvers.exact.certificate import LOOSEST, longest_episode
from solvers.jit import kernel
from solvers.mdp import Model
from solvers.planning.recording import record_sweep
from solvers.planning.state import CONVERGED, EVALUATING_EXACTLY, OUT_OF_SWEEPS, PlannerState
from solvers.rounding import LAST_BIT, ROUNDING

PATIENCE = 10_000  # sweeps without a proof, beyond one for each state
SETTLED = 1e-3  # share of the tolerance; with no bound to go by, a change below it has settled


@kernel
def contraction_bound(model: Model, delta: float) -> float:
    """Each sweep shrinks the error by γ, so after a change of Δ at most γΔ + γ²Δ + … is left."""
    return model.gamma * delta / (1.0 - model.gamma) if model.gamma < 1 else math.inf


@kernel
def end_contraction_sweep(model: Model, planner: PlannerState) -> None:
    """End a sweep that is a phase by itself and that applied the Bellman operator to every state."""
    progress = planner.progress[0]
    bound = min(contraction_bound(model, progress.largest_change), model.gamma * progress.bound)
    planner.clock[0].phase += 1
    judge_sweep(model, planner, progress.largest_change, bound)


@kernel
def judge_sweep(model: Model, planner: PlannerState, residual: float, bound: float) -> None:
    """End a sweep after which no Bellman error exceeds `residual`, and stop if the values are good enough.

    `bound` is the error that the discount allows.
    """
    progress = planner.progress[0]
    progress.idle_sweeps = 0 if residual < progress.least_change else progress.idle_sweeps + 1
    progress.least_change = min(progress.least_change, residual)
    if progress.contracts:
        stalled = residual <= progress.noise and progress.idle_sweeps * (1.0 - model.gamma) > 3
    else:
        bound, settled = _bound_without_contraction(model, planner, residual)
        stalled = residual == 0 if progress.most_sweeps >= 0 else settled or out_of_patience(planner)
    end_sweep(model, planner, bound)
    if bound <= progress.tolerance and (progress.contracts or progress.most_sweeps < 0):
        finish(planner, CONVERGED)
    elif stalled:
        stop_sweeping(planner)


@kernel
def _bound_without_contraction(model: Model, planner: PlannerState, residual: float) -> tuple[float, bool]:
    """The residual times the longest episode, and whether more sweeps could prove no more than that."""
    progress = planner.progress[0]
    if residual > progress.tolerance and residual > progress.noise:
        return math.inf, False
    lowest = size = 0.0
    for value in planner.values:
        if abs(value) < math.inf:
            lowest, size = min(lowest, value), max(size, abs(value))
    steps = longest_episode(model, progress.step_cost, progress.prize, lowest)
    settled = residual <= ROUNDING * size or (steps == math.inf and residual <= SETTLED * progress.tolerance)
    bound = (residual + LAST_BIT * size) * steps
    return bound if bound <= LOOSEST else math.inf, settled


@kernel
def out_of_patience(planner: PlannerState) -> bool:
    """Without a contraction, sweeps can swing between two answers, or crawl all but for ever."""
    progress = planner.progress[0]
    limited = progress.contracts or progress.most_sweeps >= 0
    return bool(not limited and progress.unproved_sweeps > PATIENCE + len(planner.values))


@kernel
def end_sweep(model: Model, planner: PlannerState, bound: float) -> None:
    """End any sweep, after which no value is further than `bound` from its limit."""
    progress = planner.progress[0]
    record_sweep(model, planner, bound)
    progress.bound, progress.cursor, progress.policy_changes, progress.largest_change = bound, 0, 0, 0.0
    progress.unproved_sweeps += 1
    if planner.clock[0].round == progress.most_sweeps:
        finish(planner, OUT_OF_SWEEPS)


@kernel
def stop_sweeping(planner: PlannerState) -> None:
    """Ask for an exact evaluation. A run of so many plain sweeps just ends."""
    if planner.progress[0].most_sweeps >= 0:
        finish(planner, OUT_OF_SWEEPS)
    else:
        planner.progress[0].exact_step = EVALUATING_EXACTLY


@kernel
def finish(planner: PlannerState, ending: int) -> None:
    planner.progress[0].ending = ending
    planner.clock[0].done = True
