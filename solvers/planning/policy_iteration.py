"""Policy iteration (Howard, 1960; Sutton and Barto, 2nd edition, section 4.3).

An action is switched only for a gain above the evaluation's error. Every switch is then a true
improvement, so the policy never cycles between tied actions.
"""

import math

import numpy as np

from solvers.analysis.explain import Backup, explain_backup
from solvers.analysis.routes import Routes
from solvers.jit import kernel
from solvers.mdp import NOWHERE, Floats, Ints, Model, random_choices
from solvers.planning.desk import (
    EVALUATING,
    IMPROVING,
    OUT_OF_PRECISION,
    POINTING,
    Desk,
    best_value,
    count_ticks,
    real_states,
    stretch,
)
from solvers.planning.improving import Improver, choose, sweep_policy
from solvers.planning.planner import desk_of
from solvers.planning.stopping import PATIENCE, contraction_bound, end_sweep, finish, give_up, judge_sweep
from solvers.problem import Match, Problem
from solvers.rounding import LAST_BIT
from solvers.runs.clock import Limit, Record, Records, running
from solvers.runs.memory import Tables
from solvers.runs.run import Run
from solvers.runs.settings import Settings
from solvers.runs.units import Unit

_LONGEST_EVALUATION = 200_000  # sweeps; without a discount, a policy can take all but for ever to finish

EVALUATION = np.dtype(
    [
        ("accuracy", np.float64),  # the error at which an evaluation ends
        ("error", np.float64),  # against the values of the present policy
        ("sweeps", np.int64),
        ("horizon", np.float64),  # about how many steps ahead matter
    ],
    align=True,
)


@kernel
def _plan(model: Model, desk: Desk, limit: Limit, choice: Ints, way_out: Ints, evaluations: Records) -> None:
    progress, evaluation = desk.progress[0], evaluations[0]
    while running(desk.clock[0], limit):
        if progress.stage == POINTING:
            _point(model, desk, choice, way_out)
        elif progress.stage == EVALUATING:
            if sweep_policy(model, desk, limit, choice):
                _end_evaluation_sweep(model, desk, evaluation)
        elif _improve(model, desk, limit, choice, evaluation):
            _end_improvement(model, desk, evaluation)


@kernel
def _point(model: Model, desk: Desk, choice: Ints, way_out: Ints) -> None:
    """Turn the next state that cannot finish toward a terminal."""
    progress = desk.progress[0]
    state = _next_trapped(way_out, progress.cursor)
    choice[state], desk.flipped[state] = way_out[state], True
    progress.flips += 1
    count_ticks(desk, 1, state, 0.0)
    progress.cursor = _next_trapped(way_out, state + 1)
    if progress.cursor == len(way_out):
        end_sweep(desk, progress.bound)
        _begin(desk, EVALUATING)


@kernel
def _next_trapped(way_out: Ints, state: int) -> int:
    while state < len(way_out) and way_out[state] == NOWHERE:
        state += 1
    return state


@kernel
def _end_evaluation_sweep(model: Model, desk: Desk, evaluation: Record) -> None:
    progress = desk.progress[0]
    change = progress.largest_change
    evaluation.sweeps += 1
    if progress.contracts:
        promised = model.gamma * evaluation.error if evaluation.sweeps > 1 else math.inf
        evaluation.error = min(contraction_bound(model, change), promised)
    else:
        # There is no bound, but a change cannot go on for longer than evaluations have been seen to last.
        evaluation.horizon = max(evaluation.horizon, evaluation.sweeps)
        evaluation.error = change * evaluation.horizon
    end_sweep(desk, progress.bound + change)
    longest = max(_LONGEST_EVALUATION, len(desk.values))
    if evaluation.error <= evaluation.accuracy:
        _begin(desk, IMPROVING)
    elif not progress.contracts and progress.most_sweeps < 0 and evaluation.sweeps > longest:
        give_up(desk)


@kernel
def _improve(model: Model, desk: Desk, limit: Limit, choice: Ints, evaluation: Record) -> bool:
    """The values stay as they are; the change logged is the one that a Bellman backup would make."""
    first, end = stretch(desk, limit, real_states(model))
    residual = 0.0
    for state in range(first, end):
        best, value = best_value(model, desk, desk.values, state), desk.values[state]
        desk.flipped[state] = False
        if abs(value) < math.inf:
            rounding = 4 * LAST_BIT * abs(value) * evaluation.horizon
            choose(model, desk, choice, state, 2 * evaluation.error + rounding)
            residual = max(residual, abs(best - value))
    count_ticks(desk, end - first, end - 1, residual)
    return end == real_states(model)


@kernel
def _end_improvement(model: Model, desk: Desk, evaluation: Record) -> None:
    progress = desk.progress[0]
    stable, residual = progress.flips == 0, progress.largest_change
    _begin(desk, EVALUATING)
    evaluation.sweeps = 0
    bound = min(residual + contraction_bound(model, residual), progress.bound)
    if stable:
        judge_sweep(model, desk, bound)
    else:
        end_sweep(desk, bound)
        progress.idle += 1
    if desk.clock[0].done:
        return
    # A gain may be hiding below the evaluation's error.
    evaluation.accuracy /= 100 if stable else 1
    if evaluation.accuracy < LAST_BIT * progress.tolerance or progress.idle > PATIENCE + len(desk.values):
        if progress.contracts or progress.most_sweeps >= 0:
            finish(desk, OUT_OF_PRECISION)
        else:
            give_up(desk)


@kernel
def _begin(desk: Desk, stage: int) -> None:
    desk.progress[0].stage = stage
    desk.clock[0].phase += 1


def _ways_out(model: Model, choice: Ints, values: Floats) -> Ints:
    """A pair that heads for a terminal, for each state that cannot finish under `choice`; else NOWHERE.

    Finishing only by an unlikely slip does not count: it can take longer than any evaluation could last.
    """
    routes = Routes(model)
    chosen = np.zeros(len(model.action), np.bool_)
    chosen[choice] = True
    outcome_pair = np.repeat(np.arange(len(chosen)), np.diff(model.first_outcome))
    likeliest = np.zeros(len(chosen))
    np.maximum.at(likeliest, outcome_pair, model.probability)
    likely = chosen[outcome_pair] & (model.probability == likeliest[outcome_pair])
    counts = np.bincount(outcome_pair[likely], minlength=len(chosen))
    meant = model._replace(
        first_outcome=np.concatenate([[0], np.cumsum(counts)]).astype(np.uint32),
        successor=model.successor[likely],
        probability=model.probability[likely],
    )
    sure, safe = routes.surely_toward(model.terminal)
    finishes = Routes(meant).toward(model.terminal, chosen & safe).reaches
    # Where no terminal is sure, the best there can be is a loop that pays nothing.
    resting = routes.staying(~model.terminal, model.reward == 0)
    settling, _ = routes.surely_toward(sure.reaches | routes.states_with(resting))
    way_out = np.select(
        [sure.reaches, settling.pair != NOWHERE], [sure.pair, settling.pair], routes.first_of(resting)
    )
    return np.where(finishes | (way_out == choice) | ~np.isfinite(values), NOWHERE, way_out)


def _find_trapped(model: Model, desk: Desk, choice: Ints, way_out: Ints) -> None:
    if not desk.progress["contracts"][0]:
        way_out[:] = _ways_out(model, choice, desk.values)
    desk.progress["stage"] = POINTING if (way_out != NOWHERE).any() else EVALUATING


class PolicyIteration(Improver):
    name = "policy-iteration"
    title = "Policy iteration"
    stride = Unit.PHASE
    tunables = ("seed",)
    pseudocode = (
        "π ← random; V ← 0",
        "if γ = 1, point π toward an end",
        "repeat:",
        "  until V settles, for each s:",
        "    V(s) ← Q(s, π(s))",
        "  for each state s:",
        "    π(s) ← argmax Q(s,a)",
        "until π is stable; return π",
    )
    stage_lines = {POINTING: 1, EVALUATING: 4, IMPROVING: 6}  # noqa: RUF012
    last_line = 7
    plan = staticmethod(_plan)

    def tables(self, problem: Problem, settings: Settings, desk: Desk) -> Tables:
        model = problem.model
        choice = random_choices(model, settings.seed)
        way_out = np.full(len(choice), NOWHERE)
        _find_trapped(model, desk, choice, way_out)
        evaluation = np.zeros(1, EVALUATION)
        evaluation["accuracy"] = desk.progress["tolerance"]
        evaluation["horizon"] = 1 / (1 - model.gamma) if desk.progress["contracts"][0] else 1
        return {"choice": choice, "way_out": way_out, "evaluation": evaluation}

    def carry(self, old: Run, new: Run, same: Match) -> None:
        super().carry(old, new, same)
        _find_trapped(new.problem.model, desk_of(new), new.memory.choice, new.memory.way_out)

    def writes_values(self, run: Run) -> bool:
        return self.stage(run) == EVALUATING or self.solved(run)

    def explain(self, run: Run, state: int) -> Backup:
        if self.writes_values(run):
            return super().explain(run, state)
        return explain_backup(run.problem.model, run.memory.values, state)
