"""Scenes wire a run to views and controls. They hold no mathematics."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from solvers.worlds import World


class SceneEntry(NamedTuple):
    """A tab. Its scene's class is imported on first use, which keeps the engine out of the launch."""

    title: str
    purpose: str
    location: str  # of the class, unless the world's presenter names another
    still_at: str | None = None  # the point in the run that `render` shows unless told


RACE_LEARNER = "off-policy-mc"
WEIGHTS_LEARNER = "approximate-q"

SCENES = {
    "edit": SceneEntry("Edit", "Draw the world", "game.scenes.edit:EditScene"),
    "play": SceneEntry("Play", "Follow a policy, or play it yourself", "game.scenes.play:PlayScene"),
    "plan": SceneEntry("Plan", "Solve the world from its rules", "game.scenes.plan:PlanScene", "end"),
    "learn": SceneEntry(
        "Learn", "Learn from experience alone", "game.scenes.learn:LearnScene", "200000 steps"
    ),
    "race": SceneEntry("Race", "Train a race car", "game.scenes.race:RaceScene", "50000 episodes"),
    "compare": SceneEntry(
        "Compare", "Race algorithms against each other", "game.scenes.compare:CompareScene", "20000 steps"
    ),
}


def usual_scene(world: "World") -> str:
    from game.views.presenters import presenter_for  # --help is quicker without pygame

    return presenter_for(world).scene


def learning_scene(world: "World", learner: str) -> str:
    """Where a run of this learner is shown."""
    return "race" if learner == RACE_LEARNER and usual_scene(world) == "race" else "learn"
