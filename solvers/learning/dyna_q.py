"""Tabular Dyna-Q (Sutton, 1990; Sutton and Barto, Reinforcement Learning, 2nd edition, section 8.2)."""

import numpy as np

from solvers.chance import below
from solvers.jit import kernel
from solvers.learning.acting import epsilon_greedy, largest, move_on, row, take
from solvers.learning.learner import MOST_ECHOES, Echoes, Learner, is_deterministic
from solvers.learning.mind import Mind
from solvers.learning.q_learning import q_learning_update
from solvers.learning.soundness import Checks, in_model, within
from solvers.learning.updating import apply
from solvers.mdp import NOWHERE, Floats, Ints, Model, pair_states, state_count
from solvers.operators import pair_span
from solvers.problem import Match, Problem
from solvers.runs.clock import Limit, Records, running
from solvers.runs.memory import Tables
from solvers.runs.run import Run
from solvers.runs.settings import Settings

IMAGINED = np.dtype([("pair", np.int64), ("change", np.float64)])


@kernel
def _learn(
    model: Model,
    mind: Mind,
    limit: Limit,
    seen_next: Ints,
    seen_reward: Floats,
    visited: Ints,
    imagined: Records,
) -> None:
    q, agent, gamma = mind.q, mind.agent[0], model.gamma
    while running(mind.clock[0], limit):
        pair = epsilon_greedy(model, mind, agent.state)
        step = take(model, mind, pair)
        apply(
            mind,
            q,
            pair,
            q_learning_update(q[pair], step.reward, q[row(model, step.next)], agent.alpha, gamma),
        )

        if largest(seen_next[row(model, step.state)]) == NOWHERE:
            visited[agent.kept] = step.state
            agent.kept += 1
        seen_next[pair], seen_reward[pair] = step.next, step.reward

        for dream in imagined:
            state = visited[below(mind.dice, agent.kept)]
            pair = _draw_tried_pair(model, mind, seen_next, state)
            next_row = q[row(model, seen_next[pair])]
            new = q_learning_update(q[pair], seen_reward[pair], next_row, agent.alpha, gamma).new
            dream.pair, dream.change = pair, new - q[pair]
            q[pair] = new
        agent.updates += len(imagined)
        move_on(model, mind, step)


@kernel
def _draw_tried_pair(model: Model, mind: Mind, seen_next: Ints, state: int) -> int:
    first, end = pair_span(model, state)
    while True:
        pair = first + below(mind.dice, end - first)
        if seen_next[pair] != NOWHERE:
            return pair


class DynaQ(Learner):
    name = "dyna-q"
    title = "Dyna-Q"
    ahead = "max Q(s′,·)"
    tunables = ("epsilon", "alpha", "planning_steps")
    by_pair = ("q", "seen_next", "seen_reward")
    pseudocode = (
        "for each step of each episode:",
        "  take ε-greedy a; observe r, s′",
        "  Q-learning update on s, a, r, s′",
        "  Model(s,a) ← r, s′",
        "  repeat n times:",
        "    s, a ← any pair tried before",
        "    the same update, on Model(s,a)",
    )
    update_line = 2
    learn = staticmethod(_learn)

    def initial_q(self, problem: Problem) -> float:
        return 0.0  # so that planning can be seen to spread a reward back from where it was found

    def tables(self, problem: Problem, settings: Settings, mind: Mind) -> Tables:
        return {
            "seen_next": np.full(len(mind.q), NOWHERE, np.int32),
            "seen_reward": np.zeros(len(mind.q)),
            "visited": np.zeros(state_count(problem.model), np.int32),
            "imagined": np.full(settings.planning_steps, NOWHERE, IMAGINED),
        }

    def carry(self, old: Run, new: Run, same: Match) -> None:
        """The learned model carries over as it is, wrong about the edit until the agent finds out."""
        super().carry(old, new, same)
        renumbered = np.full(state_count(old.problem.model) + 1, NOWHERE)  # the spare entry serves NOWHERE
        renumbered[same.states[same.states != NOWHERE]] = np.flatnonzero(same.states != NOWHERE)
        memory = new.memory
        memory.seen_next[:] = renumbered[memory.seen_next]
        visited = np.flatnonzero(np.bincount(pair_states(new.problem.model)[memory.seen_next != NOWHERE]))
        memory.visited[: len(visited)] = visited
        memory.agent["kept"] = len(visited)

    def echoes(self, run: Run) -> Echoes:
        dreams = run.memory.imagined[run.memory.imagined["pair"] != NOWHERE]
        caption = (
            f"Then {len(dreams):,} imagined steps: {np.count_nonzero(dreams['change']):,} changed a value"
        )
        shown = dreams[-MOST_ECHOES:].tolist()
        return Echoes({pair: 1.0 if change else 0.3 for pair, change in shown}, caption)

    def caveats(self, run: Run) -> list[str]:
        found = super().caveats(run)
        if not is_deterministic(run.problem.model):
            found.append(
                "Outcomes are random here, but Dyna-Q's model remembers only the latest of each action."
            )
        return found

    def checks(self) -> Checks:
        return {
            "seen_next": lambda run: within(run.memory.seen_next, NOWHERE, state_count(run.problem.model)),
            "visited": _visited_is_sound,
            "imagined": lambda run: in_model(run, run.memory.imagined, NOWHERE),
        }


def _visited_is_sound(run: Run) -> bool:
    """Dyna-Q's list is exactly the states in which it has tried something."""
    tried = np.unique(pair_states(run.problem.model)[run.memory.seen_next != NOWHERE])
    kept = run.memory.agent["kept"][0]
    return bool(kept == len(tried)) and np.array_equal(np.sort(run.memory.visited[:kept]), tried)
