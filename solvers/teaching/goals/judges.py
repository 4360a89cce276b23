"""The judge of each kind of goal."""

from threading import Event
from typing import Any

from solvers.errors import InputError
from solvers.mdp import state_count
from solvers.problem import Problem
from solvers.teaching.goals.backup import BackupJudge
from solvers.teaching.goals.build import BuildJudge
from solvers.teaching.goals.features import FeaturesJudge
from solvers.teaching.goals.goal import MOST_STARS, Goal
from solvers.teaching.goals.judge import Judge
from solvers.teaching.goals.learn import LearnJudge
from solvers.teaching.goals.order import OrderJudge
from solvers.teaching.goals.paint import PaintJudge
from solvers.teaching.goals.steer import DriveJudge, SteerJudge
from solvers.teaching.goals.tune import TuneJudge
from solvers.teaching.goals.update import UpdateJudge

JUDGES: dict[str, type[Judge[Any, Any]]] = {
    "steer": SteerJudge,
    "drive": DriveJudge,
    "paint": PaintJudge,
    "backup": BackupJudge,
    "order": OrderJudge,
    "update": UpdateJudge,
    "tune": TuneJudge,
    "build": BuildJudge,
    "learn": LearnJudge,
    "features": FeaturesJudge,
}


def judge_for(goal: Goal, problem: Problem, cancelled: Event | None = None) -> Judge[Any, Any]:
    """Raises InputError unless the level can be won, and not by doing nothing.

    Its slow work is done, except for the `alternatives`, which only a score needs. Once `cancelled` is
    set, that work stops, with CancelledError.
    """
    try:
        if problem.world.kind not in goal.worlds:
            raise InputError(
                f"A {goal.kind} goal needs a {' or '.join(goal.worlds)}, not a {problem.world.kind}."
            )
        if problem.has_model and (states := state_count(problem.model)) > goal.most_states:
            raise InputError(
                f"Its world has {states:,} states; the limit for a {goal.kind} goal is {goal.most_states:,}."
            )
        judge = JUDGES[goal.kind](goal, problem)
        judge.cancelled = cancelled or judge.cancelled
        if judge.stars(judge.search()) < MOST_STARS:
            raise InputError(f"Three stars are out of reach. {judge.verdict(judge.search())}")
        if (stars := judge.stars(judge.solution)) < MOST_STARS:
            verdict = judge.verdict(judge.solution)
            raise InputError(f"Its solution earns {stars} of {MOST_STARS} stars. {verdict}")
        if judge.stars(judge.blank):
            raise InputError("Doing nothing already meets the goal.")
    except InputError as error:
        raise InputError(f"The level “{goal.title}”: {error}") from None
    return judge
