"""Those who can play Pac-Man in the window, besides the person at the keyboard."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from threading import Lock
from types import MappingProxyType
from typing import NamedTuple, cast

from game.services.session import solved
from solvers.agents.lookahead import Future, Lookahead
from solvers.mdp import pairs_of
from solvers.problem import Problem
from solvers.rng import Rng
from solvers.worlds import World
from solvers.worlds.pacman.layout import GameLayout
from solvers.worlds.pacman.state import Game

YOU, VERSUS, LOOKAHEAD, OPTIMAL = "you", "versus", "lookahead", "optimal"


class Decision(NamedTuple):
    action: int
    scores: Mapping[int, float] = MappingProxyType({})  # what it makes of each legal action
    futures: Mapping[int, Sequence[Future]] = MappingProxyType({})  # imagined, after each action


class PacmanPlayer(ABC):
    """Making one must be quick: whatever takes time belongs in `decide`."""

    title: str
    preparing = "Thinking…"  # shown until its first decision
    scores_mean = ""  # a heading for `Decision.scores`
    kernels: tuple[str, ...] = ()  # stages of `solvers.warmup`

    @abstractmethod
    def decide(self, game: Game, rng: Rng) -> Decision:
        """Called in a job, so it may take its time. An InputError pauses the game, and is shown."""

    def close(self) -> None:  # noqa: B027
        """It will not be asked again. A job may still be inside `decide`."""


class LookaheadAgent(PacmanPlayer):
    title, preparing, scores_mean = (
        "Lookahead",
        "Lookahead is training on this maze…",
        "Ratings: only the gaps matter",
    )
    kernels = ("lookahead",)

    def __init__(self, world: World) -> None:
        self._world, self._training = world, Lock()
        self._lookahead: Lookahead | None = None

    def decide(self, game: Game, rng: Rng) -> Decision:
        with self._training:  # a hint and a rival's game may both ask
            self._lookahead = self._lookahead or Lookahead(self._world)
        thought = self._lookahead.think(game, rng)
        options = thought.options.items()
        scores = {action: option.score for action, option in options}
        return Decision(thought.action, scores, {action: option.futures for action, option in options})


class OptimalPlayer(PacmanPlayer):
    title, preparing, scores_mean = "Optimal policy", "Solving the maze…", "Exact Q of each move"

    def __init__(self, world: World) -> None:
        self._world, self.kernels = world, world.kernel_stages

    @cached_property
    def _problem(self) -> Problem:
        return solved(self._world)

    def decide(self, game: Game, rng: Rng) -> Decision:
        problem = self._problem
        pairs = list(pairs_of(problem.model, cast(GameLayout, problem.layout).state_of_game(game)))
        actions, optimum = problem.model.action[pairs].tolist(), problem.optimum
        scores = dict(zip(actions, optimum.action_values[pairs].tolist(), strict=True))
        return Decision(actions[optimum.policy[pairs].argmax()], scores)


AGENTS: Mapping[str, Callable[[World], PacmanPlayer]] = {LOOKAHEAD: LookaheadAgent, OPTIMAL: OptimalPlayer}
