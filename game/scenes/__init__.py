"""Scenes wire a run to views and controls. They hold no mathematics."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from solvers.worlds import World


class Entry(NamedTuple):
    """A scene's class is imported on first use, which keeps the engine out of the launch."""

    title: str
    purpose: str
    location: str
    still_at: str | None = None  # the point in the run that `render` shows unless told


RACE_LEARNER = "off-policy-mc"

SCENES = {
    "edit": Entry("Edit", "Draw the world", "game.scenes.edit:EditScene"),
    "play": Entry("Play", "Follow a policy, or play it yourself", "game.scenes.play:PlayScene"),
    "plan": Entry("Plan", "Solve the world from its rules", "game.scenes.plan:PlanScene", "end"),
    "learn": Entry("Learn", "Learn from experience alone", "game.scenes.learn:LearnScene", "200000 steps"),
    "race": Entry("Race", "Train a race car", "game.scenes.race:RaceScene", "50000 episodes"),
    "compare": Entry(
        "Compare", "Race algorithms against each other", "game.scenes.compare:CompareScene", "20000 steps"
    ),
}


def usual_scene(world: "World") -> str:
    from solvers.worlds import TrackWorld  # --help is quicker without numpy

    return "race" if isinstance(world, TrackWorld) else "plan"


def learning_scene(world: "World", learner: str) -> str:
    """Where a run of this learner is shown."""
    return "race" if learner == RACE_LEARNER and usual_scene(world) == "race" else "learn"
