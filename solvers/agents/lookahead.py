"""Lookahead: a rollout algorithm (Sutton and Barto, section 8.10).

Before each move he imagines making it and then playing on by his weights, many times over. He takes the move
whose imagined futures turn out best: one step of policy improvement, made just for the state at hand.
"""

from typing import NamedTuple

import numpy as np

from solvers.agents.approximate_q import WON_FIGURE, ApproximateQ
from solvers.agents.features import DOOMED, FEATURE_SETS
from solvers.agents.greedy import GreedyPlayer, greedy_player
from solvers.jit import kernel, method
from solvers.mdp import Ints
from solvers.problem import Problem
from solvers.rng import Rng, uniform
from solvers.runs.clock import Limit, Records
from solvers.worlds import World
from solvers.worlds.description import Cell
from solvers.worlds.pacman.maze import ACTION_NAMES
from solvers.worlds.pacman.rules import legal_actions, new_game, play_turn
from solvers.worlds.pacman.state import LOST, PACMAN, PLAYING, STATUS, Game, copy_game, set_member, set_size

TRAINING_GAMES, MOST_TRAINING_STEPS = 300, 300_000
_FEATURES = sorted(set(FEATURE_SETS["default"]) - {"trapped"})  # it is slow, and adds nothing to doomed
TRIAL_GAMES, SAFE_ENOUGH_TO_HUNT = 200, 0.92  # the share of them won
_CLOSE_CALL = 0.04  # of peril: the square of `doomed`, and 1 for a loss
SHOWN = 4  # futures of each action

_TALLY = np.dtype(
    [
        ("prior", np.float64),  # the action's Q by the weights alone
        ("total", np.float64),  # of its rollouts' returns
        ("score", np.float64),
        ("rollouts", np.int64),
        ("losses", np.int64),
        ("close_calls", np.int64),
        ("steps", np.int64),
        ("lengths", np.int64, SHOWN),
        ("endings", np.int64, SHOWN),
    ]
)


class Effort(NamedTuple):
    """How he thinks. It is counted in simulated steps, never in seconds, so a seed fixes his games."""

    budget: int = 1000  # simulated steps for one move, at most
    calm_budget: int = 150  # enough if his best move has had no close call
    depth: int = 14  # steps in one rollout
    gamma: float = 0.97
    fear: float = 2000.0  # what a loss costs beyond its own reward: all that he would have gone on to score
    caution: float = 3000.0  # and what the closest call costs. A few rollouts seldom meet a rare loss itself
    trust: float = 0.5  # the share of the weights' own Q in a score, which steadies it
    margin: float = 8000.0  # an action is dropped once the sum of its scores is this far behind


class LookaheadPlayer(NamedTuple):
    greedy: GreedyPlayer
    effort: Effort
    future: Game
    rngs: Rng  # the imagined ghosts', and his own
    tallies: Records  # by action
    paths: Ints  # by action, rollout and step: his spot

    @method
    def choose(self, game: Game, rng: Rng) -> int:
        """Each round gives every action that is still in the running one rollout, with the same luck."""
        effort, tallies, running = self.effort, self.tallies, legal_actions(self.greedy.maze, game)
        best = self.greedy.choose(game, rng)
        for index in range(set_size(running)):
            tally = tallies[set_member(running, index)]
            tally.prior = tally.score = self.greedy.q.value(index)
            tally.total = tally.rollouts = tally.losses = tally.close_calls = tally.steps = 0
        steps = 0
        while set_size(running) > 1 and steps + set_size(running) * effort.depth <= effort.budget:
            luck, best = int(uniform(rng) * 2.0**53), set_member(running, 0)
            for index in range(set_size(running)):
                action = set_member(running, index)
                steps += roll_out(self, game, action, luck)
                tally = tallies[action]
                tally.score = tally.total / tally.rollouts + effort.trust * tally.prior
                if tally.score > tallies[best].score:
                    best = action
            for action in range(len(tallies)):
                if (tallies[best].score - tallies[action].score) * tallies[best].rollouts > effort.margin:
                    running &= ~(1 << action)
            if steps >= effort.calm_budget and tallies[best].losses + tallies[best].close_calls == 0:
                break
        return best


@kernel
def roll_out(player: LookaheadPlayer, game: Game, action: int, luck: int) -> int:
    """Imagine taking an action and playing on greedily, and tally the return. Gives its length."""
    maze, effort, future, tally = player.greedy.maze, player.effort, player.future, player.tallies[action]
    path = player.paths[action, min(tally.rollouts, SHOWN)]
    copy_game(game, future)
    discount, steps, peril = 1.0, 0, 0.0
    while True:
        player.rngs[0], player.rngs[1] = luck + 2 * steps, luck + 2 * steps + 1  # so that luck stays in step
        tally.total += discount * play_turn(maze, future, action, player.rngs)
        path[steps] = future[PACMAN]
        steps += 1
        if future[STATUS] != PLAYING or steps == effort.depth:
            break
        action, discount = player.greedy.choose(future, player.rngs[1:]), discount * effort.gamma
        index = set_size(legal_actions(maze, future) & (1 << action) - 1)
        doomed = player.greedy.q.features.rows[index, DOOMED]  # type: ignore[attr-defined]  # MazeFeatures
        peril = max(peril, discount * (doomed * doomed))
    if future[STATUS] == LOST:
        tally.total -= discount * effort.fear
        peril = max(peril, discount)
        tally.losses += 1
    tally.total -= effort.caution * peril
    tally.close_calls += peril > _CLOSE_CALL
    if tally.rollouts < SHOWN:
        tally.lengths[tally.rollouts], tally.endings[tally.rollouts] = steps, future[STATUS]
    tally.rollouts += 1
    tally.steps += steps
    return steps


class Future(NamedTuple):
    """One imagined game."""

    cells: tuple[Cell, ...]  # his path, from where he stands
    ending: int  # WON, LOST, or PLAYING if he imagined no further


class RatedAction(NamedTuple):
    """What he makes of one action."""

    score: float  # only the differences between actions mean anything
    rollouts: int
    losses: int
    futures: tuple[Future, ...]  # the first few


class Thought(NamedTuple):
    action: int
    options: dict[int, RatedAction]  # by legal action
    steps: int  # simulated


class Lookahead:
    """It first trains its weights on the maze, which takes about a second."""

    def __init__(self, world: World, seed: int = 0, effort: Effort | None = None) -> None:
        run = ApproximateQ(Problem(world, None), seed=seed, episodes=TRAINING_GAMES, features=_FEATURES)
        run.advance(Limit(tick=MOST_TRAINING_STEPS, round=TRAINING_GAMES))
        self.maze, self.weights, self.effort = run.maze, run.weights, effort or Effort()
        self.hunts = _share_won(run) >= SAFE_ENOUGH_TO_HUNT
        if not self.hunts:  # a scared ghost is harmless and an eaten one is not, so he spares them
            del self.weights["prey-near"]
            self.weights["eats-ghost"] = -abs(self.weights["eats-ghost"])

    def player(self) -> LookaheadPlayer:
        """A new one, since each thread needs its own."""
        actions = len(ACTION_NAMES)
        return LookaheadPlayer(
            greedy_player(self.maze if self.hunts else self.maze._replace(ghost_reward=0.0), self.weights),
            self.effort,
            new_game(self.maze),
            np.zeros(2, np.uint64),
            np.zeros(actions, _TALLY),
            np.zeros((actions, SHOWN + 1, self.effort.depth), np.int32),
        )

    def think(self, game: Game, rng: Rng) -> Thought:
        """His move in a game that is not over, and his reasons. The game is left as it is."""
        player, maze = self.player(), self.maze
        chosen, options = player.choose(game, rng), {}
        for action in range(len(ACTION_NAMES)):
            if maze.offered[game[PACMAN]] >> action & 1:
                tally, futures = player.tallies[action], []
                for index in range(min(tally["rollouts"], SHOWN)):
                    spots = [game[PACMAN], *player.paths[action, index, : tally["lengths"][index]]]
                    cells = zip(maze.row[spots].tolist(), maze.column[spots].tolist(), strict=True)
                    futures.append(Future(tuple(cells), int(tally["endings"][index])))
                options[action] = RatedAction(
                    float(tally["score"]), int(tally["rollouts"]), int(tally["losses"]), tuple(futures)
                )
        return Thought(chosen, options, int(player.tallies["steps"].sum()))


def _share_won(trained: ApproximateQ) -> float:
    """By its weights alone, with no exploring."""
    run = ApproximateQ(trained.problem, trained.settings, alpha=0, epsilon=0)
    run.q.weights[:] = trained.q.weights
    run.advance(Limit(tick=MOST_TRAINING_STEPS, round=TRIAL_GAMES))
    return float(run.log["sums"][:, WON_FIGURE].sum()) / max(run.round, 1)
