"""Scenes wire a run to views and controls. They hold no mathematics."""

from typing import NamedTuple


class Entry(NamedTuple):
    """A scene's class is imported on first use, which keeps the engine out of the launch."""

    title: str
    purpose: str
    location: str


SCENES = {
    "edit": Entry("Edit", "Draw the world", "game.scenes.edit:EditScene"),
    "play": Entry("Play", "Follow a policy, or play it yourself", "game.scenes.play:PlayScene"),
    "plan": Entry("Plan", "Solve the world from its rules", "game.scenes.plan:PlanScene"),
    "learn": Entry("Learn", "Learn from experience alone", "game.scenes.learn:LearnScene"),
    "race": Entry("Race", "Train a race car", "game.scenes.race:RaceScene"),
    "compare": Entry("Compare", "Race algorithms against each other", "game.scenes.compare:CompareScene"),
}
