"""When policy iteration ends an evaluation, and what follows an improvement."""

import math

import numpy as np

from solvers.jit import kernel
from solvers.mdp import Model
from solvers.planning.state import EVALUATING, IMPROVING, PlannerState
from solvers.planning.stopping import (
    PATIENCE,
    contraction_bound,
    end_sweep,
    judge_sweep,
    out_of_patience,
    stop_sweeping,
)
from solvers.rounding import LAST_BIT
from solvers.runs.clock import Record, Records

EVALUATION = np.dtype(
    [
        ("accuracy", np.float64),  # the error at which an evaluation ends
        ("error", np.float64),  # against the values of the present policy
        ("sweeps", np.int64),
        ("horizon", np.float64),  # about how many steps ahead matter
    ],
    align=True,
)


def make_evaluation(model: Model, planner: PlannerState) -> Records:
    evaluation = np.zeros(1, EVALUATION)
    evaluation["accuracy"] = planner.progress["tolerance"]
    evaluation["horizon"] = 1 / (1 - model.gamma) if planner.progress["contracts"][0] else 1
    return evaluation


@kernel
def least_gain(evaluation: Record, value: float) -> float:
    """A gain below this may be only the evaluation's error, or rounding."""
    return float(2 * evaluation.error + 4 * LAST_BIT * abs(value) * evaluation.horizon)


@kernel
def end_pointing(model: Model, planner: PlannerState) -> None:
    end_sweep(model, planner, planner.progress[0].bound)
    _begin(planner, EVALUATING)


@kernel
def end_evaluation_sweep(model: Model, planner: PlannerState, evaluation: Record) -> None:
    progress = planner.progress[0]
    delta = progress.largest_change
    evaluation.sweeps += 1
    if progress.contracts:
        shrunk = model.gamma * evaluation.error if evaluation.sweeps > 1 else math.inf
        evaluation.error = min(contraction_bound(model, delta), shrunk)
    else:
        # There is no bound, but a change cannot go on for longer than evaluations have been seen to last.
        evaluation.horizon = max(evaluation.horizon, evaluation.sweeps)
        evaluation.error = delta * evaluation.horizon
    end_sweep(model, planner, progress.bound + delta)
    if evaluation.error <= evaluation.accuracy:
        _begin(planner, IMPROVING)
    elif out_of_patience(planner):
        evaluation.error, evaluation.horizon = 0.0, 1.0  # an exact evaluation leaves no error
        _begin(planner, IMPROVING)
        stop_sweeping(planner)


@kernel
def end_improvement(model: Model, planner: PlannerState, evaluation: Record) -> None:
    progress = planner.progress[0]
    stable, residual = progress.policy_changes == 0, progress.largest_change
    _begin(planner, EVALUATING)
    evaluation.sweeps = 0
    bound = min(residual + contraction_bound(model, residual), progress.bound)
    if stable:
        judge_sweep(model, planner, residual, bound)
        evaluation.accuracy /= 100  # a gain may be hiding below the evaluation's error
    else:
        end_sweep(model, planner, bound)
        progress.idle_sweeps += 1
    exhausted = evaluation.accuracy < LAST_BIT * progress.tolerance
    if not planner.clock[0].done and (exhausted or progress.idle_sweeps > PATIENCE + len(planner.values)):
        evaluation.accuracy = progress.tolerance
        stop_sweeping(planner)


@kernel
def _begin(planner: PlannerState, stage: int) -> None:
    planner.progress[0].stage = stage
    planner.clock[0].phase += 1
