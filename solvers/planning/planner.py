"""What all planners share. A subclass adds a kernel, and any tables beyond its Desk."""

from abc import abstractmethod
from typing import Any

import numpy as np

from solvers.analysis import action_values, best_pairs, greedy_policy
from solvers.analysis.explain import Backup, explain_backup
from solvers.mdp import NOWHERE, Flags, Floats, Model, Policy, state_count
from solvers.planning.desk import BACKING_UP, OUT_OF_PRECISION, OUT_OF_SWEEPS, PROGRESS, STALLED, Desk
from solvers.planning.stopping import FIGURES
from solvers.problem import Match, Problem
from solvers.rounding import LAST_BIT
from solvers.runs.clock import Limit, make_clock, make_log
from solvers.runs.memory import Tables, extended
from solvers.runs.run import Algorithm, Memory, Run
from solvers.runs.settings import Settings
from solvers.runs.units import Unit

_LAST_USEFUL_GAMMA = 1 - 1e-6  # above it, the contraction bound would take tens of millions of sweeps


class Planner(Algorithm):
    """A tick is one backup and a round is a sweep.

    Given `Settings.reference` it is watched: it also logs its true error and keeps its arrows up to date.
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
    def plan(model: Model, desk: Desk, limit: Limit, *tables: Any) -> None:
        """The kernel. It is given the planner's own tables in the order of `tables`."""

    def tables(self, problem: Problem, settings: Settings, desk: Desk) -> Tables:
        """The arrays that this planner needs beyond its Desk. Each becomes a field of `run.memory`."""
        return {}

    def exact_values(self, problem: Problem, settings: Settings) -> Floats:
        """Where the values are heading. It can take a while."""
        return problem.optimum.values

    def prepare(self, problem: Problem, settings: Settings) -> Memory:
        model = problem.model
        reference = settings.reference
        if reference is None and model.gamma > _LAST_USEFUL_GAMMA and settings.sweeps is None:
            reference = self.exact_values(problem, settings)
        states, pairs = state_count(model), len(model.action)
        desk = Desk(
            clock=make_clock(),
            log=make_log(),
            progress=np.zeros(1, PROGRESS),
            values=np.zeros(states),
            old=np.zeros(states),
            q=np.zeros(pairs),
            reference=np.zeros(0) if reference is None else np.array(reference, np.float64),
            change=np.zeros(0 if reference is None else states),
            best=np.ones(pairs, np.bool_),
            flipped=np.zeros(states, np.bool_),
        )
        if reference is not None and settings.sweeps is None:
            # No number of sweeps would reach these, so they start at their limits.
            endless = ~np.isfinite(reference)
            desk.values[endless] = desk.old[endless] = reference[endless]
        _set_out(model, settings, desk)
        return extended(desk, **self.tables(problem, settings, desk))

    def advance(self, run: Run, limit: Limit) -> None:
        self.plan(run.problem.model, desk_of(run), limit, *run.memory[len(Desk._fields) :])

    def carry(self, old: Run, new: Run, same: Match) -> None:
        """Values carry over by position, and a new sweep begins. One that was infinite starts again at 0."""
        before, after, model = old.memory, new.memory, new.problem.model
        known = np.isfinite(before.values[same.states]) & np.isfinite(after.values) & (same.states != NOWHERE)
        np.copyto(after.values, before.values[same.states], where=known)
        if model.restart != NOWHERE and np.isfinite(after.values[model.restart]):
            after.values[model.restart] = after.values[model.starts].mean()
        after.old[:] = after.values
        after.q[:] = action_values(model, after.values)
        after.best[:] = best_pairs(model, after.q)
        _set_out(model, new.settings, desk_of(new))
        lost = before.best[same.pairs] & ~after.best & (same.pairs != NOWHERE)
        moved = self.stage(old) == BACKING_UP and lost.any()
        after.progress["policy_changed"] = old.round if moved else before.progress["policy_changed"]

    def values(self, run: Run) -> Floats:
        return np.asarray(run.memory.values)

    def action_values(self, run: Run) -> Floats:
        return action_values(run.problem.model, run.memory.values)

    def policy(self, run: Run) -> Policy:
        if self.solved(run) and not run.memory.progress["contracts"][0]:
            # Without a discount, an error far below the tolerance can make an endless loop look best.
            return run.problem.optimum.policy
        return greedy_policy(run.problem.model, self.action_values(run))

    def solved(self, run: Run) -> bool:
        return run.done and bool(run.memory.progress["ending"][0] != OUT_OF_SWEEPS)

    def best_actions(self, run: Run) -> Flags:
        """All the pairs that are greedy now. At the end, all that the error left cannot tell apart."""
        return best_pairs(run.problem.model, self.action_values(run), self._slack(run))

    def _slack(self, run: Run) -> float:
        return 2 * float(run.memory.progress["bound"][0]) if self.solved(run) else 0.0

    def arrows(self, run: Run) -> Flags | Floats:
        """By pair, what a watched run has chosen so far."""
        arrows = self.best_actions(run) if self.solved(run) else self.chosen(run)
        if (finite := np.isfinite(run.memory.values)).all():
            return arrows
        # Among infinite values all moves tie, but not all of them really collect that much.
        finite = np.repeat(finite, np.diff(run.problem.model.first_pair))
        return np.where(finite, arrows, run.problem.optimum.policy > 0)

    def chosen(self, run: Run) -> Flags:
        return np.asarray(run.memory.best)

    def recorded_q(self, run: Run) -> Floats:
        """Q by pair, as the latest backups worked it out."""
        return self.action_values(run) if run.done else np.asarray(run.memory.q)

    def last_state(self, run: Run) -> int | None:
        """The state of the last tick, unless the run has only just begun or been edited."""
        state = int(run.memory.progress["state"][0])
        return None if state == NOWHERE else state

    def stage(self, run: Run) -> int:
        """The stage of the last tick, or before there is one, of the first."""
        return int(run.memory.progress["stage" if self.last_state(run) is None else "last_stage"][0])

    def writes_values(self, run: Run) -> bool:
        """False in a stage that only moves arrows."""
        return True

    def line(self, run: Run) -> int:
        """The line of the pseudocode that has just been carried out."""
        if run.done:
            return self.last_line
        if self.last_state(run) is None:
            return 0
        return self.backup_line if run.memory.progress["cursor"][0] else self.sweep_line

    def followed(self, run: Run, state: int) -> Policy | None:
        """The policy whose actions a backup of `state` averages, or None if it takes the best."""
        return None

    def explain(self, run: Run, state: int) -> Backup:
        """The backup that gave a state its value if what it read is still there, and else its next one."""
        memory, model = run.memory, run.problem.model
        policy, last = self.followed(run, state), self.last_state(run)
        read, made = memory.values, False
        if last is not None and not self.solved(run) and state != model.restart:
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
        if backup.options[0].chance is not None:
            return [each.pair for each in backup.options if each.chance]
        slack = self._slack(run)
        return [each.pair for each in backup.options if each.best or each.q >= backup.new - slack]

    def notes(self, run: Run) -> tuple[str, ...]:
        """What is unusual about the way the run ended."""
        notes = {
            STALLED: "Sweeps alone stall short of the answer here, as they can without a discount, "
            "so exact evaluation finished the job.",
            OUT_OF_PRECISION: "The tolerance is finer than floating point can resolve: "
            "the values are as close as they can get.",
        }
        ending = int(run.memory.progress["ending"][0])
        return (notes[ending],) if ending in notes else ()


def desk_of(run: Run) -> Desk:
    return Desk._make(run.memory[: len(Desk._fields)])


def _set_out(model: Model, settings: Settings, desk: Desk) -> None:
    """Reset the progress for a start from the values now on the desk."""
    reward = float(np.abs(model.reward).max())
    size = float(np.abs(desk.values).max(initial=0, where=np.isfinite(desk.values)))
    horizon = 1 / (1 - model.gamma) if model.gamma < 1 else np.inf
    progress = desk.progress
    progress["state"] = progress["pair"] = NOWHERE
    progress["least_change"] = progress["least_error"] = np.inf
    progress["bound"] = size + reward * horizon if model.gamma < 1 else np.inf
    progress["noise"] = 16 * LAST_BIT * horizon * progress["bound"]
    progress["tolerance"] = max(settings.tolerance, LAST_BIT * (reward or 1.0))
    progress["most_sweeps"] = NOWHERE if settings.sweeps is None else settings.sweeps
    progress["contracts"] = model.gamma <= _LAST_USEFUL_GAMMA
    progress["watched"] = len(desk.reference) > 0
    if settings.sweeps is not None and desk.clock["round"][0] >= settings.sweeps:
        progress["ending"], desk.clock["done"] = OUT_OF_SWEEPS, True
