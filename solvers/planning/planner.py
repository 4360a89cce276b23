"""What all planners share. A subclass adds a kernel, and any tables beyond its PlannerState."""

from abc import abstractmethod
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from solvers.analysis import action_values, best_pairs, greedy_policy
from solvers.analysis.certificate import cost_and_prize
from solvers.analysis.explain import Backup, explain_backup
from solvers.analysis.greedy import largest_value
from solvers.analysis.optimum import break_ties
from solvers.analysis.reachability import Reachability
from solvers.analysis.value_classes import classify_values
from solvers.mdp import NOWHERE, Flags, Floats, Model, Policy, pairs_of, state_count
from solvers.planning.exact_steps import (
    Evaluation,
    assign_infinities,
    evaluate_greedy_policy,
    judge_evaluation,
)
from solvers.planning.recording import FIGURES
from solvers.planning.state import CONVERGED, NOT_CONVERGED, OUT_OF_SWEEPS, PROGRESS, SEARCHING, PlannerState
from solvers.planning.stopping import end_sweep
from solvers.problem import Match, Problem
from solvers.rounding import LAST_BIT, ROUNDING
from solvers.runs.clock import Limit, make_clock, make_log
from solvers.runs.memory import Tables, extended
from solvers.runs.run import Algorithm, Memory, Run
from solvers.runs.settings import Settings
from solvers.runs.units import Unit

_LAST_USEFUL_GAMMA = 0.9999  # above it, rounding alone can outgrow the contraction bound


class _Final(NamedTuple):
    """The actions of a run that converged at `tick`."""

    tick: int
    best: Flags
    policy: Policy


_FINAL: WeakKeyDictionary[Run, _Final] = WeakKeyDictionary()


class Planner(Algorithm):
    """A tick is one backup and a round is a sweep.

    `values`, `action_values`, `best_actions` and `policy` are what every view of a moment shows.
    """

    units = {Unit.TICK: "backup", Unit.ROUND: "sweep"}  # noqa: RUF012
    figures = FIGURES

    two_arrays = False  # whether a sweep reads only the values of the sweep before
    evaluates = False  # whether it finds the values of `Settings.policy`, and not the optimal ones
    stride = Unit.ROUND  # the unit in which its progress is easiest to watch
    # The lines of the pseudocode for a backup, for the end of a sweep, and for the end of the run.
    backup_line = sweep_line = last_line = 0

    @staticmethod
    @abstractmethod
    def plan(model: Model, planner: PlannerState, limit: Limit, *tables: Any) -> None:
        """The kernel. It is given the planner's own tables in the order of `tables`."""

    def tables(self, problem: Problem, settings: Settings, planner: PlannerState) -> Tables:
        """The arrays that it needs beyond its PlannerState. Each becomes a field of `run.memory`."""
        return {}

    def search(self, problem: Problem, settings: Settings) -> Floats:
        """By state: ±∞ or NaN where the model's graph shows that to be its limit, and 0 elsewhere."""
        return classify_values(Reachability(problem.model)).values

    def evaluate_exactly(self, run: Run) -> Evaluation:
        """The exact values of the planner's own policy."""
        return evaluate_greedy_policy(run.problem.model, state_of_run(run))

    def values_replaced(self, run: Run) -> None:
        """Bring the planner's own tables in line with values that no backup of its own wrote."""

    def prepare(self, problem: Problem, settings: Settings) -> Memory:
        model, watched = problem.model, settings.reference is not None
        states, pairs = state_count(model), len(model.action)
        searches = model.gamma == 1 and settings.sweeps is None
        planner = PlannerState(
            clock=make_clock(),
            log=make_log(),
            progress=np.zeros(1, PROGRESS),
            values=np.zeros(states),
            old=np.zeros(states),
            policy_changed=np.zeros(states, np.bool_),
            infinities=self.search(problem, settings) if searches else np.zeros(states),
            evaluated_policy=np.full(states, NOWHERE, np.int32),
            lower_bound=np.full(states, -np.inf),
            reference=np.array(settings.reference if watched else (), np.float64),
            change=np.zeros(states * watched),
            greedy=best_pairs(model, model.reward) if watched else np.zeros(0, np.bool_),
            lookahead=np.zeros(pairs * watched),
            greedy_before=np.zeros(pairs * watched, np.bool_),
        )
        _reset_progress(model, settings, planner)
        return extended(planner, **self.tables(problem, settings, planner))

    def advance(self, run: Run, limit: Limit) -> None:
        planner = state_of_run(run)
        while not run.done and all(run.count(unit) < getattr(limit, unit.value) for unit in Unit):
            if planner.progress["exact_step"][0] == NOWHERE:
                self.plan(run.problem.model, planner, limit, *run.memory[len(planner) :])
            else:
                self._take_exact_step(run, planner)

    def _take_exact_step(self, run: Run, planner: PlannerState) -> None:
        progress = planner.progress[0]
        planner.old[:] = planner.values
        if progress["exact_step"] == SEARCHING:
            assign_infinities(planner)
        else:
            judge_evaluation(planner, self.evaluate_exactly(run))
        with np.errstate(invalid="ignore"):
            planner.change[:] = (planner.values - planner.old)[: len(planner.change)]
        progress["last_stage"], progress["exact_step"] = progress["exact_step"], NOWHERE
        progress["state"] = progress["pair"] = NOWHERE
        planner.clock["tick"] += 1
        planner.clock["phase"] += 1
        self.values_replaced(run)
        end_sweep(run.problem.model, planner, float(progress["bound"]))

    def carry(self, old: Run, new: Run, same: Match) -> None:
        """Values carry over by position, and a new sweep begins. One that was infinite starts again at 0."""
        before, after, model = old.memory, new.memory, new.problem.model
        known = np.isfinite(before.values[same.states]) & (same.states != NOWHERE)
        np.copyto(after.values, before.values[same.states], where=known)
        if model.restart != NOWHERE:
            after.values[model.restart] = after.values[model.starts].mean()
        after.old[:] = after.values
        _reset_progress(model, new.settings, state_of_run(new))
        self.values_replaced(new)
        after.progress["policy_changed"] = before.progress["policy_changed"]
        if len(before.greedy) and len(after.greedy) and not after.progress["keeps_policy"][0]:
            after.greedy[:] = best_pairs(model, self.action_values(new))
            if (before.greedy[same.pairs] & ~after.greedy & (same.pairs != NOWHERE)).any():
                after.progress["policy_changed"] = old.round

    def values(self, run: Run) -> Floats:
        return np.asarray(run.memory.values)

    def action_values(self, run: Run) -> Floats:
        """Q, one step ahead of the values."""
        return action_values(run.problem.model, run.memory.values)

    def best_actions(self, run: Run) -> Flags:
        """By pair: every action that is greedy now, or once converged, every optimal one."""
        if self.converged(run):
            return _final(run).best
        return best_pairs(run.problem.model, self.action_values(run))

    def policy(self, run: Run) -> Policy:
        """One of the `best_actions` in each state."""
        if self.converged(run):
            return _final(run).policy
        return greedy_policy(run.problem.model, self.action_values(run))

    def arrows(self, run: Run) -> Flags | Floats:
        """By pair: the weight of its arrow on a board."""
        return self.best_actions(run)

    def ending(self, run: Run) -> int:
        """CONVERGED, OUT_OF_SWEEPS or NOT_CONVERGED, once the run is done."""
        return int(run.memory.progress["ending"][0])

    def converged(self, run: Run) -> bool:
        return run.done and self.ending(run) == CONVERGED

    def last_state(self, run: Run) -> int | None:
        """The state of the last tick. None after an exact step, an edit, or no tick at all."""
        state = int(run.memory.progress["state"][0])
        return None if state == NOWHERE else state

    def stage(self, run: Run) -> int:
        """The stage of the last tick, or before there is one, of the first."""
        progress = run.memory.progress[0]
        return int(progress["stage" if progress["last_stage"] == NOWHERE else "last_stage"])

    def writes_values(self, run: Run) -> bool:
        """False in a stage that only changes the policy."""
        return True

    def line(self, run: Run) -> int:
        """The line of the pseudocode that has just been carried out."""
        if run.done:
            return self.last_line
        if self.last_state(run) is None:
            return self.last_line - 1 if run.memory.progress["exact_evaluations"][0] else 0
        return self.backup_line if run.memory.progress["cursor"][0] else self.sweep_line

    def followed(self, run: Run, state: int) -> Policy | None:
        """The policy whose actions a backup of `state` averages, or None if it takes the best."""
        return None

    def explain(self, run: Run, state: int) -> Backup:
        """The backup that gave a state its value if what it read is still there, and else its next one."""
        memory, model = run.memory, run.problem.model
        policy, last = self.followed(run, state), self.last_state(run)
        read, made = memory.values, False
        if last is not None and not self.converged(run) and state != model.restart:
            made = state <= last if self.two_arrays else state == last
            if self.two_arrays:
                read = memory.old
            elif made:
                read = memory.values.copy()
                read[state] = memory.old[state]
        return explain_backup(
            model, read, state, policy, result=float(memory.values[state]) if made else None
        )

    def winners(self, run: Run, backup: Backup) -> list[int]:
        """The pairs that a backup takes its result from."""
        if backup.pair != NOWHERE:
            return [backup.pair]
        if backup.options[0].probability is not None:
            return [each.pair for each in backup.options if each.probability]
        if self.converged(run):
            best = self.best_actions(run)
            return [pair for pair in pairs_of(run.problem.model, backup.state) if best[pair]]
        return [each.pair for each in backup.options if each.best]

    def notes(self, run: Run) -> tuple[str, ...]:
        """What is unusual about the way the run ended."""
        progress = run.memory.progress[0]
        if not run.done or progress["ending"] == OUT_OF_SWEEPS:
            return ()
        if progress["ending"] == NOT_CONVERGED:
            return ("Not converged: the sweeps get no further, and these values may be wrong.",)
        notes = []
        if progress["replacements"]:
            notes.append(
                "Sweeps alone stalled short of the answer, so they went on from the exact values "
                "of the planner's own policy."
            )
        if progress["bound"] > 2 * run.settings.tolerance:
            notes.append(
                "The tolerance is finer than floating point can resolve: "
                "the values are as close as they can get."
            )
        return tuple(notes)


def state_of_run(run: Run) -> PlannerState:
    return PlannerState._make(run.memory[: len(PlannerState._fields)])


def _final(run: Run) -> _Final:
    """Telling ties can take exact evaluations, so it is done once, and only if it is asked for."""
    if run not in _FINAL or _FINAL[run].tick != run.tick:
        found = break_ties(run.problem.model, run.memory.values, float(run.memory.progress["bound"][0]))
        _FINAL[run] = _Final(run.tick, found.best, found.policy)
    return _FINAL[run]


def _reset_progress(model: Model, settings: Settings, planner: PlannerState) -> None:
    """Set out from the present values."""
    reward, progress = largest_value(model.reward), planner.progress
    horizon = 1 / (1 - model.gamma) if model.gamma < 1 else np.inf
    progress["state"] = progress["pair"] = progress["last_stage"] = NOWHERE
    progress["exact_step"] = SEARCHING if (planner.infinities != 0).any() else NOWHERE
    progress["least_change"] = np.inf
    progress["bound"] = largest_value(planner.values) + reward * horizon if model.gamma < 1 else np.inf
    least_reward = np.abs(model.reward).min(initial=reward or 1.0, where=model.reward != 0)
    progress["tolerance"] = max(settings.tolerance, LAST_BIT * least_reward)
    progress["most_sweeps"] = NOWHERE if settings.sweeps is None else settings.sweeps
    progress["contracts"] = model.gamma <= _LAST_USEFUL_GAMMA
    if progress["contracts"][0]:
        progress["noise"] = ROUNDING * horizon * progress["bound"]
    else:
        progress["noise"] = ROUNDING * reward * state_count(model)
        progress["step_cost"], progress["prize"] = cost_and_prize(model)
    if settings.sweeps is not None and planner.clock["round"][0] >= settings.sweeps:
        progress["ending"], planner.clock["done"] = OUT_OF_SWEEPS, True
