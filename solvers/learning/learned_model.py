"""The model that Dyna-Q learns from its own steps."""

import math
from typing import NamedTuple

import numpy as np

from solvers.jit import method
from solvers.learning.state import LearnerState
from solvers.mdp import NOWHERE, Floats, Ints, Model, pair_states, state_count
from solvers.operators import arrive, pair_span, signed, unsigned
from solvers.problem import Match
from solvers.rng import Rng, below, uniform
from solvers.runs.clock import Record


class LearnedModel(NamedTuple):
    """The textbook's holds each pair's latest outcome. That misleads where outcomes are random, so there
    it can count them instead. It never reads the world's probabilities, or the mean of a Gaussian reward.
    """

    world: Model  # for the numbers of its pairs and outcomes
    next_state: Ints  # by pair, or NOWHERE if it is untried
    reward: Floats  # by pair: the latest, or the average where outcomes are counted and rewards are Gaussian
    cumulative_counts: Floats  # by outcome: of it and its pair's earlier ones. Empty if they are not counted
    visited: Ints  # a list of the states in which something was tried
    cautious: bool  # whether it doubts what it has seldom seen

    @method
    def observe(self, learner: LearnerState, step: Record) -> None:
        first, end = pair_span(self.world, step.state)
        tried = False
        for pair in range(first, end):
            tried |= self.next_state[pair] != NOWHERE
        if not tried:
            self.visited[learner.agent[0].listed] = step.state
            learner.agent[0].listed += 1
        reward = step.reward
        if len(self.cumulative_counts):
            for outcome in range(signed(step.outcome), signed(self.world.first_outcome[step.pair + 1])):
                self.cumulative_counts[unsigned(outcome)] += 1
            if len(self.world.deviation):
                average = self.reward[step.pair]
                reward = average + (reward - average) / self.times_tried(step.pair)
        self.next_state[step.pair], self.reward[step.pair] = step.next, reward

    @method
    def times_tried(self, pair: int) -> float:
        return float(self.cumulative_counts[signed(self.world.first_outcome[pair + 1]) - 1])

    @method
    def doubt(self, pair: int) -> float:
        """The share of an imagined TD error by which its target is cut: 2 / √n, after n real tries.

        On average that is about two standard errors of the pair's mean target. So a stake that risks little
        is doubted little, however much the state is worth.
        """
        return 2 / math.sqrt(max(self.times_tried(pair), 4.0))

    @method
    def draw_tried_pair(self, learner: LearnerState) -> int:
        """A random state that was visited, and a random action that was taken there."""
        first, end = pair_span(self.world, self.visited[below(learner.rng, learner.agent[0].listed)])
        while True:
            pair = first + below(learner.rng, end - first)
            if self.next_state[pair] != NOWHERE:
                return pair

    @method
    def imagine(self, pair: int, rng: Rng) -> tuple[float, int]:
        """R and S′. A pair may have hundreds of outcomes, so the one drawn is found by bisection."""
        if not len(self.cumulative_counts) or not self.times_tried(pair):
            return self.reward[pair], signed(self.next_state[pair])
        outcome, last = signed(self.world.first_outcome[pair]), signed(self.world.first_outcome[pair + 1]) - 1
        drawn = uniform(rng) * self.times_tried(pair)
        while outcome < last:
            middle = (outcome + last) // 2
            if self.cumulative_counts[middle] > drawn:
                last = middle
            else:
                outcome = middle + 1
        reward = self.reward[pair] if len(self.world.deviation) else self.world.payoff[outcome]
        return reward, arrive(self.world, outcome, rng)


def make_learned_model(world: Model, counts: bool, cautious: bool) -> LearnedModel:
    pairs = len(world.action)
    return LearnedModel(
        world,
        next_state=np.full(pairs, NOWHERE, np.int32),
        reward=np.zeros(pairs),
        cumulative_counts=np.zeros(len(world.successor) if counts else 0),
        visited=np.zeros(state_count(world), np.int32),
        cautious=counts and cautious,
    )


def carry_model(new: LearnedModel, old: LearnedModel, same: Match, same_world: bool) -> int:
    """The latest outcomes carry over an edit, wrong until the agent finds out. Returns the states listed."""
    renumbered = np.full(state_count(old.world) + 1, NOWHERE)  # the spare entry serves NOWHERE
    renumbered[same.states[same.states != NOWHERE]] = np.flatnonzero(same.states != NOWHERE)
    known = (same.pairs != NOWHERE) & (new.world.action >= 0)
    new.next_state[known] = renumbered[old.next_state[same.pairs[known]]]
    new.reward[known] = old.reward[same.pairs[known]]
    if same_world and len(new.cumulative_counts) == len(old.cumulative_counts):
        new.cumulative_counts[:] = old.cumulative_counts
    visited = np.flatnonzero(np.bincount(pair_states(new.world)[new.next_state != NOWHERE]))
    new.visited[: len(visited)] = visited
    return len(visited)
