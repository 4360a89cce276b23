"""When a planner may stop. The tolerance bounds the error of the values, not their last change."""

import math

from solvers.jit import kernel
from solvers.mdp import Model
from solvers.planning.desk import (
    OUT_OF_PRECISION,
    OUT_OF_SWEEPS,
    STALLED,
    WITHIN_TOLERANCE,
    Desk,
)
from solvers.runs.clock import end_round

FIGURES = ("change", "error", "bound", "flips")

CRAWL = 1e-7  # a sweep that covers less than this share of the way left has stalled
PATIENCE = 10_000  # sweeps without headway, beyond one for each state


@kernel
def contraction_bound(model: Model, change: float) -> float:
    """Each sweep shrinks the error by γ, so after a change of Δ at most γΔ + γ²Δ + … is left."""
    return model.gamma * change / (1.0 - model.gamma) if model.gamma < 1 else math.inf


@kernel
def end_bellman_sweep(model: Model, desk: Desk) -> None:
    """End a sweep that is a phase by itself and that is a contraction toward the answer."""
    progress = desk.progress[0]
    bound = min(contraction_bound(model, progress.largest_change), model.gamma * progress.bound)
    desk.clock[0].phase += 1
    judge_sweep(model, desk, bound)


@kernel
def judge_sweep(model: Model, desk: Desk, bound: float) -> None:
    """End a sweep that tried every action, and stop if the values are good enough or will get no better."""
    progress = desk.progress[0]
    change = progress.largest_change
    error, total_error = end_sweep(desk, bound)
    headway = change < progress.least_change or total_error < progress.least_error
    progress.least_change = min(progress.least_change, change)
    progress.least_error = min(progress.least_error, total_error)
    progress.idle = 0 if headway else progress.idle + 1
    if progress.contracts:
        if bound <= progress.tolerance:
            finish(desk, WITHIN_TOLERANCE)
        elif change <= progress.noise and progress.idle * (1.0 - model.gamma) > 3:
            finish(desk, OUT_OF_PRECISION)
    elif progress.most_sweeps >= 0:
        if change == 0:
            finish(desk, OUT_OF_SWEEPS)
    elif error <= progress.tolerance:
        progress.bound = error
        finish(desk, WITHIN_TOLERANCE)
    elif change <= CRAWL * error or progress.idle > PATIENCE + len(desk.values):
        give_up(desk)


@kernel
def end_sweep(desk: Desk, bound: float) -> tuple[float, float]:
    """Log a sweep. Returns the largest true error and the total one; NaN if nobody is watching."""
    clock, progress = desk.clock[0], desk.progress[0]
    error, total_error = _true_error(desk)
    end_round(clock, desk.log, (progress.largest_change, error, bound, float(progress.flips)))
    if progress.flips:
        progress.policy_changed = clock.round
    if progress.largest_change > 0:
        progress.values_changed = clock.round
    progress.bound, progress.last_change, progress.last_flips = bound, progress.largest_change, progress.flips
    progress.cursor, progress.flips, progress.largest_change = 0, 0, 0.0
    if clock.round == progress.most_sweeps:
        finish(desk, OUT_OF_SWEEPS)
    return error, total_error


@kernel
def finish(desk: Desk, ending: int) -> None:
    desk.progress[0].ending = ending
    desk.clock[0].done = True


@kernel
def give_up(desk: Desk) -> None:
    """Let the exact solution finish the job.

    At γ = 1 a loop that pays nothing keeps whatever value it is given, so sweeps can settle on a wrong
    answer, swing between two, or all but stop.
    """
    error, size = _true_error(desk)[0], 0.0
    for state in range(len(desk.values)):
        desk.values[state] = exact = desk.reference[state]
        size = abs(exact) if size < abs(exact) < math.inf else size
    desk.progress[0].bound = 0.0
    finish(desk, OUT_OF_PRECISION if error <= 1e-9 * size else STALLED)


@kernel
def _true_error(desk: Desk) -> tuple[float, float]:
    if not desk.progress[0].watched:
        return math.nan, math.nan
    largest = total = 0.0
    for state in range(len(desk.values)):
        error = abs(desk.values[state] - desk.reference[state])
        error = error if error < math.inf else 0.0
        largest = error if error > largest else largest
        total += error
    return largest, total
