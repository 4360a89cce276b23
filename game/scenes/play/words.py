"""The names and sentences that Play's panels share."""

import math

from game.scenes.play.reels import Episode, Release
from game.ui.figures import counted, raised
from solvers.policies import place_of
from solvers.problem import Problem
from solvers.runs.clock import Record
from solvers.worlds import GraphWorld, GridWorld
from solvers.worlds.chase import ChaseLayout
from solvers.worlds.racetrack.model import TrackLayout

WATCH, CROWD, YOU = "watch", "crowd", "you"
MODES = {WATCH: "Watch one", CROWD: "A crowd", YOU: "Play it yourself"}


def short_name(problem: Problem, state: int) -> str:
    if state == problem.model.restart:
        return "crash"
    place = place_of(problem, state)
    if isinstance(place, str):
        return place
    name = f"({place[0]},{place[1]})"
    if isinstance(problem.layout, TrackLayout):
        for speed, arrows in zip(problem.layout.velocity[state].tolist(), ("↑↓", "←→"), strict=True):
            name += f"{arrows[speed > 0]}{abs(speed)}" if speed else ""
    return name


def mishap(problem: Problem, step: Record) -> str:
    """What went otherwise than was meant, if anything."""
    model = problem.model
    if model.successor[step["outcome"]] == model.restart:
        return "crash"
    if isinstance(problem.world, GraphWorld) or model.effect[step["outcome"]] == model.action[step["pair"]]:
        return ""
    return "slip" if isinstance(problem.world, GridWorld) else "skid"


def policy_count(powers: dict[int, int]) -> str:
    """Such as "4¹³ = 67,108,864"."""
    digits = sum(exponent * math.log10(base) for base, exponent in powers.items())
    product = " × ".join(f"{base}{raised(exponent) * (exponent > 1)}" for base, exponent in powers.items())
    if digits >= 12:
        return (
            f"{product} ≈ 10{raised(round(digits))}"
            if len(powers) < 3
            else f"about 10{raised(round(digits))}"
        )
    total = f"{math.prod(base**exponent for base, exponent in powers.items()):,}"
    return total if product in ("", total) else f"{product} = {total}"


def ending(problem: Problem, episode: Episode) -> str:
    world, layout, state = problem.world, problem.layout, episode.state
    if not problem.model.terminal[state]:
        return f"Cut short after {counted(episode.time, 'step')}."
    if isinstance(layout, ChaseLayout) and layout.caught(state):
        return "Caught!"
    if isinstance(layout, ChaseLayout) and not layout.pellet_cells(state):
        return "Every pellet eaten!"
    place = place_of(problem, state)
    if isinstance(place, str):
        return f"Ended in {place}."
    return (
        f"Reached the {world.tiles[world.cells[place]].name if isinstance(world, GridWorld) else 'finish'}."
    )


def caption(problem: Problem, reel: Episode | Release) -> str:
    if not reel.done:
        return f"Step {reel.time:,}"
    return (
        f"Step {reel.time:,}. {ending(problem, reel) if isinstance(reel, Episode) else 'All have stopped.'}"
    )
