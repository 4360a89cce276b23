"""Everything that can be shown on a world, whatever its kind. Scenes fill in a frame; views only read it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import inf
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from game.views.drawing.incidents import Incident
from game.views.drawing.scales import ColourScale
from solvers.mdp import Flags, Floats, Ints
from solvers.problem import Problem
from solvers.worlds import World

if TYPE_CHECKING:  # these import kernels, which the home screen does without
    from solvers.environments.environment import Environment
    from solvers.learning import Learner
    from solvers.runs.clock import Records

States = Sequence[int] | Ints

Spot = tuple[float, ...]
"""A place in a picture that is not a state of a model: a bandit's arm, or a position and a velocity."""


class Agent(NamedTuple):
    """Pac-Man, the robot or the car: on `state`, or `progress` of the way from there to `to`."""

    state: int
    to: int | None = None
    progress: float = 0.0
    action: int | None = None  # the action meant; the agent faces that way, so a slip shows


class Crowd(NamedTuple):
    """Many agents at once, each `progress` of the way from its entry in `states` to that in `to`."""

    states: Ints
    to: Ints
    progress: float = 0.0


class Flow(NamedTuple):
    """On a graph, probability on its way along the edges under the frame's policy."""

    mass: Floats  # by state, before the step
    progress: float


class Experience(NamedTuple):
    """What has lately happened in an environment, to a learner or to someone who plays."""

    env: "Environment"
    steps: "Records"  # oldest first, each with its state, pair, reward and next
    path: Ints  # the states of the latest episode, up to where the agent is shown
    learner: "Learner | None" = None
    glide: float = 1.0  # how much of the latest step has been shown, from 0 to 1
    age: float = inf  # seconds since that step
    brisk: bool = False  # whether it runs too fast for the eye to follow single steps
    revealed: bool = True  # whether to show what the world keeps from the agent


@dataclass(frozen=True, eq=False, kw_only=True)
class Frame:
    """Only `world` is needed. Whatever names a state or a pair needs `problem` too.

    To show play without a model, a kind of world adds fields in a subclass, as `MazeFrame` does.
    """

    world: World
    problem: Problem | None = None
    time: float | None = None  # seconds, for easing, pulsing and chomping; None draws a still

    values: Floats | None = None  # by state: the heatmap and its numbers
    cell_values: Floats | None = None  # instead, by row and column of a board; NaN leaves a cell blank
    earlier: Mapping[str, Floats] = field(default_factory=dict)  # such as "sweep 2": faint lines on a chart
    reference: Floats | None = None  # by state: the true values that a prediction is after
    q: Floats | None = None  # by pair: four triangles a cell, or the action nodes of a graph
    scale: ColourScale | None = None  # None: fitted to what is shown
    untouched: float | None = None  # a learner's initial Q: what still equals it is left without colour
    blank: bool = False  # on paper: room is kept for the numbers, and none is written
    digits: int = 2  # decimals, where there is room
    letters: int | None = None  # the length of a board's numbers, where they must read as a table's do
    policy: Floats | Flags | None = None  # by pair: π(a | s), or flags on all the best actions
    layer: int | None = None  # a state with the pickups, ghosts or velocity to show; see `shown_state`

    start: int | None = None  # where episodes begin, if not at the world's own start
    grid_lines: bool = False  # between all of a track's cells, walls too, for drawing on
    focus: int | None = None  # pulses
    pair: int | None = None  # the action to highlight
    lit: Mapping[int, str] = field(default_factory=dict)  # outlined states, with captions such as "was 3.49"
    flipped: States = ()  # their arrows flash
    marked: States = ()  # crossed, as for a wrong action
    hidden: States = ()  # shown as "?"
    pair_glow: Mapping[int, float] = field(default_factory=dict)  # 0 to 1 by pair: traces, imagined steps
    path: States = ()  # on a board, a trail through these states
    agent: Agent | None = None
    incident: Incident | None = None  # what is befalling the agent
    crowd: Crowd | None = None
    flow: Flow | None = None
    experience: Experience | None = None  # for a world that has an `ExperiencePresenter`, like the next
    spot: Spot | None = None  # to mark

    @property
    def befallen(self) -> Incident | None:
        """The incident, once the agent has reached it."""
        return self.incident if self.incident and self.incident.age >= 0 else None

    def emptied(self) -> "Frame":
        """Without values, policy or agent, and with room kept to write numbers in."""
        frame = replace(self, blank=True, policy=None, marked=(), hidden=(), path=(), agent=None, crowd=None)
        frame = replace(frame, cell_values=None, earlier={}, reference=None, experience=None, flow=None)
        if self.problem is None or not self.problem.has_model:
            return frame
        q = None if self.q is None else np.zeros_like(self.q)
        return replace(frame, values=np.zeros(len(self.problem.model.terminal)), q=q, untouched=0.0)

    def shown_state(self) -> int | None:
        """The state whose layer a grid shows: `layer`, else the agent's, else the focus's, else the start's.

        A track heeds `layer` alone, and without it shows each cell's best velocity.
        """
        if self.problem is None:
            return None
        choices = (self.layer, self.agent and self.agent.state, self.focus)
        return next((int(state) for state in choices if state is not None), int(self.problem.model.starts[0]))
