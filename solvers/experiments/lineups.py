"""Who takes part in a comparison, and the ready-made races."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import nan
from typing import Any, NamedTuple

from solvers.agents.approximate_q import ApproximateQ
from solvers.agents.features import FEATURE_SETS, FEATURES, read_features
from solvers.algorithms import ALL_LEARNERS, SETTINGS
from solvers.errors import InputError, check_name
from solvers.learning.settings import STARTING_SETTINGS
from solvers.mdp import start_value
from solvers.planning import OPTIMISERS
from solvers.problem import Problem, build
from solvers.runs.run import Run
from solvers.runs.settings import Settings
from solvers.worlds.description import GAMMA
from solvers.worlds.ghost_games import is_ghost_game, playable_maze

FEWEST, MOST = 2, 4

ALGORITHMS: dict[str, type[Run]] = {**OPTIMISERS, **ALL_LEARNERS}

_SYMBOLS = {"gamma": "γ", "alpha": "α", "epsilon": "ε", "trace_decay": "λ"}
_LISTS = ("features", "weights")  # settings with commas of their own
_SPARE_FEATURES = (*FEATURE_SETS, "classic,danger")  # for new panes: one for each


@dataclass(frozen=True)
class Entrant:
    """An algorithm with its own settings, by name. Among them may be `gamma`, which overrides the world's."""

    algorithm: str
    settings: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def from_text(cls, text: str) -> "Entrant":
        """Read "sarsa" or "dyna-q:planning_steps=5,gamma=0.95" or "approximate-q:features=bias,danger"."""
        algorithm, _, listed = (part.strip() for part in text.partition(":"))
        check_name(algorithm, ALGORITHMS, "algorithm")
        known, name = {"gamma": GAMMA, **SETTINGS}, ""
        given: dict[str, str] = {}
        for item in filter(str.strip, listed.split(",")):
            word, equals, value = (part.strip() for part in item.partition("="))
            if name in _LISTS and (not equals or word in FEATURES):
                given[name] += f",{item}"
            else:
                check_name(name := word.replace("-", "_"), known, "setting")
                given[name] = value
        if algorithm == ApproximateQ.name and "gamma" in given:
            raise InputError(f"{algorithm} learns with a γ of its own: write discount= in place of gamma=.")
        return cls(algorithm, {name: known[name].read(name, value) for name, value in given.items()})

    def text(self) -> str:
        listed = ",".join(f"{name}={value}" for name, value in self.settings.items())
        return f"{self.algorithm}:{listed}" if listed else self.algorithm

    @property
    def learns(self) -> bool:
        return self.algorithm in ALL_LEARNERS

    @property
    def uses_features(self) -> bool:
        """Whether it learns weights, and so needs a ghost game. All others keep a table, and need a model."""
        return self.algorithm == ApproximateQ.name

    def suits(self, problem: Problem) -> bool:
        return is_ghost_game(problem.world) if self.uses_features else problem.has_model

    def changed(self, **changes: object) -> "Entrant":
        """None gives a setting back its default."""
        merged = {**self.settings, **changes}
        return replace(self, settings={name: value for name, value in merged.items() if value is not None})

    def with_algorithm(self, name: str) -> "Entrant":
        """One learner hands all its settings on to another. Otherwise only γ is kept, between tables."""
        if Entrant(name).uses_features != self.uses_features:
            return Entrant(name)
        new = Entrant(name).changed(gamma=self.settings.get("gamma"))
        return replace(self, algorithm=name) if new.learns and self.learns else new

    def effective_settings(self) -> dict[str, Any]:
        """Without those of other algorithms, and without switches that are off, as all are by default."""
        own = {"gamma", *ALGORITHMS[self.algorithm].catalogue()}
        given = {"features": "default", **self.settings}
        return {name: value for name, value in given.items() if name in own and value is not False}

    def starts_like(self, other: "Entrant") -> bool:
        """Whether a run of one can go on as the other."""
        ours, theirs = self.effective_settings(), other.effective_settings()
        same_start = all(ours.get(name) == theirs.get(name) for name in (*STARTING_SETTINGS, "features"))
        return same_start and self.algorithm == other.algorithm


class RunSpec(NamedTuple):
    """All that is needed to start a run of an entrant."""

    label: str
    algorithm: type[Run]
    problem: Problem
    settings: Settings

    @property
    def learns(self) -> bool:
        return self.algorithm.name in ALL_LEARNERS

    @property
    def optimal_start_value(self) -> float:
        """NaN where there is no model to tell it."""
        problem = self.problem
        return start_value(problem.model, problem.optimum.values) if problem.has_model else nan

    def start(self, **changes: Any) -> Run:
        return self.algorithm(self.problem, self.settings, **changes)


def check_count(entrants: Sequence[Entrant]) -> None:
    if not FEWEST <= len(entrants) <= MOST:
        raise InputError(f"A comparison takes {FEWEST} to {MOST} algorithms, not {len(entrants)}.")


def check_suited(entrants: Sequence[Entrant], problem: Problem) -> None:
    for entrant in entrants:
        if entrant.uses_features:
            playable_maze(problem.world)
        elif not problem.has_model:
            raise InputError(f"{entrant.algorithm} keeps a table. {problem.world.why_no_model()}")


def next_entrant(entrants: Sequence[Entrant]) -> Entrant:
    """The next unused algorithm or set of features of the last one's family, with all shared settings."""
    running, last = {entrant.algorithm for entrant in entrants}, entrants[-1]
    shared = dict(item for item in last.settings.items() if all(item in e.settings.items() for e in entrants))
    if last.uses_features:
        taken = [each.effective_settings().get("features") for each in entrants]
        spare = (SETTINGS["features"].read("features", each) for each in _SPARE_FEATURES)
        return Entrant(last.algorithm, shared).changed(features=next(f for f in spare if f not in taken))
    unused = (Entrant(name, shared) for name in ALGORITHMS if name not in running)
    return next(each for each in unused if each.learns == last.learns)


def make_specs(entrants: Sequence[Entrant], problem: Problem) -> list[RunSpec]:
    """This can take a while: each different γ is a problem to build and solve."""
    check_count(entrants)
    check_suited(entrants, problem)
    problems, specs = {problem.world.gamma: problem}, []
    for entrant, label in zip(entrants, labels(entrants), strict=True):
        given: dict[str, Any] = dict(entrant.settings)
        gamma = given.pop("gamma", problem.world.gamma)
        if gamma not in problems:
            problems[gamma] = build(replace(problem.world, gamma=gamma))
        algorithm = ALGORITHMS[entrant.algorithm]
        if problem.has_model:
            given["reference"] = problems[gamma].optimum.values
        specs.append(RunSpec(label, algorithm, problems[gamma], algorithm.settings_type().pick(given)))
    return specs


def differences(entrants: Sequence[Entrant]) -> list[str]:
    """For each entrant, in words, the settings that it does not share with all the others."""

    def words(name: str, value: Any) -> str:
        if name in _LISTS:
            return _features_in_words(value) if name == "features" else f"from {value}"
        return name if value is True else f"{_SYMBOLS.get(name, name.replace('_', ' '))} {value:g}"

    everyone = [entrant.effective_settings() for entrant in entrants]
    return [
        ", ".join(words(*item) for item in own.items() if any(item not in each.items() for each in everyone))
        for own in everyone
    ]


def _features_in_words(features: str) -> str:
    """The name of a set, with any one feature that is added or taken away. Otherwise, their count."""
    if features in FEATURE_SETS:
        return f"{features} features"
    chosen = set(read_features(features))
    for name, members in FEATURE_SETS.items():
        if len(odd := chosen ^ set(members)) == 1:
            return f"{name} {'+' if odd <= chosen else '−'} {odd.pop()}"
    return f"{len(chosen)} features" if len(chosen) > 1 else f"only {features}"


def labels(entrants: Sequence[Entrant]) -> list[str]:
    """Short names that tell the entrants apart."""
    alike = len({entrant.algorithm for entrant in entrants}) == 1
    names = [
        different
        if alike and different
        else ", ".join(filter(None, (ALGORITHMS[entrant.algorithm].title, different)))
        for entrant, different in zip(entrants, differences(entrants), strict=True)
    ]
    return [f"{name} ({index + 1})" if names.count(name) > 1 else name for index, name in enumerate(names)]


class Preset(NamedTuple):
    """A ready-made race."""

    title: str
    caption: str  # what to watch for
    entrants: tuple[Entrant, ...]
    measure: str  # the chart that shows it best
    world: str | None = None  # the built-in world that it needs. For features, any maze will do
    episodes: int = 500  # for a study over many seeds


def _entrants(*texts: str) -> tuple[Entrant, ...]:
    return tuple(map(Entrant.from_text, texts))


def _feature_sets(*sets: str) -> tuple[Entrant, ...]:
    """They never explore: random moves beside ghosts lose games, whatever the features."""
    return _entrants(*(f"approximate-q:epsilon=0,features={features}" for features in sets))


PRESETS = {
    "policy-vs-value": Preset(
        "Policy against value iteration",
        "Policy iteration needs few improvements, but pays for each with many sweeps of evaluation.",
        _entrants("policy-iteration", "value-iteration"),
        "error",
    ),
    "sweep-orders": Preset(
        "Two arrays, in place, prioritized",
        "One backup, three orders: in place uses new values at once, and prioritized follows the changes.",
        _entrants("value-iteration", "in-place", "prioritized-sweeping"),
        "error",
    ),
    "cliff": Preset(
        "SARSA against Q-learning on the cliff",
        "Q-learning finds the shortest path, but falls while exploring. SARSA keeps away and earns more.",
        _entrants("sarsa:alpha=0.25,textbook=true", "q-learning:alpha=0.25,textbook=true"),
        "return",
        "cliff",
    ),
    "dyna": Preset(
        "Dyna-Q with 0, 5 and 50 planning steps",
        "Replaying remembered steps spreads the goal's value back, so far fewer real steps are needed.",
        _entrants(*(f"dyna-q:planning_steps={n},alpha=0.1,initial_q=0,textbook=true" for n in (0, 5, 50))),
        "steps",
        "dyna-maze",
        episodes=50,
    ),
    "features": Preset(
        "Classic features against the default set",
        "The classic four see a ghost only beside him. The default set also sees traps, capsules and prey.",
        _feature_sets("classic", "default"),
        "score",
        "maze-small",
        episodes=200,
    ),
    "senses": Preset(
        "One more sense at a time",
        "Three features see only pellets. The fourth sees danger, two more see traps, and the rest prey.",
        _feature_sets(
            *(
                f"bias,eats-pellet,toward-pellet{more}"
                for more in ("", ",danger", ",danger,trapped,doomed", ",default")
            )
        ),
        "won",
        episodes=200,
    ),
    "discounts": Preset(
        "γ 0.5 against 0.99",
        "A short-sighted agent's values settle sooner, but distant rewards hardly reach it.",
        _entrants("value-iteration:gamma=0.5", "value-iteration:gamma=0.99"),
        "error",
    ),
}
