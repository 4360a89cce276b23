"""What is measured of a learner besides its score, and the words that tell a player what went wrong."""

from collections import Counter
from typing import cast

import numpy as np

from solvers.bandits.learner import BanditLearner
from solvers.learning import Learner
from solvers.learning.prediction import Predictor
from solvers.learning.state import RECENT_STEPS, TERMINATED
from solvers.mdp import Floats, state_count
from solvers.problem import Problem
from solvers.runs.clock import Limit
from solvers.teaching.goals.training import Observed, share
from solvers.teaching.goals.wish import tile_name
from solvers.teaching.numbers import rounded
from solvers.worlds import GridWorld
from solvers.worlds.bandit.world import Bandit

_MOST_ENDINGS = 3  # that are named


def train_counting_endings(learner: Learner, episodes: int) -> Floats:
    """By state, the share of the episodes that ended there. A learner keeps only its latest steps."""
    endings = np.zeros(state_count(learner.problem.model))
    while learner.round < episodes and not learner.done:
        before = learner.tick
        learner.advance(Limit(tick=before + RECENT_STEPS, round=episodes))
        steps = learner.recent_steps(learner.tick - before)
        np.add.at(endings, steps["next"][steps["end"] == TERMINATED], 1)
    return endings / episodes


def observe(learner: Learner, endings: Floats) -> Observed:
    if isinstance(learner, BanditLearner):
        pulls, best = learner.counts(), cast(Bandit, learner.problem.world).means.argmax()
        return {"tried": pulls > 0, "best": pulls[best] / pulls.sum()}
    if isinstance(learner, Predictor):
        return {"error": (learner.learned() - learner.given.exact)[learner.given.judged]}
    steps = learner.tick / max(learner.round, 1)
    return {"endings": endings, "steps": steps, "estimate": learner.start_estimate()}


def pulls_in_words(mean: Observed) -> str:
    tried = mean["tried"]
    return (
        f"On average he tried {tried.sum():.1f} of the {len(tried)} machines, "
        f"and gave {share(mean['best'])} of his pulls to the best."
    )


def error_in_words(mean: Observed) -> str:
    bias = np.sqrt(np.mean(mean["error"] ** 2))
    return (
        f"The average of all the learners is {rounded(bias)} off the true values (bias). "
        "Any error beyond that is chance (variance)."
    )


def endings_in_words(problem: Problem, mean: Observed) -> str:
    shares: Counter[str] = Counter()
    for state in np.flatnonzero(mean["endings"]).tolist():
        shares[_ending(problem, state)] += mean["endings"][state]
    if (cut := 1 - mean["endings"].sum()) > 1e-9:
        shares["ran out of time"] = cut
    listed = ", ".join(f"{share(part)} {ending}" for ending, part in shares.most_common(_MOST_ENDINGS))
    return f"His training episodes averaged {mean['steps']:.1f} steps: {listed}."


def _ending(problem: Problem, state: int) -> str:
    world, cell = problem.world, problem.layout.coordinates(state)
    if not isinstance(world, GridWorld) or world.rules.mode == "chase":  # a chase can end on any tile
        return "came to an end"
    return f"reached the {tile_name(world.tiles[world.cells[cell]])}"
