"""What all learners share. A subclass adds a kernel, and any tables beyond Q."""

import math
from abc import abstractmethod
from typing import Any, NamedTuple

import numpy as np

from solvers.chance import make_dice
from solvers.learning.acting import begin_episode
from solvers.learning.mind import AGENT, STEP, TRAIL_LENGTH, TUNING, TUNING_NAMES, UPDATE, Mind, Update
from solvers.learning.soundness import Checks
from solvers.learning.table import best_actions, best_values, fill_terminals
from solvers.mdp import NOWHERE, Floats, Model, Policy, state_count
from solvers.problem import Match, Problem
from solvers.runs.clock import Limit, Records, make_clock, make_log
from solvers.runs.memory import Tables, extended
from solvers.runs.run import Algorithm, Memory, Run
from solvers.runs.settings import Settings
from solvers.runs.units import Unit

FIRST_ALPHA, LAST_ALPHA = 0.1, 0.001
MOST_ECHOES = 200
LARGE_WORLD = 4096  # states


class Echoes(NamedTuple):
    strengths: dict[int, float]  # from 0 to 1, by pair
    caption: str


class Learner(Algorithm):
    """A tick is one step in the world and a round is an episode. A learner goes on for as long as asked."""

    units = {Unit.TICK: "step", Unit.ROUND: "episode"}  # noqa: RUF012
    figures = ("return", "steps", "cut", "updates")  # the return is discounted, like the values

    tunables: tuple[str, ...] = ("epsilon", "alpha")  # the settings worth a slider
    also_reads: tuple[str, ...] = ()  # other learners' tunables that it heeds, if they are given
    by_pair: tuple[str, ...] = ("q",)  # the tables that carry over an edit of the world
    ahead = ""  # in symbols, what the target discounts. Monte Carlo has no such term
    update_line: int  # the line of the pseudocode that changes Q, from 0
    on_policy = False  # whether it learns the values of its own exploring behaviour

    @staticmethod
    @abstractmethod
    def learn(model: Model, mind: Mind, limit: Limit, *tables: Any) -> None:
        """The kernel. It is given the learner's own tables in the order of `tables`."""

    def tables(self, problem: Problem, settings: Settings, mind: Mind) -> Tables:
        """The arrays that this learner needs beyond its Mind. Each becomes a field of `run.memory`."""
        return {}

    def checks(self) -> Checks:
        """For a run read from a file: a check for each of those tables that holds whole numbers."""
        return {}

    def initial_q(self, problem: Problem) -> float:
        """What untried actions are worth, unless the settings say.

        Where nothing is left to chance, an agent that starts from 0 keeps to the first route that pays.
        There it starts out optimistic instead, believing that every action is worth a hair more than the
        largest reward, so that an untried action beats even the best one known.
        """
        model = problem.model
        if not is_deterministic(model) or len(model.starts) > 1:
            return 0.0
        lasts = problem.endless or getattr(problem.world.rules, "terminal", "") == "repeat"
        return (1 + 1e-9) * float(model.reward.max(initial=0.0)) / (1 - model.gamma if lasts else 1)

    def prepare(self, problem: Problem, settings: Settings) -> Memory:
        model = problem.model
        tuning = _tuning(problem, settings, self.initial_q(problem))
        mind = Mind(
            clock=make_clock(),
            log=make_log(),
            dice=make_dice(settings.seed),
            tuning=tuning,
            agent=np.zeros(1, AGENT),
            trail=np.zeros(TRAIL_LENGTH, STEP),
            update=np.zeros(1, UPDATE),
            q=np.full(len(model.action), tuning["initial_q"][0]),
        )
        mind.update["pair"] = NOWHERE
        mind.clock["done"] = _starts_at_the_end(model)
        fill_terminals(model, mind.q)
        begin_episode(model, mind)
        return extended(mind, **self.tables(problem, settings, mind))

    def advance(self, run: Run, limit: Limit) -> None:
        self.learn(run.problem.model, mind_of(run), limit, *run.memory[len(Mind._fields) :])

    def carry(self, old: Run, new: Run, same: Match) -> None:
        """Values carry over by position, and the agent stays where it is if it still can."""
        before, after, model = old.memory, new.memory, new.problem.model
        after.dice[:] = before.dice
        after.clock["done"] = _starts_at_the_end(model)
        begin_episode(model, mind_of(new))
        learned = (same.pairs != NOWHERE) & (model.action >= 0)
        for name in self.by_pair:
            getattr(after, name)[learned] = getattr(before, name)[same.pairs[learned]]
        here = np.flatnonzero((same.states == before.agent["state"][0]) & ~model.terminal)
        if len(here) and 0 < before.agent["steps"][0] < after.tuning["max_steps"][0]:
            after.agent["state"] = here[0]
            for name in ("steps", "updates", "earned", "discount"):
                after.agent[name] = before.agent[name]
        if same_world(old, new):
            after.trail[:], after.update[:] = before.trail, before.update
            after.agent["trail_start"] = before.agent["trail_start"]
            if after.agent["steps"][0]:
                after.agent[["promised", "why"]] = before.agent[["promised", "why"]]
        else:
            after.agent["trail_start"] = new.tick

    def action_values(self, run: Run) -> Floats:
        return np.asarray(run.memory.q)

    def values(self, run: Run) -> Floats:
        return best_values(run.problem.model, self.action_values(run))

    def policy(self, run: Run) -> Policy:
        return self.greedy_policy(run.problem.model, self.action_values(run))

    def greedy_policy(self, model: Model, q: Floats) -> Policy:
        """The learner with exploration off: tied actions are equally likely.

        In a large world each state draws one of its ties once and for all. Otherwise the untried part
        would be a random walk over everything, whose exact value can take minutes to find.
        """
        return best_actions(model, q, one_each=state_count(model) > LARGE_WORLD)

    def symbols(self, run: Run) -> tuple[str, str]:
        """The names of the table that was updated last, and of what its target looked ahead to."""
        return "Q", self.ahead

    def echoes(self, run: Run) -> Echoes | None:
        """What the last step did besides its own update, if the method does more."""
        return None

    def caveats(self, run: Run) -> list[str]:
        """Why the method is a poor fit for this world, if it is, or cannot reach the optimum as it is set."""
        found = ["The start is a terminal, so there is nothing to learn."] if run.done else []
        if not run.problem.endless and (cut := recent_mean(run, "cut")) > 0.2:
            cap = in_force(run, "max_steps")
            fate = "before they find a terminal" if self.ahead else "and dropped: they have no return"
            found.append(f"{cut:.0%} of recent episodes are cut at {cap:,} steps, {fate}.")
        if self.on_policy and in_force(run, "final_epsilon") > 0:
            found.append("It learns to act well while exploring, so it may prefer a safer, slower way.")
        return found


class MonteCarlo(Learner):
    """A learner that waits for the end of each episode."""

    tunables = ("epsilon", "step_floor")

    def initial_q(self, problem: Problem) -> float:
        return 0.0  # an average forgets it at the first return

    def caveats(self, run: Run) -> list[str]:
        found = super().caveats(run)
        steps, updates = recent_mean(run, "steps"), recent_mean(run, "updates")
        if run.problem.endless:
            cap = in_force(run, "max_steps")
            found.insert(0, f"This world never ends, so Monte Carlo uses returns truncated at {cap:,} steps.")
        elif not self.on_policy and updates < steps / 4:
            found.append(
                f"Only each episode's greedy tail is learned from: {updates:,.0f} steps of {steps:,.0f}."
            )
        return found


def recent_mean(run: Run, figure: str) -> float:
    """A figure's mean over the last few rows of the log. NaN before the first episode ends."""
    end = int(run.memory.clock["log_row"][0]) + 1
    rows = run.memory.log[max(end - 20, 0) : end]
    rounds = int(rows["rounds"].sum())
    return float(rows["sums"][:, Learner.figures.index(figure)].sum()) / rounds if rounds else math.nan


def same_world(old: Run, new: Run) -> bool:
    """Whether only the settings changed. A replay may have built the model anew, so that cannot tell."""
    return old.problem.world is new.problem.world


def recent_steps(run: Run, count: int = TRAIL_LENGTH) -> Records:
    """Up to `count` of the latest STEPs, oldest first."""
    first = max(run.tick - min(count, TRAIL_LENGTH), int(run.memory.agent["trail_start"][0]))
    return np.asarray(run.memory.trail[np.arange(first, run.tick) % TRAIL_LENGTH])


def last_update(run: Run) -> tuple[int, Update] | None:
    """The pair that was updated last, and how. None if there has been no update in this world."""
    pair, *terms = run.memory.update[0].tolist()
    return None if pair == NOWHERE else (pair, Update(*terms))


def default_episodes(problem: Problem) -> int:
    """A length of run that suits a world's size: a round number."""
    episodes = min(max(100 * len(problem.model.action), 20_000), 20_000_000)
    return int(float(f"{episodes / (10 if problem.endless else 1):.0e}"))


def is_deterministic(model: Model) -> bool:
    return bool(model.probability.min(initial=1.0) == 1)


def in_force(run: Run, name: str) -> float:
    """A setting's value in a run, also where the choice was left to the learner."""
    value: float = run.memory.tuning[name].item() if name in TUNING_NAMES else getattr(run.settings, name)
    return value


def _tuning(problem: Problem, settings: Settings, initial_q: float) -> Records:
    alpha, final_alpha = (FIRST_ALPHA, LAST_ALPHA) if settings.alpha is None else (settings.alpha,) * 2
    defaults = {
        "episodes": default_episodes(problem),
        "max_steps": problem.default_max_steps,
        "alpha": alpha,
        "final_alpha": final_alpha,
        "final_epsilon": settings.epsilon,
        "initial_q": initial_q,
        "alpha_given": settings.alpha is not None,
        "endless": problem.endless,
    }
    tuning = np.zeros(1, TUNING)
    for name in TUNING_NAMES:
        given = getattr(settings, name, None)
        tuning[name] = defaults[name] if given is None else given
    return tuning


def _starts_at_the_end(model: Model) -> bool:
    return bool(model.terminal[model.starts].any())


def mind_of(run: Run) -> Mind:
    return Mind._make(run.memory[: len(Mind._fields)])
