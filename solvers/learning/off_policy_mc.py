"""Off-policy Monte Carlo control with weighted importance sampling.

Sutton and Barto, Reinforcement Learning, 2nd edition, section 5.7. The agent drives ε-greedily (the
behaviour, b) and learns the values of never exploring (the target, π).
"""

from typing import NamedTuple

import numpy as np

from solvers.jit import kernel
from solvers.learning.acting import argmax, explore_around, largest, move_on, row, take
from solvers.learning.episode import episode_is_sound, final_return, make_episode, remember
from solvers.learning.learner import MonteCarlo, mind_of, same_world
from solvers.learning.mind import GOES_ON, TRAIL_LENGTH, Mind
from solvers.learning.soundness import Checks, in_model
from solvers.learning.updating import apply, monte_carlo_update
from solvers.mdp import NOWHERE, Floats, Ints, Model, state_count
from solvers.operators import signed
from solvers.problem import Match, Problem
from solvers.runs.clock import Limit, Record, Records, running
from solvers.runs.memory import Tables
from solvers.runs.run import Run
from solvers.runs.settings import Settings

# Early on, every first try turns out greedy, so W can be multiplied by 1 / b thousands of times.
HEAVIEST = 1e250
LONG_EPISODE = 500

# Why a backward walk stopped.
NO_WALK, NOT_GREEDY, AT_THE_START, DROPPED = range(4)

WALK = np.dtype([("moves", np.int64), ("used", np.int64), ("stop", np.int64), ("greedy", np.int64)])
LINE = np.dtype(
    [("time", np.uint32), ("state", np.uint32), ("pair", np.uint32)]
    + [(name, np.float64) for name in ("chance", "G", "W", "C", "step", "old", "new")],
    align=True,
)


class Weighted(NamedTuple):
    total_weight: float  # C
    step: float
    q: float


@kernel
def weighted_update(q: float, total_weight: float, earned: float, weight: float, floor: float) -> Weighted:
    """C ← C + W, then Q ← Q + (W / C)(G − Q). A floor under the step lets stale early returns fade."""
    total_weight += weight
    step = max(weight / total_weight, floor)
    return Weighted(total_weight, step, q + step * (earned - q))


@kernel
def _learn(
    model: Model,
    mind: Mind,
    limit: Limit,
    episode: Records,
    weights: Floats,
    target: Ints,
    visits: Floats,
    walk: Records,
    lines: Records,
) -> None:
    agent = mind.agent[0]
    while running(mind.clock[0], limit):
        state = agent.state
        visits[state] += 1
        if weights[target[state]] == 0:  # a guess: make it anew, or it may lead in circles for ever
            target[state] = _best_pair(model, mind, state)
        step = take(model, mind, explore_around(model, mind, state, signed(target[state])))
        length = remember(mind, episode, step)
        if step.end != GOES_ON:
            walk[0].moves, walk[0].used, walk[0].stop = agent.steps, 0, DROPPED
            earned = final_return(model, step)
            _walk_back(model, mind, episode[:length], earned, weights, target, walk[0], lines)
        move_on(model, mind, step)


@kernel
def _walk_back(
    model: Model,
    mind: Mind,
    episode: Records,
    earned: float,
    weights: Floats,
    target: Ints,
    walk: Record,
    lines: Records,
) -> None:
    """Learn from an episode, last move first, for as long as the target would have moved the same way."""
    q, weight = mind.q, 1.0
    for time in range(len(episode) - 1, -1, -1):
        move = episode[time]
        state, pair, old = move.state, move.pair, q[move.pair]
        earned = model.gamma * earned + move.reward
        weights[pair], step, new = weighted_update(
            old, weights[pair], earned, weight, mind.tuning[0].step_floor
        )
        apply(mind, q, pair, monte_carlo_update(old, earned, step))
        if q[target[state]] < largest(q[row(model, state)]):  # a tie leaves π as it is
            target[state] = _best_pair(model, mind, signed(state))

        line = lines[min(walk.used, len(lines) - 1)]
        line.time, line.state, line.pair, line.chance = time, state, pair, move.chance
        line.G, line.W, line.C = earned, weight, weights[pair]
        line.step, line.old, line.new = step, old, new
        walk.used, walk.stop, walk.greedy = walk.used + 1, AT_THE_START, target[state]

        if pair != target[state]:
            walk.stop = NOT_GREEDY
            return
        weight = min(weight / move.chance, HEAVIEST)


@kernel
def _best_pair(model: Model, mind: Mind, state: int) -> int:
    return signed(model.first_pair[state]) + argmax(mind.q[row(model, state)], mind.dice)


@kernel
def _choose_targets(model: Model, mind: Mind, target: Ints) -> None:
    for state in range(len(target)):
        target[state] = _best_pair(model, mind, state)


class Walk(NamedTuple):
    """The kernel's record of the latest episode's backward walk."""

    moves: int  # in the episode
    used: int  # of them, learned from
    stop: int
    greedy: int  # the target's pair in the state where the walk stopped
    lines: (
        Records  # a LINE for each update, last move first. A very long walk leaves some out before its last
    )


def last_walk(run: Run) -> Walk:
    moves, used, stop, greedy = run.memory.walk[0].tolist()
    return Walk(moves, used, stop, greedy, run.memory.lines[:used].copy())


class OffPolicyMonteCarlo(MonteCarlo):
    name = "off-policy-mc"
    title = "Off-policy Monte Carlo"
    pseudocode = (
        "drive ε-greedy to the end; W ← 1",
        "for each step, last to first:",
        "  G ← γ G + r",
        "  C(s,a) += W",
        "  Q(s,a) += W/C (G − Q(s,a))",
        "  if a is not greedy: stop",
        "  W ← W / b(a|s)",
    )
    update_line = 4
    learn = staticmethod(_learn)

    def initial_q(self, problem: Problem) -> float:
        """Worse than any sensible episode. Else untried actions stay greedy, and every walk stops at once."""
        model = problem.model
        ends = model.terminal.repeat(np.diff(model.first_pair))
        steps = max(LONG_EPISODE, 2 * sum(getattr(problem.layout, "shape", ())))
        horizon = min(steps, 1 / (1 - model.gamma)) if model.gamma < 1 else steps
        on_the_way = model.reward[~ends].min(initial=0.0) * horizon
        at_the_end = model.reward[ends].min(initial=0.0) * (
            horizon if model.gamma < 1 else 1
        )  # it may repeat
        return float(np.floor(min(on_the_way + at_the_end, -1.0)))

    def tables(self, problem: Problem, settings: Settings, mind: Mind) -> Tables:
        states = state_count(problem.model)
        target = np.zeros(states, np.uint32)
        _choose_targets(problem.model, mind, target)
        return {
            "episode": make_episode(mind),
            "weights": np.zeros(len(mind.q)),
            "target": target,
            "visits": np.zeros(states),
            "walk": np.zeros(1, WALK),
            "lines": np.zeros(TRAIL_LENGTH, LINE),
        }

    def carry(self, old: Run, new: Run, same: Match) -> None:
        """New settings interrupt nothing. In a new world Q carries over, but C does not vouch for it."""
        super().carry(old, new, same)
        before, after = old.memory, new.memory
        known = same.states != NOWHERE
        after.visits[known] = before.visits[same.states[known]]
        if not same_world(old, new):
            _choose_targets(new.problem.model, mind_of(new), after.target)
            return
        for name in ("dice", "weights", "target", "walk", "lines"):
            getattr(after, name)[:] = getattr(before, name)
        kept = after.agent["kept"][0] = min(before.agent["kept"][0], after.agent["steps"][0])
        after.episode[:kept] = before.episode[:kept]

    def checks(self) -> Checks:
        return {
            "episode": episode_is_sound,
            "target": _target_is_sound,
            "walk": _walk_is_sound,
            "lines": lambda run: in_model(run, run.memory.lines),
        }


def _target_is_sound(run: Run) -> bool:
    first_pair, target = run.problem.model.first_pair, run.memory.target
    return bool(((first_pair[:-1] <= target) & (target < first_pair[1:])).all())


def _walk_is_sound(run: Run) -> bool:
    moves, used, stop, greedy = run.memory.walk[0].tolist()
    return bool(0 <= used <= moves and NO_WALK <= stop <= DROPPED and 0 <= greedy < len(run.memory.q))
