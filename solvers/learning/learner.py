"""What all learners share. A subclass adds its kernel, and any arrays beyond Q."""

import math
from abc import abstractmethod
from collections.abc import Mapping
from enum import Enum, auto
from functools import partial
from typing import ClassVar, NamedTuple, Self

import numpy as np

from solvers.environments.environment import Environment
from solvers.learning.acting import EXPLORING_START_STEPS, begin_episode
from solvers.learning.grading import Grade, grade
from solvers.learning.greedy import best_values, fill_terminals, greedy_policy, mean_best_value, tabulate
from solvers.learning.settings import ALPHA, EPSILON, LearnerSettings, default_episodes
from solvers.learning.state import AGENT, RECENT_STEPS, STEP, UPDATE, Hyperparameters, LearnerState, Update
from solvers.learning.value_functions import Linear, Table
from solvers.mdp import NOWHERE, Floats, Policy
from solvers.problem import Match
from solvers.rng import make_rng
from solvers.runs.clock import Limit, Record, Records
from solvers.runs.run import Run, changing_arrays
from solvers.runs.units import Unit
from solvers.text.words import counted

MOST_SECONDARY_UPDATES = 200  # that are shown
_SAMPLED_STARTS = 20  # where they cannot be listed
_FINAL = {"alpha": 0.001, "epsilon": 0.0}


class SecondaryUpdates(NamedTuple):
    """What a step did besides its own update."""

    strengths: dict[int, float]  # from 0 to 1, by pair
    caption: str


class Aid(NamedTuple):
    """One way in which a learner departs from the textbook's rule."""

    label: str
    meaning: str


def in_use(aids: Mapping[Aid, bool]) -> list[Aid]:
    return [aid for aid, used in aids.items() if used]


EXPLORING_STARTS = Aid(
    "exploring starts",
    f"Half of all steps go to episodes of up to {EXPLORING_START_STEPS} steps from a random state",
)


class Family(Enum):
    """The heading that a learner is listed under."""

    PREDICTION = "Prediction"
    TEMPORAL_DIFFERENCE = "Temporal difference"
    MONTE_CARLO = "Monte Carlo"
    PLANNING = "With a learned model"
    POLICY_GRADIENT = "Policy gradient"
    BANDITS = "Bandits"


class Target(Enum):
    """What an update moves toward, and so how it is explained."""

    ONE_STEP = auto()
    N_STEPS = auto()
    RETURN = auto()
    GRADIENT = auto()


class Learner(Run):
    """A tick is one step in the world and a round is an episode. A learner goes on for as long as asked."""

    units: ClassVar = {Unit.TICK: "step", Unit.ROUND: "episode"}
    figures = ("return", "steps", "cut", "updates")  # the return is discounted, like the values

    family: ClassVar[Family] = Family.TEMPORAL_DIFFERENCE
    table: ClassVar[str] = "Q"  # what it learns: Q or π by pair, or V by state
    graded: ClassVar[str | None] = "greedy policy"  # what is held against the optimum. None: V, against V^π
    bootstrap: ClassVar[str] = ""  # in symbols, what the target discounts
    bootstraps: ClassVar[bool]  # whether it updates after every step, or waits for the return
    update_line: ClassVar[int]  # the line of the pseudocode that changes Q, from 0
    usual_epsilon: ClassVar[float] = EPSILON  # unless the world or the settings have another
    on_policy: ClassVar[bool] = False  # whether it learns the values of its own exploring behaviour

    settings: LearnerSettings

    def set_up(self) -> None:
        given, usual = self.settings.initial_q, self.problem.world.usual_settings
        if given is None and "initial_q" in usual and "initial_q" in self.catalogue():
            given = usual["initial_q"]
        self.env = self.environment()
        self.initial_q = self.default_initial_q() if given is None else given
        self.q = self.value_function()
        self.state = LearnerState(
            self.hyperparameters(),
            self.clock,
            self.log,
            rng=make_rng(self.settings.seed),
            agent=np.zeros(1, AGENT),
            recent=np.zeros(RECENT_STEPS, STEP),
            update=np.zeros(1, UPDATE),
            counts=np.zeros(len(self.q.entries) if isinstance(self.q, Table) else 0),
        )
        self.state.update["pair"] = NOWHERE
        self._begin()

    def _begin(self) -> None:
        begin_episode(self.env, self.state)
        self.clock["done"] = self.problem.may_start_on_terminal

    @abstractmethod
    def loop(self) -> partial[None]:
        """Its kernel, with every argument but the limit. An experiment calls it from compiled code."""

    def advance(self, limit: Limit) -> None:
        self.loop()(limit)

    @abstractmethod
    def default_initial_q(self) -> float:
        """What untried actions are worth, unless the settings say."""

    @abstractmethod
    def aids(self) -> list[Aid]:
        """Those in use."""

    @property
    def has_aids(self) -> bool:
        """Whether it can have any in this world. If not, it follows the textbook's rule as it is."""
        return True

    def environment(self) -> Environment:
        return self.problem.environment()

    def value_function(self) -> Table | Linear:
        return Table(self.initial_table())

    def initial_table(self) -> Floats:
        table = np.full(len(self.problem.model.action), self.initial_q)
        fill_terminals(self.problem.model, table)
        return table

    def hyperparameters(self) -> Hyperparameters:
        settings = self.settings
        usual = self.problem.world.usual_settings.get("epsilon", self.usual_epsilon)
        epsilon = usual if settings.epsilon is None else settings.epsilon
        return Hyperparameters(
            episodes=settings.episodes or default_episodes(self.problem),
            max_steps=self.problem.step_cap(settings.max_steps),
            alpha=ALPHA,
            final_alpha=ALPHA,
            alpha_by_count=False,
            epsilon=epsilon,
            final_epsilon=epsilon if settings.final_epsilon is None else settings.final_epsilon,
            epsilon_half_life=math.inf,
            exploring_starts=False,
        )

    def with_given_alpha(self, alpha: float | None, final_alpha: float | None) -> Hyperparameters:
        """The usual hyperparameters, with this α. With none, each entry's step follows its own count."""
        chosen = Learner.hyperparameters(self)
        if alpha is None:
            return chosen._replace(alpha_by_count=True)
        return chosen._replace(alpha=alpha, final_alpha=alpha if final_alpha is None else final_alpha)

    def in_force(self, name: str) -> float:
        chosen = {**self.state.hyperparameters._asdict(), "initial_q": self.initial_q}
        return chosen[name] if name in chosen else super().in_force(name)

    def present_value(self, name: str) -> tuple[float, bool]:
        """The latest value of a setting that can fall, such as ε, and whether it is falling."""
        given = self.state.hyperparameters
        fades = name == "epsilon" and given.epsilon_half_life < math.inf
        return float(self.agent[name]), fades or self.in_force(name) != self.in_force(f"final_{name}")

    def holding(self, name: str, value: float) -> dict[str, float | None]:
        """The changes of settings that hold such a setting constant."""
        return {name: value, f"final_{name}": None}

    def falling(self, name: str) -> dict[str, float | None]:
        """And those that let it fall."""
        first = self.in_force(name)
        return {name: first, f"final_{name}": min(first, _FINAL[name])}

    def extend_schedule(self, episodes: int | None = None) -> None:
        """Before a run goes on for so many more episodes: stretch a decay of α or ε that would end sooner.

        Otherwise the new episodes would all have the small final values, and teach next to nothing.
        """
        given, end = self.state.hyperparameters, self.round + (episodes or default_episodes(self.problem))
        decays = given.alpha != given.final_alpha or given.epsilon != given.final_epsilon
        if decays and self.round and end > given.episodes and (episodes or self.round >= given.episodes):
            self.settings = self.settings.changed(episodes=end)
            self.state = self.state._replace(hyperparameters=self.hyperparameters())

    @property
    def agent(self) -> Record:
        return self.state.agent[0]

    def carry_over(self, old: Self, same: Match) -> None:
        """Values carry over by position, and the agent stays where it is if it still can."""
        before, agent, settings_only = old.agent, self.agent, self.in_same_world(old)
        self.state.rng[:] = old.state.rng
        agent["rewarded"] = before["rewarded"]
        self._begin()
        if self.state.hyperparameters.exploring_starts:
            agent["steps_owed"] = before["steps_owed"]
        self.carry_values(old, same)
        under_way = before["steps"] > 0 or not self.problem.has_model  # whose latest states must be kept
        if under_way and before["steps"] < agent["step_cap"] and self._stand_as(old, same):
            for name in ("steps", "updates", "episode_return", "discount", "exploring_start"):
                agent[name] = before[name]
            if agent["exploring_start"]:
                agent["step_cap"] = min(agent["step_cap"], before["step_cap"])
        agent["edited_at"] = before["edited_at"] if settings_only else self.tick
        if settings_only:
            # In a changed world the counts start afresh, or the steps would be too small to learn the change.
            for name in ("recent", "update", "counts"):
                getattr(self.state, name)[:] = getattr(old.state, name)
            if agent["steps"]:
                agent["next_pair"], agent["why"] = before["next_pair"], before["why"]

    def carry_values(self, old: Self, same: Match) -> None:
        if isinstance(self.q, Table) and isinstance(old.q, Table):
            self.carry_by_pair(self.q.entries, old.q.entries, same)
        elif isinstance(self.q, Linear) and isinstance(old.q, Linear):
            self.q.weights[:] = old.q.weights

    def _stand_as(self, old: Self, same: Match) -> bool:
        """Put the agent where it stood in the old run, if that state is still there."""
        state = old.agent["state"]
        if self.problem.has_model:
            here = np.flatnonzero((same.states == state) & ~self.problem.model.terminal)
            if not len(here):
                return False
            state = here[0]
        elif self.in_same_world(old):
            arrays = dict(changing_arrays({"env": old.env}))
            for path, array in changing_arrays({"env": self.env}):
                array[:] = arrays[path]
        else:
            return False
        self.agent["state"] = state
        return True

    def carry_by_pair(self, new: Records, old: Records, same: Match) -> None:
        learned = (same.pairs != NOWHERE) & (self.problem.model.action >= 0)
        new[learned] = old[same.pairs[learned]]

    def in_same_world(self, old: Run) -> bool:
        """Whether only the settings changed. A replay may have built the model anew, so that cannot tell."""
        return old.problem.world is self.problem.world

    def action_values(self) -> Floats:
        return self.q.entries if isinstance(self.q, Table) else tabulate(self.problem.model, self.q)

    def values(self) -> Floats:
        return best_values(self.problem.model, self.action_values())

    def start_estimate(self) -> float:
        """Its own estimate of the start value, max Q, without reading the whole table."""
        if self.problem.has_model:
            return mean_best_value(self.env, self.q, self.problem.model.starts)
        (env, q), rng = self.detached(), make_rng(0)
        return mean_best_value(env, q, np.array([env.reset(rng) for _ in range(_SAMPLED_STARTS)]))

    def detached(self) -> tuple[Environment, Table | Linear]:
        """An environment in which to try its Q out, without moving the run's own agent."""
        if self.problem.has_model or isinstance(self.q, Table):
            return self.env, self.q
        features = self.problem.features(env := self.environment())
        assert features is not None
        return env, Linear(self.q.weights, features)

    def policy(self) -> Policy:
        return self.policy_from(self.learned())

    def learned(self) -> Floats:
        """The table that its policy and its grade follow from. A window grades copies of it in a worker."""
        return self.action_values()

    def policy_from(self, learned: Floats) -> Policy:
        return greedy_policy(self.problem.model, learned)

    def grade(self, learned: Floats) -> Grade:
        return grade(self.problem, self.policy_from(learned))

    def reference(self) -> Floats | None:
        """The exact values of a given policy, once a `grade` has worked them out."""
        return None

    @property
    def target(self) -> Target:
        return Target.ONE_STEP if self.bootstraps else Target.RETURN

    def symbols(self) -> tuple[str, str]:
        """The names of the table that was updated last, and of what its target bootstrapped from."""
        return self.table, self.bootstrap

    def steps_in_target(self) -> Records:
        """The STEPs whose rewards made the last update's target, if that takes several and they are known."""
        return self.recent_steps(0)

    def awaited(self) -> str:
        """What it is waiting for, if the latest step brought no update."""
        steps = int(self.agent["steps"])
        so_far = f"{counted(steps, 'step')} so far"
        return f"Waiting for the episode's end: {so_far}." if steps and not self.bootstraps else ""

    def secondary_updates(self) -> SecondaryUpdates | None:
        return None

    def last_update(self) -> tuple[int, Update] | None:
        """The pair that was updated last, and how. None if there has been no update in this world."""
        pair, *terms = self.state.update[0].tolist()
        return None if pair == NOWHERE else (pair, Update(*terms))

    def recent_steps(self, count: int = RECENT_STEPS) -> Records:
        """Up to `count` of the latest STEPs, oldest first."""
        first = max(self.tick - min(count, RECENT_STEPS), int(self.agent["edited_at"]))
        return np.asarray(self.state.recent[np.arange(first, self.tick) % RECENT_STEPS])

    def recent_mean(self, figure: str) -> float:
        """A figure's mean over the last few rows of the log. NaN before the first episode ends."""
        end = int(self.clock["log_row"][0]) + 1
        rows = self.log[max(end - 20, 0) : end]
        rounds = int(rows["rounds"].sum())
        return float(rows["sums"][:, self.figures.index(figure)].sum()) / rounds if rounds else math.nan
