"""What all planners share. A subclass adds a kernel, and any arrays beyond its PlannerState."""

from abc import abstractmethod
from typing import ClassVar, NamedTuple, Self

import numpy as np

from solvers.exact import action_values, best_pairs, greedy_policy
from solvers.exact.certificate import cost_and_prize
from solvers.exact.explain import Backup, explain_backup
from solvers.exact.greedy import largest_value
from solvers.exact.optimum import break_ties
from solvers.exact.reachability import Reachability
from solvers.exact.value_classes import classify_values
from solvers.mdp import NOWHERE, Flags, Floats, Model, Policy, pairs_of, state_count
from solvers.planning.exact_steps import (
    Evaluation,
    assign_infinities,
    evaluate_greedy_policy,
    judge_evaluation,
)
from solvers.planning.recording import FIGURES
from solvers.planning.settings import PlannerSettings
from solvers.planning.state import CONVERGED, NOT_CONVERGED, OUT_OF_SWEEPS, PROGRESS, SEARCHING, PlannerState
from solvers.planning.stopping import end_sweep
from solvers.problem import Match
from solvers.rounding import LAST_BIT, ROUNDING
from solvers.runs.clock import Limit
from solvers.runs.run import Run
from solvers.runs.units import Unit

_LAST_USEFUL_GAMMA = 0.9999  # above it, rounding alone can outgrow the contraction bound


class _Final(NamedTuple):
    """The actions of a run that converged at `tick`."""

    tick: int
    best: Flags
    policy: Policy


class Planner(Run):
    """A tick is one backup and a round is a sweep.

    `values`, `action_values`, `best_actions` and `policy` are what every view of a moment shows.
    """

    units: ClassVar = {Unit.TICK: "backup", Unit.ROUND: "sweep"}
    figures = FIGURES

    two_arrays = False  # whether a sweep reads only the values of the sweep before
    evaluates = False  # whether it finds the values of a given policy, and not the optimal ones
    stride = Unit.ROUND  # the unit in which its progress is easiest to watch
    # The lines of the pseudocode for a backup, for the end of a sweep, and for the end of the run.
    backup_line = sweep_line = last_line = 0

    settings: PlannerSettings

    @abstractmethod
    def plan(self, limit: Limit) -> None:
        """Call the kernel."""

    def search(self) -> Floats:
        """By state: ±∞ or NaN where the model's graph shows that to be its limit, and 0 elsewhere."""
        return classify_values(Reachability(self.problem.model)).values

    def evaluate_exactly(self) -> Evaluation:
        """The exact values of the planner's own policy."""
        return evaluate_greedy_policy(self.problem.model, self.state)

    def values_replaced(self) -> None:
        """Bring the planner's own tables in line with values that no backup of its own wrote."""

    def set_up(self) -> None:
        model, settings = self.problem.model, self.settings
        watched = settings.reference is not None
        states, pairs = state_count(model), len(model.action)
        searches = model.gamma == 1 and settings.sweeps is None
        self._final: _Final | None = None
        self.state = PlannerState(
            clock=self.clock,
            log=self.log,
            progress=np.zeros(1, PROGRESS),
            values=np.zeros(states),
            old=np.zeros(states),
            policy_changed=np.zeros(states, np.bool_),
            infinities=self.search() if searches else np.zeros(states),
            evaluated_policy=np.full(states, NOWHERE, np.int32),
            lower_bound=np.full(states, -np.inf),
            reference=np.array(settings.reference if watched else (), np.float64),
            change=np.zeros(states * watched),
            greedy=best_pairs(model, model.reward) if watched else np.zeros(0, np.bool_),
            lookahead=np.zeros(pairs * watched),
            greedy_before=np.zeros(pairs * watched, np.bool_),
        )
        _reset_progress(model, settings, self.state)

    def advance(self, limit: Limit) -> None:
        planner = self.state
        while not self.done and all(self.count(unit) < getattr(limit, unit.value) for unit in Unit):
            if planner.progress["exact_step"][0] == NOWHERE:
                self.plan(limit)
            else:
                self._take_exact_step(planner)

    def _take_exact_step(self, planner: PlannerState) -> None:
        progress = planner.progress[0]
        planner.old[:] = planner.values
        if progress["exact_step"] == SEARCHING:
            assign_infinities(planner)
        else:
            judge_evaluation(planner, self.evaluate_exactly())
        with np.errstate(invalid="ignore"):
            planner.change[:] = (planner.values - planner.old)[: len(planner.change)]
        progress["last_stage"], progress["exact_step"] = progress["exact_step"], NOWHERE
        progress["state"] = progress["pair"] = NOWHERE
        planner.clock["tick"] += 1
        planner.clock["phase"] += 1
        self.values_replaced()
        end_sweep(self.problem.model, planner, float(progress["bound"]))

    def carry_over(self, old: Self, same: Match) -> None:
        """Values carry over by position, and a new sweep begins. One that was infinite starts again at 0."""
        before, after, model = old.state, self.state, self.problem.model
        known = np.isfinite(before.values[same.states]) & (same.states != NOWHERE)
        np.copyto(after.values, before.values[same.states], where=known)
        if model.restart != NOWHERE:
            after.values[model.restart] = after.values[model.starts].mean()
        after.old[:] = after.values
        _reset_progress(model, self.settings, after)
        self.values_replaced()
        after.progress["policy_changed"] = before.progress["policy_changed"]
        if len(before.greedy) and len(after.greedy) and not after.progress["keeps_policy"][0]:
            after.greedy[:] = best_pairs(model, self.action_values())
            if (before.greedy[same.pairs] & ~after.greedy & (same.pairs != NOWHERE)).any():
                after.progress["policy_changed"] = old.round

    def values(self) -> Floats:
        return np.asarray(self.state.values)

    def action_values(self) -> Floats:
        """Q, one step ahead of the values."""
        return action_values(self.problem.model, self.state.values)

    def best_actions(self) -> Flags:
        """By pair: every action that is greedy now, or once converged, every optimal one."""
        if self.converged():
            return self._final_actions().best
        return best_pairs(self.problem.model, self.action_values())

    def policy(self) -> Policy:
        """One of the `best_actions` in each state."""
        if self.converged():
            return self._final_actions().policy
        return greedy_policy(self.problem.model, self.action_values())

    def _final_actions(self) -> _Final:
        """Telling ties can take exact evaluations, so it is done once, and only if it is asked for."""
        if self._final is None or self._final.tick != self.tick:
            found = break_ties(self.problem.model, self.state.values, float(self.state.progress["bound"][0]))
            self._final = _Final(self.tick, found.best, found.policy)
        return self._final

    def arrows(self) -> Flags | Floats:
        """By pair: the weight of its arrow on a board."""
        return self.best_actions()

    def ending(self) -> int:
        """CONVERGED, OUT_OF_SWEEPS or NOT_CONVERGED, once the run is done."""
        return int(self.state.progress["ending"][0])

    def converged(self) -> bool:
        return self.done and self.ending() == CONVERGED

    def last_state(self) -> int | None:
        """The state of the last tick. None after an exact step, an edit, or no tick at all."""
        state = int(self.state.progress["state"][0])
        return None if state == NOWHERE else state

    def stage(self) -> int:
        """The stage of the last tick, or before there is one, of the first."""
        progress = self.state.progress[0]
        return int(progress["stage" if progress["last_stage"] == NOWHERE else "last_stage"])

    def writes_values(self) -> bool:
        """False in a stage that only changes the policy."""
        return True

    def line(self) -> int:
        """The line of the pseudocode that has just been carried out."""
        if self.done:
            return self.last_line
        if self.last_state() is None:
            return self.last_line - 1 if self.state.progress["exact_evaluations"][0] else 0
        return self.backup_line if self.state.progress["cursor"][0] else self.sweep_line

    def followed(self, state: int) -> Policy | None:
        """The policy whose actions a backup of `state` averages, or None if it takes the best."""
        return None

    def explain(self, state: int) -> Backup:
        """The backup that gave a state its value if what it read is still there, and else its next one."""
        planner, model = self.state, self.problem.model
        policy, last = self.followed(state), self.last_state()
        read, made = planner.values, False
        if last is not None and not self.converged() and state != model.restart:
            made = state <= last if self.two_arrays else state == last
            if self.two_arrays:
                read = planner.old
            elif made:
                read = planner.values.copy()
                read[state] = planner.old[state]
        return explain_backup(
            model, read, state, policy, result=float(planner.values[state]) if made else None
        )

    def winners(self, backup: Backup) -> list[int]:
        """The pairs that a backup takes its result from."""
        if backup.pair != NOWHERE:
            return [backup.pair]
        if backup.options[0].probability is not None:
            return [each.pair for each in backup.options if each.probability]
        if self.converged():
            best = self.best_actions()
            return [pair for pair in pairs_of(self.problem.model, backup.state) if best[pair]]
        return [each.pair for each in backup.options if each.best]

    def notes(self) -> tuple[str, ...]:
        """What is unusual about the way the run ended."""
        progress = self.state.progress[0]
        if not self.done or progress["ending"] == OUT_OF_SWEEPS:
            return ()
        if progress["ending"] == NOT_CONVERGED:
            return ("Not converged: the sweeps get no further, and these values may be wrong.",)
        notes = []
        if progress["replacements"]:
            notes.append(
                "Sweeps alone stalled short of the answer, so they went on from the exact values "
                "of the planner's own policy."
            )
        if progress["bound"] > 2 * self.settings.tolerance:
            notes.append(
                "The tolerance is finer than floating point can resolve: "
                "the values are as close as they can get."
            )
        return tuple(notes)


def _reset_progress(model: Model, settings: PlannerSettings, planner: PlannerState) -> None:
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
